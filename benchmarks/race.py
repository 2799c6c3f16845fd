"""Race whole processes on model files: ours, HiGHS, and the exact SCIP, SoPlex and QSopt_ex.

    python benchmarks/race.py FILE... [--seconds 10] [--solvers unriddle,highs,scip,soplex,qsopt]

A solver that is not installed is left out. Each run has one thread, and is killed once it has used
the seconds of CPU. The mean is geometric and shifted by 1 s, with an unfinished run counted at the
cap. A star marks an optimum that differs from ours by more than a millionth.

The solver `certified` is ours with `--certificate`, and `2-workers` ours with `--workers 2`.
`--wall` gives the time on the clock, as that one needs.
"""

import argparse
import gzip
import os
import re
import resource
import shutil
import sys
from decimal import Decimal
from math import exp, log
from pathlib import Path
from statistics import fmean
from subprocess import DEVNULL, Popen
from tempfile import TemporaryDirectory
from time import perf_counter

from harness import print_machine, print_table

MOST_MEMORY = 7 * 2**30
HIGHS = """
import highspy, sys
highs = highspy.Highs()
for option in ("output_flag", False), ("threads", 1), ("mip_rel_gap", 0.0):
    highs.setOptionValue(*option)
highs.readModel(sys.argv[1])
highs.run()
print(highs.getModelStatus().name, highs.getObjectiveValue())
"""
OURS = [sys.executable, "-m", "unriddle", "optimize", "--time-limit", "0", "{}"]
OUR_OPTIMUM = r"Status: optimal\nObjective: (\S+)"
SOPLEX = "soplex --readmode=1 --solvemode=2 --int:syncmode=1 --int:checkmode=2 -f0 -o0 {}"
SOLVERS = {  # a command, and a pattern for its optimum
    "unriddle": (OURS, OUR_OPTIMUM),
    "certified": ([*OURS, "--certificate", "proof.vipr"], OUR_OPTIMUM),
    "2-workers": ([*OURS, "--workers", "2"], OUR_OPTIMUM),
    "highs": ([sys.executable, "-c", HIGHS, "{}"], r"kOptimal (\S+)"),
    "scip": (
        ["scip", "-c", "set exact enable TRUE", "-c", "read {}", "-c", "optimize", "-c", "quit"],
        r"(?s)optimal solution found.*?Primal Bound +: (\S+)",
    ),
    "soplex": (SOPLEX.split(), r"(?s)\[optimal\].*?Objective value +: (\S+)"),
    "qsopt": (["esolver", "-O", "/dev/stdout", "{}"], r"(?s)status = OPTIMAL.*?Value = (\S+)"),
}


def run(solver: str, model: Path, seconds: int, wall: bool) -> tuple[float, float | None]:
    """Return the seconds that a solver takes, and its optimum if it has found one."""

    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    words, pattern = SOLVERS[solver]
    words = [word.replace("{}", model.name) for word in words]
    words[1:1] = ["-L"] * (solver == "qsopt" and model.suffix == ".lp")
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    with open(model.with_name("output"), "a+") as output:
        output.truncate(0)
        began = perf_counter()
        child = Popen(
            words, cwd=model.parent, env=one_thread, stdout=output, stderr=DEVNULL, preexec_fn=limit
        )
        _, child.returncode, usage = os.wait4(child.pid, 0)
        taken = perf_counter() - began if wall else usage.ru_utime + usage.ru_stime
        output.seek(0)
        found = None if child.returncode else re.search(pattern, output.read(2**22))
    if not found:
        return seconds, None
    above, _, below = found[1].partition("/")
    return taken, float(Decimal(above) / Decimal(below or 1))


def race(
    path: Path, solvers: list[str], seconds: int, wall: bool
) -> list[tuple[float, float | None]]:
    with TemporaryDirectory() as folder:
        name, data = path.name.removesuffix(".gz"), path.read_bytes()
        model = Path(folder, name if name.endswith(".lp") else f"{Path(name).stem}.mps")
        model.write_bytes(gzip.decompress(data) if path.suffix == ".gz" else data)
        return [run(solver, model, seconds, wall) for solver in solvers]


def cell(taken: float, optimum: float | None, ours: float | None) -> str:
    if optimum is None:
        return "unfinished"
    differs = ours is not None and abs(optimum - ours) > 1e-6 * max(1, abs(ours))
    return f"{taken:.2f}" + "*" * differs


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("models", nargs="+", type=Path, help="LP or MPS files, perhaps gzipped")
    parser.add_argument("--seconds", type=int, default=10)
    parser.add_argument("--solvers", default="unriddle,highs,scip,soplex,qsopt")
    parser.add_argument("--wall", action="store_true")
    given = parser.parse_args()
    solvers = [name for name in given.solvers.split(",") if shutil.which(SOLVERS[name][0][0])]
    print_machine()
    rows, results = [], []
    for path in given.models:
        results.append(found := race(path, solvers, given.seconds, given.wall))
        rows.append([path.name.split(".")[0], *(cell(*each, found[0][1]) for each in found)])
        print(*rows[-1], file=sys.stderr, flush=True)
    by_solver = list(zip(*results, strict=True))
    rows.append(["Solved", *(str(sum(x is not None for _, x in each)) for each in by_solver)])
    rows.append(
        ["Mean", *(f"{exp(fmean(log(t + 1) for t, _ in each)) - 1:.2f}" for each in by_solver)]
    )
    rows.append(["Total", *(f"{sum(t for t, _ in each):.1f}" for each in by_solver)])
    print_table(["Model", *solvers], rows)


if __name__ == "__main__":
    main()
