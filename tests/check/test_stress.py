"""On any problem, a program is held to a reference, and a tool's fault is not laid on it."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support import unriddle_command

import unriddle
from unriddle._stress.compare import Comparison

FILES = {
    "right": "read n; echo $((n * 2))",
    "wrong": "read n; echo $((n * 2 + (n == 13)))",
    "crashes": 'read n; [ "$n" = 5 ] && { echo oops >&2; exit 4; }; echo $((n * 2))',
    "from-file": "read n < numbers.in; echo $((n * 2 + (n == 13)))",
    "slow-then-wrong": 'read n; [ "$n" = 2 ] && sleep 99; echo $((n * 2 + (n == 13)))',
    # Any two numbers that add up to n are right. It is called as testlib's checkers are.
    "checker": 'read n < "$1"; read a b < "$2"; [ -s "$3" ] || exit 3\n'
    '[ $((a + b)) = "$n" ] || { echo "wrong answer: $a + $b is not $n" >&2; exit 1; }',
    "zero-and-all": "read n; echo 0 $n",
    "halves": "read n; echo $((n / 2)) $((n - n / 2))",
    "even-halves": "read n; echo $((n / 2)) $((n / 2))",
}


@pytest.fixture(autouse=True)
def _scripts(folder):
    for name, script in FILES.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)


def stress(command, against="./right", **options):
    """`echo` is the generator, so each input is its seed."""
    return unriddle.check(command, against=against, **{"generator": "echo", "runs": 20} | options)


def test_a_pass_says_what_was_covered():
    report = stress("./right")
    assert (bool(report), report.inputs, report.input) == (True, 20, None)
    assert "20 different inputs of 2 B to 3 B, with 20 different expected outputs" in str(report)


def test_weak_evidence_is_called_so():
    assert "every input was the same" in str(stress("./right", generator="sh -c 'echo 1'"))
    assert "weak evidence" in str(stress("echo 1", against="echo 1"))
    assert stress("true", against="true").verdict == "broken"


@pytest.mark.parametrize("workers", [1, 3])
def test_the_first_failure_is_the_same_on_any_number_of_cores(workers):
    report = stress("./wrong", workers=workers)
    assert (bool(report), report.verdict, report.inputs) == (False, "wrong", 13)
    assert (report.input, report.output, report.expected) == (b"13\n", b"27\n", b"26\n")


def test_runs_overlap_on_several_workers(folder):
    """After the first input, a run can end only if another has begun beside it."""
    meet = (
        f"cd '{folder}'; read n; touch $n; "
        "until [ $n = 0 -o -e 1 -a -e 2 ]; do sleep 0.01; done; echo $((n * 2))"
    )
    assert stress(["sh", "-c", meet], runs=3, workers=2)


def test_runs_that_share_a_file_raise_no_false_alarm(folder):
    shares = f"cd '{folder}'; cat > shared; sleep 0.02; read n < shared; echo $((n * 2))"
    assert stress(["sh", "-c", shares], workers=3, runs=8)


def test_a_wrong_answer_outranks_slowness():
    report = stress("./slow-then-wrong", time_limit=2, workers=1)
    assert (report.verdict, report.input) == ("wrong", b"13\n")
    assert "also too slow" in str(report)


@pytest.mark.parametrize(
    ("options", "culprit", "said"),
    [
        (
            {"against": "./crashes"},
            "reference",
            "crashed with exit status 4 on the input of seed 5",
        ),
        ({"generator": "sh -c 'echo 1; exit $0'"}, "generator", "exit status 1 on seed 1"),
        ({"generator": "true"}, "generator", "printed no input"),
        ({"validator": "grep -vx 3"}, "validator", "the generator's fault or the validator's"),
        ({"checker": "sh -c 'exit 3'"}, "checker", "blames itself"),
        ({"checker": "false"}, "checker", "rejects the expected output itself"),
    ],
)
def test_a_tools_fault_is_its_own(options, culprit, said):
    report = stress("./right", **options)
    assert (report.verdict, report.culprit) == ("broken", culprit)
    assert said in str(report)


def test_a_python_generators_traceback_is_its_own():
    Path("gen.py").write_text("print(1)\nprint(1 / 0)\n")
    run = unriddle_command(
        "check", "--against", "./right", "--generator", "gen.py", "--", "./right"
    )
    assert run.returncode == 2
    assert 'File "gen.py", line 2' in run.stdout
    assert "steering" not in run.stdout


def test_a_crash_is_reported_with_its_message():
    report = stress("./crashes")
    assert (report.verdict, report.input) == ("crash", b"5\n")
    assert "oops" in str(report)


def test_a_checker_accepts_any_right_answer():
    assert stress("./halves", "./zero-and-all", checker="./checker")
    report = stress("./even-halves", "./zero-and-all", checker="./checker")
    assert (report.verdict, report.input) == ("wrong", b"1\n")
    assert "The checker: wrong answer: 0 + 0 is not 1" in str(report)


def test_a_fixed_name_is_found():
    report = stress("./from-file")
    assert (report.verdict, report.input) == ("wrong", b"13\n")
    assert "The program opens numbers.in" in str(report)
    assert sorted(os.listdir()) == sorted(FILES)


def test_a_name_that_is_put_together_is_found_beside_the_program():
    Path("cows.in").write_text("0\n")
    report = stress(["sh", "-c", 'task=cows; read n < "$task".in; echo $((n * 2))'])
    assert report, report
    assert "The program opens cows.in" in str(report)
    assert Path("cows.in").read_text() == "0\n"


def test_a_program_that_never_reads_its_input_is_told_so():
    assert "It did not read stdin" in str(stress("expr 5", runs=1))
    assert "It did not read stdin" not in str(stress("./wrong"))


@pytest.mark.parametrize("workers", [1, 2])
def test_a_fault_within_a_batch_does_not_wait_for_later_inputs(workers, monkeypatch):
    monkeypatch.setattr("unriddle._stress.stress._BATCH_SECONDS", 10**6)
    monkeypatch.setattr("unriddle._stress.stress.StressTest.narrow_down", lambda *_: None)
    script = "read n; [ $n -gt 41 ] && sleep 999; echo $((n * 2 + (n == 41)))"
    report = stress(["sh", "-c", script], runs=99, workers=workers, time_limit=0, budget=60)
    assert (report.input, report.inputs, report.stopped) == (b"41\n", 41, None)


def test_a_generators_own_file_on_stdout_is_flushed():
    Path("gen.py").write_text("write = open(1, 'w').write\nwrite('13\\n')\n")
    assert stress("./wrong", generator="gen.py", runs=1).input == b"13\n"


@pytest.mark.parametrize(
    ("output", "expected", "tolerance", "agree"),
    [
        (b"1 2\r\n\n", b" 1\n2", None, True),
        (b"1 2", b"1 2 3", None, False),
        (b"1 2 3", b"1 2", None, False),
        (b"0.50", b"0.5", None, False),
        (b"0.5000009", b"0.5", 1e-6, True),
        (b"0.5000011", b"0.5", 1e-6, False),
        (b"1000000.9", b"1e6", 1e-6, True),
        (b"10000001", b"10000000", 1e-6, False),
        (b"1e+09", b"1000000001", 1e-6, False),
        (b"1000000000.0", b"1000000001", 1e-6, False),
        (b"1e+09", b"1000000000", 1e-6, True),
        (b"2.0000001", b"2", 1e-6, True),
        (b"INF", b"+Infinity", 1e-6, True),
        (b"-inf", b"inf", 1e-6, False),
        (b"nan", b"0.5", 1e9, False),
        (b"1e999999999", b"0.5", 1e-6, False),
        (b"\xff", b"\xfe", 1, False),
    ],
)
def test_outputs_are_compared_by_tokens(output, expected, tolerance, agree):
    assert (Comparison(tolerance=tolerance).difference(output, expected) is None) == agree


def test_the_tolerance_is_advised_and_heeded():
    options = {"text": "1\n", "against": "echo 0.333333333"}
    assert "give tolerance" in str(unriddle.check("echo 0.33333", **options))
    assert unriddle.check("echo 0.33333", tolerance=1e-5, **options)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere oj's cache is not found by XDG")
def test_oj_runs_what_is_saved(tmp_path):
    words = ["--against", "./right", "--generator", "echo", "--runs", "20", "--save", "test/bug.in"]
    run = unriddle_command("check", *words, "--", "./wrong")
    assert run.returncode == 1
    assert "Saved as test/bug.in and test/bug.out." in run.stdout
    # oj asks the package index for updates unless its cache holds a recent answer.
    cache = tmp_path / "online-judge-tools" / "pypi.json"
    cache.parent.mkdir()
    recent = {"time": int(time.time()), "version": "0.0.0"}
    cache.write_text(json.dumps({"online-judge-tools": recent, "online-judge-api-client": recent}))
    oj = [sys.executable, "-m", "onlinejudge_command.main", "test", "--command"]
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
    for program, status in (("./right", 0), ("./wrong", 1)):
        run = subprocess.run([*oj, program], env=environment, capture_output=True, text=True)
        assert (run.returncode, "1 cases" in run.stdout) == (status, True), run.stdout


def test_a_right_program_passes_after_a_stated_hunt(monkeypatch):
    monkeypatch.setattr("unriddle._stress.stress.HUNT_SECONDS", 0.3)
    report = stress("./right", runs=None)
    assert (report.verdict, report.stopped) == ("passed", None)
    assert "in a hunt of 0.3 s" in str(report)
    assert 0 < report.slowest < 60
    assert "Peak memory" in str(report)


def test_a_run_that_the_budget_cuts_short_is_no_pass(folder, monkeypatch):
    def tick(*_):
        if (folder / "printed").exists():
            raise unriddle.LimitError("the budget is spent")

    monkeypatch.setattr("unriddle._base.limits.Budget.tick", tick)
    hangs = ["sh", "-c", f"read n; echo thinking; touch '{folder}/printed'; sleep 999"]
    report = stress(hangs, runs=None, budget=600)
    assert (report.verdict, report.stopped) == ("unfinished", "budget")
    assert "Its stdout:\n    thinking" in str(report)


def test_what_a_slow_program_has_buffered_is_shown():
    Path("slow.py").write_text("import time\ninput(); print('phase one'); time.sleep(99)")
    report = unriddle.check(
        [sys.executable, "-S", "slow.py"], text="1\n", against="./right", time_limit=1
    )
    assert (report.verdict, report.output) == ("slow", b"phase one\n")


def test_a_slow_reference_has_a_limit_of_its_own():
    naps = "sh -c 'read n; sleep 1.2; echo $((n * 2))'"
    assert stress("./right", naps, runs=1, time_limit=1)
    report = stress("./right", "./slow-then-wrong", runs=4, reference_time_limit=1)
    assert (report.verdict, report.inputs, report.skipped) == ("passed", 3, 1)
    assert "Covered: 3 different inputs" in str(report)
    report = stress("./right", "./slow-then-wrong", runs=1, seed=2, reference_time_limit=0.1)
    assert (report.verdict, report.inputs, report.skipped) == ("unfinished", 0, 1)


def test_a_crash_needs_no_reference():
    report = stress("./crashes", None)
    assert (report.verdict, report.input, report.expected) == ("crash", b"5\n", None)
    assert "The output was not checked on any input" in str(stress("./wrong", None))


def test_much_output_is_no_fault():
    """More than a puzzle's program may print, on both streams."""
    much = ["sh", "-c", "cat; yes 1000000000000000000 | head -n 1000000 | tee /dev/stderr"]
    assert unriddle.check(much, text="1\n", against=much)


