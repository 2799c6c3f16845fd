"""Run one process within limits, and leave nothing of it running. For use in a worker only.

A worker has no other children, and on Linux it adopts every orphan below it. So whatever a
program leaves behind is found, even in a session of its own.
"""

import os
import select
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from math import inf
from time import monotonic
from typing import Literal, NamedTuple

MAX_OUTPUT_BYTES = 16 * 10**6  # on each of stdout and stderr
POLL_SECONDS = 0.02

_GRACE_SECONDS = 0.2  # for output that is still on its way when the program ends
_PIPE_BYTES = 2**14  # that a pipe surely holds unread
_PR_SET_CHILD_SUBREAPER = 36

Stop = Literal["time", "output", "answered"]
# Given the output so far: what it amounts to, and for how many seconds that must stay the same
# before there is no need to wait for more.
Patience = Callable[[str], tuple[object, float]]


class Run(NamedTuple):
    output: bytes
    errors: bytes
    status: int  # negative for a signal
    stopped: Stop | None  # why it was not left to end by itself
    seconds: float  # until it ended or, if it was stopped, until it answered or last printed
    read_stdin: bool

    @property
    def stdout(self) -> str:
        return self.output.decode(errors="replace")

    @property
    def stderr(self) -> str:
        return self.errors.decode(errors="replace")


class Capture:
    """What a running program has printed, and whether that is a reason to stop it."""

    def __init__(self, seconds: float, patience: Patience | None) -> None:
        self.streams = bytearray(), bytearray()
        self.started = self._heard = monotonic()
        self._deadline, self._patience = self.started + seconds, patience
        self._unread, self._next_reading = False, self.started + POLL_SECONDS
        self._gist: object = None
        self._since, self._enough = self.started, inf

    def add(self, stream: int, chunk: bytes) -> None:
        self.streams[stream].extend(chunk)
        if chunk and not stream:
            self._heard, self._unread = monotonic(), True

    def flooded(self) -> bool:
        return max(map(len, self.streams)) > MAX_OUTPUT_BYTES

    def reason_to_stop(self) -> Stop | None:
        now = monotonic()
        if self.flooded():
            return "output"
        if self._patience and self._unread and now >= self._next_reading:
            gist, self._enough = self._patience(self.streams[0].decode(errors="replace"))
            if gist != self._gist:
                self._gist, self._since = gist, now
            # Reading a long output again and again must not hold the program up.
            self._unread, self._next_reading = False, now + POLL_SECONDS + 5 * (monotonic() - now)
        if not self._unread and now - self._since >= self._enough:
            return "answered"
        return "time" if now > self._deadline else None

    def result(self, status: int, stopped: Stop | None, read_stdin: bool) -> Run:
        ended = {None: monotonic(), "answered": self._since}.get(stopped, self._heard)
        seconds = ended - self.started
        output, errors = map(bytes, self.streams)
        stopped = "output" if self.flooded() else stopped
        return Run(output, errors, status, stopped, seconds, read_stdin)


