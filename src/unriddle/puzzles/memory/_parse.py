"""Read the starting numbers: `0,3,6`."""

import re

from unriddle._base import feedback
from unriddle._input.numbers import NUMBER_BYTES, NUMBER_WORD, numbers
from unriddle._input.reading import Line, note_thousands, records, unquoted
from unriddle._input.text import Source, Text, as_text

_EXPECTED = "starting numbers such as 0,3,6"
_INTRODUCTION = r"[a-z ]{0,20}(input (is|was)( still)?:?|(start[a-z]*|numbers) *[:=])"
_LEAD_IN = rf"(?i){_INTRODUCTION}|[a-z][\w ]{{0,40}}[:=](?=.*\d([,;]| +[,;\d]))"
_CALL = r"[A-Za-z][\w.]{0,20}(?:!|\()(\[.*\])\)?;?"  # as `np.array([0, 3, 6])`


def parse(text: Source) -> list[int]:
    """Return the starting numbers of an input, or raise InputError.

    They stand on one line, or one a line, or on lines that each end in a comma.

    >>> parse("Your puzzle input is 0,3,6.")
    [0, 3, 6]
    """
    text = as_text(text)
    lines = records(text, _holds_data)
    first = line = next(lines)
    second = following = next(lines, None)
    piece = _without_label(first.text)
    bracketed = piece.startswith("[") and "]" not in piece and second is not None
    piece = piece[bracketed:]
    starts: list[int] = []
    count, one_a_line, wrapped, like_a_grid = 0, True, True, len(first.text) >= 5
    while True:
        if following is None:
            piece = _last_piece(line, piece, bracketed, text)
        else:
            wrapped &= line.text.endswith((",", "[")) or following.text == "]"
        row = numbers(line, _EXPECTED, piece)
        if starts:
            starts += row
        else:
            starts = row  # a long line's list is not copied
        count += 1
        one_a_line &= len(row) <= 1
        like_a_grid &= line.text.isdigit() and len(line.text) == len(first.text)
        if not count % 10_000 or line.budget:
            text.budget.hold(len(starts) * NUMBER_BYTES, f"the numbers up to line {line.number}")
        if following is None:
            break
        line, piece, following = following, following.text, next(lines, None)
    if not starts:
        raise first.error(f"expected {_EXPECTED}")
    if second and not (wrapped or one_a_line):
        raise second.error(f"a second list; expected one line of {_EXPECTED}, or one a line")
    if like_a_grid and count >= 3:
        raise first.error(f"this is a grid of digits; expected {_EXPECTED}, with commas")
    note_thousands(text)
    return starts


def _without_label(first: str) -> str:
    if first[0].isalpha() and (lead_in := re.match(_LEAD_IN, first)):
        first = unquoted(first[lead_in.end() :].strip().removesuffix("."))
    call = re.fullmatch(_CALL, first)
    return call[1] if call else first


def _last_piece(line: Line, piece: str, bracketed: bool, text: Text) -> str:
    """Return the last line's numbers, less a full stop or the bracket that ends the list."""
    piece = piece.removesuffix(".")
    if bracketed:
        if not piece.rstrip(";").endswith("]"):
            raise line.error(f"the list is never closed; was it cut short? Expected {_EXPECTED}")
        return piece.rstrip(";")[:-1]
    if piece.endswith(","):
        if text.ends_mid_line():
            raise line.error(f"it stops at a comma; was it cut short? Expected {_EXPECTED}")
        feedback.note(f"line {line.number} ends in a comma; check that it was not cut short")
    return piece


def _holds_data(text: str) -> object:
    """Tell `Start: 0,3,6` and `zero,3,6` from `Day 15, 2020`."""
    return re.search(
        rf"(?i){_INTRODUCTION} *\d|^({NUMBER_WORD})($|[,;]|\s+\d)"
        r"|[,;]\d|\d[,;]\S|[,;] *\d+ *[,;]|(\s\d+){3}|^\w+(\s\d+){2}$",
        text,
    )
