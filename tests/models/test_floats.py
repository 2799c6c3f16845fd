"""Models built with floats get the answer that was meant, and what is exact stays so."""

import copy
import json
import pickle
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from math import inf, pi, sqrt
from random import Random

import computed
import numpy as np
import pulp
import pytest
from scipy import optimize

from unriddle import LimitError
from unriddle._cli import main
from unriddle.engines.linear import Infeasible, Model, PulpSolver, Unbounded, _optimize, milp
from unriddle.engines.linear._api import _solving

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


@pytest.fixture
def solves(monkeypatch):
    """The problems that reach the solver."""
    problems, whole = [], _optimize.optimize

    def counted(problem, *arguments, **options):
        problems.append(problem)
        return whole(problem, *arguments, **options)

    monkeypatch.setattr(_optimize, "optimize", counted)
    return problems


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        (0.1 + 0.2, "0.3"),
        (0.2 - 0.3, "-0.1"),
        (1 - 0.9999, "0.0001"),
        (1000000.4 - 1000000.7, "-0.3"),
        (sum([0.1] * 100), 10),
        (sqrt(2) ** 2, 2),
        (1 / 3, "1/3"),
        (-355 / 113, "-355/113"),
        (2.0**-30, Fraction(1, 2**30)),
        (2.0**-30 * (1 + 2**-52), Fraction(1, 2**30)),
        (2.0**70, 2**70),
        (7 - 2**-40, 7 - Fraction(1, 2**40)),
        (12345 + 2**-20, 12345 + Fraction(1, 2**20)),
        (12345678 + 2**-10, 12345678 + Fraction(1, 2**10)),
        (0.33333333333333, "0.33333333333333"),
        (6.9999999999, "6.9999999999"),
        (6.9999999999999, "6.9999999999999"),
        (1e6 - 1e-9, "999999.999999999"),
        (1234567890123.45, "1234567890123.45"),
        (5e-324, "5e-324"),
        (np.float32(134217728), 134217728),
        (np.float32(1e12), 10**12),
        (np.float32(1 / 3), "1/3"),
        (np.float32(6.99999), "6.99999"),
        (np.longdouble(1) / 3, "1/3"),
        (Decimal("0.30000000000000004"), "0.30000000000000004"),
    ],
)
def test_what_a_float_means(given, meant):
    model = Model()
    assert model.maximize(model.real(lower=None, upper=given)).objective == Fraction(meant)


def test_every_simple_fraction_is_itself():
    model = Model()
    for numerator in range(1, 1000):  # some have a decimal of only 14 digits
        x = model.real(upper=numerator / 997)
        model.set_objective(model.objective + x)
    assert model.maximize().objective == Fraction(999 * 500, 997)


def test_every_short_binary_fraction_is_itself():
    for whole in (1, 3, 5, 1023, 123456789):
        for power in range(-90, 90):
            value = whole * Fraction(2) ** power
            assert milp([1], bounds=(-inf, inf), constraints=([float(value)], 1, 1)).exact_x == (
                1 / value,
            )


@pytest.mark.parametrize("kind", computed.KINDS, ids=lambda kind: kind.__name__)
def test_computed_models_get_what_scipy_gives(kind):
    for seed in range(4):
        arguments = kind(np.random.default_rng(seed))
        ours, theirs = milp(**arguments), optimize.milp(**arguments, options={"mip_rel_gap": 0})
        assert ours.status == theirs.status
        if ours.success:
            assert ours.fun == pytest.approx(theirs.fun, abs=1e-5)
            assert abs(ours.x).max() < 1e6
        if ours.eased and kind is not computed.single_precision_law:
            assert all(0 < amount < 1e-9 for part in ours.eased for amount in part.values())


@pytest.mark.parametrize(
    ("row", "greatest"),
    [
        (lambda x: 0.1 * x + 0.4 <= 0.7, 3),
        (lambda x: 0.1 * x + 0.2 <= 0.3, 1),
        (lambda x: 0.1 * x + 0.2 * x <= 0.9, 3),
        (lambda x: x / 3 == 2, 6),
        (lambda x: 2.0**-30 * x == 1, 2**30),
        (lambda x: x <= 6.9999999999, 6),
        (lambda x: pi * x <= pi * 6.9999999999, 6),
        *[(lambda x, n=n: sqrt(n) * x == sqrt(n) * 13, 13) for n in (2, 3, 5, 7)],
        *[(lambda x, n=n: (x / sqrt(n) + pi) * 3 <= 33 / sqrt(n) + 3 * pi, 11) for n in (2, 3, 5)],
    ],
)
def test_the_greatest_integer(row, greatest):
    problem, x = pulp.LpProblem("p", pulp.LpMaximize), pulp.LpVariable("x", cat="Integer")
    problem += x
    problem += row(x)
    assert (problem.solve(PulpSolver()), x.value()) == (pulp.LpStatusOptimal, greatest)
    model = Model()
    model.add(row(y := model.integer()))
    assert model.maximize(y).objective == greatest


