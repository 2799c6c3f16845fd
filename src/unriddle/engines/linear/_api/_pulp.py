"""A solver for PuLP's problems. This module is imported, and PuLP with it, only on use."""

from copy import copy
from math import inf
from typing import Any

from unriddle._base.errors import InputError, LimitError, MissingExtraError
from unriddle._base.options import open_ended_budget
from unriddle._base.saving import FilePath
from unriddle.engines.linear._api._result import Result
from unriddle.engines.linear._api._solving import Request, solve
from unriddle.engines.linear._numbers import as_float, as_solvers_read, bound, exact
from unriddle.engines.linear._problem import Column, Number, Problem, Row, Terms, dot

try:
    from pulp import LpSolver
except ImportError:
    LpSolver = object  # so that `from unriddle.engines.linear import *` needs no PuLP


class PulpSolver(LpSolver):  # type: ignore[misc]
    """Solves a PuLP problem exactly: `problem.solve(PulpSolver())`.

    PuLP's variables get the nearest floats, and whole numbers too large for a float as ints.
    `result` then holds the exact values, the bound, any conflict and what was eased, by name.

    It takes the arguments of PuLP's solvers, of which `mip` and `timeLimit` (default none) apply.
    A proof goes to the file `certificate`, and `minimal_conflict` is as for a Model.
    """

    name = "unriddle"

    def __init__(
        self,
        *args: Any,
        memory_limit: int | None = None,
        certificate: FilePath | None = None,
        minimal_conflict: bool = False,
        **kwargs: Any,
    ) -> None:
        if LpSolver is object:
            raise MissingExtraError("PulpSolver", "PuLP", "pulp")
        super().__init__(*args, **kwargs)
        self.memory_limit, self.certificate = memory_limit, certificate
        self.minimal_conflict = minimal_conflict
        self.result: Result | None = None

    def available(self) -> bool:
        return True

    def copy(self) -> "PulpSolver":
        return copy(self)

    def actualSolve(self, lp: Any, **_: Any) -> int:  # noqa: N802 (PuLP's name)
        import pulp

        budget = open_ended_budget(self.timeLimit or 0, self.memory_limit)
        if lp.sos1 or lp.sos2:
            raise InputError("SOS constraints are not supported: only linear models can be solved")
        lp.checkDuplicateVars()
        # PuLP 3.3 moved the dict, and warns of the old name.
        constraints = lp._constraints if hasattr(lp, "_constraints") else lp.constraints
        variables = [each for each in lp.variables() if each is not lp.dummyVar]
        problem = self._problem(lp, variables, constraints)
        try:
            answer = solve(problem, budget, Request(self.certificate, (), self.minimal_conflict))
        except LimitError as error:
            answer = error.partial
        problem, outcome = answer.problem, answer.outcome
        self.result = Result(answer, problem.columns)
        values = None if outcome.status == "unbounded" else outcome.values
        for at, variable in enumerate(variables):
            variable.varValue = _for_pulp(values[at]) if values else None
            variable.dj = _for_pulp(outcome.reduced_costs[at]) if outcome.reduced_costs else None
        if lp.dummyVar is not None:
            lp.dummyVar.varValue = 0.0
        for at, (row, constraint) in enumerate(
            zip(problem.rows, constraints.values(), strict=True)
        ):
            side = row.lower or row.upper or 0
            constraint.slack = None if values is None else _for_pulp(side - dot(row.terms, values))
            constraint.pi = _for_pulp(outcome.duals[at]) if outcome.duals else None
        # PuLP's own solvers say "Optimal" when a limit stops them with a solution. We do not.
        status: int = {
            "optimal": pulp.LpStatusOptimal,
            "infeasible": pulp.LpStatusInfeasible,
            "unbounded": pulp.LpStatusUnbounded,
            "unknown": pulp.LpStatusNotSolved,
        }[outcome.status]
        unproved = outcome.status == "unknown" and values is not None
        lp.assignStatus(status, pulp.LpSolutionIntegerFeasible if unproved else None)
        return status

    def _problem(self, lp: Any, variables: list[Any], constraints: dict[str, Any]) -> Problem:
        places = {variable.name: at for at, variable in enumerate(variables)}

        def terms(expression: Any) -> Terms:
            return {
                places[variable.name]: weight
                for variable, each in expression.items()
                if variable is not lp.dummyVar and (weight := exact(each, "a coefficient"))
            }

        problem = Problem(maximize=lp.sense < 0)
        for each in variables:
            lower, upper = _limits(each.lowBound, each.upBound, "a bound")
            integer = bool(self.mip) and each.cat == "Integer"
            problem.columns.append(Column(each.name, lower, upper, integer))
        for name, each in constraints.items():
            lower, upper = _limits(each.getLb(), each.getUb(), "a side")
            problem.rows.append(Row(name, terms(each), lower, upper))
        if lp.objective is not None:
            problem.costs = terms(lp.objective)
            problem.constant = exact(lp.objective.constant, "the objective's constant")
        return problem


def _limits(lower: Any, upper: Any, name: str) -> tuple[Number | None, Number | None]:
    return (
        None if as_solvers_read(lower) == -inf else bound(lower, -1, name),
        None if as_solvers_read(upper) == inf else bound(upper, 1, name),
    )


def _for_pulp(number: Number) -> float:
    return (
        number.numerator
        if number.denominator == 1 and abs(number.numerator) > 2**53
        else as_float(number)
    )
