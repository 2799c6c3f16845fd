"""One step of a grid, wave by wave, and then its cycle and the regions that make it."""

from itertools import islice, product

from unriddle._base.errors import LimitError
from unriddle._show.pages import Page, counted, grouped, listed, number
from unriddle.puzzles._request import Request
from unriddle.puzzles.octopus import _plain
from unriddle.puzzles.octopus._regions import regions
from unriddle.puzzles.octopus._rules import Cells, Rules
from unriddle.puzzles.octopus._solve import OctopusAnswer
from unriddle.puzzles.octopus._working import Future

_SIDE = 12  # rows and columns shown
_LAYERS = 4  # shown of a third dimension, and of a fourth only one
_WAVES = 10  # shown; the first of them and the last
_STEPS_TRIED = 10  # for an example
_GOOD_WAVES = 3
_LAP_LISTED = 30  # steps
_STEPS_SUMMED = 10
_PERIODS = 30  # listed


def explain(page: Page, request: Request[OctopusAnswer]) -> None:
    future = Future(request)
    totals = request.solve(request.search_budget())
    page.title(f"Octopus: {future}")
    page.display(str(totals))
    base = number(future.rules.base)
    page.say(
        f"In a step every cell gains 1. A cell that reaches {base} flashes, once at most, and "
        f"gives 1 to each neighbour ({_neighbourhood(future.rules)}), which may set off a further "
        "wave of flashes. When the waves end, the cells that flashed become 0."
        + ("" if request.item else " One step follows; --item STEP picks another.")
    )
    future.restart_clock()
    _step(page, future, request.item or _example_step(future))
    future.restart_clock()
    _cycle(page, future, totals)
    _regions(page, future, totals)
    future.restart_clock()
    _part_1(page, future, totals)


def _neighbourhood(rules: Rules) -> str:
    diagonals = "diagonals included" if rules.neighbours == "moore" else "but not diagonally"
    return diagonals + ", with the edges wrapping round" * rules.torus


def _example_step(future: Future) -> int:
    """Return an early step that has a few waves, or else the first with any flash."""
    first = future.first_flash
    states = islice(future.states(first - 1), _STEPS_TRIED)
    for step, cells in enumerate(states, first):
        waves = _plain.waves([level + 1 for level in cells], future.rules)
        if any(islice(waves, _GOOD_WAVES - 1, None)):
            return step
    return first


def _step(page: Page, future: Future, step: int) -> None:
    rules = future.rules
    before, after = islice(future.states(step - 1), 2)
    window = _Window(rules, before, rules.base - 1)
    energy = [level + 1 for level in before]
    waves: list[list[str]] = []
    sizes = []
    marks: dict[int, str] = {}
    for index, wave in enumerate(_plain.waves(energy, rules), 1):
        future.watch(step)
        marks |= dict.fromkeys(wave, "*")
        waves[_WAVES - 1 :] = [window.panel(f"wave {index}", energy, marks)]
        marks |= dict.fromkeys(wave, ".")
        sizes.append(len(wave))

    page.heading(f"Step {grouped(step)}")
    if sizes:
        page.say(
            f"This step has {counted(len(marks), 'flash', 'flashes')} in "
            f"{counted(len(sizes), 'wave')} ({listed(sizes, 20, ' + ')}). A * flashes in that "
            "wave, and a . has flashed already. The numbers include the step's gain, and what "
            "earlier waves gave."
        )
    else:
        page.say(f"No cell reaches {number(rules.base)} in this step, so nothing flashes.")
    if window.cut:
        page.say(window.cut)
    page.panels([window.panel("before", before), *waves, window.panel("after", after)])
    if len(sizes) > _WAVES:
        page.say(f"({counted(len(sizes) - _WAVES, 'wave')} before the last left out)")


