"""Whatever either box deduces must hold for every solution in it."""

from array import array
from fractions import Fraction
from random import Random

import pytest
from tree_models import objectives, tree_model

from unriddle._base.limits import Budget
from unriddle.engines.linear._lp._floats import Floats
from unriddle.engines.linear._lp._highs import OPTIMAL, Highs
from unriddle.engines.linear._lp._program import scale
from unriddle.engines.linear._mip._box import GRAIN, Box
from unriddle.engines.linear._mip._search import _box_kernel

TWINS = [Box] + ([_box_kernel.Box] if _box_kernel else [])


def inside(box, costs):
    def holds(value, lower, upper):
        return (lower is None or lower <= value) and (upper is None or value <= upper)

    return {
        point: cost
        for point, cost in costs.items()
        if all(holds(value, *box.span(at)) for at, value in enumerate(point))
    }


def models(count):
    """Yield programs, with each solution's cost in grains."""
    for seed in range(count):
        problem, points = tree_model(seed)
        scaled = scale(problem, Budget())
        costs = {
            point: Fraction(objective - problem.constant, scaled.cost_unit) * GRAIN
            for point, objective in objectives(problem, points).items()
        }
        yield Random(seed), scaled.program, Floats(scaled.program), costs


@pytest.mark.parametrize("twin", TWINS)
def test_no_solution_is_lost_and_no_bound_is_too_high(twin):
    bounds = 0
    for dice, program, floats, costs in models(80):
        try:
            box = twin(program, floats)
        except OverflowError:
            continue
        solver = Highs(floats, Budget())
        for _ in range(6):
            column, way = dice.randrange(floats.width - 1), dice.choice([1, -1])
            least = dice.randint(-1, 1)
            costs = {point: cost for point, cost in costs.items() if way * point[column] >= least}
            if not (box.tighten(column, way, least, None) and box.propagate()):
                assert not costs
                break
            assert inside(box, costs) == costs
            solver.solve(box.lower_floats, box.upper_floats, float("inf"))
            noise = array("d", [dice.gauss(0, 1) for _ in solver.duals])
            assert not costs or (box.admits(noise) and box.admits(solver.ray))
            loud = [array("d", [each * 10**power for each in noise]) for power in (3, 5, 9, 14)]
            for duals in noise, *loud, solver.duals:
                bound = box.bound(duals)
                assert bound is None or all(bound <= cost for cost in costs.values())
            if costs and bound is not None:
                bounds += 1
                threshold = int(dice.choice(list(costs.values()))) + 2
                costs = {point: cost for point, cost in costs.items() if cost < threshold}
                assert box.keep_below(threshold, None)
                assert inside(box, costs) == costs
    assert bounds > 80


@pytest.mark.parametrize("twin", TWINS)
def test_true_duals_prove_nearly_the_whole_bound(twin):
    tried = 0
    for _, program, floats, _ in models(80):
        solver = Highs(floats, Budget())
        if program.upper[-1] != 0 or None in program.upper or max(floats.shifts) > 60:
            continue  # the kernel rounds a bound that is no whole number of grains
        if solver.solve(floats.lower, floats.upper, float("inf")) == OPTIMAL:
            proved = twin(program, floats).bound(solver.duals) / GRAIN / 2**floats.cost_shift
            assert proved == pytest.approx(solver.cost, rel=1e-6, abs=1e-4)
            tried += 1
    assert tried > 15
