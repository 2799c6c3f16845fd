"""Judge a run by our own answer to a puzzle."""

import re
from dataclasses import dataclass

from unriddle._base.answer import Answer, PartsAnswer
from unriddle._stress.answers import Taken, take_answers
from unriddle._stress.process import Run
from unriddle._stress.trial import Fault, Kind, Trial, failure, without_colours
from unriddle._stress.watch import Watch
from unriddle.puzzles._contract import AnyPuzzle


@dataclass(frozen=True)
class PuzzleTrial(Trial):
    answer: Answer  # ours
    taken: dict[int, Taken]  # theirs, by part

    @property
    def said(self) -> object:
        """Its answer to the part that it got wrong, or else to the first."""
        if not self.taken:
            return self.objection and self.run.output.split()
        part = self.faults[0].part if self.faults else None
        return self.taken[part if part and part in self.taken else min(self.taken)].text


def our_parts(answer: Answer) -> dict[int, int | None]:
    """Return the parts that were asked for and that the input has. None is a proved "none"."""
    if not isinstance(answer, PartsAnswer):
        return {}
    parts = {1: answer.part1, 2: answer.part2}
    return {n: value for n, value in parts.items() if answer.status[f"part{n}"] != "absent"}


def by_judge(puzzle: AnyPuzzle, data: bytes, run: Run) -> tuple[tuple[Fault, ...], str | None]:
    """Return the faults of a run, and the objection of the puzzle's judge."""
    assert puzzle.judge
    if fault := failure(run):
        return (fault,), None
    if not (objection := puzzle.judge().judge(data, without_colours(run.stdout))):
        return (), None
    kind: Kind = "wrong" if run.stdout.strip() else "silent"
    return (Fault(kind, detail=re.sub(r"[\d\s]|s\b", "", objection)),), objection


def by_numbers(watch: Watch, run: Run) -> tuple[tuple[Fault, ...], dict[int, Taken]]:
    """Return the faults of a run, and the answers taken from it."""
    ours, fault = watch.ours, failure(run)
    taken = {} if run.stopped == "output" else take_answers(run.stdout, ours, watch.given)
    all_right = all(n in taken and taken[n].means(ours[n]) for n in ours)
    if run.stopped != "output" and (fault or (run.stopped and not all_right)):
        taken = watch.settled(run.stdout)  # any other number may be work in progress
    elif not fault and not run.stdout.strip():
        taken = take_answers(run.stderr, ours, watch.given)
    faults = [Fault("wrong", n) for n, each in sorted(taken.items()) if not each.means(ours[n])]
    missing = [n for n in ours if n not in taken and ours[n] is not None]
    if fault:
        if list(ours) != [1] or not taken:  # what it does after part 1 was not asked about
            faults.insert(len(faults) if run.stopped else 0, fault)
    elif run.stopped and faults:
        pass  # it was given no time for the rest
    elif missing and not any(each.labelled for each in taken.values()):
        faults = [Fault("silent")]  # there is no telling which part a lone number is for
    else:
        faults += (Fault("silent", n) for n in missing)
    return tuple(faults), taken
