"""An answer, by the names of a model's rows and variables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING

from unriddle._base.errors import InputError, printable
from unriddle._base.limits import Budget
from unriddle._base.options import open_ended_budget
from unriddle.engines.linear._analysis import _explanation
from unriddle.engines.linear._analysis._easing import Answer
from unriddle.engines.linear._api._expressions import Expression, expression
from unriddle.engines.linear._floats import centre
from unriddle.engines.linear._numbers import as_text
from unriddle.engines.linear._problem import Column, Number, Outcome, Problem, Row, dot, simplest
from unriddle.engines.linear._results import Contradiction, Eased, Ranges

if TYPE_CHECKING:
    from unriddle.engines.linear._api._model import Model

_SHOWN_NAMES = 10


class Result:
    """A solution, and what is proved about it. Index it by a variable, its name or an expression.

    `status` is "optimal", "infeasible", "unbounded", or "unknown" if the search stopped early.
    `objective` is the best value found, and no solution is better than `bound`. `conflict` names
    rows that cannot all hold, of which none is spare if `conflict_is_minimal`. `eased` is None,
    unless the answer hangs on the last digits of computed floats.

    Numbers are ints or Fractions, and what is not known is None. Only the optimum of a model
    without integers has duals, reduced costs, a basis and ranges.
    """

    def __init__(self, answer: Answer, owner: list[Column]) -> None:
        problem, outcome = answer.problem, answer.outcome
        self._answer, self._outcome, self._owner = answer, outcome, owner
        self.status = outcome.status
        self.objective = None if outcome.objective is None else simplest(outcome.objective)
        self.bound = None if outcome.bound is None else simplest(outcome.bound)
        self.conflict = conflict_names(problem, outcome)
        self.conflict_is_minimal = None if self.conflict is None else outcome.conflict_is_minimal
        self.eased = easing(answer)

    @cached_property
    def slacks(self) -> dict[str, Number | None] | None:
        """Each row's distance from its nearer side."""
        return _explanation.slacks(self._answer.problem, self._outcome)

    @cached_property
    def basis(self) -> dict[str, dict[str, str]] | None:
        """The state of each of the "variables" and "rows": basic, lower, upper or free."""
        return _explanation.basis(self._answer.variant.problem, self._answer.proved)

    @cached_property
    def contradiction(self) -> Contradiction | None:
        """The multipliers that add the conflict up to a falsehood, if it needs no integrality."""
        answer = self._answer
        if answer.variant.shifts:
            return _explanation.contradiction(answer.variant.problem, answer.proved)
        return _explanation.contradiction(answer.problem, self._outcome)

    @cached_property
    def conflict_bounds(self) -> dict[str, _explanation.Range] | None:
        """The bounds that take part in the conflict, with None for one that does not."""
        return _explanation.conflict_bounds(self._answer.problem, self._outcome, self.contradiction)

    def ranges(self, *, time_limit: float | None = None, memory_limit: int | None = None) -> Ranges:
        """Return how far each cost and side can move, alone, while the basis stays optimal.

        This takes about one exact solve of a linear system for each row.
        """
        budget, answer = self._budget(time_limit, memory_limit), self._answer
        if (found := _explanation.ranges(answer.variant.problem, answer.proved, budget)) is None:
            raise InputError("only a linear program has ranges; fix the integers, and solve again")
        return found

    @cached_property
    def values(self) -> dict[str, Number] | None:
        """Each variable's value, by name."""
        return by_column(self._answer.problem, self._outcome.values)

    @cached_property
    def duals(self) -> dict[str, Number] | None:
        """By row, the objective's change for each unit that the binding side rises."""
        return by_row(self._answer.problem, self._outcome.duals)

    @cached_property
    def reduced_costs(self) -> dict[str, Number] | None:
        """By variable, the objective's change for each unit that the binding bound rises."""
        return by_column(self._answer.problem, self._outcome.reduced_costs)

    @property
    def solved_model(self) -> "Model":
        """The model for which this answer is exact, and which a certificate is about."""
        from unriddle.engines.linear._api._model import Model

        return Model._of(self._answer.variant.problem)

    def __getitem__(self, key: Expression | str) -> Number:
        values = self._outcome.values
        if values is None:
            raise LookupError("no solution was found")
        if isinstance(key, str):
            return (self.values or {})[key]
        key = expression(key)
        key._require_of(self._owner)
        terms = key._terms()
        if max(terms, default=-1) >= len(values):
            raise KeyError(f"{key} was added to the model after this result")
        return simplest(centre(dot(terms, values) + key._constant))

    __iter__ = None  # or Python would iterate by __getitem__(0), __getitem__(1)... for ever

    def solutions(
        self, *, time_limit: float | None = 0, memory_limit: int | None = None
    ) -> Iterator["Result"]:
        """Yield an optimal solution for each optimal assignment of the integer variables, lazily.

        If `count` is infinite, the solutions yielded lie along one line. The time limit includes
        the caller's time between solutions, so by default there is none.
        """
        from unriddle.engines.linear._analysis import _optima

        budget, answer = self._budget(time_limit, memory_limit), self._answer
        return (
            Result(replace(answer, proved=replace(answer.proved, values=values)), self._owner)
            for values in _optima.optimal_solutions(answer.variant.problem, answer.proved, budget)
        )

    def count(
        self, *, time_limit: float | None = None, memory_limit: int | None = None
    ) -> int | float:
        """Return how many `solutions` there are, or `math.inf`."""
        from unriddle.engines.linear._analysis import _optima

        budget = self._budget(time_limit, memory_limit)
        solved = self._answer.variant.problem, self._answer.proved
        if _optima.endless_ray(*solved, budget):
            return inf
        return _optima.count_optimal(*solved, budget)

    def _budget(self, time_limit: float | None, memory_limit: int | None) -> Budget:
        if self.status != "optimal":
            raise InputError("this result is not a proved optimum")
        return open_ended_budget(time_limit, memory_limit)

    def __repr__(self) -> str:
        objective, bound = (None if n is None else as_text(n) for n in (self.objective, self.bound))
        proved = "" if self.status == "optimal" else f", bound {bound}"
        eased = ", eased" * bool(self.eased)
        return f"<Result: {self.status}, objective {objective}{proved}{eased}>"


