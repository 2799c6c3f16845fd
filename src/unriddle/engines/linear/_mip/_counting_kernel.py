# cython: infer_types=True
# mypy: warn-return-any=False, disallow-subclassing-any=False
"""Count a domain's integer points by propagation alone, for as long as they come quickly.

With every column fixed, propagation has checked each row exactly. Where points are scarce the LP
prunes better, so the count is then given up and the tree branches once more.
"""

from typing import Any

import cython
from cython.cimports.unriddle._native.native import const_i32, i32
from cython.cimports.unriddle.engines.linear._mip._domain_kernel import ONE, Domain
from cython.cimports.unriddle.engines.linear.wide import i64, i128

WORK_A_POINT = cython.declare(const_i32, 500_000)
DEEPEST = cython.declare(const_i32, 2000)  # of the calls


class Counter:
    """Every column must be a bounded integer. The work may go on to `most_work`."""

    def __init__(self, domain: Domain, check: Any, enough: i128) -> None:
        self.domain, self.check, self.enough = domain, check, enough
        self.found = self.most_work = self.next_check = self.equation_count = 0
        self.equations = domain.ints(domain.given)
        side: i32
        for side in range(0, 2 * domain.given, 2):
            has_both: cython.bint = domain.has_side[side] and domain.has_side[side + 1]
            if has_both and domain.sides[side] == -domain.sides[side + 1]:
                self.equations[self.equation_count] = side
                self.equation_count += 1

    def shortest_equation(self) -> i32:
        """Return the lower side of the equation that has the least still free in it, or -1."""
        best: i32 = -1
        least: i128 = 0
        greatest, bits = self.domain.greatest, self.domain.bits
        for at in range(self.equation_count):
            side = self.equations[at]
            if width := greatest[side] + greatest[side + 1]:
                width >>= bits[side >> 1]
                if best < 0 or width < least:
                    best, least = side, width
        self.domain.work += self.equation_count
        return best

    def tightest_side(self) -> i32:
        """Return the side with the least slack, of those that may yet fail, or -1."""
        best: i32 = -1
        least: i128 = 0
        sides, greatest = self.domain.sides, self.domain.greatest
        for side in range(2 * self.domain.given):
            if self.domain.has_side[side] and -greatest[side ^ 1] < sides[side]:
                slack = (greatest[side] - sides[side]) >> self.domain.bits[side >> 1]
                if best < 0 or slack < least:
                    best, least = side, slack
        self.domain.work += 2 * self.domain.given
        return best

    def choose(self) -> i32:
        """Return the bound to raise: that of the largest free term in the row with least room."""
        if (tightest := self.shortest_equation()) < 0:
            tightest = self.tightest_side()
        if tightest < 0:  # every point within the bounds counts
            points: i128 = 1
            for column in range(self.domain.width):
                span = -self.domain.least[2 * column] - self.domain.least[2 * column + 1]
                points *= span // ONE + 1
                if points >> 60:
                    return 2 * column
            self.found += points
            return -1
        best: i32 = -1
        largest: i64 = 0
        for at in range(self.domain.starts[tightest >> 1], self.domain.starts[(tightest >> 1) + 1]):
            column, entry = self.domain.columns[at], self.domain.entries[at]
            if max(entry, -entry) > largest and not self.domain.is_fixed(column):
                best, largest = 2 * column + ((entry < 0) ^ (tightest & 1)), max(entry, -entry)
        return best

    def descend(self, depth: i32) -> i32:
        """Count the points within the bounds, which it may tighten. Return 0 if it gives up."""
        while self.found < self.enough and self.domain.propagate():
            if self.domain.work > self.next_check:
                self.next_check = self.domain.work + 20_000_000
                with cython.gil:
                    self.check(self.found)
            if (bound := self.choose()) < 0:
                self.most_work = (
                    min(self.most_work, self.domain.work + 10 * WORK_A_POINT) + WORK_A_POINT
                )
                break
            size, opposite = self.domain.size, self.domain.least[bound ^ 1]
            is_too_deep: cython.bint = depth > DEEPEST or size > self.domain.room // 2
            if self.domain.work > self.most_work or is_too_deep:
                return 0
            self.domain.tighten(bound, -opposite, -1, 0)
            if not self.descend(depth + 1):
                return 0
            self.domain.undo(size)
            self.domain.tighten(bound ^ 1, opposite + ONE, -1, 0)
        return 1
