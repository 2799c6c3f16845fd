"""The handle by which a model's row is read and changed."""

from typing import Any

from unriddle._base.errors import InputError, printable
from unriddle.engines.linear import _problem
from unriddle.engines.linear._api._expressions import (
    Constraint,
    Expression,
    Limited,
    Scalar,
    Variable,
    as_given,
    index_of,
)
from unriddle.engines.linear._numbers import exact
from unriddle.engines.linear._problem import Number, Problem


class Row(Limited):
    """A model's row, which says that `lower` <= `expression` <= `upper`.

    Its sides can be read and set. Index it by a variable, to read or set a coefficient.
    """

    __slots__ = ("_index", "_name", "_problem", "_was_bool")

    def __init__(self, problem: Problem, index: int) -> None:
        self._problem, self._name = problem, problem.rows[index].name
        self._index: int | None = index  # None once it is removed
        self._was_bool = False

    @property
    def name(self) -> str:
        return self._name

    def _place(self) -> tuple[list[Any], int]:
        if self._index is None:
            raise InputError(f"the row '{printable(self.name, 40)}' was removed from its model")
        return self._problem.rows, self._index

    @property
    def expression(self) -> Expression:
        """Its terms. Any constant was moved to the sides."""
        return Expression(self._problem.columns, [*self._stored().terms.items()], 0)

    def __getitem__(self, variable: Variable) -> Number | float:
        return as_given(self._stored().terms.get(index_of(variable, self._problem), 0))

    def __setitem__(self, variable: Variable, coefficient: Scalar) -> None:
        rows, at = self._place()
        rows[at] = self._with(
            index_of(variable, self._problem), exact(coefficient, "a coefficient")
        )

    __iter__ = None  # or Python would iterate by __getitem__(0), __getitem__(1)...

    def _with(self, column: int, coefficient: Number) -> _problem.Row:
        name, terms, lower, upper = self._stored()
        if self._was_bool:
            raise InputError(
                f"the row '{printable(name, 40)}' had no variable, so Python made a bool of it and "
                "its side is lost; make an empty row with model.row(name, lower, upper)"
            )
        terms = terms | {column: coefficient}  # earlier results and the solver hold the old ones
        if not coefficient:
            del terms[column]
        return _problem.Row(name, terms, lower, upper)

    def __repr__(self) -> str:
        if self._index is None:
            return f"<Row {self.name}, removed>"
        return f"<Row {self.name}: {Constraint(self.expression, *self._stored()[2:])}>"
