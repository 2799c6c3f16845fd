"""The one exit refuses wrong answers, both when asked directly and when a search gives them."""

from dataclasses import replace
from fractions import Fraction

import pytest

from unriddle._base.limits import Budget
from unriddle.engines.linear._lattice import _models
from unriddle.engines.linear._lp._linear_program import LinearProgram
from unriddle.engines.linear._optimize import optimize
from unriddle.engines.linear._presolve import Presolver
from unriddle.engines.linear._problem import Column, Problem, Row, Vector
from unriddle.engines.linear._solve._check import Checker, WrongAnswer

ROWS = [Row("a", {0: 1, 1: 2}, None, 4), Row("b", {0: Fraction(3, 2), 1: Fraction(1, 2)}, None, 3)]
PLAN = Problem([Column("x"), Column("y", 0, 9)], ROWS, {0: 1, 1: 1}, maximize=True)
POINT, DUALS = Vector({0: 8, 1: 6}, 5), Vector({0: -2, 1: -2}, 5)
ENDLESS = replace(PLAN, rows=[Row("c", {0: -1, 1: 1}, None, 4)])
EMPTY = replace(PLAN, rows=[*ROWS, Row("d", {0: 1, 1: 1}, 3, None)])


def test_right_answers_pass():
    assert Checker(PLAN).require_optimum(POINT, DUALS).numerators == {}
    assert Checker(PLAN).require_solution(POINT) == Fraction(-14, 5)
    Checker(ENDLESS).require_direction({0: 1})
    Checker(EMPTY).require_contradiction(Vector({0: -2, 1: -2, 2: 5}))


@pytest.mark.parametrize(
    "point",
    [
        Vector({0: 8 * 10**30 + 1, 1: 6 * 10**30}, 5 * 10**30),
        Vector({0: -1}, 10**30),
        Vector({}, 0),
        Vector({0: 1}, -1),
    ],
)
def test_a_point_past_a_row_or_a_bound(point):
    with pytest.raises(WrongAnswer, match="solution breaks"):
        Checker(PLAN).require_solution(point)


def test_a_fraction_in_an_integer_column():
    with pytest.raises(WrongAnswer, match="integrality"):
        Checker(replace(PLAN, columns=[Column("x", 0, 9, True)] * 2)).require_solution(POINT)


@pytest.mark.parametrize(
    ("point", "duals"),
    [
        (Vector({0: 2}), DUALS),  # a solution, but not the best
        (POINT, Vector({0: -1})),  # a bound, but not that one
        (POINT, Vector({0: 2, 1: 2}, 5)),  # on sides that the rows lack
        (POINT, Vector({0: 2, 1: 2}, -5)),
        (Vector({}), Vector({})),  # which leaves a cost on a column without that bound
    ],
)
def test_duals_that_do_not_prove_the_optimum(point, duals):
    with pytest.raises(WrongAnswer, match="duals"):
        Checker(PLAN).require_optimum(point, duals)


@pytest.mark.parametrize("step", [{}, {0: -1}, {0: 1, 1: 1}, {0: 1, 1: -1}])
def test_a_direction_that_ends_or_gains_nothing(step):
    with pytest.raises(WrongAnswer, match="direction"):
        Checker(ENDLESS).require_direction(step)


@pytest.mark.parametrize(
    "ray", [{}, {2: 1}, {0: -2, 2: 5}, {0: 2, 1: 2, 2: -5}, {0: -3, 1: -2, 2: 5}]
)
def test_rows_that_do_not_contradict(ray):
    with pytest.raises(WrongAnswer, match="contradiction"):
        Checker(EMPTY).require_contradiction(Vector(ray))


@pytest.mark.parametrize(
    ("problem", "spoiled"),
    [
        (PLAN, {"point": Vector({0: 2})}),
        (PLAN, {"duals": Vector({0: -1})}),
        (PLAN, {"status": "infeasible"}),
        (PLAN, {"status": "unbounded", "direction": {0: 1}}),
        (ENDLESS, {"point": Vector({1: 5})}),
        (EMPTY, {"duals": Vector({2: 1})}),
    ],
)
def test_a_wrong_simplex_gives_no_answer(problem, spoiled, monkeypatch):
    solve = LinearProgram.solve
    monkeypatch.setattr(LinearProgram, "solve", lambda *given: replace(solve(*given), **spoiled))
    with pytest.raises(WrongAnswer):
        optimize(problem, Budget())


def test_a_wrong_lattice_search_gives_no_answer(monkeypatch):
    coins = Problem([Column("x", 0, None, True)] * 2, [Row("pay", {0: 1009, 1: 2003}, 3012, 3012)])
    monkeypatch.setattr(_models.LatticeSearch, "values", lambda search: [1, 2])
    with pytest.raises(WrongAnswer, match="solution breaks"):
        optimize(coins, Budget())


def test_a_wrong_postsolve_gives_no_answer(monkeypatch):
    """Were the tree's solutions only ignored, its end would mean "infeasible"."""
    monkeypatch.setattr(_models, "suitability", lambda problem: "none")
    monkeypatch.setattr(Presolver, "postsolve", lambda presolver, values: [0, 0])
    coins = Problem([Column("x", 0, 9, True)] * 2, [Row("pay", {0: 3, 1: 5}, 11, 11)])
    with pytest.raises(WrongAnswer, match="solution breaks"):
        optimize(coins, Budget())
