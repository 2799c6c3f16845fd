"""Prove that no solution exists, or none is better, by splits on thin integer forms.

An exact LP bounds a form from both sides, the bounds are rounded, and each layer between them is
refuted in turn. A region without solutions always has a form with few layers (Khinchin).
With many forms left, the bounds come from `_safe_bounds` wherever it finds them.

If the costs are on integers alone, a first split sets the cheaper points apart. If not, the region
is cut off at the optimum. That cutoff is no fact, so whatever would rest on it is turned round to
a bound on the cost.
"""

from collections.abc import Callable
from fractions import Fraction
from math import ceil

from unriddle._base.limits import Budget
from unriddle.engines.linear._lattice._forms import Branching, branching, first_forms
from unriddle.engines.linear._lattice._polyhedron import Bound, Polyhedron, Premises, given
from unriddle.engines.linear._lattice._safe_bounds import SafeBounds, Sides, coordinates
from unriddle.engines.linear._lattice._whole import primitive
from unriddle.engines.linear._problem import Number, Problem, Terms, dot
from unriddle.engines.linear._proof import Fact, Proof, combine, negated, split, unsplit

_Case = tuple[tuple[Fact, Fact], Fact]  # a split, and what holds below it

_MANY_FORMS = 12  # with fewer, exact LPs cost less than changing coordinates
_MOST_LAYERS = 12
_BETTER = "there is a better solution"


def prove(problem: Problem, values: list[Number] | None, proof: Proof, budget: Budget) -> Fact:
    """Return an absurd fact or, given optimal values, that `proof.costs` are never less."""
    region = Polyhedron(problem, budget, proof)
    if values is None:
        return _Prover(proof, None).settle(problem, region)
    if not problem.costs:
        return combine([])
    if not all(problem.columns[column].integer for column in proof.costs):
        cutoff = given(negated(proof.costs), -dot(proof.costs, values))
        region.add(cutoff)
        return _Prover(proof, cutoff).settle(problem, region)
    form, unit = primitive(proof.costs)
    cases = split(form, int(dot(form, values)) - 1)
    region.add(cases[0])
    cheaper = _Prover(proof, None).settle(problem, region)
    return unsplit(cases, cheaper, combine([(unit, cases[1])]))


