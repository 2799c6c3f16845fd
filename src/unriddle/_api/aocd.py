"""The `adventofcode.user` entry point, through which advent-of-code-data's `aoc` runs us."""

from unriddle._api.solve import solve
from unriddle._base.answer import PartsAnswer
from unriddle.puzzles._catalog import lookup


def answers(year: int, day: int, data: str) -> tuple[int | None, int | None]:
    """Return both parts of a day's puzzle. None is what the runner never submits.

    A day that is not ours has two of them, which the runner reports as skipped.

    >>> answers(year=2015, day=1, data="(())")
    (None, None)
    """
    puzzle = lookup(f"{year}-{day}")
    if puzzle is None:
        return None, None
    answer = solve(puzzle.name, data)
    assert isinstance(answer, PartsAnswer), "a day of Advent of Code has two parts"
    return answer.part1, answer.part2
