"""Solve one linear program."""

from math import inf

from unriddle._base.limits import Budget
from unriddle.engines.linear._lp._floats import Floats
from unriddle.engines.linear._lp._highs import Highs
from unriddle.engines.linear._lp._program import Program
from unriddle.engines.linear._lp._relaxation import SMALL, Relaxation
from unriddle.engines.linear._lp._simplex import Start, Vertex, solve_exactly


def solve_linear(program: Program, budget: Budget) -> Vertex:
    """Solve the program without its integrality. No lower bound may pass its upper bound."""
    floats = Floats(program)
    if floats.width * floats.height > SMALL:
        return solve_exactly(program, Highs(floats, budget).solve_once(), budget)
    relaxation = Relaxation(floats, Start(), budget)
    relaxation.solve(floats.lower, floats.upper, inf)
    return solve_exactly(program, relaxation.start(), budget)
