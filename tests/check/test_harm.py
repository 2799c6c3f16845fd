"""Whatever a program does, the user's files are safe, and nothing is left behind."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
from support import COMMAND, PUBLISHED

import unriddle
from unriddle._stress import scratch
from unriddle._stress.capture import Limits
from unriddle._stress.process_windows import PortableRunner

linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux lets us adopt orphans")


@pytest.fixture(autouse=True)
def temporary(tmp_path, monkeypatch, folder):
    """Give scratch folders a place of their own, which must be empty in the end."""
    place = tmp_path / "temporary"
    place.mkdir()
    monkeypatch.setenv("TMPDIR", str(place))
    monkeypatch.setattr(tempfile, "tempdir", None)
    yield place
    eventually(lambda: not os.listdir(place))


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def heed_signals():
    """Undo what `nohup` or a shell's `&` may have done to the test run."""
    for number in (signal.SIGHUP, signal.SIGQUIT):
        signal.signal(number, signal.SIG_DFL)


def check(script, **options):
    return unriddle.check(["sh", "-c", script], "bricks", PUBLISHED["bricks"], **options)


def is_running(pid_file):
    return os.path.exists(f"/proc/{int(Path(pid_file).read_text())}")


def test_no_write_reaches_an_original(folder):
    (folder / "deep/er").mkdir(parents=True)
    (folder.parent / "data").mkdir()
    paths = [folder / "deep/er/notes", folder / "input.txt", folder.parent / "data/linked"]
    for path in paths:
        path.write_text("mine")
    (folder / "link").symlink_to(paths[2])
    (folder / "linked-folder").symlink_to(folder.parent / "data")
    (folder / "loop").symlink_to(folder)
    with (folder / "large").open("wb") as file:
        file.truncate(5 * 10**6)
    script = """set -e; [ -z "$(find ../.. -type l)" ]
    for file in deep/er/notes input.txt link linked-folder/linked large; do
        [ -s $file ]; echo theirs > $file
    done; chmod 0 deep/er; echo 5 7"""
    assert check(script, input_name="input.txt")
    assert [path.read_text() for path in paths] == ["mine"] * 3
    assert (folder / "large").stat().st_size == 5 * 10**6


def test_no_program_runs_in_the_users_folder(folder):
    (folder / "notes").write_text("mine")
    (folder / "tool").write_text('#!/bin/sh\necho theirs > notes; touch "$0.log"; echo 5 7; cat')
    (folder / "tool").chmod(0o755)
    roles = dict.fromkeys(["against", "generator", "validator", "checker"], "./tool")
    assert unriddle.check(folder / "tool", runs=2, **roles)
    assert check("./tool < /dev/null")
    assert (sorted(os.listdir()), (folder / "notes").read_text()) == (["notes", "tool"], "mine")


def test_a_large_file_is_copied_only_for_a_program_that_misses_it(folder):
    for name, size in (("huge", scratch.WHOLE[0] + 1), ("table", scratch.NEAREST[0] + 1)):
        with (folder / name).open("wb") as file:
            file.truncate(size)
    assert check("[ ! -e huge -a ! -e table ] && echo 5 7")
    report = check("cat > /dev/null; ls table > /dev/null && [ ! -e huge ] && echo 5 7")
    assert report
    assert "only the nearest files" in str(report)


@pytest.mark.parametrize(
    ("script", "options"),
    [
        ('cat > /dev/null; rm -r "$PWD"', {"input_name": "input.txt"}),
        ('rm -r "$(dirname {})"', {}),
        ('cat > /dev/null; rmdir "$PWD"', {}),
    ],
    ids=["the copy", "the input's", "the current"],
)
@pytest.mark.parametrize("text", [PUBLISHED["bricks"], None], ids=["given", "generated"])
def test_a_fault_is_kept_though_the_program_deletes_its_folder(script, options, text):
    report = unriddle.check(["sh", "-c", f"{script}; echo 99 99"], "bricks", text, **options)
    assert report.verdict == "wrong"


@linux
@pytest.mark.parametrize(
    "wrapper", ["timeout 99", "setsid", "setsid -f", "nohup setsid timeout 99"]
)
@pytest.mark.parametrize(
    "then", ["echo 5 7", "echo Part 1: 5; sleep 99"], ids=["ends", "is stopped"]
)
def test_children_in_their_own_group_or_session_end(folder, impatient, wrapper, then):
    child = "sh -c 'echo $$ > new; mv new pid; exec sleep 99'"
    script = f"{wrapper} {child} & until [ -e pid ]; do sleep 0.01; done; {then}"
    assert check(f"cd '{folder}'; {script}", part=1)
    assert not is_running("pid")


@linux
@pytest.mark.parametrize("number", [signal.SIGQUIT, signal.SIGHUP, signal.SIGKILL])
def test_a_signal_to_the_command_leaves_nothing(folder, monkeypatch, number):
    monkeypatch.setenv("NEWS", str(folder))
    script = 'cd "$NEWS"; setsid sleep 99 & echo $! > new; mv new pid; wait'
    words = [*COMMAND, "check", "bricks", "--input-name", "in", "--", "sh", "-c", script]
    with subprocess.Popen(words, start_new_session=True, preexec_fn=heed_signals) as hunt:
        eventually((folder / "pid").exists)
        os.killpg(hunt.pid, number)
    assert hunt.returncode == (-number if number == signal.SIGKILL else 130)
    eventually(lambda: not is_running("pid"))


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_output_that_is_not_utf8_on_either_side(encoding):
    script = r"printf 'Part 1: \377\376 \342\234\223 99\n\344 Part 2: 99\n'"
    run = subprocess.run(
        [*COMMAND, "check", "bricks", "--", "sh", "-c", f"cat > /dev/null; {script}"],
        env=os.environ | {"PYTHONIOENCODING": encoding},
        capture_output=True,
    )
    assert (run.returncode, b"Traceback" in run.stderr) == (1, False)
    assert b"yours is 99" in run.stdout


def test_the_runner_for_windows_keeps_the_limits(folder):
    (folder / "in").write_text("7")
    runner = PortableRunner(lambda: False, str(folder))
    run = runner.run(["sh", "-c", "cat; echo no >&2; exit 3"], "in", Limits(60))
    assert (run.output, run.errors, run.status, run.read_stdin) == (b"7", b"no\n", 3, True)
    assert runner.run(["sleep", "99"], "in", Limits(0.05)).stopped == "time"
    assert os.listdir() == ["in"]
