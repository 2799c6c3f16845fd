"""What a run did wrong, and when two runs fail alike."""

import re
import signal
from dataclasses import dataclass
from typing import Literal, NamedTuple

from unriddle._stress.capture import Run

Kind = Literal[
    "wrong", "crash", "silent", "unclear", "deadlock", "slow", "memory", "flood", "broken"
]

_STOPS: dict[str, Kind] = {"memory": "memory", "output": "flood", "deadlock": "deadlock"}

_COLOUR = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(?:\a|\x1b\\)|\([A-Z0-9])")
_ERROR_NAME = re.compile(r"\b\w*(?:Error|Exception)\b")
_PYTHON_PLACE = re.compile(r'File "[^"\n]*?([^"\n/\\]*", line \d+)')
_OTHER_PLACE = re.compile(r"\w\.[a-z]{1,5}:(?: line )?\d+")


class Fault(NamedTuple):
    """How a program failed. Two runs fail in the same way if their faults are equal.

    "broken" is not the program's fault, but that of a tool such as the reference.
    """

    kind: Kind
    part: int | None = None
    detail: str = ""


@dataclass(frozen=True)
class Trial:
    """One input, put to the program and judged."""

    data: bytes
    origin: str  # of the input, in words
    run: Run
    faults: tuple[Fault, ...]  # the gravest first; none if it passed
    objection: str | None  # from whatever judged the output

    @property
    def said(self) -> object:
        """What it answered, apart from anything that may differ from run to run."""
        return self.run.output.split()

    @property
    def is_broken(self) -> bool:
        return bool(self.faults) and self.faults[0].kind == "broken"

    @property
    def is_slow(self) -> bool:
        return bool(self.faults) and self.faults[0].kind == "slow"


def failure(run: Run) -> Fault | None:
    """Return the fault of a run that did not end well, whatever it printed."""
    if run.sanitiser:  # known by its place or its kind, without the values that it quotes
        report = re.split(": runtime error| on ", run.sanitiser.rpartition("==")[2])[0]
        return Fault("crash", detail=report)
    if run.stopped:
        return None if run.stopped == "answered" else Fault(_STOPS.get(run.stopped, "slow"))
    if not run.status:
        return None
    # A crash is known by its status, its error's name and its place in the source.
    errors = without_colours(run.stderr[-10_000:])
    place = _PYTHON_PLACE.findall(errors)[-1:] or _OTHER_PLACE.findall(errors)[:1]
    names = _ERROR_NAME.findall(errors)[-1:]
    if "RecursionError" in names:  # strikes anywhere
        place = []
    return Fault("crash", detail=" ".join([ending(run.status), *names, *place]))


def ending(status: int) -> str:
    """Return how a program ended, in words.

    >>> ending(1), ending(-signal.SIGSEGV)
    ('exit status 1', 'signal SIGSEGV')
    """
    if status >= 0:
        return f"exit status {status}"
    return f"signal {next((each.name for each in signal.Signals if each == -status), -status)}"


def without_colours(output: str) -> str:
    return _COLOUR.sub("", output)
