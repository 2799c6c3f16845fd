"""Hints, with the size of the reader's own cases."""

from unriddle._show.hints import Hint, four_hints
from unriddle._show.pages import counted
from unriddle.puzzles._request import Request
from unriddle.puzzles.marbles._parse import parse
from unriddle.puzzles.marbles._solve import MarblesAnswer


def hints(request: Request[MarblesAnswer]) -> list[Hint]:
    most = max(sum(start) for _, start in parse(request.text))
    return four_hints(
        "What does a move never change? What must each basket hold at the end?",
        "Each filling of the baskets is a state, and each move leads to another. The total is "
        f"fixed, here at {counted(most, 'marble')} at most, so the states are only so many. You "
        "want a shortest path through them.",
        "Moves can go round in a circle, and a total that divides evenly is not enough. Watch "
        "the greatest common divisor (gcd) of the baskets: a move keeps it or doubles it.",
        "Search breadth first, skipping states already seen, and note where each came from. The "
        "first equal state gives a shortest path. Only a share that is the gcd times 2^k can be "
        "reached, in k moves or more, and with that bound A* searches far fewer states.",
    )
