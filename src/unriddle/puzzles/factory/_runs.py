"""Runs of lines in the puzzle's own format, which the kernel reads and solves in one go."""

from __future__ import annotations

from unriddle._base import feedback
from unriddle._base.limits import Budget
from unriddle._native import kernels

__all__ = ["Run", "kernel", "note_repeats"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from unriddle.puzzles.factory import _kernel as kernel
    from unriddle.puzzles.factory._records import MachineAnswer, Witness
else:
    kernel = kernels.load("unriddle.puzzles.factory._kernel")

_SLICE = 2**18  # bytes for one call of the kernel
_SHORTEST_COPY = 100  # bytes; a machine or two may well be repeated on purpose


class Run:
    """The `count` machines, one a line from line `line`, between two offsets of `data`."""

    __slots__ = ("_start", "_total1", "_total2", "count", "data", "end", "line", "part")

    def __init__(self, data: bytes, start: int, line: int, part: int | None) -> None:
        self.data, self.line, self.part = data, line, part
        self._start = self.end = start
        self.count = self._total1 = self._total2 = 0

    def extend(self, budget: Budget) -> Run:
        """Take in the lines that follow, up to the first that the kernel declines."""
        data, part = self.data, self.part or 0
        while True:
            stop = self.end + _SLICE
            self.end, count, total1, total2 = kernel.solve(data, self.end, stop, part, None)
            self.count += count
            self._total1 += total1
            self._total2 += total2
            if not stop <= self.end < len(data):
                return self
            budget.tick("solving", self.end, len(data), "B")

    def totals(self) -> tuple[int | None, int | None]:
        return None if self.part == 2 else self._total1, None if self.part == 1 else self._total2

    def machines(self) -> list[MachineAnswer]:
        """Solve the run again, for each machine's presses."""
        from unriddle.puzzles.factory._records import Result, record

        at = self._start
        machines: list[MachineAnswer] = []
        while at < self.end:
            feedback.progress("listing", at, len(self.data), "B")
            witnesses: list[tuple[Witness, Witness]] = []
            stop = min(at + _SLICE, self.end)
            at = kernel.solve(self.data, at, stop, self.part or 0, witnesses)[0]
            assert witnesses, "the kernel declined a line that it had solved"
            machines += [
                record(line, Result(toggles), Result(presses))
                for line, (toggles, presses) in enumerate(witnesses, self.line + len(machines))
            ]
        return machines


def note_repeats(data: bytes) -> None:
    """Remark on an input that was pasted twice, which doubles both answers."""
    half = len(data) // 2
    again = data.find(data[:_SHORTEST_COPY], half - 8, half + 8 + _SHORTEST_COPY)
    if again >= _SHORTEST_COPY and data.startswith(memoryview(data)[again:]):
        count = data.count(b"{")
        feedback.note(
            f"read as {count:,} machines, but the second half repeats the first; "
            "check that it was not pasted twice"
        )
