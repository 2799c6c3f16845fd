"""What the search engine promises at its edges, for every function alike."""

import os
import subprocess
import sys
from decimal import Decimal
from itertools import islice
from math import comb

import pytest

from unriddle import LimitError
from unriddle.engines import search
from unriddle.engines.search import AnyOf, Labelled

COSTED = {
    "dijkstra": search.dijkstra,
    "astar": lambda *problem, **more: search.astar(*problem, lambda _: 0, **more),
    "idastar": lambda *problem, **more: search.idastar(*problem, lambda _: 0, **more),
    "k_shortest_paths": lambda *problem, **more: next(
        search.k_shortest_paths(*problem, **more), None
    ),
    "dijkstra_all": lambda *problem, **more: first(search.dijkstra_all(*problem, **more)),
}
each_costed = pytest.mark.parametrize("find", COSTED.values(), ids=COSTED)


def first(paths):
    return paths and next(iter(paths))


def at_unit_cost(find):
    def unit(start, successors, is_goal, **more):
        return find(start, lambda state: [(s, 1) for s in successors(state)], is_goal, **more)

    return unit


PLAIN = {
    "bfs": search.bfs,
    "dfs": search.dfs,
    "bfs_all": lambda *problem, **more: first(search.bfs_all(*problem, **more)),
} | {name: at_unit_cost(find) for name, find in COSTED.items()}
each_search = pytest.mark.parametrize("find", PLAIN.values(), ids=PLAIN)


def onward(number):
    return [number + 1]


def never(_):
    return False


@each_search
def test_the_start_may_be_the_goal(find):
    assert find(5, onward, lambda n: n == 5) == ([5], None, 0, 0)


@each_search
def test_no_starts_and_no_way(find):
    assert find(AnyOf([]), onward, never) is None
    assert find(0, lambda n: [(n + 1) % 4], never) is None


@each_search
def test_states_may_be_none_false_or_unorderable(find):
    a, b = object(), object()
    graph = {None: [a, b, 1j], a: [()], b: [()], 1j: [None], (): [0]}
    assert find(None, graph.get, lambda state: state == 0).states == [None, a, (), 0]


@each_search
def test_expanded_counts_the_calls(find):
    calls = []
    path = find(1, lambda n: calls.append(n) or [n + 1, 2 * n], lambda n: n == 21)
    assert path.expanded == len(calls)


@each_search
def test_the_limit_on_states_is_exact(find):
    needed = find(0, onward, lambda n: n == 9).expanded
    assert find(0, onward, lambda n: n == 9, max_states=needed).cost == 9
    with pytest.raises(LimitError, match="states expanded") as stop:
        find(0, onward, lambda n: n == 9, max_states=needed - 1)
    assert (stop.value.option, stop.value.partial.expanded) == ("max_states", needed - 1)


@each_search
def test_the_time_limit_ends_an_endless_search(find):
    with pytest.raises(LimitError, match="time limit") as stop:
        find(0, onward, never, time_limit=0.01)
    assert stop.value.option == "time_limit"


@each_search
@pytest.mark.parametrize("limit", [{"max_states": -1}, {"time_limit": float("nan")}])
def test_bad_limits_are_refused(find, limit):
    with pytest.raises(ValueError, match="at least 0"):
        find(0, onward, never, **limit)


@each_costed
@pytest.mark.parametrize("cost", [-1, float("nan")])
def test_a_bad_cost_is_an_error_even_on_a_step_back(find, cost):
    with pytest.raises(ValueError, match="from 1 to 0 costs"):
        find(0, lambda n: [(1, 5)] if n == 0 else [(0, cost)], never)


@each_costed
def test_zero_cost_cycles_end(find):
    assert find(0, lambda n: [((n + 1) % 3, 0), (n, 0)], never) is None


