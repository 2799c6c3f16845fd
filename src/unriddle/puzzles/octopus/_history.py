"""Follow one grid to its cycle, and count its flashes over any number of steps.

A step in which nothing flashes only adds 1 to every cell, so the search goes from one flash to the
next, and a huge base costs nothing. Such a quiet step can also be undone in only one way, so two
histories can meet only in a flash. Wind the start back until some cell is 0, as if it had just
flashed: then the first state to recur is one of those that the search visits.

A search that lasts also listens for each cell's rhythm (`_rhythms.py`). It ends when a state recurs
or when the rhythms are proved, whichever comes first.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget
from unriddle.engines.cycles import Cycle, Orbit
from unriddle.puzzles.octopus._rules import Cells, Rules
from unriddle.puzzles.octopus._stepping import Moment, footprint, stepper_for

if TYPE_CHECKING:
    from unriddle.puzzles.octopus._rhythms import Listener, Score

LANDMARK_BYTES = 2**24
_FEWEST_LANDMARKS, _MOST_LANDMARKS = 4, 1_024
_WALKING_STATES = 4  # the input, the start, and a state with its next
_SEARCHING_STATES = 6 + _FEWEST_LANDMARKS  # also the furthest, and a second walker
_CELLS_A_WATCH = 2**18
_PLAIN_SLOWDOWN = 64
# Listening starts after so many steps, and so many cells times steps: most searches end sooner.
_SETTLING_STEPS, _SETTLING_WORK = 128, 2**19
_LAPS_HEARD = 16  # for the rhythms of a cycle that is known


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
        self._watched = 0  # the step that `watch` was last shown
        self._horizon: int | None = None
        self._lap: tuple[Moment, Moment] | None = None  # the first state to recur, both times
        self._proved: tuple[Score, Moment] | None = None  # and a moment that is on the cycle

    def fate(self) -> Fate:
        """Search for the cycle."""
        entry, period = self._entry_and_period
        all_flash = entry.step if entry.step > 0 else entry.step + period
        return Fate(Cycle(max(0, entry.step), period), None if entry.highest else all_flash)

    def fate_within(self, steps: int) -> Fate | None:
        """Return the fate if a search of so many steps finds it.

        It does if the transient and the period add up to no more.
        """
        self._search_to(steps)
        if self._proved:
            return self.fate()
        try:
            self._orbit.cycle(max_steps=self._orbit.explored)
        except LimitError as error:
            if error.option != "max_steps":
                raise
            return None
        return self.fate() if sum(self.fate().cycle) <= steps else None

    def cell_periods(self) -> list[int]:
        """Search for the cycle, and return the period of each cell's flashes on it."""
        if self.fate().synchronises_at:
            return [self._rules.base] * self._rules.size
        if score := self.score():
            return score.periods()
        raise LimitError("the cells' own periods do not fit in memory", option="memory_limit")

    def score(self) -> "Score | None":
        """Search for the cycle, and return each cell's rhythm on it; None if they do not fit."""
        entry, period = self._entry_and_period
        if self._proved:
            return self._proved[0]
        listener = self._new_listener(_SETTLING_STEPS)
        most = _LAPS_HEARD * (period + _SETTLING_STEPS)
        return listener.follow(entry, self._next_flash, most) if listener else None

    def flashes_in(self, steps: int) -> int:
        """Return the flashes in so many steps, searching for the cycle no further than they go."""
        reached = self._search_to(steps)
        if self._proved and steps >= self._proved[1].step:
            score, moment = self._proved
            return moment.flashes + score.flashes_between(moment.step, steps)
        laps, moment = (0, reached) if reached else self._last_flash(steps)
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
        reached = self._search_to(steps)
        if self._proved and steps >= self._proved[1].step:
            return self._proved[0].cells_after(steps)
        laps, moment = (0, reached) if reached else self._last_flash(steps)
        quiet = steps - moment.step - (laps and laps * self.fate().cycle.period)
        return self._stepper.cells(self._stepper.after(moment, quiet) if quiet else moment)

    @cached_property
    def _orbit(self) -> Orbit[Moment]:
        self._require_room(_SEARCHING_STATES)
        spare = min(LANDMARK_BYTES, self._budget.memory() - self._bytes(_SEARCHING_STATES))
        landmarks = _FEWEST_LANDMARKS + spare // footprint(self._rules).state
        return Orbit(self._start, self._next_flash, max_states=min(_MOST_LANDMARKS, landmarks))

    @cached_property
    def _listener(self) -> "Listener | None":
        return self._new_listener(self._settling())

    def _new_listener(self, first_window: int) -> "Listener | None":
        """Return a listener, if one fits beside the search."""
        from unriddle.puzzles.octopus._rhythms import Listener, nodes_that_fit

        landmarks = min(LANDMARK_BYTES, _MOST_LANDMARKS * footprint(self._rules).state)
        spare = self._budget.memory() - self._bytes(_SEARCHING_STATES) - landmarks
        if nodes := nodes_that_fit(self._rules, spare):
            return Listener(self._rules, self._stepper, first_window, nodes, self._keep_watch)
        return None

    def _settling(self) -> int:
        return max(_SETTLING_STEPS, _SETTLING_WORK // self._rules.size)

    def _keep_watch(self) -> None:
        self._watch(self._watched)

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
            self._watched = max(0, moment.step)
            self._keep_watch()
        return self._stepper.next_flash(moment)

    def _next_flash_step(self, moment: Moment) -> int:
        return moment.step + self._rules.base - moment.highest

    def _walk(self, moment: Moment, steps: int) -> Moment:
        while self._next_flash_step(moment) <= steps:
            moment = self._next_flash(moment)
        return moment

    def _search(self) -> None:
        """Go on until there is a lap or a proof."""
        if self._lap or self._proved:
            return
        orbit, settling = self._orbit, self._settling()
        if orbit.explored < settling:
            orbit.state_after(settling)
        while orbit.explored >= settling and (listener := self._listener):
            moment = orbit.state_after(settling + listener.wanted)
            if orbit.explored < settling + listener.wanted:  # a state has recurred
                break
            if score := listener.hear(moment):
                self._proved = score, moment
                del self._listener
                return
        transient, period = orbit.cycle()
        last = orbit.state_after(transient + period - 1)
        self._lap = orbit.state_after(transient), self._next_flash(last)

    def _search_to(self, steps: int) -> Moment | None:
        """Search no further than that step. Return the last flash up to it, if it ends there."""
        self._horizon = steps
        try:
            self._search()
        except _PastHorizon as stop:
            moment: Moment = stop.args[0]
            return moment if moment.step <= steps else None
        finally:
            self._horizon = None
        return None

    @cached_property
    def _entry_and_period(self) -> tuple[Moment, int]:
        self._search()
        if self._proved:
            return self._entry(*self._proved), self._proved[0].period
        assert self._lap
        entry, again = self._lap
        return entry, again.step - entry.step

    def _entry(self, score: "Score", on: Moment) -> Moment:
        """Return the first moment on the cycle, by bisection, given one that is."""

        def is_on(moment: Moment) -> bool:
            self._keep_watch()
            return score.passes_through(self._stepper.cells(moment), moment.step)

        landmarks = [*(each for each in self._orbit.landmarks if each.step < on.step), on]
        first = bisect_left(landmarks, True, hi=len(landmarks) - 1, key=is_on)
        off, on = landmarks[max(0, first - 1)], landmarks[first]
        while self._next_flash_step(off) < on.step:
            middle = self._walk(self._next_flash(off), (off.step + on.step) // 2)
            off, on = (off, middle) if is_on(middle) else (middle, on)
        return on

    def _last_flash(self, steps: int) -> tuple[int, Moment]:
        """Return the last flash up to a step that the search has covered.

        It comes as whole laps, and a moment before the second.
        """
        laps = 0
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
