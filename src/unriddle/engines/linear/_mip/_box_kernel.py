# cython: initializedcheck=False
# mypy: warn-return-any=False
"""`_box.Box` on 128-bit integers, without reasons.

Bounds count 2^-16ths and are rounded outwards. A row or a cost vector with long coefficients is
divided by a power of two and rounded down; such a rough row tightens nothing, and in a bound each
of its coefficients is charged an error of one. So all that is deduced holds for the true program.

    tighten, propagate      -> set_bound, enforce
    take_changes, replay       the trail of changed bounds
    bound, admits           -> round_duals, price
    keep_below                 uses the prices that `bound` left

No sum overflows: coefficients are below 2^42, bounds below 2^60, rows shorter than 2^20, and
`price` checks its terms. A branch beyond 2^44 is declined, by OverflowError.
"""

from array import array
from typing import Any

import cython
from cython import bint, cast, double, sizeof
from cython.cimports.libc.math import fabs, floor, frexp, isfinite, ldexp
from cython.cimports.libc.stdlib import calloc, free
from cython.cimports.unriddle._native.native import const_i32, const_i64, i32, i64
from cython.cimports.unriddle.engines.linear.arrays import Array, Doubles, Ints, Longs
from cython.cimports.unriddle.engines.linear.wide import (
    Cells,
    bit_length,
    floor_divide,
    i128,
    magnitude,
)

POINT = cython.declare(const_i32, 16)
ONE = cython.declare(const_i64, 1 << 16)
FAR = cython.declare(const_i64, 1 << 60)
NONE = cython.declare(const_i64, -(1 << 62))  # the least value, where there is no bound
COEFFICIENT_BITS = cython.declare(const_i32, 42)
TERM_BITS = cython.declare(const_i32, 122)
SUM_BITS = cython.declare(const_i32, 110)  # what the duals are scaled to fill
VISITS_A_ROW = cython.declare(const_i32, 8)


def _filled(code: str, count: int) -> Any:
    return array(code, [0]) * (count + 1)


def _excess_bits(terms: dict[int, int]) -> Any:
    return max(0, max(map(abs, terms.values()), default=0).bit_length() - COEFFICIENT_BITS)


def _grains(side: Any, way: Any, dropped: Any) -> Any:
    """Return `way` times the side in 2^-16ths, rounded down."""
    return (way * side.numerator << POINT) // (side.denominator << dropped)


