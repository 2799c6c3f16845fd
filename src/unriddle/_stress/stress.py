"""The hunt on any problem: its samples first, and then a generator's inputs."""

from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, islice, takewhile
from math import inf
from typing import TYPE_CHECKING

from unriddle._stress.capture import Limits, Run
from unriddle._stress.compare import Comparison, layout_difference
from unriddle._stress.generator import generator
from unriddle._stress.hunt import (
    QUICK_SECONDS,
    RUN_SECONDS,
    Hunt,
    Probe,
    Reader,
    Settings,
    reads_elsewhere,
)
from unriddle._stress.problem import AllLimits, Conventions, Outcome, Problem, until_fault
from unriddle._stress.program import Program
from unriddle._stress.samples import Sample
from unriddle._stress.trial import Fault, Trial, failure
from unriddle._stress.workspace import Job

if TYPE_CHECKING:
    from unriddle._stress.interaction import Dialogue

HUNT_SECONDS = 10  # of generated inputs, unless their number or a budget is given
REFERENCE_SECONDS = 10  # on a generated input

_HUNT_SHARE = 0.9  # of a budget, so that the last runs can end within it
_MORE_SEEDS, _MORE_SECONDS = 5_000, 5  # that are tried after a run was too slow
_DISTINCT = 100_000  # inputs and outputs that are told apart
_EXAMPLES, _EXAMPLE_BYTES = 200, 100_000  # inputs that passed, kept to learn their shape from
_BATCH, _BATCH_SECONDS = 32, 0.25  # the most inputs in one job, and about how long they may take
_HOPELESS = 20  # inputs, after which an output that is always empty shows a faulty set-up


@dataclass(frozen=True)
class StressTrial(Trial):
    reference: Run | None
    expected: bytes | None
    seed: int | None
    skipped: bool
    dialogue: "Dialogue | None"

    @property
    def said(self) -> object:
        """In a dialogue, how much it says after a wrong word is a matter of timing."""
        return None if self.dialogue else super().said


class _NothingToCompare(Exception):
    """Neither program prints anything."""


