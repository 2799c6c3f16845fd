import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from unittest.mock import patch

import convolution
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support import PUBLISHED, each_build

import unriddle
from unriddle import InputError, LimitError
from unriddle.puzzles.octopus import Grid, parse
from unriddle.puzzles.octopus._rules import Rules
from unriddle.puzzles.octopus._stepping import kernel_stepper, plain_stepper

# Either side of each width of cell, for 2, 8 and 80 neighbours.
EDGE_BASES = [edge - less for edge in (2**8, 2**16) for less in (0, 2, 3, 8, 9, 80, 81)] + [2**62]
ANY_SHAPE = convolution.shapes()


@st.composite
def grids(draw, bases, shapes=ANY_SHAPE, spread=12):
    """Cells lie near the base, so that they flash soon however large it is."""
    rules = draw(convolution.rule_sets(bases))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    least = max(0, rules["base"] - draw(st.integers(1, spread)))
    return rng.integers(least, rules["base"], draw(shapes)), rules


def assert_steps_as_convolution(make_stepper, cells, rules):
    stepper = make_stepper(Rules(cells.shape, **rules))
    moment, flashes = stepper.moment(cells.ravel().tolist(), 0), 0
    for _ in range(14):
        moment = stepper.after(moment, 1)
        cells, flashed = convolution.step(cells, **rules)
        flashes += flashed.sum()
        assert list(stepper.cells(moment)) == cells.ravel().tolist()
        assert (moment.flashes, moment.highest) == (flashes, cells.max())


@each_build("unriddle.puzzles.octopus._kernel")
@given(grid=grids(st.integers(2, 30) | st.sampled_from(EDGE_BASES)))
def test_kernel_steps_as_a_convolution(kernel, grid):
    with patch("unriddle.puzzles.octopus._stepping._kernel", kernel):
        assert_steps_as_convolution(kernel_stepper, *grid)


@given(grids(st.integers(2, 30)))
def test_plain_version_steps_as_a_convolution(grid):
    assert_steps_as_convolution(plain_stepper, *grid)


@pytest.mark.parametrize("torus", [False, True])
@pytest.mark.parametrize("shape", [(70, 131), (13, 14, 15), (3000,)])
def test_larger_grids_step_as_a_convolution(shape, torus):
    cells = np.random.default_rng(1).integers(0, 10, shape)
    for state in islice(Grid(cells, torus=torus).states(), 25):
        assert (np.array(state) == cells).all()
        cells, _ = convolution.step(cells, torus=torus)


def test_a_cascade_of_many_slices():
    assert Grid([9] + [8] * 600_000).step().flashes == 600_001


@given(
    grids(st.integers(2, 16), convolution.shapes((8, 4, 3, 2)), spread=16),
    st.integers(0, 60) | st.integers(0, 10**20),
    st.sampled_from([None, 1, 2]),
)
def test_answers_match_a_full_history(grid, steps, part):
    cells, rules = grid
    future = convolution.future(cells, most_steps=1_500, **rules)
    assume(future)
    text = ",".join(map(str, cells.ravel())) + ","
    answer = unriddle.solve("octopus", text, shape=cells.shape, steps=steps, part=part, **rules)
    laps = max(0, steps - future.transient) // future.period
    same = steps - laps * future.period
    lap = future.flashes[-1] - future.flashes[future.transient]
    assert answer.part1 == (None if part == 2 else future.flashes[same] + laps * lap)
    if part != 1:
        assert (answer.transient, answer.period) == (future.transient, future.period)
        assert answer.part2 == future.synchronises_at
        assert answer.status["part2"] == ("solved" if answer.part2 else "impossible")
    assert Grid(cells, **rules).step(steps).tolist() == future.states[same].tolist()


@given(grids(st.integers(2, 12)))
def test_each_wave_is_what_the_earlier_ones_set_off(grid):
    cells, rules = grid
    waves = Grid(cells, **rules).waves()
    flashed = convolution.step(cells, **rules)[1]
    assert sorted(cell for wave in waves for cell in wave) == list(map(tuple, np.argwhere(flashed)))
    assert waves[:1] == [list(map(tuple, np.argwhere(cells == rules["base"] - 1)))] or not waves


def test_published_example():
    answer = unriddle.solve("octopus", PUBLISHED["octopus"], steps=10)
    assert (answer.part1, answer.part2, answer.transient, answer.period) == (204, 195, 195, 10)


@pytest.mark.parametrize("base", [10**9, 2**64 - 2, 2**64, 10**40])
def test_a_huge_base_takes_no_longer(base):
    # The second cell's first flash sets off the first.
    answer = unriddle.solve("octopus", "01", base=base, steps=3 * base)
    assert (answer.part1, answer.part2, answer.period) == (6, base - 1, base)


def test_the_time_limit_keeps_part_one():
    cells = np.random.default_rng(2).integers(0, 10, (150, 150))
    with pytest.raises(LimitError, match=r"no cycle found in [\d,]+ steps") as stop:
        unriddle.solve("octopus", str(Grid(cells)), time_limit=1e-9)
    total = 0
    for _ in range(100):
        cells, flashed = convolution.step(cells)
        total += flashed.sum()
    assert stop.value.partial.part1 == total
    assert stop.value.partial.status == {"part1": "solved", "part2": "unknown"}


def test_the_memory_limit_refuses_first_and_thins_the_landmarks():
    text = str(Grid(np.random.default_rng(5).integers(0, 10, (12, 12))))
    with pytest.raises(LimitError, match="memory") as stop:
        unriddle.solve("octopus", text, memory_limit=500)
    assert stop.value.partial.status == {"part1": "unknown", "part2": "unknown"}
    with pytest.raises(LimitError, match="memory") as stop:
        unriddle.solve("octopus", text, memory_limit=1_500)
    assert stop.value.partial.status == {"part1": "solved", "part2": "unknown"}
    tight = unriddle.solve("octopus", text, memory_limit=2_200, steps=10**9)
    assert tight.as_dict() == unriddle.solve("octopus", text, steps=10**9).as_dict()


def test_too_many_cells():
    with pytest.raises(LimitError, match="100,000,000"):
        unriddle.solve("octopus", "1", shape="10001x10000")


@given(grids(st.integers(2, 300)))
def test_a_grid_survives_text_repr_and_pickle(grid):
    cells, rules = grid
    original = Grid(cells, **rules)
    assert parse(str(original), shape=cells.shape, **rules) == original
    assert eval(repr(original)) == original == pickle.loads(pickle.dumps(original))
    assert hash(Grid(cells.tolist(), **rules)) == hash(original)


@pytest.mark.parametrize(
    "cells",
    [
        [],
        [[]],
        5,
        None,
        "12",
        ["12"],
        [[1], [2, 3]],
        [1, [2]],
        [[1], 2],
        [1.5],
        [-1],
        [10],
        [[[[[1]]]]],
    ],
)
def test_bad_cells(cells):
    with pytest.raises(InputError):
        Grid(cells)


def test_threads_do_not_disturb_each_other():
    grid = Grid(np.random.default_rng(3).integers(0, 10, (60, 60)))
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(grid.step, [300] * 8)) == {grid.step(300)}
