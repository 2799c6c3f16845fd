"""Print the tables behind docs/explanation/octopus.md, and draw its plots into docs/images.

    python docs/octopus_survey.py FOLDER [SECTION...]

Each census keeps a store in FOLDER, so a second run takes seconds. The first takes about ten
minutes of one core, half of it for every 3x3 grid.
"""

import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice, pairwise
from math import prod
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from scipy.ndimage import label

import unriddle
from unriddle._show import figures
from unriddle.puzzles.octopus import Grid, parse
from unriddle.puzzles.octopus.census._plot import histogram

IMAGES = Path(__file__).parent / "images"
CROSS = {"neighbours": "von-neumann"}
TORUS = {"torus": True}


def census(shape: str, samples: int | None = None, **options: Any) -> Any:
    options |= {"samples": samples, "seed": 1} if samples else {"exhaustive": True}
    name = "-".join([shape, *(f"{key}={value}" for key, value in sorted(options.items()))])
    return unriddle.census(shape, store=Path(sys.argv[1], f"{name}.db"), **options)


def unsynchronised(result: Any) -> Counter[int]:
    return Counter(result.periods) - Counter({result.settings["base"]: result.synchronised})


def multiples(periods: Counter[int], of: int) -> int:
    return sum(count for period, count in periods.items() if period % of == 0)


def share_of_multiples(periods: Counter[int], of: int) -> str:
    return f"{multiples(periods, of) / periods.total():.1%}" if periods else "-"


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print("", "| " + " | ".join(header) + " |", "|---" * len(header) + "|", sep="\n")
    for row in rows:
        cells = (f"{cell:,}" if isinstance(cell, int) else cell for cell in row)
        print("|", " | ".join(cells), "|", flush=True)


def periods() -> None:
    every = ((shape, str(census(shape).periods)) for shape in ("1x5", "2x2", "2x3", "3x3"))
    print_table(["Shape", "Period: grids"], every)
    runs = {
        "10x10": census("10x10", 10**7),
        "10x10, mirrored": census("10x10", 10**6, symmetric=True),
        "10x10, torus": census("10x10", 10**6, **TORUS),
        "4x4": census("4x4", 10**6),
        "5x5": census("5x5", 10**6),
        "7x7": census("7x7", 10**6),
    }
    rows = []
    for name, result in runs.items():
        found = unsynchronised(result)
        odd = sorted(period for period in found if period % 7)
        exceptions = found.total() - multiples(found, 7)
        listed = ", ".join(map(str, odd[:8])) + ", ..." * (len(odd) > 8)
        counts = (result.undecided, max(found), result.longest_transient, exceptions, listed)
        rows.append((name, result.grids, f"{result.share:.2%}", *counts))
    header = ["Grids", "Samples", "Synchronise", "Undecided", "Longest period"]
    print_table([*header, "Longest transient", "Exceptions", "Their periods"], rows)
    histogram(runs["10x10"]).savefig(IMAGES / "octopus-periods.png")


def bases() -> None:
    figure = figures.new_figure("Cycles of 10x10 grids, by base", width=9, height=4)
    for axes, options in zip(figure.subplots(1, 2, sharey=True), ({}, TORUS), strict=True):
        found = {
            base: unsynchronised(census("10x10", 2_000, base=base, max_steps=100_000, **options))
            for base in range(7, 21)
        }
        for less, colour in ((3, figures.BLUE), (4, figures.GREY), (5, figures.ORANGE)):
            shown = [base for base in found if base - less > 3]
            shares = [
                100 * multiples(found[base], base - less) / found[base].total() for base in shown
            ]
            axes.plot(shown, shares, "o-", color=colour, label=f"base \u2212 {less}")
            print(options, less, [round(share, 1) for share in shares])
        axes.set(xlabel="base", xticks=range(8, 21, 2), title="torus" if options else "open edges")
    figure.axes[0].set_ylabel("% of the unsynchronised")
    figure.axes[0].legend(title="period a multiple of", frameon=False)
    figure.savefig(IMAGES / "octopus-bases.png")


