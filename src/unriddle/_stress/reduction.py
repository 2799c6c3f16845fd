"""Make a stress test's failing input small, by each means that keeps it valid."""

import gc
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from hashlib import blake2b
from itertools import islice, takewhile
from typing import TYPE_CHECKING

from unriddle._stress import shapeless
from unriddle._stress.capture import Limits, Run
from unriddle._stress.choices import Plan, shrink_choices
from unriddle._stress.constraints import Constraints
from unriddle._stress.cutting import Cutter
from unriddle._stress.generator import Choice, Generator
from unriddle._stress.shape import Row, Shape, rows_of, shapes, text_of
from unriddle._stress.shrinking import shrink
from unriddle._stress.workspace import Job

if TYPE_CHECKING:
    from unriddle._stress.stress import StressTest, StressTrial

_MORE_SEEDS, _GATHER_SECONDS = 200, 2  # for inputs that show the generator's range
_FIXED_SIZE = 0.8  # is the generator's, if none of its inputs is smaller than this share
_EXAMPLE_BYTES, _MOST_EXAMPLES = 10**6, 200  # from which constraints are learnt
_SHAPE_EXAMPLES, _MOST_SHAPES = 12, 3
_SMALL_WORDS = 40  # in an input on which no more need be tried
_CHOICE_SECONDS = 10
# Cutting is given up after so many seconds and runs without shrinking to this share.
_STALL_SECONDS, _STALL_RUNS, _GAIN = 20, 50, 0.9
_QUICK_BYTES = 50_000  # up to which an input's constraints take less time than a run
_JUNK = b"7 7 7 7 7 7 7 7\n" * 8


class _Stalled(Exception):
    """This means of shrinking has had its time."""


