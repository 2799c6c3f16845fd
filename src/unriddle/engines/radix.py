"""Count in a mixed radix, as an odometer whose wheels differ in size."""

import operator
from collections.abc import Iterable, Iterator

__all__ = ["count_up"]


def count_up(maximums: Iterable[int]) -> Iterator[tuple[int, ...]]:
    """Yield each tuple of digits from 0 to the inclusive `maximums`, last digit fastest.

    Unlike `itertools.product` it stores no range, so a maximum may be of any size. No maximums
    give one empty tuple, and a negative maximum gives no tuple.

    >>> list(count_up([1, 2]))
    [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2)]
    >>> len(list(count_up([1, 2, 2]))), next(count_up([10**30, 10**30]))
    (18, (0, 0))
    """
    tops = [operator.index(maximum) for maximum in maximums]
    if any(top < 0 for top in tops):
        return
    digits = [0] * len(tops)
    while True:
        yield tuple(digits)
        for place in reversed(range(len(tops))):
            if digits[place] < tops[place]:
                digits[place] += 1
                break
            digits[place] = 0
        else:
            return
