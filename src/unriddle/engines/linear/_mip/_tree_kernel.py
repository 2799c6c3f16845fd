# cython: infer_types=True
# mypy: warn-return-any=False, disallow-subclassing-any=False, disable-error-code="has-type"
"""Branch and bound. A node is closed only by propagation or by a safe bound, which are exact.

`run` returns to Python for what needs long numbers:

    CANDIDATE   the LP's point looks like a solution, to be completed and checked exactly
    UNSURE      doubles cannot settle the node: call `settle` or `split`
    DECLINED    the branches have left the range of the domain's integers

A heuristic tree proves nothing, so it trusts its doubles.
"""

from typing import Any

import cython
from cython import bint, cast, double, sizeof
from cython.cimports.libc.math import INFINITY, fabs, floor, fmax, fmin, rint
from cython.cimports.libc.stdlib import free
from cython.cimports.libc.string import memcpy
from cython.cimports.unriddle._native.native import const_i32, i32
from cython.cimports.unriddle.engines.linear._algebra._memory_kernel import const_double
from cython.cimports.unriddle.engines.linear._lp._basis_kernel import BASIC
from cython.cimports.unriddle.engines.linear._lp._simplex_kernel import CUT_OFF, INFEASIBLE, OPTIMAL
from cython.cimports.unriddle.engines.linear._mip._branching_kernel import Brancher
from cython.cimports.unriddle.engines.linear._mip._domain_kernel import (
    FAR,
    NONE,
    ONE,
    POINT,
    Change,
    Changes,
)
from cython.cimports.unriddle.engines.linear._mip._nodes_kernel import Link, Nodes
from cython.cimports.unriddle.engines.linear._mip._tree_kernel import (
    CANDIDATE,
    DECLINED,
    FINISHED,
    GOING_ON,
    PAUSED,
    UNSURE,
)
from cython.cimports.unriddle.engines.linear.wide import i64

TIE = cython.declare(const_double, 1e-9)  # a relative difference of costs that doubles cannot judge
PLUNGE_SHARE = cython.declare(const_double, 0.4)  # of the gap, past which the best bound is taken
LONGEST_PLUNGE = cython.declare(const_i32, 100)
UNLOGGED = cython.declare(const_i32, 0)  # why a node ends, for the proof
BY_PROPAGATION = cython.declare(const_i32, 1)
BY_SUM = cython.declare(const_i32, 2)


