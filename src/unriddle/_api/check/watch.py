"""Tell, while a program is still running, whether the answers that we wait for are there.

A run is cut short at a wrong answer, or at part 1's if that is all we ask for. A wrong number may
be work in progress, so it counts only behind its label, or where every earlier run has put the
answer.
"""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from math import inf
from typing import NamedTuple

from unriddle._api.check.answers import (
    REHEARSAL,
    Reading,
    Readings,
    Taken,
    plain_lines,
    read_answers,
)

# Seconds for which the answers must stand before a run is ended.
_KNOWN, _LIKELY, _REVISED, _DOUBTED = 0.02, 0.25, 1, 2


class Habits(NamedTuple):
    """What earlier runs have shown of a program's output."""

    openings: frozenset[str] = frozenset()  # up to part 1's answer, with the numbers blanked
    revises: bool = False  # it prints a labelled answer more than once

    def having_seen(self, output: str, taken: Mapping[int, Taken]) -> "Habits":
        """Learn from a run whose answers are known to be its last word."""
        lines, openings = plain_lines(output), self.openings
        if 1 in taken and taken[1].line in lines and len(openings) < 2:
            openings |= {_blanked("\n".join(lines[: lines.index(taken[1].line) + 1]))}
        return Habits(openings, self.revises or _repeats(lines, taken))


class Watch(NamedTuple):
    """What to look for in one run."""

    ours: Mapping[int, int | None]
    given: Collection[int]
    habits: Habits
    first_wait: float  # seconds for which part 1 must stand, while its place is unknown
    hasty: bool = False  # a wrong answer has been confirmed, so another is no surprise

    def readings(self, output: str) -> Readings:
        """Read an output. A lone number is for the only part that has an answer, if one has."""
        readings = read_answers(output, list(self.ours), self.given)
        answered = [part for part, value in self.ours.items() if value is not None]
        first = readings.plausible[0]
        if answered == [2] and list(first) == [1] and not first[1].labelled:
            return Readings([{2: first[1]}], [])
        return readings

    def is_right(self, reading: Reading) -> bool:
        ours = self.ours.items()
        return all(reading[n].means(value) if n in reading else value is None for n, value in ours)

    def patience(self, output: str) -> tuple[object, float]:
        output = output[: output.rfind("\n") + 1]
        settled = self.settled(output)
        if any(not each.means(self.ours[part]) for part, each in settled.items()):
            return settled, _LIKELY if self.hasty else _DOUBTED
        readings = [each | settled for each in self.readings(output).plausible]
        if not (list(self.ours) == [1] and readings[0] and all(map(self.is_right, readings))):
            return None, inf
        gist = settled or len(output)  # without that, any more output may be the answer
        if self.habits.revises or not self.habits.openings:
            return gist, _REVISED if self.habits.openings else self.first_wait
        return gist, _KNOWN if settled else _LIKELY

    def settled(self, output: str) -> Reading:
        """Return the answers in an unfinished output that are not work in progress."""
        lines, taken = plain_lines(output), self.readings(output).plausible[0]
        sure = {part: each for part, each in taken.items() if each.labelled}
        if self.habits.revises or _repeats(lines, sure) or REHEARSAL.search(output):
            return {part: each for part, each in sure.items() if each.means(self.ours[part])}
        if 1 in self.ours and len(self.habits.openings) == 1:
            [opening] = self.habits.openings
            start = "\n".join(lines[: opening.count("\n") + 1])
            if _blanked(start) == opening:
                return read_answers(start, [1], self.given).plausible[0] | sure
        return sure


def _blanked(text: str) -> str:
    return re.sub(r"-?\d[\d,.]*", "0", text)


def _repeats(lines: list[str], taken: Mapping[int, Taken]) -> bool:
    starts = [_label(each.line, each.text) for each in taken.values() if each.labelled]
    counts = Counter(start for start in set(starts) for line in lines if line.startswith(start))
    return any(count > 1 for count in counts.values())


def _label(line: str, number: str) -> str:
    """Return the line up to its answer, which comes after the part's own digit."""
    found = [match.start() for match in re.finditer(rf"(?<![\d.]){re.escape(number)}(?!\d)", line)]
    return line[: found[number in ("1", "2") and len(found) > 1]] if found else line
