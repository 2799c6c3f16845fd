"""The optimiser's front door. docs/engines/method.md tells how it works."""

from contextlib import suppress
from typing import IO

from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget
from unriddle.engines.linear._analysis._conflict import narrow_conflict
from unriddle.engines.linear._analysis._optima import (
    count_optimal,
    endless_direction,
    optimal_solutions,
)
from unriddle.engines.linear._deciding import decide
from unriddle.engines.linear._problem import Outcome, Problem

__all__ = [
    "Interrupted",
    "count_optimal",
    "endless_direction",
    "find_conflict",
    "optimal_solutions",
    "optimize",
]


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped the work. `partial` holds what is known."""

    partial: object = None


def optimize(
    problem: Problem, budget: Budget, *, conflict: bool = True, certificate: IO[str] | None = None
) -> Outcome:
    """Settle the problem, and for an optimum or infeasibility write any `certificate`.

    LimitError and Interrupted hold the outcome so far.
    """
    outcome = Outcome()
    try:
        search = decide(problem, outcome, budget)
        if outcome.status == "infeasible":
            outcome.bound = None
        if certificate and outcome.status != "unbounded":
            from unriddle.engines.linear._certifying import certify

            certify(problem, outcome.values, search, certificate, budget)
        if conflict:
            find_conflict(problem, outcome, budget)
    except LimitError as error:
        error.partial = outcome
        raise
    except KeyboardInterrupt:
        interrupted = Interrupted()
        interrupted.partial = outcome
        raise interrupted from None
    return outcome


def find_conflict(problem: Problem, outcome: Outcome, budget: Budget) -> None:
    """Give an infeasible outcome its conflict, which is minimal unless the budget runs out."""
    if outcome.status == "infeasible":
        with suppress(LimitError):
            narrow_conflict(problem, outcome, budget)
