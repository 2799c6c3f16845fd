"""A worker's unit of work: search some subtrees for a while, and report what is left of them.

A task holds all that it needs and changes nothing else, so it gives the same report wherever it
runs, and can be run again if its worker is lost.
"""

from contextlib import suppress
from io import StringIO
from typing import Any, NamedTuple

from unriddle._base.limits import Budget
from unriddle._base.pool import Watch
from unriddle.engines.linear._mip._compiled import FINISHED, PAUSED, Compiled, Raised
from unriddle.engines.linear._mip._exact_nodes import Goal
from unriddle.engines.linear._mip._heuristics import Heuristics
from unriddle.engines.linear._presolve._reduction import Empty
from unriddle.engines.linear._problem import Number, Terms, dot
from unriddle.engines.linear._program import Program
from unriddle.engines.linear._proof import Proof

_SLICE = 20_000_000


class Snapshot(NamedTuple):
    """The state of the search, with every fact in the file."""

    program: Program
    cost: Number | None  # of the best solution
    cutoff: tuple[int, int] | None
    pseudocosts: list[float]
    proof: tuple[Terms, set[int]] | None  # what `Proof.of_worker` takes
    memory_limit: int | None


class Report(NamedTuple):
    trees: list[Any]  # for each subtree begun: its result, or else its `branches`
    solutions: list[list[Number]]
    pseudocosts: list[float]
    heuristics: Heuristics
    nodes: int
    proof: tuple[str, int, list[Any]] | None  # what `Proof.take_in` takes


class _Watched(Budget):
    def __init__(self, watch: Watch, memory_limit: int | None) -> None:
        super().__init__(None, memory_limit)
        self._watch = watch

    def check(self) -> None:
        self._watch(0)


def search_subtrees(
    snapshot: Snapshot,
    roots: list[list[Raised]],
    heuristics: Heuristics,
    work: int,
    most_nodes: int,
    watch: Watch,
) -> Report:
    """Take the roots in turn, each depth first and for at most a quarter of the work."""
    program, solutions, trees, nodes = snapshot.program, list[list[Number]](), list[Any](), 0
    costs = [snapshot.cost]

    def offer(values: list[Number]) -> None:
        cost = dot(program.costs, values) * program.unit + program.offset
        if costs[-1] is None or cost < costs[-1]:
            costs.append(cost)
            solutions.append(values)

    proof = Proof.of_worker(StringIO(), *snapshot.proof) if snapshot.proof else None
    budget = _Watched(watch, snapshot.memory_limit)
    kernel = Compiled(program, Goal(lambda: costs[-1], offer), proof, budget)
    kernel.take_cutoff(snapshot.cutoff)
    kernel.brancher.set_records(snapshot.pseudocosts)
    kernel.brancher.set_guide(heuristics.guide)
    kernel.lp.solve_root()
    with suppress(Empty):  # a solution that no other can beat, as the caller will find too
        for root in roots:
            if ((start := kernel.work) > work and trees) or nodes >= most_nodes:
                break
            tree, event, end = kernel.tree(root), None, min(start + work // 4, work)
            tree.is_depth_first = costs[-1] is not None
            while event != FINISHED and not (
                event == PAUSED and (kernel.work > end or tree.nodes >= most_nodes - nodes)
            ):
                event = kernel.run(tree, min(max(end - kernel.work, 0), _SLICE), most_nodes - nodes)
                kernel.take_cutoff()
                budget.check()
            trees.append(tree.branches() or tree.result)
            point, node, nodes = (
                kernel.lp.values(),
                kernel.domain.changes(False, True),
                nodes + tree.nodes,
            )
            tree.leave()
            heuristics.searched += kernel.work - start
            if heuristics.are_due() and kernel.work < work * 3 // 4:
                for _ in heuristics.turn(kernel, point, node, work // 4):
                    budget.check()
    records = kernel.brancher.records()
    return Report(
        trees, solutions, records, heuristics, nodes, proof.handed_over() if proof else None
    )
