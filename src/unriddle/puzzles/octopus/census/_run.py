"""Run numbered tasks on a pool, skipping those that a store holds, and storing the others."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from queue import Empty
from typing import TYPE_CHECKING, Any

from unriddle._base.errors import InputError
from unriddle._base.limits import Budget
from unriddle._base.machine import usable_cores
from unriddle._base.pool import Pool, Task, Threads

if TYPE_CHECKING:
    from unriddle.puzzles.octopus.census._store import Store

__all__ = ["Run", "Task", "open_run"]

_TASKS_A_WORKER = 3  # so that none waits for its next
_TICK_SECONDS = 0.05


class Run:
    """Keeps a few tasks in flight for each worker, so memory does not grow with their number."""

    def __init__(self, pool: Pool, store: "Store | None", held: int) -> None:
        self._pool, self._store = pool, store
        self.held = held  # bytes, by the workers in this process

    def results(
        self, tasks: Iterable[Task], tick: Callable[[], object]
    ) -> Iterator[tuple[Task, Any]]:
        """Yield each task with its result, in any order. `tick` is called often, and may raise."""
        running, ended = 0, self._pool.ended

        def collect() -> Iterator[tuple[Task, Any]]:
            nonlocal running
            tick()
            try:
                task, result = ended.get(timeout=_TICK_SECONDS)
            except Empty:
                if self._store:
                    self._store.flush()
                return
            running -= 1
            if isinstance(result, BaseException):
                raise result
            if self._store:
                self._store.put(task.number, result)
            yield task, result

        for task in tasks:
            if self._store and (kept := self._store.get(task.number)) is not None:
                tick()
                yield task, kept
                continue
            while running >= _TASKS_A_WORKER * self._pool.workers() or not ended.empty():
                yield from collect()
            self._pool.start(task)
            running += 1
        while running:
            self._pool.workers()  # notices a cluster that has lost its workers or its scheduler
            yield from collect()

    def underway(self) -> int:
        """Return how many grids are done in tasks that are not."""
        return self._pool.underway()

    def division(self, name: str, wanted: int) -> int:
        """Return a number that cuts the work into tasks: the store's, if there is one."""
        return self._store.division(name) if self._store else wanted

    def damaged(self) -> Exception:
        """Return the error for a result that cannot be its task's."""
        return self._store.damaged() if self._store else InputError("a worker's result is damaged")


@contextmanager
def open_run(
    options: dict[str, Any],
    settings: dict[str, Any],
    tasks: int,
    bytes_each: int,
    budget: Budget,
    division: dict[str, int] | None = None,
) -> Iterator[Run]:
    """Open the pool and the store that the options ask for, for so many tasks.

    A store must have been made with the same `settings`. It keeps the `division` it was made with.
    """
    with ExitStack() as stack:
        pool = stack.enter_context(closing(_pool(options, tasks, bytes_each, budget)))
        store = None
        if "store" in options:
            from unriddle.puzzles.octopus.census._store import open_store

            store = stack.enter_context(
                open_store(options["store"], settings, division or {}, budget)
            )
        yield Run(pool, store, 0 if "scheduler" in options else pool.workers() * bytes_each)


def _pool(options: dict[str, Any], tasks: int, bytes_each: int, budget: Budget) -> Pool:
    if "scheduler" in options:
        from unriddle._base.cluster import Cluster

        return Cluster(options["scheduler"], budget)
    workers = options.get("workers") or max(1, min(usable_cores(), budget.memory() // bytes_each))
    workers = min(workers, tasks)
    budget.require_memory(workers * bytes_each, f"{workers} worker{'s' * (workers > 1)}")
    return Threads(workers)