@pytest.mark.skipif(sys.platform != "linux", reason="the peak is read from /proc")
def test_memory_is_measured_and_limited():
    def using(megabytes, **options):
        command = [sys.executable, "-S", "-c", f"print(input()); b'x' * {megabytes} * 10**6"]
        return unriddle.check(command, text="1\n", against="cat", **options)

    assert 100 * 10**6 < using(100).peak_memory < 130 * 10**6
    assert using(100, memory_limit="64MB").verdict == "memory"
    # Our own worker, which holds the input, is far larger than the limit.
    assert unriddle.check("wc -c", text="1" * 40 * 10**6, against="wc -c", memory_limit="8MB")


@pytest.mark.parametrize(
    ("output", "options", "verdict", "said"),
    [
        (r"Yes 1\n2\n", {}, "passed", "Slowest run"),
        (r"Yes\n1\n2\n", {}, "passed", "the layout differs: on your input, line 1 has 1 word"),
        (r"Yes\n1\n2\n", {"compare": "lines"}, "wrong", "line 1 has 1 word, expected 2"),
        (r"Yes  1 \r\n2\n\n", {"compare": "lines"}, "passed", "Slowest run"),
        (
            r"Yes 1\n2",
            {"compare": "exact"},
            "wrong",
            "line 2 differs in its spaces or its line end",
        ),
        (r"YES 1\n2\n", {}, "wrong", "Only the case differs"),
        (r"YES 1\n2\n", {"ignore_case": True, "compare": "exact"}, "passed", "Slowest run"),
    ],
)
def test_ways_to_compare(output, options, verdict, said):
    programs = [
        ["sh", "-c", f"cat > /dev/null; printf '{each}'"] for each in (output, r"Yes 1\n2\n")
    ]
    report = unriddle.check(programs[0], text="1\n", against=programs[1], **options)
    assert report.verdict == verdict
    assert said in str(report)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"generator": "echo", "checker": "true", "compare": "lines"}, "compare has no use"),
        ({"generator": "echo", "compare": "exact", "tolerance": 1}, "cannot go with"),
        ({"against": "cat"}, "needs an input"),
        ({"against": "cat", "puzzle": "bricks"}, "leave out one of them"),
        ({"against": "cat", "generator": "echo", "part": 1}, "is for a puzzle"),
        ({"against": "sort | uniq", "generator": "echo"}, "no shell reads it"),
        ({"against": "'cat", "generator": "echo"}, "no closing quotation"),
        ({"against": "./missing", "generator": "echo"}, "no such program"),
        ({"against": "cat", "generator": "missing.py"}, "no such program"),
        ({"against": "cat", "generator": "echo", "tolerance": -1}, "from 0 up"),
        ({"against": "./right", "generator": "echo", "save": "right"}, "would be overwritten"),
        ({"against": "cat", "generator": "echo", "save": "a.out"}, "no name for the expected"),
    ],
)
def test_bad_usage(options, message):
    with pytest.raises(unriddle.InputError, match=message):
        unriddle.check("cat", **options)
