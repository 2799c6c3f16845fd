"""Seeded models for optimize.py: everyday ones, hard equations, and some that mislead floats."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from random import Random

from unriddle.engines.linear import Model
from unriddle.engines.linear._problem import Problem


def dot(weights: list[int], variables: list) -> object:
    return sum(weight * each for weight, each in zip(weights, variables, strict=True))


def knapsack(model: Model, dice: Random) -> None:
    taken = [model.binary() for _ in range(500)]
    weights = [dice.randint(1, 1000) for _ in taken]
    model.add(dot(weights, taken) <= sum(weights) // 2)
    model.set_objective(dot([dice.randint(1, 1000) for _ in taken], taken), maximize=True)


def transport(model: Model, dice: Random) -> None:
    flows = [[model.real() for _ in range(60)] for _ in range(40)]
    for row in flows:
        model.add(sum(row) <= dice.randint(1500, 2500) / 10)
    for column in zip(*flows, strict=True):
        model.add(sum(column) >= dice.randint(500, 1500) / 10)
    model.set_objective(sum(dice.randint(100, 999) / 100 * each for row in flows for each in row))


def cover(model: Model, dice: Random) -> None:
    sets = [model.binary() for _ in range(300)]
    for _ in range(80):
        model.add(sum(dice.sample(sets, 15)) >= 1)
    model.set_objective(dot([dice.randint(10, 30) for _ in sets], sets))


def facilities(model: Model, dice: Random) -> None:
    opened = [model.binary() for _ in range(10)]
    shares = [[model.real() for _ in opened] for _ in range(30)]
    demands = [dice.randint(5, 35) for _ in shares]
    for row in shares:
        model.add(sum(row) == 1)
    for site, column in zip(opened, zip(*shares, strict=True), strict=True):
        model.add(dot(demands, column) <= dice.randint(120, 200) * site)
    carriage = sum(dice.randint(10, 200) * each for row in shares for each in row)
    model.set_objective(dot([dice.randint(300, 700) for _ in opened], opened) + carriage)


def queens(model: Model, dice: Random) -> None:
    squares = {square: model.binary() for square in product(range(12), repeat=2)}
    for down, across in ((1, 0), (0, 1), (1, 1), (1, -1)):
        for line in range(-11, 23):
            model.add(sum(q for (r, c), q in squares.items() if down * r + across * c == line) <= 1)
    model.set_objective(
        sum(dice.randint(20, 29) * each for each in squares.values()), maximize=True
    )


def market_split(model: Model, dice: Random) -> None:
    chosen = [model.binary() for _ in range(30)]
    for _ in range(4):
        weights = [dice.randrange(100) for _ in chosen]
        model.add(dot(weights, chosen) == sum(weights) // 2)


def subset_sum(model: Model, dice: Random) -> None:
    weights = [dice.getrandbits(40) for _ in range(32)]
    model.add(dot(weights, [model.binary() for _ in weights]) == sum(dice.sample(weights, 16)))


def coins(model: Model, dice: Random) -> None:
    """An equation in nearly parallel weights, after Aardal and Lenstra."""
    weights = [12_000 * dice.randint(1, 8) + dice.randint(-9, 9) for _ in range(6)]
    counts = [model.integer() for _ in weights]
    model.add(dot(weights, counts) == 9_006_001)
    model.set_objective(sum(counts))


def claw_machine(model: Model, dice: Random) -> None:
    presses, planted = [model.integer(), model.integer()], [dice.randrange(10**12) for _ in "ab"]
    for _ in "xy":
        steps = [dice.randint(10, 99) for _ in presses]
        model.add(dot(steps, presses) == dot(steps, planted))
    model.set_objective(dot([3, 1], presses))


def big_m(model: Model, dice: Random) -> None:
    """Fixed charges, switched on by a constant that dwarfs the flows."""
    made, opened = [model.real() for _ in range(12)], [model.binary() for _ in range(12)]
    for amount, switch in zip(made, opened, strict=True):
        model.add(amount <= 10**9 * switch)
    for _ in range(8):
        model.add(sum(dice.sample(made, 4)) >= dice.randint(5, 50))
    model.set_objective(sum(dice.randint(1, 9) * each for each in made) + 500 * sum(opened))


def short_by_a_hair(model: Model, dice: Random) -> None:
    """A transport problem whose supply is a billionth too small."""
    flows = [[model.real() for _ in range(8)] for _ in range(8)]
    amounts = [dice.randint(10, 99) for _ in flows]
    for at, amount in enumerate(amounts):
        model.add(sum(flows[at]) <= amount - Fraction(at == 0, 10**9))
        model.add(sum(row[at] for row in flows) >= amount)
    model.set_objective(sum(dice.randint(1, 9) * each for row in flows for each in row))


def budget_in_cents(model: Model, dice: Random) -> None:
    """Spend as much of a large budget as can be, to the cent."""
    prices = [Fraction(dice.randrange(10**8, 10**9), 100) for _ in range(16)]
    spent = dot(prices, [model.binary() for _ in prices])
    model.add(spent <= sum(dice.sample(prices, 8)) - Fraction(1, 100))
    model.set_objective(spent, maximize=True)


def generated(seeds: int) -> Iterator[tuple[str, Problem]]:
    everyday = (knapsack, transport, cover, facilities, queens)
    equations = (market_split, subset_sum, coins, claw_machine)
    for build in (*everyday, *equations, big_m, short_by_a_hair, budget_in_cents):
        for seed in range(1, seeds + 1):
            model = Model()
            build(model, Random(seed))
            yield f"{build.__name__}-{seed}", model._problem
