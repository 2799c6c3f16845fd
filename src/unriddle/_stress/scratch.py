"""A copy of the current folder, for programs that open their input by a fixed name.

Nothing in it leads back to an original, so the program may write and delete as it likes. It keeps
its full path below the worker's folder, so `../utils` works once that is copied too.
"""

import os
import shutil
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from unriddle._base.errors import InputError, printable
from unriddle._base.limits import in_units

MOST_BYTES, MOST_FILES = 10**9, 100_000  # of the current folder, which is copied whole

_NEARBY_BYTES, _NEARBY_FILES = 64 * 10**6, 3_000  # of the other folders, the nearest first
_WATCHED = 200  # the nearest entries, which are put back if a run deletes them
_NEVER_COPIED = (".git", ".hg", "__pycache__", ".mypy_cache", ".ruff_cache")


class Scratch(NamedTuple):
    """What to copy, and where the input goes. All paths are absolute."""

    here: Path
    wanted: Path
    nearby: tuple[Path, ...]

    def contents(self) -> tuple[list[Path], int]:
        """Return the files and folders to copy, and their bytes, or raise InputError."""
        paths, total = [self.here], 0
        seen = {self.wanted, self.here}
        for path, size in walk([self.here], seen, hidden=True):
            paths.append(path)
            total += size
            if total > MOST_BYTES or len(paths) > MOST_FILES:
                raise InputError(
                    f"to serve the input as {printable(self.wanted.name)} and keep your files "
                    f"safe, the current folder must be copied, but it holds over "
                    f"{in_units(MOST_BYTES)} or {MOST_FILES:,} files; run from a smaller folder, "
                    "or have the program read stdin"
                )
        bytes_left = _NEARBY_BYTES
        for count, (path, size) in enumerate(walk(self.nearby, seen)):
            if count == _NEARBY_FILES:
                break
            if size <= bytes_left:
                paths.append(path)
                bytes_left -= size
        return paths, total + _NEARBY_BYTES - bytes_left

    def twin(self, folder: str, path: Path) -> Path:
        return Path(folder, f"{hash(self) % 16**6:x}", path.relative_to(path.anchor))

    def build(self, folder: str) -> None:
        """Make the copy, or mend it."""
        paths = _contents(self, folder)
        if all(os.path.lexists(self.twin(folder, path)) for path in paths[:_WATCHED]):
            return
        for path in paths:
            twin = self.twin(folder, path)
            if not os.path.lexists(twin) and os.access(path, os.R_OK):
                twin.parent.mkdir(parents=True, exist_ok=True)
                if path.is_dir():
                    twin.mkdir()
                else:
                    with suppress(FileNotFoundError):
                        shutil.copy2(path, twin)


@cache
def _contents(scratch: Scratch, folder: str) -> list[Path]:
    return [path for path in scratch.contents()[0] if not path.is_relative_to(folder)]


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
