"""The primal simplex method in Decimals of any precision. It only steers.

While the basis is infeasible, the cost is the sum of what the variables lack. Pricing is Devex, and
Bland's rule takes over when steps stall. Vectors hold only what is not zero.
"""

from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext

from unriddle._base.limits import Budget
from unriddle.engines.linear._algebra._sparse_lu import SparseLU, Vector, overlap, subtract
from unriddle.engines.linear._lp._vertex import AT_LOWER, AT_UPPER, BASIC, Guess, variable_bounds
from unriddle.engines.linear._program import Program, Side, transposed

_MOST_UPDATES = 40
_PATIENCE = 200  # steps without progress, before Bland's rule
_ENTRY_BYTES = 300
_INFINITY = Decimal("Infinity")


def solve_precisely(
    program: Program,
    exponents: list[int],
    places: bytearray,
    digits: int,
    steps: int,
    budget: Budget,
) -> Guess | None:
    """Go on from a basis, which is changed in place. None if the steps run out.

    Each variable counts units of 2 to its exponent.
    """
    budget.hold((_ENTRY_BYTES + digits) * program.entries(), "the program at a higher precision")
    with localcontext(Context(digits, Emin=MIN_EMIN, Emax=MAX_EMAX)):
        return _Simplex(program, exponents, places, digits, budget).run(steps)


