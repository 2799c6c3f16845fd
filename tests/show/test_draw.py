"""Figures are checked by the data that they plot, and files by reading them back."""

import re
import subprocess
import sys
from io import BytesIO
from itertools import islice, product
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib import style
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from PIL import Image
from support import PUBLISHED, unriddle_command

import unriddle
from unriddle.puzzles.bricks._scene import Camera, Scene
from unriddle.puzzles.memory import game

pytestmark = pytest.mark.filterwarnings(
    "error::UserWarning", "error::RuntimeWarning", "ignore::unriddle.UnriddleWarning"
)


@pytest.mark.parametrize("puzzle", PUBLISHED)
def test_a_real_sized_figure_is_labelled_and_shows_in_a_notebook(puzzle):
    figure = unriddle.draw(puzzle, unriddle.generate(puzzle, seed=3))
    assert isinstance(figure, Figure)
    assert figure.get_suptitle().startswith(puzzle.title())
    assert any(axes.get_xlabel() for axes in figure.axes)
    assert figure.legends
    width = 1375 if puzzle == "bricks" else 1100
    assert Image.open(BytesIO(figure._repr_png_())).width == width


def test_a_machine_s_points_are_its_solutions():
    buttons, targets = [(3,), (1, 3), (2,), (2, 3), (0, 2), (0, 1)], [3, 5, 4, 7]
    solutions = {
        (x[3], x[5], sum(x))
        for x in product(range(8), range(6), range(5), range(5), range(4), range(4))
        if targets == [sum(x[i] for i in range(6) if at in buttons[i]) for at in range(4)]
    }
    axes = unriddle.draw("factory", PUBLISHED["factory"], item=1).axes[0]
    dots = axes.collections[0]
    assert {
        (*at, c) for at, c in zip(dots.get_offsets(), dots.get_array(), strict=True)
    } == solutions
    assert (*axes.lines[-1].get_xydata()[0], 10) in solutions


def test_only_whole_solutions_are_points():
    axes = unriddle.draw("factory", "(0,1) (0,2) (1,2) (0,1,2) {6,6,6}").axes[0]
    assert axes.collections[0].get_offsets().tolist() == [[0, 9], [2, 8], [4, 7], [6, 6]]


def test_the_flashes_charted_add_up_to_part_1():
    figure = unriddle.draw("octopus", PUBLISHED["octopus"])
    chart = next(axes for axes in figure.axes if axes.get_ylabel() == "flashes")
    flashes = list(chart.patches[0].get_data().values)
    assert (sum(flashes[:100]), flashes.index(100) + 1) == (1656, 195)


def test_the_default_octopus_picture_is_lively_and_its_gif_ends_in_unison():
    figure = unriddle.draw("octopus", PUBLISHED["octopus"])
    levels = [int(text.get_text()) for text in figure.axes[0].texts]
    assert 10 <= levels.count(0) <= 33
    assert len(set(levels)) >= 8
    figure.motion.show(figure.motion.frames - 1)
    assert figure.axes[0].get_title() == "After step 195: 100 flashes"


def test_a_notebooks_backend_need_not_be_installed(tmp_path):
    backend = {"MPLBACKEND": "not-installed-here"}
    run = unriddle_command("draw", "memory", "0,3,6", "-o", tmp_path / "game.png", env=backend)
    assert run.returncode == 0


def test_the_marbles_path_is_lit():
    axes = unriddle.draw("marbles", "6 7 11").axes[0]
    labels = [text.get_text() for text in axes.texts]
    path = unriddle.solve("marbles", "6 7 11").cases[0].path
    assert labels[-4:] == [" ".join(map(str, sorted(state))) for state in path]


def test_a_long_game_is_sampled_up_to_its_last_turn():
    said = [None, *islice(game([0, 3, 6]), 100_000)]
    figure = unriddle.draw("memory", "0,3,6", item=100_000)
    points = figure.axes[0].collections[0].get_offsets().astype(int).tolist()
    assert (len(points), points[-1][0]) == (25_000, 100_000)
    assert all(said[turn] == number for turn, number in points)
    assert "one in 4" in figure.legends[0].get_texts()[0].get_text()


def test_each_pixel_shows_the_nearest_of_three_bricks_that_hide_each_other():
    boxes = [(0, 2, 2, 4, 3, 3), (2, 0, 1, 3, 4, 2), (1, 1, 0, 2, 2, 4)]
    cubes = [
        (index, (x, y, z, x + 1, y + 1, z + 1))
        for index, box in enumerate(boxes)
        for x, y, z in product(*(range(box[axis], box[axis + 3]) for axis in range(3)))
    ]
    camera = Camera((4, 4, 4), 90, 120)
    painted = np.full(camera.shape, -1)
    for index, cube in sorted(cubes, key=lambda each: (each[1][2], -each[1][0], -each[1][1])):
        painted[Scene([cube], camera).box == 0] = index  # equal cubes can go back to front
    assert set(painted.flat) == {-1, 0, 1, 2}
    assert np.array_equal(Scene(boxes, camera).box, painted)


def test_only_boxes_that_hide_a_bared_one_are_left_out():
    front, middle, back = ((at, at, 0, at + 1, at + 1, 3) for at in range(3))
    camera = Camera((3, 3, 3), 90, 120)
    opened = Scene([middle, back, front], camera, bared={0})
    assert np.array_equal(opened.box, Scene([middle, back], camera).box)
    assert set(opened.box.flat) == {-1, 0, 1}


