"""The tree against brute force, with honest guides and with liars. TREE_SEEDS=0:5000 tries more."""

import os
from collections import Counter
from fractions import Fraction
from io import BytesIO, StringIO
from math import inf, nan
from random import Random
from types import SimpleNamespace

import pytest
from tree_models import objectives, optimum, tree_model

from unriddle import LimitError
from unriddle._base.limits import Budget
from unriddle.engines.linear._algebra import _exact_solve
from unriddle.engines.linear._analysis._optima import count_optimal, optimal_solutions
from unriddle.engines.linear._lattice import _models
from unriddle.engines.linear._lp import _linear_program
from unriddle.engines.linear._lp._vertex import Guess
from unriddle.engines.linear._mip import _compiled, _kernels, _search
from unriddle.engines.linear._optimize import Interrupted, Options, optimize
from unriddle.engines.linear._problem import Column, Problem, Row
from unriddle.engines.linear._verify import verify

SEEDS = range(*map(int, os.environ.get("TREE_SEEDS", "0:120").split(":")))


@pytest.fixture
def _tree_alone(monkeypatch):
    """As shipped, the lattice search would settle many of these small models first."""
    monkeypatch.setattr(_models, "suitability", lambda problem: "none")


def check(seed, *, thorough, start=None):
    problem, points = tree_model(seed)
    found = objectives(problem, points)
    best, proof = optimum(problem, found), StringIO() if thorough else None
    # Without some of its rows, a model with free columns may need the lattice search to end.
    conflict = thorough and problem.columns[0].lower is not None
    outcome = optimize(
        problem, Budget(), conflict=conflict, certificate=proof, options=Options(start)
    )
    assert (outcome.status, outcome.objective) == ("optimal" if found else "infeasible", best), seed
    if found:
        assert found[tuple(outcome.values[:-1])] == best == outcome.bound
        assert problem.admits(outcome.values)
    if thorough:
        verdict = verify(problem, BytesIO(proof.getvalue().encode()), Budget())
        assert verdict[::2] == (outcome.status, best), (seed, verdict)
        listed = [tuple(each[:-1]) for each in optimal_solutions(problem, outcome, Budget())]
        assert sorted(listed) == sorted(point for point in found if found[point] == best), seed
        assert not found or count_optimal(problem, outcome, Budget()) == len(listed), seed
    if conflict and not found:
        rows = [problem.rows[at] for at in outcome.conflict]
        assert not objectives(problem, points, rows), seed
        for at in range(len(rows)):
            assert objectives(problem, points, rows[:at] + rows[at + 1 :]), seed
    return outcome


def test_optima_conflicts_lists_and_certificates():
    outcomes = [check(seed, thorough=True) for seed in SEEDS]
    assert min(Counter(each.status for each in outcomes).values()) > len(SEEDS) / 20


@pytest.mark.usefixtures("_tree_alone")
def test_the_tree_alone_and_its_cuts(monkeypatch):
    cuts, kernel = [], _kernels._separation_kernel

    def separator(*given):
        true = kernel.Separator(*given)
        return SimpleNamespace(separate=lambda *most: cuts.append(true.separate(*most)) or cuts[-1])

    monkeypatch.setattr(_kernels, "_separation_kernel", SimpleNamespace(Separator=separator))
    for seed in SEEDS:
        check(seed, thorough=True)
    assert sum(cuts) > len(SEEDS)


@pytest.mark.usefixtures("_tree_alone")
def test_without_kernels(monkeypatch):
    monkeypatch.setattr(_exact_solve, "_lifting_kernel", None)
    monkeypatch.setattr(_linear_program, "_simplex_kernel", None)
    monkeypatch.setattr(_kernels, "_tree_kernel", None)
    for seed in SEEDS[::4]:
        check(seed, thorough=True)


