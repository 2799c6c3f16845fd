"""The real `aoc` runner of advent-of-code-data finds us, on a prepared cache and offline."""

import json
import os
import subprocess
import sys
import tomllib

import pytest
from support import PUBLISHED, ROOT

# No request leaves the process: the site is a mock, at which no day has been solved.
MOCK = """
import types, aocd.runner, aocd.utils
def get(url, token=None, redirect=True):
    return types.SimpleNamespace(status=200, data=b"<h2>--- Day 22: Title ---</h2>")
def post(url, token, fields):
    print("SUBMITTED", fields["answer"])
    return types.SimpleNamespace(status=200, data=b"<article>That's not the right answer</article>")
aocd.utils.http.get, aocd.utils.http.post = get, post
"""


PLUGIN = tomllib.loads((ROOT / "aocd-plugin/pyproject.toml").read_text())["project"]
OURS = PLUGIN["entry-points"]["adventofcode.user"]


def install(folder, plugins):
    record = folder / "plugins-1.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Name: plugins\nVersion: 1\n")
    lines = "".join(f"{name} = {target}\n" for name, target in plugins.items())
    (record / "entry_points.txt").write_text(f"[adventofcode.user]\n{lines}")


def run_aoc(
    folder, year, day, text, answers=(), words="-s -p unriddle", call="runner.main()", plugins=OURS
):
    install(folder, plugins)
    cache = folder / "test.player.1"
    cache.mkdir()
    (folder / "token2id.json").write_text(json.dumps({"made-up": cache.name}))
    files = {"_input.txt": text, "_prose.2.html": f"<h2>--- Day {day}: Title ---</h2>"}
    files |= zip(("a_answer.txt", "b_answer.txt"), answers, strict=False)
    for ending, contents in files.items():
        (cache / f"{year}_{day:02}{ending}").write_text(str(contents))
    settings = {"AOCD_DIR": str(folder), "AOCD_CONFIG_DIR": str(folder), "AOC_SESSION": "made-up"}
    words = [*words.split(), "-y", str(year), "-d", str(day)]
    return subprocess.run(
        [sys.executable, "-c", f"{MOCK}print(aocd.{call})", *words],
        env=os.environ | settings | {"PYTHONUTF8": "1", "PYTHONPATH": str(folder)},
        capture_output=True,
        encoding="utf-8",
    )


@pytest.mark.parametrize(
    ("words", "call", "says"),
    [
        ("", "runner.main()", "Skipping"),
        ("-qp unriddle", "runner.main()", "SUBMITTED 5"),
        ("", "runner.run_for(['unriddle'], [2023], [22], {'me': 'made-up'})", "SUBMITTED 5"),
        ("", "models.Puzzle(2023, 22).solve_for('unriddle')", "(5, 7)"),
        ("", "models.Puzzle(2023, 22).solve()", "solve_for('unriddle')"),
    ],
)
def test_only_a_user_who_names_us_gets_our_answers(tmp_path, words, call, says):
    run = run_aoc(tmp_path, 2023, 22, PUBLISHED["bricks"], words=words, call=call)
    assert says in run.stdout + run.stderr
    assert ("SUBMITTED" in run.stdout) == ("SUBMITTED" in says)


@pytest.mark.parametrize(
    ("name", "year", "day", "answers"),
    [
        ("factory", 2025, 10, (7, 33)),
        ("octopus", 2021, 11, (1656, 195)),
        ("bricks", 2023, 22, (5, 7)),
        ("memory", 2020, 15, (436, 175594)),
    ],
)
def test_both_answers_are_ticked(tmp_path, name, year, day, answers):
    run = run_aoc(tmp_path, year, day, PUBLISHED[name], answers)
    assert (run.returncode, run.stdout.count("✔")) == (0, 2), run.stdout + run.stderr


def test_another_day_is_skipped(tmp_path):
    assert "Skipping 2021/1" in run_aoc(tmp_path, 2021, 1, "199\n200\n", (1, 0)).stdout


def test_bad_input_is_the_runners_to_report(tmp_path):
    run = run_aoc(tmp_path, 2021, 11, "548\n27\n", (1, 1))
    assert run.returncode == 1
    assert "InputError" in run.stdout


def test_without_our_plugin_a_users_own_is_the_only_one(tmp_path):
    (tmp_path / "mine.py").write_text("def solve(year, day, data): return 'my', 'answers'")
    call, plugins = "models.Puzzle(2023, 22).solve()", {"mine": "mine:solve"}
    run = run_aoc(tmp_path, 2023, 22, PUBLISHED["bricks"], call=call, plugins=plugins)
    assert run.stdout == "('my', 'answers')\n", run.stderr