class _Simplex:
    def __init__(
        self, program: Program, exponents: list[int], places: bytearray, digits: int, budget: Budget
    ) -> None:
        self._places, self._budget, width = places, budget, len(program.lower)
        self._tolerance = Decimal(10) ** -(digits * 2 // 3)
        self._noise = Decimal(10) ** (3 - digits)
        self._exponents = exponents
        units = [Decimal(2) ** exponent for exponent in exponents]

        def scaled(sides: list[Side], missing: Decimal) -> list[Decimal]:
            pairs = zip(sides, units, strict=True)
            return [
                missing if x is None else x.numerator / unit / x.denominator for x, unit in pairs
            ]

        lower, upper = variable_bounds(program)
        self._lower, self._upper = scaled(lower, -_INFINITY), scaled(upper, _INFINITY)
        self._rows: list[Vector] = [
            {at: -entry * units[at] / units[own] for at, entry in row.terms.items()}
            | {own: Decimal(1)}
            for own, row in enumerate(program.rows, width)
        ]
        self._columns: list[Vector] = transposed(self._rows, len(places))
        costs = {at: cost * units[at] for at, cost in program.costs.items()}
        largest = max(map(abs, costs.values()), default=1)
        self._costs = {at: cost / largest for at, cost in costs.items()}
        self._factorise()

    def _rest(self, variable: int, high: bool) -> None:
        lower, upper = self._lower[variable], self._upper[variable]
        high = upper.is_finite() and (high or not lower.is_finite())
        self._places[variable] = AT_UPPER if high else AT_LOWER
        self._values[variable] = upper if high else lower if lower.is_finite() else Decimal(0)

    def _factorise(self) -> None:
        places, width = self._places, len(self._places) - len(self._rows)
        while True:
            rows = {
                row: {at: entry for at, entry in terms.items() if places[at] == BASIC}
                for row, terms in enumerate(self._rows)
            }
            self._factors = SparseLU(rows, self._budget, self._noise)
            self._basic = {pivot.column for pivot in self._factors.pivots}
            self._values, sums = [Decimal(0)] * len(places), Vector()
            for at, place in enumerate(places):
                if at not in self._basic:
                    self._rest(at, place == AT_UPPER)
                    subtract(sums, self._values[at], self._columns[at] if self._values[at] else {})
            if not rows:  # or these were left without a pivot
                break
            for row in rows:
                places[width + row] = BASIC
        self._etas: list[tuple[int, int, Decimal, Vector]] = []
        for at, value in self._factors.solve(sums).items():
            self._values[at] = value

    def _column(self, variable: int) -> Vector:
        """Return how fast each basic variable falls as this one rises."""
        rates = self._factors.solve(self._columns[variable])
        for leaving, entering, pivot, column in self._etas:
            if leaving in rates:
                rates[entering] = rates.pop(leaving) / pivot
                subtract(rates, rates[entering], column)
        return {at: rate for at, rate in rates.items() if abs(rate) > self._noise}

    def _prices(self, costs: Vector) -> Vector:
        """Return a sum of variables in terms of the non-basic ones."""
        weights = {at: cost for at, cost in costs.items() if at in self._basic}
        prices = {at: cost for at, cost in costs.items() if at not in self._basic}
        for leaving, entering, pivot, column in reversed(self._etas):
            if rest := weights.pop(entering, 0) - overlap(column, weights):
                weights[leaving] = rest / pivot
        basic = self._basic
        for row, dual in self._factors.solve_transposed(weights).items():
            for at, entry in self._rows[row].items():
                if at not in basic:
                    prices[at] = prices.get(at, 0) - dual * entry
        return prices

    def _shortfalls(self) -> dict[int, int]:
        values, lower, upper, tolerance = self._values, self._lower, self._upper, self._tolerance
        below = {at: 1 for at in self._basic if values[at] + tolerance < lower[at]}
        return below | {at: -1 for at in self._basic if values[at] - tolerance > upper[at]}

    def run(self, steps: int) -> Guess | None:
        priced, prices, references, stalled = None, Vector(), Vector(), 0
        values, lower, upper = self._values, self._lower, self._upper
        for _ in range(steps):
            self._budget.check()
            if len(self._etas) >= _MOST_UPDATES:
                self._factorise()
                priced, values = None, self._values
            if (short := self._shortfalls()) != priced:
                costs = {at: Decimal(-way) for at, way in short.items()} or self._costs
                priced, prices = short, self._prices(costs)
            gains = {
                at: price * price / references.get(at, 1)
                for at, price in prices.items()
                if abs(price) > self._tolerance
                and values[at] != (lower if price > 0 else upper)[at]
            }
            if not gains:
                most, exponents = max(self._exponents, default=0), self._exponents
                weights = {at: way << most - exponents[at] for at, way in short.items()}
                return Guess(bytes(self._places), weights)
            entering = min(gains) if stalled > _PATIENCE else max(gains, key=gains.__getitem__)
            way, column = -1 if prices[entering] > 0 else 1, self._column(entering)
            length, leaving, high = self._block(entering, way, column, short, stalled > _PATIENCE)
            if not length.is_finite():
                return Guess(bytes(self._places), None, {entering: way})
            stalled = stalled + 1 if length <= self._tolerance else 0
            values[entering] += way * length
            for at, rate in column.items():
                values[at] -= way * length * rate
            if leaving != entering:
                rates, pivot = self._prices({leaving: Decimal(-1)}), column.pop(leaving)
                rates[leaving], reference = Decimal(1), references.get(entering, 1) / pivot**2
                subtract(prices, prices[entering] / pivot, rates)
                for at, rate in rates.items():
                    references[at] = max(references.get(at, 1), reference * rate * rate)
                del prices[entering], references[entering]
                self._etas.append((leaving, entering, pivot, column))
                self._basic ^= {leaving, entering}
                self._places[entering] = BASIC
            self._rest(leaving, high)
        return None

    def _block(
        self, entering: int, way: int, column: Vector, short: dict[int, int], bland: bool
    ) -> tuple[Decimal, int, bool]:
        """Return the step, the variable that it brings to a bound, and whether to its upper one.

        A variable that only becomes feasible is passed, as long as the sum of shortfalls falls.
        """
        blocks = [(self._upper[entering] - self._lower[entering], 0, entering, way > 0, None)]
        slope = -sum(way * column.get(at, 0) * rising for at, rising in short.items())
        for at, rate in column.items():
            rate *= -way
            if abs(rate) > self._tolerance and short.get(at, 0) * rate >= 0:
                for high in {rate > 0, short[at] < 0} if at in short else [rate > 0]:
                    room = (self._upper if high else self._lower)[at] - self._values[at]
                    length = room / rate if abs(room) > self._tolerance else Decimal(0)
                    loss = None if high == (rate > 0) or bland else abs(rate)
                    blocks.append((length, at if bland else -abs(rate), at, high, loss))
        blocks.sort(key=lambda block: block[:3], reverse=True)
        while (loss := blocks[-1][4]) is not None and (slope := slope - loss) > self._tolerance:
            blocks.pop()
        return blocks[-1][0], blocks[-1][2], blocks[-1][3]
