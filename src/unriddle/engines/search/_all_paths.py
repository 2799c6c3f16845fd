"""Every shortest path. The search keeps each state's tying parents; paths are walks among those."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from heapq import heappop, heappush
from typing import Any, Generic

from unriddle._base.limits import Budget
from unriddle.engines.search._budget import budget_of, check, first_check
from unriddle.engines.search._problem import (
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

_Links = dict[Any, Collection[Any]]


class AllPaths(Generic[State, Cost]):
    """The shortest paths of a problem. Iterating makes them one at a time, and may be repeated.

    A path ends at the first goal it meets and never repeats a state. Paths differ in their
    states, or in their keys if there is a key, so parallel steps count once.
    `count` takes linear time, except that it must list the routes among cycles of zero cost. The
    search's limits apply afresh to that listing.

    Make one with `bfs_all` or `dijkstra_all`; the constructor is private.
    """

    cost: Cost
    expanded: int

    def __init__(
        self,
        graph: Graph,
        starts: dict[Any, State],
        goals: list[Any],
        parents: _Links,
        cost: Cost,
        expanded: int,
        budget: Budget,
    ) -> None:
        self.cost, self.expanded = cost, expanded
        self._graph, self._starts, self._goals, self._parents = graph, starts, goals, parents
        self._budget = budget

    def __repr__(self) -> str:
        return f"<all paths of cost {self.cost}>"

    def __iter__(self) -> Iterator[Path[State, Cost]]:
        for goal in self._goals:
            for trail in _trails(goal, self._useful_parents):
                if trail[-1] in self._starts:
                    states = self._graph.follow(self._starts[trail[-1]], trail[-2::-1])
                    yield self._graph.path(states, self.cost, self.expanded)

    @cached_property
    def count(self) -> int:
        """The number of paths, found in linear time without listing them.

        The routes within a knot of zero-cost cycles do have to be listed, and the search's limits
        apply afresh to that.
        """
        budget, listed = self._budget.renewed(), 0
        ways = Counter(self._goals)  # from a state to the goals, by its first step out of its knot
        total = 0
        for knot in self._knots:
            within = {name: [up for up in self._parents[name] if up in knot] for name in knot}
            through = Counter[Any]()
            for last in filter(ways.get, knot):
                for trail in _trails(last, lambda trail: within[trail[-1]]):  # noqa: B023 (used at once)
                    through[trail[-1]] += ways[last]
                    if len(trail) > 1:
                        check(budget, listed, self.cost)
                        listed += 1
            for name, number in through.items():
                total += number if name in self._starts else 0
                ways.update({up: number for up in self._parents[name] if up not in knot})
        return total

    def _useful_parents(self, trail: list[Any]) -> Iterable[Any]:
        """Return the parents from which a start can be reached without crossing the trail."""
        parents: Collection[Any] = self._parents[trail[-1]]
        knot = self._knot_of[trail[-1]]
        if len(knot) == 1:
            return parents
        free = knot.keys() - trail[-len(knot) :]

        def leads_out(parent: Any) -> bool:
            inside = _postorder(
                [parent], lambda name: free.intersection(self._parents[name]), set()
            )
            return any(
                name in self._starts or any(up not in knot for up in self._parents[name])
                for name in inside
            )

        return [up for up in parents if up not in knot or (up in free and leads_out(up))]

    @cached_property
    def _knots(self) -> list[dict[Any, None]]:
        """The strongly connected sets of states on the paths, from the goals back (Kosaraju)."""
        order = _postorder(self._goals, self._parents.__getitem__, set())
        children: dict[Any, list[Any]] = {name: [] for name in order}
        for name in order:
            for parent in self._parents[name]:
                children[parent].append(name)
        seen: set[Any] = set()
        knots = (_postorder([name], children.__getitem__, seen) for name in reversed(order))
        return [dict.fromkeys(knot) for knot in knots if knot]

    @cached_property
    def _knot_of(self) -> dict[Any, dict[Any, None]]:
        return {name: knot for knot in self._knots for name in knot}


def bfs_all(
    start: AnyOf[State] | State,
    successors: Successors[State],
    is_goal: Test[State],
    *,
    key: Key[State] = None,
    max_states: int | None = None,
    time_limit: float | None = None,
) -> AllPaths[State, int] | None:
    """Return all the paths with the fewest steps, or None. The arguments are those of `bfs`.

    >>> paths = bfs_all((0, 0), lambda p: [(p[0] + 1, p[1]), (p[0], p[1] + 1)], (30, 30).__eq__)
    >>> paths.cost, paths.count, next(iter(paths)).states[:3]
    (60, 118264581564861424, [(0, 0), (1, 0), (2, 0)])
    """
    graph = Graph(successors, key, costed=False)
    return _search(graph, start, is_goal, budget_of(max_states, time_limit))


def dijkstra_all(
    start: AnyOf[State] | State,
    successors: CostedSuccessors[State, Cost],
    is_goal: Test[State],
    *,
    key: Key[State] = None,
    max_states: int | None = None,
    time_limit: float | None = None,
) -> AllPaths[State, Cost] | None:
    """Return all the cheapest paths, or None. The arguments are those of `dijkstra`.

    Costs tie only if they are equal, so prefer int or Fraction to float.

    >>> roads = {"a": {"b": 2, "c": 5}, "b": {"c": 3}, "c": {}}
    >>> [path.states for path in dijkstra_all("a", lambda t: roads[t].items(), "c".__eq__)]
    [['a', 'c'], ['a', 'b', 'c']]
    """
    graph = Graph(successors, key, costed=True)
    return _search(graph, start, is_goal, budget_of(max_states, time_limit))


def _search(
    graph: Graph, start: Any, is_goal: Test[Any], budget: Budget
) -> AllPaths[Any, Any] | None:
    due, starts = first_check(budget), graph.starts(start)
    costs = dict[Any, Any].fromkeys(starts, 0)
    parents: dict[Any, Any] = {name: {} for name in starts}  # dicts, as sets that keep their order
    queue = [(0, order, *pair) for order, pair in enumerate(starts.items())]
    order, expanded = len(queue), 0
    goals: list[Any] = []
    while queue and not (goals and queue[0][0] > costs[goals[0]]):
        cost, _, here, state = heappop(queue)
        if cost > costs[here]:
            continue
        if is_goal(state):
            goals.append(here)
            continue
        if goals and not graph.costed:  # only a step of cost zero could still tie
            continue
        if expanded >= due:
            check(budget, expanded, cost)
        expanded += 1
        for each in graph.successors(state):
            successor, step = each if graph.costed else (each, 1)
            if not step >= 0:
                raise bad_cost(state, successor, step)
            name, paid = graph.name(successor), cost + step
            if name not in costs or paid < costs[name]:
                costs[name], parents[name] = paid, {here: None}
                order += 1
                heappush(queue, (paid, order, name, successor))
            elif paid == costs[name]:
                parents[name][here] = None
    if not goals:
        return None
    return AllPaths(graph, starts, goals, parents, costs[goals[0]], expanded, budget)


def _trails(root: Any, onward: Callable[[list[Any]], Iterable[Any]]) -> Iterator[list[Any]]:
    """Yield every walk from `root` that repeats nothing, as one list that keeps changing."""
    trail: list[Any] = []
    on_trail = set()
    stack: list[Iterator[Any]] = [iter([root])]
    while stack:
        for name in stack[-1]:
            if name not in on_trail:
                trail.append(name)
                on_trail.add(name)
                yield trail
                stack.append(iter(onward(trail)))
                break
        else:
            stack.pop()
            if trail:
                on_trail.remove(trail.pop())


def _postorder(
    roots: Iterable[Any], links: Callable[[Any], Iterable[Any]], seen: set[Any]
) -> list[Any]:
    """Return what the roots lead to and is not yet `seen`, each after all that it leads to."""
    finished = []
    stack: list[tuple[Any, Iterator[Any]]] = [(None, iter(roots))]
    while stack:
        for name in stack[-1][1]:
            if name not in seen:
                seen.add(name)
                stack.append((name, iter(links(name))))
                break
        else:
            finished.append(stack.pop()[0])
    return finished[:-1]
