"""Cycles proved cell by cell, against running the whole cycle."""

from array import array
from contextlib import contextmanager, nullcontext
from math import lcm
from unittest.mock import patch

import convolution
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import unriddle
from unriddle import LimitError
from unriddle._base.limits import Budget
from unriddle.puzzles.octopus import Grid, _history, _rhythms, parse
from unriddle.puzzles.octopus._history import History
from unriddle.puzzles.octopus._proof import Rhythm
from unriddle.puzzles.octopus._rhythms import Score
from unriddle.puzzles.octopus._rules import Rules

AMPLE = 10**6
either_version = pytest.mark.parametrize("compiled", [True, False], ids=["kernel", "plain"])


def version(compiled):
    assert _rhythms._rhythms_kernel, "the kernel is not compiled; run `make build`"
    return nullcontext() if compiled else patch.object(_rhythms, "_rhythms_kernel", None)


@contextmanager
def settling(steps):
    with patch.multiple(_history, _SETTLING_STEPS=steps, _SETTLING_WORK=0):
        yield


def history_of(cells, **rules):
    return History(cells.ravel().tolist(), Rules(cells.shape, **rules), Budget())


def score_of(rules, rhythms):
    distinct = list(dict.fromkeys(rhythms))
    return Score(rules, distinct, array("I", map(distinct.index, rhythms)))


def rhythms_in(lap, first_step):
    """Return each cell's rhythm, from the states of one whole lap."""
    found = []
    for flashed in (np.array(lap) == 0).reshape(len(lap), -1).T:
        period = (flashed.tobytes() * 2).find(flashed.tobytes(), 1)
        steps = (np.flatnonzero(flashed[:period]) + first_step) % period
        found.append(Rhythm(period, tuple(sorted(steps.tolist()))))
    return found


def obeys_the_rule(rules, rhythms):
    """Force the flashes for a lap, which fixes the cells, and see if they then keep them alone."""
    options = rules._asdict()
    shape, period = options.pop("shape"), lcm(*(rhythm.period for rhythm in rhythms))
    cells = np.zeros(shape, int)
    for step in range(2 * period):
        said = np.reshape([step % each.period in each.steps for each in rhythms], shape)
        if step < period:
            gifts = convolution.gifts(said, rules.torus, rules.neighbours)
            cells = np.where(said, 0, cells + 1 + gifts)
            continue
        if cells.max() >= rules.base:
            return False
        cells, flashed = convolution.step(cells, **options)
        if (flashed != said).any():
            return False
    return True


@st.composite
def cycles(draw):
    """Return rules, and the rhythms of a cycle under them."""
    rules = draw(convolution.rule_sets(st.integers(3, 14)))
    shape = draw(convolution.shapes((12, 6, 3, 2)))
    cells = np.random.default_rng(draw(st.integers(0, 2**32))).integers(0, rules["base"], shape)
    transient, period = Grid(cells, **rules).cycle()
    assume(period <= 100)
    future = convolution.future(np.array(Grid(cells, **rules).step(transient + 1)), **rules)
    return Rules(shape, **rules), rhythms_in(future.states[:-1], transient + 1)


@either_version
@given(cycle=cycles())
def test_every_true_score_is_proved(compiled, cycle):
    with version(compiled):
        assert score_of(*cycle).holds(AMPLE, AMPLE, int)


@either_version
@given(cycle=cycles(), data=st.data())
def test_a_spoilt_score_is_proved_only_if_it_is_true(compiled, cycle, data):
    rules, rhythms = cycle
    victim = data.draw(st.sampled_from(rhythms))
    period, steps = victim
    spoilt = data.draw(
        st.sampled_from(
            [
                Rhythm(period + 1, steps),
                Rhythm(period, tuple(sorted((step + 1) % period for step in steps))),
                Rhythm(period, tuple(sorted({*steps[1:], (steps[0] - 1) % period}))),
                Rhythm(period, tuple(sorted({*steps, (steps[0] + 1) % period}))),
                Rhythm(2 * period, (*steps, *(step + period for step in steps[1:]))),
                Rhythm(max(1, period - 1), tuple(sorted({s % max(1, period - 1) for s in steps}))),
                *rhythms,
            ]
        )
    )
    if data.draw(st.booleans()):
        guessed = [spoilt if rhythm == victim else rhythm for rhythm in rhythms]
    else:
        guessed = list(rhythms)
        guessed[rhythms.index(victim)] = spoilt
    assume(lcm(*(rhythm.period for rhythm in guessed)) <= 400)
    with version(compiled):
        assert score_of(rules, guessed).holds(AMPLE, AMPLE, int) == obeys_the_rule(rules, guessed)


@either_version
@pytest.mark.parametrize("period", range(2, 12))
def test_flashes_may_not_hold_each_other_up(compiled, period):
    """With all eight gifts any period from 2 would agree in each neighbourhood."""
    score = score_of(Rules((5, 5), torus=True), [Rhythm(period, (0,))] * 25)
    with version(compiled):
        assert score.holds(AMPLE, AMPLE, int) == (period == 10)


