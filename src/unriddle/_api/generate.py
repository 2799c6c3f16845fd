"""Seeded inputs."""

from unriddle._base.dice import Dice
from unriddle._base.limits import require_at_most
from unriddle._base.options import Option, switch, whole_number
from unriddle.puzzles import _catalog

SEED = Option("seed", "--seed", "S", whole_number(0), "the same seed gives the same (default: 0)")
SIZE = Option("size", "--size", "N", whole_number(1), "how large (default: as a real input)")
TRICKY = Option("tricky", "--tricky", None, switch, "add edge cases that real inputs lack")


def generate(puzzle: str, *, seed: int = 0, size: int | None = None, tricky: bool = False) -> str:
    r"""Return the text of a new input, shaped like a real one, in time linear in its length.

    `size` counts machines, rows of a square grid, cases, bricks or starting numbers; by default
    it is that of a real input. `tricky` adds valid edge cases that real inputs lack. The same
    arguments give the same text on every platform and version of Python.

    Raises InputError for a bad argument, and LimitError for a size too large to be read back.

    >>> generate("memory", seed=1)
    '1,7,13,20,17,0\n'
    """
    maker = _catalog.named(puzzle).generator()
    if size is not None:
        size = SIZE.check(size)
        require_at_most(size, maker.MAX_SIZE, maker.UNIT)
    return maker.generate(Dice(SEED.check(seed)), size, TRICKY.check(tricky))
