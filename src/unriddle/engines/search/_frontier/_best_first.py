"""Dijkstra's search on arrays, in rounds that run a little ahead of what is certain.

Few states share the least cost, and a NumPy call for each would be slower than `dijkstra`. So a
round expands every waiting state within some reach of the least cost, and a state whose cost falls
later is expanded again (as in delta-stepping: Meyer and Sanders, 2003). The reach only steers. A
goal is returned once no waiting state is cheaper.
"""

from collections.abc import Callable, Iterable
from typing import Any, SupportsIndex

import numpy as np

from unriddle._base.limits import Budget
from unriddle.engines.search._budget import budget_of, check, first_check
from unriddle.engines.search._frontier import _plain
from unriddle.engines.search._frontier._batches import FIRST_BATCH, allowed, batch_size, kernel
from unriddle.engines.search._frontier._callbacks import (
    UINT64,
    ArrayKey,
    Callbacks,
    Declined,
    Form,
    States,
)
from unriddle.engines.search._problem import AnyOf, Path, bad_cost

_ROUNDS_AHEAD = 7
_WIDE_ROUND = 1024  # states; a round of more gains nothing from running ahead


def dijkstra_arrays(
    start: AnyOf[Any] | SupportsIndex,
    successors: Callable[[States], Iterable[tuple[Any, Any]]],
    is_goal: Callable[[States], Any],
    *,
    key: ArrayKey = None,
    max_states: int | None = None,
    time_limit: float | None = None,
) -> Path[int, Any] | None:
    """Return a cheapest path, or None, as `dijkstra` does, with the callbacks of `bfs_arrays`.

    `successors(states)` gives a pair for each move: its states, and its costs as an array or one
    number. The cost of a state that stands for itself is ignored. Whole costs add up exactly, to
    any size. Of several cheapest paths it may return another than `dijkstra`, and it may expand
    more states. A state takes at most 32 bytes, and 8 more with a key.

    >>> dijkstra_arrays(3, lambda n: [(n + 1, 1), (2 * n, 3)], lambda n: n == 16).states
    [3, 4, 8, 16]
    """
    calls, budget = (
        Callbacks(successors, is_goal, key, costed=True),
        budget_of(max_states, time_limit),
    )
    starts = calls.starts(start)
    search = _Search(calls, starts, budget)
    form: Form = int if kernel else object
    while True:
        tree = (
            _plain.ByCost(starts)
            if form is object
            else kernel.ByCost(starts, calls.keyed, form is float)
        )
        try:
            return search.run(tree, form)
        except Declined as declined:  # mostly in the first round, so little is lost
            form = declined.form


class _Search:
    def __init__(self, calls: Callbacks, starts: dict[int, int], budget: Budget) -> None:
        self._calls, self._starts, self._budget = calls, starts, budget
        self._expanded, self._due, self._most = 0, first_check(budget), FIRST_BATCH

    def run(self, tree: Any, form: Form) -> Path[int, Any] | None:
        before, size, pace, reach = 0, 1, 0.0, 0.0
        while (least := tree.lower_bound()) is not None:
            # A state gains nothing by running farther ahead than the bound rises in a few rounds.
            rise = float(min(least - before, 1e300)) if least != before else 0.0
            pace += (rise - pace) / 4
            reach = min(_ROUNDS_AHEAD * pace, max(reach, rise) * _WIDE_ROUND / size)
            before, size = least, tree.begin_round(reach)
            if self._finish_round(tree, form, least):
                break
        if best := tree.best():
            return self._calls.path(self._starts, tree.trace(best[0]), best[1], self._expanded)
        if tree.skipped_steps():
            raise Declined(object)
        return None

    def _finish_round(self, tree: Any, form: Form, least: Any) -> bool:
        """Expand the round's states. Return whether a goal turned out to cost the least."""
        calls, budget = self._calls, self._budget
        while states := tree.take(allowed(budget, self._expanded, self._most) or 1):
            if 1 in (goals := calls.goals(states)):
                tree.set_aside(goals)
                if tree.best()[1] <= least:
                    return True
                states = bytearray(np.frombuffer(states, UINT64)[~np.frombuffer(goals, bool)])
                if not states:
                    continue
            if self._expanded >= self._due:
                check(budget, self._expanded, least)
            moves, costs = calls.costed_moves(states.copy(), form)
            if place := tree.expand(moves, calls.names(moves), costs):
                raise _bad_step(states, moves, costs, place, form)
            self._expanded += len(states) // 8
            self._most = batch_size(len(moves))
        return False


def _bad_step(
    states: bytearray, moves: list[bytes], costs: list[Any], place: tuple[int, int], form: Form
) -> Exception:
    row, column = place
    if form is object:
        cost = costs[row][column]
    else:
        cost = np.frombuffer(costs[row], np.float64 if form is float else np.int64)[column].item()
    state, successor = (memoryview(each).cast("Q")[column] for each in (states, moves[row]))
    return bad_cost(state, successor, cost)
