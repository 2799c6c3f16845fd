"""Both parts by elimination, with the standard library only.

A machine is a system of equations: a row per counter and a column per button. Part 1 solves it
modulo 2. For part 2, row reduction leaves a few buttons free, and fixes the others by them.
"""

from collections.abc import Sequence
from math import lcm
from operator import mul

from unriddle._base.limits import Budget
from unriddle.engines.linear._budgeted import eliminate, lightest, parities
from unriddle.engines.radix import count_up
from unriddle.puzzles.factory._parse import Machine

Presses = tuple[int, ...]  # a count for each button


def matrix(machine: Machine) -> list[list[int]]:
    """Return a row per counter, with a 1 for each button that acts on it."""
    rows = [[0] * len(machine.buttons) for _ in machine.targets]
    for column, button in enumerate(machine.buttons):
        for counter in button:
            rows[counter][column] = 1
    return rows


def masks(machine: Machine) -> list[int]:
    """Return each button with a bit for each of its positions."""
    return [sum(1 << position for position in button) for button in machine.buttons]


def fewest_toggles(machine: Machine, budget: Budget) -> Presses:
    """Return the presses for part 1, or raise Infeasible."""
    return lightest(masks(machine), parities(machine.lights or ()), budget).x


def by_rref(machine: Machine, budget: Budget) -> Presses | None:
    """Try every value of the free buttons. None of them can pass its lowest counter."""
    count = len(machine.buttons)
    augmented = [[*row, t] for row, t in zip(matrix(machine), machine.targets, strict=True)]
    echelon = eliminate(augmented, budget)
    if count in echelon.pivots:
        return None
    most = [min((machine.targets[at] for at in button), default=0) for button in machine.buttons]
    free = sorted(echelon.free[:-1], key=most.__getitem__)

    # Each button's presses, times `scale`, as a constant and a multiple of each free button.
    scale = lcm(*{entry.denominator for row in echelon.matrix for entry in row})
    forms = {button: [0] + [scale * (button == other) for other in free] for button in free}
    for button, row in zip(echelon.pivots, echelon.matrix, strict=False):
        budget.check()
        forms[button] = [int(row[-1] * scale)] + [int(-row[other] * scale) for other in free]
    ordered = [forms[button] for button in range(count)]
    slopes = [form[-1] if free else 0 for form in ordered]

    best = None
    for values in count_up(most[button] for button in free[:-1]):
        starts = [sum(map(mul, form, (1, *values))) for form in ordered]
        presses = _best_on_line(starts, slopes, most[free[-1]] if free else 0, scale, budget)
        if presses is not None and (best is None or sum(presses) < sum(best)):
            best = presses
    return best


def _best_on_line(
    starts: Sequence[int], slopes: Sequence[int], high: int, scale: int, budget: Budget
) -> Presses | None:
    """Choose the last free button: from the cheap end of the range where no press is negative."""
    budget.work += 1
    budget.check()
    low, lines = 0, list(zip(starts, slopes, strict=True))
    for start, slope in lines:
        if slope > 0:
            low = max(low, -(start // slope))
        elif slope < 0:
            high = min(high, start // -slope)
        elif start < 0:
            return None
    values = range(low, high + 1) if sum(slopes) >= 0 else range(high, low - 1, -1)
    for value in values[:scale]:  # the remainders repeat from there
        budget.work += 1
        budget.check()
        if all((start + slope * value) % scale == 0 for start, slope in lines):
            return tuple((start + slope * value) // scale for start, slope in lines)
    return None
