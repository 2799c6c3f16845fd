"""What is known about some grids. Tallies add up to the same whatever their order."""

from collections.abc import Mapping
from typing import NamedTuple


class Tally(NamedTuple):
    """A witness is the number of the first grid that shows the fact."""

    grids: int = 0
    synchronised: int = 0
    undecided: int = 0
    periods: Mapping[int, tuple[int, int]] = {}  # a count and a witness for each
    longest: tuple[int, int] | None = None  # the longest transient, and its witness

    def plus(self, other: "Tally") -> "Tally":
        periods = dict(self.periods)
        for period, (count, witness) in other.periods.items():
            before, earlier = periods.get(period, (0, witness))
            periods[period] = (before + count, min(earlier, witness))
        candidates = filter(None, (self.longest, other.longest))
        return Tally(
            self.grids + other.grids,
            self.synchronised + other.synchronised,
            self.undecided + other.undecided,
            periods,
            max(candidates, key=lambda each: (each[0], -each[1]), default=None),
        )
