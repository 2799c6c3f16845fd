"""The limits of one run, and what the run prints and uses."""

import re
from collections.abc import Callable
from math import inf
from time import monotonic
from typing import Literal, NamedTuple

MOST_OUTPUT_BYTES = 256 * 10**6
POLL_SECONDS = 0.02

_KEPT_BYTES = 2**16  # of each end of stderr, and of an output that is past its limit
_STUCK_SECONDS = 1
_SANITISER = re.compile(
    rb"(?m)^.{0,500}:\d+:\d+: runtime error: .*|^(?:==\d+==)?(?:ERROR|WARNING): \w+Sanitizer.*"
)

# Why a run was not left to end by itself. "stuck": it says that it lacks a file, and runs on.
Stop = Literal["time", "memory", "output", "answered", "stuck", "deadlock", "dismissed"]
# Given the output so far: what it amounts to, and for how many seconds that must stay the same
# before there is no need to wait for more.
Patience = Callable[[str], tuple[object, float]]


class Limits(NamedTuple):
    seconds: float
    memory: float = inf  # resident bytes
    output: int = MOST_OUTPUT_BYTES  # on stdout
    patience: Patience | None = None
    lacks_file: Callable[[str], object] | None = None  # given the end of what it has printed
    terminal: bool = False  # for stdout, so that C and others print each line at once


class Memory(NamedTuple):
    """A run's peak of resident memory."""

    size: int = 0
    measured: bool = False  # or else it is only known to be under `size`


class Run(NamedTuple):
    output: bytes = b""
    errors: bytes = b""
    status: int = 0  # negative for a signal
    stopped: Stop | None = None
    seconds: float = 0  # until it ended or, if it was stopped, until it answered or last printed
    read_stdin: bool = False
    memory: Memory = Memory()
    sanitiser: str = ""  # the first line of a sanitiser's report

    @property
    def stdout(self) -> str:
        return self.output.decode(errors="replace")

    @property
    def stderr(self) -> str:
        return self.errors.decode(errors="replace")

    @property
    def ended_well(self) -> bool:
        return not (self.status or self.stopped or self.sanitiser)


class Capture:
    """What a running program has printed and used, and whether that is a reason to stop it."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.output, self.errors = bytearray(), bytearray()
        self.memory = Memory()
        self.started = self._heard = monotonic()
        self.ended: float | None = None
        self._sanitiser = b""
        self._unread, self._next_reading = False, self.started + POLL_SECONDS
        self._gist: object = None
        self._since, self._enough = self.started, inf

    def add_output(self, chunk: bytes) -> None:
        self.output += chunk
        self._heard = monotonic()
        self._unread = True

    def add_errors(self, chunk: bytes) -> None:
        """Keep both ends of stderr. Judges ignore it, so any amount is allowed."""
        self.errors += chunk
        fresh = self.errors[-len(chunk) - 1_000 :]
        suspect = not self._sanitiser and (b"runtime error" in fresh or b"Sanitizer" in fresh)
        if suspect and (found := _SANITISER.search(fresh, 0, fresh.rfind(b"\n") + 1)):
            self._sanitiser = bytes(found[0])
        del self.errors[_KEPT_BYTES:-_KEPT_BYTES]

    def flooded(self) -> bool:
        return len(self.output) > self.limits.output

    def reason_to_stop(self) -> Stop | None:
        now, limits = monotonic(), self.limits
        if passed := self._limit_passed():
            return passed
        if limits.patience and self._unread and now >= self._next_reading:
            gist, self._enough = limits.patience(self.output.decode(errors="replace"))
            if gist != self._gist:
                self._gist, self._since = gist, now
            # Reading a long output again and again must not hold the program up.
            self._unread, self._next_reading = False, now + POLL_SECONDS + 5 * (monotonic() - now)
        if not self._unread and now - self._since >= self._enough:
            return "answered"
        if limits.lacks_file and now - self.started > _STUCK_SECONDS:
            printed = b"\n".join([self.output[:2_000], self.errors[:2_000]])
            if limits.lacks_file(printed.decode(errors="replace")):
                return "stuck"
        return "time" if now - self.started > limits.seconds else None

    def result(self, status: int, stopped: Stop | None, read_stdin: bool) -> Run:
        last = self._since if stopped == "answered" else self._heard
        seconds = (last if stopped else self.ended or monotonic()) - self.started
        output = self.output[:_KEPT_BYTES] if self.flooded() else self.output
        return Run(
            bytes(output),
            bytes(self.errors),
            status,
            self._limit_passed() or stopped,
            seconds,
            read_stdin,
            self.memory,
            self._sanitiser.decode(errors="replace"),
        )

    def _limit_passed(self) -> Stop | None:
        if self.memory.measured and self.memory.size > self.limits.memory:
            return "memory"
        return "output" if self.flooded() else None
