"""Dijkstra's search from both ends."""

from heapq import heappop, heappush
from typing import Any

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
    bad_cost,
)

_Label = tuple[Any, int, Any, Any, Any]  # cost, order, name, state, and (last step's cost, label)


def bidirectional_dijkstra(
    start: AnyOf[State] | State,
    successors: CostedSuccessors[State, Cost],
    goal: AnyOf[State] | State,
    predecessors: CostedSuccessors[State, Cost],
    *,
    key: Key[State] = None,
    max_states: int | None = None,
    time_limit: float | None = None,
) -> Path[State, Cost] | None:
    """Return a cheapest path to `goal`, or None, by searching from both ends in turn.

    `predecessors(state)` gives each state one step before, with the cost of that step. Otherwise
    as `dijkstra` and `bidirectional_bfs` (Pohl, 1971).

    >>> roads = {"a": {"b": 2, "c": 9}, "b": {"a": 2, "c": 3}, "c": {"a": 9, "b": 3}}
    >>> drives = lambda town: roads[town].items()
    >>> bidirectional_dijkstra("a", drives, "c", drives)
    Path(states=['a', 'b', 'c'], actions=None, cost=5, expanded=2)
    """
    graph, budget = Graph(successors, key, costed=True), budget_of(max_states, time_limit)
    ends = graph.starts(start), graph.starts(goal)
    labels: list[dict[Any, _Label]] = [
        {
            name: (0, order, name, state, NO_PARENT)
            for order, (name, state) in enumerate(end.items())
        }
        for end in ends
    ]
    queues = [list(each.values()) for each in labels]
    meeting = next(
        ((labels[0][name], labels[1][name]) for name in ends[0] if name in ends[1]), None
    )
    best: Any = 0
    order, expanded, due = sum(map(len, ends)), 0, first_check(budget)
    while queues[0] and queues[1]:
        bound = queues[0][0][0] + queues[1][0][0]  # for any path that is not yet found
        if meeting and bound >= best:
            break
        backward = expanded & 1
        queue, ours, theirs = queues[backward], labels[backward], labels[not backward]
        cost, _, name, state, _ = label = heappop(queue)
        if ours[name] is not label:  # it was since reached more cheaply
            continue
        if expanded >= due:
            check(budget, expanded, bound)
        expanded += 1
        for neighbour, step in (predecessors if backward else successors)(state):
            if not step >= 0:
                here, there = (neighbour, state) if backward else (state, neighbour)
                raise bad_cost(here, there, step)
            name, paid = neighbour if key is None else key(neighbour), cost + step
            known = ours.get(name)
            if known is None or paid < known[0]:
                order += 1
                ours[name] = reached = paid, order, name, neighbour, (step, label)
                heappush(queue, reached)
                other = theirs.get(name)
                if other and (not meeting or paid + other[0] < best):
                    best = paid + other[0]
                    meeting = (other, reached) if backward else (reached, other)
    if not meeting:
        return None
    (there, _), (onward, steps) = map(_unwound, meeting)
    first, *names = there[::-1] + onward[1:]
    # Floats add up as in `dijkstra` only when they are added in the same order.
    cost = meeting[0][0]
    for step in steps:
        cost += step
    return graph.path(graph.follow(ends[0][first], names), cost, expanded)


def _unwound(label: _Label) -> tuple[list[Any], list[Any]]:
    """Return the names from a label back to its end, and the costs of the steps between them."""
    names, steps = [label[2]], []
    while label[4] is not NO_PARENT:
        step, label = label[4]
        names.append(label[2])
        steps.append(step)
    return names, steps
