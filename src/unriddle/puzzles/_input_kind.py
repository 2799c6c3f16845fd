"""One kind of input that `check` generates. Each puzzle lists its own, smallest first."""

from collections.abc import Callable
from typing import NamedTuple

from unriddle._base.dice import Dice


class InputKind(NamedTuple):
    make: Callable[[Dice], str]
    small: bool = False  # even a brute force finishes it
    brief: bool = False  # part 1 is enough, since part 2 is slow on any input
