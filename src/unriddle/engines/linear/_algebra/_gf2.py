"""The solution with the fewest ones of equations modulo 2. Vectors are the bits of an int.

Elimination gives one solution and a basis of the null space. Finding the lightest is NP-hard, so
three searches take turns to raise a lower bound until it meets the best solution seen:

- by free columns: set 1, 2, 3... of them; cheap when they are few, whatever the rank;
- from both ends: the sums of 1, 2, 3... columns, until two of them add up to the target; cheap
  when the rank or the weight is low, however many the columns;
- by rows: one of the columns of an unmet row must be in; cheap when the matrix is sparse.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import accumulate, chain, combinations
from math import comb
from operator import xor
from typing import NamedTuple

from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget
from unriddle._base.options import open_ended_budget
from unriddle.engines.linear._algebra._checking import equations
from unriddle.engines.linear._results import Infeasible, Partial, Solution

_SUM_BYTES = 140
_SET_COST = 4  # of a set's insertion, against a count of bits
_BRANCH_COST = 12  # overstated, so that branching in vain wastes little
_FIRST_ONES = 2  # always worth trying, for a good solution to show if time runs out
_SWEEP = 2**16  # vectors at a time
_MOST_SUMS = 2**23  # growing or freeing a bigger set would hold up Ctrl-C


def least_weight(
    rows: Iterable[Iterable[int]],
    targets: Iterable[int],
    *,
    time_limit: float | None = None,
    memory_limit: int | None = None,
) -> Solution:
    """Return the x of zeros and ones, with the fewest ones, for which rows . x = targets mod 2.

    Raises Infeasible if there is none. The time is exponential in the lesser of the rank and the
    number of free variables. After `time_limit` seconds (60 by default, 0 for no limit) it raises
    LimitError with a Partial. Near `memory_limit` bytes it goes on by a slower route.

    >>> least_weight([[1, 0, 1], [0, 1, 1]], [1, 1])
    Solution(x=(0, 0, 1), cost=1)
    """
    matrix, wanted = equations(rows, targets)
    columns = [parities(column) for column in zip(*matrix, strict=True)]
    return lightest(columns, parities(wanted), open_ended_budget(time_limit, memory_limit))


def parities(values: Iterable[int]) -> int:
    return sum((value & 1) << place for place, value in enumerate(values))


def bits(vector: int, length: int) -> tuple[int, ...]:
    return tuple(vector >> place & 1 for place in range(length))


class Span:
    """The sums of some columns. A choice of columns is a vector with a bit for each."""

    def __init__(self, columns: Iterable[int], budget: Budget) -> None:
        self._by_top_bit: dict[int, tuple[int, int]] = {}  # a sum, and its choice
        self.null_basis: list[int] = []  # each has one free column: its top bit
        for index, column in enumerate(columns):
            budget.check()
            rest, choice = self._reduce(column, 1 << index)
            if rest:
                self._by_top_bit[rest.bit_length()] = rest, choice
            else:
                self.null_basis.append(choice)

    def _reduce(self, vector: int, choice: int) -> tuple[int, int]:
        while known := self._by_top_bit.get(vector.bit_length()):
            vector ^= known[0]
            choice ^= known[1]
        return vector, choice

    def choice_for(self, target: int) -> int | None:
        """Return the choice, with no free column, that sums to the target; or None."""
        rest, choice = self._reduce(target, 0)
        return None if rest else choice


def lightest(columns: Sequence[int], target: int, budget: Budget) -> Solution:
    """Do as `least_weight`, given the columns."""
    places = {column: place for place, column in reversed(list(enumerate(columns))) if column}
    # Heavy columns first: as pivots they tend to give a lighter first solution.
    distinct = sorted(places, key=int.bit_count, reverse=True)
    groups = _independent_groups(distinct)
    if target & ~sum(groups):
        raise _no_solution()
    searches: list[_Search] = []

    def best() -> Solution:
        chosen = {places[column] for search in searches for column in search.chosen()}
        return Solution(tuple(int(place in chosen) for place in range(len(columns))), len(chosen))

    try:
        searches = [_Search(group, target & reach, budget) for reach, group in groups.items()]
        for search in sorted(searches, key=lambda search: len(search.columns)):
            search.finish()
    except LimitError as error:
        error.partial = Partial(
            best() if searches else None, sum(search.bound for search in searches)
        )
        raise
    return best()


def _no_solution() -> Infeasible:
    return Infeasible("integer", "no solution modulo 2: the equations contradict each other")


def _independent_groups(columns: Iterable[int]) -> dict[int, list[int]]:
    """Return the columns in groups that share no row, keyed by the rows that they reach."""
    groups: dict[int, list[int]] = {}
    for column in columns:
        met = [reach for reach in groups if reach & column]
        groups[column | sum(met)] = [*(each for reach in met for each in groups.pop(reach)), column]
    return groups


class _Ring(NamedTuple):
    """The sums that need exactly so many columns."""

    sums: set[int]
    ordered: list[int]
    ends: list[int]  # ordered[: ends[i]] need no column from the i-th on


class _Search:
    def __init__(self, columns: list[int], target: int, budget: Budget) -> None:
        span = Span(columns, budget)
        start = span.choice_for(target)
        if start is None:
            raise _no_solution()
        self.columns, self._target, self._budget = columns, target, budget
        self._start, self._null_basis = start, span.null_basis
        self._best = start
        self._widest = max(map(int.bit_count, columns))
        self.bound = -(-target.bit_count() // self._widest)
        self._rings = [_Ring({0}, [0], [1] * len(columns))]

    def chosen(self) -> Iterator[int]:
        return (column for place, column in enumerate(self.columns) if self._best >> place & 1)

    def finish(self) -> None:
        free, ones = len(self._null_basis), 1  # every choice of fewer free columns has been seen
        while self.bound < self._best.bit_count():
            # What each way would cost to rule out the present bound.
            by_free = sum(comb(free, count) for count in range(ones, min(self.bound, free) + 1))
            by_rings = self._cost_of_rings()
            cheaper = by_free if by_rings is None else min(by_free, by_rings)
            if ones > _FIRST_ONES and self._branch_on_rows(cheaper // _BRANCH_COST):
                continue
            if by_free == cheaper or ones <= _FIRST_ONES:
                self._set_free_columns(ones)
                ones += 1
                weight = self._best.bit_count()
                self.bound = weight if ones > free else min(max(self.bound, ones), weight)
            else:
                self._meet()

    def _set_free_columns(self, count: int) -> None:
        """Try each choice of `count` free columns; the first few of them in one sweep."""
        basis = self._null_basis
        swept, ends, size = [0], [1] * (len(basis) + 1), 0  # swept[: ends[i]] use only basis[:i]
        while size < count and comb(len(basis), size + 1) <= _SWEEP:
            parts = [
                list(map(each.__xor__, swept[:end])) for each, end in zip(basis, ends, strict=False)
            ]
            swept, ends, size = list(chain(*parts)), [0, *accumulate(map(len, parts))], size + 1
        for places in combinations(range(size, len(basis)), count - size):
            self._budget.check()
            choice = reduce(xor, map(basis.__getitem__, places), self._start)
            sweep = swept[: ends[places[0]]] if places else swept
            self._budget.work += len(sweep)
            self._best = min(chain([self._best], map(choice.__xor__, sweep)), key=int.bit_count)

    def _branch_on_rows(self, branches: int) -> bool:
        """Find a solution that weighs just the bound, or raise the bound; or give up."""
        meeting: dict[int, list[int]] = {}  # by row: the places of its columns
        stack = [(self._target, self.bound, 0, 0)]  # what is unmet, ones left, choice, ruled out
        while stack:
            self._budget.work += 1
            if self._budget.work % 128 == 0:
                self._budget.check()
            unmet, left, choice, closed = stack.pop()
            if not unmet:
                self._best = choice
                return True
            if (row := unmet & -unmet) not in meeting:
                meeting[row] = [place for place, each in enumerate(self.columns) if each & row]
            if (branches := branches - len(meeting[row]) - 1) < 0:
                return False
            for place in meeting[row]:
                if not closed >> place & 1:
                    closed |= 1 << place
                    rest = unmet ^ self.columns[place]
                    if rest.bit_count() <= (left - 1) * self._widest:
                        stack.append((rest, left - 1, choice | 1 << place, closed))
        self.bound += 1
        return True

    def _cost_of_rings(self) -> int | None:
        """Estimate the work of `_meet`. None if its rings would not fit."""
        count, radius = len(self.columns), (self.bound + 1) // 2
        work = len(self._rings[-1].sums)
        if radius < len(self._rings):
            return _SET_COST * work
        most = 2 ** (count - len(self._null_basis))
        sums = min(most, sum(comb(count, size) for size in range(min(radius, count) + 1)))
        size = sums * (_SUM_BYTES + max(self.columns).bit_length() // 7)
        if sums > _MOST_SUMS or (sums > 2**12 and size > self._budget.memory()):
            return None
        return _SET_COST * min(comb(count, radius), sums * count // radius)

    def _add_ring(self) -> None:
        """Add to each sum only the columns after its last, so that no choice is made twice."""
        inner, ring = self._rings[-1], _Ring(set(), [], [])
        known = [each.sums for each in (*self._rings[-2:], ring)]
        for column, end in zip(self.columns, inner.ends, strict=True):
            ring.ends.append(len(ring.ordered))
            for start in range(0, end, _SWEEP):
                self._budget.check()
                found = set(map(column.__xor__, inner.ordered[start : min(end, start + _SWEEP)]))
                self._budget.work += len(found)
                found = reduce(set.difference, known, found)
                ring.sums.update(found)
                ring.ordered.extend(found)
        self._rings.append(ring)

    def _meet(self) -> None:
        """Find a solution that weighs just the bound, or raise the bound."""
        near, far = self.bound // 2, (self.bound + 1) // 2
        while len(self._rings) <= far:
            self._add_ring()
        ordered = self._rings[near].ordered
        for start in range(0, len(ordered), _SWEEP):
            self._budget.check()
            wanted = map(self._target.__xor__, ordered[start : start + _SWEEP])
            if met := self._rings[far].sums.intersection(wanted):
                vector = min(met)
                self._best = self._trace(vector, far) ^ self._trace(vector ^ self._target, near)
                return
        self.bound += 1

    def _trace(self, vector: int, distance: int) -> int:
        choice = 0
        for inner, _, _ in reversed(self._rings[:distance]):
            place = next(at for at, column in enumerate(self.columns) if vector ^ column in inner)
            vector ^= self.columns[place]
            choice ^= 1 << place
        return choice
