"""Exact solvers for five puzzles. The engines under them are in `unriddle.engines`.

>>> import unriddle
>>> unriddle.solve("memory", "0,3,6", part=1).part1
436

The public names are those in the `__all__` of this package, of `unriddle.engines.*` and of
`unriddle.puzzles.*`. Modules whose names start with an underscore are private.
"""

from unriddle._base.answer import Answer
from unriddle._base.errors import InputError, LimitError, UnriddleWarning
from unriddle._base.imports import lazy_exports

__version__ = "0.1.0"
__all__ = [
    "Answer",
    "InputError",
    "LimitError",
    "UnriddleWarning",
    "census",
    "check",
    "draw",
    "explain",
    "explore",
    "generate",
    "solve",
]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from unriddle._api.check import check
    from unriddle._api.draw import draw
    from unriddle._api.explain import explain
    from unriddle._api.explore import explore
    from unriddle._api.generate import generate
    from unriddle._api.typed import solve
    from unriddle.puzzles.octopus.census import census
else:
    from unriddle._api.solve import solve

    __getattr__ = lazy_exports(
        __name__,
        census="puzzles.octopus.census",
        check="_api.check",
        draw="_api.draw",
        explain="_api.explain",
        explore="_api.explore",
        generate="_api.generate",
    )
