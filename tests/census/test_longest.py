"""The search for long cycles."""

import json
import sqlite3
from contextlib import closing
from itertools import product
from math import lcm
from unittest.mock import patch

import convolution
import numpy as np
import pytest
from support import ROOT, unriddle_command

import unriddle
from unriddle import InputError, LimitError
from unriddle._base.dice import Dice
from unriddle.puzzles.octopus import parse
from unriddle.puzzles.octopus._rules import Rules
from unriddle.puzzles.octopus.census import _longest, _longest_climb, _longest_trials

SMALL = {"shape": "2x3", "longest": True, "seed": 1}


@pytest.fixture(autouse=True)
def short_climbs(monkeypatch):
    monkeypatch.setattr(_longest_climb, "BATCHES", 6)


@pytest.fixture
def frozen(tmp_path):
    store = tmp_path / "longest.db"
    with closing(sqlite3.connect(store)) as database:
        database.executescript((ROOT / "tests/census/stores/longest/2.sql").read_text())
    return store


def rewrite(store, rows):
    with closing(sqlite3.connect(store)) as database, database:
        database.execute("UPDATE chunks SET tally = ?", (json.dumps(rows),))


@pytest.mark.parametrize(
    "rules",
    [
        Rules((6, 7)),
        Rules((5, 4), 7, torus=True),
        Rules((2, 3, 3), 20),
        Rules((4, 5), 17, neighbours="von-neumann"),
        Rules((1,), 2),
    ],
    ids=str,
)
def test_the_kernel_agrees_with_its_plain_twin(rules):
    assert _longest_trials._longest_kernel, "the kernel is not compiled; run `make build`"
    levels = np.random.default_rng(1).integers(0, rules.base, (600, rules.size), np.uint8)
    grids = [row.tobytes() for row in levels]
    trials = _longest_trials.Trials(rules, int)
    found = list(trials._in_lanes(grids))
    assert any(0 not in periods for periods, _ in found)
    for at in range(0, len(grids), 20):
        periods, cells = trials._plainly(grids[at])
        assert cells == found[at][1]
        assert periods == found[at][0] or (0 in periods and 0 in found[at][0])


@pytest.mark.parametrize(
    ("shape", "rules"), [("3x3", {}), ("2x4", {"base": 9}), ("2x2", {"torus": True})]
)
def test_a_small_shape_yields_its_longest_cycle(monkeypatch, shape, rules):
    """The exhaustive census gives 90 for 3x3, and 84 for 2x4 in base 9."""
    monkeypatch.undo()  # a whole climb, as users get; a short one is mostly random grids
    known = {"3x3": 90, "2x4": 84}.get(shape)
    known = known or max(unriddle.census(shape, exhaustive=True, **rules).periods)
    found = unriddle.census(shape, longest=True, samples=1, **rules)
    assert found.period == known == lcm(*found.cell_periods)
    assert convolution.future(np.array(parse(found.witness, **rules)), **rules)[2:4] == (0, known)


def test_workers_and_stops_change_nothing(tmp_path):
    search = {"shape": "3x4", "longest": True, "seed": 3}
    whole = unriddle.census(**search, samples=5, workers=1).as_dict()
    unriddle.census(**search, samples=2, store=tmp_path / "a.db")
    resumed = unriddle.census(**search, samples=5, workers=3, store=tmp_path / "a.db")
    assert resumed.as_dict() == whole


def test_a_frozen_store_is_read_and_resumed(frozen):
    with patch.object(_longest, "climb", None):
        found = unriddle.census(**SMALL, samples=1, store=frozen)
    assert (found.period, found.climbs) == (42, 1)
    assert unriddle.census(**SMALL, samples=2, store=frozen).climbs == 2
    with pytest.raises(InputError, match="other settings"):
        unriddle.census("2x3", samples=1, seed=1, store=frozen)


def test_a_false_record_is_not_reported(frozen):
    rewrite(frozen, [[999, 7, 6, 999, 0, "000002050508", 0], [7, 7, 6, 7, 0, "000000030304", 0]])
    assert unriddle.census(**SMALL, samples=1, store=frozen).period == 7


@pytest.mark.parametrize(
    "rows",
    [
        7,
        [[]],
        [[7, 7, 6, 7, 0, "00", 0]],
        [[7, 7, 6, 7, 0, "00000003030a", 0]],
        [[7, 7, 6, 7, 6, "000000030304", 0]],
        [[7.5, 7, 6, 7, 0, "000000030304", 0]],
        [[7, 7, 6, 7, 0, "000000030304", -1]],
    ],
)
def test_damage_is_reported(frozen, rows):
    rewrite(frozen, rows)
    with pytest.raises(InputError, match="damaged"):
        unriddle.census(**SMALL, samples=1, store=frozen)


def test_the_time_limit_ends_an_open_search_but_stops_a_counted_one(frozen):
    assert unriddle.census(**SMALL, store=frozen, time_limit=3).period == 42
    with pytest.raises(LimitError, match="climbs done") as stop:
        unriddle.census(**SMALL, samples=10**6, time_limit=0.01)
    assert stop.value.partial.settings["method"] == "longest"


@pytest.mark.parametrize(
    ("extra", "status", "words"),
    [
        (["--samples", "1"], 0, "Longest period found: 42 (proved)"),
        (["--all"], 2, "leave out --all"),
        (["--plot", "a.png"], 2, "leave out --plot"),
        (["--base", "257"], 3, "256"),
    ],
)
def test_the_command(extra, status, words):
    run = unriddle_command("census", "--shape", "2x3", "--longest", *extra)
    assert run.returncode == status
    assert words in run.stdout + run.stderr


def test_a_graft_is_cut_in_phase_with_the_sea():
    """The donor is the same cycle two steps behind, so only a shift in phase mends the seam."""
    rules = Rules((10, 10))
    donor = _longest_trials.Trial(10, 10, 100, 10, 0, bytes(100))
    breeder = _longest_climb._Breeder(rules, Dice(1))
    for corner in product((False, True), repeat=2):
        cells = bytearray([2] * 100)
        breeder._graft(cells, donor, corner)
        assert set(cells) == {2}


@pytest.mark.parametrize("shape", ["1", "1x4", "2x1x2"])
def test_a_thin_shape_has_corners_to_graft(shape):
    found = unriddle.census(shape, longest=True, samples=1, base=5)
    assert found.period == max(unriddle.census(shape, exhaustive=True, base=5).periods)
