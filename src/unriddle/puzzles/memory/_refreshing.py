"""Find out, while a game runs, whether the kernel should refresh its cache lines.

That pays where other programs crowd the cache, and is wasted where the cache is ours alone or too
small. So now and then a stretch is played the other way, and timed. No answer depends on it.
"""

from collections.abc import Callable
from time import perf_counter

STRETCH = 2**19  # turns: several times as long as an idle line stays in a crowded cache
_FIRST_TURN = 2**21  # before it, the lines in use are few
_SUREST = 4

Play = Callable[[int, int, int, bool], int]


class Refreshing:
    """Plays stretches of a game. `play` takes the number, two turns, and whether to refresh."""

    def __init__(self, play: Play, clock: Callable[[], float] = perf_counter) -> None:
        self._play, self._clock = play, clock
        self._lead = 1  # trials that refreshing won, less those it lost; it is used from 1 up
        self._since_trial = 0
        self._seconds = 0.0  # of the last stretch

    def play(self, number: int, turn: int, until: int) -> int:
        while turn < until:
            end = min(until, (turn // STRETCH + 1) * STRETCH)
            if turn >= _FIRST_TURN and end - turn == STRETCH:
                number = self._timed(number, turn)
            else:
                number = self._play(number, turn, end, turn >= _FIRST_TURN and self._lead > 0)
            turn = end
        return number

    def _timed(self, number: int, turn: int) -> int:
        trial = self._since_trial >= 2 ** max(self._lead, 1 - self._lead)  # rarer when surer
        refresh = (self._lead > 0) != trial
        start = self._clock()
        number = self._play(number, turn, turn + STRETCH, refresh)
        before, self._seconds = self._seconds, self._clock() - start
        self._since_trial = 0 if trial else self._since_trial + 1
        if trial:
            won = (self._seconds < before) == refresh
            self._lead = min(self._lead + 1, _SUREST) if won else max(self._lead - 1, 1 - _SUREST)
        return number
