"""The judge: as a function, as a command, and under online-judge-tools."""

import json
import os
import shlex
import subprocess
import sys
import time
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import COMMAND, PUBLISHED, unriddle_command

import unriddle
from unriddle import InputError, LimitError
from unriddle.puzzles.marbles import judge

INPUT = PUBLISHED["marbles"]
RIGHT = str(unriddle.solve("marbles", INPUT))


def output(text):
    """Return an output from its short form, with `/` between lines and `=` for a closing line."""
    return text.replace("=", "=" * 12).replace("/", "\n")


def walks(path, moves):
    yield path
    for i, j in permutations(range(3), 2):
        after = list(path[-1])
        after[i], after[j] = 2 * after[i], after[j] - after[i]
        if moves and after[j] > 0:
            yield from walks([*path, after], moves - 1)


@pytest.mark.parametrize("start", [(6, 7, 11), (1, 1, 10), (11, 15, 22), (2, 9, 13)])
def test_exactly_the_shortest_sequences_are_accepted(start):
    paths = list(walks([start], 6))
    fewest = min(len(path) for path in paths if len(set(path[-1])) == 1)
    for path in paths:
        lines = [" ".join(map(str, state)) for state in path]
        fault = judge(lines[0], output("/".join([*lines, "="])))
        assert (fault is None) == (len(set(path[-1])) == 1 and len(path) == fewest)


@pytest.mark.parametrize(
    ("given", "printed", "words"),
    [
        ("1 2 3", "", "case 1 (input line 1): the output ends before"),
        ("1 2 3", "2 2 2/=", "output line 1: expected the start, 1 2 3"),
        ("1 2 3", "1 2 3/=", "can be made equal"),
        ("1 2 3", "1 2 3/2 2 2", "ends without the line"),
        ("1 2 3", "1 2 3/2 2 2/-----", "output line 3: expected 3 numbers or a line of twelve"),
        ("1 2 3", "1 2 3/3 3/=", "expected 3 numbers"),
        ("1 2 3", "1 2 3/2 1 3/=", "ends at 2 1 3"),
        ("1 2 3", "1 2 3/2 1 3/2 2 2/=", "2 moves are not the fewest; 1 will do"),
        ("1 2 3", "1 2 3/1 2 3/=", "no baskets change"),
        ("1 2 3", "1 2 3/2 2 3/=", "the total changes"),
        ("1 2 3", "1 2 3/-1 4 3/=", "gives more than it has"),
        ("6 7 11", "6 7 11/8 8 8/=", "3 baskets change"),
        ("6 7 11", "6 7 11/8 7 9/=", "no basket is doubled"),
        ("5 6 7", "5 6 7/10 1 7/=", "the case is impossible"),
        ("2 2 2", "2 2 2/=/done", "output line 3: 'done' follows the last case"),
        ("2 2 2", "2 2 2/" + "9" * 9999, "expected 3 numbers"),
        ("2 2 2", "\0\1\2\3\4", "binary"),
        ("1 2 3\n2 2 2", "1 2 3/2 1 3/2 2 2/=/oops", "case 1"),
        ("2 2 2\n\n1 2 3", "2 2 2/=/1 2 3/=", "case 2 (input line 3)"),
    ],
    ids=lambda value: repr(value[:24]),
)
def test_the_first_fault_is_named(given, printed, words):
    assert words in judge(given, output(printed))


def test_a_long_sequence_is_told_the_fewest_and_not_just_fewer():
    printed = "4 11 33/8 7 33/1 14 33/2 14 32/4 12 32/8 8 32/16 8 24/16 16 16/="
    fewest = min(len(path) for path in walks([[4, 11, 33]], 6) if len(set(path[-1])) == 1) - 1
    assert judge("4 11 33", output(printed)).endswith(f"; {fewest} will do")


def test_spacing_and_encoding_are_not_judged():
    assert (
        judge(INPUT, RIGHT.replace("  ", " ").replace("\n", " \r\n\r\n").encode("utf-16")) is None
    )


