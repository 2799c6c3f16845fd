"""Find where an iterated function starts to repeat: exactly, and in bounded memory.

    start -> x1 -> x2 -> x3 -> x4        transient 2, period 3
                   ^-----------'

Keeping every state takes too much memory, and Floyd's or Brent's method, which keep two, take
three or four times the steps. So we keep evenly spaced landmarks, and look each new state up among
them. When there are too many, every other one goes and the spacing doubles. The first landmark met
again gives the period, and the cycle begins between it and the landmark before. This is a simple
form of the method of Sedgewick, Szymanski and Yao (SIAM Journal on Computing 11, 1982).
"""

from collections.abc import Callable, Hashable, Sequence
from typing import Generic, NamedTuple, TypeVar

from unriddle._base.errors import InputError, LimitError

__all__ = ["Cycle", "Orbit", "find_cycle"]

State = TypeVar("State")

_LANDMARKS = 1_024
_FEWEST_LANDMARKS = 4


class Cycle(NamedTuple):
    """How an orbit repeats: after `transient` steps, it goes round a cycle of `period` steps."""

    transient: int
    period: int

    def earliest(self, steps: int) -> int:
        """Return the fewest steps that reach the same state as `steps` do.

        >>> Cycle(transient=2, period=3).earliest(10**18)
        4
        """
        if steps < self.transient:
            return steps
        return self.transient + (steps - self.transient) % self.period


class Orbit(Generic[State]):
    """The states `start`, `step(start)`, `step(step(start))`, ..., explored only as far as asked.

    `step` must return a new state that depends on its argument alone. States are told apart by
    `key(state)`, or without a key by themselves, and these must be hashable. At most `max_states`
    states are kept, which is 1,024 by default and at least 4. If `step` raises or a limit is hit,
    the search can be taken up again where it stopped. A `step` that changes its argument raises
    InputError where that would spoil the answer.

    >>> digit_squares = Orbit(2, lambda n: sum(int(digit) ** 2 for digit in str(n)))
    >>> digit_squares.cycle(), digit_squares.state_after(10**18)
    (Cycle(transient=1, period=8), 20)
    """

    def __init__(
        self,
        start: State,
        step: Callable[[State], State],
        *,
        key: Callable[[State], Hashable] | None = None,
        max_states: int = _LANDMARKS,
    ) -> None:
        if max_states < _FEWEST_LANDMARKS:
            raise InputError(f"max_states must be at least {_FEWEST_LANDMARKS}, not {max_states}")
        self._step, self._key = step, key
        self._max_states = max_states - max_states % 2
        self._spacing = 1
        self._landmarks = [start]
        self._steps_to = {self._identity(start): 0}  # for each landmark
        self._furthest, self._explored = start, 0
        self._met_again: int | None = None  # the steps to the landmark that `_furthest` equals
        self._cycle: Cycle | None = None

    @property
    def explored(self) -> int:
        """How many steps the search has gone."""
        return self._explored

    @property
    def landmarks(self) -> Sequence[State]:
        """The states kept so far: evenly spaced, in order, and beginning with the start."""
        return tuple(self._landmarks)

    def cycle(self, *, max_steps: int | None = None) -> Cycle:
        """Return the transient and the period.

        With n their sum, `step` is called at most about n * (1 + 8 / max_states) times. Raises
        LimitError if, and only if, n is over `max_steps`. Without that limit, an orbit that never
        repeats is searched for ever.
        """
        # A cycle is noticed less than one spacing after it first closes.
        while self._met_again is None and (
            max_steps is None or self._explored < max_steps + self._spacing
        ):
            self._explore(self._next_landmark())
        cycle = self._known_cycle()
        if cycle is None or (max_steps is not None and sum(cycle) > max_steps):
            raise LimitError(f"no state recurs within {max_steps:,} steps", option="max_steps")
        return cycle

    def state_after(self, steps: int) -> State:
        """Return the state after any number of steps, going round the cycle at most about once."""
        if steps < 0:
            raise InputError(f"steps must be 0 or more, not {steps}")
        while self._met_again is None and self._explored < steps:
            self._explore(min(steps, self._next_landmark()))
        cycle = self._known_cycle()
        return self._revisit(cycle.earliest(steps) if cycle else steps)

    def _identity(self, state: State) -> Hashable:
        return self._key(state) if self._key else state

    def _next_landmark(self) -> int:
        return len(self._landmarks) * self._spacing

    def _explore(self, until: int) -> None:
        step, key, steps_to = self._step, self._key, self._steps_to
        state, explored = self._furthest, self._explored
        try:
            while explored < until:
                following = step(state)
                identity = key(following) if key else following
                state, explored = following, explored + 1
                if identity in steps_to:
                    self._met_again = steps_to[identity]
                    return
        finally:
            self._furthest, self._explored = state, explored
        if explored == self._next_landmark():
            if len(self._landmarks) == self._max_states:
                self._thin_out()
            self._landmarks.append(state)
            self._steps_to[identity] = explored

    def _thin_out(self) -> None:
        self._spacing *= 2
        del self._landmarks[1::2]
        self._steps_to = {
            identity: steps
            for identity, steps in self._steps_to.items()
            if steps % self._spacing == 0
        }

    def _revisit(self, steps: int) -> State:
        if steps == self._explored:
            return self._furthest
        landmark, beyond = divmod(steps, self._spacing)
        state = self._landmarks[landmark]
        if self._steps_to.get(self._identity(state)) != steps - beyond:
            raise InputError("a state was changed in place; step must work on a copy")
        for _ in range(beyond):
            state = self._step(state)
        return state

    def _known_cycle(self) -> Cycle | None:
        if self._cycle is None and self._met_again is not None:
            period = self._explored - self._met_again
            # The landmark before is off the cycle, or it would have been met again first.
            transient = max(0, self._met_again - self._spacing)
            behind, ahead = self._revisit(transient), self._revisit(transient + period)
            while self._identity(behind) != self._identity(ahead):
                if transient == self._met_again:
                    raise InputError("step gave two different results for the same state")
                behind, ahead, transient = self._step(behind), self._step(ahead), transient + 1
            self._cycle = Cycle(transient, period)
        return self._cycle


def find_cycle(
    start: State,
    step: Callable[[State], State],
    *,
    key: Callable[[State], Hashable] | None = None,
    max_states: int = _LANDMARKS,
    max_steps: int | None = None,
) -> Cycle:
    """Return how the orbit of `start` under `step` repeats. `Orbit` describes the arguments.

    >>> find_cycle(1, lambda n: 2 * n % 12)  # 1, 2, 4, 8, 4, ...
    Cycle(transient=2, period=2)
    """
    return Orbit(start, step, key=key, max_states=max_states).cycle(max_steps=max_steps)
