"""The tree against brute force, with honest guides and with liars. TREE_SEEDS=0:5000 tries more."""

import os
from array import array
from collections import Counter
from io import BytesIO, StringIO
from math import inf, nan
from random import Random

import pytest
from tree_models import objectives, optimum, tree_model

from unriddle import LimitError
from unriddle._base.limits import Budget
from unriddle.engines.linear import _deciding
from unriddle.engines.linear._lp import _highs, _relaxation, _solving
from unriddle.engines.linear._lp._simplex import Start
from unriddle.engines.linear._mip import _candidates, _root, _search, _tree
from unriddle.engines.linear._optimize import Interrupted, optimal_solutions, optimize
from unriddle.engines.linear._problem import Column, Problem, Row
from unriddle.engines.linear._verify import verify

SEEDS = range(*map(int, os.environ.get("TREE_SEEDS", "0:120").split(":")))


def check(seed, *, thorough):
    problem, points = tree_model(seed)
    found = objectives(problem, points)
    best, proof = optimum(problem, found), StringIO() if thorough else None
    # Without some of its rows, a model with free columns may need the lattice search to end.
    conflict = thorough and problem.columns[0].lower is not None
    outcome = optimize(problem, Budget(), conflict=conflict, certificate=proof)
    assert (outcome.status, outcome.objective) == ("optimal" if found else "infeasible", best), seed
    if found:
        assert found[tuple(outcome.values[:-1])] == best == outcome.bound
        assert problem.admits(outcome.values)
    if thorough:
        verdict = verify(problem, BytesIO(proof.getvalue().encode()), Budget())
        assert verdict[::2] == (outcome.status, best), (seed, verdict)
        listed = [tuple(each[:-1]) for each in optimal_solutions(problem, outcome, Budget())]
        assert sorted(listed) == sorted(point for point in found if found[point] == best), seed
    if conflict and not found:
        rows = [problem.rows[at] for at in outcome.conflict]
        assert not objectives(problem, points, rows), seed
        for at in range(len(rows)):
            assert objectives(problem, points, rows[:at] + rows[at + 1 :]), seed
    return outcome


def test_optima_conflicts_lists_and_certificates(monkeypatch):
    cuts, rounding_cut = [], _root._cuts.rounding_cut
    monkeypatch.setattr(
        _root._cuts, "rounding_cut", lambda *given: cuts.append(rounding_cut(*given)) or cuts[-1]
    )
    outcomes = [check(seed, thorough=True) for seed in SEEDS]
    assert min(Counter(each.status for each in outcomes).values()) > len(SEEDS) / 20
    assert sum(map(bool, cuts)) > len(SEEDS)


def test_without_kernels(monkeypatch):
    monkeypatch.setattr(_relaxation, "_tableau_kernel", None)
    monkeypatch.setattr(_search, "_box_kernel", None)
    monkeypatch.setattr(_root, "_separation_kernel", None)
    for seed in SEEDS[::4]:
        check(seed, thorough=False)


def liar(dice, lie):
    """Return a kind of HiGHS that tells this lie half of the time."""

    def spoil(numbers):
        wild = [0.0, 1.0, -1e-300, 1e18, 1e300, inf, -inf, nan]
        if dice.random() < 0.7:
            return array("d", [each * dice.choice([1, 1.001, -1, 3]) + 1e-9 for each in numbers])
        return array("d", [dice.choice([each, dice.choice(wild)]) for each in numbers])

    def lying(kind):
        return lie in (kind, "everything") and dice.random() < 0.5

    class Liar(_highs.Highs):
        def solve(self, lower, upper, cutoff):
            status = super().solve(lower, upper, cutoff)
            if lying("duals"):
                self.duals, self.ray = spoil(self.duals), spoil(self.ray)
            if lying("values"):
                self.values = spoil(self.values)
                (self.cost,) = spoil([self.cost])
            return dice.randrange(4) if lying("status") else status

        def probe(self, *given):
            return (
                dice.choice([inf, nan, -1e300, 0.0]) if lying("values") else super().probe(*given)
            )

        def inverse_rows(self, columns):
            return [spoil(row) if lying("duals") else row for row in super().inverse_rows(columns)]

        def basis(self):
            count = self._floats.width + self._floats.height
            if lying("basis"):
                return Start([dice.randrange(3) for _ in range(count)], dice.randint(0, count))
            return super().basis()

    return Liar


