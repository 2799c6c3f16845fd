"""Find rows that cannot all hold, with none to spare: an irreducible infeasible set.

Each row is left out in turn. If the rest stay infeasible it is spare, and otherwise a solution of
the rest shows that it is needed. docs/guides/infeasible.md tells how that is made quick.
"""

from dataclasses import replace
from itertools import chain
from math import lcm

from unriddle._base.limits import Budget
from unriddle.engines.linear._lp._floats import rough_sides
from unriddle.engines.linear._lp._linear_program import (
    INFEASIBLE,
    OPTIMAL,
    LinearProgram,
    _simplex_kernel,
)
from unriddle.engines.linear._lp._vertex import BASIC, ExactBasis, Guess, Matrix, variable_bounds
from unriddle.engines.linear._problem import Outcome, Problem, Row, Vector, magnitude
from unriddle.engines.linear._program import ScaledRow, ratio, scale
from unriddle.engines.linear._solve._check import Checker
from unriddle.engines.linear._solve._solver import Solver

_TASK = "finding the conflict"
_SHORT_COLUMN = 8  # entries; a longer column links rows that have little to do with each other
_EFFORT_AN_ENTRY = 1000  # for each row that is tested
_UNCONFIRMED = 50  # rows that may be left out on the word of doubles, before an exact check


def narrow_conflict(problem: Problem, outcome: Outcome, budget: Budget) -> None:
    """Leave spare rows out of `outcome.conflict`, and keep `outcome.farkas` in step.

    It is a conflict throughout, so a limit loses only the promise that no row is spare.
    """
    plain = problem.relaxed()
    linear = Problem([column._replace(integer=False) for column in plain.columns], plain.rows)
    if outcome.conflict is None:
        outcome.conflict = list(range(len(problem.rows)))
        if (relaxed := Solver().solve(linear, budget)).status == "infeasible":
            outcome.conflict, outcome.farkas = relaxed.conflict, relaxed.farkas
    if outcome.farkas:
        needed: set[int] = set()
        places: dict[int, int] = {}
        while not needed.issuperset(outcome.conflict or ()):
            _Filter(linear, outcome, needed, places, budget).run()
    if not outcome.farkas or problem.is_discrete:
        _narrow_by_search(problem, outcome, budget)
    outcome.conflict_is_minimal = True


