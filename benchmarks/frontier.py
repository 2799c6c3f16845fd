"""Whole-frontier search beside `bfs` and `dijkstra`, nographs, SciPy and rustworkx.

Usage: python benchmarks/frontier.py [peers] [shapes] [memory]; all three by default.

SciPy and rustworkx need the graph first. It is built with NumPy, and that time is counted.
"""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import permutations
from typing import Any

import numpy as np
import search as scalar
from harness import duration, peak_memory, print_machine, print_table, ratio, side_by_side

from unriddle.engines.search import Packing, bfs, bfs_arrays, dijkstra, dijkstra_arrays

SIDE = scalar.SIDE
U = np.uint64
Race = tuple[Callable[[], Any], Callable[[], Any]]

# The 8-puzzle: four bits a square, and the gap's place above them.
TARGETS = [
    np.array([4 * (gap + by if gap + by in scalar.BESIDE[gap] else gap) for gap in range(9)], U)
    for by in (-3, -1, 1, 3)
]


def packed(board: scalar.Board) -> int:
    return sum(tile << 4 * square for square, tile in enumerate(board)) | board.index(0) << 38


def slides(boards: Any) -> Iterator[Any]:
    gap, tiles = boards >> U(36), boards & U(2**36 - 1)
    square = (boards >> U(38)).astype(np.intp)
    for targets in TARGETS:
        target = targets[square]
        tile = tiles >> target & U(15)
        yield tiles ^ tile << target ^ tile << gap | target << U(36)


def cell_graph(weights: Any) -> tuple[Any, Any]:
    """Return each cell's four neighbours, which are itself at an edge, and their weights."""
    cells = np.pad(np.arange(weights.size, dtype=U).reshape(weights.shape), 1, mode="edge")
    beside = np.stack([cells[2:, 1:-1], cells[:-2, 1:-1], cells[1:-1, 2:], cells[1:-1, :-2]])
    beside = beside.reshape(4, -1)
    return beside, weights.ravel()[beside]


def across_by_number(weights: Any) -> Any:
    """Number the cells row by row, inside a border that weighs -1."""
    padded, row = np.pad(weights, 1, constant_values=-1).ravel(), SIDE + 2
    offsets = np.array([[row], [-row], [1], [-1]])

    def walks(cells: Any) -> Any:
        cells = cells.view(np.int64)
        beside = cells + offsets
        costs = padded[beside]
        return zip(np.where(costs >= 0, beside, cells), np.abs(costs), strict=True)

    return dijkstra_arrays(row + 1, walks, lambda cells: cells == SIDE * (row + 1)).cost


def across_by_fields(weights: Any) -> Any:
    cell, padded = Packing(x=SIDE, y=SIDE), np.pad(weights, (0, 1))
    corner = cell.pack(x=SIDE - 1, y=SIDE - 1)

    def walks(cells: Any) -> Iterator[Any]:
        x, y = cell.unpack(cells)
        yield cell.replace(cells, x < SIDE - 1, x=x + 1), padded[x + 1, y]
        yield cell.replace(cells, x > 0, x=x - 1), padded[x - 1, y]
        yield cell.replace(cells, y < SIDE - 1, y=y + 1), padded[x, y + 1]
        yield cell.replace(cells, y > 0, y=y - 1), padded[x, y - 1]

    return dijkstra_arrays(0, walks, lambda cells: cells == corner).cost


def across_one_by_one(weights: list[list[Any]]) -> Any:
    def walks(cell: scalar.Cell) -> list[tuple[scalar.Cell, Any]]:
        x, y = cell
        near = (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)
        return [((i, j), weights[i][j]) for i, j in near if 0 <= i < SIDE and 0 <= j < SIDE]

    return dijkstra((0, 0), walks, scalar.CORNER.__eq__).cost


def board_graph() -> tuple[Any, Any, int, int]:
    """Return every board's four neighbours by number, unit costs, the start and the goal."""
    tiles = np.array(list(permutations(range(9))), U)
    boards = (tiles << np.arange(0, 36, 4, dtype=U)).sum(1) | tiles.argmin(1).astype(U) << U(38)
    boards.sort()
    beside = np.stack([boards.searchsorted(move) for move in slides(boards)])
    ends = boards.searchsorted(np.array([packed(scalar.HARDEST), packed(scalar.SOLVED)], U))
    return beside, np.ones(beside.shape), *ends.tolist()


def grid_graph() -> tuple[Any, Any, int, int]:
    return *cell_graph(WEIGHTS), 0, WEIGHTS.size - 1


def by_scipy(build: Callable[[], Any], weighted: bool) -> int:
    from scipy.sparse import csgraph, csr_array

    beside, costs, start, goal = build()
    rows = np.arange(0, beside.size + 1, 4)
    graph = csr_array((costs.T.astype(float).ravel(), beside.T.astype(np.int32).ravel(), rows))
    if weighted:
        return int(csgraph.dijkstra(graph, indices=start, return_predecessors=True)[0][goal])
    parents, moves = csgraph.breadth_first_order(graph, start)[1], 0
    while goal != start:
        goal, moves = parents[goal], moves + 1
    return moves


