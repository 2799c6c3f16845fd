"""The library's front door."""

from __future__ import annotations

from unriddle._base.answer import Answer
from unriddle._base.errors import InputError
from unriddle._base.limits import Budget
from unriddle._base.options import MEMORY_LIMIT, PART, TIME_LIMIT, budget_for, check_options
from unriddle._input.text import Source, Text, as_text
from unriddle.puzzles import _catalog

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from unriddle.puzzles._contract import Puzzle


def solve(puzzle: str | None, text: Source, **options: object) -> Answer:
    """Solve a puzzle from the text of its input, as str or as the bytes of a file.

    `puzzle` is a name ("bricks"), a day ("2023-22"), or None to recognise it from the text.
    Options are those of `unriddle solve`: `part`, `time_limit` and `memory_limit`, and the
    puzzle's own, such as `method`, `base` or `turns`.

    Raises InputError for bad input, and LimitError, with what is known in `.partial`, when a
    limit stops the work.

    >>> print(solve("memory", "0,3,6", turns=[10, 2020]))
    Turn 10: 0
    Turn 2020: 436
    """
    return solve_text(puzzle, as_text(text, budget_for(options) if options else Budget()), options)


def solve_text(puzzle: str | None, text: Text, options: dict[str, Any]) -> Answer:
    """Do as `solve`, within the text's budget, which the options' limits have started."""
    found: Puzzle[Answer, Any] = _catalog.identify(puzzle, text)
    if options:
        known = (PART, TIME_LIMIT, MEMORY_LIMIT, *found.options)
        options = check_options(found.name, known, options)
        options.pop("time_limit", None)
        options.pop("memory_limit", None)
    try:
        return found.solver().solve(text, text.budget, **options)
    except InputError as error:
        raise _catalog.with_hint(error, found, text) from None
