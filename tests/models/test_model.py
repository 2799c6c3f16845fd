"""`Model`, as a user writes one."""

import pickle
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from itertools import islice, product
from math import inf, nan

import numpy as np
import pytest
from awkward import ODD, awkward_problem

from unriddle import InputError, LimitError
from unriddle.engines.linear import Infeasible, Model, Unbounded, _optimize
from unriddle.engines.linear._formats import write_problem
from unriddle.engines.linear._problem import Outcome


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        (0.1, Fraction(1, 10)),
        (np.float32(0.1), Fraction(1, 10)),
        (np.float64(0.1), Fraction(1, 10)),
        (np.array(0.1), Fraction(1, 10)),
        (Decimal("0.1"), Fraction(1, 10)),
        (Fraction(1, 3), Fraction(1, 3)),
        (1e23, 10**23),
        (np.int64(2**62), 2**62),
        (np.True_, 1),
        (Fraction(4, 2), 2),
    ],
)
def test_numbers_mean_what_is_written(given, meant):
    model = Model()
    x, y = model.real("x", upper=given), model.real("y")
    model.add(given >= y)
    best = model.maximize(given * x + y * given + given)
    assert (best[x], best["y"], best.objective) == (meant, meant, 2 * meant**2 + meant)
    assert type(best[x]) is type(meant)


@pytest.mark.parametrize("bad", [nan, inf, Decimal("nan"), Decimal("snan"), "3", None, 1j, [1]])
def test_what_is_no_number(bad):
    model = Model()
    x = model.real()
    for use in (lambda: x * bad, lambda: x + bad, lambda: x >= bad, lambda: x == bad):
        with pytest.raises(InputError, match="number"):
            use()


def test_a_huge_exponent_is_refused():
    with pytest.raises(LimitError, match="digits"):
        Model().real(upper=Decimal("1e999999999"))


def test_expressions_never_change():
    model = Model()
    x, y, z = (model.real(name) for name in "xyz")
    shared = x + y
    first, second = shared + z, shared - 2 * x
    shared += 1
    assert [*map(repr, (shared, first, second, 1 - first / 2, x - x, x))] == [
        "x + y + 1",
        "x + y + z",
        "-x + y",
        "-1/2 x - 1/2 y - 1/2 z + 1",
        "0",
        "x",
    ]
    for _ in range(200):
        second += second
    assert repr(second / 2**200 <= 3) == "-x + y <= 3"


def test_sum_takes_linear_time():
    model = Model()
    partial_sums = [2 * model.real() + model.real()]
    for _ in range(100):
        partial_sums += [partial_sums[-1] + model.real()]
        partial_sums += [3 * model.real() + partial_sums[-1]]
    assert len({id(each._listed) for each in partial_sums}) == 1  # no term was copied


def test_numpy_arrays_of_variables():
    model = Model()
    xs = np.array([model.integer(upper=3) for _ in range(2)])
    model.add(np.array([2, 3]) @ xs <= 7)
    assert model.maximize(np.sum(xs)).objective == 3


def test_mistakes_are_named():
    model = Model()
    x, y, stranger = model.real("x"), model.real("y"), Model().real("x")
    model.add(x <= 1, name="row")
    for error, cause, mistake in [
        (TypeError, "between", lambda: 1 <= x <= 2),
        (TypeError, "between", lambda: x == y == 2),
        (TypeError, "not <", lambda: x < 2),
        (TypeError, "not <", lambda: x != y),
        (InputError, "quadratic", lambda: x * y),
        (InputError, "quadratic", lambda: x**2),
        (InputError, "another model", lambda: x + stranger),
        (InputError, "another model", lambda: model.add(stranger <= 1)),
        (InputError, "another model", lambda: model.minimize(stranger)),
        (InputError, "another model", lambda: model.optimize()[stranger]),
        (InputError, "expected a constraint", lambda: model.add(x + y)),
        (InputError, "already a variable", lambda: model.integer("x")),
        (InputError, "already a row", lambda: model.add(y <= 1, "row")),
        (InputError, "must be some text", lambda: model.real(0, 5)),
        (InputError, "time_limit", lambda: model.optimize(time_limit=-1)),
    ]:
        with pytest.raises(error, match=cause):
            mistake()
    assert repr(model) == "<Model of 2 variables and 1 rows>"


def test_duals_and_reduced_costs():
    model = Model()
    x, y = model.real("x"), model.real("y", upper=1)
    model.add((3 * x + y + 1).between(2, 6), name="room")
    model.add(x <= 9)
    best = model.maximize(x + y)
    assert (best.objective, best.bound, best[3 * x]) == (Fraction(7, 3), Fraction(7, 3), 4)
    assert best.duals == {"room": Fraction(1, 3), "R2": 0}
    assert best.reduced_costs == {"x": 0, "y": Fraction(2, 3)}
    assert model.minimize().objective == Fraction(1, 3)


