# cython: infer_types=True
# mypy: warn-return-any=False, disallow-subclassing-any=False
"""Look, in floating point, for sums of rows whose rounding cuts off the LP's point.

try_tableau     the rows of the tableau (Gomory)
try_row         a row, with continuous columns cancelled by other rows and by their variable
                bounds (Marchand and Wolsey, 2001). This finds covers and flow covers too
separate        derives the deepest that are not nearly parallel
"""

from typing import Any

import cython
from cython import bint, cast, double
from cython.cimports.libc.math import INFINITY, fabs, floor, sqrt
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.unriddle._native.native import const_i32, i32
from cython.cimports.unriddle.engines.linear._algebra._memory_kernel import (
    Bytes,
    Doubles,
    Ints,
    const_double,
)
from cython.cimports.unriddle.engines.linear._mip._node_lp_kernel import NodeLP
from cython.cimports.unriddle.engines.linear._mip._rounding_kernel import Rounder, Term
from cython.cimports.unriddle.engines.linear.wide import i64

NOISE = cython.declare(const_double, 1e-10)
INSIDE = cython.declare(const_double, 1e-6)
SHALLOW = cython.declare(const_double, 1e-5)
PARALLEL = cython.declare(const_double, 0.9)
MOST_SUMMED = cython.declare(const_i32, 6)
MOST_DIVISORS = cython.declare(const_i32, 8)


