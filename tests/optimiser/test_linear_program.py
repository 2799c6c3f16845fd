"""Linear programs on which doubles fail, each against an answer that is known without a solver."""

from fractions import Fraction
from itertools import permutations
from math import comb
from random import Random

import pytest

from unriddle import LimitError
from unriddle._base.limits import Budget
from unriddle.engines.linear._lp import _linear_program, _precise_simplex
from unriddle.engines.linear._lp._linear_program import LinearProgram
from unriddle.engines.linear._optimize import optimize
from unriddle.engines.linear._problem import Column, Problem, Row


@pytest.fixture
def used(monkeypatch):
    """List the methods that a solve comes to."""
    names = set()
    for owner, name in (
        (LinearProgram, "_refined"),
        (LinearProgram, "_refined_by_tableau"),
        (_precise_simplex, "solve_precisely"),
    ):
        method = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *a, f=method, n=name: names.add(n) or f(*a))
    return names


def delsarte(length, distance):
    def krawtchouk(k, i):
        return sum((-1) ** j * comb(i, j) * comb(length - i, k - j) for j in range(k + 1))

    weights = range(distance, length + 1)
    rows = [
        Row(
            "",
            {at: x for at, i in enumerate(weights) if (x := krawtchouk(k, i))},
            -comb(length, k),
            None,
        )
        for k in range(1, length + 1)
    ]
    return Problem(
        [Column(f"a{i}") for i in weights], rows, dict.fromkeys(range(len(weights)), 1), 1, True
    )


def test_ties_in_the_twentieth_decimal(used):
    dice, cells = Random(0), [(a, b) for a in range(6) for b in range(6)]
    costs = [dice.randint(1, 2) + Fraction(dice.randrange(1000), 10**23) for _ in cells]
    lines = [
        {at: 1 for at, cell in enumerate(cells) if cell[way] == k}
        for way in (0, 1)
        for k in range(6)
    ]
    problem = Problem(
        [Column("x")] * 36, [Row("", line, 1, 1) for line in lines], dict(enumerate(costs))
    )
    least = min(
        sum(costs[6 * a + b] for a, b in enumerate(order)) for order in permutations(range(6))
    )
    assert optimize(problem, Budget()).objective == least
    assert used == {"_refined"}


def test_the_bound_on_codes_of_length_127_is_the_hamming_code(used):
    assert optimize(delsarte(127, 3), Budget()).objective == 2**120
    assert "_refined_by_tableau" in used


def test_a_chain_whose_ends_are_reached_once_in_2_to_the_300(used):
    """From the middle it turns left 7 times in 10, and each step on may send it back."""
    n = 300
    rows = [
        Row("", {0: 1}, 1, 1),
        Row("", {2 * n: 1}, 0, 0),
        Row("", {n: 10, n - 1: -7, n + 1: -3}, 0, None),
    ]
    rows += [
        Row("", {i: 2, i + (1 if i > n else -1): -1, n: -1}, 0, None)
        for i in range(1, 2 * n)
        if i != n
    ]
    problem = Problem([Column("p", 0, 1)] * (2 * n + 1), rows, {n: 1})
    assert optimize(problem, Budget()).objective == Fraction(7, 10)
    assert "_refined" in used


def random_problem(dice):
    size, width = dice.choice([2, 9, 10**25]), dice.randint(1, 7)
    ends = [(0, None), (0, None), (None, None), (-3, 5), (None, 2), (1, 1)]

    def terms():
        return {
            at: x for at in range(width) if (x := dice.randint(-size, size) * dice.randint(0, 1))
        }

    rows = []
    for side in (dice.randint(-size, size) for _ in range(dice.randint(0, 7))):
        rows.append(
            Row(
                "",
                terms(),
                *dice.choice([(side, None), (None, side), (side, side), (side, side + size)]),
            )
        )
    return Problem([Column("x", *dice.choice(ends)) for _ in range(width)], rows, terms())


def test_decimals_alone_agree_with_doubles(monkeypatch):
    problems = [random_problem(Random(seed)) for seed in range(400)]
    wanted = [optimize(problem, Budget(), conflict=False) for problem in problems]
    monkeypatch.setattr(_linear_program, "_simplex_kernel", None)
    for problem, other in zip(problems, wanted, strict=True):
        outcome = optimize(problem, Budget(), conflict=False)
        assert (outcome.status, outcome.objective) == (other.status, other.objective)
    assert {each.status for each in wanted} == {"optimal", "infeasible", "unbounded"}


def test_a_stopped_solve_gives_a_point_and_a_bound():
    class Impatient(Budget):
        def _require_time(self):
            self.work -= 1
            if self.work < 0:
                raise LimitError("stopped")

    problem, points = delsarte(127, 3), set()
    problem.columns = [column._replace(upper=2**127) for column in problem.columns]
    for checks in range(4, 60, 9):
        budget = Impatient()
        budget.work = checks
        with pytest.raises(LimitError) as stop:
            optimize(problem, budget)
        known = stop.value.partial
        assert known.status == "unknown"
        assert known.bound >= 2**120
        if known.values:
            assert problem.admits(known.values)
            points.add(known.objective)
    assert points