def lie(monkeypatch, dice, kind):
    """Give the simplex in doubles another program than the true one, or spoil what it says.

    Its statuses, duals, rays, points and tableau then mislead the bounds, the cuts and the tree.
    """

    def spoiled(number):
        if dice.random() < 0.9:
            return number * dice.choice([1, 1, 1.001, -1, 3]) + 1e-9
        return dice.choice([0.0, 1.0, -1e-300, 1e18, 1e300, inf, -inf, nan])

    def simplex(width, rows, *rest):
        rows = [{at: x * dice.choice([1, 1, 1, 2, -1]) for at, x in row.items()} for row in rows]
        return kernel.Simplex(width, rows, *rest)

    def guess(lp, places, *tolerances):
        suspects = [{dice.randrange(len(places)): dice.choice([1, -1])} for _ in range(2)]
        return Guess(bytes(dice.randrange(3) for _ in places), *suspects)

    kernel, rough, sides = _kernels._simplex_kernel, _compiled.rough, _compiled.rough_sides
    for module, loader in (_compiled, _kernels), (_linear_program, _linear_program):
        if kind in ("matrix", "everything"):
            monkeypatch.setattr(loader, "_simplex_kernel", SimpleNamespace(Simplex=simplex))
        if kind in ("costs", "everything"):
            monkeypatch.setattr(module, "rough", lambda *given: spoiled(rough(*given)))
        if kind in ("bounds", "everything"):
            monkeypatch.setattr(module, "rough_sides", lambda *given: map(spoiled, sides(*given)))
    if kind == "basis":
        monkeypatch.setattr(_linear_program.LinearProgram, "_in_doubles", guess)


@pytest.mark.usefixtures("_tree_alone")
@pytest.mark.parametrize("kind", ["matrix", "costs", "bounds", "basis", "everything"])
def test_a_lying_lp_solver_changes_no_answer(kind, monkeypatch):
    for seed in SEEDS[::5]:
        with monkeypatch.context() as patch:
            lie(patch, Random(seed), kind)
            check(seed, thorough=seed % 3 == 0)


def test_a_false_incumbent_is_not_believed():
    dice = Random(1)
    for seed in SEEDS[::2]:
        start = [
            dice.choice([-1, 0, 0, 1, 1, Fraction(1, 2), 2]) for _ in tree_model(seed)[0].columns
        ]
        check(seed, thorough=False, start=start)


class Impatient(Budget):
    def __init__(self, checks, stop):
        super().__init__()
        self.checks, self.stop = checks, stop

    def _require_time(self):
        self.checks -= 1
        if self.checks < 0:
            raise self.stop


@pytest.mark.usefixtures("_tree_alone")
@pytest.mark.parametrize("stop", [LimitError("stopped"), KeyboardInterrupt()])
def test_a_stopped_search_has_the_optimum_between_its_best_and_its_bound(stop):
    both = 0
    for seed in SEEDS[::4]:
        problem, points = tree_model(seed)
        best, sign = optimum(problem, objectives(problem, points)), -1 if problem.maximize else 1
        for checks in range(0, 200 if best is not None else 0, 3):
            try:
                optimize(problem, Impatient(checks, stop))
                break
            except (LimitError, Interrupted) as error:
                known = error.partial
            assert known.status == "unknown"
            assert known.bound is None or sign * known.bound <= sign * best
            assert known.values is None or problem.admits(known.values)
            both += None not in (known.bound, known.values)
    assert both


@pytest.fixture
def _tree_out_of_memory(monkeypatch):
    """The tree gets the first turn, and fails in it."""

    def steps(tree):
        yield Budget(memory_limit=1).require_memory(2, "the tree")

    monkeypatch.setattr(_search.BranchAndCut, "steps", steps)
    monkeypatch.setattr(_models, "suitability", lambda problem: "fair")


def coins():
    columns = [Column(name, 0, None, True) for name in "xyz"]
    return Problem(columns, [Row("pay", {0: 7, 1: 11, 2: 13}, 100, 100)], {0: 1, 1: 1, 2: 1})


@pytest.mark.usefixtures("_tree_out_of_memory")
def test_the_lattice_search_goes_on_when_the_tree_is_out_of_memory():
    outcome = optimize(coins(), Budget())
    assert (outcome.status, outcome.objective) == ("optimal", 8)


@pytest.mark.usefixtures("_tree_out_of_memory")
def test_a_tree_that_failed_is_not_taken_to_have_ended(monkeypatch):
    def run(search, budget):
        budget.check()
        budget.require_memory(2**70, "the lattice")

    monkeypatch.setattr(_models.LatticeSearch, "run", run)
    with pytest.raises(LimitError, match="memory") as stop:
        optimize(coins(), Budget())
    assert stop.value.partial.status == "unknown"
