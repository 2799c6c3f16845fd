"""Programs that misbehave are stopped, named for what they do, and do no harm."""

import os
import signal
import subprocess
import sys
import time
from functools import partial

import pytest
from support import COMMAND, PUBLISHED, ROOT, unriddle_command

import unriddle

BRICKS = ROOT / "tests/check/programs/bricks.py"
PYTHON = [sys.executable, "-S"]
SOLVE = f"exec(open({str(BRICKS)!r}).read())"


@pytest.fixture
def check(tmp_path):
    """Run `check bricks` in a folder that holds the published example as input.txt."""
    (tmp_path / "input.txt").write_text(PUBLISHED["bricks"])
    return lambda *words: unriddle_command("check", "bricks", *words, cwd=tmp_path)


def python(code, *words):
    return ["--", *PYTHON, "-c", code, *words]


def eventually(condition):
    for _ in range(3_000):
        if condition():
            return True
        time.sleep(0.01)
    return False


def has_ended(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return state.strip()[:1] in ("", "Z")


def test_it_says_which_numbers_it_took(check):
    run = check("input.txt", *python("print('Day 22\\nPart 1: 5\\nPart 2: 7.0 (3 ms)')"))
    assert (run.returncode, run.stdout.partition("\nSlowest run")[0]) == (
        0,
        "Passed on input.txt (7 bricks).\n"
        '  Part 1: yours is 5, right  (from "Part 1: 5")\n'
        '  Part 2: yours is 7.0, right  (from "Part 2: 7.0 (3 ms)")\n',
    )


def test_the_path_replaces_braces_and_no_shell_sees_the_words(check, tmp_path):
    code = (
        f"import sys; sys.stdin = open(sys.argv[1][5:]); assert sys.argv[2] == '$(a) >b'; {SOLVE}"
    )
    assert check("input.txt", *python(code, "--in={}", "$(a) >b")).returncode == 0
    assert os.listdir(tmp_path) == ["input.txt"]


def test_a_large_input_need_not_be_read(check, tmp_path):
    (tmp_path / "tall.txt").write_text("".join(f"0,0,{z}~0,0,{z}\n" for z in range(1, 20_001)))
    assert check("tall.txt", "--part", "1", "--", "echo", "1").returncode == 0


def test_answers_on_stderr(check):
    assert check("input.txt", *python("import sys; print(5, 7, file=sys.stderr)")).returncode == 0


def test_a_crash_after_the_part_asked_for_is_no_fault(check):
    command = python("print('Part 1: 5'); 1 / 0")
    run = check("input.txt", "--part", "1", *command)
    assert (run.returncode, "After part 1's answer it crashed" in run.stdout) == (0, True)
    assert check("input.txt", *command).returncode == 1


@pytest.mark.parametrize("name", ["input.txt", "data/day22.txt", "new/in", "../input.txt"])
def test_a_fixed_name_is_served_from_a_scratch_folder(tmp_path, name):
    work = tmp_path / "work"
    (work / "data").mkdir(parents=True)
    files = {
        tmp_path / "input.txt": "mine",
        tmp_path / "flags.txt": "mine",
        work / "input.txt": "mine",
        work / "output.txt": "mine",
        work / "data/day22.txt": "mine",
        work / "helper.py": SOLVE,
        work / "day22.py": f"import sys; sys.stdin = open({name!r}); open(sys.argv[1])\n"
        "open('output.txt', 'w'); import helper",
    }
    for path, text in files.items():
        path.write_text(text)
    before = sorted(tmp_path.rglob("*"))
    words = ["--runs", "2", "--input-name", name, "--", *PYTHON, "day22.py", "../flags.txt"]
    run = unriddle_command("check", "bricks", *words, cwd=work)
    assert run.returncode == 0, run.stdout
    assert {path: path.read_text() for path in files} == files
    assert sorted(tmp_path.rglob("*")) == before


def test_the_folders_above_the_scratch_folder_are_there_too(tmp_path):
    work = tmp_path / "2023/day22"
    work.mkdir(parents=True)
    (tmp_path / "utils.py").write_text(SOLVE)
    (work / "day22.py").write_text(
        "import sys; sys.stdin = open('../day22/in'); sys.path.append('../..'); import utils"
    )
    words = ["--runs", "2", "--input-name", "in", "--", *PYTHON, "../../2023/day22/day22.py"]
    run = unriddle_command("check", "bricks", *words, cwd=work)
    assert run.returncode == 0, run.stdout
    assert os.listdir(work) == ["day22.py"]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("open('data/day22.txt'); 1 / 0", "ZeroDivisionError"),
        ("import sys; sys.argv[1]", "put {} there"),
        ("seen = {}", "write { }"),
        ("def", "SyntaxError"),
        ("pass", "It printed nothing"),
        ("print('Part 1:', 5)", "on every input"),
        ("import os; os.abort()", "signal SIGABRT"),
    ],
)
def test_failing_on_every_input_is_said_plainly(check, code, expected):
    run = check(*python(code))
    assert run.returncode == 1
    assert "every input" in run.stdout
    assert expected in run.stdout
    assert "Shrunk" not in run.stdout
    assert len(run.stdout) < 5_000


