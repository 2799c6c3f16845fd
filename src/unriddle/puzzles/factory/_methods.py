"""Every way to solve part 2, behind one signature."""

from collections.abc import Callable
from typing import NamedTuple

from unriddle._base.limits import Budget
from unriddle.engines.linear._budgeted import least_natural, why_infeasible
from unriddle.puzzles.factory._milp import by_milp
from unriddle.puzzles.factory._parse import Machine
from unriddle.puzzles.factory._plain import Presses, by_rref, matrix
from unriddle.puzzles.factory._recursions import by_dp, by_halving


class Method(NamedTuple):
    search: Callable[[Machine, Budget], Presses | None]
    unit: str  # what its work counts
    exact: bool = True


class Outcome(NamedTuple):
    presses: Presses
    work: int  # in the method's unit
    proved: bool  # that no fewer will do


def _by_lattice(machine: Machine, budget: Budget) -> Presses:
    return least_natural([1] * len(machine.buttons), matrix(machine), machine.targets, budget).x


METHODS = {
    "dp": Method(by_dp, "states"),
    "rref": Method(by_rref, "candidates"),
    "halving": Method(by_halving, "parity choices"),
    "lattice": Method(_by_lattice, "pivots"),
    "milp": Method(by_milp, "nodes", exact=False),
}


def fewest_presses(machine: Machine, method: str, budget: Budget) -> Outcome:
    """Solve part 2, or raise Infeasible or LimitError; `budget.work` grows in any case."""
    search, _, exact = METHODS[method]
    before = budget.work
    presses = search(machine, budget)
    work = budget.work - before
    if presses is not None:
        return Outcome(presses, work, exact)
    aside = budget.work
    try:
        if not exact:
            return Outcome(_by_lattice(machine, budget), work, proved=True)
        raise why_infeasible(matrix(machine), machine.targets, budget)
    finally:
        budget.work = aside  # pivots are not this method's unit
