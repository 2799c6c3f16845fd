"""One case, for `explain`, `draw` and `explore`."""

from collections.abc import Sequence

from unriddle._show.pages import counted, listed, number
from unriddle.puzzles._request import Request
from unriddle.puzzles.marbles._parse import parse
from unriddle.puzzles.marbles._plain import Baskets
from unriddle.puzzles.marbles._solve import Case, MarblesAnswer

_GOOD_MOVES = 6


def asked_for(request: Request[MarblesAnswer]) -> Case:
    lines, starts = zip(*parse(request.text), strict=True)
    place = request.place_of_item(lines, "case")
    return request.solve_item(" ".join(map(str, starts[place]))).cases[0]


def best_example(cases: Sequence[Case]) -> Case:
    """Return a case that took a search and has a few moves, if there is one."""
    return min(
        (case for case in cases if case.status != "unknown"),
        key=lambda case: (not case.moves, not case.expanded, abs((case.moves or 0) - _GOOD_MOVES)),
    )


def outcome(case: Case) -> str:
    if case.moves is None:
        return case.status
    return counted(case.moves, "move") + (", unproved" if case.status == "unproved" else "")


def abridged(baskets: Baskets, digits: int = 20) -> str:
    """Return the baskets, or as many as fit in half a line."""
    counts = [number(count, digits) for count in baskets]
    return listed(counts, max(3, 36 // (max(map(len, counts)) + 1)), " ")
