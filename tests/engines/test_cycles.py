import tracemalloc
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unriddle import InputError, LimitError
from unriddle.engines.cycles import Cycle, Orbit, find_cycle

transients, periods, few_states = st.integers(0, 300), st.integers(1, 300), st.integers(4, 40)


def rho(transient, period):
    return lambda n: n + 1 if n + 1 < transient + period else transient


@given(transients, periods, few_states)
def test_finds_the_cycle_with_any_number_of_landmarks(transient, period, max_states):
    assert find_cycle(0, rho(transient, period), max_states=max_states) == (transient, period)


@given(transients, periods, few_states, st.integers(-2, 2))
def test_the_step_limit_is_exact(transient, period, max_states, spare):
    orbit = Orbit(0, rho(transient, period), max_states=max_states)
    if spare < 0:
        with pytest.raises(LimitError):
            orbit.cycle(max_steps=transient + period + spare)
    assert orbit.cycle(max_steps=transient + period + max(0, spare)) == (transient, period)


@given(transients, periods, few_states, st.lists(st.integers(0, 700) | st.integers(0, 10**30)))
def test_gives_states_in_any_order(transient, period, max_states, wanted):
    orbit = Orbit(0, rho(transient, period), max_states=max_states)
    for steps in wanted:
        expected = steps if steps < transient else transient + (steps - transient) % period
        assert orbit.state_after(steps) == expected


@given(transients, periods, few_states, st.sets(st.integers(0, 900)))
def test_resumes_after_step_raises(transient, period, max_states, failing):
    calls = iter(range(10**6))

    def step(state):
        if next(calls) in failing:
            raise KeyboardInterrupt
        return rho(transient, period)(state)

    orbit, cycle = Orbit(0, step, max_states=max_states), None
    while cycle is None:
        with suppress(KeyboardInterrupt):
            cycle = orbit.cycle()
    assert cycle == (transient, period)


def test_an_endless_orbit_is_explored_only_as_far_as_asked():
    orbit = Orbit(0, lambda n: n + 1, max_states=8)
    assert (orbit.state_after(1000), orbit.explored) == (1000, 1000)
    assert orbit.landmarks == tuple(range(0, 1000, 128))


def test_a_key_tells_unhashable_states_apart():
    assert find_cycle([1, 2, 3], lambda row: row[1:] + row[:1], key=tuple) == Cycle(0, 3)


def test_takes_about_one_lap_and_little_memory():
    calls, step = iter(range(10**6)), rho(30_000, 70_001)
    tracemalloc.start()
    cycle = find_cycle(0, lambda n: (next(calls), step(n))[1])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert cycle == (30_000, 70_001)
    assert next(calls) < 101_000
    assert peak < 300_000


def test_a_step_that_is_no_function_is_reported():
    states = iter([*range(1, 100), 64, *range(1000, 2000)])
    with pytest.raises(InputError, match="two different results"):
        find_cycle(0, lambda _: next(states), max_states=4)


@given(transients, periods, few_states, st.integers(0, 10**18), st.booleans())
def test_a_step_in_place_never_gives_a_wrong_answer(transient, period, max_states, steps, copies):
    def step(state):
        state[0] = rho(transient, period)(state[0])
        return state[:] if copies else state

    with suppress(InputError):
        assert find_cycle([0], step, key=tuple, max_states=max_states) == (transient, period)
    with suppress(InputError):
        state = Orbit([0], step, key=tuple, max_states=max_states).state_after(steps)
        assert state == [Cycle(transient, period).earliest(steps)]


def test_bad_arguments():
    with pytest.raises(InputError, match="max_states"):
        Orbit(0, abs, max_states=3)
    with pytest.raises(InputError, match="steps"):
        Orbit(0, abs).state_after(-1)
