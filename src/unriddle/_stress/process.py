"""Run a process within limits, and leave nothing of it running. For use in a worker only.

A worker has no other children, and on Linux it adopts every orphan below it. So whatever a
program leaves behind is found, even in a session of its own.
"""

import os
import select
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from math import inf
from time import monotonic

from unriddle._stress.capture import POLL_SECONDS, Capture, Limits, Memory, Run, Stop

STACK_BYTES = 512 * 2**20

_GRACE_SECONDS = 0.2  # for output that is still on its way when the program ends
_FIRST_LOOK_SECONDS = 0.05  # at its memory; most runs are over by then
_PIPE_BYTES = 2**14  # that a pipe surely holds unread
_PR_SET_CHILD_SUBREAPER = 36
_UNBUFFERED = {b"PYTHONUNBUFFERED": b"1"}
_SLACK_BYTES = 2**20  # Linux counts resident pages only roughly
_SWOLLEN_BYTES = 32 * 2**20


class Dismissed(SystemExit):
    """The worker must end. It holds the run that was in hand, and that run's command."""

    def __init__(self, run: Run | None = None, command: Sequence[str] = ()) -> None:
        super().__init__()
        self.run, self.command = run, command


class Runner:
    """Runs processes until something can be read from `dismissal`."""

    def __init__(self, dismissal: int) -> None:
        if sys.platform == "linux":
            import ctypes

            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        _enlarge_stack()
        self.dismissal = dismissal
        self.signalled, wake = os.pipe()
        os.set_blocking(wake, False)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGCHLD])
        self._environment = dict(os.environb)  # much quicker to pass than `os.environ`
        self._environment.pop(b"PYTHONUNBUFFERED", None)  # a judge's Python buffers
        self._fills_pipes = False  # some program has printed so much
        self._own_peak, self._folder = 0, ""

    def enter(self, folder: str) -> None:
        os.chdir(folder)
        if folder != self._folder:
            self._folder, self._environment[b"PWD"] = folder, os.fsencode(folder)

    def run(
        self, command: Sequence[str] | Callable[[], int], stdin_path: str, limits: Limits
    ) -> Run:
        """Run a command, or a function in a fork of this process, in the current folder."""
        stdin = os.open(stdin_path, os.O_RDONLY)
        (out, its_out), (err, its_err) = output_channel(limits), os.pipe()
        capture, pid, status = Capture(limits), 0, None
        pipes: dict[int, Callable[[bytes], None]]
        pipes = {out: capture.add_output, err: capture.add_errors}
        try:
            try:
                pid = self.start(command, (stdin, its_out, its_err), unbuffered=limits.terminal)
            finally:
                os.close(its_out)
                os.close(its_err)
            if not (limits.terminal or self._fills_pipes):  # wake once, and not at each write
                select.select((self.signalled, self.dismissal), (), (), POLL_SECONDS)
            status, stopped = self._follow(pid, pipes, capture, stdin)
            self._fills_pipes |= len(capture.output) + len(capture.errors) > _PIPE_BYTES
            read_stdin = _was_read(stdin)
            if stopped == "dismissed":
                _interrupt(pid, out, capture)
        finally:
            if pid:
                end({pid: status})
            for descriptor in (stdin, out, err):
                os.close(descriptor)
        run = capture.result(-signal.SIGKILL if status is None else status, stopped, read_stdin)
        if stopped == "dismissed":
            raise Dismissed(run, () if callable(command) else command)
        return run

    def start(
        self,
        command: Sequence[str] | Callable[[], int],
        streams: Sequence[int],
        unbuffered: bool = False,
    ) -> int:
        if self._own_peak > _SWOLLEN_BYTES:
            with suppress(OSError), open("/proc/self/clear_refs", "w") as file:
                file.write("5")  # brings our peak down to our present size
            self._own_peak = 0
        if not callable(command):
            return os.posix_spawnp(
                command[0],
                list(command),
                self._environment | _UNBUFFERED if unbuffered else self._environment,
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

    def reap(self, pid: int, capture: Capture) -> int | None:
        """Return the status of a process if it has ended, and note its time and memory.

        Linux starts a child's peak from its parent's, so only a higher one is the child's own.
        """
        ended, status, usage = os.wait4(pid, os.WNOHANG)
        if not ended:
            return None
        capture.ended = monotonic()
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        if peak > self._own_peak + _SLACK_BYTES:
            self._own_peak = peak_memory("self")
        if peak > self._own_peak + _SLACK_BYTES:
            capture.memory = Memory(peak, measured=True)
        elif not capture.memory.measured:
            capture.memory = Memory(peak)
        return os.waitstatus_to_exitcode(status)

    def _follow(
        self, pid: int, pipes: dict[int, Callable[[bytes], None]], capture: Capture, stdin: int
    ) -> tuple[int | None, Stop | None]:
        """Collect its output. Return its status if it ends, or else why it is to be stopped."""
        status, last_call, next_look = None, inf, capture.started + _FIRST_LOOK_SECONDS
        while status is None or (pipes and not capture.flooded()):
            watched = [*pipes, self.signalled, self.dismissal]
            ready = select.select(watched, (), (), POLL_SECONDS)[0]
            for descriptor in ready:
                if descriptor == self.dismissal:
                    continue
                chunk = read(descriptor)
                if descriptor in pipes and chunk:
                    pipes[descriptor](chunk)
                elif descriptor in pipes:
                    del pipes[descriptor]
                elif status is None and (status := self.reap(pid, capture)) is not None:
                    last_call = monotonic() + _GRACE_SECONDS
            if self.dismissal in ready:
                return status, "dismissed"
            if status is None and monotonic() > next_look:
                next_look = monotonic() + POLL_SECONDS
                measure(pid, capture)
                if capture.limits.lacks_file and _was_read(stdin):
                    capture.limits = capture.limits._replace(lacks_file=None)
            if status is None and (stop := capture.reason_to_stop()):
                return None, stop
            if monotonic() > last_call + _GRACE_SECONDS * bool(ready):
                break
        return status, None


def output_channel(limits: Limits) -> tuple[int, int]:
    """Return our end and the program's end of its stdout."""
    if not limits.terminal:
        return os.pipe()
    import tty

    try:
        ours, theirs = os.openpty()
    except OSError:  # a container may have none
        return os.pipe()
    tty.setraw(theirs)
    return ours, theirs


def read(descriptor: int) -> bytes:
    try:
        return os.read(descriptor, 2**16)
    except OSError:  # how a terminal says that it is closed
        return b""


def measure(pid: int, capture: Capture) -> None:
    """Note the peak memory of a running process."""
    if (peak := peak_memory(pid)) > capture.memory.size:
        capture.memory = Memory(peak, measured=True)


def peak_memory(pid: int | str) -> int:
    """Return the most bytes that a running process has had resident, or 0 if that is unknown."""
    with suppress(OSError, IndexError), open(f"/proc/{pid}/status", "rb", buffering=0) as file:
        return 1024 * int(file.read(4_096).partition(b"VmHWM:")[2].split(None, 1)[0])
    return 0


def end(leaders: dict[int, int | None]) -> None:
    """End processes, given with any status, their groups, and every orphan that they leave us."""
    running = [leader for leader, status in leaders.items() if status is None]
    for leader in leaders:
        if leader in running:
            with suppress(OSError):
                os.kill(leader, signal.SIGKILL)
        if leader in running or sys.platform != "linux":  # there the rest of its group are orphans
            with suppress(OSError):
                os.killpg(leader, signal.SIGKILL)
    with suppress(ChildProcessError, PermissionError):
        for leader in running:
            os.waitpid(leader, 0)
        while True:  # as each orphan dies, its own children pass to us
            if not os.waitpid(-1, os.WNOHANG)[0]:
                if not (orphans := [pid for pid, parent in processes() if parent == os.getpid()]):
                    return
                for orphan in orphans:
                    os.kill(orphan, signal.SIGKILL)
                for orphan in orphans:
                    os.waitpid(orphan, 0)


def processes() -> Iterator[tuple[int, int]]:
    """Yield each process with its parent, on Linux."""
    for name in filter(str.isdigit, os.listdir("/proc") if sys.platform == "linux" else ()):
        with suppress(OSError, IndexError), open(f"/proc/{name}/stat", "rb") as file:
            yield int(name), int(file.read().rpartition(b")")[2].split()[1])


def _was_read(stdin: int) -> bool:
    return os.lseek(stdin, 0, os.SEEK_CUR) > 0


def _interrupt(pid: int, out: int, capture: Capture) -> None:
    """Send it Ctrl-C, at which Python and others print what they have buffered."""
    with suppress(OSError):
        os.killpg(pid, signal.SIGINT)
        if select.select([out], (), (), _GRACE_SECONDS)[0]:
            capture.add_output(read(out))


def _enlarge_stack() -> None:
    """Give the programs that we start as large a stack as judges do."""
    import resource

    most = resource.getrlimit(resource.RLIMIT_STACK)[1]
    size = STACK_BYTES if most == resource.RLIM_INFINITY else min(most, STACK_BYTES)
    with suppress(OSError, ValueError):
        resource.setrlimit(resource.RLIMIT_STACK, (size, most))