@pytest.mark.parametrize("big", [1e9, 1e9 * pi, 1e15 / 7, 1e18 * pi])
def test_a_computed_big_m_opens_no_door(big):
    model = Model()
    is_open, made, bought = model.binary(), model.real(), model.real()
    model.add(made + bought >= 5)
    model.add(made <= big * is_open)
    best = model.minimize(500 * is_open + 2 * made + 1000 * bought)
    assert (best.objective, best.eased) == (510, None)
    model.add(made <= 4.999999999, "supply")
    model.add(bought <= 0, "none")
    with pytest.raises(Infeasible) as raised:
        model.optimize()
    assert raised.value.conflict == ["R1", "supply", "none"]


@pytest.mark.parametrize("scale", [1e-30, 1, 1e30])
def test_easing_is_in_proportion(scale):
    def status(share):
        model = Model()
        x = model.real(lower=pi * scale)
        model.add(x <= pi * scale * share)
        try:
            return model.optimize().status
        except Infeasible:
            return "infeasible"

    assert (status(1 - 1e-15), status(1 - 1e-11)) == ("optimal", "infeasible")


def loop(most=10):
    """A closed loop whose computed shares sum to 1, beside a row that has no part in it."""
    model, chain = Model(), computed.shares(np.random.default_rng(1), 3, 3)
    flows = [model.real(f"f{at}", upper=most) for at in range(3)]
    for at, flow in enumerate(flows):
        model.add(chain[:, at] @ flows == flow, f"node{at}")
    model.add((apart := model.real("apart")) <= pi, "apart")
    model.set_objective(flows[0] + apart, maximize=True)
    return model, chain, flows


def test_a_result_says_what_was_eased_and_a_certificate_is_about_that(tmp_path):
    model, chain, flows = loop()
    best = model.optimize(certificate=tmp_path / "proof")
    assert max(best[flow] for flow in flows) == 10
    assert best["apart"] == Fraction(repr(pi))
    misses = {f"node{at}": abs(best[chain[:, at] @ flows - flows[at]]) for at in range(3)}
    assert best.eased == ({name: miss for name, miss in misses.items() if miss}, {}, {})
    assert 0 < max(misses.values()) < 1e-12
    assert best.solved_model.verify(tmp_path / "proof").objective == best.objective
    assert "another model" in model.verify(tmp_path / "proof").reason
    assert [each.values for each in best.solutions()] == [best.values]
    best.solved_model.write(tmp_path / "eased.lp")
    assert Model.read(tmp_path / "eased.lp").optimize().objective == best.objective


def test_an_endless_loop_says_what_was_eased():
    with pytest.raises(Unbounded) as raised:
        loop(None)[0].optimize()
    assert raised.value.eased.rows


def test_an_optimum_that_only_rounding_keeps_finite():
    for seed in range(6):
        rows = np.eye(5) - computed.shares(np.random.default_rng(seed), 5, 5).T
        assert milp(-np.ones(5), constraints=(rows, -inf, 1)).status == 3


def test_a_conflict_is_never_one_of_rounding(tmp_path):
    model = Model()
    x, y = model.real(), model.real()
    model.add(x >= pi)
    model.add(x <= pi * (1 - 1e-15))
    model.add(y >= x, "above")
    model.add(y <= 3, "cap")
    with pytest.raises(Infeasible) as raised:
        model.optimize(certificate=tmp_path / "proof")
    assert raised.value.conflict == ["R1", "above", "cap"]
    assert model.verify(tmp_path / "proof").status == "infeasible"


def test_a_solution_that_only_rounding_gives_is_none(tmp_path, run):
    model = Model()
    x, y = model.real(lower=None), model.real(lower=None)
    model.add(sqrt(2) * x + sqrt(3) * y == 1, "one")
    model.add(sqrt(10) * x + sqrt(15) * y == 4, "four")
    with pytest.raises(Infeasible) as raised:
        model.optimize(certificate=tmp_path / "proof")
    assert raised.value.conflict == list(raised.value.eased.rows) == ["one", "four"]
    assert max(raised.value.eased.rows.values()) < 1e-15
    assert raised.value.solved_model.verify(tmp_path / "proof").status == "infeasible"
    model.write(tmp_path / "parallel.lp")
    answer = run((tmp_path / "parallel.lp").read_text(), "--json")
    assert answer["status"] == "optimal"
    assert answer["allowing_for_rounding"]["conflict"] == ["one", "four"]


