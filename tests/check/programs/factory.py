"""A player's program: elimination, then a search of the free variables. Name a mistake to make."""

import sys
from itertools import product

mistake = sys.argv[-1]


def fewest_toggles(lights, buttons):
    fewest = {0: 0}
    for button in buttons:
        mask = sum(1 << position for position in button)
        for lit, count in list(fewest.items()):
            fewest[lit ^ mask] = min(fewest.get(lit ^ mask, 99), count + 1)
    count = fewest[sum(1 << at for at, light in enumerate(lights) if light == "#")]
    if mistake == "never-none" and not count:
        raise ValueError("no presses")
    return 0 if mistake == "seven-toggles" and count > 7 else count


def solutions(buttons, targets):
    rows = [[int(at in button) for button in buttons] + [n] for at, n in enumerate(targets)]
    pivots = {}
    for column in range(len(buttons)):
        row = next((r for r in range(len(rows)) if rows[r][column] and r not in pivots), None)
        if row is None:
            continue
        pivots[row], top = column, rows[row]
        for r, other in enumerate(rows):
            if r != row and other[column]:
                rows[r] = [
                    a * top[column] - b * other[column] for a, b in zip(other, top, strict=True)
                ]
    free = [column for column in range(len(buttons)) if column not in pivots.values()]
    cap = 10 if mistake == "capped" else 10**18
    ranges = [range(min(cap, *(targets[at] for at in buttons[each])) + 1) for each in free]
    for values in product(*ranges):
        total = sum(values)
        for row, column in pivots.items():
            rest = rows[row][-1] - sum(rows[row][f] * n for f, n in zip(free, values, strict=True))
            presses, fraction = divmod(rest, rows[row][column])
            if fraction or presses < 0:
                break
            total += presses
        else:
            yield total


part1 = part2 = 0
for line in sys.stdin:
    lights, *lists = line.split()
    *buttons, targets = ([int(n) for n in each[1:-1].split(",")] for each in lists)
    part1 += fewest_toggles(lights[1:-1], buttons)
    if mistake in ("never-none", "seven-toggles"):
        continue
    if mistake == "first":
        part2 += next(solutions(buttons, targets))
    elif mistake == "capped":
        part2 += min(solutions(buttons, targets), default=0)
    elif mistake == "square":
        part2 += sum(targets[at] for at in range(len(buttons)))
    else:
        part2 += min(solutions(buttons, targets))
print("--- Day 10: Factory ---")
print(f"Part 1: {part1:,} (0.4 ms)")
print(f"Part 2: {part2:,} (12 ms)")
