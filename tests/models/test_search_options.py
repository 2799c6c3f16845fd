"""A start, a gap and a node limit, in `Model` and the command."""

import json
import math
from fractions import Fraction
from itertools import pairwise
from random import Random

import pytest

from unriddle import InputError, LimitError
from unriddle._base.errors import UnriddleWarning
from unriddle._cli import main
from unriddle.engines.linear import Model, _optimize
from unriddle.engines.linear._mip import _search


def knapsack(scale=1):
    """Five knapsacks at once, which no search settles at its root."""
    dice, model = Random(3), Model()
    xs = [model.binary(f"x{at}", cost=dice.randint(500, 999)) for at in range(36)]
    for _ in range(5):
        weights = [x.cost + dice.randint(-300, 300) for x in xs]
        model.add(sum(scale * w * x for w, x in zip(weights, xs, strict=True)) <= scale * 13_000.5)
    model.set_objective(model.objective, maximize=True)
    return model


@pytest.fixture(scope="module")
def best():
    return knapsack().optimize()


@pytest.mark.parametrize("scale", [1, math.pi])
@pytest.mark.parametrize("gap", [0.05, "5%", Fraction(1, 20)])
def test_a_stop_at_a_gap_is_no_optimum(best, scale, gap):
    near = knapsack(scale).optimize(gap=gap)
    assert (near.status, near.eased) == ("unknown", None)
    assert near.objective <= best.objective <= near.bound <= near.objective * Fraction(105, 100)
    assert near.objective < near.bound


def test_a_gap_gives_no_certificate(tmp_path):
    with pytest.warns(UnriddleWarning, match="no certificate"):
        knapsack().optimize(gap=0.05, certificate=tmp_path / "proof")
    assert not [*tmp_path.iterdir()]


def test_a_gap_still_allows_for_rounding():
    model = Model()
    n = model.integer()
    model.add(math.sqrt(2) * n <= math.sqrt(98))
    assert model.maximize(n, gap=0.01)[n] == 7


@pytest.mark.parametrize("scale", [1, math.pi])
@pytest.mark.parametrize("limit", [0, 1, 20])
def test_a_node_limit_keeps_the_start(best, scale, limit):
    with pytest.raises(LimitError, match=f"limit of {limit} node") as stop:
        knapsack(scale).optimize(start=best, node_limit=limit)
    known = stop.value.partial
    assert (known.status, known.objective) == ("unknown", best.objective)


def test_a_start_is_rounded_and_completed(best):
    model = knapsack()
    model.add(3 * model.real("third") == 1)
    start = {model.variables[name]: value + 1e-7 for name, value in [*best.values.items()][5:]}
    with pytest.raises(LimitError) as stop:
        model.optimize(start=start | {"third": 0.333333}, node_limit=0)
    assert stop.value.partial.objective == best.objective
    assert stop.value.partial["third"] == Fraction(1, 3)


def test_a_start_that_is_no_solution_changes_no_answer(best):
    with pytest.warns(UnriddleWarning, match="the start is ignored"):
        assert knapsack().optimize(start=dict.fromkeys(best.values, 1)).objective == best.objective


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"gap": -1}, "gap must be a share"),
        ({"gap": math.nan}, "gap must be a share"),
        ({"node_limit": 1.5}, "node_limit must be a whole number"),
        ({"workers": 0}, "workers must be a whole number from 1"),
        ({"scheduler": "nowhere"}, "scheduler must be an address"),
        ({"start": {"y": 1}}, "'y' is not a variable"),
        ({"start": [1]}, "start must be a result, or a dict"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(InputError, match=message):
        knapsack().maximize(**settings)


def test_the_command(best, tmp_path, capsys):
    knapsack().write(path := tmp_path / "model.lp")

    def run(*words):
        status, (output, errors) = main(["optimize", str(path), *words]), capsys.readouterr()
        return status, output and json.loads(output), errors

    status, near, errors = run("--json", "--gap", "5%", "--certificate", str(tmp_path / "proof"))
    assert (status, near["status"], [*tmp_path.iterdir()]) == (0, "unknown", [path])
    assert Fraction(near["objective"]) <= best.objective <= Fraction(near["bound"])
    assert "no optimum is proved, so no certificate" in errors
    status, stopped, errors = run("--json", "--node-limit", "5")
    assert (status, stopped["status"]) == (3, "unknown")
    assert stopped["nodes"] <= 5
    assert "raise it with --node-limit" in errors
    assert run("--gap", "1%", "--count")[0] == run("--gap", "wide")[0] == 2


def test_workers_and_a_scheduler_reach_the_solver(tmp_path, monkeypatch):
    def heard(*arguments, options, whole=_optimize.optimize, **rest):
        asked.append((options.workers, options.scheduler))
        return whole(*arguments, **rest)

    asked, model = [], Model()
    monkeypatch.setattr(_optimize, "optimize", heard)
    model.minimize(model.integer())
    model.optimize(workers=3, scheduler="tcp://127.0.0.1:1")
    model.write(path := tmp_path / "model.lp")
    main(["optimize", str(path), "--workers", "2", "--scheduler", "127.0.0.1:1"])
    assert asked == [(1, None), (3, "tcp://127.0.0.1:1"), (2, "127.0.0.1:1")]


def test_the_node_limit_holds_in_the_exact_tree_that_takes_over(monkeypatch):
    def tree(search, kernel, free):
        search.is_paused = False
        yield
        raise OverflowError

    monkeypatch.setattr(_search.BranchAndCut, "_tree", tree)
    with pytest.raises(LimitError, match="20 nodes"):
        knapsack().optimize(node_limit=20)


def test_nodes_are_counted_when_the_relaxation_is_unbounded(tmp_path, capsys):
    dice, model = Random(1), Model()
    xs = [model.binary() for _ in range(70)]
    for _ in range(8):
        weights = [dice.randint(0, 99) for _ in xs]
        total = sum(w * x for w, x in zip(weights, xs, strict=True))
        model.add(total == sum(weights) // 2)
    model.set_objective(model.real(), maximize=True)
    model.write(path := tmp_path / "split.lp")
    assert main(["optimize", str(path), "--node-limit", "30", "--json"]) == 3
    assert json.loads(capsys.readouterr().out)["nodes"] >= 30


def test_a_chain_that_outlasts_presolve(best):
    model = knapsack()
    chain = [model.binary(f"z{at}") for at in range(120)]
    for before, after in pairwise(chain):
        model.add(before <= after)
    assert model.optimize().objective == best.objective


def test_every_value_of_a_wide_integer_is_listed():
    model = Model()
    model.add(model.integer() + model.binary() <= 42_000)
    assert sum(1 for _ in model.optimize().solutions()) == 42_001 + 42_000
