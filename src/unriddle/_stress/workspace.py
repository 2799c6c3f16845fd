"""A worker's own side: its scratch folder, its runner, and the loop that takes jobs.

A worker ends when its caller tells it to or dies, even by SIGKILL, since either makes its stdin
readable. It then ends what it was running and removes its folder.
"""

import os
import pickle
import shutil
import signal
import stat
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

from unriddle._stress.capture import Run
from unriddle._stress.process import Dismissed, Runner
from unriddle._stress.scratch import Copy, Scratch

if TYPE_CHECKING:
    from unriddle._stress.process_windows import PortableRunner

Job = Callable[["Workspace"], Any]  # it and its result are pickled

# The user's own settings come after these, and so win. Judges do not mind a leak.
_SANITISER_OPTIONS = {
    "ASAN_OPTIONS": "detect_leaks=0:print_legend=0",
    "UBSAN_OPTIONS": "halt_on_error=1",
}


class Unfinished(NamedTuple):
    """A worker's last message: the run that it had in hand."""

    run: Run
    command: Sequence[str]


class Workspace:
    def __init__(self, folder: str, runner: "Runner | PortableRunner") -> None:
        self.folder, self.runner = folder, runner
        self._copies: dict[Scratch, Copy] = {}
        self._stdin_path = os.path.join(folder, "stdin.txt")
        self._stdin_file: BinaryIO | None = None
        self._stdin_data: bytes | None = None

    def copy_of(self, scratch: Scratch) -> Copy:
        if not (copy := self._copies.get(scratch)):
            root = os.path.join(self.folder, f"copy{len(self._copies)}")
            copy = self._copies[scratch] = Copy(scratch, root)
            copy.fill()
        return copy

    def stdin(self, data: bytes) -> str:
        """Return the path of a file that holds the data, which several programs may share."""
        path = self._stdin_path
        if not self._stdin_file or not os.access(path, os.R_OK):
            self._stdin_file = open(self.write("stdin.txt", b""), "r+b")  # noqa: SIM115 (kept)
            self._stdin_data = None
        if self._stdin_data is not data:  # writing over it costs far less than making a new one
            self._stdin_file.seek(0)
            self._stdin_file.write(data)
            self._stdin_file.truncate()
            self._stdin_data = data
        return path

    def write(self, name: str, data: bytes) -> str:
        """Put a new file in the folder, whatever a program has done there, and return its path."""
        path = os.path.join(self.folder, name)
        try:
            os.unlink(path)  # it may have become a link
        except OSError:
            remove(path)
            os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        with open(path, "xb") as file:
            file.write(data)
        return path


def serve(folder: str, hash_seed: str) -> None:
    """Do the jobs that come on stdin, and write the outcome of each to stdout."""
    os.environ["PYTHONHASHSEED"] = hash_seed  # the caller's again, for the programs
    if not hash_seed:
        del os.environ["PYTHONHASHSEED"]
    for name, ours in _SANITISER_OPTIONS.items():
        os.environ[name] = ":".join(filter(None, [ours, os.environ.get(name)]))
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: sys.exit())
    try:
        with suppress(BrokenPipeError), open(os.dup(0), "rb") as jobs, open(os.dup(1), "wb") as out:
            next_job, runner = _equipment(jobs, folder)
            workspace = Workspace(folder, runner)
            while job := next_job():
                try:
                    outcome = job(workspace)
                except Dismissed as dismissed:
                    if dismissed.run:
                        pickle.dump(Unfinished(dismissed.run, dismissed.command), out)
                    return
                except Exception as error:
                    outcome = error
                pickle.dump(outcome, out)
                out.flush()
    finally:
        with suppress(OSError):
            os.chdir(os.path.dirname(folder))
        remove(folder)


def _equipment(
    jobs: BinaryIO, folder: str
) -> tuple[Callable[[], Job | None], "Runner | PortableRunner"]:
    """Return a way to wait for the next job, and a runner that gives up when we are dismissed."""
    if hasattr(os, "fork"):
        return lambda: receive(jobs), Runner(jobs.fileno())
    from queue import SimpleQueue
    from threading import Thread

    from unriddle._stress.process_windows import PortableRunner

    waiting: SimpleQueue[Job | None] = SimpleQueue()

    def listen() -> None:
        while job := receive(jobs):
            waiting.put(job)
        waiting.put(None)

    Thread(target=listen, daemon=True).start()
    return waiting.get, PortableRunner(lambda: not waiting.empty(), folder)


def receive(pipe: Any) -> Any:
    """Return the next message, or None if the other side has gone."""
    try:
        return pickle.load(pipe)
    except (EOFError, pickle.UnpicklingError):
        return None


def remove(folder: str) -> None:
    """Remove a folder, even if a program has made parts of it read-only."""
    shutil.rmtree(folder, ignore_errors=True)
    if os.path.isdir(folder) and not os.path.islink(folder):
        os.chmod(folder, stat.S_IRWXU)
        for parent, folders, files in os.walk(folder):
            for name in folders + files * (os.name == "nt"):
                if not os.path.islink(path := os.path.join(parent, name)):
                    os.chmod(path, stat.S_IRWXU)
        shutil.rmtree(folder, ignore_errors=True)
