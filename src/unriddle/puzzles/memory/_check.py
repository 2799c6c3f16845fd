"""The games that `check` tries, and the answers that well-known mistakes give.

Part 2 takes a plain program ten seconds whatever the input, so most games wait only for part 1.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

from unriddle._base.dice import Dice
from unriddle._base.limits import Budget
from unriddle._input.text import Text
from unriddle.puzzles._input_kind import InputKind
from unriddle.puzzles.memory._generate import REAL_LARGEST
from unriddle.puzzles.memory._shrink import write
from unriddle.puzzles.memory._solve import MemoryAnswer, solve

EXTREMES: Mapping[str, int] = {
    "{} starting numbers": 7,
    "starting numbers up to {}": REAL_LARGEST,
    "0 as the first": 1,
    "0 as the last": 1,
}
GIVEN: Sequence[int] = (2_020, 30_000_000)
LOOKS_LIKE = r"(?<![\w.,])\d\d?(?:, ?\d\d?){2,9}(?![\w.,])"
# The last number is not new, and another is said twice before it.
TRAPS: Sequence[str] = ("3,0,3,1,6,1\n",)
TRICKY: Sequence[str] = ()
TRICKY_SIZES: Sequence[int | None] = (3, None)
CONTROLS: Sequence[str] = ()


def measure(starts: list[int], answer: MemoryAnswer) -> dict[str, int]:
    sizes = len(starts), max(starts), starts[0] == 0, starts[-1] == 0
    return dict(zip(EXTREMES, sizes, strict=True))


def contrast(starts: list[int], named: Sequence[str]) -> Iterable[str]:
    return ()


def mistakes(
    starts: list[int], part: int | None, said: float | str | None, budget: Budget
) -> Iterator[tuple[str, bool]]:
    last = GIVEN[part == 2]
    turns = {
        "stopping one turn early": last - 1,
        "going on for one turn too many": last + 1,
        "not counting the starting numbers as turns": last + len(starts),
        "stopping part 2 at turn 2,020, or at 3,000,000": GIVEN[0] if part == 2 else 0,
    }
    found = solve(
        Text(write(starts)), budget, turns=[*filter(None, turns.values()), 3_000_000]
    ).turns
    for name, turn in turns.items():
        if turn:
            yield name, said == found[turn] or (turn == GIVEN[0] and said == found[3_000_000])
    if part == 2:
        return
    before = {number: turn for turn, number in enumerate(starts[:-1], 1)}
    memories = {
        "taking the last starting number to be new, though it was said before": {
            number: turn for number, turn in before.items() if number != starts[-1]
        },
        "remembering the first time that a number was said, not the latest": {
            number: starts.index(number) + 1 for number in before
        },
        "forgetting the first turn, as when turns count from 0 and 0 means never": {
            number: turn for number, turn in before.items() if turn > 1
        },
        "counting the starting turns from 0 and the rest from 1": {
            number: turn - 1 for number, turn in before.items()
        },
    }
    for name, last_said in memories.items():
        number = starts[-1]
        for turn in range(len(starts), last):
            last_said[number], number = turn, turn - last_said.get(number, turn)
        yield name, said == number


def _starts(dice: Dice, count: int, largest: int, zero_at: int | None = None) -> str:
    starts = dice.shuffled([1, largest, *dice.shuffled(range(2, largest))][: count - 1])
    starts.insert(dice.between(1, count - 2) if zero_at is None else zero_at, 0)
    return write(starts)


INPUT_KINDS: Sequence[InputKind] = (
    InputKind(partial(_starts, count=3, largest=6, zero_at=0), small=True, brief=True),
    InputKind(partial(_starts, count=6, largest=REAL_LARGEST, zero_at=5), small=True, brief=True),
    InputKind(partial(_starts, count=7, largest=REAL_LARGEST)),
)
