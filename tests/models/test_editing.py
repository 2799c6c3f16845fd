"""Editing a `Model` and solving it again."""

import copy
import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from random import Random

import pytest

from unriddle import InputError, LimitError
from unriddle._native import kernels
from unriddle.engines.linear import Infeasible, Model, Unbounded, _program
from unriddle.engines.linear._algebra._exact_solve import ExactFactors
from unriddle.engines.linear._lp._linear_program import LinearProgram

compiled = pytest.mark.skipif(bool(kernels.why_plain()), reason="counts the kernel's steps")


def plan():
    model = Model()
    a, b = model.real("a"), model.real("b", upper=3)
    room = model.add(a + b + 1 <= 8, name="room")
    model.set_objective(a + 2 * b, maximize=True)
    return model, a, b, room


def test_reading_and_changing():
    model, a, b, room = plan()
    assert (room.lower, room.upper, room[a], b.upper, b.cost) == (None, 7, 1, 3, 2)
    assert (repr(room), dict(model.rows)) == ("<Row room: a + b <= 7>", {"room": room})
    room.upper, room[a], b.upper, a.cost = 7.5, 2, math.inf, 5
    assert (model.optimize().objective, b.upper) == (Fraction(75, 4), None)
    a.is_integer = True
    assert model.optimize().values == {"a": 3, "b": Fraction(3, 2)}
    room[b] = 0
    with pytest.raises(Unbounded):
        model.optimize()
    b.cost = 0
    assert model.optimize()[room.expression] == 6


def test_an_earlier_result_stays_as_it_was():
    model, a, b, room = plan()
    first = model.optimize()  # of which nothing is read until after the edits
    room.upper, room[a], b.upper, a.cost = 100, 5, 1, 7
    model.real("c", upper=1, cost=9, column={room: 1})
    model.optimize()
    model.remove(room)
    assert (first.values, first.duals, first[a + b]) == ({"a": 4, "b": 3}, {"room": 1}, 7)
    assert first.reduced_costs == {"a": 0, "b": 1}
    solved = first.solved_model
    assert solved.optimize().objective == first.objective == 10
    solved.variables["a"].cost = 3
    assert first.solved_model.optimize().objective == 10


