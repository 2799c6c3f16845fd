# cython: infer_types=True
# mypy: warn-return-any=False, disallow-subclassing-any=False
"""Prove a bound from any weights on the rows (Neumaier and Shcherbina, 2004).

The weights are rounded to integers. The rows are added up exactly, and what is left of each column
is charged to its bounds. So wrong weights can give only a weak bound, or none.

To bound the row `aim` from below, its upper side joins the sum. The result reads 0 >= `total`. If
that is false, and that side is the cutoff, the node holds nothing better.
"""

import cython
from cython import bint, cast
from cython.cimports.libc.math import fabs, frexp, isfinite, ldexp, rint
from cython.cimports.libc.string import memset
from cython.cimports.unriddle._native.native import const_i32, i32
from cython.cimports.unriddle.engines.linear._algebra._memory_kernel import Doubles, Memory
from cython.cimports.unriddle.engines.linear._mip._domain_kernel import (
    FAR,
    NONE,
    ONE,
    POINT,
    Domain,
)
from cython.cimports.unriddle.engines.linear.wide import (
    bit_length,
    floor_divide,
    i64,
    i128,
    magnitude,
)

TERM_BITS = cython.declare(const_i32, 124)  # of a product, and of the total before it is added
REST_BITS = cython.declare(const_i32, 96)  # of a weight times an entry, so that 2^31 can be added
WEIGHT_BITS = cython.declare(const_i32, 42)  # a double's other bits are mostly noise


