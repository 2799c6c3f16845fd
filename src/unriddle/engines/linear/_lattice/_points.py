"""The integer solutions of equations: one point, plus the integer combinations of a basis."""

from collections.abc import Sequence
from math import gcd
from operator import mul
from typing import NamedTuple

from unriddle._base.limits import Budget
from unriddle.engines.linear._lattice._simplex import Tableau
from unriddle.engines.linear._results import Infeasible

Vector = list[int]


class Lattice(NamedTuple):
    origin: Vector
    basis: list[Vector]

    def point(self, coordinates: Sequence[int]) -> Vector:
        weights = (1, *coordinates)
        return [sum(map(mul, weights, each)) for each in zip(self.origin, *self.basis, strict=True)]

    def layer(self, value: int) -> "Lattice":
        """Return the points whose last coordinate is `value`."""
        return Lattice(_combine(1, self.origin, value, self.basis[-1]), self.basis[:-1])


def solve_equations(
    costs: Sequence[int], rows: Sequence[Sequence[int]], targets: Sequence[int], budget: Budget
) -> Tableau:
    """Return the rational solutions, with minus the cost as row 0, or raise Infeasible."""
    forms = [
        [constant, *(-entry for entry in row)]
        for constant, row in zip((0, *targets), (costs, *rows), strict=True)
    ]
    tableau = Tableau.start(forms, [-1] * len(forms), range(len(costs)), budget)
    for index in range(len(rows), 0, -1):  # each row's variable is its error, and must be zero
        row = tableau.rows[index]
        prices = tableau.rows[0]
        # A small pivot keeps the numbers short, and a cheap column spares simplex steps later.
        choices = [(abs(row[at]), -prices[at], at) for at in range(1, len(row)) if row[at]]
        if choices:
            column = min(choices)[2]
            tableau.pivot(index, column)
            tableau.drop_column(column)
        elif row[0]:
            raise Infeasible("rational")
        else:
            tableau.drop_row(index)
    return tableau


def no_solution(tableau: Tableau) -> Infeasible:
    """Return the error for equations that have rational solutions, but no natural one."""
    whole = _whole_choices(tableau, range(1, len(tableau.nonbasic)))
    return Infeasible("non-negative" if whole else "integer")


def integer_points(tableau: Tableau, columns: Sequence[int]) -> Lattice | None:
    """Return the integer points at which only these non-basic variables leave zero, or None.

    A point lists the value of each row and then of each of the columns.
    """
    choices = _whole_choices(tableau, columns)
    if choices is None:
        return None
    forms = [[row[column] for column in (0, *columns)] for row in tableau.rows]

    def extended(constant: int, choice: Vector) -> Vector:
        tableau.budget.check()
        values = [0] * len(forms)
        for place, weight in enumerate((constant, *choice)):
            if weight:
                values = [
                    sum_ + weight * form[place] for sum_, form in zip(values, forms, strict=True)
                ]
        return [
            value // scale for value, scale in zip(values, tableau.scales, strict=True)
        ] + choice

    return Lattice(extended(1, choices.origin), [extended(0, each) for each in choices.basis])


def _whole_choices(tableau: Tableau, columns: Sequence[int]) -> Lattice | None:
    """Return the values of these columns that make every row whole, or None.

    Each row is a congruence. The basis stays triangular, so that all but its diagonal can be kept
    modulo the determinant.
    """
    modulus, count = tableau.determinant, len(columns)
    tableau.budget.hold(8 * count**2, "the lattice's basis")
    origin, index = [0] * count, 1
    basis = [[0] * place + [1] + [0] * (count - 1 - place) for place in range(count)]
    for row, scale in zip(tableau.rows, tableau.scales, strict=True):
        if scale == 1:
            continue
        form = [row[column] for column in columns]
        # Modulo its scale, `carry` changes the row by `step`: the least that those so far can.
        carry, step = [0] * count, scale
        for place, vector in enumerate(basis if index < modulus else ()):  # or it is final
            if place % 16 == 0:
                tableau.budget.check()
            if change := sum(map(mul, form, vector)) % scale:
                common = gcd(step, change)
                period, share = step // common, change // common
                basis[place] = [each % modulus for each in _combine(period, vector, -share, carry)]
                basis[place][place] = period * vector[place]
                if period > 1:
                    inverse = pow(share, -1, period)
                    mixed = _combine(inverse, vector, (1 - inverse * share) // period, carry)
                    carry, step = [each % modulus for each in mixed], common
        index *= scale // step
        steps, rest = divmod((row[0] + sum(map(mul, form, origin))) % scale, step)
        if rest:
            return None
        if steps:
            origin = [each % modulus for each in _combine(1, origin, -steps, carry)]
    return Lattice(origin, basis)


def _combine(times: int, vector: Vector, other_times: int, other: Vector) -> Vector:
    return [times * a + other_times * b for a, b in zip(vector, other, strict=True)]
