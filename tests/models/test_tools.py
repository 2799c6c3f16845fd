"""Pyomo, CVXPY and optlang beside their own solvers, and what holds for every adapter."""

import copy
import pickle
import subprocess
import sys
from fractions import Fraction
from importlib.resources import files
from typing import NamedTuple

import cobra
import cvxpy as cp
import numpy as np
import pulp
import pyomo.environ as pyo
import pytest
from optlang import glpk_interface, symbolics
from pyomo import dae

from unriddle import InputError
from unriddle.engines.linear import CvxpySolver, PulpSolver, linprog, milp, optlang

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore:Solution may be")


class Packed(NamedTuple):
    is_called_optimal: bool
    x: list[float] | None


# Each makes `gains @ x` greatest for whole x in [0, most], with `weights @ x <= room`.


def by_milp(gains, weights, room, most, start=None, gap=None, nodes=None):
    options = {"mip_rel_gap": gap, "node_limit": nodes}
    rows = weights, None, room
    found = milp(
        -gains, integrality=1, bounds=(0, most), constraints=rows, options=options, x0=start
    )
    return Packed(found.success or found.status == 0, found.x)


def by_linprog(gains, weights, room, most, start=None, gap=None, nodes=None):
    options = {"mip_rel_gap": gap, "mip_max_nodes": nodes}
    found = linprog(
        -gains, weights, room, bounds=(0, most), options=options, x0=start, integrality=1
    )
    return Packed(found.success or found.status == 0, found.x)


def total(numbers, variables, add=sum):
    return add([n * x for n, x in zip(numbers.tolist(), variables, strict=True)])


def by_pulp(gains, weights, room, most, start=None, gap=None, nodes=None):
    problem = pulp.LpProblem("pack", pulp.LpMaximize)
    x = [pulp.LpVariable(f"x{at}", 0, most, "Integer") for at in range(len(gains))]
    problem += total(gains, x)
    for line, side in zip(weights, room.tolist(), strict=True):
        problem += total(line, x) <= side
    for each, value in zip(x, start or (), strict=False):
        each.setInitialValue(value)
    status = problem.solve(PulpSolver(gapRel=gap, maxNodes=nodes, warmStart=bool(start)))
    return Packed(pulp.LpStatusOptimal in (status, problem.sol_status), [v.value() for v in x])


def by_pyomo(gains, weights, room, most, start=None, gap=None, nodes=None):
    model = pyo.ConcreteModel()
    first = dict(enumerate(start or ()))
    model.x = pyo.Var(range(len(gains)), domain=pyo.Integers, bounds=(0, most), initialize=first)
    x, model.rows = list(model.x.values()), pyo.ConstraintList()
    model.gain = pyo.Objective(expr=total(gains, x), sense=pyo.maximize)
    for line, side in zip(weights, room.tolist(), strict=True):
        model.rows.add(total(line, x) <= side)
    options = {"MIPGap": gap, "node_limit": nodes}
    results = pyo.SolverFactory("unriddle").solve(model, options=options, warmstart=True)
    return Packed(pyo.check_optimal_termination(results), [each.value for each in x])


def by_cvxpy(gains, weights, room, most, start=None, gap=None, nodes=None):
    x = cp.Variable(len(gains), integer=True, value=start)
    problem = cp.Problem(cp.Maximize(gains @ x), [weights @ x <= room, x >= 0, x <= most])
    problem.solve(solver=CvxpySolver(), gap=gap, node_limit=nodes)
    return Packed("optimal" in problem.status, x.value)


def by_optlang(gains, weights, room, most, start=None, gap=None, nodes=None):
    x = [optlang.Variable(f"x{at}", 0, most, "integer") for at in range(len(gains))]
    model = optlang.Model(objective=optlang.Objective(total(gains, x, symbolics.add)))
    for line, side in zip(weights, room.tolist(), strict=True):
        model.add(optlang.Constraint(total(line, x, symbolics.add), ub=side))
    model.configuration.gap, model.configuration.node_limit = gap, nodes
    model.configuration.start = {f"x{at}": value for at, value in enumerate(start or ())}
    return Packed(model.optimize() == "optimal", [each.primal for each in x])


every_tool = pytest.mark.parametrize(
    "pack", [by_milp, by_linprog, by_pulp, by_pyomo, by_cvxpy, by_optlang]
)


