"""Put one input to a program, and judge what it does."""

import re
import signal
from typing import Literal, NamedTuple

from unriddle._api.check.output import Taken, take_answers, without_colours
from unriddle._api.check.program import Run
from unriddle._base.answer import Answer, PartsAnswer
from unriddle.puzzles._contract import AnyPuzzle

Kind = Literal["wrong", "crash", "silent", "slow", "flood"]

_ERROR_NAME = re.compile(r"\b\w*(?:Error|Exception)\b")
_PYTHON_PLACE = re.compile(r'File "[^"\n]*", line \d+')
_OTHER_PLACE = re.compile(r"\w\.[a-z]{1,5}:(?: line )?\d+")


class Fault(NamedTuple):
    """How a program failed. Two runs fail in the same way if their faults are equal."""

    kind: Kind
    part: int | None = None
    detail: str = ""


class Trial(NamedTuple):
    data: bytes
    answer: Answer  # ours
    run: Run
    taken: dict[int, Taken]  # theirs, by part
    faults: tuple[Fault, ...]  # the gravest first; none if it passed
    objection: str | None = None  # from the puzzle's judge, if it has one


def our_parts(answer: Answer) -> dict[int, int | None]:
    """Return the parts that were asked for and that the input has. None is a proved "none"."""
    if not isinstance(answer, PartsAnswer):
        return {}
    parts = {1: answer.part1, 2: answer.part2}
    return {n: value for n, value in parts.items() if answer.status[f"part{n}"] != "absent"}


def assess(puzzle: AnyPuzzle, data: bytes, answer: Answer, run: Run) -> Trial:
    """Compare a run with our answer."""
    failure = _failure(run)
    if puzzle.judge:
        objection = None if failure else puzzle.judge().judge(data, without_colours(run.stdout))
        if objection:
            kind: Kind = "wrong" if run.stdout.strip() else "silent"
            failure = Fault(kind, detail=re.sub(r"[\d\s]|s\b", "", objection))
        return Trial(data, answer, run, {}, (failure,) if failure else (), objection)

    ours, given = our_parts(answer), puzzle.shrinker().GIVEN
    taken = {} if run.stopped == "output" else take_answers(run.stdout, ours, given)
    if failure:  # only a label shows that a number was an answer and not work in progress
        taken = {n: each for n, each in taken.items() if each.labelled}
    elif not run.stdout.strip():
        taken = take_answers(run.stderr, ours, given)
    faults = [Fault("wrong", n) for n, each in taken.items() if not each.means(ours[n])]
    missing = [n for n in ours if n not in taken and ours[n] is not None]
    if not failure and missing and not any(each.labelled for each in taken.values()):
        faults = [Fault("silent")]  # there is no telling which part a lone number is for
    elif not failure:
        faults += (Fault("silent", n) for n in missing)
    elif list(ours) != [1] or not taken:  # what it does after part 1 was not asked about
        faults.insert(len(faults) if run.stopped else 0, failure)
    return Trial(data, answer, run, taken, tuple(faults))


def ending(status: int) -> str:
    """Return how a program ended, in words.

    >>> ending(1), ending(-signal.SIGSEGV)
    ('exit status 1', 'signal SIGSEGV')
    """
    if status >= 0:
        return f"exit status {status}"
    return f"signal {next((each.name for each in signal.Signals if each == -status), -status)}"


def _failure(run: Run) -> Fault | None:
    if run.stopped:
        return Fault("slow" if run.stopped == "time" else "flood")
    if not run.status:
        return None
    # A crash is known by its status, its error's name and its place in the source.
    errors = without_colours(run.stderr[-10_000:])
    place = _PYTHON_PLACE.findall(errors)[-1:] or _OTHER_PLACE.findall(errors)[:1]
    names = _ERROR_NAME.findall(errors)[-1:]
    if "RecursionError" in names:  # strikes anywhere
        place = []
    return Fault("crash", detail=" ".join([ending(run.status), *names, *place]))
