"""Name the slips in copying a grid: as a note if what is left is a valid grid, or in an error."""

from math import isqrt

from unriddle._base import feedback
from unriddle.puzzles.octopus._rules import Cells

_SIDE = 10  # of the puzzle's own grids
_LEAST_SIDE = 4  # in smaller grids these patterns come by chance


def note_doubt(cells: Cells, shape: tuple[int, ...]) -> None:
    """Remark on a valid grid that is probably not the one meant."""
    if len(shape) == 2 and shape != (_SIDE, _SIDE) and (doubt := _doubt(cells, *shape)):
        feedback.note(f"read as a {shape[0]}x{shape[1]} grid, but {doubt}")


def _doubt(cells: Cells, rows: int, width: int) -> str | None:
    side = isqrt(len(cells))
    if (side * side == len(cells) and side > _LEAST_SIDE and 1 in (rows, width)) or (
        len(cells) == _SIDE * _SIDE
    ):
        slip = "lost" if rows == 1 else "moved"
        shape = feedback.option("shape", f"{side}x{side}")
        return f"its line ends may have been {slip}; if it is square, give {shape}"
    if rows == 1 and width > _SIDE * _SIDE // 2:
        return f"its line ends may have been lost; {feedback.option('shape')} gives the sides"
    if min(rows, width) < _LEAST_SIDE:
        return None
    copies, square = rows // width, width * width
    if copies > 1 and not rows % width and cells[square:] == cells[:-square]:
        times = "twice" if copies == 2 else f"{copies} times"
        return f"its first {width} rows repeat; check that it was not pasted {times}"
    half = len(cells) // 2
    if rows >= _SIDE and cells[:half] == cells[half:] and cells[:width] != cells[width : 2 * width]:
        return "its second half repeats the first; check that it was not pasted twice"
    if (rows, width) == (_SIDE, 2 * _SIDE) and cells[:_SIDE] == cells[_SIDE:width]:
        return "its right half starts as its left does; check that it was not pasted twice"
    if _counts(cells[:width]):
        return "its first row counts the columns; if it is a header, as pandas writes, delete it"
    if _counts(cells[::width]):
        return "its first column counts the rows; if it holds row numbers, delete it"
    if _SIDE in (rows, width) and abs(rows - width) <= 2:
        kind = "row" if width == _SIDE else "column"
        slip = "lost" if rows + width < 2 * _SIDE else "added"
        return f"the puzzle's grids are {_SIDE}x{_SIDE}; check that no {kind} was {slip}"
    return None


def _counts(cells: Cells) -> bool:
    return cells[0] <= 1 and all(cell == number for number, cell in enumerate(cells, cells[0]))


def why_ragged(length: int, usual: int, first: bool, last: bool) -> str:
    if not length % usual:
        return "; was a line end lost?"
    if length > usual:
        return ""
    if first:
        return "; if it is an answer, a size or a header, delete it"
    return "; was the input cut short?" if last else "; if it is an answer, delete it"


def why_too_high(cells: Cells, base: int) -> str:
    if len(cells) > 1 and base <= 10 and min(cells) >= 10**_LEAST_SIDE:
        return "; if these are rows, put each on a line of its own"
    if len(cells) == 2 and cells[1] >= base:
        return "; if this line gives the size, or starts with its number, delete that"
    if len(cells) >= _LEAST_SIDE and _counts(cells):
        return "; if this row is a header, delete it"
    return ""
