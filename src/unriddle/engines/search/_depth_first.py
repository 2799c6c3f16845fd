"""IDA*: depth-first probes under a rising bound, in memory for one path."""

from collections.abc import Callable, Iterator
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
    Test,
    bad_cost,
)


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
