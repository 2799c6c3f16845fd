"""The exact optimiser beside HiGHS, CP-SAT, SCIP and Z3: right, wrong, unfinished, time, memory.

    python benchmarks/optimize.py [FOLDER or FILE...] [--seconds 10] [--solvers unriddle,highs]

Without files it generates its models. Every run has a process and one thread to itself. A peer gets
the model through its own interface, with its gap set to 0. The time is the solve's alone, and the
memory is the whole process's peak.

No solver is taken on trust. Integers are rounded as a user would round them, and the point is
checked exactly, with 1e-6 of slack on rows that have a continuous variable. An answer is wrong if
its point fails, or if another solver's exactly checked point refutes it. Without such a point, a
differing status or optimum is settled by Z3, or else by us, and the table marks it `?`.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from fractions import Fraction
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter
from typing import Any

from harness import duration, print_machine, print_table
from optimize_models import generated
from optimize_solvers import SOLVERS

from unriddle.engines.linear._formats import read_problem, write_problem
from unriddle.engines.linear._problem import Number, Problem

SLACK = Fraction(1, 10**6)
SUFFIXES = (".lp", ".mps", ".lp.gz", ".mps.gz")
Run = dict[str, Any]


def run_here(solver: str, path: str, seconds: float, report: Path) -> None:
    solve = SOLVERS[solver](read_problem(path), seconds)
    start = perf_counter()
    status, values = solve() if solve else ("refused", None)
    elapsed = perf_counter() - start
    peak = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024
    values = values and [str(Fraction(value)) for value in values]
    run = {"status": status, "values": values, "seconds": elapsed, "bytes": peak}
    report.write_text(json.dumps(run))


def run_each(solver: str, seconds: float, scratch: Path, paths: list[str]) -> None:
    """Import the solver once, and fork for each model. A run that fails stays unfinished."""
    SOLVERS[solver](Problem(), seconds)
    for at, path in enumerate(paths):
        report = scratch / f"{solver}-{at}.json"
        unfinished = {"status": "unknown", "values": None, "seconds": seconds, "bytes": 0}
        report.write_text(json.dumps(unfinished))
        run = get_context("fork").Process(target=run_here, args=(solver, path, seconds, report))
        run.start()
        run.join(2 * seconds + 5)
        run.kill()


def run_apart(solver: str, files: list[Path], seconds: float, scratch: Path) -> list[Run]:
    print(f"running {solver}", file=sys.stderr)
    command = [sys.executable, __file__, "--child", solver, str(seconds), scratch, *files]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return [json.loads((scratch / f"{solver}-{at}.json").read_text()) for at in range(len(files))]


def check_point(problem: Problem, run: Run) -> None:
    """Add the point's `cost`, and whether it holds `roughly` and `exactly`."""
    point = [
        round(Fraction(text)) if column.integer else Fraction(text)
        for column, text in zip(problem.columns, run["values"] or [], strict=True)
    ]
    bounds = [({at: 1}, *column[1:3]) for at, column in enumerate(problem.columns)]
    run["roughly"] = run["exactly"] = True
    for terms, lower, upper in [*bounds, *(row[1:] for row in problem.rows)]:
        parts = [weight * point[at] for at, weight in terms.items()]
        total = sum(parts)
        excess = max(0 if lower is None else lower - total, 0 if upper is None else total - upper)
        if excess > 0:
            run["exactly"] = False
            continuous = [
                p for at, p in zip(terms, parts, strict=True) if not problem.columns[at].integer
            ]
            run["roughly"] &= bool(continuous) and excess <= SLACK * max(1, *map(abs, continuous))
    run["cost"] = problem.objective(point) * (-1 if problem.maximize else 1)


