"""The rules of one automaton, and which cells they make neighbours.

Cells are numbered in row-major order. Along each axis a cell is first, last or in between, and
cells that are alike in this find their neighbours at the same offsets. So a byte a cell and a table
of at most 81 rows describe any shape, with open edges or on a torus.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from math import prod
from typing import NamedTuple

from unriddle._base.limits import require_at_most
from unriddle.puzzles.octopus._options import USUAL_BASE

MAX_CELLS = 100_000_000

Cells = Sequence[int]  # in row-major order; bytes where the grid may be large
Position = tuple[int, ...]


class Rules(NamedTuple):
    shape: tuple[int, ...]
    base: int = USUAL_BASE
    torus: bool = False
    neighbours: str = "moore"

    @property
    def size(self) -> int:
        return prod(self.shape)

    def cell_at(self, position: Position) -> int:
        cell = 0
        for side, coordinate in zip(self.shape, position, strict=True):
            cell = cell * side + coordinate
        return cell

    def position_of(self, cell: int) -> Position:
        position = []
        for side in reversed(self.shape):
            cell, coordinate = divmod(cell, side)
            position.append(coordinate)
        return tuple(reversed(position))

    def text_of(self, cells: Cells) -> str:
        width = self.shape[-1]
        gap = " " if self.base > 10 else ""
        end = "," if gap and width == 1 else ""  # or a lone 12 would be read as two cells
        rows = [
            gap.join(map(str, cells[start : start + width])) + end
            for start in range(0, len(cells), width)
        ]
        height = prod(self.shape[-2:-1])
        return "\n\n".join("\n".join(rows[at : at + height]) for at in range(0, len(rows), height))


def require_few_enough(cells: int, line: int | None = None) -> None:
    require_at_most(cells, MAX_CELLS, "cells", line)


def kinds(shape: tuple[int, ...]) -> bytes:
    """Return, for each cell, its row of `offsets`.

    >>> list(kinds((2, 4)))
    [0, 1, 1, 2, 3, 4, 4, 5]
    """
    layer, known = b"\0", 1
    for side in reversed(shape):
        first, *others = (
            bytes(range(place * known, 256)).ljust(256) for place in range(min(side, 3))
        )
        middle = layer.translate(others[0]) * (side - 2) if others else b""
        last = layer.translate(others[-1]) if others else b""
        layer, known = b"".join((layer.translate(first), middle, last)), known * min(side, 3)
    return layer


@lru_cache(maxsize=32)
def offsets(rules: Rules) -> tuple[tuple[int, ...], ...]:
    """Return, for each kind of cell, how far off its neighbours are.

    On a narrow torus a neighbour is listed once for each move that reaches it.

    >>> offsets(Rules((2,), torus=True))
    ((1, 1), (-1, -1))
    """
    samples = product(*(sorted({0, side // 2, side - 1}) for side in rules.shape))
    return tuple(
        tuple(rules.cell_at(other) - rules.cell_at(sample) for other in _around(sample, rules))
        for sample in samples
    )


def _around(position: Position, rules: Rules) -> Iterator[Position]:
    reach = len(position) if rules.neighbours == "moore" else 1
    for move in product((-1, 0, 1), repeat=len(position)):
        moved = tuple(map(sum, zip(position, move, strict=True)))
        wrapped = tuple(each % side for each, side in zip(moved, rules.shape, strict=True))
        within_reach = sum(map(abs, move)) <= reach
        if within_reach and wrapped != position and (rules.torus or wrapped == moved):
            yield wrapped
