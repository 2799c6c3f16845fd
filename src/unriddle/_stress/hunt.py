"""The hunt: try inputs until one fails, make sure that the failure is real, and shrink it."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import closing
from functools import partial
from itertools import tee
from math import inf
from time import monotonic
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from unriddle._base import feedback
from unriddle._base.errors import InputError, LimitError, printable
from unriddle._base.limits import Budget
from unriddle._stress import sources
from unriddle._stress.capture import Limits, Memory, Run
from unriddle._stress.program import PLACEHOLDER, CannotRun, Program
from unriddle._stress.scratch import WHOLE
from unriddle._stress.trial import Trial, failure
from unriddle._stress.workers import SCRATCH_PREFIX, Workers
from unriddle._stress.workspace import Job

T = TypeVar("T", bound=Trial)

RUN_SECONDS = 120
BUDGET_SECONDS = 600
QUICK_SECONDS = 2  # that may go on what is not essential

_REPEATS = 3  # of a quick program on a failing input, to see that it fails every time
_MOST_SLOW = 3  # runs, while looking for a wrong answer to outrank the first
_MOST_GUESSES, _GUESSES_IF_SLOW = 8, 2  # at the name of the input
_RECHECKED_SECONDS = 10  # a run that passes so short a limit may only have been crowded
_NOT_SHRUNK = ("slow", "memory", "deadlock", "unclear", "broken")
_SMALL_COPY = 32 * 10**6  # bytes of scratch folder that each worker may have for itself

# What makes a failure one that shrinking would not explain.
Diagnosis = Literal["flaky", "always", "ignores-input", "newline", "formatting"]
Stopped = Literal["budget", "interrupt"]


class OverBudget(Exception):
    """The time for the whole hunt is up."""


class Settings(NamedTuple):
    """The options that every hunt takes. A limit of 0 is no limit."""

    input_name: str | None = None
    seed: int = 0
    runs: int | None = None
    time_limit: float | None = None
    memory_limit: int = 0
    budget: float | None = None
    workers: int = 1


class Probe(NamedTuple):
    """An input to try: its bytes, or the seed from which a worker makes them."""

    origin: str  # in words
    source: bytes | int
    answer: bytes | None = None


class Reader(NamedTuple):
    """A program that may not have found its input on stdin, and what it did."""

    role: str
    data: bytes
    run: Run
    heard: Callable[[Run], object]  # gives the answers of a run, or something false
    limits: Limits
    is_input: Callable[[bytes], bool] = lambda _: False  # given the contents of a file
    stems: tuple[str, ...] = sources.STEMS  # with which the name of an input may start


class Hunt(ABC, Generic[T]):
    """One program's examination. Whenever it is stopped, its attributes hold what is known."""

    def __init__(self, programs: Mapping[str, Program], settings: Settings) -> None:
        self.programs = sources.confined(programs)  # by role
        self.settings = settings
        self.time_limit = (
            RUN_SECONDS if settings.time_limit is None else settings.time_limit
        ) or inf
        self.budget = Budget(BUDGET_SECONDS if settings.budget is None else settings.budget)
        self.at_once = settings.workers
        self.runs = 0
        self.first: T | None = None  # the first to fail
        self.smallest: T | None = None  # that fails in the same way
        self.diagnosis: Diagnosis | None = None
        self.contrast: tuple[T, T] | None = None  # the runs that a diagnosis rests on
        self.remarks: list[str] = []  # on how the program was run
        self.stopped: Stopped | None = None
        self.task = "checking"
        self.total: int | None = None  # of runs, if the task has one
        self.tell = feedback.listener.get().inform  # whoever may be listening later
        self.workers = Workers(self.tick)
        self._suspect: T | None = None  # the first to fail since the last to pass
        self._impatient = True  # with a run that says it lacks a file, and goes on
        self._started = monotonic()
        if settings.input_name is not None:
            for role in {"program", "reference"} & self.programs.keys():
                self.programs[role] = sources.served_as(self.programs[role], settings.input_name)
        if self.program.scratch.room == WHOLE:
            self._copy_whole()
        self.start_again()

    @property
    def program(self) -> Program:
        return self.programs["program"]

    def start_again(self) -> None:
        """Forget what has passed and failed."""
        self.passed = 0  # inputs, before the first failure
        self.last_passed: T | None = None
        self.slowest: T | None = None  # of those
        self.memory = Memory()  # their peak
        self.note_failure(None)

    @abstractmethod
    def look(self) -> None:
        """Try inputs, and leave the first to fail in `first`."""

    @abstractmethod
    def readers(self, trial: T) -> Iterator[Reader]:
        """Yield the programs that may have missed the input in a trial."""

    @abstractmethod
    def follow_up(self, first: T) -> None:
        """Look for a fault that says more than this one, where there may be one."""

    @abstractmethod
    def narrow_down(self, first: T) -> None:
        """Shrink the failing input, unless something other than the input is to blame."""

    @abstractmethod
    def job(self, probe: Probe, seconds: float) -> Job:
        """Return the work of trying an input, with `seconds` for the program."""

    @abstractmethod
    def judge(self, probe: Probe, result: Any) -> T: ...

    def run(self) -> None:
        """Do the whole hunt. Nothing is left running or on the disk, however it ends."""
        try:
            self.look()
            while self.first and self._changes_set_up(self.first):
                self.start_again()
                self.look()
            self._impatient = False
            if self.first:
                self.follow_up(self.first)
            if self.first and self.first.faults[0].kind not in _NOT_SHRUNK:
                self.task, self.total = "confirming", None
                self.narrow_down(self.first)
        except KeyboardInterrupt:
            self.stopped = "interrupt"
        except OverBudget:
            self.stopped = "budget"
        except (InputError, OSError) as error:  # such as a program that has deleted itself
            if not self.first:
                if not self._suspect:
                    raise
                self.note_failure(self._suspect)
            self.remarks.append(f"No more could be tried: {error}.")
        finally:
            self.workers.close()

    def limits(self, seconds: float) -> Limits:
        lacks_file = sources.missing_files if self._impatient and not self.passed else None
        memory = self.settings.memory_limit or inf
        return Limits(min(seconds, self.time_limit), memory, lacks_file=lacks_file)

    def trial(self, data: bytes, seconds: float = inf, origin: str = "") -> T:
        return self.probe(Probe(origin, data), seconds)

    def trials(self, probes: Iterable[Probe], seconds: float) -> Generator[T, None, None]:
        """Try inputs side by side, and yield the trials in order."""
        job_for = partial(self.job, seconds=min(seconds, self.time_limit))
        with closing(self.workers.map(probes, job_for, self._width)) as results:
            for probe, result in results:
                yield self._judged_run(probe, result)

    def search(self, probes: Iterable[Probe], seconds: float = inf) -> Iterator[T]:
        """Try inputs side by side, and yield those that fail, in order.

        Runs may disturb each other through a file, so a failure counts only if it recurs alone.
        """
        rest = iter(probes)
        while True:
            ahead, rest = tee(rest)
            with closing(self.trials(ahead, seconds)) as trials:
                for trial in trials:
                    probe = next(rest)
                    if trial.faults:
                        break
                    self.note_pass(trial)
                else:
                    return
            if self._width() > 1 and (not trial.is_slow or self.time_limit <= _RECHECKED_SECONDS):
                trial = self._alone(probe, trial, seconds)
            if trial.faults:
                yield trial

    def note_pass(self, trial: T) -> None:
        if not self.first:
            self.passed, self.last_passed = self.passed + 1, trial
            self.memory = max(self.memory, trial.run.memory)
            if not self.slowest or trial.run.seconds > self.slowest.run.seconds:
                self.slowest = trial
        self._suspect = None

    def note_failure(self, trial: T | None) -> None:
        self.first = self.smallest = trial

    def outrank_slowness(self, probes: Iterable[Probe]) -> None:
        """Look among quick inputs for a fault, which says more than "too slow" does."""
        self.task, self.total = "too slow; looking for a wrong answer", None
        slow = self.first
        assert slow
        failures = self.search(probes, 5 + 5 * (self.slowest.run.seconds if self.slowest else 0))
        for _, trial in zip(range(_MOST_SLOW if self.passed else 1), failures, strict=False):
            if trial.faults[0].kind not in _NOT_SHRUNK:
                self.remarks.append(f"It was also too slow, on {slow.origin}.")
                self.note_failure(trial)
                return

    def same_way(self, trial: T) -> bool:
        assert self.first
        return self.first.faults[0] in trial.faults

    def is_flaky(self, trial: T) -> bool:
        quick = not trial.run.stopped and trial.run.seconds < QUICK_SECONDS / _REPEATS
        for _ in range(_REPEATS if quick else 1):
            again = self.trial(trial.data)
            differs = trial.faults[0].kind == "wrong" and again.said != trial.said
            if differs or not self.same_way(again):
                self.diagnosis, self.contrast = "flaky", (trial, again)
                return True
        return False

    def patience(self) -> float:
        """Return the seconds to wait on a simpler input. A new way to hang is not the same way."""
        assert self.smallest
        return 5 + 5 * self.smallest.run.seconds

    def finds_input(self, trial: T) -> bool:
        """Serve the input in another way to each program that this makes act differently."""
        found = [reader for reader in self.readers(trial) if self._reroute(reader)]
        return bool(found)

    def spent(self) -> float:
        return monotonic() - self._started

    def tick(self) -> None:
        try:
            self.budget.tick(self.task, self.runs, self.total, "runs")
        except LimitError:
            raise OverBudget from None

    def _changes_set_up(self, first: T) -> bool:
        """Change how the programs are run, if that may be why one failed, and say if so."""
        if self.finds_input(first):
            return True
        scratch = self.program.scratch
        if first.run.stopped == "stuck":
            self._impatient = False
            return True
        is_lacking = not self.passed and sources.lacks_something(_complaints(first.run))
        if is_lacking and scratch.room != WHOLE and not scratch.contents().complete:
            self._copy_whole()
            return True
        return False

    def _copy_whole(self) -> None:
        for role, program in self.programs.items():
            self.programs[role] = program._replace(scratch=program.scratch._replace(room=WHOLE))
        contents = self.program.scratch.contents()
        if contents.size > _SMALL_COPY:
            self.at_once = 1
        if not contents.complete:
            self.remarks.append("It ran in a copy of only the nearest files, since there are many.")

    def _reroute(self, reader: Reader) -> bool:
        program, before = self.programs[reader.role], reader.run
        complaints = _complaints(before)
        names = sources.input_names(program, complaints, reader.is_input, reader.stems)
        names = names[: _GUESSES_IF_SLOW if before.stopped == "time" else _MOST_GUESSES]
        routes = [sources.served_as(program, name) for name in names]
        for other in [*routes, program._replace(words=(*program.words, PLACEHOLDER))]:
            try:
                run: Run = self.workers.do(
                    partial(other.run, data=reader.data, limits=reader.limits)
                )
            except CannotRun:
                continue
            self.runs += 1
            name = other.input_name
            if name is None and SCRATCH_PREFIX in run.stdout:  # it only repeats its arguments
                continue
            was_missed = name and os.path.basename(name) in complaints
            gets_further = was_missed and failure(run) != failure(before)
            if gets_further or (reader.heard(run) and reader.heard(run) != reader.heard(before)):
                self.programs[reader.role] = other
                self.remarks.append(_route_in_words(other, reader.role))
                return True
            if name is not None:
                self.workers.do(other.withdraw)
        return False

    def probe(self, probe: Probe, seconds: float) -> T:
        result = self.workers.do(self.job(probe, min(seconds, self.time_limit)))
        return self._judged_run(probe, result)

    def _judged_run(self, probe: Probe, result: Any) -> T:
        self.runs += 1
        trial = self.judge(probe, result)
        if trial.faults and not self._suspect:
            self._suspect = trial
        return trial

    def _alone(self, probe: Probe, crowded: T, seconds: float) -> T:
        trial = self.probe(probe, seconds)
        if not trial.faults and trial.data != crowded.data and crowded.data:
            trial = self.trial(crowded.data, seconds, probe.origin)  # the generator has no seed
        if trial.faults[:1] != crowded.faults[:1]:
            self.at_once = 1
            how = "was too slow" if crowded.is_slow else "failed"
            why = "it is near the limit" if crowded.is_slow else "it is flaky, or runs share a file"
            self.remarks.append(
                f"On {probe.origin} a run {how} while others ran beside it, and not so alone: "
                f"{why}. The rest ran one at a time."
            )
            self.tell("runs side by side may disturb each other; going on one at a time")
        if not trial.faults:
            self.note_pass(trial)
        return trial

    def _width(self) -> int:
        return self.at_once if self.passed else 1  # the first run may have to compile


def reads_elsewhere(program: Program, run: Run) -> bool:
    """Tell whether a run may have taken its input from somewhere that we do not serve."""
    return not (program.knows_path or run.read_stdin)


def _complaints(run: Run) -> str:
    return run.output[-2_000:].decode(errors="replace") + "\n" + run.stderr


def _route_in_words(program: Program, role: str) -> str:
    if program.input_name is None:
        return f"The {role} takes the path of its input, so that was added to its command."
    return f"The {role} opens {printable(program.input_name)}, so the input was given that name."