@each_costed
def test_the_action_is_that_of_the_cheapest_parallel_step(find):
    fares = [("taxi", Decimal("9.5")), ("bus", Decimal("1.2")), ("tram", Decimal("1.2"))]
    rides = Labelled(lambda stop: [(ride, (stop + 1, fare)) for ride, fare in fares])
    path = find(0, rides, lambda stop: stop == 2)
    assert (path.actions, path.cost) == (["bus", "bus"], Decimal("2.4"))


def test_astar_reopens_a_state_that_an_inconsistent_estimate_hid():
    roads = {"s": {"a": 1, "b": 3}, "a": {"b": 1}, "b": {"g": 3}}
    estimate = {"s": 0, "a": 4, "b": 0, "g": 0}.get
    path = search.astar("s", lambda town: roads[town].items(), "g".__eq__, estimate)
    assert path == (["s", "a", "b", "g"], None, 5, 4)


def test_long_paths_need_no_recursion():
    far = 20 * sys.getrecursionlimit()
    assert search.idastar(0, lambda n: [(n + 1, 1)], far.__eq__, lambda n: far - n).cost == far
    paths = search.bfs_all(0, onward, far.__eq__)
    assert (paths.count, len(first(paths).states)) == (1, far + 1)


def test_traversals_are_lazy_and_limited():
    for reach, steps in (
        (search.bfs_reach, onward),
        (search.dijkstra_reach, lambda n: [(n + 1, 1)]),
    ):
        assert list(islice(reach(0, steps, max_states=2), 3)) == [(0, 0), (1, 1), (2, 2)]
        with pytest.raises(LimitError):
            list(reach(0, steps, max_states=2))
        assert len(list(reach(0, steps, key=lambda n: n % 5))) == 5


def test_bidirectional_ends_when_either_side_is_exhausted():
    assert search.bidirectional_bfs(0, onward, -1, lambda _: []) is None
    assert search.bidirectional_bfs(0, lambda _: [], -1, onward) is None
    assert search.bidirectional_bfs(0, onward, 0, onward).states == [0]


def test_paths_are_counted_without_listing_them_despite_a_zero_cost_cycle():
    def steps(cell):
        if cell == "lay-by":
            return [((5, 5), 0)]
        x, y = cell
        return [((x + 1, y), 1), ((x, y + 1), 1), *[("lay-by", 0)] * (cell == (5, 5))]

    assert search.dijkstra_all((0, 0), steps, lambda cell: cell == (40, 40)).count == comb(80, 40)


def test_a_knot_of_zero_cost_cycles_is_listed_lazily_and_counted_within_limits():
    def steps(node):
        return [(other, 0) for other in range(30)] + [("end", 1)] * (node == 29)

    paths = search.dijkstra_all(0, steps, lambda node: node == "end", max_states=1000)
    assert len({tuple(path.states) for path in islice(paths, 50)}) == 50
    with pytest.raises(LimitError):
        _ = paths.count


def test_a_knot_that_leads_nowhere_does_not_hold_up_the_listing():
    def steps(node):
        if node == "start":
            return [(0, 1)]
        return [(other, 0) for other in range(30)] + [("end", 1)] * (node == 0)

    paths = search.dijkstra_all("start", steps, lambda node: node == "end")
    assert [path.states for path in paths] == [["start", 0, "end"]]


def test_ties_do_not_depend_on_hashing():
    script = """
from unriddle.engines import search
steps = lambda word: [(word + letter, 1) for letter in "abc"]
plain = lambda word: [after for after, _ in steps(word)]
done, key = lambda word: len(word) == 4, lambda word: "".join(sorted(word))
print(search.bfs("", plain, done), search.dijkstra("", steps, done, key=key))
print(search.astar("", steps, done, bool), list(search.dijkstra_all("", steps, done, key=key)))
"""
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "123"
    }
    assert len(outputs) == 1


@pytest.mark.parametrize(("k", "costs"), [(0, []), (1, [1]), (10**30, [1, 2])])
def test_k_may_be_any_whole_number(k, costs):
    paths = search.k_shortest_paths(0, lambda n: [(n + 1, 1), (2, 1)], lambda n: n == 2, k)
    assert [path.cost for path in paths] == costs