class _Filter:
    """Tests the rows of a linear conflict, from one basis to the next."""

    def __init__(
        self,
        problem: Problem,
        outcome: Outcome,
        needed: set[int],
        places: dict[int, int],
        budget: Budget,
    ) -> None:
        """`places` carries the last basis over, by column, and by the complement of a row."""
        self._outcome, self._needed, self._budget = outcome, needed, budget
        self._rows, self._height = outcome.conflict or [], len(problem.rows)
        columns, self._part = _part(problem, self._rows)
        self._program = program = scale(self._part, budget)
        self._whole, self._width = [*program.rows], len(columns)
        self._matrix = Matrix([row.terms for row in program.rows], self._width)
        self._keys, self._carried = columns + [~row for row in self._rows], places
        self._places = bytes(places.get(key, BASIC * (key < 0)) for key in self._keys)
        self._exact, self._simplex = LinearProgram(), None
        if _simplex_kernel:
            self._simplex = _simplex_kernel.Simplex(self._width, self._matrix.rows, budget.check)
            self._units = self._simplex.units()
            for at, sides in enumerate(zip(*variable_bounds(program), strict=True)):
                self._simplex.set_variable(at, *rough_sides(*sides, self._units[at]), 0.0)

    def run(self) -> None:
        """Go on until no row is untried, or so few are left that a smaller program pays."""
        rows, farkas = self._rows, self._outcome.farkas or []
        weights = [
            magnitude(farkas[row] * each.unit) for row, each in zip(rows, self._whole, strict=True)
        ]
        order = sorted(range(len(rows)), key=weights.__getitem__)
        kept, trusting, witness = set(order), True, None
        while untried := [at for at in order if at in kept and rows[at] not in self._needed]:
            spare, needed, waiting = set[int](), set[int](), set(untried)
            for at in filter(waiting.__contains__, untried):
                waiting.remove(at)
                self._budget.tick(_TASK, len(self._needed) + len(needed), None, "rows")
                if witness and witness.shows_needed(at):
                    needed.add(at)
                    continue
                self._keep(at, False)
                self._budget.effort += _EFFORT_AN_ENTRY * self._matrix.entries
                status = self._guess() if trusting else None
                found = self._witness(at) if status == OPTIMAL else None
                if found or (status != INFEASIBLE and not self._refutation()):
                    witness = found or self._witness(at)
                    needed.add(at)
                    self._keep(at, True)
                    needed.update(self._neighbours(at, witness, waiting) if witness else ())
                    continue
                spare.add(at)
                if len(spare) > _UNCONFIRMED or not trusting:
                    break
            if spare and not (ray := self._refutation()):  # doubles misled
                trusting, witness = False, None
                for at in spare:
                    self._keep(at, True)
                continue
            self._needed.update(rows[at] for at in needed)
            if spare and ray:
                self._record(ray)
                for at in kept - ray.keys():
                    self._keep(at, False)
                kept, trusting = set(ray), True
                if 3 * len(kept) < 2 * len(rows):
                    break
        self._carried.update(zip(self._keys, self._places, strict=True))

    def _neighbours(self, first: int, witness: "_Witness", waiting: set[int]) -> list[int]:
        """Take from `waiting` the rows that are linked to the first, and shown to be needed."""
        found, met, columns = [first], set[int](), self._matrix.columns
        for row in found:
            for column in (columns[at] for at in self._matrix.rows[row]):
                for at in column if len(column) <= _SHORT_COLUMN else ():
                    if at in waiting and at not in met:
                        met.add(at)
                        found += [at] * witness.shows_needed(at)
        waiting.difference_update(found)
        return found

    def _keep(self, at: int, is_kept: bool) -> None:
        row = self._whole[at] if is_kept else ScaledRow(self._whole[at].terms, None, None)
        self._program.rows[at], variable = row, self._width + at
        if self._simplex:
            sides = rough_sides(row.lower, row.upper, self._units[variable])
            self._simplex.set_variable(variable, *sides, 0.0)

    def _guess(self) -> int | None:
        if not (simplex := self._simplex):
            return None
        simplex.restart(self._places)
        status = simplex.solve(1000 + 20 * len(self._places))
        self._places = simplex.basis()
        return status

    def _witness(self, at: int) -> "_Witness | None":
        basis = _Witness(self._program, self._matrix, Guess(self._places), self._budget)
        return None if basis.shortfalls else basis.breaking(at, self._whole[at])

    def _refutation(self) -> dict[int, int] | None:
        vertex = self._exact.solve(self._program, self._budget, self._places)
        self._places = vertex.places
        return vertex.duals.numerators if vertex.status == "infeasible" else None

    def _record(self, ray: dict[int, int]) -> None:
        weights = {at: ratio(weight, self._whole[at].unit) for at, weight in ray.items()}
        Checker(self._part).require_contradiction(Vector(weights))
        farkas = {self._rows[at]: weight for at, weight in weights.items()}
        self._outcome.conflict = sorted(farkas)
        self._outcome.farkas = Vector(farkas).listed(self._height)