def test_endless_output_is_stopped(folder, monkeypatch):
    monkeypatch.setattr("unriddle._api.check.hunt._MOST_OUTPUT_BYTES", 10**5)
    report = unriddle.check([*PYTHON, "-c", "while True: print('x' * 9999)"], "bricks")
    assert report.verdict == "flood"
    assert "every input" in str(report)
    assert "the limit on output" in str(report)
    assert "Shrunk" not in str(report)
    assert len(str(report)) < 5_000


def test_a_program_of_one_part_is_told_about_the_flag(check):
    command = ["--", "sh", "-c", '"$@" | tail -n 1', "sh", *PYTHON, BRICKS]
    assert "add --part 2" in check("input.txt", *command).stdout
    assert check("input.txt", "--part", "2", *command).returncode == 0


def test_a_remark_taken_for_the_other_part_leads_to_the_flag(check):
    script = '"$@" | head -n 1 | sed "s/^/Part 1: /"; echo 999 states seen'
    command = ["--", "sh", "-c", script, "sh", *PYTHON, BRICKS]
    assert "add --part 1" in check("input.txt", *command).stdout
    assert check("input.txt", "--part", "1", *command).returncode == 0


def test_a_flaky_program_is_not_shrunk(check):
    code = "import os; print(5, 7 if os.path.exists('ran') else 8); open('ran', 'w')"
    run = check("input.txt", *python(code))
    assert run.returncode == 1
    assert "flaky: run again on the same input, it passed" in run.stdout


def test_changing_wrong_answers_are_flaky_too(check):
    assert "another wrong answer" in check("input.txt", "--", "sh", "-c", "echo 5 $$").stdout


def test_trouble_with_the_files_spelling_is_told_from_a_wrong_method(check, tmp_path):
    (tmp_path / "input.txt").write_text(PUBLISHED["bricks"] + "\n")
    run = check("input.txt", "--", *PYTHON, BRICKS)
    assert run.returncode == 1
    assert "written exactly as the puzzle writes it, the program passed" in run.stdout


def test_a_program_written_for_no_final_newline_passes(check):
    code = f"import sys; sys.stdin = sys.stdin.read().split('\\n'); {SOLVE}"
    run = check("--runs", "3", *python(code))
    assert run.returncode == 0
    assert "final newline" in run.stderr
    assert "whenever its input ends in a newline" in check("input.txt", *python(code)).stdout


def test_a_number_where_there_is_none_is_wrong(tmp_path, folder):
    (tmp_path / "odd.txt").write_text("[##.] (0,1) (0,2) (1,2) {1,1,1}\n")
    words = ["check", "factory", tmp_path / "odd.txt", "--", "sh", "-c", "read _; echo $0"]
    assert unriddle_command(*words, "1 none").returncode == 0
    assert "yours is 1.5, ours is none" in unriddle_command(*words, "1 1.5").stdout


