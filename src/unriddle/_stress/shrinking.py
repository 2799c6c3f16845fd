"""Ways to offer simpler inputs, and the loop that takes those that still fail."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

T = TypeVar("T")


def shrink(case: T, passes: Sequence[Callable[[T], Iterator[T]]], keeps: Callable[[T], bool]) -> T:
    """Move to any simpler case that `keeps` accepts, until no pass offers one.

    >>> shrink([3, 1, 4, 1, 5], [fewer], lambda numbers: sum(numbers) > 8)
    [4, 5]
    """
    before = None
    while case is not before:
        before = case
        for simpler in passes:
            candidates: Iterator[tuple[int, T]] = enumerate(simpler(case))
            while attempt := next(candidates, None):
                index, candidate = attempt
                if keeps(candidate):
                    case = candidate
                    # The bolder ones have just failed, so go on from about here.
                    candidates = islice(enumerate(simpler(case)), max(0, index - 2), None)
    return case


def stretches(length: int) -> Iterator[range]:
    """Yield the halves of `range(length)`, then its quarters, and so on to single places.

    Leaving these out in turn is delta debugging (Zeller and Hildebrandt, 2002).

    >>> [list(each) for each in stretches(4)]
    [[0, 1], [2, 3], [0], [1], [2], [3]]
    """
    width = length
    while width > 1:
        width = (width + 1) // 2
        for start in range(0, length, width):
            yield range(start, min(start + width, length))


def fewer(items: Sequence[T]) -> Iterator[list[T]]:
    """Yield the items with each of their stretches left out. None of the lists is empty."""
    for gap in stretches(len(items)):
        yield [*items[: gap.start], *items[gap.stop :]]


def halvings(number: int) -> Iterator[int]:
    """Yield amounts to take off a number, the largest first.

    >>> list(halvings(10))
    [10, 5, 2, 1]
    """
    while number > 0:
        yield number
        number //= 2


def leave_out(size: Callable[[], int], without: Callable[[range], bool], patience: int) -> None:
    """Do delta debugging on a list that `without` shortens whenever it returns True.

    It gives up after `patience` stretches of one width have had to stay in a row.

    >>> items = list(range(100))
    >>> def without(gap):
    ...     if still := {7, 42}.isdisjoint(items[gap.start : gap.stop]):
    ...         del items[gap.start : gap.stop]
    ...     return still
    >>> leave_out(items.__len__, without, 10); items
    [7, 42]
    """
    width = size() + 1
    while width > 1 and size():
        width = (min(width, size()) + 1) // 2
        stop, misses = size(), 0
        while stop:  # from the end, since later items refer to earlier ones
            start = max(0, stop - width)
            misses = 0 if without(range(start, stop)) else misses + 1
            if misses > patience:
                return
            stop = min(start, size())


class Lowering(NamedTuple):
    value: int
    goal: int
    exactly: bool = True  # or else a power of ten is near enough


def lower(lowering: Lowering, accepts: Callable[[int], bool]) -> None:
    """Offer values between the goal and the value, so that the last accepted is the nearest.

    >>> offers = []
    >>> lower(Lowering(-9_999, 0), lambda n: n < -345 and not offers.append(n)); offers[-1]
    -346
    """
    value, goal, exactly = lowering
    sign, refused, accepted = (1 if value > goal else -1), -1, abs(value - goal)
    for distance in (0, 1, 2, *(10**power for power in range(1, len(str(accepted))))):
        if distance >= accepted or accepts(goal + sign * distance):
            accepted = min(distance, accepted)
            break
        refused = distance
    while accepted - refused > 1 and (exactly or accepted <= 10):
        middle = (accepted + refused) // 2
        if accepts(goal + sign * middle):
            accepted = middle
        else:
            refused = middle


def replaced(items: Sequence[T], index: int, item: T) -> list[T]:
    return [*items[:index], item, *items[index + 1 :]]


def those_true(claims: dict[str, object]) -> set[str]:
    return {claim for claim, holds in claims.items() if holds}
