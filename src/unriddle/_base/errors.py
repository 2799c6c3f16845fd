"""The errors that a user can cause."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SHOWN = 100  # characters of a bad line


class InputError(ValueError):
    """The input or an option is not valid. `line` is the 1-based line at fault, or None."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


class LimitError(Exception):
    """A stated limit stopped the work.

    `partial` holds what is known so far, or None. `option` names the keyword that raises the
    limit, such as "time_limit", or is None for a fixed one.
    """

    def __init__(self, message: str, partial: Any = None, option: str | None = None) -> None:
        super().__init__(message)
        self.partial = partial
        self.option = option


class OptionError(InputError):
    """An option is at fault, and not the input. `feedback.option` names it."""


class OptionLimitError(LimitError):
    """An option is past a fixed limit."""


class UnriddleWarning(UserWarning):
    """A note that is no part of the answer, such as a skipped title or a doubt about a file."""


class MissingExtraError(ImportError):
    """A feature needs a library from one of the optional extras."""

    def __init__(self, feature: str, library: str, extra: str) -> None:
        super().__init__(
            f"{feature} needs {library}, from the extra '{extra}'. "
            f"In unriddle's source folder, run: pip install '.[{extra}]'"
        )
        self._parts = feature, library, extra

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._parts, vars(self)


def printable(text: str, width: int = _SHOWN, around: int = 0) -> str:
    r"""Return a user's text cut to `width` near the index `around`, with controls escaped.

    >>> print(printable("a\x1b[2Jb"))
    a\x1b[2Jb
    >>> printable("0123456789", width=4, around=6)
    '...4567...'
    """
    if len(text) <= width and text.isprintable():
        return text
    start = max(0, min(around - width // 2, len(text) - width))
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[start : start + width])
    return "..." * (start > 0) + shown + "..." * (start + width < len(text))