class _Prover:
    def __init__(self, proof: Proof, cutoff: Fact | None, *, floats: bool = True) -> None:
        self._proof, self._cutoff, self._floats = proof, cutoff, floats

    def settle(self, problem: Problem, region: Polyhedron, start: int = 0) -> Fact:
        """Begin with the integer parts of long rows, from `start` on, that have continuous slacks.

        Once those are fixed, the slacks and their cost no longer depend on the other forms.
        """
        if fact := self._empty(region):
            return fact
        for at, row in enumerate(problem.rows[start:], start):
            part = {key: each for key, each in row.terms.items() if problem.columns[key].integer}
            if _MANY_FORMS <= len(part) < len(row.terms):
                choice = branching(region, [primitive(part)[0]])
                low, high = choice.ends()
                if low is not None and high is not None and high - low < _MOST_LAYERS:
                    return self._by_row(problem, region, choice, at + 1)
        return self._by_layers(region, first_forms(problem, region))

    def _by_row(self, problem: Problem, region: Polyhedron, choice: Branching, start: int) -> Fact:
        cases: list[_Case] = []
        sides = self._sides(region, choice, cases)
        return self._each_layer(
            sides, lambda each: self.settle(problem, region.layer(*each), start), cases
        )

    def _empty(self, region: Polyhedron) -> Fact | None:
        if not region.feasible():
            return self._sum(region.reasons(region.contradiction()))
        cheapest = region.least(self._proof.costs) if self._cutoff else None
        if cheapest and self._cutoff and cheapest.value >= -self._cutoff.least:
            return self._sum(region.reasons(cheapest))
        return None

    def _within(self, region: Polyhedron, layers: list[Sides], forms: list[Terms]) -> Fact:
        """Settle the points that lie in all these layers."""
        points = region.copy()
        for sides in layers:
            points.fix(*sides)
        return self._empty(points) or self._by_layers(points, forms)

    def _by_layers(self, region: Polyhedron, forms: list[Terms]) -> Fact:
        if not forms:
            raise AssertionError(_BETTER)
        choice = branching(region, forms)
        cases: list[_Case] = []
        lower, upper = self._sides(region, choice, cases)
        branches = 0 < -upper.least - lower.least < _MOST_LAYERS
        bounds = None
        if self._floats and branches and len(forms) >= _MANY_FORMS:
            bounds = self._safe_bounds(region, choice, (lower, upper), cases)

        def layer(sides: Sides) -> Fact:
            if bounds:
                return self._by_floats(region, bounds, [sides])
            return self._within(region, [sides], choice.rest)

        return self._each_layer((lower, upper), layer, cases)

    def _each_layer(
        self, sides: Sides, settle: Callable[[Sides], Fact], cases: list[_Case]
    ) -> Fact:
        """Settle each whole value of a form, and then close the cases that are open."""
        lower, last = sides
        for value in range(int(lower.least), -int(last.least)):
            below, above = split(lower.terms, value)
            cases.append(((below, above), self._proof.write(settle((lower, below)))))
            lower = above
        empty = lower.least > -last.least
        fact = combine([(1, lower), (1, last)]) if empty else settle((lower, last))
        for assumed, settled in reversed(cases):
            fact = unsplit(assumed, settled, fact)
        return self._proof.write(fact)

    def _safe_bounds(
        self, region: Polyhedron, choice: Branching, first: Sides, cases: list[_Case]
    ) -> SafeBounds | None:
        found = coordinates(region, [choice.form, *choice.rest], self._cutoff)
        if not found:
            return None
        sides = [first]
        for form in choice.rest:
            other = branching(region, [form])
            if None in other.ends():
                return None
            sides.append(self._sides(region, other, cases))
        return SafeBounds(found, sides, region.tableau.budget)

    def _by_floats(self, region: Polyhedron, bounds: SafeBounds, layers: list[Sides]) -> Fact:
        """Do as `_within`, for layers of the first forms of `bounds`."""
        region.tableau.budget.check()
        depth, rest = len(layers), bounds.forms[len(layers) :]
        widest = bounds.sides[depth - 1]
        bounds.confine(depth - 1, layers[-1])
        lower = bounds.bound(depth, 1) if rest else None
        upper = bounds.bound(depth, -1) if lower else None
        if not (lower and upper):
            fact = _Prover(self._proof, self._cutoff, floats=False)._within(region, layers, rest)
        elif -upper.least - lower.least >= _MOST_LAYERS:  # the forms no longer fit
            fact = self._within(region, layers, rest)
        else:
            fact = self._each_layer(
                (lower, upper), lambda each: self._by_floats(region, bounds, [*layers, each]), []
            )
        bounds.confine(depth - 1, widest)
        return fact

    def _sides(self, region: Polyhedron, choice: Branching, cases: list[_Case]) -> Sides:
        _, below, above, _ = choice
        if not (below and above):
            raise AssertionError(_BETTER)
        return self._rounded(region, below, cases), self._rounded(region, above, cases)

    def _rounded(self, region: Polyhedron, bound: Bound, cases: list[_Case]) -> Fact:
        """Return the bound rounded up. If it rests on the cutoff, that takes another case."""
        premises = region.reasons(bound)
        if not bound.premises:  # a sum of equations is an equation, which viprchk will not round
            premises = [(1, Fact(bound.terms, bound.value, "lin", premises))]
        if all(fact is not self._cutoff for _, fact in premises):
            return Fact(bound.terms, ceil(bound.value), "rnd", premises)
        below, above = split(bound.terms, ceil(bound.value) - 1)
        cases.append(((below, above), self._sum([*premises, (1, below)])))
        return above

    def _sum(self, premises: Premises) -> Fact:
        """Add up the facts but the cutoff, which leaves an absurdity or a multiple of the costs."""
        total = combine(each for each in premises if each[1] is not self._cutoff)
        if not total.terms:
            return total
        column, weight = next(iter(total.terms.items()))
        return combine([(Fraction(self._proof.costs[column], weight), total)])
