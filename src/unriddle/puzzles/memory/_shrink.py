"""Simpler games for `check`: fewer starting numbers, and smaller ones."""

from collections.abc import Iterator
from itertools import count, islice

from unriddle._show.pages import counted
from unriddle._stress.shrinking import fewer, those_true
from unriddle.puzzles.memory._generate import REAL_LARGEST
from unriddle.puzzles.memory._parse import parse
from unriddle.puzzles.memory._plain import game
from unriddle.puzzles.memory._solve import MemoryAnswer

SIMPLEST = "0,3,6\n"

_STARTS_SHOWN = 8  # the last ones
_TURNS_SHOWN = 16  # after them

read = parse


def write(starts: list[int]) -> str:
    return ",".join(map(str, starts)) + "\n"


def describe(starts: list[int]) -> str:
    return counted(len(starts), "starting number")


def edge_cases(starts: list[int]) -> set[str]:
    return those_true(
        {
            "a repeated starting number": len(set(starts)) < len(starts),
            "a starting number larger than real ones": max(starts) > REAL_LARGEST,
            "only one starting number": len(starts) == 1,
        }
    )


def _smaller_numbers(starts: list[int]) -> Iterator[list[int]]:
    used = set(starts)
    least_unused = next(number for number in count() if number not in used)
    for old in sorted(used, reverse=True):
        for new in (least_unused, old // 2):
            if new < old and new not in used:
                yield [new if start == old else start for start in starts]


PASSES = (fewer, _smaller_numbers)


def witness(starts: list[int], answer: MemoryAnswer) -> Iterator[str]:
    turns = enumerate(game(starts), 1)
    said = list(islice(turns, max(0, len(starts) - _STARTS_SHOWN), len(starts) + _TURNS_SHOWN))
    width = max(len(str(number)) for pair in said for number in pair)
    for row, title in enumerate(("turn", "said")):
        yield " ".join([title, *(f"{pair[row]:>{width}}" for pair in said)])
