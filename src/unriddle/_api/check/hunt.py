"""The hunt: try inputs until one fails, make sure that the failure is real, and shrink it."""

from collections.abc import Iterator
from itertools import count, islice
from math import inf
from time import monotonic
from typing import Any, Literal

from unriddle._api.check.program import Program, Run
from unriddle._api.check.trial import Trial, assess, our_parts
from unriddle._api.generate import generate
from unriddle._api.solve import solve
from unriddle._base import feedback
from unriddle._base.answer import Answer
from unriddle._base.errors import InputError, LimitError
from unriddle.puzzles._contract import AnyPuzzle

RUN_SECONDS = 120
BUDGET_SECONDS = 600

_QUICK_SECONDS = 2  # a round of sizes is followed by another until this much time has gone
_MOST_ROUNDS = 10
_REPEATS = 3  # of a quick program on a failing input, to see that it fails every time
_PROBES = 2  # small inputs, beside the simplest, that must fail for "every input" to be said

# What makes a failure one that shrinking would not explain.
Diagnosis = Literal["flaky", "always", "ignores-input", "newline", "formatting"]


class OverBudget(Exception):
    """The time for the whole hunt is up."""


class Hunt:
    """One program's examination. Whenever it is stopped, its attributes hold what is known.

    A limit of 0 is no limit.
    """

    def __init__(
        self,
        puzzle: AnyPuzzle,
        program: Program,
        *,
        part: int | None = None,
        time_limit: float = RUN_SECONDS,
        budget: float = BUDGET_SECONDS,
    ) -> None:
        self.puzzle, self.program, self.part = puzzle, program, part
        self.rules = puzzle.shrinker()
        self.time_limit, self.budget = time_limit or inf, budget or inf
        self.runs = 0
        self.passed = 0  # inputs, before the first failure
        self.origin = ""  # of the latest input to be tried, in words
        self.last_passed: Trial | None = None
        self.first: Trial | None = None  # the first to fail
        self.smallest: Trial | None = None  # that fails in the same way
        self.diagnosis: Diagnosis | None = None
        self.contrast: tuple[Trial, Trial] | None = None  # the runs that a diagnosis rests on
        self._started = monotonic()
        self._task = "checking"
        self._ending = "\n"

    def try_input(self, data: bytes, origin: str) -> None:
        """Try one input, exactly as it is."""
        self.origin = origin
        self._record(self._trial(data))

    def try_generated(self, seed: int = 0, tricky: bool = False, runs: int | None = None) -> None:
        """Try generated inputs, small to large, until one fails."""
        inputs = islice(self._inputs(seed, tricky, endless=bool(runs)), runs)
        for index, (origin, text) in enumerate(inputs):
            self.origin = origin
            trial = self._trial(self._encoded(text))
            if not index and trial.faults and not trial.run.stopped:
                trial = self._without_final_newline(trial)
            self._record(trial)
            if self.first:
                return

    def narrow_down(self) -> None:
        """Shrink the failing input, unless something other than the input is to blame."""
        if not self.first or self.first.faults[0].kind == "slow":
            return
        size = self.rules.describe(self.rules.read(self.first.data))
        feedback.note(f"a fault on {size}; narrowing it down (Ctrl-C gives the smallest so far)")
        self._task = "confirming"
        if self._is_flaky(self.first) or self._fails_on_everything(self.first):
            return
        if start := self._reformatted(self.first):
            shrunk = self._shrink(start)
            if shrunk is not self.first:
                self._is_flaky(shrunk)

    def _inputs(self, first_seed: int, tricky: bool, endless: bool) -> Iterator[tuple[str, str]]:
        """Yield origins and texts, in rounds of sizes. Traps wait until a round has passed."""
        name, seeds = self.puzzle.name, count(first_seed)
        for done in count(1):
            for size, seed in zip(self.rules.SIZES, seeds, strict=False):
                flags = f"--seed {seed}" + f" --size {size}" * bool(size) + " --tricky" * tricky
                text = generate(name, seed=seed, size=size, tricky=tricky)
                yield f"`unriddle generate {name} {flags}`", text
            if done == 1:
                for text in self.rules.TRAPS:
                    yield "an edge case that real inputs lack", text
            if not endless and (done == _MOST_ROUNDS or self._spent() > _QUICK_SECONDS):
                return

    def _record(self, trial: Trial) -> None:
        if trial.faults:
            self.first = self.smallest = trial
        else:
            self.passed += 1
            self.last_passed = trial

    def _without_final_newline(self, trial: Trial) -> Trial:
        """Forgive a program that was written for a file pasted without its last newline."""
        bare = self._trial(trial.data.rstrip(), trial.answer)
        if bare.faults and (bare.run.status or not trial.run.status):
            return trial
        if self._trial(trial.data, trial.answer).faults != trial.faults:
            return trial  # chance, not the newline
        feedback.note("the program trips over a final newline, so its inputs will have none")
        self._ending = ""
        return bare

    def _is_flaky(self, trial: Trial) -> bool:
        quick = not trial.run.stopped and trial.run.seconds < _QUICK_SECONDS / _REPEATS
        part = trial.faults[0].part
        for _ in range(_REPEATS if quick else 1):
            again = self._retrial(trial.data, trial.answer)
            if not self._same_way(again) or _said(again, part) != _said(trial, part):
                self.diagnosis, self.contrast = "flaky", (trial, again)
                return True
        return False

    def _fails_on_everything(self, first: Trial) -> bool:
        if self.passed:
            return False
        size = self.rules.SIZES[0]
        others = [generate(self.puzzle.name, seed=seed + 1, size=size) for seed in range(_PROBES)]
        if not first.data.endswith(b"\n"):
            self._ending = ""
        trials = []
        for text in (self.rules.SIMPLEST, *others):
            trials.append(self._retrial(self._encoded(text)))
            if not self._same_way(trials[-1]):
                return False
        flipped = self.rules.SIMPLEST.rstrip() if self._ending else self.rules.SIMPLEST
        if not self._retrial(flipped.encode()).faults:
            self.diagnosis = "newline"
            return True
        said = {
            (_said(trial, 1), _said(trial, 2), trial.objection and trial.run.stdout)
            for trial in (first, *trials)
        }
        ignores_input = len(said) == 1 and first.faults[0].kind == "wrong"
        self.diagnosis, self.smallest = "ignores-input" if ignores_input else "always", trials[0]
        return True

    def _reformatted(self, first: Trial) -> Trial | None:
        """Return the same failure on the input in the puzzle's own format, if there is one."""
        text = self.rules.write(self.rules.read(first.data))
        if self._encoded(text) == first.data:
            return first
        for ending in (self._ending, "" if self._ending else "\n"):
            self._ending = ending
            trial = self._retrial(self._encoded(text))
            if self._same_way(trial):
                self.smallest = trial
                return trial
            self.contrast = self.contrast or (first, trial)
        self.diagnosis = "formatting"
        return None

    def _shrink(self, smallest: Trial) -> Trial:
        """Take any simpler case that fails in the same way, until there is none."""
        case = self.rules.read(smallest.data)
        edge_cases, seen = self.rules.edge_cases(case), {hash(smallest.data)}
        before = None
        while smallest is not before:
            before = smallest
            for simpler in self.rules.PASSES:
                self._task = f"shrinking {self.rules.describe(case)}"
                candidates: Iterator[tuple[int, Any]] = enumerate(simpler(case))
                while attempt := next(candidates, None):
                    index, candidate = attempt
                    if trial := self._attempt(candidate, edge_cases, seen):
                        case, edge_cases = candidate, self.rules.edge_cases(candidate)
                        smallest = self.smallest = trial
                        self._task = f"shrinking {self.rules.describe(case)}"
                        # The bolder ones have just failed, so go on from about here.
                        candidates = islice(enumerate(simpler(case)), max(0, index - 2), None)
        return smallest

    def _attempt(self, case: Any, edge_cases: set[str], seen: set[int]) -> Trial | None:
        """Return the trial of a case if it is new, fair, and fails in the same way."""
        self._tick()
        data = self._encoded(self.rules.write(case))
        if hash(data) in seen:
            return None
        seen.add(hash(data))
        if not self.rules.edge_cases(case) <= edge_cases:
            return None
        try:
            answer = self._solve(data)
        except (InputError, LimitError):
            return None
        assert self.smallest
        if _unanswered(answer) - _unanswered(self.smallest.answer):
            return None
        # A simpler input should take no longer, and a new way to hang is not the same way.
        trial = self._retrial(data, answer, _patience(self.smallest.run))
        return trial if self._same_way(trial) else None

    def _same_way(self, trial: Trial) -> bool:
        assert self.first
        return self.first.faults[0] in trial.faults

    def _retrial(self, data: bytes, answer: Answer | None = None, patience: float = inf) -> Trial:
        """Try an input. If the program hung after its wrong answer, wait only for that answer."""
        assert self.first
        run = self.first.run
        if run.stopped != "time":
            return self._trial(data, answer, patience)
        return self._trial(data, answer, _patience(run), lines=run.stdout.count("\n") or inf)

    def _trial(
        self, data: bytes, answer: Answer | None = None, patience: float = inf, lines: float = inf
    ) -> Trial:
        self._tick()
        answer = answer or self._solve(data)
        run = self.program.run(data, min(self.time_limit, patience), self._tick, lines)
        self.runs += 1
        return assess(self.puzzle, data, answer, run)

    def _solve(self, data: bytes) -> Answer:
        left = max(self.budget - self._spent(), 1e-3)
        try:
            return solve(self.puzzle.name, data, part=self.part, time_limit=left)
        except LimitError as error:
            if error.option == "time_limit":
                raise OverBudget from None
            raise LimitError(str(error)) from None  # its flag is not one of ours

    def _encoded(self, text: str) -> bytes:
        return (text.removesuffix("\n") + self._ending).encode()

    def _spent(self) -> float:
        return monotonic() - self._started

    def _tick(self) -> None:
        feedback.progress(self._task, self.runs, None, "runs")
        if self._spent() > self.budget:
            raise OverBudget


def _patience(run: Run) -> float:
    """Return the seconds to wait for what this run did."""
    return 5 + 5 * run.seconds


def _said(trial: Trial, part: int | None) -> str | None:
    return trial.taken[part].text if part in trial.taken else None


def _unanswered(answer: Answer) -> set[int]:
    return {part for part, value in our_parts(answer).items() if value is None}
