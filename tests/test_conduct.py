"""Terminals, pipes, Ctrl-C, threads, and inputs past the stated limits."""

import fcntl
import os
import pickle
import pty
import random
import resource
import signal
import struct
import subprocess
import termios
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice

import pytest
from support import COMMAND, PUBLISHED, ROOT, unriddle_command

import unriddle
from unriddle._base import errors
from unriddle.engines import linear
from unriddle.puzzles.memory import game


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


LONG = {  # as the reader must take them, since no kernel does
    "factory": "[.#] (0) (0, 1) {3,2}\n" * 100_000,
    "octopus": "1 2 3 4\n" * 300_000,
    "octopus on a line": str([[1, 2, 3, 4] * 250] * 1_000),
    "marbles": "6 7 11\n" * 300_000,
    "bricks": "".join(f"0 0 {z} 0 0 {z}\n" for z in range(1, 100_000)),
    "memory": "12\n3\n" * 500_000,
    "memory on a line": "12," * 700_000 + "1",
    "memory in a list": str(["12,"] * 300_000),
    "memory in a page": "<pre>" + "12,<br>" * 300_000,
    "memory under titles": "Title\n" * 400_000,
}


@pytest.mark.parametrize("name", LONG)
@pytest.mark.parametrize("limit", [{"time_limit": 1e-6}, {"memory_limit": "3MB"}], ids=str)
@pytest.mark.parametrize("call", [unriddle.solve, unriddle.explain])
def test_the_limits_stop_the_reading(name, limit, call):
    """The last line is bad, so a reader that came to it would raise InputError."""
    with pytest.raises(unriddle.LimitError) as stop:
        call(name.split()[0], LONG[name] + "\n?", **limit)
    assert stop.value.option in limit


def test_the_memory_limit_counts_what_is_read_from_a_line():
    with pytest.raises(unriddle.LimitError, match="numbers on line 1"):
        unriddle.solve("memory", LONG["memory on a line"], memory_limit="15MB")


def test_a_long_list_of_starting_numbers_is_played_whole():
    starts = [number * number % 1_009 for number in range(150_000)]
    plainly = list(islice(game(starts), 150_100))
    turns = [1, 150_000, 150_001, 150_100]
    said = unriddle.solve("memory", ",".join(map(str, starts)), turns=turns).turns
    assert said == {turn: plainly[turn - 1] for turn in turns}


@pytest.mark.parametrize("command", ["solve", "explain"])
def test_the_time_limit_stops_the_wait_for_a_pipe(command):
    reading, writing = os.pipe()
    with open(reading), open(writing, "w"):
        words = [*COMMAND, command, "bricks", "-", "--time-limit=0.1"]
        run = subprocess.run(words, stdin=reading, capture_output=True, text=True, timeout=120)
    assert run.returncode == 3
    assert "stdin: stopped at the time limit" in run.stderr


def test_a_file_over_the_memory_limit_is_not_read():
    run = unriddle_command("solve", "bricks", "/dev/zero", "--memory-limit=5MB")
    assert run.returncode == 3
    assert "the input would need" in run.stderr


def test_a_fixed_limit_is_not_said_to_be_raised_by_an_option():
    run = unriddle_command("solve", "0,3,6", "--turn=1e10", "--memory-limit=1GB")
    assert run.returncode == 3
    assert "over the limit of 4,294,967,295 turns" in run.stderr
    assert "15.5 GB of memory" in run.stderr
    assert "--memory-limit" not in run.stderr


@pytest.mark.parametrize("words", [["1", "--shape=1x1x1x1x1"], ["[[[[[1]]]]]"]])
def test_too_many_dimensions_is_a_limit(words):
    assert unriddle_command("solve", "octopus", *words).returncode == 3


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
class TestAFullDisk:
    @pytest.mark.parametrize("words", [["--help"], ["solve", "--help"], ["solve", "6 7 11"]])
    @pytest.mark.parametrize("unbuffered", ["", "1"])
    def test_under_stdout(self, words, unbuffered):
        with open("/dev/full", "w") as full:
            environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
            run = subprocess.run(
                [*COMMAND, *words], stdout=full, stderr=subprocess.PIPE, env=environment
            )
        assert run.returncode == 2
        assert b"stdout: No space left" in run.stderr

    @pytest.mark.parametrize(("command", "name"), [("explore", "a.html"), ("draw", "a.svg")])
    def test_under_a_file(self, tmp_path, command, name):
        (tmp_path / name).symlink_to("/dev/full")
        run = unriddle_command(command, "1 2 3", "-o", name, cwd=tmp_path)
        assert run.returncode == 2
        assert f"{name}: No space left" in run.stderr

    def test_under_a_certificate(self):
        model = str(ROOT / "examples" / "models" / "plant.lp")
        run = unriddle_command("optimize", model, "--certificate", "/dev/full")
        assert run.returncode == 2
        assert "/dev/full: No space left" in run.stderr


def missing_extra():
    raise errors.MissingExtraError("draw", "Matplotlib", "plot")


@pytest.mark.parametrize(
    "fail",
    [
        missing_extra,
        lambda: unriddle.solve("bricks", "1,0,1~1,2,x"),
        lambda: unriddle.solve("bricks", "", turns=[1]),
        lambda: unriddle.solve("memory", "0", turns=["1e9999"]),
        lambda: unriddle.solve("octopus", "1", shape="1x1x1x1x1"),
        lambda: unriddle.solve("octopus", "[[[[[1]]]]]"),
        lambda: unriddle.solve("memory", "0,3,6", memory_limit="1MB"),
        lambda: unriddle.solve("octopus", random_grid(99), time_limit=1e-6),
        lambda: unriddle.solve("marbles", "1 2 3 4 5 6 7 36", time_limit=1e-6),
        lambda: unriddle.solve("bricks", crossed_rods(9_000), time_limit=1e-6),
        lambda: unriddle.solve("factory", PUBLISHED["factory"] * 9_000, time_limit=1e-6),
        lambda: unriddle.solve("factory", PUBLISHED["factory"] + "(0) {1}", time_limit=1e-6),
        lambda: linear.minimize([1], [[2]], [1]),
        lambda: linear.minimize([-1, 0], [[1, -1]], [0]),
    ],
)
def test_an_error_can_cross_between_processes(fail):
    kinds = (unriddle.InputError, unriddle.LimitError, linear.Infeasible, linear.Unbounded)
    with pytest.raises((*kinds, ImportError)) as caught:
        fail()

    def facts(error):
        return type(error), str(error), {key: str(value) for key, value in vars(error).items()}

    assert facts(pickle.loads(pickle.dumps(caught.value))) == facts(caught.value)


def test_a_huge_or_endless_file_is_refused(tmp_path):
    with open(tmp_path / "huge", "wb") as file:
        file.truncate(2**33)
    for path in (tmp_path / "huge", "/dev/zero"):
        run = unriddle_command("solve", "bricks", path, preexec_fn=capped)
        assert run.returncode == 3
        assert "file size limit of 256 MiB" in run.stderr
