"""Find a cycle that is far too long to run, from each cell's own rhythm.

A large grid settles into a background with one short period, and islands with periods of their own.
The grid's period is the least common multiple of them all, but each shows itself in a short run:

    background   x.....x.....x.....x.....x.....x.....x.....x.....x.....     period 6
    island       .x....x....x.....x......x....x....x.....x......x....x.     period 23

So we listen for a while, and guess that every cell keeps its rhythm for ever. `_proof.py` then
proves that guess, or we listen again for twice as long. Nothing rests on the guess being good.
"""

import sys
from array import array
from collections import Counter
from collections.abc import Callable, Sequence
from math import lcm
from typing import TYPE_CHECKING, NamedTuple

from unriddle._native import kernels
from unriddle.puzzles.octopus import _proof
from unriddle.puzzles.octopus._proof import Rhythm
from unriddle.puzzles.octopus._rules import Cells, Rules, kinds
from unriddle.puzzles.octopus._stepping import Moment, Stepper, offset_table

if TYPE_CHECKING:
    from unriddle.puzzles.octopus import _rhythms_kernel
else:
    _rhythms_kernel = kernels.load("unriddle.puzzles.octopus._rhythms_kernel")

_KERNEL_BASES = 2**32  # so that a period, of fewer than 2**28 flashes, fits a word
_GUESSES_A_WINDOW = 4
_NODES, _NODES_A_CELL, _MOST_NODES = 2**20, 8, 2**28
_MOST_STEPS = 2**18  # in a log
_FACTS_A_NODE = 3
_NODE_BYTES, _CELL_BYTES = 16 + _FACTS_A_NODE, 40
_PLAIN_BULK = 12


class Score(NamedTuple):
    """The rhythm of every cell. Extended both ways in time, it is a cycle of the grid."""

    rules: Rules
    rhythms: Sequence[Rhythm]
    rhythm_of: "array[int]"  # for each cell

    @property
    def period(self) -> int:
        return lcm(*(rhythm.period for rhythm in self.rhythms))

    def periods(self) -> list[int]:
        """Return, for each cell, the period of its flashes."""
        return list(map([rhythm.period for rhythm in self.rhythms].__getitem__, self.rhythm_of))

    def flashes_between(self, earlier: int, later: int) -> int:
        return sum(
            cells
            * (self.rhythms[index].number_after(later) - self.rhythms[index].number_after(earlier))
            for index, cells in Counter(self.rhythm_of).items()
        )

    def cells_after(self, step: int) -> Cells:
        if not _compiled(self.rules):
            return _proof.cells_after(self.rules, self.rhythms, self.rhythm_of, step)
        levels: array[int] = self._in_kernel(step).levels()
        if self.rules.base > 256:
            return levels
        return bytes(memoryview(levels).cast("B")[0 if sys.byteorder == "little" else 3 :: 4])

    def passes_through(self, cells: Cells, step: int) -> bool:
        own = self.cells_after(step)
        return own == cells if type(own) is type(cells) else list(own) == list(cells)

    def holds(self, work: int, facts: int, watch: Callable[[], object]) -> bool:
        """Return whether the rhythms are proved to obey the rule, within the work and the facts."""
        if not _compiled(self.rules):
            return _proof.holds(self.rules, self.rhythms, self.rhythm_of, work, facts, watch)
        return self._in_kernel(0).holds(self.rules.base, work, facts, watch)

    def _in_kernel(self, origin: int) -> "_rhythms_kernel.Score":
        """Return the score with its steps counted from `origin`."""
        periods, ends, beats = array("Q"), array("Q", [0]), array("Q")
        for period, steps in self.rhythms:
            shift = origin % period
            periods.append(period)
            beats.extend(sorted((step - shift) % period for step in steps))
            ends.append(len(beats))
        tables = map(bytes, (self.rhythm_of, periods, ends, beats))
        return _rhythms_kernel.Score(kinds(self.rules.shape), *offset_table(self.rules), *tables)


