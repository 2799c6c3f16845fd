"""Simpler grids for `check`: smaller ones, and then as many cells alike as a fair grid allows.

A real grid is 10x10 and first flashes together after step 100. Many programs rely on both.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, islice

from unriddle._base.dice import Dice
from unriddle._base.errors import InputError
from unriddle._input.text import Source
from unriddle._stress.shrinking import fewer, stretches, those_true
from unriddle.puzzles.octopus._generate import LATEST_STEP, REAL_DIGITS, REAL_SIDE, first_together
from unriddle.puzzles.octopus._grid import parse
from unriddle.puzzles.octopus._solve import OctopusAnswer

SIMPLEST = "1111116116\n1111116616\n1111111111\n1111111166\n" + "1111111111\n" * 6  # step 110

_LARGEST_TINY, _TINY_OF_A_SIDE = 4, 12


def read(text: Source) -> list[str]:
    grid = parse(text)
    if len(grid.shape) != 2:
        raise InputError("only a grid of two dimensions can be checked")
    return str(grid).split()


def write(rows: list[str]) -> str:
    return "\n".join(rows) + "\n"


def describe(rows: list[str]) -> str:
    unlike = len(rows) * len(rows[0]) - _commonest(rows)[1]
    sparse = f" with all but {unlike} cells alike" if 0 < 2 * unlike < len("".join(rows)) else ""
    return f"a {len(rows)}x{len(rows[0])} grid{sparse}"


def edge_cases(rows: list[str]) -> set[str]:
    together = first_together(rows, LATEST_STEP)
    return those_true(
        {
            "another size than 10x10": (len(rows), len(rows[0])) != (REAL_SIDE, REAL_SIDE),
            "rows and columns of different lengths": len(rows) != len(rows[0]),
            "a cell of 0": any("0" in row for row in rows),
            "a cell of 9": any("9" in row for row in rows),
            "all cells flashing together within 100 steps": together and together <= 100,
            f"no step up to {LATEST_STEP:,} in which all cells flash": not together,
        }
    )


def _smaller(rows: list[str]) -> Iterator[list[str]]:
    for kept in fewer(range(min(len(rows), len(rows[0])))):
        yield ["".join(rows[row][column] for column in kept) for row in kept]
    yield from fewer(rows)
    for kept in fewer(range(len(rows[0]))):
        yield ["".join(row[column] for column in kept) for row in rows]


def _tiny(rows: list[str]) -> Iterator[list[str]]:
    """Yield some tiny grids outright, since a cut often hides a fault that others would show."""
    dice = Dice(0)
    for side in range(2, min(len(rows), len(rows[0]), _LARGEST_TINY + 1)):
        for _ in range(_TINY_OF_A_SIDE):
            yield ["".join(dice.picks(REAL_DIGITS, side)) for _ in range(side)]


def _plainer(rows: list[str]) -> Iterator[list[str]]:
    """Yield the grid with some of its cells changed to the commonest digit."""
    text, usual = write(rows), _commonest(rows)[0]
    unlike = [at for at, cell in enumerate(text) if cell not in (usual, "\n")]
    for stretch in (range(len(unlike)), *stretches(len(unlike))):
        cells = list(text)
        for index in stretch:
            cells[unlike[index]] = usual
        yield "".join(cells).split()


def _commonest(rows: list[str]) -> tuple[str, int]:
    return Counter("".join(rows)).most_common(1)[0]


PASSES = (_tiny, _smaller, _plainer)


def witness(rows: list[str], answer: OctopusAnswer) -> Iterator[str]:
    """Yield, side by side, the grid after the first steps that flash and after some later ones."""
    grids = list(islice(parse(write(rows)).states(), 1, 101))
    totals = list(accumulate(grid.flashes for grid in grids))
    flashing = [step for step, grid in enumerate(grids, 1) if grid.flashes]
    columns = [
        [f"step {step}", *str(grids[step - 1]).split(), str(totals[step - 1])]
        for step in sorted({*flashing[:3], 20, 100})
    ]
    titles = ["after", *[""] * len(rows), "flashes so far"]
    width = max(len(rows[0]), len("step 100"))
    for title, *cells in zip(titles, *columns, strict=True):
        yield "  ".join([title.ljust(len(titles[-1])), *(cell.ljust(width) for cell in cells)])
