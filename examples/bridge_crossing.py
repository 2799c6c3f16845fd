"""Get everyone over a bridge: at most two at a time, with the one torch, at the slower pace.

Usage: python examples/bridge_crossing.py [MINUTES...], with the time that each person takes.
"""

import sys
from collections.abc import Iterator
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from unriddle.engines.search import Labelled, Packing, dijkstra_arrays

MINUTES = [int(word) for word in sys.argv[1:]] or [1, 2, 5, 10]
EVERYONE = 2 ** len(MINUTES) - 1
BANKS = Packing(across=EVERYONE + 1, torch=2)  # a bit for each person, and the torch's side


def crossings(states: Any) -> Iterator[tuple[str, tuple[Any, int]]]:
    across, torch = BANKS.unpack(states)
    by_the_torch = np.where(torch, across, ~across)
    for one, other in combinations_with_replacement(range(len(MINUTES)), 2):
        party = 1 << one | 1 << other
        ready = by_the_torch & party == party
        after = BANKS.replace(states, ready, across=across ^ party, torch=1 - torch)
        times = [MINUTES[person] for person in sorted({one, other})]
        yield " and ".join(map(str, times)), (after, max(times))


if __name__ == "__main__":
    start, goal = BANKS.pack(across=0, torch=0), BANKS.pack(across=EVERYONE, torch=1)
    path = dijkstra_arrays(start, Labelled(crossings), lambda states: states == goal)
    assert path
    for trip, party in enumerate(path.actions or ()):
        print("back:" if trip % 2 else "over:", party)
    print(path.cost, "minutes")
