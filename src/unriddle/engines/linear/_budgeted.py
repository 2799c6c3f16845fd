"""The engine's face for the puzzles: its routines on checked integers, within a caller's budget.

The public functions check their arguments and start a budget each, which a file of many small
problems cannot afford. An import contract keeps the puzzles to these two faces.
"""

from collections.abc import Sequence

from unriddle._base.limits import Budget
from unriddle.engines.linear._algebra._echelon import eliminate
from unriddle.engines.linear._algebra._gf2 import Span, bits, lightest, parities
from unriddle.engines.linear._lattice._points import no_solution, solve_equations
from unriddle.engines.linear._lattice._search import least_natural
from unriddle.engines.linear._lattice._tracing import Trace
from unriddle.engines.linear._results import Infeasible

__all__ = [
    "Span",
    "Trace",
    "bits",
    "eliminate",
    "least_natural",
    "lightest",
    "parities",
    "why_infeasible",
]


def why_infeasible(rows: list[list[int]], targets: Sequence[int], budget: Budget) -> Infeasible:
    """Return the error for equations that are known to have no solution in natural numbers."""
    return no_solution(solve_equations([0] * len(rows[0]), rows, targets, budget))
