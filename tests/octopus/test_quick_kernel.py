import random
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import PUBLISHED, each_build

EACH_BUILD = each_build("unriddle.puzzles.octopus._quick_kernel")


def simulate(rows):
    """Return the flashes in 100 steps, and the first step in 300 where all flash."""
    cells = {(y, x): int(digit) for y, row in enumerate(rows) for x, digit in enumerate(row)}
    counts = []
    for _ in range(300):
        gains = list(cells)
        while gains:
            y, x = cell = gains.pop()
            cells[cell] += 1
            if cells[cell] == 10:
                gains += cells.keys() & product((y - 1, y, y + 1), (x - 1, x, x + 1))
        cells = {cell: energy * (energy < 10) for cell, energy in cells.items()}
        counts.append(list(cells.values()).count(0))
    return sum(counts[:100]), counts.index(len(cells)) + 1 if len(cells) in counts else None


@EACH_BUILD
def test_published_example(kernel):
    text = PUBLISHED["octopus"]
    for spelled in (text, text.strip(), text.replace("\n", "\r\n")):
        assert kernel.solve(spelled.encode(), 0) == (1656, 195, 195)


@EACH_BUILD
def test_a_uniform_grid_is_on_its_cycle_already(kernel):
    assert kernel.solve(b"55\n55\n", 0) == (40, 5, 0)


@EACH_BUILD
@given(st.integers(0, 2**32), st.integers(1, 10), st.integers(1, 10))
def test_matches_a_cell_by_cell_simulation(kernel, seed, height, width):
    rng = random.Random(seed)
    rows = ["".join(rng.choices("0123456789", k=width)) for _ in range(height)]
    flashes, synchronised = simulate(rows)
    data = "\n".join(rows).encode()
    assert kernel.solve(data, 1)[0] == flashes
    both = kernel.solve(data, 0)
    if synchronised:
        assert both[:2] == (flashes, synchronised)
    else:
        assert both is None or both[1] > 300


@EACH_BUILD
@pytest.mark.parametrize(
    "data", [b"", b"\n", b"12\n1\n", b"1\n12\n", b"1\n\n1\n", b"1" * 11, b"1\n" * 11, b"1\0", b"1x"]
)
def test_declines_anything_else(kernel, data):
    assert kernel.solve(data, 1) is None
