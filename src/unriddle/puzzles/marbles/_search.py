"""Marbles as a problem for the search engine, with the time shared fairly among cases.

A case is squeezed from both sides: A* raises the lower bound, and where it runs out of states a
beam search shortens the path in hand. When the two meet, the path is proved shortest. A case that
outlasts its first turn also gets `_endgames` if it has three baskets, and `_deepening` if more.
"""

from collections.abc import Callable, Collection
from heapq import nsmallest
from math import comb
from typing import TYPE_CHECKING

from unriddle._base import feedback
from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget, in_units
from unriddle.puzzles.marbles._plain import (
    Baskets,
    is_equal,
    lower_bound,
    quick_bound,
    some_path,
    successors,
    unordered,
)

if TYPE_CHECKING:
    from unriddle.puzzles.marbles._deepening import Probe

_GROWTH = 8  # of a case's turn from round to round; the restarts waste about 1/7 of the work
_BEAM_SHARE = 4  # the beam gets a quarter as many states as A*
_PROBE_SHARE = 2000  # the kernel's states for each move that A* tries: most of the time
_PROBE_PAUSE = 2**18  # states between looks at the clock


class Attempt:
    """What is known about one possible case: a valid path, and a bound on the shortest."""

    def __init__(self, start: Baskets, method: str = "astar") -> None:
        self.start = start
        self.method = method
        self.path = some_path(start)
        self.bound = lower_bound(start) if method == "astar" else 0
        self.expanded = 0
        self.stopped_by: LimitError | None = None
        self._probe: Probe | None = None

    @property
    def moves(self) -> int:
        return len(self.path) - 1

    @property
    def proved(self) -> bool:
        return self.moves == self.bound

    def search(self, max_states: int, tick: Callable[[], None] = lambda: None) -> None:
        """Search afresh, keeping what is learnt. `tick` is called at each state, and may raise."""
        from unriddle.engines.search import astar, bfs

        def steps(baskets: Baskets) -> list[Baskets]:
            tick()
            self.expanded += 1
            return [after for after in successors(baskets) if 0 not in after]

        def costed_steps(baskets: Baskets) -> list[tuple[Baskets, int]]:
            return [(after, 1) for after in steps(baskets)]

        if self.method == "astar" and self.expanded:
            self._try_endgames(max_states, tick)
            self._deepen(max_states * comb(len(self.start), 2) * _PROBE_SHARE, tick)
            if self.proved:
                return
        # Most starts are settled in their first turn, and sooner by the cheaper estimate.
        estimate = lower_bound if self.expanded else quick_bound
        try:
            if self.method == "bfs":
                found = bfs(self.start, steps, is_equal, key=unordered, max_states=max_states)
            else:
                found = astar(
                    self.start,
                    costed_steps,
                    is_equal,
                    estimate,
                    key=unordered,
                    max_states=max_states,
                )
        except LimitError as error:
            if error.option != "max_states":
                raise
            self.bound = max(self.bound, error.partial.lower_bound)
        else:
            assert found, "a case that arithmetic allows always has a path"
            self.path, self.bound = found.states, found.cost
        if self.method == "astar" and not self.proved and max_states >= self.moves:
            self._shorten(steps, width=1 + max_states // (_BEAM_SHARE * self.moves))

    def _try_endgames(self, max_states: int, tick: Callable[[], None]) -> None:
        from unriddle.puzzles.marbles._endgames import endgame_bound

        self.bound = max(self.bound, endgame_bound(self.start, max_states, tick))

    def _deepen(self, max_states: int, tick: Callable[[], None]) -> None:
        """Raise the bound a move at a time, going on from where the last turn stopped."""
        from unriddle.puzzles.marbles._deepening import Probe, can_probe

        while max_states > 0 and not self.proved and can_probe(self.start):
            if not self._probe or self._probe.moves != self.bound:
                self._probe = Probe(self.start, self.bound)
            tick()
            expanded = self._probe.run(_PROBE_PAUSE)
            self.expanded += expanded
            max_states -= expanded
            if path := self._probe.path():
                self.path = path
            elif expanded < _PROBE_PAUSE:
                self.bound += 1
        if self.proved:
            self._probe = None

    def _shorten(self, steps: Callable[[Baskets], list[Baskets]], width: int) -> None:
        """Look for a shorter path by keeping only the most promising states at each depth."""
        parents: dict[Baskets, Baskets] = {}
        level, depth = [self.start], 0
        while level and not self.proved:
            depth += 1
            reached = {unordered(after): (after, old) for old in level for after in steps(old)}
            ranked = (
                (bound, _odd_bits(name), name)
                for name in reached.keys() - parents.keys()
                if depth + (bound := lower_bound(name)) < self.moves
            )
            best = [name for *_, name in nsmallest(width, ranked)]
            parents |= {name: reached[name][1] for name in best}
            level = [reached[name][0] for name in best]
            if level and is_equal(level[0]):
                back = level[:1]
                for _ in range(depth):
                    back.append(parents[unordered(back[-1])])
                self.path = back[::-1]


def _odd_bits(ascending: Baskets) -> int:
    """Break the beam's ties: short odd parts are soon worked off. The largest count follows."""
    return sum(count.bit_length() - (count & -count).bit_length() for count in ascending[:-1])


def state_bytes(baskets: Baskets) -> int:
    """Return the memory that a move adds: a tuple and two new numbers."""
    return 56 + 8 * len(baskets) + 2 * (40 + max(baskets).bit_length() // 7)


def settle(
    attempts: Collection[Attempt],
    budget: Budget,
    *,
    held: int = 0,
    until: Callable[[], object] = lambda: False,
) -> None:
    """Search until each attempt is proved or is stopped by a limit. `held` is memory in use.

    The cases take turns of growing length, so a hard one cannot starve the rest. `until` may end
    the work after any round.
    """
    waiting, scale = [each for each in attempts if not each.proved], 1
    try:
        while waiting:
            allowed = budget.memory()
            for done, attempt in enumerate(waiting):
                branches = comb(len(attempt.start), 2)
                turn = scale * (1 + (1000 + 12 * max(attempt.start).bit_length()) // branches)
                fitting = (allowed - held) // (branches * (2 * state_bytes(attempt.start) + 200))
                if fitting > 0:
                    attempt.search(min(turn, fitting), _ticker(budget, attempt, done, len(waiting)))
                if turn >= fitting and not attempt.proved:
                    message = f"stopped at the memory limit of {in_units(allowed)}"
                    attempt.stopped_by = LimitError(message, option="memory_limit")
            waiting = [each for each in waiting if not (each.proved or each.stopped_by)]
            if until():
                break
            scale *= _GROWTH
    except LimitError as error:
        for attempt in waiting:
            if not attempt.proved:
                attempt.stopped_by = attempt.stopped_by or error.with_traceback(None)


def _ticker(budget: Budget, attempt: Attempt, done: int, total: int) -> Callable[[], None]:
    def tick() -> None:
        if total == 1:
            feedback.progress("searching", attempt.expanded, None, "states")
        else:
            feedback.progress("searching", done, total, "cases")
        budget.check()

    return tick
