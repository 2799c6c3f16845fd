"""Small seeded models that mislead floating point, and their answers by brute force.

Every integer point is tried, and Fourier-Motzkin elimination settles the continuous variables.
None of it uses the package.
"""

from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from math import inf
from random import Random

WINDOW = 4  # how far an integer without a bound is tried


@dataclass
class Case:
    """Minimise, or with `sense` -1 maximise. A row is (weights, lower, upper)."""

    whole: list
    bounds: list
    costs: list
    sense: int
    rows: list = field(default_factory=list)

    def is_boxed(self):
        pairs = zip(self.whole, self.bounds, strict=True)
        return all(None not in bounds for whole, bounds in pairs if whole)


def dot(weights, values):
    return sum(weight * value for weight, value in zip(weights, values, strict=True))


def _around_a_point(dice, open_integers=False):
    size = dice.randint(1, 4)
    share = dice.choice([0, 0.5, 1, 1])
    whole = [at > 2 or dice.random() < share for at in range(size)]
    point = [dice.randint(-2, 2) if w else Fraction(dice.randint(-9, 9), 3) for w in whole]
    bounds = []
    for integer, value in zip(whole, point, strict=True):
        missing = [None] * (open_integers or not integer)
        below, above = (dice.choice([0, 1, 2, *missing]) for _ in "ba")
        bounds.append((_moved(value, below, -1), _moved(value, above, 1)))
    costs = [dice.randint(-5, 5) for _ in whole]
    return Case(whole, bounds, costs, dice.choice([1, -1])), point


def _moved(value, distance, sign):
    return None if distance is None else value + sign * distance


def _add_rows(case, dice, point, count, gaps, largest=7):
    """Add rows whose sides stand off the point by one of the gaps. A negative one cuts it off."""
    for _ in range(count):
        weights = [dice.randint(-largest, largest) for _ in point]
        value = dot(weights, point)
        lower, upper = value - dice.choice(gaps), value + dice.choice(gaps)
        sides = dice.choice([(lower, None), (None, upper)] * 2 + [(lower, upper), (upper, upper)])
        case.rows.append((weights, *sides))


def badly_scaled(dice):
    case, point = _around_a_point(dice)
    _add_rows(case, dice, point, dice.randint(1, 4), [0, 1, 3, 8, -1])
    for at, whole in enumerate(case.whole):
        unit = 1 if whole else Fraction(10) ** dice.randint(-12, 12)
        shift = dice.choice([0, 0, 10**9, -(10**17)])  # each x becomes unit * x + shift
        case.bounds[at] = tuple(s if s is None else unit * s + shift for s in case.bounds[at])
        case.costs[at] *= Fraction(10) ** dice.choice([0, 0, -12, 15]) / unit
        for index, (weights, *sides) in enumerate(case.rows):
            weights[at] /= Fraction(unit)
            case.rows[index] = weights, *(_moved(weights[at] * shift, s, 1) for s in sides)
    for index, (weights, *sides) in enumerate(case.rows):
        scale = Fraction(10) ** dice.choice([-30, -12, -7, 0, 9, 16, 25, 400])
        sides = (side and side * scale for side in sides)
        case.rows[index] = [weight * scale for weight in weights], *sides
    return case


def degenerate(dice):
    case, point = _around_a_point(dice)
    _add_rows(case, dice, point, dice.randint(2, 5), [0, 0, 0, 1], largest=2)
    case.rows.append(dice.choice(case.rows))
    case.costs = dice.choice([case.costs, case.rows[0][0], [0] * len(point)])
    return case


def by_a_hair(dice):
    case, point = _around_a_point(dice)
    hair = Fraction(1, 10 ** dice.choice([6, 7, 9, 12, 15, 17, 30]))
    _add_rows(case, dice, point, dice.randint(1, 3), [0, hair, -hair, 2], dice.choice([7, 10**9]))
    tilted = [weight + dice.choice([0, 0, hair, -hair]) for weight in case.rows[0][0]]
    case.rows.append((tilted, dot(tilted, point) + dice.choice([0, hair, -hair]), None))
    case.costs = dice.choice([case.costs, [1 + dice.randint(-2, 2) * hair for _ in point]])
    return case


def open_ended(dice):
    case, point = _around_a_point(dice, open_integers=True)
    case.bounds = [tuple(dice.choice([side, None]) for side in pair) for pair in case.bounds]
    _add_rows(case, dice, point, dice.randint(0, 3), [0, Fraction(1, 3), 2, Fraction(-1, 2)], 4)
    case.costs = [cost * dice.choice([1, 1, 0, Fraction(1, 10**12)]) for cost in case.costs]
    return case


KINDS = [badly_scaled, degenerate, by_a_hair, open_ended]


def seeded(kind, seed):
    return kind(Random(seed))


def optima(case, rows=None):
    """Return the least `sense * cost` of each integer point that has a solution, or -inf."""
    size = len(case.whole)
    units = [[int(at == other) for other in range(size)] for at in range(size)]
    limits = [(unit, *bounds) for unit, bounds in zip(units, case.bounds, strict=True)]
    # Each is weights . x + share * t <= side, where t is at least the cost.
    halves = {(*(case.sense * cost for cost in case.costs), -1, 0)}
    for weights, lower, upper in [*limits, *(case.rows if rows is None else rows)]:
        for sign, side in ((-1, lower), (1, upper)):
            if side is not None:
                halves.add((*(sign * weight for weight in weights), 0, sign * side))
    for at in range(size):
        if not case.whole[at]:
            halves = _without(at, halves)
    found = {}
    for point in product(*map(_candidates, case.whole, case.bounds)):
        least = -inf
        for *weights, share, side in halves:
            excess = dot(weights, point) - side
            if share:
                least = max(least, Fraction(excess) / -share)
            elif excess > 0:
                break
        else:
            found[point] = least
    return found


def _without(at, halves):
    """Fourier-Motzkin: pair each upper limit on a variable with each lower one."""
    above = [half for half in halves if half[at] > 0]
    below = [half for half in halves if half[at] < 0]
    return {half for half in halves if not half[at]} | {
        tuple(
            Fraction(a) / high[at] - Fraction(b) / low[at] for a, b in zip(high, low, strict=True)
        )
        for high, low in product(above, below)
    }


def _candidates(whole, bounds):
    lower, upper = bounds
    if not whole:
        return [0]
    if lower is None:
        lower = (WINDOW // 2 if upper is None else upper) - WINDOW
    return range(int(lower), int(lower + WINDOW if upper is None else upper) + 1)
