"""Write a model in Python, or read it from a file, and optimise it exactly."""

import os
from collections.abc import Mapping
from dataclasses import replace
from types import MappingProxyType
from typing import TYPE_CHECKING, cast

from unriddle._base.errors import InputError, LimitError, printable
from unriddle._base.options import open_ended_budget
from unriddle._base.saving import FilePath
from unriddle.engines.linear import _formats, _optimize
from unriddle.engines.linear._analysis._easing import Answer, Radii, centred
from unriddle.engines.linear._api._certificates import verify_file
from unriddle.engines.linear._api._expressions import (
    Constraint,
    Expression,
    Scalar,
    Variable,
    expression,
)
from unriddle.engines.linear._api._result import Result, by_column, why_infeasible
from unriddle.engines.linear._api._solving import Request, solve
from unriddle.engines.linear._floats import radius
from unriddle.engines.linear._numbers import bound
from unriddle.engines.linear._problem import Column, Problem, Row
from unriddle.engines.linear._results import Infeasible, Unbounded

if TYPE_CHECKING:
    from unriddle.engines.linear._verify import Verdict


class Model:
    """A mixed-integer linear program, in exact numbers.

    Numbers may be ints, Fractions, Decimals or floats. A float means what was typed, so 0.1 is
    1/10; a computed one is known only to its last digits, as docs/floats.md explains.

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
        """Read a CPLEX LP or MPS file, which may be gzipped. Raises InputError with the line."""
        problem = _formats.read_problem(path, open_ended_budget(time_limit, memory_limit), maximize)
        model = cls._of(problem)
        model._path = os.path.abspath(path)
        return model

    @classmethod
    def _of(cls, problem: Problem) -> "Model":
        model, columns = cls(), problem.columns
        model._problem = problem
        model._variables = {each.name: Variable(columns, at) for at, each in enumerate(columns)}
        model._row_names = {row.name for row in problem.rows}
        return model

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
        minimal_conflict: bool = False,
    ) -> Result:
        """Make `objective`, or else the present one, least. The rest is as for `optimize`."""
        self.set_objective(self.objective if objective is None else objective)
        return self.optimize(
            time_limit=time_limit,
            memory_limit=memory_limit,
            certificate=certificate,
            minimal_conflict=minimal_conflict,
        )

    def maximize(
        self,
        objective: Expression | Scalar | None = None,
        *,
        time_limit: float | None = None,
        memory_limit: int | None = None,
        certificate: FilePath | None = None,
        minimal_conflict: bool = False,
    ) -> Result:
        """Make `objective`, or else the present one, greatest. The rest is as for `optimize`."""
        self.set_objective(self.objective if objective is None else objective, maximize=True)
        return self.optimize(
            time_limit=time_limit,
            memory_limit=memory_limit,
            certificate=certificate,
            minimal_conflict=minimal_conflict,
        )

    def optimize(
        self,
        *,
        time_limit: float | None = None,
        memory_limit: int | None = None,
        certificate: FilePath | None = None,
        minimal_conflict: bool = False,
    ) -> Result:
        """Return a proved optimum of the present objective, which is 0 if none was set.

        Raises Infeasible with a `conflict`, or Unbounded with a `point` and a `direction`. After
        `time_limit` seconds (default 60; 0 lifts it) it raises LimitError, whose `partial` is the
        Result so far, as is that of a KeyboardInterrupt. A proof of the optimum or of infeasibility
        goes to the file `certificate`. A conflict is made minimal only if that is quick, or if
        `minimal_conflict` is set.
        """
        budget, columns = open_ended_budget(time_limit, memory_limit), self._problem.columns
        problem = replace(self._problem, columns=[*columns], rows=[*self._problem.rows])
        try:
            answer = solve(problem, budget, Request(certificate, [self._path], minimal_conflict))
        except (LimitError, _optimize.Interrupted) as stop:
            stop.partial = Result(cast(Answer, stop.partial), columns)
            raise
        result, outcome = Result(answer, columns), answer.outcome
        if outcome.status == "infeasible":
            refusal = Infeasible("model", why_infeasible(problem, outcome), result.conflict)
            refusal.conflict_is_minimal = outcome.conflict_is_minimal
            if result.eased:
                refusal.eased, refusal.solved_model = result.eased, result.solved_model
            raise refusal
        if outcome.status == "unbounded":
            error = Unbounded("there are solutions, but the objective improves without end")
            error.point, error.direction = result.values, by_column(problem, outcome.direction)
            error.eased = result.eased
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
        return verify_file(
            self._as_read(), certificate, open_ended_budget(time_limit, memory_limit)
        )

    def __repr__(self) -> str:
        return f"<Model of {len(self._variables):,} variables and {len(self._row_names):,} rows>"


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
