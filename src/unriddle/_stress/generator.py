"""A program that prints the input of a seed."""

import json
import os
import re
import shutil
import sys
from functools import partial
from typing import Any, NamedTuple

from unriddle._stress import steering
from unriddle._stress.capture import Limits, Run
from unriddle._stress.program import Program
from unriddle._stress.workspace import Workspace

_PYTHON = re.compile(r"(?i)(?:python|pypy|py)(?:3[\d.]*)?(?:\.exe)?")


class Choice(NamedTuple):
    place: str  # in the generator's source
    least: int
    most: int
    value: int


class Generator(NamedTuple):
    program: Program
    script: int | None  # where among its words a Python script stands
    forks: bool  # the script is for the Python that we run on, so no other need start

    def make(
        self, workspace: Workspace, seed: int, seconds: float, plan: dict[str, Any] | None = None
    ) -> Run:
        if self.script is None:
            return self.program.launch(workspace, [str(seed)], os.devnull, Limits(seconds))
        plan, words = {"seed": seed} | (plan or {}), [*self.program.enter(workspace), str(seed)]
        if self.forks and hasattr(os, "fork"):
            script = partial(steering.steer, plan, words[self.script :])
            run = workspace.runner.run(script, os.devnull, Limits(seconds))
            return self.program.with_own_paths(workspace, run)
        plan_path = workspace.write("plan.json", json.dumps(plan).encode())
        words[self.script : self.script] = [steering.__file__, plan_path]
        steered = self.program._replace(words=tuple(words), moved=())
        return steered.launch(workspace, (), os.devnull, Limits(seconds))

    def steered(
        self, workspace: Workspace, seed: int, seconds: float, plan: dict[str, Any]
    ) -> tuple[bytes | None, list[Choice]]:
        """Return the input, or None if the generator fails, with the choices that made it."""
        log = workspace.write("choices.json", b"")
        run = self.make(workspace, seed, seconds, plan | {"log": log})
        if not run.ended_well:
            return None, []
        with open(log, "rb") as file:
            return run.output, [Choice(*each) for each in json.loads(file.read() or "[]")]


def generator(program: Program) -> Generator:
    """Recognise a command such as `python3 -u gen.py` as Python, with any arguments."""
    first, *rest = program.words
    script = next((at for at, word in enumerate(rest, 1) if not re.match(r"-[uBOsSE]+$", word)), 0)
    is_python = _PYTHON.fullmatch(os.path.basename(first))
    if not (is_python and script and os.path.isfile(program.words[script])):
        return Generator(program, None, False)
    found = os.path.abspath(shutil.which(first) or first)
    ours = os.path.dirname(found) == os.path.dirname(sys.executable)
    ours = ours and os.path.realpath(found) == os.path.realpath(sys.executable)
    return Generator(program, script, ours and script == 1)
