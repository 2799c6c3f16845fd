"""One round of a duel, in a worker: make an input, validate it, run both programs, and compare."""

import json
import os
import re
import shutil
import sys
from functools import partial
from typing import Any, NamedTuple

from unriddle._stress import steering
from unriddle._stress.compare import difference
from unriddle._stress.desk import Desk, Job
from unriddle._stress.process import Run
from unriddle._stress.program import Program

# testlib's: wrong answer, presentation error, extra output, partial points, early end of file
_REJECTIONS = (1, 2, 4, 7, 8)
_NOT_RUN = Run(b"", b"", 0, None, 0, False)


class Choice(NamedTuple):
    place: str  # in the generator's source
    least: int
    most: int
    value: int


class Bout(NamedTuple):
    """What came of an input."""

    data: bytes
    run: Run = _NOT_RUN
    reference: Run = _NOT_RUN
    objection: str | None = None
    culprit: str | None = None  # the tool that failed, in which case `run` is that tool's


def until_fault(jobs: list[Job], desk: Desk) -> list[Bout]:
    """Do the jobs in order, up to the first that goes wrong."""
    bouts = []
    for job in jobs:
        bouts.append(bout := job(desk))
        if bout.culprit or bout.objection or bout.run.status or bout.run.stopped:
            break
    return bouts


class Generator(NamedTuple):
    program: Program
    script: int | None  # where among its words a Python script stands
    forks: bool  # the script is for the Python that we run on, so no other need start

    def make(
        self, desk: Desk, seed: int, seconds: float, plan: dict[str, Any] | None = None
    ) -> Run:
        words = [*self.program.words, str(seed)]
        if self.script is None:
            return self.program.launch(desk, words, os.devnull, seconds)
        plan = {"seed": seed} | (plan or {})
        if self.forks and hasattr(os, "fork"):
            self.program.enter(desk)
            script = partial(steering.steer, plan, words[self.script :])
            return desk.runner.run(script, os.devnull, seconds)
        plan_path = desk.write("plan.json", json.dumps(plan).encode())
        words[self.script : self.script] = [steering.__file__, plan_path]
        return self.program.launch(desk, words, os.devnull, seconds)

    def steered(
        self, desk: Desk, seed: int, seconds: float, plan: dict[str, Any]
    ) -> tuple[bytes | None, list[Choice]]:
        """Return the input, or None if the generator fails, with the choices that made it."""
        log = desk.write("choices.json", b"")
        run = self.make(desk, seed, seconds, plan | {"log": log})
        if run.status or run.stopped:
            return None, []
        with open(log, "rb") as file:
            return run.output, [Choice(*each) for each in json.loads(file.read() or "[]")]


def generator(program: Program) -> Generator:
    """Recognise `gen.py`, `./gen.py` and `python3 -u gen.py` as Python, with any arguments."""
    program = with_python(program)
    first, *rest = program.words
    script = next((at for at, word in enumerate(rest, 1) if not re.match(r"-[uBOsSE]+$", word)), 0)
    is_python = re.fullmatch(
        r"(?i)(?:python|pypy|py)(?:3[\d.]*)?(?:\.exe)?", os.path.basename(first)
    )
    if not (is_python and script and os.path.isfile(program.words[script])):
        return Generator(program, None, False)
    found = os.path.abspath(shutil.which(first) or first)
    ours = os.path.dirname(found) == os.path.dirname(sys.executable)
    ours = ours and os.path.realpath(found) == os.path.realpath(sys.executable)
    return Generator(program, script, ours and script == 1)


def with_python(program: Program) -> Program:
    """Put an interpreter before a bare Python file: that of its #! line, or else our own."""
    script = program.words[0]
    if not script.endswith(".py") or not os.path.isfile(script):
        return program
    with open(script, errors="replace") as file:
        named = re.match(r"#! *(?:\S*/env +)?(\S*(?:python|pypy)[\d.]*)\s*$", file.readline(200))
    python = named[1] if named and shutil.which(named[1]) else sys.executable
    return program._replace(words=(python, *program.words))


class Referee(NamedTuple):
    program: Program
    reference: Program
    generator: Generator | None
    validator: Program | None
    checker: Program | None
    tolerance: float | None

    def generated(self, desk: Desk, seed: int, seconds: float, its_seconds: float) -> Bout:
        """Try the input of a seed. The program has `its_seconds`, and each tool `seconds`."""
        assert self.generator
        made = self.generator.make(desk, seed, seconds)
        if made.status or made.stopped or not made.output.strip():
            return Bout(b"", made, culprit="generator")
        return self.given(desk, made.output, seconds, its_seconds)

    def given(self, desk: Desk, data: bytes, seconds: float, its_seconds: float) -> Bout:
        path = desk.write("stdin.txt", data)

        def run_on_it(program: Program, seconds: float) -> Run:
            if program.knows_path or not os.path.exists(path):
                return program.run(desk, data, seconds)
            return program.launch(desk, program.words, path, seconds)

        if self.validator:
            verdict = run_on_it(self.validator, seconds)
            if verdict.status or verdict.stopped:
                return Bout(data, verdict, culprit="validator")
        reference = run_on_it(self.reference, seconds)
        if reference.status or reference.stopped:
            return Bout(data, reference, culprit="reference")
        run = run_on_it(self.program, its_seconds)
        if run.status or run.stopped:
            return Bout(data, run, reference)
        if not self.checker:
            return Bout(
                data, run, reference, difference(run.output, reference.output, self.tolerance)
            )
        verdict = self._check(desk, data, run.output, reference.output, seconds)
        if not verdict.status and not verdict.stopped:
            return Bout(data, run, reference)
        if verdict.stopped or verdict.status not in _REJECTIONS:
            return Bout(data, verdict, reference, culprit="checker")
        # A script that crashes also exits with 1, so see that it can accept anything at all.
        control = self._check(desk, data, reference.output, reference.output, seconds)
        if control.status or control.stopped:
            return Bout(data, control, reference, "it rejects the reference's output", "checker")
        remarks = (verdict.stderr.strip() or verdict.stdout.strip() or "rejected").splitlines()
        return Bout(data, run, reference, remarks[-1 if "Traceback" in remarks[0] else 0])

    def _check(self, desk: Desk, data: bytes, output: bytes, answer: bytes, seconds: float) -> Run:
        assert self.checker
        files = {"input.txt": data, "output.txt": output, "answer.txt": answer}
        paths = [desk.write(name, contents) for name, contents in files.items()]
        return self.checker.launch(desk, [*self.checker.words, *paths], os.devnull, seconds)