def hard_packing():
    weights = np.random.default_rng(1).integers(1, 1000, (10, 100))
    return weights.sum(axis=0) + 500, weights, weights.sum(axis=1) // 2, 1


@every_tool
def test_a_computed_float_means_what_was_meant(pack):
    for weight, room, best in (2**0.5, 98**0.5, 7), (0.1, 0.7 - 0.4, 3), (1, 6.9999999999, 6):
        found = pack(np.array([1]), np.array([[weight]]), np.array([room]), 99)
        assert (found.is_called_optimal, *found.x) == (True, best)


@every_tool
@pytest.mark.parametrize("stop", [{"gap": 0.05}, {"nodes": 30}])
def test_a_stop_gives_a_solution_and_is_not_called_optimal(pack, stop):
    gains, weights, room, _ = packing = hard_packing()
    found = pack(*packing, **stop)
    assert not found.is_called_optimal
    assert all(weights @ found.x <= room)
    assert gains @ found.x >= -0.95 * linprog(-gains, weights, room, bounds=(0, 1)).fun


@every_tool
def test_a_start_is_kept_until_it_is_beaten(pack):
    weights = np.ones((1, 12), dtype=int)  # any 3 are best
    for start in [1, 0, 0, 0] * 3, [0, 0, 1, 0] * 3:
        assert list(pack(weights[0], weights, np.array([3]), 1, start).x) == start


def pyomo_plan(sense=pyo.maximize):
    model = pyo.ConcreteModel()
    model.x = pyo.Var(["a", "b", "fixed", "unused"], bounds=(0, 1.5))
    model.x["fixed"].fix(0.25)
    a, b, fixed, _ = model.x.values()
    model.gain = pyo.Objective(expr=-int(sense) * (3 * a + 2 * b + 1), sense=sense)
    model.room = pyo.Constraint(expr=(1, a + 3 * b + fixed, 2.75))
    model.spare = pyo.Constraint(expr=a - b <= 9)
    model.dual, model.rc, model.slack = (pyo.Suffix(direction=pyo.Suffix.IMPORT) for _ in "123")
    return model


@pytest.mark.parametrize("sense", [pyo.maximize, pyo.minimize])
def test_pyomo_gets_what_highs_gives(sense):
    answers = []
    for name in "appsi_highs", "unriddle":
        model, solver = pyomo_plan(sense), pyo.SolverFactory(name)
        results = solver.solve(model)
        pyo.assert_optimal_termination(results)
        answers.append([each.value for each in model.x.values()])
        answers[-1] += [model.dual[model.room], model.rc[model.x["a"]]]
        answers[-1] += [results.problem.lower_bound, results.problem.upper_bound]
    assert answers[1] == pytest.approx(answers[0])
    assert (solver.result["x[b]"], model.slack[model.spare]) == (Fraction(1, 3), 47 / 6)


def test_pyomo_statuses_and_refusals(tmp_path):
    model, solver = pyomo_plan(), pyo.SolverFactory("unriddle")
    options = {"certificate": tmp_path / "plan.vipr"}
    results = solver.solve(model, load_solutions=False, options=options)
    assert solver.result.solved_model.verify(tmp_path / "plan.vipr")
    assert model.x["a"].value is None
    model.solutions.load_from(results)
    assert model.x["a"].value == 1.5

    def ending(**options):
        return solver.solve(model, options=options).solver.termination_condition

    assert ending(time_limit=0) == "maxTimeLimit"
    model.hair = pyo.Constraint(expr=model.x["a"] + 3 * model.x["b"] >= 2.500000000001)
    assert (ending(), solver.result.conflict) == ("infeasible", ["room", "hair"])
    model.hair.deactivate()
    model.free = pyo.Var()
    model.gain.expr += model.free
    assert ending() == "unbounded"
    model.square = pyo.Constraint(expr=model.free**2 <= 1)
    with pytest.raises(InputError, match="square is not linear"):
        ending()
    model.yes = pyo.BooleanVar()
    model.logic = pyo.LogicalConstraint(expr=~model.yes)
    with pytest.raises(InputError, match="LogicalConstraint"):
        ending()


def test_pyomo_piecewise_by_sos2():
    model = pyo.ConcreteModel()
    model.x, model.y = pyo.Var(bounds=(0, 3)), pyo.Var()
    points = {"pw_pts": [0, 1, 2, 3], "f_rule": [0, 6, 1, 9]}
    model.curve = pyo.Piecewise(model.y, model.x, pw_constr_type="EQ", pw_repn="SOS2", **points)
    model.at = pyo.Constraint(expr=model.x == 1.5)
    model.cost = pyo.Objective(expr=model.y)
    pyo.SolverFactory("unriddle").solve(model)
    assert model.y.value == 3.5


