"""Sparse LU factors in any field: Fractions for an exact solve, or Decimals of any precision."""

from heapq import heapify, heappop, heappush
from typing import Any, NamedTuple

from unriddle._base.limits import Budget

Vector = dict[int, Any]

_ENTRY_BYTES = 250
_CHECK_EVERY = 2**13  # multiplications
_THRESHOLD = 1000  # a rounded pivot is at least the largest in its column over this


class _Pivot(NamedTuple):
    row: int
    column: int
    value: Any
    across: Vector  # the rest of its row
    down: Vector  # how many times its row was taken from each other row


class SparseLU:
    """The factors of a largest square part that has an inverse. Entries up to `noise` are 0."""

    def __init__(self, rows: dict[int, Vector], budget: Budget, noise: Any = 0) -> None:
        """Pivot on a row of one entry, or else on the emptiest column. `rows` are used up."""
        holders: dict[int, set[int]] = {}
        for row, terms in rows.items():
            for column in terms:
                holders.setdefault(column, set()).add(row)
        emptiest = [(len(each), column) for column, each in holders.items()]
        heapify(emptiest)
        single, work = [row for row, terms in rows.items() if len(terms) == 1], 0
        self._noise, self.pivots = noise, list[_Pivot]()
        while emptiest:
            if single:
                if len(rows.get(row := single.pop(), ())) != 1:
                    continue
                (column,) = rows[row]
            else:
                count, column = heappop(emptiest)
                if not count or count != len(holders.get(column, ())):
                    continue
                sizes = {row: abs(rows[row][column]) for row in holders[column]}
                least = max(sizes.values()) / _THRESHOLD if noise else 0
                row = min(
                    (row for row in sizes if sizes[row] >= least), key=lambda at: len(rows[at])
                )
            across, others = rows.pop(row), holders.pop(column) - {row}
            value = across.pop(column)
            down = {other: rows[other].pop(column) / value for other in others}
            for other, factor in down.items():
                terms = rows[other]
                for each, entry in across.items():
                    terms[each] = left = terms.get(each, 0) - factor * entry
                    if abs(left) > noise:
                        holders[each].add(other)
                    else:
                        del terms[each]
                        holders[each].discard(other)
                single += [other] * (len(terms) == 1)
                if (work := work + 1 + len(across)) > _CHECK_EVERY:
                    budget.hold(_ENTRY_BYTES * sum(map(len, rows.values())), "the basis's factors")
                    work = 0
            for each in across:
                holders[each].discard(row)
                heappush(emptiest, (len(holders[each]), each))
            self.pivots.append(_Pivot(row, column, value, across, down))

    def solve(self, targets: Vector) -> Vector:
        """Return the columns that are not zero, given each row's sum."""
        rest, values = dict(targets), Vector()
        for row, _, _, _, down in self.pivots:
            if down and (value := rest.get(row)):
                subtract(rest, value, down)
        for row, column, value, across, _ in reversed(self.pivots):
            if abs(left := rest.get(row, 0) - overlap(across, values)) > self._noise:
                values[column] = left / value
        return values

    def solve_transposed(self, targets: Vector) -> Vector:
        """Return the rows' weights that are not zero, given each column's weighted sum."""
        rest, weights = dict(targets), Vector()
        for row, column, value, across, _ in self.pivots:
            if column in rest and abs(rest[column]) > self._noise:
                weights[row] = rest[column] / value
                subtract(rest, weights[row], across)
        for row, _, _, _, down in reversed(self.pivots):
            if down and (known := overlap(down, weights)):
                weights[row] = weights.get(row, 0) - known
        return {row: weight for row, weight in weights.items() if weight}


def subtract(vector: Vector, times: Any, other: Vector) -> None:
    for at, entry in other.items():
        vector[at] = vector.get(at, 0) - times * entry


def overlap(first: Vector, second: Vector) -> Any:
    """Return the dot product."""
    return sum([entry * second[at] for at, entry in first.items() if at in second])