@pytest.mark.parametrize("sense", [1, -1])
def test_values_that_are_truly_huge_are_kept(sense):
    model = Model()
    sizes = [model.real() for _ in range(40)]
    model.add(sizes[0].between(1, 2))
    for before, after in pairwise(sizes):
        model.add(after == pi * before + 1)
    best = model.minimize(sense * sizes[0])
    assert (best[sizes[0]], best.eased) == (1 if sense > 0 else 2, None)


def test_copies_keep_what_is_inexact():
    model = loop()[0]
    for twin in (copy.deepcopy(model), pickle.loads(pickle.dumps(model))):
        assert twin.optimize().objective == model.optimize().objective > 4


def test_one_solve_is_enough_where_nothing_hangs(solves):
    arguments = computed.ordinary(np.random.default_rng(0))
    for integrality in (0, 1):
        assert milp(**arguments, integrality=integrality).eased is None
    assert len(solves) == 2


def test_a_verdict_in_doubt_is_not_given_at_a_limit(monkeypatch):
    def once(*arguments, whole=_optimize.optimize, **options):
        monkeypatch.setattr(_optimize, "optimize", stopped)
        return whole(*arguments, **options)

    def stopped(*_, **__):
        raise LimitError("stopped")

    monkeypatch.setattr(_optimize, "optimize", once)
    assert milp(**computed.stationary_law(np.random.default_rng(0))).status == 1


@pytest.fixture
def run(tmp_path, capsys):
    def run(text, *words):
        (tmp_path / "model.lp").write_text(text)
        assert main(["optimize", str(tmp_path / "model.lp"), *words]) == 0
        output, run.errors = capsys.readouterr()
        return json.loads(output) if "--json" in words else output

    return run


FLOW = "min\n flow\nst\n given: flow = 3.3333333333\n used: 1.5 flow = 5\nend"


def test_a_file_gets_both_answers(run):
    answer = run(FLOW, "--json")
    second = answer["allowing_for_rounding"]
    assert (answer["status"], answer["hangs_on_rounding"]) == ("infeasible", True)
    assert (second["status"], second["objective"]) == ("optimal", "10/3")
    assert second["eased"] == {"rows": {"given": "1/30000000000"}, "bounds": {}, "costs": {}}
    text = run(FLOW)
    assert text.startswith("Status: infeasible\n")
    assert "Objective: 10/3" in text
    assert text.endswith("Rows eased:\n  given by 3.3e-11\n")


@pytest.mark.parametrize(
    ("rows", "written", "rounded"),
    [
        ("0.666666666667 x <= 2", "2", "3"),
        ("0.1 x <= 0.29999999999999993", "2", "3"),
        ("3 y = 2\n y + x <= 4.6666666666", "3", "4"),
        ("x <= 6.9999999999", "6", None),
        ("0.667 x <= 2", "2", None),
        ("x <= 1234567.99", "1234567", None),
        ("x - 3141592653.58979 y <= 0\n y <= 0", "0", None),
    ],
)
def test_an_optimum_that_hangs_on_a_files_decimals(run, rows, written, rounded):
    answer = run(f"max\n x\nst\n {rows}\ngeneral\n x\nend", "--json")
    assert (answer["objective"], answer["hangs_on_rounding"]) == (written, rounded is not None)
    assert (answer["allowing_for_rounding"] or {}).get("objective") == rounded


def test_a_written_loop_gets_both_answers(run, tmp_path):
    loop()[0].write(tmp_path / "loop.lp")
    answer = run((tmp_path / "loop.lp").read_text(), "--json")
    assert answer["values"]["f0"] == "0"
    assert Fraction(answer["allowing_for_rounding"]["values"]["f0"]) > 1


def test_long_decimals_that_matter_little_cost_no_second_solve(run, solves):
    assert not run("max\n x\nst\n 0.123456789012 x <= 3.14159265359\nend", "--json")[
        "hangs_on_rounding"
    ]
    assert len(solves) == 1


def test_a_large_search_is_repeated_only_on_request(run, monkeypatch):
    monkeypatch.setattr(_solving, "_SECOND_SEARCH_EFFORT", 0)
    monkeypatch.setattr(_solving, "_SECOND_SEARCH_SHARE", 0)
    others = " + ".join(f"{Random(at).randint(1, 9)} y{at}" for at in range(120))
    text = f"max\n x\nst\n 0.666666666667 x + {others} <= 2\ngeneral\n x\nend"
    assert run(text, "--json")["hangs_on_rounding"] is None
    assert "--check-rounding" in run.errors
    assert run(text, "--json", "--check-rounding")["allowing_for_rounding"]["objective"] == "3"
