"""A copy of the current folder, in which every program runs.

Nothing in it leads back to an original, so a program may write and delete as it likes. It keeps
its full path below the worker's folder, so `../utils` works once that is copied too.
"""

import os
import shutil
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

NEAREST = 32 * 10**6, 500  # the bytes and files that are copied at first
WHOLE = 10**9, 100_000  # and for a program that misses something in those

_NEARBY = 64 * 10**6, 3_000  # the most from outside the current folder
_KERNELS = (Path("/proc"), Path("/sys"), Path("/dev"))  # for a container that starts at the root
_NEVER_COPIED = (".git", ".hg", "__pycache__", ".mypy_cache", ".ruff_cache")


class Contents(NamedTuple):
    paths: list[Path]
    size: int
    complete: bool


class Scratch(NamedTuple):
    """What to copy. All paths are absolute, and are text since they go with every job."""

    here: str
    named: tuple[str, ...] = ()  # files that are copied whatever their size
    nearby: tuple[str, ...] = ()  # folders outside `here`
    room: tuple[int, int] = NEAREST

    def contents(self) -> Contents:
        """Return the nearest files and folders that there is room for."""
        here, named = Path(self.here), list(map(Path, self.named))
        seen = {here, *named, *_KERNELS}
        shown = walk([here], seen)
        hidden = walk([here], set(_KERNELS), hidden=True)
        inside = _fitting(chain(shown, (each for each in hidden if each[0] not in seen)), self.room)
        outside = _fitting(walk(map(Path, self.nearby), seen), min(self.room, _NEARBY))
        return Contents(
            [here, *named, *inside.paths, *outside.paths],
            inside.size + outside.size,
            inside.complete and outside.complete,
        )


class Copy:
    """A worker's own copy. The twin of a path is `root` followed by that path."""

    def __init__(self, scratch: Scratch, root: str) -> None:
        self.root, self.here = root, twin(root, scratch.here)
        workspace = os.path.dirname(root)
        self._paths = [p for p in scratch.contents().paths if not p.is_relative_to(workspace)]
        self._names: set[str] = set()

    def mend(self) -> None:
        """Put back what a run has deleted from the top of the copy."""
        try:
            is_whole = self._names.issubset(os.listdir(self.here))
        except OSError:
            is_whole = False
        if not is_whole:
            self.fill()

    def fill(self) -> None:
        for path in self._paths:
            copy = twin(self.root, str(path))
            if not os.path.lexists(copy):
                with suppress(FileNotFoundError, PermissionError):
                    os.makedirs(copy if path.is_dir() else os.path.dirname(copy), exist_ok=True)
                    if not path.is_dir():
                        shutil.copy2(path, copy)
        self._names = self._names or set(os.listdir(self.here))


def twin(root: str, path: str) -> str:
    return root + os.path.splitdrive(path)[1]


def _fitting(entries: Iterator[tuple[Path, int]], room: tuple[int, int]) -> Contents:
    paths, total, complete = [], 0, True
    for path, size in islice(entries, room[1]):
        if total + size <= room[0]:
            paths.append(path)
            total += size
        else:
            complete = False
    return Contents(paths, total, complete and next(entries, None) is None)


def walk(
    roots: Iterable[Path], seen: set[Path], hidden: bool = False
) -> Iterator[tuple[Path, int]]:
    """Yield the files and folders below the roots that are not `seen`, with their sizes.

    The shallowest come first. Links are followed, unless they lead back up.
    """
    waiting = deque((root, [Path(os.path.realpath(root))]) for root in roots)
    while waiting:
        folder, trail = waiting.popleft()
        try:
            names = sorted(os.listdir(folder))
        except OSError:
            continue
        for name in names:
            path = folder / name
            if path in seen or name in _NEVER_COPIED or (name[0] == "." and not hidden):
                continue
            seen.add(path)
            with suppress(OSError):
                if path.is_file():
                    yield path, path.stat().st_size
                elif path.is_dir() and not is_environment(path):
                    real = path.resolve()
                    if not any(step.is_relative_to(real) for step in trail):
                        waiting.append((path, [*trail, real]))
                        yield path, 0


def is_environment(folder: Path) -> bool:
    """Tell whether it is a Python environment, which works only where it was made."""
    return os.path.exists(folder / "pyvenv.cfg") or os.path.exists(folder / "conda-meta")
