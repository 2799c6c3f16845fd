# cython: infer_types=True
# mypy: warn-return-any=False, disallow-subclassing-any=False
"""Propose the mixed-integer rounding of a sum of rows, for `Cuts` to derive.

Measure each column from one of its bounds, and each row from one of its sides. A sum of rows is
then an equation sum(g * t) = b in distances t >= 0. Divide it, and let f be the fraction of b.
Round each whole t's g to q: down if its fraction is at most f, and else up. With r = g - q,

    sum((q + min(r, 0) / (1 - f)) * t) <= floor(b),

whether the form sum(q * t) is at most floor(b) or above it (Gomory, 1960; Nemhauser and Wolsey).
"""

import cython
from cython import bint, cast, double
from cython.cimports.libc.math import INFINITY, ceil, fabs, floor, rint, sqrt
from cython.cimports.unriddle._native.native import i32
from cython.cimports.unriddle.engines.linear._mip._cuts_kernel import Cuts
from cython.cimports.unriddle.engines.linear._mip._domain_kernel import NONE, ONE
from cython.cimports.unriddle.engines.linear._mip._node_lp_kernel import NodeLP
from cython.cimports.unriddle.engines.linear._mip._rounding_kernel import Term, Terms
from cython.cimports.unriddle.engines.linear.wide import i64, i128


