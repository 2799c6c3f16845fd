"""From a record to its whole numbers, however they are set apart and written."""

import re
from collections.abc import Iterator

from unriddle._base.errors import printable
from unriddle._base.limits import MAX_DIGITS, require_at_most
from unriddle._input.reading import BLOCK, SEPARATORS, Line

NUMBER_WORD = (  # in words, or as another program writes a blank
    r"nan|null|none|n/a|zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
    r"|(thir|four|fif|six|seven|eigh|nine)teen|(twen|thir|for|fif|six|seven|eigh|nine)ty(-[a-z]+)?"
)
NUMBER_BYTES = 40  # a place in a list, and an integer of its own

_NUMBER = r"""(["']?) *([+-]?)([0-9]+)(?:\.([0-9]*))?(?:[eE]([+-]?[0-9]{1,3}))? *\1"""
_THOUSANDS = r"(?<![\d.,])[1-9]\d{0,2}([,.'_])\d{3}(?:\1\d{3})*+(?!\w|\1\d)"
_EXACT_FLOATS = 2**53


def numbers(line: Line, expected: str, text: str | None = None, signed: bool = False) -> list[int]:
    """Return the whole numbers listed in a line, or in the piece `text` of it.

    They are set apart by spaces or by one of `,;|`, and may be in brackets or quotes.
    `expected` describes a good record, for the message about a bad one.

    >>> numbers(Line(1, "[0, 3, 6]"), "numbers"), numbers(Line(1, '"6";"7.0"'), "numbers")
    ([0, 3, 6], [6, 7])
    """
    text = (line.text if text is None else text.strip()).rstrip(",; \t")
    if text[:1] + text[-1:] in ("[]", "()", "{}", "||"):
        text = text[1:-1].strip()
    separator = "," if "," in text else next((each for each in SEPARATORS if each in text), None)
    if separator == "," and ",0" in text and re.fullmatch(r"[1-9]\d{0,2}(?:,\d{3})++", text):
        raise line.error(f"commas mark thousands here; expected {expected}")
    text = text.rstrip(f"{separator or ''} \t")
    found: list[int] = []
    for block in _blocks(text, separator) if len(text) > BLOCK else [text] if text else []:
        found += [
            int(field)
            if field.isdigit() and field.isascii() and len(field) <= MAX_DIGITS
            else _unusual_number(line, field.strip(), expected, signed)
            for field in block.split(separator)
        ]
        if line.budget:
            line.budget.hold(len(found) * NUMBER_BYTES, f"the numbers on line {line.number}")
    return found


def _blocks(text: str, separator: str | None) -> Iterator[str]:
    """Yield a long list in pieces, cut at separators."""
    start, cut = 0, re.compile(re.escape(separator) if separator else r"\s")
    while gap := cut.search(text, start + BLOCK):
        yield text[start : gap.start()]
        start = gap.end()
    yield text[start:]


def _unusual_number(line: Line, field: str, expected: str, signed: bool) -> int:
    value = _whole(field, line)
    if value is None:
        around = max(0, line.text.find(field))
        raise line.error(f"{_why_no_number(field, line, around)}; expected {expected}", around)
    if value < 0 and not signed:
        raise line.error(f"{printable(field, 20)} is negative; expected {expected}")
    return value


def _whole(field: str, line: Line) -> int | None:
    """Return the value of `+7`, `"7"`, `7.0` or `7.0e+00`, if it is whole and has every digit."""
    number = re.fullmatch(_NUMBER, field)
    if not number:
        return None
    _, sign, digits, fraction, exponent = number.groups("")
    require_at_most(len(digits), MAX_DIGITS, "digits in a number", line.number)
    shift = int(exponent or 0)
    if not 0 <= shift <= len(fraction) or fraction[shift:].strip("0"):
        return None
    value = int(sign + digits + fraction[:shift])
    if exponent:
        return value if abs(value) < _EXACT_FLOATS else None
    return None if len(fraction) == 3 and 0 < abs(value) < 1000 else value  # 7.000 may be 7,000


def _why_no_number(field: str, line: Line, around: int) -> str:
    if re.match(r"[,;](0[,;]1\b|[A-Za-z])", line.text):
        return "this is a header as pandas writes it; save with header=False, index=False"
    if re.fullmatch(r"\d+[:)]", field) and not around:
        return f"'{printable(field, 20)}' is not a whole number; if it numbers the line, delete it"
    if not field:
        return "a number is missing"
    start = max(0, around - 20)
    for grouped in re.finditer(_THOUSANDS, line.text[start : around + 40]):
        if grouped.start() < around - start + len(field) and grouped.end() > around - start:
            bare = grouped[0].replace(grouped[1], "")
            return f"'{grouped[0]}' is not a whole number; if it marks thousands, write {bare}"
    found = f"'{printable(field, 20)}' is not a whole number"
    if re.fullmatch(r"-?\d(\.\d+)?[eE]\+?0?[1-9]\d*", field):
        return f"{found} written in full, and may have lost digits"
    return found