class Listener:
    """Hears the moments at which a cell flashes, until it can prove a score.

    Number them from 0: `wanted` is the one to be heard next. They are heard in windows that
    double, each of which gets a few guesses. The rest of a window is skipped once the log is full.
    """

    def __init__(
        self,
        rules: Rules,
        stepper: Stepper,
        first_window: int,
        nodes: int,
        watch: Callable[[], object],
    ) -> None:
        self._rules, self._stepper, self._nodes, self._watch = rules, stepper, nodes, watch
        self.wanted, self._window = 0, first_window
        self._log: _proof.Log | _rhythms_kernel.Log | None = None
        self._steps: list[int] = []  # of the log's entries

    def hear(self, moment: Moment) -> Score | None:
        """Return the score that the grid keeps from this moment on, once it is proved."""
        if not self._log:
            make = _rhythms_kernel.Log if _compiled(self._rules) else _proof.Log
            self._log, self._steps = make(self._rules.size, self._nodes), []
        log, window = self._log, self._window
        self._steps.append(moment.step)
        heard = len(self._steps)
        over = not log.add(self._stepper.cells(moment)) or heard in (window, _MOST_STEPS)
        self.wanted += 1
        if over:
            self.wanted, self._window, self._log = self.wanted + window - heard, 2 * window, None
        if over or not heard % -(-window // _GUESSES_A_WINDOW):
            return self._proved_guess(log, moment, window)
        return None

    def follow(
        self, moment: Moment, next_flash: Callable[[Moment], Moment], most: int
    ) -> Score | None:
        """Step the grid from this moment, and return a score if so many flashes prove one."""
        for number in range(most):
            moment = next_flash(moment)
            if number == self.wanted and (score := self.hear(moment)):
                return score
        return None

    def _proved_guess(
        self, log: "_proof.Log | _rhythms_kernel.Log", moment: Moment, window: int
    ) -> Score | None:
        histories, history_of = log.histories()
        known: dict[Rhythm, int] = {}
        rhythm_of_history = []
        for history in histories:
            self._watch()
            rhythm = guess([self._steps[index] for index in log.flashes(history)], moment.step)
            if rhythm is None:
                return None
            rhythm_of_history.append(known.setdefault(rhythm, len(known)))
        rhythm_of = array("I", map(rhythm_of_history.__getitem__, history_of))
        score = Score(self._rules, list(known), rhythm_of)
        # A proof may cost a few times what the window did.
        holds = score.holds(window * self._rules.size, _FACTS_A_NODE * self._nodes, self._watch)
        cells = self._stepper.cells(moment)
        return score if holds and score.passes_through(cells, moment.step) else None


def guess(flashes: list[int], now: int) -> Rhythm | None:
    """Return a rhythm that the latest flashes repeat, given newest first, or None.

    >>> guess([31, 26, 20, 15, 9, 4, 2], now=33)
    Rhythm(period=11, steps=(4, 9))
    """
    codes: dict[int, str] = {}
    gaps = "".join(
        [codes.setdefault(gap, chr(len(codes))) for gap in map(int.__sub__, flashes, flashes[1:])]
    )
    for share in (2, 4):  # the longer the match, the less likely is an accident
        lap = gaps.find(gaps[: len(gaps) // share + 1], 1)
        if lap > 0:
            lap = (gaps[:lap] * 2).find(gaps[:lap], 1)  # the least period, if that is a multiple
            period = flashes[0] - flashes[lap]
            if now >= flashes[lap - 1] + period:  # overdue
                return None
            return Rhythm(period, tuple(sorted(step % period for step in flashes[:lap])))
    return None


def nodes_that_fit(rules: Rules, memory: int) -> int:
    """Return the size of log with which listening and proving fit these bytes, or else 0."""
    packed = memory if _compiled(rules) else memory // _PLAIN_BULK
    fitting = (packed - _CELL_BYTES * rules.size) // _NODE_BYTES
    nodes = min(fitting, _NODES + _NODES_A_CELL * rules.size, _MOST_NODES)
    return nodes if nodes > 2 * rules.size else 0


def _compiled(rules: Rules) -> bool:
    return bool(_rhythms_kernel) and rules.base < _KERNEL_BASES
