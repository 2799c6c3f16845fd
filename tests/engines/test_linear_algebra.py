import random
from fractions import Fraction

import numpy as np
import pytest
from flint import fmpq_mat
from hypothesis import given
from hypothesis import strategies as st

from unriddle import InputError, LimitError
from unriddle.engines.linear import Infeasible, least_weight, rref
from unriddle.engines.linear._algebra import _gf2

matrices = st.integers(1, 5).flatmap(
    lambda width: st.lists(
        st.lists(st.integers(-2, 2) | st.integers(), min_size=width, max_size=width),
        min_size=1,
        max_size=5,
    )
)


def test_fractions_of_numpy_integers_do_not_overflow():
    big = 2**40 + 1
    entry = Fraction(np.int64(big))
    assert rref([[entry, 1, 0], [1, entry, 1]]).matrix[0][2] == Fraction(-1, big**2 - 1)


def test_numpy_booleans_are_bits():
    assert least_weight(np.array([[True, False], [True, True]]), [np.True_, False]) == ((1, 1), 2)


@pytest.mark.parametrize("rows", [None, [1, 2]])
def test_rref_wants_a_list_of_lists(rows):
    with pytest.raises(InputError, match="must be a list"):
        rref(rows)


@given(matrices)
def test_rref_matches_flint(rows):
    expected, rank = fmpq_mat(rows).rref()
    form = rref(rows)
    assert [list(map(str, row)) for row in form.matrix] == [
        list(map(str, row)) for row in expected.tolist()
    ]
    assert form.pivots == tuple(row.index(1) for row in form.matrix[:rank])
    assert sorted(form.pivots + form.free) == list(range(len(rows[0])))


def test_rref_takes_fractions_and_empty_matrices():
    assert rref([[Fraction(1, 3), 1]]).matrix == ((1, 3),)
    assert rref([]) == ((), (), ())


@pytest.mark.parametrize("rows", [[[0.1]], [[1], [1, 2]]])
def test_rref_refuses_floats_and_ragged_rows(rows):
    with pytest.raises(InputError):
        rref(rows)


def products(rows, x):
    return [sum(a * b for a, b in zip(row, x, strict=True)) % 2 for row in rows]


def fewest_ones(rows, targets):
    fewest = {0: 0}
    for column in zip(*rows, strict=True):
        mask = int("".join(map(str, column)), 2)
        for reached, ones in list(fewest.items()):
            fewest[reached ^ mask] = min(ones + 1, fewest.get(reached ^ mask, ones + 1))
    return fewest.get(int("".join(map(str, targets)), 2))


@pytest.mark.parametrize(
    ("height", "width", "density", "runs"),
    [
        (3, 3, 0.5, 100),
        (8, 12, 0.15, 100),
        (8, 12, 0.5, 100),
        (11, 40, 0.15, 20),
        (10, 200, 0.2, 5),
    ],
)
def test_least_weight_matches_a_table(height, width, density, runs):
    rng = random.Random(width)
    for _ in range(runs):
        rows = [[int(rng.random() < density) for _ in range(width)] for _ in range(height)]
        targets = [rng.randrange(2) for _ in range(height)]
        if (expected := fewest_ones(rows, targets)) is None:
            with pytest.raises(Infeasible):
                least_weight(rows, targets)
        else:
            best = least_weight(rows, targets)
            assert products(rows, best.x) == targets
            assert best.cost == sum(best.x) == expected


@pytest.mark.parametrize(
    ("by_rows", "by_rings"), [(0.001, 10**30), (10**30, 0), (10**30, 10**30)], ids=str
)
def test_each_search_modulo_2_is_right_alone(monkeypatch, by_rows, by_rings):
    for name, value in {"_BRANCH_COST": by_rows, "_SET_COST": by_rings}.items():
        monkeypatch.setattr(_gf2, name, value)
    monkeypatch.setattr(_gf2, "_FIRST_ONES", 0)
    monkeypatch.setattr(_gf2, "_SWEEP", 20)
    test_least_weight_matches_a_table(9, 20, 0.25, 60)


def random_system(height, width):
    rng = random.Random(height)
    rows = [[rng.randrange(2) for _ in range(width)] for _ in range(height)]
    return rows, [rng.randrange(2) for _ in range(height)]


def test_least_weight_gives_the_same_in_little_memory():
    rows, targets = random_system(26, 60)
    assert least_weight(rows, targets).cost == least_weight(rows, targets, memory_limit=1).cost


def test_least_weight_stops_with_what_it_knows():
    rows, targets = random_system(100, 200)
    with pytest.raises(LimitError) as caught:
        least_weight(rows, targets, time_limit=0.3)
    best, bound = caught.value.partial
    assert products(rows, best.x) == targets
    assert 0 < bound < best.cost
