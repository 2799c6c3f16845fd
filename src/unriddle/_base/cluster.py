"""The workers of a Dask scheduler, as a pool.

Any call to Dask may wait for ever on a scheduler that is frozen, or on some other server at its
address. So one daemon thread makes them all, and the caller only waits for that thread in ways that
the time limit and Ctrl-C can end.
"""

from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Event, Thread
from time import monotonic
from typing import Any

from unriddle._base import feedback
from unriddle._base.errors import InputError, LimitError, MissingExtraError, printable
from unriddle._base.limits import Budget
from unriddle._base.pool import Abandoned, Task

_CONNECT_SECONDS = 3
_RECOUNT_SECONDS = 1
_SILENT_SECONDS = 10
_CLOSE_SECONDS = 0.5
_MUST_MATCH = ("python", "dask", "distributed", "unriddle")


class Cluster:
    def __init__(self, address: str, budget: Budget) -> None:
        try:
            import distributed
        except ImportError:
            feature = feedback.option("scheduler")
            raise MissingExtraError(feature, "Dask distributed", "cluster") from None
        self.ended: SimpleQueue[tuple[Task, Any]] = SimpleQueue()
        self._dask: Any = distributed
        self._address, self._label = address, printable(address)
        self._workers: int | None = None  # until the scheduler first answers
        self._heard_at = monotonic()
        self._failure = ""
        self._restarts = 0
        self._said = ""
        self._closed = Event()
        # A task to start, or with Dask's future one that has ended. None wakes the thread.
        self._errands: SimpleQueue[tuple[Task, Any] | None] = SimpleQueue()
        self._thread = Thread(target=self._attend, name="dask", daemon=True)
        self._thread.start()
        try:
            while not self.workers() and self._workers is None:
                budget.check()
                self._thread.join(0.02)
        except BaseException:
            self._closed.set()
            raise

    def workers(self) -> int:
        silence = monotonic() - self._heard_at
        if self._workers is None and silence > 2 * _CONNECT_SECONDS:
            self._failure = self._failure or self._unreachable("whatever is there does not answer")
        if self._failure:
            raise InputError(self._failure)
        if silence > _SILENT_SECONDS:
            self._say(f"waiting for the scheduler at {self._label}, which has stopped answering")
        elif self._workers == 0:
            self._say(f"waiting for workers to join the scheduler at {self._label}")
        elif self._restarts:
            self._say("workers keep dying on the same task; trying again, but check their memory")
        return self._workers or 0

    def start(self, task: Task) -> None:
        self._errands.put((task, None))

    def underway(self) -> int:
        return 0

    def close(self) -> None:
        self._closed.set()
        self._errands.put(None)
        self._thread.join(_CLOSE_SECONDS)

    def _say(self, news: str) -> None:
        if news != self._said:
            self._said = news
            feedback.note(news)

    def _attend(self) -> None:
        try:
            client = self._dask.Client(
                self._address, timeout=_CONNECT_SECONDS, set_as_default=False
            )
        except Exception as error:  # what Dask raises depends on what answers at that address
            self._failure = self._unreachable(_brief(error))
            return
        try:
            self._serve(client)
        except Exception as error:
            self._failure = (
                f"the cluster at {self._label} failed ({_brief(error)}); {_advice(client)}"
            )
        finally:
            with suppress(Exception):
                client.close()

    def _serve(self, client: Any) -> None:
        jobs: set[Any] = set()  # Dask cancels a job that nothing refers to
        while not self._closed.is_set():
            if self._workers is None or monotonic() > self._heard_at + _RECOUNT_SECONDS:
                self._workers, self._heard_at = sum(client.nthreads().values()), monotonic()
            try:
                errand = self._errands.get(timeout=_RECOUNT_SECONDS)
            except Empty:
                continue
            if errand is None:
                return
            task, job = errand
            if job:
                jobs.remove(job)
                try:
                    self.ended.put((task, job.result()))
                    continue
                except self._dask.KilledWorker:  # Dask gives a task up at the fourth death
                    self._restarts += 1
            jobs.add(job := client.submit(_work_on, _Parcel(task), pure=False))
            job.add_done_callback(lambda job, task=task: self._errands.put((task, job)))

    def _unreachable(self, cause: str) -> str:
        return (
            f"cannot reach a Dask scheduler at {self._label} ({cause}); check the address, "
            "and that the scheduler runs, with the same releases of Python and Dask as here"
        )


class _Parcel:
    """Keeps Dask from looking into a task's tuples for tasks and keys of its own."""

    def __init__(self, task: Task) -> None:
        self.task = task


def _work_on(parcel: _Parcel) -> Any:
    """Run a task on a worker. Dask cannot stop a running task, but marks one that nobody wants."""
    from distributed import get_worker

    worker = get_worker()
    state = worker.state.tasks[worker.get_current_task()]

    def watch(_: int) -> None:
        if state.state == "cancelled":
            raise Abandoned

    try:
        return parcel.task.function(*parcel.task.arguments, watch)
    except LimitError as error:  # the caller's limit, and no fault of the cluster's
        return error


def _advice(client: Any) -> str:
    """Name the releases that differ, as Dask's own errors do not."""
    try:
        found = client.get_versions(packages=["unriddle"])
    except Exception:
        return "check that its scheduler still runs"
    ours = found["client"]["packages"]
    others = [("the scheduler", found["scheduler"])]
    others += [("a worker", each) for each in found["workers"].values()]
    differences = {
        f"{who} has {f'{name} {theirs}' if theirs else f'no {name}'}, and we have {ours[name]}": 0
        for who, versions in others
        for name in _MUST_MATCH
        if (theirs := versions["packages"].get(name)) != ours[name]
    }
    rule = "the scheduler and every worker need the same Python, Dask and unriddle as here"
    return printable("; ".join([*differences, rule]), 600)


def _brief(error: Exception) -> str:
    first_sentence = " ".join(str(error).split()).partition(". ")[0]
    return printable(first_sentence or type(error).__name__, 200)
