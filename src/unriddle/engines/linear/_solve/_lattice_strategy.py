"""The lattice search as a strategy.

Its calls nest too deeply to yield, so it runs in a thread as a coroutine: it pauses in its budget's
checks, and only ever runs while `steps` waits for it.
"""

from collections.abc import Generator
from queue import SimpleQueue
from threading import Thread
from typing import Any

from unriddle._base.limits import Budget
from unriddle.engines.linear._lattice._models import LatticeSearch, prove
from unriddle.engines.linear._problem import Number, Problem
from unriddle.engines.linear._proof import Fact, Proof
from unriddle.engines.linear._solve._incumbent import Incumbent

_EFFORT_A_CHECK = 25_000
_TURN = 10_000_000


class _Abandoned(BaseException):
    pass


class _Turns(Budget):
    """The caller's limits, and a pause whenever a turn's work is done."""

    def __init__(self, budget: Budget) -> None:
        super().__init__(None, budget.memory_limit)
        self._budget, self._turn_ends = budget, _TURN
        self.go_on: SimpleQueue[None] = SimpleQueue()
        self.news: SimpleQueue[Any] = SimpleQueue()
        self.is_abandoned = False

    def check(self) -> None:
        self.effort += _EFFORT_A_CHECK
        if self.effort > self._turn_ends and not self.is_abandoned:
            self._turn_ends = self.effort + _TURN
            self.news.put(None)
            self.go_on.get()
        self._require_time()

    def _require_time(self) -> None:
        if self.is_abandoned:
            raise _Abandoned
        self._budget._require_time()


class LatticeStrategy:
    """VIPR cannot state enumeration, so in a proof it goes on to refute thin layers one by one."""

    def __init__(
        self, problem: Problem, incumbent: Incumbent, proof: Proof | None, budget: Budget
    ) -> None:
        self._problem, self._incumbent, self._proof = problem, incumbent, proof
        self._turns, self._search, self._is_over = _Turns(budget), LatticeSearch(problem), False
        self.nodes, self.is_paused = 0, True

    @property
    def work(self) -> int:
        return self._turns.effort

    def bound(self) -> Number | None:
        return self._search.bound()

    def steps(self) -> Generator[None, None, Fact | None]:
        turns = self._turns
        thread = Thread(target=self._run, name="lattice", daemon=True)
        try:
            thread.start()
            while (news := turns.news.get()) is None:
                self._share()
                yield
                turns.go_on.put(None)
        finally:
            turns.is_abandoned = True
            turns.go_on.put(None)
            thread.join()
            self._share()
        if isinstance(news, BaseException):
            raise news
        fact: Fact | None = news[0]
        return fact

    def _share(self) -> None:
        if (values := self._search.values()) is not None:
            self._incumbent.offer(values)
        if self._is_over:
            self._incumbent.require_best(values)
            self._incumbent.settle()

    def _run(self) -> None:
        try:
            self._search.run(self._turns)
            self._is_over, values = True, self._search.values()
            self._turns.news.put(
                [self._proof and prove(self._problem, values, self._proof, self._turns)]
            )
        except BaseException as error:
            self._turns.news.put(error)
