"""Dominators of a directed graph: what every path from the root to a node must pass.

Without cycles, a node's immediate dominator is the lowest common ancestor, in the dominator tree,
of its predecessors. So the tree can grow a leaf at a time, in topological order. Beside its parent
each node keeps one longer jump, with lengths in the skew-binary pattern 1, 1, 3, 1, 1, 3, 7...
(Myers, "An applicative random-access stack", 1983), which finds an ancestor in O(log n) steps.

With cycles, the same holds in depth-first order if a node's predecessors are replaced by two: its
parent in that search, and its semidominator (Lengauer and Tarjan, 1979; Georgiadis's Semi-NCA).
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import reduce
from typing import Generic, TypeVar

__all__ = ["DominatorTree"]

Node = TypeVar("Node", bound=Hashable)


class DominatorTree(Generic[Node]):
    """A dominator tree: of any graph by `from_graph`, or grown by `add` in topological order.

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

    @classmethod
    def from_graph(
        cls, root: Node, successors: Callable[[Node], Iterable[Node]]
    ) -> "DominatorTree[Node]":
        """Return the tree of the nodes that `root` reaches, in a graph that may have cycles.

        With m edges it takes O(m log n) time, and it does not recurse.

        >>> jumps = {"entry": ["test"], "test": ["body", "exit"], "body": ["test"], "exit": []}
        >>> list(DominatorTree.from_graph("entry", jumps.__getitem__).dominators("exit"))
        ['test', 'entry']
        """
        nodes, parents, predecessors = _depth_first(root, successors)
        semidominators = _semidominators(parents, predecessors)
        tree = cls(root)
        for index in range(1, len(nodes)):
            tree.add(nodes[index], (nodes[parents[index]], nodes[semidominators[index]]))
        return tree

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
        """Yield the other nodes that dominate `node`, from the immediate one to the root.

        Raises KeyError if the node is not in the tree.
        """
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


def _depth_first(
    root: Node, successors: Callable[[Node], Iterable[Node]]
) -> tuple[list[Node], list[int], list[list[int]]]:
    """Return the nodes in preorder, and their parents and predecessors as places in it."""
    places, parents = {root: 0}, [0]
    predecessors: list[list[int]] = [[]]
    stack = [(0, iter(successors(root)))]
    while stack:
        place, untried = stack[-1]
        for node in untried:
            if node in places:
                predecessors[places[node]].append(place)
                continue
            places[node] = len(parents)
            stack.append((len(parents), iter(successors(node))))
            parents.append(place)
            predecessors.append([place])
            break
        else:
            stack.pop()
    return list(places), parents, predecessors


def _semidominators(parents: list[int], predecessors: list[list[int]]) -> list[int]:
    """Return for each node the earliest one with a path to it through later nodes only."""
    earliest = list(range(len(parents)))
    # For a finished node: an ancestor, and the least of `earliest` on the way up to just below it.
    ancestors, least = parents.copy(), earliest.copy()
    for node in range(len(parents) - 1, 0, -1):
        for before in predecessors[node]:
            path, top = [], before
            while top > node and ancestors[top] > node:
                path.append(top)
                top = ancestors[top]
            for lower in reversed(path):
                least[lower] = min(least[lower], least[ancestors[lower]])
                ancestors[lower] = ancestors[top]
            earliest[node] = min(earliest[node], least[before])
        least[node] = earliest[node]
    return earliest
