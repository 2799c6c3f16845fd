"""Branch and bound over a presolved program.

A node's LP is solved in floating point, and its duals prove a bound in the box. If that settles
nothing where it should have, the LP is solved exactly from the same basis.
"""

from dataclasses import replace
from fractions import Fraction
from heapq import heappop, heappush
from itertools import count
from math import floor, inf
from typing import Any

from unriddle._base.limits import Budget
from unriddle.engines.linear._lp._floats import Floats, rough, rough_sides
from unriddle.engines.linear._lp._highs import CUT_OFF, INFEASIBLE, OPTIMAL
from unriddle.engines.linear._lp._program import Program
from unriddle.engines.linear._lp._relaxation import Relaxation
from unriddle.engines.linear._lp._simplex import Vertex, solve_exactly
from unriddle.engines.linear._mip import _diving
from unriddle.engines.linear._mip._box import GRAIN, Box, NodeBounds
from unriddle.engines.linear._mip._branching import Pseudocosts
from unriddle.engines.linear._mip._goal import Improvement
from unriddle.engines.linear._problem import Number
from unriddle.engines.linear._proof import Fact, Proof, combine, split, unsplit

_TOLERANCE = 1e-7  # of a floating-point cost, relative
_PLUNGE_SHARE = 0.35  # of the gap, past which a plunge gives way to the best bound
_PLUNGE_NODES = 50
_NODE_BYTES = 600


class Node:
    """The part of its parent's box where way * column >= least."""

    __slots__ = (
        *("bound", "branch", "cases", "changes", "cost", "depth", "estimate"),
        *("moved", "parent", "results"),
    )

    def __init__(
        self, parent: "Node | None", branch: tuple[int, int, int], estimate: float
    ) -> None:
        self.parent, self.branch, self.estimate = parent, branch, estimate
        self.depth: int = parent.depth + 1 if parent else 0
        self.bound: int | None = parent.bound if parent else None  # proved, in grains
        self.cost = estimate  # of its LP, once that is solved
        self.moved = 0.0  # how far the branch pushes the column's value
        self.changes: Any = None
        self.cases: tuple[Fact, Fact] | None = None
        self.results: dict[int, Fact] | None = None  # by the way of each child that has ended


def _path(node: Node | None) -> list[Any]:
    """Return the changes of bounds from the root down to the node."""
    changes = []
    while node:
        changes.append(node.changes)
        node = node.parent
    return changes[::-1]


