"""A player's program for a 10x10 floor and ends in order. Name a mistake to make."""

import sys

mistake = sys.argv[-1]
bricks = [[int(n) for n in line.replace("~", ",").split(",")] for line in sys.stdin]
if mistake != "unsorted":
    bricks.sort(key=lambda brick: brick[2])

tops = [[(0, None)] * 10 for _ in range(10)]
supports, causes = [], []  # for each brick: what it rests on, and whose removal brings it down
for index, (x1, y1, z1, x2, y2, z2) in enumerate(bricks):
    cells = [(x, y) for x in range(x1, x2 + 1) for y in range(y1, y2 + 1)]
    level = max(tops[x][y][0] for x, y in cells)
    under = {tops[x][y][1] for x, y in cells if level and tops[x][y][0] == level}
    for x, y in cells:
        tops[x][y] = level + 1 + z2 - z1, index
    chains = [causes[each] | 1 << each for each in under] or [0]
    common = chains[0]
    for chain in chains:
        common = common | chain if mistake == "any-support" else common & chain
    supports.append(under)
    causes.append(common)

print(len(bricks) - len({min(under) for under in supports if len(under) == 1}))
if mistake == "one-visit":  # looks at a brick once, perhaps before its other support has fallen
    above = [[] for _ in bricks]
    for index, under in enumerate(supports):
        for each in under:
            above[each].append(index)
    total = 0
    for first in range(len(bricks)):
        queue, seen, fallen = [first], set(), {first}
        for each in queue:
            for upper in set(above[each]) - seen:
                seen.add(upper)
                if supports[upper] <= fallen:
                    fallen.add(upper)
                    queue.append(upper)
        total += len(fallen) - 1
    print(total)
else:
    print(sum(each.bit_count() for each in causes))
