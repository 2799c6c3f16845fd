"""Solve any input, a machine at a time, and word what cannot be solved."""

from functools import partial
from typing import TYPE_CHECKING

from unriddle._base.answer import PARTS, Verdict
from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget, in_units
from unriddle._input.text import Text
from unriddle._native import kernels
from unriddle.puzzles.factory._answer import FactoryAnswer, MachineAnswer, Result, Witness, record
from unriddle.puzzles.factory._parse import Machine, each_machine, format_machine

if TYPE_CHECKING:
    from unriddle.puzzles.factory import _kernel
else:
    _kernel = kernels.load("unriddle.puzzles.factory._kernel")

_ABSENT = Result(None)
_WAITING = Result(None, Verdict("unknown", "a limit stopped the work before this machine"))
_UNPROVED = Verdict("unproved", "milp's presses are valid, but their optimality is not proved")
_KERNEL_SIZE = 16  # more counters or buttons are not worth formatting for it
_EXPONENTIAL = ("dp", "rref", "halving")
_LINES_NAMED = 10
_MACHINE_BYTES, _BUTTON_BYTES, _COUNTER_BYTES, _POSITION_BYTES = 400, 72, 40, 8

Results = dict[int, list[Result]]  # by part, then by machine


def solve_any(text: Text, budget: Budget, part: int | None, method: str) -> FactoryAnswer:
    """Solve the input. Only the search has a time limit by default."""
    machines, stop = _read(text, budget)
    results = {
        1: [_WAITING if part != 2 and each.lights else _ABSENT for each in machines],
        2: [_WAITING if part != 1 else _ABSENT] * len(machines),
    }
    try:
        if stop:
            raise stop
        if (
            _kernel and method == "auto"
        ):  # all the easy machines first, so that a hard one cannot hide them
            for index, machine in enumerate(machines):
                budget.tick("solving", index, len(machines), "machines")
                _try_kernel(machine, index, results)
        if any(_WAITING in each for each in results.values()):
            _search(machines, results, method, budget.open_ended())
    except LimitError as error:
        error.partial = _answer(machines, results, part, error)
        raise
    return _answer(machines, results, part, None)


def _read(text: Text, budget: Budget) -> tuple[list[Machine], LimitError | None]:
    """Return the machines; or the first of them, and the limit that stopped the reading."""
    machines, size = [], 0
    for machine in each_machine(text):
        machines.append(machine)
        size += _MACHINE_BYTES + _COUNTER_BYTES * len(machine.targets)
        size += sum(_BUTTON_BYTES + _POSITION_BYTES * len(each) for each in machine.buttons)
        try:
            budget.check()
            # Finding the computer's memory costs more than a small file.
            if size > 2**20 and size > (allowed := budget.memory()):
                message = f"stopped at the memory limit of {in_units(allowed)}"
                raise LimitError(message, option="memory_limit")
        except LimitError as error:
            reason = f"{error}, after reading as far as line {machine.line}"
            return machines, LimitError(reason, option=error.option)
    return machines, None


def _try_kernel(machine: Machine, index: int, results: Results) -> None:
    if max(len(machine.buttons), len(machine.targets)) > _KERNEL_SIZE:
        return
    data = format_machine(
        machine._replace(lights=machine.lights or (False,) * len(machine.targets))
    ).encode()
    for part in (1, 2):
        if results[part][index] is _WAITING:
            witnesses: list[tuple[Witness, Witness]] = []
            if _kernel.solve(data, 0, len(data), part, witnesses)[0] == len(data):
                results[part][index] = Result(witnesses[0][part - 1])


def _search(machines: list[Machine], results: Results, method: str, budget: Budget) -> None:
    """Fill in the results that are waiting, until a limit stops the work."""
    from unriddle.engines.linear import Infeasible
    from unriddle.puzzles.factory._methods import fewest_presses
    from unriddle.puzzles.factory._plain import fewest_toggles

    method = "lattice" if method == "auto" else method
    for part, found in results.items():
        waiting = [index for index, result in enumerate(found) if result is _WAITING]
        for done, index in enumerate(waiting):
            if len(waiting) > 1:
                budget.progress = (f"part {part}", done, len(waiting), "machines")
            try:
                budget.check()
                if part == 1:
                    found[index] = Result(fewest_toggles(machines[index], budget))
                else:
                    presses, _, proved = fewest_presses(machines[index], method, budget)
                    found[index] = Result(presses, None if proved else _UNPROVED)
            except Infeasible as error:
                reason = "no presses give these lights" if part == 1 else error.reason
                found[index] = Result(None, Verdict("impossible", reason))
            except LimitError as error:
                found[index] = _stopped(error, method if part == 2 else None)
                if part == 2 and method in _EXPONENTIAL:  # `--part` shows only this message
                    error.args = (f"the work of {method} grows exponentially: {error}",)
                raise
        budget.progress = None


def _stopped(error: LimitError, method: str | None) -> Result:
    best, bound = error.partial or (None, None)
    reason = str(error)
    if bound is not None:
        reason += f"; it needs at least {bound} presses" + (
            f", at most {best.cost}" if best else ""
        )
    if method in _EXPONENTIAL:
        reason += f"; the work of {method} grows exponentially, so try the method auto"
    return Result(best and best.x, Verdict("unproved" if best else "unknown", reason))


def _answer(
    machines: list[Machine], results: Results, part: int | None, stop: LimitError | None
) -> FactoryAnswer:
    answer = FactoryAnswer()
    lines = [machine.line for machine in machines]
    verdicts = {}
    for name, found in zip(PARTS, results.values(), strict=True):
        verdict = _verdict(lines, found, stop)
        if verdict:
            verdicts[name] = verdict
        totals = [sum(result.presses) for result in found if result.presses is not None]
        if len(totals) == len(machines):
            setattr(answer, name, sum(totals))
    unlit = [machine.line for machine in machines if not machine.lights]
    impossible = "part1" in verdicts and verdicts["part1"].status == "impossible"
    if unlit and part != 2 and not impossible:
        if len(unlit) < len(machines) or (stop and part == 1):
            verdicts["part1"] = Verdict("absent", f"line {unlit[0]}: the machine has no lights")
        elif part == 1:
            verdicts["part1"] = Verdict("absent", "the input gives no lights")
    answer._verdicts = verdicts
    answer._list_machines = partial(_list_machines, lines, results)
    return answer


def _verdict(lines: list[int], found: list[Result], stop: LimitError | None) -> Verdict | None:
    """Return the verdict on a total, from those on its machines."""
    judged = [(line, each.verdict) for line, each in zip(lines, found, strict=True) if each.verdict]
    impossible = [(line, verdict) for line, verdict in judged if verdict.status == "impossible"]
    if impossible:
        (line, verdict), *others = impossible
        reason = f"line {line}: {verdict.reason}"
        if others:
            named = ", ".join(f"line {line}" for line, _ in others[:_LINES_NAMED])
            more = len(others) - _LINES_NAMED
            reason += f"; also none for {named}" + (f" and {more:,} more" if more > 0 else "")
        return Verdict("impossible", reason)
    if not judged or not stop:
        return _UNPROVED if judged else None
    stopped = (
        f"line {line}: {verdict.reason}"
        for line, verdict in judged
        if verdict not in (_UNPROVED, _WAITING.verdict)
    )
    unknown = any(verdict.status == "unknown" for _, verdict in judged)
    return Verdict("unknown" if unknown else "unproved", next(stopped, str(stop)))


def _list_machines(lines: list[int], results: Results) -> list[MachineAnswer]:
    return list(map(record, lines, results[1], results[2]))
