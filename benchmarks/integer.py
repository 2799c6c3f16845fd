"""Time factory part 2 on hard machines, beside CP-SAT on one thread and SciPy's milp.

    python benchmarks/integer.py            # four families from a seeded generator
    python benchmarks/integer.py FOLDER     # each *.txt in it is a family

Every solver starts from the machine's text. A time-out counts as the time limit, so where a peer
has time-outs the ratio is a lower bound. All presses are checked exactly.
"""

import argparse
import random
from collections.abc import Callable, Sequence
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from harness import duration, peak_memory, print_machine, print_table, ratio
from ortools.sat.python import cp_model
from scipy.optimize import LinearConstraint, milp

import unriddle
from unriddle.puzzles.factory import Machine, parse
from unriddle.puzzles.factory._parse import format_machine

_REPEAT_SECONDS = 0.3  # a quicker solver is run again, and its best time kept
_ROUNDS = 5

Presses = Sequence[int] | None  # None if the solver says that there are none


class Family(NamedTuple):
    machines: int
    counters: int
    buttons: int
    widest: int  # the most counters that a button acts on
    presses: int  # the most presses of a button that went into the targets


FAMILIES = {
    "10x20": Family(20, 10, 20, 6, 30),
    "20x30": Family(10, 20, 30, 13, 30),
    "30x40": Family(5, 30, 40, 20, 30),
    "trillions": Family(20, 10, 13, 6, 10**12),
}


def reached(buttons: Sequence[Sequence[int]], presses: Sequence[int], counters: int) -> list[int]:
    pairs = list(zip(buttons, presses, strict=True))
    return [sum(count for button, count in pairs if at in button) for at in range(counters)]


def generate(family: Family, rng: random.Random) -> str:
    sizes = [rng.randint(1, family.widest) for _ in range(family.buttons)]
    buttons = tuple(tuple(sorted(rng.sample(range(family.counters), size))) for size in sizes)
    presses = [rng.randint(0, family.presses) for _ in buttons]
    return format_machine(
        Machine(1, None, buttons, tuple(reached(buttons, presses, family.counters)))
    )


def by_unriddle(text: str, seconds: float) -> Presses:
    try:
        return unriddle.solve("factory", text, part=2, time_limit=seconds).machines[0].presses
    except unriddle.LimitError:
        raise TimeoutError from None


def by_cp_sat(text: str, seconds: float) -> Presses:
    ((_, _, buttons, targets),) = parse(text)
    model = cp_model.CpModel()
    presses = [
        model.new_int_var(0, min((targets[at] for at in button), default=0), "")
        for button in buttons
    ]
    for total, target in zip(reached(buttons, presses, len(targets)), targets, strict=True):
        model.add(total == target)
    model.minimize(sum(presses))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.max_time_in_seconds = seconds
    status = solver.solve(model)
    if status in (cp_model.FEASIBLE, cp_model.UNKNOWN):
        raise TimeoutError
    return [solver.value(each) for each in presses] if status == cp_model.OPTIMAL else None


def by_milp(text: str, seconds: float) -> Presses:
    ((_, _, buttons, targets),) = parse(text)
    rows = [[at in button for button in buttons] for at in range(len(targets))]
    ones = [1] * len(buttons)
    result = milp(
        ones,
        constraints=LinearConstraint(rows, targets, targets),
        integrality=ones,
        options={"time_limit": seconds, "mip_rel_gap": 0},
    )
    if result.status == 1:
        raise TimeoutError
    return [round(value) for value in result.x] if result.success else None


SOLVERS: dict[str, Callable[[str, float], Presses]] = {
    "unriddle": by_unriddle,
    "CP-SAT": by_cp_sat,
    "SciPy milp": by_milp,
}


def valid(machine: Machine, presses: Sequence[int]) -> bool:
    counters = reached(machine.buttons, presses, len(machine.targets))
    return min(presses, default=0) >= 0 and tuple(counters) == machine.targets


class Score:
    seconds = 0.0
    wrong = 0
    timeouts = 0

    def __str__(self) -> str:
        return f"{duration(self.seconds)}, {self.wrong} wrong, {self.timeouts} timed out"


def race(text: str, seconds: float, scores: dict[str, Score]) -> None:
    """Score one machine. An answer is wrong if it is invalid, or another's valid one is less."""
    times: dict[str, list[float]] = {name: [] for name in SOLVERS}
    answers = {}
    for _ in range(_ROUNDS):
        for name, solver in SOLVERS.items():
            if sum(times[name]) < min(_REPEAT_SECONDS, seconds):
                start = perf_counter()
                try:
                    answers[name] = solver(text, seconds)
                    times[name].append(perf_counter() - start)
                except TimeoutError:
                    times[name].append(seconds)
    (machine,) = parse(text)
    totals = {n: sum(x) for n, x in answers.items() if x is not None and valid(machine, x)}
    for name, score in scores.items():
        score.seconds += min(times[name])
        if name not in answers:
            score.timeouts += 1
        elif totals or answers[name] is not None:
            score.wrong += name not in totals or totals[name] > min(totals.values())


def measure(name: str, lines: list[str], seconds: float) -> list[object]:
    scores = {solver: Score() for solver in SOLVERS}
    for line in lines:
        race(line, seconds, scores)
    ours, *peers = (score.seconds for score in scores.values())
    memory = peak_memory(
        "import contextlib, unriddle\n"
        "with contextlib.suppress(unriddle.LimitError):\n"
        f"    unriddle.solve('factory', {''.join(lines)!r}, part=2)"
    )
    return [name, len(lines), *scores.values(), ratio(min(peers) / ours), f"{memory / 1e6:.0f} MB"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=Path, help="a folder of factory inputs")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--time-limit", type=float, default=10, help="seconds for each machine")
    arguments = parser.parse_args()
    if arguments.folder:
        families = {
            path.stem: [
                format_machine(each._replace(lights=None)) for each in parse(path.read_bytes())
            ]
            for path in sorted(arguments.folder.glob("*.txt"))
        }
        if not families:
            parser.error(f"there is no *.txt file in {arguments.folder}")
    else:
        rng = random.Random(arguments.seed)
        families = {
            name: [generate(family, rng) for _ in range(family.machines)]
            for name, family in FAMILIES.items()
        }
    print_machine()
    print_table(
        ["Family", "Machines", *SOLVERS, "Against the faster", "Our peak memory"],
        [measure(name, lines, arguments.time_limit) for name, lines in families.items()],
    )


if __name__ == "__main__":
    main()
