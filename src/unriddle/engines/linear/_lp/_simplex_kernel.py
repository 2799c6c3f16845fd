# cython: infer_types=True
# mypy: warn-return-any=False, disallow-subclassing-any=False
"""The revised simplex method in doubles. It only steers: nothing that it says is trusted.

    optimise    dual steps on perturbed costs until the basis is feasible, then primal steps
    dual        -> leaving_row (steepest edge), entering_variable (Harris, with bound flips)
    primal      Devex pricing -> blocking_row (Harris)
    probe       a few dual steps on a branch, which are then undone

Koberstein's thesis, "The dual simplex method" (2005), describes each part.
"""

from typing import Any

import cython
from cython import bint, double, sizeof
from cython.cimports.libc.math import INFINITY, fabs, isfinite
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.unriddle._native.native import const_i32, i32, nothing
from cython.cimports.unriddle.engines.linear._algebra._memory_kernel import Block, const_double
from cython.cimports.unriddle.engines.linear._lp._basis_kernel import AT_UPPER, Basis
from cython.cimports.unriddle.engines.linear._lp._simplex_kernel import (
    CUT_OFF,
    FAILED,
    INFEASIBLE,
    OPTIMAL,
    UNBOUNDED,
)
from cython.cimports.unriddle.engines.linear.wide import i64

SMALLEST_PIVOT = cython.declare(const_double, 1e-9)
PERTURBATION = cython.declare(const_double, 5e-7)
MOST_UPDATES = cython.declare(const_i32, 100)  # the factors have room for as many again, in probes
PLAIN_STEPS = cython.declare(const_i32, 25)  # from a warm start, before costs are perturbed
BETWEEN_CHECKS = cython.declare(const_i32, 20_000_000)


