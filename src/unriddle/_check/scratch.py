"""A stand-in for the current folder, for programs that open their input by a fixed name.

It looks like the real folder, so scripts, modules and build files are found as usual. Small
files are copies, so that a program that writes `output.txt` harms nothing. The rest are links.
"""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from unriddle._core.errors import InputError, printable

_LARGEST_COPY = 4 * 2**20
_ALL_COPIES = 256 * 2**20


def mirror(input_name: str, folder: Path) -> tuple[Path, Path]:
    """Build the stand-in within `folder`. Return where to run, and where the input goes."""
    here, wanted = Path.cwd(), Path(os.path.abspath(input_name))
    if os.path.isabs(input_name) or wanted.is_dir() or input_name.endswith(("/", os.sep)):
        raise InputError(
            "--input-name must be the relative path of a file, such as input.txt, "
            f"not '{printable(input_name)}'"
        )
    top = Path(os.path.commonpath([here, wanted.parent]))
    # Every folder on the way is made afresh: through a link, the input would land on the user's.
    ways = (here.relative_to(top), wanted.parent.relative_to(top))
    fresh = {step for way in ways for step in (way, *way.parents)}
    for step in fresh:
        (folder / step).mkdir(parents=True, exist_ok=True)
    room = _ALL_COPIES
    for step in fresh:
        for entry in _entries(top / step):
            twin = folder / step / entry.name
            if entry != wanted and not os.path.lexists(twin):
                room -= _copy_or_link(entry, twin, min(room, _LARGEST_COPY))
    return folder / ways[0], folder / ways[1] / wanted.name


def anchored(word: str, input_name: str) -> str:
    """Return a word of the command, made absolute if it is a path out of the current folder."""
    flag, equals, path = word.rpartition("=") if word.startswith("-") else ("", "", word)
    leaves = Path(os.path.normpath(path)).parts[:1] == (os.pardir,)
    if leaves and os.path.exists(path) and os.path.abspath(path) != os.path.abspath(input_name):
        return flag + equals + os.path.abspath(path)
    return word


def _entries(folder: Path) -> list[Path]:
    try:
        return list(folder.iterdir())
    except OSError:
        return []


def _copy_or_link(entry: Path, twin: Path, largest: int) -> int:
    """Return the bytes copied. What cannot be read is left out."""
    with suppress(OSError):
        if entry.is_file() and not entry.is_symlink() and entry.stat().st_size <= largest:
            shutil.copy2(entry, twin)
            return twin.stat().st_size
        twin.symlink_to(entry, target_is_directory=entry.is_dir())
    return 0
