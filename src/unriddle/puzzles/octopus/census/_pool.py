"""What a pool of workers offers, and the pool of this machine's threads."""

from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from typing import Any, NamedTuple, Protocol

Watch = Callable[[int], object]  # is often shown how many grids are done, and may raise


class Task(NamedTuple):
    """`function(*arguments, watch)` returns JSON's types, and the same wherever it runs."""

    number: int  # its key in a store
    function: Callable[..., Any]
    arguments: tuple[Any, ...]


class Pool(Protocol):
    def workers(self) -> int:
        """Return how many there are just now, or raise InputError if the pool has failed."""

    def start(self, task: Task) -> Future[Any]: ...

    def underway(self) -> int:
        """Return how many grids are done in tasks that are not."""

    def close(self) -> None:
        """Stop the tasks that are left."""


class Threads:
    """The kernels release the GIL, so threads use every core, and nothing outlives a kill."""

    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._executor = ThreadPoolExecutor(workers, thread_name_prefix="census")
        self._done: dict[int, int] = {}
        self._closed = False

    def workers(self) -> int:
        return self._workers

    def start(self, task: Task) -> Future[Any]:
        def watch(done: int) -> None:
            if self._closed:
                raise CancelledError
            self._done[task.number] = done

        future = self._executor.submit(task.function, *task.arguments, watch)
        future.add_done_callback(lambda _: self._done.pop(task.number, None))
        return future

    def underway(self) -> int:
        return sum(self._done.copy().values())

    def close(self) -> None:
        self._closed = True
        self._executor.shutdown(cancel_futures=True)
