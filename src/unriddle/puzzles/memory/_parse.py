"""Read the starting numbers: `0,3,6`."""

import re

from unriddle._core import feedback
from unriddle._core.decoding import Source
from unriddle._core.reading import Line, numbers, records

_EXPECTED = "starting numbers such as 0,3,6"
_LEAD_IN = r"(?i:(your )?puzzle input (is|was):?)|[A-Za-z][\w ]{0,40}[:=](?=.*\d *[,;])"


def parse(text: Source) -> list[int]:
    """Return the starting numbers of an input, or raise InputError.

    They stand on one line, or one a line, or on lines that each end in a comma.

    >>> parse("Your puzzle input is 0,3,6.")
    [0, 3, 6]
    """
    lines = list(records(text, _holds_data))
    pieces = [line.text for line in lines]
    if lead_in := re.match(_LEAD_IN, pieces[0]):
        pieces[0] = pieces[0][lead_in.end() :].strip()
    pieces[-1] = pieces[-1].removesuffix(".")
    if pieces[0].startswith("[") and pieces[-1].endswith("]"):
        pieces[0] = pieces[0][1:]
        pieces[-1] = pieces[-1][:-1]
    elif pieces[-1].endswith(","):
        feedback.note(f"line {lines[-1].number} ends in a comma; check that it was not cut short")
    rows = [numbers(line, _EXPECTED, piece) for line, piece in zip(lines, pieces, strict=True)]
    if not any(rows):
        raise lines[0].error(f"expected {_EXPECTED}")
    _require_one_game(lines, rows)
    return [number for row in rows for number in row]


def _holds_data(text: str) -> object:
    """Tell `Start: 0,3,6` and `zero,3,6` from `Day 15, 2020`."""
    return re.search(r"(?i)input (is|was):? *\d|[,;]\d|\d[,;]\S|[,;] *\d+ *[,;]|(\s\d+){3}", text)


def _require_one_game(lines: list[Line], rows: list[list[int]]) -> None:
    wrapped = all(line.text.endswith((",", "[")) for line in lines[:-2]) and (
        len(lines) < 2 or lines[-2].text.endswith(",") or lines[-1].text == "]"
    )
    if not wrapped and any(len(row) > 1 for row in rows):
        raise lines[1].error(f"a second list; expected one line of {_EXPECTED}, or one a line")
    if len(lines) >= 5 and all(
        line.text.isdigit() and len(line.text) == len(lines) for line in lines
    ):
        raise lines[0].error(f"this is a square grid of digits; expected {_EXPECTED}, with commas")
