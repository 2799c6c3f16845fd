"""The cheapest paths in order, by Yen's method (1971) with Lawler's partition (1972).

The paths not yet given fall into families: those that begin with some states, and then go anywhere
but to some banned ones. Giving a family's best path splits the rest at each step of that path.

A path that costs less than R stays within R of the start. So the families are searched inside a
ball that grows only when its next path costs more than its radius, and the graph may be endless.
Costs to the goal inside the ball guide those searches, which then seldom stray from their answer.
"""

import sys
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count, islice
from typing import Any, NamedTuple

from unriddle._base.limits import Budget
from unriddle.engines.search._best_first import dijkstra_reach
from unriddle.engines.search._budget import budget_of, check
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

_ROOT = 0  # stands before the starts. The ball numbers its states from 1


def k_shortest_paths(
    start: AnyOf[State] | State,
    successors: CostedSuccessors[State, Cost],
    is_goal: Test[State],
    k: int | None = None,
    *,
    key: Key[State] = None,
    max_states: int | None = None,
    time_limit: float | None = None,
) -> Iterator[Path[State, Cost]]:
    """Yield the `k` cheapest paths, or all of them, cheapest first and each only when asked for.

    A path ends at the first goal it meets and never repeats a state; parallel steps count once, at
    their least cost. Each state is expanded once, however many paths there are, and only a
    little farther out than the next path needs. So the graph may be endless, as long as another
    path exists. Float costs that differ only by rounding may come in either order. Otherwise as
    `dijkstra`.

    >>> roads = {"a": {"b": 2, "c": 9}, "b": {"a": 2, "c": 3}, "c": {}}
    >>> paths = k_shortest_paths("a", lambda town: roads[town].items(), lambda town: town == "c", 5)
    >>> [(path.cost, path.states) for path in paths]
    [(5, ['a', 'b', 'c']), (9, ['a', 'c'])]
    """
    if k is not None and not (hasattr(k, "__index__") and k >= 0):
        raise ValueError(f"k must be None or a whole number from 0, not {k!r}")
    graph = Graph(successors, key, costed=True)
    ball = _Ball(graph, start, is_goal, budget_of(max_states, time_limit))
    return islice(_in_order(ball), k and min(k, sys.maxsize))


class _Family(NamedTuple):
    """The paths that follow `route` as far as its place `fork`, and then avoid `banned`."""

    route: list[int]
    fork: int
    paid: Any  # as far as the fork
    banned: frozenset[int]


class _Ball:
    """The states nearest the start, as a graph on their numbers."""

    def __init__(self, graph: Graph, start: Any, is_goal: Test[Any], budget: Budget) -> None:
        self._graph, self._is_goal, self._budget = graph, is_goal, budget
        self._clock = Budget(budget.time_limit)  # for the work that expands no state
        self._starts = graph.starts(start)
        self._states = [NO_PARENT, *self._starts.values()]
        self._numbers = {name: number for number, name in enumerate(self._starts, 1)}
        self.steps: dict[int, dict[int, Any]] = {_ROOT: dict.fromkeys(self._numbers.values(), 0)}
        self._before: dict[int, list[tuple[int, Any]]] = {}
        self._nearest = dijkstra_reach(_ROOT, self._expand)
        next(self._nearest)
        self.goals: dict[int, None] = {}
        self.left: dict[int, Any] = {}  # the cost to a goal, of the states that reach one
        self.radius: Any = 0  # no path that leaves the ball costs less; None if none leaves it
        self._expanded = 0

    def grow(self) -> None:
        """Take in states as far as the first goal, or else a quarter as many again."""
        first = not self.goals
        enough = self._expanded * 5 // 4 + 8
        if self._budget.max_states and self._expanded < self._budget.max_states:
            enough = min(enough, self._budget.max_states)
        for number, self.radius in self._nearest:  # noqa: B020
            if self._is_goal(self._states[number]):
                self.goals[number] = None
            if self.goals and (first or self._expanded >= enough):
                break
        else:
            self.radius = None
        self.left = {}
        for number, cost in dijkstra_reach(AnyOf(self.goals), lambda at: self._before.get(at, ())):
            self.left[number] = cost
            if not len(self.left) % 4096:
                self.check_time(0)

    def check_time(self, bound: Any) -> None:
        check(self._clock, self._expanded, bound)

    def path(self, route: list[int], cost: Any) -> Path[Any, Any]:
        first, *names = (self._graph.name(self._states[number]) for number in route[1:])
        states = self._graph.follow(self._starts[first], names)
        return self._graph.path(states, cost, self._expanded)

    def _expand(self, number: int) -> Any:
        if number != _ROOT and number not in self.goals:
            check(self._budget, self._expanded, self.radius)
            self._expanded += 1
            state, steps = self._states[number], self.steps.setdefault(number, {})
            for successor, cost in self._graph.successors(state):
                if not cost >= 0:
                    raise bad_cost(state, successor, cost)
                other = self._numbers.setdefault(self._graph.name(successor), len(self._states))
                if other == len(self._states):
                    self._states.append(successor)
                if other not in steps or cost < steps[other]:
                    steps[other] = cost
            for other, cost in steps.items():
                self._before.setdefault(other, []).append((number, cost))
        return self.steps.get(number, {}).items()


def _in_order(ball: _Ball) -> Iterator[Path[Any, Any]]:
    """A family is queued with a lower bound, and searched only if that comes to the front."""
    queue: list[tuple[Any, bool, int, _Family, list[int] | None]] = []
    stranded = [_Family([_ROOT], 0, 0, frozenset())]  # these have no path inside the ball
    order, given = count(), 0

    def enqueue(family: _Family) -> None:
        steps = ball.steps[family.route[family.fork]]
        onward = [other for other in steps if other in ball.left and other not in family.banned]
        if onward:
            bound = family.paid + min(steps[other] + ball.left[other] for other in onward)
            heappush(queue, (bound, True, next(order), family, None))
        else:
            stranded.append(family)

    while queue or ball.radius is not None:
        ball.check_time(given)
        if not queue or (ball.radius is not None and queue[0][0] > ball.radius):
            ball.grow()
            families, queue, stranded = [entry[3] for entry in queue] + stranded, [], []
            for family in families:
                enqueue(family)
            continue
        cost, _, _, family, route = heappop(queue)
        if route:
            yield ball.path(route, given := cost)
            paid, banned = family.paid, family.banned
            for fork in range(family.fork, len(route) - 1):
                enqueue(_Family(route, fork, paid, banned | {route[fork + 1]}))
                paid, banned = paid + ball.steps[route[fork]][route[fork + 1]], frozenset()
        elif best := _best_of(family, ball):
            heappush(queue, (best[0], False, next(order), family, best[1]))
        else:
            stranded.append(family)


def _best_of(family: _Family, ball: _Ball) -> tuple[Any, list[int]] | None:
    """Return the cost and the route of a family's cheapest path inside the ball, by A*."""
    *behind, fork = family.route[: family.fork + 1]
    parents: dict[int, int] = dict.fromkeys(behind, _ROOT)
    queue = [(family.paid, -family.paid, fork, _ROOT)]
    while queue:
        _, negated, number, parent = heappop(queue)
        if number in parents:
            continue
        parents[number], paid = parent, 0 - negated
        if number in ball.goals:
            back = [number]
            while back[-1] != fork:
                back.append(parents[back[-1]])
            return paid, behind + back[::-1]
        for other, step in ball.steps[number].items():
            banned = number == fork and other in family.banned
            if other in ball.left and other not in parents and not banned:
                heappush(queue, (paid + step + ball.left[other], -(paid + step), other, number))
    return None
