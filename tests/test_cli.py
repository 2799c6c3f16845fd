"""`unriddle solve` as a process."""

import itertools
import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support import COMMAND, PUBLISHED, unriddle_command

import unriddle
from unriddle._base.options import plainly_given
from unriddle._cli import solve
from unriddle._native import kernels


@pytest.fixture
def bricks(tmp_path):
    path = tmp_path / "input.txt"
    path.write_text(PUBLISHED["bricks"])
    return path


def test_plain_output_is_labelled_and_says_which_puzzle(bricks):
    run = unriddle_command("solve", bricks)
    assert run.returncode == 0
    assert [line.split(" (")[0] for line in run.stdout.splitlines()] == ["Part 1: 5", "Part 2: 7"]
    assert "recognised as bricks" in run.stderr


def test_options_go_anywhere(bricks):
    for place, dashes in itertools.product(range(3), ([], ["--"])):
        words = ["2023-22", bricks]
        if place < 2:
            words[1:1] = dashes
        words[place:place] = ["--part", "2"]
        assert unriddle_command("solve", *words).stdout == "7\n"


@pytest.mark.parametrize("operands", [["-"], ["bricks", "-"], ["bricks"]])
def test_stdin(operands):
    assert (
        unriddle_command("solve", *operands, "--part=1", stdin=PUBLISHED["bricks"]).stdout == "5\n"
    )


@pytest.mark.parametrize("operands", [["memory", "0,3,6"], ["0,3,6"], ["memory", "0", "3", "6"]])
def test_numbers_in_place_of_a_file(operands):
    assert unriddle_command("solve", *operands, "--part", "1").stdout == "436\n"


def test_a_negative_number_is_not_an_option():
    assert unriddle_command("solve", "bricks", "-1,0,1~1,0,1", "--part=1").stdout == "1\n"


@pytest.mark.parametrize(
    ("closing", "prints"), [(">&-", ""), ("2>&-", "5\n"), ("2</dev/null", "5\n")]
)
def test_a_stream_that_cannot_be_written_spoils_nothing_else(bricks, closing, prints):
    command = shlex.join([*COMMAND, "solve", str(bricks), "--part=1"])
    run = subprocess.run(f"{command} {closing}", shell=True, capture_output=True, text=True)
    assert (run.returncode, run.stdout) == (0, prints)


def test_a_damaged_first_record_is_not_said_to_be_skipped():
    run = unriddle_command("solve", "-", stdin="six 7 11\n1 2 3\n")
    assert "line 1: 'six'" in run.stderr
    assert "skipped" not in run.stderr


@pytest.mark.parametrize("turn", ["1e9999", "9" * 4000 + "e900", "9" * 1001], ids=len)
def test_an_option_has_the_limit_on_digits(turn):
    run = unriddle_command("solve", "memory", "0,3,6", "--turn", turn)
    assert run.returncode == 3
    assert "--turn is over the limit of 1,000 digits" in run.stderr


def test_a_tiny_memory_limit_is_still_a_limit():
    assert unriddle_command("solve", "0,3,6", "--memory-limit", "0.5").returncode == 3


def test_a_file_wins_over_the_numbers_that_name_it(tmp_path):
    (tmp_path / "1,1").write_text("0,3,6")
    assert unriddle_command("solve", "memory", "1,1", "--part=1", cwd=tmp_path).stdout == "436\n"


@pytest.mark.parametrize("puzzle", PUBLISHED)
@pytest.mark.parametrize("cap", ["", "off"])
def test_json_is_the_librarys_answer(puzzle, cap):
    options = ["--turn", "2020"] if puzzle == "memory" else []
    environment = {"UNRIDDLE_KERNELS": cap}
    run = unriddle_command(
        "solve", "--json", *options, "-", stdin=PUBLISHED[puzzle], env=environment
    )
    expected = unriddle.solve(puzzle, PUBLISHED[puzzle], turns=options[1:] or None).as_dict()
    got = json.loads(run.stdout)
    for machine in got.get("machines", []) + expected.get("machines", []):
        del machine["toggles"], machine["presses"]  # one of several best
    assert got == expected


def test_long_json_is_whole():
    text = unriddle.generate("bricks", size=20_001)
    got = json.loads(unriddle_command("solve", "-", "--json", stdin=text).stdout)
    assert got == unriddle.solve("bricks", text).as_dict()


def test_what_highs_prints_stays_out_of_the_json():
    """Some of its builds print from C on some machines. This one does on all."""
    program = """
import ctypes, sys, types, unriddle.__main__
def milp(*arguments, **options):
    ctypes.CDLL(None).puts(b"HighsMipSolverData")
    return types.SimpleNamespace(x=[3.0], mip_node_count=0)
optimize = types.SimpleNamespace(milp=milp, LinearConstraint=lambda *sides: None)
sys.modules |= {"scipy": optimize, "scipy.optimize": optimize}
unriddle.__main__.run()"""
    words = ["solve", "factory", "(0) {3}", "--method=milp", "--json"]
    run = subprocess.run([sys.executable, "-c", program, *words], capture_output=True)
    assert (json.loads(run.stdout)["status"]["part2"], run.stderr) == ("unproved", b"")


