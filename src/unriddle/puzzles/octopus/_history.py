"""Follow one grid to its cycle, and count its flashes over any number of steps.

A step in which nothing flashes only adds 1 to every cell, so the search goes from one flash to the
next, and a huge base costs nothing. Such a quiet step can also be undone in only one way, so two
histories can meet only in a flash. Wind the start back until some cell is 0, as if it had just
flashed: then the first state to recur is one of those that the search visits.
"""

from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget
from unriddle.engines.cycles import Cycle, Orbit
from unriddle.puzzles.octopus._rules import Cells, Rules
from unriddle.puzzles.octopus._stepping import Moment, footprint, stepper_for

LANDMARK_BYTES = 2**24
_FEWEST_LANDMARKS, _MOST_LANDMARKS = 4, 1_024
_WALKING_STATES = 4  # the input, the start, and a state with its next
_SEARCHING_STATES = 6 + _FEWEST_LANDMARKS  # also the furthest, and a second walker
_CELLS_A_WATCH = 2**18
_PLAIN_SLOWDOWN = 64


class Fate(NamedTuple):
    cycle: Cycle
    synchronises_at: int | None  # the first step in which every cell flashes


class _PastHorizon(Exception):
    """Stops the cycle search at the last flash before a step that was asked about."""


class History:
    """The future of one grid. `watch` is shown a step every few milliseconds, and may raise."""

    def __init__(
        self, cells: Cells, rules: Rules, budget: Budget, watch: Callable[[int], object] = int
    ) -> None:
        self._rules, self._budget, self._watch = rules, budget, watch
        self._require_room(_WALKING_STATES)
        self._stepper = stepper_for(rules)
        cost = rules.size * (1 if self._stepper.compiled else _PLAIN_SLOWDOWN)
        self._unwatched = self._flashes_a_watch = 1 + _CELLS_A_WATCH // cost
        lowest = 0 if 0 in cells else min(cells)
        self._start = self._stepper.moment(_lowered(cells, lowest), -lowest)
        self._horizon: int | None = None
        self._lap: tuple[Moment, Moment] | None = None  # the first state to recur, both times

    def fate(self) -> Fate:
        """Search for the cycle."""
        entry, again = self._lap or self._find_lap()
        cycle = Cycle(transient=max(0, entry.step), period=again.step - entry.step)
        all_flash = entry if entry.step > 0 else again
        return Fate(cycle, None if entry.highest else all_flash.step)

    def fate_within(self, steps: int) -> Fate | None:
        """Return the fate, or None if the transient and the period add up to more steps."""
        self._last_flash(steps)
        try:
            self._orbit.cycle(max_steps=self._orbit.explored)
        except LimitError as error:
            if error.option != "max_steps":
                raise
            return None
        return self.fate() if sum(self.fate().cycle) <= steps else None

    def flashes_in(self, steps: int) -> int:
        """Return the flashes in so many steps, searching for the cycle no further than they go."""
        laps, moment = self._last_flash(steps)
        if not self._lap:
            return moment.flashes
        return moment.flashes + laps * (self._lap[1].flashes - self._lap[0].flashes)

    def flashes_by_walking(self, steps: int) -> int:
        """Do as `flashes_in` with no search, and so in the least memory."""
        return self._walk(self._start, steps).flashes

    def can_search(self) -> bool:
        """Return whether a search for the cycle fits in the memory limit."""
        return self._bytes(_SEARCHING_STATES) <= self._budget.memory()

    def cells_after(self, steps: int) -> Cells:
        laps, moment = self._last_flash(steps)
        quiet = steps - moment.step - (laps and laps * self.fate().cycle.period)
        return self._stepper.cells(self._stepper.after(moment, quiet) if quiet else moment)

    @cached_property
    def _orbit(self) -> Orbit[Moment]:
        self._require_room(_SEARCHING_STATES)
        spare = min(LANDMARK_BYTES, self._budget.memory() - self._bytes(_SEARCHING_STATES))
        landmarks = _FEWEST_LANDMARKS + spare // footprint(self._rules).state
        return Orbit(self._start, self._next_flash, max_states=min(_MOST_LANDMARKS, landmarks))

    def _bytes(self, states: int) -> int:
        state, scratch = footprint(self._rules)
        return scratch + states * state

    def _require_room(self, states: int) -> None:
        self._budget.require_memory(self._bytes(states), f"a grid of {self._rules.size:,} cells")

    def _next_flash(self, moment: Moment) -> Moment:
        if self._horizon is not None and self._next_flash_step(moment) > self._horizon:
            raise _PastHorizon(moment)
        self._unwatched -= 1
        if not self._unwatched:
            self._unwatched = self._flashes_a_watch
            self._watch(max(0, moment.step))
        return self._stepper.next_flash(moment)

    def _next_flash_step(self, moment: Moment) -> int:
        return moment.step + self._rules.base - moment.highest

    def _walk(self, moment: Moment, steps: int) -> Moment:
        while self._next_flash_step(moment) <= steps:
            moment = self._next_flash(moment)
        return moment

    def _find_lap(self) -> tuple[Moment, Moment]:
        transient, period = self._orbit.cycle()
        last = self._orbit.state_after(transient + period - 1)
        self._lap = self._orbit.state_after(transient), self._next_flash(last)
        return self._lap

    def _last_flash(self, steps: int) -> tuple[int, Moment]:
        """Return the last flash up to that step, as whole laps and a moment before the second."""
        laps = 0
        if not self._lap:
            self._horizon = steps
            try:
                self._find_lap()
            except _PastHorizon as stop:
                if stop.args[0].step <= steps:
                    return 0, stop.args[0]
            finally:
                self._horizon = None
        if self._lap:
            entry, again = self._lap
            laps = max(0, steps - entry.step) // (again.step - entry.step)
            steps -= laps * (again.step - entry.step)
        landmarks = self._orbit.landmarks
        nearest = landmarks[bisect_right(landmarks, steps, key=attrgetter("step")) - 1]
        return laps, self._walk(nearest, steps)


def _lowered(cells: Cells, amount: int) -> Cells:
    if not amount:
        return cells
    if isinstance(cells, bytes):
        return cells.translate(bytes(amount) + bytes(range(256 - amount)))
    return [level - amount for level in cells]
