# cython: infer_types=True
# mypy: warn-return-any=False, disallow-subclassing-any=False
"""Choose the column to branch on. Any choice is valid, so this only steers.

The tree uses reliability branching (Achterberg, Koch and Martin, 2005), with ties broken by how
often a branch has ended at once. Dives use the rules in Achterberg's thesis (2007).
"""

import cython
from cython import bint, double
from cython.cimports.libc.math import INFINITY, fabs, floor
from cython.cimports.unriddle._native.native import const_i32, i32
from cython.cimports.unriddle.engines.linear._algebra._memory_kernel import Memory
from cython.cimports.unriddle.engines.linear._mip._branching_kernel import (
    GUIDED,
    LOCKS,
    PSEUDOCOST,
    UPWARDS,
    VECTOR_LENGTH,
)
from cython.cimports.unriddle.engines.linear._mip._node_lp_kernel import NodeLP

RELIABLE = cython.declare(const_i32, 4)  # trials of a column in each direction
LOOKAHEAD = cython.declare(const_i32, 8)  # probes in a row that find nothing better
PROBE_STEPS = cython.declare(const_i32, 40)
RISE = cython.declare(const_i32, 0)  # of the cost, for each unit that a column is pushed
ENDING = cython.declare(const_i32, 2)
INFERENCES = cython.declare(const_i32, 4)


