# cython: initializedcheck=False
# mypy: warn-return-any=False
"""Look, in floating point, for sums of rows whose rounding cuts off the LP's solution.

It only proposes: `_cuts` derives each cut again exactly, and explains the rounding.

    try_weights     a row of the tableau (Gomory)
    try_rows        each row, with continuous columns cancelled by other rows (Marchand and Wolsey)
                        -> cancel_by_variable_bounds, best_divisor, cancel_farthest
    depth           how far the rounded sum is from the solution
    select          the deepest cuts that are not nearly parallel
"""

from array import array
from typing import Any

import cython
from cython import bint, double
from cython.cimports.libc.math import INFINITY, fabs, floor, isfinite, sqrt
from cython.cimports.unriddle._native.native import const_i32, i32
from cython.cimports.unriddle.engines.linear.arrays import Array, Doubles, Ints, const_double

NOISE = cython.declare(const_double, 1e-9)
INSIDE = cython.declare(const_double, 1e-6)
SHALLOW = cython.declare(const_double, 1e-4)
MOST_SUMMED = cython.declare(const_i32, 6)
MOST_DIVISORS = cython.declare(const_i32, 8)


def _filled(code: str, count: int) -> Any:
    return array(code, [0]) * (count + 1)


@cython.final
@cython.cclass
@cython.infer_types(True)
class Separator:
    """The sum is kept over variables: the columns, and after them each row's own sum, negated."""

    width: i32
    height: i32
    starts: Ints
    columns: Ints
    entries: Doubles
    holder_starts: Ints
    holder_rows: Ints
    holder_entries: Doubles
    integer: Ints
    lower: Doubles
    upper: Doubles
    values: Doubles
    at_upper: Ints  # whether a variable is measured from its upper bound
    gaps: Doubles  # a continuous column's distance from its nearest bound, fixed or variable
    bounding: Ints  # where that variable bound is among the holders, or -1
    weights: Doubles
    used: Ints
    is_used: Ints
    count: i32
    cut: Doubles
    found: list[Any]
    upper_sides = cython.declare(Array, visibility="readonly")

    def __init__(self, floats: Any, values: Any) -> None:
        self.width, self.height, self.integer = floats.width, floats.height, floats.integer
        self.starts, self.columns, self.entries = floats.starts, floats.columns, floats.entries
        self.lower, self.upper = floats.lower + floats.row_lower, floats.upper + floats.row_upper
        count = self.width + self.height
        self.values, self.weights = values + _filled("d", self.height), _filled("d", count)
        self.used, self.is_used = _filled("i", count), _filled("i", count)
        self.at_upper = self.upper_sides = _filled("i", count)
        self.cut, self.found = _filled("d", self.width), []
        for row in range(self.height):
            for at in range(self.starts[row], self.starts[row + 1]):
                self.values[self.width + row] += self.entries[at] * self.values[self.columns[at]]
        for variable in range(count):
            value = self.values[variable]
            self.at_upper[variable] = self.upper[variable] - value < value - self.lower[variable]
        self.index_holders()
        self.find_variable_bounds()

    @cython.cfunc
    def index_holders(self) -> i32:
        size = self.starts[self.height]
        self.holder_starts = _filled("i", self.width + 1)
        self.holder_rows, self.holder_entries = _filled("i", size), _filled("d", size)
        for at in range(size):
            self.holder_starts[self.columns[at] + 2] += 1
        for column in range(self.width):
            self.holder_starts[column + 2] += self.holder_starts[column + 1]
        for row in range(self.height):
            for at in range(self.starts[row], self.starts[row + 1]):
                place = self.holder_starts[self.columns[at] + 1]
                self.holder_rows[place], self.holder_entries[place] = row, self.entries[at]
                self.holder_starts[self.columns[at] + 1] += 1
        return 0

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def side(self, variable: i32) -> double:
        return self.upper[variable] if self.at_upper[variable] else self.lower[variable]

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def distance(self, variable: i32) -> double:
        return fabs(self.values[variable] - self.side(variable))

    @cython.cfunc
    def find_variable_bounds(self) -> i32:
        self.gaps, self.bounding = _filled("d", self.width), array("i", [-1]) * (self.width + 1)
        for column in range(self.width):
            if self.integer[column]:
                continue
            self.gaps[column] = self.distance(column)
            for place in range(self.holder_starts[column], self.holder_starts[column + 1]):
                row = self.holder_rows[place]
                at = self.starts[row]
                if self.starts[row + 1] == at + 2:
                    other = self.columns[at] + self.columns[at + 1] - column
                    gap = self.distance(self.width + row) / fabs(self.holder_entries[place])
                    if self.integer[other] and gap <= self.gaps[column] + NOISE:
                        self.gaps[column], self.bounding[column] = gap, place
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def add(self, variable: i32, weight: double) -> i32:
        if not self.is_used[variable]:
            self.is_used[variable], self.used[self.count] = 1, variable
            self.count += 1
        total = self.weights[variable] + weight
        self.weights[variable] = total if fabs(total) > NOISE * fabs(weight) else 0
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def add_row(self, row: i32, weight: double) -> i32:
        for at in range(self.starts[row], self.starts[row + 1]):
            self.add(self.columns[at], weight * self.entries[at])
        return self.add(self.width + row, -weight)

    @cython.cfunc
    @cython.exceptval(check=False)
    def clear(self) -> i32:
        for at in range(self.count):
            self.weights[self.used[at]], self.is_used[self.used[at]] = 0, 0
        self.count = 0
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def depth(self, divisor: double) -> double:
        """Leave the cut in `cut`, scaled to length 1, and return how far it cuts."""
        target: double = 0
        for at in range(self.count):
            variable = self.used[at]
            if variable < self.width:
                self.cut[variable] = 0
            if self.weights[variable]:
                target -= self.weights[variable] / divisor * self.side(variable)
        fraction = target - floor(target)
        if not 0.02 < fraction < 0.98 or fabs(target) > 1e9:
            return 0
        violation: double = 1
        for at in range(self.count):
            variable = self.used[at]
            if not self.weights[variable] or self.lower[variable] == self.upper[variable]:
                continue
            way: double = -1 if self.at_upper[variable] else 1
            rate = way * self.weights[variable] / divisor
            if variable < self.width and self.integer[variable]:
                rate -= floor(rate + 1 - fraction)
            rate = rate / fraction if rate > 0 else -rate / (1 - fraction)
            violation -= rate * self.distance(variable)
            if variable < self.width:
                self.cut[variable] += way * rate
            else:
                row = variable - self.width
                for place in range(self.starts[row], self.starts[row + 1]):
                    self.cut[self.columns[place]] += way * rate * self.entries[place]
        length: double = NOISE
        for at in range(self.count):
            if self.used[at] < self.width:
                length += self.cut[self.used[at]] * self.cut[self.used[at]]
        return violation / sqrt(length) if violation > SHALLOW else 0

    @cython.cfunc
    def keep(self, depth: double, recipe: Any) -> i32:
        columns, entries = array("i"), array("d")
        length: double = NOISE
        for at in range(self.count):
            if (column := self.used[at]) < self.width and fabs(self.cut[column]) > NOISE:
                columns.append(column)
                entries.append(self.cut[column])
                length += self.cut[column] * self.cut[column]
        # A dense cut slows every node, and blurs the next round's.
        if len(columns) > 100 + self.width // 10:
            return 0
        worth = depth / (1 + 4.0 * len(columns) / (self.width + 50))
        self.found.append((-worth, len(self.found), columns, entries, sqrt(length), recipe))
        return 0

    def try_weights(self, weights: Doubles, recipe: Any) -> None:
        self.clear()
        for row in range(self.height):
            if fabs(weights[row]) > 1e-11:
                self.add_row(row, weights[row])
        if (depth := self.depth(1)) > SHALLOW:
            self.keep(depth, recipe)

    def try_rows(self, rows: i32) -> None:
        """Keep recipes (first row, [(row, column that it cancels)], divisor, halvings, flips)."""
        for first in range(rows):
            self.clear()
            self.add_row(first, 1)
            steps: list[Any] = []
            for _ in range(MOST_SUMMED):
                self.cancel_by_variable_bounds(steps)
                self.best_divisor(first, steps)
                if not self.cancel_farthest(steps, rows):
                    break

    @cython.cfunc
    def cancel(self, column: i32, place: i32, steps: list[Any]) -> i32:
        self.add_row(self.holder_rows[place], -self.weights[column] / self.holder_entries[place])
        self.weights[column] = 0
        steps.append((self.holder_rows[place], column))
        return 0

    @cython.cfunc
    def cancel_by_variable_bounds(self, steps: list[Any]) -> i32:
        for at in range(self.count):
            column = self.used[at]
            is_bounded: bint = column < self.width and self.bounding[column] >= 0
            if is_bounded and self.weights[column] and self.gaps[column] <= INSIDE:
                self.cancel(column, self.bounding[column], steps)
        return 0

    @cython.cfunc
    def cancel_farthest(self, steps: list[Any], rows: i32) -> bint:
        """Cancel the continuous column that is farthest from its bounds, by a tight, short row."""
        best: i32 = -1
        cancelled: i32 = -1
        farthest: double = INSIDE
        for at in range(self.count):
            column = self.used[at]
            if column >= self.width or not self.weights[column] or self.gaps[column] <= farthest:
                continue
            least: double = INFINITY
            for place in range(self.holder_starts[column], self.holder_starts[column + 1]):
                row = self.holder_rows[place]
                gap = self.distance(self.width + row) / fabs(self.holder_entries[place])
                gap += INSIDE * (self.starts[row + 1] - self.starts[row])
                if row < rows and not self.is_used[self.width + row] and gap < least:
                    best, cancelled, farthest, least = place, column, self.gaps[column], gap
        if best >= 0:
            self.cancel(cancelled, best, steps)
        return best >= 0

    @cython.cfunc
    def best_divisor(self, first: i32, steps: list[Any]) -> bint:
        """Try the weights of the fractional columns, then halving, then their other bounds."""
        column: i32
        inside = [
            column
            for column in [self.used[at] for at in range(self.count)]
            if column < self.width
            and self.integer[column]
            and self.weights[column]
            and self.distance(column) > INSIDE
        ][: 4 * MOST_DIVISORS]
        best: i32 = -1
        halvings: i32 = 0
        deepest: double = SHALLOW
        for column in inside[:MOST_DIVISORS]:
            if (depth := self.depth(fabs(self.weights[column]))) > deepest:
                best, deepest = column, depth
        if best < 0:
            return False
        for times in range(1, 4):
            if (depth := self.depth(fabs(self.weights[best]) / (1 << times))) > deepest:
                halvings, deepest = times, depth
        divisor, flips = fabs(self.weights[best]) / (1 << halvings), []
        for column in inside:
            self.at_upper[column] ^= 1
            if isfinite(self.side(column)) and (depth := self.depth(divisor)) > deepest:
                deepest = depth
                flips.append(column)
            else:
                self.at_upper[column] ^= 1
        self.keep(self.depth(divisor), (first, steps[:], best, halvings, flips))
        for column in flips:
            self.at_upper[column] ^= 1
        return True

    def select(self, most: i32) -> list[Any]:
        """Return the recipes of the best cuts."""
        self.found.sort()
        chosen: list[Any] = []
        for candidate in self.found:
            columns: Ints = candidate[2]
            entries: Doubles = candidate[3]
            length: double = candidate[4]
            self.cut[:] = 0
            for at in range(len(columns)):
                self.cut[columns[at]] = entries[at] / length
            for other in chosen:
                columns, entries, length = other[2], other[3], other[4]
                cosine: double = 0
                for at in range(len(columns)):
                    cosine += entries[at] * self.cut[columns[at]]
                if cosine > 0.9 * length:
                    break
            else:
                chosen.append(candidate)
                if len(chosen) == most:
                    break
        return [candidate[5] for candidate in chosen]
