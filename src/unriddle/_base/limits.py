"""Limits on time, memory and size. docs/reference/input.md lists them for users."""

from time import monotonic

from unriddle._base import feedback
from unriddle._base.errors import LimitError

OPEN_ENDED_SECONDS = 60
MAX_INPUT_BYTES = 256 * 2**20
MAX_DIGITS = 1_000  # keeps sums clear of the 4,300 digits that Python will convert to text

_NEVER = float("inf")
_UNCHECKED_BYTES = 2**20  # finding the machine's memory costs more than a small search


class Budget:
    """The time, memory and states that one call may spend, and a count of its work.

    A limit of None is the default, and 0 lifts it. The clock starts at once, and long loops
    consult it every few hundredths of a second.
    """

    def __init__(
        self,
        time_limit: float | None = None,
        memory_limit: int | None = None,
        max_states: int | None = None,
    ) -> None:
        self.time_limit, self.memory_limit, self.max_states = time_limit, memory_limit, max_states
        self.work = 0
        self.effort = 0  # about the nanoseconds that it has taken, but counted, so it repeats
        self.kept = 0  # bytes in use throughout, such as the input's
        self.progress: tuple[str, int, int | None, str] | None = None  # shown in place of `work`
        self._deadline = monotonic() + time_limit if time_limit else _NEVER
        self._most_effort = _NEVER

    def renewed(self) -> "Budget":
        """Return the same limits, with the clock started afresh."""
        return Budget(self.time_limit, self.memory_limit, self.max_states)

    def open_ended(self, seconds: float = OPEN_ENDED_SECONDS) -> "Budget":
        """Return the budget of a search, which alone has a time limit by default."""
        if self.time_limit is None:
            search = Budget(seconds, self.memory_limit, self.max_states)
            search.kept = self.kept
            return search
        return self

    def portion(self, effort: float) -> "Budget":
        """Return the same limits, and one on counted effort, which stops alike on every run."""
        part = self.renewed()
        part.kept, part._deadline, part._most_effort = self.kept, self._deadline, effort
        return part

    def seconds_left(self) -> float:
        return max(0.0, self._deadline - monotonic())

    def check(self) -> None:
        """Report any progress, and raise LimitError if the time is up."""
        if self.progress or self.work:
            feedback.progress(*self.progress or ("searching", self.work, None, "steps"))
        self._require_time()

    def tick(self, task: str, done: int, total: int | None, unit: str) -> None:
        """Report this progress, and raise LimitError if the time is up."""
        feedback.progress(task, done, total, unit)
        self._require_time()

    def _require_time(self) -> None:
        if monotonic() > self._deadline:
            message = f"stopped at the time limit of {self.time_limit:g} s"
            raise LimitError(message, option="time_limit")
        if self.effort >= self._most_effort:
            raise LimitError("stopped at the end of its share of the work")

    def hold(self, size: int, what: str) -> None:
        """Do as `check`, and raise LimitError if `size` bytes are too many."""
        self.check()
        if size > _UNCHECKED_BYTES or self.memory_limit:
            self.require_memory(size, what)

    def keep(self, size: int, what: str) -> None:
        """Take `size` bytes from the rest of the work, or raise LimitError. A few are free."""
        if size > _UNCHECKED_BYTES:
            self.require_memory(size, what)
            self.kept += size

    def memory(self) -> int:
        """Return the bytes that the work may use."""
        if self.memory_limit is None:
            from unriddle._base.machine import usable_memory

            return usable_memory() // 2 - self.kept
        return (self.memory_limit or 2**63) - self.kept

    def require_memory(self, needed: int, what: str) -> None:
        """Raise LimitError, before any work starts, if `what` would not fit."""
        allowed = self.memory()
        if needed > allowed:
            raise LimitError(
                f"{what} would need {in_units(needed + self.kept)} of memory, "
                f"over the memory limit of {in_units(allowed + self.kept)}",
                option="memory_limit",
            )


def require_at_most(count: int, most: int, what: str, line: int | None = None) -> None:
    """Raise LimitError if a fixed limit on size is passed."""
    if count > most:
        place = "" if line is None else f"line {line}: "
        raise LimitError(f"{place}{count:,} {what} is over the limit of {most:,}")


def in_units(size: int) -> str:
    """Return a number of bytes as people write it.

    >>> in_units(1_350_000_000), in_units(512), in_units(10**40)
    ('1.35 GB', '512 B', 'over 1,000 EB')
    """
    for power, unit in enumerate(("B", "kB", "MB", "GB", "TB", "PB", "EB")):
        if 2 * size < 1999 * 1000**power:
            return f"{size / 1000**power:.3g} {unit}"
    return "over 1,000 EB"
