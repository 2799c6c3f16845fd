"""The models that a problem's rounded numbers allow.

A point meets `a . x <= b` for some numbers within their radii just if
`a . x - radii . |x| <= b + radius` (Oettli and Prager, 1964). With the signs of x, that is a row.
"""

from collections import defaultdict
from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from unriddle.engines.linear._floats import RadiusOf, centre
from unriddle.engines.linear._problem import (
    Column,
    Number,
    Outcome,
    Problem,
    Row,
    Terms,
    dot,
    magnitude,
    replaced,
    simplest,
)

Pair = tuple[Number, Number]


@dataclass
class Radii:
    """How far each rounded number of a problem may be from the one meant. The rest are left out."""

    terms: dict[int, Terms] = field(default_factory=dict)  # by row
    sides: dict[int, Pair] = field(default_factory=dict)
    bounds: dict[int, Pair] = field(default_factory=dict)
    costs: Terms = field(default_factory=dict)

    @classmethod
    def of(cls, problem: Problem, radius: RadiusOf, plain: Problem | None = None) -> "Radii":
        """What the problem shares with one that is known to be `plain` is not read again."""

        def of_terms(terms: Terms) -> Terms:
            return {at: r for at, n in terms.items() if type(n) is not int and (r := radius(n))}

        def of_limits(lower: Number | None, upper: Number | None) -> Pair:
            return 0 if lower is None else radius(lower), 0 if upper is None else radius(upper)

        plain = plain or Problem()
        rows = [(at, problem.rows[at]) for at in replaced(problem.rows, plain.rows)]
        columns = [(at, problem.columns[at]) for at in replaced(problem.columns, plain.columns)]
        return cls(
            {at: found for at, row in rows if (found := of_terms(row.terms))},
            {at: pair for at, row in rows if any(pair := of_limits(*row[2:]))},
            {at: pair for at, each in columns if any(pair := of_limits(*each[1:3]))},
            of_terms(problem.costs),
        )

    @property
    def constrain(self) -> bool:
        """Whether any bears on which points are solutions."""
        return bool(self.terms or self.sides or self.bounds)

    def only(self, rows: Container[int], columns: Container[int]) -> "Radii":
        return Radii(
            {at: each for at, each in self.terms.items() if at in rows},
            {at: each for at, each in self.sides.items() if at in rows},
            {at: each for at, each in self.bounds.items() if at in columns},
        )


def centred(problem: Problem, radii: Radii) -> Problem:
    """Return the problem in plain numbers, as the solver and the writers take it."""

    def plain(terms: Terms) -> Terms:
        return {at: n if type(n) is int else centre(n) for at, n in terms.items()}

    def limits(*pair: Number | None) -> list[Number | None]:
        return [None if each is None else centre(each) for each in pair]

    columns, rows = [*problem.columns], [*problem.rows]
    for at in radii.bounds:
        lower, upper = limits(*columns[at][1:3])
        columns[at] = columns[at]._replace(lower=lower, upper=upper)
    for at in radii.terms.keys() | radii.sides.keys():
        rows[at] = Row(rows[at].name, plain(rows[at].terms), *limits(*rows[at][2:]))
    costs, constant = plain(problem.costs), centre(problem.constant)
    return replace(problem, columns=columns, rows=rows, costs=costs, constant=constant)


def with_integers_fixed(problem: Problem, values: Mapping[int, Number]) -> Problem:
    """Return what is left when those of these columns that are integers have these values."""
    columns = [*problem.columns]
    for at, value in values.items():
        name, lower, upper, integer = columns[at]
        if integer:  # a value out of bounds leaves the column empty
            lower = value if lower is None else max(lower, value)
            upper = value if upper is None else min(upper, value)
            columns[at] = Column(name, lower, upper)
    return replace(problem, columns=columns)


def sign(column: Column) -> int:
    """Return the sign that a column's bounds give it, or 0 if it can have either."""
    if column.lower is not None and column.lower >= 0:
        return 1
    return -1 if column.upper is not None and column.upper <= 0 else 0


class Variant(NamedTuple):
    """A problem made from another, whose columns and rows come first in it."""

    problem: Problem
    halves: tuple[int, ...] = ()  # for each row that follows, the row whose upper side it holds
    penalties: Mapping[int, Number] = {}
    shifts: Mapping[int, Number] = {}  # by row: the most that `cancelling` moved a coefficient


def eased(
    problem: Problem, radii: Radii, signs: Mapping[int, int], sizes: Mapping[int, Number]
) -> Variant:
    """Let each rounded number be any within its radius.

    |x| is taken to be `sizes[x]` if that is given, and otherwise `signs[x] * x`, which is no more.
    """
    columns, rows, halves = [*problem.columns], [*problem.rows], []
    switches = {**problem.conditions.switches}
    for at, (below, above) in radii.bounds.items():
        name, lower, upper, integer = columns[at]
        columns[at] = Column(name, _moved(lower, -below), _moved(upper, above), integer)
    for at in sorted(radii.terms.keys() | radii.sides.keys()):
        name, terms, lower, upper = rows[at]
        spread, (below, above) = radii.terms.get(at, {}), radii.sides.get(at, (0, 0))
        room = sum(each * sizes[column] for column, each in spread.items() if column in sizes)
        lower, upper = _moved(lower, -below - room), _moved(upper, above + room)
        tilt = {c: each * signs[c] for c, each in spread.items() if c not in sizes and signs[c]}
        if not tilt:
            rows[at] = Row(name, terms, lower, upper)
        elif lower is None:
            rows[at] = Row(name, _added(terms, tilt, -1), None, upper)
        else:
            rows[at] = Row(name, _added(terms, tilt, 1), lower, None)
            if upper is not None:
                rows.append(Row(f"{name}#upper", _added(terms, tilt, -1), None, upper))
                halves.append(at)
                if name in switches:
                    switches[rows[-1].name] = switches[name]
    altered = replace(problem, columns=columns, rows=rows)
    altered.conditions = replace(problem.conditions, switches=switches)
    return Variant(altered, tuple(halves))


