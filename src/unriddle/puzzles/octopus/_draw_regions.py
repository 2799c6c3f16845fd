"""A map of the cells' own periods, added to the right of a picture."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_rgba, to_rgba_array
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from unriddle._show import figures
from unriddle._show.pages import counted, grouped

_INCHES = 4.4
_BACKGROUND = "#E4E9EF"
_COLOURS = [colour for colour in colormaps["tab10"](range(10)) if len(set(colour[:3])) > 1]
_CROWDED_SIDE = 120  # from here a cell is under three pixels
_THIN = 16


def add_map(figure: Figure, sheet: Any, periods: Sequence[int]) -> None:
    """`sheet` holds each pixel's cell, or -1. The longest periods get a colour each."""
    width, height = figure.get_size_inches()
    share = width / (width + _INCHES)
    figure.set_size_inches(width + _INCHES, height)
    for axes in figure.axes:
        left, bottom, across, up = axes.get_position(original=True).bounds
        axes.set_position((left * share, bottom, across * share, up))
    axes = figure.add_axes((share + 0.02, 0.27, 0.96 - share, 0.58))

    distinct, kind_of, cells = np.unique(periods, return_inverse=True, return_counts=True)
    background = cells.argmax()
    others = np.delete(np.arange(len(distinct)), background)
    named, rest = others[-len(_COLOURS) :], others[: -len(_COLOURS)]
    palette = to_rgba_array([figures.GREY] * len(distinct))
    palette[background], palette[named] = to_rgba(_BACKGROUND), _COLOURS[: len(named)]
    kinds = kind_of[sheet]
    axes.imshow(
        np.where((sheet >= 0)[..., None], palette[kinds], 0),
        aspect="auto" if max(sheet.shape) > _THIN * min(sheet.shape) else "equal",
        interpolation="nearest",
    )
    if max(sheet.shape) >= _CROWDED_SIDE:  # so that a region of a few cells still shows
        for kind in named:
            rows, columns = np.nonzero((kinds == kind) & (sheet >= 0))
            axes.plot(columns, rows, "s", color=palette[kind], ms=2 + 3 * (len(rows) < 100), mew=0)
    axes.set(title="Each cell's own period", xticks=[], yticks=[])

    keys = [
        Patch(color=palette[kind], label=grouped(int(distinct[kind])))
        for kind in (background, *named)
    ]
    if len(rest):
        keys.insert(1, Patch(color=figures.GREY, label=counted(len(rest), "other")))
    axes.legend(
        handles=keys,
        loc="upper center",
        bbox_to_anchor=((1 + share) / 2, 0.26),
        bbox_transform=figure.transFigure,
        ncols=4,
        frameon=False,
        fontsize=9,
        handlelength=1,
        columnspacing=1.2,
    )
