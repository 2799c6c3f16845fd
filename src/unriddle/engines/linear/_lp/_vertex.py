"""A basis in exact arithmetic: its point, its prices, and what they prove.

Variables are the columns, and after them each row's sum. Vectors hold only what is not zero, as
numerators over one denominator.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from unriddle._base.limits import Budget
from unriddle.engines.linear._algebra._exact_solve import ExactFactors
from unriddle.engines.linear._problem import Number, Vector, cleared
from unriddle.engines.linear._program import (
    Form,
    Program,
    Side,
    least_sum,
    ratio,
    transposed,
    weighted_sum,
)

AT_LOWER, BASIC, AT_UPPER = 0, 1, 2  # as HiGHS numbers them


class Guess(NamedTuple):
    """How a simplex method in rounded numbers ended. Nothing in it is trusted."""

    places: bytes  # of each variable
    short: Form | None = None  # a sum of basic variables that cannot rise to what their bounds ask
    endless: Form | None = None  # a non-basic variable that can rise or fall for ever


@dataclass
class Vertex:
    """How a linear program ends.

    The rows, each times its dual, and the columns' bounds add up to the optimum's bound or, if it
    is infeasible, to a contradiction. A positive dual takes a row's lower side.
    """

    status: Literal["optimal", "infeasible", "unbounded"]
    places: bytes
    point: Vector = field(default_factory=lambda: Vector({}))
    cost: Number = 0
    duals: Vector = field(default_factory=lambda: Vector({}))
    direction: Form = field(default_factory=dict)


class Matrix:
    """A program's coefficients, by row and by column."""

    def __init__(self, rows: list[Form], width: int) -> None:
        self.rows, self.width = rows, width

    @cached_property
    def columns(self) -> list[Form]:
        return transposed(self.rows, self.width)


