"""What a hunt has found, and the wording that every hunt shares."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from unriddle._base.errors import printable
from unriddle._base.limits import in_units
from unriddle._show.pages import counted
from unriddle._stress.capture import Run
from unriddle._stress.hunt import Hunt, Stopped
from unriddle._stress.trial import Kind, Trial, ending, without_colours

MOST_LINES = 30  # of an input or a witness

_MOST_OUTPUT_LINES = 12
_WIDTH = 240
_STACK_FRAME = re.compile(r"\s+(?:at |from |\d+: |#\d+ )")

Verdict = Kind | Literal["passed", "unfinished"]
Paragraphs = Iterator[Iterable[str]]


@dataclass(frozen=True)
class Report:
    """What `check` found. `str(report)` is what the command prints.

    The verdict is "passed"; a fault of the program: "wrong", "crash", "silent" (an answer is
    missing), "unclear" (the output can be read in two ways), "deadlock", "flood" (too much
    output), "slow" or "memory"; "broken", for a fault of the `culprit`; or "unfinished", if a
    limit of ours left the program unjudged.
    """

    verdict: Verdict
    inputs: int  # that passed
    runs: int  # in all, with those that confirmed and shrank a failure
    stopped: Stopped | None  # what ended the hunt before it was done
    input: bytes | None = None  # the smallest that fails
    output: bytes | None = None  # the program's, on that input
    expected: bytes | None = None  # the reference's, or our own answer
    culprit: str | None = None  # "reference", "generator", "validator", "checker" or "interactor"
    mistakes: tuple[str, ...] = ()  # well-known ones that give the program's answer
    skipped: int = 0  # inputs on which the reference was too slow
    slowest: float | None = None  # the seconds of the slowest run that passed
    peak_memory: int | None = None  # bytes, of those runs; a bound if it is too small to measure
    _text: str = field(default="", repr=False)

    @property
    def passed(self) -> bool:
        return self.verdict == "passed"

    def __bool__(self) -> bool:
        return self.passed  # so that `assert check(...)` cannot pass by mistake

    def __str__(self) -> str:
        return self._text


def report_of(hunt: Hunt[Any], paragraphs: Paragraphs, **more: Any) -> Report:
    text = "\n\n".join(filter(None, map("\n".join, [*paragraphs, dict.fromkeys(hunt.remarks)])))
    verdict = "unfinished" if hunt.stopped else "passed"
    found: dict[str, Any] = {"verdict": verdict, "inputs": hunt.passed} | more
    if hunt.slowest:
        found |= {"slowest": hunt.slowest.run.seconds, "peak_memory": hunt.memory.size or None}
    if trial := hunt.smallest:
        assert hunt.first
        fault = hunt.first.faults[0]
        own = {"culprit": fault.detail} if fault.kind == "broken" else {"output": trial.run.output}
        found |= own | {"verdict": fault.kind, "input": trial.data or None}
    return Report(runs=hunt.runs, stopped=hunt.stopped, _text=text, **found)


def headline(trial: Trial, hunt: Hunt[Any]) -> str:
    fault, run = trial.faults[0], trial.run
    part = f" to part {fault.part}" if fault.part else ""
    return {
        "wrong": f"Wrong answer{part}",
        "silent": f"Missing answer{part}",
        "crash": "A sanitiser found a fault"
        if run.sanitiser
        else f"Crashed with {ending(run.status)}",
        "unclear": "Unclear answer",
        "deadlock": "Deadlock: the program and the interactor wait for each other",
        "memory": f"Over the memory limit of {in_units(hunt.settings.memory_limit)}",
        "slow": f"Too slow: still running after {hunt.time_limit:g} s",
        "flood": "Printed more than the limit on output",
        "broken": f"The {fault.detail} failed",
    }[fault.kind]


def resources(hunt: Hunt[Any]) -> Iterator[str]:
    """Yield the most time and memory that a run which passed has used."""
    if trial := hunt.slowest:
        where = f", on {trial.origin}" * (hunt.passed > 1)
        peak = f"{'under ' * (not hunt.memory.measured)}{in_units(hunt.memory.size)}"
        memory = f" Peak memory: {peak}." * bool(hunt.memory.size)
        yield f"Slowest run: {trial.run.seconds:.3f} s{where}.{memory}"


def unfinished(hunt: Hunt[Any]) -> Paragraphs:
    """Yield what the run that was in hand at the end had printed."""
    if not hunt.passed:
        yield ["Nothing was checked: the first run did not finish."]
    if (last := hunt.workers.unfinished) and (
        not hunt.passed or last.run.output or last.run.errors
    ):
        command = " ".join(map(os.path.basename, last.command)) or "The generator"
        yield [f"Still running, and stopped by us: {printable(command)}", *printed(last.run)]


def second_run(hunt: Hunt[Any]) -> str:
    """Return how the second run of a diagnosis differed from the first."""
    assert hunt.contrast
    before, after = hunt.contrast
    if before.faults[0] in after.faults:
        return "gave another wrong answer"
    if after.faults:
        return f"failed in another way ({headline(after, hunt)})"
    return "passed"


def flakiness(hunt: Hunt[Any]) -> Iterator[str]:
    yield f"The program is flaky: run again on the same input, it {second_run(hunt)}."
    yield "Look for uninitialised memory, the order of a set or hash map, threads or chance."


def introduction(hunt: Hunt[Any], size: str, how: str = "") -> str:
    """Return the line that goes above the smallest input."""
    runs = counted(hunt.runs, "run")
    if hunt.smallest is hunt.first:
        return "The input:"
    if hunt.stopped:
        return f"The smallest so far, after {runs}, is {size}:"
    return f"Shrunk in {runs} to {size}{how and ', by ' + how}:"


def printed(run: Run) -> Iterator[str]:
    """Yield the end of what a run printed."""
    streams = {"stdout": run.output[-20_000:].decode(errors="replace"), "stderr": run.stderr}
    if run.sanitiser:  # its report starts with what matters
        _, found, rest = streams.pop("stderr").rpartition(run.sanitiser)
        yield "The sanitiser:"
        yield from indented([run.sanitiser, *filter(None, rest.splitlines() * bool(found))], 8)
    for name, text in streams.items():
        lines = without_colours(text[-20_000:]).rstrip().splitlines()
        cut = len(lines) > _MOST_OUTPUT_LINES
        if cut and name == "stderr":  # many languages put the message above the stack
            lines = [line for line in lines if line and not _STACK_FRAME.match(line)]
        if lines:
            yield f"Its {name}{', in part' * cut}:"
            yield from indented(lines[-_MOST_OUTPUT_LINES:])
    if not any(map(str.strip, [*streams.values(), run.sanitiser])):
        yield "It printed nothing."


def indented(lines: Iterable[str], most: int = MOST_LINES) -> Iterator[str]:
    for index, line in enumerate(lines):
        if index == most:
            yield "    ..."
            return
        yield f"    {printable(line.expandtabs(), _WIDTH)}".rstrip()
