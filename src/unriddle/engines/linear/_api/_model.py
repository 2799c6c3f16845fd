"""Write a model in Python, or read it from a file, and optimise it exactly."""

import os
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, TypedDict, Unpack, cast

from unriddle._base.errors import InputError, LimitError, printable
from unriddle._base.options import open_ended_budget
from unriddle._base.saving import FilePath
from unriddle.engines.linear import _formats, _optimize, _problem
from unriddle.engines.linear._analysis._easing import Answer, Radii, centred
from unriddle.engines.linear._api._certificates import verify_file
from unriddle.engines.linear._api._expressions import (
    Constraint,
    Expression,
    Scalar,
    Variable,
    expression,
    index_of,
    switch_of,
)
from unriddle.engines.linear._api._result import Result, by_column, why_infeasible
from unriddle.engines.linear._api._rows import Row
from unriddle.engines.linear._api._search_options import search_options
from unriddle.engines.linear._api._solving import Request, solve
from unriddle.engines.linear._floats import radius
from unriddle.engines.linear._numbers import bound, exact
from unriddle.engines.linear._problem import Column, Number, Problem
from unriddle.engines.linear._results import Infeasible, Unbounded
from unriddle.engines.linear._solve._solver import Solver

if TYPE_CHECKING:
    from unriddle.engines.linear._analysis._audit import Audit
    from unriddle.engines.linear._verify import Verdict

Start = Result | Mapping[Any, Scalar]  # by variable, or by name


class _Settings(TypedDict, total=False):
    time_limit: float | None
    memory_limit: int | None
    certificate: FilePath | None
    minimal_conflict: bool
    start: Start | None
    gap: Scalar | None
    node_limit: int | None
    workers: int | None
    scheduler: str | None


