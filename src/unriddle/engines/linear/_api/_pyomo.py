"""A solver for Pyomo's models. Importing this module makes it `SolverFactory("unriddle")`."""

from time import monotonic
from typing import Any

from pyomo import core, opt
from pyomo.common.collections import Bunch
from pyomo.core.base.component import ActiveComponent
from pyomo.core.kernel.block import IBlock
from pyomo.repn import generate_standard_repn

from unriddle._base import feedback
from unriddle._base.errors import InputError
from unriddle.engines.linear._api._adapting import (
    MESSAGES,
    Settings,
    Solved,
    limits,
    nearest,
    ordered_set,
)
from unriddle.engines.linear._api._result import Result
from unriddle.engines.linear._numbers import exact
from unriddle.engines.linear._problem import Column, Number, Problem, Row, Terms, dot, magnitude

_ENDINGS = {  # the solver's status, the termination condition and the solution's status
    "optimal": ("ok", "optimal", "optimal"),
    "infeasible": ("warning", "infeasible", None),
    "unbounded": ("warning", "unbounded", None),
    "gap": ("ok", "feasible", "feasible"),
    "time_limit": ("aborted", "maxTimeLimit", "stoppedByLimit"),
    "node_limit": ("aborted", "maxEvaluations", "stoppedByLimit"),
    "memory_limit": ("aborted", "resourceInterrupt", "stoppedByLimit"),
    "aborted": ("aborted", "resourceInterrupt", "stoppedByLimit"),
}
_SYNONYMS = {  # those of HiGHS, Gurobi, CPLEX, CBC and GLPK, in lower case and without "_"
    **{name.replace("_", ""): name for name in Settings._fields},
    **dict.fromkeys(("mipgap", "miprelgap", "ratio", "ratiogap"), "gap"),
    **dict.fromkeys(("sec", "seconds", "tmlim"), "time_limit"),
    **dict.fromkeys(("mipmaxnodes", "maxnodes"), "node_limit"),
}


class _Reading:
    """A model as a problem, with the components that its columns and rows stand for."""

    def __init__(self, model: Any) -> None:
        kinds = core.Objective, core.Constraint, core.SOSConstraint
        for kind in model.collect_ctypes(active=True) - {*kinds, core.Block, core.Suffix}:
            is_derivative = issubclass(kind, core.Var) and kind is not core.Var
            if is_derivative or issubclass(kind, ActiveComponent):
                raise InputError(f"the model has an active {kind.__name__}; transform it first")
        self.problem = problem = Problem()
        self.variables: list[Any] = []
        self._places: dict[int, int] = {}
        self.objectives, self.constraints, sets = (
            list(model.component_data_objects(kind, active=True)) for kind in kinds
        )
        self.constraints = [each for each in self.constraints if each.has_lb() or each.has_ub()]
        if len(self.objectives) > 1:
            raise InputError(f"the model has {len(self.objectives)} active objectives, not one")
        for each in self.objectives:
            problem.costs, problem.constant = self._linear(each.expr, each.name)
            problem.maximize = each.sense == core.maximize
        for each in self.constraints:
            terms, constant = self._linear(each.body, name := each.name)
            sides = limits(each.lb, each.ub, f"a side of {name}")
            lower, upper = (None if side is None else side - constant for side in sides)
            problem.rows.append(Row(name, terms, lower, upper))
        for each in sets:
            members = each.get_items() if hasattr(each, "get_items") else each.items()
            weights = [(self._place(variable), weight) for variable, weight in members]
            problem.conditions.sets.append(ordered_set(each.name, each.level, weights))

    def _linear(self, expression: Any, name: str) -> tuple[Terms, Number]:
        form = generate_standard_repn(expression, quadratic=False)
        if not form.is_linear():
            raise InputError(f"{name} is not linear")
        what = f"each number in {name}"
        pairs = zip(map(self._place, form.linear_vars), form.linear_coefs, strict=True)
        return {at: n for at, each in pairs if (n := exact(each, what))}, exact(form.constant, what)

    def _place(self, variable: Any) -> int:
        if id(variable) not in self._places:
            name, integer = str(variable), variable.is_integer()
            if not (integer or variable.is_continuous()):
                raise InputError(f"the domain of {name} is not a range of reals or integers")
            lower, upper = (variable.value,) * 2 if variable.fixed else variable.bounds
            lower, upper = limits(lower, upper, f"a bound of {name}")
            self._places[id(variable)] = len(self.variables)
            self.variables.append(variable)
            self.problem.columns.append(Column(name, lower, upper, integer))
        return self._places[id(variable)]


