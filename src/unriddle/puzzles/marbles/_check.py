"""The cases that `check` tries, and the output that well-known mistakes give."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise

from unriddle._base.dice import Dice
from unriddle._base.limits import Budget
from unriddle._input.text import Text
from unriddle.puzzles._input_kind import InputKind
from unriddle.puzzles.marbles._generate import REAL_LARGEST_SUM, generate, split
from unriddle.puzzles.marbles._plain import Baskets, is_equal, successors, unordered
from unriddle.puzzles.marbles._shrink import write
from unriddle.puzzles.marbles._solve import MarblesAnswer, solve

EXTREMES: Mapping[str, int] = {
    "{} marbles in a case": REAL_LARGEST_SUM,
    "{} in a basket": REAL_LARGEST_SUM - 2,
    "{} moves": 8,
    "baskets that start equal": 1,
    "a sum that is no multiple of 3": 1,
    "a multiple of 3 that is impossible": 1,
}
GIVEN: Sequence[int] = ()
LOOKS_LIKE = r"(?:\d+ \d+ \d+ *(?:\r?\n|\\n) *){2}"
TRAPS: Sequence[str] = ()
TRICKY: Sequence[str] = ()
TRICKY_SIZES: Sequence[int | None] = (1, 2, 4, 8, None, None, 200)
CONTROLS: Sequence[str] = ()

_EXTREME = [(1, 1, 46), (1, 1, 58), (20, 20, 20), (5, 5, 50), (19, 20, 21), (1, 1, 57), (1, 1, 1)]


def measure(cases: list[Baskets], answer: MarblesAnswer) -> dict[str, int]:
    remainders = {sum(case.start) % 3 for case in answer.cases if case.moves is None}
    sizes = (
        max(map(sum, cases)),
        max(map(max, cases)),
        max(case.moves or 0 for case in answer.cases),
        any(map(is_equal, cases)),
        any(remainders),
        0 in remainders,
    )
    return dict(zip(EXTREMES, sizes, strict=True))


def contrast(cases: list[Baskets], named: Sequence[str]) -> Iterable[str]:
    return ()


def mistakes(
    cases: list[Baskets], part: int | None, said: float | str | None, budget: Budget
) -> Iterator[tuple[str, bool]]:
    if len(cases) > 1 or not isinstance(said, str):
        return
    [best] = solve(Text(write(cases)), budget).cases
    rows = (re.findall(r"-?\d{1,1000}", line) for line in said.splitlines())
    path = [tuple(map(int, row)) for row in rows if row]
    starts, ends = path[:1] == [best.start], bool(path) and is_equal(path[-1])
    yield from {
        "searching depth first, which finds a way but not the shortest": (
            starts and ends and _is_legal(path) and len(path) > len(best.path)
        ),
        "giving up after too few moves, or on too few states": starts
        and len(path) == 1 < len(best.path),
        "printing nothing for an impossible case, where its start is due": not (path or best.moves),
        "leaving out the start": ends and not starts and _is_legal([best.start, *path]),
        "printing the states from the last to the first": (
            len(path) > 1 and path[-1] == best.start and _is_legal(path[::-1])
        ),
        "sorting the baskets, which must keep their places": (
            ends
            and not (starts and _is_legal(path))
            and all(unordered(b) in map(unordered, successors(a)) for a, b in pairwise(path))
            and unordered(path[0]) == unordered(best.start)
        ),
        "taking more marbles from a basket than it holds": any(min(each) < 0 for each in path),
    }.items()


def _is_legal(path: list[Baskets]) -> bool:
    return all(after in successors(before) for before, after in pairwise(path))


def _small(dice: Dice, cases: int, sums: Sequence[int]) -> str:
    return write([tuple(split(dice, dice.pick(sums))) for _ in range(cases)])


INPUT_KINDS: Sequence[InputKind] = (
    InputKind(partial(_small, cases=1, sums=[6]), small=True),
    InputKind(partial(_small, cases=2, sums=[6, 12]), small=True),
    InputKind(partial(_small, cases=8, sums=range(3, 13)), small=True),
    InputKind(partial(_small, cases=8, sums=[12, 18, 24]), small=True),
    InputKind(partial(generate, size=None, tricky=False)),
    InputKind(lambda dice: write([tuple(dice.shuffled(case)) for case in _EXTREME])),
    InputKind(partial(generate, size=200, tricky=False)),
)
