"""The optimiser's front door. docs/explanation/method.md tells how it works."""

from contextlib import suppress
from typing import IO

from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget
from unriddle.engines.linear._problem import Outcome, Problem
from unriddle.engines.linear._solve._solver import Interrupted, Options, Solver

__all__ = ["Interrupted", "find_conflict", "optimize"]


def optimize(
    problem: Problem,
    budget: Budget,
    *,
    conflict: bool = True,
    certificate: IO[str] | None = None,
    options: Options = Options(),  # noqa: B008 (immutable)
    solver: Solver | None = None,
) -> Outcome:
    """Settle the problem, and for an optimum or infeasibility write any `certificate`.

    LimitError and Interrupted hold the outcome so far.
    """
    outcome = (solver or Solver()).solve(problem, budget, options, certificate)
    if conflict:
        find_conflict(problem, outcome, budget)
    return outcome


def find_conflict(problem: Problem, outcome: Outcome, budget: Budget) -> None:
    """Give an infeasible outcome its conflict, which is minimal unless the budget runs out."""
    if outcome.status == "infeasible":
        from unriddle.engines.linear._analysis._conflict import narrow_conflict

        with suppress(LimitError):
            narrow_conflict(problem, outcome, budget)
