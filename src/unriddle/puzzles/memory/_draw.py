"""The numbers of a game against their turns."""

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator

from unriddle._show import figures
from unriddle._show.pages import number
from unriddle.puzzles._request import Request
from unriddle.puzzles.memory._parse import parse
from unriddle.puzzles.memory._solve import MemoryAnswer
from unriddle.puzzles.memory._working import abridged, chosen_turn, numbers_said

_POINTS = 30_000
_VECTOR_POINTS = 3_000  # more would swell an SVG


def draw(request: Request[MemoryAnswer]) -> Figure:
    starts, last = parse(request.text), chosen_turn(request)
    stride = -(-last // _POINTS)
    said = dict(sorted(numbers_said(request, range(last, 0, -stride)).items()))
    title = f"Memory game from {abridged(starts)}: turn {last:,} says {number(said[last], 12)}"
    figure = figures.new_figure(title, 10, 4.8)

    # Only a starting number can pass the last turn, and a huge one would flatten the rest.
    ceiling = max(10 * last, 100)
    shown = {turn: each for turn, each in said.items() if each <= ceiling}
    cuts = [f"one in {stride:,} is drawn"] * (stride > 1)
    cuts += [f"numbers over {ceiling:,} are left out"] * (len(shown) < len(said))
    size = min(30, max(1.5, 8_000 / len(said)))
    plain, logarithmic = figure.subplots(1, 2, sharex=True)
    logarithmic.set_yscale("symlog", linthresh=1, linscale=0.4)
    for axes in (plain, logarithmic):
        axes.scatter(
            list(shown),
            list(shown.values()),
            size,
            figures.BLUE,
            linewidths=0,
            label="a turn" + (f" ({'; '.join(cuts)})" if cuts else ""),
            rasterized=len(shown) > _VECTOR_POINTS,
        )
        if last in shown:
            axes.plot(last, said[last], label=f"turn {last:,}", **figures.STAR)
        axes.set(xlabel="turn", ylabel="number said")
        axes.xaxis.set_major_locator(MaxNLocator(4, integer=True, min_n_ticks=1))
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(EngFormatter() if last >= 10**6 else "{x:,.0f}")
        axes.spines[["top", "right"]].set_visible(False)
    plain.plot([0, last], [0, last], "--", color=figures.page_ink(), lw=1, label="number = turn")
    plain.yaxis.set_major_locator(MaxNLocator(6, integer=True))
    logarithmic.set_ylim(-0.4, 2 * max(last, *shown.values(), 1))
    plain.set_title("On a plain scale")
    logarithmic.set_title("On a logarithmic scale")
    figures.add_legend(figure, plain).legend_handles[0].set_sizes([25])  # type: ignore[union-attr]
    return figure
