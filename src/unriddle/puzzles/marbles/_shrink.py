"""Simpler cases for `check`. Any shortest sequence is right, so the judge reads the output."""

from collections.abc import Iterator
from math import gcd

from unriddle._input.text import Source
from unriddle._show.pages import counted
from unriddle._stress.shrinking import fewer, replaced, those_true
from unriddle.puzzles.marbles._generate import REAL_LARGEST_SUM
from unriddle.puzzles.marbles._parse import parse
from unriddle.puzzles.marbles._plain import Baskets
from unriddle.puzzles.marbles._solve import MarblesAnswer

SIMPLEST = "1 2 3\n"

# A marble less is nearly always impossible, so small cases are tried outright.
_SMALL = [
    (first, second, total - first - second)
    for total in (3, 4, 6, 12, 24)
    for first in range(1, total // 3 + 1)
    for second in range(first, (total - first) // 2 + 1)
]


def read(text: Source) -> list[Baskets]:
    return [baskets for _, baskets in parse(text)]


def write(cases: list[Baskets]) -> str:
    return "".join(" ".join(map(str, baskets)) + "\n" for baskets in cases)


def describe(cases: list[Baskets]) -> str:
    return counted(len(cases), "case")


def edge_cases(cases: list[Baskets]) -> set[str]:
    return those_true(
        {
            "an empty basket": any(0 in baskets for baskets in cases),
            "more marbles than in the contest": max(map(sum, cases)) > REAL_LARGEST_SUM,
            "other than three baskets": any(len(baskets) != 3 for baskets in cases),
        }
    )


def _fewer_marbles(cases: list[Baskets]) -> Iterator[list[Baskets]]:
    for index, baskets in enumerate(cases):
        common = gcd(*baskets) or 1
        reduced = tuple(each // common for each in baskets)
        halved = tuple((each + 1) // 2 for each in baskets)
        for other in (reduced, *_SMALL, halved):
            if sum(other) < sum(baskets):
                yield replaced(cases, index, other)


PASSES = (fewer, _fewer_marbles)


def witness(cases: list[Baskets], answer: MarblesAnswer) -> Iterator[str]:
    for case in answer.cases:
        path = " -> ".join(" ".join(map(str, state)) for state in case.path)
        yield f"{path} is impossible: {case.reason}" if case.moves is None else path
