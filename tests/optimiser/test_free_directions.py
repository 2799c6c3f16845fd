"""Models with directions that cost nothing, on which a tree alone would never end."""

import os
from dataclasses import replace
from fractions import Fraction
from io import BytesIO, StringIO
from random import Random

import pytest
from flint import fmpz_mat
from tree_models import objectives, optimum, tree_model

from unriddle._base.limits import Budget
from unriddle.engines.linear._optimize import optimize
from unriddle.engines.linear._presolve._free_directions import _periods, remove_free_directions
from unriddle.engines.linear._presolve._reduction import Reduction
from unriddle.engines.linear._problem import Column, Problem, Row
from unriddle.engines.linear._program import scale
from unriddle.engines.linear._verify import verify


def without_free_directions(problem):
    """Return the problem as that rule alone leaves it, and its postsolve stack."""
    reduction = Reduction(scale(problem, Budget()), [], Budget())
    remove_free_directions(reduction)
    bounds = zip(problem.columns, reduction.lower, reduction.upper, strict=True)
    columns = [column._replace(lower=lower, upper=upper) for column, lower, upper in bounds]
    rows = [Row("r", row.terms, row.lower, row.upper) for row in reduction.rows.values()]
    return replace(problem, columns=columns, rows=rows), reduction.stack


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
        assert not without_free_directions(problem)[1]
        reduced, (undo,) = without_free_directions(shifted)
        assert not without_free_directions(reduced)[1]
        inner, outer = (optimize(p, Budget(), conflict=False) for p in (reduced, shifted))
        assert inner.objective == outer.objective == best, seed
        if best is not None:
            undo(inner.values)
            for values in inner.values, outer.values:
                assert shifted.admits(values), seed
                assert shifted.objective(values) == best


def test_an_empty_endless_strip():
    x, y, z = (Column(name, 0, None, True) for name in "xyz")
    rows = [Row("a", {0: 3, 1: -3, 2: 1}, 1, None), Row("b", {0: 3, 1: -3, 2: 2}, None, 2)]
    rows.append(Row("c", {0: 3, 1: -3, 2: -5}, -1, None))
    assert optimize(Problem([x, y, z], rows), Budget(), conflict=False).status == "infeasible"


def test_a_remainder_of_free_integers():
    columns = [Column("r", 0, 18, True), *(Column(name, None, None, True) for name in "ab")]
    rows = [Row("", {0: 1, 1: 12, 2: -12}, 33, 33), Row("", {3: 1, 4: 2}, None, 5)]
    rows.append(Row("", {3: 3, 4: 1}, 1, None))
    problem = Problem([*columns, Column("y"), Column("z")], rows, {0: 1})
    assert optimize(problem, Budget()).objective == 9


@pytest.mark.parametrize("certified", [False, True])
def test_every_small_model_with_free_integers_ends(certified):
    ends = [(None, None), (None, None), (0, None), (None, 4), (0, 18)]
    for seed in range(*map(int, os.environ.get("FREE_SEEDS", "0:300").split(":"))):
        dice = Random(seed)
        columns = [
            Column(f"x{at}", *dice.choice(ends), dice.random() < 0.75)
            for at in range(dice.randint(2, 6))
        ]

        def terms(dice=dice, width=len(columns)):  # noqa: B008
            chosen = dice.sample(range(width), dice.randint(1, min(width, 3)))
            return {at: dice.choice([1, -1]) * dice.choice([1, 2, 3, 6, 12, 35]) for at in chosen}

        rows = []
        for side in dice.sample(range(-40, 40), dice.randint(1, 4)):
            sides = [(side, side), (side, side + 1), (side, None), (None, side)]
            rows.append(Row("r", terms(), *dice.choice(sides)))
        problem, proof = Problem(columns, rows, terms()), StringIO() if certified else None
        outcome = optimize(problem, Budget(120), certificate=proof)
        assert outcome.values is None or problem.admits(outcome.values), seed
        if proof and outcome.status != "unbounded":
            verdict = verify(problem, BytesIO(proof.getvalue().encode()), Budget())
            assert verdict[::2] == (outcome.status, outcome.objective), seed


def test_periods_against_dense_ranks():
    def rank(forms, columns):
        return fmpz_mat([[form.get(at, 0) for at in [*columns, -1]] for form in forms]).rank()

    for seed in range(100):
        dice, columns = Random(seed), list(range(7))
        integer = [dice.random() < 0.6 for _ in columns]
        forms = [
            {at: dice.choice([-3, -1, 1, 2, 4]) for at in dice.sample(columns, dice.randint(0, 4))}
            for _ in range(dice.randint(1, 6))
        ]
        periods = _periods(forms, columns, integer, Budget())
        pivots = [at for at in columns if at not in periods]
        reals = [at for at in columns if not integer[at]]
        assert len(pivots) == rank(forms, pivots) == rank(forms, columns)
        assert rank(forms, set(reals) & set(pivots)) == rank(forms, reals)
        for moved, period in periods.items():
            steps = [
                Column("x", None, None, integer[at]) if at in pivots else Column("x", 0, 0)
                for at in columns
            ]
            steps[moved] = Column("x", 1, None, True)
            rows = [Row("r", form, 0, 0) for form in forms]
            least = optimize(Problem(steps, rows, {moved: 1}), Budget()).objective
            assert least == (period if integer[moved] else 1), seed
