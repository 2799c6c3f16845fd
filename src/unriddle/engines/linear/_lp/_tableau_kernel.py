# Also built for: avx2
# cython: initializedcheck=False
# mypy: warn-return-any=False
"""A dual simplex in floating point, on a dense tableau. It only steers, as `_lp._highs` does.

A node of a small model takes a few pivots, and a call to HiGHS costs more than those. Variables are
the columns that are not fixed, and after them each row's sum. Row i of the tableau gives a basic
variable in terms of the non-basic ones, and its last row the cost.

    __init__        -> choose_scales, set_costs, restart -> rebuild
    solve           -> take_bounds, iterate, publish
    iterate         -> leaving_row (steepest edge), entering_column (with bound flips), pivot
    probe              a few pivots on a branch, undone from the rows that `pivot` saved

Costs are perturbed, against stalling. A column with only one bound is made a little cheaper in its
open direction, so that its true reduced cost has a safe sign when the duals are checked.
"""

from array import array
from typing import Any

import cython
from cython import bint, double, sizeof
from cython.cimports.libc.math import INFINITY, exp2, fabs, isfinite, log2, rint, sqrt
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.unriddle._native.native import const_i32, i32, i64
from cython.cimports.unriddle.engines.linear.arrays import (
    Array,
    Doubles,
    Ints,
    Vector,
    const_double,
)

OPTIMAL = cython.declare(const_i32, 0)
INFEASIBLE = cython.declare(const_i32, 1)
FAILED = cython.declare(const_i32, 2)
CUT_OFF = cython.declare(const_i32, 3)
AT_LOWER = cython.declare(const_i32, 0)
BASIC = cython.declare(const_i32, 1)
AT_UPPER = cython.declare(const_i32, 2)
NOISE = cython.declare(const_double, 1e-13)
PIVOT_TOLERANCE = cython.declare(const_double, 1e-9)
PRIMAL_TOLERANCE = cython.declare(const_double, 1e-8)
DUAL_TOLERANCE = cython.declare(const_double, 1e-11)
DRIFT = cython.declare(const_double, 1e-6)  # a gap so small is put down to rounding errors
MAKESHIFT = cython.declare(const_double, 1e7)  # stands in for a bound that is needed and missing


def _filled(code: str, count: int) -> Any:
    return array(code, [0]) * count


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def power_of_two(size: double) -> double:
    return exp2(rint(log2(size))) if size > 0 and isfinite(size) else 1


