"""`milp` and `linprog` beside SciPy's, and `PulpSolver` beside PuLP's own use of HiGHS."""

import json
from fractions import Fraction

import numpy as np
import pulp
import pytest
from scipy import optimize, sparse
from scipy.optimize import Bounds, LinearConstraint

from unriddle import LimitError
from unriddle.engines.linear import PulpSolver, _optimize, linprog, milp
from unriddle.engines.linear._problem import Outcome

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

A, UPPER = [[-1, 1], [3, 2], [2, 3]], [1, 12, 12.5]


@pytest.mark.parametrize(
    "arguments",
    [
        {"constraints": LinearConstraint(A, ub=UPPER)},
        {"constraints": LinearConstraint(A, ub=UPPER), "integrality": 1},
        {"constraints": (A, -np.inf, UPPER), "integrality": [True, False]},
        {"constraints": [np.array(A), [-9, -9, -9], np.array(UPPER)], "integrality": np.ones(2)},
        {"constraints": [(row, -np.inf, side) for row, side in zip(A, UPPER, strict=True)]},
        {"constraints": [([1, 1], 0, 5), ([1, 2], 0, 6), ([1, 3], 0, 7)]},
        {"constraints": [LinearConstraint(row, 0, 7) for row in A], "bounds": Bounds(ub=[1, 9])},
        {"constraints": LinearConstraint(sparse.csr_array(A), ub=UPPER)},
        {"constraints": (sparse.coo_matrix(([1, 1, 3], ([0, 0, 0], [0, 0, 1]))), 1, 7)},
        {"constraints": [], "bounds": ([0, 1], 2.5), "integrality": [0, 1]},
        {"bounds": Bounds(0, 1), "options": {"disp": False, "time_limit": 9, "mip_rel_gap": 0.1}},
        {"constraints": (A, -np.inf, UPPER), "bounds": ([0, 3], 9), "integrality": [0, 2]},
        {"constraints": (A, -np.inf, UPPER), "bounds": (1.5, 9), "integrality": [2, 3]},
        {"constraints": (A, 20, 30), "bounds": (0, 1)},
        {},
        {"bounds": (0, 1e30)},
        {"bounds": (0, 1e20)},
        {"bounds": (np.inf, np.inf)},
        {"bounds": (-np.inf, [1, -np.inf])},
        {"bounds": (1e30, np.inf)},
        {"constraints": (A, -1e30, 1e30)},
        {"constraints": (A, np.inf, np.inf)},
        {"constraints": (A, -np.inf, UPPER), "options": {"time_limit": np.inf}},
        {"constraints": (A, -np.inf, UPPER), "options": {"time_limit": 0, "presolve": False}},
    ],
)
def test_milp_gives_what_scipy_gives(arguments):
    ours, theirs = milp([-1, -3], **arguments), optimize.milp([-1, -3], **arguments)
    assert isinstance(ours, optimize.OptimizeResult)
    assert ours.keys() >= theirs.keys()
    for key in ("status", "success", "x", "fun"):
        assert ours[key] is theirs[key] or ours[key] == pytest.approx(theirs[key]), key


def test_only_a_float_stands_for_infinity():
    assert milp([-1], bounds=(0, 10**30)).exact_x == (10**30,)
    problem = pulp.LpProblem("open", pulp.LpMaximize)
    problem += pulp.LpVariable("x", 0, 1e30)
    assert problem.solve(PulpSolver()) == pulp.LpStatusUnbounded


def test_milp_ignores_a_negative_time_limit_as_scipy_does():
    with pytest.warns(RuntimeWarning, match="time_limit"):
        assert milp([1], options={"time_limit": -1}).success


