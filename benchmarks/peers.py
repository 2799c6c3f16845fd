"""Time unriddle beside other solvers, from text in memory to both answers.

Every input in the folder is recognised and solved by each contender in turn, round after round.
The table has the median, over a puzzle's inputs, of each one's best time and of its ratio to ours.
Exits with 1 if any answers disagree.
"""

import argparse
import shlex
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

from harness import Timed, duration, print_machine, print_table, ratio, side_by_side

import unriddle
from unriddle.puzzles import _catalog, factory

Parts = tuple[int | None, int | None]  # None where a peer does not try

OURS = "unriddle"
ROUND_SECONDS = 0.05
OUTSIDE_TIMEOUT = 60


def ours(puzzle: str, text: str) -> Parts:
    answer = unriddle.solve(puzzle, text)
    return answer.part1, answer.part2


def rust_wheel(day: tuple[int, int], text: str) -> Parts:
    from advent_of_code import solve

    return int(solve(*day, 1, text)), int(solve(*day, 2, text))


def cp_sat(text: str) -> Parts:
    from ortools.sat.python import cp_model

    total = 0
    for _, _, buttons, targets in factory.parse(text):
        model, solver = cp_model.CpModel(), cp_model.CpSolver()
        presses = [model.new_int_var(0, min(targets[i] for i in each), "") for each in buttons]
        for i, target in enumerate(targets):
            model.add(
                sum(n for n, each in zip(presses, buttons, strict=True) if i in each) == target
            )
        model.minimize(sum(presses))
        solver.parameters.num_workers = 1  # its fastest setting on programs this small
        if solver.solve(model) != cp_model.OPTIMAL:
            raise ValueError("no optimum")
        total += sum(map(solver.value, presses))
    return None, total


def installed_peers(puzzle: str, text: str) -> dict[str, Callable[[], Parts]]:
    if puzzle == "factory":
        return {"ortools CP-SAT, part 2 only": partial(cp_sat, text)}
    return {"advent-of-code wheel": partial(rust_wheel, _catalog.named(puzzle).day, text)}


def outside(command: str, puzzle: str, path: Path, repeats: int) -> Timed | None:
    words = [*shlex.split(command), puzzle, str(path), str(repeats)]
    if not (printed := subprocess.check_output(words, timeout=OUTSIDE_TIMEOUT).split()):
        return None
    *_, part1, part2, seconds = printed
    return Timed(float(seconds), (int(part1), int(part2)))


def contest(puzzle: str, path: Path, given: argparse.Namespace) -> dict[str, Timed]:
    """Return each contender's best time on one input."""
    text = path.read_text()
    contenders = {OURS: partial(ours, puzzle, text)}
    if not given.no_installed:
        contenders |= installed_peers(puzzle, text)
    best: dict[str, Timed] = {}
    for _ in range(given.rounds):
        timed = side_by_side(contenders, rounds=1, seconds=ROUND_SECONDS)
        for command in given.outside:  # as many runs as ours had
            repeats = max(1, int(ROUND_SECONDS / timed[OURS].seconds))
            if peer := outside(command, puzzle, path, repeats):
                timed[Path(shlex.split(command)[0]).name] = peer
        for name, each in timed.items():
            best[name] = min(best.get(name, each), each, key=lambda run: run.seconds)
    return best


def inputs(folder: Path) -> Iterator[tuple[str, Path]]:
    """Yield the inputs that the peers are written for: those with two answers."""
    for path in sorted(path for path in folder.iterdir() if path.is_file()):
        try:
            answer = unriddle.solve(None, path.read_bytes())
        except (unriddle.InputError, unriddle.LimitError):
            answer = None
        if None in (getattr(answer, "part1", None), getattr(answer, "part2", None)):
            print(f"{path.name}: left out, as no peer solves it", file=sys.stderr)
        else:
            yield answer.puzzle, path


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    ours_by_default = Path(__file__).parent.parent / "examples" / "inputs"
    parser.add_argument("folder", nargs="?", type=Path, default=ours_by_default)
    parser.add_argument(
        "--outside",
        action="append",
        default=[],
        metavar="COMMAND",
        help="a solver run as COMMAND PUZZLE FILE REPEATS, which prints both answers "
        "and its best time in seconds, or nothing for a puzzle that it does not solve",
    )
    parser.add_argument("--no-installed", action="store_true", help="skip the installable peers")
    parser.add_argument("--rounds", type=int, default=15)
    given = parser.parse_args()

    print_machine()
    times = defaultdict(list)
    wrong = 0
    for puzzle, path in inputs(given.folder):
        best = contest(puzzle, path, given)
        own = best.pop(OURS)
        for name, peer in best.items():
            if any(got not in (None, us) for got, us in zip(peer.result, own.result, strict=True)):
                print(f"{path.name}: {name} says {peer.result}, we {own.result}", file=sys.stderr)
                wrong += 1
            times[puzzle, name].append((own.seconds, peer.seconds, peer.seconds / own.seconds))
    rows = []
    for (puzzle, name), runs in times.items():
        own, peer, ratios = zip(*runs, strict=True)
        medians = duration(median(own)), name, duration(median(peer)), ratio(median(ratios))
        rows.append([puzzle, len(runs), *medians, f"{ratio(min(ratios))} to {ratio(max(ratios))}"])
    print_table(["Puzzle", "Inputs", "unriddle", "Peer", "Its time", "Ratio", "Range"], rows)
    print(f"{wrong} answers disagree." if wrong else "All answers agree.")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
