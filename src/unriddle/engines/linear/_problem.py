"""The one form that every model takes, whatever it was read from, and what solving it yields.

All numbers are exact. None stands for a missing bound.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import compress, count
from math import lcm
from numbers import Rational
from operator import is_not
from typing import Any, Literal, NamedTuple

from unriddle._base.errors import InputError
from unriddle._base.limits import Budget

Number = int | Fraction
Terms = dict[int, Number]  # a coefficient by column, and never zero
Status = Literal["optimal", "infeasible", "unbounded", "unknown"]


class Column(NamedTuple):
    name: str
    lower: Number | None = 0
    upper: Number | None = None
    integer: bool = False

    @property
    def is_binary(self) -> bool:
        _, lower, upper, integer = self
        is_whole = integer or lower == upper in (0, 1)
        return is_whole and lower is not None and upper is not None and lower > -1 and upper < 2

    def with_zero(self) -> "Column":
        """Return it with bounds that take in 0."""
        name, lower, upper, integer = self
        return Column(name, lower and min(lower, 0), upper and max(upper, 0), integer)


class Row(NamedTuple):
    """lower <= terms . x <= upper"""

    name: str
    terms: Terms
    lower: Number | None
    upper: Number | None


class Switch(NamedTuple):
    """An indicator constraint's row need hold only if this binary column has this value."""

    column: int
    value: int = 1


class OrderedSet(NamedTuple):
    """SOS1 or SOS2: all of the columns are 0, but for at most `size` neighbours."""

    name: str
    size: int
    weights: dict[int, Number]  # by column, in the set's order

    def strays(self, values: list[Number]) -> list[int]:
        """Return the columns outside the neighbours that are greatest in size."""
        order, size = [*self.weights], self.size
        sizes = [magnitude(values[at]) for at in order]
        first = max(range(len(order)), key=lambda at: sum(sizes[at : at + size]), default=0)
        return order[:first] + order[first + size :]


@dataclass
class Conditions:
    """What a problem asks beyond rows, bounds and integers. False if that is nothing."""

    switches: dict[str, Switch] = field(default_factory=dict)  # by the name of one of the rows
    sets: list[OrderedSet] = field(default_factory=list)
    semicontinuous: set[int] = field(default_factory=set)  # columns that are 0 or within bounds

    def __bool__(self) -> bool:
        return bool(self.switches or self.sets or self.semicontinuous)

    def refuse(self, what: str) -> None:
        """Raise InputError if there are any, since `what` cannot state them."""
        kinds = ["indicator constraints"] * bool(self.switches)
        kinds += sorted({f"SOS{each.size} constraints" for each in self.sets})
        kinds += ["semi-continuous variables"] * bool(self.semicontinuous)
        if kinds:
            raise InputError(f"{what} cannot state the model's {' or '.join(kinds)}")

    def applies(self, row: Row, values: list[Number]) -> bool:
        switch = self.switches.get(row.name)
        return switch is None or values[switch.column] == switch.value