def by_rustworkx(build: Callable[[], Any]) -> int:
    import rustworkx

    beside, costs, start, goal = build()
    here = np.broadcast_to(np.arange(beside.shape[1]), beside.shape)
    edges = (each[beside != here].tolist() for each in (here, beside, costs))
    graph = rustworkx.PyDiGraph()
    graph.extend_from_weighted_edge_list(list(zip(*edges, strict=True)))
    nodes = list(rustworkx.dijkstra_shortest_paths(graph, start, goal, float)[goal])
    return int(sum(map(graph.get_edge_data, nodes, nodes[1:])))


WEIGHTS = np.array(scalar.WEIGHTS)
PEERS: dict[str, dict[str, Callable[[], Any]]] = {
    "31-move 8-puzzle": {
        "bfs": lambda: bfs(scalar.HARDEST, scalar.slides, scalar.SOLVED.__eq__).cost,
        "bfs_arrays": lambda: (
            bfs_arrays(packed(scalar.HARDEST), slides, U(packed(scalar.SOLVED)).__eq__).cost
        ),
        "nographs": scalar.their_bfs,
        "SciPy": partial(by_scipy, board_graph, False),
        "rustworkx": partial(by_rustworkx, board_graph),
    },
    "500x500 grid, weights 1-9": {
        "dijkstra": partial(across_one_by_one, scalar.WEIGHTS),
        "dijkstra_arrays": partial(across_by_number, WEIGHTS),
        "dijkstra_arrays with Packing": partial(across_by_fields, WEIGHTS),
        "nographs": scalar.their_dijkstra,
        "SciPy": partial(by_scipy, grid_graph, True),
        "rustworkx": partial(by_rustworkx, grid_graph),
    },
}


def peer_rows() -> Iterator[list[object]]:
    for problem, contenders in PEERS.items():
        timed = side_by_side(contenders, rounds=3)
        first = next(iter(timed.values()))
        for name, each in timed.items():
            assert each.result == first.result, f"{name}: {each.result} against {first.result}"
            yield [problem, name, duration(each.seconds), ratio(first.seconds / each.seconds)]


def grid_race(weights: Any) -> Race:
    return partial(across_one_by_one, weights.tolist()), partial(across_by_number, weights)


def same_moves(moves: Callable[[Any], Any], goal: int, costed: bool = False) -> Race:
    """Race on moves that read the same for a number and for an array."""
    one, many = (dijkstra, dijkstra_arrays) if costed else (bfs, bfs_arrays)
    return (
        lambda: one(0, moves, goal.__eq__).cost,
        lambda: many(0, moves, lambda states: states == goal).cost,
    )


def shape_rows() -> Iterator[list[object]]:
    dice, shape = np.random.default_rng(0), (SIDE, SIDE)
    flips = [1 << bit for bit in range(16)]
    many = [a | b for a in flips for b in flips if a <= b]
    priced = [(flip, int(dice.integers(1, 1000))) for flip in many[:: len(many) // 16] + flips]
    races = {
        "Grid, weights 0-1": grid_race(dice.integers(0, 2, shape)),
        "Grid, weights to 10^12": grid_race(dice.integers(0, 10**12, shape)),
        "Grid, floats over 6 orders of size": grid_race(10 ** dice.uniform(0, 6, shape)),
        "16 lights, 136 moves": same_moves(lambda s: [s ^ flip for flip in many], 2**16 - 1),
        "16 lights, 33 moves with costs": same_moves(
            lambda s: [(s ^ flip, cost) for flip, cost in priced], 2**16 - 1, costed=True
        ),
        "A chain: one state a level": same_moves(lambda s: [s + 1], 20_000),
    }
    for name, race in races.items():
        one, arrays = side_by_side(dict(enumerate(race)), rounds=3).values()
        assert one.result == arrays.result, f"{name}: {one.result} against {arrays.result}"
        times = duration(one.seconds), duration(arrays.seconds)
        yield [name, *times, ratio(one.seconds / arrays.seconds)]


def memory_rows() -> Iterator[list[object]]:
    """Visit every number below some size, in a graph whose frontier holds much of it."""
    setup = "from unriddle.engines.search import bfs_arrays, dijkstra_arrays\n"
    moves = "(s * 8 + i) % SIZE"
    costs = "(s * (2 * i + 77773) >> 5) % 1000"
    for name, move in (("bfs_arrays", moves), ("dijkstra_arrays", f"({moves}, {costs})")):
        run = f"{setup}{name}(0, lambda s: [{move} for i in range(8)], lambda s: s == SIZE)"
        idle = peak_memory(f"SIZE = 2\n{run}")
        sizes = [int(2e6 * 1.15**step) for step in range(5)]  # the table grows in jumps
        each = [(peak_memory(f"SIZE = {size}\n{run}") - idle) / size for size in sizes]
        yield [name, f"{min(each):.1f}", f"{max(each):.1f}"]


TABLES = {
    "peers": (["Problem", "Search", "Time", "Against the first"], peer_rows),
    "shapes": (["Problem", "One by one", "On arrays", "Ratio"], shape_rows),
    "memory": (["Search", "Fewest bytes a state", "Most"], memory_rows),
}

if __name__ == "__main__":
    print_machine()
    for table in sys.argv[1:] or TABLES:
        header, rows = TABLES[table]
        print_table(header, rows())