def test_milp_rounds_nothing():
    big = 10**17 + 1
    result = milp([1, 0.5], constraints=([[1, 0], [0, 3]], [big, 0.1], np.inf), integrality=[1, 0])
    assert result.exact_x == (big, Fraction(1, 30))
    assert (result.exact_fun, result.mip_gap) == (big + Fraction(1, 60), 0)
    single = np.array([0.1], dtype=np.float32)
    assert milp(single, bounds=Bounds(single)).exact_fun == Fraction(1, 100)
    assert milp([1], constraints=[([1], 0, 9), ([[1], [1]], [2, 0], [3, 1])]).conflict == [1, 2]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"c": []}, "`c`"),
        ({"c": [[1, 2]]}, "`c`"),
        ({"c": [1, np.nan]}, "finite"),
        ({"integrality": [1, 1, 1]}, "integrality"),
        ({"integrality": 4}, "semi-continuous"),
        ({"integrality": 0.5}, "integrality"),
        ({"bounds": 5}, "bounds"),
        ({"bounds": ([1, 2, 3], 4)}, "bounds"),
        ({"constraints": 5}, "constraints"),
        ({"constraints": ([[1, 2, 3]], 0, 1)}, "shape"),
        ({"constraints": ([[1, 2], [3]], 0, 1)}, "`A`"),
        ({"constraints": (A, [0, 0], 1)}, "shape"),
    ],
)
def test_milp_refuses_as_scipy_does_with_a_value_error(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        milp(**{"c": [1, 1]} | arguments)


def stopped(*_, **__):
    raise LimitError("stopped", Outcome("unknown", [4, 0], 4, 3))


def test_milp_at_a_limit(monkeypatch):
    monkeypatch.setattr(_optimize, "optimize", stopped)
    result = milp([1, 1], integrality=1)
    assert (result.status, result.fun, result.mip_dual_bound, result.mip_gap) == (1, 4, 3, 0.25)


def plan(sense=pulp.LpMaximize, kind="Integer"):
    problem = pulp.LpProblem("plan", sense)
    a, b = pulp.LpVariable("a", 0, cat=kind), pulp.LpVariable("b", None, 1.5)
    problem += 3 * a + 2 * b + 1
    problem += 2 * a + b <= 7.25, "room"
    problem += a - b <= 9, "near"
    return problem, a, b


@pytest.mark.parametrize("sense", [pulp.LpMaximize, pulp.LpMinimize])
@pytest.mark.parametrize("mip", [True, False])
def test_pulp_gets_what_highs_gives(sense, mip):
    answers = []
    for solver in (pulp.HiGHS(mip=mip, msg=False), PulpSolver(mip=mip, msg=False)):
        problem, a, b = plan(sense)
        answers.append([problem.solve(solver), problem.sol_status, a.value(), b.value()])
        answers[-1].append(problem.objective.value())
    assert answers[0] == pytest.approx(answers[1])
    assert problem.constraints["room"].slack == 7.25 - 2 * a.value() - b.value()


def test_pulp_gets_duals_and_exact_values():
    (problem, _, b), solver = plan(kind="Continuous"), PulpSolver()
    problem.solve(solver)
    assert (problem.constraints["room"].pi, b.dj) == (1.5, 0.5)
    assert solver.result.values == {"a": Fraction(23, 8), "b": Fraction(3, 2)}


def test_pulp_statuses(monkeypatch):
    (problem, a, b), solver = plan(), PulpSolver()
    problem.objective = None
    assert problem.solve(solver) == pulp.LpStatusOptimal
    assert problem.valid()
    with monkeypatch.context() as patch:
        patch.setattr(_optimize, "optimize", stopped)
        assert problem.solve(solver) == pulp.LpStatusNotSolved
        assert (problem.sol_status, a.value()) == (pulp.LpSolutionIntegerFeasible, 4)
    problem += 2 * a + b >= 7.250000000001, "hair"
    assert problem.solve(solver) == pulp.LpStatusInfeasible
    assert (solver.result.conflict, a.value()) == (["room", "hair"], None)
    problem = pulp.LpProblem("open", pulp.LpMaximize)
    problem += a
    assert problem.solve(solver) == pulp.LpStatusUnbounded


def flat(result):
    parts = [result[name][key] for name in PARTS for key in ("residual", "marginals")]
    return [result[key] for key in ("status", "success", "x", "fun", "slack", "con")] + parts


PARTS = "ineqlin", "eqlin", "lower", "upper"


@pytest.mark.parametrize(
    "arguments",
    [
        {"A_ub": A, "b_ub": UPPER},
        {"A_ub": sparse.csr_array(A), "b_ub": np.c_[UPPER], "bounds": [(4.1, None), (None, 7)]},
        {"A_ub": A, "b_ub": UPPER, "A_eq": [[1, 0.5]], "b_eq": 3, "bounds": None},
        {"A_ub": A, "b_ub": UPPER, "bounds": np.array([[0, 1], [np.nan, 1.5]])},
        {"A_ub": A, "b_ub": UPPER, "integrality": 1, "options": {"mip_rel_gap": 0}},
        {"A_eq": [[1, 1]], "b_eq": [-1], "method": "highs-ds"},
        {"bounds": [[-1], [2]]},
        {"bounds": (None, 1e30)},
        {"bounds": []},
    ],
)
def test_linprog_gives_what_scipy_gives(arguments):
    ours, theirs = linprog([-1, -3], **arguments), optimize.linprog([-1, -3], **arguments)
    assert ours.keys() >= theirs.keys()
    for mine, other in zip(flat(ours), flat(theirs), strict=True):
        assert mine is other or mine == pytest.approx(other)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"A_ub": A}, "b_ub"),
        ({"b_eq": [1]}, "A_eq"),
        ({"A_ub": A, "b_ub": 1}, "shape"),
        ({"A_eq": [[1]], "b_eq": [1]}, "A_eq"),
        ({"A_ub": A, "b_ub": [1, None, 1]}, "finite"),
        ({"A_ub": A, "b_ub": [1, np.nan, 1]}, "finite"),
        ({"bounds": [(0, 1)] * 3}, "bounds"),
        ({"method": "guess"}, "method"),
        ({"x0": [1, 2, 3]}, "x0"),
    ],
)
def test_linprog_names_what_is_wrong(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        linprog([1, 1], **arguments)


def test_linprog_allows_for_rounding():
    chain = np.random.default_rng(0).random((6, 6))
    chain /= chain.sum(axis=1, keepdims=True)
    result = linprog(np.zeros(6), A_eq=[*(chain.T - np.eye(6)), np.ones(6)], b_eq=[0] * 6 + [1])
    assert result.eased
    assert result.x @ chain == pytest.approx(result.x, abs=1e-12)


def test_pulp_finds_the_solver_by_name_and_saves_its_settings():
    assert "unriddle" in pulp.listSolvers()
    saved = json.dumps(pulp.getSolver("unriddle", gapRel=0.5, memory_limit=10**9).toDict())
    solver = pulp.getSolverFromDict(json.loads(saved))
    assert type(solver) is PulpSolver
    assert solver.optionsDict == {"gapRel": 0.5, "memory_limit": 10**9}


@pytest.mark.parametrize(("kind", "best"), [("sos1", 5), ("sos2", 7)])
def test_pulp_orders_a_set_by_its_weights(kind, best):
    problem = pulp.LpProblem("sets", pulp.LpMaximize)
    a, b, c, spare = (pulp.LpVariable(name, 0, 1) for name in "abcd")
    problem += 5 * a + 4 * b + 2 * c
    getattr(problem, kind)["set"] = {a: 1, b: 3, c: 2, spare: 4}
    assert problem.solve(PulpSolver()) == pulp.LpStatusOptimal
    assert problem.objective.value() == best
