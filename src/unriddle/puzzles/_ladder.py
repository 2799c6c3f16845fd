"""A step on the ladder of inputs that `check` climbs."""

from collections.abc import Callable
from typing import NamedTuple

from unriddle._base.dice import Dice


class Rung(NamedTuple):
    make: Callable[[Dice], str]
    small: bool = False  # even a brute force finishes it
    brief: bool = False  # part 1 is enough, since part 2 is slow on any input
