"""Explanations. Each puzzle's `_explain` module has `explain(page, study)`, which fills the page.

One with several methods also has `explain_and_compare`.
"""

from typing import Any

from unriddle._base.errors import InputError, LimitError
from unriddle._base.options import Option, switch
from unriddle._input.decoding import Source
from unriddle._show.pages import Page
from unriddle.puzzles import _catalog
from unriddle.puzzles._study import Study

COMPARE = Option("compare", "--compare", None, switch, "run every method; tabulate work and time")


def explain(puzzle: str | None, text: Source, *, item: int | None = None, **options: Any) -> str:
    """Return a page of ASCII text that works through the solution of an input.

    `item` is a line of the input, or for octopus a step and for memory a turn. Without it the page
    gives the totals, and picks an item. The options are those of `solve`, less `part`; and
    `compare=True` runs each of the puzzle's methods on the item.

    Raises InputError for bad input. A search stops after 10 s unless `time_limit` says otherwise,
    and raises LimitError with the page so far in `.partial`.

    >>> print(explain("marbles", "5 6 7"))  # doctest: +ELLIPSIS
    Marbles, line 1: 5 6 7
    ...
    So it is impossible: the equal share, 6, is not the gcd, 1, times a power of two.
    """
    found = _catalog.identify(puzzle, text)
    comparing = COMPARE.check(options.pop("compare", None) or False)
    study, page = Study(found, text, {"item": item, **options}), Page()
    tell = getattr(found.module("explain"), "explain_and_compare" if comparing else "explain", None)
    if tell is None:
        raise InputError(f"--compare needs several methods, and {found.name} has only one")
    try:
        with _catalog.hinting(found, text):
            tell(page, study)
    except LimitError as error:
        study.stop = error
    study.raise_if_stopped(str(page) or None)
    return str(page)