@pytest.mark.parametrize("puzzle", ["marbles", "bricks"])
def test_labels_can_be_read_in_a_dark_style(puzzle):
    with style.context("dark_background"):
        labels = unriddle.draw(puzzle, PUBLISHED[puzzle]).axes[0].texts
    boxed = [(each.get_color(), each.get_bbox_patch()) for each in labels if each.get_bbox_patch()]
    assert boxed
    assert all(sum(to_rgb(box.get_fc())) - sum(to_rgb(ink)) > 1 for ink, box in boxed)


def test_huge_totals_are_coloured_from_the_least():
    figure = unriddle.draw("factory", f"(0) (1) (0,1) (0) {{{10**12},{10**12 + 5}}}")
    assert figure.axes[0].collections[0].get_array().min() == 0
    assert figure.axes[-1].get_ylabel() == f"total presses, less {10**12 + 5}"


def test_the_tree_joins_each_brick_to_its_immediate_dominator():
    tree = unriddle.draw("bricks", PUBLISHED["bricks"]).axes[1]
    names = {text.get_position(): text.get_text() for text in tree.texts}
    ends = (map(tuple, path[[-1, 0]]) for path in tree.collections[0].get_segments())
    parents = {names[child]: names.get(parent) for child, parent in ends}
    assert parents == {"1": None, **dict.fromkeys("23456", "1"), "7": "6"}


@pytest.mark.parametrize(("item", "falls"), [(1, True), (2, False)])
def test_falling_bricks_are_orange(item, falls):
    pixels = unriddle.draw("bricks", PUBLISHED["bricks"], item=item).axes[0].images[0].get_array()
    assert (pixels[..., 0].astype(int) - pixels[..., 2] > 100).any() == falls


@pytest.mark.parametrize(
    ("puzzle", "text", "options", "title"),
    [
        ("factory", "(0,1) {1,2}", {}, "no rational solution"),
        ("factory", "(0,1) (0,2) (1,2) (0,1) {1,1,1}", {}, "no integer solution"),
        ("factory", "[..] {0,0}", {}, "no free variable"),
        ("factory", f"(0) (1) (0,1) {{{10**400},{10**399}}}", {}, "1 free variable"),
        ("factory", "(0) (1) (0,1) (0) (1) () {90,80}", {}, "4 free variables"),
        ("octopus", "0123\n4567\n8901\n7345", {"item": 10**18}, "repeats every 21 steps"),
        ("octopus", "123456789" * 3, {"shape": "3x3x3", "torus": True, "base": 30}, "3x3x3 torus"),
        ("marbles", "5 6 7", {}, "never"),
        ("marbles", "0 0 0", {}, "takes 0 moves"),
        ("marbles", f"1 1 {3 * 2**58 - 2}", {}, "takes 116 moves"),
        ("bricks", f"0,0,5~{10**400},0,{10**400}\n7,-9,{10**401}~7,9,{10**402}", {}, "1 other"),
        ("memory", f"{10**400},3", {"turns": [1]}, "turn 1 says ~1.000e+400"),
    ],
    ids=range(12),
)
def test_unusual_inputs_are_drawn(puzzle, text, options, title):
    figure = unriddle.draw(puzzle, text, **options)
    assert title in figure.get_suptitle()
    figure.draw_without_rendering()


@pytest.mark.parametrize(
    ("puzzle", "item", "frames"), [("octopus", 4, 5), ("marbles", 1, 4), ("bricks", 6, 2)]
)
def test_a_gif_moves_and_leaves_the_figure_as_it_was(puzzle, item, frames, tmp_path):
    figure = unriddle.draw(puzzle, PUBLISHED[puzzle], item=item)
    figure.savefig(tmp_path / "moving.gif")
    still = np.asarray(Image.open(BytesIO(figure._repr_png_())).convert("RGB"), int)
    with Image.open(tmp_path / "moving.gif") as gif:
        assert gif.n_frames == frames
        errors = []
        for frame in (0, frames - 1):
            gif.seek(frame)
            errors.append(np.abs(np.asarray(gif.convert("RGB")) - still).mean())
    assert errors[1] < min(errors[0], 3)


def test_the_command_writes_svg(tmp_path):
    run = unriddle_command("draw", "marbles", "6 7 11", "-o", tmp_path / "graph.SVG")
    assert (run.returncode, run.stdout) == (0, "")
    assert ElementTree.parse(tmp_path / "graph.SVG").getroot().tag.endswith("svg")


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ([], "-o picture.png"),
        (["-o", "game.jpg"], "ending in .png or .svg or .gif"),
        (["-o", "missing/game.png"], "a folder that exists"),
        (["-o", "game.gif"], "nothing moves"),
    ],
)
def test_a_bad_picture_name_is_refused(words, complaint, tmp_path):
    run = unriddle_command("draw", "memory", "0,3,6", *words, cwd=tmp_path)
    assert run.returncode == 2
    assert complaint in run.stderr
    assert not list(tmp_path.iterdir())


def test_a_limit_still_gives_a_picture_of_what_is_known():
    with pytest.raises(unriddle.LimitError) as stop:
        unriddle.draw("marbles", f"9 11 {3 * 2**58 - 20}", method="bfs", time_limit=0.05)
    assert re.search(r"takes \d+ moves or fewer", stop.value.partial.get_suptitle())


def test_a_missing_extra_gets_the_install_command(tmp_path):
    script = (
        "import sys; sys.modules['matplotlib'] = None; from unriddle._cli import main;"
        "sys.exit(main(['draw', 'memory', '0,3,6', '-o', 'game.png']))"
    )
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert run.returncode == 2
    assert b"pip install '.[plot]'" in run.stderr
