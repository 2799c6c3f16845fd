"""The search for long cycles."""

import json
import sqlite3
from contextlib import closing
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
from unriddle.puzzles.octopus.census import _longest, _longest_epoch, _longest_trials
from unriddle.puzzles.octopus.census._longest_breeding import Breeder
from unriddle.puzzles.octopus.census._longest_population import Population
from unriddle.puzzles.octopus.census._longest_trials import Trial, Trials, retrial_times

SMALL = {"shape": "2x3", "longest": True, "seed": 1}
SLOW_REGION = """7002182236 2399792241 2296695671 3096734576 0459935111
0743399111 0633386791 0744596566 0577629876 0431120006""".replace(" ", "\n")


@pytest.fixture(autouse=True)
def short_epochs(monkeypatch):
    monkeypatch.setattr(_longest_epoch, "BATCHES", 6)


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
    monkeypatch.undo()  # a whole epoch, as users get; a short one is mostly random grids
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
    with patch.object(_longest, "run_epoch", None):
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
    with pytest.raises(LimitError, match="epochs done") as stop:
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


def test_a_graft_is_cut_in_phase_with_the_background():
    """The donor is the same cycle two steps behind, so only a shift in phase mends the seam."""
    breeder = Breeder(Rules((10, 10)), Dice(1))
    donor = Trial(10, 10, 100, 10, 0, bytes(100))
    parent = breeder._at_longest_corner(donor._replace(cells=bytes([2] * 100)))[0]
    for _ in range(10):
        assert set(breeder._graft(parent, [breeder._at_longest_corner(donor)])) == {2}


def test_a_donor_is_turned_to_give_the_corner_of_its_longest_region():
    donor = Trial(10, 1, 5, 10, 5, bytes(range(6)))
    (frame,) = Breeder(Rules((2, 3)), Dice(1))._at_longest_corner(donor)
    assert frame.cells.to_bytes(6) == bytes([5, 4, 3, 2, 1, 0])


def test_a_longer_film_finds_a_period_that_the_first_misses():
    rules, grid, unsettled = Rules((10, 10)), parse(SLOW_REGION), []
    assert max(grid.cell_periods()) > 320
    cells = np.array(grid, np.uint8).tobytes()
    assert not list(Trials(rules, int).run([cells], unsettled))
    (trial,) = Trials(rules, int, retrial_times(rules)).run(unsettled, [])
    assert trial.period == grid.cycle().period


def test_an_epoch_films_unsettled_grids_again(monkeypatch):
    grid = parse(SLOW_REGION)
    monkeypatch.setattr(_longest_epoch, "BATCHES", 1)
    monkeypatch.setattr(_longest_epoch, "_BATCHES_A_RETRIAL", 1)
    monkeypatch.setattr(Breeder, "stranger", lambda _: np.array(grid, np.uint8).tobytes())
    (row,) = _longest_epoch.run_epoch(Rules((10, 10)), 1, [], int)
    assert row[0] == grid.cycle().period


def test_a_full_population_is_thinned_to_its_best(monkeypatch):
    population = Population(
        10, [(Trial(2**8, 6, background, 24, 0, b""), 0) for background in range(1, 2000)]
    )
    thinned = population.thinned(700)
    assert len(thinned) == 700
    assert thinned.handed_on() == population.handed_on()
    monkeypatch.setattr(_longest, "_MOST_KINDS", 2)
    with patch.object(
        Population, "thinned", autospec=True, side_effect=Population.thinned
    ) as thinning:
        assert unriddle.census(**SMALL, samples=5).period == 42
    assert thinning.call_count == 1


def test_a_population_that_outgrows_the_memory_limit_keeps_its_record():
    limit = _longest_epoch.epoch_bytes(Rules((2, 3))) + 100
    with pytest.raises(LimitError, match=r"memory limit.*4 epochs done") as stop:
        unriddle.census(**SMALL, workers=1, memory_limit=limit)
    assert stop.value.partial.period == 42


def test_selection_counts_against_a_grid_and_a_rare_factor_keeps_one():
    common = [
        Trial(2**8 * 3**4 * n, 6, background, 24, 0, b"")
        for n in range(1, 9)
        for background in range(1, 99)
    ]
    rare = Trial(6 * 43, 6, 1, 258, 0, b"")
    population, dice = Population(10, [(trial, 0) for trial in (*common, rare)]), Dice(1)
    handed = [trial for trial, _ in population.handed_on()]
    assert handed[0] == max(common)
    assert rare in handed
    assert min(common) not in handed
    parents = {population.parent(dice) for _ in range(200)}
    assert max(common) in parents
    assert len(parents) > 50
    assert sum(selections for _, selections in population.selections()) == 200


@pytest.mark.parametrize("shape", ["1", "1x4", "2x1x2"])
def test_a_thin_shape_has_corners_to_graft(shape):
    found = unriddle.census(shape, longest=True, samples=1, base=5)
    assert found.period == max(unriddle.census(shape, exhaustive=True, base=5).periods)
