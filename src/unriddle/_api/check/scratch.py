"""A stand-in for the current folder, for programs that open their input by a fixed name.

It looks like the real folder, and so do the folders above it, so scripts, `../utils` and build
files are found as usual. Small files beside the program or its input are copies, so that a
program that writes `output.txt` harms nothing. The rest are links.
"""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from unriddle._base.errors import InputError, printable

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

    def twin(path: Path) -> Path:
        return folder / path.relative_to(path.anchor)

    # Every folder on the way is made afresh: through a link, the input would land on the user's.
    fresh = dict.fromkeys([here, *wanted.parents, *here.parents])
    for step in fresh:
        twin(step).mkdir(parents=True, exist_ok=True)
    top, room = os.path.commonpath([here, wanted.parent]), _ALL_COPIES
    for step in fresh:
        largest = _LARGEST_COPY if step.is_relative_to(top) else -1
        for entry in _entries(step):
            if entry != wanted and entry not in fresh:
                room -= _copy_or_link(entry, twin(entry), min(room, largest))
    return twin(here), twin(wanted)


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
