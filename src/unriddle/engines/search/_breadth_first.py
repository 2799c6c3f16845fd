"""Searches where every step costs 1.

They go a level at a time, so no state needs a stored depth or a node object: one dict from each
state to its parent is both the set of states seen and the tree of paths.
"""

from collections import deque
from collections.abc import Iterator
from typing import Any

from unriddle._base.limits import Budget
from unriddle.engines.search._budget import budget_of, check, first_check
from unriddle.engines.search._problem import (
    NO_PARENT,
    AnyOf,
    Graph,
    Key,
    Path,
    State,
    Successors,
    Test,
)


def bfs(
    start: AnyOf[State] | State,
    successors: Successors[State],
    is_goal: Test[State],
    *,
    key: Key[State] = None,
    max_states: int | None = None,
    time_limit: float | None = None,
) -> Path[State, int] | None:
    """Return a path to a goal with the fewest steps, or None if there is none.

    `successors(state)` gives the states one step away. Time and memory are linear in the states
    no farther than the goal. The package's docstring describes the options.

    >>> bfs(1, lambda n: (n + 1, 2 * n), lambda n: n == 10)
    Path(states=[1, 2, 4, 5, 10], actions=None, cost=4, expanded=6)
    """
    graph, budget = Graph(successors, key, costed=False), budget_of(max_states, time_limit)
    starts = graph.starts(start)
    parents = dict.fromkeys(starts, NO_PARENT)
    level = list(starts.values())
    for state in filter(is_goal, level):
        return graph.path([state], 0, 0)
    depth, expanded, due = 0, 0, first_check(budget)
    while level:
        depth += 1
        following = []
        for state in level:
            if expanded >= due:
                check(budget, expanded, depth)
            expanded += 1
            for successor in successors(state):
                name = successor if key is None else key(successor)
                if name not in parents:
                    parents[name] = state
                    if is_goal(successor):
                        return graph.path(graph.trace(successor, parents), depth, expanded)
                    following.append(successor)
        level = following
    return None


def bfs_reach(
    start: AnyOf[State] | State,
    successors: Successors[State],
    *,
    key: Key[State] = None,
    max_states: int | None = None,
    time_limit: float | None = None,
) -> Iterator[tuple[State, int]]:
    """Yield each reachable state with its fewest steps, nearest first.

    States are expanded only as more are asked for, so the graph may be endless.

    >>> dict(bfs_reach(1, lambda n: [2 * n % 7]))
    {1: 0, 2: 1, 4: 2}
    """
    starts = Graph(successors, key, costed=False).starts(start)
    return _by_depth(starts, successors, key, budget_of(max_states, time_limit))


def _by_depth(
    starts: dict[Any, State], successors: Successors[State], key: Key[State], budget: Budget
) -> Iterator[tuple[State, int]]:
    seen = set(starts)
    queue = deque((state, 0) for state in starts.values())
    yield from queue
    expanded, due = 0, first_check(budget)
    while queue:
        state, depth = queue.popleft()
        if expanded >= due:
            check(budget, expanded, depth + 1)
        expanded += 1
        for successor in successors(state):
            name = successor if key is None else key(successor)
            if name not in seen:
                seen.add(name)
                queue.append((successor, depth + 1))
                yield queue[-1]


def bidirectional_bfs(
    start: AnyOf[State] | State,
    successors: Successors[State],
    goal: AnyOf[State] | State,
    predecessors: Successors[State],
    *,
    key: Key[State] = None,
    max_states: int | None = None,
    time_limit: float | None = None,
) -> Path[State, int] | None:
    """Return a path to `goal` with the fewest steps, or None, by searching from both ends.

    `predecessors(state)` gives the states one step before; where every step can be undone, it is
    `successors`. Each side goes about half as deep as `bfs`, which may mean the square root of
    its work.

    >>> halve_or_less = lambda n: [n - 1] if n % 2 else [n - 1, n // 2]
    >>> bidirectional_bfs(1, lambda n: (n + 1, 2 * n), 100, halve_or_less).states
    [1, 2, 3, 6, 12, 24, 25, 50, 100]
    """
    graph, budget = Graph(successors, key, costed=False), budget_of(max_states, time_limit)
    ends = graph.starts(start), graph.starts(goal)
    trees = [dict.fromkeys(end, NO_PARENT) for end in ends]
    levels = [list(end.values()) for end in ends]
    for name, state in ends[0].items():
        if name in ends[1]:
            return graph.path([state], 0, 0)
    depth, expanded, due = 0, 0, first_check(budget)
    while all(levels):
        # The trees are disjoint, so no path is shorter than their depths together, plus one.
        depth += 1
        side = (len(levels[1]), len(trees[1])) < (len(levels[0]), len(trees[0]))
        neighbours = predecessors if side else successors
        parents, opposite = trees[side], trees[not side]
        following = []
        for state in levels[side]:
            if expanded >= due:
                check(budget, expanded, depth)
            expanded += 1
            for neighbour in neighbours(state):
                name = neighbour if key is None else key(neighbour)
                if name not in parents:
                    parents[name] = state
                    if name in opposite:
                        there, back = (graph.trace(neighbour, tree) for tree in trees)
                        # Under a key the halves may meet as mirror images, so walk them afresh.
                        first, *names = map(graph.name, there + back[-2::-1])
                        return graph.path(graph.follow(ends[0][first], names), depth, expanded)
                    following.append(neighbour)
        levels[side] = following
    return None
