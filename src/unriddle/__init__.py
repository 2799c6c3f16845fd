"""Exact, very fast solvers for five search and simulation puzzles.

>>> import unriddle
>>> unriddle.solve("memory", "0,3,6", part=1).part1
436

The public names are those in the `__all__` of this package, of `unriddle.engines.*` and of
`unriddle.puzzles.*`. Modules whose names start with an underscore are private.
"""

from typing import TYPE_CHECKING

from unriddle._core.answer import Answer
from unriddle._core.errors import InputError, LimitError
from unriddle._core.puzzle import lazy_exports
from unriddle._solve import solve

__version__ = "0.1.0"
__all__ = ["Answer", "InputError", "LimitError", "census", "draw", "explain", "generate", "solve"]

if TYPE_CHECKING:
    from unriddle._census import census
    from unriddle._draw import draw
    from unriddle._explain import explain
    from unriddle._generate import generate
else:
    __getattr__ = lazy_exports(
        __name__, census="_census", draw="_draw", explain="_explain", generate="_generate"
    )