class Rounder(Cuts):
    """Variables are those of the LP. The equation is `count` `terms` and a `target`."""

    def __init__(self, lp: NodeLP, is_logged: bint) -> None:
        Cuts.__init__(self, lp, is_logged)
        width, count = lp.domain.width, lp.domain.width + lp.domain.row_room
        self.terms = cast(Terms, self.take(count * cython.sizeof(Term), False))
        self.lower, self.upper = self.doubles(count), self.doubles(count)
        self.values, self.squares = self.doubles(count), self.doubles(count)
        self.cut, self.form, self.integer = (
            self.doubles(width),
            self.doubles(width),
            self.ints(count),
        )
        self.touched, self.is_touched = self.ints(width), self.ints(width)
        self.count = self.touched_count = 0
        self.target = self.divisor = self.fraction = 0

    def read_point(self) -> None:
        domain, simplex = self.domain, self.lp.simplex
        for variable in range(domain.width + domain.height - 1):
            unit, row = self.lp.units[variable], variable - domain.width + 1
            self.values[variable] = simplex.values[variable] * unit
            self.lower[variable] = simplex.lower[variable] * unit
            self.upper[variable] = simplex.upper[variable] * unit
            self.squares[variable] = row < 1
            if row < 1:
                self.integer[variable] = domain.integer[variable]
                continue
            for at in range(domain.starts[row], domain.starts[row + 1]):
                self.squares[variable] += cast(double, domain.entries[at]) * domain.entries[at]
            is_on_grid: bint = not (domain.sides[2 * row] | domain.sides[2 * row + 1]) & ONE - 1
            self.integer[variable] = is_on_grid and domain.bits[row] < 16 and self.is_whole(row)

    def flip(self, term: Terms) -> None:
        """Measure a term from its other bound."""
        span = self.upper[term.variable] - self.lower[term.variable]
        self.target -= term.weight * span
        term.way, term.weight, term.distance = -term.way, -term.weight, span - term.distance

    def depth(self, divisor: double) -> double:
        """Return about how far the rounding cuts off the point."""
        inverse = 1 / divisor
        below = floor(self.target * inverse)
        fraction = self.target * inverse - below
        if not min(fraction, 1 - fraction) > 1e-7 + 1e-9 * fabs(below):  # a big M makes it small
            return 0
        violation, square, slope = -below, 1e-12, 1 / (1 - fraction)
        for at in range(self.count):
            term = self.terms + at
            if term.way:
                rate = term.weight * inverse
                whole = floor(rate + 1 - fraction - 1e-9) if self.integer[term.variable] else 0
                rate = whole + min(rate - whole, 0.0) * slope
                violation += rate * term.distance
                square += rate * rate * self.squares[term.variable]
        self.domain.work += 4 * self.count
        return violation / sqrt(square) if violation > 0.003 * fraction else 0

    def spread(self, variable: i32, in_cut: double, in_form: double) -> None:
        row, starts = variable - self.domain.width + 1, self.domain.starts
        for at in range(starts[row] if row > 0 else 0, starts[row + 1] if row > 0 else 1):
            column = self.domain.columns[at] if row > 0 else variable
            entry = self.domain.entries[at] if row > 0 else 1
            if not self.is_touched[column]:
                self.is_touched[column], self.touched[self.touched_count] = True, column
                self.cut[column] = self.form[column] = 0
                self.touched_count += 1
            self.cut[column] += in_cut * entry
            self.form[column] += in_form * entry
        self.domain.work += 3 * (starts[row + 1] - starts[row]) if row > 0 else 3

    def expand(self) -> double:
        """Write the cut, as a lower bound, and its form over the columns. Return the violation."""
        for at in range(self.touched_count):
            self.is_touched[self.touched[at]] = False
        self.touched_count, violation = 0, -floor(self.target / self.divisor)
        self.fraction = self.target / self.divisor + violation
        for at in range(self.count):
            term = self.terms + at
            rate = term.weight / self.divisor
            whole = floor(rate + 1 - self.fraction - 1e-9) if self.integer[term.variable] else 0
            rate = whole + min(rate - whole, 0.0) / (1 - self.fraction)
            if term.way and (rate or whole):
                violation += rate * term.distance
                self.spread(term.variable, -term.way * rate, term.way * whole)
        return violation

    def scale_for(self, is_short: bint) -> double:
        """Return a factor that makes the cut's terms long integers, or if it can small ones.

        Then it also tries to make the weights whole, so that the derivation loses nothing.
        """
        smallest, largest, widest = INFINITY, 1e-300, 1.0
        for at in range(self.touched_count):
            column = self.touched[at]
            if (size := fabs(self.cut[column])) > 1e-9:
                smallest, largest = min(smallest, size), max(largest, size)
                widest = max(widest, self.upper[column] - self.lower[column])
        scale = 1 / smallest
        for at in range(self.touched_count if is_short else 0):
            scale = making_whole(self.cut[self.touched[at]], scale, 1e5 / largest)
        if not (is_short and scale):
            return 2e6 * min(widest, 1e4) / largest
        exact = scale
        for at in range(2 * self.domain.height + 4):
            if weight := self.weights[at & 1][at >> 1]:
                exact = making_whole(weight, exact, 1e7 / largest)
        return exact if exact else scale

    def derive(self) -> bint:
        self.expand()
        domain, scale, row = self.domain, 1.0, self.domain.height
        below, slope = floor(self.target / self.divisor), 1 / (1 - self.fraction)
        self.clear_weights()
        self.weights[0][row + 1], self.weights[1][row + 1] = -1, slope * self.fraction
        for at in range(self.count):
            term = self.terms + at
            rate, own = term.weight / self.divisor, term.variable - domain.width + 1
            if term.way and self.integer[term.variable]:
                whole = floor(rate + 1 - self.fraction - 1e-9)
                below += (
                    whole * term.way * (self.lower if term.way > 0 else self.upper)[term.variable]
                )
                rate -= whole
            if own > 0:
                self.weights[0][own] = -term.way * min(rate, 0.0) * slope
                self.weights[1][own] = (term.way * max(rate, 0.0) if term.way else rate) * slope
        for margin in range(2):  # for errors that would otherwise be charged to a missing bound
            for at in range(self.count if margin else 0):
                if self.terms[at].variable < domain.width:
                    self.spread(self.terms[at].variable, 0, 0)
            for own in range(1, row if margin else 0):
                if self.weights[0][own] or self.weights[1][own]:
                    self.spread(domain.width + own - 1, 0, 0)
            factor = self.scale_for(not margin)
            for at in range(2 * row + 4):
                weight = self.weights[at & 1][at >> 1] * factor / scale
                is_whole: bint = fabs(weight - rint(weight)) < 1e-6 and not margin
                self.weights[at & 1][at >> 1] = rint(weight) if is_whole else weight
            scale = factor
            self.begin(row)
            for at in range(self.touched_count):
                column = self.touched[at]
                entry: double = self.cut[column] * scale
                value = self.values[column]
                way: i32 = (domain.least[2 * column + 1] == NONE) - (
                    domain.least[2 * column] == NONE
                )
                if margin and way:
                    entry = way * ceil(way * entry + 1e-3)
                elif fabs(entry - rint(entry)) > 1e-4 and fabs(entry) > 1:
                    is_low: bint = value - self.lower[column] <= self.upper[column] - value
                    entry = ceil(entry) if is_low else floor(entry)
                if not (
                    fabs(entry) < 4e12 and fabs(self.form[column]) < 4e12 and fabs(below) < 4e15
                ):
                    return False
                self.add_term(column, cast(i64, rint(entry)))
            if not self.finish(row):
                return False
            self.begin(row + 1)
            for at in range(self.touched_count):
                self.add_term(self.touched[at], cast(i64, self.form[self.touched[at]]))
            if self.finish(row + 1) and self.by_split(cast(i128, rint(below))):
                return self.keep()
        return False


@cython.cfunc
@cython.exceptval(check=False)
def making_whole(number: double, scale: double, most: double) -> double:
    """Return the least multiple of `scale` that makes a number whole, or 0 past `most`."""
    value = rest = fabs(number) * scale
    before, denominator = 0.0, 1.0
    while fabs(value * denominator - rint(value * denominator)) > 1e-7:
        rest = 1 / (rest - floor(rest))  # the next step of its continued fraction
        before, denominator = denominator, floor(rest) * denominator + before
        if not scale * denominator < most:
            return 0
    return scale * denominator
