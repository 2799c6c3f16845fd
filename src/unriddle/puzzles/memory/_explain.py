"""The first turns of a game, and any later one, each with its reason."""

from unriddle._show.pages import Page, grouped, number
from unriddle.puzzles._request import Request
from unriddle.puzzles.memory._parse import parse
from unriddle.puzzles.memory._solve import MemoryAnswer
from unriddle.puzzles.memory._working import abridged, chosen_turn, numbers_said

_STARTS_SHOWN = 8
_FIRST_TURNS = 10  # after the starting numbers
_LEADING_TURNS = 5  # shown up to a later one


def explain(page: Page, request: Request[MemoryAnswer]) -> None:
    starts = parse(request.text)
    page.title(f"Memory: {abridged(starts)}")
    if not request.item or "turns" in request.options:
        page.display(str(request.solve(request.budget())))
    page.say(
        "The starting numbers are said first. After them, look at the last number said. If it was "
        "new, say 0. If not, say how many turns apart its last two sayings were."
    )
    opening = range(max(1, len(starts) + 1 - _STARTS_SHOWN), len(starts) + _FIRST_TURNS + 1)
    _turns(page, request, "The first turns", opening, len(starts))
    if opening[0] > 1:
        page.say(f"The starting numbers before turn {grouped(opening[0])} are left out.")

    turn = chosen_turn(request)
    leading = range(max(1, turn + 1 - _LEADING_TURNS), turn + 1)
    _turns(page, request, f"Turn {grouped(turn)}", leading, len(starts))
    page.say(
        "No general shortcut to a late turn is known, so the solver plays them all. It needs to "
        "remember only the turn on which each number was last said."
        + ("" if request.item else " --item TURN picks another turn.")
    )


def _turns(
    page: Page, request: Request[MemoryAnswer], heading: str, turns: range, starts: int
) -> None:
    said = numbers_said(request, range(max(1, turns[0] - 1), turns.stop))
    rows = [
        (turn, said[turn], _reason(turn, said) if turn > starts else "it is a starting number")
        for turn in turns
    ]
    page.heading(heading)
    page.table(("turn", "says", "because"), rows, left="  <")


def _reason(turn: int, said: dict[int, int]) -> str:
    last, gap = turn - 1, said[turn]
    if not gap:
        return f"{number(said[last])} was new on turn {last}"
    return (
        f"{number(said[last], 12)} was said on turns {last} and {last - gap}, which are {gap} apart"
    )
