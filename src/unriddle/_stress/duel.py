"""The hunt on any problem: a program against a reference, on a generator's inputs."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, count, islice, takewhile
from typing import Any

from unriddle._stress import cutting
from unriddle._stress.choices import Plan, shrink_choices
from unriddle._stress.desk import Job
from unriddle._stress.hunt import QUICK_SECONDS, Hunt, Probe, reads_elsewhere, route_in_words
from unriddle._stress.process import Run
from unriddle._stress.referee import Bout, Choice, Referee, until_fault
from unriddle._stress.shrinking import shrink
from unriddle._stress.trial import Fault, Trial, failure

_MORE_FAILURES = 50  # of which the smallest is kept, where choices cannot be shrunk
_FEWEST_SEEDS, _MORE_SEEDS = 30, 5_000  # that are tried for them
_MORE_SECONDS = 5  # or as long again as the first failure took
_DISTINCT = 100_000  # inputs and outputs that are told apart
_BATCH, _BATCH_SECONDS = 32, 0.25  # the most inputs in one job, and about how long they may take
_HOPELESS = 20  # inputs, after which an output that is always empty shows a faulty set-up


@dataclass(frozen=True)
class DuelTrial(Trial):
    reference: Run
    seed: int | None


class _NothingToCompare(Exception):
    """Neither program prints anything."""


class Duel(Hunt[DuelTrial]):
    def __init__(
        self,
        referee: Referee,
        given: Probe | None,
        *,
        input_name: str | None,
        seed: int,
        runs: int | None,
        time_limit: float,
        budget: float,
        workers: int,
    ) -> None:
        super().__init__(referee.program, time_limit, budget, workers)
        if input_name is not None:
            self.program = self.served_as(referee.program, input_name)
            reference = self.served_as(referee.reference, input_name)
            referee = referee._replace(program=self.program, reference=reference)
        self.referee, self.given = referee, given
        self.method = ""  # of shrinking, in words
        self.inputs: set[int] = set()  # the hashes of those that passed
        self.outputs: set[int] = set()
        self.sizes = range(0)  # from the fewest bytes that passed to the most
        self.prints = False  # whether any output has not been empty
        self.total = runs
        self._seed, self._seeds = seed, count(seed)
        self._runs = runs
        self._judged: dict[bytes, bool] = {}  # while shrinking: does the input fail the same way?

    def job(self, probe: Probe, seconds: float) -> Job:
        limits: dict[str, Any] = {"seconds": self.time_limit, "its_seconds": seconds}
        if isinstance(probe.source, int):
            return partial(self.referee.generated, seed=probe.source, **limits)
        if self.smallest and not probe.origin:  # a tool too must not hang on a simpler input
            limits["seconds"] = min(self.time_limit, seconds + 5 * self.smallest.reference.seconds)
        return partial(self.referee.given, data=probe.source, **limits)

    def judge(self, probe: Probe, result: Bout) -> DuelTrial:
        fault = Fault("broken", detail=result.culprit) if result.culprit else failure(result.run)
        if not fault and result.objection:
            fault = Fault("wrong" if result.run.output.strip() else "silent")
        seed = probe.source if isinstance(probe.source, int) else None
        faults = (fault,) if fault else ()
        return DuelTrial(
            result.data, probe.origin, result.run, faults, result.objection, result.reference, seed
        )

    def trials(self, probes: Iterable[Probe], seconds: float) -> Generator[DuelTrial, None, None]:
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
            for batch, bouts in results:
                yield from map(self._judged_run, batch, bouts)

    def note_pass(self, trial: DuelTrial) -> None:
        super().note_pass(trial)
        if self.first:
            return
        if len(self.inputs) < _DISTINCT:
            self.inputs.add(hash(trial.data))
            self.outputs.add(hash(trial.reference.output))
        size, sizes = len(trial.data), self.sizes
        self.sizes = range(min(size, sizes.start) if sizes else size, max(size + 1, sizes.stop))
        self.prints = self.prints or bool(trial.reference.output.strip())
        if self.passed == _HOPELESS and len(self.inputs) == 1:
            self.tell("every input so far is the same; seed the generator by its last argument")
        if self.passed == _HOPELESS and not self.prints and not trial.reference.read_stdin:
            raise _NothingToCompare

    def find(self) -> None:
        with suppress(_NothingToCompare):
            while not self._look():
                self.passed, self.sizes, self.inputs, self.outputs = 0, range(0), set(), set()
        if self.first and self.first.is_slow:
            self.outrank_slowness(self._more())

    def narrow_down(self, first: DuelTrial) -> None:
        if self.is_flaky(first):
            return
        self.tell(
            f"a fault on {first.origin}; narrowing it down (Ctrl-C gives the smallest so far)"
        )
        self.task = "shrinking"
        if first.seed is not None and not self._shrink_choices(first, first.seed):
            self.method = "keeping the smallest of many failures"
            self._keep_smallest(first)
        if self.referee.validator:
            self._cut_text()
        if self.smallest is not first:
            assert self.smallest
            self.is_flaky(self.smallest)

    def _look(self) -> bool:
        """Try inputs until one fails, or return False on finding that they must be served anew."""
        self._seeds = count(self._seed)
        probes = chain([self.given] if self.given else (), islice(self._generated(), self._runs))
        trial = self.probe(next(probes), self.time_limit)
        if not trial.faults:
            if self._finds_input(trial):  # or both may be answering an old file
                return False
            self.note_pass(trial)
            trial = next(self.search(probes), trial)
        if trial.faults and self._finds_input(trial):
            return False
        self.note_failure(trial if trial.faults else None)
        return True

    def _generated(self) -> Iterator[Probe]:
        for seed in self._seeds if self.referee.generator else ():
            yield Probe(f"the input of seed {seed}", seed)

    def _more(self) -> Iterator[Probe]:
        """Yield further inputs, for a while."""
        until = self.spent() + max(_MORE_SECONDS, min(self.spent(), 30 * QUICK_SECONDS))
        return takewhile(lambda _: self.spent() < until, islice(self._generated(), _MORE_SEEDS))

    def _finds_input(self, trial: DuelTrial) -> bool:
        """Serve the input under a fixed name to a program that wants it so."""
        culprit = (
            trial.faults[0].detail if trial.faults[:1] and trial.faults[0].kind == "broken" else ""
        )
        runs = {
            "": {"reference": trial.reference, "program": trial.run},
            "reference": {"reference": trial.run},
        }.get(culprit, {})
        for role, run in runs.items():
            program = getattr(self.referee, role)
            if run.stopped or not reads_elsewhere(program, run):
                continue
            if other := self.rerouted(program, trial.data, run, _words, lambda _: False):
                change: dict[str, Any] = {role: other}
                self.referee = self.referee._replace(**change)
                self.program = self.referee.program
                self.remarks.append(route_in_words(other, f"The {role}"))
                return True
        return False

    def _shrink_choices(self, first: DuelTrial, seed: int) -> bool:
        """Shrink what a Python generator chose, and tell whether that made the input."""
        generator = self.referee.generator
        assert generator
        if generator.script is None:
            return False

        def steered(plan: Plan, seconds: float) -> tuple[bytes | None, list[Choice]]:
            job = partial(generator.steered, seed=seed, seconds=seconds, plan=plan)
            result: tuple[bytes | None, list[Choice]] = self.workers.do(job)
            return result

        def replay(plan: Plan) -> tuple[list[Choice] | None, bool]:
            data, made = steered(plan, patience)
            return (made, self._fails(data)) if data else (None, False)

        started = self.spent()
        data, choices = steered({}, self.time_limit)
        patience = 1 + 5 * (self.spent() - started)
        if not choices or not data or not self._fails(data):  # its chance comes from elsewhere
            return False
        self.method = "simplifying the generator's random choices"
        shrink_choices(choices, replay)
        return data == first.data

    def _keep_smallest(self, first: DuelTrial) -> None:
        """Gather failures side by side, and take the smallest that recurs alone."""
        probes = chain(islice(self._generated(), _FEWEST_SEEDS), self._more())
        with closing(self.trials(probes, self.patience())) as trials:
            failures = islice(filter(self.same_way, trials), _MORE_FAILURES)
            inputs = sorted((trial.data for trial in failures), key=_size)
        for data in inputs:
            if _size(data) >= _size(first.data) or self._fails(data):
                return

    def _cut_text(self) -> None:
        assert self.smallest
        before = self.smallest
        rows = cutting.rows_of(before.data)
        shrink(rows, cutting.PASSES, lambda rows: self._is_new_and_fails(cutting.text_of(rows)))
        if self.smallest is not before:
            cuts = "making cuts that the validator approves"
            self.method = f"{self.method}, then {cuts}" if self.method else cuts

    def _is_new_and_fails(self, data: bytes) -> bool:
        return data not in self._judged and self._fails(data)

    def _fails(self, data: bytes) -> bool:
        self.tick()
        if data not in self._judged:
            self._judged[data] = self._consider(self.trial(data, self.patience()))
        return self._judged[data]

    def _consider(self, trial: DuelTrial) -> bool:
        """Tell whether it fails as the first did, and keep it if it is the smallest to."""
        assert self.smallest
        if self.same_way(trial) and _size(trial.data) < _size(self.smallest.data):
            self.smallest = trial
        return self.same_way(trial)


def _size(data: bytes) -> tuple[int, int, bytes]:
    return len(data.split()), len(data), data


def _words(run: Run) -> list[bytes]:
    return [] if failure(run) else run.output.split()
