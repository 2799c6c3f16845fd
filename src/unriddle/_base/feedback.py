"""Notes and progress for whoever is listening: the command line, or by default nobody."""

from contextvars import ContextVar


class Listener:
    """Hears feedback and ignores it. The command line subclasses this to show it."""

    def note(self, text: str) -> None:
        """Hear a remark that is not part of the answer, such as a skipped title."""

    def progress(self, task: str, done: int, total: int | None, unit: str) -> None:
        """Hear how far a task has come. `total` is None for open-ended work."""


# Per thread, so that one caller's listener never hears another's work.
listener: ContextVar[Listener] = ContextVar("listener", default=Listener())  # noqa: B039 (stateless)


def note(text: str) -> None:
    listener.get().note(text)


def progress(task: str, done: int, total: int | None, unit: str) -> None:
    listener.get().progress(task, done, total, unit)
