"""The simplex method and branch and bound of `_region`, on 128-bit integers.

A pivot computes (a * p + f * b) / d, where the division is exact. So it is a multiplication by the
inverse of d modulo 2^128, and the 256-bit products are never formed. That is right if the result
fits, which each pivot proves first from the lengths of its numbers. If it cannot, the kernel
declines by raising OverflowError. The tableau is that of `_simplex`, with one scale for all rows.

    relax  -> restore (dual simplex), maximise (primal simplex) -> pivot
    shape  -> make_feasible, then maximise for each entry
    branch -> make_feasible, then descend -> enter_layer -> restore
"""

from typing import Any

import cython
from cython import bint, cast, sizeof
from cython.cimports.libc.stdlib import free, malloc
from cython.cimports.libc.string import memcpy
from cython.cimports.unriddle._native.native import i32, i64
from cython.cimports.unriddle.engines.linear.wide import (
    Cells,
    Table,
    Tableau,
    bit_length,
    compare_products,
    floor_divide,
    i128,
    magnitude,
    odd_inverse,
    u128,
)

SAFE_BITS = cython.declare(i32, 124)
CELLS_BETWEEN_CHECKS = cython.declare(i64, 1 << 22)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def row_of(table: Table, index: cython.Py_ssize_t) -> Cells:
    return table.cells + index * table.stride


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def decline_unless(condition: bint) -> i32:
    if not condition:
        with cython.gil:
            raise OverflowError
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def drop_column(table: Table, column: i32) -> i32:
    table.width -= 1
    table.nonbasic[column] = table.nonbasic[table.width]
    for index in range(table.height):
        row_of(table, index)[column] = row_of(table, index)[table.width]
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def blocking_row(table: Table, column: i32) -> i32:
    best: i32 = -1
    for index in range(table.unsigned_from, table.height):
        row = row_of(table, index)
        if row[column] < 0:
            later: i32 = -1
            if best >= 0:
                rival = row_of(table, best)
                later = compare_products(row[0], -rival[column], rival[0], -row[column])
            if later < 0 or (later == 0 and table.basic[index] < table.basic[best]):
                best = index
    return best


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def entering_column(table: Table, index: i32, direction: i32, priced: bint, bland: bint) -> i32:
    row, goal = row_of(table, index), table.cells
    best: i32 = 0
    gain: i128 = 0
    for column in range(1, table.width):
        step: i128 = row[column] if direction > 0 else -row[column]
        if step > 0:
            dearer: i32 = 0
            if best and priced:
                dearer = compare_products(-goal[column], gain, -goal[best], step)
            if dearer == 0:
                dearer = table.nonbasic[column] - table.nonbasic[best] if bland else -(step > gain)
            if not best or dearer < 0:
                best, gain = column, step
    return best


