"""The one way to solve a linear program exactly.

1. The simplex method in doubles guesses a basis, and exact arithmetic usually confirms it.
2. If not, the program is moved to the basis's exact point and magnified, so that doubles see what
   is left to do (iterative refinement: Gleixner, Steffy and Wolter, 2016).
3. If that stalls, the simplex goes on in Decimals, with twice the digits each time.
"""

from collections.abc import Iterator
from itertools import count
from math import inf
from operator import is_
from typing import TYPE_CHECKING

from unriddle._base.limits import Budget
from unriddle._native import kernels
from unriddle.engines.linear._lp._floats import cost_exponent, rough, rough_sides
from unriddle.engines.linear._lp._vertex import (
    AT_LOWER,
    BASIC,
    ExactBasis,
    Guess,
    Matrix,
    Vertex,
    variable_bounds,
)
from unriddle.engines.linear._problem import Vector
from unriddle.engines.linear._program import Program, Side

if TYPE_CHECKING:
    from unriddle.engines.linear._lp import _simplex_kernel
else:
    _simplex_kernel = kernels.load_after(__package__, "_basis", "_simplex")

__all__ = ["OPTIMAL", "LinearProgram", "_simplex_kernel", "solve_linear"]

OPTIMAL, INFEASIBLE, UNBOUNDED, CUT_OFF, FAILED = range(5)

_STEPS_A_VARIABLE = 20
_MOST_REFINEMENTS = 60
_FIRST_DIGITS = 38  # which is two words of a Decimal
_LARGE = 1200  # rows, from which HiGHS's presolve repays the time that it takes to import
_LARGE_WITHOUT_KERNELS = 25
_ENTRY_BYTES = 200
_FARTHEST = 1e12  # a magnified bound beyond this is as good as none
_DEAREST = 1e6


