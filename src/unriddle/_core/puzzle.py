"""What a puzzle's folder declares about itself."""

import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any, NamedTuple

from unriddle._core.options import Option


class Puzzle(NamedTuple):
    name: str
    day: tuple[int, int] | None  # its year and day in Advent of Code
    origin: str
    spelling: str  # a regular expression for its first record, as the puzzle itself spells it
    options: tuple[Option, ...] = ()
    one_line: bool = False  # recognised only if that record is the whole input

    def module(self, role: str) -> ModuleType:
        """Import one module of the folder: "solve", "explain", "draw", "generate"..."""
        return import_module(f"unriddle.puzzles.{self.name}._{role}")


def import_module(name: str) -> ModuleType:
    """Do as `importlib.import_module`, without the start-up cost of importing importlib."""
    __import__(name)
    return sys.modules[name]


def lazy_exports(package: str, **homes: str) -> Callable[[str], Any]:
    """Return a module `__getattr__` that imports each name from its home module on first use.

    Every run imports every puzzle's `__init__` to learn its options, so these must stay light.
    """

    def export(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f"{package}.{homes[name]}"), name)

    names = vars(sys.modules[package])
    names["__dir__"] = lambda: [*names, *homes]  # for completion in a REPL
    return export
