"""Write a model in Python, or read it from a file, and optimise it exactly."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import inf
from types import MappingProxyType
from typing import TYPE_CHECKING

from unriddle._base.errors import InputError, LimitError, printable
from unriddle._base.limits import Budget
from unriddle._base.options import open_ended_budget
from unriddle.engines.linear import _formats, _optimize
from unriddle.engines.linear._api._certificates import optimize_to_file, verify_file
from unriddle.engines.linear._api._expressions import (
    Constraint,
    Expression,
    Scalar,
    Variable,
    expression,
)
from unriddle.engines.linear._formats import FilePath
from unriddle.engines.linear._numbers import as_text, bound
from unriddle.engines.linear._problem import Column, Number, Outcome, Problem, Row, dot, simplest
from unriddle.engines.linear._results import Infeasible, Unbounded

if TYPE_CHECKING:
    from unriddle.engines.linear._verify import Verdict

_SHOWN_NAMES = 10


class Model:
    """A mixed-integer linear program, in exact numbers.

    Numbers may be ints, Fractions, Decimals or floats. A float means its shortest decimal, so 0.1
    is 1/10.

    >>> model = Model()
    >>> a, b = model.integer("a"), model.real("b", upper=1.5)
    >>> model.add(2 * a + b <= 7.25, name="room")
    >>> best = model.maximize(3 * a + b)
    >>> best[a], best[b], best.objective
    (3, Fraction(5, 4), Fraction(41, 4))
    """

    def __init__(self) -> None:
        self._problem = Problem()
        self._variables: dict[str, Variable] = {}
        self._row_names: set[str] = set()

    @classmethod
    def read(
        cls, path: FilePath, *, time_limit: float | None = 0, memory_limit: int | None = None
    ) -> "Model":
        """Read a CPLEX LP or MPS file, which may be gzipped. Raises InputError with the line."""
        model = cls()
        problem = _formats.read_problem(path, open_ended_budget(time_limit, memory_limit))
        columns = problem.columns
        model._problem = problem
        model._variables = {each.name: Variable(columns, at) for at, each in enumerate(columns)}
        model._row_names = {row.name for row in problem.rows}
        return model

    def write(self, path: FilePath) -> None:
        """Write a file whose name ends in .lp or .mps, and then perhaps .gz. Nothing is rounded."""
        _formats.write_problem(self._problem, path)

    @property
    def variables(self) -> Mapping[str, Variable]:
        """The variables, by name."""
        return MappingProxyType(self._variables)

    @property
    def objective(self) -> Expression:
        problem = self._problem
        return Expression(problem.columns, list(problem.costs.items()), problem.constant)

    def real(
        self, name: str | None = None, lower: Scalar | None = 0, upper: Scalar | None = None
    ) -> Variable:
        """Add a continuous variable. None or an infinity is no bound."""
        return self._variable(name, lower, upper, integer=False)

    def integer(
        self, name: str | None = None, lower: Scalar | None = 0, upper: Scalar | None = None
    ) -> Variable:
        """Add an integer variable. None or an infinity is no bound."""
        return self._variable(name, lower, upper, integer=True)

    def binary(self, name: str | None = None) -> Variable:
        """Add a variable that is 0 or 1."""
        return self._variable(name, 0, 1, integer=True)

    def _variable(
        self, name: str | None, lower: Scalar | None, upper: Scalar | None, integer: bool
    ) -> Variable:
        name = _new_name(name, self._variables, "variable", "x")
        columns = self._problem.columns
        columns.append(Column(name, bound(lower, -1, "lower"), bound(upper, 1, "upper"), integer))
        variable = self._variables[name] = Variable(columns, len(columns) - 1)
        return variable

    def add(self, constraint: Constraint | bool, name: str | None = None) -> None:
        """Add a row, such as `x + y <= 3` or `(x - y).between(1, 2)`.

        Unnamed rows are R1, R2 and so on. A bool is a row too, since `sum([]) >= 1` makes one.
        """
        if isinstance(constraint, bool):
            constraint = expression(0) >= (not constraint)
        if not isinstance(constraint, Constraint):
            shown = printable(repr(constraint), 40)
            raise InputError(f"expected a constraint such as x + y <= 3, not {shown}")
        constraint._expression._require_of(self._problem.columns)
        name = _new_name(name, self._row_names, "row", "R")
        self._problem.rows.append(Row(name, constraint._expression._terms(), *constraint._sides()))
        self._row_names.add(name)

    def set_objective(self, objective: Expression | Scalar, *, maximize: bool = False) -> None:
        """Set the objective without solving, as for `write`."""
        objective, problem = expression(objective), self._problem
        objective._require_of(problem.columns)
        problem.costs, problem.constant = objective._terms(), objective._constant
        problem.maximize = bool(maximize)

    def minimize(
        self,
        objective: Expression | Scalar | None = None,
        *,
        time_limit: float | None = None,
        memory_limit: int | None = None,
        certificate: FilePath | None = None,
    ) -> "Result":
        """Make `objective`, or else the present one, least. The rest is as for `optimize`."""
        self.set_objective(self.objective if objective is None else objective)
        return self.optimize(
            time_limit=time_limit, memory_limit=memory_limit, certificate=certificate
        )

    def maximize(
        self,
        objective: Expression | Scalar | None = None,
        *,
        time_limit: float | None = None,
        memory_limit: int | None = None,
        certificate: FilePath | None = None,
    ) -> "Result":
        """Make `objective`, or else the present one, greatest. The rest is as for `optimize`."""
        self.set_objective(self.objective if objective is None else objective, maximize=True)
        return self.optimize(
            time_limit=time_limit, memory_limit=memory_limit, certificate=certificate
        )

    def optimize(
        self,
        *,
        time_limit: float | None = None,
        memory_limit: int | None = None,
        certificate: FilePath | None = None,
    ) -> "Result":
        """Return a proved optimum of the present objective, which is 0 if none was set.

        Raises Infeasible with a `conflict`, or Unbounded with a `point` and a `direction`. After
        `time_limit` seconds (default 60; 0 lifts it) it raises LimitError, whose `partial` is the
        Result so far, as is that of a KeyboardInterrupt. A proof of the optimum or of infeasibility
        goes to the file `certificate`.
        """
        budget, columns = open_ended_budget(time_limit, memory_limit), self._problem.columns
        problem = replace(self._problem, columns=[*columns], rows=[*self._problem.rows])
        try:
            outcome = optimize_to_file(problem, budget, certificate)
        except (LimitError, _optimize.Interrupted) as stop:
            known = stop.partial if isinstance(stop.partial, Outcome) else Outcome()
            stop.partial = Result(problem, known, columns)
            raise
        result = Result(problem, outcome, columns)
        if outcome.status == "infeasible":
            raise Infeasible("model", why_infeasible(problem, outcome), result.conflict)
        if outcome.status == "unbounded":
            error = Unbounded("there are solutions, but the objective improves without end")
            error.point, error.direction = result.values, by_column(problem, outcome.direction)
            raise error
        return result

    def verify(
        self,
        certificate: FilePath,
        *,
        time_limit: float | None = 0,
        memory_limit: int | None = None,
    ) -> "Verdict":
        """Check a VIPR certificate against this model. The verdict is true if it is valid."""
        return verify_file(self._problem, certificate, open_ended_budget(time_limit, memory_limit))

    def __repr__(self) -> str:
        return f"<Model of {len(self._variables):,} variables and {len(self._row_names):,} rows>"


class Result:
    """A solution, and what is proved about it. Index it by a variable, its name or an expression.

    `values` and `reduced_costs` go by a variable's name and `duals` by a row's. Only the optimum of
    a model without integers has duals and reduced costs. What is not known is None.
    """

    def __init__(self, problem: Problem, outcome: Outcome, owner: list[Column]) -> None:
        self._problem, self._outcome, self._owner = problem, outcome, owner
        self.status = outcome.status
        self.objective = None if outcome.objective is None else simplest(outcome.objective)
        self.bound = None if outcome.bound is None else simplest(outcome.bound)
        self.values = by_column(problem, outcome.values)
        self.duals = by_row(problem, outcome.duals)
        self.reduced_costs = by_column(problem, outcome.reduced_costs)
        self.conflict = conflict_names(problem, outcome)

    def __getitem__(self, key: Expression | str) -> Number:
        values = self._outcome.values
        if values is None or self.values is None:
            raise LookupError("no solution was found")
        if isinstance(key, str):
            return self.values[key]
        key = expression(key)
        key._require_of(self._owner)
        terms = key._terms()
        if max(terms, default=-1) >= len(values):
            raise KeyError(f"{key} was added to the model after this result")
        return simplest(dot(terms, values) + key._constant)

    __iter__ = None  # or Python would iterate by __getitem__(0), __getitem__(1)... for ever

    def solutions(
        self, *, time_limit: float | None = 0, memory_limit: int | None = None
    ) -> Iterator["Result"]:
        """Yield an optimal solution for each optimal assignment of the integer variables, lazily.

        There may be no end to them, which `count` tells; then these lie along one line. The time
        limit takes in the caller's time between solutions, so by default there is none.
        """
        budget = self._budget(time_limit, memory_limit)
        return (
            Result(self._problem, replace(self._outcome, values=values), self._owner)
            for values in _optimize.optimal_solutions(self._problem, self._outcome, budget)
        )

    def count(
        self, *, time_limit: float | None = None, memory_limit: int | None = None
    ) -> int | float:
        """Return how many `solutions` there are, or `math.inf`."""
        budget = self._budget(time_limit, memory_limit)
        if _optimize.endless_direction(self._problem, self._outcome, budget):
            return inf
        return _optimize.count_optimal(self._problem, self._outcome, budget)

    def _budget(self, time_limit: float | None, memory_limit: int | None) -> Budget:
        if self.status != "optimal":
            raise InputError("this result is not a proved optimum")
        return open_ended_budget(time_limit, memory_limit)

    def __repr__(self) -> str:
        objective, bound = (None if n is None else as_text(n) for n in (self.objective, self.bound))
        proved = "" if self.status == "optimal" else f", bound {bound}"
        return f"<Result: {self.status}, objective {objective}{proved}>"


def by_column(problem: Problem, numbers: list[Number] | None) -> dict[str, Number] | None:
    return _by_name(problem.columns, numbers)


def by_row(problem: Problem, numbers: list[Number] | None) -> dict[str, Number] | None:
    return _by_name(problem.rows, numbers)


def _by_name(
    named: Sequence[Column | Row], numbers: list[Number] | None
) -> dict[str, Number] | None:
    if numbers is None:
        return None
    return {each.name: simplest(number) for each, number in zip(named, numbers, strict=True)}


def conflict_names(problem: Problem, outcome: Outcome) -> list[str] | None:
    conflict = outcome.conflict
    return None if conflict is None else [problem.rows[at].name for at in conflict]


def why_infeasible(problem: Problem, outcome: Outcome) -> str:
    if names := conflict_names(problem, outcome):
        what = "this row cannot hold" if len(names) == 1 else "these rows cannot all hold"
        return f"no solution: {what}: {_listed(names)}"
    if empty := [column.name for column in empty_columns(problem)]:
        return f"no solution: no value is within the bounds of {_listed(empty)}"
    return "no solution"


def empty_columns(problem: Problem) -> list[Column]:
    """Return the variables whose own bounds leave them no value."""
    return [
        Column(name, lower, upper, integer)
        for name, lower, upper, integer in problem.columns
        if lower is not None and upper is not None and lower > (upper // 1 if integer else upper)
    ]


def _listed(names: list[str]) -> str:
    more = len(names) - _SHOWN_NAMES
    return ", ".join(map(printable, names[:_SHOWN_NAMES])) + f" and {more:,} more" * (more > 0)


def _new_name(name: object, taken: Mapping[str, object] | set[str], kind: str, prefix: str) -> str:
    if name is None:
        name = f"{prefix}{len(taken) + 1}"
        while name in taken:
            name += "_"
    if not isinstance(name, str) or not name:
        raise InputError(f"a {kind}'s name must be some text, not {printable(repr(name), 40)}")
    if name in taken:
        raise InputError(f"there is already a {kind} called '{printable(name, 40)}'")
    return str(name)
