"""Properties that problems often demand of their inputs, each of a few lists of values."""

import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import accumulate, count
from typing import Any

Numbers = Sequence[int]
Rule = Callable[[Mapping[Any, list[Any]]], bool]


def on(holds: Callable[..., bool], *columns: Hashable) -> Rule:
    return lambda values: holds(*(values[column] for column in columns))


def in_each_row(holds: Callable[[Any, Any], bool], a: Hashable, b: Hashable) -> Rule:
    return lambda values: all(map(holds, values[a], values[b]))


def are_prime(numbers: Numbers) -> bool:
    """Tell by Fermat's test, which is enough to keep a prime modulus from being lowered."""
    return all(n > 1 and all(pow(a, n, n) == a % n for a in (2, 3, 5, 7)) for n in numbers)


OF_NUMBERS: tuple[Callable[[Numbers], bool], ...] = (
    lambda numbers: all(n % 2 for n in numbers),
    lambda numbers: not any(n % 2 for n in numbers),
    lambda numbers: not any(n & (n - 1) for n in numbers),
    are_prime,
)
OF_LISTS: tuple[Callable[[Sequence[Any]], bool], ...] = (
    lambda items: len(set(items)) == len(items),
    lambda items: all(map(operator.le, items, items[1:])),
    lambda items: all(map(operator.ge, items, items[1:])),
)


def sums_to(numbers: Numbers, total: Numbers) -> bool:
    return sum(numbers) == total[0]


def precede(base: int) -> Callable[[Numbers], bool]:
    """As parents do, in a list that starts with the second vertex's."""
    return lambda parents: all(map(operator.le, parents, count(base)))


def distinct_rows(*columns: Sequence[Any]) -> bool:
    return len(set(zip(*columns, strict=True))) == len(columns[0])


def has_one(letter: int) -> Callable[[Sequence[bytes]], bool]:
    return lambda words: b"".join(words).count(letter) == 1


def is_balanced(words: Sequence[bytes]) -> bool:
    for word in words:
        steps = [1 if letter == ord("(") else -1 for letter in word if letter in b"()"]
        if sum(steps) or min(accumulate(steps), default=0) < 0:
            return False
    return True


def links(ends: Sequence[Numbers], base: int) -> list[tuple[int, int]]:
    """Return the edges given by two lists of ends, or by the parent of each vertex but the root."""
    return list(zip(ends[0], ends[1] if ends[1:] else count(base + 1), strict=False))


def joined(edges: Iterable[tuple[int, int]]) -> int:
    """Return how many of the edges join two components.

    >>> joined([(1, 2), (2, 3), (3, 1)])
    2
    """
    leader: dict[int, int] = {}

    def find(vertex: int) -> int:
        while vertex in leader:
            leader[vertex] = vertex = leader.get(leader[vertex], leader[vertex])
        return vertex

    for u, v in edges:
        if (u := find(u)) != (v := find(v)):
            leader[u] = v
    return len(leader)


def is_simple(tails: Numbers, heads: Numbers) -> bool:
    return distinct_rows(list(map(min, tails, heads)), list(map(max, tails, heads)))


def is_connected(tails: Numbers, heads: Numbers, size: Numbers) -> bool:
    return len(tails) >= size[0] - 1 and joined(zip(tails, heads, strict=True)) >= size[0] - 1


def is_forest(tails: Numbers, heads: Numbers) -> bool:
    return joined(zip(tails, heads, strict=True)) == len(tails)


def is_acyclic(tails: Numbers, heads: Numbers) -> bool:
    return not without_sources(list(zip(tails, heads, strict=True)))


def without_sources(edges: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Return the directed edges that some cycle leads to.

    >>> without_sources([(0, 1), (1, 2), (2, 1), (2, 3)])
    [(1, 2), (2, 1), (2, 3)]
    """
    entering, onward = Counter(head for _, head in edges), defaultdict(list)
    for tail, head in edges:
        onward[tail].append(head)
    sources = [vertex for vertex in onward if vertex not in entering]
    for vertex in sources:
        for head in onward.get(vertex, ()):
            entering[head] -= 1
            if not entering[head]:
                sources.append(head)
    return [edge for edge in edges if entering.get(edge[0])]


def without_leaves(edges: list[tuple[int, int]]) -> list[int]:
    """Return the vertices that are left when leaves are removed until there are none.

    >>> without_leaves([(0, 1), (1, 2), (2, 3), (3, 1)])
    [1, 2, 3]
    """
    neighbours = defaultdict(list)
    for u, v in edges:
        neighbours[u].append(v)
        neighbours[v].append(u)
    degree = {vertex: len(each) for vertex, each in neighbours.items()}
    leaves = [vertex for vertex in degree if degree[vertex] == 1]
    for leaf in leaves:
        for other in neighbours[leaf]:
            degree[other] -= 1
            if degree[other] == 1:
                leaves.append(other)
    return sorted(degree.keys() - set(leaves))