@cython.final
@cython.cclass
@cython.infer_types(True)
class Tableau:
    height: i32
    width: i32
    starts: Ints
    columns: Ints
    entries: Doubles
    column_of: Ints  # a variable's column in the program
    variable_of: Ints  # or -1 for a fixed column
    units: Doubles  # what a variable counts, in the program's floats
    cost_unit: double
    fixed_cost: double
    costs: Doubles
    lower: Doubles
    upper: Doubles
    cells: Doubles
    saved_cells: Doubles
    is_saved: Ints
    probing: bint
    # Both hold the basic variables by row, then the cost, then the non-basic ones by column.
    levels: Doubles
    variables: Ints
    saved_levels: Doubles
    saved_variables: Ints
    movable: Doubles  # 1 for a column that is not fixed, and otherwise 0
    lengths: Doubles  # each row's squared length in the movable columns, or 0 if it has changed
    candidates: Ints
    stale: i64  # pivots since the tableau was rebuilt
    suspect: i32
    unclosed: double  # the gap that is left, when no column can enter
    floats: Any
    check: Any
    cost = cython.declare(double, visibility="readonly")
    steps = cython.declare(i64, visibility="readonly")
    values = cython.declare(Array, visibility="readonly")
    duals = cython.declare(Array, visibility="readonly")
    ray = cython.declare(Array, visibility="readonly")

    def __init__(self, floats: Any, check: Any, lean: bint) -> None:
        self.floats, self.check, self.height = floats, check, floats.height
        self.starts, self.columns, self.entries = floats.starts, floats.columns, floats.entries
        free = [at for at in range(floats.width) if floats.lower[at] != floats.upper[at]]
        self.width, self.column_of = len(free), array("i", free)
        self.variable_of = array("i", [-1]) * floats.width
        for variable in range(self.width):
            self.variable_of[self.column_of[variable]] = variable
        count, size = self.width + self.height + 1, (self.height + 1) * self.width + 1
        self.cells, self.saved_cells = _filled("d", size), _filled("d", size)
        self.levels, self.saved_levels = _filled("d", count), _filled("d", count)
        self.variables, self.saved_variables = _filled("i", count), _filled("i", count)
        self.lower, self.upper = _filled("d", count), _filled("d", count)
        self.costs, self.movable = _filled("d", count), _filled("d", count)
        self.is_saved, self.candidates = _filled("i", count), _filled("i", count)
        self.values, self.lengths = floats.lower[:], _filled("d", count)
        self.duals, self.ray = _filled("d", self.height), _filled("d", self.height)
        self.choose_scales()
        self.take_bounds(floats.row_lower, floats.row_upper, True)
        self.take_bounds(floats.lower, floats.upper, False)
        self.set_costs(floats.costs, lean)
        self.restart([AT_LOWER] * floats.width + [BASIC] * self.height)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def row(self, index: cython.Py_ssize_t) -> Vector:
        return cython.address(self.cells[index * self.width])

    @cython.cfunc
    def choose_scales(self) -> i32:
        """Bring each column's geometric mean near 1, then each row's largest entry."""
        self.units = array("d", [1]) * (self.width + self.height + 1)
        integer: Ints = self.floats.integer
        smallest: Doubles = array("d", [INFINITY]) * (self.width + 1)
        largest: Doubles = _filled("d", self.width + 1)
        for at in range(self.starts[self.height]):
            if (variable := self.variable_of[self.columns[at]]) >= 0:
                smallest[variable] = min(smallest[variable], fabs(self.entries[at]))
                largest[variable] = max(largest[variable], fabs(self.entries[at]))
        for variable in range(self.width):
            if not integer[self.column_of[variable]]:
                self.units[variable] = 1 / power_of_two(
                    sqrt(smallest[variable] * largest[variable])
                )
        for row in range(self.height):
            size: double = 0
            for at in range(self.starts[row], self.starts[row + 1]):
                if (variable := self.variable_of[self.columns[at]]) >= 0:
                    size = max(size, fabs(self.entries[at]) * self.units[variable])
            self.units[self.width + row] = power_of_two(size)
        return 0

    @cython.cfunc
    def set_costs(self, costs: Doubles, lean: bint) -> i32:
        lower: Doubles = self.floats.lower
        total: double = 0
        for column in range(len(costs)):
            if (variable := self.variable_of[column]) < 0:
                self.fixed_cost += costs[column] * lower[column]
            else:
                total += fabs(costs[column]) * self.units[variable]
        self.cost_unit = power_of_two(total / self.width) if total else 1e-12
        for variable in range(self.width):
            cost = costs[self.column_of[variable]] * self.units[variable] / self.cost_unit
            nudge: double = (fabs(cost) + 0.05) * (1 + (variable * 40503 & 0xFFFF) / 65536.0)
            reach = self.upper[variable] - self.lower[variable]
            if isfinite(reach):
                cost += nudge * (2e-8 if total else 1e-3) / max(1.0, reach)
            elif lean:
                way: i32 = isfinite(self.upper[variable]) - isfinite(self.lower[variable])
                cost += nudge * way * 1e-8
            self.costs[variable] = cost
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def take_bounds(self, lower: Doubles, upper: Doubles, of_rows: bint) -> i32:
        for at in range(self.height if of_rows else self.width):
            variable: i32 = self.width + at if of_rows else at
            source: i32 = at if of_rows else self.column_of[at]
            self.lower[variable] = lower[source] / self.units[variable]
            self.upper[variable] = upper[source] / self.units[variable]
        return 0

    def restart(self, places: Any) -> None:
        """Take this basis, as far as it is not singular."""
        wanted: Ints = _filled("i", self.width + self.height + 1)
        levels: Doubles = _filled("d", self.width + self.height + 1)
        for variable in range(self.width + self.height):
            at = variable - self.width
            source = self.column_of[variable] if at < 0 else self.floats.width + at
            wanted[variable] = places[source]
            is_high: bint = wanted[variable] == AT_UPPER
            levels[variable] = self.upper[variable] if is_high else self.lower[variable]
        self.rebuild(wanted, levels)

    @cython.cfunc
    def rebuild(self, places: Ints, levels: Doubles) -> i32:
        """Start from the rows themselves, and pivot the basic columns in."""
        height, width = self.height, self.width
        memset(self.row(0), 0, height * width * sizeof(double))
        memcpy(self.row(height), cython.address(self.costs[0]), width * sizeof(double))
        for index in range(height):
            self.variables[index], unit = width + index, self.units[width + index]
            for at in range(self.starts[index], self.starts[index + 1]):
                if (variable := self.variable_of[self.columns[at]]) >= 0:
                    self.row(index)[variable] = self.entries[at] * self.units[variable] / unit
        for column in range(width):
            self.variables[height + 1 + column] = column
            if places[column] == BASIC:
                best: i32 = -1
                size: double = 1e-7
                for index in range(height):
                    entry = fabs(self.row(index)[column])
                    if entry > size and places[self.variables[index]] != BASIC:
                        best, size = index, entry
                if best >= 0:
                    self.pivot(best, column)
        for column in range(width):
            level = levels[self.variables[height + 1 + column]]
            self.levels[height + 1 + column] = level if isfinite(level) else 0
        self.stale = 0
        return self.recompute_levels()

    @cython.cfunc
    @cython.exceptval(check=False)
    def recompute_levels(self) -> i32:
        for index in range(self.height + 1):
            row, level = self.row(index), 0.0
            for column in range(self.width):
                level += row[column] * self.levels[self.height + 1 + column]
            self.levels[index] = level
        return 0

    @cython.cfunc
    def refresh(self) -> i32:
        """Rebuild the same basis, to be rid of rounding errors."""
        places: Ints = _filled("i", self.width + self.height + 1)
        levels: Doubles = _filled("d", self.width + self.height + 1)
        for at in range(self.width + self.height + 1):
            if at != self.height:
                places[self.variables[at]] = BASIC if at < self.height else AT_LOWER
                levels[self.variables[at]] = self.levels[at]
        return self.rebuild(places, levels)

    @cython.cfunc
    @cython.exceptval(check=False)
    def move(self, column: i32, level: double) -> i32:
        """Put a non-basic variable at a level, and the basic ones where that takes them."""
        change = level - self.levels[self.height + 1 + column]
        if change:
            self.levels[self.height + 1 + column] = level
            for index in range(self.height + 1):
                self.levels[index] += change * self.row(index)[column]
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def rest_at_bounds(self) -> bint:
        """Put each non-basic variable at the bound its price asks for. True if one is made up."""
        prices, makeshift = self.row(self.height), False
        self.lengths[:] = 0
        for column in range(self.width):
            variable = self.variables[self.height + 1 + column]
            lower, upper = self.lower[variable], self.upper[variable]
            level, price = self.levels[self.height + 1 + column], prices[column]
            rising: bint = price < 0 if fabs(price) > DUAL_TOLERANCE else level >= upper
            level = upper if rising else lower
            if not isfinite(level):
                level = lower if rising else upper
                level = level if isfinite(level) else 0
                if fabs(price) > 1e-7:
                    level, makeshift = level + (MAKESHIFT if rising else -MAKESHIFT), True
                else:
                    prices[column] = 0
            self.movable[column] = lower < upper
            self.move(column, level)
        return makeshift

    @cython.cfunc
    @cython.exceptval(check=False)
    def shortfall(self, index: i32) -> double:
        """Return how far a basic variable must rise to be within its bounds."""
        level, variable = self.levels[index], self.variables[index]
        tolerance = PRIMAL_TOLERANCE + 1e-12 * fabs(level)
        if level < self.lower[variable] - tolerance:
            return self.lower[variable] - level
        return self.upper[variable] - level if level > self.upper[variable] + tolerance else 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def length(self, index: i32) -> double:
        if not self.lengths[index]:
            row, whole, movable = self.row(index), self.width & -8, cython.address(self.movable[0])
            sums = cython.declare(double[8])  # type: ignore[misc, valid-type]
            memset(sums, 0, sizeof(sums))
            for block in range(0, whole, 8):  # separate sums, so that they go in one vector
                for lane in range(8):
                    sums[lane] += row[block + lane] * row[block + lane] * movable[block + lane]
            length: double = 1e-4
            for column in range(whole, self.width):
                length += row[column] * row[column] * movable[column]
            for lane in range(8):
                length += sums[lane]
            self.lengths[index] = length
        return self.lengths[index]

    @cython.cfunc
    @cython.exceptval(check=False)
    def leaving_row(self) -> i32:
        best: i32 = -1
        steepest: double = 0
        for index in range(self.height):
            gap = self.shortfall(index)
            if gap * gap > steepest * 1e-4 and gap * gap > steepest * self.length(index):
                best, steepest = index, gap * gap / self.length(index)
        return best

    @cython.cfunc
    @cython.exceptval(check=False)
    def list_candidates(self, row: Vector, way: double) -> i32:
        count: i32 = 0
        for column in range(self.width):
            rate = way * row[column] * self.movable[column]
            if fabs(rate) > PIVOT_TOLERANCE:
                at = self.height + 1 + column
                level, variable = self.levels[at], self.variables[at]
                if level < self.upper[variable] if rate > 0 else level > self.lower[variable]:
                    self.candidates[count] = column
                    count += 1
        return count

    @cython.cfunc
    @cython.exceptval(check=False)
    def entering_column(self, index: i32, gap: double) -> i32:
        """Harris's ratio test. Columns that cannot close the gap go to their other bounds."""
        row, prices, way = self.row(index), self.row(self.height), 1.0 if gap > 0 else -1.0
        count: i32 = self.list_candidates(row, way)
        left: i32 = count
        gap = fabs(gap)
        while left:
            step: double = INFINITY
            for at in range(left):
                column = self.candidates[at]
                step = min(step, (fabs(prices[column]) + DUAL_TOLERANCE) / fabs(row[column]))
            group: i32 = left
            best: i32 = -1
            for at in range(left - 1, -1, -1):
                column = self.candidates[at]
                if fabs(prices[column]) <= step * fabs(row[column]) * (1 + 1e-12):
                    variable = self.variables[self.height + 1 + column]
                    level = self.levels[self.height + 1 + column]
                    bound = (self.upper if way * row[column] > 0 else self.lower)[variable]
                    gap -= fabs(row[column] * (bound - level))
                    if best < 0 or fabs(row[column]) > fabs(row[best]):
                        best = column
                    left -= 1
                    self.candidates[at], self.candidates[left] = self.candidates[left], column
            if best < 0:
                break
            if gap <= PRIMAL_TOLERANCE:
                for at in range(group, count):
                    column = self.candidates[at]
                    variable = self.variables[self.height + 1 + column]
                    self.move(
                        column, (self.upper if way * row[column] > 0 else self.lower)[variable]
                    )
                return best
        self.unclosed = gap
        return -1

    @cython.cfunc
    @cython.exceptval(check=False)
    def save_row(self, index: cython.Py_ssize_t) -> i32:
        self.lengths[index] = 0
        if self.probing and not self.is_saved[index]:
            self.is_saved[index] = 1
            copy = cython.address(self.saved_cells[index * self.width])
            memcpy(copy, self.row(index), self.width * sizeof(double))
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def pivot(self, index: i32, column: i32) -> i32:
        self.save_row(index)
        new, width, filled = self.row(index), self.width, cython.address(self.candidates[0])
        inverse: double = 1 / new[column]
        count: i32 = 0
        new[column] = -1
        for at in range(width):
            new[at] = -new[at] * inverse if fabs(new[at]) > NOISE else 0
            filled[count] = at
            count += new[at] != 0
        for other in range(self.height + 1):
            row = self.row(other)
            factor = row[column]
            if factor and other != index:
                self.save_row(other)
                row[column] = 0
                if fabs(factor) <= NOISE:
                    continue
                if 5 * count < width:
                    for at in range(count):
                        row[filled[at]] += factor * new[filled[at]]
                else:
                    for at in range(width):
                        row[at] += factor * new[at]
        at = self.height + 1 + column
        self.variables[index], self.variables[at] = self.variables[at], self.variables[index]
        self.levels[index], self.levels[at] = self.levels[at], self.levels[index]
        self.movable[column] = self.lower[self.variables[at]] < self.upper[self.variables[at]]
        self.stale += 1 if fabs(inverse) < 1e5 else 100
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def iterate(self, cutoff: double, most_steps: i32) -> i32:
        for step in range(most_steps):
            if self.levels[self.height] > cutoff:
                return CUT_OFF
            index = self.suspect = self.leaving_row()
            if index < 0:
                return OPTIMAL if isfinite(self.levels[self.height]) else FAILED
            rising: bint = self.shortfall(index) > 0
            column = self.entering_column(index, self.shortfall(index))
            if column < 0:
                if self.unclosed > DRIFT:
                    return INFEASIBLE
                self.levels[index] += self.unclosed if rising else -self.unclosed
                continue
            target = (self.lower if rising else self.upper)[self.variables[index]]
            rate, prices = self.row(index)[column], self.row(self.height)
            change = (target - self.levels[index]) / rate
            if prices[column] * rate * (1 if rising else -1) < 0:  # within Harris's tolerance
                self.save_row(self.height)
                prices[column] = 0
            self.move(column, self.levels[self.height + 1 + column] + change)
            self.levels[index] = target
            self.pivot(index, column)
            self.steps += 1
            if step & 255 == 255:
                self.check()
        return FAILED

    @cython.cfunc
    @cython.exceptval(check=False)
    def is_surely_short(self, index: i32) -> bint:
        """Tell whether the gap that a row cannot close is far more than rounding errors make."""
        row, level, size = self.row(index), 0.0, 1.0
        for column in range(self.width):
            term = row[column] * self.levels[self.height + 1 + column]
            level, size = level + term, size + fabs(term)
        return self.unclosed > 1e-5 * size + 100 * fabs(level - self.levels[index])

    def solve(self, lower: Doubles, upper: Doubles, cutoff: double) -> int:
        self.take_bounds(lower, upper, False)
        if self.stale > 300 + 4 * self.height:
            self.refresh()
        makeshift: bint = self.rest_at_bounds()
        cutoff = INFINITY if makeshift else (cutoff - self.fixed_cost) / self.cost_unit
        status = self.iterate(cutoff, 200 + 10 * self.height + self.width)
        if status == INFEASIBLE and self.stale and not self.is_surely_short(self.suspect):
            self.refresh()
            makeshift |= self.rest_at_bounds()
            status = self.iterate(cutoff, 200 + 10 * self.height + self.width)
        if makeshift:
            self.recompute_levels()
            status = FAILED if status == OPTIMAL and self.rest_at_bounds() else status
        if status == FAILED:
            self.stale = 1 << 30
        elif status == INFEASIBLE:
            self.weigh_rows(self.suspect, 1 if self.shortfall(self.suspect) > 0 else -1, self.ray)
        self.publish(self.values)
        return status

    @cython.cfunc
    def publish(self, values: Doubles) -> i32:
        self.weigh_rows(self.height, -self.cost_unit, self.duals)
        self.cost = self.levels[self.height] * self.cost_unit + self.fixed_cost
        for at in range(self.width + self.height + 1):
            if at != self.height and (variable := self.variables[at]) < self.width:
                values[self.column_of[variable]] = self.levels[at] * self.units[variable]
        return 0

    @cython.cfunc
    def weigh_rows(self, index: i32, times: double, weights: Doubles) -> i32:
        """Find the weights on the program's rows that make a row of the tableau."""
        for at in range(self.width + self.height + 1):
            if at != self.height and (variable := self.variables[at]) >= self.width:
                entry: double = (
                    at == index if at < self.height else -self.row(index)[at - self.height - 1]
                )
                entry = entry if fabs(entry) > NOISE else 0
                weights[variable - self.width] = times * entry / self.units[variable]
        return 0

    def probe(self, column: i32, lower: double, upper: double, most_steps: i32) -> float:
        variable, count = self.variable_of[column], self.width + self.height + 1
        old_lower, old_upper, stale = self.lower[variable], self.upper[variable], self.stale
        self.saved_levels[:], self.saved_variables[:] = self.levels, self.variables
        self.lower[variable], self.upper[variable], self.probing = lower, upper, True
        status = self.iterate(INFINITY, most_steps)
        cost = self.levels[self.height] * self.cost_unit + self.fixed_cost
        self.levels[:], self.variables[:] = self.saved_levels, self.saved_variables
        self.lower[variable], self.upper[variable], self.stale = old_lower, old_upper, stale
        self.probing = False
        for index in range(self.height + 1):
            if self.is_saved[index]:
                self.is_saved[index], self.lengths[index] = 0, 0
                copy = cython.address(self.saved_cells[index * self.width])
                memcpy(self.row(index), copy, self.width * sizeof(double))
        for at in range(self.height + 1, count):
            variable = self.variables[at]
            self.movable[at - self.height - 1] = self.lower[variable] < self.upper[variable]
        return INFINITY if status == INFEASIBLE else cost

    def basis(self) -> tuple[list[int], int]:
        """Return each variable's place, and the one that could not reach its bounds, or -1."""
        places, suspect = [AT_LOWER] * (self.floats.width + self.height), -1
        at: i32
        for at in range(self.width + self.height + 1):
            if at != self.height:
                variable = self.variables[at]
                row = variable - self.width
                index = self.column_of[variable] if row < 0 else self.floats.width + row
                if at < self.height:
                    places[index], suspect = BASIC, index if at == self.suspect else suspect
                elif self.levels[at] >= self.upper[variable] and (
                    self.movable[at - self.height - 1]
                    or self.row(self.height)[at - self.height - 1] < 0
                ):
                    places[index] = AT_UPPER
        return places, suspect

    def inverse_rows(self, columns: list[int]) -> list[Any]:
        variable: i32
        column: i32
        places = {self.variables[index]: index for index in range(self.height)}
        rows = []
        for column in columns:
            if (variable := self.variable_of[column]) in places:
                rows.append(weights := _filled("d", self.height))
                self.weigh_rows(places[variable], self.units[variable], weights)
        return rows