def easing(answer: Answer) -> Eased | None:
    if not answer.is_eased:
        return None

    def named(items: Sequence[Column | Row], amounts: Mapping[int, Number]) -> dict[str, Number]:
        return {items[at].name: simplest(amounts[at]) for at in sorted(amounts)}

    problem = answer.problem
    return Eased(
        named(problem.rows, answer.eased_rows),
        named(problem.columns, answer.eased_bounds),
        named(problem.columns, answer.variant.penalties),
    )


def by_column(problem: Problem, numbers: list[Number] | None) -> dict[str, Number] | None:
    return _by_name(problem.columns, numbers)


def by_row(problem: Problem, numbers: list[Number] | None) -> dict[str, Number] | None:
    return _by_name(problem.rows, numbers)


def _by_name(
    named: Sequence[Column | Row], numbers: list[Number] | None
) -> dict[str, Number] | None:
    if numbers is None:
        return None
    return {
        each.name: n if type(n) is int else simplest(n)
        for each, n in zip(named, numbers, strict=True)
    }


def conflict_names(problem: Problem, outcome: Outcome) -> list[str] | None:
    conflict = outcome.conflict
    return None if conflict is None else [problem.rows[at].name for at in conflict]


def why_infeasible(problem: Problem, outcome: Outcome) -> str:
    if names := conflict_names(problem, outcome):
        what = "this row cannot hold" if len(names) == 1 else "these rows cannot all hold"
        return f"no solution: {what}: {_listed(names)}"
    if empty := [column.name for column in empty_columns(problem)]:
        return f"no solution: no value is within the bounds of {_listed(empty)}"
    return "no solution" + ": the bounds break an ordered set" * bool(problem.conditions.sets)


def empty_columns(problem: Problem) -> list[Column]:
    """Return the variables whose own bounds leave them no value."""
    return [
        Column(name, lower, upper, integer)
        for name, lower, upper, integer in problem.relaxed().columns
        if lower is not None and upper is not None and lower > (upper // 1 if integer else upper)
    ]


def _listed(names: list[str]) -> str:
    more = len(names) - _SHOWN_NAMES
    return ", ".join(map(printable, names[:_SHOWN_NAMES])) + f" and {more:,} more" * (more > 0)
