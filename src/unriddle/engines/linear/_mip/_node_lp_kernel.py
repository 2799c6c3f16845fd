# cython: infer_types=True
# mypy: warn-return-any=False, disallow-subclassing-any=False
"""A domain's linear program in doubles, and its duals in the domain's units.

The doubles only steer: a ray refutes a node only once its weights have been summed exactly.
A column with one bound is made a little cheaper in its open direction. Its true reduced cost then
has a safe sign, and no rounding error is charged to the bound that it lacks.
"""

from typing import Any

import cython
from cython import bint, cast, double
from cython.cimports.libc.math import INFINITY, fabs, floor, ldexp
from cython.cimports.libc.string import memcpy
from cython.cimports.unriddle._native.native import i32
from cython.cimports.unriddle.engines.linear._algebra._memory_kernel import Memory, const_double
from cython.cimports.unriddle.engines.linear._lp._basis_kernel import BASIC
from cython.cimports.unriddle.engines.linear._lp._simplex_kernel import CUT_OFF, OPTIMAL, Simplex
from cython.cimports.unriddle.engines.linear._mip._domain_kernel import NONE, ONE, Domain
from cython.cimports.unriddle.engines.linear._mip._safe_bound_kernel import SafeBound

FRACTIONAL = cython.declare(const_double, 1e-6)  # from this far off a whole number
LEAN = cython.declare(const_double, 4e-9)


