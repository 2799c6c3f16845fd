"""The search engine against NetworkX, on seeded random graphs."""

import random
from fractions import Fraction
from itertools import islice, pairwise

import networkx as nx
import pytest

from unriddle import LimitError
from unriddle.engines import search
from unriddle.engines.search import AnyOf, Labelled

SEEDS = range(300)
COSTS = {
    "small": lambda chance: chance.randint(1, 3),
    "often zero": lambda chance: chance.choice([0, 0, 1, 2]),
    "fractions": lambda chance: Fraction(chance.randint(0, 9), chance.randint(1, 4)),
    "floats": lambda chance: chance.randint(0, 400) / 64,  # their sums are exact
}
each_cost = pytest.mark.parametrize("costs", COSTS)


class Problem:
    """A random directed graph with loops, several starts and several goals."""

    def __init__(self, seed, costs=None):
        chance = random.Random(seed)
        size = chance.randint(1, 10)
        self.graph = nx.DiGraph()
        self.graph.add_nodes_from(range(size))
        for _ in range(chance.randint(0, 4 * size)):
            cost = COSTS[costs](chance) if costs else 1
            self.graph.add_edge(chance.randrange(size), chance.randrange(size), weight=cost)
        self.starts = chance.choices(range(size), k=chance.choice([1, 1, 1, 3]))
        self.goals = chance.choices(range(size), k=chance.choice([1, 1, 2]))
        self.start, self.is_goal = AnyOf(self.starts), self.goals.__contains__
        self.distances = nx.multi_source_dijkstra_path_length(self.graph, set(self.starts))
        self.best = min(
            (self.distances[g] for g in self.goals if g in self.distances), default=None
        )
        left = nx.multi_source_dijkstra_path_length(self.graph.reverse(), set(self.goals))
        # Admissible and seldom consistent: the truth, nothing, or less than nothing.
        self.estimate = {
            node: chance.choice([left.get(node, 99), left.get(node, 99), 0, -5])
            for node in self.graph
        }.get

    def steps(self, node):
        return [(other, edge["weight"]) for other, edge in self.graph[node].items()]

    def back_steps(self, node):
        return [(other, edge["weight"]) for other, edge in self.graph.pred[node].items()]

    def check(self, path):
        assert (path and path.cost) == self.best
        if path:
            assert path.states[0] in self.starts
            assert path.states[-1] in self.goals
            assert nx.path_weight(self.graph, path.states, "weight") == path.cost

    def simple_paths(self):
        """Every path that ends at its first goal and repeats no node, with its cost."""
        graph = self.graph.copy()
        graph.remove_edges_from(list(graph.out_edges(self.goals)))
        return sorted(
            (nx.path_weight(graph, path, "weight"), path)
            for start in set(self.starts)
            for path in nx.all_simple_paths(graph, start, set(self.goals))
        )

    def all_paths(self):
        return [path for cost, path in self.simple_paths() if cost == self.best]


def cheapest_of_k(*problem, **options):
    return next(search.k_shortest_paths(*problem, **options), None)


def test_fewest_steps():
    for problem in map(Problem, SEEDS):
        start, forward, back = problem.start, problem.graph.successors, problem.graph.predecessors
        problem.check(search.bfs(start, forward, problem.is_goal))
        problem.check(search.bidirectional_bfs(start, forward, AnyOf(problem.goals), back))


def test_fewest_steps_on_long_paths():
    for seed in range(30):
        graph = nx.gnm_random_graph(400, 800, seed=seed, directed=True)
        best = nx.single_source_shortest_path_length(graph, 0).get(1)
        path = search.bidirectional_bfs(0, graph.successors, 1, graph.predecessors)
        assert (path and path.cost) == best
        assert not path or (nx.is_path(graph, path.states) and len(path.states) == best + 1)


@each_cost
def test_cheapest(costs):
    for seed in SEEDS:
        problem = Problem(seed, costs)
        arguments = problem.start, problem.steps, problem.is_goal
        problem.check(search.dijkstra(*arguments))
        problem.check(search.astar(*arguments, problem.estimate))
        problem.check(search.idastar(*arguments, problem.estimate))
        ends = problem.start, problem.steps, AnyOf(problem.goals), problem.back_steps
        problem.check(search.bidirectional_dijkstra(*ends))


@each_cost
def test_k_shortest_paths_are_all_the_simple_paths_in_order(costs):
    for seed in SEEDS:
        problem = Problem(seed, costs)
        paths = list(search.k_shortest_paths(problem.start, problem.steps, problem.is_goal))
        assert sorted((path.cost, path.states) for path in paths) == problem.simple_paths()
        assert all(a.cost <= b.cost for a, b in pairwise(paths))


def test_cheapest_on_long_paths():
    for seed in range(20):
        graph, chance = nx.gnm_random_graph(300, 900, seed=seed, directed=True), random.Random(seed)
        weights = {edge: chance.randint(0, 9) for edge in graph.edges}
        nx.set_edge_attributes(graph, weights, "weight")
        problem = Problem(0)
        problem.graph = graph
        routes = nx.shortest_simple_paths(graph, 0, 1, "weight") if nx.has_path(graph, 0, 1) else ()
        costs = [nx.path_weight(graph, route, "weight") for route in islice(routes, 15)]
        paths = list(search.k_shortest_paths(0, problem.steps, (1).__eq__, 15))
        assert [path.cost for path in paths] == costs
        assert len({tuple(path.states) for path in paths}) == len(paths)
        path = search.bidirectional_dijkstra(0, problem.steps, 1, problem.back_steps)
        assert ([path.cost] if path else []) == costs[:1]
        for each in filter(None, [path, *paths]):
            assert nx.is_simple_path(graph, each.states)
            assert nx.path_weight(graph, each.states, "weight") == each.cost


