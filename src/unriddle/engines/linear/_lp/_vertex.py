"""A basis in exact arithmetic: its point, its prices, and what they prove.

Variables are the columns, and after them each row's sum. Vectors hold only what is not zero, as
numerators over one denominator.
"""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress, count
from typing import Literal, NamedTuple

from unriddle._base.limits import Budget
from unriddle.engines.linear._algebra._exact_solve import ExactFactors
from unriddle.engines.linear._problem import Number, Vector, changed, cleared, within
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
_IS_BASIC, _IS_NOT_BASIC = (bytes.maketrans(b"\0\1\2", each) for each in (b"\0\1\0", b"\1\0\1"))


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
        self.rows, self.width, self.entries = rows, width, sum(map(len, rows))
        self._factored: tuple[bytes, ExactFactors] | None = None

    @cached_property
    def columns(self) -> list[Form]:
        return transposed(self.rows, self.width)

    def factors(self, places: bytes, budget: Budget) -> ExactFactors:
        """Return those of the basic columns in the other rows. The last ones are kept."""
        is_basic = places.translate(_IS_BASIC)
        if not self._factored or self._factored[0] != is_basic:
            self._factored = None  # which frees their memory first
            tight = compress(enumerate(self.rows), places[self.width :].translate(_IS_NOT_BASIC))
            wanted = [*compress(range(self.width), is_basic)]
            self._factored = is_basic, ExactFactors(dict(tight), wanted, budget)
        return self._factored[1].under(budget)


class ExactBasis:
    """The guessed basis, less whatever makes it singular."""

    def __init__(self, program: Program, matrix: Matrix, guess: Guess, budget: Budget) -> None:
        self._costs, self._matrix, self._guess = program.costs, matrix, guess
        self.lower, self.upper = variable_bounds(program)
        self.places, self._budget = guess.places, budget
        self._factorise()

    def _factorise(self) -> None:
        width, places = self._matrix.width, self.places
        self._factors = factors = self._matrix.factors(places, self._budget)
        tight = len(places) - width - places.count(BASIC, width)
        if not len(factors.rows) == tight == places.count(BASIC, 0, width):
            mended = bytearray(places[:width].replace(bytes([BASIC]), bytes([AT_LOWER])))
            mended += bytes([BASIC]) * (len(places) - width)
            for row in factors.rows:
                mended[width + row] = places[width + row]
            for column in factors.columns:
                mended[column] = BASIC
            self.places = bytes(mended)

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
        cost = sum(each * point.numerators.get(at, 0) for at, each in self._costs.items())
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
        places, lower, upper = self.places, self.lower, self.upper
        away = (
            at
            for at in compress(count(), places.translate(_IS_NOT_BASIC))
            if lower[at] or (upper[at] and (places[at] == AT_UPPER or lower[at] is None))
        )
        return self._extended({at: value for at in away if (value := self.resting(at))})

    @cached_property
    def prices(self) -> tuple[Form, int]:
        return self._in_non_basic(self._costs)

    @cached_property
    def shortfalls(self) -> dict[int, Number]:
        """By how much each variable that is out of bounds must rise, times the denominator."""
        (values, denominator), found = self.values, {}
        for at in compress(count(), self.places.translate(_IS_BASIC)):
            value, low, high = values.get(at, 0), self.lower[at], self.upper[at]
            if not value and not low and (high is None or high >= 0):
                continue
            if low is not None and value * low.denominator < low.numerator * denominator:
                found[at] = low * denominator - value
            elif high is not None and value * high.denominator > high.numerator * denominator:
                found[at] = high * denominator - value
        return found

    @cached_property
    def gains(self) -> Form:
        """The prices of the variables that could move so as to lower the cost."""
        lower, upper, places = self.lower, self.upper, self.places
        return {
            at: price
            for at, price in self.prices[0].items()
            if (lower if price > 0 else upper)[at] is None
            or (
                (places[at] == AT_UPPER) == (price > 0)
                and lower[at] != upper[at]
                and self.resting(at) != (lower if price > 0 else upper)[at]
            )
        }

    def _extended(self, given: dict[int, Number]) -> tuple[Form, int]:
        """Return all variables, from the non-basic ones."""
        (whole, common), matrix, width = cleared(given), self._matrix, self._matrix.width
        values = {at: value for at, value in whole.items() if at < width}
        sums = weighted_sum(matrix.columns, values) if values else {}
        targets = {row: whole.get(width + row, 0) - sums.get(row, 0) for row in self._factors.rows}
        basic, denominator = self._factors.solve(targets)
        values = {at: value * denominator for at, value in whole.items()} | basic
        if len(matrix.rows) - len(targets) < len(basic) // 4:  # few rows are loose, so go by row
            for row in compress(count(), self.places[width:].translate(_IS_BASIC)):
                terms = matrix.rows[row].items()
                values[width + row] = sum(n * values[at] for at, n in terms if at in values)
        else:
            more = weighted_sum(matrix.columns, basic)
            for row in sums.keys() | more.keys():
                if self.places[width + row] == BASIC:
                    values[width + row] = sums.get(row, 0) * denominator + more.get(row, 0)
        return values, common * denominator

    def _in_non_basic(self, form: Form) -> tuple[Form, int]:
        """Return a form over the columns in terms of the non-basic variables."""
        duals, denominator = self._factors.solve(form, transposed=True)
        rows, width = self._matrix.rows, self._matrix.width
        rests = [0] * width
        for column, entry in form.items():
            rests[column] = entry * denominator
        for row, dual in duals.items():
            for column, entry in rows[row].items():
                rests[column] -= dual * entry
        prices = dict(compress(enumerate(rests), rests))
        return prices | {width + row: dual for row, dual in duals.items() if dual}, denominator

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


class SamePoint(ExactBasis):
    """A basis that may have the last optimum's point, as is usual after a small change.

    Its duals are then all that is left to find, and only the rows that have one are factorised.
    """

    def _factorise(self) -> None:
        pass

    def is_optimal(self, last: ExactBasis, priced: list[int]) -> bool:
        """`priced` is a guess at the rows whose duals are not 0."""
        (values, denominator), places, rows = last.values, self.places, self._matrix.rows
        moved = changed(places, last.places)
        for at in moved + changed(self.lower, last.lower) + changed(self.upper, last.upper):
            value = ratio(values.get(at, 0), denominator)
            if not within(value, self.lower[at], self.upper[at]) or (
                places[at] != BASIC and value != self.resting(at)
            ):
                return False
        tight = {row: rows[row] for row in priced}
        wanted = [at for at in set().union(*tight.values()) if places[at] == BASIC]
        self._factors = ExactFactors(tight, wanted, self._budget)
        self.values, self.shortfalls = last.values, {}
        return not self.gains and all(places[at] != BASIC for at in self.prices[0])


def variable_bounds(program: Program) -> tuple[list[Side], list[Side]]:
    rows = program.rows
    return program.lower + [row.lower for row in rows], program.upper + [row.upper for row in rows]
