"""Searches where steps have costs: the cheapest state is expanded next."""

from collections.abc import Callable, Iterator
from heapq import heapify, heappop, heappush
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
    Test,
    bad_cost,
)


def dijkstra(
    start: AnyOf[State] | State,
    successors: CostedSuccessors[State, Cost],
    is_goal: Test[State],
    *,
    key: Key[State] = None,
    max_states: int | None = None,
    time_limit: float | None = None,
) -> Path[State, Cost] | None:
    """Return a cheapest path to a goal, or None if there is none.

    `successors(state)` gives `(state, cost)` pairs. Costs may be int, float, Fraction or Decimal,
    and may be zero; a negative one raises ValueError. The package's docstring describes the
    options. Time is linear in the steps seen, plus a heap operation for each distinct total.

    >>> roads = {"a": {"b": 2, "c": 9}, "b": {"c": 3}, "c": {}}
    >>> dijkstra("a", lambda town: roads[town].items(), lambda town: town == "c")
    Path(states=['a', 'b', 'c'], actions=None, cost=5, expanded=2)
    """
    graph, parents = Graph(successors, key, costed=True), dict[Any, Any]()
    for state, cost in _by_cost(graph, start, is_goal, parents, budget_of(max_states, time_limit)):
        return graph.path(graph.trace(state, parents), cost, len(parents) - 1)
    return None


def dijkstra_reach(
    start: AnyOf[State] | State,
    successors: CostedSuccessors[State, Cost],
    *,
    key: Key[State] = None,
    max_states: int | None = None,
    time_limit: float | None = None,
) -> Iterator[tuple[State, Cost]]:
    """Yield each reachable state with its least cost, cheapest first. Lazy, as `bfs_reach` is.

    >>> roads = {"a": {"b": 2, "c": 9}, "b": {"c": 3}, "c": {}}
    >>> dict(dijkstra_reach("a", lambda town: roads[town].items()))
    {'a': 0, 'b': 2, 'c': 5}
    """
    graph = Graph(successors, key, costed=True)
    return _by_cost(graph, start, lambda _: True, {}, budget_of(max_states, time_limit))


def _by_cost(
    graph: Graph, start: Any, wanted: Test[Any], parents: dict[Any, Any], budget: Budget
) -> Iterator[tuple[Any, Any]]:
    """Yield the wanted states as their costs become final, filing every state in `parents`.

    States of equal cost share a bucket, and the heap holds only the distinct costs, so small
    whole costs need almost no heap work. Only the frontier's costs are kept.
    """
    successors, key = graph.successors, graph.key
    starts = graph.starts(start)
    frontier: dict[Any, Any] = dict.fromkeys(starts, 0)
    buckets: dict[Any, list[Any]] = {0: [(*pair, NO_PARENT) for pair in starts.items()]}
    costs = [0]
    expanded, due = 0, first_check(budget)
    while costs:
        cost = heappop(costs)
        for name, state, parent in buckets.pop(cost):
            if frontier.pop(name, None) is None:  # it was since reached more cheaply
                continue
            parents[name] = parent
            if wanted(state):
                yield state, cost
            if expanded >= due:
                check(budget, expanded, cost)
            expanded += 1
            for successor, step in successors(state):
                if not step >= 0:
                    raise bad_cost(state, successor, step)
                name = successor if key is None else key(successor)
                if name in parents:
                    continue
                paid = cost + step
                known = frontier.get(name)
                if known is None or paid < known:
                    frontier[name] = paid
                    if paid in buckets:
                        buckets[paid].append((name, successor, state))
                    else:
                        buckets[paid] = [(name, successor, state)]
                        heappush(costs, paid)


def astar(
    start: AnyOf[State] | State,
    successors: CostedSuccessors[State, Cost],
    is_goal: Test[State],
    estimate: Callable[[State], Any],
    *,
    key: Key[State] = None,
    max_states: int | None = None,
    time_limit: float | None = None,
) -> Path[State, Cost] | None:
    """Return a cheapest path to a goal, or None, guided by an estimate of the cost still to pay.

    The path is cheapest if `estimate` never overstates that cost. It need not be consistent: a
    state that is reached again more cheaply is expanded again. Of states that tie, the one that
    has come farthest goes first. Otherwise as `dijkstra` (Hart, Nilsson and Raphael, 1968).

    >>> astar(0, lambda n: [(n - 1, 1), (n + 1, 1)], lambda n: n == 3, lambda n: abs(3 - n))
    Path(states=[0, 1, 2, 3], actions=None, cost=3, expanded=3)
    """
    graph, budget = Graph(successors, key, costed=True), budget_of(max_states, time_limit)
    starts = graph.starts(start)
    costs: dict[Any, Any] = dict.fromkeys(starts, 0)
    # An entry links to its parent's entry, so a path stays whole when a state on it is reopened.
    queue: list[tuple[Any, Any, int, Any, State, Any]] = [
        (max(0, estimate(state)), 0, order, name, state, NO_PARENT)
        for order, (name, state) in enumerate(starts.items())
    ]
    heapify(queue)
    order, bound, expanded, due = len(queue), 0, 0, first_check(budget)
    while queue:
        total, negated, _, name, state, _ = entry = heappop(queue)
        cost = costs[name]
        if cost < -negated:
            continue
        if is_goal(state):
            return graph.path(_unlinked(entry), cost, expanded)
        if total > bound:
            bound = total
        if expanded >= due:
            check(budget, expanded, bound)
        expanded += 1
        for successor, step in successors(state):
            if not step >= 0:
                raise bad_cost(state, successor, step)
            name = successor if key is None else key(successor)
            paid = cost + step
            known = costs.get(name)
            if known is None or paid < known:
                costs[name] = paid
                order += 1
                left = estimate(successor)  # below zero at a goal, it would end the search early
                total = paid + left if left > 0 else paid
                heappush(queue, (total, -paid, order, name, successor, entry))
    return None


def _unlinked(entry: Any) -> list[Any]:
    states = []
    while entry is not NO_PARENT:
        *_, state, entry = entry
        states.append(state)
    return states[::-1]
