"""Pages to play with."""

from typing import Any

from unriddle._api.notes import each_note_once
from unriddle._base.errors import LimitError, printable
from unriddle._base.options import budget_for
from unriddle._input.text import Source, as_text
from unriddle._show.web_page import WebPage, web_page
from unriddle.puzzles import _catalog
from unriddle.puzzles._request import Request


@each_note_once
def explore(
    puzzle: str | None,
    text: Source,
    *,
    item: int | None = None,
    title: str | None = None,
    **options: Any,
) -> WebPage:
    """Return an input as a web page to play with. A notebook displays it as it is.

    The page's `save(path)` writes one HTML file, which needs no server and no network, and its
    `html` is that file's text. It opens at `item`, and shows `title` as the input's name. `item`
    and the options are as for `explain`.

    Raises InputError for bad input, and LimitError for one too large for a page. If a limit stops
    a search, the LimitError has in `.partial` a page with what is known.

    >>> explore("marbles", "6 7 11", title="Monday's class")
    <page: Marbles: Monday's class>
    """
    text = as_text(text, budget_for(options))
    found = _catalog.identify(puzzle, text)
    request = Request(found, text, {"item": item, **options})
    label = None if title is None else printable(str(title))
    page = None
    try:
        with _catalog.hinting(found, text):
            content = found.explorer().explore(request)
            hints = found.hinter().hints(request)
        page = web_page(found.name.title(), found.origin, label, content, hints)
    except LimitError as error:
        request.stop = error
    request.raise_if_stopped(page)
    assert page
    return page
