"""Keep a call that reads its input several times from repeating its notes."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from unriddle._base import feedback

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def each_note_once(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    @wraps(function)
    def call(*args: Arguments.args, **options: Arguments.kwargs) -> Result:
        noting = feedback.warned.set(set())
        try:
            return function(*args, **options)
        finally:
            feedback.warned.reset(noting)

    return call