class Tree(Nodes):
    """`patience` is how many doubtful nodes are still to be split before one is UNSURE."""

    def __init__(self, brancher: Brancher, changes: list[Any], is_logged: bint) -> None:
        Nodes.__init__(self, brancher.lp.domain, changes, is_logged)
        self.brancher, self.lp, self.last_solved = brancher, brancher.lp, -1
        self.counter: Any = None
        self.nodes = self.counted = self.patience = self.rule = self.plunged = self.entered_size = 0
        self.is_depth_first = self.is_heuristic = self.is_exhaustive = self.has_ties = False
        for bound in range(2 * self.domain.width):
            if self.domain.integer[bound >> 1] and self.domain.least[bound] == NONE:
                self.depth_order = 1  # for the deepest first could lead on for ever

    def run(self, work: i64, most_nodes: i64) -> int:
        """Go on for about so much work, or until the tree has so many nodes."""
        event: i32 = GOING_ON
        work += self.lp.work
        with cython.nogil:
            while event == GOING_ON:
                spent = self.domain.work + self.lp.simplex.factor.work
                if not self.held:
                    event = FINISHED
                elif not self.current and (spent > work or self.nodes >= most_nodes):
                    event = PAUSED
                else:
                    event = self.advance()
        return int(event)

    def advance(self) -> i32:
        if self.current:
            return self.examine(self.current)
        node = self.current = self.select()
        parent = node.parent
        if parent:
            parent.waiting -= 1
        if self.domain.has_side[1] and node.bound > -self.domain.sides[1] and not self.is_logged:
            return self.end(UNLOGGED)
        if self.domain.size + node.depth + 4 * self.domain.width > self.domain.room * 3 // 4:
            return DECLINED
        self.nodes += 1
        is_open: bint = self.enter(node)
        if parent:
            column, up = node.branch.bound >> 1, 1 - (node.branch.bound & 1)
            if not is_open:
                self.brancher.learn(column, up, 2, 1)
            else:
                self.brancher.learn(column, up, 4, self.domain.size - parent.mark)
            if parent.basis and is_open and self.last_solved != parent.order:
                memcpy(
                    self.lp.simplex.places, parent.basis, self.domain.width + self.domain.height - 1
                )
                self.lp.simplex.is_factored = False
            if not parent.waiting:
                free(parent.basis)
                parent.basis = cython.NULL
        if not is_open:
            return self.end(BY_PROPAGATION)
        self.entered_size = self.domain.size
        if self.counter is not None:
            self.counter.found, self.counter.most_work = self.counted, self.domain.work + 100_000
            is_counted = self.counter.descend(0)
            self.domain.undo(self.entered_size)
            if is_counted:
                self.counted = self.counter.found
                return self.end(UNLOGGED)
        return self.examine(node)

    def select(self) -> Link:
        """Plunge while that is not much dearer than the best bound."""
        node = self.stack
        if node and not (self.is_depth_first and (self.depth_order < 0 or self.is_heuristic)):
            least = min(self.heap[0].estimate if self.count else INFINITY, node.estimate)
            is_dear: bint = node.estimate > least + PLUNGE_SHARE * (self.lp.cutoff - least)
            is_child: bint = node.parent == self.deepest and self.depth_order < 0
            if node.estimate < INFINITY and (
                is_dear or (self.plunged > LONGEST_PLUNGE and not is_child)
            ):
                while self.stack:
                    self.push(self.stack)
                    self.stack = self.stack.next
        if not self.stack:
            self.plunged = 0
            return self.pop()
        self.stack, self.plunged = node.next, self.plunged + 1
        return node

    def end(self, reason: i32) -> i32:
        fact: i64 = 1
        if self.is_logged:
            fact = (
                self.lp.sum.log_contradiction() if reason == BY_SUM else self.domain.log_conflict()
            )
        self.close(self.current, fact)
        self.current = cython.NULL
        return GOING_ON

    def examine(self, node: Link) -> i32:
        cutoff, margin = self.lp.cutoff, TIE * (fabs(self.lp.cutoff) + self.lp.cost_unit)
        limit = cutoff + 100 * margin
        self.domain.enqueue(1)
        if not self.domain.propagate():
            return self.end(BY_PROPAGATION)
        status, self.last_solved = self.lp.solve(limit), node.order
        if node.moved:
            column, up = node.branch.bound >> 1, 1 - (node.branch.bound & 1)
            rise = max((cutoff if status == INFEASIBLE else self.lp.cost) - node.parent.cost, 0.0)
            self.brancher.learn(column, up, 0, rise / node.moved if status != INFEASIBLE else -1)
            self.brancher.learn(column, up, 2, status != OPTIMAL)
            node.moved = 0
        is_bounded: bint = False
        for _ in range(20):
            is_tied: bint = (
                status == OPTIMAL and self.has_ties and self.lp.cost > cutoff - 50 * margin
            )
            if self.is_heuristic and (
                status != OPTIMAL or is_tied or self.lp.cost > cutoff + margin
            ):
                return self.end(UNLOGGED)
            if status == INFEASIBLE and self.lp.refutes_by_ray():
                return self.end(BY_SUM)
            if status not in (OPTIMAL, CUT_OFF):
                return UNSURE
            is_bounded = self.lp.sum.compute(0, self.lp.weights, self.domain.height)
            if is_bounded:
                node.bound = max(node.bound, self.lp.sum.bound)
                if self.domain.has_side[1] and self.lp.sum.total > 0:
                    return self.end(BY_SUM)
            if status == OPTIMAL:
                if not self.lp.list_fractional():
                    return UNSURE
                if not (
                    self.lp.fractional_count or node.is_offered or is_tied or self.is_exhaustive
                ):
                    node.is_offered = True
                    return CANDIDATE
                if (
                    is_bounded
                    and self.domain.has_side[1]
                    and self.lp.sum.fix_columns(self.is_logged)
                ):
                    if not self.domain.propagate():
                        return self.end(BY_PROPAGATION)
                    status = OPTIMAL if self.lp.list_fractional() else CUT_OFF
                if status == OPTIMAL:
                    break
            status = self.lp.solve(INFINITY)
        if status != OPTIMAL or not self.lp.list_fractional():
            return UNSURE
        node.cost = self.lp.cost
        if is_tied or node.cost > limit or not (self.lp.fractional_count or self.is_exhaustive):
            if self.is_heuristic or not self.patience:
                return UNSURE
            self.patience -= 1
        if not self.lp.fractional_count:
            if (column := self.least_whole()) < 0:
                return UNSURE
            value: double = self.lp.point[column]
            if self.is_exhaustive:  # every value gets its turn, so halving keeps the tree shallow
                ends = self.domain.least + 2 * column
                value = (cast(double, ends[0]) - ends[1]) / (2 * ONE)
            return self.branch(column, value, False)
        if self.rule:
            column = self.brancher.choose_for_dive(self.rule)
        else:
            column = self.brancher.choose(limit, not self.is_heuristic)
        if (
            event := self.branch(column, self.lp.point[column], self.brancher.is_up_first)
        ) == GOING_ON:
            child, part = self.stack, self.lp.point[column] - floor(self.lp.point[column])
            for _ in range(2):
                up = 1 - (child.branch.bound & 1)
                child.moved, child.estimate = (
                    1 - part if up else part,
                    node.cost + self.brancher.rises[up],
                )
                child = child.next
            if self.stack.estimate == INFINITY:
                self.stack.next.estimate = min(self.stack.next.estimate, limit)
        return event

    def least_whole(self) -> i32:
        """Return the free integer column whose value is farthest from whole, or -1."""
        best: i32 = -1
        farthest = -1.0
        for column in range(self.domain.width):
            if self.domain.integer[column] and not self.domain.is_fixed(column):
                gap: double = fabs(self.lp.point[column] - rint(self.lp.point[column]))
                gap += 1e-14 * (self.lp.simplex.places[column] == BASIC)
                if not gap <= farthest:
                    best, farthest = column, gap
        return best

    def branch(self, column: i32, value: double, is_up_first: bint) -> i32:
        """Split the current node on a free integer column, near this value."""
        node, trail, ends = self.current, self.domain.trail, self.domain.least + 2 * column
        below: i64 = cast(i64, floor(fmax(fmin(value, FAR >> POINT), NONE >> POINT))) * ONE
        below = max(min(below, -ends[1] - ONE), ends[0])
        if not NONE < below < FAR - ONE:
            return DECLINED
        count: i32 = node.change_count
        for at in range(self.entered_size, self.domain.size):
            count += trail[at].reason < 0
        if count > node.change_count:
            changes = cast(Changes, self.allot(count * sizeof(Change)))
            for at in range(node.change_count):
                changes[at] = node.changes[at]
            free(node.changes)
            node.changes = changes
            for at in range(self.entered_size, self.domain.size):
                if trail[at].reason < 0:
                    changes[node.change_count] = trail[at]
                    node.change_count += 1
        if not self.rule:
            size = self.domain.width + self.domain.height - 1
            node.basis = cast(cython.p_char, memcpy(self.allot(size), self.lp.simplex.places, size))
        entry: i64 = 1
        up: i32
        for up in range(2 * self.is_logged):
            node.cases[up] = self.domain.log.assume(
                cython.address(column), cython.address(entry), 1, below >> POINT, up
            )
        for turn in range(2):
            up, child = turn == is_up_first, self.create(node)
            child.branch.bound, child.branch.fact = 2 * column + 1 - up, node.cases[up]
            child.branch.least = below + ONE if up else -below
            child.next, self.stack, self.current = self.stack, child, cython.NULL
            node.waiting = node.unclosed = turn + 1
            if self.rule:  # a dive fixes the column, or it could follow one without end
                change = child.changes = cast(Changes, self.allot(sizeof(Change)))
                change.bound, change.least = child.branch.bound ^ 1, -child.branch.least
                child.change_count = 1
        node.mark = self.domain.size
        return GOING_ON

    def split(self, column: i32, below: double) -> bool:
        """Split the UNSURE node. False if that is out of range."""
        return bool(self.branch(column, below, False) == GOING_ON)

    def settle(self, result: i64) -> None:
        """Close the UNSURE node."""
        self.close(self.current, result)
        self.current = cython.NULL
