"""The result of a census, as attributes, as JSON and as a table."""

from functools import cached_property
from math import sqrt

from unriddle._base.answer import Answer
from unriddle.puzzles.octopus.census._plan import Plan
from unriddle.puzzles.octopus.census._tally import Tally

_Z_95 = 1.959963984540054  # the normal quantile
_MOST_CELLS_SHOWN = 150


class Census(Answer):
    """How many grids fall into each period. Its attributes are the keys of the JSON.

    Attributes:
        grids: The number of grids counted.
        synchronised: How many of them synchronise.
        undecided: How many repeat no state within `max_steps`.
        periods: For each period, its number of grids. That of the base includes the synchronised.
        longest_transient: The longest among the decided grids. None for the symbolic method.
        complete: False if a limit stopped the census.
        settings: Everything that decides the result.
    """

    puzzle = "octopus"
    _keys = (
        "settings",
        "complete",
        "grids",
        "synchronised",
        "undecided",
        "share",
        "interval",
        "longest_transient",
        "longest_transient_witness",
        "periods",
        "witnesses",
    )

    def __init__(self, plan: Plan, tally: Tally) -> None:
        self._plan, self._tally = plan, tally
        self.settings = plan.settings()
        self.complete = tally.grids == plan.grids
        self.grids, self.synchronised, self.undecided = tally[:3]
        self.periods = {period: count for period, (count, _) in sorted(tally.periods.items())}
        self.longest_transient = tally.longest[0] if tally.longest else None

    @property
    def share(self) -> float | None:
        """The fraction of the grids that are known to synchronise."""
        return self.synchronised / self.grids if self.grids else None

    @property
    def interval(self) -> tuple[float, float]:
        """Bounds on that fraction among all grids, whichever way the undecided ones go.

        From samples they are Wilson's, at 95% confidence. Otherwise they are certain.
        """
        if self._plan.seed is None:
            unknown = self.undecided + self._plan.grids - self.grids
            return (
                self.synchronised / self._plan.grids,
                (self.synchronised + unknown) / self._plan.grids,
            )
        not_synchronised = self.grids - self.synchronised - self.undecided
        return _least_share(self.synchronised, self.grids), 1 - _least_share(
            not_synchronised, self.grids
        )

    @cached_property
    def witnesses(self) -> dict[int, str]:
        """For each period, the text of a grid that has it: by the plain method, the first."""
        return {period: self._text(self._tally.periods[period][1]) for period in self.periods}

    @property
    def longest_transient_witness(self) -> str | None:
        """The text of the first grid that has the longest transient."""
        return self._text(self._tally.longest[1]) if self._tally.longest else None

    def _text(self, number: int) -> str:
        return f"{self._plan.text(number)}\n"

    def _title(self) -> str:
        plan, rules = self._plan, self._plan.rules
        kind = "mirror-symmetric " * plan.symmetric + "x".join(map(str, rules.shape))
        kind += "-cell" * (len(rules.shape) == 1)
        taken = f"{self.grids:,}" if self.complete else f"{self.grids:,} of {plan.grids:,}"
        words = [
            f"{'All ' * self.complete}{taken} {kind} grids"
            if plan.seed is None
            else f"{taken} random {kind} grids (seed {plan.seed})",
            f"base {rules.base}",
            *["on a torus"] * rules.torus,
            *["von Neumann neighbours"] * (rules.neighbours != "moore"),
        ]
        return ", ".join(words)

    def __str__(self) -> str:
        if not self.grids:
            return self._title()
        low, high = self.interval
        bounds = "" if low == high else f"; {low:.2%} to {high:.2%}"
        confidence = "" if self._plan.seed is None else " with 95% confidence"
        lines = [
            self._title(),
            f"Synchronised: {self.synchronised:,} ({self.share:.2%}{bounds}{confidence})",
        ]
        if not self._plan.symbolic:
            lines.append(f"Undecided: {self.undecided:,} (step limit {self._plan.max_steps:,})")
        if self.longest_transient is not None:
            lines.append(f"Longest transient: {self.longest_transient:,}")
        if self.periods:
            lines += ["", *self._table()]
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"<census: {self._title()}>"

    def _table(self) -> list[str]:
        rows = [("Period", "Grids", "Share")] + [
            (f"{period:,}", f"{count:,}", f"{count / self.grids:.3%}")
            for period, count in self.periods.items()
        ]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.rjust, row, widths)) for row in rows]
        if self._plan.rules.size > _MOST_CELLS_SHOWN:
            return [*lines, "", "--json gives a witness grid for each period."]
        witnesses = [
            "Witness",
            *(text.strip().replace("\n", "/") for text in self.witnesses.values()),
        ]
        return list(map("{}  {}".format, lines, witnesses))


def _least_share(hits: int, trials: int) -> float:
    """Return the lower end of Wilson's score interval."""
    if not hits:
        return 0.0
    spread = _Z_95 * sqrt(hits * (trials - hits) / trials + _Z_95**2 / 4)
    return (hits + _Z_95**2 / 2 - spread) / (trials + _Z_95**2)