class LinearProgram:
    """Solves one program after another, each from the last one's basis.

    Any bounds, costs, rows and columns may change between them. While the coefficients stay the
    same objects, the factors in doubles are kept too. Integrality is ignored.
    """

    def __init__(self) -> None:
        self._matrix, self.places = Matrix([], 0), b""
        self._simplex: _simplex_kernel.Simplex | None = None
        self._exponents: list[int] = []
        self._loaded: list[tuple[Side, Side, float] | None] = []
        self._budget = Budget()
        self._latest: bytearray | None = None
        self.work = 0

    def solve(self, program: Program, budget: Budget, start: bytes = b"") -> Vertex:
        """No lower bound may pass its upper one."""
        self._budget, self._latest = budget, None
        guess, met = self._first_guess(program, start), set[bytes]()
        precisions = (_FIRST_DIGITS << doublings for doublings in count())
        while True:
            budget.check()
            self.places = guess.places
            self.work += 300 * (program.entries() + 10 * len(guess.places) + 500)
            basis = ExactBasis(program, self._matrix, guess, budget)
            if vertex := basis.verdict():
                self.places = basis.places
                return vertex
            is_new = basis.places not in met and len(met) < _MOST_REFINEMENTS
            met.add(basis.places)
            if not (is_new and (refined := self._refined(basis))):
                from unriddle.engines.linear._lp._precise_simplex import solve_precisely

                digits, met = next(precisions), {*map(bytes, range(_MOST_REFINEMENTS))}
                self._latest = bytearray(basis.places)
                refined = solve_precisely(program, self._exponents, self._latest, digits, budget)
            guess = refined

    def estimates(self, program: Program, budget: Budget) -> Iterator[tuple[Vector, Vector]]:
        """After a solve was stopped, yield the points and duals of its last bases."""
        stopped_at = self._latest or (self._simplex and self._simplex.basis())
        for places in dict.fromkeys(map(bytes, filter(None, (stopped_at, self.places)))):
            if len(places) == len(program.lower) + len(program.rows) and self._is_loaded(program):
                basis = ExactBasis(program, self._matrix, Guess(places), budget)
                yield basis.point(), basis.duals()

    def _is_loaded(self, program: Program) -> bool:
        rows, old = program.rows, self._matrix
        same_size = (len(program.lower), len(rows)) == (old.width, len(old.rows))
        return same_size and all(map(is_, (row.terms for row in rows), old.rows))

    def _first_guess(self, program: Program, start: bytes) -> Guess:
        rows, width = [row.terms for row in program.rows], len(program.lower)
        is_first = not (start or self.places)
        if not self._is_loaded(program):
            self._load_matrix(Matrix(rows, width))
        self.places, simplex, exponents = start or self.places, self._simplex, self._exponents
        costs, unit = [0.0] * len(exponents), cost_exponent(program.costs, exponents)
        for at, cost in program.costs.items():
            costs[at] = rough(cost, 1, unit - exponents[at])
        variables = list(zip(*variable_bounds(program), costs, strict=True))
        if simplex:
            simplex.check = self._budget.check
            for at, (new, loaded) in enumerate(zip(variables, self._loaded, strict=True)):
                if new != loaded:
                    simplex.set_variable(at, *rough_sides(new[0], new[1], exponents[at]), new[2])
            self._loaded = list(variables)
        if is_first and len(rows) > (_LARGE if simplex else _LARGE_WITHOUT_KERNELS):
            from unriddle.engines.linear._lp._highs import highs_basis

            pairs = zip(variables, exponents, strict=True)
            floats = [(*rough_sides(low, high, unit), cost) for (low, high, cost), unit in pairs]
            self.places = highs_basis(rows, exponents, floats, self._budget) or self.places
        return self._in_doubles(self.places, 1e-7, 1e-10) or Guess(self.places)

    def _load_matrix(self, matrix: Matrix) -> None:
        """Keep the places of the columns by number, and of the rows by their terms or number."""
        old, rows, width = self._matrix, matrix.rows, matrix.width
        self._budget.hold(_ENTRY_BYTES * sum(map(len, rows)), "the linear program")
        sums = self.places[old.width :]
        if len(rows) < len(old.rows):
            places = dict(zip(map(id, old.rows), sums, strict=True))
            sums = bytes(places.get(id(row), BASIC) for row in rows)
        columns = self.places[: min(width, old.width)].ljust(width, bytes([AT_LOWER]))
        self._exponents = [0] * width
        self._exponents += [max(map(abs, row.values()), default=1).bit_length() for row in rows]
        if _simplex_kernel:
            self._simplex = _simplex_kernel.Simplex(width, rows, self._budget.check)
            self._exponents = self._simplex.units()
        self._matrix, self.places = matrix, columns + sums.ljust(len(rows), bytes([BASIC]))
        self._loaded = [None] * len(self.places)

    def _in_doubles(self, places: bytes, *tolerances: float) -> Guess | None:
        """Solve to each tolerance in turn, for as long as that succeeds."""
        if not (simplex := self._simplex):
            return None
        simplex.restart(places)
        guess, steps, work = None, 1000 + _STEPS_A_VARIABLE * len(places), simplex.work
        for tolerance in tolerances:
            simplex.primal_tolerance = simplex.dual_tolerance = tolerance
            status, steps = simplex.solve(steps), 100 + len(places) // 4
            suspect = {simplex.suspect: simplex.suspect_way}
            if status == OPTIMAL or (status != FAILED and not guess):
                rays = (suspect if status == each else None for each in (INFEASIBLE, UNBOUNDED))
                guess = Guess(simplex.basis(), *rays)
            if status != OPTIMAL:
                break
        self.work += simplex.work - work
        return guess

    def _refined(self, basis: ExactBasis) -> Guess | None:
        """Solve for the step from the exact point, with its largest errors magnified to 1."""
        if not (simplex := self._simplex):
            return None
        (values, denominator), (prices, _), exponents = basis.values, basis.prices, self._exponents
        gaps = (int(gap).bit_length() - exponents[at] for at, gap in basis.shortfalls.items())
        unit = max(gaps, default=denominator.bit_length())
        sizes = (each.bit_length() + exponents[at] for at, each in (basis.gains or prices).items())
        cost_unit = max(sizes, default=0)
        self._loaded = [None] * len(exponents)
        for at, exponent in enumerate(exponents):
            value, sides = values.get(at, 0), [-inf, inf]
            for high, side in enumerate((basis.lower[at], basis.upper[at])):
                if side is not None:
                    room = side.numerator * denominator - value * side.denominator
                    near = rough(room, side.denominator, unit + exponent)
                    sides[high] = near if abs(near) < _FARTHEST else sides[high]
            price = rough(prices.get(at, 0), 1, cost_unit - exponent)
            simplex.set_variable(at, sides[0], sides[1], max(-_DEAREST, min(price, _DEAREST)))
        return self._in_doubles(basis.places, 1e-7)


def solve_linear(program: Program, budget: Budget) -> Vertex:
    return LinearProgram().solve(program, budget)
