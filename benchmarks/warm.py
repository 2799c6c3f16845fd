"""Time edits and repeated solves of a `Model`, beside HiGHS with its basis kept.

Flux variability makes each reaction of the genome model iJO1366, which ships with COBRApy, least
and greatest in turn. The cutting stock adds a column to its master between solves. Each solver
gets the same edits, after a first solve that is not timed. Exits with 1 if their optima differ.
"""

import argparse
import sys
from collections.abc import Callable, Iterator
from importlib.resources import files
from math import isclose
from random import Random
from time import process_time
from typing import Any

import highspy
from harness import duration, print_machine, print_table, ratio

from unriddle.engines.linear import Model

Solves = Iterator[Any]  # of optima
ROLL = 10_000


def quiet_highs() -> Any:
    highs: Any = highspy.Highs()  # type: ignore[no-untyped-call]
    highs.setOptionValue("output_flag", False)
    highs.setOptionValue("threads", 1)
    return highs


def highs_optimum(highs: Any) -> float:
    highs.run()
    return float(highs.getObjectiveValue())


def flux_variability(every: int) -> tuple[Callable[[], Solves], Callable[[], Solves]]:
    from cobra.io import read_sbml_model

    network = read_sbml_model(str(files("cobra.data") / "iJO1366.xml.gz"))
    reactions, numbers = network.reactions, {m: at for at, m in enumerate(network.metabolites)}
    growth = next(at for at, each in enumerate(reactions) if each.objective_coefficient)
    chosen, least_growth = range(0, len(reactions), every), 0.88  # nine tenths of the most

    def ours() -> Solves:
        model = Model()
        rows = {each: model.row(each.id, 0, 0) for each in numbers}
        fluxes = [
            model.real(r.id, *r.bounds, column={rows[m]: n for m, n in r.metabolites.items()})
            for r in reactions
        ]
        yield model.maximize(fluxes[growth]).objective
        fluxes[growth].lower = least_growth
        for solve in (model.minimize, model.maximize):
            yield from (solve(fluxes[at]).objective for at in chosen)

    def theirs() -> Solves:
        highs = quiet_highs()
        for _ in numbers:
            highs.addRow(0, 0, 0, [], [])
        for r in reactions:
            rows = [numbers[each] for each in r.metabolites]
            highs.addCol(0, *r.bounds, len(rows), rows, [*r.metabolites.values()])
        highs.changeColCost(last := growth, -1)
        yield -highs_optimum(highs)
        highs.changeColBounds(growth, least_growth, reactions[growth].upper_bound)
        highs.setOptionValue("simplex_strategy", 4)  # primal, which suits a change of costs
        for sign in (1, -1):
            for at in chosen:
                highs.changeColCost(last, 0)
                highs.changeColCost(last := at, sign)
                yield sign * highs_optimum(highs)

    return ours, theirs


def best_pattern(widths: list[int], prices: list[float]) -> dict[int, int]:
    """Return how many of each width make the dearest roll."""
    import numpy as np

    worth, last = np.zeros(ROLL + 1), np.full(ROLL + 1, -1)
    for at, (width, price) in enumerate(zip(widths, prices, strict=True)):
        for _ in range(ROLL // width):
            more = worth[:-width] + price
            last[width:][more > worth[width:] + 1e-12] = at
            worth[width:] = np.maximum(worth[width:], more)
    pattern, room = dict[int, int](), ROLL
    while (at := int(last[room])) >= 0:
        pattern[at], room = pattern.get(at, 0) + 1, room - widths[at]
    return pattern


def cutting_stock(masters: int) -> tuple[Callable[[], Solves], Callable[[], Solves]]:
    random = Random(0)
    widths = random.sample(range(ROLL // 20, ROLL // 2), 50)
    demands = [random.randint(10, 100) for _ in widths]
    patterns = [{at: ROLL // width} for at, width in enumerate(widths)]

    def ours(is_pricing: bool = False) -> Solves:
        model = Model()
        rows = [model.row(lower=demand) for demand in demands]
        for at, pattern in enumerate(patterns):
            model.real(cost=1, column={rows[item]: count for item, count in pattern.items()})
            if at + 1 >= len(widths):
                yield (result := model.minimize()).objective
                if is_pricing and len(patterns) < len(widths) + masters:
                    prices = [float(each) for each in (result.duals or {}).values()]
                    patterns.append(best_pattern(widths, prices))

    def theirs() -> Solves:
        highs = quiet_highs()
        for demand in demands:
            highs.addRow(demand, highspy.kHighsInf, 0, [], [])
        for at, pattern in enumerate(patterns):
            highs.addCol(1, 0, highspy.kHighsInf, len(pattern), [*pattern], [*pattern.values()])
            if at + 1 >= len(widths):
                yield highs_optimum(highs)

    list(ours(is_pricing=True))
    return ours, theirs


def timed(solves: Solves) -> tuple[float, list[Any]]:
    next(solves)
    start = process_time()
    optima = list(solves)
    return process_time() - start, optima


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=10, help="take every Nth reaction")
    parser.add_argument("--rounds", type=int, default=3, help="keep the best of so many")
    arguments, table, agree = parser.parse_args(), [], True
    print_machine()
    for name, contenders in {
        "Flux variability, iJO1366": flux_variability(arguments.every),
        "Cutting stock, 50 widths": cutting_stock(130),
    }.items():
        rounds = [[timed(each()) for each in contenders] for _ in range(arguments.rounds)]
        (ours, exact), (theirs, rough) = map(min, zip(*rounds, strict=True))
        agree &= all(
            isclose(*pair, rel_tol=1e-5, abs_tol=1e-4) for pair in zip(exact, rough, strict=True)
        )
        times = (duration(each / len(exact)) for each in (ours, theirs))
        table.append((name, len(exact), *times, ratio(ours / theirs)))
    print_table(("CPU time for each solve", "Solves", "unriddle", "HiGHS", "Ratio"), table)
    if not agree:
        print("The optima differ", file=sys.stderr)
    return int(not agree)


if __name__ == "__main__":
    sys.exit(main())
