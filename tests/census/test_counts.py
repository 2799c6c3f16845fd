from collections import Counter
from itertools import product
from unittest.mock import patch

import convolution
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest
from support import each_build

import unriddle
from unriddle import InputError, LimitError
from unriddle.puzzles.octopus import parse
from unriddle.puzzles.octopus._rules import Rules
from unriddle.puzzles.octopus.census import _classify
from unriddle.puzzles.octopus.census._classify import classify_in_lanes, classify_singly
from unriddle.puzzles.octopus.census._plan import Plan, _split_mix

LANES = "unriddle.puzzles.octopus.census._lanes_kernel"


@pytest.mark.parametrize(
    ("shape", "periods"),
    [
        ("2x2", {7: 840, 8: 1260, 10: 7900}),
        ("1x5", {9: 92992, 10: 7008}),
        ("2x3", {7: 97072, 8: 38992, 10: 712868, 24: 20660, 32: 28504, 35: 81168, 42: 20736}),
    ],
)
def test_known_exhaustive_counts(shape, periods):
    result = unriddle.census(shape, exhaustive=True)
    assert (result.periods, result.synchronised) == (periods, periods[10])
    assert result.interval == (result.share, result.share)
    for period, witness in result.witnesses.items():
        assert convolution.future(parse(witness).tolist()).period == period


@pytest.mark.parametrize("max_steps", [1, 5, 9, 1000])
@pytest.mark.parametrize(
    ("shape", "rules"),
    [((2, 2), {"base": 5, "neighbours": "von-neumann"}), ((3,), {"base": 6, "torus": True})],
)
def test_every_figure_matches_full_histories(shape, rules, max_steps):
    every = product(range(rules["base"]), repeat=np.prod(shape))
    futures = [convolution.future(np.reshape(cells, shape), max_steps, **rules) for cells in every]
    decided = list(filter(None, futures))
    result = unriddle.census(shape, exhaustive=True, max_steps=max_steps, **rules)
    assert result.periods == Counter(each.period for each in decided)
    assert result.undecided == futures.count(None)
    assert result.synchronised == sum(each.synchronises_at is not None for each in decided)
    assert result.longest_transient == max((each.transient for each in decided), default=None)


@st.composite
def plans(draw):
    rules = draw(convolution.rule_sets(st.integers(2, 18) | st.sampled_from([32, 33, 300, 2**16])))
    seed = draw(st.none() | st.integers(0, 2**64 - 1))
    rules = Rules(draw(convolution.shapes((12, 6, 3, 3))), **rules)
    plan = Plan(rules, 0, seed, draw(st.booleans()), draw(st.sampled_from([1, 7, 16, 40, 600])))
    grids = 10**13 if seed is not None else min(10**13, rules.base**plan.free_cells)
    first = draw(st.integers(0, grids - 1))
    return plan._replace(grids=grids), range(first, min(grids, first + draw(st.integers(1, 40))))


@each_build(LANES)
@settings(max_examples=60)
@given(work=plans(), stragglers=st.sampled_from([0, 3]))
def test_lanes_agree_with_one_grid_at_a_time(kernel, work, stragglers):
    with patch.object(_classify, "_lanes_kernel", kernel):
        assert classify_in_lanes(*work, stragglers) == classify_singly(*work)


@settings(max_examples=30)
@given(work=plans())
def test_the_straggler_kernel_agrees_with_a_history(work):
    with patch.object(_classify, "_straggler_kernel", None):
        expected = classify_singly(*work)
    assert classify_singly(*work) == expected


@pytest.mark.parametrize(("max_steps", "periods"), [(66_640, {}), (66_641, {66_528: 1})])
def test_a_straggler_is_decided_exactly_at_the_step_limit(max_steps, periods):
    tally = classify_singly(Plan(Rules((10, 10)), 10**5, 0, False, max_steps), [17708])
    assert {period: count for period, (count, _) in tally.periods.items()} == periods


