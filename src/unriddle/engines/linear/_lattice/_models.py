"""What the lattice searches offer the optimiser.

docs/explanation/lattice.md tells how they work.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from unriddle._base.limits import Budget
from unriddle.engines.linear._lattice import _layers, _natural, _windows
from unriddle.engines.linear._lattice._box import BoxSearch, box_of
from unriddle.engines.linear._lattice._points import solve_equations
from unriddle.engines.linear._lattice._proving import prove
from unriddle.engines.linear._lattice._whole import Whole, in_whole_numbers, is_narrow
from unriddle.engines.linear._problem import Number, Outcome, Problem, Row, Terms
from unriddle.engines.linear._proof import negated

__all__ = ["LatticeSearch", "prove", "solutions", "suitability"]

_FEW_COLUMNS = 12
_MOST_PLAIN_COLUMNS = 60  # in a model with no sign that it suits
_MOST_COLUMNS = 160
_MOST_CROWDED_COLUMNS = 2_000  # in a few knapsacks, where most can be fixed at will
_MOST_ROWS = 400
_LARGE = 10  # a coefficient from which a row is a knapsack, rather than a choice
_SPARSEST = 4  # columns for each one that a knapsack uses
_WIDE = 1_000  # a range or coefficient that a tree may cross one step at a time


def suitability(problem: Problem) -> Literal["good", "fair", "none"]:
    """Tell whether to try the lattice search first, only beside a slow tree, or not at all."""
    count, height = len(problem.columns), len(problem.rows)
    most = _MOST_CROWDED_COLUMNS if height <= _FEW_COLUMNS else _MOST_COLUMNS
    if count > most or height > _MOST_ROWS or not any(each.integer for each in problem.columns):
        return "none"
    whole = in_whole_numbers(problem)
    if whole is None:
        return "fair" if count <= _MOST_PLAIN_COLUMNS else "none"
    columns, rows, costs = whole.problem.columns, whole.problem.rows, whole.problem.costs
    wide = any(not is_narrow(each.lower, each.upper, _WIDE) for each in columns)
    if count <= _FEW_COLUMNS:
        huge = any(abs(int(weight)) >= _WIDE for row in rows for weight in row.terms.values())
        return "good" if huge or wide else "fair"
    knapsacks = [row for row in rows if len(set(row.terms.values())) > 2 and _size(row) >= _LARGE]
    equations = [row for row in knapsacks if is_narrow(*row[2:], _size(row) // _LARGE)]
    aimless = 3 * len(costs) <= count or _is_in_span(costs, knapsacks, count)
    tight = knapsacks if costs and aimless else equations  # as when a deviation is made least
    covered = {column for row in tight for column in row.terms}
    dense = _SPARSEST * sum(len(row.terms) for row in tight) >= count * len(tight)
    if dense and 2 * len(covered) > count and len(rows) <= 3 * len(tight) <= 2 * count:
        boxed = aimless and _windows.is_boxlike(whole.problem)
        return "good" if count <= _MOST_COLUMNS or boxed else "none"
    return (
        "fair" if count <= (_MOST_COLUMNS if equations or wide else _MOST_PLAIN_COLUMNS) else "none"
    )


def _size(row: Row) -> int:
    return max(abs(int(weight)) for weight in row.terms.values())


def _is_in_span(costs: Terms, rows: list[Row], count: int) -> bool:
    """Tell whether the costs are a combination of a few rows."""
    if len(rows) > _FEW_COLUMNS:
        return False
    forms = costs, *(row.terms for row in rows)
    first, *rest = ([int(form.get(at, 0)) for at in range(count)] for form in forms)
    return not any(solve_equations(first, rest, [0] * len(rest), Budget()).rows[0])


class LatticeSearch:
    """The relaxation must not be unbounded. What it knows can be read while it runs."""

    def __init__(self, problem: Problem) -> None:
        whole = in_whole_numbers(problem)
        self._search = _minimise_whole if whole else _layers.minimise
        if whole is None:
            costs = negated(problem.costs) if problem.maximize else problem.costs
            least = replace(problem, costs=costs, constant=0, maximize=False)
            whole = Whole(least, [1] * len(problem.columns), 1)
        self._whole, self._known = whole, Outcome()

    def run(self, budget: Budget) -> None:
        """Return once `values` are optimal, or are None because there is no solution."""
        self._search(self._whole.problem, self._known, budget)

    def values(self) -> list[Number] | None:
        return None if self._known.values is None else self._whole.values(self._known.values)

    def bound(self) -> Number | None:
        """Return a bound on the objective less its constant, and negated if it is a maximum."""
        return None if self._known.bound is None else self._known.bound * self._whole.cost_unit


def _minimise_whole(problem: Problem, known: Outcome, budget: Budget) -> None:
    if _windows.is_boxlike(problem):
        with suppress(OverflowError):
            return _windows.minimise(problem, known, budget)
    return _natural.minimise(problem, known, budget)


def solutions(problem: Problem, budget: Budget) -> Iterator[list[Number]]:
    """Yield every solution of a problem in integers whose region is bounded, whatever it costs."""
    whole = in_whole_numbers(replace(problem, costs={}))
    assert whole
    if _windows.is_boxlike(whole.problem):
        with suppress(OverflowError):
            box = box_of(whole.problem, budget)
            return BoxSearch(box, budget).solutions() if box else iter(())
    return _layers.every_point(whole.problem, budget)
