"""The lattice search's answers against brute force, and its certificates against the verifier."""

from fractions import Fraction
from io import BytesIO, StringIO
from itertools import product
from random import Random

import pytest
from knapsack_models import EXAMPLES, RESTATEMENTS, by_lattice, knapsacks, small, sparse

from unriddle._base.limits import Budget
from unriddle.engines.linear._lattice import _forms, _models, _proving
from unriddle.engines.linear._lattice._safe_bounds import SafeBounds
from unriddle.engines.linear._problem import Column, Problem, Row, dot
from unriddle.engines.linear._proof import Proof
from unriddle.engines.linear._verify import verify


def certified(problem):
    """Return the optimum or None, once its certificate has passed."""
    budget, file = Budget(60), StringIO()
    values, proof = by_lattice(problem, budget), Proof(problem, StringIO())
    proof.conclude(_models.prove(problem, values, proof, budget), values, file)
    verdict = verify(problem, BytesIO(file.getvalue().encode()), budget)
    assert verdict.status == ("infeasible" if values is None else "optimal"), verdict.reason
    return values and problem.objective(values)


def mixed(dice):
    """Return a problem in a few bounded integers, and a last column that is continuous."""
    size, count = dice.choice([3, 20, 10**12]), dice.randint(1, 3)

    def terms():
        numbers = (Fraction(dice.randint(-size, size), dice.randint(1, 3)) for _ in range(count))
        return sparse([*numbers, dice.choice([0, dice.randint(-size, size)])])

    columns = [
        Column(f"x{at}", dice.randint(-3, 0), dice.randint(0, 3), True) for at in range(count)
    ]
    rows = []
    for _ in range(dice.randint(1, 3)):
        side = dice.randint(-size, size)
        sides = dice.choice([(side, side), (side, None), (None, side), (side, side + size // 3)])
        rows.append(Row("r", terms(), *sides))
    last = Column("y", -2, Fraction(7, 3))
    return Problem([*columns, last], rows, terms(), 5, dice.random() < 0.5)


def by_brute_force(problem):
    *integers, last = problem.columns
    found = []
    for point in product(*(range(each.lower, each.upper + 1) for each in integers)):
        corners = [last.lower, last.upper] + [
            Fraction(side - dot(row.terms, [*point, 0]), row.terms[len(point)])
            for row in problem.rows
            for side in row[2:]
            if side is not None and len(point) in row.terms
        ]
        solutions = filter(problem.admits, ([*point, each] for each in corners))
        found += map(problem.objective, solutions)
    return (max if problem.maximize else min)(found, default=None)


@pytest.mark.parametrize("route", ["whole numbers", "layers"])
def test_small_mixed_problems(monkeypatch, route):
    if route == "layers":
        monkeypatch.setattr(_models, "in_whole_numbers", lambda problem: None)
    for seed in range(6 * EXAMPLES):
        problem = mixed(Random(seed))
        assert certified(problem) == by_brute_force(problem)


def test_an_endless_prism_without_an_integer_point():
    columns = [Column(name, None, None, True) for name in "xyz"]
    rows = [Row("r", {0: 3, 2: -3}, 1, 2), Row("s", {1: 1, 2: 5}, 0, None)]
    assert certified(Problem(columns, rows)) is None


def test_the_largest_amount_that_five_coins_cannot_make():
    coins = sparse([12223, 12224, 36674, 61119, 85569])
    columns = [Column(f"x{at}", 0, None, True) for at in coins]
    assert certified(Problem(columns, [Row("r", coins, 89643481, 89643481)])) is None


@pytest.fixture
def float_bounds(monkeypatch):
    """Make small problems take the routes of large ones, and list the bounds that floats gave."""
    given, bound = [], SafeBounds.bound
    monkeypatch.setattr(_proving, "_MANY_FORMS", 4)
    monkeypatch.setattr(_forms, "_MANY_FORMS", 4)
    monkeypatch.setattr(SafeBounds, "bound", lambda *each: given.append(bound(*each)) or given[-1])
    return given


@pytest.mark.parametrize("restate", RESTATEMENTS)
def test_the_closest_miss(float_bounds, restate):
    for seed in range(EXAMPLES // 4):
        problem, _, misses = small(Random(seed))
        expected = restate(problem, misses)
        assert certified(problem) == expected


@pytest.mark.parametrize("spoil", [0, 1e-3, 1, 1e30, None])
def test_wrong_duals_spoil_no_certificate(float_bounds, monkeypatch, spoil):
    dice, duals = Random(0), SafeBounds._duals

    def spoiled(*arguments):
        right = duals(*arguments)
        if right is None or spoil is None:
            return None
        return [each + spoil * dice.uniform(-1, 1) * (dice.random() < 0.1) for each in right]

    monkeypatch.setattr(SafeBounds, "_duals", spoiled)
    problem, _, _ = knapsacks(Random(2), 18, 2, 300, planted=False)
    assert certified(problem) is None
    assert float_bounds


def test_a_solution_that_is_not_the_best_gets_no_certificate(float_bounds):
    problem, _, _ = knapsacks(Random(0), 16, 1, 300)
    problem.costs = sparse(range(16))
    worst = max(_models.solutions(problem, Budget()), key=problem.objective)
    with pytest.raises(AssertionError, match="better solution"):
        _models.prove(problem, worst, Proof(problem, StringIO()), Budget())


def test_many_short_rows_are_left_to_the_tree_first():
    columns = [Column(f"x{at}", 0, None, True) for at in range(50)]
    rows = [Row("r", {at: 50, at + 1: -50, at + 2: 2}, 7, None) for at in range(30)]
    assert _models.suitability(Problem(columns, rows, {0: 1})) == "fair"


def test_a_region_that_is_thin_by_a_hair_has_its_one_point_listed():
    hair, weights = Fraction(1, 10**15), [-13421846, -300412475, -429781090, -538576958]
    nearly = [weight + way * hair for weight, way in zip(weights, [-1, 0, 1, -1], strict=True)]
    costs = [1 + way * hair for way in (2, -2, -1, -1)]
    rows = [
        Row("r", sparse(weights), 2564384736, None),
        Row("s", sparse([-808929884, -762643044, -736004037, 632175812]), None, 3350802306 + hair),
        Row("t", sparse(nearly), 2564384738 + 2 * hair, None),
        Row("optimum", sparse(costs), -8 + 4 * hair, -8 + 4 * hair),
    ]
    ends = [(-3, -1), (-4, -2), (-3, -2), (-2, 0)]
    problem = Problem([Column("x", *each, True) for each in ends], rows)
    points = map(list, product(*(range(low, high + 1) for low, high in ends)))
    assert list(_models.solutions(problem, Budget(20))) == list(filter(problem.admits, points))
