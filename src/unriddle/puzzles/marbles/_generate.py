"""Cases with sums up to the contest's 60. Most are picked to have a solution, as few do by luck."""

from unriddle._base import feedback
from unriddle._base.dice import Dice

UNIT = "cases"
MAX_SIZE = 10_000_000
REAL_LARGEST_SUM = 60


def generate(dice: Dice, size: int | None, tricky: bool) -> str:
    count = size or 40
    lines = []
    for index in range(count):
        if index and index % 16384 == 0:
            feedback.progress("generating", index, count, UNIT)
        odd = tricky and (index == 0 or dice.chance(0.4))
        lines.append("{} {} {}\n".format(*(_odd_case(dice) if odd else _real_case(dice))))
    return "".join(lines)


def _real_case(dice: Dice) -> list[int]:
    if dice.chance(0.3):
        return split(dice, dice.between(3, REAL_LARGEST_SUM))
    total = dice.pick((3, 6, 12, 12, 12, 24, 24, 24, 48, 48, 48, 48))
    scale = dice.between(1, REAL_LARGEST_SUM // total)
    return [scale * basket for basket in split(dice, total)]


def _odd_case(dice: Dice) -> list[int]:
    match dice.pick(("none", "empty", "far", "larger", "wide")):
        case "none":
            return [0, 0, 0]
        case "empty":
            return dice.shuffled([0, dice.between(0, 30), dice.between(1, 30)])
        case "far":  # the most moves for its sum
            return dice.shuffled([1, 1, 3 * 2 ** dice.between(5, 6) - 2])
        case "larger":
            return split(dice, dice.pick((96, 192)))
        case _:  # numbers wider than their column
            return [1_000 * basket for basket in split(dice, 12)]


def split(dice: Dice, total: int) -> list[int]:
    """Return three positive numbers with this sum."""
    first = dice.between(1, total - 2)
    second = dice.between(1, total - 1 - first)
    return dice.shuffled([first, second, total - first - second])
