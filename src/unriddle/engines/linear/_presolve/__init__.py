"""Simplify a program by rules, each in a file of its own, and undo that for a solution."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from unriddle._base.limits import Budget
from unriddle.engines.linear._presolve._coefficient_tightening import tighten_coefficients
from unriddle.engines.linear._presolve._dual_fixing import fix_by_duality
from unriddle.engines.linear._presolve._free_directions import remove_free_directions
from unriddle.engines.linear._presolve._implied_integers import mark_implied_integers
from unriddle.engines.linear._presolve._implied_sides import find_implied_sides
from unriddle.engines.linear._presolve._missing_bounds import find_missing_bounds
from unriddle.engines.linear._presolve._parallel_rows import merge_parallel_rows
from unriddle.engines.linear._presolve._propagation import propagate_bounds
from unriddle.engines.linear._presolve._reduction import Reduction, Undo
from unriddle.engines.linear._presolve._row_cleanup import clean_rows
from unriddle.engines.linear._presolve._substitution import substitute_columns
from unriddle.engines.linear._problem import Number
from unriddle.engines.linear._program import Program

_MOST_ROUNDS = 20


class Rule(NamedTuple):
    apply: Callable[[Reduction], None]
    keeps_optima: bool = True  # all of them, so that they can still be listed
    is_provable: bool = True  # a certificate can state it


RULES = (
    Rule(propagate_bounds),
    Rule(clean_rows),
    Rule(tighten_coefficients),
    Rule(merge_parallel_rows),
    Rule(substitute_columns),
    Rule(fix_by_duality, keeps_optima=False, is_provable=False),
    Rule(mark_implied_integers, is_provable=False),
)
# These cost linear programs, so the search asks for them only when it needs them.
IMPLIED_SIDES = Rule(find_implied_sides, is_provable=False)
MISSING_BOUNDS = Rule(find_missing_bounds)
FREE_DIRECTIONS = Rule(remove_free_directions, keeps_optima=False, is_provable=False)


class Presolver:
    """Holds the one postsolve stack, through any number of restarts."""

    def __init__(self, budget: Budget, *, keep_optima: bool = False) -> None:
        self._budget, self._keep_optima, self._stack = budget, keep_optima, list[Undo]()
        self.work = 0

    def presolve(self, program: Program, first: Sequence[Rule] = ()) -> Program:
        """Return a program with the same optimum, or raise Empty. `first` are applied once."""
        reduction = Reduction(program, self._stack, self._budget)
        for rules in [(*RULES, *first)] + [RULES] * _MOST_ROUNDS:
            reduction.begin_round()
            for apply, keeps_optima, is_provable in rules:
                loses_optima = self._keep_optima and not keeps_optima
                if not loses_optima and (is_provable or not reduction.is_proving):
                    apply(reduction)
            if not reduction.has_news():
                break
        else:  # the last round may have fixed columns, or emptied or crossed rows
            clean_rows(reduction)
        self.work += 1500 * (program.entries() + 3 * len(program.lower))
        return reduction.program()

    def postsolve(self, values: list[Number]) -> list[Number]:
        """Return the first program's solution, given one of the last."""
        values = values[:]
        for undo in reversed(self._stack):
            undo(values)
        return values