@cython.final
@cython.cclass
@cython.infer_types(True)
class Box:
    """Bound 2j is the least of column j, and bound 2j + 1 the least of its negative; rows alike."""

    width: i32
    height: i32
    starts: Ints
    columns: Ints
    entries: Longs
    holder_starts: Ints  # by bound: the sides of rows that it can tighten
    holders: Ints
    integer: Ints
    costs: Longs
    cost_dropped: i32  # bits
    rough: Ints
    sides: Cells
    has_side: Ints
    exponents: Ints  # from a row's floating-point dual to its weight here
    magnitudes: Doubles  # about how large a row's terms can be; the last is the costs'
    first: Longs
    least: Longs
    lower: Doubles
    upper: Doubles
    changed: Ints
    is_changed: Ints
    changes: i32
    queue: Ints
    is_queued: Ints
    head: i32
    queued: i32
    prices: Cells
    errors: Cells
    total: i128
    scale_bits: i32
    floats: Any
    lower_floats = cython.declare(Array, visibility="readonly")
    upper_floats = cython.declare(Array, visibility="readonly")
    reason = cython.declare(Array, visibility="readonly")

    def __init__(self, program: Any, floats: Any) -> None:
        self.width, self.height, self.floats = floats.width, floats.height, floats
        self.starts, self.columns, self.integer = floats.starts, floats.columns, floats.integer
        self.sides = cast(Cells, calloc(2 * (self.height + self.width) + 1, sizeof(i128)))
        if not self.sides:
            raise MemoryError
        self.prices = self.sides + 2 * self.height
        self.errors = self.prices + self.width
        self.lower = self.lower_floats = floats.lower[:]
        self.upper = self.upper_floats = floats.upper[:]
        self.changed, self.is_changed = _filled("i", 2 * self.width), _filled("i", 2 * self.width)
        self.queue, self.is_queued = _filled("i", 2 * self.height), _filled("i", 2 * self.height)
        self._read_bounds(program)
        self._read_rows(program)
        self.index_holders()
        self.measure_rows()

    def __dealloc__(self) -> None:
        free(self.sides)

    def _read_bounds(self, program: Any) -> None:
        first: Any = _filled("q", 2 * self.width)
        for bound in range(2 * self.width):
            side = (program.upper if bound & 1 else program.lower)[bound >> 1]
            least = NONE if side is None else _grains(side, -1 if bound & 1 else 1, 0)
            if least >= FAR:
                raise OverflowError
            first[bound] = least if least > -FAR else NONE
        self.first, self.least = first, first[:]

    def _read_rows(self, program: Any) -> None:
        entries: Any = array("q")
        at: i32
        column: i32
        self.rough, self.exponents = _filled("i", self.height), _filled("i", self.height)
        self.has_side, self.costs = _filled("i", 2 * self.height), _filled("q", self.width)
        dropped = self.cost_dropped = _excess_bits(program.costs)
        for column, cost in program.costs.items():
            self.costs[column] = cost >> dropped
        cost_shift = self.floats.cost_shift - dropped
        for at, row in enumerate(program.rows):
            if len(row.terms) >> 20:
                raise OverflowError
            dropped = _excess_bits(row.terms)
            entries.extend([entry >> dropped for entry in row.terms.values()])
            self.rough[at] = dropped > 0
            self.exponents[at] = cost_shift + dropped - self.floats.shifts[at]
            for flipped, side in enumerate((row.lower, row.upper)):
                if side is not None:
                    least = _grains(side, -1 if flipped else 1, dropped)
                    if least.bit_length() > 100:
                        raise OverflowError
                    index: i32 = 2 * at + flipped
                    self.sides[index], self.has_side[index] = least, 1
        self.entries = entries

    @cython.cfunc
    def index_holders(self) -> i32:
        """List, for each bound, the sides of rows whose greatest sum it limits."""
        self.holder_starts = _filled("i", 2 * self.width + 1)
        self.holders = _filled("i", 2 * self.starts[self.height])
        for filling in range(2):
            for side in range(2 * self.height):
                if self.has_side[side] and not self.rough[side >> 1]:
                    for at in range(self.starts[side >> 1], self.starts[(side >> 1) + 1]):
                        bound: i32 = 2 * self.columns[at] + ((self.entries[at] > 0) ^ (side & 1))
                        if filling:
                            self.holders[self.holder_starts[bound + 1]] = side
                        self.holder_starts[bound + 2 - filling] += 1
            for bound in range(0 if filling else 2 * self.width):
                self.holder_starts[bound + 2] += self.holder_starts[bound + 1]
        return 0

    @cython.cfunc
    def measure_rows(self) -> i32:
        self.magnitudes = _filled("d", self.height)
        for row in range(self.height):
            size: double = magnitude(self.sides[2 * row]) + magnitude(self.sides[2 * row + 1])
            for at in range(self.starts[row], self.starts[row + 1]):
                size += (fabs(cast(double, self.entries[at])) + 1) * ONE * 256
            self.magnitudes[row] = size
        for column in range(self.width):
            size = fabs(cast(double, self.costs[column])) + 1
            self.magnitudes[self.height] += size * ONE * 256
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def store(self, bound: i32, least: i64) -> i32:
        self.least[bound] = least
        if self.integer[bound >> 1]:
            if bound & 1:
                self.upper[bound >> 1] = -(least >> POINT)
            else:
                self.lower[bound >> 1] = least >> POINT
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def set_bound(self, bound: i32, least: i64) -> bint:
        """Raise a bound, and queue the rows that it bears on. False if that leaves nothing."""
        if least <= self.least[bound]:
            return True
        if least + self.least[bound ^ 1] > 0:
            return False
        self.store(bound, least)
        if not self.is_changed[bound]:
            self.is_changed[bound], self.changed[self.changes] = 1, bound
            self.changes += 1
        for at in range(self.holder_starts[bound], self.holder_starts[bound + 1]):
            side = self.holders[at]
            if not self.is_queued[side]:
                self.is_queued[side] = 1
                self.queue[(self.head + self.queued) % (2 * self.height)] = side
                self.queued += 1
        return True

    @cython.cfunc
    @cython.exceptval(check=False)
    def next_side(self) -> i32:
        side = self.queue[self.head]
        self.is_queued[side], self.head = 0, (self.head + 1) % (2 * self.height)
        self.queued -= 1
        return side

    @cython.cfunc
    @cython.exceptval(check=False)
    def enforce(self, side: i32) -> bint:
        """Tighten bounds by one side of a row. False if it cannot hold."""
        first: i32 = self.starts[side >> 1]
        last: i32 = self.starts[(side >> 1) + 1]
        loose: i32 = -1
        slack: i128 = -self.sides[side]
        for at in range(first, last):
            entry: i64 = self.entries[at]
            opposite: i64 = self.least[2 * self.columns[at] + ((entry > 0) ^ (side & 1))]
            if opposite != NONE:
                slack -= cast(i128, entry if entry > 0 else -entry) * opposite
            elif loose >= 0:
                return True
            else:
                loose = at
        if loose >= 0:
            first, last = loose, loose + 1
        elif slack < 0:
            return False
        for at in range(first, last):
            entry = self.entries[at]
            bound: i32 = 2 * self.columns[at] + ((entry < 0) ^ (side & 1))
            size: i128 = entry if entry > 0 else -entry
            old: i64 = self.least[bound]
            opposite = self.least[bound ^ 1] if loose < 0 else 0
            if loose < 0 and old != NONE and size * -(old + opposite) <= slack:
                continue
            new: i128 = floor_divide(-slack, size) - opposite
            if -FAR < new < FAR and not self.deduce(bound, cast(i64, new)):
                return False
        return True

    @cython.cfunc
    @cython.exceptval(check=False)
    def deduce(self, bound: i32, least: i64) -> bint:
        """Set a bound, rounded up if the column is an integer; a small gain on others is let go."""
        if self.integer[bound >> 1]:
            return self.set_bound(bound, (least + ONE - 1) & -ONE)
        opposite: i64 = self.least[bound ^ 1]
        extent: i64 = -(least + opposite) if opposite != NONE else least if least > 0 else -least
        return least - self.least[bound] <= extent >> 4 or self.set_bound(bound, least)

    def span(self, column: i32) -> tuple[Any, Any]:
        """Return an integer column's bounds."""
        lower, upper = self.least[2 * column], self.least[2 * column + 1]
        return (
            None if lower == NONE else lower >> POINT,
            None if upper == NONE else -(upper >> POINT),
        )

    def tighten(self, column: i32, way: i32, least: Any, fact: Any) -> bool:
        if abs(least) >= FAR >> POINT:
            raise OverflowError
        return bool(self.set_bound(2 * column + (way < 0), cast(i64, least) * ONE))

    def propagate(self) -> bool:
        for _ in range(VISITS_A_ROW * 2 * self.height):
            if not self.queued:
                break
            if not self.enforce(self.next_side()):
                return False
        return True

    def take_changes(self) -> Any:
        changes: Any = _filled("q", 2 * self.changes - 1)
        pairs: Longs = changes
        for at in range(self.changes):
            bound = self.changed[at]
            pairs[2 * at], pairs[2 * at + 1], self.is_changed[bound] = bound, self.least[bound], 0
        self.changes = 0
        return changes.tobytes()

    def replay(self, changes: list[Any]) -> None:
        while self.queued:
            self.next_side()
        for bound in range(2 * self.width):
            self.least[bound], self.is_changed[bound] = self.first[bound], 0
        self.changes = 0
        self.lower_floats[:], self.upper_floats[:] = self.floats.lower, self.floats.upper
        run: bytes
        for run in changes:
            pairs = cast(cython.pointer[i64], cast(cython.p_char, run))
            for at in range(len(run) // (2 * sizeof(i64))):
                self.store(pairs[2 * at], pairs[2 * at + 1])

    @cython.cfunc
    @cython.exceptval(check=False)
    def round_duals(self, duals: Doubles, costed: bint, sum_bits: i32) -> bint:
        """Start `total` and `prices` from the rows, with weights as long as will fit."""
        size: double = self.magnitudes[self.height] if costed else 0
        for row in range(self.height):
            if duals[row] and self.has_side[2 * row + (duals[row] < 0)]:
                size += ldexp(fabs(duals[row]), self.exponents[row]) * self.magnitudes[row]
        bits: cython.int = 0
        frexp(size, cython.address(bits))
        self.scale_bits, self.total = sum_bits - bits, 0
        # Near underflow, `size` would miss terms that the scale then makes too long.
        if not isfinite(size) or size < 1e-200 or (costed and self.scale_bits < 0):
            return False
        scale: i128 = cast(i128, 1) << self.scale_bits if costed else 0
        for column in range(self.width):
            self.prices[column] = scale * self.costs[column]
            self.errors[column] = scale if self.cost_dropped else 0
        for row in range(self.height):
            side: i32 = 2 * row + (duals[row] < 0)
            if duals[row] and self.has_side[side]:
                weight: i128 = cast(i128, ldexp(duals[row], self.exponents[row] + self.scale_bits))
                unsigned: i128 = weight if weight > 0 else -weight
                self.total += unsigned * self.sides[side]
                for at in range(self.starts[row], self.starts[row + 1]):
                    self.prices[self.columns[at]] -= weight * self.entries[at]
                    if self.rough[row]:
                        self.errors[self.columns[at]] += unsigned
        return True

    @cython.cfunc
    @cython.exceptval(check=False)
    def charge_bounds(self) -> i32:
        """Add each column's least cost to `total`. Return 1, or 0 if unbounded, or -1 if long."""
        for column in range(self.width):
            price, error = self.prices[column], self.errors[column]
            if not (price or error):
                continue
            cheapest: i128 = cast(i128, 1) << 126
            for flipped in range(2):
                rate: i128 = -price if flipped else price
                if rate + error > 0:
                    least: i128 = self.least[2 * column + flipped]
                    if least == NONE:
                        return 0
                    rate += error if least < 0 else -error
                    if bit_length(magnitude(rate)) + bit_length(magnitude(least)) > TERM_BITS:
                        return -1
                    cheapest = min(cheapest, rate * least)
            self.total += cheapest
            if magnitude(self.total) >> TERM_BITS:
                return -1
        return 1

    @cython.cfunc
    @cython.exceptval(check=False)
    def price(self, duals: Doubles, costed: bint) -> bint:
        for sum_bits in range(SUM_BITS, SUM_BITS - 41, -20):
            if not self.round_duals(duals, costed, sum_bits):
                return False
            if (outcome := self.charge_bounds()) >= 0:
                return outcome
        return False

    def bound(self, duals: Doubles) -> Any:
        if not self.price(duals, True):
            return None
        grains: i128 = self.total >> self.scale_bits
        return cast(object, grains) << self.cost_dropped  # as an object: it may pass 128 bits

    def admits(self, ray: Doubles) -> bool:
        return not (self.price(ray, False) and self.total > 0)

    def keep_below(self, threshold: Any, cutoff: Any) -> bool:
        threshold = -(-threshold >> cast(object, self.cost_dropped))
        if threshold.bit_length() + self.scale_bits > TERM_BITS:
            return True
        limit: i128 = threshold
        slack: i128 = limit * (cast(i128, 1) << self.scale_bits) - self.total - 1
        for column in range(self.width):
            flipped: i32 = self.prices[column] < 0
            rate: i128 = (-1 if flipped else 1) * self.prices[column] - self.errors[column]
            bound = 2 * column + flipped
            if self.integer[column] and rate > 0 and self.least[bound] + self.least[bound ^ 1]:
                new: i128 = -(self.least[bound] + floor_divide(slack, rate))
                if -FAR < new < FAR and not self.deduce(bound ^ 1, cast(i64, new)):
                    return False
        return True

    def fractional(self, values: Doubles) -> Any:
        found = []
        for column in range(self.width):
            if self.integer[column]:
                value, lower, upper = values[column], self.lower[column], self.upper[column]
                if not lower - 0.01 < value < upper + 0.01:
                    return None
                if lower < value < upper and 1e-6 < value - floor(value) < 1 - 1e-6:
                    found.append(column)
        return found

    def unfixed(self) -> int:
        for column in range(self.width):
            lower, upper = self.least[2 * column], self.least[2 * column + 1]
            if self.integer[column] and (lower == NONE or lower != -upper):
                return column
        return -1