def penalised(variant: Variant, penalties: Terms) -> Variant:
    """Make the objective worse by `penalties . |x|`."""
    problem = variant.problem
    columns, rows, charges = [*problem.columns], [*problem.rows], {}
    for at, penalty in penalties.items():
        if way := sign(columns[at]):
            charges[at] = way * penalty
            continue
        name, size = f"{columns[at].name}#size", len(columns)
        columns.append(Column(name))
        rows += [Row(f"{name}{way:+}", {size: 1, at: way}, 0, None) for way in (1, -1)]
        charges[size] = penalty
    costs = _added(problem.costs, charges, -1 if problem.maximize else 1)
    altered = replace(problem, columns=columns, rows=rows, costs=costs)
    return Variant(altered, variant.halves, penalties)


def cancelling(problem: Problem, radii: Radii, weights: list[Number]) -> Variant:
    """Move coefficients within their radii, so that this sum of the rows cancels where it can."""
    totals: Terms = defaultdict(int)
    rooms: Terms = defaultdict(int)
    for at, (row, weight) in enumerate(zip(problem.rows, weights, strict=True)):
        for column, entry in row.terms.items() if weight else ():
            totals[column] += weight * entry
            rooms[column] += magnitude(weight) * radii.terms.get(at, {}).get(column, 0)
    shares = {c: Fraction(n, rooms[c]) for c, n in totals.items() if 0 < magnitude(n) <= rooms[c]}
    rows, shifts = [*problem.rows], {}
    for at, spread in radii.terms.items():
        if weights[at] and (moves := {c: r * shares[c] for c, r in spread.items() if c in shares}):
            terms = _added(rows[at].terms, moves, -1 if weights[at] > 0 else 1)
            rows[at], shifts[at] = (
                rows[at]._replace(terms=terms),
                max(map(magnitude, moves.values())),
            )
    return Variant(replace(problem, rows=rows), shifts=shifts)


def _moved(limit: Number | None, step: Number) -> Number | None:
    return None if limit is None else simplest(limit + step)


def _added(terms: Terms, more: Mapping[int, Number], way: int) -> Terms:
    total = terms | {at: simplest(terms.get(at, 0) + way * each) for at, each in more.items()}
    return {at: weight for at, weight in total.items() if weight}


@dataclass
class Answer:
    """What is proved about a variant of a problem, which may be the problem itself."""

    problem: Problem
    variant: Variant
    proved: Outcome

    @classmethod
    def plain(cls, problem: Problem, outcome: Outcome) -> "Answer":
        return cls(problem, Variant(problem), outcome)

    @property
    def is_eased(self) -> bool:
        return self.variant.problem is not self.problem

    @cached_property
    def outcome(self) -> Outcome:
        """The same, in the problem's own rows, columns and costs."""
        proved, width, height = self.proved, len(self.problem.columns), len(self.problem.rows)
        if not self.is_eased:
            return proved
        outcome = replace(
            proved,
            values=proved.values and proved.values[:width],
            direction=proved.direction and proved.direction[:width],
            reduced_costs=proved.reduced_costs and proved.reduced_costs[:width],
        )
        origins = [*range(height), *self.variant.halves]
        if proved.duals is not None:
            outcome.duals = [0] * height
            for row, dual in zip(origins, proved.duals, strict=False):
                outcome.duals[row] += dual
        if proved.farkas is not None:
            outcome.farkas = [0] * height
            for row, weight in zip(origins, proved.farkas, strict=False):
                outcome.farkas[row] += weight
        if proved.basis and len(proved.basis) != width + height:
            outcome.basis = None
        if proved.conflict is not None:
            outcome.conflict = sorted({origins[at] for at in proved.conflict if at < len(origins)})
        if self.variant.penalties and outcome.values and outcome.objective is not None:
            outcome.objective = self.problem.objective(outcome.values)
            outcome.bound = outcome.objective if outcome.status == "optimal" else None
        return outcome

    @cached_property
    def eased_rows(self) -> Terms:
        """By how much the solution, or a unit step along the direction, passes each row's side."""
        values, step = self.outcome.values, self.outcome.direction
        if not self.is_eased or values is None:
            return dict(self.variant.shifts)
        found, step = {}, step and unit_step(step)
        for at, (row, solved) in enumerate(
            zip(self.problem.rows, self.variant.problem.rows, strict=False)
        ):
            if row is not solved and self.problem.conditions.applies(row, values):
                _, terms, lower, upper = row
                excess = _excess(dot(terms, values), lower, upper)
                if step:
                    ends = (None if side is None else 0 for side in (lower, upper))
                    excess = max(excess, _excess(dot(terms, step), *ends))
                if excess:
                    found[at] = excess
        return found

    @cached_property
    def eased_bounds(self) -> Terms:
        values = self.outcome.values
        if not self.is_eased or values is None:
            return {}
        columns = self.problem.decided(values).columns
        moved = replaced(columns, self.variant.problem.columns)
        return {at: by for at in moved if (by := _excess(values[at], *columns[at][1:3]))}


def unit_step(direction: list[Number]) -> list[Number]:
    """Scale a direction so that its greatest entry is 1 in size."""
    longest = max(map(magnitude, direction))
    return [Fraction(each) / longest for each in direction]


def _excess(value: Number, lower: Number | None, upper: Number | None) -> Number:
    below, above = 0 if lower is None else lower - value, 0 if upper is None else value - upper
    return simplest(max(below, above, 0))