def test_cvxpy_gets_what_highs_gives():
    x, y, room = cp.Variable((2, 3), nonneg=True), cp.Variable(bounds=[-1, 4]), cp.Parameter()
    rows = [3 * cp.sum(x, axis=1) <= [1, 2], cp.sum(x) + y == room]
    gains = np.array([[1, 5, 2], [7, 3, 4]])
    problem = cp.Problem(cp.Maximize(cp.sum(cp.multiply(gains, x)) - cp.abs(y) + 2), rows)
    for room.value in 0.5, 3:
        answers = []
        for solver in cp.HIGHS, CvxpySolver():
            answers.append([problem.solve(solver=solver), *x.value.flat, y.value])
            answers[-1] += [*rows[0].dual_value, float(rows[1].dual_value)]
        assert answers[1] == pytest.approx(answers[0])
    assert solver.exact_value(x).tolist() == [[0, Fraction(1, 3), 0], [Fraction(2, 3), 0, 0]]
    assert solver.exact_value(y) == 2


def test_cvxpy_statuses_and_refusals():
    x, on, solver = cp.Variable(), cp.Variable(boolean=True), CvxpySolver()
    plant = cp.Problem(cp.Minimize(on), [x >= 5, x <= 1e9 * on])
    assert plant.solve(solver=solver) == 1
    assert cp.Problem(cp.Maximize(x), [x <= np.inf]).solve(solver=solver) == np.inf
    rows = [x <= 1, 2 * x >= 2.000000000001]
    assert cp.Problem(cp.Minimize(x), rows).solve(solver=solver) == np.inf
    peers = [x <= 1, x >= 2]
    cp.Problem(cp.Minimize(x), peers).solve(solver=cp.HIGHS)
    if peers[0].dual_value is not None:  # an older CVXPY drops every solver's multipliers
        assert rows[0].dual_value == 2 * rows[1].dual_value > 0
    with pytest.raises(cp.SolverError):
        cp.Problem(cp.Minimize(cp.square(x))).solve(solver=solver)
    with pytest.raises(cp.SolverError, match="Time limit"):
        plant.solve(solver=solver, time_limit=0)
    with pytest.raises(InputError, match="eps"):
        plant.solve(solver=solver, eps=1e-9)


def test_optlang_follows_edits_as_glpk_does():
    def answers(tool):
        a, b, c = (tool.Variable(name, lb=0, ub=9) for name in "abc")
        room = tool.Constraint(2 * a + 3 * b + c + 1, ub=8, name="room")
        model = tool.Model(constraints=[room], objective=tool.Objective(3 * a + 5 * b + c + 2))
        for edit in (
            lambda: None,
            lambda: setattr(b, "ub", 1),
            lambda: room.set_linear_coefficients({c: 0.25}),
            lambda: model.add(tool.Constraint(c - b, ub=2.5, name="near")),
            lambda: model.remove(a),
            lambda: setattr(room, "ub", 2.5),
            lambda: setattr(b, "name", "bee"),
            lambda: model.objective.set_linear_coefficients({b: -2}),
            lambda: model.remove("near"),
            lambda: setattr(model.objective, "direction", "min"),
        ):
            edit()
            copies = [model, model]
            if tool is optlang:
                copies = [pickle.loads(pickle.dumps(model)), optlang.Model.clone(model)]
            for each in model, *copies:
                assert each.optimize() == "optimal"
                yield from map(dict, (each.primal_values, each.constraint_values))
                yield from map(dict, (each.reduced_costs, each.shadow_prices))
            yield model.objective.value

    for ours, theirs in zip(answers(optlang), answers(glpk_interface), strict=True):
        assert ours == pytest.approx(theirs)


def test_optlang_indicators_and_statuses():
    x, on = optlang.Variable("x", lb=0), optlang.Variable("on", type="binary")
    model = optlang.Model(objective=optlang.Objective(x - 4 * on))
    assert (model.optimize(), model.objective.value) == ("unbounded", None)
    model.add(optlang.Constraint(3 * x, ub=1, indicator_variable=on, active_when=0))
    model.add(optlang.Constraint(x, ub=4, indicator_variable=on))
    for each in model, copy.deepcopy(model), optlang.Model.from_lp(model.to_lp()):
        assert (each.optimize(), each.result["x"]) == ("optimal", Fraction(1, 3))
    x.lb = 4.000000000001
    assert model.optimize() == "infeasible"
    assert (model.result.conflict, model.result.conflict_is_minimal) == (
        model.constraints.keys(),
        True,
    )
    with pytest.raises(InputError, match="not linear"):
        optlang.Constraint(x * on, ub=1)


