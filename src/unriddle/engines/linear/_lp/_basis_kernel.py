# cython: infer_types=True
# mypy: warn-return-any=False, disallow-subclassing-any=False
"""A linear program in doubles, with a basis and the linear algebra on it. It only steers.

Variables are the columns, and after them each row's sum. Each counts units of 2 to its exponent,
which bring the entries near 1. The entries are held negated, so that a sum's own column is a unit.
"""

from math import log2
from typing import Any

import cython
from cython import bint, cast, double, sizeof
from cython.cimports.libc import math
from cython.cimports.libc.math import INFINITY, fabs, isfinite, ldexp, lrint
from cython.cimports.libc.string import memset
from cython.cimports.unriddle._native.native import i32
from cython.cimports.unriddle.engines.linear._algebra._factor_kernel import Factor
from cython.cimports.unriddle.engines.linear._algebra._memory_kernel import (
    Bytes,
    Doubles,
    Ints,
    Memory,
)
from cython.cimports.unriddle.engines.linear._lp._basis_kernel import (
    AT_LOWER,
    AT_UPPER,
    BASIC,
)
from cython.cimports.unriddle.engines.linear.wide import i64


class Basis(Memory):
    """`ways` is 1 for a non-basic variable that may rise, -1 if it may fall, and otherwise 0.

    Prices and rates are kept only for the sums, and for the columns that are `movable`: not fixed.
    """

    def __init__(self, width: i32, rows: list[Any], spare_rows: i32, spare_entries: i32) -> None:
        terms: dict[int, Any]
        self.width, self.height, self.room = width, len(rows), len(rows) + spare_rows
        size: i64 = sum(map(len, rows)) + spare_entries
        count = width + self.room
        self.factor = Factor(width, self.room, size, 0.1)
        self.rows.starts, self.columns.starts = self.ints(self.room), self.ints(width + 1)
        self.rows.indices, self.columns.indices = self.ints(size), self.ints(size)
        self.rows.values, self.columns.values = self.doubles(size), self.doubles(size)
        self.places, self.basic = cast(Bytes, self.take(count, True)), self.ints(self.room)
        self.exponents, self.movable = self.ints(count), self.ints(count)
        self.lower, self.upper = self.doubles(count), self.doubles(count)
        self.costs, self.shifts = self.doubles(count), self.doubles(count)
        self.values, self.prices = self.doubles(count), self.doubles(count)
        self.ways, self.weights = self.doubles(count), self.doubles(count)
        self.rates, self.scratch = self.doubles(count), self.ints(count)
        self.inverse_row, self.column = self.doubles(self.room), self.doubles(self.room)
        self.spare, logs = self.doubles(self.room), self.columns.values
        at: i32 = 0
        for row in range(self.height):
            terms = rows[row]
            for column, entry in terms.items():
                try:
                    value: double = entry
                    logs[at] = math.log2(fabs(value))
                except OverflowError:
                    value, logs[at] = INFINITY if entry > 0 else -INFINITY, log2(abs(entry))
                self.rows.indices[at], self.rows.values[at] = column, -value
                at += 1
            self.rows.starts[row + 1], self.places[width + row] = at, BASIC
        for variable in range(count):
            self.weights[variable] = 1
        self.scale(logs)
        self.index_columns()

    def scale(self, logs: Doubles) -> i32:
        """Bring the geometric mean of each line's extremes to 1, and then each row's largest."""
        least, most, powers = self.lower, self.upper, self.values
        for turn in range(8, -1, -1):
            for variable in range(self.width + self.height):
                least[variable], most[variable] = INFINITY, -INFINITY
            for row in range(self.height):
                for at in range(self.rows.starts[row], self.rows.starts[row + 1]):
                    column, total = self.rows.indices[at], self.width + row
                    size = logs[at] + powers[column] - powers[total]
                    variable, size = column if turn & 1 else total, -size if turn & 1 else size
                    least[variable] = min(least[variable], size)
                    most[variable] = max(most[variable], size)
            for variable in range(self.width + self.height):
                if isfinite(most[variable]):
                    size = (least[variable] + most[variable]) / 2 if turn else most[variable]
                    powers[variable] = self.exponents[variable] = lrint(powers[variable] + size)
        for row in range(self.height):
            for at in range(self.rows.starts[row], self.rows.starts[row + 1]):
                shift = self.exponents[self.rows.indices[at]] - self.exponents[self.width + row]
                value = ldexp(self.rows.values[at], shift)
                large = math.copysign(math.exp2(logs[at] + shift), value)
                self.rows.values[at] = value if isfinite(value) else large
        return 0

    def index_columns(self) -> None:
        starts = self.columns.starts
        memset(starts, 0, (self.width + 2) * sizeof(i32))
        for at in range(self.rows.starts[self.height]):
            starts[self.rows.indices[at] + 2] += 1
        for column in range(self.width):
            starts[column + 2] += starts[column + 1]
        for row in range(self.height):
            for at in range(self.rows.starts[row], self.rows.starts[row + 1]):
                place = starts[self.rows.indices[at] + 1]
                self.columns.indices[place], self.columns.values[place] = row, self.rows.values[at]
                starts[self.rows.indices[at] + 1] += 1
        self.factor.work += 4 * self.rows.starts[self.height]
        self.is_factored = False

    def add_row(self, columns: Ints, entries: Doubles, count: i32) -> None:
        """Add a row whose sum is basic. Call `index_columns` after the last."""
        start, variable, largest = self.rows.starts[self.height], self.width + self.height, 1e-300
        for at in range(count):
            largest = max(largest, ldexp(fabs(entries[at]), self.exponents[columns[at]]))
        self.exponents[variable] = lrint(math.log2(largest))
        for at in range(count):
            shift = self.exponents[columns[at]] - self.exponents[variable]
            self.rows.indices[start + at] = columns[at]
            self.rows.values[start + at] = -ldexp(entries[at], shift)
        self.places[variable], self.weights[variable] = BASIC, 1
        self.height += 1
        self.rows.starts[self.height] = start + count

    def keep_rows(self, kept: Ints) -> None:
        height: i32 = 0
        end: i32 = 0
        for row in range(self.height):
            if kept[row]:
                first, last = self.rows.starts[row], self.rows.starts[row + 1]
                self.rows.starts[height] = end
                for at in range(first, last):
                    self.rows.indices[end] = self.rows.indices[at]
                    self.rows.values[end] = self.rows.values[at]
                    end += 1
                new, old = self.width + height, self.width + row
                self.places[new], self.exponents[new] = self.places[old], self.exponents[old]
                self.lower[new], self.upper[new] = self.lower[old], self.upper[old]
                self.weights[new] = self.weights[old]
                height += 1
        self.height, self.rows.starts[height] = height, end
        self.index_columns()

    def factorise(self) -> i32:
        """Factorise the basis, after mending it if it is singular."""
        count: i32 = 0
        for variable in range(self.width + self.height):
            self.scratch[count] = variable
            count += self.places[variable] == BASIC
        self.factor.factorise(
            cython.address(self.columns), self.width, self.height, self.scratch, count
        )
        for at in range(count):
            self.rest(self.scratch[at], False)
        for row in range(self.height):
            variable = self.basic[row] = self.factor.basic[row]
            self.places[variable], self.ways[variable] = BASIC, 0
        self.aged, self.is_factored = 0, True
        return 0

    def rest(self, variable: i32, high: bint) -> None:
        """Make a variable non-basic, at that bound if it has it. A free one rests at 0."""
        lower, upper = self.lower[variable], self.upper[variable]
        high = upper < INFINITY and (high or lower == -INFINITY)
        self.places[variable] = AT_UPPER if high else AT_LOWER
        self.values[variable] = upper if high else lower if lower > -INFINITY else 0
        self.ways[variable] = (-1 if high else 1) * (lower < upper)

    def list_movable(self) -> None:
        self.movable_count = self.movable_columns = self.movable_entries = 0
        for variable in range(self.width + self.height):
            if self.places[variable] != BASIC:
                self.rest(variable, self.places[variable] == AT_UPPER)
            if self.lower[variable] < self.upper[variable]:
                self.movable[self.movable_count] = variable
                self.movable_count += 1
                if variable < self.width:
                    length = self.columns.starts[variable + 1] - self.columns.starts[variable]
                    self.movable_entries += length + 3
                    self.movable_columns += 1
        self.factor.work += 4 * (self.width + self.height)

    def add_column(self, vector: Doubles, variable: i32, times: double) -> None:
        if variable >= self.width:
            vector[variable - self.width] += times
        else:
            for at in range(self.columns.starts[variable], self.columns.starts[variable + 1]):
                vector[self.columns.indices[at]] += times * self.columns.values[at]

    def multiply(self, weights: Doubles) -> None:
        """Put the weighted sum of the rows in `rates`: by rows or by columns, as is less work."""
        starts, indices, values = self.rows.starts, self.rows.indices, self.rows.values
        rates = self.rates
        work: i64 = self.width // 8
        for row in range(self.height):
            rates[self.width + row] = weights[row]
            work += (starts[row + 1] - starts[row] + 3) * (weights[row] != 0)
        self.factor.work += min(work, self.movable_entries) + self.height
        if work <= self.movable_entries:
            memset(rates, 0, self.width * sizeof(double))
            for row in range(self.height):
                if weight := weights[row]:
                    for at in range(starts[row], starts[row + 1]):
                        rates[indices[at]] += weight * values[at]
            return
        starts, indices, values = self.columns.starts, self.columns.indices, self.columns.values
        for place in range(self.movable_columns):
            column, rate = self.movable[place], 0.0
            if self.places[column] == BASIC:
                rates[column] = 0
                continue
            for at in range(starts[column], starts[column + 1]):
                rate += weights[indices[at]] * values[at]
            rates[column] = rate

    def compute_values(self) -> None:
        memset(self.spare, 0, self.height * sizeof(double))
        self.cost = 0
        for variable in range(self.width + self.height):
            if self.values[variable] and self.places[variable] != BASIC:
                self.add_column(self.spare, variable, -self.values[variable])
                self.cost += self.costs[variable] * self.values[variable]
        self.factor.solve(self.spare)
        for row in range(self.height):
            self.values[self.basic[row]] = self.spare[row]
            self.cost += self.costs[self.basic[row]] * self.spare[row]
        self.factor.work += self.width + 4 * self.height

    def compute_prices(self) -> None:
        """Find the reduced costs. Those of the rows' sums, fixed or not, are the duals."""
        for row in range(self.height):
            self.spare[row] = self.costs[self.basic[row]] + self.shifts[self.basic[row]]
        self.factor.solve_transposed(self.spare)
        self.multiply(self.spare)
        for variable in range(self.width + self.height):
            self.prices[variable] = (
                self.costs[variable] + self.shifts[variable] - self.rates[variable]
            )
        for row in range(self.height):
            self.prices[self.basic[row]] = 0

    def compute_row(self, row: i32) -> None:
        """Find `rates`: the row's basic variable plus the others at these rates is 0."""
        memset(self.inverse_row, 0, self.height * sizeof(double))
        self.inverse_row[row] = 1
        self.factor.solve_transposed(self.inverse_row)
        self.multiply(self.inverse_row)

    def compute_column(self, variable: i32) -> None:
        memset(self.column, 0, self.height * sizeof(double))
        self.add_column(self.column, variable, 1)
        self.factor.solve(self.column)

    def exchange(self, row: i32, entering: i32, high: bint) -> None:
        """Pivot on the computed row and column. The leaving variable goes to a bound."""
        leaving, pivot, before = self.basic[row], self.column[row], self.values[self.basic[row]]
        self.rest(leaving, high)
        move, step = (before - self.values[leaving]) / pivot, self.prices[entering] / pivot
        self.cost += move * self.prices[entering]
        self.values[entering] += move
        self.basic[row], self.column[row] = entering, 0
        for at in range(self.height):
            self.values[self.basic[at]] -= move * self.column[at]
        self.column[row] = pivot
        prices, rates, movable = self.prices, self.rates, self.movable
        for at in range(self.movable_columns if step else 0):
            prices[movable[at]] -= step * rates[movable[at]]
        for at in range(self.width, self.width + self.height if step else 0):
            prices[at] -= step * rates[at]
        self.prices[entering], self.prices[leaving] = 0, -step
        self.places[entering], self.ways[entering] = BASIC, 0
        self.factor.update(row, self.column)
        starts = self.factor.forward.entries.starts
        self.aged += starts[self.factor.forward.count] - starts[self.factor.factored]
        self.factor.work += 6 * self.height + 3 * self.movable_count + 150

    def set_variable(self, variable: i32, lower: double, upper: double, cost: double) -> None:
        self.lower[variable], self.upper[variable], self.costs[variable] = lower, upper, cost

    def units(self) -> list[int]:
        """Return each variable's exponent."""
        return [self.exponents[at] for at in range(self.width + self.height)]

    def duals(self) -> list[float]:
        """Return the price of each row's own unit."""
        rows = range(self.width, self.width + self.height)
        return [ldexp(self.prices[at], -self.exponents[at]) for at in rows]

    def basis(self) -> bytes:
        """Return each variable's place."""
        places: bytes = self.places[: self.width + self.height]
        return places

    def restart(self, places: bytes) -> None:
        if places != self.basis():
            for variable in range(self.width + self.height):
                self.places[variable] = places[variable]
            self.is_factored = False

    @property
    def work(self) -> int:
        """About the nanoseconds that its steps have taken, but counted."""
        return int(self.factor.work)
