# cython: infer_types=True
# mypy: warn-return-any=False, disallow-subclassing-any=False
"""The sparse LU factors of a basis in doubles, with updates in product form. They only steer.

Variables are the columns, and after them a unit column for each row. The basic variable that is
pivoted in a row takes that row's place, so every vector goes by row.

    factorise       -> find_pivot (Markowitz, with a threshold), eliminate, arrange
    solve, solve_transposed, update
"""

import cython
from cython import bint, cast, double, sizeof
from cython.cimports.libc.math import fabs
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.unriddle._native.native import const_i32, i32, nothing
from cython.cimports.unriddle.engines.linear._algebra._factor_kernel import (
    Entries,
    Entry,
    Line,
    Lines,
    Matrix,
    Product,
)
from cython.cimports.unriddle.engines.linear._algebra._memory_kernel import (
    Doubles,
    Ints,
    Memory,
    const_double,
)
from cython.cimports.unriddle.engines.linear.wide import i64

NOISE = cython.declare(const_double, 1e-14)
SINGULAR = cython.declare(const_double, 1e-11)
MOST_UPDATES = cython.declare(const_i32, 200)


class Factor(Memory):
    """Line i is row i, and line `height` + j is column j. Only columns hold values."""

    def __init__(self, width: i64, height: i64, entries: i64, threshold: double) -> None:
        """Make room for a matrix of up to this size. A threshold of 0 accepts any pivot."""
        self.threshold = threshold
        self.lines = cast(Lines, self.take((width + height) * sizeof(Line), True))
        self.first, self.row_of = self.ints(width + height), self.ints(width)
        self.order, self.basic, self.marks = self.ints(height), self.ints(height), self.ints(height)
        self.inverses, self.multipliers = self.doubles(height), self.doubles(height)
        self.most_rows = height
        self.reserve(entries + 8 * height + 100)

    def reserve(self, room: i64) -> i32:
        if room > 1 << 29:
            raise MemoryError
        self.room, height = room, self.most_rows
        self.others = cast(Ints, self.take(8 * room, False))
        self.values = cast(Doubles, self.take(16 * room, False))
        self.lower = cast(Entries, self.take(room * sizeof(Entry), False))
        self.upper = cast(Entries, self.take(room * sizeof(Entry), False))
        self.allot(cython.address(self.backward), 2 * height, room)
        room += MOST_UPDATES * height
        return self.allot(cython.address(self.forward), 2 * height + MOST_UPDATES, room)

    def allot(self, etas: Product, count: i32, room: i32) -> i32:
        etas.pivots, etas.inverses = self.ints(count), self.doubles(count)
        etas.entries.starts = self.ints(count)
        etas.entries.indices = cast(Ints, self.take(4 * cast(i64, room), False))
        etas.entries.values = cast(Doubles, self.take(8 * cast(i64, room), False))
        return 0

    def factorise(self, columns: Matrix, width: i32, height: i32, wanted: Ints, count: i32) -> i32:
        """Fill `basic` with independent wanted variables, and with units."""
        self.height, work = height, self.work
        self.used = self.lower_count = self.upper_count = self.pivots = 0
        memset(self.first, -1, (max(height, count) + 1) * sizeof(i32))
        memset(self.lines, 0, height * sizeof(Line))
        memset(self.basic, -1, height * sizeof(i32))
        for at in range(count):
            if wanted[at] >= width:
                row = self.order[self.pivots] = wanted[at] - width
                self.basic[row], self.inverses[row] = wanted[at], 1
                self.pivots += 1
            else:
                for entry in range(columns.starts[wanted[at]], columns.starts[wanted[at] + 1]):
                    self.lines[columns.indices[entry]].room += 1
        for row in range(height):
            self.lines[row].start = self.used
            self.used += self.lines[row].room
        for at in range(count):
            if (column := wanted[at]) < width:
                self.row_of[column], line = -1, self.lines + height + column
                line.start, line.length = self.used, 0
                line.room = columns.starts[column + 1] - columns.starts[column]
                self.used += line.room
                for entry in range(columns.starts[column], columns.starts[column + 1]):
                    row, value = columns.indices[entry], columns.values[entry]
                    if self.basic[row] < 0:
                        self.append(height + column, row, value)
                        self.append(row, height + column, 0)
                    else:
                        record(self.upper + self.upper_count, row, column, value)
                        self.upper_count += 1
                self.link(height + column)
        for row in range(height):
            if self.basic[row] < 0:
                self.link(row)
        while self.pivots < height and self.find_pivot():
            if not self.eliminate(self.pivot_row, self.pivot_column):
                with cython.gil:
                    self.reserve(3 * cast(i64, self.room))
                return self.factorise(columns, width, height, wanted, count)
        for row in range(height):
            if self.basic[row] < 0:
                self.order[self.pivots], self.basic[row], self.inverses[row] = row, width + row, 1
                self.pivots += 1
        for at in range(self.upper_count):
            row = self.row_of[self.upper[at].place[1]]
            self.upper[at].place[1] = row if row >= 0 else self.upper[at].place[0]
            self.upper[at].value *= row >= 0
        self.forward.count = self.backward.count = 0
        self.arrange(cython.address(self.forward), False, 1)
        self.arrange(cython.address(self.forward), True, 1)
        self.arrange(cython.address(self.backward), True, 0)
        self.arrange(cython.address(self.backward), False, 0)
        self.work += 25 * height + 8 * (self.used + self.lower_count)
        self.factored, self.cost = self.forward.count, self.work - work
        return 0

    def link(self, line: i32) -> None:
        """Put a line first among those of its length."""
        after = self.first[self.lines[line].length]
        self.lines[line].before, self.lines[line].after = -1, after
        self.first[self.lines[line].length] = line
        if after >= 0:
            self.lines[after].before = line

    def unlink(self, line: i32) -> None:
        before, after = self.lines[line].before, self.lines[line].after
        if before < 0:
            self.first[self.lines[line].length] = after
        else:
            self.lines[before].after = after
        if after >= 0:
            self.lines[after].before = before

    def append(self, line: i32, other: i32, value: double) -> None:
        it = self.lines + line
        if it.length == it.room:
            memcpy(self.others + self.used, self.others + it.start, it.length * sizeof(i32))
            memcpy(self.values + self.used, self.values + it.start, it.length * sizeof(double))
            it.start, it.room = self.used, 2 * it.room + 4
            self.used += it.room
        self.others[it.start + it.length], self.values[it.start + it.length] = other, value
        it.length += 1

    def remove(self, line: i32, other: i32) -> double:
        it = self.lines + line
        it.length -= 1
        at, last = it.start, it.start + it.length
        while self.others[at] != other:
            at += 1
        value = self.values[at]
        self.others[at], self.values[at] = self.others[last], self.values[last]
        self.work += (at - it.start) // 2 + 10
        return value

    def is_stable(self, row: i32, column: i32) -> bint:
        it, largest, size = self.lines + column, 0.0, 0.0
        for at in range(it.start, it.start + it.length):
            largest = max(largest, fabs(self.values[at]))
            size = fabs(self.values[at]) if self.others[at] == row else size
        self.work += it.length
        return not self.threshold or (size > SINGULAR and size >= self.threshold * largest)

    def find_pivot(self) -> bint:
        least: i64 = -1
        searched: i32 = 0
        length: i32
        for length in range(1, self.height - self.pivots + 1):
            line = self.first[length]
            while line >= 0:
                for at in range(self.lines[line].start, self.lines[line].start + length):
                    other = self.others[at]
                    fill = cast(i64, length - 1) * (self.lines[other].length - 1)
                    row, column = min(line, other), max(line, other)
                    if (least < 0 or fill < least) and self.is_stable(row, column):
                        least, self.pivot_row, self.pivot_column = fill, row, column
                searched += 1
                if least >= 0 and (searched >= 4 or least <= cast(i64, length - 1) * (length - 1)):
                    return True
                line = self.lines[line].after
        return least >= 0

    def eliminate(self, row: i32, column: i32) -> bint:
        """False if room runs out. The pivot's column marks its rows 1, and 2 once they are met."""
        self.unlink(row)
        self.unlink(column)
        self.remove(row, column)
        inverse = self.inverses[row] = 1 / self.remove(column, row)
        self.basic[row], self.row_of[column - self.height] = column - self.height, row
        self.order[self.pivots] = row
        self.pivots += 1
        across, down = self.lines[row], self.lines[column]
        if self.lower_count + self.upper_count + across.length + down.length > self.room:
            return False
        for at in range(down.start, down.start + down.length):
            other = self.others[at]
            self.unlink(other)
            self.remove(other, column)
            self.multipliers[other], self.marks[other] = self.values[at] * inverse, 1
            record(self.lower + self.lower_count, other, row, self.multipliers[other])
            self.lower_count += 1
        for place in range(across.start, across.start + across.length):
            self.unlink(line := self.others[place])
            value = self.remove(line, row)
            record(self.upper + self.upper_count, row, line - self.height, value)
            self.upper_count += 1
            if down.length and value:
                start, end = (
                    self.lines[line].start,
                    self.lines[line].start + self.lines[line].length,
                )
                for at in range(start, end):
                    other = self.others[at]
                    if self.marks[other]:
                        left = self.values[at] - self.multipliers[other] * value
                        self.values[at], self.marks[other] = left if fabs(left) > NOISE else 0, 2
                for at in range(down.start, down.start + down.length):
                    other = self.others[at]
                    if self.marks[other] == 1:
                        lengths = self.lines[line].length + self.lines[other].length
                        if self.used + 2 * lengths + 8 > 2 * self.room:
                            memset(self.marks, 0, self.height * sizeof(i32))
                            return False
                        self.append(line, other, -self.multipliers[other] * value)
                        self.append(other, line, 0)
                    self.marks[other] = 1
                self.work += 2 * (end - start + down.length)
            self.link(line)
        for at in range(down.start, down.start + down.length):
            self.marks[self.others[at]] = 0
            self.link(self.others[at])
        return True

    def arrange(self, etas: Product, upper: bint, key: i32) -> None:
        """Append a factor's etas: by its columns if `key` is 1, and by its rows if it is 0."""
        entries = self.upper if upper else self.lower
        count, ends = self.upper_count if upper else self.lower_count, self.marks
        for at in range(count):
            ends[entries[at].place[key]] += 1
        for at in range(self.height if count or upper else 0):
            row = self.order[self.height - 1 - at if upper == key else at]
            if ends[row] or (upper and self.inverses[row] != 1):
                start = etas.entries.starts[etas.count]
                etas.pivots[etas.count] = row
                etas.inverses[etas.count] = self.inverses[row] if upper else 1
                etas.count += 1
                etas.entries.starts[etas.count], ends[row] = start + ends[row], start
        for at in range(count):
            row = entries[at].place[key]
            etas.entries.indices[ends[row]] = entries[at].place[1 - key]
            etas.entries.values[ends[row]] = entries[at].value
            ends[row] += 1
        memset(ends, 0, self.height * sizeof(i32))

    def apply(self, etas: Product, vector: Doubles) -> None:
        starts, indices, values = etas.entries.starts, etas.entries.indices, etas.entries.values
        work: i64 = etas.count
        for eta in range(etas.count):
            if value := vector[etas.pivots[eta]]:
                value = value * etas.inverses[eta] if fabs(value) > NOISE else 0
                vector[etas.pivots[eta]] = value
                for at in range(starts[eta], starts[eta + 1] if value else 0):
                    vector[indices[at]] -= values[at] * value
                work += 8 + starts[eta + 1] - starts[eta]
        self.work += work

    def solve(self, vector: Doubles) -> None:
        self.apply(cython.address(self.forward), vector)

    def solve_transposed(self, vector: Doubles) -> None:
        etas: Product = cython.address(self.forward)
        starts, indices, values = etas.entries.starts, etas.entries.indices, etas.entries.values
        for eta in range(etas.count - 1, self.factored - 1, -1):
            value, other = vector[etas.pivots[eta]], 0.0
            for at in range(starts[eta], starts[eta + 1] - 1, 2):  # two sums overlap in the CPU
                value -= values[at] * vector[indices[at]]
                other -= values[at + 1] * vector[indices[at + 1]]
            if (starts[eta + 1] - starts[eta]) & 1:
                other -= values[starts[eta + 1] - 1] * vector[indices[starts[eta + 1] - 1]]
            vector[etas.pivots[eta]] = (value + other) * etas.inverses[eta]
        self.work += starts[etas.count] - starts[self.factored]
        self.apply(cython.address(self.backward), vector)

    def update(self, row: i32, column: Doubles) -> None:
        """Replace a row's basic variable by one whose column, once solved, is this."""
        etas: Product = cython.address(self.forward)
        end: i32 = etas.entries.starts[etas.count]
        pivot, column[row] = column[row], 0
        for at in range(self.height):
            etas.entries.indices[end], etas.entries.values[end] = at, column[at]
            end += fabs(column[at]) > NOISE
        etas.pivots[etas.count], etas.inverses[etas.count], column[row] = row, 1 / pivot, pivot
        etas.count += 1
        etas.entries.starts[etas.count] = end


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def record(entry: Entries, row: i32, column: i32, value: double) -> nothing:
    entry.place[0], entry.place[1], entry.value = row, column, value
