"""Chosen turns of a game, for `explain` and `draw`."""

from collections.abc import Iterable

from unriddle._show.pages import listed, number
from unriddle.puzzles._request import Request
from unriddle.puzzles.memory._solve import PART_TURNS, MemoryAnswer, solve


def chosen_turn(request: Request[MemoryAnswer]) -> int:
    """Return the item, or else the last `--turn`, or else part 1's turn."""
    return request.item or max(request.options.get("turns") or [PART_TURNS["part1"]])


def numbers_said(request: Request[MemoryAnswer], turns: Iterable[int]) -> dict[int, int]:
    said = solve(request.text, request.budget(), turns=list(turns)).turns
    return {turn: each for turn, each in said.items() if each is not None}


def abridged(starts: list[int]) -> str:
    return listed([number(start, 7) for start in starts[:7]] + starts[7:], 7, ",")
