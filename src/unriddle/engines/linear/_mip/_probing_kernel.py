# cython: infer_types=True
# mypy: warn-return-any=False, disallow-subclassing-any=False
"""Try each binary column both ways, and propose what follows (Savelsbergh, 1994).

A bound that holds both ways holds always, which is how a loose big M comes to be shortened. A bound
or a row that gains in one way alone gives a cut, and so does a clique: literals of which each
excludes the others. A literal is a binary column's bound, raised. `Cuts` derives all of them.
"""

from typing import Any

import cython
from cython import bint, cast, double
from cython.cimports.libc.math import fabs, floor, ldexp, sqrt
from cython.cimports.unriddle._native.native import const_i32, i32
from cython.cimports.unriddle.engines.linear._mip._cuts_kernel import Cuts
from cython.cimports.unriddle.engines.linear._mip._domain_kernel import NONE, ONE
from cython.cimports.unriddle.engines.linear._mip._node_lp_kernel import NodeLP
from cython.cimports.unriddle.engines.linear.wide import i64, i128

LARGEST_CLIQUE = cython.declare(const_i32, 25)


class Prober(Cuts):
    def __init__(self, lp: NodeLP, is_logged: bint) -> None:
        Cuts.__init__(self, lp, is_logged)
        self.raised, self.stamps = self.longs(2 * lp.domain.width), self.ints(2 * lp.domain.width)

    def is_binary(self, column: i32) -> bint:
        span = -self.domain.least[2 * column] - self.domain.least[2 * column + 1]
        return self.domain.integer[column] and span == ONE

    def assume(self, column: i32, above: i32) -> bint:
        bound = 2 * column + 1 - above
        return (
            self.domain.tighten(bound, self.domain.least[bound] + ONE, -1, 0)
            and self.domain.propagate()
        )

    def derive_bound(self, bound: i32, column: i32) -> bint:
        self.clear_weights()
        self.begin(self.domain.height)
        self.add_term(bound >> 1, -1 if bound & 1 else 1)
        return (
            self.finish(self.domain.height)
            and self.by_probing(cython.address(column), 1, 0)
            and self.keep()
        )

    def tighten_bounds(self, effort: i64) -> int:
        """Return how many bounds were tightened. Each success earns more effort."""
        bound: i32
        domain, found, most_work = self.domain, 0, self.domain.work + effort
        for column in range(domain.width):
            if not domain.propagate() or domain.work > most_work:
                break
            if not self.is_binary(column):
                continue
            size, both = domain.size, []
            for above in range(2):
                if not self.assume(column, above):
                    both = [2 * column + above]
                    domain.undo(size)
                    break
                for at in range(size, domain.size):
                    bound = domain.trail[at].bound
                    if not above:
                        self.raised[bound], self.stamps[bound] = domain.least[bound], column + 1
                    elif self.stamps[bound] == column + 1:
                        both.append(bound)
                        self.raised[bound] = min(self.raised[bound], domain.least[bound])
                        self.stamps[bound] = 0
                domain.undo(size)
            for bound in both:
                old, new = cast(double, domain.least[bound]), cast(double, self.raised[bound])
                is_gain: bint = (
                    bound >> 1 == column or 4 * (new - old) > -new - domain.least[bound ^ 1]
                )
                if (is_gain or old == NONE) and self.is_binary(column) and domain.work < most_work:
                    found += self.derive_bound(bound, column)
                    most_work += effort // 50
        return found

    def implications(self, column: i32, above: i32) -> list[Any]:
        """Return cuts of the form `side` + gain * literal, for bounds and then for rows' sides."""
        domain, size = self.domain, self.domain.size
        found: list[Any] = []
        excluded = self.exclusions[2 * column + 1 - above] = set()
        value = self.lp.point[column] - floor(self.lp.point[column])
        value = value if above else 1 - value
        if not self.assume(column, above):
            domain.undo(size)
            self.derive_bound(2 * column + above, column)
            return found
        for at in range(size + 1, domain.size):
            bound, before = domain.trail[at].bound, at
            while before >= size:
                before = domain.trail[before].previous
            if (
                domain.integer[bound >> 1]
                and domain.is_fixed(bound >> 1)
                and domain.least[bound] == domain.trail[before].least + ONE
            ):
                excluded.add(bound ^ 1)
            elif domain.position[bound] == at and domain.trail[before].least != NONE:
                old = cast(double, domain.trail[before].least) / ONE
                gain = cast(double, domain.least[bound]) / ONE - old
                depth = old + gain * value - (-1 if bound & 1 else 1) * self.lp.point[bound >> 1]
                if depth > 0.01 * gain and bound >> 1 != column:
                    found.append((-depth / gain, column, above, bound, gain))
        for side in range(2, 2 * domain.given):
            if domain.has_side[side] and not domain.missing[side ^ 1]:
                gain = cast(double, -domain.greatest[side ^ 1] - domain.sides[side]) / ONE
                variable = domain.width + (side >> 1) - 1
                level = self.lp.simplex.values[variable] * self.lp.units[variable]
                slack = (-level if side & 1 else level) - cast(double, domain.sides[side]) / ONE
                if gain * (value - 0.01) > max(slack, 0.0):
                    depth = (gain * value - slack) / sqrt(
                        gain * gain + ldexp(1, 2 * domain.bits[side >> 1])
                    )
                    found.append((-depth, column, above, -side, gain))
        domain.undo(size)
        return found

    def derive_implication(self, column: i32, above: i32, target: i32, gain: double) -> bint:
        domain, row = self.domain, (-target >> 1) if target < 0 else -1
        is_whole: bint = fabs(gain - floor(gain + 0.5)) < 1e-9 * gain or gain > 1e6
        scale: i64 = 1 if is_whole else 1 << max(0, 20 - (domain.bits[row] if row > 0 else 0))
        if gain * scale > 1e12:
            return False
        own: i64 = cast(i64, gain * scale + 1e-6) * (-1 if above else 1)
        sign: i64 = -scale if (target if target >= 0 else -target) & 1 else scale
        self.clear_weights()
        self.begin(domain.height)
        if row < 0:
            self.add_term(target >> 1, sign)
        else:
            self.weights[1 - above][row] = sign
            for at in range(domain.starts[row], domain.starts[row + 1]):
                if domain.columns[at] == column:
                    own += sign * domain.entries[at]
                else:
                    self.add_term(domain.columns[at], sign * domain.entries[at])
        self.add_term(column, own)
        return (
            self.finish(domain.height)
            and self.by_probing(cython.address(column), 1, 0)
            and self.keep()
        )

    def truth(self, literal: i32) -> double:
        """Return how far the LP's point is towards a literal."""
        value = self.lp.point[literal >> 1]
        return (-value if literal & 1 else value) - cast(double, self.domain.least[literal]) / ONE

    def separate_cliques(self, most: i32, most_work: i64) -> i32:
        """Grow a clique from each literal: by the truest first, and then by some that are false."""
        literal: i32
        truths = {literal: self.truth(literal) for literal in self.exclusions}
        covered: set[int] = set()
        order, count = sorted(truths, key=truths.__getitem__, reverse=True), 0
        rank = {literal: at for at, literal in enumerate(order)}
        for first in order:
            if count >= most or self.domain.work > most_work or not self.domain.propagate():
                break
            clique, others = [first], self.exclusions[first] if first not in covered else set()
            for at in sorted([rank[each] for each in others if each in rank]):
                if order[at] in others:
                    clique.append(order[at])
                    others = others & self.exclusions[order[at]]
            self.domain.work += 50 * len(self.exclusions[first])
            if sum([truths[each] for each in clique]) < 1.02:
                continue
            covered.update(clique)
            while others and len(clique) < LARGEST_CLIQUE and self.is_binary(min(others) >> 1):
                clique.append(literal := min(others))
                if literal not in self.exclusions:
                    self.implications(literal >> 1, 1 - (literal & 1))
                others = others & self.exclusions[literal]
            count += self.derive_clique(clique)
        return count

    def derive_clique(self, clique: list[Any]) -> bint:
        literal: i32
        if not len({literal >> 1 for literal in clique}) == len(clique) < 1000:
            return False
        wanted: i128 = -ONE
        self.clear_weights()
        self.begin(self.domain.height)
        for at, literal in enumerate(clique):
            self.add_term(literal >> 1, 1 if literal & 1 else -1)
            self.stamps[at] = literal >> 1
            wanted -= self.domain.least[literal]
        return (
            self.finish(self.domain.height)
            and self.by_probing(self.stamps, len(clique), wanted)
            and self.keep()
        )

    def separate(self, most: i32, effort: i64) -> int:
        """Add the deepest cuts that the fractional columns imply, and count them."""
        self.exclusions: dict[int, set[int]] = {}
        found, seen, count, most_work = [], set(), 0, self.domain.work + effort
        for at in range(2 * self.lp.fractional_count):
            column = self.lp.fractional[at >> 1]
            if self.domain.work < most_work and self.domain.propagate() and self.is_binary(column):
                found += self.implications(column, at & 1)
        count = self.separate_cliques(most, most_work + effort)
        for _, column, above, target, gain in sorted(found):
            if count >= most or self.domain.work > most_work + effort:
                break
            if target not in seen and self.is_binary(column) and self.domain.propagate():
                seen.add(target)
                count += self.derive_implication(column, above, target, gain)
        return count