def test_optlang_keeps_a_whole_number_that_no_float_holds():
    x = optlang.Variable("x", ub=10**17 + 1)
    model = optlang.Model(objective=optlang.Objective((10**17 - 1) * x))
    assert (model.optimize(), model.objective.value) == ("optimal", 10**34 - 1)


def test_flux_variability_at_the_optimum_is_exact_and_reads_no_row_again():
    model = cobra.io.read_sbml_model(files("cobra") / "data" / "textbook.xml.gz")
    reactions = ["PGI", "FRD7", "Biomass_Ecoli_core"]
    theirs = cobra.flux_analysis.flux_variability_analysis(model, reactions, processes=1)
    model.solver = optlang
    growth, rows = model.slim_optimize(), model.solver.problem.rows
    ours = cobra.flux_analysis.flux_variability_analysis(model, reactions, processes=1)
    assert ours.to_numpy() == pytest.approx(theirs.to_numpy(), abs=1e-6)
    assert ours.loc["Biomass_Ecoli_core"].tolist() == [growth, growth]
    assert model.solver.result.eased is None
    assert all(old is new for old, new in zip(rows, model.solver.problem.rows, strict=False))


def run(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert not done.returncode, done.stderr


@pytest.mark.parametrize("order", [1, -1])
def test_the_name_is_registered_whichever_is_imported_first(order):
    imports = ["unriddle.engines.linear", "pulp, pyomo.environ"][::order]
    run(f"""import {", ".join(imports)}
assert pulp.getSolver("unriddle").available()
assert pyomo.environ.SolverFactory("unriddle").has_capability("sos2")""")


@pytest.mark.parametrize("threads", [1, 4])
@pytest.mark.parametrize("turns", ["ours, theirs, ours", "theirs, ours, theirs"])
def test_a_users_own_highs_works_beside_ours(threads, turns):
    run(f"""import highspy
from unriddle.engines.linear import Model
from unriddle.engines.linear._lp import _highs, _linear_program

_linear_program._LARGE = _linear_program._LARGE_WITHOUT_KERNELS = 0
bases, real = [], _highs.highs_basis
_highs.highs_basis = lambda *given: bases.append(real(*given)) or bases[-1]

def ours():
    model = Model()
    x, y = model.real(), model.real()
    model.add(x + 2 * y <= 4)
    model.add(3 * x + y <= 7)
    assert model.maximize(x + y).objective == 3 and bases.pop()

def theirs():
    highs = highspy.Highs()
    highs.setOptionValue("threads", {threads})
    x = highs.addIntegral()
    highs.addConstr(2 * x <= 7)
    highs.maximize(x)
    assert highs.val(x) == 3

for turn in {turns}:
    turn()""")


def test_pyomo_refuses_a_derivative_until_it_is_discretised():
    model = pyo.ConcreteModel()
    model.t = dae.ContinuousSet(bounds=(0, 1))
    model.x = pyo.Var(model.t, bounds=(0, 9))
    model.speed = dae.DerivativeVar(model.x)
    model.steady = pyo.Constraint(model.t, rule=lambda m, t: m.speed[t] == 1)
    model.end = pyo.Objective(expr=model.x[1])
    with pytest.raises(InputError, match="DerivativeVar"):
        pyo.SolverFactory("unriddle").solve(model)
    pyo.TransformationFactory("dae.finite_difference").apply_to(model, nfe=4)
    pyo.SolverFactory("unriddle").solve(model)
    assert model.x[1].value == 1


def test_optlang_names_a_removed_switch_and_keeps_no_old_answer():
    model, x = optlang.Model(), optlang.Variable("x", lb=0)
    switch = optlang.Variable("on", type="binary")
    model.add(optlang.Constraint(x, ub=4, indicator_variable=switch, name="room"))
    assert model.optimize() == "optimal"
    model.remove(switch)
    with pytest.raises(InputError, match="on switches room"):
        model.optimize()
    assert (model.status, model.result) == (None, None)
