"""One look for every picture. Matplotlib is imported only when a figure is made."""

import os
import sys
import textwrap
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from unriddle._base.errors import InputError, MissingExtraError, printable

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.legend import Legend

    from unriddle._show.picture import Picture

# Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE = "#0072B2"
SKY = "#56B4E9"
ORANGE = "#E69F00"
VERMILION = "#D55E00"
GREY = "#BBBBBB"
INK = "#333333"

# How `plot` marks the one point that matters.
STAR: dict[str, Any] = {
    "marker": "*",
    "ms": 17,
    "mfc": ORANGE,
    "mec": "black",
    "ls": "",
    "zorder": 5,
}

STILL_FORMATS = ("png", "svg")
FORMATS = (*STILL_FORMATS, "gif")
DPI = 110
_TITLE_LETTERS_AN_INCH = 9


def require_matplotlib() -> None:
    # A notebook's shell passes on its MPLBACKEND, and Matplotlib's import fails if that backend
    # is not installed here. We use none, so it is set afterwards, for the caller's own plots.
    backend = None if "matplotlib" in sys.modules else os.environ.pop("MPLBACKEND", None)
    try:
        import matplotlib.figure
    except ImportError:
        raise MissingExtraError("drawing", "Matplotlib", "plot") from None
    finally:
        if backend is not None:
            os.environ["MPLBACKEND"] = backend
    if backend:
        with suppress(ValueError):
            matplotlib.rcParams["backend"] = backend


def new_figure(title: str, width: float = 8, height: float = 5) -> "Picture":
    """Return an empty titled figure, sized in inches, free of pyplot's global state."""
    require_matplotlib()
    from unriddle._show.picture import Picture

    figure = Picture(figsize=(width, height), dpi=DPI)
    figure.set_layout_engine("constrained", w_pad=0.1, h_pad=0.08)
    letters = int(width * _TITLE_LETTERS_AN_INCH)
    wrapped = "\n".join(textwrap.fill(line, letters) for line in title.splitlines())
    figure.suptitle(wrapped, fontweight="bold", parse_math=False)
    return figure


def page_ink() -> str:
    """Return a colour for marks on the bare page, which the user's style may have made dark."""
    from matplotlib import rcParams

    colour: str = rcParams["text.color"]
    return colour


def add_legend(figure: "Figure", *panels: "Axes", more: Iterable["Artist"] = ()) -> "Legend":
    """Add one legend under the figure, where it hides nothing, with each label once."""
    handles = [*more, *(each for axes in panels for each in axes.get_legend_handles_labels()[0])]
    distinct = list({handle.get_label(): handle for handle in handles}.values())
    return figure.legend(
        handles=distinct, loc="outside lower center", ncols=len(distinct), frameon=False
    )


def picture_format(path: str, formats: tuple[str, ...] = STILL_FORMATS) -> str:
    """Return the format that a path asks for. Call it first, to refuse a bad path early."""
    suffix = os.path.splitext(path)[1][1:].lower()
    if suffix not in formats:
        raise InputError(f"{printable(path)}: expected a name ending in .{' or .'.join(formats)}")
    if not os.path.isdir(os.path.dirname(path) or ".") or os.path.isdir(path):
        raise InputError(f"{printable(path)}: expected a file in a folder that exists")
    return suffix
