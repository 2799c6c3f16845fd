"""Explanations, as pages of text."""

from collections.abc import Sequence
from typing import Any

from unriddle._api.notes import each_note_once
from unriddle._base.errors import LimitError, OptionError
from unriddle._base.feedback import option
from unriddle._base.options import Option, budget_for, switch
from unriddle._input.text import Source, as_text
from unriddle._show.hints import Hint
from unriddle._show.pages import Page
from unriddle.puzzles import _catalog
from unriddle.puzzles._request import Request

COMPARE = Option("compare", "--compare", None, switch, "run every method; tabulate work and time")
HINT = Option("hint", "--hint", None, switch, "give only hints, from a nudge to the method")


@each_note_once
def explain(puzzle: str | None, text: Source, *, item: int | None = None, **options: Any) -> str:
    """Return a page of ASCII text that works through the solution of an input.

    `item` is a line of the input, or for octopus a step and for memory a turn. Without it the page
    gives the totals, and picks an item. The options are those of `solve`, less `part`; and
    `compare=True` runs each of the puzzle's methods on the item. `hint=True` gives only a series
    of hints, with no answer.

    Raises InputError for bad input. A search stops after 10 s unless `time_limit` says otherwise,
    and raises LimitError with the page so far in `.partial`.

    >>> print(explain("marbles", "5 6 7"))  # doctest: +ELLIPSIS
    Marbles, line 1: 5 6 7
    ...
    So it is impossible: the equal share, 6, is not the gcd, 1, times a power of two.
    """
    text = as_text(text, budget_for(options))
    found = _catalog.identify(puzzle, text)
    comparing = COMPARE.check(options.pop("compare", None) or False)
    hinting = HINT.check(options.pop("hint", None) or False)
    request, page = Request(found, text, {"item": item, **options}), Page()
    if comparing and not found.comparer:
        raise OptionError(
            f"{option('compare')} needs several methods, and {found.name} has only one"
        )
    if comparing and hinting:
        raise OptionError(f"{option('compare')} shows answers, so leave out {option('hint')}")
    try:
        with _catalog.hinting(found, text):
            if hinting:
                _hints(page, found.name, found.hinter().hints(request))
            elif comparing and found.comparer:
                found.comparer().explain_and_compare(page, request)
            else:
                found.explainer().explain(page, request)
    except LimitError as error:
        request.stop = error
    request.raise_if_stopped(str(page) or None)
    return str(page)


def _hints(page: Page, name: str, hints: Sequence[Hint]) -> None:
    page.title(f"{name.title()}: hints")
    page.say("Each gives away more than the last, so stop when you have enough.")
    for number, hint in enumerate(hints, 1):
        page.heading(f"{number}. {hint.title}")
        page.say(hint.text)
