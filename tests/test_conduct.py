"""Terminals, pipes, Ctrl-C, threads, and inputs past the stated limits."""

import fcntl
import os
import pty
import random
import resource
import signal
import struct
import subprocess
import termios
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from support import COMMAND, PUBLISHED, unriddle_command

import unriddle


def crossed_rods(count):
    """Two layers of rods, each touching all of the other's: slow, in little memory."""
    return "".join(f"0,{n},1~{count},{n},1\n{n},0,2~{n},{count},2\n" for n in range(count))


def random_grid(side):
    rng = random.Random(1)
    return "\n".join("".join(rng.choices("0123456789", k=side)) for _ in range(side))


@contextmanager
def on_a_terminal(*words, env=None):
    """Run the command with a terminal as its stderr; yield the process and the other end."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 100, 0, 0))
    with (
        open(ours, "rb", buffering=0) as screen,
        subprocess.Popen(
            [*COMMAND, *map(str, words)],
            stdout=subprocess.PIPE,
            stderr=theirs,
            env=os.environ | (env or {}),
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process,
    ):
        os.close(theirs)
        try:
            yield process, screen
        finally:
            process.kill()


def read_until(screen, wanted):
    seen = b""
    try:
        while wanted not in seen:
            seen += screen.read(4096)
    except OSError:  # the process has closed its end
        pass
    return seen


@pytest.mark.parametrize(
    ("puzzle", "make", "options", "task"),
    [
        ("memory", lambda: "0,3,6", ["--turn", "2e9", "--memory-limit", "0"], b"playing"),
        ("bricks", lambda: crossed_rods(200_000), [], b"settling"),
        ("octopus", lambda: random_grid(1000), [], b"stepping"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_long_work_shows_progress_and_ctrl_c_stops_it(tmp_path, puzzle, make, options, task):
    (tmp_path / "input").write_text(make())
    with on_a_terminal("solve", puzzle, tmp_path / "input", *options) as (process, screen):
        assert task in read_until(screen, task)
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in read_until(screen, b"Traceback")
        assert process.wait() == 130


def test_a_pipe_gets_no_progress():
    run = unriddle_command("solve", "bricks", "-", "--time-limit=1.5", stdin=crossed_rods(200_000))
    assert run.returncode == 3
    assert run.stderr.splitlines() == [
        "unriddle: stdin: stopped at the time limit of 1.5 s; raise it with --time-limit"
    ]


def test_only_a_terminal_hears_that_the_kernels_are_missing():
    words, off = ["solve", "memory", "0,3,6", "--part=1"], {"UNRIDDLE_KERNELS": "off"}
    with on_a_terminal(*words, env=off) as (_, screen):
        assert read_until(screen, b"never").count(b"running slowly") == 1
    assert unriddle_command(*words, env=off).stderr == ""


@pytest.mark.parametrize("words", [["--help"], ["solve", "memory", "0,3,6", "--part=1", "--json"]])
def test_a_closed_pipe_is_quiet(words):
    reading, writing = os.pipe()
    os.close(reading)
    run = subprocess.run([*COMMAND, *words], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (run.returncode, run.stderr) == (141, b"")


def test_threads_get_the_same_answers():
    jobs = [(name, unriddle.generate(name, seed=seed)) for name in PUBLISHED for seed in range(6)]

    def solve(job):
        options = {"turns": [300_000]} if job[0] == "memory" else {}
        return unriddle.solve(*job, **options).as_dict()

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(solve, jobs * 4)) == list(map(solve, jobs)) * 4


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


@pytest.mark.parametrize(
    ("puzzle", "make", "options", "says"),
    [
        ("memory", lambda: "0," + "7" * 10**7, [], "digits in a number is over the limit of 1,000"),
        ("bricks", lambda: "0,0,1~0,0," + "7" * 1001, [], "digits"),
        ("marbles", lambda: "1 2 " + "7" * 1001, [], "digits"),
        ("factory", lambda: "(0) {" + "7" * 1001 + "}", [], "digits"),
        ("factory", lambda: "[#] " + "(0) " * 10**7 + "{1}", [], "buttons"),
        ("factory", lambda: "(0) {" + "1," * 10**5 + "1}", [], "counters"),
        ("marbles", lambda: "1 " * 10**5, [], "baskets"),
        ("octopus", lambda: "1" * (10**8 + 1), [], "cells"),
        ("memory", lambda: "0,3,6", ["--turn", "1e9"], "would need 1.55 GB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_past_a_limit_is_a_quick_refusal(puzzle, make, options, says):
    run = unriddle_command("solve", puzzle, "-", *options, stdin=make(), preexec_fn=capped)
    assert run.returncode == 3
    assert says in run.stderr


def test_a_huge_or_endless_file_is_refused(tmp_path):
    with open(tmp_path / "huge", "wb") as file:
        file.truncate(2**33)
    for path in (tmp_path / "huge", "/dev/zero"):
        run = unriddle_command("solve", "bricks", path, preexec_fn=capped)
        assert run.returncode == 3
        assert "file size limit of 256 MiB" in run.stderr