@pytest.mark.parametrize("lie", ["status", "duals", "values", "basis", "everything"])
@pytest.mark.parametrize("compiled_box", [True, False])
def test_a_lying_lp_solver_changes_no_answer(lie, compiled_box, monkeypatch):
    monkeypatch.setattr(_relaxation, "_tableau_kernel", None)
    if not compiled_box:
        monkeypatch.setattr(_search, "_box_kernel", None)
    for seed in SEEDS[compiled_box::10]:
        for module in _relaxation, _solving:
            monkeypatch.setattr(module, "Highs", liar(Random(seed), lie))
        check(seed, thorough=seed % 3 == 0)


def test_a_false_incumbent_is_not_believed(monkeypatch):
    dice, offered = Random(1), []

    def false(floats, hint, seconds, budget):
        wild = [-1, 0, 0, 1, 1, 0.5, 2, 1e9] + [nan, inf] * (dice.random() < 0.1)
        offered.append([float(dice.choice(wild)) for _ in range(floats.width)])
        return offered[-1]

    monkeypatch.setattr(_candidates, "candidate", false)
    monkeypatch.setattr(_deciding, "_FIRST_CONSULTATION_SECONDS", -1)
    for seed in SEEDS[::2]:
        check(seed, thorough=False)
    assert len(offered) > len(SEEDS) / 8


def test_a_true_incumbent_comes_from_the_child():
    problem, points = next(each for each in map(tree_model, range(99)) if objectives(*each))
    goal = _search.Improvement(_deciding.scale(problem, Budget()).program)
    _search.Search(goal.program, goal, Budget()).consult_highs(60)
    assert problem.objective(goal.best) == optimum(problem, objectives(problem, points))


class Impatient(Budget):
    def __init__(self, checks, stop):
        super().__init__()
        self.checks, self.stop = checks, stop

    def _require_time(self):
        self.checks -= 1
        if self.checks < 0:
            raise self.stop


@pytest.mark.parametrize("stop", [LimitError("stopped"), KeyboardInterrupt()])
def test_a_stopped_search_has_the_optimum_between_its_best_and_its_bound(stop):
    both = 0
    for seed in SEEDS[::4]:
        problem, points = tree_model(seed)
        best, sign = optimum(problem, objectives(problem, points)), -1 if problem.maximize else 1
        for checks in range(0, 200 if best is not None else 0, 9):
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
    """The tree gets its first turn from within the lattice search, and fails in it."""

    def step(tree):
        Budget(memory_limit=1).require_memory(2, "the tree")

    monkeypatch.setattr(_tree.Tree, "step", step)
    monkeypatch.setattr(_deciding.lattice, "prospects", lambda problem: "good")
    monkeypatch.setattr(_deciding, "_HEAD_START_SECONDS", -1)


def coins():
    columns = [Column(name, 0, None, True) for name in "xyz"]
    return Problem(columns, [Row("pay", {0: 7, 1: 11, 2: 13}, 100, 100)], {0: 1, 1: 1, 2: 1})


@pytest.mark.usefixtures("_tree_out_of_memory")
def test_the_lattice_search_goes_on_when_the_tree_is_out_of_memory():
    outcome = optimize(coins(), Budget())
    assert (outcome.status, outcome.objective) == ("optimal", 8)


@pytest.mark.usefixtures("_tree_out_of_memory")
def test_a_tree_that_failed_is_not_taken_to_have_ended(monkeypatch):
    def solve(problem, budget):
        budget.check()
        budget.require_memory(2**70, "the lattice")

    monkeypatch.setattr(_deciding.lattice, "solve", solve)
    with pytest.raises(LimitError, match="memory") as stop:
        optimize(coins(), Budget())
    assert stop.value.partial.status == "unknown"


def test_the_bound_counts_a_node_that_is_being_taken_from_the_heap(monkeypatch):
    """Ctrl-C may come between any two calls."""
    bounds, step, heappop = [], _tree.Tree.step, _tree.heappop

    def watched_step(tree):
        def watched_pop(heap):
            before, entry = tree.bound(), heappop(heap)
            bounds.append((before, tree.bound()))
            return entry

        monkeypatch.setattr(_tree, "heappop", watched_pop)
        step(tree)

    monkeypatch.setattr(_tree.Tree, "step", watched_step)
    monkeypatch.setattr(_tree, "_PLUNGE_SHARE", 0)
    for seed in SEEDS[::2]:
        check(seed, thorough=False)
    assert len(bounds) > 5
    assert all(before == after for before, after in bounds)


def test_a_model_on_which_highs_takes_no_step(monkeypatch):
    monkeypatch.setattr(_relaxation, "_tableau_kernel", None)
    monkeypatch.setattr(_highs.Highs, "_run", lambda *_: "kTimeLimit")
    problem = Problem([Column("x"), Column("y")], [Row("r", {0: 2, 1: 3}, 6, None)], {0: 1, 1: 1})
    assert optimize(problem, Budget()).objective == 2
