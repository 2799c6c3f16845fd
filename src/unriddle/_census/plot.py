"""The histogram of a census's periods."""

from collections import Counter
from typing import TYPE_CHECKING

from unriddle._census.report import Census
from unriddle._core import figures

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_BARS = 40


def histogram(census: Census) -> "Figure":
    """Draw a bar for each period or, where there are many, for each power of two."""
    figure = figures.new_figure("Periods of the cycles", width=9)
    axes = figure.add_subplot()
    axes.set_title(census._title(), fontsize="medium")
    base = census.settings["base"]
    others = Counter(census.periods) - Counter({base: census.synchronised})
    binned = len(census.periods) > _MOST_BARS
    bars: Counter[int] = Counter()
    for period, count in others.items():
        bars[1 << (period.bit_length() - 1) if binned else period] += count
    series = (
        # The thin space keeps this bar apart from that of other cycles with the same period.
        ("synchronise", figures.ORANGE, {f"{base:,}\u2009": census.synchronised}),
        (
            "fall into another cycle",
            figures.BLUE,
            {_label(p, binned): bars[p] for p in sorted(bars)},
        ),
        ("hit the step limit", figures.GREY, {"?": census.undecided}),
    )
    for name, colour, counts in series:
        if any(counts.values()):
            drawn = axes.bar(
                list(counts), list(counts.values()), color=colour, label=name, log=True
            )
            if len(bars) <= 16:
                axes.bar_label(drawn, fmt="{:,.0f}", fontsize="small")
    axes.set(xlabel="period, in steps", ylabel="grids", ylim=(0.5, 4 * max(1, census.grids)))
    axes.tick_params(axis="x", labelrotation=60 if binned or len(bars) > 16 else 0)
    axes.spines[["top", "right"]].set_visible(False)
    if census.grids:
        axes.legend(frameon=False, ncols=3, loc="upper right")
    return figure


def _label(period: int, binned: bool) -> str:
    return f"{period:,}\u2013{2 * period - 1:,}" if binned else f"{period:,}"
