# cython: infer_types=True
# mypy: warn-return-any=False, disallow-subclassing-any=False
"""The columns' bounds at a node, and what the rows imply of them, in 128-bit integers.

Bound 2j is the least of column j, and bound 2j + 1 the least of its negative. Sides of rows go
alike. Row 0 holds the costs, and its upper side is the cutoff. The first `given` rows propagate;
cuts come after them. Every change goes on a trail, from which it is undone or, if a proof comes to
rest on it, written down.

No sum overflows: entries are below 2^42, bounds below 2^62, and rows shorter than 2^20.
"""

from typing import Any

import cython
from cython import bint, cast, sizeof
from cython.cimports.unriddle._native.native import const_i64, i32
from cython.cimports.unriddle.engines.linear._algebra._memory_kernel import Ints, Longs, Memory
from cython.cimports.unriddle.engines.linear._mip._domain_kernel import (
    ENTRY_BITS,
    FAR,
    NONE,
    ONE,
    POINT,
    Change,
    Changes,
)
from cython.cimports.unriddle.engines.linear._mip._log_kernel import Log
from cython.cimports.unriddle.engines.linear.wide import bit_length, floor_divide, i64, i128

WANTED = cython.declare(const_i64, 1 << 62)  # stands for a fact that is about to be written


class Domain(Memory):
    """`greatest` is the most that a side's terms can add up to, but for those `missing` a bound."""

    def __init__(
        self, integer: list[bool], bounds: list[Any], rows: list[Any], sides: list[Any], log: Log
    ) -> None:
        """Bounds and sides are each a least value or None, and a fact."""
        terms: dict[int, Any]
        self.width, self.height, self.given, self.log = len(integer), len(rows), len(rows), log
        size: i64 = sum(map(len, rows))
        self.row_room = 2 * self.height + min(1000, 50 + 5 * self.width)
        self.entry_room = (
            2 * size + 30 * self.width + min(100_000, 5 * cast(i64, self.width) * self.width)
        )
        self.starts, self.bits = self.ints(self.row_room + 3), self.ints(self.row_room + 2)
        self.columns = cast(Ints, self.take(4 * (self.entry_room + 2 * self.width), False))
        self.entries = cast(Longs, self.take(8 * (self.entry_room + 2 * self.width), False))
        count = 2 * self.row_room + 4
        self.sides, self.has_side, self.side_facts = (
            self.wides(count),
            self.ints(count),
            self.longs(count),
        )
        count = 2 * self.given
        self.greatest, self.missing, self.reach = (
            self.wides(count),
            self.ints(count),
            self.wides(count),
        )
        self.queue, self.is_queued = self.ints(count), self.ints(count)
        self.integer, self.position = self.ints(self.width), self.ints(2 * self.width)
        self.least, self.room = self.longs(2 * self.width), 64 * self.width + 100_000
        self.trail = cast(Changes, self.take(self.room * sizeof(Change), False))
        self.size, self.conflict_size, self.earliest = 2 * self.width, -1, self.room
        self.head = self.queued = self.conflict = self.latest = self.work = 0
        for bound in range(self.size):
            least, self.trail[bound].fact = bounds[bound]
            if least is not None and least >= FAR:
                raise OverflowError
            self.trail[bound].least = NONE if least is None or least <= NONE else least
            self.least[bound], self.position[bound] = self.trail[bound].least, bound
            self.trail[bound].bound, self.integer[bound >> 1] = bound, integer[bound >> 1]
        at: i32 = 0
        for row in range(self.height):
            terms = rows[row]
            for column, entry in terms.items():
                self.columns[at], self.entries[at] = column, entry
                at += 1
            self.starts[row + 1] = at
            if not self.measure(row):
                raise OverflowError
        self.index_holders()
        for side in range(2 * self.height):
            self.set_side(side, *sides[side])

    def spare_room(self) -> tuple[int, int]:
        """Return how many more rows and entries the cuts may have."""
        return self.row_room - self.height, self.entry_room - self.starts[self.height] + self.width

    def set_side(self, side: i32, least: Any, fact: i64) -> None:
        if least is not None and least.bit_length() > 100:
            raise OverflowError
        self.sides[side], self.has_side[side] = least or 0, least is not None
        self.side_facts[side] = fact
        self.enqueue(side)

    def measure(self, row: i32) -> bint:
        """Note the length of a row's longest entry. False if the row is too large."""
        longest: i64 = 0
        for at in range(self.starts[row], self.starts[row + 1]):
            longest |= self.entries[at] if self.entries[at] > 0 else -self.entries[at]
        self.bits[row] = bit_length(cast(cython.ulonglong, longest))
        return self.bits[row] <= ENTRY_BITS and self.starts[row + 1] - self.starts[row] < 1 << 20

    def move_cut(self, row: i32, place: i32, start: i32) -> i32:
        """Copy a cut to an earlier row, with its entries from `start`. Return where they end."""
        first, last = self.starts[row], self.starts[row + 1]
        self.starts[place], self.bits[place] = start, self.bits[row]
        self.sides[2 * place] = self.sides[2 * row]
        self.side_facts[2 * place] = self.side_facts[2 * row]
        for at in range(first, last):
            self.columns[start], self.entries[start] = self.columns[at], self.entries[at]
            start += 1
        return start

    def index_holders(self) -> i32:
        """List for each column the sides that its lower bound limits. Its upper has the others."""
        starts = self.holder_starts = self.ints(self.width + 1)
        count = self.starts[self.height]
        self.holder_sides, self.holder_sizes = self.ints(count), self.longs(count)
        for at in range(count):
            starts[self.columns[at] + 2] += 1
        for column in range(self.width):
            starts[column + 2] += starts[column + 1]
        for row in range(self.height):
            for at in range(self.starts[row], self.starts[row + 1]):
                column, size = self.columns[at], max(self.entries[at], -self.entries[at])
                side: i32 = 2 * row + (self.entries[at] > 0)
                self.holder_sides[starts[column + 1]] = side
                self.holder_sizes[starts[column + 1]] = size
                starts[column + 1] += 1
                span: i128 = 0
                for high in range(2):
                    least = self.least[2 * column + high]
                    self.missing[side ^ high] += least == NONE
                    self.greatest[side ^ high] -= cast(i128, size) * (least != NONE) * least
                    span -= least
                self.reach[row] = max(self.reach[row], span * size)
        return 0

    def enqueue(self, side: i32) -> None:
        """Queue a side, if it is tight enough to imply anything."""
        if self.has_side[side] and not self.is_queued[side] and self.missing[side] < 2:  # noqa: SIM102
            if self.missing[side] or self.greatest[side] - self.sides[side] < self.reach[side >> 1]:
                self.is_queued[side], end = True, self.head + self.queued
                self.queue[end - 2 * self.given * (end >= 2 * self.given)] = side
                self.queued += 1

    def move(self, bound: i32, least: i64) -> None:
        old, self.least[bound] = self.least[bound], least
        gained: i32 = (old == NONE) - (least == NONE)
        change: i64 = least * (least != NONE) - old * (old != NONE)
        first, last = self.holder_starts[bound >> 1], self.holder_starts[(bound >> 1) + 1]
        sides, sizes, greatest = self.holder_sides, self.holder_sizes, self.greatest
        for at in range(first, last):
            side = sides[at] ^ (bound & 1)
            greatest[side] -= cast(i128, sizes[at]) * change
            if gained:
                self.missing[side] -= gained
            if least > old and not self.is_queued[side]:
                self.enqueue(side)
        self.work += 3 * (last - first) + 10

    def tighten(self, bound: i32, least: i64, reason: i32, fact: i64) -> bint:
        """Raise a bound. False if that leaves nothing."""
        if least > self.least[bound] and self.conflict_size < 0:
            change = self.trail + self.size
            change.bound, change.previous, change.reason = bound, self.position[bound], reason
            change.least, change.fact, self.position[bound] = least, fact, self.size
            self.size += 1
            self.move(bound, least)
            if least + self.least[bound ^ 1] > 0:
                self.conflict, self.conflict_size = -1 - bound, self.size
        return self.conflict_size < 0

    def undo(self, size: i32) -> None:
        while self.size > size:
            self.size -= 1
            change = self.trail + self.size
            self.position[change.bound] = change.previous
            self.move(change.bound, self.trail[change.previous].least)
        if size < self.conflict_size:
            self.conflict_size = -1

    def propagate(self) -> bint:
        """Tighten bounds by the rows. False if one cannot hold."""
        # Two rows can push each other's bounds along for ever.
        most = min(self.size + 4 * self.width + 20, self.room // 2)
        while self.queued:
            side = self.queue[self.head]
            self.head = 0 if self.head + 1 == 2 * self.given else self.head + 1
            self.queued, self.is_queued[side] = self.queued - 1, False
            if self.conflict_size >= 0 or self.missing[side] > 1:
                continue
            if not self.missing[side] and self.greatest[side] < self.sides[side]:
                self.conflict, self.conflict_size = side, self.size
            elif self.size < most and not self.is_met(side):
                self.enforce(side)
        return self.conflict_size < 0

    def is_met(self, side: i32) -> bint:
        """Tell whether a side holds everywhere within the bounds."""
        return not self.missing[side ^ 1] and -self.greatest[side ^ 1] >= self.sides[side]

    def enforce(self, side: i32) -> None:
        slack: i128 = self.greatest[side] - self.sides[side]
        first, last, missing = (
            self.starts[side >> 1],
            self.starts[(side >> 1) + 1],
            self.missing[side],
        )
        self.work += 2 * (last - first) + 20
        for at in range(first, last):
            if self.is_fixed(self.columns[at]):
                continue
            entry = self.entries[at]
            bound: i32 = 2 * self.columns[at] + ((entry < 0) ^ (side & 1))
            old, opposite, size = self.least[bound], self.least[bound ^ 1], max(entry, -entry)
            if missing:
                if opposite != NONE:
                    continue
            elif old != NONE and cast(i128, size) * -(old + opposite) <= slack:
                continue
            new: i128 = floor_divide(-slack, size) - (0 if missing else opposite)
            if self.integer[bound >> 1]:
                new = (new + ONE - 1) & -ONE
            elif old != NONE and 4 * (new - old) <= (
                ONE + max(new, -new) if missing else -new - opposite
            ):
                continue  # so small a gain is let go
            if -FAR < new < FAR:
                self.tighten(bound, new, side, 0)

    def is_fixed(self, column: i32) -> bint:
        return self.least[2 * column] == -self.least[2 * column + 1]

    def opposing(self, side: i32, at: i32, before: i32) -> i32:
        """Return where the trail had the bound that limited one term of a side."""
        position: i32 = self.position[2 * self.columns[at] + ((self.entries[at] > 0) ^ (side & 1))]
        while position >= before:
            position = self.trail[position].previous
        return position

    def want(self, position: i32) -> None:
        if not self.trail[position].fact:
            self.trail[position].fact = WANTED
            self.earliest, self.latest = min(self.earliest, position), max(self.latest, position)

    def justify(self) -> None:
        """Write the changes that are wanted, after those that they rest on."""
        position = self.latest
        while position >= self.earliest:
            change = self.trail + position
            if change.fact == WANTED:
                for at in range(
                    self.starts[change.reason >> 1], self.starts[(change.reason >> 1) + 1]
                ):
                    if self.columns[at] != change.bound >> 1:
                        self.want(self.opposing(change.reason, at, position))
            position -= 1
        for position in range(self.earliest, self.latest + 1):
            if self.trail[position].fact == WANTED:
                change = self.trail + position
                change.fact = self.log_side(change.reason, change.bound, position)
        self.earliest, self.latest = self.room, 0

    def log_side(self, side: i32, own: i32, before: i32) -> i64:
        """Write what a side and the earlier bounds imply: its `own` bound, or for -1 absurdity."""
        first, last, total = self.starts[side >> 1], self.starts[(side >> 1) + 1], self.sides[side]
        size: i64 = 0
        for at in range(first, last):
            entry = max(self.entries[at], -self.entries[at])
            if self.columns[at] == own >> 1:
                size = entry
            else:
                total += cast(i128, entry) * self.trail[self.opposing(side, at, before)].least
        self.log.begin(total, POINT, own >= 0)
        if own >= 0:
            self.log.term(own >> 1, -size if own & 1 else size)
        self.log.rule(" { lin", last - first + (own < 0))
        self.log.premise(self.side_facts[side], 1, 0)
        for at in range(first, last):
            if self.columns[at] != own >> 1:
                entry = max(self.entries[at], -self.entries[at])
                self.log.premise(self.trail[self.opposing(side, at, before)].fact, entry, 0)
        fact = self.log.end()
        if own < 0 or (size == 1 and total == self.trail[before].least):
            return fact
        return self.log_division(own, size, self.trail[before].least, fact)

    def log_division(self, bound: i32, size: i128, least: i64, fact: i64) -> i64:
        """Write a bound from a fact about a multiple of its column."""
        self.log.begin(least, POINT, 1)
        self.log.term(bound >> 1, -1 if bound & 1 else 1)
        return self.log.divide(" { rnd" if self.integer[bound >> 1] else " { lin", fact, size)

    def log_conflict(self) -> i64:
        if self.conflict >= 0:
            for at in range(self.starts[self.conflict >> 1], self.starts[(self.conflict >> 1) + 1]):
                self.want(self.opposing(self.conflict, at, self.size))
            self.justify()
            return self.log_side(self.conflict, -1, self.size)
        lower, upper = self.position[-1 - self.conflict], self.position[(-1 - self.conflict) ^ 1]
        self.want(lower)
        self.want(upper)
        self.justify()
        self.log.rule("d G 1 0 { lin", 2)
        self.log.premise(self.trail[lower].fact, 1, 0)
        self.log.premise(self.trail[upper].fact, 1, 0)
        return self.log.end()

    def span(self, column: i32) -> tuple[Any, Any]:
        """Return an integer column's bounds."""
        lower, upper = self.least[2 * column], self.least[2 * column + 1]
        return None if lower == NONE else lower >> POINT, None if upper == NONE else -upper >> POINT

    def free_integers(self) -> int:
        return sum([self.integer[at] and not self.is_fixed(at) for at in range(self.width)])

    def changes(self, is_logged: bint, only_integers: bint) -> list[tuple[int, int, int]]:
        """Return each bound that has changed, with its least value and its fact."""
        bound: i32
        changed = [
            bound
            for bound in range(2 * self.width)
            if self.position[bound] != bound and self.integer[bound >> 1] >= only_integers
        ]
        if is_logged:
            for bound in changed:
                self.want(self.position[bound])
            self.justify()
        return [
            (bound, self.least[bound], self.trail[self.position[bound]].fact) for bound in changed
        ]

    def cuts(self) -> list[tuple[dict[int, int], int, int]]:
        """Return each cut's terms, least value and fact."""
        found = []
        for row in range(self.given, self.height):
            span = range(self.starts[row], self.starts[row + 1])
            terms = {self.columns[at]: self.entries[at] for at in span}
            found.append((terms, self.sides[2 * row], self.side_facts[2 * row]))
        return found
