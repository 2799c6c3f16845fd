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
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

from unriddle._stress.process import Runner

if TYPE_CHECKING:
    from unriddle._stress.process_windows import PortableRunner

Job = Callable[["Desk"], Any]  # it and its result are pickled


class Desk(NamedTuple):
    folder: str
    runner: "Runner | PortableRunner"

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
    os.environ.setdefault("PYTHONUNBUFFERED", "1")  # so that part 1 is seen though part 2 hangs
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: sys.exit())
    try:
        with suppress(BrokenPipeError), open(os.dup(0), "rb") as jobs, open(os.dup(1), "wb") as out:
            next_job, runner = _equipment(jobs, folder)
            desk = Desk(folder, runner)
            while job := next_job():
                try:
                    outcome = job(desk)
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
