"""Square grids that synchronise.

Real grids hold the digits 1 to 8, and first flash together some hundreds of steps in. Small
grids are drawn until one does so. Large random grids almost never do, so those are built: each
cell is short of the first to flash by no more than its neighbours before it in reading order
will give it, and so one wave sweeps them all.
"""

from collections.abc import Sequence

from unriddle._base import feedback
from unriddle._base.dice import Dice

UNIT = "rows of a square grid"
MAX_SIZE = 10_000  # as many cells as `solve` takes
REAL_SIDE = 10
REAL_DIGITS = "12345678"
LATEST_STEP = 1_000

_REAL_STEPS = range(195, 551)
_LARGEST_DRAWN = 20  # one random grid in eleven synchronises at this side


def generate(dice: Dice, size: int | None, tricky: bool) -> str:
    side = size or REAL_SIDE
    digits = REAL_DIGITS
    steps = _REAL_STEPS if side == REAL_SIDE else range(1, LATEST_STEP + 1)
    if tricky:  # together at once, or before part 1 ends, or late; and the digits 0 and 9
        digits = dice.pick(("0", "9", "789", "012", "05", "0123456789", "0123456789"))
        steps = range(1, LATEST_STEP + 1)
    if side > _LARGEST_DRAWN:
        return _one_wave(dice, side, highest=9 if tricky else 5)
    while True:
        rows = ["".join(dice.picks(digits, side)) for _ in range(side)]
        if first_together(rows, steps[-1]) in steps:
            return "\n".join(rows) + "\n"


def first_together(rows: Sequence[str], last_step: int) -> int | None:
    """Return the first step in which every cell flashes, or None if it is after `last_step`.

    The grid is one integer, a byte a cell, with an empty byte after each row.

    >>> first_together(["78", "88"], 5), first_together(["00"], 5)
    (2, None)
    """
    down = 8 * (len(rows[0]) + 1)
    energy = int.from_bytes(b"\0".join(bytes(map(int, row)) for row in rows))
    cells = int.from_bytes(b"\0".join(b"\1" * len(row) for row in rows))
    bias = cells * (128 - 10)  # so that a byte's top bit means "10 or more"
    for step in range(1, last_step + 1):
        energy += cells
        dark = cells
        while wave := (energy + bias) >> 7 & dark:
            dark ^= wave
            across = wave + (wave << 8) + (wave >> 8)
            energy += (across + (across << down) + (across >> down)) & dark * 255
        if not dark:
            return step
        energy &= dark * 255
    return None


def _one_wave(dice: Dice, side: int, highest: int) -> str:
    def cells(neighbours_before: int, count: int = 1) -> str:
        digits = "0123456789"[highest - neighbours_before : highest + 1]
        return "".join(dice.picks(digits, count))

    rows = [cells(0) + cells(1, side - 1)]
    for row in range(1, side):
        feedback.progress("generating", row, side, "rows")
        rows.append(cells(2) + cells(4, side - 2) + cells(3))
    return "\n".join(rows) + "\n"
