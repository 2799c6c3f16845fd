# cython: infer_types=True
# mypy: warn-return-any=False, disallow-subclassing-any=False
"""Derive a cut's side exactly, whatever proposed its terms.

Every cut is a split cut. Some whole form is at most k, or at least k + 1. In each case a safe bound
says how low the cut's terms can be, and the lower of the two is the cut's side. A proposal is the
terms, the form, and weights for each case. A wrong one gives a weak cut, and never a false one.

The terms are put in the domain's first spare row, and the form in its second.
"""

import cython
from cython import bint, cast, double
from cython.cimports.libc.math import fabs, sqrt
from cython.cimports.libc.string import memset
from cython.cimports.unriddle._native.native import i32
from cython.cimports.unriddle.engines.linear._algebra._memory_kernel import Ints, Memory
from cython.cimports.unriddle.engines.linear._mip._cuts_kernel import Pair
from cython.cimports.unriddle.engines.linear._mip._domain_kernel import FAR, ONE, POINT
from cython.cimports.unriddle.engines.linear._mip._node_lp_kernel import NodeLP
from cython.cimports.unriddle.engines.linear.wide import floor_divide, i64, i128, magnitude


class Cuts(Memory):
    """A derivation leaves the cut's `least` value and its `fact`."""

    def __init__(self, lp: NodeLP, is_logged: bint) -> None:
        self.lp, self.domain, self.sum, self.is_logged = lp, lp.domain, lp.sum, is_logged
        self.end = self.fact = self.least = 0
        for above in range(2):
            self.weights[above] = self.doubles(lp.domain.row_room + 2)

    def clear_weights(self) -> None:
        for above in range(2):
            memset(self.weights[above], 0, (self.domain.height + 2) * cython.sizeof(double))

    def begin(self, row: i32) -> None:
        self.end = self.domain.starts[row]

    def add_term(self, column: i32, entry: i64) -> None:
        """Add a term, of a column that the row does not have yet."""
        self.domain.columns[self.end], self.domain.entries[self.end] = column, entry
        self.end += entry != 0

    def finish(self, row: i32) -> bint:
        self.domain.starts[row + 1] = self.end
        self.domain.sides[2 * row + 1] = 0
        self.domain.has_side[2 * row] = self.domain.has_side[2 * row + 1] = False
        return self.domain.measure(row) and self.end > self.domain.starts[row]

    def is_whole(self, row: i32) -> bint:
        for at in range(self.domain.starts[row], self.domain.starts[row + 1]):
            if not self.domain.integer[self.domain.columns[at]]:
                return False
        return True

    def log_cases(self, row: i32, below: i128) -> None:
        first, count = (
            self.domain.starts[row],
            self.domain.starts[row + 1] - self.domain.starts[row],
        )
        columns, entries = self.domain.columns + first, self.domain.entries + first
        for above in range(2 * self.is_logged):
            self.cases[above] = self.domain.log.assume(columns, entries, count, below, above)

    def settle(self, above: i32, height: i32) -> bint:
        """Bound the cut's terms in one case."""
        if not self.sum.compute(self.domain.height, self.weights[above], height):
            return False
        self.least = min(self.least, self.sum.bound)
        self.facts[above] = self.sum.log_bound() if self.is_logged else 0
        return True

    def conclude(self) -> None:
        """Join the two cases. A cut on integers then loses its common factor, and is rounded."""
        row, log, entries = self.domain.height, self.domain.log, self.domain.entries
        if self.is_logged:
            self.log_claim()
            self.fact = log.unsplit(self.facts[0], self.cases[0], self.facts[1], self.cases[1])
        if not self.is_whole(row):
            return
        factor: i64 = 0
        for at in range(self.domain.starts[row], self.domain.starts[row + 1]):
            rest = max(entries[at], -entries[at])
            while rest:
                factor, rest = rest, factor % rest
        if factor > 1 or self.least & ONE - 1:
            for at in range(self.domain.starts[row], self.domain.starts[row + 1]):
                entries[at] //= factor
            self.domain.measure(row)
            self.least = -floor_divide(-self.least, cast(i128, factor) * ONE) * ONE
            if self.is_logged:
                self.log_claim()
                self.fact = log.divide(" { rnd", self.fact, factor)

    def log_claim(self) -> None:
        first, last = (
            self.domain.starts[self.domain.height],
            self.domain.starts[self.domain.height + 1],
        )
        self.domain.log.begin(self.least, POINT, last - first)
        for at in range(first, last):
            self.domain.log.term(self.domain.columns[at], self.domain.entries[at])

    def by_split(self, below: i128) -> bint:
        """Derive the cut from the cases that the form is at most `below`, and that it is more."""
        form = self.domain.height + 1
        if not self.is_whole(form) or magnitude(below) >> 70:
            return False
        self.log_cases(form, below)
        self.least = cast(i128, 1) << 100
        for above in range(2):
            side = 2 * form + 1 - above
            self.domain.sides[side] = (below + 1 if above else -below) * ONE
            self.domain.side_facts[side] = self.cases[above]
            self.domain.has_side[side], self.domain.has_side[side ^ 1] = True, False
            if not self.settle(above, form + 1):
                return False
        self.conclude()
        return True

    def by_probing(self, columns: Ints, count: i32, wanted: i128) -> bint:
        """Do the same for an integer column at its lower bound or above it, with propagation.

        A case that does not give the `wanted` side is split on the next of the columns.
        """
        cases, facts = cython.declare(Pair), cython.declare(Pair)
        column, form, size = columns[0], self.domain.height + 1, self.domain.size
        lower = self.domain.least[2 * column]
        self.begin(form)
        self.add_term(column, 1)
        if not (self.finish(form) and self.is_whole(form) and -FAR < lower < FAR - ONE):
            return False
        self.log_cases(form, lower >> POINT)
        cases.below, cases.above, facts.above = self.cases[0], self.cases[1], 0
        least: i128 = FAR - ONE  # which holds if both cases are absurd
        for above in range(2):
            bound, case = 2 * column + 1 - above, cases.above if above else cases.below
            self.domain.tighten(bound, lower + ONE if above else -lower, -1, case)
            is_settled: bint = True
            self.least, self.fact = least, 0
            if not self.domain.propagate():
                self.fact = self.domain.log_conflict() if self.is_logged else 0
            elif count == 1 or (
                self.sum.compute(form - 1, self.weights[above], form - 1)
                and self.sum.bound >= wanted
            ):
                is_settled = self.settle(above, form - 1)
                self.fact = self.facts[above]
            else:
                is_settled = self.by_probing(columns + 1, count - 1, wanted)
            self.domain.undo(size)
            if not is_settled:
                return False
            least, facts.below, facts.above = min(least, self.least), facts.above, self.fact
        self.cases[0], self.cases[1], self.facts[0], self.facts[1] = (
            cases.below,
            cases.above,
            facts.below,
            facts.above,
        )
        self.least = least
        self.conclude()
        return True

    def keep(self) -> bint:
        """Make what was derived a bound, or a row of the LP if it cuts off the LP's point."""
        row, domain = self.domain.height, self.domain
        first, last = domain.starts[row], domain.starts[row + 1]
        if last == first + 1 and domain.entries[first] in (1, -1):
            bound, size = 2 * domain.columns[first] + (domain.entries[first] < 0), domain.size
            if -FAR < self.least < FAR and size < domain.room // 2:
                domain.tighten(bound, self.least, -1, self.fact)
                domain.propagate()
            return domain.size > size
        depth, square = cast(double, self.least) / ONE, 0.0
        for at in range(first, last):
            depth -= domain.entries[at] * self.lp.point[domain.columns[at]]
            square += cast(double, domain.entries[at]) * domain.entries[at]
        is_deep: bint = depth > 1e-6 * sqrt(square) + 1e-9 * fabs(cast(double, self.least) / ONE)
        if not is_deep or row >= domain.row_room or last > domain.entry_room:
            return False
        domain.sides[2 * row], domain.side_facts[2 * row] = self.least, self.fact
        domain.has_side[2 * row] = True
        self.lp.add_cut()
        return True
