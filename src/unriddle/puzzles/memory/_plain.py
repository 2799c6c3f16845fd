"""The game by its rule: a dict from each number to the turn it was last said."""

from collections.abc import Iterable, Iterator
from itertools import count

from unriddle._base.errors import InputError


def game(starts: Iterable[int]) -> Iterator[int]:
    """Yield the number said on each turn, for ever. Memory grows with the distinct numbers.

    >>> from itertools import islice
    >>> list(islice(game([0, 3, 6]), 10))
    [0, 3, 6, 0, 3, 3, 1, 0, 4, 0]
    """
    last_said: dict[int, int] = {}
    turn = age = 0
    for turn, number in enumerate(starts, 1):
        yield number
        age = turn - last_said.get(number, turn)
        last_said[number] = turn
    if not turn:
        raise InputError("the game needs at least one starting number")
    for turn in count(turn + 1):  # noqa: B020
        number = age
        yield number
        age = turn - last_said.get(number, turn)
        last_said[number] = turn
