"""A problem as the searches take it: to be made least, with whole, coprime coefficients."""

from dataclasses import dataclass
from fractions import Fraction
from math import gcd, lcm

from unriddle._base.limits import Budget
from unriddle.engines.linear._problem import Number, Problem, Terms, magnitude, simplest
from unriddle.engines.linear._proof import Fact

Form = dict[int, int]  # a whole coefficient by column
Side = Number | None


@dataclass(slots=True, eq=False)
class Constraint:
    """lower <= terms . x <= upper. While a proof is being written, each side has its fact."""

    terms: Form
    lower: Side
    upper: Side
    lower_fact: Fact | None = None
    upper_fact: Fact | None = None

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
    costs: Form
    rows: list[Constraint]
    lower: list[Side]
    upper: list[Side]
    integer: list[bool]
    facts: dict[tuple[int, int], Fact] | None = (
        None  # in a proof: by column, and 1 for its lower bound
    )

    @property
    def has_whole_costs(self) -> bool:
        """Tell whether every solution's cost is a whole number."""
        return all(self.integer[column] for column in self.costs)


@dataclass
class Scaled:
    """A problem's program, and what the problem's objective and rows are, in the program's."""

    program: Program
    cost_unit: Number  # negative if the problem is to be made greatest
    row_units: list[Number]


def scale(problem: Problem, budget: Budget) -> Scaled:
    rows: list[Constraint] = []
    units = []
    for _, terms, lower, upper in problem.rows:
        if len(rows) % 1024 == 0:
            budget.check()
        form, unit = primitive(terms)
        rows.append(Constraint(form, divided(lower, unit), divided(upper, unit)))
        units.append(unit)
    costs, unit = primitive(problem.costs)
    if problem.maximize:
        costs, unit = {column: -cost for column, cost in costs.items()}, -unit
    columns = problem.columns
    program = Program(
        costs,
        rows,
        [column.lower for column in columns],
        [column.upper for column in columns],
        [column.integer for column in columns],
    )
    return Scaled(program, unit, units)


def primitive(terms: Terms | Form) -> tuple[Form, Number]:
    """Return whole, coprime coefficients, and the positive unit that they count.

    >>> primitive({0: Fraction(3, 2), 4: -6})
    ({0: 1, 4: -4}, Fraction(3, 2))
    """
    ratios = [value.as_integer_ratio() for value in terms.values()]
    multiple = lcm(*{below for _, below in ratios})
    wholes = [above * (multiple // below) for above, below in ratios]
    divisor = gcd(*wholes) or 1
    if divisor > 1:
        wholes = [each // divisor for each in wholes]
    return dict(zip(terms, wholes, strict=True)), ratio(divisor, multiple)


def ratio(above: Number, below: Number) -> Number:
    return above if below == 1 else simplest(Fraction(above, below))


def divided(side: Side, unit: Number) -> Side:
    return side and ratio(side, unit)


def weighted_sum(rows: list[Constraint], weights: Form) -> Form:
    """Return the sum of the rows' terms, each times its weight. Zeros may remain."""
    total: Form = {}
    for row, weight in weights.items():
        for column, coefficient in rows[row].terms.items():
            total[column] = total.get(column, 0) + weight * coefficient
    return total
