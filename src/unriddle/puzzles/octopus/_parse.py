"""Read a grid: rows of digits, rows of separated numbers, or nested lists."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from math import prod
from typing import Any, NamedTuple

from unriddle._base.errors import InputError, LimitError, printable
from unriddle._base.feedback import option
from unriddle._base.limits import Budget
from unriddle._input.numbers import NUMBER_BYTES, numbers
from unriddle._input.reading import Body, Line, records
from unriddle._input.text import Text
from unriddle.puzzles.octopus import _slips
from unriddle.puzzles.octopus._options import MAX_DIMENSIONS, USUAL_BASE
from unriddle.puzzles.octopus._rules import Cells, Rules, require_few_enough

_EXPECTED = "a row such as 5483143223, or whole numbers with separators"
_FEW_CELLS = 2**20  # are not held against the budget
_DIGITS = b"0123456789"
_VALUES = bytes.maketrans(_DIGITS, bytes(range(10)))
# What a program writes before and after its lists: `grid = np.array(` and `, dtype=int8);`
_OPENING = r"(?:[A-Za-z_][\w \[\]]{0,60}[:=] *)?(?:[A-Za-z_][\w.]{0,20}\( *(?=\[))?(?=[\[({]|$)"
_CLOSING = r"[\s,]*+(?:dtype *= *[\w.']+)?\)?[\s,;]*"
_STRINGS = r"""(?:(["'])\w\w+\1[\s,;]*)+"""  # rows as in `["548", "274"]`
_LIKE_A_ROW = re.compile(
    r"\w+([ \t,;|]+\d){2,}$|\w+([,;|]\d+)+$|(?!(?i:aoc|day|input))[A-Za-z]+\d{3,}$"
)
_WITHIN_A_ROW = re.compile(  # each branch starts with one character, so most places fail at once
    r"\d(?:\d{4}|(?:[ \t,;|]+\d+\b){3})|[\[({] *[\[({] *\d|= *[\[({]|array\( *[\[({]"
    r"""|: *[\[({]+$|\[ *['"]?\d+['"]? *,"""
)
_CLOSERS = {"[": "]", "(": ")", "{": "}"}


class _Row(NamedTuple):
    line: Line
    cells: Cells


def read(text: Text, shape: tuple[int, ...] | None = None, **more: Any) -> tuple[Cells, Rules]:
    """Return an input's cells and, from options that are already checked, their rules.

    >>> read(Text("Day 11\\n[[5, 4], [8, 3]]"), torus=True)
    (b'\\x05\\x04\\x08\\x03', Rules(shape=(2, 2), base=10, torus=True, neighbours='moore'))
    """
    base = more.get("base", USUAL_BASE)
    if shape:
        require_few_enough(prod(shape))
    cells, found = (
        _clean(text.as_bytes(), base, text.budget)
        or _clean(body(text).as_bytes(), base, text.budget)
        or _tolerant(text, base, rectangular=not shape)
    )
    if not shape:
        _slips.note_doubt(cells, found)
    if shape and prod(shape) != len(cells):
        raise InputError(
            f"the input has {len(cells):,} cells, "
            f"but {option('shape', 'x'.join(map(str, shape)))} needs {prod(shape):,}"
        )
    return cells, Rules(shape or found, **more)


def body(text: Text) -> Body:
    return Body(text, _holds_data)


def _clean(data: bytes, base: int, budget: Budget) -> tuple[Cells, tuple[int, ...]] | None:
    """Read equal rows of digits with no object for a row or a cell, or return None."""
    if len(data) > _FEW_CELLS:
        budget.hold(2 * len(data), "the cells")
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n")
    if data.translate(None, _DIGITS[:base] + b"\n"):
        return None
    cells = data.translate(_VALUES, b"\n")
    width = data.find(b"\n") if b"\n" in data else len(data)
    line_ends = data[width :: width + 1]
    if not width or len(cells) % width or line_ends != b"\n" * (len(data) - len(cells)):
        return None
    require_few_enough(len(cells))
    return cells, (len(cells) // width, width)


def _tolerant(text: Text, base: int, rectangular: bool) -> tuple[Cells, tuple[int, ...]]:
    lines = records(text, _holds_data)
    first = next(lines)
    lists = _Lists(base)
    if opening := re.match(_OPENING, first.text):
        rows = lists.rows(first, opening.end(), lines)
    else:
        rows = (_Row(line, _cells(line, line.text, base)) for line in chain([first], lines))
    cells: bytearray | list[int] = bytearray() if base <= 256 else []
    widths: Counter[int] = Counter()
    first_of_width: dict[int, Line] = {}
    for line, row in rows:
        cells.extend(row)
        require_few_enough(len(cells), line.number)
        if len(cells) > _FEW_CELLS or line.budget:
            text.budget.hold(len(cells) * (3 if base <= 256 else NUMBER_BYTES), "the cells")
        widths[len(row)] += 1
        first_of_width.setdefault(len(row), line)
    if not cells:
        raise first.error(f"there are no cells; expected {_EXPECTED}")
    # A damaged first row takes the blame itself, and so do answers above a few rows.
    width = max(widths, key=lambda each: (widths[each], each if len(widths) > 2 else 0))
    for other, odd_line in first_of_width.items():
        if rectangular and other != width:
            cause = _slips.why_ragged(other, width, odd_line is first, odd_line is line)
            raise odd_line.error(
                f"a row of length {other:,}; expected {width:,} cells, "
                f"as on line {first_of_width[width].number}{cause}"
            )
    layers = lists.layers()
    shape = (*layers, widths.total() // prod(layers), width)
    return bytes(cells) if base <= 256 else cells, shape


def _holds_data(text: str) -> object:
    """Tell `abc3143223`, `nan,4,8` and `grid = [` from `Day 11` and `Advent of Code 2021`."""
    return _LIKE_A_ROW.match(text) or _WITHIN_A_ROW.search(text)


def _cells(line: Line, text: str, base: int) -> Cells:
    """Return the cells of a row, which is all of the line or the piece `text` of it."""
    # `54831,` is a row of digits, unless the base leaves room for it to be one large cell.
    digits = text.rstrip(" \t,;") if base <= 10 else text
    if digits.isascii() and digits.isdigit():
        return _below_base(line, digits.encode().translate(_VALUES), base)
    if not re.search(r"[\s,;|]|\.0+[eE]", digits) and (slip := re.search(r"[^0-9]", digits)):
        around = line.text.find(digits) + slip.start()
        raise line.error(f"'{printable(slip[0])}' is not a digit; expected {_EXPECTED}", around)
    return _below_base(line, numbers(line, _EXPECTED, text), base)


def _below_base(line: Line, cells: Cells, base: int) -> Cells:
    if cells and (highest := max(cells)) >= base:
        raise line.error(
            f"a cell holds {printable(str(highest), 20)}; expected 0 to {base - 1} in base {base} "
            f"({option('base')} sets another){_slips.why_too_high(cells, base)}",
            around=line.text.find(str(highest)),
        )
    return cells


class _Lists:
    """Reads nested lists as Python, JSON, NumPy or C write them. The innermost hold the rows."""

    def __init__(self, base: int) -> None:
        self._base = base
        self._open: list[str] = []  # the closing bracket that each open list awaits
        self._items = [0]  # so far, at the top and then in each open list
        self._lengths: dict[int, int] = {}  # of the lists of rows or of lists, by depth
        self._row_depth: int | None = None
        self._pieces: list[tuple[Line, str]] = []  # the text since the last bracket

    def rows(self, first: Line, skipped: int, rest: Iterable[Line]) -> Iterator[_Row]:
        for line in chain([first], rest):
            for token in re.finditer(r"[][(){}]|[^][(){}]+", line.text[skipped:]):
                if token[0] in _CLOSERS:
                    self._begin(line, token[0], skipped + token.start())
                elif self._open and token[0] == self._open[-1]:
                    yield from self._end(line)
                elif not self._open and re.fullmatch(_CLOSING, token[0]):
                    continue
                elif not self._open or token[0] in _CLOSERS.values():
                    problem = f"cannot read '{printable(token[0], 20)}'; expected {_EXPECTED}"
                    raise line.error(problem, skipped + token.start())
                elif token[0].strip(" \t,;"):
                    self._pieces.append((line, token[0].strip()))
                elif token[0].count(",") > 1:
                    raise line.error("an item is missing between commas", skipped + token.start())
            skipped = 0
        if self._open:
            problem = f"expected '{self._open[-1]}'; was the input cut short?"
            raise line.error(problem, around=len(line.text))

    def layers(self) -> tuple[int, ...]:
        """Return the sides of the grid that come before its rows and columns."""
        sides = [self._lengths[depth] for depth in sorted(self._lengths)]
        if sides and self._items[0] > 1:  # several lists with no brackets round them all
            sides.insert(0, self._items[0])
        if len(sides) >= MAX_DIMENSIONS:
            raise LimitError(
                f"the lists nest too deep; expected {MAX_DIMENSIONS} dimensions at most"
            )
        return tuple(sides[:-1])

    def _begin(self, line: Line, bracket: str, position: int) -> None:
        if self._pieces:
            raise line.error("a cell beside a list; expected lists of equal depth", position)
        if len(self._open) == MAX_DIMENSIONS:
            problem = f"too many brackets; expected {MAX_DIMENSIONS} deep at most"
            raise LimitError(str(line.error(problem, position)))
        self._open.append(_CLOSERS[bracket])
        self._items.append(0)

    def _end(self, line: Line) -> Iterator[_Row]:
        depth, items = len(self._open), self._items.pop()
        pieces, self._pieces = self._pieces, []
        if items and pieces:
            raise pieces[0][0].error("a cell beside a list; expected lists of equal depth")
        if not items:
            rows, nested = self._innermost(pieces, line)
            if self._row_depth not in (None, depth + nested):
                raise line.error("this row is nested otherwise; expected lists of equal depth")
            self._row_depth, items = depth + nested, len(rows) * nested
            yield from rows
        if items and self._lengths.setdefault(depth, items) != items:
            raise line.error(f"a list of length {items:,}; expected {self._lengths[depth]:,} items")
        self._open.pop()
        self._items[-1] += 1

    def _innermost(self, pieces: list[tuple[Line, str]], last: Line) -> tuple[list[_Row], bool]:
        """Return the rows in a list that holds no list, and whether they are strings inside it."""
        # The reader has taken the quotes off a string that stands alone on its line.
        if pieces and all(
            re.fullmatch(_STRINGS, text) or (self._base <= 10 and re.fullmatch(r"\w\w+", line.text))
            for line, text in pieces
        ):
            words = ((line, word) for line, text in pieces for word in re.findall(r"\w+", text))
            return [_Row(line, _cells(line, word, self._base)) for line, word in words], True
        cells: list[int] = []
        for line, text in pieces:
            whole = re.sub(r"(?<=\d)\.(?![\d.])", "", text)  # NumPy writes 5.0 as `5.`
            cells += _below_base(line, numbers(line, _EXPECTED, whole), self._base)
        return [_Row(pieces[0][0] if pieces else last, cells)], False
