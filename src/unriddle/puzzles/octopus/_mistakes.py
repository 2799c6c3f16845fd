"""The usual ways to get a step wrong, and the first step at which each parts from the truth."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, product
from typing import Literal, NamedTuple

from unriddle._base.limits import Budget
from unriddle.puzzles.octopus._generate import LATEST_STEP

_MOST_CELLS = 400
_MOST_FLASHES = 50  # of one cell in a step; past that, a mistaken step is taken never to end


class Variant(NamedTuple):
    """A way to take a step. The defaults are the right one."""

    diagonals: bool = True
    edges: Literal["end", "wrap", "negative", "flat"] = "end"
    threshold: int = 10
    waves: Literal["all", "one", "sweep"] = "all"
    after_flash: Literal["waits", "gains", "again"] = "waits"

    def neighbours(self, height: int, width: int) -> list[list[int]]:
        moves = [m for m in product((-1, 0, 1), repeat=2) if any(m) and (self.diagonals or 0 in m)]
        cells = []
        for row, column in product(range(height), range(width)):
            places = [(row + down, column + right) for down, right in moves]
            if self.edges == "flat":
                places = [divmod(y * width + x, width) for y, x in places]
            elif self.edges != "end":
                kept = (
                    p for p in places if self.edges == "wrap" or (p[0] < height and p[1] < width)
                )
                places = [(y % height, x % width) for y, x in kept]
            cells.append([y * width + x for y, x in places if 0 <= y < height and 0 <= x < width])
        return cells

    def steps(self, rows: Sequence[str]) -> Iterator[tuple[list[int], int]]:
        """Yield the cells after each step, and how many flashes it had."""
        around, cells = self.neighbours(len(rows), len(rows[0])), list(map(int, "".join(rows)))
        while True:
            cells = [level + 1 for level in cells]
            if (flashes := self._flash(cells, around)) is None:
                return
            yield cells, flashes

    def _flash(self, cells: list[int], around: list[list[int]]) -> int | None:
        flashed: set[int] = set()
        flashes = 0
        while ready := [
            cell
            for cell, level in enumerate(cells)
            if level >= self.threshold and (cell not in flashed or self.after_flash == "again")
        ]:
            for cell in range(len(cells)) if self.waves == "sweep" else ready:
                if cells[cell] >= self.threshold:
                    flashed.add(cell)
                    cells[cell], flashes = 0, flashes + 1
                    for other in around[cell]:
                        cells[other] += other not in flashed or self.after_flash != "waits"
            if flashes > _MOST_FLASHES * len(cells):
                return None
            if self.waves != "all":
                break
        return flashes


TRUTH = Variant()
USUAL = {
    "letting a cell gain energy again after it has flashed": Variant(after_flash="gains"),
    "letting a cell flash twice in one step": Variant(after_flash="again"),
    "leaving out the diagonal neighbours": Variant(diagonals=False),
    "letting an index of -1 reach the opposite edge": Variant(edges="negative"),
    "wrapping round at the edges": Variant(edges="wrap"),
    "letting the end of one row touch the start of the next": Variant(edges="flat"),
    "flashing at 9, where the energy must pass 9": Variant(threshold=9),
    "not letting one flash set off another in the same step": Variant(waves="one"),
    "sweeping the grid only once, which misses flashes up and to the left": Variant(waves="sweep"),
}


def mistakes(
    rows: list[str], part: int | None, said: float | str | None, budget: Budget
) -> Iterator[tuple[str, bool]]:
    if len("".join(rows)) > _MOST_CELLS or isinstance(said, str):
        return
    if part == 1:
        counts = [flashes for _, flashes in islice(TRUTH.steps(rows), 101)]
        yield "taking 99 steps, not 100", said == sum(counts[:99]) != sum(counts[:100])
        yield "taking 101 steps, not 100", said == sum(counts) != sum(counts[:100])
        yield "taking 10 steps, as in the example, not 100", said == sum(counts[:10])
    elif step := _together(TRUTH, rows, LATEST_STEP):
        yield "counting the steps from 0", said == step - 1
        yield "counting one step too many", said == step + 1
        yield "starting part 2 from the grid that part 1 left, 100 steps on", said == step - 100
        yield "adding the 100 steps of part 1 to a count that started afresh", said == step + 100
    for name, variant in USUAL.items():
        budget.check()
        if part == 1:
            yield name, said == sum(flashes for _, flashes in islice(variant.steps(rows), 100))
        elif said and 0 < said <= LATEST_STEP:
            yield name, said == _together(variant, rows, int(said))


def contrast(rows: list[str], named: Sequence[str]) -> Iterable[str]:
    """Show where a named mistake first goes wrong, or else where each of the usual ones does."""
    if len("".join(rows)) > _MOST_CELLS or (named and named[0] not in USUAL):
        return []
    if named and (parting := _parting(USUAL[named[0]], rows)):
        step, *grids = parting
        titles = [f"after step {step - 1}" if step > 1 else "at the start", f"step {step}", "yours"]
        heading = f"The first step at which that mistake parts from the truth is step {step}:"
        return [heading, *_side_by_side(titles, grids, len(rows[0]))]
    partings = {name: _parting(variant, rows) for name, variant in USUAL.items()}
    found = sorted((parting, name) for name, parting in partings.items() if parting)
    if not found:
        return []
    step, before, truth, _ = found[len(found) // 2][0]  # where most of them part
    titles = [f"after step {step - 1}" if step > 1 else "at the start", f"step {step}"]
    return [
        "None of the usual mistakes gives your answer. The first step at which each parts from "
        "the truth:",
        *(f"    step {parting[0]}: {name}" for parting, name in found),
        f"So print your grid after step {step}, and compare:",
        *_side_by_side(titles, [before, truth], len(rows[0])),
    ]


def _together(variant: Variant, rows: Sequence[str], last_step: int) -> int | None:
    steps = enumerate(islice(variant.steps(rows), last_step), 1)
    return next((step for step, (cells, _) in steps if not any(cells)), None)


def _parting(
    variant: Variant, rows: Sequence[str]
) -> tuple[int, list[int], list[int], list[int]] | None:
    """Return the first step that differs, the cells before it, and both versions after it."""
    before = list(map(int, "".join(rows)))
    both = zip(TRUTH.steps(rows), variant.steps(rows), strict=False)
    for step, (truth, mistaken) in enumerate(islice(both, LATEST_STEP), 1):
        if truth != mistaken:
            return step, before, truth[0], mistaken[0]
        before = truth[0]
    return None


def _side_by_side(titles: Sequence[str], grids: Sequence[list[int]], width: int) -> Iterator[str]:
    digits = ["".join(str(level) if level < 10 else "+" for level in cells) for cells in grids]
    rows = [[each[at : at + width] for each in digits] for at in range(0, len(digits[0]), width)]
    for cells in (titles, *rows):
        yield (
            "    " + "".join(cell.ljust(max(width, len(titles[0])) + 3) for cell in cells).rstrip()
        )
