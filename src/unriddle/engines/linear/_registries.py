"""Join the registries of PuLP and Pyomo, whether they are imported before this package or after.

Neither looks for plug-ins, and importing them here would slow every program that has them.
"""

import sys
from typing import Any

from unriddle._base.imports import import_module

_ADAPTERS = {"pulp": f"{__package__}._api._pulp", "pyomo.environ": f"{__package__}._api._pyomo"}


class _Finder:
    """Finds a tool as Python would, and has its import end with that of our adapter."""

    @staticmethod
    def find_spec(name: str, path: Any = None, target: Any = None) -> Any:
        if name not in _ADAPTERS:
            return None
        from importlib.machinery import PathFinder, SourceFileLoader

        class Loader(SourceFileLoader):
            def exec_module(self, module: Any) -> None:
                super().exec_module(module)
                import_module(_ADAPTERS[name])

        spec = PathFinder.find_spec(name, path)
        if spec is None or type(spec.loader) is not SourceFileLoader:
            return None
        spec.loader = Loader(name, spec.loader.path)
        return spec


def join() -> None:
    sys.meta_path.insert(0, _Finder())
    for tool, adapter in _ADAPTERS.items():
        if sys.modules.get(tool):
            import_module(adapter)
