"""`Model` against brute force. MODEL_SEEDS=0:5000 tries more models of each kind."""

import os
from collections import Counter
from itertools import islice
from math import inf

import pytest
from brute_force import KINDS, dot, optima, seeded

from unriddle.engines.linear import Infeasible, Model, Unbounded

SEEDS = range(*map(int, os.environ.get("MODEL_SEEDS", "0:500").split(":")))
THOROUGH = 4  # one model in so many is also counted and certified


def build(case):
    model = Model()
    variables = [
        (model.integer if whole else model.real)(None, *bounds)
        for whole, bounds in zip(case.whole, case.bounds, strict=True)
    ]
    for at, (weights, lower, upper) in enumerate(case.rows):
        model.add(dot(weights, variables).between(lower, upper), name=str(at))
    model.set_objective(dot(case.costs, variables), maximize=case.sense < 0)
    return model


def limited(case, values):
    """Return each variable's and each row's value with its two sides."""
    rows = [(dot(weights, values), *sides) for weights, *sides in case.rows]
    return [(value, *sides) for value, sides in zip(values, case.bounds, strict=True)] + rows


def check_solution(case, named):
    values = [*named.values()]
    assert not any(value % 1 for value, whole in zip(values, case.whole, strict=True) if whole)
    for value, lower, upper in limited(case, values):
        assert lower is None or lower <= value
        assert upper is None or value <= upper
    return tuple(value * whole for value, whole in zip(values, case.whole, strict=True))


def check_direction(case, named):
    step = [*named.values()]
    assert case.sense * dot(case.costs, step) < 0
    assert not any(value % 1 for value, whole in zip(step, case.whole, strict=True) if whole)
    for change, lower, upper in limited(case, step):
        assert lower is None or change >= 0
        assert upper is None or change <= 0


def check_conflict(case, names):
    rows = [case.rows[int(name)] for name in names]
    assert not optima(case, rows)
    if case.is_boxed():
        assert all(optima(case, rows[:at] + rows[at + 1 :]) for at in range(len(rows)))


def check_prices(case, best):
    """The prices must add up to the costs, and each must be of a side that binds."""
    duals, reduced = [*best.duals.values()], [*best.reduced_costs.values()]
    for at, cost in enumerate(case.costs):
        assert cost == reduced[at] + dot(duals, [weights[at] for weights, _, _ in case.rows])
    sides = limited(case, [*best.values.values()])
    for price, (value, lower, upper) in zip(reduced + duals, sides, strict=True):
        assert not price or value == (lower if case.sense * price > 0 else upper)


def check_every_optimum(case, best, found):
    expected = {point for point, cost in found.items() if cost == case.sense * best.objective}
    count = best.count()
    solutions = [*islice(best.solutions(), 5 if count == inf else None)]
    listed = {check_solution(case, each.values) for each in solutions}
    assert {dot(case.costs, each.values.values()) for each in solutions} == {best.objective}
    assert len(listed) == len(solutions) == (5 if count == inf else count)
    assert listed == expected if case.is_boxed() else count == inf or listed >= expected


def check(case, proof):
    """Without a box, brute force sees only a window, and the certificate settles the rest."""
    model, found = build(case), optima(case)
    least = min(found.values(), default=None)
    try:
        best = model.optimize(certificate=proof)
    except Infeasible as error:
        assert not found
        check_conflict(case, error.conflict)
        assert not proof or model.verify(proof).status == "infeasible"
        return "infeasible"
    except Unbounded as error:
        check_solution(case, error.point)
        check_direction(case, error.direction)
        return "unbounded"
    check_solution(case, best.values)
    assert best.objective == best.bound == dot(case.costs, best.values.values())
    assert least is None or case.sense * best.objective <= least
    assert not case.is_boxed() or case.sense * best.objective == least
    if not any(case.whole):
        check_prices(case, best)
    if proof:
        assert model.verify(proof)[::2] == ("optimal", best.objective)
        check_every_optimum(case, best, found)
    return "optimal"


@pytest.mark.parametrize("kind", KINDS)
def test_against_brute_force(kind, tmp_path, capfd):
    tally = Counter()
    for seed in SEEDS:
        case = seeded(kind, seed)
        thorough = not seed % THOROUGH or not case.is_boxed()
        try:
            tally[check(case, tmp_path / "proof" if thorough else None)] += 1
        except BaseException as error:
            error.add_note(f"seed {seed}: {case}")
            raise
    assert tally.keys() >= {"optimal", "infeasible"}
    assert capfd.readouterr() == ("", "")  # HiGHS has much to say about such models
