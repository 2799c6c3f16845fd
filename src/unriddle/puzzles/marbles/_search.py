"""Marbles as a problem for the search engine, with the time shared fairly among cases."""

from collections.abc import Callable, Collection
from math import comb

from unriddle._core import feedback
from unriddle._core.errors import LimitError
from unriddle._core.limits import Clock, Limits, in_units
from unriddle.engines.search import astar, bfs
from unriddle.puzzles.marbles._plain import Baskets, is_equal, lower_bound, some_path, successors

_GROWTH = 8  # of a case's turn from round to round; the restarts waste about 1/7 of the work


class Attempt:
    """What is known about one possible case: a valid path, and a bound on the shortest."""

    def __init__(self, start: Baskets, method: str = "astar") -> None:
        self.start = start
        self.method = method
        self.path: list[Baskets] = []
        self.bound = lower_bound(start) if method == "astar" else int(not is_equal(start))
        self.expanded = 0
        self.stopped_by: LimitError | None = None

    @property
    def proved(self) -> bool:
        return len(self.path) - 1 == self.bound

    def search(self, max_states: int, tick: Callable[[], None]) -> None:
        """Search afresh, keeping what is learnt. `tick` is called at each state, and may raise."""

        def steps(baskets: Baskets) -> list[Baskets]:
            tick()
            self.expanded += 1
            return [after for after in successors(baskets) if 0 not in after]

        def costed_steps(baskets: Baskets) -> list[tuple[Baskets, int]]:
            return [(after, 1) for after in steps(baskets)]

        try:
            if self.method == "bfs":
                found = bfs(self.start, steps, is_equal, key=_unordered, max_states=max_states)
            else:
                found = astar(
                    self.start,
                    costed_steps,
                    is_equal,
                    lower_bound,
                    key=_unordered,
                    max_states=max_states,
                )
        except LimitError as error:
            self.path = self.path or some_path(self.start)
            if error.option != "max_states":
                raise
            self.bound = max(self.bound, error.partial.lower_bound)
        else:
            assert found, "a case that arithmetic allows always has a path"
            self.path, self.bound = found.states, found.cost


def _unordered(baskets: Baskets) -> Baskets:
    return tuple(sorted(baskets))


def state_bytes(baskets: Baskets) -> int:
    """Return the memory that a move adds: a tuple and two new numbers."""
    return 56 + 8 * len(baskets) + 2 * (40 + max(baskets).bit_length() // 7)


def settle(attempts: Collection[Attempt], limits: Limits, held: int = 0) -> None:
    """Search until each attempt is proved or is stopped by a limit. `held` is memory in use.

    The cases take turns of growing length, so a hard one cannot starve the rest. The first round
    is of known length, so only a time limit that the caller chose applies to it.
    """
    clock, open_clock = limits.clock(open_ended=False), limits.clock(open_ended=True)
    room = limits.memory() - held
    full = LimitError(
        f"stopped at the memory limit of {in_units(limits.memory())}", option="memory_limit"
    )
    waiting, scale = list(attempts), 1
    try:
        while waiting:
            for done, attempt in enumerate(waiting):
                moves = comb(len(attempt.start), 2)
                turn = scale * (1 + (1000 + 12 * max(attempt.start).bit_length()) // moves)
                fitting = max(1, room // (moves * (2 * state_bytes(attempt.start) + 200)))
                attempt.search(min(turn, fitting), _ticker(clock, attempt, done, len(waiting)))
                if turn >= fitting and not attempt.proved:
                    attempt.stopped_by = full
            waiting = [each for each in waiting if not (each.proved or each.stopped_by)]
            clock, scale = open_clock, scale * _GROWTH
    except LimitError as error:
        for attempt in waiting:
            attempt.path = attempt.path or some_path(attempt.start)
            if not attempt.proved:
                attempt.stopped_by = attempt.stopped_by or error.with_traceback(None)


def _ticker(clock: Clock, attempt: Attempt, done: int, total: int) -> Callable[[], None]:
    def tick() -> None:
        if total == 1:
            feedback.progress("searching", attempt.expanded, None, "states")
        else:
            feedback.progress("searching", done, total, "cases")
        clock.check()

    return tick
