"""The type checker holds the puzzles to their contract, and the recipe for a new one works."""

import inspect
import os
import re
import shutil
import string
import subprocess
import sys
from typing import get_type_hints

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import PUBLISHED, ROOT

import unriddle
from unriddle._api import typed
from unriddle.puzzles._catalog import PUZZLES, named

# A file, its old and new text, and the file in which mypy must then complain.
BREAKAGES = {
    "a missing function": ("bricks/_shrink.py", "def describe(", "def told(", "bricks/__init__.py"),
    "a wrong argument": (
        "marbles/_generate.py",
        "def generate(dice: Dice,",
        "def generate(loudly: str, dice: Dice,",
        "marbles/__init__.py",
    ),
    "a wrong result": ("memory/_draw.py", ") -> Figure:", ") -> object:", "memory/__init__.py"),
    "a misspelt attribute": ("marbles/_shrink.py", "answer.cases", "answer.caess", None),
    "a wrong call to a kernel": ("factory/_runs.py", "kernel.solve(", "kernel.solve(0, ", None),
}
USES = {  # and whether each passes
    'unriddle.solve("octopus", "1", base=7).period': True,
    'unriddle.solve("2023-22", b"", part=1, time_limit=0.5).bricks[0].falls': True,
    'unriddle.solve("memory", "0", turns=[1, 2]).turns[1]': True,
    'unriddle.solve("factory", "", method="dp").machines[0].presses': True,
    'unriddle.solve("marbles", "", memory_limit="1GB").cases[0].moves': True,
    'unriddle.solve(input(), "", base=7).part1': True,
    'unriddle.solve("octopus", "1", base=7).prat1': False,
    'unriddle.solve("bricks", "").period': False,
    'unriddle.solve("octopus", "1", bsae=7)': False,
    'unriddle.solve(None, "").prat1': False,
    'unriddle.solve("bricks", "", base=7).part1': False,
    'unriddle.solve("2020-15", "", method="dp").part1': False,
    'for name in ("bricks", "octopus"): unriddle.solve(name, "", base=None).part1': True,
}


def copy_of_source(folder):
    shutil.copytree(ROOT / "src", folder / "src", ignore=shutil.ignore_patterns("*.egg-info"))
    shutil.copy(ROOT / "pyproject.toml", folder)
    return folder / "src/unriddle/puzzles"


