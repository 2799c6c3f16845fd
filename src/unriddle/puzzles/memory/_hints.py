"""Hints, from the reader's own starting numbers."""

from unriddle._show.hints import Hint, four_hints
from unriddle._show.pages import grouped, number
from unriddle.puzzles._request import Request
from unriddle.puzzles.memory._parse import parse
from unriddle.puzzles.memory._solve import MemoryAnswer


def hints(request: Request[MemoryAnswer]) -> list[Hint]:
    starts = parse(request.text)
    return four_hints(
        f"Turn {grouped(len(starts))} says {number(starts[-1])}. What do you need to know about "
        "that number to say the next?",
        "You never need the whole list, only the turn on which each number was last said. A "
        "table of those makes a turn one look-up, where a search backwards gets ever slower.",
        "Look a number up before you record its new turn, or every gap comes out as 0. And do "
        "not wait for a cycle: no general shortcut to a late turn is known.",
        "Play every turn. A gap is always less than the turn, so the table can be one array of "
        "32-bit turns, indexed by the number, with 0 for a number not yet said.",
    )