@cython.final
@cython.cclass
@cython.infer_types(True)  # loop counters are C integers
class Region:
    """One use of one region: call `relax`, `shape` or `branch`. It calls `check` now and then."""

    tables: Table  # one for each depth of the search
    sums: Cells  # an entry's sum over the corners, or the best point's coordinates
    entries: i32
    count: i32  # of coordinates
    made: i32
    check: Any
    unchecked: i64
    least: i128
    enough: i128
    nodes: i64
    pivots = cython.declare(i64, visibility="readonly")

    def __init__(self, origin: list[int], basis: list[list[int]], check: Any) -> None:
        self.entries, self.count, self.check = len(origin), len(basis), check
        self.tables = cast(Table, malloc((self.count + 1) * sizeof(Tableau)))
        self.sums = cast(Cells, malloc((self.entries + self.count) * sizeof(i128)))
        if not self.tables or not self.sums:
            raise MemoryError
        self.allocate()
        table = self.tables
        table.determinant, table.top, table.unsigned_from = 1, 1, 1
        for column in range(table.width):
            vector = basis[column - 1] if column else origin
            table.nonbasic[column] = -1 - column
            for index in range(table.height):
                cell: i128 = vector[max(index - 1, 0)]
                row_of(table, index)[column] = cell
                table.top |= magnitude(cell)
                table.basic[index] = index - 1
        decline_unless(bit_length(table.top) <= SAFE_BITS)

    def __dealloc__(self) -> None:
        for depth in range(self.made):
            free(self.tables[depth].cells)
        free(self.tables)
        free(self.sums)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def allocate(self) -> i32:
        """Allocate the tableau of the next depth."""
        table = self.tables + self.made
        table.height, table.width = self.entries + 1, self.count + 1 - max(self.made - 1, 0)
        table.stride = table.width
        cells: i64 = cast(i64, table.height) * table.stride
        table.cells = cast(Cells, malloc((cells + table.height + table.width) * sizeof(i128)))
        if not table.cells:
            with cython.gil:
                raise MemoryError
        table.basic = cast(cython.pointer[i32], table.cells + cells)
        table.nonbasic = table.basic + table.height
        self.made += 1
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def pivot(self, table: Table, index: i32, column: i32) -> i32:
        self.pivots += 1
        self.unchecked += cast(i64, table.height) * table.width
        if self.unchecked > CELLS_BETWEEN_CHECKS:
            self.unchecked = 0
            with cython.gil:
                self.check()
        width: i32 = table.width
        old: i128 = table.determinant
        new = row_of(table, index)
        size: i128 = new[column]
        if size > 0:
            for at in range(width):
                new[at] = -new[at]
        new[column], size = (old, size) if size > 0 else (-old, -size)
        top: u128 = size
        in_column: u128 = 0
        for at in range(width):
            top |= magnitude(new[at])
        for other in range(table.height):
            in_column |= magnitude(row_of(table, other)[column]) if other != index else 0
        kept_bits: i32 = bit_length(table.top) + bit_length(size)
        bits: i32 = max(kept_bits, bit_length(in_column) + bit_length(top))
        shift: i32 = bit_length(old & -old) - 1
        decline_unless(bits + 3 - bit_length(old) + shift <= SAFE_BITS)  # the twos go last
        inverse: u128 = odd_inverse(old >> shift)
        keep: u128 = inverse * cast(u128, size)
        for other in range(table.height):
            row = row_of(table, other)
            if other == index:
                continue
            add: u128 = inverse * cast(u128, row[column])
            row[column] = 0
            for at in range(width):
                cell: i128 = cast(u128, row[at]) * keep + cast(u128, new[at]) * add
                row[at] = cell >> shift
                top |= magnitude(row[at])
        table.top, table.determinant = top, size
        table.basic[index], table.nonbasic[column] = table.nonbasic[column], table.basic[index]
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def maximise(self, table: Table, index: i32) -> i32:
        goal = row_of(table, index)
        patience: i64 = table.height + table.width
        while True:
            best: i32 = 0
            for column in range(1, table.width):
                steeper: bint = goal[column] > goal[best]
                earlier: bint = table.nonbasic[column] < table.nonbasic[best]
                if goal[column] > 0 and (not best or (steeper if patience > 0 else earlier)):
                    best = column
            if not best:
                return 0
            patience -= self.raise_column(table, best)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def raise_column(self, table: Table, column: i32) -> i32:
        """Raise a non-basic variable as far as it goes. Return whether it stayed at zero."""
        leaving = blocking_row(table, column)
        decline_unless(leaving >= 0)  # or there is no bound
        self.pivot(table, leaving, column)
        return row_of(table, leaving)[0] == 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def restore(self, table: Table, priced: bint) -> i32:
        patience: i64 = 4 * (table.height + table.width)
        while not priced or (
            table.cells[0] >= 0
            and compare_products(table.cells[0], 1, self.least, table.determinant) >= 0
        ):
            worst: i32 = 0
            for index in range(table.unsigned_from, table.height):
                value: i128 = row_of(table, index)[0]
                lower: bint = value < row_of(table, worst)[0]
                earlier: bint = table.basic[index] < table.basic[worst]
                if value < 0 and (not worst or (lower if patience > 0 else earlier)):
                    worst = index
            if not worst:
                return True
            column = entering_column(table, worst, 1, priced, patience <= 0)
            if not column:
                return False
            patience -= 1
            self.pivot(table, worst, column)
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def make_feasible(self) -> i32:
        table = self.tables
        for column in range(1, table.width):  # each coordinate becomes a signed row
            best: i32 = column
            for index in range(column, table.height):
                entry: i128 = row_of(table, index)[column]
                rival: i128 = row_of(table, best)[column]
                if entry and (not rival or magnitude(entry) < magnitude(rival)):
                    best = index
            first, second = row_of(table, column), row_of(table, best)
            for index in range(table.width):
                first[index], second[index] = second[index], first[index]
            table.basic[column], table.basic[best] = table.basic[best], table.basic[column]
            self.pivot(table, column, column)
        table.unsigned_from = table.width
        return self.restore(table, False)

    def relax(self) -> tuple[list[list[int]], list[int], list[int], int]:
        """Hold every entry but the first at zero, and maximise that over coordinates from 0 up.

        Returns the rows, basic, nonbasic and determinant, with coordinate i as variable -2 - i.
        Declines if there is no optimum.
        """
        table = self.tables
        table.unsigned_from = 2
        with cython.nogil:
            for index in range(2, table.height):
                row = row_of(table, index)
                best: i32 = 0
                for column in range(1, table.width):
                    if row[column] and (not best or table.cells[column] > table.cells[best]):
                        best = column
                if best:
                    self.pivot(table, index, best)
                    drop_column(table, best)
                decline_unless(best > 0 or row[0] == 0)
            decline_unless(self.restore(table, False))
            self.maximise(table, 0)
        kept = [index for index in range(table.height) if table.basic[index] < 0]
        rows = [[row_of(table, index)[column] for column in range(table.width)] for index in kept]
        nonbasic = [table.nonbasic[column] for column in range(table.width)]
        return rows, [table.basic[index] for index in kept], nonbasic, table.determinant

    def shape(self, fineness: i32) -> tuple[list[int], list[int]] | None:
        """Return each entry's greatest value and its sum over those corners; None if empty."""
        table = self.tables
        with cython.nogil:
            feasible = self.make_feasible()
        if not feasible:
            return None
        signed: i32 = table.unsigned_from
        table.height -= signed
        for index in range(table.height):
            memcpy(row_of(table, index), row_of(table, index + signed), table.width * sizeof(i128))
            table.basic[index] = table.basic[index + signed]
        table.unsigned_from = 0
        for entry in range(self.entries):
            self.sums[entry] = 0
        greatest = []
        for entry in range(self.entries):
            with cython.nogil:
                for index in range(1, table.width):
                    if table.nonbasic[index] == entry:
                        self.raise_column(table, index)
                own: i32 = 0
                while table.basic[own] != entry:
                    own += 1
                self.maximise(table, own)
                decline_unless(
                    bit_length(table.top) + bit_length(fineness * self.entries) <= SAFE_BITS
                )
                for index in range(table.height):
                    fine: i128 = row_of(table, index)[0] * fineness
                    self.sums[table.basic[index]] += floor_divide(fine, table.determinant)
            greatest.append(floor_divide(row_of(table, own)[0] * fineness, table.determinant))
        return greatest, [self.sums[entry] for entry in range(self.entries)]

    def branch(self, enough: i128, nodes: i64) -> tuple[list[int] | None, bool]:
        """Return the best point's coordinates or None, and whether that is final."""
        self.enough, self.nodes = enough, nodes
        with cython.nogil:
            if self.make_feasible():
                self.maximise(self.tables, 0)
                self.descend(0)
        best = [self.sums[at] for at in range(self.count)] if self.least else None
        return best, self.nodes >= 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def descend(self, depth: i32) -> i32:
        table = self.tables + depth
        if depth == self.count:
            self.least = floor_divide(table.cells[0], table.determinant) + 1
            for at in range(depth):
                self.sums[depth - 1 - at] = self.tables[at].value
            return 0
        if self.made == depth + 1:
            self.allocate()
        value: i128 = row_of(table, table.unsigned_from - 1)[0]
        down: i128 = floor_divide(value, table.determinant)
        up: i128 = down + 1
        going_up: bint = 2 * (value - down * table.determinant) > table.determinant
        ways: i32 = 2
        while ways and self.nodes >= 0 and self.least <= self.enough:
            table.value = up if going_up else down
            if self.enter_layer(table, 1 if going_up else -1):
                up, down = up + going_up, down - (not going_up)
                self.nodes -= 1
                self.descend(depth + 1)
                going_up ^= ways == 2
            else:
                ways, going_up = ways - 1, not going_up
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def enter_layer(self, table: Table, direction: i32) -> i32:
        """Fix the last coordinate in the next depth's tableau. False if it falls below `least`."""
        index: i32 = table.unsigned_from - 1
        decline_unless(
            bit_length(magnitude(table.value)) + bit_length(table.determinant) <= SAFE_BITS
        )
        offset: i128 = row_of(table, index)[0] - table.value * table.determinant
        column = entering_column(table, index, direction, True, False)
        if not column and not offset:
            column = entering_column(table, index, -direction, True, False)
        if not column:
            return False
        child = table + 1
        for at in range(table.height):
            memcpy(row_of(child, at), row_of(table, at), table.width * sizeof(i128))
        memcpy(child.basic, table.basic, table.height * sizeof(i32))
        memcpy(child.nonbasic, table.nonbasic, table.width * sizeof(i32))
        child.width, child.unsigned_from = table.width, index
        child.determinant, child.top = table.determinant, table.top | magnitude(offset)
        row_of(child, index)[0] = offset
        self.pivot(child, index, column)
        drop_column(child, column)
        return self.restore(child, True)
