"""The solution with the fewest ones of equations modulo 2. Vectors are the bits of an int.

Elimination gives one solution and a basis of the null space. Finding the lightest is NP-hard, so
two searches take turns to raise a lower bound until it meets the best solution seen:

- by free variables: set 1, 2, 3... of them; cheap when they are few, whatever the rank;
- from both ends: the sums of 1, 2, 3... columns, until two of them add up to the target; cheap
  when the rank is low, however many the columns.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from math import comb

from unriddle._core.errors import LimitError
from unriddle.engines.linear._checking import equations
from unriddle.engines.linear._effort import Effort
from unriddle.engines.linear._results import Infeasible, Partial, Solution

_SET_ENTRY_BYTES = 130
_SET_SLOWDOWN = 3  # a set's insertion against a count of bits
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
    return lightest(columns, parities(wanted), Effort.within(time_limit, memory_limit))


def parities(values: Iterable[int]) -> int:
    return sum((value & 1) << place for place, value in enumerate(values))


def bits(vector: int, length: int) -> tuple[int, ...]:
    return tuple(vector >> place & 1 for place in range(length))


class Span:
    """The sums of some columns. A choice of columns is a vector with a bit for each."""

    def __init__(self, columns: Iterable[int], effort: Effort) -> None:
        self._by_top_bit: dict[int, tuple[int, int]] = {}  # a sum, and its choice
        self.null_basis: list[int] = []  # each has one free column: its top bit
        for index, column in enumerate(columns):
            effort.check()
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


def lightest(columns: Sequence[int], target: int, effort: Effort) -> Solution:
    """Do as `least_weight`, given the columns."""
    places = {column: place for place, column in reversed(list(enumerate(columns))) if column}
    # Heavy columns first: as pivots they tend to give a lighter first solution.
    distinct = sorted(places, key=int.bit_count, reverse=True)
    groups = _independent_groups(distinct)
    if target & ~sum(groups):
        raise _no_solution()
    searches = [_Search(group, target & reach, effort) for reach, group in groups.items()]

    def best() -> Solution:
        chosen = {places[column] for search in searches for column in search.chosen()}
        return Solution(tuple(int(place in chosen) for place in range(len(columns))), len(chosen))

    try:
        for search in sorted(searches, key=lambda search: len(search.columns)):
            search.finish()
    except LimitError as error:
        error.partial = Partial(best(), sum(search.bound for search in searches))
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


class _Search:
    def __init__(self, columns: list[int], target: int, effort: Effort) -> None:
        span = Span(columns, effort)
        start = span.choice_for(target)
        if start is None:
            raise _no_solution()
        self.columns, self._target, self._effort = columns, target, effort
        self._start, self._null_basis = start, span.null_basis
        self._best = start
        self.bound = -(-target.bit_count() // max(map(int.bit_count, columns)))
        self._rings = [{0}]  # the sums that need exactly 0, 1, 2... columns

    def chosen(self) -> Iterator[int]:
        return (column for place, column in enumerate(self.columns) if self._best >> place & 1)

    def finish(self) -> None:
        free, ones = len(self._null_basis), 1  # every choice of fewer free columns has been seen
        while self.bound < self._best.bit_count():
            # What ruling out the present bound would cost each way.
            by_free = sum(comb(free, count) for count in range(ones, self.bound + 1))
            if ones <= free and (by_free <= self._ring_cost() or not self._ring_fits()):
                self._set_free_columns(ones)
                ones += 1
                self.bound = min(max(self.bound, ones), self._best.bit_count())
            elif ones > free:
                self.bound = self._best.bit_count()
            elif len(self._rings) <= (self.bound + 1) // 2:
                self._add_ring()
            else:
                self._meet()

    def _set_free_columns(self, count: int) -> None:
        """Try each choice of `count` free columns; the last of them in one sweep."""
        basis = self._null_basis
        for places in combinations(range(len(basis) - 1), count - 1):
            self._effort.check()
            choice = self._start
            for place in places:
                choice ^= basis[place]
            rest = basis[places[-1] + 1 :] if places else basis
            self._effort.work += len(rest)
            self._best = min(self._best, *map(choice.__xor__, rest), key=int.bit_count)

    def _ring_cost(self) -> int:
        missing = max(0, (self.bound + 1) // 2 + 1 - len(self._rings))
        sums: int = len(self._rings[-1]) * len(self.columns) ** missing
        return _SET_SLOWDOWN * sums

    def _ring_fits(self) -> bool:
        if len(self._rings) > (self.bound + 1) // 2:
            return True
        rank = len(self.columns) - len(self._null_basis)
        grown = len(self._rings[-1]) * len(self.columns) // len(self._rings)
        sums = min(sum(map(len, self._rings)) + grown, 2**rank)
        size = sums * (_SET_ENTRY_BYTES + max(self.columns).bit_length() // 7)
        return sums <= _MOST_SUMS and (sums < 2**12 or size <= self._effort.limits.memory())

    def _add_ring(self) -> None:
        ring: set[int] = set()
        for vector in self._rings[-1]:
            self._effort.work += len(self.columns)
            self._effort.check()
            ring.update(map(vector.__xor__, self.columns))
        ring.difference_update(*self._rings[-2:])
        self._rings.append(ring)

    def _meet(self) -> None:
        """Find a solution that weighs just the bound, or raise the bound."""
        near, far = self.bound // 2, (self.bound + 1) // 2
        for count, vector in enumerate(self._rings[near]):
            if count % 4096 == 0:
                self._effort.check()
            if vector ^ self._target in self._rings[far]:
                self._best = self._trace(vector, near) ^ self._trace(vector ^ self._target, far)
                return
        self.bound += 1

    def _trace(self, vector: int, distance: int) -> int:
        choice = 0
        for ring in reversed(self._rings[:distance]):
            place = next(at for at, column in enumerate(self.columns) if vector ^ column in ring)
            vector ^= self.columns[place]
            choice ^= 1 << place
        return choice