def geometries() -> None:
    rows = []
    for shape, base, options, samples, corner, front in (
        ("30", 10, {}, 10_000, 1, 1),
        ("10x10", 10, {}, 10_000, 3, 3),
        ("10x10", 10, TORUS, 10_000, None, 3),
        ("2x10", 10, {}, 10_000, 3, 2),
        ("10x10", 10, CROSS, 10_000, 2, 1),
        ("10x10", 10, CROSS | TORUS, 10_000, None, 1),
        ("6x6x6", 10, CROSS, 10_000, 3, 1),
        ("3x3x3", 20, {}, 100_000, 7, 9),
        ("6x6x6", 30, {}, 10_000, 7, 9),
        ("6x6x6", 30, TORUS, 10_000, None, 9),
        ("4x4x4x4", 64, {}, 1_000, 15, 27),
        ("4x4x4x4", 128, TORUS, 4_000, None, 27),
    ):
        result = census(shape, samples, base=base, max_steps=100_000, **options)
        found = unsynchronised(result)
        name = (
            shape + ", von Neumann" * ("neighbours" in options) + ", torus" * ("torus" in options)
        )
        shares = [
            f"{base - less}: {share_of_multiples(found, base - less)}" if less else "no corner"
            for less in (corner, front)
        ]
        commonest = ", ".join(str(period) for period, _ in found.most_common(3)) or "-"
        rows.append((name, base, samples, found.total(), result.undecided, commonest, *shares))
    header = ["Grid", "Base", "Samples", "Other cycles", "Undecided", "Commonest periods"]
    print_table([*header, "B - corner", "B - front"], rows)


def cubes() -> None:
    rows = []
    for side, samples, steps in ((8, 20, 10**5), (10, 8, 3 * 10**6), (12, 20, 10**5)):
        shape = f"{side}x{side}x{side}"
        result = census(shape, samples, base=30, max_steps=steps)
        fates = (result.synchronised, unsynchronised(result).total(), result.undecided)
        rows.append((shape, steps, *fates))
    print_table(["Grid, in base 30", "Steps", "Synchronise", "Other cycles", "Undecided"], rows)


def beat_and_islands(grid: Grid, step: int) -> tuple[int, int]:
    """Return the commonest interval between flashes after this step, and the number of islands.

    An island is a connected set of 12 cells or more, clear of the edges, that flash as one.
    """
    film = np.array([state.cells for state in islice(grid.step(step).states(), 43)]).T == 0
    reels, reel_of, cells = np.unique(np.packbits(film, 1), False, True, True, axis=0)
    gaps: Counter[int] = Counter()
    islands = 0
    for index, reel in enumerate(np.unpackbits(reels, 1)):
        for gap in np.diff(np.flatnonzero(reel)):
            gaps[int(gap)] += cells[index]
        patches, _ = label(reel_of.reshape(grid.shape) == index, np.ones((3, 3)))
        whole, inner = (np.bincount(each.ravel()) for each in (patches, patches[1:-1, 1:-1]))
        islands += sum(12 <= size == whole[at] for at, size in enumerate(inner) if at)
    return gaps.most_common(1)[0][0], islands


def beats() -> None:
    """Ask from which side grids beat at 6, and whether those are the ones with an island."""
    rows = []
    for side in (10, 12, 14, 16, 18, 20, 25, 30, 50):
        draw = np.random.RandomState(1).randint
        grids = (Grid(draw(0, 10, (side, side))) for _ in range(100))
        found = [beat_and_islands(grid, 5_000) for grid in grids]
        counts = Counter(beat for beat, _ in found)
        islands = Counter(beat for beat, count in found if count)
        rows.append((side, counts[10], counts[7], islands[7], counts[6], islands[6]))
    print_table(["Side", "Beat 10", "Beat 7", "With an island", "Beat 6", "With an island"], rows)


def intervals(grid: Grid) -> list[set[int]]:
    """Return, for each cell, the numbers of steps between its flashes on the grid's cycle."""
    transient, period = grid.cycle()
    laps = [state.cells for state in islice(grid.step(transient).states(), 2 * period + 1)]
    flashes = (
        [step for step, level in enumerate(cell) if not level] for cell in zip(*laps, strict=True)
    )
    return [{later - earlier for earlier, later in pairwise(steps)} for steps in flashes]


