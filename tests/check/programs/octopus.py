"""A player's program for 10x10 grids that synchronise after step 100. Name a mistake to make."""

import sys

mistake = sys.argv[-1]
rows = sys.stdin.read().split()
energy = {complex(x, y): int(rows[y][x]) for x in range(10) for y in range(10)}
steps = [complex(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
around = {cell: [cell + d for d in steps if cell + d in energy] for cell in energy}


def step():
    for cell in energy:
        energy[cell] += 1
    flashing = [cell for cell in energy if energy[cell] > 9]
    for cell in flashing:
        for other in around[cell]:
            energy[other] += 1
            if energy[other] == 10 or (mistake == "twice" and energy[other] == 17):
                flashing.append(other)
    energy.update(dict.fromkeys(flashing, 0))
    return len(flashing)


print("Part 1:", sum(step() for _ in range(100)))
number = 101
while step() != 100 and (number < 1000 or mistake == "twice"):
    number += 1
print("Part 2:", number - (mistake == "early"))
