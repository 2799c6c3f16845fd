"""Notes and progress for whoever is listening: the command line, or by default nobody."""

from contextvars import ContextVar


class Listener:
    """Hears feedback and ignores it. The command line subclasses this to show it."""

    def note(self, text: str) -> None:
        """Hear a remark that is not part of the answer, such as a skipped title."""

    def progress(self, task: str, done: int, total: int | None, unit: str) -> None:
        """Hear how far a task has come. `total` is None for open-ended work."""

    def guard_output(self) -> None:
        """Hear that a library is about to run whose C code may print."""

    def option(self, keyword: str, value: object) -> str:
        """Return an option as the caller would write it."""
        return keyword if value is None else f"{keyword}={value!r}"


# Per thread, so that one caller's listener never hears another's work.
listener: ContextVar[Listener] = ContextVar("listener", default=Listener())  # noqa: B039 (stateless)


def note(text: str) -> None:
    listener.get().note(text)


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
