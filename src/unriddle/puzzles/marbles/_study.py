"""One case, for `explain` and `draw`."""

from collections.abc import Sequence

from unriddle._show.pages import listed, number
from unriddle.puzzles._study import Study
from unriddle.puzzles.marbles._parse import parse
from unriddle.puzzles.marbles._plain import Baskets
from unriddle.puzzles.marbles._solve import Case

_GOOD_MOVES = 6


def asked_for(study: Study) -> Case:
    lines, starts = zip(*parse(study.text), strict=True)
    place = study.place_of_item(lines, "case")
    case: Case = study.solve_item(" ".join(map(str, starts[place]))).cases[0]
    return case


def best_example(cases: Sequence[Case]) -> Case:
    """Return a case that took a search and has a few moves, if there is one."""
    return min(
        cases,
        key=lambda case: (not case.moves, not case.expanded, abs((case.moves or 0) - _GOOD_MOVES)),
    )


def spelled(baskets: Baskets, digits: int = 20) -> str:
    """Return the baskets, or as many as fit in half a line."""
    counts = [number(count, digits) for count in baskets]
    return listed(counts, max(3, 36 // (max(map(len, counts)) + 1)), " ")
