"""`explain` and `draw` show the regions of a cycle."""

import numpy as np
import pytest
from scipy.ndimage import label

import unriddle
from unriddle.puzzles.octopus import Grid
from unriddle.puzzles.octopus._regions import regions
from unriddle.puzzles.octopus._rules import Rules

FOUR_CORNERS = """8633052075 4034375312 6127279774 7982307248 8225081107
8452022481 0198343110 3848693168 5851088462 2840300041""".replace(" ", "\n")


def rows_of(page):
    return [line.split() for line in str(page).splitlines()]


def test_regions_are_the_connected_cells_of_each_period():
    periods = np.random.default_rng(1).choice([6, 6, 6, 12, 30], (20, 30))
    background, *others = regions(Rules(periods.shape), periods.ravel().tolist())
    assert (background.period, background.cells, background.patches) == (
        6,
        (periods == 6).sum(),
        None,
    )
    for found, period in zip(others, (12, 30), strict=True):
        own = periods == period
        patches = label(own, np.ones((3, 3)))[1]
        assert found == (period, own.sum(), patches, tuple(np.argwhere(own)[0]))


def test_the_page_lists_and_maps_the_periods():
    rows = rows_of(unriddle.explain("octopus", FOUR_CORNERS))
    assert ["6", "71", "background", "0,", "2"] in rows
    assert ["534", "21", "1", "0,", "0"] in rows
    assert ["534", "534", *["6"] * 7, "54"] in rows


def test_one_period_for_every_cell_needs_no_map():
    assert "each needs all 7." in str(unriddle.explain("octopus", "000\n334"))
    for text in ("000\n334", "192\n783"):
        titles = [axes.get_title() for axes in unriddle.draw("octopus", text).axes]
        assert "Each cell's own period" not in titles
    assert "regions" not in str(unriddle.explain("octopus", "192\n783"))


def test_the_picture_colours_each_cell_as_its_key_says():
    axes = unriddle.draw("octopus", FOUR_CORNERS).axes[-1]
    key = axes.get_legend()
    colours = {
        int(text.get_text()): patch.get_facecolor()
        for text, patch in zip(key.get_texts(), key.get_patches(), strict=True)
    }
    assert list(colours) == [6, 7, 48, 54, 534]
    assert len(set(colours.values())) == 5
    periods = unriddle.puzzles.octopus.parse(FOUR_CORNERS).cell_periods()
    painted = np.array(axes.images[0].get_array()).reshape(100, 4)
    assert painted == pytest.approx(np.array([colours[period] for period in periods]))


def test_a_large_grid_gets_its_regions_too():
    text = str(Grid(np.random.default_rng(1).integers(0, 10, (125, 125))))
    assert "background" in str(unriddle.explain("octopus", text, time_limit=0))
    assert unriddle.draw("octopus", text, time_limit=0).axes[-1].lines
