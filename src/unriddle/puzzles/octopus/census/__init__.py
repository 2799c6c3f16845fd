"""Sort many octopus grids by the cycle that each falls into.

The grids are numbered, and a grid's cells follow from the seed and its number. Runs of numbers are
the chunks of work, and their tallies add up to the same in any order: so the result does not depend
on the workers, or on how often the census was stopped and resumed.
"""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from threading import Event
from typing import Any

from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget
from unriddle._base.options import check_options
from unriddle.puzzles.octopus.census._classify import bytes_needed
from unriddle.puzzles.octopus.census._options import OPTIONS, plan_of
from unriddle.puzzles.octopus.census._plan import Plan
from unriddle.puzzles.octopus.census._pools import Cluster, Job, Pool, Threads, usable_cores
from unriddle.puzzles.octopus.census._report import Census
from unriddle.puzzles.octopus.census._store import Store, open_store
from unriddle.puzzles.octopus.census._tally import Tally

_JOBS_A_WORKER = 3  # so that none waits for its next
_TICK_SECONDS = 0.1


def census(shape: tuple[int, ...] | str | None = None, **options: Any) -> Census:
    """Classify `samples` random octopus grids of a shape, or with `exhaustive=True` all of them.

    Options are those of `unriddle census`: `seed`, `symmetric`, `base`, `torus`, `neighbours`,
    `max_steps`, `workers`, `scheduler`, `store`, `time_limit` and `memory_limit`. The result's
    attributes are the keys of its JSON.

    Raises InputError for a bad option, store or scheduler, and LimitError when a limit stops the
    work; its `.partial` is then the census of the finished chunks.

    >>> every = census((2, 2), exhaustive=True)
    >>> every.periods, every.synchronised
    ({7: 840, 8: 1260, 10: 7900}, 7900)
    """
    options = check_options("census", OPTIONS, {"shape": shape, **options})
    plan = plan_of(options)
    limits = Budget(options.get("time_limit"), options.get("memory_limit"))
    clock = limits
    with ExitStack() as stack:
        pool = stack.enter_context(closing(_pool(plan, limits, options)))
        store = (
            stack.enter_context(open_store(options["store"], plan)) if "store" in options else None
        )
        run = _Run(plan, pool, store, clock)
        try:
            run.finish()
        except LimitError as error:
            done = f"{error}, with {run.tally.grids:,} of {plan.grids:,} grids done"
            raise LimitError(done, Census(plan, run.tally), error.option) from None
    return Census(plan, run.tally)


def _pool(plan: Plan, limits: Budget, options: dict[str, Any]) -> Pool:
    if "scheduler" in options:
        return Cluster(options["scheduler"])
    each = bytes_needed(plan, plan.chunk_size())
    workers = options.get("workers") or max(1, min(usable_cores(), limits.memory() // each))
    workers = min(workers, -(-plan.grids // plan.chunk_size()))
    limits.require_memory(workers * each, f"{workers} worker{'s' * (workers > 1)}")
    return Threads(workers)


class _Run:
    """Keeps a few chunks in flight for each worker, so memory does not grow with the grids."""

    def __init__(self, plan: Plan, pool: Pool, store: Store | None, clock: Budget) -> None:
        self.tally = Tally()
        self._plan, self._pool, self._store, self._clock = plan, pool, store, clock
        self._jobs: dict[range, Job] = {}
        self._news = Event()

    def finish(self) -> None:
        for chunk in self._chunks():
            if self._store and (kept := self._store.get(chunk)):
                self.tally = self.tally.plus(kept)
                self._tick()
                continue
            while len(self._jobs) >= _JOBS_A_WORKER * self._pool.workers():
                self._collect()
            self._jobs[chunk] = self._pool.start(self._plan, chunk)
            self._jobs[chunk].add_done_callback(lambda _: self._news.set())
        while self._jobs:
            self._pool.workers()  # notices a cluster that has lost its workers or its scheduler
            self._collect()

    def _chunks(self) -> Iterator[range]:
        size = self._store.chunk_size if self._store else self._plan.chunk_size()
        grids = range(self._plan.grids)
        return (grids[first : first + size] for first in grids[::size])

    def _collect(self) -> None:
        self._news.wait(_TICK_SECONDS)
        self._news.clear()
        for chunk in [chunk for chunk, job in self._jobs.items() if job.done()]:
            tally = self._pool.result(self._jobs.pop(chunk))
            if self._store:
                self._store.add(chunk, tally)
            self.tally = self.tally.plus(tally)
        self._tick()

    def _tick(self) -> None:
        if self.tally.grids < self._plan.grids:
            done = self.tally.grids + self._pool.underway()
            self._clock.tick("census", done, self._plan.grids, "grids")
