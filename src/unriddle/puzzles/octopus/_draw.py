"""The grid after a step, beside the flashes of each step and the cells' periods. A GIF plays."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice, pairwise
from math import ceil, isqrt, prod
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize, to_rgba
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from unriddle._base.errors import LimitError
from unriddle._show import figures
from unriddle._show.pages import counted, grouped, number
from unriddle._show.picture import Motion
from unriddle.puzzles._request import Request
from unriddle.puzzles.octopus._draw_regions import add_map
from unriddle.puzzles.octopus._history import Fate
from unriddle.puzzles.octopus._rules import Cells, Rules
from unriddle.puzzles.octopus._solve import OctopusAnswer
from unriddle.puzzles.octopus._working import Future

_STEPS = 1_000  # the most that are charted
_FRAMES = 300
_SEARCH_STEPS = 50_000
# Cells times steps, so that a large grid gets fewer steps.
_SEARCH_CELLS = 1_500_000_000
_CHART_CELLS = 5_000_000
_FRAME_CELLS = 600_000
_FEWEST_STEPS = 10
_SNAPSHOTS = 4
_MANY_LEVELS = 8
_NUMBERED_SIDE = 16
_FLASH = "#FFD84D"
_ENERGY = LinearSegmentedColormap.from_list("energy", ["#081226", "#1F7FC4"])


def draw(request: Request[OctopusAnswer]) -> Figure:
    future = Future(request)
    size = future.rules.size
    fate, periods = _cycle_if_near(future)
    asked = request.item or request.options.get("steps")
    end = asked or _end_of_story(future, fate)
    first, last = _charted(end, fate, size)
    states = list(islice(future.states(first), last - first + 1))
    flashes = [0] + [cells.count(0) for cells in states[1:]]
    frames = min(end - first + 1, _FRAMES, max(_FEWEST_STEPS, _FRAME_CELLS // size))
    step = asked or end - _steps_since_lively(states[end - first + 1 - frames : end - first + 1])

    figure = figures.new_figure(f"Octopus, {future}: {_outcome(fate)}", 10, 5.2)
    figure.set_layout_engine("none")  # fixed places hold still as the titles change
    left = figure.add_axes((0.06, 0.25, 0.34, 0.6 if end < 10**9 else 0.56))
    right = figure.add_axes((0.5, 0.19, 0.48, 0.4))
    paint, moving = _grid(figure, left, future.rules)
    for column, at in enumerate(_snapshots(flashes[: end - first + (step < end)])):
        axes = figure.add_axes((0.5 + 0.125 * column, 0.67, 0.105, 0.19))
        _image(axes, future.rules).set_data(_colours(states[at], future.rules, first + at > 0))
        away = f"{abs(step - first - at)} {'later' if first + at > step else 'earlier'}"
        axes.set_title(f"step {first + at}" if last < 10**5 else away, size=9)
        axes.set(xticks=[], yticks=[])
    origin = first if last >= 10**7 else 0  # floats cannot tell huge steps apart
    _chart(right, flashes, first, origin, fate, size)
    (marker,) = right.plot([], [], "o", color=_FLASH, mec=figures.INK, ms=9, label="this step")
    marker.set_clip_on(False)

    def show(frame: int) -> None:
        now = end - frames + 1 + frame
        paint(states[now - first], now > 0, now in (step, end))
        marker.set_data([now - origin], [states[now - first].count(0) if now else 0])
        lit = counted(states[now - first].count(0), "flash", "flashes")
        gap = " " if step < 10**9 else "\n"
        left.title.set_text(f"After step {grouped(now)}:{gap}{lit}" if now else "At the start")

    still = frames - 1 - (end - step)
    show(still)
    figures.add_legend(figure, right, more=[Patch(color=_FLASH, label="flashed, and so 0")])
    if len(set(periods)) > 1:
        add_map(figure, _sheet(future.rules.shape), periods)
    figure.motion = Motion([*moving, left.title, marker], show, frames, frame_ms=120, still=still)
    return figure


def _cycle_if_near(future: Future) -> tuple[Fate | None, list[int]]:
    """Search only briefly for the cycle and the cells' periods: the picture is of use without."""
    steps = max(_FEWEST_STEPS, min(_SEARCH_STEPS, _SEARCH_CELLS // future.rules.size))
    fate, periods = None, []
    with suppress(LimitError):
        fate = future.history.fate_within(steps + _FEWEST_STEPS * future.rules.base)
        if fate and not fate.synchronises_at:
            periods = future.history.cell_periods()
    future.restart_clock()
    return fate, periods


def _end_of_story(future: Future, fate: Fate | None) -> int:
    if fate:
        return fate.synchronises_at or max(sum(fate.cycle), future.first_flash)
    return max(future.steps, future.first_flash)


def _steps_since_lively(states: Sequence[Cells]) -> int:
    """Count back to a state with some flashes and many levels, since unison is all zeros."""

    def merit(back: int) -> tuple[bool, bool, int]:
        cells = states[-1 - back]
        share = cells.count(0) / len(cells)
        return 0 < share <= 1 / 3, 1 / 10 <= share < 1, min(len(set(cells)), _MANY_LEVELS)

    return max(range(len(states)), key=merit)


def _charted(step: int, fate: Fate | None, size: int) -> tuple[int, int]:
    """Return the first and last steps of the chart: from the start, unless that is far off."""
    most = min(_STEPS, max(_FEWEST_STEPS, _CHART_CELLS // size))
    before = step if step <= most else max(_FEWEST_STEPS, most // 10)
    after = max(_FEWEST_STEPS, before // 8, 2 * fate.cycle.period if fate else 0)
    return step - before, step + min(after, most // 4)


def _snapshots(flashes: list[int]) -> list[int]:
    """Return the first step, and then the busiest in each of a few equal stretches."""
    ends = [1 + (len(flashes) - 1) * part // (_SNAPSHOTS - 1) for part in range(_SNAPSHOTS)]
    stretches = (range(low, high) for low, high in pairwise(ends))
    return [0, *(max(steps, key=flashes.__getitem__) for steps in stretches if steps)]


def _outcome(fate: Fate | None) -> str:
    if fate is None:
        return "no cycle found in a short search"
    if fate.synchronises_at:
        return f"every cell flashes in step {grouped(fate.synchronises_at)}"
    return f"never in unison, but repeats every {counted(fate.cycle.period, 'step')}"


def _grid(
    figure: Figure, axes: Axes, rules: Rules
) -> tuple[Callable[[Cells, bool, bool], None], list[Artist]]:
    """Return a function that paints cells, and the artists that it changes."""
    places = _sheet(rules.shape)
    height, width = places.shape
    image = _image(axes, rules)
    labels = {}
    if max(height, width) <= _NUMBERED_SIDE and rules.base <= 100:
        style: dict[str, Any] = {"ha": "center", "va": "center_baseline"}
        for (row, column), cell in np.ndenumerate(places):
            if cell >= 0:
                labels[cell] = axes.text(column, row, "", size=min(14, 110 / width), **style)
    if len(rules.shape) > 2:
        layers = f"{counted(prod(rules.shape[:-2]), 'layer')}, in reading order"
        axes.set(xticks=[], yticks=[], xlabel=layers)
    else:
        axes.set(xlabel="column", ylabel="row")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(
                MaxNLocator(10 if width < 100 else 6, integer=True, min_n_ticks=1)
            )
    strip = figure.add_axes((0.13, 0.125, 0.2, 0.022))
    scale = figure.colorbar(ScalarMappable(Normalize(0, 1), _ENERGY), strip, location="bottom")
    scale.set_ticks([0, 1], labels=["0", number(rules.base - 1, 6)])
    scale.set_label("energy", labelpad=-10)

    def paint(cells: Cells, flashing: bool, numbered: bool) -> None:
        image.set_data(_colours(cells, rules, flashing))
        for cell, label in labels.items():
            lit = flashing and not cells[cell]
            label.set(text=str(cells[cell]), color="black" if lit else "white", visible=numbered)

    return paint, [image, *labels.values()]


def _image(axes: Axes, rules: Rules) -> AxesImage:
    height, width = _sheet(rules.shape).shape
    thin = max(height, width) > _NUMBERED_SIDE * min(height, width)
    axes.spines[:].set_visible(False)
    return axes.imshow(
        np.zeros((height, width, 4)), aspect="auto" if thin else "equal", interpolation="nearest"
    )


def _colours(cells: Cells, rules: Rules, flashing: bool) -> Any:
    colours = _ENERGY(np.array([level / (rules.base - 1) for level in cells]))
    if flashing:
        colours[[not level for level in cells]] = to_rgba(_FLASH)
    places = _sheet(rules.shape)
    return np.where((places >= 0)[..., None], colours[places], 0)


def _sheet(shape: tuple[int, ...]) -> Any:
    """Return each pixel's cell: the layers side by side, with -1 in the gaps between them."""
    rows, columns = (1, *shape)[-2:]
    layers = np.arange(prod(shape)).reshape(-1, rows, columns)
    abreast = shape[1] if len(shape) == 4 else isqrt(len(layers) - 1) + 1
    sheet = np.full((ceil(len(layers) / abreast) * (rows + 1) - 1, abreast * (columns + 1) - 1), -1)
    for index, layer in enumerate(layers):
        top, left = index // abreast * (rows + 1), index % abreast * (columns + 1)
        sheet[top : top + rows, left : left + columns] = layer
    return sheet


def _chart(
    axes: Axes, flashes: list[int], first: int, origin: int, fate: Fate | None, size: int
) -> None:
    low, high = first - origin + 0.5, first - origin + len(flashes) - 0.5
    axes.stairs(flashes[1:], np.arange(low, high + 1), fill=True, color=figures.BLUE, zorder=2)
    axes.axhline(size, color=figures.page_ink(), ls="--", lw=1, label="every cell")
    if fate and fate.cycle.transient < first + len(flashes):
        entry = max(low, max(fate.cycle.transient, first) - origin)
        lap = f"in the cycle of {counted(fate.cycle.period, 'step')}"
        axes.axvspan(entry, high, color=figures.GREY, alpha=0.35, lw=0, label=lap)
    axes.set(
        title="Flashes in each step",
        xlabel=f"steps after step {grouped(origin)}" if origin else "step",
        ylabel="flashes",
        xlim=(low - 0.5, high),
        ylim=(0, 1.06 * size),
    )
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(5, integer=True))
        axis.set_major_formatter("{x:,.0f}")
    axes.spines[["top", "right"]].set_visible(False)