class Separator(Rounder):
    """`sums` is a sum of rows, each less its own variable, so it is always 0.

    `gaps` is each continuous column's distance from its nearest bound. If that is a row with one
    integer column, it is in `bounding`.
    """

    def __init__(self, lp: NodeLP, is_logged: bint) -> None:
        Rounder.__init__(self, lp, is_logged)
        width, count = lp.domain.width, lp.domain.width + lp.domain.row_room
        self.used, self.is_used, self.bounding = (
            self.ints(count),
            self.ints(count),
            self.ints(width),
        )
        self.sums, self.saved, self.gaps = (
            self.doubles(count),
            self.doubles(count),
            self.doubles(width),
        )
        self.used_count, self.most_terms = 0, 100 + width // 8

    def distance(self, variable: i32) -> double:
        value = self.values[variable]
        return max(min(value - self.lower[variable], self.upper[variable] - value), 0.0)

    def entry(self, row: i32, column: i32) -> double:
        for at in range(self.domain.starts[row], self.domain.starts[row + 1]):
            if self.domain.columns[at] == column:
                return self.domain.entries[at]
        return 0

    def find_variable_bounds(self) -> None:
        domain = self.domain
        for column in range(domain.width):
            self.gaps[column] = 0 if self.integer[column] else self.distance(column)
            self.bounding[column] = 0
        for row in range(1, domain.height):
            first = domain.starts[row]
            for at in range(2 if domain.starts[row + 1] == first + 2 else 0):
                column, other = domain.columns[first + at], domain.columns[first + 1 - at]
                gap = self.distance(domain.width + row - 1) / fabs(
                    cast(double, domain.entries[first + at])
                )
                if (
                    self.integer[other]
                    and not self.integer[column]
                    and gap <= self.gaps[column] + 1e-9
                ):
                    self.gaps[column], self.bounding[column] = gap, row

    def add(self, variable: i32, weight: double) -> None:
        if not self.is_used[variable]:
            self.is_used[variable], self.used[self.used_count] = True, variable
            self.used_count += 1
        total = self.sums[variable] + weight
        self.sums[variable] = total if fabs(total) > NOISE * fabs(weight) else 0

    def add_row(self, row: i32, weight: double) -> None:
        for at in range(self.domain.starts[row], self.domain.starts[row + 1]):
            self.add(self.domain.columns[at], weight * self.domain.entries[at])
        self.add(self.domain.width + row - 1, -weight)
        self.domain.work += 4 * (self.domain.starts[row + 1] - self.domain.starts[row])

    def truncate(self, count: i32) -> None:
        for at in range(count, self.used_count):
            self.sums[self.used[at]], self.is_used[self.used[at]] = 0, False
        self.used_count = count

    def measure_sum(self) -> bint:
        """Restate the sum from the nearest bounds. A fixed variable has no way."""
        self.count, self.target = 0, 0
        for at in range(self.used_count):
            variable, term = self.used[at], self.terms + self.count
            if weight := self.sums[variable]:
                lower, upper, value = (
                    self.lower[variable],
                    self.upper[variable],
                    self.values[variable],
                )
                way: i32 = 1 if value - lower <= upper - value else -1
                term.variable, term.way, term.weight = variable, way * (lower < upper), way * weight
                term.weight = term.weight if term.way else weight
                term.distance = self.distance(variable)
                self.target -= weight * (lower if way > 0 else upper)
                self.count += 1
        self.domain.work += 5 * self.used_count
        return fabs(self.target) < INFINITY

    def propose(self) -> bint:
        violation, square = self.expand(), NOISE
        length: i32 = 0
        for at in range(self.touched_count):
            entry = self.cut[self.touched[at]]
            square, length = square + entry * entry, length + (fabs(entry) > 1e-9)
        if length > self.most_terms or not violation > SHALLOW * sqrt(square):
            return False  # a dense cut slows every node, and blurs the next round's
        columns: bytes = cast(Bytes, self.touched)[: 4 * self.touched_count]
        for at in range(self.touched_count):
            self.form[at] = self.cut[self.touched[at]] / sqrt(square)
        entries: bytes = cast(Bytes, self.form)[: 8 * self.touched_count]
        terms: bytes = cast(Bytes, self.terms)[: self.count * cython.sizeof(Term)]
        worth = violation / sqrt(square) / (1 + 8.0 * length / (self.domain.width + 50))
        self.found.append(
            (-worth, len(self.found), columns, entries, terms, self.target, self.divisor)
        )
        return True

    def propose_best_divisor(self) -> bint:
        """Try the weights of the fractional columns, then halving, then their other bounds."""
        tried = cython.declare(double[8])  # type: ignore[misc, valid-type]
        count: i32 = 0
        for at in range(self.count):
            term = self.terms + at
            is_new: bint = self.integer[term.variable] and term.distance > INSIDE
            for other in range(count if is_new else 0):
                is_new &= fabs(tried[other] - fabs(term.weight)) > 1e-9 * tried[other]
            if is_new and count < MOST_DIVISORS:
                tried[count], count = fabs(term.weight), count + 1
        is_found: bint = False
        for sign in range(-1, 2, 2):
            deepest = SHALLOW
            for at in range(count):
                if (depth := self.depth(sign * tried[at])) > deepest:
                    deepest, self.divisor = depth, sign * tried[at]
            if deepest == SHALLOW:
                continue
            divisor = self.divisor
            for halvings in range(1, 4):
                if (depth := self.depth(divisor / (1 << halvings))) > deepest:
                    deepest, self.divisor = depth, divisor / (1 << halvings)
            flips: i32 = 0
            for at in range(self.count):
                term = self.terms + at
                is_boxed: bint = self.upper[term.variable] - self.lower[term.variable] < 1e9
                if (
                    self.integer[term.variable]
                    and term.distance > INSIDE
                    and is_boxed
                    and flips < 30
                ):
                    self.flip(term)
                    flips += 1
                    if (depth := self.depth(self.divisor)) > deepest:
                        deepest = depth
                    else:
                        self.flip(term)
            is_found |= self.propose()
            self.measure_sum()
        return is_found

    def cancel_farthest(self) -> bint:
        """Cancel the continuous column that is farthest from its bounds, by a tight, short row."""
        domain, farthest = self.domain, INSIDE
        best: i32 = 0
        cancelled: i32 = 0
        for at in range(self.used_count):
            column = self.used[at]
            if column >= domain.width or not self.sums[column] or self.gaps[column] <= farthest:
                continue
            least: double = INFINITY
            for place in range(domain.holder_starts[column], domain.holder_starts[column + 1]):
                row = domain.holder_sides[place] >> 1
                own, length = domain.width + row - 1, domain.starts[row + 1] - domain.starts[row]
                if row and row != self.bounding[column] and not self.is_used[own]:
                    gap: double = self.distance(own) / domain.holder_sizes[place]
                    gap += INSIDE * (length + 10 * (self.lower[own] < self.upper[own]))
                    if gap < least and gap < self.gaps[column]:
                        best, cancelled, least = row, column, gap
            farthest = self.gaps[column] if least < INFINITY else farthest
        if best:
            self.add_row(best, -self.sums[cancelled] / self.entry(best, cancelled))
        return best != 0

    def try_row(self, row: i32) -> i32:
        self.truncate(0)
        self.add_row(row, 1)
        for _ in range(MOST_SUMMED):
            count = self.used_count
            is_found: bint = False
            for at in range(count):
                self.saved[at] = self.sums[self.used[at]]
            for on_ties in range(
                2
            ):  # whether a variable bound is taken when a fixed one is as near
                changes: i32 = 0
                for at in range(count):
                    column = self.used[at]
                    if column < self.domain.width and self.sums[column] and self.bounding[column]:
                        bounding = self.bounding[column]
                        if (
                            on_ties or self.distance(column) > self.gaps[column] + INSIDE
                        ) and bounding != row:
                            self.add_row(
                                bounding, -self.sums[column] / self.entry(bounding, column)
                            )
                            changes += 1
                if (changes or not on_ties) and self.measure_sum():
                    is_found |= self.propose_best_divisor()
            self.truncate(count)
            for at in range(count):
                self.sums[self.used[at]] = self.saved[at]
            if is_found or count > 10 * self.most_terms or not self.cancel_farthest():
                break
        return 0

    def try_tableau(self, most_work: i64) -> i32:
        row: i32
        simplex, width, rows = self.lp.simplex, self.domain.width, []
        for row in range(simplex.height):
            variable = simplex.basic[row]
            fraction = self.values[variable] - floor(self.values[variable])
            if self.integer[variable] and 1e-3 < fraction < 0.999:
                rows.append((-fraction * (1 - fraction) / simplex.weights[variable], row))
        for _, row in sorted(rows)[:300]:
            if self.domain.work > most_work:
                break
            memset(simplex.spare, 0, simplex.height * cython.sizeof(double))
            simplex.spare[row] = 1
            simplex.factor.solve_transposed(simplex.spare)
            self.truncate(0)
            for at in range(simplex.height):
                if fabs(simplex.spare[at]) > 1e-11:
                    unit = self.lp.units[simplex.basic[row]] / self.lp.units[width + at]
                    self.add_row(at + 1, simplex.spare[at] * unit)
            if self.measure_sum():
                self.divisor = 1 if self.depth(1) > self.depth(-1) else -1
                if self.depth(self.divisor):
                    self.propose()
        return 0

    def separate(self, most: i32, effort: i64) -> int:
        """Add up to so many cuts to the LP, and count them."""
        self.read_point()
        self.find_variable_bounds()
        chosen: list[tuple[bytes, bytes]] = []
        self.found: list[Any] = []
        self.try_tableau(self.domain.work + effort)
        most_work = self.domain.work + effort
        for row in range(1, self.domain.height):
            if self.domain.work < most_work:
                self.try_row(row)
        self.truncate(0)
        self.found.sort()
        for _, _, columns, entries, terms, target, divisor in self.found:
            if len(chosen) == most or not self.domain.propagate():
                break
            places, values = (
                cast(Ints, cast(Bytes, columns)),
                cast(Doubles, cast(Bytes, entries)),
            )
            for at in range(len(columns) // 4):
                self.add(places[at], values[at])
            cosine = 0.0
            for other, other_entries in chosen:
                places = cast(Ints, cast(Bytes, other))
                values, overlap = cast(Doubles, cast(Bytes, other_entries)), 0.0
                for at in range(len(other) // 4):
                    overlap += values[at] * self.sums[places[at]]
                if (cosine := overlap) > PARALLEL:
                    break
            self.truncate(0)
            self.count, self.target, self.divisor = (
                len(terms) // cython.sizeof(Term),
                target,
                divisor,
            )
            memcpy(self.terms, cast(Bytes, terms), len(terms))
            if cosine <= PARALLEL and self.derive():
                chosen.append((columns, entries))
        return len(chosen)
