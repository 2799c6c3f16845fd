"""Read the operands of `optimize` and `verify`."""

from collections.abc import Iterator
from contextlib import contextmanager

from unriddle._base.errors import InputError, printable
from unriddle._base.limits import Budget
from unriddle._cli.inputs import Input
from unriddle.engines.linear._formats import read_stream
from unriddle.engines.linear._problem import Problem


def read_model(path: str, budget: Budget) -> Problem:
    """Read a file, or stdin for `-`."""
    stdin = path == "-"
    with blamed("stdin" if stdin else path), open(0 if stdin else path, "rb") as file:
        return read_stream(file, budget)


@contextmanager
def blamed(path: str) -> Iterator[None]:
    """Name this file in the errors of a block that reads it."""
    with Input(printable(path, 300), b"").blamed():
        try:
            yield
        except FileNotFoundError:
            raise InputError("no such file") from None
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror}") from None
