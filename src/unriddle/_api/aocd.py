"""The `adventofcode.user` entry point, `answers`, through which advent-of-code-data runs us.

The distribution in `aocd-plugin` registers it, for those who ask for it.

The `aoc` command runs every installed plugin unless given `-p`, and submits what they return.
A plugin is not told how it was chosen, and runs in another process; so we look at who is loading
the entry point, and give a user who has not named us one that has no answers.
"""

import argparse
import sys
import traceback
from collections.abc import Callable

from unriddle._api.solve import solve
from unriddle._base.answer import PartsAnswer
from unriddle.puzzles._catalog import lookup

Answers = tuple[int | None, int | None]
_NAME = "unriddle"


def __getattr__(name: str) -> Callable[[int, int, str], Answers]:
    if name != "answers":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    callers = {
        (frame.f_globals.get("__name__"), frame.f_code.co_name)
        for frame, _ in traceback.walk_stack(sys._getframe())
    }
    if ("aocd.models", "solve") in callers:  # it takes the only plugin, whichever that is
        raise LookupError(f"{_NAME} answers only by name: call puzzle.solve_for({_NAME!r})")
    unnamed = ("aocd.runner", "main") in callers and not _is_named(sys.argv[1:])
    return _no_answers if unnamed else _answers


def _is_named(words: list[str]) -> bool:
    """Tell whether `aoc`'s arguments choose us.

    >>> _is_named(["-sp", "mine", "unriddle", "-d", "1"]), _is_named(["-u", "unriddle"])
    (True, False)
    """
    parser = argparse.ArgumentParser(add_help=False, exit_on_error=False)
    parser.add_argument("-p", "--plugins", nargs="+", default=[])
    parser.add_argument("-e", "-q", "-r", "-s", "-v", action="count")  # may be joined to -p
    try:
        return _NAME in parser.parse_known_args(words)[0].plugins
    except argparse.ArgumentError:
        return False


def _answers(year: int, day: int, data: str) -> Answers:
    """Return both parts of a day's puzzle.

    >>> _answers(year=2015, day=1, data="(())")
    (None, None)
    """
    puzzle = lookup(f"{year}-{day}")
    if puzzle is None:
        return _no_answers(year, day, data)
    answer = solve(puzzle.name, data)
    assert isinstance(answer, PartsAnswer), "a day of Advent of Code has two parts"
    return answer.part1, answer.part2


def _no_answers(year: int, day: int, data: str) -> Answers:
    """The runner reports two Nones as a skipped day, and submits nothing."""
    return None, None
