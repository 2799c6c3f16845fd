"""The kernel's twins, on dicts and lists. They take costs of any size and type.

A state has a name, which is its key or itself, and a number, which counts the states found before
it. A batch of moves is a list with the bytes of one uint64 array for each move.
"""

from array import array
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import islice
from typing import Any


class Tree:
    def __init__(self, starts: dict[int, int]) -> None:
        self._names, self._states = list(starts), list(starts.values())
        self._numbers = {name: number for number, name in enumerate(starts)}
        self._parents = [-1] * len(starts)

    def trace(self, number: int) -> list[int]:
        """Return the names from a start to the state with this number."""
        names = []
        while number >= 0:
            names.append(self._names[number])
            number = self._parents[number]
        return names[::-1]

    def _add(self, name: int, state: int, parent: int) -> int:
        self._numbers[name] = len(self._names)
        self._names.append(name)
        self._states.append(state)
        self._parents.append(parent)
        return len(self._names) - 1


def _packed(states: list[int]) -> bytearray:
    return bytearray(array("Q", states))


def _by_state(moves: list[bytes]) -> Iterator[tuple[int, ...]]:
    return zip(*(memoryview(move).cast("Q") for move in moves), strict=True)


class ByDepth(Tree):
    def states(self, first: int, most: int) -> bytearray:
        """Return the states numbered from `first` on."""
        return _packed(self._states[first : first + most])

    def parent(self, number: int) -> int:
        """Return the number of the state before this one, or -1 for a start."""
        return self._parents[number]

    def expand(self, first: int, size: int, moves: list[bytes], names: list[bytes]) -> bytearray:
        """File the moves of `size` states numbered from `first` on, and return the new states."""
        known, numbers = len(self._states), self._numbers
        batch = zip(range(first, first + size), _by_state(moves), _by_state(names), strict=False)
        for parent, successors, their_names in batch:
            for state, name in zip(successors, their_names, strict=True):
                if name not in numbers:
                    self._add(name, state, parent)
        return _packed(self._states[known:])


class ByCost(Tree):
    """A state waits to be expanded when it is found, and again whenever its cost falls."""

    def __init__(self, starts: dict[int, int]) -> None:
        super().__init__(starts)
        self._costs: list[Any] = [0] * len(starts)
        self._heap: list[tuple[Any, int]] = [(0, number) for number in range(len(starts))]
        self._waiting = set(range(len(starts)))
        self._round: Iterator[int] = iter(())
        self._batch: list[int] = []
        self._goal: int | None = None

    def lower_bound(self) -> Any:
        """Return the least cost of a waiting state, or None if none is below the best goal's."""
        while self._heap and self._heap[0][1] not in self._waiting:
            heappop(self._heap)
        return self._heap[0][0] if self._heap and self._beats_goal(self._heap[0][0]) else None

    def skipped_steps(self) -> bool:
        """Return whether any step was left out because its total would not fit in a word."""
        return False

    def best(self) -> tuple[int, Any] | None:
        """Return the number and the cost of the cheapest goal set aside so far."""
        return None if self._goal is None else (self._goal, self._costs[self._goal])

    def begin_round(self, reach: float) -> int:
        """Line up the waiting states within `reach` of the lower bound, and return how many."""
        heap, numbers = self._heap, []
        least = heap[0][0]
        while heap and self._beats_goal(cost := heap[0][0]):
            if cost != least and cost - least > reach:
                break
            numbers.append(heappop(heap)[1])
        self._round = filter(self._waiting.__contains__, dict.fromkeys(numbers))
        return len(numbers)

    def take(self, most: int) -> bytearray:
        """Make the round's next states the batch, and return them."""
        self._batch = list(islice(self._round, most))
        self._waiting.difference_update(self._batch)
        return _packed([self._states[number] for number in self._batch])

    def set_aside(self, goals: bytes) -> None:
        """Take the goals out of the batch, given a byte for each of its states."""
        for number, is_goal in zip(self._batch, goals, strict=True):
            if is_goal and self._beats_goal(self._costs[number]):
                self._goal = number
        self._batch = [number for at, number in enumerate(self._batch) if not goals[at]]

    def expand(
        self, moves: list[bytes], names: list[bytes], costs: Sequence[Sequence[Any]]
    ) -> tuple[int, int] | None:
        """File the batch's moves. At a bad cost, return which move of which state it is."""
        batch = zip(self._batch, _by_state(moves), _by_state(names), strict=False)
        for column, (parent, successors, their_names) in enumerate(batch):
            for row, state in enumerate(successors):
                if state != self._states[parent]:
                    if not (step := costs[row][column]) >= 0:
                        return row, column
                    self._reach(their_names[row], state, parent, self._costs[parent] + step)
        return None

    def _reach(self, name: int, state: int, parent: int, cost: Any) -> None:
        number = self._numbers.get(name)
        if number is None:
            number = self._add(name, state, parent)
            self._costs.append(cost)
        elif cost < self._costs[number]:
            self._parents[number], self._costs[number] = parent, cost
        else:
            return
        self._waiting.add(number)
        heappush(self._heap, (cost, number))

    def _beats_goal(self, cost: Any) -> bool:
        return self._goal is None or bool(cost < self._costs[self._goal])
