"""Small seeded problems with every awkward feature, and a way to compare two by meaning."""

from fractions import Fraction
from random import Random

from unriddle.engines.linear._problem import Column, Problem, Row

DECIMALS = [1, -1, 2, 7, -12, 10**9, Fraction(1, 10), Fraction(-5, 8), Fraction(3, 10**6)]
THIRDS = [*DECIMALS, Fraction(1, 3), Fraction(-22, 7), 10**30, -(10**100), Fraction(1, 10**40)]
KEYWORDS = ["end", "bin", "st", "min", "max", "free", "bounds", "gen", "e1", "inflow", "RHS", "sos"]
ODD = [
    *KEYWORDS,
    "a b",
    "a_b",
    "x[1,-2]",
    "2x",
    "$x",
    "*",
    "é\u2013",
    "a\nEnd",
    "obj",
    "constant",
    "\\",
]


def awkward_problem(seed, numbers=DECIMALS, names=None, ordered=True):
    dice = Random(seed)

    def sides():
        lower, upper = (dice.choice([None, None, 0, *numbers]) for _ in "lu")
        if ordered and None not in (lower, upper):
            lower, upper = sorted((lower, upper))
        return dice.choice([(lower, upper), (lower, upper), (0, None), (0, 1), (upper, upper)])

    def named(prefix, count):
        return dice.sample(names, count) if names else [f"{prefix}{at}" for at in range(count)]

    def terms():
        chosen = dice.sample(range(len(columns)), dice.randint(0, len(columns)))
        return {at: dice.choice(numbers) for at in chosen}

    columns = [
        Column(name, *sides(), dice.random() < 0.4) for name in named("x", dice.randint(1, 6))
    ]
    rows = [Row(name, terms(), *sides()) for name in named("r", dice.randint(0, 5))]
    return Problem(columns, rows, terms(), dice.choice([0, *numbers]), dice.random() < 0.5)


def meaning(problem):
    """Return what a problem says, less order, rows' names, idle rows and idle columns."""
    names = [column.name for column in problem.columns]

    def named(terms, sign=1):
        return frozenset((names[at], sign * weight) for at, weight in terms.items())

    halves = {
        (named(row.terms, sign), sign * side) if row.terms else "absurd"
        for row in problem.rows
        for sign, side in ((1, row.lower), (-1, row.upper))
        if side is not None and (row.terms or sign * side > 0)
    }
    used = {at for row in problem.rows if row[2:] != (None, None) for at in row.terms}
    columns = {problem.columns[at] for at in used | problem.costs.keys()}
    objective = named(problem.costs), problem.constant, problem.maximize and bool(problem.costs)
    return columns, halves, objective
