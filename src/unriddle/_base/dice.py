"""Seeded randomness that every release of Python repeats.

Of the `random` module only `Random.random` is promised to keep its sequence, so every draw here
is built on that.
"""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """Draws from a seed. They are even enough for ranges far below 2**53.

    >>> dice = Dice(1)
    >>> dice.between(1, 6), dice.pick("abc"), dice.shuffled([1, 2, 3])
    (1, 'c', [2, 1, 3])
    """

    def __init__(self, seed: int) -> None:
        self._fraction = Random(seed).random

    def chance(self, probability: float) -> bool:
        return self._fraction() < probability

    def between(self, least: int, most: int) -> int:
        return least + int(self._fraction() * (most - least + 1))

    def pick(self, choices: Sequence[T]) -> T:
        return choices[int(self._fraction() * len(choices))]

    def picks(self, choices: Sequence[T], count: int) -> list[T]:
        fraction, size = self._fraction, len(choices)
        return [choices[int(fraction() * size)] for _ in range(count)]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        mixed, fraction = list(items), self._fraction
        for last in range(len(mixed) - 1, 0, -1):
            other = int(fraction() * (last + 1))
            mixed[last], mixed[other] = mixed[other], mixed[last]
        return mixed
