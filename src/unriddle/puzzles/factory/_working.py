"""One machine's algebra, for `explain`, `draw` and `explore`."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from operator import mul
from typing import NamedTuple

from unriddle._base.limits import Budget
from unriddle._show.pages import counted
from unriddle.engines.linear import Echelon, Infeasible, Relaxation, relax, rref
from unriddle.puzzles._request import Request
from unriddle.puzzles.factory._answer import FactoryAnswer
from unriddle.puzzles.factory._parse import Machine, format_machine
from unriddle.puzzles.factory._plain import matrix
from unriddle.puzzles.factory._records import MachineAnswer

_CANDIDATES = 200  # machines that are looked at for a good example
_SMALL = 16  # buttons or counters


class Formula(NamedTuple):
    """A number of presses: the constant, plus each slope times its free variable."""

    constant: Fraction
    slopes: tuple[Fraction, ...]

    def at(self, values: Sequence[int | Fraction]) -> Fraction:
        return sum(map(mul, self.slopes, values), self.constant)


class Algebra:
    """A machine's equations. Each thing is worked out when first asked for."""

    def __init__(self, machine: Machine, budget: Budget) -> None:
        self.machine, self.rows = machine, matrix(machine)
        self._seconds = budget.time_limit
        self._budget = budget.open_ended()

    @cached_property
    def echelon(self) -> Echelon:
        pairs = zip(self.rows, self.machine.targets, strict=True)
        return rref([[*row, target] for row, target in pairs], time_limit=self._seconds)

    @property
    def contradictory(self) -> bool:
        return len(self.machine.buttons) in self.echelon.pivots

    @cached_property
    def free(self) -> list[int]:
        return [column for column in self.echelon.free if column < len(self.machine.buttons)]

    @cached_property
    def formulas(self) -> dict[int, Formula]:
        """By pivot button."""
        return {
            pivot: Formula(row[-1], tuple(-row[column] for column in self.free))
            for pivot, row in zip(self.echelon.pivots, self.echelon.matrix, strict=False)
        }

    @cached_property
    def total(self) -> Formula:
        """The presses of all the buttons together."""
        formulas = self.formulas.values()
        slopes = (sum(each.slopes[at] for each in formulas) for at in range(len(self.free)))
        constant = Fraction(sum(each.constant for each in formulas))
        return Formula(constant, tuple(Fraction(slope + 1) for slope in slopes))

    @cached_property
    def relaxation(self) -> Relaxation | None:
        """The fewest presses if they could be fractions; None if one would still be negative."""
        try:
            return self._least([1] * len(self.machine.buttons))
        except Infeasible:
            return None

    def cap(self, button: int) -> int:
        """Return the lowest target that a button raises, which its presses cannot pass."""
        return min((self.machine.targets[at] for at in self.machine.buttons[button]), default=0)

    def span(self, button: int) -> tuple[Fraction, Fraction]:
        """Return a button's least and most presses in the relaxation, which must exist."""
        if not self.machine.buttons[button]:  # it does nothing, so it is best left alone
            return Fraction(0), Fraction(0)
        self._budget.check()
        alone = [int(other == button) for other in range(len(self.machine.buttons))]
        return self._least(alone).cost, -self._least([-cost for cost in alone]).cost

    def _least(self, costs: Sequence[int]) -> Relaxation:
        return relax(costs, self.rows, self.machine.targets, time_limit=self._seconds)


def names(buttons: Iterable[int]) -> list[str]:
    return [f"x{button}" for button in buttons]


def press_count(count: int) -> str:
    return counted(count, "press", "presses")


def asked_for(
    request: Request[FactoryAnswer], machines: list[Machine]
) -> tuple[Machine, MachineAnswer]:
    machine = machines[request.place_of_item([each.line for each in machines], "machine")]
    return machine, request.solve_item(format_machine(machine)).machines[0]


def best_example(
    request: Request[FactoryAnswer], machines: list[Machine], answers: Sequence[MachineAnswer]
) -> tuple[Machine, MachineAnswer]:
    """Return a machine with no solution, or else one whose algebra has the most to show."""
    pairs = list(zip(machines, answers, strict=False))
    for machine, answer in pairs:
        if "impossible" in answer.status.values():
            return machine, answer

    def merit(pair: tuple[Machine, MachineAnswer]) -> tuple[int, ...]:
        machine, answer = pair
        size = max(len(machine.buttons), len(machine.targets))
        if answer.part2 is None or size > _SMALL:
            return -1, answer.part2 is not None, -size
        algebra = Algebra(machine, request.budget())
        if len(algebra.free) != 2 or not algebra.relaxation:
            return 0, bool(algebra.free), -size
        wide = all(high - low >= 8 for low, high in map(algebra.span, algebra.free))
        return 1, wide, algebra.relaxation.cost < answer.part2, -size

    return max(pairs[:_CANDIDATES], key=merit)
