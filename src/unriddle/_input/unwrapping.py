r"""Take an input out of the code that it was copied from, in the same way for every puzzle.

    data = '''1 2 3          "1 2 3\n4 5 6"          rows = vec!["1 2 3", "4 5 6"];
    4 5 6'''.strip()

Each of these becomes the two lines. A record keeps the number of its line in the file where it
can; those that share a line are numbered on from it.
"""

import re

from unriddle._base.errors import InputError
from unriddle._base.limits import Budget

SENTENCE = r"(?i:[a-z ,']{0,40}input(?: (?:is|was)(?: still| again| now)?:?|:))"
_NAME = r"[A-Za-z_$](?:[\w$ .:&*<>\[\]]|'static|; ?\d+\]){0,60}?"
ASSIGNMENT = rf"{_NAME}(?::?=|<-)"
PROMPTS = (">>> ", "$ ")

_HEAD = 2_000  # characters in which the code must start
_PIECE_BYTES = 120
_CALL = r"(?:(?:\[\])?[A-Za-z_&][\w.:<>! ]{0,40}(?:\[\] ?)?|&)"  # np.array, vec!, new String[]
_QUOTE = r'''([bfruBFRU$@]{0,2}#?)("""|\'\'\'|["']|`(?!`))'''
_OPENING = (
    rf"[ \t]*(?:>>> )?(?P<name>{SENTENCE}|{ASSIGNMENT}|{_NAME}:|export default|return"
    r"""|\{\s*["']\w+["'] ?:)?\s*"""
    rf"(?P<brackets>(?:{_CALL}?\(\s*){{0,2}}(?:{_CALL}?[\[{{]\s*)?)(?={_QUOTE})"
)
_METHOD = r"""\s*\.\w+(?:\([^()\n]{0,20}\))?|\[[-\d:]{1,9}\]|,\s*dtype *= *[\w'"<.]+"""
_REMARK = r"(?:#|//) [^\n]*+"
_GAP = rf"(?:[ \t,;]*+{_REMARK})?[\s,;+]*+"  # after an item of a list
_CLOSING = rf"(?:{_METHOD}|{_GAP}[\])}}]){{0,9}}[ \t;,.]*+(?:(?:#|//)[^\n]*)?(?:\n|\Z)"
# A string that is a whole record, and so no cell of one, with another after it on its line.
_BARE_LIST = r"""(["'])[^"'\n]*?(?:[~{]|\d \d+ \d)[^"'\n]*+\1, \1"""
_LINE_END = r"(?:\\{1,2}r)?\\{1,2}n"


def unwrapped(text: str, budget: Budget) -> str:
    r"""Return the text with the value of a string, or of a list of strings, in place of its code.

    >>> unwrapped("Day 1\nrows = ['1 2 3', '4 5 6']", Budget())
    'Day 1\n1 2 3\n4 5 6\n'
    """
    head = text[:_HEAD]
    if '"' in head or "'" in head or "`" in head.replace("```", ""):
        start = 0
        for line in head.split("\n"):
            opening = re.compile(_OPENING).match(text, start, 2 * _HEAD) if line.strip() else None
            if opening and (value := _value(text, opening, budget)) is not None:
                return text[:start] + value
            no_title = re.match(r"\s*[^\sA-Za-z#/`~=\x80-\U0010ffff-]", line)
            if no_title and not line.startswith(PROMPTS):
                break
            start += len(line) + 1
    if "\\" in head and (first := re.search(rf"(?<=[\d}}]){_LINE_END}(?=[\d\[(\\\s-]|$)", head)):
        budget.hold(2 * len(text), "the input")
        return text[: first.start()] + _unescaped(text[first.start() :])  # as `echo` leaves it
    if re.search(r"[\d}]\.\s*\Z", text[-9:]) and re.search(rf"(?m)^{SENTENCE} *[\d\[(]", head):
        budget.hold(2 * len(text), "the input")
        return text.rstrip().removesuffix(".") + "\n"  # the sentence ends after the last record
    return text


