"""Enumeration over boxes, against a list of every point."""

from itertools import islice, product
from math import inf
from random import Random

import numpy as np
import pytest
from knapsack_models import EXAMPLES, RESTATEMENTS, by_lattice, knapsacks, small, sparse
from support import each_build

from unriddle import LimitError
from unriddle._base.limits import Budget
from unriddle.engines.linear._lattice import _blocks, _enumeration, _models, _natural, _windows
from unriddle.engines.linear._lattice._frame import frame_of
from unriddle.engines.linear._lattice._points import Lattice
from unriddle.engines.linear._lattice._reduction import shortened
from unriddle.engines.linear._optimize import optimize
from unriddle.engines.linear._problem import Column, Problem, Row


@pytest.fixture
def always(monkeypatch):
    """Make small problems take the routes of large ones."""
    monkeypatch.setattr(_windows, "is_boxlike", lambda problem: len(problem.columns) > 12)
    monkeypatch.setattr(_windows, "_LISTED", 5)
    monkeypatch.setattr(_enumeration, "_BRIEF", 10)
    monkeypatch.setattr(_enumeration, "_TRIAL", 20)
    monkeypatch.setattr(_enumeration, "_MOST_REMEMBERED", 3)


def optimum(problem):
    values = by_lattice(problem, Budget(60))
    return values and problem.objective(values)


@pytest.mark.usefixtures("always")
def test_every_solution_comes_once():
    for seed in range(3 * EXAMPLES):
        dice = Random(seed)
        problem, points, misses = small(dice)
        width = dice.choice([0, 0, 1, int(np.sort(abs(misses[:, 0]))[20])])
        problem.rows[0] = problem.rows[0]._replace(upper=problem.rows[0].lower + width)
        fits = (misses[:, 0] >= 0) & (misses[:, 0] <= width) & (misses[:, 1:] == 0).all(1)
        assert sorted(_models.solutions(problem, Budget(60))) == points[fits].tolist()
        assert optimum(problem) == (0 if fits.any() else None)
        costs = [dice.randint(-9, 9) * dice.randint(0, 1) for _ in problem.columns]
        problem.costs = sparse(costs)
        assert optimum(problem) == min(points[fits] @ costs, default=None)


