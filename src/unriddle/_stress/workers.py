"""Processes that run programs for us, one a core. `workspace` is their side of the pipes."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import mkdtemp
from threading import Thread
from typing import Any, TypeVar

from unriddle._base.errors import InputError
from unriddle._stress.workspace import Job, Unfinished, receive, remove

T = TypeVar("T")

SCRATCH_PREFIX = "unriddle-"

_TICK_SECONDS = 0.05
_LAST_WORD_SECONDS = 1
_LEAD = 64  # results that may wait for an earlier, slower one
_START = (
    "import sys; sys.path.append(sys.argv[1]); "
    "from unriddle._stress.workspace import serve; serve(*sys.argv[2:])"
)


class _Worker:
    def __init__(self, inbox: "SimpleQueue[tuple[_Worker, Any]]") -> None:
        self._folder = os.path.realpath(mkdtemp(prefix=SCRATCH_PREFIX))
        home, hash_seed = Path(__file__).parents[2], os.environ.get("PYTHONHASHSEED", "")
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, home, self._folder, hash_seed],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=os.path.dirname(self._folder),
            env=os.environ | {"PYTHONHASHSEED": "0"},  # generators run in forks of it
            start_new_session=True,  # a signal for our whole group must leave it to clear up
        )
        self.unfinished: Unfinished | None = None
        self._listener = Thread(target=self._listen, args=[inbox], daemon=True)
        self._listener.start()

    def send(self, job: Job | None) -> None:
        assert self._process.stdin
        with suppress(OSError):  # its death is heard by `_listen`
            pickle.dump(job, self._process.stdin)
            self._process.stdin.flush()

    def dismiss(self) -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError), self._process.stdin:
            self.send(None)

    def join(self) -> None:
        self._process.wait()
        self._listener.join(_LAST_WORD_SECONDS)
        remove(self._folder)

    def _listen(self, inbox: "SimpleQueue[tuple[_Worker, Any]]") -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            while (outcome := receive(pipe)) is not None:
                if isinstance(outcome, Unfinished):
                    self.unfinished = outcome
                else:
                    inbox.put((self, outcome))
        inbox.put((self, InputError("the process that runs the programs was killed")))


class Workers:
    """Started as they are needed. `tick` is called often while they work, and may raise."""

    def __init__(self, tick: Callable[[], None]) -> None:
        self.unfinished: Unfinished | None = None  # the earliest run that was last cut off
        self._tick = tick
        self._inbox: SimpleQueue[tuple[_Worker, Any]] = SimpleQueue()
        self._all: list[_Worker] = []
        self._idle: list[_Worker] = []

    def do(self, job: Job) -> Any:
        [(_, result)] = self.map([job], lambda job: job, lambda: 1)
        return result

    def map(
        self, items: Iterable[T], job_for: Callable[[T], Job], at_once: Callable[[], int]
    ) -> Generator[tuple[T, Any], None, None]:
        """Yield each item with its job's result, in order. Closing this stops the jobs in hand."""
        waiting = iter(items)
        busy: dict[_Worker, tuple[int, T]] = {}
        done: dict[int, tuple[T, Any]] = {}
        sent = given = 0
        try:
            while True:
                if given in done:
                    item, outcome = done.pop(given)
                    if isinstance(outcome, Exception):
                        raise outcome
                    given += 1
                    yield item, outcome
                    continue
                while len(busy) < at_once() and sent < given + _LEAD:
                    if (following := next(waiting, None)) is None:
                        break
                    job, worker = job_for(following), self._free()
                    busy[worker], sent = (sent, following), sent + 1
                    worker.send(job)
                if not busy:
                    return
                self._tick()
                with suppress(Empty):
                    worker, outcome = self._inbox.get(timeout=_TICK_SECONDS)
                    if worker in self._idle:  # it died with nothing to do
                        self._idle.remove(worker)
                    elif worker in busy:
                        number, item = busy.pop(worker)
                        done[number] = item, outcome
                        self._idle.append(worker)
        finally:
            _dismiss(list(busy))
            if busy:
                self.unfinished = min(busy, key=lambda worker: busy[worker][0]).unfinished

    def close(self) -> None:
        """End them all, and remove their folders. More are started if they are needed."""
        _dismiss(self._all)
        self._all, self._idle = [], []

    def _free(self) -> _Worker:
        if self._idle:
            return self._idle.pop()
        self._all.append(_Worker(self._inbox))
        return self._all[-1]


def _dismiss(workers: list[_Worker]) -> None:
    for worker in workers:
        worker.dismiss()
    for worker in workers:
        worker.join()
