# cython: infer_types=True
# mypy: warn-return-any=False, disallow-subclassing-any=False
"""The digits of a sparse system's solution, in the base of a prime (Dixon, 1982).

The matrix is factorised once, modulo the prime, so no number grows. Each pass through the factors
gives another digit. Digits run from -prime/2 to prime/2, so an integer of either sign ends.

The prime is below 2^53, so 2^20 products of digits fit in 128 bits.
"""

from typing import Any

import cython
from cython import bint, cast, sizeof
from cython.cimports.libc.string import memset
from cython.cimports.unriddle._native.native import i32, trailing_zeros
from cython.cimports.unriddle.engines.linear._algebra._factor_kernel import Factor, Sparse
from cython.cimports.unriddle.engines.linear._algebra._lifting_kernel import Digit, Digits
from cython.cimports.unriddle.engines.linear._algebra._memory_kernel import (
    Bytes,
    Ints,
    Longs,
    Memory,
)
from cython.cimports.unriddle.engines.linear.wide import i64, i128, modulo, odd_inverse, u64, u128


class Lifting(Memory):
    """`rows` and `columns` are those of a largest square part that has an inverse, by pivot.

    Pivot k has its row of L from starts[2k], and of U from starts[2k + 1]. Both are negated.
    """

    def __init__(self, matrix: dict[int, Any], wanted: list[int], prime: i64, check: Any) -> None:
        """Take the `wanted` columns of the matrix's rows."""
        terms: dict[int, Any]
        self.prime, self.check, self.entries, self.longest = prime, check, bytearray(), 0
        height: i32 = len(matrix)
        width: i32 = len(wanted)
        local, lines = {column: at for at, column in enumerate(wanted)}, []
        pattern = cython.declare(Sparse)
        pattern.starts = self.ints(width + 1)
        for terms in matrix.values():
            lines.append(line := {local[at]: each for at, each in terms.items() if at in local})
            for at in line:
                pattern.starts[at + 2] += 1
        for column in range(width):
            pattern.starts[column + 2] += pattern.starts[column + 1]
        size = pattern.starts[width + 1]
        pattern.indices, pattern.values, pivot_of = (
            self.ints(size),
            self.doubles(size),
            self.ints(width),
        )
        for row in range(height):
            for at in lines[row]:
                place = pattern.starts[at + 1]
                pattern.indices[place], pattern.values[place] = (
                    row,
                    1 + (place * 40503 & 65535) / 7e4,
                )
                pattern.starts[at + 1] += 1
        # Factors of the same pattern in doubles suggest pivots that keep the rows sparse.
        factor = Factor(width, height, size, 0)
        for column in range(width):
            pivot_of[column] = column
        factor.factorise(cython.address(pattern), width, height, pivot_of, width)
        self.room = 2 * (factor.lower_count + factor.upper_count) + 4 * (width + height)
        self.eliminate(lines, factor.order, factor.basic, pivot_of, width)
        keys = list(matrix)
        self.columns = [0] * self.size
        for column in range(width):
            if pivot_of[column] >= 0:
                self.columns[pivot_of[column]] = wanted[column]
        for pivot in range(self.size):
            terms, self.rows[pivot] = lines[self.rows[pivot]], keys[self.rows[pivot]]
            for at, entry in terms.items():
                if pivot_of[at] >= 0:
                    self.add_digits(self.entries, pivot, pivot_of[at], entry)
        self.carries, self.longest_entry = self.wides(self.size), self.longest

    def add_digits(self, digits: bytearray, row: i32, column: i32, value: Any) -> i32:
        digit = cython.declare(Digit)
        digit.place[0], digit.place[1], digit.power = row, column, 0
        half, prime = cast(object, self.prime // 2), cast(object, self.prime)
        while value:
            low = value if abs(value) <= half else (value + half) % prime - half
            value = 0 if low is value else (value - low) // prime
            digit.value = low
            digits += cast(Bytes, cython.address(digit))[: sizeof(Digit)]
            digit.power += 1
        self.longest = max(self.longest, digit.power)
        return 0

    def eliminate(
        self, lines: list[Any], order: Ints, hints: Ints, pivot_of: Ints, width: i32
    ) -> i32:
        """Reduce each row by the pivots before it, which `due` holds as bits."""
        terms: dict[int, Any]
        column: i32
        prime: u64 = self.prime
        height: i32 = len(lines)
        sums, touched, is_touched = self.wides(width), self.ints(width), self.ints(width)
        due, column_of = cast(cython.pointer[u64], self.longs(height // 64)), self.ints(height)
        self.starts, self.inverses = self.ints(2 * height), self.longs(height)
        self.places, self.factors = self.ints(self.room), self.longs(self.room)
        self.sums, self.rows, self.size = sums, [], 0
        memset(pivot_of, -1, width * sizeof(i32))
        for turn in range(height):
            row, end = order[turn], self.starts[2 * self.size]
            if end + height + width > self.room:  # the suggested pivots did not all serve
                self.room *= 2
                places, factors = self.ints(self.room), self.longs(self.room)
                for at in range(end):
                    places[at], factors[at] = self.places[at], self.factors[at]
                self.places, self.factors = places, factors
            if turn & 63 == 63:
                self.check()
            count: i32 = 0
            terms = lines[row]
            for column, entry in terms.items():
                sums[column] = cast(i64, entry % self.prime)
                touched[count], is_touched[column], count = column, True, count + 1
                if pivot_of[column] >= 0:
                    due[pivot_of[column] >> 6] |= cast(u64, 1) << (pivot_of[column] & 63)
            for word in range((self.size + 63) // 64):
                while due[word]:
                    pivot = 64 * word + trailing_zeros(due[word])
                    due[word] &= due[word] - 1
                    if not (times := cast(u64, cast(u128, sums[column_of[pivot]]) % prime)):
                        continue
                    self.places[end], self.factors[end], end = pivot, prime - times, end + 1
                    for at in range(self.starts[2 * pivot + 1], self.starts[2 * pivot + 2]):
                        column = self.places[at]
                        sums[column] += cast(u128, times) * cast(u64, self.factors[at])
                        if not is_touched[column]:
                            touched[count], is_touched[column], count = column, True, count + 1
                            if pivot_of[column] >= 0:
                                due[pivot_of[column] >> 6] |= cast(u64, 1) << (
                                    pivot_of[column] & 63
                                )
            chosen: i32 = -1
            for at in range(count):
                column = touched[at]
                sums[column] = cast(u128, sums[column]) % prime if pivot_of[column] < 0 else 0
                chosen = column if sums[column] and chosen != hints[row] else chosen
            if chosen >= 0:
                entry = cast(i64, sums[chosen])
                inverse: u64 = pow(entry, -1, self.prime)
                pivot_of[chosen], column_of[self.size], sums[chosen] = self.size, chosen, 0
                self.inverses[self.size], self.starts[2 * self.size + 1] = inverse, end
                for at in range(count):
                    column = touched[at]
                    if sums[column]:
                        self.places[end] = column
                        self.factors[end] = prime - cast(u128, sums[column]) * inverse % prime
                        end += 1
                self.rows.append(row)
                self.size += 1
                self.starts[2 * self.size] = end
            for at in range(count):
                sums[touched[at]], is_touched[touched[at]] = 0, False
        for pivot in range(self.size):
            for at in range(self.starts[2 * pivot + 1], self.starts[2 * pivot + 2]):
                later = pivot_of[self.places[at]]
                self.places[at], self.factors[at] = (
                    max(later, pivot),
                    self.factors[at] * (later >= 0),
                )
        return 0

    def solve(self, digit: Longs) -> None:
        """Solve for the carries, modulo the prime."""
        starts, places, factors, sums = self.starts, self.places, self.factors, self.sums
        prime: u64 = self.prime
        for pivot in range(self.size):
            carry = self.carries[pivot]
            rest: i64 = cast(i64, carry) if -self.prime < carry < self.prime else carry % self.prime
            sums[pivot] = rest + self.prime * (rest < 0)
        for half in range(2):
            is_lower: bint = half == self.transposed
            for turn in range(self.size):
                pivot = self.size - 1 - turn if half else turn
                first, last = starts[2 * pivot + 1 - is_lower], starts[2 * pivot + 2 - is_lower]
                total: u128 = sums[pivot]
                for at in range(first, first if self.transposed else last):
                    total += cast(u128, cast(u64, factors[at])) * cast(u64, digit[places[at]])
                value: u64 = total if total < prime else modulo(total, prime)
                if is_lower and value and self.inverses[pivot] != 1:
                    value = modulo(cast(u128, value) * cast(u64, self.inverses[pivot]), prime)
                for at in range(first, last if self.transposed and value else first):
                    sums[places[at]] += cast(u128, value) * cast(u64, factors[at])
                sums[pivot] = digit[pivot] = value
        for pivot in range(self.size):
            digit[pivot] -= self.prime * (2 * digit[pivot] > self.prime)

    def begin(self, targets: dict[int, Any], denominator: Any, transposed: bool) -> None:
        """Seek the solution times `denominator`. The targets go by row, or else by column."""
        self.targets, self.solution, self.steps = bytearray(), bytearray(), 0
        self.transposed, self.denominator, half = transposed, [], self.prime // 2
        self.longest = self.longest_entry
        for pivot, key in enumerate(self.columns if transposed else self.rows):
            self.add_digits(self.targets, pivot, pivot, targets.get(key, 0))
        while denominator:
            denominator, low = divmod(denominator + half, cast(object, self.prime))
            self.denominator.append(low - half)
        memset(self.carries, 0, self.size * sizeof(i128))

    def advance(self, seed: u64) -> list[int] | None:
        """Find a digit, and return some random sums of its parts, or None if they have ended."""
        at: i64
        self.solution += bytes(8 * self.size)
        step, carries, side = self.steps, self.carries, self.transposed
        digit = cast(Longs, cast(Bytes, self.solution)) + cast(i64, step) * self.size
        digits = cast(Digits, cast(Bytes, self.targets))
        for at in range(cast(i64, len(self.targets) // sizeof(Digit))):
            if 0 <= step - digits[at].power < len(self.denominator):
                times: i64 = self.denominator[step - digits[at].power]
                carries[digits[at].place[0]] += cast(i128, times) * digits[at].value
        digits = cast(Digits, cast(Bytes, self.entries))
        count: i64 = len(self.entries) // sizeof(Digit)
        for now in range(1 if self.longest < 2 else 0, 2):
            if now:
                self.solve(digit)
            for at in range(count):
                power = digits[at].power
                if (power == 0) == now and power <= step:
                    times = digit[digits[at].place[1 - side] - cast(i64, power) * self.size]
                    carries[digits[at].place[side]] -= cast(i128, times) * digits[at].value
        inverse = odd_inverse(self.prime)
        is_over: bint = step + 2 >= len(self.denominator) + self.longest
        for pivot in range(self.size):
            carries[pivot] = cast(u128, carries[pivot]) * inverse  # the division is exact
            is_over &= not carries[pivot]
        for at in range((1 - self.longest) * cast(i64, self.size) * is_over, 0):
            is_over &= not digit[at + self.size]
        self.steps += 1
        if is_over:
            return None
        totals = cython.declare(i128[5])
        memset(totals, 0, sizeof(totals))
        for pivot in range(self.size):
            seed = seed * cast(u64, 6364136223846793005) + 1
            for mixture in range(5):
                totals[mixture] += digit[pivot] * cast(i64, seed >> 54 - 9 * mixture & 1023)
        return [totals[mixture] for mixture in range(5)]

    def numbers(self) -> dict[int, Any]:
        """Return the whole numbers that the digits spell, but for the zeros."""
        keys, limbs = self.rows if self.transposed else self.columns, bytearray(8 * self.steps + 16)
        found = {}
        for pivot in range(self.size):
            if pivot & 63 == 63 and self.steps > 50:
                self.check()
            if value := self.whole(pivot, cast(Longs, cast(Bytes, limbs))):
                found[keys[pivot]] = value
        return found

    def whole(self, place: i32, limbs: Longs) -> Any:
        """Horner's rule on 64-bit limbs, with the signed leading one kept apart."""
        digits = cast(Longs, cast(Bytes, self.solution)) + place
        top: i128 = 0
        count: i32 = 0
        for step in range(self.steps - 1, -1, -1):
            carry: i128 = digits[cast(i64, step) * self.size]
            for at in range(count):
                carry += cast(i128, cast(u128, cast(u64, limbs[at])) * cast(u64, self.prime))
                limbs[at], carry = cast(i64, carry), carry >> 64
            top = top * self.prime + carry
            if top != cast(i64, top):
                limbs[count], top, count = cast(i64, top), top >> 64, count + 1
        limbs[count] = cast(i64, top)
        if not count:
            return limbs[0]
        return int.from_bytes(cast(Bytes, limbs)[: 8 * count + 8], "little", signed=True)
