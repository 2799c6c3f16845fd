"""Time a file with a title, or with one line that the kernel declines, beside the clean file."""

import sys
from functools import partial
from pathlib import Path

from harness import duration, print_machine, print_table, ratio, side_by_side

import unriddle

TITLE = b"--- Day 11: Dumbo Octopus ---\n\n"
ODD_MACHINES = {
    "one machine with spaces": b"[.#] (0) (0, 1) {3, 2}\n",
    "one machine with large counters": b"[.#] (0) (0,1) {300000,200000}\n",
    "one impossible machine": b"[#.] (0,1) {1,2}\n",
}


def forms(puzzle: str, data: bytes) -> dict[str, bytes]:
    found = {"clean": data, "a title": TITLE + data, "a code fence": b"```\n" + data + b"```\n"}
    if puzzle == "factory":
        middle = data.index(b"\n", len(data) // 2) + 1
        found |= {name: data[:middle] + odd + data[middle:] for name, odd in ODD_MACHINES.items()}
    return found


def main() -> None:
    samples = Path(__file__).parent.parent / "examples" / "inputs"
    paths = sys.argv[1:] or [samples / f"{name}.txt" for name in ("factory", "octopus", "bricks")]
    rows = []
    for path in paths:
        data = Path(path).read_bytes()
        puzzle = unriddle.solve(None, data).puzzle
        solve = partial(unriddle.solve, puzzle)
        runs = {name: partial(solve, text) for name, text in forms(puzzle, data).items()}
        best = side_by_side(runs, rounds=10, seconds=0.01)
        rows += [
            [puzzle, name, duration(each.seconds), ratio(each.seconds / best["clean"].seconds)]
            for name, each in best.items()
        ]
    print_machine()
    print_table(["Puzzle", "File", "Time", "Ratio"], rows)


if __name__ == "__main__":
    main()
