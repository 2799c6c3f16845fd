"""An input's shape is learnt, so that cuts leave no padding, and leave it valid.

Each format has a reader here, written apart from the cutter, that refuses any invalid input.
"""

from collections import Counter
from itertools import pairwise
from random import Random

import networkx
import pytest

from unriddle._stress.constraints import Constraints
from unriddle._stress.cutting import Cutter
from unriddle._stress.shape import rows_of, shapes


def lines(*rows):
    return "".join(" ".join(map(str, row)) + "\n" for row in rows)


def numbers(text):
    return [list(map(int, line.split())) for line in text.splitlines()]


def values(dice, count):
    return [dice.randint(1, 10**9) for _ in range(count)]


def make_cases(dice):
    sizes = [dice.randint(1, 9) for _ in range(200)]
    return lines([200], *(row for n in sizes for row in ([n], values(dice, n), values(dice, n))))


def cases_fail(text):
    (count,), *rows = numbers(text)
    assert len(rows) == 3 * count > 0
    cases = [rows[at : at + 3] for at in range(0, len(rows), 3)]
    assert all(n == len(a) == len(b) > 0 and min(a + b) > 0 for (n,), a, b in cases)
    return any(x > 9 * 10**8 > 10**8 > y for _, a, b in cases for x, y in zip(a, b, strict=True))


def make_queries(dice):
    def query():
        if dice.random() < 0.5:
            return [1, dice.randint(1, 300), *values(dice, 1)]
        return [2, *sorted(dice.sample(range(1, 301), 2))]

    return lines([300, 300], values(dice, 300), *(query() for _ in range(300)))


def queries_fail(text):
    (n, q), array, *queries = numbers(text)
    assert (len(array), len(queries)) == (n, q)
    changed, fails = set(), False
    for kind, a, b in queries:
        assert (kind == 1 and 1 <= a <= n and b > 0) or (kind == 2 and 1 <= a < b <= n)
        fails |= kind == 2 and b in changed
        changed |= {a} if kind == 1 else set()
    return fails


def make_graph(dice):
    edges = {(dice.randint(1, v - 1), v) for v in range(2, 201)}
    edges |= {tuple(sorted(dice.sample(range(1, 201), 2))) for _ in range(60)}
    return lines([200, len(edges)], *([*edge, *values(dice, 1)] for edge in sorted(edges)))


def graph_fails(text):
    (n, m), *edges = numbers(text)
    graph = networkx.Graph(edge[:2] for edge in edges)
    graph.add_nodes_from(range(1, n + 1))
    assert (len(graph), len(edges), len(graph.edges)) == (n, m, m)
    assert networkx.is_connected(graph)
    assert not networkx.number_of_selfloops(graph)
    return m >= n


def make_parents(dice):
    parents = [dice.randrange(v) for v in range(1, 200)]
    return lines([200, 50], parents, *(dice.sample(range(200), 2) for _ in range(50)))


def parents_fail(text):
    (n, q), parents, *queries = numbers(text)
    assert (len(parents), len(queries)) == (n - 1, q)
    assert all(0 <= parent <= at for at, parent in enumerate(parents))
    assert all(0 <= u < n and 0 <= v < n and u != v for u, v in queries)
    return any(u and parents[u - 1] for u, _ in queries)


def make_permutation(dice):
    return lines([500], dice.sample(range(1, 501), 500))


def permutation_fails(text):
    (n,), order = numbers(text)
    assert sorted(order) == list(range(1, n + 1))
    return any(a > b > c for (a, b), c in zip(pairwise(order), order[2:], strict=False))


def make_maze(dice):
    cells = dice.choices(".#", k=30 * 40)
    cells[dice.randrange(len(cells))] = "S"
    return lines([30, 40], *(["".join(cells[at : at + 40])] for at in range(0, len(cells), 40)))


def maze_fails(text):
    header, *rows = text.splitlines()
    height, width = map(int, header.split())
    assert list(map(len, rows)) == [width] * height
    assert text.count("S") == 1
    return "##" in text


def make_lists(dice):
    sizes = [dice.randint(1, 12) for _ in range(40)]
    return lines([40], *([size, *sorted(values(dice, size))] for size in sizes))


def lists_fail(text):
    (n,), *rows = numbers(text)
    assert len(rows) == n
    assert all(size == len(items) and items == sorted(items) for size, *items in rows)
    return any(len(row) > 2 and row[-1] > 10 * row[1] for row in rows)