def test_a_cost_past_128_bits():
    model = Model()
    x, y = model.integer("x", 2, 4), model.integer("y", 10**9 - 2, 10**9 + 1)
    assert model.maximize(1e-12 * x + 4e15 * y).values == {"x": 4, "y": 10**9 + 1}


def test_a_conflict_has_the_users_names():
    model = Model()
    x, y = model.integer("x"), model.integer("y")
    model.add(x + y <= 100, name="spare")
    model.add(x - y >= 0.1, name="ahead")
    model.add(x - y <= 0.9, name="close")
    with pytest.raises(Infeasible, match="cannot all hold: ahead, close") as raised:
        model.optimize()
    assert pickle.loads(pickle.dumps(raised.value)).conflict == ["ahead", "close"]


def test_an_empty_sum_and_an_empty_range():
    model = Model()
    model.add(sum([]) <= 1)
    assert model.minimize(5).objective == 5
    model.add(sum([]) >= 1, name="nobody")
    with pytest.raises(Infeasible, match="nobody"):
        model.optimize()
    model = Model()
    model.integer("n", 0.2, 0.8)
    with pytest.raises(Infeasible, match="bounds of n"):
        model.optimize()


def test_unbounded():
    model = Model()
    x, y = model.integer("x"), model.integer("y")
    model.add(2 * x - 3 * y == 1)
    with pytest.raises(Unbounded) as raised:
        model.maximize(x)
    point, step = raised.value.point, raised.value.direction
    assert 2 * point["x"] - 3 * point["y"] == 1
    assert 2 * step["x"] == 3 * step["y"] > 0


def test_a_dollar_is_changed_in_292_ways():
    model = Model()
    worth = sum(coin * model.integer() for coin in (0.01, 0.05, 0.1, 0.25, 0.5))
    model.add(worth == 1)
    result = model.optimize()
    model.add(worth == 2)  # which a result does not see
    assert result.count() == len({(*each.values.values(),) for each in result.solutions()}) == 292
    assert {each[worth] for each in result.solutions()} == {1}


def test_endlessly_many():
    model = Model()
    x, y = model.integer(), model.integer()
    model.add(x - y >= 1)
    best = model.minimize(x - y)
    assert best.count() == inf
    assert len({each[x] for each in islice(best.solutions(), 20) if each[x - y] == 1}) == 20


@pytest.mark.parametrize("stop", [LimitError("stopped"), _optimize.Interrupted()], ids=repr)
def test_a_stop_gives_what_is_known_and_no_certificate(tmp_path, monkeypatch, stop):
    def stopped(problem, budget, conflict, certificate, **_):
        certificate.write("VER")
        stop.partial = Outcome("unknown", [3], 3, 1)
        raise stop

    monkeypatch.setattr(_optimize, "optimize", stopped)
    (tmp_path / "proof").write_text("old")
    model = Model()
    x = model.integer()
    with pytest.raises(type(stop)):
        model.minimize(x, certificate=tmp_path / "proof")
    assert (stop.partial[x], stop.partial.bound, stop.partial.status) == (3, 1, "unknown")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_awkward_models_are_read_solved_and_verified(tmp_path):
    statuses = set()
    for seed, name in product(range(40), ["a.lp", "a.mps"]):
        write_problem(awkward_problem(seed + 100 * len(name), names=ODD), tmp_path / name)
        model, proof = Model.read(tmp_path / name), tmp_path / f"{seed}{name}.vipr.gz"
        try:
            assert model.optimize(certificate=proof).objective == model.verify(proof).objective
            assert model.verify(proof).status == "optimal"
        except Infeasible:
            assert model.verify(proof).status == "infeasible"
        except Unbounded:
            assert not proof.exists()
        statuses.add(proof.exists() and model.verify(proof).status)
    assert statuses == {"optimal", "infeasible", False}


def test_numbers_too_long_for_str(tmp_path):
    model = Model()
    x = model.integer()
    model.add(3 * x <= 10**5000)
    best = model.maximize(x, certificate=tmp_path / "proof")
    assert repr(best) == f"<Result: optimal, objective {'3' * 5000}>"
    assert model.verify(tmp_path / "proof").objective == 10**5000 // 3


def test_the_libraries_load_only_on_use():
    code = """if True:
        import sys
        sys.modules["scipy"] = sys.modules["pulp"] = None
        from unriddle.engines.linear import minimize
        assert not {"highspy", "numpy", "unriddle.engines.linear._api._model"} & sys.modules.keys()
        from unriddle.engines.linear import *
        assert milp([1], bounds=(2, 3)).fun == 2
        PulpSolver()"""
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "MissingExtraError: PulpSolver needs PuLP" in run.stderr
