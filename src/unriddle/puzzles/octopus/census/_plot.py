"""The histogram of a census's periods."""

from collections import Counter
from typing import TYPE_CHECKING

from unriddle._show import figures
from unriddle.puzzles.octopus.census._report import Census

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_BARS = 14
_LABELLED_LINES = 6
_FLOOR = 0.5  # of the logarithmic axis, so that a count of 1 shows

Series = list[tuple[str, str, Counter[int]]]  # a name, a colour, and the grids of each period


def histogram(census: Census) -> "Figure":
    """Draw a bar for each period or, where there are many, a line on a logarithmic axis."""
    figure = figures.new_figure("Periods of the cycles", width=9, height=4.5)
    axes = figure.add_subplot()
    undecided = f"; {census.undecided:,} undecided" * bool(census.undecided)
    axes.set_title(census._title() + undecided, fontsize="medium")
    in_step = +Counter({census.settings["base"]: census.synchronised})
    series = [
        ("fall into another cycle", figures.BLUE, Counter(census.periods) - in_step),
        ("synchronise", figures.ORANGE, in_step),
    ]
    axes.set(xlabel="period, in steps", ylabel="grids", yscale="log")
    axes.set_ylim(_FLOOR, 5 * max(1, census.grids))
    axes.spines[["top", "right"]].set_visible(False)
    if census.periods:
        draw = _bars if len(census.periods) <= _MOST_BARS else _lines
        draw(axes, [each for each in series if each[2]], census.periods)
        axes.legend(frameon=False, ncols=2, loc="upper right")
    return figure


def _bars(axes: "Axes", series: Series, periods: dict[int, int]) -> None:
    below = [0] * len(periods)
    for name, colour, counts in series:
        heights = [counts[period] for period in periods]
        axes.bar(range(len(periods)), heights, bottom=below, color=colour, label=name)
        below = heights
    axes.set_xticks(range(len(periods)), [f"{period:,}" for period in periods])
    for place, count in enumerate(periods.values()):
        _label(axes, f"{count:,}", place, count)


def _lines(axes: "Axes", series: Series, periods: dict[int, int]) -> None:
    axes.set_xscale("log")
    for name, colour, counts in series:
        axes.vlines(list(counts), _FLOOR, list(counts.values()), color=colour, linewidth=1)
        axes.plot(list(counts), list(counts.values()), "o", color=colour, markersize=3, label=name)
    for period, count in Counter(periods).most_common(_LABELLED_LINES):
        _label(axes, f"{period:,}", period, count)


def _label(axes: "Axes", text: str, x: int, y: int) -> None:
    axes.annotate(text, (x, y), (0, 4), textcoords="offset points", ha="center", fontsize="small")
