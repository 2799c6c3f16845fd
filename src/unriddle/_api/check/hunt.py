"""The hunt on one of our puzzles, which it knows only through `Examiner` and `Shrinker`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from itertools import count, islice, takewhile
from math import inf
from typing import Any

from unriddle._api.check.answers import Reading, Taken, second_of_two
from unriddle._api.check.mistakes import Mistakes
from unriddle._api.check.trial import BriefProbe, PuzzleTrial, by_judge, by_numbers, our_parts
from unriddle._api.check.watch import Habits, Watch
from unriddle._api.generate import generate
from unriddle._api.solve import solve
from unriddle._base.answer import Answer
from unriddle._base.dice import Dice
from unriddle._base.errors import InputError, LimitError
from unriddle._stress.capture import Limits, Run
from unriddle._stress.hunt import (
    QUICK_SECONDS,
    Hunt,
    OverBudget,
    Probe,
    Reader,
    Settings,
    reads_elsewhere,
)
from unriddle._stress.program import Program
from unriddle._stress.shrinking import shrink
from unriddle._stress.trial import Fault, failure
from unriddle._stress.workspace import Job
from unriddle.puzzles._contract import AnyPuzzle

_MOST_OUTPUT_BYTES = 16 * 10**6
_MOST_UNCLEAR = 10  # more inputs, on which an unclear output may turn out plainly wrong
_MOST_ROUNDS = 10
_FIRST_WAIT_SECONDS = 3
_PROBES = 2  # small inputs, beside the simplest, that must fail for "every input" to be said
_LESSONS = 4  # small inputs that show whether a program revises its answers
_MOST_SMALL = 200  # inputs, tried after one was too slow
_SMALL_SECONDS = 20  # for all of those


class PuzzleHunt(Hunt[PuzzleTrial]):
    def __init__(
        self,
        puzzle: AnyPuzzle,
        program: Program,
        given: Probe | None,
        settings: Settings,
        *,
        part: int | None,
        tricky: bool,
    ) -> None:
        super().__init__({"program": program}, settings)
        self.puzzle, self.given, self.part, self.tricky = puzzle, given, part, tricky
        self.rules, self.examiner = puzzle.shrinker(), puzzle.examiner()
        self.mistakes = Mistakes(puzzle)
        self.tolerated: set[str] = set()  # edge cases that the program is known to cope with
        self._seed, self._runs = settings.seed, settings.runs
        self._ending, self._hasty = "\n", False
        self._heard: set[object] = set()  # the different answers of the runs that passed
        self._solve = lru_cache(2 * settings.workers + 8)(self._solved)

    def start_again(self) -> None:
        super().start_again()
        self.reached: dict[str, int] = {}  # the extremes of the inputs that passed
        self.passed_briefly = 0  # inputs on which part 2 was wanted, but not waited for
        self.cut_short = 0  # runs that passed, but did not end well by themselves
        self._habits = Habits()
        self._prints_both = False  # its second number has been seen to be part 2's answer

    def job(self, probe: Probe, seconds: float) -> Job:
        assert isinstance(probe.source, bytes)
        self._solve(probe.source, self._part(_is_brief(probe)))  # refuses a bad input before a run
        return partial(self.program.run, data=probe.source, limits=self._limits(probe, seconds))

    def judge(self, probe: Probe, result: Run) -> PuzzleTrial:
        data, brief = probe.source, _is_brief(probe) and result.stopped is not None
        assert isinstance(data, bytes)
        answer = self._solve(data, self._part(brief))
        if self.puzzle.judge:
            faults, objection = by_judge(self.puzzle, data, result)
            return PuzzleTrial(data, probe.origin, result, faults, objection, answer, {})
        faults, taken, rival = by_numbers(self._watch(probe, brief), result)
        if self.part == 1 and not faults and (second := self._unexplained(data, result, taken)):
            faults, taken, rival = (Fault("unclear"),), {1: second}, taken
        if not faults or result.ended_well:
            self._habits = self._habits.having_seen(result.stdout, taken)
        return PuzzleTrial(data, probe.origin, result, faults, None, answer, taken, rival)

    def _unexplained(self, data: bytes, run: Run, taken: Reading) -> Taken | None:
        """Return the second of two numbers if it may be part 1's answer, after a debugging line."""
        if self._prints_both or run.stopped or not taken:
            return None
        second = second_of_two(run.stdout.strip() or run.stderr, self.examiner.GIVEN)
        if not second or second.value in (taken[1].value, None, 0, -1):  # as a template prints
            return None
        with suppress(LimitError):
            self._prints_both = second.means(our_parts(self._solve(data, 2)).get(2))
        return None if self._prints_both else second

    def note_pass(self, trial: PuzzleTrial) -> None:
        super().note_pass(trial)
        self._heard.add(trial.run.output if self.puzzle.judge else trial.said)
        self.cut_short += not (self.first or trial.run.ended_well)
        if not (self.first or self.given):
            if not (self.part or self.puzzle.judge) and 2 not in our_parts(trial.answer):
                self.passed_briefly += 1
            for extreme, size in self.examiner.measure(self.case_of(trial), trial.answer).items():
                if size <= self.examiner.EXTREMES[extreme] or not self.tricky:
                    self.reached[extreme] = max(size, self.reached.get(extreme, 0))

    def case_of(self, trial: PuzzleTrial) -> Any:
        return self.rules.read(trial.data)

    def follow_up(self, first: PuzzleTrial) -> None:
        if first.is_slow:
            self.outrank_slowness(self._small_inputs())
        elif first.faults[0].kind == "unclear" and not self.given:
            # Small answers are often equal by chance, so the right reading may be an accident.
            later = islice(self._inputs(), self.passed + 1, None)
            for trial in self.search(islice(later, _MOST_UNCLEAR), self.patience()):
                if trial.faults[0].kind == "wrong":
                    self.note_failure(trial)
                    return

    def narrow_down(self, first: PuzzleTrial) -> None:
        size = self.rules.describe(self.case_of(first))
        self.tell(f"a fault on {size}; narrowing it down (Ctrl-C gives the smallest so far)")
        self._hasty = True
        self.mistakes.note(first)
        if self.is_flaky(first) or (self._fails_on_everything(first) and not self._may_go_on()):
            return
        assert self.smallest
        if start := self._reformatted(self.smallest):
            self._shrink(start)
            if self.smallest is not start:
                self.is_flaky(self.smallest)

    # Looking for a failure

    def look(self) -> None:
        inputs = iter([self.given]) if self.given else islice(self._inputs(), self._runs)
        opening = next(inputs)
        trial = self.probe(opening, inf)
        if not self.given and trial.faults and not trial.run.stopped:
            trial = self._without_final_newline(opening, trial)
        if not trial.faults:
            self.note_pass(trial)
            trial = next(self.search(inputs), trial)
        while trial.faults and (settled := self._waited_for(trial)) is not trial:
            trial = settled
            if not trial.faults:
                self.note_pass(trial)
                trial = next(self.search(inputs), trial)
        self.note_failure(trial if trial.faults else None)

    def _inputs(self) -> Iterator[Probe]:
        """Yield rounds of inputs, each from tiny to as large as any real one."""
        seeds, name = count(self._seed), self.puzzle.name
        for text in self.examiner.TRICKY if self.tricky else ():
            yield self._probe("an edge case that real inputs lack", text)
        for done in count(1):
            sizes = self.examiner.TRICKY_SIZES if self.tricky else ()
            for size, seed in zip(sizes, seeds, strict=False):
                flags = f"--seed {seed}" + f" --size {size}" * bool(size) + " --tricky"
                text = generate(name, seed=seed, size=size, tricky=True)
                yield self._probe(f"`unriddle generate {name} {flags}`", text, done == 1)
            for kind, seed in zip(self.examiner.INPUT_KINDS, seeds, strict=False):
                origin = f"generated input {seed - self._seed + 1}"
                if self.part != 2 or not kind.brief:
                    yield self._probe(origin, kind.make(Dice(seed)), kind.brief)
            for text in self.examiner.TRAPS if done == 1 else ():
                yield self._probe("an edge case that real inputs lack", text, brief=True)
            if not self._runs and (done == _MOST_ROUNDS or self.spent() > QUICK_SECONDS):
                return

    def _small_inputs(self) -> Iterator[Probe]:
        """Yield more inputs no larger than one that passed, for a while."""
        until = self.spent() + _SMALL_SECONDS
        small = [kind for kind in self.examiner.INPUT_KINDS if kind.small]
        for number in takewhile(lambda _: self.spent() < until, range(_MOST_SMALL * bool(small))):
            kind = small[number * len(small) // _MOST_SMALL]
            text = kind.make(Dice(self._seed + 10**6 + number))
            yield self._probe("a small generated input", text, kind.brief)

    def _samples(self, number: int) -> list[bytes]:
        """Return a few small inputs, the same every time."""
        kinds = enumerate(self.examiner.INPUT_KINDS[1 : number + 1], 1)
        return [self._encoded(kind.make(Dice(seed))) for seed, kind in kinds]

    def _waited_for(self, trial: PuzzleTrial) -> PuzzleTrial:
        """Try again if a wrong answer, at which we stopped the run, may not have been its last."""
        if not trial.run.stopped or trial.faults[0].kind != "wrong" or self._habits.revises:
            return trial
        if self.passed < _LESSONS:
            self._hasty = True
            for data in self._samples(_LESSONS):
                self.probe(BriefProbe("", data), 1 + 5 * trial.run.seconds)
            self._hasty = False
        if self._watch(Probe("", trial.data), False).settled(trial.run.stdout) == trial.taken:
            return trial
        again = self.trial(trial.data, origin=trial.origin)
        return trial if again.faults == trial.faults and again.run.stopped else again

    def _without_final_newline(self, probe: Probe, trial: PuzzleTrial) -> PuzzleTrial:
        """Forgive a program that was written for a file pasted without its last newline."""
        if not trial.data.endswith(b"\n") or (trial.run.seconds > QUICK_SECONDS and trial.taken):
            return trial
        bare = self.probe(probe._replace(source=trial.data.rstrip()), inf)
        if bare.faults and (bare.run.status or not trial.run.status):
            return trial
        if self.probe(probe, inf).faults != trial.faults:
            return trial  # chance, not the newline
        self.tell("the program trips over a final newline, so its inputs will have none")
        self._ending = ""
        return bare

    def readers(self, trial: PuzzleTrial) -> Iterator[Reader]:
        if len(self._heard) > 1 or not reads_elsewhere(self.program, trial.run):
            return
        self._hasty = True
        [data] = self._samples(1)
        probe = BriefProbe("", data)
        before, limits = self.probe(probe, inf), self._limits(probe, inf)
        watch = None if self.puzzle.judge else self._watch(probe, brief=True)
        self._hasty = False

        def heard(run: Run) -> object:
            if failure(run):
                return watch and [each.text for each in watch.settled(run.stdout).values()]
            if not watch:
                return run.output.split()
            taken = watch.readings(run.stdout.strip() or run.stderr).plausible[0]
            return [each.text for each in taken.values()]

        def is_input(contents: bytes) -> bool:
            return bool(re.match(self.examiner.LOOKS_LIKE, contents.decode("latin-1")))

        if before.faults:
            yield Reader("program", data, before.run, heard, limits, is_input, ("input", "day"))

    # Confirming and shrinking it

    def _fails_on_everything(self, first: PuzzleTrial) -> bool:
        if len(self._heard) > 1 or (self.passed and not reads_elsewhere(self.program, first.run)):
            return False
        if not first.data.endswith(b"\n"):
            self._ending = ""
        simplest, trials = self.rules.SIMPLEST, []
        for data in (self._encoded(simplest), *self._samples(_PROBES)):
            trials.append(first if data == first.data else self.trial(data))
            if trials[-1].said != first.said and not self.same_way(trials[-1]):
                return False
        constant = all(each.said == first.said for each in trials)
        if constant and first.faults[0].kind == "wrong" and not first.run.read_stdin:
            self.diagnosis = "ignores-input"
        if not self.diagnosis and not all(map(self.same_way, trials)):
            return False
        flipped = simplest.rstrip() if self._ending else simplest
        if self.diagnosis != "ignores-input" and not self.trial(flipped.encode()).faults:
            self.diagnosis = "newline"
            return True
        self.diagnosis = self.diagnosis or "always"
        if self.diagnosis == "ignores-input":
            self.mistakes.names = []
            self.smallest = next(filter(self.same_way, trials), first)
            return True
        for trial in reversed(trials):
            self.mistakes.note(trial)
        self.smallest = trials[0]
        return True

    def _may_go_on(self) -> bool:
        """Tell whether there may be a smaller input than the simplest that is like a real one."""
        assert self.smallest
        wrong = self.smallest.faults[0].kind == "wrong"
        return self.diagnosis == "always" and wrong and bool(self.examiner.CONTROLS)

    def _reformatted(self, trial: PuzzleTrial) -> PuzzleTrial | None:
        """Return the same failure on the input in the puzzle's own format, if there is one."""
        text = self.rules.write(self.case_of(trial))
        if self._encoded(text) == trial.data:
            return trial
        for ending in (self._ending, "" if self._ending else "\n"):
            self._ending = ending
            again = self.trial(self._encoded(text))
            if self.same_way(again):
                self.smallest = again
                return again
            self.contrast = self.contrast or (trial, again)
        self.diagnosis = "formatting"
        return None

    def _shrink(self, start: PuzzleTrial) -> None:
        """Take any simpler case that is fair and fails in the same way, until there is none."""
        case = self.case_of(start)
        edge_cases, seen = self.rules.edge_cases(case), {hash(start.data)}
        self.task = f"shrinking {self.rules.describe(case)}"
        self._try_controls(start)

        def keeps(candidate: Any) -> bool:
            nonlocal edge_cases
            self.tick()
            data = self._encoded(self.rules.write(candidate))
            if hash(data) in seen:
                return False
            seen.add(hash(data))
            its_own = self.rules.edge_cases(candidate)
            if not its_own <= edge_cases | self.tolerated or not self._is_answerable(data):
                return False
            trial = self.trial(data, self.patience())
            if not self.same_way(trial):
                return False
            if its_own & self.tolerated and not self.mistakes.fit(trial):
                return False
            edge_cases, self.smallest = its_own, trial
            self.mistakes.note(trial)
            self.task = f"shrinking {self.rules.describe(candidate)}"
            return True

        shrink(case, self.rules.PASSES, keeps)

    def _try_controls(self, start: PuzzleTrial) -> None:
        """Learn which edge cases the program copes with: it is right, or as wrong as ever."""
        part = start.faults[0].part
        for text in self.examiner.CONTROLS:
            edge_cases = self.rules.edge_cases(self.rules.read(text))
            if edge_cases <= self.tolerated:
                continue
            trial = self.trial(self._encoded(text), 1 + 5 * start.run.seconds)
            right = part in trial.taken and all(fault.part != part for fault in trial.faults)
            same = self.mistakes.names and self.same_way(trial) and self.mistakes.fit(trial)
            if not trial.faults or right or same:
                self.tolerated |= edge_cases
            elif trial.run.stopped == "time":
                return

    def _is_answerable(self, data: bytes) -> bool:
        assert self.smallest
        try:
            answer = self._solve(data, self.part)
        except (InputError, LimitError):
            return False
        return _unanswered(answer) <= _unanswered(self.smallest.answer)

    # Our own side

    def _part(self, brief: bool) -> int | None:
        return self.part or (1 if brief else None)

    def _limits(self, probe: Probe, seconds: float) -> Limits:
        limits = self.limits(seconds)._replace(output=_MOST_OUTPUT_BYTES)
        if self.puzzle.judge:
            return limits
        return limits._replace(
            patience=self._watch(probe, _is_brief(probe)).patience, terminal=True
        )

    def _watch(self, probe: Probe, brief: bool) -> Watch:
        ours = our_parts(self._solve(probe.source, self._part(brief)))
        return Watch(
            ours, tuple(self.examiner.GIVEN), self._habits, _FIRST_WAIT_SECONDS, self._hasty
        )

    def _solved(self, data: bytes, part: int | None) -> Answer:
        left = self.budget.seconds_left()
        try:
            return solve(self.puzzle.name, data, part=part, time_limit=max(left, 1e-3))
        except LimitError as error:
            if error.option == "time_limit":
                raise OverBudget from None
            raise LimitError(str(error)) from None  # its flag is not one of ours

    def _probe(self, origin: str, text: str, brief: bool = False) -> Probe:
        brief = brief and any(kind.brief for kind in self.examiner.INPUT_KINDS)
        return (BriefProbe if brief else Probe)(origin, self._encoded(text))

    def _encoded(self, text: str) -> bytes:
        return (text.removesuffix("\n") + self._ending).encode()


def _is_brief(probe: Probe) -> bool:
    return isinstance(probe, BriefProbe)


def _unanswered(answer: Answer) -> set[int]:
    return {part for part, value in our_parts(answer).items() if value is None}