def test_mypy_finds_each_breakage_and_each_slip_of_a_user(tmp_path):
    """One run serves them all, since it takes seconds. `make lint` checks the unbroken tree."""
    puzzles = copy_of_source(tmp_path)
    for name, old, new, _ in BREAKAGES.values():
        source = (puzzles / name).read_text()
        assert old in source, name
        (puzzles / name).write_text(source.replace(old, new, 1))
    (tmp_path / "user.py").write_text("\n".join(["import unriddle", *USES]))
    if (ROOT / ".mypy_cache").exists():  # spares checking the libraries again
        shutil.copytree(ROOT / ".mypy_cache", tmp_path / ".mypy_cache")
    command = [sys.executable, "-m", "mypy", "--strict", "src", "user.py"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    errors = re.findall(r"(?m)^(?:src/unriddle/puzzles/|(?=user))(\S+):(\d+): error:", said)
    blamed = {blamed or name for name, _, _, blamed in BREAKAGES.values()}
    assert len(blamed) == len(BREAKAGES)
    assert {name for name, _ in errors} == blamed | {"user.py"}, said
    assert re.search(r"missing following .* member:\n.* describe", said), said
    refused = {int(line) for name, line in errors if name == "user.py"}
    assert {use: line not in refused for line, use in enumerate(USES, 2)} == USES, said


@pytest.mark.parametrize("puzzle", PUZZLES, ids=lambda puzzle: puzzle.name)
def test_a_solver_takes_its_puzzles_options(puzzle):
    options = dict.fromkeys(option.name for option in puzzle.options)
    assert inspect.signature(puzzle.solver().solve).bind("text", "budget", part=1, **options)


PATTERNS = {puzzle.name: puzzle.first_record for puzzle in PUZZLES if puzzle.first_record}
# Shapes of record that lie near two puzzles at once, which chance alone would not find.
NEAR_TWO = [
    "(1,0,1) (1,2,1)~",
    "buttons: 1~2",
    "lights:1,0,1~1,2,1",
    "input: 1,2",
    "[1,2]",
    "1 2 3",
]


@pytest.mark.parametrize("name", PATTERNS)
@given(data=st.data())
def test_no_record_fits_two_puzzles(name, data):
    """So the order of the puzzles decides nothing."""
    record = data.draw(st.from_regex(PATTERNS[name], fullmatch=True, alphabet=string.printable))
    for text in (record, f"{record}~1", f"1 {record}", *NEAR_TWO):
        assert sum(bool(re.fullmatch(pattern, text)) for pattern in PATTERNS.values()) <= 1, text


@pytest.mark.parametrize("name", ["factory", "octopus", "bricks"])
@given(at=st.integers(0, 12), cut=st.integers(0, 2), slip=st.text("01,~.#[]( x-", max_size=2))
def test_a_puzzles_own_format_fits_its_pattern(name, at, cut, slip):
    """So the quick way of recognising a file agrees with the reader's."""
    line = PUBLISHED[name].splitlines()[0]
    assert named(name).own_format(line.encode())
    line = line[:at] + slip + line[at + cut :]
    for puzzle in PUZZLES:
        if puzzle.own_format and puzzle.own_format(line.encode()):
            assert re.fullmatch(puzzle.first_record, line)


@pytest.mark.parametrize("name", PUBLISHED)
def test_a_users_type_checker_is_told_of_every_option(name):
    told = {"octopus": typed.OctopusOptions, "memory": typed.MemoryOptions, "bricks": typed.Options}
    own = get_type_hints(told.get(name, typed.MethodOptions)).keys() - get_type_hints(typed.Options)
    assert own == {option.name for option in named(name).options}


def test_the_front_doors_annotations_can_be_read_at_run_time():
    assert get_type_hints(unriddle.solve)["return"] is unriddle.Answer


@pytest.mark.skipif(len(PUZZLES) > len(PUBLISHED), reason="the recipe has been followed here")
def test_the_recipe_adds_a_puzzle(tmp_path):
    """Follow the page, and run the tests that take every puzzle on the new one."""
    puzzles = copy_of_source(tmp_path)
    shutil.copytree(ROOT / "tests", tmp_path / "tests")
    page = (ROOT / "CONTRIBUTING.md").read_text()
    recipe = re.search(r"(?s)## Adding a puzzle.*?```sh\n(.*?)```", page)[1]
    subprocess.run(["sh", "-ec", recipe], cwd=tmp_path, check=True)
    # In place of `make build`: with no kernel, part 2 would take a quarter of a minute.
    for build in (puzzles / "memory").glob("_kernel_*"):
        shutil.copy(build, puzzles / "sixth")

    def python(*words):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "src")}
        run = subprocess.run(
            [sys.executable, "-m", *words], cwd=tmp_path, env=environment, capture_output=True
        )
        assert run.returncode == 0, (run.stdout + run.stderr).decode()
        return run.stdout.decode()

    assert python("unriddle", "solve", "sixth", "0,3,6", "--part=1") == "436\n"
    assert python("unriddle", "solve", "0,3,6", "--part=1") == "436\n"  # still recognised
    assert "436" in python("unriddle", "explain", "sixth", "0,3,6", "--turn=2020")
    general = [
        str(path)
        for path in sorted((tmp_path / "tests").rglob("test_*.py"))
        if re.search(r"\b(NAMES|PUZZLES)\b", path.read_text())
    ]
    python("pytest", "-q", "-k", "sixth or every_python", "src/unriddle/puzzles/sixth", *general)
