"""A player's program: search from each start. Name a mistake to make."""

import sys
from itertools import permutations

mistake = sys.argv[-1]


def path_from(start):
    paths, seen = [[start]], {start}
    while paths:
        path = paths.pop(-1 if mistake == "depth-first" else 0)
        if len(set(path[-1])) == 1:
            return path
        for taker, giver in permutations(range(3), 2):
            after = list(path[-1])
            after[giver] -= after[taker]
            after[taker] *= 2
            if after[giver] >= 0 and tuple(after) not in seen:
                seen.add(tuple(after))
                paths.append([*path, tuple(after)])
    return [start]


for line in sys.stdin:
    for state in path_from(tuple(map(int, line.split()))):
        print("".join(f" {basket:3}" for basket in state))
    print("=" * 12)
