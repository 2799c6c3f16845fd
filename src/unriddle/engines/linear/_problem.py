"""The one form that every model takes, whatever it was read from, and what solving it yields.

All numbers are exact. None stands for a missing bound.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple

Number = int | Fraction
Terms = dict[int, Number]  # a coefficient by column, and never zero
Status = Literal["optimal", "infeasible", "unbounded", "unknown"]


class Column(NamedTuple):
    name: str
    lower: Number | None = 0
    upper: Number | None = None
    integer: bool = False


class Row(NamedTuple):
    """lower <= terms . x <= upper"""

    name: str
    terms: Terms
    lower: Number | None
    upper: Number | None


@dataclass
class Problem:
    """Make `costs` . x + `constant` least, or greatest, within the rows and the columns' bounds."""

    columns: list[Column] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    costs: Terms = field(default_factory=dict)
    constant: Number = 0
    maximize: bool = False

    def objective(self, values: list[Number]) -> Number:
        return dot(self.costs, values) + self.constant

    def admits(self, values: list[Number]) -> bool:
        """Tell whether the values are a solution."""
        return all(
            within(value, column.lower, column.upper) and not (column.integer and value % 1)
            for column, value in zip(self.columns, values, strict=True)
        ) and all(within(dot(row.terms, values), row.lower, row.upper) for row in self.rows)


@dataclass
class Outcome:
    """What is proved about a problem. At a limit, the `partial` of the LimitError."""

    status: Status = "unknown"
    values: list[Number] | None = None  # the best solution found; if unbounded, any solution
    objective: Number | None = None  # of `values`, unless unbounded
    bound: Number | None = None  # no solution is better
    direction: list[Number] | None = None  # if unbounded: a step that can be added without end
    # For the optimum of a problem without integers: the objective's change for each unit that a
    # row's, or a column's, binding bound rises.
    duals: list[Number] | None = None
    reduced_costs: list[Number] | None = None
    conflict: list[int] | None = None  # if infeasible: rows that cannot all hold
    conflict_is_minimal: bool = False  # a limit may stop the search for spare rows
    nodes: int = 0


def dot(terms: Mapping[int, Number], values: list[Number]) -> Number:
    return sum(weight * value for column, weight in terms.items() if (value := values[column]))


def within(value: Number, lower: Number | None, upper: Number | None) -> bool:
    return (lower is None or lower <= value) and (upper is None or value <= upper)


def magnitude(value: Number) -> Number:
    return value if value > 0 else -value


def simplest(value: Number) -> Number:
    """Return a whole number as an int."""
    return value.numerator if value.denominator == 1 else value