class ExactBasis:
    """The guessed basis, less whatever makes it singular."""

    def __init__(self, program: Program, matrix: Matrix, guess: Guess, budget: Budget) -> None:
        self._costs, self._matrix, self._guess = program.costs, matrix, guess
        self.lower, self.upper = variable_bounds(program)
        width, places = matrix.width, bytearray(guess.places)
        tight = {at: row for at, row in enumerate(matrix.rows) if places[width + at] != BASIC}
        wanted = [column for column in range(width) if places[column] == BASIC]
        self._factors = ExactFactors(tight, wanted, budget)
        for row in tight.keys() - self._factors.rows:
            places[width + row] = BASIC
        for column in set(wanted).difference(self._factors.columns):
            places[column] = AT_LOWER
        self.places = bytes(places)

    def verdict(self) -> Vertex | None:
        """Return how the program ends, if this basis shows it."""
        _, short, endless = self._guess
        if short and (ray := self._farkas_ray(short)):
            return Vertex("infeasible", self.places, duals=Vector(ray))
        if self.shortfalls:
            return None
        point = self.point()
        if endless and (direction := self._falling_ray(endless)):
            return Vertex("unbounded", self.places, point, direction=direction)
        if self.gains:
            return None
        cost = sum(self._costs.get(at, 0) * each for at, each in point.numerators.items())
        return Vertex("optimal", self.places, point, ratio(cost, point.denominator), self.duals())

    def point(self) -> Vector:
        (values, denominator), width = self.values, self._matrix.width
        return Vector({at: each for at, each in values.items() if at < width}, denominator)

    def duals(self) -> Vector:
        (prices, denominator), width = self.prices, self._matrix.width
        return Vector({at - width: each for at, each in prices.items() if at >= width}, denominator)

    def resting(self, variable: int) -> Number:
        lower, upper = self.lower[variable], self.upper[variable]
        high = upper is not None and (lower is None or self.places[variable] == AT_UPPER)
        return (upper if high else lower) or 0

    @cached_property
    def values(self) -> tuple[Form, int]:
        ends = enumerate(zip(self.places, self.lower, self.upper, strict=True))
        away = (at for at, (place, low, high) in ends if place != BASIC and (low or high))
        return self._extended({at: value for at in away if (value := self.resting(at))})

    @cached_property
    def prices(self) -> tuple[Form, int]:
        return self._in_non_basic(self._costs)

    @cached_property
    def shortfalls(self) -> dict[int, Number]:
        """By how much each variable that is out of bounds must rise, times the denominator."""
        (values, denominator), found = self.values, {}
        for at in (at for at, place in enumerate(self.places) if place == BASIC):
            value, low, high = values.get(at, 0), self.lower[at], self.upper[at]
            if low is not None and value * low.denominator < low.numerator * denominator:
                found[at] = low * denominator - value
            elif high is not None and value * high.denominator > high.numerator * denominator:
                found[at] = high * denominator - value
        return found

    @cached_property
    def gains(self) -> Form:
        """The prices of the variables that could move so as to lower the cost."""
        return {
            at: price
            for at, price in self.prices[0].items()
            if self.resting(at) != (self.lower if price > 0 else self.upper)[at]
        }

    def _extended(self, given: dict[int, Number]) -> tuple[Form, int]:
        """Return all variables, from the non-basic ones."""
        (whole, common), (width, columns) = (
            cleared(given),
            (self._matrix.width, self._matrix.columns),
        )
        values = {at: value for at, value in whole.items() if at < width}
        sums = weighted_sum(columns, values)
        targets = {row: whole.get(width + row, 0) - sums.get(row, 0) for row in self._factors.rows}
        basic, denominator = self._factors.solve(targets)
        values = {at: value * denominator for at, value in whole.items()} | basic
        more, places = weighted_sum(columns, basic), self.places
        for row in sums.keys() | more.keys():
            if places[width + row] == BASIC:
                values[width + row] = sums.get(row, 0) * denominator + more.get(row, 0)
        return values, common * denominator

    def _in_non_basic(self, form: Form) -> tuple[Form, int]:
        """Return a form over the columns in terms of the non-basic variables."""
        duals, denominator = self._factors.solve(form, transposed=True)
        prices = weighted_sum(self._matrix.rows, {row: -dual for row, dual in duals.items()})
        for column, entry in form.items():
            prices[column] = prices.get(column, 0) + entry * denominator
        prices |= {self._matrix.width + row: dual for row, dual in duals.items()}
        return {at: price for at, price in prices.items() if price}, denominator

    def _farkas_ray(self, short: Form) -> Form | None:
        """Return the rows' weights, if a sum of basic variables cannot reach its bounds."""
        width = self._matrix.width
        sums = {at - width: way for at, way in short.items() if at >= width}
        form = weighted_sum(self._matrix.rows, sums)
        form |= {at: form.get(at, 0) + way for at, way in short.items() if at < width}
        rates, denominator = self._in_non_basic(form)
        zero = {at: -rate for at, rate in rates.items()}  # a sum of variables that is always 0
        zero |= {at: zero.get(at, 0) + way * denominator for at, way in short.items()}
        least = least_sum(zero, self.lower, self.upper)
        if least is None or least <= 0:
            return None
        return {at - width: weight for at, weight in zero.items() if at >= width and weight}

    def _falling_ray(self, endless: Form) -> Form | None:
        if any(self.places[at] == BASIC for at in endless):
            return None
        rates = {at: rate for at, rate in self._extended(dict(endless))[0].items() if rate}
        blocks = ((self.upper if rate > 0 else self.lower)[at] for at, rate in rates.items())
        falls = sum(self._costs.get(at, 0) * rate for at, rate in rates.items()) < 0
        if not falls or any(side is not None for side in blocks):
            return None
        return {at: rate for at, rate in rates.items() if at < self._matrix.width}


def variable_bounds(program: Program) -> tuple[list[Side], list[Side]]:
    rows = program.rows
    return program.lower + [row.lower for row in rows], program.upper + [row.upper for row in rows]
