"""Solve any input, a machine at a time, and word what cannot be solved."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import Any

from unriddle._base.answer import PARTS, Verdict
from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget, in_units
from unriddle._input.reading import Body, Line
from unriddle._input.text import Text
from unriddle.puzzles.factory._answer import FactoryAnswer
from unriddle.puzzles.factory._parse import (
    Machine,
    body,
    each_machine,
    format_machine,
    machine_bytes,
    machines_on,
)
from unriddle.puzzles.factory._records import MachineAnswer, Result, Witness, record
from unriddle.puzzles.factory._runs import Run, kernel, note_repeats

_ABSENT = Result(None)
_WAITING = Result(None, Verdict("unknown", "a limit stopped the work before this machine"))
_UNPROVED = Verdict("unproved", "milp's presses are valid, but their optimality is not proved")
_KERNEL_SIZE = 16  # more counters or buttons are not worth formatting for it
_EXPONENTIAL = ("dp", "rref", "halving")
_LINES_NAMED = 10
_RUN_BYTES = 200

Results = dict[int, list[Result]]  # by part, then by machine


def solve_any(
    text: Text, budget: Budget, part: int | None, method: str, begun: Run | None
) -> FactoryAnswer:
    """Solve the input, going on from the kernel's run at its start, if it is to be used.

    Only the search has a time limit by default.
    """
    runs, machines, stop = _read(text, budget, begun)
    results = {
        1: [_WAITING if part != 2 and each.lights else _ABSENT for each in machines],
        2: [_WAITING if part != 1 else _ABSENT] * len(machines),
    }
    try:
        if stop:
            raise stop
        if begun:  # all the easy machines first, so that a hard one cannot hide them
            for index, machine in enumerate(machines):
                budget.tick("solving", index, len(machines), "machines")
                _try_kernel(machine, index, results)
        if any(_WAITING in each for each in results.values()):
            _search(machines, results, method, budget.open_ended())
    except LimitError as error:
        error.partial = answer = _answer(runs, machines, results, part, error)
        if stop and not machines:
            answer.part1 = answer.part2 = None
            answer._stopped_by(error, part)
        raise
    return _answer(runs, machines, results, part, None)


def _read(
    text: Text, budget: Budget, begun: Run | None
) -> tuple[list[Run], list[Machine], LimitError | None]:
    """Return the runs that the kernel took, the other machines, and any limit that stopped this."""
    runs: list[Run] = []
    machines: list[Machine] = []
    size, line = 0, 1
    try:
        for each in _runs_and_machines(text, budget, begun):
            line = each.line
            if isinstance(each, Run):
                runs.append(each)
                size += _RUN_BYTES
            else:
                machines.append(each)
                size += machine_bytes(each)
            budget.check()
            # Finding the computer's memory costs more than a small file.
            if size > 2**20 and size > (allowed := budget.memory()):
                message = f"stopped at the memory limit of {in_units(allowed + budget.kept)}"
                raise LimitError(message, option="memory_limit")
    except LimitError as error:
        if not error.option:
            raise
        reason = f"{error}, after reading as far as line {line}"
        return runs, machines, LimitError(reason, option=error.option)
    return runs, machines, None


def _runs_and_machines(text: Text, budget: Budget, begun: Run | None) -> Iterator[Run | Machine]:
    """Yield the kernel's runs and the machines between them, so that only those are parsed."""
    records, found = body(text), False
    data = records.as_bytes()
    note_repeats(data)
    if begun:
        budget.keep(len(data), "the input's records")
        for kind, group in groupby(_runs_and_lines(records, data, budget, begun), type):
            alike: Iterator[Any] = group
            for each in alike if kind is Run else machines_on(alike):
                found = True
                yield each
    if not found:
        yield from each_machine(text)


def _runs_and_lines(records: Body, data: bytes, budget: Budget, begun: Run) -> Iterator[Run | Line]:
    number = records.first_line
    # What the kernel has done still stands, unless decoding has changed those lines.
    done = number == 1 and begun.count and data.startswith(begun.data[: begun.end])
    run = begun if done else Run(data, 0, number, begun.part).extend(budget)
    while True:
        if run.count:
            yield run
        if run.end == len(data):
            return
        number += run.count
        end = data.find(b"\n", run.end) + 1 or len(data)
        yield from records.lines_between(run.end, end, number)
        if not (number := number + 1) % 1_000:
            budget.tick("reading", end, len(data), "B")
        run = Run(data, end, number, begun.part).extend(budget)


def _try_kernel(machine: Machine, index: int, results: Results) -> None:
    if max(len(machine.buttons), len(machine.targets)) > _KERNEL_SIZE:
        return
    # Each part is asked alone, so that large counters do not cost the lights their kernel.
    counters = len(machine.targets)
    asked = {
        1: machine._replace(targets=(0,) * counters),
        2: machine._replace(lights=(False,) * counters),
    }
    for part, each in asked.items():
        if results[part][index] is _WAITING:
            data = format_machine(each).encode()
            witnesses: list[tuple[Witness, Witness]] = []
            if kernel.solve(data, 0, len(data), part, witnesses)[0] == len(data):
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
    runs: list[Run],
    machines: list[Machine],
    results: Results,
    part: int | None,
    stop: LimitError | None,
) -> FactoryAnswer:
    lines = [machine.line for machine in machines]
    answer = FactoryAnswer(partial(_list_machines, lines, results, runs))
    verdicts = {}
    for name, (number, found) in zip(PARTS, results.items(), strict=True):
        verdict = _verdict(lines, found, stop)
        if verdict:
            verdicts[name] = verdict
        totals = [sum(result.presses) for result in found if result.presses is not None]
        if len(totals) == len(machines) and part in (None, number):
            setattr(answer, name, sum(totals) + sum(run.totals()[number - 1] or 0 for run in runs))
    unlit = [machine.line for machine in machines if not machine.lights]
    impossible = "part1" in verdicts and verdicts["part1"].status == "impossible"
    if unlit and part != 2 and not impossible:
        if runs or len(unlit) < len(machines) or (stop and part == 1):
            verdicts["part1"] = Verdict("absent", f"line {unlit[0]}: the machine has no lights")
        elif part == 1:
            verdicts["part1"] = Verdict("absent", "the input gives no lights")
    answer._verdicts = verdicts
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


def _list_machines(
    lines: list[int], results: Results, runs: Sequence[Run] = ()
) -> list[MachineAnswer]:
    machines = [machine for run in runs for machine in run.machines()]
    machines += map(record, lines, results[1], results[2])
    return sorted(machines, key=lambda machine: machine.line)