@given(st.integers(0, len(RIGHT) - 1), st.sampled_from("0123456789=-x\x1b"))
def test_any_changed_mark_is_a_fault(index, mark):
    changed = RIGHT[:index] + mark + RIGHT[index + 1 :]
    if RIGHT[index] != mark and not RIGHT[index].isspace():
        assert judge(INPUT, changed).isprintable()


def test_a_bad_input_is_not_the_programs_fault():
    with pytest.raises(InputError):
        judge("1 2 x", "")


def test_a_sequence_that_cannot_be_proved_is_neither_accepted_nor_refused():
    hard = f"861425549 861425549 {3 * 2**58 - 2 * 861425549}"
    with pytest.raises(LimitError) as stop:
        unriddle.solve("marbles", hard, time_limit=1e-9)
    legal = str(stop.value.partial)
    with pytest.raises(LimitError, match="unproved"):
        judge(hard, legal, time_limit=1e-9)
    assert "will do" in judge(hard, legal, time_limit=0)  # and stops there, with no proof


@pytest.mark.parametrize("limit", [("--time-limit", "1e-9"), ("--memory-limit", "1kB")])
def test_the_command_takes_each_limit_that_it_says_to_raise(tmp_path, limit):
    (tmp_path / "in").write_text("2 11 11")  # only a search proves it
    right = str(unriddle.solve("marbles", "2 11 11"))
    run = unriddle_command("judge", "marbles", "in", "-", *limit, stdin=right, cwd=tmp_path)
    assert (run.returncode, f"raise it with {limit[0]}" in run.stderr) == (3, True)


def test_the_command(tmp_path):
    (tmp_path / "in").write_text(INPUT)
    (tmp_path / "out").write_text(RIGHT)
    for words, stdin, status, said in [
        ("marbles in out", "", 0, "accepted"),
        ("marbles in out never-read", "", 0, "accepted"),
        ("marbles in -", RIGHT[:-1], 1, "wrong: case 3"),
        ("marbles - out", "1 x", 2, "stdin: line 1"),
        ("marbles in missing", "", 2, "no such file"),
        ("marbles - -", "", 2, "only one"),
        ("marbles in", "", 2, "INPUT OUTPUT"),
        ("bricks in out", "", 2, "only marbles"),
    ]:
        run = unriddle_command("judge", *words.split(), stdin=stdin, cwd=tmp_path)
        assert run.returncode == status
        assert said in run.stdout + run.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere oj's cache is not found by XDG")
def test_under_online_judge_tools(tmp_path):
    # oj asks the package index for updates unless its cache holds a recent answer.
    cache = tmp_path / "online-judge-tools" / "pypi.json"
    cache.parent.mkdir()
    recent = {"time": int(time.time()), "version": "0.0.0"}
    cache.write_text(json.dumps({"online-judge-tools": recent, "online-judge-api-client": recent}))
    folder = tmp_path / "my contest -  2"  # oj passes the paths unquoted
    (folder / "test").mkdir(parents=True)
    for name in ("with-expected", "alone"):
        (folder / "test" / f"{name}.in").write_text(INPUT)
    (folder / "test" / "with-expected.out").write_text("any other shortest sequence\n")
    ours = shlex.join(COMMAND)
    for program, status, said in (
        (f"{ours} solve marbles -", 0, "test success: 2 cases"),
        ("cat", 1, "wrong:_case_1"),  # oj draws spaces as underscores
    ):
        oj = [sys.executable, "-m", "onlinejudge_command.main", "test", "--command", program]
        run = subprocess.run(
            [*oj, "--judge-command", f"{ours} judge marbles"],
            cwd=folder,
            env=os.environ | {"XDG_CACHE_HOME": str(tmp_path), "NO_COLOR": "1"},
            capture_output=True,
            text=True,
        )
        assert (run.returncode, said in run.stdout) == (status, True), run.stdout + run.stderr
        assert "GET" not in run.stdout
