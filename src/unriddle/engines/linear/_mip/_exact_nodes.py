"""Branch and bound with an exact LP at every node.

This is the plain twin of the compiled search. It settles the nodes that doubles cannot, and whole
programs whose numbers are too long for the kernels.
"""

from collections.abc import Callable, Generator
from dataclasses import replace
from heapq import heappop, heappush
from itertools import count
from math import ceil
from typing import Any, NamedTuple

from unriddle._base.limits import Budget
from unriddle.engines.linear._lp._linear_program import LinearProgram
from unriddle.engines.linear._problem import Number, Vector
from unriddle.engines.linear._program import Program
from unriddle.engines.linear._proof import Fact, Proof, combine, split, unsplit

Change = tuple[int, int, Number, Fact | None]  # a column, a way, the least of that, and why

_NODE_BYTES = 1500


class Goal:
    """What a search is after: solutions that cost less than `cost`, or if exhaustive just that."""

    def __init__(
        self,
        cost: Callable[[], Number | None],
        offer: Callable[[list[Number]], object],
        is_exhaustive: bool = False,
    ) -> None:
        self.cost, self.offer, self.is_exhaustive = cost, offer, is_exhaustive

    def excludes(self, program: Program, least: Number) -> bool:
        """Tell whether nothing is wanted where the program's costs are at least this."""
        if (cost := self.cost()) is None:
            return False
        least = (ceil(least) if program.has_whole_costs else least) * program.unit + program.offset
        return least > cost if self.is_exhaustive else least >= cost


class Decision(NamedTuple):
    """A node is split if it has a `column`, and else closed: in a proof, by `fact`."""

    column: int | None = None
    below: int = 0
    least: Number = 0  # of the program's costs
    fact: Fact | None = None


def narrowed(program: Program, changes: list[Change]) -> Program:
    lower, upper = program.lower[:], program.upper[:]
    facts = None if program.facts is None else dict(program.facts)
    for column, way, least, fact in changes:
        (lower if way > 0 else upper)[column] = way * least
        if facts is not None and fact:
            facts[column, way] = fact
    return replace(program, lower=lower, upper=upper, facts=facts)


def examine(
    node: Program, lp: LinearProgram, goal: Goal, budget: Budget, start: bytes = b""
) -> Decision:
    """Solve a node's LP, whose cost must be bounded, and offer any solution."""
    vertex, is_proving = lp.solve(node, budget, start), node.facts is not None
    if vertex.status == "infeasible":
        return Decision(fact=node.dual_fact({}, vertex.duals) if is_proving else None)
    values, scale = vertex.point
    parts = {
        at: min(each % scale, -each % scale) for at, each in values.items() if node.integer[at]
    }
    column = max((at for at, part in parts.items() if part), key=parts.__getitem__, default=None)
    if column is None and goal.is_exhaustive:
        spans = enumerate(zip(node.integer, node.lower, node.upper, strict=True))
        column = next(
            (at for at, (whole, low, high) in spans if whole and (low is None or low != high)), None
        )
    if not goal.excludes(node, vertex.cost):
        if column is not None:
            below, upper = values.get(column, 0) // scale, node.upper[column]
            return Decision(column, below - (below == upper), vertex.cost)
        goal.offer(Vector(values, scale).listed(len(node.lower)))
        if not (goal.is_exhaustive or goal.excludes(node, vertex.cost)):
            raise RuntimeError("the optimiser is at fault: a solution did not survive its check")
    if not is_proving:
        return Decision()
    fact = node.dual_fact(node.costs, vertex.duals)
    is_rounded = node.has_whole_costs and vertex.cost.denominator > 1
    return Decision(fact=node.as_cost(combine([(1, fact)], rounded=True) if is_rounded else fact))


class Branch:
    """A node of a tree that Python holds: its changes and, once it is split, its two cases."""

    __slots__ = ("above", "cases", "changes", "parent", "results")

    def __init__(self, parent: "Branch | None", above: int, changes: list[Any]) -> None:
        self.parent, self.above, self.changes = parent, above, changes
        self.cases: tuple[Fact, Fact] | None = None
        self.results: dict[int, Fact] = {}

    def path(self) -> list[Any]:
        """Return the changes from the root down to here."""
        runs, node = [self.changes], self.parent
        while node:
            runs.append(node.changes)
            node = node.parent
        return [change for run in reversed(runs) for change in run]

    def close(self, fact: Fact, proof: Proof) -> Fact | None:
        """Hand a fact up as far as both cases are settled. Return the root's, once it has one."""
        node = self
        while (parent := node.parent) and parent.cases:
            parent.results[node.above] = proof.write(fact)
            if len(parent.results) < 2:
                return None
            node, fact = parent, unsplit(parent.cases, parent.results[0], parent.results[1])
        return fact


class ExactTree:
    """The best bound goes first. No better solution costs less than `bound`."""

    def __init__(self, program: Program, goal: Goal, proof: Proof | None, budget: Budget) -> None:
        self._program, self._goal, self._proof, self._budget = program, goal, proof, budget
        self.nodes = self.work = 0
        self.bound: Number | None = None

    def steps(self) -> Generator[None, None, Fact | None]:
        program, lp, order, result = self._program, LinearProgram(), count(), None
        spans = zip(program.integer, program.lower, program.upper, strict=True)
        # Among equal bounds the deepest goes first, unless that could lead on for ever.
        descent = -1 if all(None not in span for whole, *span in spans if whole) else 1
        waiting: list[tuple[Number, int, int, Branch, bytes]] = [
            (0, 0, 0, Branch(None, 0, []), b"")
        ]
        while waiting:
            self._budget.hold(_NODE_BYTES * len(waiting), "the search's open nodes")
            least, depth, _, node, start = waiting[0]
            column, fact = None, None
            if self._proof or not (self.nodes and self._goal.excludes(program, least)):
                region = narrowed(program, node.path())
                column, below, least, fact = examine(region, lp, self._goal, self._budget, start)
            children = []
            if column is not None:
                node.cases = split({column: 1}, below) if self._proof else None
                for above, (way, side) in enumerate(((-1, -below), (1, below + 1))):
                    change = column, way, side, node.cases and node.cases[above]
                    children.append(Branch(node, above, [change]))
                least = ceil(least) if program.has_whole_costs else least
            elif self._proof and fact:
                result = node.close(fact, self._proof)
            heappop(waiting)
            for child in children:
                heappush(waiting, (least, depth + descent, next(order), child, lp.places))
            self.nodes, self.work = self.nodes + 1, lp.work
            self.bound = waiting[0][0] * program.unit + program.offset if waiting else self.bound
            yield
        return result
