"""A machine's solutions over its free variables, beside the best presses on its matrix."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, product
from math import ceil, floor, lcm
from operator import mul
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from unriddle._base.errors import printable
from unriddle._show import figures
from unriddle._show.pages import counted, listed, number
from unriddle.puzzles._request import Request
from unriddle.puzzles.factory._answer import FactoryAnswer
from unriddle.puzzles.factory._parse import parse
from unriddle.puzzles.factory._records import MachineAnswer
from unriddle.puzzles.factory._working import Algebra, Formula, asked_for, best_example

_SIDE = {1: 300, 2: 60}  # the most values along an axis, by the number of axes
_PLAIN = 10**6  # larger values are drawn as offsets, which floats can tell apart
_MATRIX_SIDE = 20
_REGION = "#E3F1FA"

Corner = tuple[Fraction, ...]


class _Slice(NamedTuple):
    """The solutions in a window over one or two free variables, with any others held fixed."""

    buttons: Sequence[int]
    window: list[range]
    cut: bool
    total: Formula
    corners: list[Corner]  # of the region in which no press is negative
    points: list[tuple[int, ...]]  # those in it at which every press is whole


def draw(request: Request[FactoryAnswer]) -> Figure:
    machines = parse(request.text)
    if request.item:
        machine, answer = asked_for(request, machines)
    else:
        machine, answer = best_example(
            request, machines, request.solve(request.search_budget()).machines
        )
    algebra = Algebra(machine, request.search_budget())
    slices = []
    if not algebra.contradictory and algebra.free and algebra.relaxation:
        anchor = answer.presses or algebra.relaxation.x
        groups = combinations(algebra.free[:3], min(2, len(algebra.free)))
        slices = [_slice(algebra, buttons, anchor) for buttons in groups]

    title = f"Factory, line {machine.line}: {_outcome(algebra, answer)}"
    figure = figures.new_figure(title, 10, 8.4 if len(slices) > 1 else 5)
    rows, columns = (2, 2) if len(slices) > 1 else (1, len(slices) + 1)
    *panels, wiring = figure.subplots(rows, columns, squeeze=False).flat
    for axes, piece in zip(panels, slices, strict=True):
        _solutions(figure, axes, piece, algebra, answer)
    _matrix(wiring, algebra, answer)
    if panels:
        figures.add_legend(figure, *panels)
    return figure


def _outcome(algebra: Algebra, answer: MachineAnswer) -> str:
    if answer.part2 is None:
        return printable(answer.reason["part2"] or "", 160)
    presses = counted(answer.part2, "press", "presses")
    if answer.status["part2"] != "solved":
        return f"{presses}, not proved least"
    if not algebra.free:
        return f"no free variable, and one solution of {presses}"
    return f"{counted(len(algebra.free), 'free variable')}, and at best {presses}"


def _slice(algebra: Algebra, buttons: Sequence[int], anchor: Sequence[int | Fraction]) -> _Slice:
    def held(formula: Formula) -> Formula:
        slopes = dict(zip(algebra.free, formula.slopes, strict=True))
        fixed = sum(slope * anchor[at] for at, slope in slopes.items() if at not in buttons)
        return Formula(formula.constant + fixed, tuple(slopes[at] for at in buttons))

    formulas = list(map(held, algebra.formulas.values()))
    spans = [(floor(low), ceil(high)) for low, high in map(algebra.span, buttons)]
    corners = _region(spans, formulas)
    window, cut, side = [], False, _SIDE[len(buttons)]
    for button, values in zip(buttons, zip(*corners, strict=True), strict=True):
        low, high = floor(min(values)), ceil(max(values))
        start = max(low, min(floor(anchor[button]) - side // 2, high - side))
        window.append(range(start, min(high, start + side) + 1))
        cut |= high - low > side
    if cut:  # the first cut may have narrowed the other axis
        corners = _region([(values[0], values[-1]) for values in window], formulas)
        sides = zip(*corners, strict=True)
        window = [range(floor(min(values)), ceil(max(values)) + 1) for values in sides]
    points = list(_whole_points(window, formulas))
    return _Slice(buttons, window, cut, held(algebra.total), corners, points)


def _region(spans: Sequence[tuple[int, int]], formulas: Sequence[Formula]) -> list[Corner]:
    """Return the corners of the part of a box in which no formula is negative."""
    corners = [tuple(map(Fraction, corner)) for corner in product(*spans)]
    corners[2:] = reversed(corners[2:])
    for formula in formulas:
        kept = []
        for here, there in zip(corners, corners[1:] + corners[:1], strict=True):
            near, far = formula.at(here), formula.at(there)
            if near >= 0:
                kept.append(here)
            if near * far < 0:
                share = near / (near - far)
                kept.append(tuple(a + share * (b - a) for a, b in zip(here, there, strict=True)))
        corners = kept
    return corners


def _whole_points(window: list[range], formulas: Sequence[Formula]) -> Iterator[tuple[int, ...]]:
    scale = lcm(*(term.denominator for each in formulas for term in (each.constant, *each.slopes)))
    forms = {
        tuple(int(term * scale) for term in (each.constant, *each.slopes)) for each in formulas
    }
    for point in product(*window):
        values = (sum(map(mul, form, (1, *point))) for form in forms)
        if all(value >= 0 and value % scale == 0 for value in values):
            yield point


def _solutions(
    figure: Figure, axes: Axes, piece: _Slice, algebra: Algebra, answer: MachineAnswer
) -> None:
    """Plot one free variable against the total, or two with the total as their colour."""
    names = [f"x{button}" for button in piece.buttons] + ["total"]
    origins = [values[0] for values in piece.window]
    origins.append(floor(min(map(piece.total.at, piece.corners))))
    origins = [origin if origin > _PLAIN else 0 for origin in origins]
    labels = [
        f"{name} presses" + (f", less {number(origin)}" if origin else "")
        for name, origin in zip(names, origins, strict=True)
    ]

    def plotted(points: Sequence[Sequence[int | Fraction]]) -> list[list[float]]:
        full = [(*point, piece.total.at(point)) for point in points]
        return [[float(each[at] - origin) for each in full] for at, origin in enumerate(origins)]

    outline = plotted(piece.corners)
    axes.fill(*outline[:2], fc=_REGION, ec=figures.SKY, lw=2, label="solutions with fractions")
    size = min(70, max(9, 22_000 / max(map(len, piece.window)) ** len(piece.window) / 1.5))
    across, up, *totals = plotted(piece.points)
    if totals and len(set(totals[0])) > 1:
        dots = axes.scatter(across, up, size, totals[0], cmap="viridis", zorder=3)
        dots.set(edgecolor=figures.INK, linewidth=0.3)
        axes.scatter([], [], 30, figures.BLUE, label="whole solutions")
        figure.colorbar(dots, ax=axes, label=labels[2], ticks=MaxNLocator(integer=True))
    elif across:
        axes.scatter(across, up, min(size, 30), figures.BLUE, label="whole solutions", zorder=3)

    assert algebra.relaxation
    relaxed = [algebra.relaxation.x[button] for button in piece.buttons]
    inside = all(each[0] <= at <= each[-1] for each, at in zip(piece.window, relaxed, strict=True))
    if len(algebra.free) <= 2 and inside:
        name = f"least with fractions: {number(algebra.relaxation.cost, 15)}"
        point = plotted([relaxed])[:2]  # large enough to show round the star
        axes.plot(
            *point, "D", ms=14, mfc="none", mec=figures.VERMILION, mew=1.5, label=name, zorder=4
        )
    if answer.presses:
        best = plotted([[answer.presses[button] for button in piece.buttons]])
        axes.plot(*best[:2], label=f"best: {number(sum(answer.presses), 15)}", **figures.STAR)

    anchor = answer.presses or algebra.relaxation.x
    fixed = [f"x{at} = {number(anchor[at], 6)}" for at in algebra.free if at not in piece.buttons]
    title = counted(len(piece.points), "whole solution")
    if (ties := sum(piece.total.at(point) == answer.part2 for point in piece.points)) > 1:
        title += f", of which {ties:,} are best"
    title += f"\nwith {listed(fixed, 2)} held" if fixed else ""
    title += "\n(cut to the part near the best)" if piece.cut else ""
    axes.set(xlabel=labels[0], ylabel=labels[1])
    axes.set_title(title, size=11)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(7, integer=True, min_n_ticks=1))
        axis.set_major_formatter("{x:.0f}")
    axes.set(xlim=_with_margin(outline[0]), ylim=_with_margin(outline[1]))
    axes.spines[["top", "right"]].set_visible(False)


def _with_margin(values: list[float]) -> tuple[float, float]:
    margin = 0.6 + (max(values) - min(values)) / 25
    return min(values) - margin, max(values) + margin


def _matrix(axes: Axes, algebra: Algebra, answer: MachineAnswer) -> None:
    rows = [row[:_MATRIX_SIDE] or [0] for row in algebra.rows[:_MATRIX_SIDE]]
    presses = (answer.presses or ())[:_MATRIX_SIDE]
    buttons = range(min(len(algebra.machine.buttons), _MATRIX_SIDE))
    letters = 40 // len(rows[0])  # in a cell
    numbered = bool(presses) and len(str(max(presses))) <= max(2, letters)
    shades = [
        [entry * (1 if numbered and not presses[at] else 2) for at, entry in enumerate(row)]
        for row in rows
    ]
    colours = ListedColormap(["#F5F5F5", "#C4DFF0", figures.BLUE])
    axes.pcolormesh(shades, cmap=colours, vmin=0, vmax=2, edgecolors="white", linewidth=1.5)
    size = 11 if max(len(rows), len(rows[0])) < 9 and max(presses, default=0) < 1000 else 8
    if numbered:
        for (down, row), (at, count) in product(enumerate(rows), enumerate(presses)):
            if row[at]:
                ink = "white" if count else figures.INK
                axes.text(
                    at + 0.5, down + 0.5, str(count), ha="center", va="center", c=ink, size=size
                )
    crowded = len(buttons) > 13
    names = [f"x{at}" + ("\nfree", " free")[crowded] * (at in algebra.free) for at in buttons]
    axes.set_xticks([at + 0.5 for at in buttons], names, size=size, rotation=90 * crowded)
    targets = [f"c{at} = {number(each, 15)}" for at, each in enumerate(algebra.machine.targets)]
    axes.set_yticks([at + 0.5 for at in range(len(rows))], targets[: len(rows)], size=9)
    title = "The presses: each row adds up to its target" if numbered else "What each button raises"
    if max(len(algebra.rows), len(algebra.machine.buttons)) > _MATRIX_SIDE:
        title += f"\n(cut to {_MATRIX_SIDE} buttons and counters)"
    axes.set_title(title, size=11)
    axes.set(xlabel="button", ylabel="counter, with its target", ylim=(len(rows), 0))
    axes.set_box_aspect(min(2, max(0.5, len(rows) / len(rows[0]))))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
