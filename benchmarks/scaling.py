"""Time and peak memory as inputs grow, from the bytes of a file to both answers.

Memory is the peak of a whole process that reads the file and solves it.
"""

import random
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from harness import duration, peak_memory, print_machine, print_table, ratio, side_by_side

import unriddle
from unriddle._base.limits import in_units


def towers(count: int) -> str:
    """Two towers with a bridge across them at every third level.

    Nothing rests on a bridge, so its supports have no common ancestor but the ground.
    """
    return "".join(
        f"0,0,{z}~0,1,{z}\n2,0,{z}~2,1,{z}\n0,1,{z + 1}~2,1,{z + 1}\n"
        f"0,0,{z + 1}~0,0,{z + 2}\n2,0,{z + 1}~2,0,{z + 2}\n"
        for z in range(1, 3 * count // 5, 3)
    )


def scattered(count: int) -> str:
    """Boxes on a floor 10^12 wide, no two with the same footprint."""
    rng = random.Random(0)
    lines = []
    for z in range(1, count + 1):
        x, y = rng.randrange(10**12), rng.randrange(10**12)
        lines.append(f"{x},{y},{z}~{x + rng.randrange(10**10)},{y + rng.randrange(10**10)},{z}\n")
    return "".join(lines)


def random_grid(side: int) -> str:
    rng = random.Random(0)
    return "".join("".join(rng.choices("0123456789", k=side)) + "\n" for _ in range(side))


def generated(puzzle: str) -> Callable[[int], str]:
    return lambda size: unriddle.generate(puzzle, size=size)


def series(
    title: str,
    puzzle: str,
    make: Callable[[int], str],
    sizes: list[int],
    options: Callable[[int], dict[str, Any]] = lambda size: {},
    rounds: int = 5,
) -> list[list[str]]:
    data = {size: make(size).encode() for size in sizes}
    runs = {size: partial(unriddle.solve, puzzle, data[size], **options(size)) for size in sizes}
    best = side_by_side(runs, rounds=rounds)
    rows = []
    for before, size in zip([None, *sizes], sizes, strict=False):
        with tempfile.NamedTemporaryFile() as file:
            Path(file.name).write_bytes(data[size])
            call = (
                f"unriddle.solve({puzzle!r}, open({file.name!r}, 'rb').read(), **{options(size)})"
            )
            peak = in_units(peak_memory(f"import unriddle; {call}"))
        growth = ratio(best[size].seconds / best[before].seconds) if before else ""
        rows.append(
            ["" if before else title, f"{size:,}", duration(best[size].seconds), growth, peak]
        )
    return rows


def main() -> None:
    print_machine()
    million = [100_000, 1_000_000]
    rows = [
        *series("bricks", "bricks", generated("bricks"), [1_300 * 10**n for n in range(4)]),
        *series("bricks, random pile", "bricks", generated("bricks"), million),
        *series("bricks, bridged towers", "bricks", towers, million),
        *series("bricks, floor 10^12 wide", "bricks", scattered, million, rounds=2),
        *series(
            "factory, machines", "factory", generated("factory"), [170 * 10**n for n in range(4)]
        ),
        *series(
            "octopus, side; 100 steps",
            "octopus",
            random_grid,
            [10, 32, 100, 316, 2_000],
            lambda _: {"part": 1},
        ),
        *series(
            "memory, turns",
            "memory",
            lambda _: "0,3,6",
            [3 * 10**7, 10**8, 10**9],
            lambda turn: {"turns": [turn]},
            rounds=1,
        ),
    ]
    print_table(["Input", "Size", "Time", "Growth", "Peak memory"], rows)


if __name__ == "__main__":
    main()
