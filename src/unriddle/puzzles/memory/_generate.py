"""Starting numbers. Real inputs have six or seven, all different, up to 20, with 0 and 1."""

from unriddle._base.dice import Dice

UNIT = "starting numbers"
MAX_SIZE = 10_000_000
REAL_LARGEST = 20


def generate(dice: Dice, size: int | None, tricky: bool) -> str:
    count = size or dice.between(6, 7)
    others = dice.shuffled(range(2, max(REAL_LARGEST + 1, count)))
    starts = dice.shuffled([0, 1, *others][:count])
    if tricky:
        if dice.chance(0.5):  # no 0, so that the first one said is new
            starts = [start + 1 for start in starts]
        if dice.chance(0.3):  # beyond a table that is sized by the turns
            starts[dice.between(0, count - 1)] = dice.pick((2_020, 10**5, 30_000_000, 10**9))
        if count > 1:  # a repeat matters most at the end, where it decides the next turn
            repeat = count - 1 if dice.chance(0.6) else dice.between(1, count - 1)
            starts[repeat] = starts[dice.between(0, repeat - 1)]
    return ",".join(map(str, starts)) + "\n"
