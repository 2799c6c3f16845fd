"""Save a failing input, and beside it the expected output, without losing any file."""

import os
from collections.abc import Iterable
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from typing import NamedTuple

from unriddle._base import feedback
from unriddle._base.errors import InputError, printable
from unriddle._base.saving import require_not_an_input, saving

_STDIN, _STDOUT, _STDERR = range(3)


class Destination(NamedTuple):
    input: Path
    expected: Path | None
    in_use: list[str | int]  # files that must not be overwritten

    def write(self, data: bytes, expected: bytes | None) -> str:
        """Write the files, and return a line that says so."""
        files = {self.input: data}
        if self.expected and expected is not None:
            files[self.expected] = expected
        self.input.parent.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:  # both are written before either takes its place
            for path, contents in files.items():
                file = stack.enter_context(saving(path, inputs=self.in_use, binary=True))
                file.write(contents)
                file.flush()
            for path, contents in files.items():
                _keep_earlier(path, contents)
        if self.expected and expected is None and self.expected.is_file():
            _keep_earlier(self.expected, b"")
            self.expected.unlink()  # it belongs to another input
        return f"Saved as {' and '.join(printable(str(path), 300) for path in files)}."


def _keep_earlier(path: Path, data: bytes) -> None:
    if path.is_file() and (earlier := path.read_bytes()) not in (b"", data):
        names = (f"{path}.~{number}~" for number in count(1))
        name = next(each for each in names if not os.path.lexists(each))
        with saving(name, inputs=(), binary=True) as file:
            file.write(earlier)
        feedback.note(f"kept the earlier {printable(str(path))} as {printable(name)}")


def destination(path: str, in_use: Iterable[str], with_expected: bool) -> Destination:
    """Refuse now what would fail, or do harm, after a long hunt.

    The expected output of `test/bug.in` goes to `test/bug.out`, which is where `oj test` looks,
    and that folder is made if need be.
    """
    shown = f"{feedback.option('save')} {printable(path)}"
    if os.path.isdir(path) or not os.path.basename(path):
        raise InputError(f"{shown}: expected the name of a file, such as test/bug.in")
    if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device
        return Destination(Path(path), None, [])
    folder = Path(path).parent
    if with_expected and not os.path.lexists(folder):
        folder = folder.parent
    if not os.path.isdir(folder) or not os.access(folder, os.W_OK):
        raise InputError(f"{shown}: its folder is missing, or cannot be written to")
    expected = Path(path).with_suffix(".out") if with_expected else None
    if expected and expected.with_suffix(".ans").is_file() and path.endswith(".in"):
        expected = expected.with_suffix(".ans")  # or it would be taken for the new input's answer
    if expected == Path(path) or (expected and expected.is_dir()):
        raise InputError(f"{shown} leaves no name for the expected output; choose another")
    inputs: list[str | int] = [_STDIN, *in_use]
    for file in filter(None, [Path(path), expected]):
        require_not_an_input(file, inputs)
        if any(_same_file(file, stream) for stream in (_STDOUT, _STDERR)):
            raise InputError(f"{shown} is where the report goes; choose another name")
    return Destination(Path(path), expected, inputs)


def _same_file(path: Path, other: str | int) -> bool:
    try:
        return os.path.samefile(path, other)
    except (OSError, ValueError):
        return False