class _Window:
    """The part of a grid that fits the page, round its highest cell. Numbers go up to `widest`."""

    def __init__(self, rules: Rules, cells: Cells, widest: int) -> None:
        self._width = len(number(widest, digits=12))
        most = (1, _LAYERS, _SIDE // (2 if len(rules.shape) > 2 else 1), _SIDE)
        most = (*most[:-1], min(_SIDE, 88 // (self._width + 1)))
        centre = rules.position_of(cells.index(max(cells)))
        spans = []
        for side, at, length in zip(rules.shape, centre, most[-len(centre) :], strict=True):
            start = max(0, min(at - length // 2, side - length))
            spans.append(range(start, min(side, start + length)))
        self._rules, self._spans = rules, spans
        self.cut = ""
        if tuple(map(len, spans)) != rules.shape:
            names = ("blocks", "layers", "rows", "columns")[-len(spans) :]
            parts = (f"{name} {at[0]}-{at[-1]}" for name, at in zip(names, spans, strict=True))
            self.cut = f"The grid is cut to {', '.join(parts)}, counted from 0."

    def panel(self, title: str, levels: Cells, marks: dict[int, str] | None = None) -> list[str]:
        *outer, columns = self._spans
        lines = [title]
        for row in product(*outer):
            if len(row) > 1 and row[-1] == outer[-1][0]:
                lines.append(f"(layer {row[-2]})")
            cells = (self._rules.cell_at((*row, column)) for column in columns)
            shown = ((marks or {}).get(cell) or number(levels[cell], digits=12) for cell in cells)
            lines.append(" ".join(each.rjust(self._width) for each in shown))
        return lines


def _cycle(page: Page, future: Future, totals: OctopusAnswer) -> None:
    page.heading("The cycle")
    transient, period = totals.transient, totals.period
    why = "A grid has only so many states, and each fixes the next, so it must come to repeat."
    if transient is None or period is None:
        page.say(f"{why} A limit stopped the search before this one did.")
        return
    entry = f"the state after step {grouped(transient)}" if transient else "the starting state"
    page.say(
        f"{why} The first to recur is {entry}, which comes back every {counted(period, 'step')}."
    )
    if period <= _LAP_LISTED:
        flashes = [cells.count(0) for cells in islice(future.states(transient + 1), period)]
        steps = range(transient + 1, transient + period + 1)
        page.table(("step", *steps), [("flashes", *flashes)])
    if totals.part2 is None:
        page.say(
            "In no step before the cycle, or in it, does every cell flash. Nothing new can happen "
            "later, so part 2 has no answer."
        )
    else:
        page.say(
            f"Every cell flashes in step {grouped(totals.part2)}, which answers part 2. From then "
            "on the cells are equal, and rise and flash together."
        )


def _regions(page: Page, future: Future, totals: OctopusAnswer) -> None:
    if totals.period is None or totals.part2 is not None:
        return
    page.heading("The regions")
    try:
        periods = future.history.cell_periods()
    except LimitError:
        page.say("A limit stopped the search for each cell's own period.")
        return
    background, *others = regions(future.rules, periods)
    if not others:
        steps = grouped(background.period)
        page.say(f"No cell has a shorter period of its own: each needs all {steps}.")
        return
    page.say(
        f"Each cell's flashes have a period of their own. The commonest, the background's, is "
        f"{grouped(background.period)}, and other regions lie in it. The grid repeats when they "
        f"all do, after the least common multiple of their periods: {grouped(totals.period)}."
    )
    rows = [
        (period, cells, patches or "background", ", ".join(map(str, first)))
        for period, cells, patches, first in (background, *others)
    ]
    page.table(("period", "cells", "regions", "first cell"), rows, most=_PERIODS)
    window = _Window(future.rules, periods, max(periods))
    if window.cut:
        page.say(window.cut)
    page.panels([window.panel("periods", periods)])
    page.say(
        "So the cycle need not be run. A short run suggests when each cell flashes. That is proved "
        "for all time by checking each cell with its neighbours, which soon repeat together: no "
        "flash comes late, and each is set off by the gain and by flashes already proved."
    )


def _part_1(page: Page, future: Future, totals: OctopusAnswer) -> None:
    transient, period = totals.transient, totals.period
    if totals.part1 is None or not future.steps:
        return
    if transient is None or period is None or future.steps < transient + period:
        shown = min(future.steps, _STEPS_SUMMED)
        terms = [str(cells.count(0)) for cells in islice(future.states(1), shown)]
        terms += ["..."] * (shown < future.steps)
        page.heading("Part 1")
        page.say(f"Add up the flashes of each step, as far as step {grouped(future.steps)}:")
        page.display(f"{' + '.join(terms)} = {number(totals.part1)}")
        return
    laps, rest = divmod(future.steps - transient, period)
    flashes_in = future.history.flashes_in
    lead = flashes_in(transient)
    lap = flashes_in(transient + period) - lead
    rows = [
        ("before the cycle", transient, lead),
        (
            f"{counted(laps, 'lap')} of {counted(lap, 'flash', 'flashes')}",
            laps * period,
            laps * lap,
        ),
        ("part of a lap", rest, flashes_in(transient + rest) - lead),
        ("in all", future.steps, totals.part1),
    ]
    page.heading("Part 1")
    page.say("Part 1 need not take every step, since each lap of the cycle has the same flashes:")
    page.table(("", "steps", "flashes"), rows, left="<")