class Simplex(Basis):
    """If infeasible or unbounded, `suspect` is the variable that shows it, going `suspect_way`."""

    def __init__(
        self, width: i32, rows: list[Any], check: Any, spare_rows: i32 = 0, spare_entries: i32 = 0
    ) -> None:
        Basis.__init__(self, width, rows, spare_rows, spare_entries)
        self.check, self.primal_tolerance, self.dual_tolerance = check, 1e-8, 1e-9
        self.candidates = self.ints(width + self.room)
        self.saved = self.doubles(6 * (width + self.room))
        self.steps = self.next_check = 0
        self.cost, self.aged = 0.0, 0

    def solve(self, most_steps: i64) -> int:
        with cython.nogil:
            status: i32 = self.optimise(INFINITY, most_steps)
        return int(status)

    def optimise(self, cutoff: double, most_steps: i64) -> i32:
        last_step = self.steps + most_steps
        is_cold: bint = not self.steps
        if not self.is_factored:
            self.factorise()
        self.list_movable()
        status: i32 = FAILED
        for attempt in range(10):
            steps = self.steps
            memset(self.shifts, 0, (self.width + self.height) * sizeof(double))
            self.is_shifted = False
            self.compute_prices()
            self.compute_values()
            if not isfinite(self.cost):
                return FAILED
            is_cold = is_cold and not attempt
            wrong = self.suit_prices(0) if is_cold else 0
            if self.leaving_row() < 0:
                status = self.primal(last_step)
                if status != OPTIMAL or self.steps == steps:
                    return status
                continue
            if wrong:
                self.seek_dual_feasibility(last_step)
            elif not (attempt or is_cold or self.suit_prices(0)):
                status = self.dual(cutoff, min(last_step, self.steps + PLAIN_STEPS), False)
                if status != FAILED and not self.is_shifted:
                    return status
            self.suit_prices(PERTURBATION / (1 << 3 * attempt))
            status = self.dual(cutoff, last_step, False)
            if status == CUT_OFF:
                memset(self.shifts, 0, (self.width + self.height) * sizeof(double))
                self.compute_prices()
            if status != OPTIMAL:
                return status
        return status

    def refresh(self, probing: bint) -> i32:
        """Factorise again once the updates have cost as much. Return 1 if so."""
        if self.factor.work > self.next_check:
            self.next_check = self.factor.work + BETWEEN_CHECKS
            with cython.gil:
                self.check()
        updates = self.factor.forward.count - self.factor.factored
        if probing or (updates < MOST_UPDATES and 2 * self.aged <= self.factor.cost):
            return 0
        self.factorise()
        self.compute_prices()
        self.compute_values()
        return 1

    def seek_dual_feasibility(self, last_step: i64) -> i32:
        """Make the wrong prices least, by solving within small boxes round 0 (Fourer)."""
        count = self.width + self.height
        memcpy(self.saved, self.lower, count * sizeof(double))
        memcpy(self.saved + count, self.upper, count * sizeof(double))
        for variable in range(count):
            low: bint = self.lower[variable] == -INFINITY
            high: bint = self.upper[variable] == INFINITY
            self.lower[variable] = -1000 if low and high else -1 if low else 0
            self.upper[variable] = 1000 if low and high else 1 if high else 0
        try:
            self.list_movable()
            self.compute_values()
            self.suit_prices(PERTURBATION)
            self.dual(INFINITY, last_step, False)
        finally:
            memcpy(self.lower, self.saved, count * sizeof(double))
            memcpy(self.upper, self.saved + count, count * sizeof(double))
        self.list_movable()
        self.compute_prices()
        self.compute_values()
        return 0

    def suit_prices(self, perturbation: double) -> i32:
        """Rest variables where their prices ask. Shift the others' costs, or else count them."""
        wrong: i32 = 0
        flipped: bint = False
        for at in range(self.movable_count):
            variable = self.movable[at]
            if not (way := self.ways[variable]):
                continue
            price, reach = self.prices[variable], self.upper[variable] - self.lower[variable]
            is_free: bint = self.lower[variable] == -INFINITY and way > 0
            if way * price < -self.dual_tolerance and reach < INFINITY:
                self.rest(variable, way > 0)
                way, flipped = -way, True
            wrong += (fabs(price) if is_free else -way * price) > self.dual_tolerance
            if perturbation:
                nudge = (1 + fabs(self.costs[variable])) * (
                    1 + (variable * 40503 & 65535) / 65536.0
                )
                self.prices[variable] = way * (max(way * price, 0.0) + perturbation * nudge)
                self.prices[variable] *= not is_free
                self.shifts[variable] += self.prices[variable] - price
        if flipped:
            self.compute_values()
        return wrong

    def leaving_row(self) -> i32:
        best: i32 = -1
        steepest: double = 0
        for row in range(self.height):
            variable = self.basic[row]
            value = self.values[variable]
            gap = max(self.lower[variable] - value, value - self.upper[variable])
            if gap > self.primal_tolerance and gap * gap > steepest * self.weights[variable]:  # noqa: SIM102 (the cheaper test first)
                if gap > 1e-13 * fabs(value):
                    best, steepest = row, gap * gap / self.weights[variable]
        return best

    def entering_variable(self, way: double, gap: double) -> i32:
        """Those that cannot close the gap are left in `candidates` from `flips` on, to flip."""
        candidates, rates, prices, ways = self.candidates, self.rates, self.prices, self.ways
        left: i32 = 0
        for at in range(self.movable_count):
            variable = self.movable[at]
            rate = -way * rates[variable] * ways[variable]
            if self.lower[variable] == -INFINITY and ways[variable] > 0:
                rate = fabs(rate)
            candidates[left] = variable
            left += rate > SMALLEST_PIVOT
        left = self.candidate_count = self.flips = self.nearest(left, gap) if left > 60 else left
        chosen: i32 = -1
        largest: double = 0
        while left and gap > self.primal_tolerance:
            step: double = INFINITY
            for at in range(left):
                variable = candidates[at]
                price = max(prices[variable] * ways[variable], 0.0) + self.dual_tolerance
                step = min(step, price / fabs(rates[variable]))
            group, size = left, 0.0
            best: i32 = -1
            for at in range(left - 1, -1, -1):
                variable = candidates[at]
                rate = fabs(rates[variable])
                if prices[variable] * ways[variable] <= step * rate * (1 + 1e-12):
                    gap -= rate * (self.upper[variable] - self.lower[variable])
                    if rate > size:
                        best, size = variable, rate
                    left -= 1
                    candidates[at], candidates[left] = candidates[left], variable
            self.factor.work += 3 * group
            if best < 0:
                break
            if size >= 0.05 * min(largest, 1.0):  # or a shorter step has the safer pivot
                chosen, self.flips, largest = best, group, max(largest, size)
        return chosen if gap <= self.primal_tolerance else -1

    def nearest(self, count: i32, gap: double) -> i32:
        """Keep enough candidates to close the gap, by a step that grows eightfold. Count them."""
        candidates, rates, prices, ways = self.candidates, self.rates, self.prices, self.ways
        kept: i32 = 0
        step: double = -1
        while kept < count and gap > -self.primal_tolerance and step < INFINITY:
            least: double = INFINITY
            self.factor.work += 2 * (count - kept)
            for at in range(kept, count):
                variable = candidates[at]
                price, rate = max(prices[variable] * ways[variable], 0.0), fabs(rates[variable])
                if price <= step * rate:
                    gap -= rate * (self.upper[variable] - self.lower[variable])
                    candidates[at], candidates[kept] = candidates[kept], variable
                    kept += 1
                elif price + self.dual_tolerance < least * rate:
                    least = (price + self.dual_tolerance) / rate
            step = max(8 * step, 2 * least)
        return kept

    def dual(self, cutoff: double, last_step: i64, probing: bint) -> i32:
        while self.steps < last_step:
            if self.refresh(probing) and self.suit_prices(0):
                self.suit_prices(1e-300)
                self.is_shifted = True
            if self.cost > cutoff:
                return CUT_OFF
            if (row := self.leaving_row()) < 0:
                return OPTIMAL
            leaving = self.basic[row]
            way = 1.0 if self.values[leaving] < self.lower[leaving] else -1.0
            gap = way * ((self.lower if way > 0 else self.upper)[leaving] - self.values[leaving])
            self.compute_row(row)
            entering = self.entering_variable(way, gap)
            is_fresh: bint = probing or self.factor.forward.count == self.factor.factored
            if entering < 0 and (is_fresh or gap > 1e-4):
                self.suspect, self.suspect_way = leaving, 1 if way > 0 else -1
                return INFEASIBLE
            if entering >= 0:
                self.compute_column(entering)
            pivot = self.column[row]
            if entering < 0 or not fabs(pivot - self.rates[entering]) <= 1e-6 * fabs(pivot):
                if is_fresh and (probing or not pivot * self.rates[entering] > 0):
                    return FAILED
                self.aged = self.factor.cost
                if not is_fresh:
                    continue
            if self.flips < self.candidate_count:
                memset(self.spare, 0, self.height * sizeof(double))
                for at in range(self.flips, self.candidate_count):
                    variable = self.candidates[at]
                    before = self.values[variable]
                    self.rest(variable, self.places[variable] != AT_UPPER)
                    self.add_column(self.spare, variable, self.values[variable] - before)
                    self.cost += self.prices[variable] * (self.values[variable] - before)
                self.factor.solve(self.spare)
                for at in range(self.height):
                    self.values[self.basic[at]] -= self.spare[at]
            if self.prices[entering] * pivot * way > 0:  # of the wrong sign, within the tolerance
                self.is_shifted |= fabs(self.prices[entering]) > 0.1 * self.dual_tolerance
                self.shifts[entering] -= self.prices[entering]
                self.prices[entering] = 0
            weight: double = 0
            for at in range(self.height):
                weight += self.inverse_row[at] * self.inverse_row[at]
            self.factor.solve(self.inverse_row)
            inverse = 1 / pivot
            for at in range(self.height):
                share, variable = self.column[at] * inverse, self.basic[at]
                change = share * (share * weight - 2 * self.inverse_row[at])
                self.weights[variable] = max(self.weights[variable] + change, 1e-4)
            self.weights[entering] = max(weight * inverse * inverse, 1e-4)
            self.weights[leaving] = 1
            self.exchange(row, entering, way < 0)
            self.steps += 1
        return FAILED

    def primal(self, last_step: i64) -> i32:
        references = self.saved
        for at in range(self.movable_count):
            references[self.movable[at]] = 1
        while self.steps < last_step:
            self.refresh(False)
            entering: i32 = -1
            steepest: double = 0
            for at in range(self.movable_count):
                variable = self.movable[at]
                gain = -self.prices[variable] * self.ways[variable]
                if self.lower[variable] == -INFINITY and self.ways[variable] > 0:
                    gain = fabs(gain)
                if gain > self.dual_tolerance and gain * gain > steepest * references[variable]:
                    entering, steepest = variable, gain * gain / references[variable]
            if entering < 0:
                return OPTIMAL
            way = -1.0 if self.prices[entering] > 0 else 1.0
            reach = self.upper[entering] - self.lower[entering]
            self.compute_column(entering)
            self.steps += 1
            if (row := self.blocking_row(way, reach)) < 0:
                if reach == INFINITY:
                    self.suspect, self.suspect_way = entering, 1 if way > 0 else -1
                    return UNBOUNDED
                self.rest(entering, way > 0)
                for at in range(self.height):
                    self.values[self.basic[at]] -= way * reach * self.column[at]
                continue
            self.compute_row(row)
            pivot, leaving = self.column[row], self.basic[row]
            if not fabs(pivot - self.rates[entering]) <= 1e-6 * fabs(pivot):
                self.aged = self.factor.cost
                if self.factor.forward.count > self.factor.factored:
                    continue
            reference = min(references[entering] / (pivot * pivot), 1e12)
            for at in range(self.movable_count):
                variable = self.movable[at]
                grown = reference * self.rates[variable] * self.rates[variable]
                references[variable] = 1 if reference > 1e7 else max(references[variable], grown)
            references[leaving] = 1 if reference > 1e7 else max(reference, 1.0)
            self.exchange(row, entering, way * pivot < 0)
        return FAILED

    def blocking_row(self, way: double, reach: double) -> i32:
        """Return the row of the largest pivot among those that block first, or -1."""
        best: i32 = -1
        step, size = reach, 0.0
        for choosing in range(2):
            for row in range(self.height):
                rate, variable = -way * self.column[row], self.basic[row]
                if fabs(rate) > SMALLEST_PIVOT:
                    bound = self.upper[variable] if rate > 0 else self.lower[variable]
                    length = (bound - self.values[variable]) / rate
                    if not choosing:
                        step = min(step, max(length + self.primal_tolerance / fabs(rate), 0.0))
                    elif length <= step and fabs(rate) > size:
                        best, size = row, fabs(rate)
            if step == reach:
                break
        return best

    def copy_state(self, back: bint) -> None:
        count = self.width + self.height
        transfer(self.values, self.saved, 8 * count, back)
        transfer(self.prices, self.saved + count, 8 * count, back)
        transfer(self.ways, self.saved + 2 * count, 8 * count, back)
        transfer(self.weights, self.saved + 3 * count, 8 * count, back)
        transfer(self.basic, self.saved + 4 * count, 4 * self.height, back)
        transfer(self.places, self.saved + 5 * count, count, back)
        self.factor.work += count

    def probe(
        self, variable: i32, lower: double, upper: double, cutoff: double, most_steps: i32
    ) -> double:
        """Return about the cost with other bounds on a basic variable. `copy_state` comes first."""
        old_lower, old_upper = self.lower[variable], self.upper[variable]
        cost, aged, etas = self.cost, self.aged, self.factor.forward.count
        self.lower[variable], self.upper[variable] = lower, upper
        status = self.dual(cutoff, self.steps + min(most_steps, MOST_UPDATES - 1), True)
        found = INFINITY if status in (INFEASIBLE, CUT_OFF) else self.cost
        self.lower[variable], self.upper[variable] = old_lower, old_upper
        self.cost, self.aged, self.factor.forward.count = cost, aged, etas
        self.copy_state(True)
        return found


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def transfer(state: Block, copy: Block, size: i64, back: bint) -> nothing:
    memcpy(state if back else copy, copy if back else state, size)
