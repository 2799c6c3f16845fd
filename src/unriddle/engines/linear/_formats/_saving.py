"""Write a file whole or not at all."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from unriddle._base.errors import writing

FilePath = str | os.PathLike[str]


class Discard(Exception):
    """Raise this in `saving` to leave the path as it was."""


@contextmanager
def saving(path: FilePath) -> Iterator[IO[str]]:
    """Yield a draft that replaces `path` if the block ends well. A name in .gz is gzipped.

    A path that cannot be written fails at once, before the work.
    """
    path = os.fspath(path)
    packed = path.lower().endswith(".gz")
    if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device
        with writing(path), _open(path, "w", packed) as file, suppress(Discard):
            yield file
        return
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".unriddle-{os.urandom(6).hex()}")
    try:
        if not os.path.basename(path):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), draft)
        with _open(draft, "x", packed) as file:
            yield file
        with suppress(FileNotFoundError):
            os.chmod(draft, os.stat(target).st_mode)
        os.replace(draft, target)
    except Discard:
        pass
    except OSError as error:
        if error.filename in (draft, None):
            error.filename = path
        raise
    finally:
        with suppress(OSError):
            os.remove(draft)


def _open(path: str, mode: str, packed: bool) -> IO[str]:
    if packed:
        import gzip

        return gzip.open(path, "xt" if mode == "x" else "wt", 3, encoding="utf-8", errors="replace")
    return open(path, mode, encoding="utf-8", errors="replace")