def _value(text: str, opening: re.Match[str], budget: Budget) -> str | None:
    """Return what the code that starts here stands for, with what follows; or None if no code."""
    listed = bool(
        opening["brackets"] or re.compile(_BARE_LIST).match(text, opening.end(), 2 * _HEAD)
    )
    first = re.compile(_QUOTE).match(text, opening.end())
    assert first
    end = text.find(first[2], first.end(), first.end() + _HEAD)
    start_of_first = text[first.end() : end if end >= 0 else first.end() + _HEAD]
    escaped = "\\n" in start_of_first
    if not (opening["name"] or listed or first[1] or escaped or "\n" in start_of_first):
        return None  # quotes round a line, or round its cells, are the reader's to take off
    budget.hold(3 * len(text), "the input")
    lines, end, only_numbers = _strings(text, opening.start(), opening.end(), listed, budget)
    closing = re.compile(_CLOSING).match(text, end)
    code = opening[0] + (re.sub(_REMARK, "", closing[0]) if closing else "")
    closed = sum(map(code.count, "([{")) == sum(map(code.count, ")]}"))
    if not (lines and closing and closed):
        cut = len(first[2]) == 1 and re.compile(_unclosed(first[2])).fullmatch(text, end)
        if cut and (listed or escaped):
            number = text.rstrip().count("\n") + 1
            kind = "list" if listed else "string"
            raise InputError(
                f"line {number}: the {kind} is never closed; was it cut short?", number
            )
        return None
    rest = text[closing.end() :]
    if listed and only_numbers:  # one record, or a grid's rows: the puzzle knows which
        if rest.strip("`~ \t\n"):
            return None
        return (
            "\n" * opening[0].count("\n") + f"[{re.sub(_REMARK, '', text[opening.end() : end])}]\n"
        )
    value = "".join(lines)
    if rest.strip("`~ \t\n") and (listed or "\n" not in value.strip()):
        return None  # a title such as `year = "2020"`, or the first of several records
    missing = text.count("\n", opening.start(), closing.end()) - value.count("\n")
    return value + "\n" * missing + rest


def _unclosed(quote: str) -> str:
    return rf"[\s,]*+(?:[bru]?{quote}[^{quote[0]}]*+)?"


def _strings(
    text: str, origin: int, at: int, listed: bool, budget: Budget
) -> tuple[list[str], int, bool]:
    """Return the strings from `at` as lines, where the last ends, and if each is just a number."""
    quote_after = re.compile(rf"(?:{_GAP}|\s*\\\n\s*){_QUOTE}").match
    if not listed:  # only a line end or a `+` parts two, or they are the cells of one record
        quote_after = re.compile(rf"(?:[ ,\\]*+\n[\s+]*+|\s*+\+\s*+|(?<![\"'`])){_QUOTE}").match
    lines: list[str] = []
    only_numbers, owed = True, 0  # line ends that the file has had and the result has not
    while (quote := quote_after(text, at)) and (end := text.find(quote[2], quote.end())) >= 0:
        string = text[quote.end() : end]
        only_numbers = only_numbers and not quote[1] and string.replace(".", "").isdigit()
        if quote[1] == "R":  # C++ has brackets inside its quotes
            string = string.removeprefix("(").removesuffix(")")
        owed += text.count("\n", origin, quote.end())
        lines.append("\n" * owed + _unescaped(string).removesuffix("\n") + "\n")
        owed -= lines[-1].count("\n")
        origin, at = quote.end(), end + len(quote[2]) + quote[1].endswith("#")
        if not len(lines) % 10_000:
            budget.hold(2 * len(text) + len(lines) * _PIECE_BYTES, "the input")
    return lines, at, only_numbers


def _unescaped(string: str) -> str:
    if "\\" not in string:
        return string
    string = string.replace("\\\\", "\\")  # escaped twice, as in the repr of a JSON string
    for escape in ("\\r\\n", "\\n\\\n", "\\n\n", "\\\n", "\\n", "\\r"):
        string = string.replace(escape, "\n")
    return string.replace("\\t", "\t").replace("\\xa0", " ").replace("\\ufeff", "")
