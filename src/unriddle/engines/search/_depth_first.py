"""Depth-first search, and IDA*: such probes under a rising bound, in memory for one path."""

from collections.abc import Callable, Iterator
from typing import Any

from unriddle._base.limits import Budget
from unriddle.engines.search._budget import budget_of, check, first_check
from unriddle.engines.search._problem import (
    NO_PARENT,
    AnyOf,
    Cost,
    CostedSuccessors,
    Graph,
    Key,
    Path,
    State,
    Successors,
    Test,
    bad_cost,
)


def dfs(
    start: AnyOf[State] | State,
    successors: Successors[State],
    is_goal: Test[State],
    *,
    key: Key[State] = None,
    max_states: int | None = None,
    time_limit: float | None = None,
) -> Path[State, int] | None:
    """Return some path to a goal, or None if there is none. It need not be a shortest one.

    It follows the first successor not yet seen, and backs up where there is none. No state is
    expanded twice, and it does not recurse. In an endless graph it may miss a goal for ever.

    >>> dfs(1, lambda n: (n + 1, 2 * n), lambda n: n == 4)
    Path(states=[1, 2, 3, 4], actions=None, cost=3, expanded=3)
    """
    graph, budget = Graph(successors, key, costed=False), budget_of(max_states, time_limit)
    trail: list[State] = []
    for expanded, (state, depth) in enumerate(_preorder(graph, start, budget)):
        trail[depth:] = [state]
        if is_goal(state):
            return graph.path(trail, depth, expanded)
    return None


def dfs_reach(
    start: AnyOf[State] | State,
    successors: Successors[State],
    *,
    key: Key[State] = None,
    max_states: int | None = None,
    time_limit: float | None = None,
) -> Iterator[tuple[State, int]]:
    """Yield each reachable state, lazily and in the order of `dfs`, with its depth in that search.

    >>> list(dfs_reach(1, lambda n: [2 * n, 2 * n + 1] if n < 3 else []))
    [(1, 0), (2, 1), (4, 2), (5, 2), (3, 1)]
    """
    graph = Graph(successors, key, costed=False)
    return _preorder(graph, start, budget_of(max_states, time_limit))


def _preorder(graph: Graph, start: Any, budget: Budget) -> Iterator[tuple[Any, int]]:
    successors, key = graph.successors, graph.key
    seen: set[Any] = set()
    stack: list[Iterator[Any]] = [iter(graph.starts(start).values())]
    expanded, due = 0, first_check(budget)
    while stack:
        for state in stack[-1]:
            name = state if key is None else key(state)
            if name not in seen:
                seen.add(name)
                yield state, len(stack) - 1
                if expanded >= due:
                    check(budget, expanded, 0)
                expanded += 1
                stack.append(iter(successors(state)))
                break
        else:
            stack.pop()


def idastar(
    start: AnyOf[State] | State,
    successors: CostedSuccessors[State, Cost],
    is_goal: Test[State],
    estimate: Callable[[State], Any],
    *,
    key: Key[State] = None,
    max_states: int | None = None,
    time_limit: float | None = None,
) -> Path[State, Cost] | None:
    """Return a cheapest path to a goal, or None, as `astar` does, but remember only one path.

    It expands a state once for every route to it in every probe, so it suits puzzles with few
    routes to a state and few distinct costs. Proving that there is no path tries every route.
    Paths may be of any length: it does not recurse (Korf, 1985).

    >>> idastar(0, lambda n: [(n - 1, 1), (n + 1, 1)], lambda n: n == 3, lambda n: abs(3 - n)).cost
    3
    """
    graph, budget = Graph(successors, key, costed=True), budget_of(max_states, time_limit)
    starts = [(state, 0) for state in graph.starts(start).values()]
    bound: Any = 0
    expanded, due = 0, first_check(budget)
    while bound is not None:
        next_bound = None
        trail: dict[Any, State] = {}  # the path in hand, by name and in order
        stack: list[tuple[Any, Any, Iterator[tuple[State, Any]]]] = [(NO_PARENT, 0, iter(starts))]
        while stack:
            parent, cost, untried = stack[-1]
            for state, step in untried:
                if not step >= 0:
                    raise bad_cost(parent, state, step)
                name = state if key is None else key(state)
                if name in trail:
                    continue
                paid, left = cost + step, estimate(state)
                total = paid + left if left > 0 else paid
                if total > bound:
                    if next_bound is None or total < next_bound:
                        next_bound = total
                    continue
                trail[name] = state
                if is_goal(state):
                    return graph.path(list(trail.values()), paid, expanded)
                if expanded >= due:
                    check(budget, expanded, bound)
                expanded += 1
                stack.append((state, paid, iter(successors(state))))
                break
            else:
                stack.pop()
                if trail:
                    trail.popitem()
        bound = next_bound
    return None
