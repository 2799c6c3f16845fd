"""Read the starting numbers: `0,3,6`."""

import re

from unriddle._base import feedback
from unriddle._input.reading import NUMBER_WORD, Line, numbers, records, unquoted
from unriddle._input.text import Source, as_text

_EXPECTED = "starting numbers such as 0,3,6"
_INTRODUCTION = r"[a-z ]{0,20}(input (is|was):?|(start[a-z]*|numbers) *[:=])"
_LEAD_IN = rf"(?i){_INTRODUCTION}|[a-z][\w ]{{0,40}}[:=](?=.*\d([,;]| +[,;\d]))"


def parse(text: Source) -> list[int]:
    """Return the starting numbers of an input, or raise InputError.

    They stand on one line, or one a line, or on lines that each end in a comma.

    >>> parse("Your puzzle input is 0,3,6.")
    [0, 3, 6]
    """
    text = as_text(text)
    lines = list(records(text, _holds_data))
    pieces = [line.text for line in lines]
    if pieces[0][0].isalpha() and (lead_in := re.match(_LEAD_IN, pieces[0])):
        pieces[0] = unquoted(pieces[0][lead_in.end() :].strip().removesuffix("."))
    pieces[-1] = pieces[-1].removesuffix(".")
    if pieces[0].startswith("[") and pieces[-1].endswith("]"):
        pieces[0] = pieces[0][1:]
        pieces[-1] = pieces[-1][:-1]
    elif pieces[-1].endswith(","):
        if text.ends_mid_line():
            raise lines[-1].error(f"it stops at a comma; was it cut short? Expected {_EXPECTED}")
        feedback.note(f"line {lines[-1].number} ends in a comma; check that it was not cut short")
    rows = [numbers(line, _EXPECTED, piece) for line, piece in zip(lines, pieces, strict=True)]
    if not any(rows):
        raise lines[0].error(f"expected {_EXPECTED}")
    _require_one_game(lines, rows)
    return [number for row in rows for number in row]


def _holds_data(text: str) -> object:
    """Tell `Start: 0,3,6` and `zero,3,6` from `Day 15, 2020`."""
    return re.search(
        rf"(?i){_INTRODUCTION} *\d|^({NUMBER_WORD})($|[,;]|\s+\d)"
        r"|[,;]\d|\d[,;]\S|[,;] *\d+ *[,;]|(\s\d+){3}|^\w+(\s\d+){2}$",
        text,
    )


def _require_one_game(lines: list[Line], rows: list[list[int]]) -> None:
    wrapped = all(line.text.endswith((",", "[")) for line in lines[:-2]) and (
        len(lines) < 2 or lines[-2].text.endswith(",") or lines[-1].text == "]"
    )
    if not wrapped and any(len(row) > 1 for row in rows):
        raise lines[1].error(f"a second list; expected one line of {_EXPECTED}, or one a line")
    width = len(lines[0].text)
    alike = all(line.text.isdigit() and len(line.text) == width for line in lines)
    if alike and len(lines) >= 3 and width >= 5:
        raise lines[0].error(f"this is a grid of digits; expected {_EXPECTED}, with commas")
