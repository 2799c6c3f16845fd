"""Prove that no solution exists, or none is better, by splits on thin integer forms.

An exact LP bounds a form from both sides, the bounds are rounded, and each layer between them is
refuted in turn. A region without solutions always has a form with few layers (Khinchin).

If the costs are on integers alone, a first split sets the cheaper points apart. If not, the region
is cut off at the optimum. That cutoff is no fact, so whatever would rest on it is turned round to
a bound on the cost.
"""

from fractions import Fraction
from math import ceil

from unriddle._base.limits import Budget
from unriddle.engines.linear._lattice._forms import branching, first_forms
from unriddle.engines.linear._lattice._polyhedron import Bound, Polyhedron, Premises, given
from unriddle.engines.linear._lattice._whole import primitive
from unriddle.engines.linear._problem import Number, Problem, Terms, dot
from unriddle.engines.linear._proof import Fact, Proof, combine, negated, split, unsplit

_Case = tuple[tuple[Fact, Fact], Fact]  # a split, and what holds below it


def prove(problem: Problem, values: list[Number] | None, proof: Proof, budget: Budget) -> Fact:
    """Return an absurd fact or, given optimal values, that `proof.costs` are never less."""
    region = Polyhedron(problem, budget, proof)
    if values is None:
        return _Prover(proof, None).settle(problem, region)
    if not proof.costs:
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
    def __init__(self, proof: Proof, cutoff: Fact | None) -> None:
        self._proof, self._cutoff = proof, cutoff

    def settle(self, problem: Problem, region: Polyhedron) -> Fact:
        if not region.feasible():
            return self._sum(region.reasons(region.contradiction()))
        return self._too_dear(region) or self._by_layers(region, first_forms(problem, region))

    def _too_dear(self, region: Polyhedron) -> Fact | None:
        cheapest = region.least(self._proof.costs) if self._cutoff else None
        if cheapest and self._cutoff and cheapest.value >= -self._cutoff.least:
            return self._sum(region.reasons(cheapest))
        return None

    def _by_layers(self, region: Polyhedron, forms: list[Terms]) -> Fact:
        choice = branching(region, forms) if forms else None
        if not (choice and choice.below and choice.above):
            raise AssertionError("there is a better solution")
        cases: list[_Case] = []
        lower = self._rounded(region, choice.below, cases)
        last = self._rounded(region, choice.above, cases)

        def layer(lower: Fact, upper: Fact) -> Fact:
            points = region.layer(lower, upper)
            return self._too_dear(points) or self._by_layers(points, choice.rest)

        for value in range(int(lower.least), -int(last.least)):
            below, above = split(choice.form, value)
            cases.append(((below, above), self._proof.write(layer(lower, below))))
            lower = above
        empty = lower.least > -last.least
        fact = combine([(1, lower), (1, last)]) if empty else layer(lower, last)
        for sides, settled in reversed(cases):
            fact = unsplit(sides, settled, fact)
        return self._proof.write(fact)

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
