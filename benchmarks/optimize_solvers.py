"""Hand a problem to each solver, for optimize.py.

Each function loads the problem, and returns the call to be timed, or None if the solver cannot take
it. That call returns a status and a point. A solver is imported only by its own function, since
highspy and OR-Tools each bring a HiGHS, and the two can clash.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import ceil, floor, inf, lcm
from typing import Any

from unriddle.engines.linear._problem import Number, Outcome, Problem, Terms

Answer = tuple[str, Sequence[Any] | None]
Solve = Callable[[], Answer] | None

CP_SAT_RANGE = 2**40  # it needs bounds, and sums that fit 64 bits


def _floats(lower: Number | None, upper: Number | None, infinity: float = inf) -> tuple[float, ...]:
    return -infinity if lower is None else float(lower), infinity if upper is None else float(upper)


def ours(problem: Problem, seconds: float) -> Solve:
    import flint  # noqa: F401 (imports are not timed, for us or for the peers)
    import highspy  # noqa: F401

    from unriddle import LimitError
    from unriddle._base.limits import Budget
    from unriddle.engines.linear._optimize import optimize

    def solve() -> Answer:
        try:
            outcome = optimize(problem, Budget(seconds), conflict=False)
        except LimitError as error:
            outcome = error.partial or Outcome()
        return outcome.status, outcome.values

    return solve


def highs(problem: Problem, seconds: float) -> Solve:
    import highspy

    solver, failed = highspy.Highs(), highspy.HighsStatus.kError
    options = {"output_flag": False, "threads": 1, "time_limit": seconds, "mip_rel_gap": 0.0}
    for option in (options | {"mip_abs_gap": 0.0}).items():
        solver.setOptionValue(*option)
    for at, (_, lower, upper, integer) in enumerate(problem.columns):
        if (
            solver.addCol(float(problem.costs.get(at, 0)), *_floats(lower, upper), 0, [], [])
            == failed
        ):
            return None
        if integer:
            solver.changeColIntegrality(at, highspy.HighsVarType.kInteger)
    for _, terms, lower, upper in problem.rows:
        weights = list(map(float, terms.values()))
        if solver.addRow(*_floats(lower, upper), len(terms), list(terms), weights) == failed:
            return None
    if problem.maximize:
        solver.changeObjectiveSense(highspy.ObjSense.kMaximize)

    def solve() -> Answer:
        solver.run()
        status = solver.modelStatusToString(solver.getModelStatus()).lower()
        return status, solver.getSolution().col_value if status == "optimal" else None

    return solve


def scip(problem: Problem, seconds: float) -> Solve:
    import pyscipopt

    model = pyscipopt.Model()
    model.hideOutput()
    model.setParam("limits/time", seconds)
    variables = [
        model.addVar(f"x{at}", "CI"[column.integer], *_floats(*column[1:3], model.infinity()))
        for at, column in enumerate(problem.columns)
    ]

    def total(terms: Terms) -> Any:
        return pyscipopt.quicksum(float(weight) * variables[at] for at, weight in terms.items())

    for _, terms, lower, upper in problem.rows:
        model.addCons(pyscipopt.ExprCons(total(terms), *_floats(lower, upper, model.infinity())))
    model.setObjective(total(problem.costs), "maximize" if problem.maximize else "minimize")

    def solve() -> Answer:
        model.optimize()
        status = model.getStatus()
        return status, [model.getVal(each) for each in variables] if status == "optimal" else None

    return solve


def cp_sat(problem: Problem, seconds: float) -> Solve:
    """It takes integers only. Rows are scaled to whole numbers, and a missing bound is made up."""
    from ortools.sat.python import cp_model

    if not all(column.integer for column in problem.columns):
        return None
    model = cp_model.CpModel()

    def scaled(terms: Terms) -> tuple[Any, int]:
        scale = lcm(*(weight.denominator for weight in terms.values()))
        weights = [int(weight * scale) for weight in terms.values()]
        return cp_model.LinearExpr.weighted_sum([variables[at] for at in terms], weights), scale

    try:
        variables = [
            model.new_int_var(*_box(problem, at), "") for at in range(len(problem.columns))
        ]
        for _, terms, lower, upper in problem.rows:
            total, scale = scaled(terms)
            model.add_linear_constraint(
                total,
                cp_model.INT_MIN if lower is None else ceil(lower * scale),
                cp_model.INT_MAX if upper is None else floor(upper * scale),
            )
        (model.maximize if problem.maximize else model.minimize)(scaled(problem.costs)[0])
    except (TypeError, OverflowError):  # a number is past 64 bits
        return None
    solver = cp_model.CpSolver()
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, seconds

    def solve() -> Answer:
        status = solver.status_name(solver.solve(model)).lower()
        if status != "optimal":
            return "refused" if status == "model_invalid" else status, None
        return status, [solver.value(each) for each in variables]

    return None if model.validate() else solve


def _box(problem: Problem, at: int) -> tuple[int, int]:
    """Return a column's bounds, else what a row of positive terms implies, else wide ones."""
    _, lower, upper, _ = problem.columns[at]
    if upper is None:
        implied = (
            Fraction(row.upper, row.terms[at])
            for row in problem.rows
            if at in row.terms and row.upper is not None
            if all(w > 0 and problem.columns[j].lower == 0 for j, w in row.terms.items())
        )
        upper = max(min(implied, default=CP_SAT_RANGE), lower or 0)
    return -CP_SAT_RANGE if lower is None else ceil(lower), floor(upper)


def z3(problem: Problem, seconds: float) -> Solve:
    import z3

    solver = z3.Optimize()
    solver.set(timeout=int(1000 * seconds))
    variables = [
        (z3.Int if column.integer else z3.Real)(f"x{at}")
        for at, column in enumerate(problem.columns)
    ]

    def number(value: Number) -> Any:
        return z3.IntVal(str(value)) if value.denominator == 1 else z3.RealVal(str(value))

    def total(terms: Terms) -> Any:
        return z3.Sum(
            [number(weight) * variables[at] for at, weight in terms.items()] or [number(0)]
        )

    sums = [*variables, *(total(row.terms) for row in problem.rows)]
    for each, limited in zip(sums, [*problem.columns, *problem.rows], strict=True):
        if limited.lower is not None:
            solver.add(each >= number(limited.lower))
        if limited.upper is not None:
            solver.add(each <= number(limited.upper))
    goal = (solver.maximize if problem.maximize else solver.minimize)(total(problem.costs))

    def solve() -> Answer:
        if (status := solver.check()) != z3.sat:
            return "infeasible" if status == z3.unsat else "unknown", None
        if "oo" in str(goal.value()):
            return "unbounded", None
        found = solver.model()
        return "optimal", [
            found.eval(each, model_completion=True).as_string() for each in variables
        ]

    return solve


SOLVERS = {"unriddle": ours, "highs": highs, "cp-sat": cp_sat, "scip": scip, "z3": z3}
