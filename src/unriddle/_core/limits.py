"""Limits on time, memory and size. docs/input.md lists them for users."""

import os
from functools import cache
from time import monotonic
from typing import NamedTuple

from unriddle._core import feedback
from unriddle._core.errors import LimitError

OPEN_ENDED_SECONDS = 60
MAX_INPUT_BYTES = 256 * 2**20
MAX_DIGITS = 1_000  # keeps sums clear of the 4,300 digits that Python will convert to text

_UNKNOWN_MACHINE_BYTES = 8 * 2**30


class Clock:
    """A deadline that long loops consult every few hundredths of a second.

    `seconds` of None or 0 means no deadline.
    """

    def __init__(self, seconds: float | None = None) -> None:
        self.seconds = seconds or None
        self._deadline = monotonic() + seconds if seconds else float("inf")

    def check(self) -> None:
        """Raise LimitError if the time is up."""
        if monotonic() > self._deadline:
            message = f"stopped at the time limit of {self.seconds:g} s"
            raise LimitError(message, option="time_limit")

    def tick(self, task: str, done: int, total: int | None, unit: str) -> None:
        """Report progress, then raise LimitError if the time is up."""
        feedback.progress(task, done, total, unit)
        self.check()


class Limits(NamedTuple):
    """The limits a caller chose. None means the default, and 0 lifts a limit."""

    time_limit: float | None = None
    memory_limit: int | None = None

    def clock(self, *, open_ended: bool) -> Clock:
        """Start the clock. Only open-ended work has a time limit by default."""
        if self.time_limit is None and open_ended:
            return Clock(OPEN_ENDED_SECONDS)
        return Clock(self.time_limit)

    def memory(self) -> int:
        """Return the bytes that the work may use."""
        if self.memory_limit is None:
            return _machine_memory() // 2
        return self.memory_limit or 2**63

    def require_memory(self, needed: int, what: str) -> None:
        """Raise LimitError, before any work starts, if `what` would not fit."""
        allowed = self.memory()
        if needed > allowed:
            raise LimitError(
                f"{what} would need {in_units(needed)} of memory, "
                f"over the memory limit of {in_units(allowed)}",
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


@cache
def _machine_memory() -> int:
    """Return the least of the machine's memory, its container's, and this process's cap."""
    try:
        import resource

        sizes = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
        sizes.append(resource.getrlimit(resource.RLIMIT_AS)[0])
    except (ImportError, ValueError):
        return _UNKNOWN_MACHINE_BYTES
    for path in ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"):
        try:
            with open(path, "rb") as file:
                sizes.append(int(file.read()))
        except (OSError, ValueError):  # no such cgroup, or "max"
            continue
    return min(size for size in sizes if size > 0)
