"""Settle each case by arithmetic or by search, and word the answer."""

from typing import NamedTuple

from unriddle._base import feedback
from unriddle._base.answer import Answer, Status
from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget, in_units
from unriddle._input.text import Text
from unriddle.puzzles.marbles._fitting import fit
from unriddle.puzzles.marbles._parse import parse
from unriddle.puzzles.marbles._plain import Baskets, quick_bound, why_impossible
from unriddle.puzzles.marbles._search import Attempt, settle

END_OF_CASE = "=" * 12
_LISTED = 10  # unproved cases in a message


class Case(NamedTuple):
    """The answer for one line of the input. Its attributes are the keys of a case in the JSON.

    Attributes:
        line: Its line in the input.
        start: The baskets at the start.
        moves: The number of moves, or None if the case is impossible or unknown.
        path: The states from the start to equal baskets, or the start alone if `moves` is None.
        status: `solved`, `impossible`, `unproved` (a limit stopped the proof that `path` is
            shortest) or `unknown` (no path fits in memory).
        reason: Why the case is not solved.
        lower_bound: No path has fewer moves. It equals `moves` when the case is solved.
        expanded: The states expanded in all the searches for this start.
    """

    line: int
    start: Baskets
    moves: int | None
    path: tuple[Baskets, ...]
    status: Status
    reason: str | None
    lower_bound: int | None
    expanded: int


class MarblesAnswer(Answer):
    puzzle = "marbles"
    _keys = ("cases",)

    def __init__(self, cases: list[Case]) -> None:
        self.cases = cases

    def __str__(self) -> str:
        return "\n".join(map(_in_contest_format, self.cases))

    def __repr__(self) -> str:
        more = " and more" if len(self.cases) > _LISTED else ""
        return f"<marbles answer: moves={[case.moves for case in self.cases[:_LISTED]]}{more}>"


def _in_contest_format(case: Case) -> str:
    row = " %3d" * len(case.start) + "\n"
    gap = "unknown\n" if case.status == "unknown" else ""  # or it would read as impossible
    return "".join([row % state for state in case.path]) + gap + END_OF_CASE


def solve(
    text: Text, budget: Budget, part: int | None = None, method: str = "astar"
) -> MarblesAnswer:
    """Answer every case. The puzzle has no parts, so `part` changes nothing."""
    budget = budget.open_ended()
    starts, left_out, held = fit(parse(text), budget)
    refusals = {line: _refusal(line, budget) for line in left_out}
    if refusals and len(refusals) == len(starts):
        raise next(iter(refusals.values()))
    reasons = {start: why_impossible(start) for line, start in starts if line not in refusals}
    attempts = {}
    for done, (start, reason) in enumerate(reasons.items()):
        if not reason:  # even if the time is up: every possible case gets a valid sequence
            feedback.progress("finding sequences", done, len(reasons), "cases")
            attempts[start] = Attempt(start, method)
    settle(attempts.values(), budget, held=held)

    def case(line: int, start: Baskets) -> Case:
        if refusal := refusals.get(line):
            return Case(line, start, None, (start,), "unknown", str(refusal), quick_bound(start), 0)
        if start in attempts:
            return _searched(line, attempts[start])
        return Case(line, start, None, (start,), "impossible", reasons[start], None, 0)

    answer = MarblesAnswer([case(line, start) for line, start in starts])
    stops = [*refusals.values(), *(each.stopped_by for each in attempts.values())]
    if stop := next(filter(None, stops), None):
        raise LimitError(f"{_unproved(answer.cases)}\n{stop}", answer, stop.option)
    return answer


def _refusal(line: int, budget: Budget) -> LimitError:
    return LimitError(
        f"with the sequence for line {line}, the answers would need more than the memory limit "
        f"of {in_units(budget.memory())}",
        option="memory_limit",
    )


def _searched(line: int, attempt: Attempt) -> Case:
    status: Status = "solved"
    reason = None
    if attempt.stopped_by:
        status = "unproved"
        reason = f"at least {attempt.bound} moves are needed; the search {attempt.stopped_by}"
    path = tuple(attempt.path)
    return Case(line, path[0], attempt.moves, path, status, reason, attempt.bound, attempt.expanded)


def _doubt(case: Case) -> str:
    known = f"{case.moves} moves will do" if case.moves else "the moves are too many to hold"
    return f"line {case.line}: {case.status}: {known}, and at least {case.lower_bound} are needed"


def _unproved(cases: list[Case]) -> str:
    lines = [_doubt(case) for case in cases if case.status in ("unproved", "unknown")]
    if len(lines) > _LISTED:
        lines[_LISTED:] = [f"and {len(lines) - _LISTED:,} more cases are not settled"]
    return "\n".join(lines)