@dataclass
class Problem:
    """Make `costs` . x + `constant` least, or greatest, within the rows and the columns' bounds."""

    columns: list[Column] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    costs: Terms = field(default_factory=dict)
    constant: Number = 0
    maximize: bool = False
    conditions: Conditions = field(default_factory=Conditions)

    @property
    def is_discrete(self) -> bool:
        """Whether it takes a search, and not just a linear program."""
        return bool(self.conditions) or any(column.integer for column in self.columns)

    def copy(self) -> "Problem":
        """Return one that does not change when this one is edited."""
        old = self.conditions
        conditions = Conditions({**old.switches}, [*old.sets], {*old.semicontinuous})
        columns, rows, costs = [*self.columns], [*self.rows], {**self.costs}
        return Problem(columns, rows, costs, self.constant, self.maximize, conditions)

    def relaxed(self) -> "Problem":
        """Return the problem without conditions that has this one's solutions, and more."""
        if not self.conditions:
            return self
        columns, off = [*self.columns], self.conditions.switches
        for at in self.conditions.semicontinuous:
            columns[at] = columns[at].with_zero()
        rows = [Row(*row[:2], None, None) if row.name in off else row for row in self.rows]
        return replace(self, columns=columns, rows=rows, conditions=Conditions())

    def decided(self, values: list[Number]) -> "Problem":
        """Return the problem with each condition met in the way that these values are nearest.

        It has no conditions, and its solutions are this one's too. Rows keep their numbers: one
        that is switched off has no sides.
        """
        if not (conditions := self.conditions):
            return self
        columns = [*self.columns]
        fixed = {at: round(values[at]) for at, _ in conditions.switches.values()}
        zeros = {at for each in conditions.sets for at in each.strays(values)}
        for at in conditions.semicontinuous:
            (name, lower, upper, integer), value = columns[at], values[at]
            if not within(0, lower, upper) and (
                fixed.get(at) == 0
                or at in zeros
                or ((lower or 0) > 0 and 2 * value < (lower or 0))
                or ((upper or 0) < 0 and 2 * value > (upper or 0))
                or not value
            ):
                columns[at] = Column(name, 0, 0, integer)
        for at, value in (*fixed.items(), *((at, 0) for at in zeros)):
            name, lower, upper, integer = columns[at]  # a value out of bounds leaves it empty
            lower = value if lower is None else max(lower, value)
            columns[at] = Column(
                name, lower, value if upper is None else min(upper, value), integer
            )
        off = {name for name, (at, value) in conditions.switches.items() if fixed[at] != value}
        rows = [Row(*row[:2], None, None) if row.name in off else row for row in self.rows]
        return replace(self, columns=columns, rows=rows, conditions=Conditions())

    def objective(self, values: list[Number]) -> Number:
        return dot(self.costs, values) + self.constant

    def admits(self, values: list[Number]) -> bool:
        """Tell whether the values are a solution."""
        if self.conditions:
            return self.decided(values).admits(values)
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
    # If a linear program is infeasible: weights on its rows that, with the columns' bounds, add up
    # to a contradiction. A positive one takes the row's lower side.
    farkas: list[Number] | None = None
    # With the duals: of each column and then each row, 1 if it is basic, or 0 or 2 for its bound.
    basis: bytes | None = None
    nodes: int = 0


def changed(new: Sequence[object], old: Sequence[object]) -> list[int]:
    """Return the places at which `new` differs from `old`, and perhaps more."""
    return [] if new == old else replaced(new, old)


def replaced(new: Sequence[object], old: Sequence[object]) -> list[int]:
    """Return the places in `new` that do not hold the very same object in `old`."""
    return [*compress(count(), map(is_not, new, old)), *range(len(old), len(new))]


def dot(terms: Mapping[int, Number], values: list[Number]) -> Number:
    return sum(weight * value for column, weight in terms.items() if (value := values[column]))


def within(value: Number, lower: Number | None, upper: Number | None) -> bool:
    return (lower is None or lower <= value) and (upper is None or value <= upper)


def magnitude(value: Number) -> Number:
    return value if value > 0 else -value


def simplest(value: Number) -> Number:
    """Return a whole number as an int."""
    return value.numerator if value.denominator == 1 else value


class Vector(NamedTuple):
    """Numerators by place over one positive denominator. Long fractions are slow to reduce."""

    numerators: dict[int, Any]
    denominator: int = 1

    def listed(self, length: int, budget: Budget | None = None) -> list[Number]:
        """Return each number in lowest terms."""
        numbers: list[Number] = [0] * length
        below, reduced = self.denominator, dict[Any, Number]()  # many are alike
        divide = Fraction if below.bit_length() < 2000 else _long_fraction
        for at, above in self.numerators.items():
            if (number := reduced.get(above)) is None:
                if budget and divide is _long_fraction:
                    budget.check()
                number = reduced[above] = divide(above, below) if above % below else above // below
            numbers[at] = number
        return numbers


def _long_fraction(above: Number, below: int) -> Fraction:
    """Reduce by FLINT, which is far quicker. Fraction copies a Rational's parts as they are."""
    from flint import fmpq

    reduced = fmpq(above.numerator, above.denominator * below)
    return Fraction(_Reduced(int(reduced.p), int(reduced.q)))  # type: ignore[call-overload, no-any-return]


@Rational.register
class _Reduced(NamedTuple):
    numerator: int
    denominator: int


def cleared(
    terms: Mapping[int, Number], budget: Budget | None = None
) -> tuple[dict[int, int], int]:
    """Return the terms times the least multiple that makes them whole, and that multiple."""
    if set(map(type, terms.values())) <= {int}:
        return terms, 1  # type: ignore[return-value]
    ratios, multiple = [value.as_integer_ratio() for value in terms.values()], 1
    for below in {below for _, below in ratios}:
        multiple = lcm(multiple, below)
        if budget:
            size = len(ratios) * multiple.bit_length() // 7
            budget.hold(6 * size, "a row in whole numbers")  # a solve holds about six copies
    wholes = [above * (multiple // below) for above, below in ratios]
    return dict(zip(terms, wholes, strict=True)), multiple
