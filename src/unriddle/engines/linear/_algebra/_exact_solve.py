"""Solve a sparse square system of integers exactly.

The kernel gives the solution digit by digit. A few random sums of its parts are read as fractions,
which gives the common denominator. The solution times that is whole, so its digits then end, and
that they do proves it. Without the kernel, the system is factorised in fractions.
"""

from collections.abc import Iterable
from fractions import Fraction
from itertools import count
from math import isqrt
from random import Random
from typing import TYPE_CHECKING

from unriddle._base.limits import Budget
from unriddle._native import kernels
from unriddle.engines.linear._algebra._sparse_lu import SparseLU
from unriddle.engines.linear._problem import cleared

if TYPE_CHECKING:
    from unriddle.engines.linear._algebra import _lifting_kernel
else:
    _lifting_kernel = kernels.load_after(__package__, "_memory", "_factor", "_lifting")

_PRIME = 0x1B5C0FBCFEC4F9  # of no special form, so that few models hold it
_LEADING_BITS = 600

Form = dict[int, int]


class ExactFactors:
    """The factors of a largest square part, `rows` by `columns`, that has an inverse."""

    def __init__(self, matrix: dict[int, Form], wanted: list[int], budget: Budget) -> None:
        """Take the `wanted` columns of the matrix's rows."""
        self._prime, self._lifting = _PRIME, None
        self._budgets = budgets = [budget]  # a cell, so that the kernel does not refer to `self`

        def check() -> None:
            budgets[0].check()

        if _lifting_kernel:
            lifting = _lifting_kernel.Lifting(matrix, wanted, _PRIME, check)
            if len(lifting.rows) < min(len(matrix), len(wanted)):  # perhaps only modulo that prime
                prime = _prime_drawn_from(matrix)
                other = _lifting_kernel.Lifting(matrix, wanted, prime, check)
                if len(other.rows) > len(lifting.rows):
                    lifting, self._prime = other, prime
            self._lifting, self.rows, self.columns = lifting, lifting.rows, lifting.columns
        else:
            kept = set(wanted)
            rows = {
                row: {at: Fraction(entry) for at, entry in terms.items() if at in kept}
                for row, terms in matrix.items()
            }
            self._plain = SparseLU(rows, budget)
            self.rows = [pivot.row for pivot in self._plain.pivots]
            self.columns = [pivot.column for pivot in self._plain.pivots]

    def under(self, budget: Budget) -> "ExactFactors":
        """Return the same factors, for use within another budget."""
        self._budgets[0] = budget
        return self

    def solve(
        self, targets: Form, *, transposed: bool = False, denominator: int = 1
    ) -> tuple[Form, int]:
        """Return the solution's numerators that are not zero, and their denominator.

        A likely `denominator` spares the search for one.
        """
        if not (lifting := self._lifting):
            plain = self._plain
            return cleared(plain.solve_transposed(targets) if transposed else plain.solve(targets))
        for seed in count(1):
            lifting.begin(targets, denominator, transposed)
            sums, modulus, factor, patience = [0] * 5, 1, None, 8 + seed
            due = 2 + denominator.bit_length() // 42  # so a right denominator ends it first
            # Whole sums are likely to be the solution's own, whose end comes some digits later.
            while not factor or (factor == 1 and patience):
                if (digits := lifting.advance(seed)) is None:
                    return lifting.numbers(), denominator
                sums = [each + modulus * digit for each, digit in zip(sums, digits, strict=True)]
                modulus *= self._prime
                if modulus.bit_length() > 50 * due:
                    self._budgets[0].check()
                    due += 1 + due // 4
                    factor = common_denominator(sums, modulus, self._budgets[0])
                    patience -= factor == 1
            denominator *= factor
        raise AssertionError


def _prime_drawn_from(matrix: dict[int, Form]) -> int:
    """Return a prime that changes with the entries, so that no model is apt to hold it."""
    # Not `hash`, under which all multiples of 2^61 - 1 are alike.
    seed = " ".join(f"{entry:x}" for terms in matrix.values() for entry in terms.values())
    start = 2**52 + Random(seed).getrandbits(51) | 1
    return next(odd for odd in count(start, 2) if all(pow(a, odd, odd) == a for a in (2, 3, 5)))


def common_denominator(residues: Iterable[int], modulus: int, budget: Budget) -> int | None:
    """Return that of short fractions with these residues, if there are such (Wang, 1981)."""
    most, denominator = isqrt(modulus) >> 8, 1
    for residue in residues:
        if (numerator := (residue * denominator + most) % modulus - most) > most:
            denominator *= abs(_euclid(modulus, numerator, most, budget))
            if denominator > most:
                return None
    return denominator


def _euclid(before: int, number: int, most: int, budget: Budget) -> int:
    """Return the multiple of `number` that leaves the first remainder up to `most`.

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
    return factor
