"""The towers of Hanoi on any number of pegs: a key that merges symmetric states.

Usage: python examples/hanoi.py [DISCS [PEGS]]
"""

import sys
from collections.abc import Hashable, Iterator
from itertools import permutations

from unriddle.engines.search import Labelled, Path, bfs

Pegs = tuple[tuple[int, ...], ...]  # the discs on each peg, from the bottom up


def moves(pegs: Pegs) -> Iterator[tuple[str, Pegs]]:
    for source, target in permutations(range(len(pegs)), 2):
        if pegs[source] and (not pegs[target] or pegs[source][-1] < pegs[target][-1]):
            after, disc = list(pegs), pegs[source][-1]
            after[source], after[target] = pegs[source][:-1], (*pegs[target], disc)
            yield f"disc {disc} from peg {source + 1} to peg {target + 1}", tuple(after)


def up_to_symmetry(pegs: Pegs) -> Hashable:
    """Only the last peg is special, so the order of the others does not matter."""
    return frozenset(pegs[:-1]), pegs[-1]


def move_tower(discs: int, pegs: int) -> Path[Pegs, int] | None:
    """Return the fewest moves that take a tower from the first peg to the last."""
    tower = tuple(range(discs, 0, -1))
    start = (tower, *[()] * (pegs - 1))
    return bfs(start, Labelled(moves), lambda state: state[-1] == tower, key=up_to_symmetry)


if __name__ == "__main__":
    discs = int(sys.argv[1]) if sys.argv[1:] else 3
    path = move_tower(discs, pegs=int(sys.argv[2]) if sys.argv[2:] else 3)
    if path is None:
        print("the tower cannot be moved")
    else:
        print(*path.actions or (), f"{path.cost} moves, {path.expanded} states expanded", sep="\n")
