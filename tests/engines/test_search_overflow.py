"""A path through arithmetic that wrapped round 2^64 is refused, and a harmless wrap is not."""

import numpy as np
import pytest

from unriddle.engines.search import Labelled, bfs_arrays, dijkstra_arrays

TOP = 2**64 - 1
U = np.uint64
TABLE = np.array([1, 2, 3], U)


def in_place(n):
    n -= U(1)
    return [n]


def by_mask(n):
    moved = n.copy()
    moved[n < 9] -= U(2)
    return [moved]


def plain_arrays_only(n):
    assert type(n) is np.ndarray
    return [n + U(1)]


SEARCHES = {
    "bfs": bfs_arrays,
    "keyed": lambda *problem, **more: bfs_arrays(*problem, key=lambda n: n * U(3), **more),
    "labelled": lambda start, moves, is_goal, **more: bfs_arrays(
        start, Labelled(lambda n: enumerate(moves(n))), is_goal, **more
    ),
    "dijkstra": lambda start, moves, is_goal, **more: dijkstra_arrays(
        start, lambda n: [(move, 1) for move in moves(n)], is_goal, **more
    ),
}


@pytest.fixture(params=SEARCHES)
def search(request):
    def run(start, moves, goal):
        return SEARCHES[request.param](start, moves, lambda n: n == U(goal), max_states=10_000)

    return run


@pytest.mark.parametrize(
    ("start", "moves", "goal", "meant"),
    [
        (600, lambda n: [n - U(1)], TOP - 3, -1),
        (TOP - 1, lambda n: [n + U(1)], 2, 2**64),
        (1, lambda n: [n * U(2)], 0, 2**64),
        (1, lambda n: [n << U(32)], 0, 2**64),
        (2, lambda n: [n ** U(2)], 0, 2**64),
        (2, lambda n: [n * n], 0, 2**64),
        (2**63 + 1, lambda n: [(U(3) * n + U(1)) // U(2)], 2**62 + 2, 3 * 2**62 + 2),
        (2**40, lambda n: [n * n % U(7)], 0, 2**80 % 7),
        (0, lambda n: [np.where(n - U(1) >= 0, n - U(1), n)], TOP, -1),
        (0, lambda n: [(n.astype(np.int64) - 1).astype(U)], TOP, -1),
        (0, lambda n: [n - TABLE[n % U(3)]], TOP, -1),
        (0, lambda n: n - TABLE[:, None], TOP - 1, -2),
        (0, lambda n: np.stack([n + U(1), n - U(1)]), TOP, -1),
        (1, in_place, TOP, -1),
        (1, by_mask, TOP, -1),
    ],
)
def test_a_path_that_needs_a_wrap_is_refused(search, start, moves, goal, meant):
    with pytest.raises(ValueError, match=rf"wrapped round 2\^64.* without wrapping is {meant}\."):
        search(start, moves, goal)


@pytest.mark.parametrize(
    ("start", "moves", "states"),
    [
        (0, lambda n: [n - U(1), n + U(1)], [0, 1, 2]),  # the wrap is off the path
        (0, lambda n: [(n - U(1)) & U(TOP)], [0, TOP]),
        (0, lambda n: [n - U(1), n | U(TOP)], [0, TOP]),  # another move makes the same step
        (0, lambda n: [n - U(1) + U(3)], [0, 2]),
        (0, lambda n: [~n], [0, TOP]),
        (6, lambda n: [n ^ (n & -n)], [6, 4, 0]),
        (5, lambda n: [n + np.array([-2]).astype(U)], [5, 3, 1]),
        (0, lambda n: [np.where(n > 0, n - U(1), n + U(4))], [0, 4, 3]),
        (0, lambda n: [np.minimum(n - U(1), U(9))], [0, 9]),
        (2**63, lambda n: [(n * U(2) + U(1)) % U(2**32)], [2**63, 1, 3]),
        (0, plain_arrays_only, [0, 1]),
    ],
)
def test_a_harmless_wrap_is_no_error(search, start, moves, states):
    assert search(start, moves, states[-1]).states == states


def test_a_dearer_move_does_not_excuse_a_wrap():
    with pytest.raises(ValueError, match="wrapped round"):
        dijkstra_arrays(0, lambda n: [(n - U(1), 1), (n | U(TOP), 5)], lambda n: n == U(TOP))
