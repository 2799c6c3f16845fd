"""Give a file to the kernel, and whatever it declines to the general route."""

from functools import partial
from typing import TYPE_CHECKING

from unriddle._base import feedback
from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget
from unriddle._input.text import Text
from unriddle._native import kernels
from unriddle.puzzles.factory._answer import FactoryAnswer, MachineAnswer, Result, Witness, record

if TYPE_CHECKING:
    from unriddle.puzzles.factory import _kernel
else:
    _kernel = kernels.load("unriddle.puzzles.factory._kernel")

_SLICE = 2**18  # bytes for one call of the kernel


def solve(
    text: Text, budget: Budget, part: int | None = None, method: str = "auto"
) -> FactoryAnswer:
    if (
        _kernel
        and method == "auto"
        and (answer := _solve_clean(text.as_bytes(), budget, part or 0))
    ):
        return answer
    from unriddle.puzzles.factory._general import solve_any

    return solve_any(text, budget, part, method)


def _solve_clean(data: bytes, budget: Budget, part: int) -> FactoryAnswer | None:
    """Return the answer if the kernel takes every line."""
    end, machines, total1, total2 = _kernel.solve(data, 0, _SLICE, part, None)
    answer, stop = FactoryAnswer(), _SLICE
    while stop <= end < len(data):
        try:
            budget.tick("solving", end, len(data), "B")
        except LimitError as error:
            answer._list_machines = partial(_list_machines, data[:end], part)
            answer._stopped_by(error, part)
            raise
        stop = end + _SLICE
        end, more, more1, more2 = _kernel.solve(data, end, stop, part, None)
        machines, total1, total2 = machines + more, total1 + more1, total2 + more2
    if end < len(data) or not machines:
        return None
    if part != 2:
        answer.part1 = total1
    if part != 1:
        answer.part2 = total2
    answer._list_machines = partial(_list_machines, data, part)
    return answer


def _list_machines(data: bytes, part: int) -> list[MachineAnswer]:
    end = 0
    machines: list[MachineAnswer] = []
    while end < len(data):
        feedback.progress("listing", end, len(data), "B")
        witnesses: list[tuple[Witness, Witness]] = []
        end = _kernel.solve(data, end, end + _SLICE, part, witnesses)[0]
        assert witnesses, "the kernel declined a line that it had solved"
        machines += [
            record(line, Result(toggles), Result(presses))
            for line, (toggles, presses) in enumerate(witnesses, len(machines) + 1)
        ]
    return machines
