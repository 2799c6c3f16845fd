"""Solve a sparse square system exactly, by p-adic lifting (Dixon, 1982).

The matrix is factorised once, modulo a prime, so no number grows. Each pass through the factors
then gives another digit of the solution in that base, until fractions can be read from the digits
that satisfy the equations.
"""

from collections.abc import Callable
from heapq import heapify, heappop, heappush
from itertools import count
from math import isqrt
from operator import mul
from random import Random
from typing import NamedTuple

from unriddle._base.limits import Budget
from unriddle.engines.linear._lp._program import Form

_PRIME = 0xB5C0FBCFEC4D3B2FE9B5DBA5818A03  # of no special form, so that few models hold it
_ENTRY_BYTES = 150
_LEADING_BITS = 600
_CHECK_EVERY = 2**16  # multiplications

Matrix = dict[int, Form]


class Solved(NamedTuple):
    numerators: Form
    denominator: int


class _Pivot(NamedTuple):
    row: int
    column: int
    inverse: int
    across: Form  # the rest of its row
    down: Form  # how many times its row was taken from each other row


class Factors:
    """The LU factors of the largest square part of a matrix that has an inverse."""

    def __init__(self, matrix: Matrix, budget: Budget) -> None:
        self._budget = budget
        self._prime, self._pivots = _PRIME, _eliminate(matrix, _PRIME, budget)
        if len(self._pivots) < len(matrix):  # it may be singular only modulo that prime
            prime = _prime_drawn_from(matrix)
            if len(pivots := _eliminate(matrix, prime, budget)) > len(self._pivots):
                self._prime, self._pivots = prime, pivots
        self.rows = {pivot.row for pivot in self._pivots}
        self.columns = {pivot.column for pivot in self._pivots}
        self._by_row: Matrix = {row: {} for row in self.rows}
        self._by_column: Matrix = {column: {} for column in self.columns}
        for row, kept in self._by_row.items():
            for column, entry in matrix[row].items():
                if column in self.columns:
                    kept[column] = self._by_column[column][row] = entry

    def solve(self, targets: Form) -> Solved:
        """Return the value of each column, given each row's sum. A missing sum is zero."""
        return self._lift(self._by_row, targets, self._digit)

    def solve_transposed(self, targets: Form) -> Solved:
        """Return the weight of each row, given each column's weighted sum."""
        return self._lift(self._by_column, targets, self._transposed_digit)

    def _digit(self, rest: Form) -> Form:
        prime = self._prime
        for row, _, _, _, down in self._pivots:
            if down and (value := rest[row] % prime):
                for other, factor in down.items():
                    if other in rest:
                        rest[other] -= factor * value
        digit: Form = {}
        for row, column, inverse, across, _ in reversed(self._pivots):
            known = sum([entry * digit.get(other, 0) for other, entry in across.items()])
            digit[column] = (rest[row] - known) * inverse % prime
        return digit

    def _transposed_digit(self, rest: Form) -> Form:
        prime = self._prime
        digit: Form = {}
        for row, column, inverse, across, _ in self._pivots:
            digit[row] = value = rest[column] * inverse % prime
            if value:
                for other, entry in across.items():
                    if other in rest:
                        rest[other] -= entry * value
        for row, _, _, _, down in reversed(self._pivots):
            if down:
                known = sum([factor * digit.get(other, 0) for other, factor in down.items()])
                digit[row] = (digit[row] - known) % prime
        return digit

    def _lift(self, matrix: Matrix, targets: Form, next_digit: Callable[[Form], Form]) -> Solved:
        wanted = {line: targets.get(line, 0) for line in matrix}
        digits: Form = {}
        prime, rest, modulus, passes, due = self._prime, wanted, 1, 0, 1
        while True:
            self._budget.check()
            digit = next_digit(dict(rest))
            digits = {at: digits.get(at, 0) + modulus * each for at, each in digit.items()}
            modulus, passes = modulus * prime, passes + 1
            if passes >= due:
                due += 1 + due // 3
                found = _fractions(digits, modulus, self._budget)
                if found and all(
                    _dot(terms, found.numerators) == found.denominator * wanted[line]
                    for line, terms in matrix.items()
                ):
                    return found
            rest = {line: (rest[line] - _dot(matrix[line], digit)) // prime for line in matrix}


def _prime_drawn_from(matrix: Matrix) -> int:
    """Return a prime that changes with the entries, so that no model is apt to hold it."""
    # Not `hash`, under which all multiples of 2^61 - 1 are alike.
    seed = " ".join(f"{entry:x}" for terms in matrix.values() for entry in terms.values())
    start = Random(seed).getrandbits(_PRIME.bit_length()) | 1
    return next(odd for odd in count(start, 2) if pow(2, odd - 1, odd) == 1)  # Fermat's test


def _dot(terms: Form, values: Form) -> int:
    total: int = sum(map(mul, terms.values(), map(values.__getitem__, terms)))
    return total


def _fractions(residues: Form, modulus: int, budget: Budget) -> Solved | None:
    """Return short fractions with these residues, over one denominator, if there are any."""
    most, denominator = isqrt(modulus) >> 1, 1
    found = {}
    for at, residue in residues.items():
        numerator = (residue * denominator + most) % modulus - most
        if numerator > most:  # Euclid's algorithm, stopped half way (Wang)
            numerator, factor = _euclid(modulus, numerator, most, budget)
            numerator *= 1 if factor > 0 else -1
            denominator *= abs(factor)
            if denominator > most:
                return None
        found[at] = numerator, denominator
    return Solved(
        {at: above * (denominator // below) for at, (above, below) in found.items()}, denominator
    )


def _euclid(before: int, number: int, most: int, budget: Budget) -> tuple[int, int]:
    """Return the first remainder up to `most`, and the multiple of `number` that leaves it.

    On long numbers, a run of steps is found from the leading bits and made at once (Lehmer).
    """
    factor_before, factor = 0, 1
    while number > most:
        if number.bit_length() > most.bit_length() + _LEADING_BITS:
            budget.check()
            shift = before.bit_length() - _LEADING_BITS
            high, low, a, b, c, d = before >> shift, number >> shift, 1, 0, 0, 1
            while low >> _LEADING_BITS // 2 + 16:
                quotient, remainder = divmod(high, low)
                high, low, a, b, c, d = low, remainder, c, d, a - quotient * c, b - quotient * d
            first, second = a * before + b * number, c * before + d * number
            if first > second > most:  # or those were not the true quotients
                before, number = first, second
                factor_before, factor = (
                    a * factor_before + b * factor,
                    c * factor_before + d * factor,
                )
        quotient, remainder = divmod(before, number)
        before, number = number, remainder
        factor_before, factor = factor, factor_before - quotient * factor
    return number, factor


def _eliminate(matrix: Matrix, prime: int, budget: Budget) -> list[_Pivot]:
    """Pivot on a row of one entry if there is one, or else on the emptiest column (Markowitz)."""
    rows = {
        row: {column: entry for column, entry in terms.items() if entry % prime}
        for row, terms in matrix.items()
    }
    holders: dict[int, set[int]] = {}
    for row, terms in rows.items():
        for column in terms:
            holders.setdefault(column, set()).add(row)
    emptiest = [(len(each), column) for column, each in holders.items()]
    heapify(emptiest)
    single = [row for row, terms in rows.items() if len(terms) == 1]
    pivots: list[_Pivot] = []
    work = 0
    while emptiest:
        if single:
            if len(rows.get(row := single.pop(), ())) != 1:
                continue
            (column,) = rows[row]
        else:
            count, column = heappop(emptiest)
            if not count or count != len(holders.get(column, ())):
                continue
            row = min(holders[column], key=lambda each: len(rows[each]))
        across, others = rows.pop(row), holders.pop(column) - {row}
        inverse = pow(across.pop(column), -1, prime)
        down = {other: rows[other].pop(column) * inverse % prime for other in others}
        for other, factor in down.items():
            _subtract(rows[other], other, factor, across, holders, prime)
            if len(rows[other]) == 1:
                single.append(other)
        for each in across:
            holders[each].discard(row)
            heappush(emptiest, (len(holders[each]), each))
        pivots.append(_Pivot(row, column, inverse, across, down))
        if (work := work + 1 + len(down) * len(across)) > _CHECK_EVERY:
            budget.hold(_ENTRY_BYTES * sum(map(len, rows.values())), "the basis's factors")
            work = 0
    return pivots


def _subtract(
    terms: Form, row: int, factor: int, other: Form, holders: dict[int, set[int]], prime: int
) -> None:
    for column, entry in other.items():
        if column not in terms:
            terms[column] = -factor * entry % prime
            holders[column].add(row)
        elif value := (terms[column] - factor * entry) % prime:
            terms[column] = value
        else:
            del terms[column]
            holders[column].discard(row)
