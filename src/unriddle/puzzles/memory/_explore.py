"""The starting numbers and the solver's answers, for the page in `web`."""

from pathlib import Path

from unriddle._show.web_page import PageContent, require_fits
from unriddle.puzzles._request import Request
from unriddle.puzzles.memory._parse import parse
from unriddle.puzzles.memory._solve import PART_TURNS, MemoryAnswer
from unriddle.puzzles.memory._working import abridged

_MOST = {"turns": 1_000_000, "starts": 1_000, "number": 10**15}  # the page holds edits to these too


def explore(request: Request[MemoryAnswer]) -> PageContent:
    starts = parse(request.text)
    turn = request.item or len(starts) + 1
    require_fits(len(starts), _MOST["starts"], "starting numbers")
    require_fits(max(starts), _MOST["number"], "for a starting number")
    require_fits(turn, _MOST["turns"], "turns")
    first, second = PART_TURNS.values()
    return PageContent(
        web=Path(__file__).with_name("web"),
        size=f"from {abridged(starts)}",
        rules=(
            "After the starting numbers, say 0 if the last number was new, or else how many turns "
            f"apart its last two sayings were. Part 1 asks what is said on turn {first:,}, and "
            f"part 2 on turn {second:,}."
        ),
        task="Guess the next number, then press Next turn.",
        answers=str(request.solve(request.budget())).splitlines(),
        data={"starts": starts, "turn": turn, "parts": (first, second), "most": _MOST},
    )
