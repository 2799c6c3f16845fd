"""Pictures. Each puzzle's `_draw` module has `draw(study)`, which returns the figure."""

from typing import TYPE_CHECKING, Any

from unriddle._base.errors import LimitError
from unriddle._input.decoding import Source
from unriddle._show import figures
from unriddle.puzzles import _catalog
from unriddle.puzzles._study import Study

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def draw(puzzle: str | None, text: Source, *, item: int | None = None, **options: Any) -> "Figure":
    """Return a Matplotlib figure of an input's solution. A notebook displays it as it is.

    `item` and the options are as for `explain`. The figure's `savefig` writes PNG or SVG, and for
    octopus, marbles and bricks an animated GIF.

    Raises InputError for bad input, and ImportError without the extra `plot`. A LimitError has
    in `.partial` a figure of what is known, or None.

    >>> draw("memory", "0,3,6").get_suptitle()
    'Memory game from 0,3,6: turn 2,020 says 436'
    """
    found = _catalog.identify(puzzle, text)
    study = Study(found, text, {"item": item, **options})
    figures.require_matplotlib()
    figure: Figure | None = None
    try:
        with _catalog.hinting(found, text):
            figure = found.module("draw").draw(study)
    except LimitError as error:
        study.stop = error
    study.raise_if_stopped(figure)
    assert figure
    return figure
