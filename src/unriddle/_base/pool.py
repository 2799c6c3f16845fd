"""What a pool of workers offers, and the pool of this machine's threads."""

from collections.abc import Callable
from queue import SimpleQueue
from threading import Thread
from typing import Any, NamedTuple, Protocol

Watch = Callable[[int], object]  # is often shown how much is done, and may raise


class Task(NamedTuple):
    """`function(*arguments, watch)` returns the same wherever it runs."""

    number: int  # its key
    function: Callable[..., Any]
    arguments: tuple[Any, ...]


class Abandoned(Exception):
    """Ends a task that nobody wants any more."""


class Pool(Protocol):
    ended: SimpleQueue[tuple[Task, Any]]  # each task with its result, or with what it raised

    def workers(self) -> int:
        """Return how many there are just now, or raise InputError if the pool has failed."""

    def start(self, task: Task) -> None: ...

    def underway(self) -> int:
        """Return how much is done in tasks that are not."""

    def close(self) -> None:
        """Stop the tasks that are left."""


class Threads:
    """The kernels release the GIL, so threads use every core, and nothing outlives a kill.

    `concurrent.futures` would add a quarter to the start-up, which no second core can shorten.
    """

    def __init__(self, workers: int) -> None:
        self.ended: SimpleQueue[tuple[Task, Any]] = SimpleQueue()
        self._workers = workers
        self._waiting: SimpleQueue[Task | None] = SimpleQueue()
        self._threads: list[Thread] = []
        self._done: dict[int, int] = {}
        self._closed = False

    def workers(self) -> int:
        return self._workers

    def start(self, task: Task) -> None:
        self._waiting.put(task)
        if len(self._threads) < self._workers:
            thread = Thread(target=self._work, name="worker", daemon=True)
            thread.start()
            self._threads.append(thread)

    def underway(self) -> int:
        return sum(self._done.copy().values())

    def close(self) -> None:
        self._closed = True
        self._waiting.put(None)
        for thread in self._threads:
            thread.join()

    def _work(self) -> None:
        while (task := self._waiting.get()) and not self._closed:
            self.ended.put((task, self._outcome(task)))
        self._waiting.put(None)  # wakes the next thread

    def _outcome(self, task: Task) -> Any:
        def watch(done: int) -> None:
            if self._closed:
                raise Abandoned
            self._done[task.number] = done

        try:
            return task.function(*task.arguments, watch)
        except BaseException as error:
            return error
        finally:
            self._done.pop(task.number, None)
