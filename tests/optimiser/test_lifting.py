"""Fractions are read back from their residues, however long."""

from fractions import Fraction
from random import Random

import pytest
from flint import fmpz_mat

from unriddle._base.limits import Budget
from unriddle.engines.linear import Model
from unriddle.engines.linear._algebra import _exact_solve
from unriddle.engines.linear._algebra._exact_solve import (
    _PRIME,
    ExactFactors,
    _prime_drawn_from,
    common_denominator,
)


@pytest.mark.parametrize("digits", [1, 9, 11, 40, 150])
def test_fractions_from_residues(digits):
    dice, modulus = Random(digits), _PRIME**digits
    bits = modulus.bit_length() // 2 - 10
    for _ in range(20):
        above, below = (dice.getrandbits(dice.choice([bits, bits // 2, 9])) + 1 for _ in range(2))
        above *= dice.choice([1, -1])
        found = common_denominator([above * pow(below, -1, modulus) % modulus], modulus, Budget())
        assert found == Fraction(above, below).denominator


@pytest.mark.parametrize("compiled", [True, False])
def test_a_largest_square_part_is_solved_both_ways(compiled, monkeypatch):
    if not compiled:
        monkeypatch.setattr(_exact_solve, "_lifting_kernel", None)
    for dice in map(Random, range(300)):
        size, height, width = dice.choice([1, 3, 2**52, 10**40]), *dice.choices(range(9), k=2)
        dense = [
            [dice.randint(-size, size) * dice.randint(0, 1) for _ in range(width)]
            for _ in range(height)
        ]
        matrix = {row: {at: x for at, x in enumerate(line) if x} for row, line in enumerate(dense)}
        factors = ExactFactors(matrix, list(range(width)), Budget())
        rows, columns = factors.rows, factors.columns
        assert len(rows) == len(columns) == (fmpz_mat(dense).rank() if height * width else 0)
        targets = {at: dice.randint(-size, size) * dice.choice([1, 7**90]) for at in range(9)}
        x, scale = factors.solve(targets)
        y, other = factors.solve(targets, transposed=True)
        for at in rows:
            assert sum(dense[at][column] * x[column] for column in x) == scale * targets[at]
        for at in columns:
            assert sum(dense[row][at] * y[row] for row in y) == other * targets[at]


@pytest.mark.parametrize(
    ("a", "b", "c", "d"), [(_PRIME, 1, 0, 1), (_PRIME, 1, 1, _PRIME), (_PRIME + 2, 2, 1, 1)]
)
def test_a_multiple_of_the_prime_as_an_entry_or_the_determinant(a, b, c, d):
    determinant = a * d - b * c
    wanted = [Fraction(5 * d - 3 * b, determinant), Fraction(3 * a - 5 * c, determinant)]
    matrix = {0: {0: a, 1: b}, 1: {0: c, 1: d} if c else {1: d}}
    numerators, denominator = ExactFactors(matrix, [0, 1], Budget()).solve({0: 5, 1: 3})
    assert [Fraction(numerators[at], denominator) for at in (0, 1)] == wanted


@pytest.mark.parametrize("entry", [_PRIME, 3 * _PRIME, _PRIME**2])
def test_a_model_that_holds_the_prime(entry):
    model = Model()
    x, y = model.real("x"), model.real("y")
    model.add(entry * x + y <= 5)
    model.add(y + 0 * x >= 2)
    assert model.maximize(x).values == {"x": Fraction(3, entry), "y": 2}


def test_entries_that_hash_alike_draw_different_primes():
    assert len({_prime_drawn_from({0: {0: times * (2**61 - 1)}}) for times in (1, 2, 3)}) == 3
