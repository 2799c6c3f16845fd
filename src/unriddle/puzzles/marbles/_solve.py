"""Settle each case by arithmetic or by search, and word the answer."""

from typing import NamedTuple

from unriddle._base import feedback
from unriddle._base.answer import Answer, Status
from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget
from unriddle._input.text import Text
from unriddle.puzzles.marbles._parse import parse
from unriddle.puzzles.marbles._plain import Baskets, gcd_doublings, why_impossible
from unriddle.puzzles.marbles._search import Attempt, settle, state_bytes

END_OF_CASE = "=" * 12
_LISTED = 10  # unproved cases in a message


class Case(NamedTuple):
    """The answer for one line of the input."""

    line: int
    start: Baskets
    moves: int | None  # None if impossible
    path: tuple[Baskets, ...]  # from the start to equal baskets; the start alone if impossible
    status: Status
    reason: str | None
    lower_bound: int | None  # `moves` itself once that is proved least
    expanded: int  # states, in all the searches for this start; 0 if arithmetic settles it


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
    return "".join([row % state for state in case.path]) + END_OF_CASE


def solve(
    text: Text, budget: Budget, part: int | None = None, method: str = "astar"
) -> MarblesAnswer:
    """Answer every case. The puzzle has no parts, so `part` changes nothing."""
    budget = budget.open_ended()
    starts, held = _read(text, budget)
    reasons = {start: why_impossible(start) for _, start in starts}
    attempts = {}
    for done, (start, reason) in enumerate(reasons.items()):
        if not reason:  # even if the time is up: every possible case gets a valid sequence
            feedback.progress("finding sequences", done, len(reasons), "cases")
            attempts[start] = Attempt(start, method)
    settle(attempts.values(), budget, held=held)
    answer = MarblesAnswer(
        [
            _searched(line, attempts[start])
            if start in attempts
            else Case(line, start, None, (start,), "impossible", reasons[start], None, 0)
            for line, start in starts
        ]
    )
    if stop := next((each.stopped_by for each in attempts.values() if each.stopped_by), None):
        raise LimitError(f"{_unproved(answer.cases)}\n{stop}", answer, stop.option)
    return answer


def _read(text: Text, budget: Budget) -> tuple[list[tuple[int, Baskets]], int]:
    """Return the cases and the memory that their answers may take, if it is within the limit."""
    starts, needed, allowed = [], 0, budget.memory()
    for line, start in parse(text):
        starts.append((line, start))
        needed += _answer_bytes(start)
        if needed > allowed:
            budget.require_memory(needed, f"the answers as far as line {line}")
    return starts, needed


def _answer_bytes(start: Baskets) -> int:
    states = 1
    if not why_impossible(start):
        states += gcd_doublings(start) * (len(start) // 2 * 2)
    printed = len(start) * (4 + max(start).bit_length() // 3)
    return 400 + states * (state_bytes(start) + 2 * printed)


def _searched(line: int, attempt: Attempt) -> Case:
    status: Status = "solved"
    reason = None
    if attempt.stopped_by:
        status = "unproved"
        reason = f"at least {attempt.bound} moves are needed; the search {attempt.stopped_by}"
    path = tuple(attempt.path)
    return Case(line, path[0], attempt.moves, path, status, reason, attempt.bound, attempt.expanded)


def _unproved(cases: list[Case]) -> str:
    lines = [
        f"line {case.line}: unproved: {case.moves} moves will do, "
        f"and at least {case.lower_bound} are needed"
        for case in cases
        if case.status == "unproved"
    ]
    if len(lines) > _LISTED:
        lines[_LISTED:] = [f"and {len(lines) - _LISTED:,} more cases are unproved"]
    return "\n".join(lines)