class Brancher(Memory):
    """`history` has a sum and a count for each column, direction and kind, and then for all."""

    def __init__(self, lp: NodeLP) -> None:
        domain = lp.domain
        self.lp, self.width, self.probe_work = lp, domain.width, 0
        self.history, self.scores = self.doubles(12 * (self.width + 1)), self.doubles(self.width)
        self.guide, self.locks = self.doubles(self.width), self.doubles(2 * self.width)
        self.has_guide = self.is_up_first = False
        for bound in range(2 * self.width):
            for at in range(
                domain.holder_starts[bound >> 1], domain.holder_starts[(bound >> 1) + 1]
            ):
                side = domain.holder_sides[at] ^ (bound & 1)
                self.locks[bound ^ 1] += side > 1 and domain.has_side[side]

    def set_guide(self, values: list[float]) -> None:
        """Give the best solution, towards which plunges lean."""
        self.has_guide = len(values) == self.width
        for column in range(self.width * self.has_guide):
            self.guide[column] = values[column]

    def records(self) -> list[float]:
        return [self.history[at] for at in range(12 * (self.width + 1))]

    def set_records(self, records: list[float]) -> None:
        for at, record in enumerate(records):
            self.history[at] = record

    def learn(self, column: i32, up: i32, kind: i32, value: double) -> None:
        for every in range(2 if 0 <= value < INFINITY else 0):
            record = self.history + 12 * (self.width if every else column) + 6 * up + kind
            record[0] += value
            record[1] += 1

    def mean(self, column: i32, up: i32, kind: i32) -> double:
        record = self.history + 12 * column + 6 * up + kind
        if not record[1]:
            record = self.history + 12 * self.width + 6 * up + kind
        return record[0] / record[1] if record[1] else 1

    def score(self, column: i32, down: double, up: double) -> double:
        total = 0.0
        for kind in range(0, 6, 2):
            typical = (self.mean(self.width, 0, kind) + self.mean(self.width, 1, kind)) / 2 + 1e-100
            if kind:
                down, up = self.mean(column, 0, kind), self.mean(column, 1, kind)
            product = max(down / typical, 1e-4) * max(up / typical, 1e-4)
            total += product if kind == RISE else 1e-4 * product / (1 + product)
        return total

    def choose(self, cutoff: double, may_probe: bint) -> i32:
        """Return a fractional column, and leave its branches' `rises`: endless if one would end."""
        count, fractional, point = self.lp.fractional_count, self.lp.fractional, self.lp.point
        for at in range(count):
            column = fractional[at]
            part = point[column] - floor(point[column])
            down, up = part * self.mean(column, 0, RISE), (1 - part) * self.mean(column, 1, RISE)
            self.scores[at] = self.score(column, down, up)
        work, best_score = self.lp.simplex.factor.work, -1.0
        may_probe &= count > 1 and 3 * self.probe_work < work + 100_000_000
        is_saved: bint = False
        best: i32 = fractional[0]
        fruitless: i32 = 0
        for _ in range(min(count, 100) if may_probe else 1):
            top: i32 = 0
            for at in range(count):
                top = at if self.scores[at] > self.scores[top] else top
            column, score, down, up = fractional[top], self.scores[top], 0.0, 0.0
            self.scores[top], record = -2, self.history + 12 * column
            if may_probe and min(record[RISE + 1], record[RISE + 7]) < RELIABLE:
                if not is_saved:
                    self.lp.simplex.copy_state(False)
                down, up = self.probe(column, 0, cutoff), self.probe(column, 1, cutoff)
                score, is_saved = self.score(column, down, up), True
            fruitless += 1
            if score > best_score:
                best, best_score, fruitless, self.rises[0], self.rises[1] = (
                    column,
                    score,
                    0,
                    down,
                    up,
                )
            if best_score == INFINITY or fruitless >= LOOKAHEAD:
                break
        # Probes that show no rise tell nothing, as in a puzzle, so they use up their share sooner.
        is_flat: bint = max(self.rises[0], self.rises[1]) < 1e-6 * self.lp.cost_unit
        self.probe_work += (self.lp.simplex.factor.work - work) * (5 if is_flat else 1)
        self.is_up_first = point[best] - floor(point[best]) > 0.25
        if best_score == INFINITY:
            self.is_up_first = self.rises[1] == INFINITY
        elif self.has_guide:
            self.is_up_first = self.guide[best] > point[best]
        return best

    def probe(self, column: i32, up: i32, cutoff: double) -> double:
        value, unit = self.lp.point[column], self.lp.units[column]
        lower = (floor(value) + 1) / unit if up else self.lp.simplex.lower[column]
        upper = self.lp.simplex.upper[column] if up else floor(value) / unit
        cost = self.lp.simplex.probe(column, lower, upper, cutoff / self.lp.cost_unit, PROBE_STEPS)
        rise = max(cost * self.lp.cost_unit - self.lp.cost, 0.0)
        self.learn(
            column, up, RISE, min(rise, cutoff - self.lp.cost) / fabs(floor(value) + up - value)
        )
        self.learn(column, up, ENDING, rise == INFINITY)
        return rise

    def choose_for_dive(self, rule: i32) -> i32:
        best: i32 = self.lp.fractional[0]
        least, self.rises[0], self.rises[1] = INFINITY, 0, 0
        for at in range(self.lp.fractional_count):
            column = self.lp.fractional[at]
            value, cost = (
                self.lp.point[column],
                self.lp.simplex.costs[column] / self.lp.units[column],
            )
            part, locks = value - floor(value), self.locks + 2 * column
            down, up = self.mean(column, 0, RISE) * part, self.mean(column, 1, RISE) * (1 - part)
            is_up: bint = part > 0.5
            if rule == GUIDED and self.has_guide:
                is_up = self.guide[column] > value
            elif rule == VECTOR_LENGTH:
                is_up = cost >= 0
            elif rule == LOCKS and locks[0] != locks[1]:
                is_up = locks[1] < locks[0]
            elif rule == UPWARDS:
                is_up = True
            elif rule == PSEUDOCOST and 0.3 < part < 0.7:
                is_up = up < down
            score = 1 - part if is_up else part
            if rule == VECTOR_LENGTH:
                score *= (fabs(cost) + 1e-6) / (locks[0] + locks[1] + 1)
            elif rule == LOCKS:
                score += locks[is_up] if locks[0] and locks[1] else 1e9
            elif rule == PSEUDOCOST:
                score *= (up + 1e-9) / (down + 1e-9) if is_up else (down + 1e-9) / (up + 1e-9)
            if score < least:
                best, least, self.is_up_first = column, score, is_up
        return best
