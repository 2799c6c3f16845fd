"""Measure out an amount with unmarked jugs: breadth-first search, with named actions.

Usage: python examples/water_jugs.py [AMOUNT CAPACITY...]
"""

import sys
from collections.abc import Iterator, Sequence
from itertools import permutations

from unriddle.engines.search import Labelled, Path, bfs

Levels = tuple[int, ...]  # the water in each jug


def measure(amount: int, capacities: Sequence[int]) -> Path[Levels, int] | None:
    """Return the fewest fillings, emptyings and pourings that leave `amount` in a jug."""

    def moves(levels: Levels) -> Iterator[tuple[str, Levels]]:
        def changed(new: dict[int, int]) -> Levels:
            return tuple(new.get(jug, level) for jug, level in enumerate(levels))

        for jug, capacity in enumerate(capacities):
            yield f"fill the {capacity}", changed({jug: capacity})
            yield f"empty the {capacity}", changed({jug: 0})
        for source, target in permutations(range(len(levels)), 2):
            poured = min(levels[source], capacities[target] - levels[target])
            after = changed({source: levels[source] - poured, target: levels[target] + poured})
            yield f"pour the {capacities[source]} into the {capacities[target]}", after

    return bfs((0,) * len(capacities), Labelled(moves), lambda levels: amount in levels)


if __name__ == "__main__":
    amount, *capacities = map(int, sys.argv[1:] or (4, 3, 5))
    path = measure(amount, capacities)
    if path is None:
        print(f"{amount} cannot be measured")
    else:
        for action, levels in zip(path.actions or (), path.states[1:], strict=True):
            print(f"{action:<24}{levels}")
