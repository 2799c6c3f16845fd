"""Search any problem layer by layer, across thin integer forms, with an exact LP in each layer.

It ends even if the region does not. Forms that are bounded over it are fixed first, and have few
layers. Once none is left, the region holds balls of any size in the integer columns that are still
free, so layers far enough out hold solutions.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import count

from unriddle._base.limits import Budget
from unriddle.engines.linear._lattice._forms import branching, first_forms
from unriddle.engines.linear._lattice._polyhedron import Polyhedron, given
from unriddle.engines.linear._problem import Number, Outcome, Problem, Terms, dot
from unriddle.engines.linear._proof import negated


def every_point(problem: Problem, budget: Budget) -> Iterator[list[Number]]:
    """Yield each solution of a problem in integers, whose region is bounded."""
    return _solutions(problem, Polyhedron(problem, budget), None)


def minimise(problem: Problem, known: Outcome, budget: Budget) -> None:
    """Improve the values and the bound that are known, until they meet or there are no values."""
    whole, costs = Polyhedron(problem, budget), problem.costs
    if not whole.feasible():
        return
    relaxed = whole.least(costs)
    assert relaxed, "the cost must be bounded"
    known.bound = relaxed.value

    def improves(limit: Number | None) -> bool:
        region = whole.copy()
        if limit is not None:
            region.add(given(negated(costs), -limit))
        values = next(_solutions(problem, region, known.objective), None)
        if values is not None:
            known.values, known.objective = values, dot(costs, values)
        return values is not None

    # Halving the gap makes progress quick, and only asking for anything better can close it.
    while known.objective != known.bound and improves(known.objective):
        assert known.objective is not None
        middle = Fraction(known.bound + known.objective, 2)
        if not improves(middle):
            known.bound = middle


def _solutions(
    problem: Problem, region: Polyhedron, beaten: Number | None
) -> Iterator[list[Number]]:
    """Yield, for each choice of the integers, the cheapest solution if it is under `beaten`."""

    def search(region: Polyhedron, forms: list[Terms]) -> Iterator[list[Number]]:
        if beaten is not None or not forms:
            cheapest = region.least(problem.costs)
            if beaten is not None and cheapest and cheapest.value >= beaten:
                return
        if not forms:
            yield region.corner()
            return
        choice = branching(region, forms)
        for value in _values(*choice.ends()):
            layer = region.layer(given(choice.form, value), given(negated(choice.form), -value))
            yield from search(layer, choice.rest)

    if region.feasible():
        yield from search(region, first_forms(problem, region))


def _values(low: int | None, high: int | None) -> Iterator[int]:
    """Yield every value from the middle outwards or, if they have no end, ever farther ones."""
    if low is not None and high is not None:
        middle = (low + high) // 2
        return (middle + (at + 1) // 2 * (at % 2 * 2 - 1) for at in range(high - low + 1))
    start, direction = (low or 0, 1) if high is None else (high, -1)
    return (start + direction * (2**power - 1) for power in count())
