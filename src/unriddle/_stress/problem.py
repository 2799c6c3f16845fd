"""Judge a program on one input, in a worker: generate, validate, run, and check the output."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from unriddle._stress import checker
from unriddle._stress.capture import MOST_OUTPUT_BYTES, Limits, Run
from unriddle._stress.checker import KATTIS_ACCEPTS, KATTIS_REJECTS, Convention, Ruling
from unriddle._stress.compare import Comparison
from unriddle._stress.generator import Generator
from unriddle._stress.process import Runner
from unriddle._stress.program import Program
from unriddle._stress.workspace import Job, Workspace

if TYPE_CHECKING:
    from unriddle._stress.interaction import Dialogue

_LEAST_OUTPUT_LIMIT = 64 * 10**6


class AllLimits(NamedTuple):
    program: Limits
    reference: Limits
    tools: Limits


class Conventions(NamedTuple):
    """Whose specification each tool follows, once that is known."""

    validator: Convention | None = None
    checker: Convention | None = None
    interactor: Convention | None = None


class Outcome(NamedTuple):
    """What came of an input."""

    data: bytes
    run: Run = Run()
    reference: Run | None = None
    expected: bytes | None = None
    objection: str | None = None
    culprit: str | None = None  # the tool that failed, in which case `run` is that tool's
    skipped: bool = False  # the reference was too slow, so the output was not judged
    dialogue: "Dialogue | None" = None
    conventions: Conventions = Conventions()


class Problem(NamedTuple):
    program: Program
    reference: Program | None = None
    generator: Generator | None = None
    validator: Program | None = None
    checker: Program | None = None
    interactor: Program | None = None
    comparison: Comparison = Comparison()
    conventions: Conventions = Conventions()

    def generated(self, workspace: Workspace, seed: int, limits: AllLimits) -> Outcome:
        assert self.generator
        made = self.generator.make(workspace, seed, limits.tools.seconds)
        if not made.ended_well or not made.output.strip():
            return Outcome(b"", made, culprit="generator", conventions=self.conventions)
        return self.given(workspace, made.output, None, limits)

    def given(
        self, workspace: Workspace, data: bytes, answer: bytes | None, limits: AllLimits
    ) -> Outcome:
        judging = _Judging(self, workspace, data, limits)
        try:
            outcome = judging.outcome(answer)
        except _ToolFailed as failed:
            outcome = failed.outcome
        return outcome._replace(conventions=judging.conventions)


def until_fault(jobs: list[Job], workspace: Workspace) -> list[Outcome]:
    """Do the jobs in order, up to the first that goes wrong."""
    outcomes = []
    for job in jobs:
        outcomes.append(outcome := job(workspace))
        if outcome.culprit or outcome.objection or not outcome.run.ended_well:
            break
    return outcomes


class _ToolFailed(Exception):
    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


class _Judging:
    def __init__(
        self, problem: Problem, workspace: Workspace, data: bytes, limits: AllLimits
    ) -> None:
        self.problem, self.workspace, self.data, self.limits = problem, workspace, data, limits
        self.conventions = problem.conventions

    def outcome(self, answer: bytes | None) -> Outcome:
        problem, limits = self.problem, self.limits
        if problem.validator:
            self._validate(problem.validator)
        if problem.interactor:
            return self._interactive(answer)
        reference, expected = None, answer
        if problem.reference:
            reference = problem.reference.run(self.workspace, self.data, limits.reference)
            if reference.stopped != "time":
                expected = self._expected(reference, answer)
        its_limits = limits.program
        if expected is not None:
            most = min(max(_LEAST_OUTPUT_LIMIT, 4 * len(expected)), MOST_OUTPUT_BYTES)
            its_limits = its_limits._replace(output=most)
        run = problem.program.run(self.workspace, self.data, its_limits)
        skipped = reference is not None and expected is None
        objection = (
            self._objection(run.output, expected) if run.ended_well and not skipped else None
        )
        return Outcome(self.data, run, reference, expected, objection, skipped=skipped)

    def _blame(self, culprit: str, run: Run, objection: str | None = None) -> _ToolFailed:
        return _ToolFailed(Outcome(self.data, run, objection=objection, culprit=culprit))

    def _validate(self, validator: Program) -> None:
        """A Kattis validator that exits with 0 has not approved, so only one status ever does."""
        run = validator.run(self.workspace, self.data, self.limits.tools)
        convention: Convention = "Kattis" if run.status == KATTIS_ACCEPTS else "testlib"
        approves = run.status in (0, KATTIS_ACCEPTS) and not run.stopped
        if not approves or self.conventions.validator not in (None, convention):
            raise self._blame("validator", run)
        self.conventions = self.conventions._replace(validator=convention)

    def _expected(self, reference: Run, answer: bytes | None) -> bytes:
        if not reference.ended_well:
            raise self._blame("reference", reference)
        if answer is None:
            return reference.output
        if objection := self._objection(reference.output, answer):
            raise self._blame("reference", reference, f"is at odds with the answer ({objection})")
        return answer

    def _objection(self, output: bytes, expected: bytes | None) -> str | None:
        if not self.problem.checker:
            return (
                None if expected is None else self.problem.comparison.difference(output, expected)
            )
        ours, best = self._check(output, expected or b""), None
        crashed = expected is None and checker.has_crashed(ours.run)
        if ours.verdict == "failed" or crashed:
            raise self._blame("checker", ours.run)
        # A script that crashes also exits with 1, so see that it can accept anything at all.
        doubtful = ours.verdict == "rejected" and ours.run.status != KATTIS_REJECTS
        if expected is not None and (doubtful or ours.points is not None):
            best = self._check(expected, expected)
            if doubtful and best.verdict in ("rejected", "failed"):
                raise self._blame("checker", best.run, "rejects the expected output itself")
        return ours.message if ours.verdict == "rejected" else checker.shortfall(ours, best)

    def _check(self, output: bytes, answer: bytes) -> Ruling:
        """Call the checker. One that reads stdin and exits with 42 or 43 is Kattis's."""
        assert self.problem.checker
        call = partial(checker.check, self.workspace, self.problem.checker)
        files, convention = (self.data, output, answer), self.conventions.checker
        if not convention:
            # It needs something to read, or we cannot tell whether it does.
            ruling = call("Kattis", (self.data, output or b"\n", answer), self.limits.tools)
            is_kattis = ruling.run.status in (KATTIS_ACCEPTS, KATTIS_REJECTS)
            convention = "Kattis" if is_kattis and ruling.run.read_stdin else "testlib"
            if output:
                self.conventions = self.conventions._replace(checker=convention)
                if convention == "Kattis":
                    return ruling
        return call(convention, files, self.limits.tools)

    def _interactive(self, answer: bytes | None) -> Outcome:
        problem, best, expected = self.problem, None, answer
        if problem.reference:
            dialogue, best, log = self._converse(problem.reference, answer, self.limits.reference)
            if dialogue.program.stopped == "time":
                best = None
            elif best.verdict == "rejected" or not dialogue.program.ended_well:
                why = f"is rejected ({best.message})" if best.verdict == "rejected" else None
                raise self._blame("reference", dialogue.program, why)
            elif answer is None:
                expected = log
        dialogue, ours, log = self._converse(problem.program, answer, self.limits.program)
        run, objection = dialogue.program, None
        if ours.verdict == "rejected" or (ours.verdict == "partial" and run.stopped == "answered"):
            objection = (
                ours.message if ours.verdict == "rejected" else checker.shortfall(ours, best)
            )
            run = run._replace(status=0, stopped=None)  # what it did after that is no matter
        elif run.stopped == "deadlock":
            objection = self._deadlock(dialogue, answer)
        elif run.ended_well:
            objection = checker.shortfall(ours, best)
            if problem.checker and not objection and self.conventions.interactor == "testlib":
                objection = self._objection(log, expected)
        return Outcome(self.data, run, objection=objection, dialogue=dialogue)

    def _deadlock(self, dialogue: "Dialogue", answer: bytes | None) -> str:
        """Return its cause. On a terminal, C and Python flush each line unasked."""
        limits = self.limits.program._replace(terminal=True)
        again = self._converse(self.problem.program, answer, limits)[0]
        if len(again.program.output) > len(dialogue.program.output):
            return "A flush is missing: the program has printed a line that it has not sent."
        if dialogue.program.output[-1:].strip():
            return "The program's last message does not end in a newline."
        return (
            "Either a flush is missing, or one of the two reads a line that the other never sends."
        )

    def _converse(
        self, program: Program, answer: bytes | None, limits: Limits
    ) -> tuple["Dialogue", Ruling, bytes]:
        """Return the dialogue, the interactor's ruling, and what it wrote for a checker."""
        convention = self.conventions.interactor or "Kattis"
        words, log = checker.arguments(self.workspace, convention, self.data, b"", answer or b"")
        dialogue = self._dialogue(program, words, limits)
        run = dialogue.interactor
        if not self.conventions.interactor and not run.stopped:
            is_kattis = run.status in (KATTIS_ACCEPTS, KATTIS_REJECTS)
            self.conventions = self.conventions._replace(
                interactor="Kattis" if is_kattis else "testlib"
            )
            if not is_kattis:
                return self._converse(program, answer, limits)
        ruling = checker.ruling(self.workspace, convention, run, run.stderr)
        if ruling.verdict == "failed" and (dialogue.program.ended_well or not run.stopped):
            raise self._blame("interactor", run)
        has_acted = dialogue.program.output or not dialogue.program.stopped
        if checker.has_crashed(run) and (checker.has_own_error(run) or not has_acted):
            raise self._blame("interactor", run)
        with open(log, "rb") as file:
            return dialogue, ruling, file.read()

    def _dialogue(self, program: Program, words: list[str], limits: Limits) -> "Dialogue":
        from unriddle._stress.interaction import converse

        runner, interactor = self.workspace.runner, self.problem.interactor
        assert isinstance(runner, Runner)
        assert interactor

        def start(side: Program, more: Sequence[str], streams: Sequence[int]) -> int:
            try:
                command = [*side.enter(self.workspace), *more]
                return runner.start(command, streams, unbuffered=side is interactor)
            except OSError as error:
                raise side.cannot_run(error) from None

        limits = limits._replace(lacks_file=None)
        dialogue = converse(
            runner, partial(start, program, ()), partial(start, interactor, words), limits
        )
        return dialogue._replace(
            program=program.with_own_paths(self.workspace, dialogue.program),
            interactor=interactor.with_own_paths(self.workspace, dialogue.interactor),
        )