class _Witness(ExactBasis):
    """A point that breaks one row alone. Giving up another row often mends it, in a single step."""

    def breaking(self, broken: int, row: ScaledRow) -> "_Witness":
        width, rows = self._matrix.width, self._matrix.rows
        self.lower[width + broken], self.upper[width + broken] = row.lower, row.upper
        self._rooms: dict[int, tuple[int, int] | None] = {}
        self._broken, self._multiple = broken, 1
        self._loose = [
            at
            for at in range(len(rows))
            if self.places[width + at] == BASIC
            and (self.lower[width + at], self.upper[width + at]) != (None, None)
        ]
        return self

    def shows_needed(self, row: int) -> bool:
        width, rows, broken = self._matrix.width, self._matrix.rows, self._broken
        if self.places[width + row] == BASIC or self.places[width + broken] != BASIC:
            return False
        rates = self._rates(row)

        def rate_of(row: int) -> int:
            return sum(entry * rates[at] for at, entry in rows[row].items() if at in rates)

        rooms = [self._room(width + broken, rises) for rises in (False, True)]
        if not (own := rate_of(broken)) or not (past := [x for x in rooms if x and x[0] < 0]):
            return False
        # The step is `above` / `below`, and each variable must have room for its rate times that.
        above, below = -past[0][0], past[0][1] * abs(own)
        forwards, bits = (past[0] is rooms[0]) == (own > 0), above.bit_length() - below.bit_length()
        for at, rate in chain(rates.items(), ((width + at, rate_of(at)) for at in self._loose)):
            if rate and (room := self._room(at, (rate > 0) == forwards)):
                is_ample = (
                    bits + rate.bit_length() + room[1].bit_length() + 2 < room[0].bit_length()
                )
                if not (room[0] > 0 and is_ample) and abs(rate) * above * room[1] > room[0] * below:
                    return False
        return True

    def _rates(self, row: int) -> dict[int, int]:
        """Return some multiple of the columns' change as the row's sum rises."""
        rates, denominator = self._factors.solve({row: 1}, denominator=self._multiple)
        self._multiple = lcm(self._multiple, denominator, self.values[1])
        return rates

    def _room(self, variable: int, rises: bool) -> tuple[int, int] | None:
        """Return how far a variable can go, times the point's denominator, as a ratio."""
        if (key := variable if rises else ~variable) not in self._rooms:
            values, denominator = self.values
            self._rooms[key] = None
            if (side := (self.upper if rises else self.lower)[variable]) is not None:
                room = side.numerator * denominator - values.get(variable, 0) * side.denominator
                self._rooms[key] = room if rises else -room, side.denominator
        return self._rooms[key]


def _narrow_by_search(problem: Problem, outcome: Outcome, budget: Budget) -> None:
    """Leave out ever shorter runs of rows. Each test is a search, so few are made."""
    needed: list[int] = []
    conflict = outcome.conflict or []
    run = 1 if len(conflict) < len(problem.rows) else len(problem.rows) // 2
    while untried := [row for row in conflict if row not in needed]:
        budget.tick(_TASK, len(needed), None, "rows")
        run = max(1, min(run, len(untried) // 2))
        rest = sorted(needed + untried[run:])
        found = Solver().solve(_part(problem, rest)[1], budget)
        if found.status == "infeasible":
            conflict = rest if found.conflict is None else [rest[at] for at in found.conflict]
            outcome.conflict, outcome.farkas, run = conflict, None, 2 * run
        elif run > 1:
            run //= 2
        else:
            needed.append(untried[0])


def _part(problem: Problem, rows: list[int]) -> tuple[list[int], Problem]:
    """Return the columns that bear on these rows, and the problem of those alone."""
    kept = [problem.rows[row] for row in rows]
    if conditions := problem.conditions:
        names = {row.name for row in kept}
        switches = {name: each for name, each in conditions.switches.items() if name in names}
        part = Problem(problem.columns, kept, conditions=replace(conditions, switches=switches))
        return [*range(len(problem.columns))], part
    used = {column for row in kept for column in row.terms}
    columns = [
        at
        for at, (_, lower, upper, integer) in enumerate(problem.columns)
        if at in used
        or (lower is not None and upper is not None and (upper // 1 if integer else upper) < lower)
    ]
    place = {column: at for at, column in enumerate(columns)}
    return columns, Problem(
        [problem.columns[column] for column in columns],
        [
            Row(name, {place[column]: entry for column, entry in terms.items()}, lower, upper)
            for name, terms, lower, upper in kept
        ],
    )