def judge(problem: Problem, runs: dict[str, Run]) -> dict[str, str]:
    for run in runs.values():
        if run["status"] == "optimal" or run["values"]:
            check_point(problem, run)
    best = min((run["cost"] for run in runs.values() if run.get("exactly")), default=None)
    finished = ("optimal", "infeasible", "unbounded")
    exact = [
        runs[name] for name in ("z3", "unriddle") if runs.get(name, {}).get("status") in finished
    ]
    continuous = not all(problem.columns[at].integer for at in problem.costs)

    def worse(cost: Number, other: Number) -> bool:
        return cost - other > (SLACK * max(1, abs(other)) if continuous else 0)

    def verdict(run: Run) -> str:
        if run["status"] not in finished:
            return "refused" if run["status"] == "refused" else "unfinished"
        if not run.get("roughly", True) or (run["status"] == "infeasible" and best is not None):
            return "wrong"
        if run["status"] == "optimal" and best is not None and worse(run["cost"], best):
            return "wrong"
        if exact and exact[0]["status"] != run["status"]:
            return "wrong?"
        if exact and run["status"] == "optimal" and worse(exact[0]["cost"], run["cost"]):
            return "wrong?"
        return "right"

    return {name: verdict(run) for name, run in runs.items()}


def models(paths: list[Path], seeds: int, scratch: Path) -> list[Path]:
    if not paths:
        for name, problem in generated(seeds):
            write_problem(problem, scratch / f"{name}.lp")
            paths.append(scratch / f"{name}.lp")
    files = [
        file for path in paths for file in (sorted(path.iterdir()) if path.is_dir() else [path])
    ]
    return [file for file in files if file.name.lower().endswith(SUFFIXES)]


def compare(files: list[Path], solvers: list[str], seconds: float, scratch: Path) -> None:
    lines, tallies = [], {solver: Counter[str]() for solver in solvers}
    results = {solver: run_apart(solver, files, seconds, scratch) for solver in solvers}
    for at, file in enumerate(files):
        runs = {solver: results[solver][at] for solver in solvers}
        lines.append([file.name.split(".")[0]])
        for solver, verdict in judge(read_problem(file), runs).items():
            run, tally = runs[solver], tallies[solver]
            lines[-1].append(duration(run["seconds"]) if verdict == "right" else verdict)
            tally[verdict.rstrip("?")] += 1
            tally["seconds"] += run["seconds"]
            tally["bytes"] = max(tally["bytes"], run["bytes"])
    print_table(["Model", *solvers], lines)
    verdicts = ["right", "wrong", "unfinished", "refused"]
    print_table(
        ["Solver", *map(str.capitalize, verdicts), "Total time", "Peak memory"],
        (
            [
                solver,
                *(t[v] for v in verdicts),
                duration(t["seconds"]),
                f"{t['bytes'] / 1e6:.0f} MB",
            ]
            for solver, t in tallies.items()
        ),
    )


def main() -> None:
    sys.set_int_max_str_digits(0)
    if sys.argv[1:2] == ["--child"]:
        solver, seconds, scratch, *paths = sys.argv[2:]
        return run_each(solver, float(seconds), Path(scratch), paths)
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("paths", nargs="*", type=Path, help="LP and MPS files, or folders of them")
    parser.add_argument("--seconds", type=float, default=10, help="the time limit of each run")
    parser.add_argument("--seeds", type=int, default=1, help="generated models of each family")
    parser.add_argument("--solvers", default=",".join(SOLVERS), help="default: %(default)s")
    arguments = parser.parse_args()
    solvers = arguments.solvers.split(",")
    if unknown := set(solvers) - SOLVERS.keys():
        parser.error(f"there is no solver {', '.join(unknown)}")
    if missing := [str(path) for path in arguments.paths if not path.exists()]:
        parser.error(f"there is no file {', '.join(missing)}")
    print_machine()
    with tempfile.TemporaryDirectory() as folder:
        return compare(
            models(arguments.paths, arguments.seeds, Path(folder)),
            solvers,
            arguments.seconds,
            Path(folder),
        )


if __name__ == "__main__":
    main()
