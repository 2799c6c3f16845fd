"""Models with directions that cost nothing, on which a tree alone would never end."""

from fractions import Fraction
from random import Random

import pytest
from tree_models import objectives, optimum, tree_model

from unriddle._base.limits import Budget
from unriddle.engines.linear import _deciding
from unriddle.engines.linear._optimize import optimize
from unriddle.engines.linear._problem import Column, Problem, Row
from unriddle.engines.linear._recession import fold


@pytest.fixture(autouse=True)
def _fold_at_once(monkeypatch):
    monkeypatch.setattr(_deciding, "_FOLDING_SECONDS", -1)


def shiftable(problem, dice):
    """Write each x as x + rate * t, for a new column t. Its optimum is the same."""
    new, rates = len(problem.columns), [dice.choice([0, 1, 1, -2, 3]) for _ in problem.columns]

    def turned(terms):
        weight = sum(weight * rates[at] for at, weight in terms.items())
        return terms | {new: weight} if weight else terms

    bounds = [Row(each.name, {at: 1}, *each[1:3]) for at, each in enumerate(problem.columns)]
    rows = [row._replace(terms=turned(row.terms)) for row in problem.rows + bounds]
    columns = [each._replace(lower=None, upper=None) for each in problem.columns]
    columns.append(Column("t", *dice.choice([(None, None), (7, None), (None, -3)]), True))
    if columns[-1].lower:
        rows.append(Row("far", {new: Fraction(1, 3), 0: Fraction(1, 50)}, 40, None))
    return Problem(columns, rows, turned(problem.costs), problem.constant, problem.maximize)


def test_the_optimum_stays_and_the_solution_holds():
    for seed in range(50):
        problem, points = tree_model(seed)
        best, shifted = (
            optimum(problem, objectives(problem, points)),
            shiftable(problem, Random(seed)),
        )
        assert fold(problem, Budget()) is None
        folded = fold(shifted, Budget())
        assert fold(folded.problem, Budget()) is None
        inner, outer = (optimize(p, Budget(), conflict=False) for p in (folded.problem, shifted))
        assert inner.objective == outer.objective == best, seed
        if best is not None:
            for values in folded.unfold(inner.values), outer.values:
                assert shifted.admits(values), seed
                assert shifted.objective(values) == best


def test_an_empty_endless_strip():
    x, y, z = (Column(name, 0, None, True) for name in "xyz")
    rows = [Row("a", {0: 3, 1: -3, 2: 1}, 1, None), Row("b", {0: 3, 1: -3, 2: 2}, None, 2)]
    rows.append(Row("c", {0: 3, 1: -3, 2: -5}, -1, None))
    assert optimize(Problem([x, y, z], rows), Budget(), conflict=False).status == "infeasible"