def test_a_proved_none_is_an_answer():
    run = unriddle_command("solve", "factory", "[#.] (0,1) {1,2}", "--part", "2")
    assert (run.returncode, run.stdout) == (0, "none\n")
    assert "line 1" in run.stderr


def test_bad_input_names_the_file_and_line(bricks):
    bricks.write_text("1,0,1~1,2,1\n0,0,2~2,x,2\n")
    run = unriddle_command("solve", bricks)
    assert (run.returncode, run.stdout) == (2, "")
    assert f"{bricks}: line 2: 'x' is not a whole number" in run.stderr


@pytest.mark.parametrize(
    ("words", "says"),
    [
        ([], "usage"),
        (["slove"], "no command 'slove'"),
        (["solve"], "name an input"),
        (["solve", "brick", "input.txt"], "no puzzle 'brick'"),
        (["solve", "2023-23", "input.txt"], "no puzzle '2023-23'"),
        (["solve", "bricks", "2023.txt"], "2023.txt: no such file"),
        (["solve", "bricks", "a.txt", "b.txt"], "one input"),
        (["solve", "bricks", "."], "folder"),
        (["solve", "0,3,6", "--part", "3"], "--part must be 1 or 2"),
        (["solve", "0,3,6", "--turn", "0"], "--turn must be a whole number from 1"),
        (["solve", "0,3,6", "--turn", "5", "--part", "1"], "leave out --part"),
        (["solve", "0,3,6", "--torus"], "memory has no option --torus; that is for octopus"),
        (["solve", "bricks", "0,0,1~0,0,1", "--turn", "3"], "no option --turn; that is for memory"),
        (["solve", "0,3,6", "--method", "dp"], "that is for factory and marbles"),
        (["solve", "0,3,6", "--time-limit", "nan"], "seconds"),
        (["solve", "0,3,6", "--memory-limit", "lots"], "500MB"),
        (["solve", "0,3,6", "--frobnicate"], "--frobnicate"),
    ],
)
def test_bad_usage(words, says):
    run = unriddle_command(*words)
    assert (run.returncode, run.stdout) == (2, "")
    assert says in run.stderr


def test_a_limit_prints_what_is_known_and_names_its_flag():
    run = unriddle_command("solve", "0,3,6", "--memory-limit", "1MB", "--json")
    answer = json.loads(run.stdout)
    assert (run.returncode, answer["part1"], answer["status"]["part2"]) == (3, 436, "unknown")
    assert "--memory-limit" in run.stderr


def test_version_says_whether_the_kernels_are_compiled():
    assert "(kernels compiled" in unriddle_command("--version").stdout
    assert "not compiled" in unriddle_command("--version", env={"UNRIDDLE_KERNELS": "off"}).stdout


def test_windows_is_not_told_to_install_gcc(monkeypatch):
    monkeypatch.setattr(kernels, "instruction_sets", tuple)
    monkeypatch.delenv("UNRIDDLE_KERNELS", raising=False)
    assert "gcc" in kernels.why_plain()
    monkeypatch.setattr(sys, "platform", "win32")
    assert "WSL" in kernels.why_plain()


def test_help_has_examples():
    assert "unriddle solve input.txt" in unriddle_command("solve", "--help").stdout
    assert "--json" in unriddle_command("help", "solve").stdout


@pytest.mark.parametrize("puzzle", ["factory", "octopus", "bricks"])
@pytest.mark.parametrize("named", [False, True])
def test_a_clean_file_imports_next_to_nothing(puzzle, named):
    """Without `site`, since a development environment's own imports would hide ours."""
    words = [puzzle, "-", "--part", "1"] if named else ["-"]
    program = f"""
import os, sys
sys.path.insert(0, {str(Path(unriddle.__file__).parent.parent)!r})
before = set(sys.modules)
from unriddle.__main__ import run
run()
print(*set(sys.modules) - before)"""
    run = subprocess.run(
        [sys.executable, "-S", "-c", program, "solve", *words],
        input=PUBLISHED[puzzle],
        capture_output=True,
        text=True,
    )
    imported = set(run.stdout.splitlines()[-1].split())
    assert f"unriddle.puzzles.{puzzle}._solve" in imported
    others = {name for name in imported if not name.startswith(("unriddle", "_cython", "cython"))}
    assert others <= {"__future__", "_contextvars", "contextvars", "gc", "time"}


FLAGS = [option.flag for option in solve.OPTIONS]
WORDS = [*FLAGS, *(f"{flag}=1" for flag in FLAGS), "--part=", "--par", "--turn=-1", "--turn=a=b"]
WORDS += ["1", "2", "1", "in.txt", "a=b", "", "-", "--", "-1", "-1,0", "-x y", "a b"]


@given(st.lists(st.sampled_from(WORDS), max_size=5))
@example(["a", "--turn", "1", "b", "--turn=2", "--json", "--part=1", "--part", "2", "-"])
@settings(max_examples=400)
def test_the_quick_path_reads_words_as_argparse_does(words):
    if quick := plainly_given(words, solve.OPTIONS):
        arguments = solve.parser().parse(words)
        assert quick == (arguments.operands + arguments.rest, arguments.options)
