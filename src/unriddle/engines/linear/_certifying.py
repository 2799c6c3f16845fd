"""Search a settled problem again, and this time write down every step.

The answer is known, so no step is spent on finding it, and none that is written is wasted.
"""

from tempfile import TemporaryFile
from typing import IO

from unriddle._base.limits import Budget
from unriddle.engines.linear._lattice import _models as lattice
from unriddle.engines.linear._lp._program import Program, scale
from unriddle.engines.linear._lp._solving import solve_linear
from unriddle.engines.linear._mip._box import Box
from unriddle.engines.linear._mip._goal import Improvement
from unriddle.engines.linear._mip._presolve import with_facts
from unriddle.engines.linear._mip._search import Search
from unriddle.engines.linear._problem import Number, Problem, magnitude
from unriddle.engines.linear._proof import Fact, Proof, combine, split, unsplit


def certify(
    problem: Problem, values: list[Number] | None, search: str, file: IO[str], budget: Budget
) -> None:
    """Write a proof that these values are optimal or, for None, that there are none."""
    with TemporaryFile("w+", encoding="ascii") as scratch:
        proof = Proof(problem, scratch, budget)
        if search == "lattice":
            fact = lattice.prove(problem, values, proof, budget)
        else:
            scaled = scale(problem, budget)
            program = with_facts(scaled.program, scaled.row_units, proof)
            if search == "simplex":
                fact = _by_duals(program, values is not None, budget)
            else:
                fact = _by_tree(program, values, proof, budget)
            fact = combine([(magnitude(scaled.cost_unit), fact)])
        proof.conclude(fact, values, file)


def _by_duals(program: Program, feasible: bool, budget: Budget) -> Fact:
    vertex = solve_linear(program, budget)
    return Box(program).dual_fact(program.costs if feasible else {}, vertex.duals, vertex.scale)


def _by_tree(program: Program, values: list[Number] | None, proof: Proof, budget: Budget) -> Fact:
    if values is not None and not program.costs:
        return combine([])
    if values is None:  # the relaxation's cost may fall without end
        program.costs = {}
    goal, cases = Improvement(program), None
    if values is not None:
        goal.offer(values)
        if program.has_whole_costs:  # a better solution would be better by a whole unit
            cases = split(dict(program.costs), int(goal.cost) - 1)
            goal.cutoff = cases[0]
    search, work = Search(program, goal, budget, proof), budget.work
    for _ in search.steps():
        budget.tick("writing the certificate", budget.work - work, None, "nodes")
    fact = search.result
    assert fact
    if not cases:
        return fact
    return unsplit(cases, combine([(1, fact), (1, cases[0])]) if fact.terms else fact, cases[1])
