"""Read the operands of `optimize`, `verify` and `audit`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from unriddle._base.errors import InputError, printable
from unriddle._base.limits import Budget
from unriddle._cli.arguments import Parser
from unriddle._cli.inputs import Input
from unriddle.engines.linear._formats import read_problem
from unriddle.engines.linear._problem import Problem

if TYPE_CHECKING:
    from unriddle.engines.linear._analysis._audit import Point


def add_sense(parser: Parser) -> None:
    """Add the options that set `maximize`, which is None if the file is to say."""
    group = parser.add_mutually_exclusive_group()
    for word, value in (("maximize", True), ("minimize", False)):
        text = f"{word} the objective, whatever the file says"
        group.add_argument(
            f"--{word}", dest="maximize", action="store_const", const=value, help=text
        )


def read_model(path: str, budget: Budget, maximize: bool | None = None) -> Problem:
    """Read a file, or stdin for `-`."""
    with blamed("stdin" if path == "-" else path):
        return read_problem(0 if path == "-" else path, budget, maximize)


def read_point(path: str, problem: Problem, budget: Budget, *, partial: bool = False) -> "Point":
    """Read a solution file, or stdin for `-`."""
    from unriddle.engines.linear._formats._solutions import read_solution

    with blamed("stdin" if path == "-" else path):
        return read_solution(0 if path == "-" else path, problem, budget, partial=partial)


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
