"""Seeded knapsack equations, and their usual restatements with the optimum of each."""

import os

import numpy as np

from unriddle.engines.linear._lattice._models import LatticeSearch
from unriddle.engines.linear._problem import Column, Problem, Row

EXAMPLES = int(os.environ.get("UNRIDDLE_TEST_EXAMPLES", "12"))


def knapsacks(dice, count, height, size, widths=(1,), planted=True):
    """Return a problem of equations without costs, and their matrix and targets."""
    lows = [dice.choice([0, 0, -1, 7]) for _ in range(count)]
    highs = [low + dice.choice(widths) for low in lows]
    matrix = [[dice.randint(-size // 8, size) for _ in range(count)] for _ in range(height)]
    point = list(map(dice.randint, lows, highs))
    targets = [sum(map(int.__mul__, row, point)) + (not planted) for row in matrix]
    columns = [Column(f"x{at}", lows[at], highs[at], True) for at in range(count)]
    rows = [Row("r", sparse(row), side, side) for row, side in zip(matrix, targets, strict=True)]
    return Problem(columns, rows), matrix, targets


def sparse(row):
    return {at: weight for at, weight in enumerate(row) if weight}


def small(dice):
    """Return a problem, each point of its box, and by how much each misses each target."""
    size, widths = dice.choice([5, 40, 10**4, 2**55]), dice.choice([(1,), (1, 1, 1, 0, 2, 3)])
    problem, matrix, targets = knapsacks(
        dice, 13, dice.randint(1, 3), size, widths, dice.randint(0, 1)
    )
    ranges = [np.arange(column.lower, column.upper + 1) for column in problem.columns]
    points = np.stack(np.meshgrid(*ranges, indexing="ij"), -1).reshape(-1, len(ranges))
    return problem, points, points @ np.array(matrix).T - targets


def add_column(problem, integer=False):
    problem.costs[len(problem.columns)] = 1
    problem.columns.append(Column("s", 0, None, integer))
    return len(problem.columns) - 1


def with_slacks(problem, misses):
    for row in problem.rows:
        row.terms[add_column(problem)] = 1
    return min(-misses[(misses <= 0).all(1)].sum(1), default=None)


def with_both_slacks(problem, misses):
    for row in problem.rows:
        row.terms.update({add_column(problem, True): 1, add_column(problem): -1})
    return abs(misses).sum(1).min()


def with_one_deviation(problem, misses):
    at = add_column(problem)
    above = [Row("a", row.terms | {at: 1}, row.lower, None) for row in problem.rows]
    problem.rows = above + [Row("b", row.terms | {at: -1}, None, row.upper) for row in problem.rows]
    return abs(misses).max(1).min()


def filled_up(problem, misses):
    total = [sum(row.terms.get(at, 0) for row in problem.rows) for at in range(13)]
    problem.costs, problem.maximize = sparse(total), True
    problem.constant = -sum(row.upper for row in problem.rows)
    problem.rows = [row._replace(lower=None) for row in problem.rows]
    return max(misses[(misses <= 0).all(1)].sum(1), default=None)


RESTATEMENTS = with_slacks, with_both_slacks, with_one_deviation, filled_up


def by_lattice(problem, budget):
    """Return the lattice search's optimal values, or None."""
    search = LatticeSearch(problem)
    search.run(budget)
    assert search.values() is None or problem.admits(search.values())
    return search.values()
