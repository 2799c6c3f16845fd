import pickle
import random
from fractions import Fraction
from itertools import product
from math import gcd

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from unriddle import InputError, LimitError
from unriddle.engines.linear import (
    Infeasible,
    Unbounded,
    minimize,
    relax,
    rref,
)
from unriddle.engines.linear._api import _dense
from unriddle.engines.linear._lattice import _reduction, _search


def dot(row, x):
    return sum(a * b for a, b in zip(row, x, strict=True))


def obeys(x, rows=(), targets=(), bounds=None, at_most=(), at_least=()):
    ranges = zip(x, bounds or [(0, None)] * len(x), strict=True)
    return (
        [dot(row, x) for row in rows] == list(targets)
        and all(dot(row, x) <= target for row, target in at_most)
        and all(dot(row, x) >= target for row, target in at_least)
        and all(
            (low is None or low <= v) and (high is None or v <= high) for v, (low, high) in ranges
        )
    )


def brute_force(costs, box, **program):
    points = product(*(range(low, high + 1) for low, high in box))
    return min((dot(costs, x) for x in points if obeys(x, **program)), default=None)


def least_cost(costs, **program):
    """Return the cost after checking its witness, or None if infeasible."""
    try:
        best = minimize(costs, **program)
    except Infeasible:
        return None
    assert obeys(best.x, **program)
    assert dot(costs, best.x) == best.cost
    return best.cost


def random_program(rng, count, size):
    """Return costs and constraints, often with zero and dependent rows and zero columns."""

    def vector():
        return [rng.choice([0, 1, 1, 1]) * rng.randint(-size, size) for _ in range(count)]

    rows = [vector() for _ in range(rng.randint(0, 2))]
    if rows and rng.random() < 0.3:
        rows.append([2 * a - b for a, b in zip(rows[0], rows[-1], strict=True)])
    point = [rng.randint(0, 3) for _ in range(count)]
    program = {"rows": rows, "targets": [dot(row, point) + (rng.random() < 0.15) for row in rows]}
    for name, sign in (("at_most", 1), ("at_least", -1)):
        limits = [vector() for _ in range(rng.randint(0, 2))]
        program[name] = [(row, dot(row, point) + sign * rng.randint(-1, size)) for row in limits]
    return vector(), program


# The larger sizes put the minors on either side of the kernel's 127 bits.
@pytest.mark.parametrize("size", [1, 4, 30, 2**20, 2**30, 2**40, 2**62, 2**126, 10**60])
def test_bounded_programs_match_brute_force(size):
    rng = random.Random(size)
    for _ in range(100):
        count = rng.randint(0, 4)
        costs, program = random_program(rng, count, size)
        box = [(rng.randint(-2, 1), rng.randint(0, 4)) for _ in range(count)]
        expected = brute_force(costs, box, bounds=box, **program)
        assert least_cost(costs, bounds=box, **program) == expected


@pytest.fixture(params=["own search", "general optimiser"])
def either_search(request, monkeypatch):
    if request.param == "general optimiser":
        monkeypatch.setattr(_dense, "_CELL_UPDATES", -1)
        monkeypatch.setattr(_dense, "_FEW_EQUATIONS", -1)