@either_version
def test_a_proof_gives_up_at_its_limits(compiled):
    score = score_of(Rules((5, 5)), [Rhythm(10, (0,))] * 25)
    with version(compiled):
        assert score.holds(25, 25, int)
        assert not score.holds(24, 25, int)
        assert not score.holds(25, 24, int)


LARGER = [
    ((24, 24), {}),
    ((30, 17), {"torus": True}),
    ((14, 14), {"base": 9}),
    ((20, 20), {"base": 13}),
    ((16, 16), {"neighbours": "von-neumann"}),
    ((2, 150), {}),
    ((5, 6, 7), {"neighbours": "von-neumann", "torus": True}),
]


@pytest.mark.parametrize(("shape", "rules"), LARGER)
@either_version
def test_a_proof_agrees_with_running_the_whole_cycle(compiled, shape, rules):
    rng, proved = np.random.default_rng(1), 0
    for _ in range(12 if compiled else 2):
        cells = rng.integers(0, rules.get("base", 10), shape)
        with settling(10**9):
            run = history_of(cells, **rules)
            if not run.fate_within(10_000):
                continue
        with settling(4), version(compiled):
            heard = history_of(cells, **rules)
            transient = run.fate().cycle.transient
            for steps in (50, 10**18, 0, max(0, transient - 1), transient, 7_001):
                assert heard.flashes_in(steps) == run.flashes_in(steps)
                assert list(heard.cells_after(steps)) == list(run.cells_after(steps))
            assert heard.fate() == run.fate()
        assert not run._proved
        proved += bool(heard._proved)
    assert proved or not compiled


@pytest.mark.parametrize("base", [10, 250, 300, 10**6, 2**32 + 1, 10**30])
def test_any_base_has_a_score(base):
    bands = np.array([[0, 0, 0, 0], [0, 0, 0, 0], [3, 4, 4, 3], [1, 1, 1, 1]])
    history = history_of(bands, base=base)
    score = history.score()
    assert score.periods() == [base - 3] * 16
    assert list(score.cells_after(10**40)) == list(history.cells_after(10**40))


def test_wrong_guesses_change_no_answer():
    cells = np.random.default_rng(3).integers(0, 10, (20, 20))
    guess, guesses = _rhythms.guess, []

    def hasty(flashes, now):
        guesses.append(guess(flashes[:4], now) or Rhythm(6, (now % 6,)))
        return guesses[-1]

    with settling(4):
        with patch.object(_rhythms, "guess", hasty):
            misled = Grid(cells).cycle()
        assert guesses
        assert misled == Grid(cells).cycle() == convolution.future(cells)[2:4]


def test_a_period_too_long_to_run():
    cells = np.random.default_rng(2).integers(0, 10, (300, 300))
    answer = unriddle.solve("octopus", str(Grid(cells)), steps=10**18)
    assert (answer.transient, answer.period, answer.part2) == (348, 2_920_488_480, None)
    assert 10**18 // 7 < answer.part1 // cells.size < 10**18 // 5


def test_a_long_cycle_of_a_small_grid():
    """This period was first found by running all its steps."""
    rows = """0314339887 0764333403 0643333883 4433448555 9566758544
              8117111869 9111111119 1111111177 2332111118 6002111651"""
    assert parse("\n".join(rows.split())).cycle() == (0, 17_144_568)


def test_without_memory_for_a_proof_the_answer_is_unknown():
    text = str(Grid(np.random.default_rng(2).integers(0, 10, (300, 300))))
    with pytest.raises(LimitError, match="no cycle found") as stop:
        unriddle.solve("octopus", text, memory_limit=2_000_000, time_limit=0.5)
    assert stop.value.partial.status == {"part1": "solved", "part2": "unknown"}


@either_version
@given(cycle=cycles())
def test_each_cell_has_the_period_of_its_flashes(compiled, cycle):
    rules, rhythms = cycle
    with version(compiled):
        grid = Grid(list(score_of(rules, rhythms).cells_after(0)), **rules._asdict())
        assert grid.cell_periods() == tuple(rhythm.period for rhythm in rhythms)


def test_a_period_too_long_to_run_is_kept_step_by_step():
    """The proved states, at steps far apart, follow one from another by the plain rule."""
    grid = Grid(np.random.default_rng(5).integers(0, 10, (120, 120)), torus=True)
    history = history_of(np.array(grid), torus=True)
    transient, period = history.fate().cycle
    assert history._proved

    def state(step):
        return np.reshape(list(history.cells_after(step)), grid.shape)

    for step in (0, transient - 1, transient, 10**18):
        cells, flashed = convolution.step(state(step), torus=True)
        assert (cells == state(step + 1)).all()
        assert history.flashes_in(step + 1) - history.flashes_in(step) == flashed.sum()
    assert (state(transient) == state(transient + period)).all()
    assert (state(transient - 1) != state(transient - 1 + period)).any()
