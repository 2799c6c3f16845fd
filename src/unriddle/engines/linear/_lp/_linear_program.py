"""The one way to solve a linear program exactly.

1. The simplex method in doubles guesses a basis, and exact arithmetic usually confirms it.
2. If not, doubles go on in a program that is restated from the exact basis (`_refinement`).
3. Whenever that stalls, the simplex takes some steps in Decimals: more each time, in more digits.
"""

from collections.abc import Iterator
from functools import cache
from itertools import compress, count
from typing import TYPE_CHECKING

from unriddle._base.limits import Budget
from unriddle._native import kernels
from unriddle.engines.linear._lp._floats import cost_exponent, rough, rough_sides
from unriddle.engines.linear._lp._refinement import has_small_tableau, magnified, tableau
from unriddle.engines.linear._lp._vertex import (
    AT_LOWER,
    BASIC,
    ExactBasis,
    Guess,
    Matrix,
    SamePoint,
    Vertex,
    variable_bounds,
)
from unriddle.engines.linear._problem import Vector, changed
from unriddle.engines.linear._program import Form, Program, Side

if TYPE_CHECKING:
    from unriddle.engines.linear._lp import _simplex_kernel
else:
    _simplex_kernel = kernels.load_after(__package__, "_basis", "_simplex")

__all__ = ["OPTIMAL", "LinearProgram", "_simplex_kernel", "solve_linear"]

OPTIMAL, INFEASIBLE, UNBOUNDED, CUT_OFF, FAILED = range(5)

_STEPS_A_VARIABLE = 6
_TABLEAU_STEPS = 400
_FIRST_STEPS = 20
_MOST_REFINEMENTS = 400  # in a row
_FIRST_DIGITS = 38  # which is two words of a Decimal
_LARGE = 40_000_000  # rows times entries, from which HiGHS's presolve and sparse solves win
_LARGE_WITHOUT_KERNELS = 2_000
_ENTRY_BYTES = 200


