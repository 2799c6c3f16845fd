"""Save a failing input, and beside it the expected output, without losing any file."""

import os
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import NamedTuple

from unriddle._base import feedback
from unriddle._base.errors import InputError, printable, writing

_STDIN, _STDOUT, _STDERR = range(3)


class Destination(NamedTuple):
    input: Path  # as the user wrote it
    expected: Path | None
    folder: str  # the current one, which a program may delete

    def write(self, data: bytes, expected: bytes | None) -> str:
        """Write the files, and return a line that says so."""
        files = {self.input: data}
        if self.expected and expected is not None:
            files[self.expected] = expected
        elif self.expected:  # an old one would belong to another input
            self._set_aside(self.expected, b"")
        for path, contents in files.items():
            self._set_aside(path, contents)
            Path(self.folder, path).parent.mkdir(parents=True, exist_ok=True)
            with writing(path):
                Path(self.folder, path).write_bytes(contents)
        return f"Saved as {' and '.join(printable(str(path), 300) for path in files)}."

    def _set_aside(self, path: Path, data: bytes) -> None:
        whole = Path(self.folder, path)
        if whole.is_file() and whole.stat().st_size and whole.read_bytes() != data:
            names = (f"{path.name}.~{number}~" for number in count(1))
            name = next(each for each in names if not os.path.lexists(whole.with_name(each)))
            whole.rename(whole.with_name(name))
            kept = printable(str(path.with_name(name)))
            feedback.note(f"kept the earlier {printable(str(path))} as {kept}")


def destination(path: str, in_use: Iterable[str], with_expected: bool) -> Destination:
    """Refuse now what would fail, or do harm, after a long hunt.

    The expected output of `test/bug.in` goes to `test/bug.out`, which is where `oj test` looks,
    and that folder is made if need be.
    """
    shown = f"{feedback.option('save')} {printable(path)}"
    if os.path.isdir(path) or not os.path.basename(path):
        raise InputError(f"{shown}: expected the name of a file, such as test/bug.in")
    if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device
        return Destination(Path(path), None, os.getcwd())
    folder = Path(path).parent
    if with_expected and not os.path.lexists(folder):
        folder = folder.parent
    if not os.path.isdir(folder) or not os.access(folder, os.W_OK):
        raise InputError(f"{shown}: its folder is missing, or cannot be written to")
    expected = Path(path).with_suffix(".out") if with_expected else None
    if expected == Path(path) or (expected and expected.is_dir()):
        raise InputError(f"{shown} leaves no name for the expected output; choose another")
    in_use = list(in_use)
    for file in filter(None, [Path(path), expected]):
        if _same_file(file, _STDIN) or any(_same_file(file, other) for other in in_use):
            raise InputError(f"{shown} would overwrite your input or program; choose another name")
        if any(_same_file(file, stream) for stream in (_STDOUT, _STDERR)):
            raise InputError(f"{shown} is where the report goes; choose another name")
    return Destination(Path(path), expected, os.getcwd())


def _same_file(path: Path, other: str | int) -> bool:
    try:
        return os.path.samefile(path, other)
    except (OSError, ValueError):
        return False
