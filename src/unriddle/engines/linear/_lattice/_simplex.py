"""The simplex method on integers, with no fractions and no rounding.

A tableau gives each basic variable in terms of the non-basic ones, which stand at zero:

    basic[i] = (rows[i][0] + rows[i][1] * nonbasic[1] + rows[i][2] * nonbasic[2] ...) / scales[i]

Every entry is a minor of the first matrix, so a pivot's division is exact and the numbers stay
short (Edmonds, Bareiss). A row that a pivot does not touch keeps its older scale, which makes
sparse problems cheap.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from operator import add, sub

from unriddle._base.limits import Budget

_HEAVY = 2**16  # entries times bits, from which one pivot may outlast a time limit's slack
_ENTRY_BYTES = 40


@dataclass(slots=True)
class Tableau:
    """Row 0 is to be made greatest. The first `signed` rows may be negative; the others may not."""

    rows: list[list[int]]
    scales: list[int]
    basic: list[int]  # variables are numbers; negative ones are of no interest to the caller
    nonbasic: list[int]  # entry 0 stands for the constants
    signed: int
    determinant: int
    budget: Budget

    @classmethod
    def start(
        cls, rows: list[list[int]], basic: Iterable[int], nonbasic: Iterable[int], budget: Budget
    ) -> "Tableau":
        return cls(rows, [1] * len(rows), list(basic), [-1, *nonbasic], 1, 1, budget)

    def copy(self) -> "Tableau":
        lists = self.scales[:], self.basic[:], self.nonbasic[:]
        rows = [row[:] for row in self.rows]
        return Tableau(rows, *lists, self.signed, self.determinant, self.budget)

    def row(self, index: int) -> list[int]:
        """Return a row, scaled by the determinant."""
        scale, determinant = self.scales[index], self.determinant
        if scale != determinant:
            self.budget.check()
            self.rows[index] = [entry * determinant // scale for entry in self.rows[index]]
            self.scales[index] = determinant
        return self.rows[index]

    def row_of(self, variable: int) -> list[int]:
        """Return a copy of any variable's row, scaled by the determinant."""
        if variable in self.basic:
            return self.row(self.basic.index(variable))[:]
        return [self.determinant * (each == variable) for each in self.nonbasic]

    def values(self, count: int, times: int) -> list[int]:
        """Return the variables from 0 below `count`, multiplied by `times` and rounded down."""
        values = [0] * count
        for variable, row, scale in zip(self.basic, self.rows, self.scales, strict=True):
            if 0 <= variable < count:
                values[variable] = row[0] * times // scale
        return values

    def pivot(self, index: int, column: int) -> None:
        """Exchange a basic variable with a non-basic one."""
        rows, scales, old = self.rows, self.scales, self.row(index)
        size = abs(old[column])
        new = [-entry for entry in old] if old[column] > 0 else old
        new[column] = self.determinant if old[column] > 0 else -self.determinant
        entries = len(rows) * len(new)
        heavy = entries * size.bit_length() > _HEAVY
        if heavy or self.budget.work % 16 == 0:
            self.budget.hold(entries * (_ENTRY_BYTES + size.bit_length() // 7), "the tableau")
        for other, row in enumerate(rows):
            if (factor := row[column]) and other != index:
                if heavy:
                    self.budget.check()
                row[column], scale = 0, scales[other]
                if size == scale == abs(factor):  # most rows of a sparse problem
                    rows[other] = list(map(add if factor > 0 else sub, row, new))
                else:
                    pairs = zip(row, new, strict=False)
                    rows[other] = [(a * size + factor * b) // scale for a, b in pairs]
                scales[other] = size
        rows[index], scales[index], self.determinant = new, size, size
        self.basic[index], self.nonbasic[column] = self.nonbasic[column], self.basic[index]
        self.budget.work += 1
        self.budget.effort += entries * (
            50 + size.bit_length() // 2 + size.bit_length() ** 2 // 600
        )

    def drop_column(self, column: int) -> None:
        """Hold a non-basic variable at zero for good."""
        for row in (*self.rows, self.nonbasic):
            del row[column]

    def hold_at_zero(self, variable: int) -> bool:
        """Make a variable non-basic, and drop it. False if it is a constant, which then stays."""
        if variable in self.basic:
            index = self.basic.index(variable)
            sizes = [(abs(entry), at) for at, entry in enumerate(self.rows[index]) if entry and at]
            if not sizes:
                return False
            self.pivot(index, min(sizes)[1])
        self.drop_column(self.nonbasic.index(variable))
        return True

    def drop_row(self, index: int) -> None:
        del self.rows[index], self.scales[index], self.basic[index]
        self.signed -= index < self.signed

    def swap_rows(self, first: int, second: int) -> None:
        self.rows[first], self.rows[second] = self.rows[second], self.rows[first]
        for each in (self.scales, self.basic):
            each[first], each[second] = each[second], each[first]

    def maximise(self, index: int = 0) -> bool:
        """Make a row greatest from a feasible start (primal simplex). False if it has no bound."""
        patience = len(self.rows) + len(self.nonbasic)
        while True:
            goal = self.rows[index]
            rising = [column for column in range(1, len(goal)) if goal[column] > 0]
            if not rising:
                return True
            if patience > 0:
                column = max(rising, key=goal.__getitem__)
            else:  # Bland's rule is slower, but cannot cycle
                column = min(rising, key=self.nonbasic.__getitem__)
            leaving = self.blocking_row(column)
            if leaving is None:
                return False
            patience -= self.rows[leaving][0] == 0
            self.pivot(leaving, column)

    def blocking_row(self, column: int) -> int | None:
        """Return the row that first falls to zero as a non-basic variable rises."""
        best, value, fall = None, 1, 0
        for index in range(self.signed, len(self.rows)):
            row = self.rows[index]
            if row[column] < 0:
                later = row[0] * fall + value * row[column]
                if best is None or (later, self.basic[index]) < (0, self.basic[best]):
                    best, value, fall = index, row[0], -row[column]
        return best

    def restore(self, least: int | None = None) -> bool:
        """Pivot until no row is negative (dual simplex). False if that cannot be.

        Given `least`, row 0 must start at its greatest; it stays so, and may not end below `least`.
        """
        rows, scales = self.rows, self.scales
        patience = 4 * (len(rows) + len(self.nonbasic))
        while least is None or rows[0][0] >= least * scales[0]:
            short = [index for index in range(self.signed, len(rows)) if rows[index][0] < 0]
            if not short:
                return True
            if patience > 0:
                index = min(short, key=lambda index: (rows[index][0] << 8) // scales[index])
            else:
                index = min(short, key=self.basic.__getitem__)
            column = self.entering_column(index, 1, priced=least is not None, bland=patience <= 0)
            if column is None:
                return False
            patience -= 1
            self.pivot(index, column)
        return False

    def entering_column(
        self, index: int, direction: int, *, priced: bool = True, bland: bool = False
    ) -> int | None:
        """Return the column that moves a row up (1) or down (-1) at the least loss to row 0."""
        row, goal = self.rows[index], self.rows[0]
        best, loss, gain = None, 1, 0
        for column in range(1, len(row)):
            if (step := row[column] * direction) > 0:
                price = -goal[column] if priced else 0
                dearer = price * gain - loss * step
                if (
                    best is None
                    or dearer < 0
                    or (
                        dearer == 0
                        and (self.nonbasic[column] < self.nonbasic[best] if bland else step > gain)
                    )
                ):
                    best, loss, gain = column, price, step
        return best
