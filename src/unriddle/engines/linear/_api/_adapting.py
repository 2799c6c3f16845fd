"""What the adapters for other tools share: their settings, their bounds and why a solve ended."""

from collections.abc import Iterable
from math import inf
from typing import Any, NamedTuple

from unriddle._base.errors import InputError, LimitError
from unriddle._base.options import open_ended_budget
from unriddle._base.saving import FilePath
from unriddle.engines.linear._analysis._easing import Answer
from unriddle.engines.linear._api._result import Result
from unriddle.engines.linear._api._search_options import search_options
from unriddle.engines.linear._api._solving import Request, solve
from unriddle.engines.linear._floats import centre
from unriddle.engines.linear._numbers import as_float, as_solvers_read, bound, exact
from unriddle.engines.linear._problem import Number, OrderedSet, Problem
from unriddle.engines.linear._solve._solver import Solver

MESSAGES = {
    "optimal": "Optimization terminated successfully. The optimum is proved.",
    "infeasible": "The problem is infeasible.",
    "unbounded": "The problem is unbounded.",
    "gap": "Target gap reached. No optimum is proved.",
    "time_limit": "Time limit reached.",
    "node_limit": "Node limit reached.",
    "memory_limit": "Memory limit reached.",
    "aborted": "A fixed limit of the solver was reached.",
}
_AT_ONCE = 1e-9  # seconds


class Solved(NamedTuple):
    answer: Answer
    ending: str  # a key of MESSAGES

    @property
    def values(self) -> list[Number] | None:
        """The best solution. The point of an unbounded problem is not one."""
        return None if self.ending == "unbounded" else self.answer.outcome.values

    def result(self) -> Result:
        return Result(self.answer, self.answer.problem.columns)


class Settings(NamedTuple):
    """None is no limit, and 0 seconds are no time at all."""

    time_limit: float | None = None
    memory_limit: int | None = None
    gap: Any = None
    node_limit: int | None = None
    certificate: FilePath | None = None
    minimal_conflict: bool = False

    def solve(
        self,
        problem: Problem,
        start: Iterable[Any] | None = None,
        solver: Solver | None = None,
        conflict: bool = True,
    ) -> Solved:
        """Return what is known, even at a limit. A `start` has a value or None for each column."""
        seconds = 0 if self.time_limit in (None, inf) else self.time_limit or _AT_ONCE
        budget = open_ended_budget(seconds, self.memory_limit)
        given = enumerate(start if start is not None and problem.is_discrete else ())
        request = Request(
            self.certificate,
            minimal_conflict=bool(self.minimal_conflict),
            options=search_options(self._asdict()),
            conflict=conflict,
            solver=solver or Solver(),
            start={at: exact(x, "the start") for at, x in given if x is not None} or None,
        )
        try:
            answer, stop = solve(problem, budget, request), "gap"
        except LimitError as error:
            answer, stop = error.partial, error.option or "aborted"
        return Solved(answer, stop if answer.proved.status == "unknown" else answer.proved.status)


def limits(lower: Any, upper: Any, name: str) -> tuple[Number | None, Number | None]:
    """Read a pair of bounds or sides as floating-point solvers do."""
    lower, upper = as_solvers_read(lower), as_solvers_read(upper)
    if (isinstance(lower, float) and lower == inf) or (isinstance(upper, float) and upper == -inf):
        return 1, 0  # no value is within these either
    return bound(lower, -1, name), bound(upper, 1, name)


def ordered_set(name: str, size: int, members: Iterable[tuple[int, Any]]) -> OrderedSet:
    """Make an SOS of columns, each with its weight."""
    if size not in (1, 2):
        raise InputError(f"{name} is an SOS of level {size}; the levels are 1 and 2")
    weights = [(at, centre(exact(weight, "an SOS weight"))) for at, weight in members]
    return OrderedSet(name, size, dict(sorted(weights, key=lambda member: member[1])))


def nearest(number: Number) -> float:
    """Return the nearest float, or as an int a whole number that is too large for one."""
    is_large = number.denominator == 1 and abs(number.numerator) > 2**53
    return number.numerator if is_large else as_float(number)
