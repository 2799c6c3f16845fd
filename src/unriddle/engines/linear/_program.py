"""The exact form for solving: a problem to be made least, in whole, coprime coefficients."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import gcd
from operator import itemgetter
from typing import Any

from unriddle._base.limits import Budget
from unriddle.engines.linear._problem import (
    Number,
    Problem,
    Row,
    Vector,
    changed,
    cleared,
    magnitude,
    simplest,
)
from unriddle.engines.linear._proof import Fact, Proof, combine

Form = dict[int, int]  # a whole coefficient by column
Side = Number | None


@dataclass(slots=True, eq=False)
class ScaledRow:
    """lower <= terms . x <= upper. While a proof is being written, each side has its fact."""

    terms: Form
    lower: Side
    upper: Side
    lower_fact: Fact | None = None
    upper_fact: Fact | None = None
    unit: Number = 1  # the problem's row is this one times the unit
    is_cut: bool = False  # it follows from the others, in integers

    def side(self, weight: Number | float) -> Side:
        """Return the side that bounds `weight` times the terms from below."""
        return self.lower if weight > 0 else self.upper

    def premise(self, weight: Number) -> tuple[Number, Fact]:
        """Return that side's fact, with the weight that it takes in a sum."""
        fact = self.lower_fact if weight > 0 else self.upper_fact
        assert fact
        return magnitude(weight), fact


@dataclass
class Program:
    """The problem's objective, less its constant and negated if it is a maximum, is its *cost*.

    That is `unit` * `costs` . x + `offset`. Columns keep their numbers through presolve.
    """

    costs: Form
    rows: list[ScaledRow]
    lower: list[Side]
    upper: list[Side]
    integer: list[bool]
    unit: Number = 1
    offset: Number = 0
    # In a proof: each bound's fact, by column and way, and that the cost is at least the above.
    facts: dict[tuple[int, int], Fact] | None = None
    cost_fact: Fact | None = None

    @property
    def has_whole_costs(self) -> bool:
        """Tell whether `costs` . x is whole for every solution."""
        return all(map(self.integer.__getitem__, self.costs))

    def columns_in_use(self) -> list[int]:
        used = set(self.costs)
        used.update(*(row.terms for row in self.rows))
        return sorted(used)

    def entries(self) -> int:
        return sum(len(row.terms) for row in self.rows)

    def implied(self, target: Form, premises: Iterable[tuple[Number, Fact]]) -> Fact:
        """Return the least that the target can be, by these facts and by the bounds."""
        facts, used = self.facts or {}, [(weight, fact) for weight, fact in premises if weight]
        rest: dict[int, Number] = dict(target)
        for weight, fact in used:
            for column, entry in fact.terms.items():
                rest[column] = rest.get(column, 0) - weight * entry
        used += [
            (magnitude(entry), facts[column, 1 if entry > 0 else -1])
            for column, entry in rest.items()
            if entry
        ]
        least = sum(weight * fact.least for weight, fact in used if fact.least)
        return Fact(dict(target), least, "lin", used)

    def dual_fact(self, costs: Form, duals: Vector) -> Fact:
        """Return the bound on some costs that the rows give, each times its dual."""
        scaled = self.implied(
            {column: duals.denominator * cost for column, cost in costs.items()},
            (self.rows[row].premise(dual) for row, dual in duals.numerators.items()),
        )
        share = ratio(1, duals.denominator)
        return Fact(dict(costs), scaled.least * share, "lin", [(share, scaled)])

    def as_cost(self, fact: Fact) -> Fact:
        """Turn a bound on `costs` . x into one on the cost."""
        return combine([(self.unit, fact)] + ([(1, self.cost_fact)] if self.cost_fact else []))


def scale(
    problem: Problem,
    budget: Budget,
    proof: Proof | None = None,
    earlier: tuple[Sequence[Row], Sequence[ScaledRow]] = ((), ()),
) -> Program:
    """Return the problem's program. Terms that were scaled `earlier` keep their form."""
    old, old_scaled = earlier
    known = {old[at].name: at for at in changed(old, problem.rows)}
    rows = [*old_scaled[: len(problem.rows)]]
    for at in changed(problem.rows, old):
        name, terms, low, high = problem.rows[at]
        if name in known and (old[was := known[name]].terms is terms or old[was].terms == terms):
            form, unit = old_scaled[was].terms, old_scaled[was].unit
        else:
            form, unit = primitive(terms, budget)
        rows[at : at + 1] = [ScaledRow(form, divided(low, unit), divided(high, unit), unit=unit)]
    costs, unit = primitive(problem.costs, budget)
    if problem.maximize:
        costs = {column: -cost for column, cost in costs.items()}
    lower, upper, integer = ([*map(itemgetter(part), problem.columns)] for part in (1, 2, 3))
    program = Program(costs, rows, lower, upper, integer, unit)
    if proof:
        for at, scaled in enumerate(rows):
            scaled.lower_fact = divided_fact(proof.row_lower.get(at), scaled.unit)
            scaled.upper_fact = divided_fact(proof.row_upper.get(at), scaled.unit)
        program.facts = {(at, 1): fact for at, fact in proof.lower.items()}
        program.facts |= {(at, -1): fact for at, fact in proof.upper.items()}
    return program


def primitive(terms: Mapping[int, Number], budget: Budget | None = None) -> tuple[Form, Number]:
    """Return whole, coprime coefficients, and the positive unit that they count.

    >>> primitive({0: Fraction(3, 2), 4: -6})
    ({0: 1, 4: -4}, Fraction(3, 2))
    """
    form, multiple = cleared(terms, budget)
    # The numerators have the same common divisor as the form, and may be far shorter.
    tops = form.values() if multiple == 1 else (each.numerator for each in terms.values())
    if (divisor := gcd(*tops) or 1) > 1:
        form = {column: entry // divisor for column, entry in form.items()}
    return form, ratio(divisor, multiple)


def ratio(above: Number, below: Number) -> Number:
    return above if below == 1 else simplest(Fraction(above, below))


def divided(side: Side, unit: Number) -> Side:
    return side and ratio(side, unit)


def divided_fact(fact: Fact | None, unit: Number) -> Fact | None:
    return fact if unit == 1 else fact and combine([(ratio(1, unit), fact)])


def weighted_sum(lines: Sequence[Any] | Mapping[int, Any], weights: Mapping[int, Any]) -> Form:
    """Return the sum of some sparse lines, each times its weight. Zeros may remain."""
    total: Form = {}
    for line, weight in weights.items():
        for place, entry in lines[line].items():
            total[place] = total.get(place, 0) + weight * entry
    return total


def transposed(lines: Iterable[Form], width: int) -> list[Form]:
    columns: list[Form] = [{} for _ in range(width)]
    for at, line in enumerate(lines):
        for column, entry in line.items():
            columns[column][at] = entry
    return columns


def least_sum(terms: Form, lower: list[Side], upper: list[Side], sign: int = 1) -> Side:
    """Return the least that `sign` times the terms can be within the bounds, if there is one."""
    sums: Form = {}  # by denominator, since adding fractions is slow
    for at, entry in terms.items():
        if side := (lower if entry * sign > 0 else upper)[at]:
            above, below = side.as_integer_ratio()
            sums[below] = sums.get(below, 0) + entry * above
        elif side is None and entry:
            return None
    return sum([ratio(sign * above, below) for below, above in sums.items()])
