"""Seeded models that take the tree some nodes and cuts, and their optima by trying every point."""

from fractions import Fraction
from itertools import product
from operator import mul
from random import Random

from unriddle.engines.linear._problem import Column, Problem, Row


def tree_model(seed):
    """Return a problem whose last column is continuous, and every integer point to try."""
    dice = Random(seed)
    spans = [range(low := dice.choice([0, 0, 0, -1]), low + size) for size in _sizes(dice)]
    columns = [Column(f"x{at}", span[0], span[-1], True) for at, span in enumerate(spans)]
    columns.append(Column("y", *dice.choice([(0, 0), (0, 0), (0, None), (Fraction(-1, 3), 4)])))
    largest = dice.choice([3, 20, 20, 1000, 10**9, 10**15, 10**30])
    inside = [dice.choice(span) for span in spans] + [0]

    def terms():
        chosen = dice.sample(range(len(columns)), dice.randint(3, len(columns)))
        return {at: dice.choice([1, 1, 1, -1]) * dice.randint(1, largest) for at in chosen}

    rows = []
    for at in range(dice.randint(2, 6)):
        weights = terms()
        level = sum(weight * inside[column] for column, weight in weights.items())
        gap = dice.choice([0, -1, Fraction(largest, 2), Fraction(largest, 3), largest])
        sides = [(level - gap, None), (None, level + gap)] * 4 + [(level + gap, level + gap)]
        rows.append(Row(f"r{at}", weights, *dice.choice([*sides, (level - largest, level + gap)])))
    costs = dice.choice(
        [terms(), terms(), dict.fromkeys(range(len(spans)), 1), dict(rows[0].terms)]
    )
    maximize = dice.random() < 0.5
    if columns[-1].upper is None:
        costs[len(spans)] = Fraction(-largest if maximize else largest, 7)
    problem, points = Problem(columns, rows, costs, 5, maximize), list(product(*spans))
    return _with_free_columns(problem, points) if dice.random() < 0.3 else (problem, points)


def _sizes(dice):
    return dice.choice([[2] * 8, [2] * 6 + [4], [3, 3, 3, 2, 2, 2], [6, 6, 7], [5, 5, 2, 2, 2]])


def _with_free_columns(problem, points):
    """Write x0 = 2a + b and x1 = a + b, which hides their bounds from propagation."""

    def turned(terms):
        first, second = terms.get(0, 0), terms.get(1, 0)
        terms = terms | {0: 2 * first + second, 1: first + second}
        return {at: weight for at, weight in terms.items() if weight}

    hidden = [Row(f"b{at}", {at: 1}, *problem.columns[at][1:3]) for at in (0, 1)]
    problem.rows = [row._replace(terms=turned(row.terms)) for row in problem.rows + hidden]
    problem.costs = turned(problem.costs)
    problem.columns[:2] = (Column(name, None, None, True) for name in "ab")
    return problem, [(x0 - x1, 2 * x1 - x0, *rest) for x0, x1, *rest in points]


def objectives(problem, points, rows=None):
    """Return the best objective at each integer point that has a solution."""
    width, rows = len(problem.columns), problem.rows if rows is None else rows

    def dense(terms):
        return [terms.get(at, 0) for at in range(width)]

    limits = [(dense(row.terms), row.lower, row.upper) for row in rows]
    costs, found = dense(problem.costs), {}
    for point in points:
        lows, highs = ([] if side is None else [side] for side in problem.columns[-1][1:3])
        for weights, lower, upper in limits:
            level, rate = sum(map(mul, weights, point)), weights[-1]
            for sign, side in ((1, lower), (-1, upper)):
                if side is not None and rate:
                    (lows if sign * rate > 0 else highs).append(Fraction(side - level, rate))
                elif side is not None and sign * level < sign * side:
                    highs.append(-10)
            if highs and max(lows) > min(highs):
                break
        else:
            rising = costs[-1] and (costs[-1] > 0) == problem.maximize
            values = (*point, min(highs) if rising else max(lows))
            found[point] = sum(map(mul, costs, values)) + problem.constant
    return found


def optimum(problem, found):
    return (max if problem.maximize else min)(found.values(), default=None)