class LinearProgram:
    """Solves one program after another, each from the last one's basis.

    Any bounds, costs, rows and columns may change between them. While the coefficients stay the
    same objects, the factors in doubles are kept too. Integrality is ignored.
    """

    def __init__(self) -> None:
        self._matrix, self.places = Matrix([], 0), b""
        self._simplex: _simplex_kernel.Simplex | None = None
        self._exponents: list[int] = []
        self._loaded: tuple[list[Side], list[Side], Form] = [], [], {}  # bounds, and costs
        self._optimum: ExactBasis | None = None  # the last one, while the coefficients stay
        self._refuted: tuple[object, Vertex] | None = None  # likewise, with its bounds
        self._budget = Budget()
        self._latest: bytearray | None = None
        self._is_ill_conditioned = False  # so much that doubles failed on the program itself
        self.work = 0

    def solve(self, program: Program, budget: Budget, start: bytes = b"") -> Vertex:
        """No lower bound may pass its upper one."""
        self._budget, self._latest = budget, None
        if (
            self._refuted
            and self._refuted[0] == variable_bounds(program)
            and self._is_loaded(program)
        ):
            return self._refuted[1]
        guess, met = self._first_guess(program, start), set[bytes]()
        digits, stalls, refinements = _FIRST_DIGITS, 0, 0
        while True:
            budget.check()
            self.places = guess.places
            self.work += 300 * (self._matrix.entries + 10 * len(guess.places) + 500)
            basis = (not met and self._at_same_point(program, guess)) or ExactBasis(
                program, self._matrix, guess, budget
            )
            if vertex := basis.verdict():
                self.places = basis.places
                self._optimum = basis if vertex.status == "optimal" else self._optimum
                is_refuted = vertex.status == "infeasible"
                self._refuted = ((basis.lower, basis.upper), vertex) if is_refuted else None
                return vertex
            is_new, refinements = basis.places not in met, refinements + 1
            met.add(basis.places)
            refined = self._refined(basis) if is_new and not self._is_ill_conditioned else None
            if is_new and (not refined or refined.places in met):
                refined = self._refined_by_tableau(basis)
            if not refined or refinements > _MOST_REFINEMENTS:
                from unriddle.engines.linear._lp._precise_simplex import solve_precisely

                self._latest, stalls, refinements = bytearray(basis.places), stalls + 1, 0
                steps = _FIRST_STEPS * stalls**2 * (1 if self._simplex else len(basis.places))
                refined = solve_precisely(
                    program, self._exponents, self._latest, digits, steps, budget
                )
                digits += digits if refined else _FIRST_DIGITS // 2
            guess = refined or Guess(bytes(self._latest or b""))

    def _at_same_point(self, program: Program, guess: Guess) -> ExactBasis | None:
        if not (self._optimum and self._simplex) or guess.short or guess.endless:
            return None
        priced = [*compress(count(), self._simplex.duals())]
        if 2 * len(priced) > len(program.rows):
            return None
        basis = SamePoint(program, self._matrix, guess, self._budget)
        return basis if basis.is_optimal(self._optimum, priced) else None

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
        return same_size and [row.terms for row in rows] == old.rows

    def _first_guess(self, program: Program, start: bytes) -> Guess:
        is_first = not (start or self.places)
        if not self._is_loaded(program):
            self._load_matrix(Matrix([row.terms for row in program.rows], len(program.lower)))
        self.places, simplex, exponents = start or self.places, self._simplex, self._exponents
        (lower, upper), rows = variable_bounds(program), self._matrix.rows
        unit = cost_exponent(program.costs, exponents)

        def in_doubles(at: int) -> tuple[float, float, float]:
            return rounded(lower[at], upper[at], program.costs.get(at, 0), exponents[at])

        @cache  # as most variables are alike
        def rounded(low: Side, high: Side, cost: int, exponent: int) -> tuple[float, float, float]:
            return *rough_sides(low, high, exponent), cost and rough(cost, 1, unit - exponent)

        if simplex:
            simplex.check = self._budget.check
            (old_lower, old_upper, old_costs), self._loaded = self._loaded, ([], [], {})
            stale = {*changed(lower, old_lower), *changed(upper, old_upper)}
            for at in (
                stale if old_costs == program.costs else stale.union(old_costs, program.costs)
            ):
                simplex.set_variable(at, *in_doubles(at))
            self._loaded = lower, upper, {**program.costs}
        if is_first and len(rows) * self._matrix.entries > (
            _LARGE if simplex else _LARGE_WITHOUT_KERNELS
        ):
            from unriddle.engines.linear._lp._highs import highs_basis

            floats = [*map(in_doubles, range(len(lower)))]
            self.places = highs_basis(rows, exponents, floats, self._budget) or self.places
        return self._in_doubles(self.places, 1e-7, 1e-10) or Guess(self.places)

    def _load_matrix(self, matrix: Matrix) -> None:
        """Keep the places of the columns by number, and of the rows by their terms or number."""
        old, rows, width = self._matrix, matrix.rows, matrix.width
        self._budget.hold(_ENTRY_BYTES * matrix.entries, "the linear program")
        sums = self.places[old.width :]
        if len(rows) < len(old.rows):
            places = dict(zip(map(id, old.rows), sums, strict=True))
            sums = bytes(places.get(id(row), BASIC) for row in rows)
        columns = self.places[: min(width, old.width)].ljust(width, bytes([AT_LOWER]))
        every = columns + sums.ljust(len(rows), bytes([BASIC]))
        simplex = None
        if _simplex_kernel:
            simplex = _simplex_kernel.Simplex(width, rows, self._budget.check)
            exponents = simplex.units()
        else:
            exponents = [0] * width
            exponents += [max(map(abs, row.values()), default=1).bit_length() for row in rows]
        self._loaded, self._optimum, self._refuted = ([], [], {}), None, None
        self._matrix, self.places, self._simplex, self._exponents = (
            matrix,
            every,
            simplex,
            exponents,
        )

    def _refined(self, basis: ExactBasis) -> Guess | None:
        if not (simplex := self._simplex):
            return None
        self._loaded = [], [], {}
        for at, variable in enumerate(magnified(basis, range(len(basis.places)), self._exponents)):
            simplex.set_variable(at, *variable)
        return self._in_doubles(basis.places, 1e-7, 1e-11)

    def _refined_by_tableau(self, basis: ExactBasis) -> Guess | None:
        if not (self._simplex and (found := tableau(self._matrix, basis.places, self._budget))):
            return None
        (order, rows), self._is_ill_conditioned = found, True
        simplex = _simplex_kernel.Simplex(self._matrix.width, rows, self._budget.check)
        for at, variable in enumerate(magnified(basis, order, simplex.units())):
            simplex.set_variable(at, *variable)
        simplex.restart(bytes(basis.places[at] for at in order))
        status, places = simplex.solve(_TABLEAU_STEPS), bytearray(basis.places)
        for at, place in zip(order, simplex.basis(), strict=True):
            places[at] = place
        self.work += simplex.work + 3000 * self._matrix.width * len(rows)
        return _guess(bytes(places), status, {order[simplex.suspect]: simplex.suspect_way})

    def _in_doubles(self, places: bytes, *tolerances: float) -> Guess | None:
        """Solve to each tolerance in turn, for as long as that succeeds."""
        if not (simplex := self._simplex):
            return None
        simplex.restart(places)
        guess, steps, work = None, 1000 + _STEPS_A_VARIABLE * len(places), simplex.work
        for tolerance in tolerances:
            simplex.primal_tolerance = simplex.dual_tolerance = tolerance
            status, steps = simplex.solve(steps), 100 + len(places) // 4
            if status == OPTIMAL or (status != FAILED and not guess):
                guess = _guess(simplex.basis(), status, {simplex.suspect: simplex.suspect_way})
            if status != OPTIMAL:
                break
        self.work += simplex.work - work
        self._is_ill_conditioned = not guess and has_small_tableau(self._matrix)
        return guess


def _guess(places: bytes, status: int, suspect: Form) -> Guess:
    return Guess(places, *(suspect if status == each else None for each in (INFEASIBLE, UNBOUNDED)))


def solve_linear(program: Program, budget: Budget) -> Vertex:
    return LinearProgram().solve(program, budget)
