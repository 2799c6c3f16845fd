"""Catch the slips of a typed file. LP lets almost anything be a name, so each would be a variable.

A name is judged by the file's other names: `x/2` is a slip beside `x`, and `km/h` is a name.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import chain

from unriddle.engines.linear._formats._reading import Reader, quoted

_LETTER = r"[^\W\xb2\xb3\xb9\xbc-\xbe\u2070-\u2079\u2150-\u215e]"  # but no power, and no half
# A name as tools write it, such as x(1,2), x[a], a.b or ~r_1.
ORDINARY = (
    rf"[~#]?{_LETTER}(?:{_LETTER}++|[#@~']|[.$!&?%]++(?=\w)|\([^()]*\)|\[[^][]*\]|{{[^{{}}]*}})*+"
)
CALL = r"(?i)(abs|min|max|sum|sqrt|exp|log|ln|sin|cos|floor|ceil|round)\((.+)\)"
_TOKEN = r"[^-+<>=:*\s]++"
_DASH = r"[\u2010-\u2015\uff0d]"
_TIMES = r"[\xb7\xd7\u2022\u2217\u2219\u22c5\u2715]"
_COEFFICIENT = r"(?<![^-+<>=:\s\u2013\u2014])([\d./]++(?:[eE][-+]?\d++)?+\s*+)"
_SYMBOLS = {
    r"[\u2264\u2266\u2a7d]": "<=",
    r"[\u2265\u2267\u2a7e]": ">=",
    r"(?<![^-+<>=\s])\u221e": "inf",
    rf"{_DASH}(?!\S)": "-",
    _COEFFICIENT + _TIMES: r"\1*",
}
_LOOKALIKES = "\u0430\u0435\u043e\u0440\u0441\u0443\u0445\u0456\u03bf", "aeopcyxio"
_HEADINGS = ["bounds", "binary", "binaries", "general", "generals", "integer", "integers"]
_COMMENT = "a comment starts with a backslash"
_DIGITS = "0123456789"
_TYPED = 1000  # variables; a larger model came from a tool, and is not searched for misspellings


def repaired(text: str, typed: bool, reader: Reader) -> str:
    """Rewrite what can mean only one thing. No line moves."""
    if not text.isascii():
        text = text.translate({ord(each) + 0xFEE0: each for each in "<=>+*:"})
        for pattern, plain in _SYMBOLS.items():
            reader.budget.hold(6 * len(text), "the model's text")
            text = re.sub(pattern, plain, text)
        if typed and re.search(_DASH, text):
            known = {""}
            for token in re.finditer(_TOKEN, text):
                reader.budget.check()
                known.add(_variable(token[0]))

            def subtracted(token: re.Match[str]) -> str:
                reader.budget.check()
                if not known.issuperset(map(_variable, re.split(_DASH, token[0]))):
                    return token[0]
                reader.notes.setdefault("dash", f"read the dash in {quoted(token[0])} as a minus")
                return re.sub(_DASH, "-", token[0])

            text = re.sub(rf"(?<![^-+<>=:*\s])(?=[^-+<>=:*\s]*?{_DASH}){_TOKEN}", subtracted, text)
    if "(" in text and re.search(r"\((?<=[\d.*]\()", text):
        text = re.sub(
            _COEFFICIENT + r"(?<!\s)(\*?)\(([^\W\d]\w*+)\)(?![^-+<>=\s])", r"\1\2 \3", text
        )
    return re.sub(r"(?m)[,;][ \t]*+$", "", text) if "," in text or ";" in text else text


def _variable(term: str) -> str:
    return re.sub(r"^[\d.]++(?:[eE]\d++)?", "", term)


def slips(
    reader: Reader, typed: bool, constants: list[str], switches: set[int]
) -> Iterator[tuple[str, str]]:
    """Yield each word of an LP file that is no variable of its own, and what is wrong with it."""
    columns, rows = reader.columns, reader.problem.rows
    for name, cause in _arithmetic(typed, reader):
        yield name, f"would be a new variable: {cause}"
    for word in constants:
        if (name := word.lstrip(_DIGITS + ".")) in columns:
            yield word, f"would be a number; put a space before {quoted(name)}"
    sums = [reader.problem.costs, *(row.terms for row in rows)]
    uses = Counter(chain.from_iterable(sums))
    unused = [name for name, at in columns.items() if at not in uses and at not in switches]
    members = {at for each in reader.sets for at in each.weights}
    for name, meant in misspelt(unused, columns):
        yield name, f"is in no row, nor the objective; is it {quoted(meant)}?"
    for name in unused:
        if name.lower() == "free" and columns[name] in reader.integers:
            yield name, "is no section; write 'x free' under Bounds"
        if name[0] == "#" and not name[1:].isdigit():
            yield name, f"would be a new variable: {_COMMENT}"
        if columns[name] not in members:
            reader.notes.setdefault("unused", f"{quoted(name)} is declared, but used nowhere")
    stated = reader.lower.keys() | reader.upper.keys() | reader.integers | members
    once = [name for name, at in columns.items() if uses.get(at) == 1 and at not in stated]
    twins = list(misspelt(once, columns, roughly=False))
    home = {at: terms for terms in sums for at in terms} if twins else {}
    for name, meant in twins:
        if columns[meant] not in home[columns[name]]:  # side by side, they are told apart
            yield name, f"occurs only here; is it {quoted(meant)}? If not, give it a bound"
    labels = {row.name.rstrip(_DIGITS) for row in rows if row.name}
    for name in once if not all(row.name for row in rows) else ():
        if name.rstrip(_DIGITS) in labels:
            yield name, "occurs only here; a row's name needs a colon after it"


def _arithmetic(typed: bool, reader: Reader) -> Iterator[tuple[str, str]]:
    """Yield each name that is other variables with signs among them, and what to do about it."""
    names = reader.columns
    for name in [each for each in names if not (each.isidentifier() and each.isascii())]:
        reader.budget.check()
        pieces = re.findall(ORDINARY, name)
        call = typed and re.fullmatch(CALL, name)
        if call and all(_variable(each) in names for each in call[2].split(",")):
            yield name, f"the format has no function {call[1]}"
        if pieces == [name] and not name[0].isdigit():
            continue
        found = [each in names for each in map(_variable, pieces) if each and each != name]
        operator = not name.isascii() and re.search(rf"{_DASH}|{_TIMES}|\xf7", name)
        unclosed = name[0] == "(" and ")" not in name
        if not (
            unclosed
            or (any(found) if operator and typed else all(found) and (pieces or name.isascii()))
        ):
            if operator or re.search(r"/[\d.]+$", name):
                reader.notes.setdefault("slip", f"read {quoted(name)} as the name of one variable")
        elif "(" in name or ")" in name:
            yield name, "the format has no parentheses; multiply them out"
        elif name.startswith(("//", "#", "%")):
            yield name, _COMMENT
        else:
            yield name, "a term is a number and then its variable, and + or - stands between terms"


def spelling(name: str) -> str:
    """Return what is left of a name once case, look-alike letters and x_1 for x1 are set aside."""
    if not name.isascii():
        from unicodedata import normalize

        name = normalize("NFKC", name).lower().translate(str.maketrans(*_LOOKALIKES))
    stem, _, index = name.lower().partition("_")
    return stem + index if stem.isalpha() and index.isdigit() else name.lower()


def misspelt(
    suspects: list[str], names: Collection[str], roughly: bool = True
) -> Iterator[tuple[str, str]]:
    """Yield each suspect that is spelt like one of the other names, and that name."""
    doubted = set(suspects)
    spelt = {spelling(name): name for name in names if name not in doubted} if suspects else {}
    for name in suspects:
        meant = [spelt[key]] if (key := spelling(name)) in spelt else []
        if (
            roughly
            and not meant
            and len(names) <= _TYPED
            and re.fullmatch(r"[A-Z]?[a-z]{3,}", name)
        ):
            from difflib import get_close_matches

            meant = get_close_matches(key, [*filter(str.isalpha, spelt), *_HEADINGS], 1, 0.8)
        if meant:
            yield name, spelt.get(meant[0], meant[0])
