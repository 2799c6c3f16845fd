"""What is known about some grids. Tallies add up to the same whatever their order."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple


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

    def fields(self) -> dict[str, Any]:
        """The keys are a store's, and so are written out: `Tally` is free to change."""
        return {
            "grids": self.grids,
            "synchronised": self.synchronised,
            "undecided": self.undecided,
            "periods": sorted((period, *rest) for period, rest in self.periods.items()),
            "longest": self.longest,
        }


def tally_of(fields: Any, witnesses: range) -> Tally | None:
    """Undo `Tally.fields`, or return None if they do not add up, or a witness is out of range."""
    try:
        counts = _naturals(fields[name] for name in ("grids", "synchronised", "undecided"))
        periods = {period: (n, grid) for period, n, grid in map(_naturals, fields["periods"])}
        longest = None
        if fields["longest"] is not None:
            transient, witness = _naturals(fields["longest"])
            longest = (transient, witness)
    except (TypeError, ValueError, LookupError):
        return None
    grids, synchronised, undecided = counts
    decided = sum(count for count, _ in periods.values())
    adds_up = decided + undecided == grids and synchronised <= decided
    witnessed = all(fact[1] in witnesses for fact in (*periods.values(), longest) if fact)
    return (
        Tally(grids, synchronised, undecided, periods, longest) if adds_up and witnessed else None
    )


def _naturals(values: Iterable[Any]) -> list[int]:
    numbers = list(values)
    if any(type(each) is not int or each < 0 for each in numbers):
        raise ValueError
    return numbers
