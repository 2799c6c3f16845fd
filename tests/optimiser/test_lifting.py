"""Fractions are read back from their residues, however long."""

from fractions import Fraction
from random import Random

import pytest

from unriddle._base.limits import Budget
from unriddle.engines.linear._lp._lifting import _PRIME, _fractions


@pytest.mark.parametrize("digits", [1, 9, 11, 40, 150])
def test_fractions_from_residues(digits):
    dice, modulus = Random(digits), _PRIME**digits
    bits = modulus.bit_length() // 2 - 3
    for _ in range(20):
        above, below = (dice.getrandbits(dice.choice([bits, bits // 2, 9])) + 1 for _ in range(2))
        above *= dice.choice([1, -1])
        found = _fractions({0: above * pow(below, -1, modulus) % modulus}, modulus, Budget())
        assert Fraction(found.numerators[0], found.denominator) == Fraction(above, below)
