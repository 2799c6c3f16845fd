"""A solver for PuLP's problems. Importing this module puts it in PuLP's registry."""

from copy import copy
from typing import Any

from unriddle._base.errors import MissingExtraError
from unriddle._base.saving import FilePath
from unriddle.engines.linear._api._adapting import Settings, limits, nearest, ordered_set
from unriddle.engines.linear._api._result import Result
from unriddle.engines.linear._numbers import exact
from unriddle.engines.linear._problem import Column, Problem, Row, Terms, dot

try:
    from pulp import LpSolver, apis
except ImportError:
    LpSolver, apis = object, None  # so that `from unriddle.engines.linear import *` needs no PuLP


class PulpSolver(LpSolver):  # type: ignore[misc]
    """Solves a PuLP problem exactly: `problem.solve(PulpSolver())`.

    PuLP's variables get the nearest floats, and whole numbers too large for a float as ints.
    `result` then holds the exact values, the bound, any conflict and what was eased, by name.

    It takes the arguments of PuLP's solvers, of which `mip`, `timeLimit` (default none), `gapRel`,
    `maxNodes` and `warmStart` apply. `memory_limit`, `certificate` and `minimal_conflict` are as
    for `Model.optimize`.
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
        # PuLP keeps these in `optionsDict`, and saves them with the solver.
        kwargs.update(memory_limit=memory_limit, minimal_conflict=minimal_conflict or None)
        super().__init__(*args, certificate=certificate, **kwargs)
        self.result: Result | None = None

    def available(self) -> bool:
        return True

    def copy(self) -> "PulpSolver":
        twin = copy(self)
        twin.optionsDict = dict(self.optionsDict)
        return twin

    def actualSolve(self, lp: Any, **_: Any) -> int:  # noqa: N802 (PuLP's name)
        import pulp

        lp.checkDuplicateVars()
        # PuLP 3.3 moved the dict, and warns of the old name.
        constraints = lp._constraints if hasattr(lp, "_constraints") else lp.constraints
        for members in (*lp.sos1.values(), *lp.sos2.values()):
            lp.addVariables(members)
        variables = [each for each in lp.variables() if each is not lp.dummyVar]
        option = self.optionsDict.get
        names = "memory_limit", "gapRel", "maxNodes", "certificate", "minimal_conflict"
        solved = Settings(self.timeLimit or None, *map(option, names)).solve(
            self._problem(lp, variables, constraints),
            [each.varValue for each in variables] if option("warmStart") else None,
        )
        self.result, values, outcome = solved.result(), solved.values, solved.answer.outcome
        for at, variable in enumerate(variables):
            variable.varValue = nearest(values[at]) if values else None
            variable.dj = nearest(outcome.reduced_costs[at]) if outcome.reduced_costs else None
        if lp.dummyVar is not None:
            lp.dummyVar.varValue = 0.0
        for at, constraint in enumerate(constraints.values()):
            row = solved.answer.problem.rows[at]
            side = row.lower or row.upper or 0
            constraint.slack = None if values is None else nearest(side - dot(row.terms, values))
            constraint.pi = nearest(outcome.duals[at]) if outcome.duals else None
        # PuLP's own solvers say "Optimal" when a limit or a gap stops them. We do not.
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
            lower, upper = limits(each.lowBound, each.upBound, "a bound")
            integer = bool(self.mip) and each.cat == "Integer"
            problem.columns.append(Column(each.name, lower, upper, integer))
        for name, each in constraints.items():
            lower, upper = limits(each.getLb(), each.getUb(), "a side")
            problem.rows.append(Row(name, terms(each), lower, upper))
        for size, sets in enumerate((lp.sos1, lp.sos2) if self.mip else (), 1):
            for name, members in sets.items():
                weights = ((places[each.name], weight) for each, weight in members.items())
                problem.conditions.sets.append(ordered_set(f"sos{size}_{name}", size, weights))
        if lp.objective is not None:
            problem.costs = terms(lp.objective)
            problem.constant = exact(lp.objective.constant, "the objective's constant")
        return problem


getattr(apis, "_all_solvers", []).append(PulpSolver)  # PuLP has no public way to add a solver
