"""The symbolic method, against running each grid, and its kernel against the plain twin."""

from collections import Counter
from itertools import product
from math import prod
from unittest.mock import patch

import convolution
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support import each_build

import unriddle
from unriddle import InputError, LimitError
from unriddle._base.limits import Budget
from unriddle.puzzles.octopus import parse
from unriddle.puzzles.octopus.census import _symbolic
from unriddle.puzzles.octopus.census._options import plan_of

KERNEL = "unriddle.puzzles.octopus.census._symbolic_kernel"
SYMBOLIC = {"exhaustive": True, "method": "symbolic"}


@st.composite
def censuses(draw, most_grids):
    """Draw the options of a census that takes no more than so many grids."""
    symmetric = draw(st.booleans())

    def free_cells(shape):
        return prod((side + 1) // 2 if symmetric else side for side in shape)

    shapes = convolution.shapes((9, 4, 3, 2))
    shape = draw(shapes.filter(lambda shape: 3 ** free_cells(shape) <= most_grids))
    highest = min(40, int(most_grids ** (1 / free_cells(shape))))
    bases = st.just(highest) | st.integers(2, highest)
    return {"shape": shape, "symmetric": symmetric, **draw(convolution.rule_sets(bases))}


def tallies(options, top, memory=2**24):
    method = _symbolic.SymbolicCount(plan_of(options | SYMBOLIC), 1, Budget())
    return [task.function(*task.arguments[:2], memory, int) for task in method.tasks(top)]


@settings(max_examples=40)
@example(options={"shape": (2,), "base": 128, "torus": True, "neighbours": "moore"}, top=1)
@example(options={"shape": (1,), "base": 129, "torus": True, "neighbours": "moore"}, top=2)
@given(options=censuses(100_000), top=st.sampled_from([1, 2, 30]))
def test_the_methods_agree(options, top):
    plain = unriddle.census(**options, exhaustive=True)
    with patch.object(_symbolic, "_top_size", lambda _: top):
        symbolic = unriddle.census(**options, **SYMBOLIC)
    assert (symbolic.periods, symbolic.synchronised) == (plain.periods, plain.synchronised)
    shape, rules = options["shape"], {key: options[key] for key in ("base", "torus", "neighbours")}
    for period, witness in symbolic.witnesses.items():
        cells = np.reshape(parse(witness, shape=shape, **rules).tolist(), shape)
        future = convolution.future(cells, **rules)
        assert (future.transient, future.period) == (0, period)


def test_the_counts_match_full_histories():
    futures = [
        convolution.future(np.reshape(cells, (2, 2)), base=5)
        for cells in product(range(5), repeat=4)
    ]
    result = unriddle.census("2x2", base=5, **SYMBOLIC)
    assert result.periods == Counter(each.period for each in futures)
    assert result.synchronised == sum(each.synchronises_at is not None for each in futures)
    assert (result.undecided, result.longest_transient) == (0, None)


@each_build(KERNEL)
@settings(max_examples=15)
@given(options=censuses(3_000), top=st.sampled_from([1, 5]))
def test_the_kernel_agrees_with_its_twin(kernel, options, top):
    with patch.object(_symbolic, "_symbolic_kernel", None):
        expected = tallies(options, top)
    with patch.object(_symbolic, "_symbolic_kernel", kernel):
        assert tallies(options, top) == expected


def test_over_sixteen_cells_and_shares_of_a_box():
    plain = unriddle.census("3x6", base=2, neighbours="von-neumann", exhaustive=True)
    found = unriddle.census("3x6", base=2, neighbours="von-neumann", **SYMBOLIC)
    assert (found.periods, found.synchronised) == (plain.periods, plain.synchronised)
    shared = tallies({"shape": (2, 3)}, top=256)
    assert len(shared) > 256
    assert sum(tally["synchronised"] for tally in shared) == 712_868


def test_little_memory_changes_no_count():
    options = {"shape": (2, 3)}
    assert tallies(options, 2, memory=2**15) == tallies(options, 2)


@pytest.mark.parametrize("compiled", [True, False])
def test_too_little_memory_is_a_limit(monkeypatch, compiled):
    if not compiled:
        monkeypatch.setattr(_symbolic, "_symbolic_kernel", None)
    with pytest.raises(LimitError, match="memory") as stop:
        unriddle.census("4x4", base=8, **SYMBOLIC, memory_limit="3MB", workers=1)
    assert stop.value.option == "memory_limit"


def test_workers_change_nothing():
    one, three = (unriddle.census("3x3", base=9, **SYMBOLIC, workers=n) for n in (1, 3))
    assert one.as_dict() == three.as_dict()


def test_the_time_limit_keeps_certain_bounds():
    with pytest.raises(LimitError, match="time limit") as stop:
        unriddle.census("3x4", **SYMBOLIC, time_limit=0.3)
    low, high = stop.value.partial.interval
    assert not stop.value.partial.complete
    assert low <= 0.722354828793 <= high


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"shape": "5x5"}, LimitError, r"10\^25"),
        ({"shape": "2x2", "max_steps": 9}, InputError, "leave out max_steps"),
        ({"shape": "2x2", "samples": 9}, InputError, "no samples"),
        ({"shape": "2x2", "exhaustive": False}, InputError, "needs exhaustive"),
    ],
)
def test_refusals(options, error, words):
    with pytest.raises(error, match=words):
        unriddle.census(**SYMBOLIC | options)
