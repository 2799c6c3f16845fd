"""The search engine against NetworkX, on seeded random graphs."""

import random
from fractions import Fraction
from itertools import pairwise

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

    def check(self, path):
        assert (path and path.cost) == self.best
        if path:
            assert path.states[0] in self.starts
            assert path.states[-1] in self.goals
            assert nx.path_weight(self.graph, path.states, "weight") == path.cost

    def all_paths(self):
        graph = self.graph.copy()
        graph.remove_edges_from(list(graph.out_edges(self.goals)))
        return sorted(
            path
            for start in set(self.starts)
            for path in nx.all_simple_paths(graph, start, set(self.goals))
            if nx.path_weight(graph, path, "weight") == self.best
        )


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
        for find, arguments, best in (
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

    def posed(of, costed):
        start = AnyOf([node, 1] for node in of.starts)
        return start, Labelled(lambda s: moves(of, s, costed)), lambda s: s[0] in of.goals

    key = {"key": lambda state: state[0]}
    costed, plain = posed(problem, True), posed(unit, False)
    goal = AnyOf([node, 2] for node in unit.goals)
    for of, path in [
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