def test_a_sudoku_is_handed_over():
    clues = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"
    cells, groups = list(product(range(9), repeat=3)), {}
    for at, (row, column, digit) in enumerate(cells):
        places = (row, column), (row, digit), (column, digit), (row // 3, column // 3, digit)
        for group in enumerate(places):
            groups.setdefault(group, [0] * len(cells))[at] = 1
    bounds = [(int(clues[9 * row + column] == str(digit + 1)), 1) for row, column, digit in cells]
    program = {"rows": list(groups.values()), "targets": [1] * len(groups), "bounds": bounds}
    assert least_cost([1] * len(cells), **program) == 81


@pytest.mark.usefixtures("either_search")
def test_open_programs_agree_with_a_box_inside_them():
    rng, seen = random.Random(1), set()
    for _ in range(400):
        count = rng.randint(1, 3)
        costs, program = random_program(rng, count, 5)
        ends = [(0, None), (0, None), (None, None), (None, 3), (-2, None)]
        program["bounds"] = [rng.choice(ends) for _ in range(count)]
        inside = brute_force(costs, [(-3, 5)] * count, **program)
        try:
            cost = least_cost(costs, **program)
        except Unbounded:
            seen.add("unbounded")
            assert least_cost(
                costs, **program | {"at_least": [*program["at_least"], (costs, -(10**9))]}
            ) < -(10**8)
            continue
        seen.add("infeasible" if cost is None else "solved")
        assert inside is None or cost <= inside
    assert seen == {"unbounded", "infeasible", "solved"}


@pytest.mark.parametrize("costs", [[0, 0], [1, 1], [-1, -1], [1, -1], [10**30, 1]])
@pytest.mark.parametrize("bounds", [None, [(None, None)] * 2])
def test_an_endless_strip_without_an_integer_point(costs, bounds):
    with pytest.raises(Infeasible):
        minimize(costs, at_least=[([3, -3], 1)], at_most=[([3, -3], 2)], bounds=bounds)


@pytest.mark.parametrize("cost", [0, 1, -1])
def test_an_endless_prism_over_a_triangle_without_an_integer_point(cost):
    # In u = x - z and v = y - z the triangle lies strictly inside the unit square.
    sides = [([5, 1, -6], 2), ([1, 5, -6], 2), ([-7, -6, 13], -5)]
    with pytest.raises(Infeasible):
        minimize([cost] * 3, at_least=sides)


def test_a_ray_of_no_cost_does_not_hide_the_optimum():
    program = {"rows": [[6, -6, 4, 9]], "targets": [1]}
    assert least_cost([0, 0, 1, 1], **program) == 2


def test_a_solution_is_not_needlessly_far_along_a_free_ray():
    best = minimize([0] * 4, [[31, -47, 53, -29], [7, 11, -13, -18]], [1, 2])
    assert max(best.x) < 256


def test_a_limit_does_not_take_away_a_proved_answer(monkeypatch):
    def out_of_time(_):
        raise LimitError("stopped")

    monkeypatch.setattr(_search._Search, "_come_closer", out_of_time)
    assert least_cost([0, 0, 1, 1], rows=[[6, -6, 4, 9]], targets=[1]) == 2


@pytest.mark.parametrize(
    "change",
    [lambda rows: rows[::-1], lambda rows: [[-entry for entry in row] for row in rows]],
    ids=["reversed", "negated"],
)
def test_any_basis_from_the_reduction_gives_the_same_answer(monkeypatch, change):
    reduced = _reduction.reduced
    monkeypatch.setattr(_reduction, "reduced", lambda *given: change(reduced(*given)))
    for amount in range(30, 60):
        program = {"rows": [[6, 9, 20]], "targets": [amount]}
        assert least_cost([1] * 3, **program) == brute_force([1] * 3, [(0, 9)] * 3, **program)


def test_a_wide_lattice_stops_at_the_memory_limit():
    with pytest.raises(LimitError, match="memory limit"):
        minimize([1] * 2000, [[2] * 2000], [7], memory_limit=10**7)


def test_numpy_integers_do_not_overflow():
    best = minimize(np.array([2**62, 2**62]), np.array([[2**62, 2**62 - 1]]), np.array([2**63 - 1]))
    assert best == ((1, 1), 2**63)


def test_generators_are_read_once():
    rows, bounds = (iter(row) for row in [[3, 5]]), (iter((0, 3)) for _ in range(2))
    assert minimize(iter([1, 1]), rows, iter([19]), bounds=bounds) == ((3, 2), 5)


@given(st.integers(2, 10**40), st.integers(2, 10**40), st.integers(0, 10**80))
def test_two_coins_of_any_size(small, extra, amount):
    large = small + extra
    common = gcd(small, large)
    expected = None
    if amount % common == 0:
        period = large // common
        smalls = amount // common * pow(small // common, -1, period) % period
        if smalls * small <= amount:
            expected = smalls + (amount - smalls * small) // large
    assert least_cost([1, 1], rows=[[small, large]], targets=[amount]) == expected


def test_the_largest_amount_that_five_coins_cannot_make():
    """Cornuejols and others' hard knapsack, on which branching on the variables stalls."""
    coins = [12223, 12224, 36674, 61119, 85569]
    assert least_cost([1] * 5, rows=[coins], targets=[89643481]) is None
    assert least_cost([1] * 5, rows=[coins], targets=[89643482]) is not None


def test_knapsacks_match_a_table():
    rng = random.Random(2)
    for count in (10, 25, 40):
        weights = [rng.randint(10, 99) for _ in range(count)]
        values = [weight + rng.randint(0, 10) for weight in weights]
        table = [0] * (sum(weights) // 2 + 1)
        for weight, value in zip(weights, values, strict=True):
            table[weight:] = map(max, table[weight:], [each + value for each in table])
        program = {"at_most": [(weights, len(table) - 1)], "bounds": [(0, 1)] * count}
        assert least_cost([-value for value in values], **program) == -table[-1]


@pytest.mark.parametrize(
    ("rows", "targets", "kind"),
    [
        ([[1, 1], [2, 2]], [1, 3], "rational"),
        ([[0, 0]], [1], "rational"),
        ([[2, 4]], [7], "integer"),
        ([[2, -4]], [7], "integer"),
        ([[2, 4]], [-7], "integer"),
        ([[1, 1]], [-1], "non-negative"),
        ([[3, 5]], [7], "non-negative"),
    ],
)
@pytest.mark.usefixtures("either_search")
def test_no_solution_says_which_kind(rows, targets, kind):
    with pytest.raises(Infeasible, match=f"no {kind} solution") as caught:
        minimize([1, 1], rows, targets)
    assert pickle.loads(pickle.dumps(caught.value)).kind == kind


@pytest.mark.usefixtures("either_search")
def test_a_falling_ray_needs_an_integer_point_to_be_unbounded():
    with pytest.raises(Unbounded):
        minimize([-1, 0], [[2, -2]], [4])
    with pytest.raises(Infeasible):
        minimize([-1, 0], [[2, -2]], [3])


def test_the_time_limit_leaves_the_best_solution_and_a_bound():
    rng = random.Random(3)  # a market split: 110 items, shared evenly by 12 measures
    weights = [[rng.randrange(100) for _ in range(110)] for _ in range(12)]
    rows = [
        row + [(i == j) * s for j in range(12) for s in (1, -1)] for i, row in enumerate(weights)
    ]
    program = {"rows": rows, "targets": [sum(row) // 2 for row in weights]}
    program["bounds"] = [(0, 1)] * 110 + [(0, None)] * 24
    with pytest.raises(LimitError, match="time limit") as caught:
        minimize([0] * 110 + [1] * 24, **program, time_limit=0.5)
    best, bound = caught.value.partial
    assert best is None or (obeys(best.x, **program) and bound < best.cost)


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ({"costs": [0.5]}, "costs must hold integers"),
        ({"rows": [[1, 2]], "targets": [1]}, r"rows\[0\] has length 2; expected 1"),
        ({"rows": [1], "targets": [1]}, "must be a list"),
        ({"rows": [[1]]}, "targets has length 0"),
        ({"bounds": (0, 1)}, "pair for each variable"),
        ({"bounds": [(0, float("inf"))]}, "use None for no bound"),
        ({"bounds": [(0, 0.5)]}, "bounds must hold integers"),
        ({"rows": None}, "rows must be a list"),
        ({"costs": {0: 5}}, "costs must be a list"),
        ({"rows": [[1]], "targets": np.array(3)}, "targets must be a list"),
        ({"at_most": [[1]]}, r"\(row, target\) pairs"),
        ({"time_limit": -1}, "seconds"),
    ],
)
def test_bad_arguments_are_named(arguments, says):
    with pytest.raises(InputError, match=says):
        minimize(**{"costs": [1]} | arguments)


@pytest.mark.usefixtures("either_search")
def test_the_relaxation_is_the_best_vertex():
    rng = random.Random(4)
    for _ in range(150):
        rows = [[1] * 4] + [[rng.randint(-3, 3) for _ in range(4)] for _ in range(2)]
        targets, costs = [5, rng.randint(-4, 4), 1], [rng.randint(-5, 5) for _ in range(4)]
        vertices = []
        for used in product((0, 1), repeat=4):
            masked = [[a * b for a, b in zip(row, used, strict=True)] for row in rows]
            form = rref([*row, target] for row, target in zip(masked, targets, strict=True))
            values = dict(zip(form.pivots, (row[-1] for row in form.matrix), strict=False))
            if obeys(x := [values.get(at, 0) for at in range(4)], rows, targets):
                vertices.append(dot(costs, x))
        if vertices:
            best = relax(costs, rows, targets)
            assert obeys(best.x, rows, targets)
            assert best.cost == dot(costs, best.x) == min(vertices)
        else:
            with pytest.raises(Infeasible):
                relax(costs, rows, targets)


def test_the_relaxation_survives_beales_cycling_example():
    limits = [([25, -6000, -4, 900], 0), ([50, -9000, -2, 300], 0), ([0, 0, 1, 0], 1)]
    assert relax([-75, 15000, -2, 600], at_most=limits) == ((Fraction(1, 25), 0, 1, 0), -5)


@pytest.mark.usefixtures("either_search")
def test_an_unbounded_relaxation():
    with pytest.raises(Unbounded):
        relax([1], bounds=[(None, 3)])