class SafeBound(Memory):
    """The `used` sides have `weights`, over 2 to the power `shift`, and leave `rests`."""

    def __init__(self, domain: Domain) -> None:
        self.domain, self.rests = domain, self.wides(domain.width)
        self.used, self.weights = self.ints(domain.row_room + 2), self.wides(domain.row_room + 2)
        self.fixed, self.fixed_least = self.ints(domain.width), self.longs(domain.width)
        self.fixed_facts = self.longs(domain.width)

    def compute(self, aim: i32, weights: Doubles, height: i32) -> bint:
        """Find `total` and, unless `aim` is -1, its `bound`. False if there is none."""
        widest: i32 = self.domain.bits[aim] if aim >= 0 else 0
        largest = ldexp(aim >= 0, widest)
        for row in range(height):
            if weights[row]:
                widest = max(widest, self.domain.bits[row])
                largest += fabs(weights[row]) * (cast(i64, 1) << self.domain.bits[row])
        if not isfinite(largest):
            return False
        size: cython.int = 0
        frexp(largest, cython.address(size))
        for spared in range(0, 45, 11):
            self.aim, self.shift = aim, widest + WEIGHT_BITS - spared - size
            self.shift = max(self.shift, 0) if aim >= 0 else self.shift
            self.total = self.count = 0
            memset(self.rests, 0, self.domain.width * cython.sizeof(i128))
            fits: bint = aim < 0 or self.add_side(2 * aim + 1, cast(i128, 1) << self.shift)
            for row in range(height):
                if weights[row] and self.domain.has_side[2 * row + (weights[row] < 0)]:
                    weight = rint(ldexp(fabs(weights[row]), self.shift))
                    fits &= weight < 1e27 and self.add_side(
                        2 * row + (weights[row] < 0), cast(i128, weight)
                    )
            if fits and (outcome := self.charge_bounds()) >= 0:
                if aim >= 0:
                    self.bound = (self.total >> self.shift) - self.domain.sides[2 * aim + 1]
                return outcome
        return False

    def add_side(self, side: i32, weight: i128) -> bint:
        row, columns, entries = side >> 1, self.domain.columns, self.domain.entries
        if bit_length(weight) + self.domain.bits[row] > REST_BITS:
            return False
        self.used[self.count], self.weights[self.count] = side, weight
        self.count += weight != 0
        signed = weight if side & 1 else -weight
        for at in range(self.domain.starts[row], self.domain.starts[row + 1] if weight else 0):
            self.rests[columns[at]] += signed * entries[at]
        self.domain.work += 2 * (self.domain.starts[row + 1] - self.domain.starts[row]) + 20
        return self.add_product(weight, self.domain.sides[side])

    def add_product(self, weight: i128, value: i128) -> bint:
        if bit_length(weight) + bit_length(magnitude(value)) > TERM_BITS:
            return False
        self.total += weight * value
        return not magnitude(self.total) >> TERM_BITS

    def charge_bounds(self) -> i32:
        """Return 1, or 0 if a bound is missing, or -1 if the numbers are too long."""
        self.domain.work += 3 * self.domain.width
        for column in range(self.domain.width):
            rest = self.rests[column]
            least: i64 = self.domain.least[2 * column + (rest < 0)]
            if rest and least:
                if least == NONE:
                    return 0
                if not self.add_product(max(rest, -rest), least):
                    return -1
        return 1

    def charged(self, column: i32) -> i32:
        return 2 * column + (self.rests[column] < 0)

    def justify(self) -> i32:
        """Write the bounds that were charged, and return how many they are."""
        count: i32 = 0
        for column in range(self.domain.width):
            if self.rests[column]:
                self.domain.want(self.domain.position[self.charged(column)])
                count += 1
        self.domain.justify()
        return count

    def log_premises(self, first: i32, bounds: i32, kept: i32, shift: i32) -> i64:
        """End a line with the sides from `first` on, and the bounds but for `kept` fixed ones."""
        self.domain.log.rule(" { lin", self.count - first + bounds - kept)
        for at in range(first, self.count):
            self.domain.log.premise(self.domain.side_facts[self.used[at]], self.weights[at], shift)
        passed: i32 = 0
        for column in range(self.domain.width):
            if passed < kept and self.fixed[passed] == column:
                passed += 1
            elif rest := self.rests[column]:
                fact = self.domain.trail[self.domain.position[self.charged(column)]].fact
                self.domain.log.premise(fact, max(rest, -rest), shift)
        return self.domain.log.end()

    def log_bound(self) -> i64:
        bounds, first, last = (
            self.justify(),
            self.domain.starts[self.aim],
            self.domain.starts[self.aim + 1],
        )
        self.domain.log.begin(self.bound, POINT, last - first)
        for at in range(first, last):
            self.domain.log.term(self.domain.columns[at], self.domain.entries[at])
        return self.log_premises(1, bounds, 0, self.shift)

    def log_contradiction(self) -> i64:
        bounds = self.justify()
        self.domain.log.write("d G 1 0")
        return self.log_premises(0, bounds, 0, 0)

    def fix_columns(self, is_logged: bint) -> i32:
        """Forbid each whole value whose reduced cost alone would pass the cutoff. Count them."""
        count: i32 = 0
        for column in range(self.domain.width):
            if self.rests[column] and self.domain.integer[column]:
                bound, rate = self.charged(column), max(self.rests[column], -self.rests[column])
                least, opposite = self.domain.least[bound], self.domain.least[bound ^ 1]
                span: i128 = -least - opposite
                if span and (
                    bit_length(rate) + bit_length(span) > 126 or rate * span > -self.total
                ):
                    new: i128 = -least - (floor_divide(-self.total, rate) & -ONE)
                    if opposite < new < FAR:
                        self.fixed[count], self.fixed_least[count] = column, new
                        count += 1
        if count and is_logged:
            bounds = self.justify()
            self.log_claim(0, count)
            self.log_fixings(0, count, self.log_premises(0, bounds, count, 0))
        for at in range(count):
            bound = self.charged(self.fixed[at]) ^ 1
            self.domain.tighten(bound, self.fixed_least[at], -1, self.fixed_facts[at])
        return count

    def log_claim(self, first: i32, last: i32) -> None:
        """Begin a line with what the sum says of these fixed columns, before they are charged."""
        total = self.total
        for at in range(first, last):
            rest = self.rests[self.fixed[at]]
            total -= max(rest, -rest) * self.domain.least[self.charged(self.fixed[at])]
        self.domain.log.begin(total, POINT, last - first)
        for at in range(first, last):
            self.domain.log.term(self.fixed[at], -self.rests[self.fixed[at]])

    def log_fixings(self, first: i32, last: i32, fact: i64) -> None:
        """Halve a claim until it has one column. To go straight there would take n^2 terms."""
        if last == first + 1:
            bound, rest = self.charged(self.fixed[first]) ^ 1, self.rests[self.fixed[first]]
            least = self.fixed_least[first]
            self.fixed_facts[first] = self.domain.log_division(bound, max(rest, -rest), least, fact)
            return
        for half in range(2):
            start, end = (
                (first + last) // 2 if half else first,
                last if half else (first + last) // 2,
            )
            self.log_claim(start, end)
            self.domain.log.rule(" { lin", 1 + last - first - (end - start))
            self.domain.log.premise(fact, 1, 0)
            for at in range(first if half else end, start if half else last):
                position, rest = (
                    self.domain.position[self.charged(self.fixed[at])],
                    self.rests[self.fixed[at]],
                )
                self.domain.log.premise(self.domain.trail[position].fact, max(rest, -rest), 0)
            self.log_fixings(start, end, self.domain.log.end())
