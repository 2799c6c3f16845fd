"""The real points that obey some facts, as an exact tableau that can say why a bound holds.

Each variable of the tableau is the slack of a fact, or one of the two parts of a free column.
"""

from copy import copy
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from unriddle._base.limits import Budget
from unriddle.engines.linear._lattice._simplex import Tableau
from unriddle.engines.linear._problem import Number, Problem, Terms, dot, simplest
from unriddle.engines.linear._proof import Fact, Proof, negated

Premises = list[tuple[Number, Fact]]


class Bound(NamedTuple):
    """terms . x >= value. The premises add up to that, but for a multiple of the equations."""

    terms: Terms
    value: Number
    premises: Premises


def given(terms: Terms, least: Number) -> Fact:
    return Fact(terms, least, "given")


class Polyhedron:
    """A problem's relaxation. After `add` or `fix`, call `feasible` before anything else."""

    def __init__(self, problem: Problem, budget: Budget, proof: Proof | None = None) -> None:
        """Given a proof, the premises of each bound are that proof's facts."""
        self._slacks: list[tuple[int, Fact | None]] = []  # by variable: a multiple of whose slack
        self.equations: list[tuple[Fact, Fact]] = []  # independent ones, as lower and upper
        self._bases: list[Number] = []
        self._parts: list[list[tuple[int, int]]] = []  # by column: variables, and their signs
        self.width = len(problem.columns)
        self.continuous = [at for at, each in enumerate(problem.columns) if not each.integer]
        ranges = []
        for at, (_, low, high, _) in enumerate(problem.columns):
            facts = (proof.lower.get(at), proof.upper.get(at)) if proof else None
            lower, upper = facts or _sides({at: 1}, low, high)
            signs = [1] if lower else [-1] if upper else [1, -1]
            self._bases.append((high or 0) if low is None else low)
            self._parts.append(list(enumerate(signs, len(self._slacks))))
            self._slacks += [(1, lower or upper)] * len(signs)
            if lower and upper:
                ranges.append((lower, upper))
        count = len(self._slacks)
        self.tableau = Tableau.start([[0] * (count + 1)], [-1], range(count), budget)
        for lower, upper in ranges:
            self._confine(None if lower.least + upper.least else lower, upper)
        for at, (_, terms, low, high) in enumerate(problem.rows):
            facts = (proof.row_lower.get(at), proof.row_upper.get(at)) if proof else None
            self._confine(*facts or _sides(terms, low, high))

    def _confine(self, lower: Fact | None, upper: Fact | None) -> None:
        if lower and upper and lower.least == -upper.least:
            self.fix(lower, upper)
        else:
            for fact in filter(None, (lower, upper)):
                self.add(fact)

    def copy(self) -> "Polyhedron":
        twin = copy(self)
        twin.tableau = self.tableau.copy()
        twin._slacks, twin.equations = self._slacks[:], self.equations[:]
        return twin

    def inequalities(self) -> list[Fact]:
        return [fact for _, fact in self._slacks if fact]

    def row(self, terms: Terms, least: Number = 0) -> tuple[int, list[int]]:
        """Return a scale, and the row of that times (terms . x - least), over the determinant."""
        tableau = self.tableau
        tableau.budget.check()
        constant = dot(terms, self._bases) - least
        scale = lcm(constant.denominator, *(weight.denominator for weight in terms.values()))
        weights = {
            variable: int(sign * scale * weight)
            for column, weight in terms.items()
            for variable, sign in self._parts[column]
        }
        row = [int(constant * scale), *(weights.get(each, 0) for each in tableau.nonbasic[1:])]
        row = [entry * tableau.determinant for entry in row]
        for index, variable in enumerate(tableau.basic):
            if weight := weights.get(variable):
                row = [a + weight * b for a, b in zip(row, tableau.row(index), strict=True)]
        return scale, row

    def add(self, fact: Fact) -> None:
        scale, row = self.row(fact.terms, fact.least)
        self.tableau.rows.append(row)
        self.tableau.scales.append(self.tableau.determinant)
        self.tableau.basic.append(len(self._slacks))
        self._slacks.append((scale, fact))

    def fix(self, lower: Fact, upper: Fact) -> None:
        """Add the two sides of an equation."""
        self.add(lower)
        if self.tableau.hold_at_zero(self.tableau.basic[-1]):
            self.equations.append((lower, upper))
        else:
            self.add(upper)

    def layer(self, lower: Fact, upper: Fact) -> "Polyhedron":
        """Return the points on an equation, which must have some."""
        layer = self.copy()
        layer.fix(lower, upper)
        layer.feasible()
        return layer

    def feasible(self) -> bool:
        self.tableau.rows[0] = [0] * len(self.tableau.nonbasic)
        return self.tableau.restore()

    def contradiction(self) -> Bound:
        """Return why it is not feasible: a bound above zero on no terms."""
        tableau = self.tableau
        index = next(at for at, row in enumerate(tableau.rows) if row[0] < 0 and max(row) <= 0)
        bound = self._bound({}, tableau.rows[index], tableau.scales[index])
        scale, fact = self._slacks[tableau.basic[index]]
        assert fact, "either part of a free column can always rise"
        bound.premises.append((scale, fact))
        return bound

    def least(self, terms: Terms) -> Bound | None:
        """Move to a corner where the terms are least. None if they fall without end."""
        tableau = self.tableau
        scale, tableau.rows[0] = self.row(negated(terms))
        tableau.scales[0] = tableau.determinant
        if not tableau.maximise():
            return None
        return self._bound(terms, tableau.rows[0], scale * tableau.scales[0])

    def _bound(self, terms: Terms, row: list[int], denominator: int) -> Bound:
        premises: Premises = []
        for entry, variable in zip(row[1:], self.tableau.nonbasic[1:], strict=True):
            scale, fact = self._slacks[variable]
            if entry and fact:
                premises.append((Fraction(-entry * scale, denominator), fact))
        return Bound(terms, simplest(Fraction(-row[0], denominator)), premises)

    def corner(self) -> list[Number]:
        scale = self.tableau.determinant
        values = self.tableau.values(len(self._slacks), scale)
        return [
            simplest(base + Fraction(sum(sign * values[each] for each, sign in parts), scale))
            for base, parts in zip(self._bases, self._parts, strict=True)
        ]

    def reasons(self, bound: Bound) -> Premises:
        """Return all the premises of a bound, with the equations that the tableau forgets."""
        if not self.equations:
            return bound.premises
        from flint import fmpq, fmpq_mat

        rest = dict(bound.terms)
        for weight, fact in bound.premises:
            for column, coefficient in fact.terms.items():
                rest[column] = rest.get(column, 0) - weight * coefficient
        forms = [*(lower.terms for lower, _ in self.equations), rest]
        system = fmpq_mat(len(self._bases), len(forms))
        for at, form in enumerate(forms):
            for column, weight in form.items():
                system[column, at] = fmpq(weight.numerator, weight.denominator)
        solved, _ = system.rref()
        premises = bound.premises[:]
        for at, sides in enumerate(self.equations):
            if share := solved[at, len(forms) - 1]:
                premises.append((Fraction(abs(int(share.p)), int(share.q)), sides[share < 0]))
        return premises


def _sides(
    terms: Terms, low: Number | None, high: Number | None
) -> tuple[Fact | None, Fact | None]:
    lower = None if low is None else given(terms, low)
    return lower, None if high is None else given(negated(terms), -high)
