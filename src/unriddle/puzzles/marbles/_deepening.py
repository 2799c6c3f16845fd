"""Iterative deepening in the kernel, for the cases that A* finds hardest: four baskets or more."""

from math import gcd
from typing import TYPE_CHECKING

from unriddle._native import kernels
from unriddle.puzzles.marbles._plain import Baskets, gcd_doublings

if TYPE_CHECKING:
    from unriddle.puzzles.marbles import _kernel
else:
    _kernel = kernels.load("unriddle.puzzles.marbles._kernel")

_BASKETS = range(4, 17)  # three have a stronger bound in Python, and more have too many moves


def can_probe(start: Baskets) -> bool:
    return bool(_kernel) and len(start) in _BASKETS and sum(start) // gcd(*start) < 2**64


class Probe:
    """A search for a sequence of at most `moves` moves, from a start that `can_probe` accepts."""

    def __init__(self, start: Baskets, moves: int) -> None:
        self.moves, self._unit = moves, gcd(*start)
        counts = [count // self._unit for count in start]
        self._probe = _kernel.Probe(counts, gcd_doublings(start), moves)

    def run(self, most: int) -> int:
        """Expand at most so many states, and return how many: fewer only if the probe is over."""
        return self._probe.run(most)

    def path(self) -> list[Baskets]:
        """Return the sequence that was found, which is empty if none was."""
        states = self._probe.sequence() or ()
        return [tuple(count * self._unit for count in state) for state in states]
