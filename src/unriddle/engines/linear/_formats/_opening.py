"""Open a model or a certificate: gzipped or not, and from a pipe that may stall."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader, FileIO, RawIOBase
from typing import IO, Any, cast

from unriddle._base.errors import InputError
from unriddle._base.limits import Budget


@contextmanager
def opened(path: str | os.PathLike[str] | int, budget: Budget) -> Iterator[IO[bytes]]:
    """Yield the unpacked content, whose reads keep to the time limit. A descriptor stays open."""
    with FileIO(path, closefd=not isinstance(path, int), opener=_at_once) as raw:
        file = BufferedReader(_Timed(raw, budget), 2**16)
        if file.peek(1)[:1] != b"\x1f":
            yield file
            return
        import gzip
        import zlib

        try:
            yield cast(IO[bytes], gzip.GzipFile(fileobj=file))
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise InputError(f"the gzip archive is damaged or cut short: {error}") from None


def _at_once(path: str, flags: int) -> int:
    """Open a named pipe without waiting for its writer."""
    return os.open(path, flags | getattr(os, "O_NONBLOCK", 0))


class _Timed(RawIOBase):
    def __init__(self, file: FileIO, budget: Budget) -> None:
        self._file, self._budget = file, budget

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._budget.check()
        if sys.platform != "win32" and not self._file.seekable():
            from select import select

            while not select([self._file], [], [], min(self._budget.seconds_left(), 3600))[0]:
                self._budget.check()
        return self._file.readinto(buffer)
