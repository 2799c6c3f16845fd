"""HiGHS's simplex method. Whatever it says is only a suggestion."""

from array import array
from collections.abc import Sequence
from math import inf
from typing import Any

from unriddle._base.limits import Budget
from unriddle.engines.linear._lp._floats import Doubles, Floats, zeros
from unriddle.engines.linear._lp._simplex import BASIC, Start

OPTIMAL, INFEASIBLE, FAILED, CUT_OFF = range(4)

_SLICE_SECONDS = 0.5  # HiGHS hears no Ctrl-C, so it runs a slice at a time
_PRESOLVED_SECONDS = 2.0  # a presolved run cannot be resumed
_STEPS_A_VARIABLE = 100  # beyond this it is cycling
_ENTRIES_A_SECOND = 10_000  # if it takes no step in so long, it hangs
_ENDLESS = 2**31 - 1


def load(floats: Floats, *, integers: bool = False) -> Any:
    """Return a silent `highspy.Highs` that holds the program, or nothing if it refuses it."""
    import highspy

    highs: Any = highspy.Highs()  # type: ignore[no-untyped-call]
    highs.setOptionValue("output_flag", False)
    highs.setOptionValue("small_matrix_value", 1e-12)
    by_row, minimise = 2, 1
    highs.passModel(
        *(floats.width, floats.height, len(floats.entries), by_row, minimise, 0.0),
        *(floats.costs, floats.lower, floats.upper, floats.row_lower, floats.row_upper),
        *(floats.starts, floats.columns, floats.entries),
        floats.integer if integers else array("i", bytes(4 * floats.width)),
    )
    return highs


class Highs:
    """Solves a program again and again, under changing bounds, each time from the last basis."""

    def __init__(self, floats: Floats, budget: Budget) -> None:
        self._floats, self._budget, self._highs = floats, budget, load(floats)
        self._usable = self._highs.getNumCol() == floats.width
        self._every_column = array("i", range(floats.width))
        self._most_steps = min(_ENDLESS, 1000 + _STEPS_A_VARIABLE * (floats.width + floats.height))
        self._highs.setOptionValue("presolve", "off")
        self._highs.setOptionValue("primal_feasibility_tolerance", 1e-9)
        self._highs.setOptionValue("dual_feasibility_tolerance", 1e-9)
        self._status = ""
        self.cost = 0.0
        self.values, self.duals = zeros(floats.width), zeros(floats.height)
        self.ray = zeros(floats.height)
        self.steps = 0

    def _run(self, most_steps: int, seconds: float = _SLICE_SECONDS) -> str:
        highs = self._highs
        highs.setOptionValue("simplex_iteration_limit", max(0, most_steps))
        # Its clock adds up all runs.
        seconds = min(seconds, self._budget.seconds_left())
        highs.setOptionValue("time_limit", highs.getRunTime() + seconds)
        highs.run()
        self._status = str(highs.getModelStatus().name)
        self.steps += max(0, highs.getInfoValue("simplex_iteration_count")[1])
        self._budget.check()
        return self._status

    def _finish(self) -> str:
        seconds, most_steps = _SLICE_SECONDS, self.steps + self._most_steps
        while True:
            steps = self.steps
            if self._run(most_steps - steps, seconds) != "kTimeLimit":
                return self._status
            if self.steps == steps:  # a slice may be too short to factorise the basis
                seconds *= 2
                if seconds > _SLICE_SECONDS + len(self._floats.entries) / _ENTRIES_A_SECOND:
                    self._usable = False
                    return self._status

    def solve_once(self) -> Start:
        """Return the basis at which the program ends, with presolve's help."""
        self._highs.setOptionValue("presolve", "on")
        status = self._run(self._most_steps, _PRESOLVED_SECONDS)
        self._highs.setOptionValue("presolve", "off")
        if status != "kOptimal" and self._finish() == "kInfeasible":
            self._read_ray()
        return self.basis()

    def solve(self, lower: Doubles, upper: Doubles, cutoff: float) -> int:
        """Solve within these bounds, but stop if the cost passes `cutoff`."""
        if not self._usable:
            return FAILED
        highs = self._highs
        highs.changeColsBounds(len(lower), self._every_column, lower, upper)
        highs.setOptionValue("objective_bound", cutoff)
        status = self._finish()
        if status == "kInfeasible":
            return INFEASIBLE if self._read_ray() else FAILED
        if status not in ("kOptimal", "kObjectiveBound"):
            return FAILED
        solution = highs.getSolution()
        self.values, self.duals = array("d", solution.col_value), array("d", solution.row_dual)
        self.cost = highs.getObjectiveValue()
        fits = (len(self.values), len(self.duals)) == (self._floats.width, self._floats.height)
        return (OPTIMAL if status == "kOptimal" else CUT_OFF) if fits else FAILED

    def _read_ray(self) -> bool:
        _, found, ray = self._highs.getDualRay()
        if found and len(ray) == len(self.ray):
            self.ray = array("d", ray.tolist())
        return bool(found)

    def probe(self, column: int, lower: float, upper: float, most_steps: int) -> float:
        """Return about the cost with other bounds on one column, and leave all as it was."""
        highs = self._highs
        basis, (_, _, *before, _) = highs.getBasis(), highs.getCol(column)
        highs.changeColBounds(column, lower, upper)
        cost = inf if self._run(most_steps) == "kInfeasible" else highs.getObjectiveValue()
        highs.changeColBounds(column, *before)
        highs.setBasis(basis)
        return cost

    def basis(self) -> Start:
        basis = self._highs.getBasis()
        if not self._usable or not basis.valid:
            return Start()
        places = [place.value for place in (*basis.col_status, *basis.row_status)]
        return Start(places, self._suspect(places) if self._status == "kInfeasible" else -1)

    def _suspect(self, places: list[int]) -> int:
        """Return the one basic variable that the ray weighs."""
        floats = self._floats
        weights = zeros(floats.width) + self.ray
        for row, weight in enumerate(self.ray):
            if weight:
                for at in range(floats.starts[row], floats.starts[row + 1]):
                    weights[floats.columns[at]] += weight * floats.entries[at]
        pairs = enumerate(zip(places, weights, strict=False))
        return max(((abs(w), at) for at, (place, w) in pairs if place == BASIC), default=(0, -1))[1]

    def restart(self, wanted: Sequence[int]) -> None:
        from highspy import HighsBasis, HighsBasisStatus

        basis, kinds = HighsBasis(), [HighsBasisStatus(kind) for kind in range(5)]
        places = [kinds[place] for place in wanted]
        basis.col_status = places[: self._floats.width]
        basis.row_status = places[self._floats.width :]
        self._highs.setBasis(basis)

    def inverse_rows(self, columns: list[int]) -> list[Doubles]:
        """Return, for each of these that is basic, the rows' weights in its row of the tableau."""
        places = {column: at for at, column in enumerate(self._highs.getBasicVariables()[1])}
        rows = (self._highs.getBasisInverseRow(places[at])[1] for at in columns if at in places)
        return [array("d", row.tolist()) for row in rows]
