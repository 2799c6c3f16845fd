"""Time a minimal conflict beside the verdict, on linear programs from files.

A model that has an optimum is made infeasible by a row that asks for 1% better.
"""

import argparse
from fractions import Fraction
from pathlib import Path
from time import process_time

from harness import duration, print_machine, print_table, ratio

from unriddle._base.limits import Budget
from unriddle.engines.linear._formats import read_problem
from unriddle.engines.linear._optimize import find_conflict, optimize
from unriddle.engines.linear._problem import Row, dot, magnitude


def measure(path: Path) -> list[object]:
    problem = read_problem(path)
    if values := optimize(problem, Budget(), conflict=False).values:
        best = dot(problem.costs, values)
        better = best + Fraction(magnitude(best) or 1, 100 if problem.maximize else -100)
        side = Fraction(f"{float(better):.6g}")
        sides = (side, None) if problem.maximize else (None, side)
        problem.rows.append(Row("better", problem.costs, *sides))
    began = process_time()
    outcome = optimize(problem, Budget(), conflict=False)
    verdict = process_time() - began
    find_conflict(problem, outcome, Budget())
    conflict = process_time() - began - verdict
    times = duration(verdict), duration(conflict), ratio(conflict / verdict)
    return [path.stem, len(problem.rows), len(outcome.conflict or ()), *times]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", type=Path, help="LP or MPS files")
    models = parser.parse_args().models
    print_machine()
    header = ["Model", "Rows", "In the conflict", "Verdict", "Conflict", "Ratio"]
    print_table(header, map(measure, models))
