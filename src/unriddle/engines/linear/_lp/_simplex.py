"""The revised simplex method in exact arithmetic, from any basis.

Variables are the columns, and after them each row's sum. From a basis that floating point found,
it usually has only to confirm the answer. Otherwise dual steps reach a feasible basis, and primal
steps an optimal one. Bland's rule takes over when steps stall, so it always ends.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import lcm
from operator import mul
from typing import Literal, NamedTuple

from unriddle._base.limits import Budget
from unriddle.engines.linear._lp._lifting import Factors, Solved
from unriddle.engines.linear._lp._program import Form, Program, ratio, weighted_sum
from unriddle.engines.linear._problem import Number

AT_LOWER, BASIC, AT_UPPER = 0, 1, 2  # as HiGHS numbers them
_PATIENCE = 30  # steps without progress, before Bland's rule


class Start(NamedTuple):
    """A guess at the final basis. Nothing in it is trusted."""

    places: Sequence[int] = ()  # of each variable
    suspect: int = -1  # a basic variable that seems unable to reach its bounds


@dataclass
class Vertex:
    """How a linear program ends.

    The rows, each times its `duals` over `scale`, and the columns' bounds add up to the optimum's
    bound or, if it is infeasible, to a contradiction. A positive dual takes a row's lower side.
    """

    status: Literal["optimal", "infeasible", "unbounded"]
    values: list[Number] = field(default_factory=list)
    cost: Number = 0
    duals: Form = field(default_factory=dict)
    scale: int = 1
    direction: list[int] = field(default_factory=list)


def solve_exactly(program: Program, start: Start, budget: Budget) -> Vertex:
    """Solve the program without its integrality. No lower bound may pass its upper bound."""
    simplex = _Simplex(program, start.places, budget)
    return simplex.reach_feasibility(start.suspect) or simplex.reach_optimum()


class _Simplex:
    def __init__(self, program: Program, places: Sequence[int], budget: Budget) -> None:
        self._costs, self._rows, self._budget = program.costs, program.rows, budget
        self._width = len(program.lower)
        self._lower = program.lower + [row.lower for row in program.rows]
        self._upper = program.upper + [row.upper for row in program.rows]
        # Rows that were scaled up to be whole must not look more urgent for it.
        self._bits = [0] * self._width + [
            max(map(abs, row.terms.values()), default=0).bit_length() for row in program.rows
        ]
        self._resting: dict[int, Number] = {}  # the non-basic variables' values
        if len(places) != len(self._lower):
            places = [AT_LOWER] * self._width + [BASIC] * len(program.rows)
        for variable, place in enumerate(places):
            if place != BASIC:
                self._rest(variable, at_upper=place == AT_UPPER)
        self._factorise()

    def _rest(self, variable: int, *, at_upper: bool) -> None:
        lower, upper = self._lower[variable], self._upper[variable]
        value = upper if upper is not None and (at_upper or lower is None) else lower
        self._resting[variable] = value or 0

    def _factorise(self) -> None:
        """Factorise the basis, less whatever makes it singular, and find every variable's value."""
        width, resting = self._width, self._resting
        tight = {
            variable - width: {
                column: entry
                for column, entry in self._rows[variable - width].terms.items()
                if column not in resting
            }
            for variable in resting
            if variable >= width
        }
        self._factors = Factors(tight, self._budget)
        for row in tight.keys() - self._factors.rows:
            del resting[width + row]
        for column in range(width):
            if column not in resting and column not in self._factors.columns:
                self._rest(column, at_upper=False)
        self._values, self._denominator = self._extend(resting)

    def _extend(self, given: dict[int, Number]) -> tuple[list[int], int]:
        """Return all variables over one denominator, from the non-basic ones that are not zero."""
        common = lcm(*{value.denominator for value in given.values()})
        values = [0] * len(self._lower)
        for variable, value in given.items():
            values[variable] = value.numerator * (common // value.denominator)
        basic, denominator = self._factors.solve(
            {
                row: values[self._width + row] - _sum(self._rows[row].terms, values)
                for row in self._factors.rows
            }
        )
        if denominator > 1:
            values = [value * denominator for value in values]
        for column, value in basic.items():
            values[column] = value
        for row, constraint in enumerate(self._rows):
            if row not in self._factors.rows:
                values[self._width + row] = _sum(constraint.terms, values)
        return values, common * denominator

    def _prices(self, form: Form) -> Solved:
        """Return a form over the columns in terms of the non-basic variables."""
        duals, denominator = self._factors.solve_transposed(form)
        duals = {row: dual for row, dual in duals.items() if dual}
        prices = {column: entry * denominator for column, entry in form.items()}
        for column, entry in weighted_sum(self._rows, duals).items():
            prices[column] = prices.get(column, 0) - entry
        prices |= {self._width + row: dual for row, dual in duals.items()}
        return Solved({variable: price for variable, price in prices.items() if price}, denominator)

    def _form(self, weights: Form) -> Form:
        """Return a sum of variables as a form over the columns."""
        width = self._width
        rows = {variable - width: each for variable, each in weights.items() if variable >= width}
        form = weighted_sum(self._rows, rows)
        for column in weights.keys() & range(width):
            form[column] = form.get(column, 0) + weights[column]
        return form

    def _may_move(self, variable: int, way: int) -> bool:
        """Tell whether a non-basic variable has room to rise, or for a negative `way` to fall."""
        return self._resting[variable] != (self._upper if way > 0 else self._lower)[variable]

    def _shortfalls(self) -> Iterator[tuple[int, int]]:
        """Yield each variable that is out of bounds, and about how far it must rise."""
        denominator = self._denominator
        for variable, value in enumerate(self._values):
            if variable not in self._resting:
                for way, side in (1, self._lower[variable]), (-1, self._upper[variable]):
                    if side is not None:
                        gap = side.numerator * denominator - value * side.denominator
                        if gap * way > 0:
                            yield variable, way * (abs(gap) // side.denominator + 1)

    def _most_urgent(self, amounts: Form, sign: int, *, bland: bool) -> int:
        if bland:
            return min(amounts)
        return max(amounts, key=lambda at: amounts[at].bit_length() + sign * self._bits[at])

    def _exchange(self, entering: int, leaving: int, *, at_upper: bool) -> None:
        del self._resting[entering]
        self._rest(leaving, at_upper=at_upper)
        self._factorise()

    def reach_feasibility(self, suspect: int) -> Vertex | None:
        """Take dual steps until every variable is within bounds, or return why one cannot be."""
        costs, stalled = None, 0
        while shortfalls := dict(self._shortfalls()):
            bland = stalled > _PATIENCE
            leaving = (
                suspect if suspect in shortfalls else self._most_urgent(shortfalls, -1, bland=bland)
            )
            way, suspect = 1 if shortfalls[leaving] > 0 else -1, -1
            rates, denominator = self._prices(self._form({leaving: way}))
            helpful = [
                variable for variable, rate in rates.items() if self._may_move(variable, rate)
            ]
            if not helpful:
                weights = {variable: -rate for variable, rate in rates.items()}
                return Vertex(
                    "infeasible", duals=self._of_rows(weights | {leaving: way * denominator})
                )
            if costs is None:  # the nearest costs for which this basis is dual feasible
                prices = self._prices(self._costs).numerators
                costs = self._form(
                    {at: price for at, price in prices.items() if not self._may_move(at, -price)}
                )
            prices = self._prices(costs).numerators
            loss, _, entering = min(
                (
                    Fraction(abs(prices.get(at, 0)), abs(rates[at])),
                    0 if bland else -abs(rates[at]),
                    at,
                )
                for at in helpful
            )
            stalled = 0 if loss else stalled + 1
            self._exchange(entering, leaving, at_upper=way < 0)
        return None

    def reach_optimum(self) -> Vertex:
        """Take primal steps from a feasible basis."""
        stalled = 0
        while True:
            prices, scale = self._prices(self._costs)
            gains = {at: price for at, price in prices.items() if self._may_move(at, -price)}
            if not gains:
                cost = ratio(_sum(self._costs, self._values), self._denominator)
                return Vertex("optimal", self._point(), cost, self._of_rows(prices), scale)
            entering = self._most_urgent(gains, 1, bland=stalled > _PATIENCE)
            direction, _ = self._extend({entering: -1 if gains[entering] > 0 else 1})
            blocked = min(self._blocks(direction), default=None)
            if blocked is None:
                return Vertex("unbounded", self._point(), direction=direction[: self._width])
            length, leaving = blocked
            stalled = 0 if length else stalled + 1
            self._exchange(entering, leaving, at_upper=direction[leaving] > 0)

    def _blocks(self, direction: list[int]) -> Iterator[tuple[Fraction, int]]:
        """Yield how far along the direction each variable meets a bound."""
        for variable, rate in enumerate(direction):
            side = (self._upper if rate > 0 else self._lower)[variable]
            if rate and side is not None:
                yield Fraction(side * self._denominator - self._values[variable], rate), variable

    def _point(self) -> list[Number]:
        return [value and ratio(value, self._denominator) for value in self._values[: self._width]]

    def _of_rows(self, weights: Form) -> Form:
        return {at - self._width: weight for at, weight in weights.items() if at >= self._width}


def _sum(terms: Form, values: list[int]) -> int:
    total: int = sum(map(mul, terms.values(), map(values.__getitem__, terms)))
    return total