@pytest.mark.parametrize(
    "duplicate", [Model.copy, copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_a_copy_is_a_model_of_its_own(duplicate):
    model, a, _, room = plan()
    model.optimize()
    other = duplicate(model)
    other.rows["room"].upper, other.variables["b"].upper, other.variables["a"].cost = 9, 1, 3
    room[a] = 2
    assert (model.optimize().objective, other.optimize().objective) == (8, 27)
    with pytest.raises(InputError, match="another model"):
        other.rows["room"][a] = 1
    with pytest.raises(InputError, match="not a row of this model"):
        other.remove(room)


def test_a_refused_edit_changes_nothing():
    model, a, _, room = plan()
    gone, empty = model.add(a <= 1), model.add(sum([]) <= 5)
    model.remove(gone)
    for message, edit in {
        "'hall' is not a row": lambda: model.remove(room, "hall"),
        "was removed": lambda: setattr(gone, "upper", 2),
        "finite number, not nan": lambda: model.real(cost=math.nan, column={room: 1}),
        "finite number, not inf": lambda: setattr(a, "lower", math.inf),
        "side is lost": lambda: model.real(cost=1, column={room: 1, empty: 1}),
        "not a variable": lambda: room.__setitem__(a + a, 1),
    }.items():
        with pytest.raises(InputError, match=message):
            edit()
    assert model.optimize().values == {"a": 4, "b": 3}
    assert [*model.rows] == ["room", empty.name]


def test_a_computed_float_is_as_uncertain_when_it_is_put_back():
    model = Model()
    n = model.integer()
    row = model.add(Fraction(math.sqrt(98)) / 7 * (1 + Fraction(1, 10**15)) * n <= math.sqrt(98))
    side, row.upper = row.upper, 3
    assert model.maximize(n)[n] == 2
    row.upper = side
    assert [model.optimize()[n] for _ in range(2)] == [7, 7]
    row.upper = Fraction(side)
    assert model.optimize()[n] == 6


def answer(model):
    try:
        return model.optimize()
    except (Infeasible, Unbounded) as error:
        return type(error)


def rebuilt(model):
    fresh = Model()
    rows = {row: fresh.row(name, row.lower, row.upper) for name, row in model.rows.items()}
    for name, x in model.variables.items():
        column = {new: row[x] for row, new in rows.items()}
        fresh.real(name, x.lower, x.upper, cost=x.cost, column=column).is_integer = x.is_integer
    return fresh


def assert_duals_prove(result, model):
    rows, bound = model.rows.values(), 0
    for name, x in model.variables.items():
        rest = x.cost - sum(result.duals[row.name] * row[x] for row in rows)
        assert rest == result.reduced_costs[name]
        bound += rest and rest * (x.lower if rest > 0 else x.upper)
    for row in rows:
        bound += (dual := result.duals[row.name]) and dual * (row.lower if dual > 0 else row.upper)
    assert bound == result.objective


@pytest.mark.parametrize("seed", range(12))
def test_any_edits_give_the_answer_of_a_fresh_model(seed):
    dice, model, optima = Random(seed), Model(), 0

    def number():
        return dice.choice([0, 1, 1, -1, 2, 3, Fraction(1, 3), -2.5])

    def limit(way):
        return dice.choice([None, 0, 0, *(way * n for n in (1, 2, 3, 4, 4.5, 7, 9, -1))])

    def add_column():
        column = {row: number() for row in model.rows.values() if dice.random() < 0.5}
        model.real(None, limit(-1), limit(1), cost=number(), column=column)

    for _ in range(6):
        model.row(None, limit(-1), limit(1))
        add_column()
    for _ in range(100):
        for kind in dice.choices(range(8), [6, 4, 4, 2, 1, 1, 1, 0.3], k=dice.randint(1, 2)):
            x, row = (dice.choice([*each.values()]) for each in (model.variables, model.rows))
            if kind == 0:
                x.cost = number()
            elif kind in (1, 2):
                edited = x if kind == 1 else row
                edited.lower, edited.upper = limit(-1), limit(1)
            elif kind == 3:
                row[x] = number()
            elif kind == 4:
                add_column()
            elif kind == 5:
                model.add((x - number() * row.expression).between(limit(-1), limit(1)))
            elif kind == 6 and len(model.rows) > 3:
                model.remove(row)
            elif kind == 7:
                model = model.copy()
        warm, cold = answer(model), answer(rebuilt(model))
        assert getattr(warm, "objective", warm) == getattr(cold, "objective", cold)
        if warm not in (Infeasible, Unbounded):
            assert_duals_prove(warm, model)
            optima += 1
        elif warm is Infeasible and dice.random() < 0.5:  # let 0 be a solution again
            for each in (*model.variables.values(), *model.rows.values()):
                each.lower = each.lower and min(each.lower, 0)
                each.upper = each.upper and max(each.upper, 0)
    assert optima > 10


def packing(size=40, entry=lambda dice: dice.randint(1, 9)):
    dice, model = Random(1), Model()
    xs = [model.real(cost=-dice.randint(1, 99)) for _ in range(2 * size)]
    for at in range(size):
        terms = (entry(dice) * x for x in (*dice.sample(xs, 6), xs[at], xs[size + at]))
        model.add(sum(terms) <= dice.randint(50, 99))
    return model, xs


@pytest.fixture
def steps(monkeypatch):
    """The simplex steps of each solve."""
    counts, whole = [], LinearProgram._in_doubles

    def counted(lp, *arguments):
        before, guess = lp._simplex.steps, whole(lp, *arguments)
        counts.append(lp._simplex.steps - before)
        return guess

    monkeypatch.setattr(LinearProgram, "_in_doubles", counted)
    return counts


@compiled
@pytest.mark.parametrize("entry", [lambda dice: dice.randint(1, 9), lambda dice: dice.random()])
def test_the_next_solve_starts_from_the_last_basis(steps, entry):
    model, xs = packing(entry=entry)
    first = model.optimize()
    model.remove(next(name for name, dual in first.duals.items() if not dual))
    model.add(sum(xs) <= 10**9)
    model.real(cost=1, column=dict.fromkeys(model.rows, 1))
    assert model.optimize().objective == model.copy().optimize().objective == first.objective
    assert steps[0] > 10
    assert steps[1:] == [0, 0]


@compiled
def test_a_new_side_keeps_the_scaled_rows_and_the_factors(monkeypatch):
    model, _ = packing()
    first = model.optimize()
    name, dual = min(first.duals.items(), key=lambda pair: pair[1])
    model.rows[name].upper += Fraction(1, 10**6)
    scaled, whole = [], _program.primitive
    monkeypatch.setattr(_program, "primitive", lambda *given: scaled.append(1) or whole(*given))
    monkeypatch.delattr(ExactFactors, "__init__")
    monkeypatch.delattr(LinearProgram, "_load_matrix")
    assert model.optimize().objective == first.objective + dual / Fraction(10**6)
    assert len(scaled) == 1  # the objective


def test_a_limit_spoils_no_later_solve():
    model, xs = packing()
    for x in xs[:5]:
        x.cost *= 9
        with pytest.raises(LimitError):
            model.optimize(time_limit=1e-9)
        assert model.optimize().objective == rebuilt(model).optimize().objective


def test_threads_may_solve_one_model():
    model, _ = packing()
    with ThreadPoolExecutor(4) as pool:
        assert len({*pool.map(lambda _: model.optimize().objective, range(16))}) == 1


def test_a_wrong_point_is_caught_although_it_was_right_before(monkeypatch):
    model, _, _, room = plan()
    vertices, whole = [], LinearProgram.solve
    monkeypatch.setattr(
        LinearProgram, "solve", lambda *given: vertices.append(whole(*given)) or vertices[0]
    )
    model.add(model.variables["a"] <= 9, "spare")
    assert model.optimize().objective == model.optimize().objective == room.upper + 3
    model.rows["spare"].upper = 1  # it has no dual, so only a check of the point can tell
    with pytest.raises(RuntimeError, match="its solution breaks a row"):
        model.optimize()


def test_a_name_cannot_be_set_apart_from_its_model():
    model = Model()
    x = model.real("x")
    for handle in x, model.add(x >= 1):
        with pytest.raises(AttributeError):
            handle.name = "other"
