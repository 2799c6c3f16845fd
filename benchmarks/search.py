"""The search engine beside nographs, on the same callbacks; then marbles at size.

Usage: python benchmarks/search.py
"""

import random
import statistics
import tracemalloc
from collections.abc import Callable
from functools import partial
from typing import Any

import nographs
from harness import duration, print_machine, print_table, ratio, side_by_side

import unriddle
from unriddle.engines import search

Board = tuple[int, ...]
Cell = tuple[int, int]

HARDEST, SOLVED = (8, 6, 7, 2, 5, 4, 3, 0, 1), (1, 2, 3, 4, 5, 6, 7, 8, 0)
BESIDE = [
    [other for other in range(9) if abs(gap // 3 - other // 3) + abs(gap % 3 - other % 3) == 1]
    for gap in range(9)
]
SIDE = 500
CORNER = (SIDE - 1, SIDE - 1)
_random = random.Random(0)
WEIGHTS = [[_random.randint(1, 9) for _ in range(SIDE)] for _ in range(SIDE)]


# nographs passes its traversal as a second argument. The default lets both call the same function.
def slides(board: Board, _: object = None) -> list[Board]:
    gap, boards = board.index(0), []
    for other in BESIDE[gap]:
        after = list(board)
        after[gap], after[other] = after[other], 0
        boards.append(tuple(after))
    return boards


def walks(cell: Cell, _: object = None) -> list[tuple[Cell, int]]:
    x, y = cell
    return [
        ((i, j), WEIGHTS[i][j])
        for i, j in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1))
        if 0 <= i < SIDE and 0 <= j < SIDE
    ]


def to_corner(cell: Cell, _: object = None) -> int:
    return 2 * (SIDE - 1) - cell[0] - cell[1]


def cost_of(find: Callable[..., Any], *arguments: object) -> int:
    return int(find(*arguments).cost)


def their_bfs() -> int:
    traversal = nographs.TraversalBreadthFirst(slides).start_from(HARDEST, build_paths=True)
    return len(traversal.paths[traversal.go_to(SOLVED)]) - 1


def their_bidirectional() -> int:
    both_ways = nographs.BSearchBreadthFirst((slides, slides))
    _, path = both_ways.start_from((HARDEST, SOLVED), build_path=True)
    return len(tuple(path)) - 1


def their_dijkstra() -> int:
    traversal = nographs.TraversalShortestPaths(walks).start_from((0, 0), build_paths=True)
    return weight_of(traversal.paths[traversal.go_to(CORNER)])


def their_astar() -> int:
    traversal = nographs.TraversalAStar(walks).start_from(to_corner, (0, 0), build_paths=True)
    return weight_of(traversal.paths[traversal.go_to(CORNER)])


def weight_of(cells: tuple[Cell, ...]) -> int:
    return sum(WEIGHTS[x][y] for x, y in cells[1:])


RACES = {
    "breadth-first, 31-move 8-puzzle": (
        partial(cost_of, search.bfs, HARDEST, slides, SOLVED.__eq__),
        their_bfs,
    ),
    "bidirectional, 31-move 8-puzzle": (
        partial(cost_of, search.bidirectional_bfs, HARDEST, slides, SOLVED, slides),
        their_bidirectional,
    ),
    "Dijkstra, 500x500, weights 1-9": (
        partial(cost_of, search.dijkstra, (0, 0), walks, CORNER.__eq__),
        their_dijkstra,
    ),
    "A*, 500x500, weights 1-9": (
        partial(cost_of, search.astar, (0, 0), walks, CORNER.__eq__, to_corner),
        their_astar,
    ),
}


def peak_allocated(run: Callable[[], object]) -> str:
    tracemalloc.start()
    run()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return f"{peak / 1e6:.1f} MB"


def engine_row(name: str) -> list[object]:
    contenders = dict(zip(("ours", "theirs"), RACES[name], strict=True))
    ours, theirs = side_by_side(contenders, rounds=15).values()
    assert ours.result == theirs.result, f"{name}: {ours.result} against {theirs.result}"
    times = [duration(ours.seconds), duration(theirs.seconds), ratio(theirs.seconds / ours.seconds)]
    return [name, ours.result, *times, *map(peak_allocated, RACES[name])]


def random_starts(total: int, count: int) -> str:
    chance = random.Random(total)
    lines = []
    for _ in range(count):
        low, high = sorted(chance.randrange(1, total) for _ in range(2))
        lines.append(f"{low} {high - low} {total - high}")
    return "\n".join(lines)


def marbles_row(name: str, text: str) -> list[object]:
    [timed] = side_by_side({name: partial(unriddle.solve, "marbles", text)}, rounds=3).values()
    cases = timed.result.cases
    expanded = [case.expanded for case in cases if case.status == "solved"]
    spread = f"{statistics.median(expanded):,.0f}", f"{max(expanded):,}"
    return [name, len(cases), len(expanded), *spread, duration(timed.seconds / len(cases))]


def main() -> None:
    print_machine()
    print_table(
        ["Search", "Cost", "unriddle", "nographs", "Speed-up", "Our memory", "Their memory"],
        map(engine_row, RACES),
    )
    files = {
        "sum 48": random_starts(48, 100),
        "sum 3*2^58": random_starts(3 * 2**58, 1000),
        "sum 3*2^1000": random_starts(3 * 2**1000, 20),
        "1 1 3*2^58-2": f"1 1 {3 * 2**58 - 2}",
    }
    print_table(
        ["Marbles", "Cases", "Possible", "Median expansions", "Most", "Time a case"],
        (marbles_row(*each) for each in files.items()),
    )


if __name__ == "__main__":
    main()
