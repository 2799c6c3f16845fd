"""A snapshot of falling rods, each placed a little above whatever is already under it.

That rules out overlaps, and gives the density of real inputs: four rods a level over a 10x10
floor, which settle to half their height.
"""

from collections.abc import Sequence

from unriddle._base import feedback
from unriddle._base.dice import Dice

UNIT = "bricks"
MAX_SIZE = 8_000_000
REAL_FLOOR = 10
REAL_LONGEST = 5

_X, _Y, _Z = (1, 0, 0), (0, 1, 0), (0, 0, 1)
_AXES = [_X, _Y] * 9 + [_Z] * 2
_LENGTHS = [1] + [2] * 14 + [3] * 29 + [4] * 15 + [REAL_LONGEST]
_GAPS = [0, 1, 1, 2, 2]  # empty levels under a rod


def generate(dice: Dice, size: int | None, tricky: bool) -> str:
    return pile(dice, size or dice.between(1_203, 1_499), tricky=tricky)


def pile(dice: Dice, count: int, floor: int = REAL_FLOOR, tricky: bool = False) -> str:
    axes, lengths, gaps = _AXES, [each for each in _LENGTHS if each <= floor], _GAPS
    if tricky:
        floor = dice.pick((3, 4, 12, 20))
        axes, lengths, gaps = [_X, _Y, _Z], [1, 1, 2, 2, 3, floor], [0, 0, 0, 1, 2, 40]
    tops = [0] * floor**2
    lines = []
    for index in range(count):
        if index and index % 16384 == 0:
            feedback.progress("generating", index, count, UNIT)
        (along_x, along_y, along_z), reach = dice.pick(axes), dice.pick(lengths) - 1
        dx, dy, dz = along_x * reach, along_y * reach, along_z * reach
        x, y = dice.between(0, floor - 1 - dx), dice.between(0, floor - 1 - dy)
        under = slice(x * floor + y, (x + dx) * floor + y + dy + 1, floor if dx else 1)
        z = max(tops[under]) + 1 + (dice.pick(gaps) if index or tricky else 0)
        tops[under] = [z + dz] * (dx + dy + 1)
        ends = (x, y, z), (x + dx, y + dy, z + dz)
        lines.append(format_brick(ends[::-1] if tricky and dice.chance(0.2) else ends))
    return "".join(dice.shuffled(lines))


def format_brick(ends: Sequence[Sequence[int]]) -> str:
    r"""Return a brick's line, in the puzzle's own format.

    >>> format_brick([(1, 0, 1), (1, 2, 1)])
    '1,0,1~1,2,1\n'
    """
    (x, y, z), (far_x, far_y, far_z) = ends
    return f"{x},{y},{z}~{far_x},{far_y},{far_z}\n"
