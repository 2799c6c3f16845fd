"""The hunt: try inputs until one fails, make sure that the failure is real, and shrink it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Iterator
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
from unriddle._stress.desk import Job
from unriddle._stress.process import Patience, Run
from unriddle._stress.program import PLACEHOLDER, CannotRun, Program
from unriddle._stress.trial import Trial, failure
from unriddle._stress.workers import SCRATCH_PREFIX, Workers

T = TypeVar("T", bound=Trial)

RUN_SECONDS = 120
BUDGET_SECONDS = 600
QUICK_SECONDS = 2  # that may go on what is not essential

_REPEATS = 3  # of a quick program on a failing input, to see that it fails every time
_MOST_SLOW = 3  # runs, while looking for a wrong answer to outrank the first
_MOST_GUESSES = 8  # at the name of the input
_SMALL_COPY = 32 * 10**6  # bytes of scratch folder that each worker may have for itself

# What makes a failure one that shrinking would not explain.
Diagnosis = Literal["flaky", "always", "ignores-input", "newline", "formatting"]
Stopped = Literal["budget", "interrupt"]


class OverBudget(Exception):
    """The time for the whole hunt is up."""


class Probe(NamedTuple):
    """An input to try: its bytes, or the seed from which a worker makes them."""

    origin: str  # in words
    source: bytes | int
    brief: bool = False  # the first part's answer is enough


class Hunt(ABC, Generic[T]):
    """One program's examination. Whenever it is stopped, its attributes hold what is known.

    A limit of 0 is no limit.
    """

    def __init__(self, program: Program, time_limit: float, budget: float, workers: int) -> None:
        self.program = program
        self.time_limit = time_limit or inf
        self.budget = Budget(budget)
        self.runs = 0
        self.passed = 0  # inputs, before the first failure
        self.last_passed: T | None = None
        self.first: T | None = None  # the first to fail
        self.smallest: T | None = None  # that fails in the same way
        self.diagnosis: Diagnosis | None = None
        self.contrast: tuple[T, T] | None = None  # the runs that a diagnosis rests on
        self.remarks: list[str] = []  # on how the program was run
        self.stopped: Stopped | None = None
        self.task = "checking"
        self.total: int | None = None  # of runs, if the task has one
        self.tell = feedback.listener.get().note  # whoever may be listening later
        self.workers = Workers(self.tick)
        self._at_once = workers
        self._suspect: T | None = None  # the first to fail since the last to pass
        self._slowest = 0.0  # of the runs that passed
        self._started = monotonic()

    @abstractmethod
    def find(self) -> None:
        """Try inputs, and leave the first to fail in `first`."""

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
            self.find()
            if self.first and self.first.faults[0].kind not in ("slow", "broken"):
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
            if self._width() > 1 and not trial.is_slow:
                trial = self._alone(probe, trial, seconds)
            if trial.faults:
                yield trial

    def note_pass(self, trial: T) -> None:
        if not self.first:
            self.passed, self.last_passed = self.passed + 1, trial
        self._suspect = None
        self._slowest = max(self._slowest, trial.run.seconds)

    def note_failure(self, trial: T | None) -> None:
        self.first = self.smallest = trial

    def outrank_slowness(self, probes: Iterable[Probe]) -> None:
        """Look among quick inputs for a fault, which says more than "too slow" does."""
        self.task, self.total = "too slow; looking for a wrong answer", None
        slow = self.first
        assert slow
        failures = self.search(probes, 5 + 5 * self._slowest)
        for _, trial in zip(range(_MOST_SLOW if self.passed else 1), failures, strict=False):
            if trial.faults[0].kind not in ("slow", "broken"):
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

    def served_as(self, program: Program, name: str) -> Program:
        """Return the program as run in a copy of its folder, or raise InputError."""
        served = sources.served_as(program, name)
        assert served.scratch
        if served.scratch.contents()[1] > _SMALL_COPY:
            self._at_once = 1
        return served

    def rerouted(
        self,
        program: Program,
        data: bytes,
        before: Run,
        heard: Callable[[Run], object],
        is_input: Callable[[bytes], bool],
        patience: Patience | None = None,
    ) -> Program | None:
        """Return the program with `data` served in a way that changes what it did `before`.

        `heard` gives the answers of a run, or something false if it has none.
        """
        complaints = before.stdout[-2_000:] + "\n" + before.stderr
        for other in self._routes(program, complaints, is_input):
            job = partial(other.run, data=data, seconds=self.time_limit, patience=patience)
            try:
                run: Run = self.workers.do(job)
            except CannotRun:
                continue
            self.runs += 1
            if not other.scratch and SCRATCH_PREFIX in run.stdout:  # it only repeats its arguments
                continue
            was_missed = other.scratch and other.scratch.wanted.name in complaints
            gets_further = was_missed and failure(run) and failure(run) != failure(before)
            if gets_further or (heard(run) and heard(run) != heard(before)):
                return other
            self.workers.close()  # and with them the copy
        return None

    def spent(self) -> float:
        return monotonic() - self._started

    def tick(self) -> None:
        try:
            self.budget.tick(self.task, self.runs, self.total, "runs")
        except LimitError:
            raise OverBudget from None

    def _routes(
        self, program: Program, complaints: str, is_input: Callable[[bytes], bool]
    ) -> Iterator[Program]:
        for name in sources.input_names(program, complaints, is_input)[:_MOST_GUESSES]:
            try:
                yield self.served_as(program, name)
            except InputError as refusal:
                self.remarks.append(f"It may open {printable(name)}, but {refusal}.")
                break
        yield program._replace(words=(*program.words, PLACEHOLDER))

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
            self._at_once = 1
            self.remarks.append(
                f"On {probe.origin} a run failed while others ran beside it, and not so alone: "
                "it is flaky, or runs share a file. The rest ran one at a time."
            )
            self.tell("runs side by side may disturb each other; going on one at a time")
        if not trial.faults:
            self.note_pass(trial)
        return trial

    def _width(self) -> int:
        return self._at_once if self.passed else 1  # the first run may have to compile


def reads_elsewhere(program: Program, run: Run) -> bool:
    """Tell whether a run may have taken its input from somewhere that we do not serve."""
    return not (program.knows_path or run.read_stdin)


def route_in_words(program: Program, who: str) -> str:
    if program.input_name is None:
        return f"{who} takes the path of its input, so that was added to its command."
    name = printable(program.input_name)
    return f"{who} opens {name}, so it ran in a copy of this folder with the input under that name."