@opt.SolverFactory.register("unriddle", doc="The exact solver of linear and integer programs")
class PyomoSolver(opt.OptSolver):  # type: ignore[misc]
    """Solves a Pyomo model exactly. `result` then holds the exact answer, by components' names."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs | {"type": "unriddle"})
        self._capabilities.update(dict.fromkeys(("linear", "integer", "sos1", "sos2"), True))
        self.result: Result | None = None

    def _get_version(self) -> tuple[int, ...]:
        from importlib.metadata import version

        return tuple(map(int, version("unriddle").split(".")[:3]))

    def warm_start_capable(self) -> bool:
        return True

    def _presolve(self, model: Any, **kwargs: Any) -> None:
        self._model, self._warm = model, kwargs.pop("warmstart", False)
        for about_files in "symbolic_solver_labels", "keepfiles", "file_determinism":
            kwargs.pop(about_files, None)
        super()._presolve(**kwargs)

    def _default_results_format(self, problem_format: Any) -> Any:
        return opt.ResultsFormat.soln  # which needs no reader

    def _apply_solver(self) -> Any:
        settings: dict[str, Any] = {"time_limit": self._timelimit or None}
        for name, value in self.options.items():
            if known := _SYNONYMS.get(name.lower().replace("_", "")):
                settings[known] = value
            else:
                feedback.note(f"the option {name!r} is ignored")
        began, reading = monotonic(), _Reading(self._model)
        start = [each.value for each in reading.variables] if self._warm else None
        solved = Settings(**settings).solve(reading.problem, start)
        self.result, self.results, symbols = solved.result(), _results(solved), core.SymbolMap()
        self.results.solver.wallclock_time = monotonic() - began
        if solved.values is not None:
            self.results.solution.insert(_solution(solved, reading, symbols))
        self._smap_id = id(symbols)
        if isinstance(self._model, IBlock):
            setattr(self._model, "._symbol_maps", {self._smap_id: symbols})
        else:
            self._model.solutions.add_symbol_map(symbols)
        del self._model
        return Bunch(rc=0)


def _results(solved: Solved) -> Any:
    results, problem, outcome = opt.SolverResults(), solved.answer.problem, solved.answer.outcome
    status, condition, _ = _ENDINGS[solved.ending]
    solver, summary = results.solver, results.problem
    solver.name = "unriddle"
    solver.message = solver.termination_message = MESSAGES[solved.ending]
    # Pyomo raises an error on loading "aborted" with no solution.
    solver.status = opt.SolverStatus("warning" if solved.values is None else status)
    solver.termination_condition = opt.TerminationCondition(condition)
    solver.statistics.branch_and_bound.number_of_created_subproblems = outcome.nodes
    summary.number_of_variables = len(problem.columns)
    summary.number_of_constraints = len(problem.rows)
    summary.sense = core.maximize if problem.maximize else core.minimize
    ends = ("lower_bound", "upper_bound")[:: -1 if problem.maximize else 1]
    for end, number in zip(ends, (outcome.bound, outcome.objective), strict=True):
        if number is not None:
            setattr(summary, end, nearest(number))
    return results


def _solution(solved: Solved, reading: _Reading, symbols: Any) -> Any:
    solution, outcome, values = opt.Solution(), solved.answer.outcome, solved.values or []
    solution.status = opt.SolutionStatus(_ENDINGS[solved.ending][2])

    def entry(table: Any, component: Any, name: str, **numbers: Number | None) -> None:
        symbol = name if name not in symbols.bySymbol else f"{name}#{len(symbols.bySymbol)}"
        symbols.addSymbol(component, symbol)
        table[symbol] = {key: nearest(n) for key, n in numbers.items() if n is not None}

    for each in reading.objectives:
        entry(solution.objective, each, each.name, Value=outcome.objective)
    if outcome.objective is not None and outcome.bound is not None:
        solution.gap = abs(nearest(outcome.objective - outcome.bound))
    for at, column in enumerate(solved.answer.problem.columns):
        if not (each := reading.variables[at]).fixed:
            cost = outcome.reduced_costs[at] if outcome.reduced_costs else None
            entry(solution.variable, each, column.name, Value=values[at], Rc=cost)
    for at, (name, terms, *sides) in enumerate(solved.answer.problem.rows):
        # Of a range, Pyomo's solvers give the slack of the farther side.
        slacks = [side - dot(terms, values) for side in sides if side is not None]
        slack = max(slacks, key=magnitude, default=None)
        dual = outcome.duals[at] if outcome.duals else None
        entry(solution.constraint, reading.constraints[at], name, Dual=dual, Slack=slack)
    return solution