@pytest.mark.parametrize("then", ["time.sleep(99)", "print(5, 7)"])
@pytest.mark.parametrize("how", ["", "process_group=0"])
def test_children_end_with_the_program(check, tmp_path, then, how):
    code = (
        f"import subprocess, time; input(); child = subprocess.Popen(['sleep', '99'], {how})\n"
        f"print(child.pid, file=open('{tmp_path}/pid', 'w'), flush=True); {then}"
    )
    slow = "sleep" in then
    run = check("input.txt", "--time-limit", "1.5" if slow else "0", *python(code))
    assert run.returncode == (3 if slow else 0)
    assert run.stdout.startswith("Too slow" if slow else "Passed")
    assert ("--time-limit" in run.stderr) == slow
    assert eventually(lambda: has_ended((tmp_path / "pid").read_text().strip()))


def test_a_remark_before_a_hang_is_not_an_answer(check):
    command = ["--", "sh", "-c", "read _; echo solving part 1 for 9 bricks; sleep 99"]
    assert check("input.txt", "--time-limit", "0.3", *command).stdout.startswith("Too slow")


def test_the_budget_bounds_the_hunt(check):
    run = check("--budget", "0.3", "--", "sleep", "99")
    assert run.returncode == 3
    assert "--budget" in run.stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGQUIT])
def test_an_interrupted_hunt_gives_the_smallest_so_far(tmp_path, number):
    code = (
        f"import os, sys, time; os.chdir('{tmp_path}'); sys.stdin = sys.stdin.readlines()\n"
        "if 100 < len(sys.stdin) < 400:\n"
        "    open('new', 'w').write(str(os.getpid())); os.rename('new', 'pid'); time.sleep(99)\n"
    )
    given = ROOT / "examples/inputs/bricks.txt"
    words = [*COMMAND, "check", given, "--save", "small.txt", *python(code + SOLVE, "any-support")]
    heed = partial(signal.signal, number, signal.SIG_DFL)  # a shell's `&` would have it ignored
    with subprocess.Popen(
        words, cwd=tmp_path, stdout=subprocess.PIPE, text=True, preexec_fn=heed
    ) as hunt:
        assert eventually((tmp_path / "pid").exists)
        hunt.send_signal(number)
        report = hunt.communicate()[0]
    assert hunt.returncode == 130
    assert "The smallest so far" in report
    assert len((tmp_path / "small.txt").read_text().split()) == len(given.read_text().split()) // 2
    assert has_ended((tmp_path / "pid").read_text())


def test_saving_keeps_what_was_there(check, tmp_path):
    (tmp_path / "small.txt").write_text("mine")
    check("--save", "small.txt", "--", "echo", "0", "0")
    assert (tmp_path / "small.txt.~1~").read_text() == "mine"
    assert (tmp_path / "small.txt").read_text().count("~") == 3


@pytest.mark.parametrize(("stream", "mode"), [("stdin", "r"), ("stdout", "a")])
def test_a_redirected_file_is_not_saved_over(tmp_path, stream, mode):
    path = tmp_path / "mine.txt"
    path.write_text(PUBLISHED["bricks"])
    words = [*COMMAND, "check", "bricks", "--save", path, "--", "echo", "0", "0"]
    with path.open(mode) as file:
        assert subprocess.run(words, **{stream: file}).returncode == 2
    assert path.read_text() == PUBLISHED["bricks"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "after --"),
        (["--", "./missing"], "no such program"),
        (["--", "python3 day22.py"], "leave out its quotes"),
        (["--", "./input.txt"], "not executable"),
        (["--", "./bare"], "no #! line"),
        (["--", "bare"], "write ./bare"),
        (["--", "./orphan"], "interpreter in its #! line"),
        (["missing.txt", "--", "true"], "no such file"),
        (["bare", "--", "true"], "bare: line 1"),
        (["input.txt", "--save", "./input.txt", "--", "true"], "would be overwritten"),
        (["--save", "no/small.txt", "--", "true"], "folder is missing"),
        (["--input-name", "/input.txt", "--", "true"], "relative path"),
        (["--budget", "soon", "--", "true"], "--budget must be"),
    ],
)
def test_bad_usage(check, tmp_path, words, message):
    for name, text in (("bare", "echo 5\n"), ("orphan", "#!./missing\n")):
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)
    run = check(*words)
    assert (run.returncode, run.stdout) == (2, "")
    assert message in run.stderr
