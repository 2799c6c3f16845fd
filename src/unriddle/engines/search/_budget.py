"""How a search spends its budget."""

import sys
from typing import Any, NamedTuple

from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget


class Progress(NamedTuple):
    """How far a search had come when a limit stopped it: the `partial` of its LimitError.

    No path that is still to be found costs less than `lower_bound`.
    """

    expanded: int
    lower_bound: Any


def budget_of(max_states: int | None, time_limit: float | None) -> Budget:
    for name, limit in (("max_states", max_states), ("time_limit", time_limit)):
        if limit is not None and not limit >= 0:
            raise ValueError(f"{name} must be None or at least 0, not {limit!r}")
    return Budget(time_limit, max_states=max_states)


def first_check(budget: Budget) -> int:
    """Return the states that a loop may expand before it calls `check`: no limit costs nothing."""
    return 0 if budget.time_limit else budget.max_states or sys.maxsize


def check(budget: Budget, expanded: int, lower_bound: object) -> None:
    """Raise LimitError unless one more state may be expanded."""
    try:
        if budget.max_states and expanded >= budget.max_states:
            message = f"stopped at the limit of {expanded:,} states expanded"
            raise LimitError(message, option="max_states")
        budget.check()
    except LimitError as error:
        error.partial = Progress(expanded, lower_bound)
        raise
