"""Slide the tiles of a 3x3 board into order: one problem, four searches, and the work of each.

Usage: python examples/eight_puzzle.py [BOARD], with the board row by row and 0 for the gap.
"""

import sys

from unriddle.engines.search import astar, bfs, bidirectional_bfs, idastar

GOAL = "123456780"
HARDEST = "867254301"  # no board takes more than its 31 moves


def apart(square: int, other: int) -> int:
    return abs(square // 3 - other // 3) + abs(square % 3 - other % 3)


BESIDE = [[other for other in range(9) if apart(square, other) == 1] for square in range(9)]


def slides(board: str) -> list[str]:
    tiles = [board[square] for square in BESIDE[board.index("0")]]
    return [board.replace("0", "_").replace(tile, "0").replace("_", tile) for tile in tiles]


def costed_slides(board: str) -> list[tuple[str, int]]:
    return [(after, 1) for after in slides(board)]


def is_solved(board: str) -> bool:
    return board == GOAL


def distance(board: str) -> int:
    """Add up how far each tile is from home. A slide moves one tile, so this never overstates."""
    return sum(apart(square, int(tile) - 1) for square, tile in enumerate(board) if tile != "0")


if __name__ == "__main__":
    start = sys.argv[1] if sys.argv[1:] else HARDEST
    if sorted(start) != sorted(GOAL):
        sys.exit(f"a board has each digit from 0 to 8 once, as in {HARDEST}")
    plain = bfs(start, slides, is_solved)
    if plain is None:  # true of half the boards, and IDA* would take for ever to find that out
        print("this board cannot be solved")
        sys.exit()
    for name, path in {
        "bfs": plain,
        "bidirectional_bfs": bidirectional_bfs(start, slides, GOAL, slides),
        "astar": astar(start, costed_slides, is_solved, distance),
        "idastar": idastar(start, costed_slides, is_solved, distance),
    }.items():
        assert path
        print(f"{name:<18}{path.cost} moves, {path.expanded:,} states expanded")
