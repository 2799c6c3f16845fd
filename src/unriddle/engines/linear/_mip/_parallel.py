"""Share a tree among workers, in rounds.

The open nodes with the best bounds are dealt out, and every worker does the same counted work.
Their reports are read in a fixed order, so a run repeats itself for the same number of workers.
"""

from collections.abc import Callable, Generator
from contextlib import closing, suppress
from heapq import heappop, heappush
from itertools import count
from queue import Empty
from time import sleep
from typing import Any

from unriddle._base.pool import Pool, Task, Threads
from unriddle.engines.linear._mip._compiled import Compiled
from unriddle.engines.linear._mip._exact_nodes import Branch
from unriddle.engines.linear._mip._heuristics import Heuristics
from unriddle.engines.linear._mip._subtrees import Report, Snapshot, search_subtrees
from unriddle.engines.linear._problem import Number
from unriddle.engines.linear._proof import Fact, renumbered, written

_LEAST_WORK, _MOST_WORK = 150_000_000, 1_500_000_000  # of a task
_POLL_SECONDS = 0.05
_NODE_BYTES = 1200


class SharedTree:
    """Goes on from a tree's `branches`. `refresh` takes a better solution in at the root."""

    def __init__(
        self,
        kernel: Compiled,
        branches: list[Any],
        heuristics: Heuristics,
        refresh: Callable[[], object],
    ) -> None:
        self._kernel, self._heuristics, self._refresh = kernel, heuristics, refresh
        self._waiting: list[tuple[float, int, int, Branch]] = []
        self._order = count()
        self._result: Fact | None = None
        self._graft(None, -(2**126), branches, 0)
        self.nodes = self.work = 0
        self.bound: Number | None = None

    def steps(
        self, workers: int, scheduler: str | None, most_nodes: int
    ) -> Generator[None, None, Fact | None]:
        kernel, budget = self._kernel, self._kernel.budget
        with closing(self._pool(workers, scheduler)) as pool:
            while not (workers := pool.workers()):
                budget.check()
                sleep(_POLL_SECONDS)
            helpers, hand = [self._heuristics.offshoot(seed) for seed in range(workers)], 16
            while self._waiting:
                budget.hold(_NODE_BYTES * len(self._waiting), "the search's open nodes")
                if (least := min(entry[2] for entry in self._waiting)) > -(2**126):
                    self.bound = kernel.cost_of(least)
                yield
                dealt = [
                    heappop(self._waiting) for _ in range(min(workers * hand, len(self._waiting)))
                ]
                hands = [dealt[at::workers] for at in range(min(workers, len(dealt)))]
                snapshot, work = self._snapshot(), min(_LEAST_WORK + self.work // 40, _MOST_WORK)
                work //= 1 if len(dealt) > 4 * workers else 8  # to get more nodes soon
                nodes = -((self.nodes - most_nodes) // len(hands))
                for at, entries in enumerate(hands):
                    roots, helpers[at].guide = (
                        [entry[-1].path() for entry in entries],
                        self._heuristics.guide,
                    )
                    pool.start(
                        Task(at, search_subtrees, (snapshot, roots, helpers[at], work, nodes))
                    )
                reports = self._awaited(pool, len(hands))
                self._take_in(hands, reports, snapshot)
                helpers[: len(hands)] = [report.heuristics for report in reports]
                hand, self.work = (
                    16 + 3 * max(len(report.trees) for report in reports),
                    self.work + work,
                )
        return self._result

    def _pool(self, workers: int, scheduler: str | None) -> Pool:
        if scheduler is None:
            return Threads(workers)
        from unriddle._base.cluster import Cluster

        return Cluster(scheduler, self._kernel.budget)

    def _snapshot(self) -> Snapshot:
        kernel, proof = self._kernel, self._kernel.proof
        program = kernel.exported()
        if proof:
            sides = (fact for row in program.rows for fact in (row.lower_fact, row.upper_fact))
            for fact in (*sides, *(program.facts or {}).values(), program.cost_fact):
                proof.reference(fact)
        records, shared = kernel.brancher.records(), proof.for_worker() if proof else None
        return Snapshot(
            program,
            kernel.goal.cost(),
            kernel.given_cutoff,
            records,
            shared,
            kernel.budget.memory_limit,
        )

    def _awaited(self, pool: Pool, wanted: int) -> list[Report]:
        reports: dict[int, Report] = {}
        while len(reports) < wanted:
            self._kernel.budget.check()
            pool.workers()  # notices a cluster that has failed
            with suppress(Empty):
                task, report = pool.ended.get(timeout=_POLL_SECONDS)
                if isinstance(report, BaseException):
                    raise report
                reports[task.number] = report
        return [reports[at] for at in range(wanted)]

    def _take_in(self, hands: list[list[Any]], reports: list[Report], snapshot: Snapshot) -> None:
        kernel, proof = self._kernel, self._kernel.proof
        for report in reports:
            self.nodes += report.nodes
            for values in report.solutions:
                kernel.goal.offer(values)
        self._refresh()
        learnt = zip(snapshot.pseudocosts, *(report.pseudocosts for report in reports), strict=True)
        kernel.brancher.set_records([sum(new) - (len(new) - 1) * old for old, *new in learnt])
        for entries, report in zip(hands, reports, strict=True):
            first = proof.take_in(*report.proof) if proof and report.proof else 0
            for entry in entries[len(report.trees) :]:
                heappush(self._waiting, entry)
            for (_, _, bound, node), tree in zip(entries, report.trees, strict=False):
                if isinstance(tree, list):
                    self._graft(node, bound, tree, first)
                elif proof and (fact := kernel.as_fact(renumbered(tree, first))):
                    self._result = node.close(fact, proof)

    def _graft(self, root: Branch | None, least: int, branches: list[Any], first: int) -> None:
        """Put a tree in a node's place. A worker's own facts have been renumbered from `first`."""
        nodes: dict[int, Branch] = {}
        for number, parent, changes, known, estimate, bound in branches:
            changes = [(at, value, renumbered(fact, first)) for at, value, fact in changes]
            if parent is not None:
                node = Branch(nodes[parent], 1 - changes[0][0] % 2, changes)
            else:
                node = root or Branch(None, 0, [])
                node.changes += changes[len(node.path()) :]
            nodes[number] = node
            if not known:
                heappush(self._waiting, (estimate, next(self._order), max(bound, least), node))
            elif self._kernel.proof:
                below, above = (written({}, 0, renumbered(case, first)) for case in known[0])
                results = (
                    each and self._kernel.as_fact(renumbered(each, first)) for each in known[1]
                )
                node.cases = below, above
                node.results = {side: fact for side, fact in enumerate(results) if fact}