@pytest.fixture(scope="module", params=[Rules((6, 6)), Rules((30,), base=6)])
def more_grids_than_lanes(request):
    work = Plan(request.param, 1_500, 3, False, 300), range(1_500)
    return work, classify_singly(*work)


@each_build(LANES)
def test_refilled_lanes_agree_too(kernel, more_grids_than_lanes):
    work, expected = more_grids_than_lanes
    with patch.object(_classify, "_lanes_kernel", kernel):
        assert classify_in_lanes(*work, 0) == expected


def test_sampled_grids_never_change():
    # The published first outputs of SplitMix64 from the seed 1234567.
    assert [_split_mix(1234567, at) for at in (0, 1)] == [6457827717110365317, 3203168211198807973]
    assert Plan(Rules((10, 10)), 1, 1, False, 1).text(0)[:21] == "3934068041\n3916195945"


def test_symmetric_grids_are_mirrored_along_every_axis():
    result = unriddle.census("4x3x5", samples=50, symmetric=True, base=30, max_steps=5_000)
    assert result.witnesses
    for text in result.witnesses.values():
        cells = np.array(parse(text, shape="4x3x5", base=30))
        assert all((np.flip(cells, axis) == cells).all() for axis in range(3))
    assert unriddle.census("3x4", exhaustive=True, symmetric=True).grids == 10**4


def test_workers_and_chunk_size_change_nothing(monkeypatch):
    whole = unriddle.census("5x5", samples=20_000, seed=4, workers=1).as_dict()
    monkeypatch.setattr(Plan, "chunk_size", lambda _: 777)
    assert unriddle.census("5x5", samples=20_000, seed=4, workers=3).as_dict() == whole
    assert unriddle.census("5x5", samples=20_000, seed=5).periods != whole["periods"]


@pytest.mark.parametrize("max_steps", [1, 60, 10**6])
def test_the_interval_is_wilsons_widened_by_the_undecided(max_steps):
    result = unriddle.census("4x4", samples=300, max_steps=max_steps)
    low, high = (
        binomtest(hits, 300).proportion_ci(method="wilson")
        for hits in (result.synchronised, result.synchronised + result.undecided)
    )
    assert result.interval == pytest.approx((low.low, high.high))


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"shape": "4x4", "exhaustive": True}, LimitError, "10,000,000,000,000,000 grids"),
        ({"shape": "9000x9000", "exhaustive": True}, LimitError, r"10\^81000000 grids"),
        ({"shape": "3x3", "samples": 10**14}, LimitError, "samples"),
        ({"shape": "3x3", "samples": 9, "base": 2**33}, LimitError, "base"),
        ({"shape": "3x3", "samples": 9, "memory_limit": 1000}, LimitError, "memory"),
        ({"samples": 9}, InputError, "^shape"),
        ({"shape": "3x0", "samples": 9}, InputError, "^shape"),
        ({"shape": "3x3"}, InputError, " samples"),
        ({"shape": "3x3", "samples": 9, "exhaustive": True}, InputError, "exhaustive"),
        ({"shape": "3x3", "seed": 9, "exhaustive": True}, InputError, "(^| )seed"),
        ({"shape": "3x3", "samples": 9, "seed": 2**64}, InputError, "(^| )seed"),
        ({"shape": "3x3", "samples": 9, "scheduler": ""}, InputError, "^scheduler"),
    ],
)
def test_refusals(options, error, words):
    with pytest.raises(error, match=words):
        unriddle.census(**options)


def test_the_time_limit_keeps_the_finished_chunks():
    with pytest.raises(LimitError, match="time limit") as stop:
        unriddle.census("3x3", exhaustive=True, time_limit=0.3)
    partial = stop.value.partial
    assert not partial.complete
    assert partial.grids == sum(partial.periods.values())
    assert partial.interval[0] < 0.71 < partial.interval[1]