def clocks() -> None:
    """Ask which cells keep a steady beat of 7."""
    rows = []
    for options in ({}, TORUS):
        draw = Random(1).random
        grids = [
            Grid([int(10 * draw()) for _ in range(100)], shape="10x10", **options)
            for _ in range(2_000)
        ]
        cycles = [each for each in map(intervals, grids) if each != [{10}] * 100]
        steady = [[gaps == {7} for gaps in cells] for cells in cycles]
        corners = "-" if options else sum(all(each[at] for at in (0, 9, 90, 99)) for each in steady)
        slow = sum(any(max(gaps) > 7 for gaps in cells) for cells in cycles)
        name = "torus" if options else "open edges"
        rows.append(
            (name, len(cycles), sum(map(any, steady)), sum(map(all, steady)), corners, slow)
        )
    header = ["10x10", "Other cycles", "Some cell steady", "Every cell steady"]
    print_table([*header, "All corners steady", "Some interval over 7"], rows)


def anatomy() -> None:
    """Print the period of each cell in the longest cycle, and the intervals in an exception."""
    witnesses = census("10x10", 10**7).witnesses
    grid = parse(witnesses[max(witnesses)])
    transient, period = grid.cycle()
    lap = b"".join(bytes(state.cells) for state in islice(grid.step(transient).states(), period))
    own = [(lap[cell::100] * 2).find(lap[cell::100], 1) for cell in range(100)]
    gaps = ["".join(map(str, sorted(each))) for each in intervals(parse(witnesses[54]))]
    for cells in (own, gaps):
        print()
        for row in range(0, 100, 10):
            print("".join(f"{cell:>6}" for cell in cells[row : row + 10]))


def sizes() -> None:
    figure = figures.new_figure("Square grids that synchronise, in base 10", width=7, height=4)
    axes = figure.add_subplot()
    sides = range(2, 25)
    for name, options, colour in (
        ("open edges", {}, figures.BLUE),
        ("torus", TORUS, figures.ORANGE),
    ):
        runs = [census(f"{side}x{side}", 2_000, max_steps=10_000, **options) for side in sides]
        low, high = ([100 * run.interval[end] for run in runs] for end in (0, 1))
        axes.fill_between(sides, low, high, color=colour, alpha=0.25, linewidth=0)
        axes.plot(sides, [100 * run.share for run in runs], "o-", color=colour, label=name)
        print(name, [(run.share, run.undecided) for run in runs])
    axes.set(xlabel="side", ylabel="% of grids", ylim=(0, 100), xticks=sides[::2])
    axes.legend(frameon=False)
    figure.savefig(IMAGES / "octopus-sizes.png")


def longest() -> None:
    def entry(shape: str, base: int) -> str:
        cells = prod(map(int, shape.split("x")))
        every = base**cells <= 15 * 10**7 or shape == "3x3"
        samples = None if every else 10**7 if (shape, base) == ("10x10", 10) else 10**6
        result = census(shape, samples, **({} if base == 10 else {"base": base}))
        period = max(result.periods)
        return f"**{period:,}**" if every else f"{period:,}" + "+" * bool(result.undecided)

    columns = (2, 3, 4, 5, 6, 7, 8, 9, 10)
    shapes = ("1x6", "2x2", "2x3", "2x4", "3x3", "3x4", "4x4", "5x5", "7x7", "10x10")
    rows = ([shape, *(entry(shape, base) for base in columns)] for shape in shapes)
    print_table(["Shape", *(f"B = {base}" for base in columns)], rows)


if __name__ == "__main__":
    sections = {
        each.__name__: each
        for each in (periods, bases, beats, geometries, cubes, clocks, anatomy, sizes, longest)
    }
    if len(sys.argv) < 2 or not sections.keys() >= set(sys.argv[2:]):
        sys.exit(f"{__doc__}\nSections: {', '.join(sections)}")
    Path(sys.argv[1]).mkdir(exist_ok=True)
    for section in sys.argv[2:] or sections:
        sections[section]()
