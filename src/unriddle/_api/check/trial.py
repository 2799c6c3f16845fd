"""Judge a run by our own answer to a puzzle."""

import re
from dataclasses import dataclass

from unriddle._api.check.answers import Reading
from unriddle._api.check.watch import Watch
from unriddle._base.answer import Answer, PartsAnswer
from unriddle._stress.capture import Run
from unriddle._stress.hunt import Probe
from unriddle._stress.trial import Fault, Kind, Trial, failure, without_colours
from unriddle.puzzles._contract import AnyPuzzle


@dataclass(frozen=True)
class PuzzleTrial(Trial):
    answer: Answer  # ours
    taken: Reading  # theirs, by part
    rival: Reading | None = None  # a reading that is right, where `taken` is not

    @property
    def said(self) -> object:
        """Its answer to the part that it got wrong, or else to the first."""
        if not self.taken:
            return self.objection and self.run.output.split()
        part = self.faults[0].part if self.faults else None
        return self.taken[part if part and part in self.taken else min(self.taken)].text


class BriefProbe(Probe):
    """An input on which part 1's answer is enough."""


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


def by_numbers(watch: Watch, run: Run) -> tuple[tuple[Fault, ...], Reading, Reading | None]:
    """Return the faults of a run, the answers taken from it, and any rival that is right."""
    ours, fault = watch.ours, failure(run)
    if run.stopped == "output":
        return (Fault("flood"),), {}, None
    plausible, remote = watch.readings(run.stdout if fault or run.stdout.strip() else run.stderr)
    taken = next((each for each in plausible if not watch.is_right(each)), plausible[0])
    if fault or (run.stopped and not watch.is_right(taken)):
        taken = watch.settled(run.stdout)  # any other number may be work in progress
    elif not watch.is_right(taken):
        if rival := next(filter(watch.is_right, plausible + remote), None):
            return (Fault("unclear"),), taken, rival
        taken = plausible[0]
    faults = [Fault("wrong", n) for n, each in sorted(taken.items()) if not each.means(ours[n])]
    missing = [n for n in ours if n not in taken and ours[n] is not None]
    if fault:
        # What it does after part 1 was not asked about, but a sanitiser's report may come before.
        if list(ours) != [1] or not taken or run.sanitiser:
            faults.insert(len(faults) if run.stopped else 0, fault)
    elif run.stopped and faults:
        pass  # it was given no time for the rest
    elif missing and not any(each.labelled for each in taken.values()):
        faults = [Fault("silent")]  # there is no telling which part a lone number is for
    else:
        faults += (Fault("silent", n) for n in missing)
    return tuple(faults), taken, None