class StressTest(Hunt[StressTrial]):
    def __init__(
        self,
        programs: Mapping[str, Program],
        samples: Sequence[Sample],
        comparison: Comparison,
        reference_limit: float | None,
        settings: Settings,
    ) -> None:
        self.samples, self.comparison = samples, comparison
        self.methods: dict[str, None] = {}  # of shrinking, in words and in order
        self.inferred = False  # the smallest input is only believed to be valid
        self.failed_samples: list[StressTrial] = []
        self.hunt_seconds: float | None = None  # that the generated inputs were given
        self._conventions = Conventions()
        self._problem: tuple[object, Problem] | None = None
        super().__init__(programs, settings)
        self.total = settings.runs and settings.runs + len(samples)
        self._reference_limit = reference_limit
        self._tool_limit = max(RUN_SECONDS, self.time_limit)

    def start_again(self) -> None:
        super().start_again()
        self.seeds = count(self.settings.seed)
        self.inputs: set[int] = set()  # the hashes of those that passed
        self.outputs: set[int] = set()
        self.examples: list[bytes] = []
        self.sizes = range(0)  # from the fewest bytes that passed to the most
        self.skipped = 0  # inputs on which the reference was too slow
        self.unjudged = 0  # those for which nothing could judge the output
        self.prints = False  # whether any expected output has not been empty
        self.layout: str | None = None  # how a right output first differed in its lines

    @property
    def problem(self) -> Problem:
        state = *self.programs.values(), self._conventions
        if not self._problem or self._problem[0] != state:
            tools, maker = self.programs.get, self.programs.get("generator")
            problem = Problem(
                self.program,
                tools("reference"),
                generator(maker) if maker else None,
                tools("validator"),
                tools("checker"),
                tools("interactor"),
                self.comparison,
                self._conventions,
            )
            self._problem = state, problem
        return self._problem[1]

    @property
    def reference_limit(self) -> float:
        """Return the reference's seconds: few on a generated input, since there are others."""
        if self._reference_limit is not None:
            return self._reference_limit or inf
        if "generator" not in self.programs:
            return self._tool_limit
        return max(
            REFERENCE_SECONDS, self.time_limit if self.settings.time_limit is not None else 0
        )

    def job(self, probe: Probe, seconds: float) -> Job:
        own, tools, reference = self.limits(seconds), self._tool_limit, self.reference_limit
        if self.smallest and not probe.origin:  # a tool too must not hang on a simpler input
            took = self.smallest.reference.seconds if self.smallest.reference else 0
            tools, reference = min(tools, self.patience() + 5), min(reference, 5 + 5 * took)
        limits = AllLimits(own, Limits(reference, lacks_file=own.lacks_file), Limits(tools))
        if isinstance(probe.source, int):
            return partial(self.problem.generated, seed=probe.source, limits=limits)
        return partial(self.problem.given, data=probe.source, answer=probe.answer, limits=limits)

    def judge(self, probe: Probe, result: Outcome) -> StressTrial:
        if result.conventions != self._conventions:
            known = zip(self._conventions, result.conventions, strict=True)
            self._conventions = Conventions(*(old or new for old, new in known))
        fault = Fault("broken", detail=result.culprit) if result.culprit else failure(result.run)
        if not fault and result.objection:
            fault = Fault("wrong" if result.run.output.strip() else "silent")
        return StressTrial(
            result.data,
            probe.origin,
            result.run,
            (fault,) if fault else (),
            result.objection,
            result.reference,
            result.expected,
            probe.source if isinstance(probe.source, int) else None,
            result.skipped,
            result.dialogue,
        )

    def trial(self, data: bytes, seconds: float = inf, origin: str = "") -> StressTrial:
        return self.probe(Probe(origin, data, self.answer_to(data)), seconds)

    def answer_to(self, data: bytes) -> bytes | None:
        """Return the answer that came with an input, which several samples may share."""
        answers = (each.answer for each in self.samples if each.data == data)
        return next((each for each in answers if each is not None), None)

    def trials(self, probes: Iterable[Probe], seconds: float) -> Generator[StressTrial, None, None]:
        """Send quick inputs in batches, since a message costs as much as a small program's run.

        A batch ends at a fault. So does the search for the first, which alone has batches.
        """
        rest, seconds = iter(probes), min(seconds, self.time_limit)

        def next_batch() -> list[Probe]:
            quick = int(self.passed * _BATCH_SECONDS / (self.spent() * self._width()))
            size = 1 if self.first else max(1, min(_BATCH, self.passed // 4, quick))
            return list(islice(rest, size))

        def job_for(batch: list[Probe]) -> Job:
            return partial(until_fault, [self.job(probe, seconds) for probe in batch])

        with closing(self.workers.map(iter(next_batch, []), job_for, self._width)) as results:
            for batch, outcomes in results:
                yield from map(self._judged_run, batch, outcomes)

    def note_pass(self, trial: StressTrial) -> None:
        super().note_pass(trial)
        if self.first:
            return
        expected, size, sizes = trial.expected, len(trial.data), self.sizes
        is_judged = expected is not None or self.problem.checker or self.problem.interactor
        if len(self.examples) < _EXAMPLES and size < _EXAMPLE_BYTES:
            self.examples.append(trial.data)
        if trial.skipped:  # and so not covered
            self.skipped += 1
            return
        self.unjudged += not is_judged
        if len(self.inputs) < _DISTINCT:
            self.inputs.add(hash(trial.data))
            self.outputs.update([hash(expected)] * (expected is not None))
        self.sizes = range(min(size, sizes.start) if sizes else size, max(size + 1, sizes.stop))
        self.prints = self.prints or bool(expected and not expected.isspace())
        if expected is not None and not (self.layout or self.problem.checker):
            found = layout_difference(trial.run.output, expected)
            self.layout = found and f"{trial.origin}, {found}"
        if self.passed - self.skipped == _HOPELESS and len(self.inputs) == 1:
            self.tell("every input so far is the same; seed the generator by its last argument")
        is_deaf = trial.reference and not trial.reference.read_stdin
        if self.passed == _HOPELESS and not self.prints and is_deaf:
            raise _NothingToCompare

    def look(self) -> None:
        samples = [Probe(each.origin, each.data, answer=each.answer) for each in self.samples]
        probes = self._probes(samples)
        opening = next(probes)
        trial = self.probe(opening, inf)
        while not trial.faults and self.finds_input(trial):  # both may have read an old file
            trial = self.probe(opening, inf)
        if not trial.faults:
            with suppress(_NothingToCompare):
                self.note_pass(trial)
                trial = next(self.search(probes), trial)
        self.note_failure(trial if trial.faults else None)

    def readers(self, trial: StressTrial) -> Iterator[Reader]:
        culprit = trial.faults[0].detail if trial.is_broken else ""
        runs = {"reference": trial.reference, "program": trial.run}
        if culprit:
            runs = {"reference": trial.run} if culprit == "reference" else {}
        for role, run in runs.items():
            if run and not self.problem.interactor and reads_elsewhere(self.programs[role], run):
                yield Reader(role, trial.data, run, _words, self.limits(inf))

    def follow_up(self, first: StressTrial) -> None:
        if first.seed is None and not first.is_broken:
            self._try_other_samples(first)
        if first.is_slow and self.problem.generator:
            until = self.spent() + max(_MORE_SECONDS, min(self.spent(), 30 * QUICK_SECONDS))
            more = islice(self._generated(), _MORE_SEEDS)
            self.outrank_slowness(takewhile(lambda _: self.spent() < until, more))
        if self.first is first and first.is_slow and not (first.run.output or first.dialogue):
            self._recover_output(first)

    def narrow_down(self, first: StressTrial) -> None:
        if self.is_flaky(first) or not self.can_judge_smaller(first):
            return
        from unriddle._stress.reduction import Reduction

        self.tell(
            f"a fault on {first.origin}; narrowing it down (Ctrl-C gives the smallest so far)"
        )
        self.task = "shrinking"
        Reduction(self, first).run()
        if self.smallest is not first:
            assert self.smallest
            self.is_flaky(self.smallest)

    def can_judge_smaller(self, first: StressTrial) -> bool:
        """Tell whether the fault shows without the answer that came with the input."""
        had_answer = self.answer_to(first.data) is not None
        is_about_output = first.faults[0].kind in ("wrong", "silent")
        return bool(self.problem.reference) or not (had_answer and is_about_output)

    def _probes(self, samples: list[Probe]) -> Iterator[Probe]:
        yield from samples
        runs, budget = self.settings.runs, self.settings.budget
        generated = islice(self._generated(), runs)
        if runs is None and budget != 0 and self.problem.generator:
            self.hunt_seconds = budget or HUNT_SECONDS
            until = _HUNT_SHARE * budget if budget else self.spent() + HUNT_SECONDS
            yield next(generated)
            # With a budget, the input in hand needs time to end.
            while self.spent() * (1 + 2 * bool(budget) / max(1, self.passed)) < until:
                yield next(generated)
        else:
            yield from generated

    def _generated(self) -> Iterator[Probe]:
        for seed in self.seeds if self.problem.generator else ():
            yield Probe(f"the input of seed {seed}", seed)

    def _try_other_samples(self, first: StressTrial) -> None:
        self.failed_samples = [first]
        for sample in self.samples[self.passed + 1 :]:
            if self.failed_samples[-1].is_slow and self.time_limit > _MORE_SECONDS:
                self.remarks.append(f"The samples from {sample.origin} on were not tried.")
                break
            trial = self.probe(Probe(sample.origin, sample.data, answer=sample.answer), inf)
            self.failed_samples += [trial] * bool(trial.faults)
        faults = (each for each in self.failed_samples if not (each.is_slow or each.is_broken))
        self.note_failure(next(faults, first))

    def _recover_output(self, slow: StressTrial) -> None:
        """Run it briefly on a terminal, since what it printed may have been left in a buffer."""
        limits = self.limits(QUICK_SECONDS / 2)._replace(terminal=True, output=10**6)
        run: Run = self.workers.do(partial(self.program.run, data=slow.data, limits=limits))
        self.note_failure(replace(slow, run=slow.run._replace(output=run.output)))


def _words(run: Run) -> list[bytes]:
    return [] if failure(run) else run.output.split()
