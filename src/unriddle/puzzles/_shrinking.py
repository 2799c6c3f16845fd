"""What the puzzles share when they offer simpler inputs."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")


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


def replaced(items: Sequence[T], index: int, item: T) -> list[T]:
    return [*items[:index], item, *items[index + 1 :]]


def those_true(claims: dict[str, object]) -> set[str]:
    return {claim for claim, holds in claims.items() if holds}
