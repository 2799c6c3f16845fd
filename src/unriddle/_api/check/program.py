"""Run someone's program on an input, within limits, and leave nothing of it running."""

import errno
import os
import signal
import subprocess
from collections.abc import Callable, Sequence
from contextlib import suppress
from math import inf
from pathlib import Path
from threading import Thread
from time import monotonic
from typing import IO, Literal, NamedTuple

from unriddle._api.check import scratch
from unriddle._base.errors import InputError, printable

MAX_OUTPUT_BYTES = 16 * 10**6  # on each of stdout and stderr
PLACEHOLDER = "{}"

_POLL_SECONDS = 0.05
_GRACE_SECONDS = 0.2  # for output that is still on its way when the program ends

Stop = Literal["time", "output"]


class Run(NamedTuple):
    stdout: str
    stderr: str
    status: int  # negative for a signal
    stopped: Stop | None  # the limit at which it was stopped
    seconds: float  # until it ended or, if it was stopped, until it last printed


class Program:
    """A command, with the folder in which its inputs are laid out for it."""

    def __init__(self, command: Sequence[str], input_name: str | None, folder: Path) -> None:
        self.command, self.input_name = command, input_name
        self._input, self._cwd = folder / "input.txt", None
        # Unbuffered, a Python program that hangs in part 2 has still printed part 1.
        self._environment = {"PYTHONUNBUFFERED": "1"} | dict(os.environ)
        if input_name is not None:
            self._cwd, self._input = scratch.mirror(input_name, folder)
            self._environment["PWD"] = str(self._cwd)
        self._words = [word.replace(PLACEHOLDER, str(self._input)) for word in command]

    def run(self, data: bytes, seconds: float, tick: Callable[[], None], lines: float = inf) -> Run:
        """Run it on `data` for `seconds` at most, or until it has printed `lines` and gone quiet.

        `tick` is called often, and may raise.
        """
        self._input.unlink(missing_ok=True)
        self._input.write_bytes(data)
        started, process = monotonic(), self._start()
        stopped: Stop | None = None
        streams: list[_Drain] = []
        try:
            streams += (_Drain(pipe) for pipe in (process.stdout, process.stderr) if pipe)
            while not stopped and not _has_ended(process, streams[0]):
                tick()
                if monotonic() - started > seconds or streams[0].is_quiet_after(lines):
                    stopped = "time"
                elif any(stream.overflowed for stream in streams):
                    stopped = "output"
            ended = max(started, streams[0].last_heard) if stopped else monotonic()
            for stream in streams:
                stream.join(0 if stopped else _GRACE_SECONDS)
        finally:
            _end(process, thoroughly=any(stream.is_alive() for stream in streams))
        stdout, stderr = (stream.text() for stream in streams)
        if any(stream.overflowed for stream in streams):
            stopped = "output"
        return Run(stdout, stderr, process.returncode, stopped, ended - started)

    def _start(self) -> "subprocess.Popen[bytes]":
        with self._input.open("rb") as stdin:  # a file, so that nobody need read it
            try:
                return subprocess.Popen(
                    self._words,
                    bufsize=0,
                    stdin=stdin,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    cwd=self._cwd,
                    env=self._environment,
                    start_new_session=True,
                )
            except OSError as error:
                name = self.command[0]
                raise InputError(f"cannot run '{printable(name)}': {_why(name, error)}") from None


class _Drain(Thread):
    """Reads a pipe as it fills, up to the limit on output."""

    def __init__(self, pipe: IO[bytes]) -> None:
        super().__init__(daemon=True)
        self._pipe, self._data = pipe, bytearray()
        self.overflowed, self.last_heard, self._lines = False, 0.0, 0
        self.start()

    def run(self) -> None:
        with self._pipe:
            while not self.overflowed and (chunk := self._pipe.read(2**16)):
                self._data += chunk
                self.last_heard = monotonic()
                self._lines += chunk.count(b"\n")
                self.overflowed = len(self._data) > MAX_OUTPUT_BYTES

    def is_quiet_after(self, lines: float) -> bool:
        return self._lines >= lines and monotonic() > self.last_heard + _GRACE_SECONDS

    def text(self) -> str:
        self.join(_GRACE_SECONDS)
        return bytes(self._data).decode(errors="replace")


def _has_ended(process: "subprocess.Popen[bytes]", stdout: _Drain) -> bool:
    """Wait a moment for the program to end. Its output closing is the quickest sign."""
    stdout.join(_POLL_SECONDS)
    with suppress(subprocess.TimeoutExpired):
        process.wait(0 if stdout.is_alive() else _POLL_SECONDS)
    return process.returncode is not None


def _end(process: "subprocess.Popen[bytes]", thoroughly: bool) -> None:
    """End the program and its process group, and if need be the children that left the group."""
    if hasattr(os, "killpg"):
        for child in _family(process.pid) if thoroughly or process.returncode is None else ():
            with suppress(OSError):
                os.kill(child, signal.SIGKILL)
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


def _family(leader: int) -> set[int]:
    """Return the processes of a session and their descendants, where /proc tells them."""
    parents, family = {}, set()
    for path in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, ValueError):
            _, parent, _, session = (path / "stat").read_bytes().rpartition(b")")[2].split()[:4]
            parents[int(path.name)] = int(parent)
            if int(session) == leader:
                family.add(int(path.name))
    while more := {child for child, parent in parents.items() if parent in family} - family:
        family |= more
    return family


def _why(name: str, error: OSError) -> str:
    interpreter = "put its interpreter first, as in: -- python3 solve.py"
    if os.path.isdir(name):
        return "it is a folder"
    if error.errno == errno.ENOEXEC:
        return f"it is not a program for this machine and has no #! line; {interpreter}"
    if not os.path.exists(name):
        if " " in name:
            return "no such program; no shell splits the command, so leave out its quotes"
        return "no such program" if error.errno == errno.ENOENT else str(error.strerror)
    if not os.access(name, os.X_OK):
        return f"it is not executable; use chmod +x, or {interpreter}"
    if not os.path.dirname(name):
        return f"it is not on the PATH; write ./{printable(name)}"
    if error.errno == errno.ENOENT:
        return f"the interpreter in its #! line is missing; {interpreter}"
    return str(error.strerror)
