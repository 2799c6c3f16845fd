"""Exact linear algebra and integer programming, on integers of any size.

>>> minimize([1, 1, 1], [[1, 3, 4]], [6])  # the fewest coins of 1, 3 and 4 that make 6
Solution(x=(0, 2, 0), cost=2)
"""

from unriddle.engines.linear._echelon import Echelon, rref
from unriddle.engines.linear._gf2 import least_weight
from unriddle.engines.linear._lattice._program import Relaxation, minimize, relax
from unriddle.engines.linear._results import Infeasible, Partial, Solution, Unbounded

__all__ = [
    "Echelon",
    "Infeasible",
    "Partial",
    "Relaxation",
    "Solution",
    "Unbounded",
    "least_weight",
    "minimize",
    "relax",
    "rref",
]
