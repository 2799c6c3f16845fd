"""Where chunks run: on this machine's threads, or on the workers of a Dask scheduler."""

import os
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from threading import Thread
from time import monotonic
from typing import Any, Protocol

from unriddle._base import feedback
from unriddle._base.errors import InputError, MissingExtraError, printable
from unriddle.puzzles.octopus.census._classify import classify
from unriddle.puzzles.octopus.census._plan import Plan
from unriddle.puzzles.octopus.census._tally import Tally

_CONNECT_SECONDS = 3
_RECOUNT_SECONDS = 2


class Job(Protocol):
    """What the futures of both libraries share."""

    def done(self) -> bool: ...
    def add_done_callback(self, callback: Callable[[Any], object], /) -> None: ...


class Pool(Protocol):
    def workers(self) -> int: ...
    def start(self, plan: Plan, chunk: range) -> Job: ...
    def result(self, job: Any) -> Tally: ...
    def underway(self) -> int:
        """Return how many grids are done in chunks that are not."""

    def close(self) -> None: ...


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Threads:
    """The kernels release the GIL, so threads use every core, and nothing outlives a kill."""

    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._executor = ThreadPoolExecutor(workers, thread_name_prefix="census")
        self._done: dict[range, int] = {}
        self._closed = False

    def workers(self) -> int:
        return self._workers

    def start(self, plan: Plan, chunk: range) -> Job:
        def watch(done: int) -> None:
            if self._closed:
                raise CancelledError
            self._done[chunk] = done

        return self._executor.submit(lambda: (chunk, classify(plan, chunk, watch)))

    def result(self, job: Any) -> Tally:
        finished: tuple[range, Tally] = job.result()
        chunk, tally = finished
        self._done.pop(chunk, None)
        return tally

    def underway(self) -> int:
        return sum(self._done.copy().values())

    def close(self) -> None:
        self._closed = True
        self._executor.shutdown(cancel_futures=True)


class Cluster:
    """Dask runs a chunk again elsewhere if its worker dies."""

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise MissingExtraError("--scheduler", "Dask distributed", "cluster") from None
        self._label = printable(address)
        try:
            self._client = _connect(distributed.Client, address)
        except Exception as error:  # what Dask raises depends on what answers at that address
            raise InputError(
                f"cannot reach a Dask scheduler at {self._label} ({_brief(error)}); "
                "start one with `dask scheduler`, and check the address"
            ) from None
        self._workers, self._recount_at = 0, 0.0

    def workers(self) -> int:
        if monotonic() > self._recount_at:  # workers come and go
            self._workers = sum(self._ask(self._client.nthreads).values())
            self._recount_at = monotonic() + _RECOUNT_SECONDS
            if not self._workers:
                feedback.note(f"waiting for workers; start some with `dask worker {self._label}`")
        return self._workers

    def start(self, plan: Plan, chunk: range) -> Job:
        job: Job = self._ask(lambda: self._client.submit(classify, plan, chunk, pure=False))
        return job

    def result(self, job: Any) -> Tally:
        tally: Tally = self._ask(job.result)
        return tally

    def underway(self) -> int:
        return 0

    def close(self) -> None:
        self._client.close()

    def _ask(self, request: Callable[[], Any]) -> Any:
        try:
            return request()
        except Exception as error:
            raise InputError(
                f"the cluster at {self._label} failed ({_brief(error)}); check that its scheduler "
                "still runs, and that it and every worker have this release of unriddle"
            ) from None


def _connect(client_class: Any, address: str) -> Any:
    """Dask waits for ever on a server that accepts and says nothing, so we wait from outside."""
    client: Future[Any] = Future()

    def attempt() -> None:
        try:
            client.set_result(client_class(address, timeout=_CONNECT_SECONDS, set_as_default=False))
        except Exception as error:
            client.set_exception(error)

    Thread(target=attempt, daemon=True).start()
    if not wait([client], timeout=2 * _CONNECT_SECONDS).done:
        raise TimeoutError("whatever is there does not answer")
    return client.result()


def _brief(error: Exception) -> str:
    return printable(str(error).strip().partition("\n")[0] or type(error).__name__, 200)
