"""The limits on a search, and the count of its work."""

from unriddle._core.limits import Clock, Limits
from unriddle._core.options import MEMORY_LIMIT, TIME_LIMIT

_UNCHECKED_BYTES = 2**20  # finding the machine's memory costs more than a small search


class Effort:
    """Passed down through a search, which adds its steps to `work` and calls `check` often."""

    def __init__(self, limits: Limits, clock: Clock | None = None) -> None:
        self.limits = limits
        self.clock = clock or limits.clock(open_ended=True)
        self.work = 0
        self.progress: tuple[str, int, int, str] | None = None  # shown in place of the steps

    @classmethod
    def within(cls, time_limit: float | None, memory_limit: int | None = None) -> "Effort":
        """Start from a caller's own arguments, or raise InputError."""
        seconds = None if time_limit is None else TIME_LIMIT.check(time_limit)
        size = None if memory_limit is None else MEMORY_LIMIT.check(memory_limit)
        return cls(Limits(seconds, size))

    def check(self) -> None:
        """Report progress, and raise LimitError if the time is up."""
        self.clock.tick(*self.progress or ("searching", self.work, None, "steps"))

    def hold(self, size: int, what: str) -> None:
        """Do as `check`, and raise LimitError if `size` bytes are too many."""
        self.check()
        if size > _UNCHECKED_BYTES or self.limits.memory_limit:
            self.limits.require_memory(size, what)
