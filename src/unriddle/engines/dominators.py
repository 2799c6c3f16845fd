"""Dominators of a directed acyclic graph: what every path from the root to a node must pass.

In such a graph a node's immediate dominator is the lowest common ancestor, in the dominator tree,
of its predecessors. So the tree can grow a leaf at a time, in topological order. Beside its parent
each node keeps one longer jump, with lengths in the skew-binary pattern 1, 1, 3, 1, 1, 3, 7...
(Myers, "An applicative random-access stack", 1983), which finds an ancestor in O(log n) steps.
"""

from collections.abc import Hashable, Iterable, Iterator
from functools import reduce
from typing import Generic, TypeVar

__all__ = ["DominatorTree"]

Node = TypeVar("Node", bound=Hashable)


class DominatorTree(Generic[Node]):
    """The dominator tree of an acyclic graph whose nodes are added in topological order.

    Adding a node with k predecessors takes O(k log n) time, and memory is O(n).

    >>> tree = DominatorTree("mains")
    >>> tree.add("fuse", ["mains"])
    >>> tree.add("left", ["fuse"])
    >>> tree.add("right", ["fuse"])
    >>> tree.add("lamp", ["left", "right"])
    >>> list(tree.dominators("lamp"))
    ['fuse', 'mains']
    >>> tree.dominated_counts()
    {'mains': 4, 'fuse': 3, 'left': 0, 'right': 0, 'lamp': 0}
    """

    def __init__(self, root: Node) -> None:
        self._nodes = [root]
        self._index = {root: 0}
        self._parent = [0]
        self._jump = [0]
        self._depth = [0]

    def add(self, node: Node, predecessors: Iterable[Node]) -> None:
        """Add a new node, given the nodes with an edge to it: one or more, all added already.

        Raises ValueError otherwise, and leaves the tree as it was.
        """
        if node in self._index:
            raise ValueError(f"{node!r} is in the tree already")
        try:
            known = [self._index[each] for each in predecessors]
        except KeyError as error:
            raise ValueError(f"add {error.args[0]!r} before its successor {node!r}") from None
        if not known:
            raise ValueError(f"{node!r} has no predecessor, so the root does not reach it")
        parent = reduce(self._common_ancestor, known)
        depth, jump = self._depth, self._jump
        hop = jump[parent]
        equal_jumps = depth[parent] - depth[hop] == depth[hop] - depth[jump[hop]]
        jump.append(jump[hop] if equal_jumps else parent)
        depth.append(depth[parent] + 1)
        self._parent.append(parent)
        self._index[node] = len(self._nodes)
        self._nodes.append(node)

    def dominators(self, node: Node) -> Iterator[Node]:
        """Yield the other nodes that dominate `node`, from the immediate one to the root."""
        index = self._index[node]
        while index:
            index = self._parent[index]
            yield self._nodes[index]

    def dominated_counts(self) -> dict[Node, int]:
        """Return for each node how many others it dominates: those cut off without it."""
        counts = [0] * len(self._nodes)
        for index in range(len(counts) - 1, 0, -1):
            counts[self._parent[index]] += counts[index] + 1
        return dict(zip(self._nodes, counts, strict=True))

    def _common_ancestor(self, a: int, b: int) -> int:
        depth, jump, parent = self._depth, self._jump, self._parent
        if depth[a] < depth[b]:
            a, b = b, a
        while depth[a] > depth[b]:
            a = jump[a] if depth[jump[a]] >= depth[b] else parent[a]
        while a != b:
            a, b = (parent[a], parent[b]) if jump[a] == jump[b] else (jump[a], jump[b])
        return a
