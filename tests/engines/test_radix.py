from itertools import islice, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unriddle.engines.radix import count_up


@given(st.lists(st.integers(-1, 3), max_size=5))
def test_counts_as_a_product_of_ranges(maximums):
    assert list(count_up(maximums)) == list(product(*(range(top + 1) for top in maximums)))


def test_is_lazy_at_any_size():
    assert list(islice(count_up([10**100, 1]), 3)) == [(0, 0), (0, 1), (1, 0)]


def test_refuses_a_float():
    with pytest.raises(TypeError):
        next(count_up([1.5]))
