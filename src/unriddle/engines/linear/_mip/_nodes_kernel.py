# cython: infer_types=True
# mypy: warn-return-any=False, disallow-subclassing-any=False
"""A tree's open nodes, and the way from one to another.

A node waits on the stack of the present plunge, or in a heap by its estimate. The domain holds the
changes of the nodes from the root to `deepest`. A node closes with its second child.
"""

from typing import Any

import cython
from cython import bint, cast, size_t, sizeof
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdlib import calloc, free
from cython.cimports.libc.string import memcpy
from cython.cimports.unriddle._native.native import i32
from cython.cimports.unriddle.engines.linear._algebra._memory_kernel import Block, Memory
from cython.cimports.unriddle.engines.linear._mip._domain_kernel import Change, Changes, Domain
from cython.cimports.unriddle.engines.linear._mip._log_kernel import Words
from cython.cimports.unriddle.engines.linear._mip._nodes_kernel import Link, Node
from cython.cimports.unriddle.engines.linear.wide import i64, i128


class Nodes(Memory):
    """`held` counts the nodes in memory, and `result` is the root's once it is closed."""

    def __init__(self, domain: Domain, changes: list[Any], is_logged: bint) -> None:
        """The root makes these changes, each a bound, its least value and its fact."""
        self.domain, self.is_logged, self.depth_order, self.base = domain, is_logged, -1, -1
        self.held = self.result = self.count = self.room = self.made = 0
        self.current = self.deepest = cast(Link, 0)
        self.heap = cast(cython.pointer[Link], 0)
        root = self.stack = self.create(cython.NULL)
        root.changes = cast(Changes, self.allot(len(changes) * sizeof(Change)))
        for bound, least, fact in changes:
            change = root.changes + root.change_count
            change.bound, change.least, change.fact = bound, least, fact
            root.change_count += 1

    def __dealloc__(self) -> None:
        self.is_logged = False
        while self.stack:
            node, self.stack = self.stack, self.stack.next
            Nodes.close(self, node, 1)
        for at in range(self.count):
            Nodes.close(self, self.heap[at], 1)
        if self.current:
            Nodes.close(self, self.current, 1)
        free(self.heap)

    def allot(self, size: size_t) -> Block:
        if not (block := calloc(size + 1, 1)):
            with cython.gil:
                raise MemoryError
        return block

    def create(self, parent: Link) -> Link:
        node = cast(Link, self.allot(sizeof(Node)))
        node.parent, node.order, node.depth = parent, self.made, parent.depth + 1 if parent else 0
        node.bound = parent.bound if parent else -(cast(i128, 1) << 126)
        node.estimate = node.cost = parent.cost if parent else -INFINITY
        self.made, self.held = self.made + 1, self.held + 1
        return node

    def precedes(self, first: Link, second: Link) -> bint:
        if first.estimate != second.estimate:
            return first.estimate < second.estimate
        if first.depth != second.depth:
            return self.depth_order * (first.depth - second.depth) < 0
        return first.order < second.order

    def push(self, node: Link) -> i32:
        if self.count == self.room:
            heap = cast(cython.pointer[Link], self.allot((2 * self.room + 64) * sizeof(Link)))
            if self.heap:
                memcpy(heap, self.heap, self.count * sizeof(Link))
            free(self.heap)
            self.heap, self.room = heap, 2 * self.room + 64
        at = self.count
        while at and self.precedes(node, self.heap[(at - 1) // 2]):
            self.heap[at], at = self.heap[(at - 1) // 2], (at - 1) // 2
        self.heap[at], self.count = node, self.count + 1
        return 0

    def pop(self) -> Link:
        self.count -= 1
        first, last = self.heap[0], self.heap[self.count]
        at: i64 = 0
        while 2 * at + 1 < self.count:
            child: i64 = 2 * at + 1
            child += child + 1 < self.count and self.precedes(
                self.heap[child + 1], self.heap[child]
            )
            if not self.precedes(self.heap[child], last):
                break
            self.heap[at], at = self.heap[child], child
        self.heap[at] = last
        return first

    def enter(self, node: Link) -> bint:
        """Make the domain the node's. False if that leaves nothing."""
        if self.base < 0:
            self.domain.propagate()
            self.base = self.domain.size
        first, common, node.next = node, node.parent, cython.NULL
        while common != self.deepest:
            if common and (not self.deepest or common.depth >= self.deepest.depth):
                common.next, first, common = first, common, common.parent
            else:
                self.deepest = self.deepest.parent
        self.domain.undo(common.mark if common else self.base)
        self.domain.enqueue(1)
        while first:
            if first.parent:
                self.domain.tighten(first.branch.bound, first.branch.least, -1, first.branch.fact)
            for at in range(first.change_count):
                change = first.changes + at
                self.domain.tighten(change.bound, change.least, -1, change.fact)
            if not self.domain.propagate():
                return False
            first.mark, self.deepest, first = self.domain.size, first, first.next
        return True

    def leave(self) -> None:
        """Give the domain back as it was at the root. No node may be current."""
        if self.base >= 0:
            self.domain.undo(self.base)
        self.base, self.deepest = -1, cython.NULL

    def close(self, node: Link, result: i64) -> None:
        while True:
            parent, above = node.parent, 1 - (node.branch.bound & 1)
            self.deepest = parent if node == self.deepest else self.deepest
            free(node.changes)
            free(node.basis)
            free(node)
            self.held -= 1
            if not parent:
                self.result = result
                return
            node, parent.results[above], parent.unclosed = parent, result, parent.unclosed - 1
            if node.unclosed:
                return
            if self.is_logged:
                below, is_absurd = (
                    node.results[0],
                    cast(i32, min(node.results[0], node.results[1]) > 0),
                )
                self.domain.log.write(
                    cast(Words, b"d G 1 0") if is_absurd else self.domain.log.claim
                )
                result = self.domain.log.unsplit(
                    below, node.cases[0], node.results[1], node.cases[1]
                )
                result *= 2 * is_absurd - 1

    def opened(self) -> list[Any]:
        found, node = [cast(size_t, self.heap[at]) for at in range(self.count)], self.stack
        while node:
            found.append(cast(size_t, node))
            node = node.next
        return found + [cast(size_t, self.current)] * (self.current != cython.NULL)

    def bound(self) -> Any:
        """Return the least of the open nodes' bounds, or None if one has none."""
        least: i128 = cast(i128, 1) << 126
        for address in self.opened():
            least = min(least, cast(Link, cast(size_t, address)).bound)
        return least if max(least, -least) < cast(i128, 1) << 126 else None

    def branches(self) -> list[Any]:
        """Return the tree's nodes, each after its parent.

        Each is its number, its parent's, its changes, any cases and results, estimate and bound.
        """
        records = {}
        for address in self.opened():
            node = cast(Link, cast(size_t, address))
            while node and node.order not in records:
                changes = [(node.branch.bound, node.branch.least, node.branch.fact)] * (
                    node.depth > 0
                )
                for at in range(node.change_count):
                    changes.append(
                        (node.changes[at].bound, node.changes[at].least, node.changes[at].fact)
                    )
                known = (node.cases, node.results) if node.unclosed else None
                parent = node.parent.order if node.parent else None
                records[node.order] = node.order, parent, changes, known, node.estimate, node.bound
                node = node.parent
        return sorted(records.values())
