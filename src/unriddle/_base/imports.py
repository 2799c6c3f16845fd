"""Import on first use, since start-up is the cost that a user feels."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any, TypeVar

    T = TypeVar("T")


def import_module(name: str) -> ModuleType:
    """Do as `importlib.import_module`, without the start-up cost of importing importlib."""
    __import__(name)
    return sys.modules[name]


def lazy(submodule: Callable[[], T]) -> Callable[[], T]:
    """Make `lambda: _name`, in a package's `__init__`, import that submodule when first called.

    The lambda is read, not called: unlike a string, it shows the type checker the module, which
    the package imports under TYPE_CHECKING.
    """
    (name,) = submodule.__code__.co_names
    module: Any = None

    def load() -> Any:
        nonlocal module
        module = module or import_module(f"{submodule.__module__}.{name}")
        return module

    return load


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