class NodeLP(Memory):
    """Row r of the domain is row r - 1 here. `units` holds what each variable counts."""

    def __init__(
        self, domain: Domain, simplex: Simplex, variables: list[Any], cost_exponent: i32
    ) -> None:
        """Take each variable's scaled bounds and cost."""
        self.domain, self.simplex, self.sum = domain, simplex, SafeBound(domain)
        self.cost_unit, self.cutoff, self.cost = ldexp(1, cost_exponent), INFINITY, 0
        width, rows = domain.width, domain.row_room + 2
        self.units, self.point = self.doubles(width + rows), self.doubles(width)
        self.weights, self.root_weights = self.doubles(rows), self.doubles(rows)
        self.fractional, self.ages = self.ints(width), self.ints(rows)
        self.prices = self.doubles(width)
        self.first_bounds, self.has_root = self.doubles(2 * width), False
        for at, (lower, upper, cost) in enumerate(variables):
            self.units[at] = ldexp(1, simplex.exponents[at])
            if at < width:
                self.first_bounds[2 * at], self.first_bounds[2 * at + 1] = lower, -upper
                way = (domain.least[2 * at] == NONE) - (domain.least[2 * at + 1] == NONE)
                cost += way * LEAN * (1 + 1e-3 * abs(cost))
            simplex.set_variable(at, lower, upper, cost)

    def set_cutoff(self, least: Any, fact: Any) -> None:
        """Bound the negated costs from below."""
        self.domain.set_side(1, least, fact)
        self.cutoff = -least / ONE

    def take_bounds(self, every: bint) -> None:
        """What is deduced of continuous columns would only make a node's LP degenerate."""
        for bound in range(2 * self.domain.width):
            if self.domain.integer[bound >> 1] or every:
                least = self.first_bounds[bound]
                if self.domain.position[bound] != bound:
                    least = self.domain.least[bound] / (ONE * self.units[bound >> 1])
                if bound & 1:
                    self.simplex.upper[bound >> 1] = max(-least, self.simplex.lower[bound >> 1])
                else:
                    self.simplex.lower[bound >> 1] = least
        self.domain.work += 3 * self.domain.width

    def solve(self, cutoff: double) -> i32:
        self.take_bounds(False)
        most_steps = 500 + 10 * (self.domain.width + self.domain.height)
        status = self.simplex.optimise(cutoff / self.cost_unit, most_steps)
        self.cost = self.simplex.cost * self.cost_unit
        if status in (OPTIMAL, CUT_OFF):
            for column in range(self.domain.width):
                self.point[column] = self.simplex.values[column] * self.units[column]
            self.read_duals()
        return status

    def list_fractional(self) -> bint:
        """List the integer columns that are not whole. False if one is outside its bounds."""
        self.fractional_count = 0
        for column in range(self.domain.width):
            if self.domain.integer[column]:
                value = self.point[column]
                above = value * ONE - self.domain.least[2 * column]
                below = -value * ONE - self.domain.least[2 * column + 1]
                if not min(above, below) > -0.01 * ONE:
                    return False
                if min(above, below) > 0 and FRACTIONAL < value - floor(value) < 1 - FRACTIONAL:
                    self.fractional[self.fractional_count] = column
                    self.fractional_count += 1
        return True

    def read_duals(self) -> None:
        for row in range(1, self.domain.height):
            variable = self.domain.width + row - 1
            self.weights[row] = (
                self.simplex.prices[variable] * self.cost_unit / self.units[variable]
            )

    def refutes_by_ray(self) -> bint:
        """Tell whether the LP's infeasibility is proved, which leaves the proof in `sum`."""
        width, height, ray = self.domain.width, self.domain.height, self.simplex.column
        for row in range(1, height):
            weight = self.simplex.inverse_row[row - 1] * self.simplex.suspect_way
            self.weights[row] = weight / self.units[width + row - 1] if fabs(weight) > 1e-13 else 0
        if self.sum.compute(-1, self.weights, height) and self.sum.total > 0:
            return True
        if self.cutoff == INFINITY:
            return False
        # A rounding error may have met a missing bound. The duals have a margin there.
        memcpy(ray, self.weights + 1, (height - 1) * cython.sizeof(double))
        self.read_duals()
        stride = fabs(self.cutoff - self.cost) + 1e-6 * self.cost_unit
        for _ in range(4):
            for row in range(1, height):
                self.weights[row] += stride * ray[row - 1]
            if self.sum.compute(0, self.weights, height) and self.sum.total > 0:
                return True
            stride *= 30
        return False

    def add_cut(self) -> None:
        """Take in the row that the domain has just derived."""
        row, variable = self.domain.height, self.domain.width + self.domain.height - 1
        first, count = (
            self.domain.starts[row],
            self.domain.starts[row + 1] - self.domain.starts[row],
        )
        for at in range(count):
            self.simplex.rates[at] = self.domain.entries[first + at]
        self.simplex.add_row(self.domain.columns + first, self.simplex.rates, count)
        self.units[variable] = ldexp(1, self.simplex.exponents[variable])
        self.simplex.lower[variable] = (
            cast(double, self.domain.sides[2 * row]) / ONE / self.units[variable]
        )
        self.simplex.upper[variable], self.ages[row] = INFINITY, 0
        self.domain.height += 1

    def solve_root(self) -> bool:
        """Solve with any new cuts and bounds, and tell whether there is an optimum."""
        if (
            self.simplex.columns.starts[self.domain.width]
            != self.simplex.rows.starts[self.simplex.height]
        ):
            self.simplex.index_columns()
        if not self.domain.propagate():
            return False
        self.take_bounds(True)
        with cython.nogil:
            self.has_root = self.solve(INFINITY) == OPTIMAL
        for column in range(self.domain.width):
            self.prices[column] = self.simplex.prices[column] * self.cost_unit / self.units[column]
        memcpy(self.root_weights, self.weights, self.domain.height * cython.sizeof(double))
        return bool(self.has_root and self.list_fractional())

    def fix_by_root(self, is_logged: bint) -> Any:
        """Fix columns by the root's reduced costs, and return the bound that its duals prove."""
        if not (self.has_root and self.domain.propagate()):
            return None
        if not self.sum.compute(0, self.root_weights, self.domain.height):
            return None
        if self.cutoff < INFINITY and self.sum.total <= 0 and self.sum.fix_columns(is_logged):
            self.domain.propagate()
        return self.sum.bound

    def drop_cuts(self, patience: i32) -> None:
        """Drop those that have been slack for more rounds than this."""
        domain, kept = self.domain, self.simplex.scratch
        height, end = domain.given, domain.starts[domain.given]
        for row in range(1, domain.height):
            is_slack: bint = self.simplex.places[domain.width + row - 1] == BASIC
            self.ages[row] = self.ages[row] + 1 if is_slack else 0
            kept[row - 1] = row < domain.given or self.ages[row] <= patience
            if row >= domain.given and kept[row - 1]:
                end = domain.move_cut(row, height, end)
                self.units[domain.width + height - 1] = self.units[domain.width + row - 1]
                self.ages[height], self.root_weights[height] = (
                    self.ages[row],
                    self.root_weights[row],
                )
                height += 1
        if height < domain.height:
            domain.height, domain.starts[height] = height, end
            self.simplex.keep_rows(kept)

    def root_prices(self) -> list[float]:
        """Return each column's reduced cost at the root."""
        return [self.prices[column] for column in range(self.domain.width)]

    def values(self) -> list[float]:
        return [self.point[column] for column in range(self.domain.width)]

    @property
    def work(self) -> int:
        return int(self.domain.work + self.simplex.factor.work)
