"""Run a program in dialogue with an interactor. Every byte passes through us, to be recorded."""

import os
import select
import signal
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack, suppress
from math import inf
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from unriddle._stress import process
from unriddle._stress.capture import POLL_SECONDS, Capture, Limits, Run, Stop
from unriddle._stress.process import Dismissed, Runner

ACCEPTED = (0, 42)  # testlib's status, and Kattis's

_KEPT_TURNS, _TURN_BYTES = 400, 4_000
_LOOK_SECONDS, _IDLE_LOOKS = 0.1, 10  # a deadlock is this many looks at which both are waiting
_LAST_WORD_SECONDS = 0.2  # in which the interactor may reject what came before a crash

Start = Callable[[tuple[int, int, int]], int]  # given its three streams, returns a process's id


class Dialogue(NamedTuple):
    program: Run
    interactor: Run
    turns: tuple[tuple[bool, bytes], ...]  # the last ones: whether the program spoke, and what
    all_turns: int


class _Side:
    """One of the two processes, with our ends of its streams."""

    def __init__(self, start: Start, limits: Limits, stack: ExitStack) -> None:
        its_in, stdin = os.pipe()
        (self.out, its_out), (self.err, its_err) = process.output_channel(limits), os.pipe()
        self.stdin = stack.enter_context(open(stdin, "wb", buffering=0))  # noqa: SIM115
        stack.callback(os.close, self.out)
        stack.callback(os.close, self.err)
        os.set_blocking(stdin, False)
        self.capture, self.open = Capture(limits), {self.out, self.err}
        self.unsent = bytearray()
        self.status: int | None = None
        try:
            self.pid = start((its_in, its_out, its_err))
        finally:
            for descriptor in (its_in, its_out, its_err):
                os.close(descriptor)

    def send(self) -> None:
        if self.unsent and not self.stdin.closed:
            try:
                del self.unsent[: self.stdin.write(self.unsent) or 0]
            except BrokenPipeError:
                self.stdin.close()

    def hang_up(self) -> None:
        if not self.unsent:
            self.stdin.close()

    def result(self, stopped: Stop | None) -> Run:
        if self.status is None:
            return self.capture.result(-signal.SIGKILL, stopped or "answered", True)
        return self.capture.result(self.status, None, True)


def converse(runner: Runner, program: Start, interactor: Start, limits: Limits) -> Dialogue:
    """Let the two talk until the verdict is clear. Whichever is still running then is stopped."""
    sides: list[_Side] = []
    with ExitStack() as stack:
        stack.callback(lambda: process.end({side.pid: side.status for side in sides}))
        sides.append(_Side(interactor, Limits(inf), stack))
        sides.append(_Side(program, limits, stack))
        relay = _Relay(runner, sides[1], sides[0])
        stopped = relay.run()
    turns = tuple((mine, bytes(text)) for mine, text in relay.turns)
    return Dialogue(sides[1].result(stopped), sides[0].result(stopped), turns, relay.count)


class _Relay:
    def __init__(self, runner: Runner, program: _Side, interactor: _Side) -> None:
        self.turns: deque[tuple[bool, bytearray]] = deque(maxlen=_KEPT_TURNS)
        self.count = 0
        self._runner, self._program, self._interactor = runner, program, interactor
        self._next_look, self._idle_looks = monotonic() + _LOOK_SECONDS, 0
        self._next_measure = monotonic() + POLL_SECONDS

    def run(self) -> Stop | None:
        program, interactor = self._program, self._interactor
        while True:
            quiet = not self._exchange()
            if interactor.status is not None and (quiet or not interactor.open):
                if interactor.status not in ACCEPTED and program.status is None:
                    return None
                program.hang_up()
                if program.status is not None and (quiet or not program.open):
                    return None
            if program.status is None:
                if monotonic() > self._next_measure:
                    self._next_measure = monotonic() + POLL_SECONDS
                    process.measure(program.pid, program.capture)
                if stop := program.capture.reason_to_stop():
                    return stop
                if interactor.status is None and self._is_deadlocked():
                    return "deadlock"
            elif quiet or not program.open:
                waited = monotonic() - (program.capture.ended or 0)
                if not program.status:
                    interactor.hang_up()
                if waited > (_LAST_WORD_SECONDS if program.status else self._patience()):
                    return "time"

    def _patience(self) -> float:
        return max(10, self._program.capture.limits.seconds)

    def _exchange(self) -> bool:
        """Wait a moment, pass on what either has said, and tell whether anything happened."""
        runner, sides = self._runner, (self._program, self._interactor)
        readers = [runner.signalled, runner.dismissal, *sides[0].open, *sides[1].open]
        writers = [side.stdin for side in sides if side.unsent and not side.stdin.closed]
        ready = select.select(readers, writers, (), POLL_SECONDS)[0]
        if runner.dismissal in ready:
            raise Dismissed
        for side, other in (sides, sides[::-1]):
            for descriptor in side.open.intersection(ready):
                if not (chunk := process.read(descriptor)):
                    side.open.remove(descriptor)
                elif descriptor == side.err:
                    side.capture.add_errors(chunk)
                else:
                    side.capture.add_output(chunk)
                    other.unsent += b"" if other.stdin.closed else chunk
                    self._record(side is self._program, chunk)
            other.send()
        if runner.signalled in ready:
            process.read(runner.signalled)
            for side in sides:
                if side.status is None:
                    side.status = runner.reap(side.pid, side.capture)
        return bool(ready)

    def _record(self, from_program: bool, chunk: bytes) -> None:
        if not self.turns or self.turns[-1][0] != from_program:
            self.turns.append((from_program, bytearray()))
            self.count += 1
        text = self.turns[-1][1]
        text += chunk[: _TURN_BYTES - len(text)]
        self._next_look, self._idle_looks = monotonic() + _LOOK_SECONDS, 0

    def _is_deadlocked(self) -> bool:
        if monotonic() > self._next_look:
            self._next_look = monotonic() + _LOOK_SECONDS
            # One busy look proves little: the threads of a runtime wake now and then.
            self._idle_looks = self._idle_looks + 1 if _all_wait() else self._idle_looks // 2
        return self._idle_looks >= _IDLE_LOOKS


def _all_wait() -> bool:
    """Tell whether every thread below this process waits, and none for a clock. Linux only."""
    parents, family = dict(process.processes()), [os.getpid()]
    for member in family:
        family += (pid for pid, parent in parents.items() if parent == member)
    with suppress(OSError):
        threads = (task for pid in family[1:] for task in Path(f"/proc/{pid}/task").iterdir())
        return len(family) > 1 and all(map(_waits, threads))
    return False


def _waits(thread: Path) -> bool:
    state = (thread / "stat").read_bytes().rpartition(b")")[2].split()[0]
    return state in (b"S", b"Z") and b"nanosleep" not in (thread / "wchan").read_bytes()