def make_until_zero(dice):
    sizes = [dice.randint(1, 6) for _ in range(30)]
    return lines(*(row for n in sizes for row in [[n], *(values(dice, 2) for _ in range(n))]), [0])


def until_zero_fails(text):
    rows, fails = iter(numbers(text)), False
    while (header := next(rows)) != [0]:
        (n,) = header
        points = [next(rows) for _ in range(n)]
        assert set(map(len, points)) == {2}
        fails |= n > 1 and any(x > y for x, y in points)
    assert not list(rows)
    return fails


def make_points(dice):
    return lines([300], *([dice.randint(-99, 99), dice.randint(-99, 99)] for _ in range(300)))


def points_fail(text):
    """As when a sort is stable up to 16 items, and a fault needs two that tie out of order."""
    (n,), *points = numbers(text)
    assert len(points) == n > 0
    first, second = numbers(make_points(Random(0)))[100:201:100]
    if first not in points or second not in points:
        return False
    return n > 16 or points.index(second) < points.index(first)


def make_string(dice):
    return lines([2_000, 3], ["".join(dice.choices("01", k=2_000))])


def string_fails(text):
    n, k, word = text.split()
    assert int(k) <= int(n) == len(word)
    return Counter(word)["1"] >= 4


def make_array(dice):
    return lines([2_000], [dice.randint(1, 1_900) for _ in range(1_999)] + [1_777])


def array_fails(text):
    """Its values and its length have the same limit, but neither bounds the other."""
    (n,), array = numbers(text)
    assert len(array) == n
    return 1_777 in array


def make_updates(dice):
    queries = ([1, dice.randint(1, 99), 5][: dice.randint(2, 3)] for _ in range(99))
    return lines([99, 99], values(dice, 99), *([len(each), *each[1:]] for each in queries))


def updates_fail(text):
    """With n = q, the array and the queries together are also n + 1 lines."""
    (n, q), array, *queries = numbers(text)
    assert (len(array), len(queries)) == (n, q)
    assert all(len(query) == query[0] and 1 <= query[1] <= n for query in queries)
    return any(query[0] == 2 for query in queries)


def make_route(dice):
    edges = {tuple(dice.sample(range(120), 2)) for _ in range(900)}
    return lines([120, len(edges), *dice.sample(range(120), 2)], *sorted(edges))


def route_fails(text):
    (n, m, start, goal), *edges = numbers(text)
    graph = networkx.DiGraph(edges)
    graph.add_nodes_from([*range(n), start, goal])
    assert (len(graph), len(edges), len(graph.edges)) == (n, m, m)
    assert start != goal
    return networkx.has_path(graph, start, goal)


FORMATS = {
    "route": (make_route, route_fails, 8),
    "array": (make_array, array_fails, 2),
    "updates": (make_updates, updates_fail, 6),
    "cases": (make_cases, cases_fail, 4),
    "queries": (make_queries, queries_fail, 11),
    "graph": (make_graph, graph_fails, 11),
    "parents": (make_parents, parents_fail, 7),
    "permutation": (make_permutation, permutation_fails, 4),
    "maze": (make_maze, maze_fails, 5),
    "lists": (make_lists, lists_fail, 4),
    "until zero": (make_until_zero, until_zero_fails, 6),
    "points": (make_points, points_fail, 5),
    "string": (make_string, string_fails, 3),
}


@pytest.mark.parametrize("validated", [False, True], ids=["inferred", "validated"])
@pytest.mark.parametrize("name", FORMATS)
def test_only_what_the_fault_needs_is_left(name, validated):
    make, is_failing, most_words = FORMATS[name]

    def fails(data, is_valid):
        try:
            return is_valid() and is_failing(data.decode())
        except (AssertionError, ValueError, StopIteration, networkx.NetworkXException):
            if validated:
                return False
            raise

    examples = [rows_of(make(Random(seed)).encode()) for seed in range(3)]
    shape = next(shapes(examples))
    rules = Constraints(shape, [case for rows in examples for case in shape.read(rows)])
    cutter = Cutter(rules, shape.read(examples[0]), fails, validated, answers=1)
    cutter.cut(values=True, until=40)
    text = shape.write(cutter.cases).decode()
    assert is_failing(text)
    assert len(text.split()) <= most_words, text
