"""The cases, with the solver's paths, for the page in `web`."""

from itertools import islice
from pathlib import Path

from unriddle._show.pages import counted
from unriddle._show.web_page import PageContent, require_fits
from unriddle.puzzles._request import Request
from unriddle.puzzles.marbles._parse import parse
from unriddle.puzzles.marbles._solve import Case, MarblesAnswer
from unriddle.puzzles.marbles._working import abridged, best_example, outcome

_MOST_CASES = 1_000
_MOST_BASKETS = 12
_MOST_DIGITS = 30


def explore(request: Request[MarblesAnswer]) -> PageContent:
    starts = dict(islice(parse(request.text), _MOST_CASES + 1))
    require_fits(len(starts), _MOST_CASES, "cases")
    for line, start in starts.items():
        require_fits(len(start), _MOST_BASKETS, "baskets", line)
        require_fits(len(str(max(start))), _MOST_DIGITS, "digits in a count", line)
    picked = request.place_of_item(list(starts), "case") if request.item else None
    cases = request.solve(request.search_budget()).cases
    if any(case.status == "unknown" for case in cases):  # the page needs every sequence
        request.raise_if_stopped(None)
    return PageContent(
        web=Path(__file__).with_name("web"),
        size=counted(len(cases), "case"),
        rules=(
            "A move doubles the marbles in one basket, taking that many out of one other. "
            "Make all the baskets equal in the fewest moves, if it can be done at all."
        ),
        task="Pick two baskets, and the smaller doubles.",
        answers=[_summary(cases)],
        data={
            "cases": list(map(_record, cases)),
            "picked": cases.index(best_example(cases)) if picked is None else picked,
        },
    )


def _record(case: Case) -> dict[str, object]:
    path = [list(map(str, state)) for state in case.path]
    return {"line": case.line, "path": path, "status": case.status, "reason": case.reason}


def _summary(cases: list[Case]) -> str:
    if len(cases) == 1:
        return f"{abridged(cases[0].start)}: {outcome(cases[0])}"
    possible = sum(case.moves is not None for case in cases)
    return f"{possible:,} of the {len(cases):,} cases can be done. The list now has each answer."
