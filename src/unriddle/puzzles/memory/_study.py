"""Chosen turns of a game, for `explain` and `draw`."""

from collections.abc import Iterable

from unriddle._show.pages import listed, number
from unriddle.puzzles._study import Study
from unriddle.puzzles.memory._solve import PART_TURNS, solve


def chosen_turn(study: Study) -> int:
    """Return the item, or else the last `--turn`, or else part 1's turn."""
    return study.item or max(study.options.get("turns") or [PART_TURNS["part1"]])


def numbers_said(study: Study, turns: Iterable[int]) -> dict[int, int]:
    said = solve(study.text, study.limits, turns=list(turns)).turns
    return {turn: each for turn, each in said.items() if each is not None}


def spelled(starts: list[int]) -> str:
    return listed([number(start, 7) for start in starts[:7]] + starts[7:], 7, ",")