class Runner:
    """Runs processes, one at a time, until something can be read from `dismissal`."""

    def __init__(self, dismissal: int) -> None:
        if sys.platform == "linux":
            import ctypes

            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        self._dismissal = dismissal
        self._signalled, wake = os.pipe()
        os.set_blocking(wake, False)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGCHLD])
        self._environment = dict(os.environb)  # much quicker to pass than `os.environ`
        self._fills_pipes = False  # some program has printed so much

    def enter(self, folder: str) -> None:
        os.chdir(folder)
        self._environment[b"PWD"] = os.fsencode(folder)

    def run(
        self,
        command: Sequence[str] | Callable[[], int],
        stdin_path: str,
        seconds: float,
        patience: Patience | None = None,
    ) -> Run:
        """Run a command, or a function in a fork of this process, in the current folder.

        With `patience`, stdout is a terminal, so that C and others print each line at once.
        """
        stdin = os.open(stdin_path, os.O_RDONLY)
        (out, its_out), (err, its_err) = _terminal() if patience else os.pipe(), os.pipe()
        capture, pid, status = Capture(seconds, patience), 0, None
        pipes = {out: 0, err: 1}
        try:
            try:
                pid = self._start(command, (stdin, its_out, its_err))
            finally:
                os.close(its_out)
                os.close(its_err)
            if not (patience or self._fills_pipes):  # wake once for a quick run, not at each write
                select.select((self._signalled, self._dismissal), (), (), POLL_SECONDS)
            status, stopped = self._follow(pid, pipes, capture)
            self._fills_pipes |= sum(map(len, capture.streams)) > _PIPE_BYTES
            read_stdin = os.lseek(stdin, 0, os.SEEK_CUR) > 0
        finally:
            if pid:
                _end(pid, running=status is None)
            for descriptor in (stdin, out, err):
                os.close(descriptor)
        return capture.result(-signal.SIGKILL if status is None else status, stopped, read_stdin)

    def _start(self, command: Sequence[str] | Callable[[], int], streams: Sequence[int]) -> int:
        if not callable(command):
            return os.posix_spawnp(
                command[0],
                list(command),
                self._environment,
                file_actions=[(os.POSIX_SPAWN_DUP2, old, new) for new, old in enumerate(streams)],
                setsid=True,
                setsigdef=(signal.SIGPIPE, signal.SIGXFSZ),  # Python ignores these
            )
        if pid := os.fork():
            return pid
        status = 1
        try:
            os.setsid()
            signal.set_wakeup_fd(-1)
            for new, old in enumerate(streams):
                os.dup2(old, new)
            status = command()
        finally:
            os._exit(status)

    def _follow(
        self, pid: int, pipes: dict[int, int], capture: Capture
    ) -> tuple[int | None, Stop | None]:
        """Collect its output. Return its status if it ends, or else why it is to be stopped."""
        status, last_call = None, inf
        while status is None or (pipes and not capture.flooded()):
            watched = [*pipes, self._signalled, self._dismissal]
            ready = select.select(watched, (), (), POLL_SECONDS)[0]
            for descriptor in ready:
                if descriptor == self._dismissal:
                    raise SystemExit
                chunk = _read(descriptor)
                if descriptor in pipes:
                    capture.add(pipes[descriptor] if chunk else pipes.pop(descriptor), chunk)
                elif status is None and (ended := os.waitpid(pid, os.WNOHANG))[0]:
                    status = os.waitstatus_to_exitcode(ended[1])
                    last_call = monotonic() + _GRACE_SECONDS
            if status is None and (stop := capture.reason_to_stop()):
                return None, stop
            if monotonic() > last_call + _GRACE_SECONDS * bool(ready):
                break
        return status, None


def _terminal() -> tuple[int, int]:
    import tty

    try:
        ours, theirs = os.openpty()
    except OSError:  # a container may have none
        return os.pipe()
    tty.setraw(theirs)
    return ours, theirs


def _read(descriptor: int) -> bytes:
    try:
        return os.read(descriptor, 2**16)
    except OSError:  # how a terminal says that it is closed
        return b""


def _end(leader: int, running: bool) -> None:
    """End a process, its group, and every orphan that it has left to us."""
    if running:
        with suppress(OSError):
            os.kill(leader, signal.SIGKILL)
    with suppress(OSError):
        os.killpg(leader, signal.SIGKILL)
    with suppress(ChildProcessError, PermissionError):
        if running:
            os.waitpid(leader, 0)
        while True:  # as each orphan dies, its own children pass to us
            if not os.waitpid(-1, os.WNOHANG)[0]:
                if not (orphans := _children()):
                    return
                for orphan in orphans:
                    os.kill(orphan, signal.SIGKILL)
                for orphan in orphans:
                    os.waitpid(orphan, 0)


def _children() -> list[int]:
    children = []
    for name in filter(str.isdigit, os.listdir("/proc") if sys.platform == "linux" else ()):
        with suppress(OSError, IndexError), open(f"/proc/{name}/stat", "rb") as file:
            if int(file.read().rpartition(b")")[2].split()[1]) == os.getpid():
                children.append(int(name))
    return children
