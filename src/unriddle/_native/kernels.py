"""Choose among the builds of a kernel: the widest that this CPU runs, or none.

UNRIDDLE_KERNELS=portable or =avx2 caps the choice, and =off leaves the plain versions.
"""

from __future__ import annotations

import os
import sys

from unriddle._base.imports import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

_NARROW_TO_WIDE = ("portable", "avx2", "avx512")


def instruction_sets() -> tuple[str, ...]:
    """Return the builds that may run here, widest first; none if nothing is compiled."""
    cap = os.environ.get("UNRIDDLE_KERNELS")
    cpu = None if cap == "off" else load_build("unriddle._native.cpu_kernel", "portable")
    if cpu is None:
        return ()
    widest = cpu.widest_vectors()
    if cap in _NARROW_TO_WIDE:
        widest = min(widest, _NARROW_TO_WIDE.index(cap))
    return _NARROW_TO_WIDE[widest::-1]


def load(name: str) -> ModuleType | None:
    """Return the best build of the kernel with this module name, or None if there is none."""
    builds = (load_build(name, instructions) for instructions in instruction_sets())
    return next(filter(None, builds), None)


def load_after(package: str, *names: str) -> ModuleType | None:
    """Load a package's kernels in order, since each may cimport those before, and return the last.

    Once loaded, a build also answers to its source's name, by which Cython looks for it.
    """
    kernel = None
    for name in names:
        if not (kernel := load(f"{package}.{name}_kernel")):
            break
    return kernel


def load_build(name: str, instructions: str) -> ModuleType | None:
    try:
        return import_module(f"{name}_{instructions}")
    except ImportError:
        return None


def why_plain() -> str | None:
    """Return why the kernels are not in use, or None if they are."""
    if instruction_sets():
        return None
    if os.environ.get("UNRIDDLE_KERNELS") == "off":
        return "UNRIDDLE_KERNELS=off is set"
    if sys.platform == "win32":  # where setuptools takes no other, even if one is installed
        return "Microsoft's compiler cannot build them; for speed, install under WSL"
    return "no working C compiler was found at install; install gcc or clang, then reinstall"
