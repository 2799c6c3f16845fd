"""The library's front door."""

from collections.abc import Callable
from typing import Any

from unriddle._base.answer import Answer
from unriddle._base.errors import InputError
from unriddle._base.limits import Budget
from unriddle._base.options import MEMORY_LIMIT, PART, TIME_LIMIT, check_options
from unriddle._input.decoding import Source
from unriddle.puzzles import _catalog

_DEFAULT_LIMITS = Budget()
_solvers: dict[str, Callable[..., Answer]] = {}  # an import costs a tenth of a small puzzle


def solve(puzzle: str | None, text: Source, **options: Any) -> Answer:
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
    found = _catalog.identify(puzzle, text)
    solver = _solvers.get(found.name) or _solvers.setdefault(
        found.name, found.module("solve").solve
    )
    limits = _DEFAULT_LIMITS
    if options:
        known = (PART, TIME_LIMIT, MEMORY_LIMIT, *found.options)
        options = check_options(found.name, known, options)
        limits = Budget(options.pop("time_limit", None), options.pop("memory_limit", None))
    try:
        return solver(text, limits, **options) if options else solver(text, limits)
    except InputError as error:
        raise _catalog.with_hint(error, found, text) from None
