"""Strengthen a program by rounds of cuts, before any branching."""

from dataclasses import replace
from math import inf
from typing import TYPE_CHECKING, NamedTuple

from unriddle._base.limits import Budget
from unriddle._native import kernels
from unriddle.engines.linear._lp._floats import Floats
from unriddle.engines.linear._lp._highs import OPTIMAL
from unriddle.engines.linear._lp._program import Constraint, Program
from unriddle.engines.linear._lp._relaxation import Relaxation
from unriddle.engines.linear._lp._simplex import BASIC, Start
from unriddle.engines.linear._mip import _cuts
from unriddle.engines.linear._mip._box import Box

if TYPE_CHECKING:
    from unriddle.engines.linear._mip import _separation_kernel
else:
    _separation_kernel = kernels.load("unriddle.engines.linear._mip._separation_kernel")

_MOST_ROUNDS = 40
_CUTS_A_ROUND = 60
_TABLEAU_ROWS = 100
_STALLED_ROUNDS = 3
_PROGRESS = 0.002  # of all that the cuts have gained


class Root(NamedTuple):
    """A program, with its LP solved if `solved`."""

    program: Program
    floats: Floats
    relaxation: Relaxation
    solved: bool


def relaxed(program: Program, budget: Budget, start: Start | None = None) -> Root:
    floats = Floats(program)
    relaxation = Relaxation(floats, start or Start(), budget)
    status = relaxation.solve(floats.lower, floats.upper, inf)
    return Root(program, floats, relaxation, status == OPTIMAL)


def with_cuts(root: Root, cutoff: float, budget: Budget) -> Root:
    """Return the root with the cuts that hold its LP up. If they gain nothing, it gets none."""
    first, own = root, len(root.program.rows)
    box, stalled = Box(root.program), 0
    start = cost = root.relaxation.last.cost
    for _ in range(_MOST_ROUNDS):
        if not root.solved or cost > cutoff or stalled == _STALLED_ROUNDS:
            break
        if not (cuts := _separate(root, box, own, budget)):
            break
        root = _with_rows(root, own, cuts, budget)
        before, cost = cost, root.relaxation.last.cost
        gained = cost - before > _PROGRESS * (cost - start) + 1e-6 * abs(cost) + 1e-9
        stalled = 0 if gained else stalled + 1
    if root is first or not root.solved:
        return root
    return _with_rows(root, own, [], budget) if cost - start > 1e-6 * abs(cost) + 1e-9 else first


def _with_rows(root: Root, own: int, cuts: list[Constraint], budget: Budget) -> Root:
    """Drop the cuts that are slack, add new ones, and solve again."""
    rows, width = root.program.rows, root.floats.width
    places = list(root.relaxation.start().places)
    kept = [at for at in range(len(rows)) if at < own or not places or places[width + at] != BASIC]
    program = replace(root.program, rows=[rows[at] for at in kept] + cuts)
    if places:
        places = places[:width] + [places[width + at] for at in kept] + [BASIC] * len(cuts)
    return relaxed(program, budget, Start(places))


def _separate(root: Root, box: Box, own: int, budget: Budget) -> list[Constraint]:
    program, floats, solver = root.program, root.floats, root.relaxation.last
    values = solver.values
    columns = [at for at in box.fractional(values) or () if 0.02 < values[at] % 1 < 0.98]
    columns.sort(key=lambda at: abs(values[at] % 1 - 0.5))
    if not columns:
        return []
    tableau = solver.inverse_rows(columns[:_TABLEAU_ROWS])
    if _separation_kernel:
        separator = _separation_kernel.Separator(floats, values)
        for at, weights in enumerate(tableau):
            separator.try_weights(weights, at)
        separator.try_rows(own)
        recipes, at_upper = separator.select(_CUTS_A_ROUND), separator.upper_sides
    else:
        recipes = list(range(len(tableau)))[:_CUTS_A_ROUND]
        at_upper = _cuts.sides_nearest(floats, values)
    cuts = []
    for recipe in recipes:
        budget.check()
        if isinstance(recipe, int):
            total = _cuts.from_tableau(tableau[recipe], floats)
        else:
            total = _cuts.from_recipe(recipe, program.rows)
        if cut := _cuts.rounding_cut(program, box, at_upper, total):
            cuts.append(cut)
    return cuts
