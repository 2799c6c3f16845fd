"""Notes and progress for whoever is listening: the command line, or by default `warnings`."""

import sys
from contextvars import ContextVar

from unriddle._base.errors import UnriddleWarning

# The packages whose frames lie between a caller's line and a note.
_NOT_THE_CALLER = ("unriddle", "contextlib", "functools", "collections", "_collections_abc")


class Listener:
    """Hears feedback and ignores it. The command line subclasses this to show it."""

    def note(self, text: str) -> None:
        """Hear a remark that is not part of the answer, such as a skipped title."""

    def inform(self, text: str) -> None:
        """Hear what a program finds in its result, and only a person needs to be told."""

    def progress(self, task: str, done: int, total: int | None, unit: str) -> None:
        """Hear how far a task has come. `total` is None for open-ended work."""

    def guard_output(self) -> None:
        """Hear that a library is about to run whose C code may print."""

    def option(self, keyword: str, value: object) -> str:
        """Return an option as the caller would write it."""
        return keyword if value is None else f"{keyword}={value!r}"


class _Warner(Listener):
    """Gives each note as a warning, at the line that called the library."""

    def note(self, text: str) -> None:
        import warnings

        if (said := warned.get()) is not None:
            if text in said:
                return
            said.add(text)
        frame, level = sys._getframe(), 1
        while frame.f_back and frame.f_globals.get("__name__", "").split(".")[0] in _NOT_THE_CALLER:
            frame, level = frame.f_back, level + 1
        warnings.warn(text, UnriddleWarning, stacklevel=level)


# Per thread, so that one caller's listener never hears another's work.
listener: ContextVar[Listener] = ContextVar("listener", default=_Warner())  # noqa: B039 (stateless)
warned: ContextVar[set[str] | None] = ContextVar("warned", default=None)  # a set stops repeats


def note(text: str) -> None:
    listener.get().note(text)


def inform(text: str) -> None:
    listener.get().inform(text)


def guard_output() -> None:
    listener.get().guard_output()


def option(keyword: str, value: object = None) -> str:
    """Name an option in a message: by its keyword, or on the command line by its flag.

    >>> option("turns"), option("method", "milp")
    ('turns', "method='milp'")
    """
    return listener.get().option(keyword, value)


def progress(task: str, done: int, total: int | None, unit: str) -> None:
    listener.get().progress(task, done, total, unit)