class Reduction:
    """Keeps the smallest failure in `test.smallest`, and how it was made in `test.methods`."""

    def __init__(self, test: "StressTest", first: "StressTrial") -> None:
        self.test, self.first, self.problem = test, first, test.problem
        self._examples = list(test.examples)  # inputs that are known to be valid
        self._judged: dict[bytes, bool] = {}  # by digest: does the input fail in the same way?
        self._method = ""
        self._deadline, self._last_run, self._mark, self._extends = 0.0, 0, 0, True

    @property
    def _smallest(self) -> "StressTrial":
        assert self.test.smallest
        return self.test.smallest

    def run(self) -> None:
        is_minimal = False
        if generator := self.problem.generator:
            others = self._gather(generator)
            words = len(self.first.data.split())
            is_fixed = all(len(each) > _FIXED_SIZE * len(self.first.data) for each in others)
            if self.first.seed is not None and not (is_fixed and words > _SMALL_WORDS):
                is_minimal = self._shrink_choices(generator, self.first.seed)
            if not is_fixed and not is_minimal:
                self._try_smaller(others)
        with _without_collection():
            self._cut(values=not is_minimal or bool(self.problem.validator))

    def _begin(self, method: str, seconds: float = _STALL_SECONDS, extends: bool = True) -> None:
        self._method, self._extends, self._mark = method, extends, len(self._smallest.data)
        self._deadline = self.test.spent() + seconds
        self._last_run = self.test.runs + (_STALL_RUNS if extends else 0)

    def _require_time(self) -> None:
        self.test.tick()
        over = self.test.spent() - self._deadline
        if over > 0 and (self.test.runs >= self._last_run or over > 3 * _STALL_SECONDS):
            raise _Stalled

    def _fails(self, data: bytes, is_valid: Callable[[], bool] | None = None) -> bool:
        """Tell whether it fails as the first did, and keep it if it is the smallest to.

        With `is_valid` it is a cut of the smallest, and so is simpler whatever its size.
        """
        self._require_time()
        key = blake2b(data, digest_size=16).digest()
        if key not in self._judged or (is_valid and self._judged[key]):
            trial = self.test.trial(data, self.test.patience())
            hangs_reference = trial.skipped and not self.first.skipped  # so it may be invalid
            self._judged[key] = self.test.same_way(trial) and not hangs_reference
            if self._judged[key] and is_valid and not is_valid():
                return False
            if self._judged[key] and (is_valid or _size(data) < _size(self._smallest.data)):
                self.test.smallest = trial
                self.test.methods[self._method] = None
                if self._extends and len(data) < _GAIN * self._mark:
                    self._begin(self._method)
        return self._judged[key]

    # With the generator's help

    def _gather(self, generator: Generator) -> list[bytes]:
        """Return the inputs of more seeds, the smallest first."""
        test, inputs, room = self.test, set(), 32 * _EXAMPLE_BYTES
        until = test.spent() + _GATHER_SECONDS
        seeds = takewhile(lambda _: test.spent() < until, islice(test.seeds, _MORE_SEEDS))

        def job_for(seed: int) -> Job:
            return partial(generator.make, seed=seed, seconds=test.patience())

        with closing(test.workers.map(seeds, job_for, lambda: test.at_once)) as runs:
            for _, run in runs:
                if run.ended_well and run.output.strip():
                    inputs.add(run.output)
                    if (room := room - len(run.output)) < 0:
                        break
        self._examples += sorted(inputs)
        return sorted(inputs, key=len)

    def _try_smaller(self, inputs: list[bytes]) -> None:
        self._begin("trying the generator's smaller inputs", _GATHER_SECONDS, extends=False)
        with suppress(_Stalled):
            for data in inputs:
                if len(data) >= _FIXED_SIZE * len(self._smallest.data) or self._fails(data):
                    return

    def _shrink_choices(self, generator: Generator, seed: int) -> bool:
        """Shrink what a Python generator chose, and tell whether that went to the end."""
        if generator.script is None:
            return False
        test = self.test

        def steered(plan: Plan, seconds: float) -> tuple[bytes | None, list[Choice]]:
            job = partial(generator.steered, seed=seed, seconds=seconds, plan=plan)
            result: tuple[bytes | None, list[Choice]] = test.workers.do(job)
            return result

        def replay(plan: Plan) -> tuple[list[Choice] | None, bool]:
            self._require_time()
            data, made = steered(plan, patience)
            return (made, self._fails(data)) if data else (None, False)

        self._begin("simplifying the generator's random choices", _CHOICE_SECONDS, extends=False)
        started = test.spent()
        data, choices = steered({}, _CHOICE_SECONDS)
        patience = 1 + 5 * (test.spent() - started)
        with suppress(_Stalled):
            # Without choices, or with another input, its chance comes from elsewhere.
            return bool(choices and data and self._fails(data) and shrink_choices(choices, replay))
        return False

    # By cutting the text

    def _cut(self, values: bool) -> None:
        start, validated = self._smallest, bool(self.problem.validator)
        rows = rows_of(start.data)
        tidy = b"\n".join(line.rstrip() for line in start.data.rstrip().splitlines()) + b"\n"
        if not rows or not (validated or text_of(rows) == tidy):  # its spaces may be data
            return
        method = "making cuts that the validator approves" if validated else "cutting it"
        examples = self._example_rows()
        answers = len((start.expected or start.run.output).strip().splitlines())
        found = shapes([rows, *examples[:_SHAPE_EXAMPLES]], answers == len(rows) > 1)
        usable = (shape for shape in found if validated or shape.is_explained)
        for shape in islice(usable, _MOST_SHAPES):
            before = self._smallest
            self._begin(method)
            with suppress(_Stalled):
                self._cut_along(shape, [rows, *examples], values, answers)
            if validated:
                if (
                    self._smallest is not before
                    and len(self._smallest.data.split()) <= _SMALL_WORDS
                ):
                    return
            elif self._smallest is before or self._is_whole(before):
                return
            else:
                self.test.smallest, self.test.inferred = before, False
                self.test.methods.pop(method)
        if validated:
            self._begin(method)
            with suppress(_Stalled):
                shrink(rows_of(self._smallest.data), shapeless.PASSES, self._is_new_and_fails)

    def _cut_along(
        self, shape: Shape, examples: list[list[Row]], values: bool, answers: int
    ) -> None:
        if not (cases := shape.read(rows_of(self._smallest.data))):
            return
        known = [case for rows in examples for case in shape.read(rows) or ()]
        validated = bool(self.problem.validator)

        def fails(data: bytes, is_valid: Callable[[], bool]) -> bool:
            self._require_time()
            if len(data) < _QUICK_BYTES and not is_valid():
                return False
            still = self._fails(data, is_valid)
            self.test.inferred |= still and not validated
            return still

        cutter = Cutter(Constraints(shape, known), cases, fails, validated, answers)
        cutter.cut(values, until=_SMALL_WORDS)
        if validated and cutter.cases is not cases:  # it may now show an index of 0, or of n
            rules = Constraints(shape, cutter.cases)
            Cutter(rules, cutter.cases, fails, validated, answers).cut(values, _SMALL_WORDS)

    def _is_new_and_fails(self, rows: list[Row]) -> bool:
        before = self._smallest
        return self._fails(text_of(rows), lambda: True) and self._smallest.data != before.data

    def _example_rows(self) -> list[list[Row]]:
        """Return as many valid inputs as are quick to learn from: the samples, then small ones."""
        samples = [each.data for each in self.test.samples]
        chosen, room = [], _EXAMPLE_BYTES
        for data in dict.fromkeys([*samples, self.first.data, *sorted(self._examples, key=len)]):
            if data != self._smallest.data and data.strip() and len(data) <= room:
                chosen.append(data)
                room -= len(data)
        return list(map(rows_of, chosen[:_MOST_EXAMPLES]))

    def _is_whole(self, original: "StressTrial") -> bool:
        """Tell whether the reference finds all that it reads, as it did before the cuts.

        If we took the wrong number for a count, it reads on into whatever follows the input.
        """
        reference = self.problem.reference
        if not reference or self.problem.interactor:
            return True

        def ignores_more(trial: "StressTrial") -> bool:
            limits = Limits(self.test.reference_limit)
            run: Run = self.test.workers.do(
                partial(reference.run, data=trial.data + _JUNK, limits=limits)
            )
            return run.ended_well and run.output == trial.expected

        return ignores_more(self._smallest) or not ignores_more(original)


@contextmanager
def _without_collection() -> Iterator[None]:
    """Spare the collector its scans of a large input's million lists, which form no cycle."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _size(data: bytes) -> tuple[int, int, bytes]:
    return len(data.split()), len(data), data