class Tree:
    """Each `step` settles one node or splits it. In a proof, the root's fact ends in `result`."""

    def __init__(
        self,
        program: Program,
        floats: Floats,
        box: NodeBounds,
        relaxation: Relaxation,
        goal: Improvement,
        pseudocosts: Pseudocosts,
        proof: Proof | None,
        budget: Budget,
    ) -> None:
        self._program, self._floats, self._box, self._relaxation = program, floats, box, relaxation
        self._goal, self._pseudocosts, self._proof, self._budget = goal, pseudocosts, proof, budget
        self._integers = [column for column, whole in enumerate(program.integer) if whole]
        # Among equal bounds the deepest goes first, unless that could lead on for ever.
        ends = all(None not in (program.lower[at], program.upper[at]) for at in self._integers)
        self._depth_order = -1 if ends else 1
        self._depth_first = ends and (goal.exhaustive or proof is not None)
        self._plunge = [Node(None, (0, 0, 0), -inf)]
        self._waiting: list[tuple[float, int, int, Node]] = []
        self._order, self._plunged, self._held = count(), 0, 0
        self._current: Node | None = None
        self._last: Node | None = None  # whose bounds the box holds
        self._ceiling: Number | None = None
        self._cutoff = self._doubt = inf
        self._probe_steps = self._dives = 0
        self._next_dive = inf if goal.exhaustive or proof else budget.work
        self.exact_lps = self.exact_for_want_of_bounds = 0
        self.result: Fact | None = None

    @property
    def is_open(self) -> bool:
        return bool(self._plunge or self._waiting or self._current)

    def bound(self) -> Fraction | None:
        """Return a cost that no solution in the open nodes is below."""
        nodes = [*self._plunge, *(entry[-1] for entry in self._waiting), self._current]
        bounds = [node.bound for node in nodes if node]
        known = [bound for bound in bounds if bound is not None]
        return Fraction(min(known), GRAIN) if len(bounds) == len(known) > 0 else None

    def step(self) -> None:
        self._watch_goal()
        node = self._next()
        threshold = self._goal.threshold
        if threshold is None or node.bound is None or node.bound < threshold:
            self._budget.work += 1
            if not (self._enter(node) and self._examine(node)):
                self._end(node, self._box.reason)
            elif self._budget.work > self._next_dive and self._plunge and not self._plunged:
                self._dive(node)
        self._current = None

    def _dive(self, node: Node) -> None:
        roundings: list[_diving.Rounding] = [_diving.nearest, _diving.upwards, _diving.downwards]
        if best := self._goal.best:
            roundings += [_diving.towards(list(map(rough, best)))] * 2
        rounding, self._dives = roundings[self._dives % len(roundings)], self._dives + 1
        values, solved = _diving.dive(
            self._box, _path(node), self._relaxation, rounding, self._doubt
        )
        self._last = None
        if values is not None:
            self._offer_rounded()
        if self._goal.best is best:  # each fruitless dive makes the next rarer
            self._next_dive = self._budget.work + solved * (self._dives // 3 if best else 1)

    def _watch_goal(self) -> None:
        """Find the floating-point costs from which a node surely ends, and from which it may."""
        if self._goal.ceiling is not self._ceiling:
            self._ceiling = self._goal.ceiling
            ceiling = rough(self._ceiling, self._floats.cost_shift)
            margin = _TOLERANCE * (abs(ceiling) + 1)
            self._cutoff = ceiling + 2 * margin
            self._doubt = ceiling - margin if self._goal.ties_end else self._cutoff

    def _next(self) -> Node:
        plunge, waiting = self._plunge, self._waiting
        if plunge and not self._depth_first:
            node = plunge[-1]
            least = min(waiting[0][0], plunge[0].estimate) if waiting else plunge[0].estimate
            costly = node.estimate > least + _PLUNGE_SHARE * (self._cutoff - least)
            descending = node.parent is self._last and self._depth_order < 0
            longest = _PLUNGE_NODES + min(node.depth, len(self._integers))
            if costly or (self._plunged > longest and not descending):
                for each in plunge:
                    order = self._depth_order * each.depth
                    heappush(waiting, (each.estimate, order, next(self._order), each))
                plunge.clear()
                self._mind_memory()
        self._plunged = self._plunged + 1 if plunge else 0
        # It is current before it leaves, so that `bound` sees it whenever Ctrl-C comes.
        self._current = plunge[-1] if plunge else waiting[0][-1]
        return plunge.pop() if plunge else heappop(waiting)[-1]

    def _mind_memory(self) -> None:
        """Past half of the memory allowed, finish each node's branches before the next."""
        if len(self._waiting) > self._held + 1000:
            self._held = len(self._waiting)
            size = self._held * (2 * _NODE_BYTES + 2 * self._floats.width)
            self._budget.hold(size, "the search's open nodes")
            self._depth_first = self._depth_order < 0 and 2 * size > self._budget.memory()

    def _enter(self, node: Node) -> bool:
        """Make the box the node's. False if that leaves nothing."""
        box, parent = self._box, node.parent
        if parent is not self._last:
            box.replay(_path(parent))
        self._last = node
        if parent is None:
            return True
        column, way, least = node.branch
        fact = parent.cases and parent.cases[way > 0]
        return box.tighten(column, way, least, fact) and box.propagate()

    def _examine(self, node: Node) -> bool:
        """Split the node, or return False with the box's `reason` why it holds nothing of use."""
        box, goal, relaxation = self._box, self._goal, self._relaxation
        cutoff = self._cutoff
        while not (goal.exhaustive and box.unfixed() < 0):
            status = relaxation.solve(box.lower_floats, box.upper_floats, cutoff)
            solver = relaxation.last
            if status == INFEASIBLE:
                return box.admits(solver.ray) and self._doubt_ray(node)
            if status not in (OPTIMAL, CUT_OFF):
                return self._examine_exactly(node)
            self._note_cost(node, solver.cost)
            bound = box.bound(solver.duals)
            if self._bound_ends(node, bound):
                return False
            if status == CUT_OFF and cutoff < inf:
                cutoff = inf
                continue
            columns = box.fractional(solver.values)
            if columns == [] and not goal.exhaustive and solver.cost < self._doubt:
                self._offer_rounded()
                if self._bound_ends(node, bound):
                    return False
            if columns is None or not (columns or goal.exhaustive) or self._may_tie(solver.cost):
                self.exact_for_want_of_bounds += bound is None
                return self._examine_exactly(node)
            if bound is not None and goal.threshold is not None:
                if not (box.keep_below(goal.threshold, goal.cutoff) and box.propagate()):
                    return False
                if (columns := box.fractional(solver.values)) is None:
                    continue
            if columns:
                return self._branch(node, columns)
            if (column := box.unfixed()) >= 0:
                return self._split_at(node, column, round(solver.values[column]))
        self._offer([box.span(column)[0] for column in self._integers])
        return False

    def _may_tie(self, cost: float) -> bool:
        """Tell whether only an exact LP can show on which side of the ceiling the cost is."""
        if cost < self._doubt:
            return False
        box, near = self._box, self._doubt + 0.33 * (self._cutoff - self._doubt)
        return self._relaxation.true_cost(box.lower_floats, box.upper_floats) >= near

    def _note_cost(self, node: Node, cost: float) -> None:
        if node.moved and node.parent and abs(cost) < inf:
            column, way, _ = node.branch
            self._pseudocosts.learn(column, way > 0, (cost - node.parent.cost) / node.moved)
        node.cost, node.moved = cost if abs(cost) < inf else node.cost, 0.0

    def _bound_ends(self, node: Node, bound: int | None) -> bool:
        if bound is None:
            return False
        node.bound = bound if node.bound is None else max(node.bound, bound)
        threshold, box = self._goal.threshold, self._box
        if threshold is None or bound < threshold:
            return False
        if self._proof:
            assert isinstance(box, Box)
            box.reason = box.last_bound()
        return True

    def _doubt_ray(self, node: Node) -> bool:
        """A ray's rounding may land on a missing bound. The duals have a margin there."""
        solver, threshold = self._relaxation.last, self._goal.threshold
        if threshold is not None:
            duals, stride = solver.duals[:], abs(self._cutoff - solver.cost) + 1e-6
            for _ in range(4):
                for row, weight in enumerate(solver.ray):
                    duals[row] += stride * weight
                if self._bound_ends(node, self._box.bound(duals)):
                    return False
                stride *= 30
        elif node.estimate < inf and not self._proof:  # there may be a cutoff by its next turn
            node.estimate = inf
            heappush(self._waiting, (inf, node.depth, next(self._order), node))
            return True
        self.exact_for_want_of_bounds += 1
        return self._examine_exactly(node)

    def _offer_rounded(self) -> None:
        values = self._relaxation.last.values
        self._offer([round(values[column]) for column in self._integers])
        self._watch_goal()

    def _offer(self, wholes: list[Any]) -> None:
        """Offer the best solution that has these values in its integer columns."""
        if len(wholes) == self._floats.width:
            self._goal.offer(wholes)
        elif (vertex := self._solve_within([(each, each) for each in wholes])).status == "optimal":
            self._goal.offer(vertex.values)

    def _solve_within(self, spans: list[tuple[Any, Any]]) -> Vertex:
        lower, upper = self._program.lower[:], self._program.upper[:]
        for column, (low, high) in zip(self._integers, spans, strict=True):
            # The kernel's box has no word for a very distant bound.
            lower[column] = lower[column] if low is None else low
            upper[column] = upper[column] if high is None else high
        start = self._relaxation.polished_start(rough_sides(lower, -inf), rough_sides(upper, inf))
        return solve_exactly(replace(self._program, lower=lower, upper=upper), start, self._budget)

    def _examine_exactly(self, node: Node) -> bool:
        box, goal = self._box, self._goal
        self.exact_lps += 1
        vertex = self._solve_within(list(map(box.span, self._integers)))
        if vertex.status == "optimal":
            values = vertex.values
            node.bound, node.cost = (
                floor(vertex.cost * GRAIN),
                rough(vertex.cost, self._floats.cost_shift),
            )
            columns = [column for column in self._integers if values[column].denominator > 1]
            if not columns and not goal.exhaustive:
                goal.offer(values)
            if not goal.ends(vertex.cost):
                column = max(
                    columns,
                    key=lambda at: min(values[at] % 1, -values[at] % 1),
                    default=box.unfixed(),
                )
                if column >= 0:
                    return self._split_at(node, column, floor(values[column]))
                goal.offer(values)
        if self._proof:
            assert isinstance(box, Box)
            costs = self._program.costs if vertex.status == "optimal" else {}
            box.reason = box.dual_fact(costs, vertex.duals, vertex.scale)
        return False

    def _branch(self, node: Node, columns: list[int]) -> bool:
        solver = self._relaxation.last
        steps = solver.steps
        probes = 2 * self._probe_steps < steps + 5_000
        column, *rises = self._pseudocosts.choose(
            columns, self._relaxation, self._box, self._cutoff, probes
        )
        self._probe_steps += solver.steps - steps
        value = solver.values[column]
        down, up = self._children(node, column, floor(value))
        down.moved, up.moved = value % 1, 1 - value % 1
        best = self._goal.best
        if inf in rises:
            up_first = rises[0] == inf
        else:
            up_first = best[column] > value if best else value % 1 > 0.25
        self._plunge += (down, up) if up_first else (up, down)
        return True

    def _split_at(self, node: Node, column: int, below: int) -> bool:
        lower, upper = self._box.span(column)
        below = below if upper is None else min(below, upper - 1)
        below = below if lower is None else max(below, lower)
        self._plunge += self._children(node, column, below)[::-1]
        return True

    def _children(self, node: Node, column: int, below: int) -> tuple[Node, Node]:
        node.changes = self._box.take_changes()
        if self._proof:
            node.cases, node.results = split({column: 1}, below), {}
        return Node(node, (column, -1, -below), node.cost), Node(
            node, (column, 1, below + 1), node.cost
        )

    def _end(self, node: Node, fact: Fact | None) -> None:
        """In a proof, hand the node's fact up, as far as both children have ended."""
        if not self._proof:
            return
        assert fact
        if fact.terms and self._goal.cutoff:
            fact = combine([(1, fact), (1, self._goal.cutoff)])
        while parent := node.parent:
            assert parent.cases
            assert parent.results is not None
            parent.results[node.branch[1]] = self._proof.write(fact)
            if len(parent.results) < 2:
                return
            node, fact = parent, unsplit(parent.cases, parent.results[-1], parent.results[1])
        self.result = fact
