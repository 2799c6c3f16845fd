"""A solver for CVXPY's linear and integer problems."""

import warnings
from time import monotonic
from typing import Any

import numpy as np

from unriddle._base.errors import InputError, MissingExtraError, UnriddleWarning
from unriddle.engines.linear._api._adapting import MESSAGES, Settings, Solved
from unriddle.engines.linear._api._arrays import add_rows, dense, floats, without_rows
from unriddle.engines.linear._api._result import Result
from unriddle.engines.linear._numbers import as_float, exact
from unriddle.engines.linear._problem import Problem
from unriddle.engines.linear._solve._solver import Solver

try:
    from cvxpy import SolverError
    from cvxpy import settings as keys
    from cvxpy.reductions.solution import Solution, failure_solution
    from cvxpy.reductions.solvers.conic_solvers.conic_solver import ConicSolver
    from cvxpy.reductions.solvers.utilities import extract_dual_value, get_dual_values, stack_vals
except ImportError as error:
    raise MissingExtraError("CvxpySolver", "CVXPY", "cvxpy") from error

_CVXPYS_OWN = {"use_quad_obj"}


class CvxpySolver(ConicSolver):  # type: ignore[misc]
    """Solves a CVXPY problem exactly: `problem.solve(solver=CvxpySolver(), time_limit=10)`.

    `exact_value` then gives a variable's exact value. `result` holds the whole answer, for the
    minimisation that CVXPY made of the problem.
    """

    MIP_CAPABLE = BOUNDED_VARIABLES = True
    MI_SUPPORTED_CONSTRAINTS = ConicSolver.SUPPORTED_CONSTRAINTS
    result: Result | None = None

    def name(self) -> str:
        return "UNRIDDLE"

    def import_solver(self) -> None:
        pass

    def cite(self, data: Any) -> str:
        return "@misc{unriddle, title = {unriddle: an exact optimiser}}"

    def exact_value(self, variable: Any) -> Any:
        """Return an int or a Fraction, or an array of them in the variable's shape."""
        if self.result is None or self.result.values is None:
            raise LookupError("no solution was found")
        first, size = self._columns.get(variable.id, (0, None))
        if size != variable.size:
            raise LookupError(f"CVXPY did not pass {variable.name()} to the solver as it is")
        values = [*self.result.values.values()][first : first + size]
        return np.array(values, dtype=object).reshape(variable.shape, order="F")[()]

    def apply(self, problem: Any) -> tuple[Any, Any]:
        data, inverse = super().apply(problem)
        data[keys.OFFSET] = inverse[keys.OFFSET]
        return data, inverse

    def solve_via_data(
        self, data: Any, warm_start: bool, verbose: bool, solver_opts: Any, solver_cache: Any = None
    ) -> tuple[Solved, float]:
        began, program = monotonic(), data[keys.PARAM_PROB]
        options = {name: value for name, value in solver_opts.items() if name not in _CVXPYS_OWN}
        if unknown := options.keys() - {*Settings._fields}:
            raise InputError(f"no option {min(unknown)!r}; there are {', '.join(Settings._fields)}")
        start = solver = None
        if warm_start:
            start = [x if x == x else None for x in stack_vals(program.variables, np.nan).tolist()]
            solver = ({} if solver_cache is None else solver_cache).setdefault(
                self.name(), Solver()
            )
        with warnings.catch_warnings():  # CVXPY offers old values unasked, and they may not fit
            warnings.filterwarnings("ignore", "the start", UnriddleWarning)
            solved = Settings(**options).solve(_problem(data), start, solver)
        self.result = solved.result()
        self._columns = {x.id: (program.var_id_to_col[x.id], x.size) for x in program.variables}
        return solved, monotonic() - began

    def invert(self, solution: tuple[Solved, float], inverse_data: Any) -> Any:
        solved, seconds = solution
        outcome, rows = solved.answer.outcome, solved.answer.problem.rows
        stats = {keys.SOLVE_TIME: seconds, keys.EXTRA_STATS: self.result}
        weights, duals = outcome.duals or outcome.farkas, {}
        if weights and len(weights) == len(rows):
            constraints = inverse_data[self.EQ_CONSTR] + inverse_data[self.NEQ_CONSTR]
            duals = get_dual_values(0 - floats(weights), extract_dual_value, constraints)
        if solved.ending in (keys.INFEASIBLE, keys.UNBOUNDED):
            failure = failure_solution(solved.ending, stats)
            failure.dual_vars = duals
            return failure
        if outcome.objective is None:
            raise SolverError(f"{MESSAGES[solved.ending]} No solution was found.")
        status = keys.OPTIMAL if solved.ending == "optimal" else keys.USER_LIMIT
        values = {inverse_data[self.VAR_ID]: floats(solved.values)}
        return Solution(status, as_float(outcome.objective), values, duals or None, stats)


def _problem(data: Any) -> Problem:
    costs, program = dense(data[keys.C], "c"), data[keys.PARAM_PROB]
    x = program.x
    binary, integer = ([int(at) for at, *_ in each] for each in (x.boolean_idx, x.integer_idx))
    kinds = np.isin(np.arange(len(costs)), binary + integer)
    lower, upper = (
        np.full(len(costs), none) if each is None else np.array(each, dtype=float)
        for each, none in ((program.lower_bounds, -np.inf), (program.upper_bounds, np.inf))
    )
    lower[binary], upper[binary] = np.maximum(lower[binary], 0), np.minimum(upper[binary], 1)
    problem, sides = without_rows(costs, kinds, lower, upper), data[keys.B]
    is_equation = np.arange(len(sides)) < data[ConicSolver.DIMS].zero
    add_rows(problem, data[keys.A], np.where(is_equation, sides, -np.inf), sides)
    problem.constant = exact(np.asarray(data[keys.OFFSET]).item(), "the objective's constant")
    return problem
