"""Breadth-first search on arrays. States are numbered as they are found, so that is the queue."""

from collections.abc import Callable, Iterable
from typing import Any, SupportsIndex

from unriddle.engines.search._budget import budget_of, check, first_check
from unriddle.engines.search._frontier import _plain
from unriddle.engines.search._frontier._batches import FIRST_BATCH, allowed, batch_size, kernel
from unriddle.engines.search._frontier._callbacks import ArrayKey, Callbacks, States
from unriddle.engines.search._problem import AnyOf, Path


def bfs_arrays(
    start: AnyOf[Any] | SupportsIndex,
    successors: Callable[[States], Iterable[Any]],
    is_goal: Callable[[States], Any],
    *,
    key: ArrayKey = None,
    max_states: int | None = None,
    time_limit: float | None = None,
) -> Path[int, int] | None:
    """Return the very `Path` that `bfs` would, or None, with callbacks that work on many states.

    States are whole numbers below 2^64, given to the callbacks as a uint64 array.
    `successors(states)` gives one array for each move, as long as `states`; a state that cannot
    make the move stands for itself. `is_goal(states)` gives booleans, and `key(states)` uint64.
    A state takes at most 28 bytes, and 8 more with a key. Raises ValueError if the path found
    needs arithmetic that wrapped round 2^64.

    >>> bfs_arrays(1, lambda n: (n + 1, 2 * n), lambda n: n == 10)
    Path(states=[1, 2, 4, 5, 10], actions=None, cost=4, expanded=6)
    """
    calls, budget = (
        Callbacks(successors, is_goal, key, costed=False),
        budget_of(max_states, time_limit),
    )
    starts = calls.starts(start)
    tree = kernel.ByDepth(starts, calls.keyed) if kernel else _plain.ByDepth(starts)
    fresh, most, due = tree.states(0, len(starts)), FIRST_BATCH, first_check(budget)
    expanded = found = level_end = depth = 0
    while True:
        if fresh and (at := calls.goals(fresh).find(1)) >= 0:
            names = tree.trace(found + at)
            return calls.path(starts, names, len(names) - 1, tree.parent(found + at) + 1)
        found += len(fresh) // 8
        if expanded == found:
            return None
        if expanded == level_end:
            depth, level_end = depth + 1, found
        if expanded >= due:
            check(budget, expanded, depth)
        size = allowed(budget, expanded, min(most, level_end - expanded))
        moves = calls.moves(tree.states(expanded, size))
        fresh = tree.expand(expanded, size, moves, calls.names(moves))
        expanded, most = expanded + size, batch_size(len(moves))
