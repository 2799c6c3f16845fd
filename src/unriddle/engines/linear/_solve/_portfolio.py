"""Give the strategies turns, by the work that each has counted, until one has finished.

No clock takes part, so a run repeats itself however busy the machine is.
"""

from collections.abc import Callable, Generator
from typing import NamedTuple, Protocol

from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget
from unriddle.engines.linear._problem import Number
from unriddle.engines.linear._proof import Fact


class Strategy(Protocol):
    """It offers its solutions to the incumbent, and may read the best from there."""

    @property
    def nodes(self) -> int: ...

    @property
    def work(self) -> int:
        """About the nanoseconds that it has taken, but counted."""

    @property
    def is_paused(self) -> bool:
        """Whether it stands between two nodes."""

    def steps(self) -> Generator[None, None, Fact | None]:
        """Yield after each short step. Return once nothing better is left: in a proof, why."""

    def bound(self) -> Number | None:
        """Return a cost that no solution better than the best is below."""


class Deferred:
    """A strategy that is made at its first turn, since most small models end before that."""

    def __init__(self, make: Callable[[], Strategy]) -> None:
        self._make = make
        self._made: Strategy | None = None

    @property
    def nodes(self) -> int:
        return self._made.nodes if self._made else 0

    @property
    def work(self) -> int:
        return self._made.work if self._made else 0

    @property
    def is_paused(self) -> bool:
        return not self._made or self._made.is_paused

    def steps(self) -> Generator[None, None, Fact | None]:
        self._made = self._make()
        return (yield from self._made.steps())

    def bound(self) -> Number | None:
        return self._made.bound() if self._made else None


class Entrant(NamedTuple):
    strategy: Strategy
    share: float = 1
    delay: int = 0  # the work that the others may do first


def race(entrants: list[Entrant], budget: Budget) -> Generator[None, None, Fact | None]:
    """Do as `steps`. A strategy that runs out of memory leaves the rest to the others."""
    runners = [(each, each.strategy.steps()) for each in entrants]
    try:
        while True:
            runner = min(
                runners, key=lambda each: each[0].delay + each[0].strategy.work / each[0].share
            )
            try:
                next(runner[1])
            except StopIteration as end:
                fact: Fact | None = end.value
                return fact
            except LimitError:
                budget.check()
                runners.remove(runner)
                if not runners:
                    raise
            yield
    finally:
        for _, steps in runners:
            steps.close()
