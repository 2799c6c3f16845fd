"""Programs that hold players' real mistakes are caught, on small and fair inputs."""

import subprocess
import sys
from itertools import islice

import pytest
from support import ROOT, unriddle_command

import unriddle
from unriddle.puzzles._catalog import PUZZLES

INPUTS = ROOT / "examples/inputs"

pytestmark = pytest.mark.usefixtures("folder")  # or each worker would copy the whole project


def program(name, mistake="none"):
    return [sys.executable, "-S", ROOT / f"tests/check/programs/{name}.py", mistake]


def output(name, mistake, text):
    return subprocess.run(program(name, mistake), input=text, capture_output=True, text=True).stdout


def shrunk(folder, name, mistake, *words):
    """Return the report and the saved input, on which the mistake alone must make a difference."""
    saved = folder / "small.txt"
    run = unriddle_command("check", name, *words, "--save", saved, "--", *program(name, mistake))
    assert run.returncode == 1, run.stdout + run.stderr
    text = saved.read_text()
    assert all(f"    {line}\n" in run.stdout for line in text.splitlines())
    if mistake != "twice":  # never ends
        assert output(name, mistake, text) != output(name, "none", text)
    assert unriddle.check(program(name), name, text, **{"part": 1} if name == "memory" else {})
    return run.stdout, text


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("factory", ["--runs", "5"]),
        ("octopus", ["--runs", "3"]),
        ("bricks", ["--runs", "8"]),
        ("marbles", ["--runs", "5"]),
        ("marbles", ["--runs", "5", "--tricky"]),
        ("memory", ["--runs", "3", "--part", "1"]),
        ("memory", ["--runs", "6", "--part", "1", "--tricky"]),
    ],
)
def test_a_correct_program_passes(name, words):
    run = unriddle_command("check", name, *words, "--", *program(name))
    assert run.returncode == 0, run.stdout
    assert run.stdout.startswith(f"Passed on {words[1]} generated inputs")


@pytest.mark.parametrize(
    ("mistake", "words"), [("first", [INPUTS / "factory.txt"]), ("capped", [])]
)
def test_factory_shrinks_to_one_machine(tmp_path, mistake, words):
    report, text = shrunk(tmp_path, "factory", mistake, *words)
    assert report.startswith("Wrong answer to part 2")
    assert {"first": "not the least", "capped": "too small a range"}[mistake] in report
    assert len(text.splitlines()) == 1
    assert text.count(",", text.index("{")) >= 3
    assert f"= {unriddle.solve('factory', text).part2}\n" in report.split("Our working")[1]


def test_a_crash_shrinks_to_the_same_crash(tmp_path):
    path = tmp_path / "small.txt"
    run = unriddle_command("check", "factory", "--save", path, "--", *program("factory", "square"))
    assert run.returncode == 1
    assert run.stdout.startswith("Crashed with exit status 1")
    assert "IndexError" in run.stdout
    assert path.read_text().count("(") == 5  # one more than the counters


@pytest.mark.parametrize(
    ("mistake", "size", "named"),
    [
        ("unsorted", None, "in the order of the file"),
        ("any-support", 100, "a second support holds"),
        ("one-visit", 400, "looking at a brick only once"),
    ],
)
def test_bricks_shrink_to_at_most_six(tmp_path, mistake, size, named):
    (tmp_path / "pile.txt").write_text(unriddle.generate("bricks", seed=1, size=size))
    report, text = shrunk(tmp_path, "bricks", mistake, tmp_path / "pile.txt")
    assert len(text.splitlines()) <= 6
    assert named in report.split("well-known mistake")[1]


def test_ends_written_backwards_stay_so(tmp_path):
    path = tmp_path / "input.txt"
    path.write_text("0,0,1~0,0,1\n5,5,1~5,5,1\n2,0,3~0,0,3\n1,0,5~1,0,5\n7,7,2~7,7,2\n")
    run = unriddle_command("check", "bricks", path, "--", *program("bricks"))
    assert "to 1 brick:\n\n    1,0,1~0,0,1\n" in run.stdout
    assert "written from its far end" in run.stdout


@pytest.mark.parametrize("mistake", ["twice", "early"])
def test_a_grid_stays_fair(tmp_path, mistake):
    report, text = shrunk(tmp_path, "octopus", mistake, INPUTS / "octopus.txt", "--time-limit", "2")
    assert report.startswith("Wrong answer")
    assert [len(row) for row in text.split()] == [10] * 10
    assert unriddle.solve("octopus", text).part2 > 100


@pytest.mark.parametrize(("mistake", "count"), [("repeat", 2), ("earliest", 3)])
def test_a_repeated_starting_number_is_tried_by_default(tmp_path, mistake, count):
    report, text = shrunk(tmp_path, "memory", mistake, "--part", "1")
    assert len(text.split(",")) == count
    assert f"said  {'  '.join(text.strip().split(','))} " in report
    assert "an edge case that real inputs lack" in report
    assert "a repeated starting number" in report


def test_the_report_names_the_command_that_makes_the_input(tmp_path):
    report, text = shrunk(tmp_path, "memory", "repeat", "--part", "1", "--tricky")
    assert text == "0,0\n"
    assert "`unriddle generate memory --seed 0 --size 3 --tricky`" in report
    assert "a repeated starting number" in report


def test_marbles_go_through_the_judge(tmp_path):
    report, text = shrunk(tmp_path, "marbles", "depth-first", INPUTS / "marbles.txt")
    assert len(text.splitlines()) == 1
    assert "will do" in report
    assert "well-known mistake: searching depth first" in report


@pytest.mark.parametrize("puzzle", PUZZLES, ids=lambda puzzle: puzzle.name)
def test_every_puzzle_keeps_the_contract(puzzle):
    rules = puzzle.shrinker()
    assert not rules.edge_cases(rules.read(rules.SIMPLEST))
    for seed, tricky in ((0, False), (1, True), (2, True)):
        text = unriddle.generate(
            puzzle.name, seed=seed, size=puzzle.examiner().TRICKY_SIZES[0], tricky=tricky
        )
        case = rules.read(text)
        assert rules.write(case) == text
        assert list(rules.witness(case, unriddle.solve(puzzle.name, text, part=1)))
        for simpler in rules.PASSES:
            for other in islice(simpler(case), 50):
                assert rules.read(rules.write(other))
