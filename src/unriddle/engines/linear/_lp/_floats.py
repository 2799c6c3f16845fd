"""A program in floating point, to steer by. Rows and costs are scaled by powers of two."""

from array import array
from collections.abc import Iterable
from math import inf
from typing import TYPE_CHECKING

from unriddle.engines.linear._lp._program import Constraint, Form, Program, Side

if TYPE_CHECKING:
    Doubles = array[float]
else:
    Doubles = array

_MOST_SPREAD = 25  # bits by which a scaled coefficient may pass 1
_HUGE = 1e300


class Floats:
    """The rows are compressed: row i's entries are those from `starts[i]` to `starts[i + 1]`."""

    def __init__(self, program: Program) -> None:
        self.width = len(program.lower)
        self.cost_shift = _shift(program.costs)
        self.costs = zeros(self.width)
        for column, cost in program.costs.items():
            self.costs[column] = cost / (1 << self.cost_shift)
        self.lower = rough_sides(program.lower, -inf)
        self.upper = rough_sides(program.upper, inf)
        self.integer = array("i", program.integer)
        self.starts, self.columns, self.entries = array("i", [0]), array("i"), array("d")
        self.row_lower, self.row_upper = array("d"), array("d")
        self.shifts: list[int] = []  # each row is divided by 2 to this power
        self._append(program.rows)

    @property
    def height(self) -> int:
        return len(self.shifts)

    def _append(self, rows: Iterable[Constraint]) -> None:
        for row in rows:
            shift = _shift(row.terms)
            self.shifts.append(shift)
            self.columns.extend(row.terms)
            self.entries.extend(map((1 << shift).__rtruediv__, row.terms.values()))
            self.starts.append(len(self.columns))
            self.row_lower.append(rough(row.lower, shift, -inf))
            self.row_upper.append(rough(row.upper, shift, inf))


def zeros(count: int) -> Doubles:
    return array("d", bytes(8 * count))


def rough(value: Side, shift: int = 0, missing: float = 0.0) -> float:
    """Return about `value` over 2 to the power `shift`."""
    if value is None:
        return missing
    try:
        return value.numerator / (value.denominator << shift)
    except OverflowError:
        return _HUGE if value > 0 else -_HUGE


def rough_sides(sides: list[Side], missing: float) -> Doubles:
    return array("d", [rough(side, 0, missing) for side in sides])


def _shift(terms: Form) -> int:
    """Return about the logarithm of the geometric mean of the largest and smallest terms."""
    if not terms:
        return 0
    sizes = list(map(abs, terms.values()))
    longest, shortest = max(sizes).bit_length(), min(sizes).bit_length()
    return max((longest + shortest) // 2 - 1, longest - _MOST_SPREAD)
