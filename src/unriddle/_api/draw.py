"""Pictures."""

from typing import TYPE_CHECKING, Any

from unriddle._api.notes import each_note_once
from unriddle._base.errors import LimitError
from unriddle._base.options import budget_for
from unriddle._input.text import Source, as_text
from unriddle._show import figures
from unriddle.puzzles import _catalog
from unriddle.puzzles._request import Request

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@each_note_once
def draw(puzzle: str | None, text: Source, *, item: int | None = None, **options: Any) -> "Figure":
    """Return a Matplotlib figure of an input's solution. A notebook displays it as it is.

    `item` and the options are as for `explain`. The figure's `savefig` writes PNG or SVG, and for
    octopus, marbles and bricks an animated GIF.

    Raises InputError for bad input, and ImportError without the extra `plot`. A LimitError has
    in `.partial` a figure of what is known, or None.

    >>> draw("memory", "0,3,6").get_suptitle()
    'Memory game from 0,3,6: turn 2,020 says 436'
    """
    text = as_text(text, budget_for(options))
    found = _catalog.identify(puzzle, text)
    request = Request(found, text, {"item": item, **options})
    figures.require_matplotlib()
    figure: Figure | None = None
    try:
        with _catalog.hinting(found, text):
            figure = found.drawer().draw(request)
    except LimitError as error:
        request.stop = error
    request.raise_if_stopped(figure)
    assert figure
    return figure
