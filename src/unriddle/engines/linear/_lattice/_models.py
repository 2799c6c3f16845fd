"""What the lattice searches offer the optimiser. docs/engines/lattice.md tells how they work."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget
from unriddle.engines.linear._lattice import _layers, _natural
from unriddle.engines.linear._lattice._proving import prove
from unriddle.engines.linear._lattice._whole import Whole, in_whole_numbers
from unriddle.engines.linear._problem import Column, Number, Outcome, Problem, Row, simplest
from unriddle.engines.linear._proof import negated

__all__ = ["prospects", "prove", "solutions", "solve"]

_MOST_COLUMNS = 160
_MOST_MIXED_COLUMNS = 60  # if they cannot be counted in units
_MOST_ROWS = 400
_FEW_COLUMNS = 12
_LARGE = 10  # a coefficient from which an equation is a knapsack, rather than a choice
_WIDE = 1_000  # a range or coefficient that a tree may cross one step at a time


def prospects(problem: Problem) -> Literal["good", "fair", "none"]:
    """Tell whether to try `solve` first, only beside a slow tree, or not at all."""
    count = len(problem.columns)
    if count > _MOST_COLUMNS or len(problem.rows) > _MOST_ROWS:
        return "none"
    if not any(column.integer for column in problem.columns):
        return "none"
    whole = in_whole_numbers(problem)
    if whole is None:
        return "fair" if count <= _MOST_MIXED_COLUMNS else "none"
    columns, rows = whole.problem.columns, whole.problem.rows
    if count <= _FEW_COLUMNS:
        huge = any(abs(int(weight)) >= _WIDE for row in rows for weight in row.terms.values())
        return "good" if huge or any(map(_is_wide, columns)) else "fair"
    knapsacks = [row for row in rows if _is_knapsack(row)]
    covered = {column for row in knapsacks for column in row.terms}
    if 2 * len(covered) > count and len(rows) <= 3 * len(knapsacks) <= 2 * count:
        return "good"
    if knapsacks or count <= _MOST_MIXED_COLUMNS or any(map(_is_wide, columns)):
        return "fair"
    return "none"


def _is_wide(column: Column) -> bool:
    return column.lower is None or column.upper is None or column.upper - column.lower >= _WIDE


def _is_knapsack(row: Row) -> bool:
    """Tell whether a row is an equation, or nearly, in many and large coefficients."""
    sizes = sorted({abs(int(weight)) for weight in row.terms.values()})
    if len(sizes) < 3 or sizes[-1] < _LARGE or row.lower is None or row.upper is None:
        return False
    return _LARGE * (row.upper - row.lower) <= sizes[-1]


def solve(problem: Problem, budget: Budget) -> Outcome:
    """Return the optimum, or that there is no solution. The relaxation must not be unbounded.

    A LimitError holds the Outcome so far.
    """
    whole = in_whole_numbers(problem)
    search = _natural.minimise if whole else _layers.minimise
    if whole is None:
        costs = negated(problem.costs) if problem.maximize else problem.costs
        least = replace(problem, costs=costs, constant=0, maximize=False)
        whole = Whole(least, [1] * len(problem.columns), -1 if problem.maximize else 1)
    known = Outcome()
    try:
        search(whole.problem, known, budget)
    except LimitError as error:
        error.partial = _restated(known, whole, problem)
        raise
    if known.values is None:
        return Outcome("infeasible")
    return _restated(replace(known, status="optimal", bound=known.objective), whole, problem)


def _restated(known: Outcome, whole: Whole, problem: Problem) -> Outcome:
    outcome = Outcome(known.status)
    if known.values is not None:
        outcome.values = whole.values(known.values)
        assert problem.admits(outcome.values)
        outcome.objective = simplest(problem.objective(outcome.values))
    if known.bound is not None:
        outcome.bound = simplest(known.bound * whole.cost_unit + problem.constant)
    return outcome


def solutions(problem: Problem, budget: Budget) -> Iterator[list[Number]]:
    """Yield every solution of a problem in integers whose region is bounded, whatever it costs."""
    whole = in_whole_numbers(replace(problem, costs={}))
    assert whole
    return _layers.every_point(whole.problem, budget)