def test_k_shortest_paths_in_an_endless_graph():
    def steps(n):
        return [(n + 1, 1), (2 * n, 1), (n + 1, 5)]

    paths = search.k_shortest_paths(2, steps, (8).__eq__, 4)
    assert [path.cost for path in paths] == [2, 3, 4, 5]
    paths = search.k_shortest_paths(2, steps, (8).__eq__, max_states=500)
    assert [path.cost for path in islice(paths, 5)] == [2, 3, 4, 5, 6]
    with pytest.raises(LimitError, match="500 states"):
        next(paths)
    with pytest.raises(ValueError, match="k must be"):
        search.k_shortest_paths(2, steps, (8).__eq__, -1)


def test_depth_first():
    for problem in map(Problem, SEEDS):
        graph = problem.graph.copy()
        graph.add_edges_from(("root", start) for start in problem.starts)
        routes = {"root": []}
        for parent, node in nx.dfs_edges(graph, "root"):
            routes[node] = [*routes[parent], node]
        del routes["root"]
        reached = search.dfs_reach(problem.start, graph.successors)
        assert list(reached) == [(node, len(route) - 1) for node, route in routes.items()]
        path = search.dfs(problem.start, graph.successors, problem.is_goal)
        assert (path and path.states) == routes.get(next(filter(problem.is_goal, routes), None))


@pytest.mark.parametrize("costs", [None, *COSTS])
def test_reach(costs):
    for seed in SEEDS:
        problem = Problem(seed, costs)
        if costs:
            reached = list(search.dijkstra_reach(problem.start, problem.steps))
        else:
            reached = list(search.bfs_reach(problem.start, problem.graph.successors))
        assert sorted(reached) == sorted(problem.distances.items())
        assert all(a[1] <= b[1] for a, b in pairwise(reached))


@pytest.mark.parametrize("costs", [None, *COSTS])
def test_all_paths(costs):
    for seed in SEEDS:
        problem = Problem(seed, costs)
        if costs:
            paths = search.dijkstra_all(problem.start, problem.steps, problem.is_goal)
        else:
            paths = search.bfs_all(problem.start, problem.graph.successors, problem.is_goal)
        expected = problem.all_paths()
        assert sorted(path.states for path in paths or ()) == expected
        assert (paths.count, paths.cost) == (len(expected), problem.best) if paths else not expected


@each_cost
def test_a_stopped_search_bounds_the_cost_truly(costs):
    stops = 0
    for seed in SEEDS:
        problem, unit = Problem(seed, costs), Problem(seed)
        costed = problem.start, problem.steps, problem.is_goal
        plain = unit.start, unit.graph.successors
        ends = problem.start, problem.steps, AnyOf(problem.goals), problem.back_steps
        for find, arguments, best in (
            (search.bidirectional_dijkstra, ends, problem.best),
            (cheapest_of_k, costed, problem.best),
            (search.dfs, (*plain, unit.is_goal), unit.best),
            (search.dijkstra, costed, problem.best),
            (search.dijkstra_all, costed, problem.best),
            (search.astar, (*costed, problem.estimate), problem.best),
            (search.idastar, (*costed, problem.estimate), problem.best),
            (search.bfs, (*plain, unit.is_goal), unit.best),
            (search.bfs_all, (*plain, unit.is_goal), unit.best),
            (search.bidirectional_bfs, (*plain, AnyOf(unit.goals), unit.graph.pred.get), unit.best),
        ):
            try:
                find(*arguments, max_states=1 + seed % 3)
            except LimitError as error:
                stops, progress = stops + 1, error.partial
                assert best is None or progress.lower_bound <= best
    assert stops > 100


def test_symmetric_copies_are_merged_and_paths_stay_real():
    """Each node has three copies, and each edge turns the copy by its own amount."""
    for seed in SEEDS:
        check_copies(Problem(seed, "often zero"), Problem(seed))


def check_copies(problem, unit):
    def moves(of, state, costed):
        node, copy = state
        for other, cost in of.steps(node):
            after = [other, (copy + node * other + 1) % 3]  # a list: only keys need be hashable
            yield (node, other), (after, cost) if costed else after

    def before(state):
        return [[other, 0] for other in unit.graph.pred[state[0]]]

    def costed_before(state):
        return [([other, 0], cost) for other, cost in problem.back_steps(state[0])]

    def posed(of, costed):
        start = AnyOf([node, 1] for node in of.starts)
        return start, Labelled(lambda s: moves(of, s, costed)), lambda s: s[0] in of.goals

    key = {"key": lambda state: state[0]}
    costed, plain = posed(problem, True), posed(unit, False)
    goal = AnyOf([node, 2] for node in unit.goals)
    ends = *costed[:2], AnyOf([node, 2] for node in problem.goals), costed_before
    for of, path in [
        (problem, search.bidirectional_dijkstra(*ends, **key)),
        (problem, cheapest_of_k(*costed, **key)),
        (problem, search.dijkstra(*costed, **key)),
        (problem, search.astar(*costed, lambda s: problem.estimate(s[0]), **key)),
        (problem, search.idastar(*costed, lambda s: problem.estimate(s[0]), **key)),
        *((problem, path) for path in search.dijkstra_all(*costed, **key) or [None]),
        (unit, search.bfs(*plain, **key)),
        (unit, search.bidirectional_bfs(*plain[:2], goal, before, **key)),
        *((unit, path) for path in search.bfs_all(*plain, **key) or [None]),
    ]:
        of.check(path and path._replace(states=[node for node, _ in path.states]))
        if path:
            assert path.states[0][1] == 1
            for action, (here, there) in zip(path.actions, pairwise(path.states), strict=True):
                assert (action, there) in moves(of, here, False)