class Model:
    """A mixed-integer linear program, in exact numbers.

    Numbers may be ints, Fractions, Decimals or floats. A float means what was typed, so 0.1 is
    1/10; a computed one is known only to its last digits, as docs/explanation/floats.md explains.

    >>> model = Model()
    >>> a, b = model.integer("a"), model.real("b", upper=1.5)
    >>> room = model.add(2 * a + b <= 7.25, name="room")
    >>> best = model.maximize(3 * a + b)
    >>> best[a], best[b], best.objective
    (3, Fraction(5, 4), Fraction(41, 4))
    >>> room.upper = 8
    >>> model.optimize().objective
    12
    """

    def __init__(self) -> None:
        self._problem = Problem()
        self._variables: dict[str, Variable] = {}
        self._rows: dict[str, Row] = {}
        self._solvers: list[Solver] = []  # the last one, except while a thread is using it
        self._path: str | None = None  # of the file that it was read from

    @classmethod
    def read(
        cls,
        path: FilePath,
        *,
        maximize: bool | None = None,
        time_limit: float | None = 0,
        memory_limit: int | None = None,
    ) -> "Model":
        """Read a CPLEX LP or MPS file, which may be gzipped. Raises InputError with the line.

        `maximize` overrides the sense that the file gives. By default there is no time limit.
        """
        problem = _formats.read_problem(path, open_ended_budget(time_limit, memory_limit), maximize)
        model = cls._of(problem)
        model._path = os.path.abspath(path)
        return model

    @classmethod
    def _of(cls, problem: Problem) -> "Model":
        model = cls()
        model._problem = problem = problem.copy()
        model._variables = {c.name: Variable(problem, at) for at, c in enumerate(problem.columns)}
        model._rows = {row.name: Row(problem, at) for at, row in enumerate(problem.rows)}
        return model

    def copy(self) -> "Model":
        """Return a model with variables and rows of its own, which starts from the same basis."""
        model = self._of(self._problem)
        model._path, model._solvers = self._path, [each.copy() for each in self._solvers[-1:]]
        for name, row in self._rows.items():
            model._rows[name]._was_bool = row._was_bool
        return model

    __copy__ = copy

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_solvers": []}

    def write(self, path: FilePath) -> None:
        """Write a file whose name ends in .lp or .mps, and then perhaps .gz. Nothing is rounded."""
        _formats.write_problem(self._as_read(), path)

    def _as_read(self) -> Problem:
        return centred(self._problem, Radii.of(self._problem, radius))

    @property
    def variables(self) -> Mapping[str, Variable]:
        """The variables, by name."""
        return MappingProxyType(self._variables)

    @property
    def rows(self) -> Mapping[str, Row]:
        """The rows, by name."""
        return MappingProxyType(self._rows)

    @property
    def objective(self) -> Expression:
        """The present objective."""
        problem = self._problem
        return Expression(problem.columns, list(problem.costs.items()), problem.constant)

    def real(
        self,
        name: str | None = None,
        lower: Scalar | None = 0,
        upper: Scalar | None = None,
        *,
        cost: Scalar = 0,
        column: Mapping[Any, Scalar] | None = None,
        or_zero: bool = False,
    ) -> Variable:
        """Add a continuous variable. None or an infinity is no bound.

        `cost` is its coefficient in the objective. `column` maps existing rows to coefficients.
        With `or_zero` it is semi-continuous: 0, or else within its bounds.
        """
        name = _new_name(name, self._variables, "variable", "x")
        new = Column(name, bound(lower, -1, "lower"), bound(upper, 1, "upper"))
        problem, at = self._problem, len(self._variables)
        entries = [(self._row(row), exact(n, "a coefficient")) for row, n in (column or {}).items()]
        rows = {row._place()[1]: row._with(at, entry) for row, entry in entries if entry}
        if cost := exact(cost, "a cost"):
            problem.costs[at] = cost
        problem.columns.append(new)
        if or_zero:
            problem.conditions.semicontinuous.add(at)
        for place, row in rows.items():
            problem.rows[place] = row
        variable = self._variables[name] = Variable(problem, at)
        return variable

    def integer(
        self,
        name: str | None = None,
        lower: Scalar | None = 0,
        upper: Scalar | None = None,
        *,
        cost: Scalar = 0,
        column: Mapping[Any, Scalar] | None = None,
        or_zero: bool = False,
    ) -> Variable:
        """Add an integer variable, as `real` adds a continuous one."""
        variable = self.real(name, lower, upper, cost=cost, column=column, or_zero=or_zero)
        variable.is_integer = True
        return variable

    def binary(
        self,
        name: str | None = None,
        *,
        cost: Scalar = 0,
        column: Mapping[Any, Scalar] | None = None,
    ) -> Variable:
        """Add a variable that is 0 or 1."""
        return self.integer(name, 0, 1, cost=cost, column=column)

    def add(
        self,
        constraint: Constraint | bool,
        name: str | None = None,
        *,
        only_if: Expression | Constraint | None = None,
    ) -> Row:
        """Add a row, such as `x + y <= 3` or `(x - y).between(1, 2)`.

        Unnamed rows are R1, R2 and so on. A bool is a row too, since `sum([]) >= 1` makes one.
        With `only_if=switch` the row applies only while that binary variable is 1, and with
        `only_if=switch == 0` only while it is 0.
        """
        if was_bool := isinstance(constraint, bool):
            constraint = expression(0) >= (not constraint)
        if not isinstance(constraint, Constraint):
            shown = printable(repr(constraint), 40)
            raise InputError(f"expected a constraint such as x + y <= 3, not {shown}")
        constraint._expression._require_of(self._problem.columns)
        name, rows = _new_name(name, self._rows, "row", "R"), self._problem.rows
        if only_if is not None:
            self._problem.conditions.switches[name] = switch_of(only_if, self._problem)
        rows.append(_problem.Row(name, constraint._expression._terms(), *constraint._sides()))
        row = self._rows[name] = Row(self._problem, len(rows) - 1)
        row._was_bool = was_bool
        return row

    def row(
        self, name: str | None = None, lower: Scalar | None = None, upper: Scalar | None = None
    ) -> Row:
        """Add a row with no terms yet, for the `column` of later variables."""
        return self.add(expression(0).between(lower, upper), name)

    def add_sos1(self, variables: Iterable[Variable], name: str | None = None) -> None:
        """Let at most one of these variables be other than 0."""
        self._add_set(1, variables, name)

    def add_sos2(self, variables: Iterable[Variable], name: str | None = None) -> None:
        """Let at most two of these variables be other than 0, and only neighbours in this order."""
        self._add_set(2, variables, name)

    def _add_set(self, size: int, variables: Iterable[Variable], name: str | None) -> None:
        sets, members = (
            self._problem.conditions.sets,
            [index_of(x, self._problem) for x in variables],
        )
        if len({*members}) < len(members):
            raise InputError("a variable is in this set twice")
        name = _new_name(f"sos{len(sets) + 1}" if name is None else name, {}, "set", "")
        sets.append(_problem.OrderedSet(name, size, {at: n for n, at in enumerate(members, 1)}))

    def remove(self, *rows: Row | str) -> None:
        """Remove rows, given as handles or by name."""
        problem, doomed = self._problem, {self._row(row)._place()[1] for row in rows}
        for at in sorted(doomed, reverse=True):
            name = problem.rows.pop(at).name
            self._rows.pop(name)._index = None
            problem.conditions.switches.pop(name, None)
        for at in range(min(doomed, default=0), len(problem.rows)):
            self._rows[problem.rows[at].name]._index = at

    def _row(self, key: object) -> Row:
        row = self._rows.get(key) if isinstance(key, str) else key
        if not isinstance(row, Row) or row._place()[0] is not self._problem.rows:
            raise InputError(f"{printable(repr(key), 60)} is not a row of this model")
        return row

    def set_objective(self, objective: Expression | Scalar, *, maximize: bool = False) -> None:
        """Set the objective without solving, as for `write`."""
        objective, problem = expression(objective), self._problem
        objective._require_of(problem.columns)
        problem.costs, problem.constant = objective._terms(), objective._constant
        problem.maximize = bool(maximize)

    def minimize(
        self, objective: Expression | Scalar | None = None, **settings: Unpack[_Settings]
    ) -> Result:
        """Minimise `objective`, or else the present one. The settings are those of `optimize`."""
        self.set_objective(self.objective if objective is None else objective)
        return self.optimize(**settings)

    def maximize(
        self, objective: Expression | Scalar | None = None, **settings: Unpack[_Settings]
    ) -> Result:
        """Maximise `objective`, or else the present one. The settings are those of `optimize`."""
        self.set_objective(self.objective if objective is None else objective, maximize=True)
        return self.optimize(**settings)

    def optimize(
        self,
        *,
        time_limit: float | None = None,
        memory_limit: int | None = None,
        certificate: FilePath | None = None,
        minimal_conflict: bool = False,
        start: Start | None = None,
        gap: Scalar | None = None,
        node_limit: int | None = None,
        workers: int | None = None,
        scheduler: str | None = None,
    ) -> Result:
        """Return a proved optimum of the present objective, which is 0 if none was set.

        Raises Infeasible with a `conflict`, or Unbounded with a `point` and a `direction`. After
        `time_limit` seconds (default 60; 0 lifts it) it raises LimitError, whose `partial` is the
        Result so far, as is that of a KeyboardInterrupt. A proof of the optimum or of infeasibility
        goes to the file `certificate`. A conflict is made minimal only if that is quick, or if
        `minimal_conflict` is set.

        An integer search begins from the values in `start`, and treats `node_limit` as it does the
        time limit. Within a `gap`, such as 0.01, it may return a result whose status is "unknown".
        It shares its tree among `workers` (default 1), or those of the Dask `scheduler`.
        `memory_limit` is in bytes, and is half of the machine's by default.
        """
        budget, columns = open_ended_budget(time_limit, memory_limit), self._problem.columns
        options = search_options(
            {"gap": gap, "node_limit": node_limit, "workers": workers, "scheduler": scheduler}
        )
        problem, values = self._problem.copy(), None if start is None else self._by_column(start)
        try:
            solver = self._solvers.pop()
        except IndexError:
            solver = Solver()
        request = Request(certificate, [self._path], minimal_conflict, options, solver, values)
        try:
            answer = solve(problem, budget, request)
        except (LimitError, _optimize.Interrupted) as stop:
            stop.partial = Result(cast(Answer, stop.partial), columns)
            raise
        finally:
            self._solvers = [solver]
        result, outcome = Result(answer, columns), answer.outcome
        if outcome.status == "infeasible":
            refusal = Infeasible("model", why_infeasible(problem, outcome), result.conflict)
            refusal.conflict_is_minimal = outcome.conflict_is_minimal
            refusal.contradiction = result.contradiction
            refusal.conflict_bounds = result.conflict_bounds
            if result.eased:
                refusal.eased, refusal.solved_model = result.eased, result.solved_model
            raise refusal
        if outcome.status == "unbounded":
            error = Unbounded("there are solutions, but the objective improves without end")
            error.point, error.direction = result.values, by_column(problem, outcome.direction)
            error.eased = result.eased
            raise error
        return result

    def _by_column(self, start: Start) -> dict[int, Number]:
        values = (start.values or {}) if isinstance(start, Result) else start
        if not isinstance(values, Mapping):
            raise InputError("start must be a result, or a dict of values by variable or by name")
        return {
            index_of(self._variables.get(key, key), self._problem): exact(value, "a start's value")
            for key, value in values.items()
        }

    def verify(
        self,
        certificate: FilePath,
        *,
        time_limit: float | None = 0,
        memory_limit: int | None = None,
    ) -> "Verdict":
        """Check a VIPR certificate against this model. The verdict is true if it is valid."""
        return verify_file(
            self._as_read(), certificate, open_ended_budget(time_limit, memory_limit)
        )

    def audit(
        self,
        solution: Start | FilePath,
        *,
        time_limit: float | None = None,
        memory_limit: int | None = None,
    ) -> "Audit":
        """Judge another solver's answer: its file, or its values by variable or by name.

        The audit is true if the answer stands. A limit ends it with what is known by then.
        """
        from unriddle.engines.linear._api._auditing import audit_solution

        budget, problem = open_ended_budget(time_limit, memory_limit), self._problem.copy()
        if isinstance(solution, str | os.PathLike):
            return audit_solution(problem, solution, budget)
        values = solution.values if isinstance(solution, Result) else solution
        if not isinstance(values, Mapping):
            raise InputError("expected a solution's path, or a dict of values by variable or name")
        named = {
            key if isinstance(key, str) else problem.columns[index_of(key, self._problem)].name: x
            for key, x in values.items()
        }
        return audit_solution(problem, named, budget)

    def __repr__(self) -> str:
        return f"<Model of {len(self._variables):,} variables and {len(self._rows):,} rows>"


def _new_name(name: object, taken: Mapping[str, object], kind: str, prefix: str) -> str:
    if name is None:
        name = f"{prefix}{len(taken) + 1}"
        while name in taken:
            name += "_"
    if not isinstance(name, str) or not name:
        raise InputError(f"a {kind}'s name must be some text, not {printable(repr(name), 40)}")
    if name in taken:
        raise InputError(f"there is already a {kind} called '{printable(name, 40)}'")
    return str(name)
