"""The states near a start, a column for each move, with the shortest path through them."""

from collections.abc import Sequence
from math import gcd, log2
from statistics import fmean
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from unriddle._show import figures
from unriddle._show.pages import counted
from unriddle._show.picture import Motion
from unriddle.puzzles._request import Request
from unriddle.puzzles.marbles._plain import Baskets, quick_bound, successors, unordered
from unriddle.puzzles.marbles._solve import Case, MarblesAnswer
from unriddle.puzzles.marbles._working import abridged, asked_for, best_example

_TALL = 13  # states in a column
_MOVES = 8  # columns after the start
_LABEL_LETTERS = 115  # across the picture
_CURVES = 8  # baskets whose counts are plotted
_PALE = "#E3F1FA"

Point = tuple[int, float]


class _Graph(NamedTuple):
    places: dict[Baskets, Point]  # by the baskets in rising order
    moves: list[tuple[Baskets, Baskets]]
    cut: bool


def draw(request: Request[MarblesAnswer]) -> Figure:
    case = (
        asked_for(request)
        if request.item
        else best_example(request.solve(request.search_budget()).cases)
    )
    path = [unordered(state) for state in case.path[: _MOVES + 1]]
    graph = _lay_out(path, _MOVES if case.moves is None else len(path) - 1)
    columns = 1 + max(column for column, _ in graph.places.values())
    tall = 1 + 2 * max(abs(height) for _, height in graph.places.values())
    letters = columns * (max(len(" ".join(map(str, state))) for state in graph.places) + 4)
    type_size = min(11, 10 * _LABEL_LETTERS / letters)
    labelled = type_size >= 7
    # Where the graph cannot show the whole path, a chart of the counts does.
    charted = bool(case.moves) and (len(path) < len(case.path) or not labelled)
    figure = figures.new_figure(_title(case), 10, 2.8 + 0.27 * tall + 2.5 * charted)
    axes = figure.subplots(1 + charted, squeeze=False, height_ratios=[3, 2][: 1 + charted])[0, 0]
    if charted:
        _counts(figure.axes[1], case.path)

    tracks = [_track([graph.places[state] for state in move]) for move in graph.moves]
    axes.add_collection(LineCollection(tracks, colors=figures.GREY, linewidths=0.9, zorder=1))
    note = "Baskets are in rising order; moves that reach no new state are not drawn."
    if graph.cut or len(path) < len(case.path):
        note += f" Cut to {_TALL} states a column and {counted(columns - 1, 'move')}."
    axes.set_title(note, size=9)
    axes.set(
        xlabel="moves from the start",
        xticks=range(columns),
        yticks=[],
        xlim=(-0.6, columns - 0.4),
        ylim=(-tall / 2 - 0.3, tall / 2 + 0.3),
    )
    axes.spines[["top", "right", "left"]].set_visible(False)
    figure.motion = _states(axes, graph, path, type_size if labelled else None)
    best = "a shortest path" if case.status == "solved" else "the best path found"
    key = [
        Patch(fc=_PALE, ec=figures.BLUE, label="a state"),
        Line2D([], [], color=figures.GREY, label="a move"),
        Patch(fc=figures.ORANGE, ec="black", label=best if case.moves else "the start"),
    ]
    figures.add_legend(figure, *figure.axes, more=key)
    return figure


def _counts(axes: Axes, path: Sequence[Baskets]) -> None:
    """Plot the baskets closing in on their share, as their gcd doubles."""
    for counts in list(zip(*path, strict=True))[:_CURVES]:
        axes.plot(list(map(log2, counts)), color=figures.BLUE, lw=1.5, label="a basket")
    divisors = [log2(gcd(*state)) for state in path]
    axes.plot(divisors, "--", color=figures.page_ink(), lw=1.5, label="their gcd")
    cut = f", for the first {_CURVES} baskets" if len(path[0]) > _CURVES else ""
    axes.set(title=f"The whole path{cut}", xlabel="moves from the start", ylabel="marbles")
    axes.yaxis.set_major_formatter("$2^{{{x:.0f}}}$")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(6, integer=True))
    axes.spines[["top", "right"]].set_visible(False)


def _title(case: Case) -> str:
    start = f"Marbles, line {case.line}: {abridged(case.start)}"
    if case.moves is None:
        return f"{start} can never be made equal"
    caveat = " or fewer" if case.status == "unproved" else ""
    return f"{start} takes {counted(case.moves, 'move')}{caveat}"


def _states(axes: Axes, graph: _Graph, path: list[Baskets], type_size: float | None) -> Motion:
    """Draw the states, as their counts or as dots, and let the path light up in turn."""
    style: dict[str, Any] = {"ha": "center", "va": "center", "size": type_size, "zorder": 4}
    (line,) = axes.plot(
        [], [], "-o", color=figures.ORANGE, mec="black", lw=3, ms=7, markevery=(1, 3), zorder=3
    )
    lit = []

    def label(state: Baskets, fill: str, edge: str) -> Any:
        box = {"boxstyle": "round,pad=0.3", "fc": fill, "ec": edge}
        return axes.text(
            *graph.places[state], " ".join(map(str, state)), c="black", bbox=box, **style
        )

    if type_size:
        for state in graph.places:
            label(state, _PALE, figures.BLUE)
        lit = [label(state, figures.ORANGE, "black") for state in path]
    else:
        across, up = zip(*graph.places.values(), strict=True)
        axes.scatter(across, up, 22, _PALE, edgecolors=figures.BLUE, zorder=2)

    def show(frame: int) -> None:
        track = _track([graph.places[state] for state in path[: frame + 1]])
        line.set_data(*zip(*track, strict=True))
        for move, box in enumerate(lit):
            box.set_visible(move <= frame)

    show(len(path) - 1)
    return Motion([line, *lit], show, len(path), frame_ms=700)


def _lay_out(path: list[Baskets], depth: int) -> _Graph:
    """Go breadth first, keeping the path and the most promising others near their parents."""
    places: dict[Baskets, Point] = {path[0]: (0, 0)}
    level, seen, cut = path[:1], set(path), False
    moves: list[tuple[Baskets, Baskets]] = []
    for column in range(1, depth + 1):
        parents = _parents(level)
        others = sorted(
            parents.keys() - seen, key=lambda state: (0 in state, quick_bound(state), state)
        )
        seen.update(others)
        level = [*path[column : column + 1], *others]
        cut |= len(level) > _TALL
        heights = {
            state: fmean(places[each][1] for each in parents[state]) for state in level[:_TALL]
        }
        level = sorted(heights, key=heights.__getitem__)
        places |= {state: (column, at - (len(level) - 1) / 2) for at, state in enumerate(level)}
        moves += [(parent, state) for state in level for parent in parents[state]]
    more_beyond = depth >= len(path) and not seen.issuperset(_parents(level))
    return _Graph(places, moves, cut or more_beyond)


def _parents(level: list[Baskets]) -> dict[Baskets, list[Baskets]]:
    """Return each state that is one move on, with the states that lead to it."""
    parents: dict[Baskets, list[Baskets]] = {}
    for state in level:
        for after in set(map(unordered, successors(state))):
            parents.setdefault(after, []).append(state)
    return parents


def _track(points: list[Point]) -> list[tuple[float, float]]:
    """Return a line through points that meets each from the side, clear of its neighbours."""
    first, last = points[0][0], points[-1][0]
    return [
        (max(first, min(last, column + shift)), height)
        for column, height in points
        for shift in (-0.3, 0, 0.3)
    ]
