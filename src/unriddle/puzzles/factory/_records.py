"""The answer for one machine."""

from collections.abc import Mapping
from typing import NamedTuple

from unriddle._base.answer import Status, Verdict

Witness = tuple[int, ...] | None


class Result(NamedTuple):
    """One part of one machine. Without a verdict it is solved, or absent if it has no presses."""

    presses: Witness
    verdict: Verdict | None = None


class MachineAnswer(NamedTuple):
    line: int
    part1: int | None
    part2: int | None
    toggles: Witness  # part 1's presses of each button, in input order
    presses: Witness  # part 2's
    status: Mapping[str, Status]
    reason: Mapping[str, str | None]


def record(line: int, first: Result, second: Result) -> MachineAnswer:
    total1, status1, reason1 = _summary(first)
    total2, status2, reason2 = _summary(second)
    status, reason = {"part1": status1, "part2": status2}, {"part1": reason1, "part2": reason2}
    return MachineAnswer(line, total1, total2, first.presses, second.presses, status, reason)


def _summary(result: Result) -> tuple[int | None, Status, str | None]:
    total = None if result.presses is None else sum(result.presses)
    if result.verdict:
        return total, result.verdict.status, result.verdict.reason
    return total, "absent" if total is None else "solved", None
