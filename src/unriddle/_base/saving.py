"""The one way of saving a file: whole or not at all, and never onto an input.

The content goes to a draft in the same folder, which then takes the file's name in one step.
"""

import errno
import io
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from time import sleep
from typing import IO, Any, Literal, overload

from unriddle._base.errors import OptionError, printable
from unriddle._base.limits import Budget

FilePath = str | os.PathLike[str]
Inputs = Iterable[FilePath | int | None]  # paths or descriptors; None stands for no file

_STANDARD_OUTPUTS = (1, 2)
_POLL_SECONDS = 0.02


class Discard(Exception):
    """Raise this in `saving` to leave the path as it was."""


@overload
def saving(
    path: FilePath, *, inputs: Inputs, binary: Literal[False] = False, budget: Budget | None = None
) -> AbstractContextManager[IO[str]]: ...
@overload
def saving(
    path: FilePath, *, inputs: Inputs, binary: Literal[True], budget: Budget | None = None
) -> AbstractContextManager[IO[bytes]]: ...
@contextmanager
def saving(
    path: FilePath, *, inputs: Inputs, binary: bool = False, budget: Budget | None = None
) -> Iterator[IO[Any]]:
    """Yield a draft that replaces `path` if the block ends well. A name in .gz is gzipped.

    A path that cannot be written raises OSError on entry, and one of the `inputs` raises
    OptionError, so enter the block before long work. A pipe or a device is written directly,
    and the time limit of a `budget` ends the wait for a pipe's reader.
    """
    path = os.fspath(path)
    require_not_an_input(path, inputs)
    try:
        with suppress(Discard), ExitStack() as stack:
            pipe = _Pipe(path, budget) if budget and _is_pipe(path) else None
            file: Any = stack.enter_context(io.BufferedWriter(pipe) if pipe else _destination(path))
            if path.lower().endswith(".gz"):
                from gzip import GzipFile

                file = stack.enter_context(GzipFile("", "wb", 3, file, mtime=0))
            if not binary:
                file = stack.enter_context(io.TextIOWrapper(file, "utf-8", "replace"))
            if pipe:
                stack.enter_context(pipe.abandoned_on_failure())
            yield file
    except OSError as error:
        if error.errno and error.filename is None:  # a full disk's error names no file
            error.filename = path
        raise


def require_not_an_input(path: FilePath, inputs: Inputs) -> None:
    """Raise OptionError if `path` is one of the input files, by any name or link."""
    if os.path.isfile(path) and any(each is not None and _same(path, each) for each in inputs):
        raise OptionError(
            f"{printable(os.fspath(path))} is an input, and would be overwritten; "
            "choose another name for the output"
        )


def _is_pipe(path: FilePath) -> bool:
    return os.name == "posix" and os.path.exists(path) and stat.S_ISFIFO(os.stat(path).st_mode)


def _same(path: FilePath, other: FilePath | int) -> bool:
    try:
        return os.path.samestat(os.stat(path), os.stat(other))
    except (OSError, ValueError):
        return False


def _destination(path: str) -> AbstractContextManager[IO[bytes]]:
    if os.path.exists(path) and not os.path.isfile(path):
        return open(path, "wb")
    for descriptor in _STANDARD_OUTPUTS:
        if _same(path, descriptor):  # such as /dev/stdout under `>> log`, which must be kept
            return open(descriptor, "wb", closefd=False)
    return _draft_for(path)


class _Pipe(io.RawIOBase):
    """Waits for its reader only when there is something to write, and only until the time limit."""

    def __init__(self, path: str, budget: Budget) -> None:
        self._path, self._budget, self._is_abandoned = path, budget, False
        self._descriptor: int | None = None
        self._connect()

    def _connect(self) -> int | None:
        if self._descriptor is None:
            try:
                self._descriptor = os.open(self._path, os.O_WRONLY | os.O_NONBLOCK)
            except OSError as error:
                if error.errno != errno.ENXIO:  # which says that nobody reads it yet
                    raise
        return self._descriptor

    @contextmanager
    def abandoned_on_failure(self) -> Iterator[None]:
        """After a failure, drop what is buffered: to wait again would hide the first error."""
        try:
            yield
        except BaseException:
            self._is_abandoned = True
            raise

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        from select import select

        with self.abandoned_on_failure():
            while not self._is_abandoned:
                if (descriptor := self._connect()) is None:
                    sleep(_POLL_SECONDS)
                else:
                    with suppress(BlockingIOError):
                        return os.write(descriptor, data)
                    select([], [descriptor], [], _POLL_SECONDS)
                self._budget.check()
        return len(data)

    def close(self) -> None:
        if not self.closed:
            super().close()
            with suppress(OSError):
                if (descriptor := self._connect()) is not None:  # a late reader sees the end
                    os.close(descriptor)


@contextmanager
def _draft_for(path: str) -> Iterator[IO[bytes]]:
    if not os.path.basename(path):
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
    target = os.path.realpath(path)
    if os.path.exists(target) and not os.access(target, os.W_OK):  # renaming would not ask
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
    draft = os.path.join(os.path.dirname(target), f".unriddle-{os.urandom(6).hex()}")
    try:
        with open(draft, "xb", buffering=0) as owner:
            with suppress(OSError):  # there is no earlier file, or the disk has no permissions
                os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
            with open(owner.fileno(), "wb", closefd=False) as file:
                yield file
            os.fsync(owner.fileno())  # some disks only now say that they are full
        os.replace(draft, target)
    except OSError as error:
        if error.filename == draft:
            raise OSError(error.errno, error.strerror, path) from None
        raise
    finally:
        with suppress(OSError):
            os.remove(draft)
