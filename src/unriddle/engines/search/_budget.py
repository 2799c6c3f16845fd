"""Limits on a search."""

import sys
from typing import Any, NamedTuple

from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget as Clock


class Progress(NamedTuple):
    """How far a search had come when a limit stopped it: the `partial` of its LimitError."""

    expanded: int
    lower_bound: Any  # no path still to be found costs less


class Budget:
    """A loop calls `check` only once it has expanded `due` states, so no limit costs nothing."""

    def __init__(self, max_states: int | None, time_limit: float | None) -> None:
        for name, limit in (("max_states", max_states), ("time_limit", time_limit)):
            if limit is not None and not limit >= 0:
                raise ValueError(f"{name} must be None or at least 0, not {limit!r}")
        self._most = max_states or sys.maxsize
        self._clock = Clock(time_limit)
        self.due = 0 if time_limit else self._most

    def check(self, expanded: int, lower_bound: object) -> None:
        """Raise LimitError unless one more state may be expanded."""
        try:
            if expanded >= self._most:
                message = f"stopped at the limit of {expanded:,} states expanded"
                raise LimitError(message, option="max_states")
            self._clock.check()
        except LimitError as error:
            error.partial = Progress(expanded, lower_bound)
            raise
