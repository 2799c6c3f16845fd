"""Fractions are read back from their residues, however long."""

from fractions import Fraction
from random import Random

import pytest

from unriddle._base.limits import Budget
from unriddle.engines.linear import Model
from unriddle.engines.linear._lp._lifting import _PRIME, Factors, _fractions, _prime_drawn_from


@pytest.mark.parametrize("digits", [1, 9, 11, 40, 150])
def test_fractions_from_residues(digits):
    dice, modulus = Random(digits), _PRIME**digits
    bits = modulus.bit_length() // 2 - 3
    for _ in range(20):
        above, below = (dice.getrandbits(dice.choice([bits, bits // 2, 9])) + 1 for _ in range(2))
        above *= dice.choice([1, -1])
        found = _fractions({0: above * pow(below, -1, modulus) % modulus}, modulus, Budget())
        assert Fraction(found.numerators[0], found.denominator) == Fraction(above, below)


@pytest.mark.parametrize(
    ("a", "b", "c", "d"), [(_PRIME, 1, 0, 1), (_PRIME, 1, 1, _PRIME), (_PRIME + 2, 2, 1, 1)]
)
def test_a_multiple_of_the_prime_as_an_entry_or_the_determinant(a, b, c, d):
    determinant = a * d - b * c
    wanted = [Fraction(5 * d - 3 * b, determinant), Fraction(3 * a - 5 * c, determinant)]
    found = Factors({0: {0: a, 1: b}, 1: {0: c, 1: d}}, Budget()).solve({0: 5, 1: 3})
    assert [Fraction(found.numerators[at], found.denominator) for at in (0, 1)] == wanted


@pytest.mark.parametrize("entry", [_PRIME, 3 * _PRIME, _PRIME**2])
def test_a_model_that_holds_the_prime(entry):
    model = Model()
    x, y = model.real("x"), model.real("y")
    model.add(entry * x + y <= 5)
    model.add(y + 0 * x >= 2)
    assert model.maximize(x).values == {"x": Fraction(3, entry), "y": 2}


def test_entries_that_hash_alike_draw_different_primes():
    assert len({_prime_drawn_from({0: {0: times * (2**61 - 1)}}) for times in (1, 2, 3)}) == 3
