"""Time the optimiser on seeded dense equations, alone and with a certificate.

    python benchmarks/lattice.py [--seeds 3] [--time-limit 60]

Times are processor seconds after the imports: the median and the greatest over the seeds.
"""

import argparse
from collections.abc import Callable
from contextlib import suppress
from math import inf
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time

from harness import duration, print_machine, print_table

from unriddle import LimitError
from unriddle.engines.linear import Infeasible, Model


def equations(dice: Random, height: int, count: int, size: int, *, planted: bool) -> Model:
    """Choose items so that each row makes half its sum, or the sum of a hidden choice."""
    model, hidden = Model(), dice.sample(range(count), count // 2)
    chosen = [model.binary() for _ in range(count)]
    for _ in range(height):
        weights = [dice.randrange(size) for _ in chosen]
        target = sum(weights[at] for at in hidden) if planted else sum(weights) // 2
        model.add(sum(w * x for w, x in zip(weights, chosen, strict=True)) == target)
    return model


def coins(dice: Random, count: int) -> Model:
    """Pay an amount with the fewest coins, of nearly parallel weights (Aardal and Lenstra)."""
    model = Model()
    counts = [model.integer() for _ in range(count)]
    weights = [10**6 * dice.randint(1, 9) + dice.randint(-9, 9) for _ in counts]
    model.add(sum(w * x for w, x in zip(weights, counts, strict=True)) == 30_000_500_000)
    model.set_objective(sum(counts))
    return model


FAMILIES: dict[str, Callable[[Random], Model]] = {
    "Market split, 4 x 30": lambda dice: equations(dice, 4, 30, 100, planted=False),
    "Market split, 5 x 40": lambda dice: equations(dice, 5, 40, 100, planted=False),
    "Market split, 6 x 50, planted": lambda dice: equations(dice, 6, 50, 100, planted=True),
    "Market split, 7 x 60, planted": lambda dice: equations(dice, 7, 60, 100, planted=True),
    "Subset sum, 30 of 40 bits": lambda dice: equations(dice, 1, 30, 2**40, planted=False),
    "Subset sum, 50 of 60 bits, planted": lambda dice: equations(dice, 1, 50, 2**60, planted=True),
    "Coins, 10": lambda dice: coins(dice, 10),
}


def seconds(model: Model, limit: float, certificate: Path | None) -> float:
    began = process_time()
    try:
        with suppress(Infeasible):
            model.optimize(time_limit=limit, certificate=certificate)
    except LimitError:
        return inf
    return process_time() - began


def summary(times: list[float]) -> str:
    ends = median(times), max(times)
    return ", ".join("timed out" if each == inf else duration(each) for each in ends)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--time-limit", type=float, default=60, help="seconds for each model")
    arguments = parser.parse_args()
    seconds(coins(Random(0), 3), arguments.time_limit, None)  # for the imports
    rows = []
    with TemporaryDirectory() as folder:
        for name, build in FAMILIES.items():
            models = [build(Random(seed)) for seed in range(arguments.seeds)]
            alone, certified = (
                summary([seconds(model, arguments.time_limit, file) for model in models])
                for file in (None, Path(folder, "proof.vipr"))
            )
            rows.append([name, alone, certified])
    print_machine()
    print_table(["Models", "Answer", "With a certificate"], rows)


if __name__ == "__main__":
    main()
