"""Part 2 by SciPy's floating-point solver, with its result checked exactly."""

from operator import mul
from threading import Thread
from typing import Any

from unriddle._base import feedback
from unriddle._base.errors import MissingExtraError
from unriddle._base.limits import Budget
from unriddle.puzzles.factory._parse import Machine
from unriddle.puzzles.factory._plain import Presses, matrix

_EXACT_FLOATS = 2**53
_POLL_SECONDS = 0.05


def by_milp(machine: Machine, budget: Budget) -> Presses | None:
    """Return presses that are valid but perhaps not the fewest. None proves nothing."""
    try:
        from scipy.optimize import LinearConstraint, milp
    except ImportError:
        raise MissingExtraError(feedback.option("method", "milp"), "SciPy", "scipy") from None
    rows, ones = matrix(machine), [1] * len(machine.buttons)
    outcome: list[Any] = []

    def run() -> None:
        equations = LinearConstraint(rows, machine.targets, machine.targets)
        options = {"mip_rel_gap": 0, "time_limit": budget.seconds_left()}
        outcome.append(milp(ones, constraints=equations, integrality=ones, options=options))

    if ones and max(machine.targets) <= _EXACT_FLOATS:
        feedback.guard_output()  # HiGHS prints stray lines, whatever its options
        # In a thread, because the solver heeds no Ctrl-C, and may overrun its own time limit.
        solver = Thread(target=run, daemon=True)
        solver.start()
        while solver.is_alive():
            solver.join(_POLL_SECONDS)
            budget.check()
    if outcome and outcome[0].x is not None:
        budget.work += outcome[0].mip_node_count or 0
        presses = tuple(round(float(value)) for value in outcome[0].x)
        reached = tuple(sum(map(mul, row, presses)) for row in rows)
        if reached == machine.targets and min(presses) >= 0:
            return presses
    feedback.note("where milp gave no valid presses, the lattice method was used")
    return None
