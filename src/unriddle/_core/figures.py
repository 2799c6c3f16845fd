"""One look for every picture. Matplotlib is imported only when a figure is made."""

import os
from typing import TYPE_CHECKING

from unriddle._core.errors import InputError, MissingExtraError, printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE = "#0072B2"
SKY = "#56B4E9"
ORANGE = "#E69F00"
VERMILION = "#D55E00"
GREEN = "#009E73"
PURPLE = "#CC79A7"
GREY = "#BBBBBB"

STILL_FORMATS = ("png", "svg")
DPI = 110


def new_figure(title: str, width: float = 8, height: float = 5) -> "Figure":
    """Return an empty titled figure, sized in inches, free of pyplot's global state."""
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise MissingExtraError("drawing", "Matplotlib", "plot") from None
    figure = Figure(figsize=(width, height), dpi=DPI, layout="constrained")
    figure.suptitle(title, fontweight="bold", parse_math=False)
    return figure


def picture_format(path: str, formats: tuple[str, ...] = STILL_FORMATS) -> str:
    """Return the format that a path asks for. Call it first, to refuse a bad path early."""
    suffix = os.path.splitext(path)[1][1:].lower()
    if suffix not in formats:
        raise InputError(f"{printable(path)}: expected a name ending in .{' or .'.join(formats)}")
    if not os.path.isdir(os.path.dirname(path) or ".") or os.path.isdir(path):
        raise InputError(f"{printable(path)}: expected a file in a folder that exists")
    return suffix


def save(figure: "Figure", path: str) -> None:
    figure.savefig(path, format=picture_format(path))