@pytest.mark.usefixtures("always")
@pytest.mark.parametrize("restate", RESTATEMENTS)
def test_the_closest_miss(restate):
    for seed in range(EXAMPLES // 2):
        problem, _, misses = small(Random(seed))
        expected = restate(problem, misses)
        assert optimum(problem) == expected


def test_it_ends_when_the_cost_has_no_end_and_there_is_no_solution():
    columns = [Column("x", 0, 1, True)] * 20 + [Column("s", 0, None, True)] * 2
    rows = [Row("r", {at: 3 * (at + 5) for at in range(20)} | {20: 3, 21: -3, 0: 1}, 200, 200)]
    assert optimum(Problem(columns, rows, {20: 1, 21: 1})) is None


def count_by_halves(problem, matrix, targets):
    keys = np.array([Random(at).getrandbits(40) for at in range(len(matrix))])
    halves = [np.zeros(1, int), np.array([-(keys @ targets)])]
    for at, (column, key) in enumerate(zip(problem.columns, keys @ matrix, strict=True)):
        halves[at % 2] = np.add.outer(halves[at % 2], key * np.array(column[1:3])).ravel()
    left, right = np.sort(halves[0]), np.sort(-halves[1])
    return (np.searchsorted(left, right, "right") - np.searchsorted(left, right)).sum()


@pytest.mark.parametrize("seed", range(3))
def test_a_market_split_has_as_many_solutions_as_its_halves_say(seed):
    given = knapsacks(Random(seed), 36, 4, 80, planted=seed)
    assert _models.suitability(given[0]) == "good"
    assert len(list(_models.solutions(given[0], Budget(60)))) == count_by_halves(*given)


@pytest.mark.parametrize(
    ("count", "height", "size"), [(50, 6, 100), (50, 1, 2**60), (30, 1, 10**60), (400, 1, 2**40)]
)
def test_planted_solutions_are_found_by_enumeration_alone(monkeypatch, count, height, size):
    monkeypatch.delattr(_natural, "minimise")
    problem, _, _ = knapsacks(Random(1), count, height, size)
    assert _models.suitability(problem) == "good"
    assert optimum(problem) == 0


def test_bounds_that_never_bind_do_not_make_a_simplex_a_box(monkeypatch):
    monkeypatch.delattr(_windows, "BoxSearch")
    weights = sparse([10**7 * (1 + at % 9) + at - 7 for at in range(14)])
    columns = [Column("x", 0, 10**6, True)] * 14
    assert optimum(Problem(columns, [Row("r", weights, 300_115_000_000, 300_115_000_000)])) is None


def test_a_limit_keeps_the_bound():
    problem, _, _ = knapsacks(Random(1), 120, 12, 100, planted=False)
    problem.constant, search, budget = 5, _models.LatticeSearch(problem), Budget(0.5)
    with pytest.raises(LimitError, match="time limit"):
        search.run(budget)
    assert search.bound() == 0
    with pytest.raises(LimitError, match="time limit") as stop:
        optimize(problem, Budget(0.5))
    assert (stop.value.partial.status, stop.value.partial.bound) == ("unknown", 5)
    assert budget.work


def test_solutions_come_lazily():
    problem, _, _ = knapsacks(Random(1), 50, 1, 100)
    first = list(islice(_models.solutions(problem, Budget(60)), 50))
    assert len(set(map(tuple, first))) == 50
    assert all(map(problem.admits, first))


def skewed_lattice(dice, side):
    """Return a lattice with a point at a corner of the cube, where both tests are tight."""
    count = dice.randint(1, 4)
    corner = [dice.choice([-side, side]) for _ in range(count + dice.randint(0, 5))]
    basis = [[dice.randint(-side, side) for _ in corner] for _ in range(count)]
    basis[0] = [dice.choice([-2 * entry, 0]) for entry in corner[:-1]] + [-2 * corner[-1]]
    return Lattice(corner, basis)


@each_build("unriddle.engines.linear._lattice._walk_kernel")
def test_both_walks_reach_each_point_of_the_cube(kernel, monkeypatch):
    monkeypatch.setattr(_enumeration, "_walk_kernel", kernel)
    monkeypatch.setattr(_enumeration, "_BETWEEN_CHECKS", 7)
    for seed in range(5 * EXAMPLES):
        dice, budget = Random(seed), Budget()
        side = dice.choice([999, 3**40])
        given = skewed_lattice(dice, side)
        frame = frame_of(shortened(given, budget), side, budget)
        bounds = [len(frame.rest) + frame.margin] * len(frame.axes)
        plain, compiled = (
            [frame.lattice.point(leaf) for _, leaf in walk(frame, bounds) if leaf]
            for walk in (_enumeration.plain_walk, _enumeration._compiled_walk)
        )
        near = map(given.point, product(range(-2, 3), repeat=len(given.basis)))
        assert sorted(plain) == sorted(compiled)
        assert all(point in plain for point in near if max(map(abs, point)) <= side)


def test_a_basis_too_skewed_for_doubles_is_declined():
    with pytest.raises(OverflowError):
        frame_of(Lattice([0, 0], [[1, 0], [2**50, 1]]), 1, Budget())


@pytest.mark.usefixtures("always")
@pytest.mark.parametrize("entry", [2.0, 0.0, inf, float("nan")])
def test_a_wrong_change_of_basis_loses_no_solution(monkeypatch, entry):
    class Basis:
        def __init__(self, vectors):
            self.change = lambda: np.diag([entry] * len(vectors)).tolist()
            self.improve = lambda *_: True

    given = knapsacks(Random(1), 24, 2, 80)
    monkeypatch.setattr(_blocks._blocks_kernel, "Basis", Basis)
    assert len(list(_models.solutions(given[0], Budget(60)))) == count_by_halves(*given) > 1


@each_build("unriddle.engines.linear._lattice._blocks_kernel")
def test_block_reduction_finds_a_vector_as_short_as_one_that_lll_misses(kernel):
    dice = Random(0)
    weights = [dice.getrandbits(72) for _ in range(39)]
    hidden = [dice.choice([-1, 1]) for _ in weights]
    weights.append(-sum(map(int.__mul__, weights, hidden)))
    rows = [[int(at == row) for at in range(40)] + [weights[row] << 6] for row in range(40)]
    basis = shortened(Lattice([0] * 41, rows), Budget()).basis
    assert min(np.square(basis).sum(1)) > 40
    blocks = kernel.Basis(basis)
    for _, start in product(range(3), range(39)):
        blocks.improve(start, 30)
    first = np.array(blocks.change()[0]) @ np.array(basis)
    assert 0 < first @ first <= 40
