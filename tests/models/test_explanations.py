"""Conflicts, slacks, the basis and ranges, each checked by solving changed models afresh."""

import json
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

from unriddle._cli import main
from unriddle.engines.linear import Infeasible, Model, Unbounded
from unriddle.engines.linear._analysis import _conflict
from unriddle.engines.linear._lp._linear_program import INFEASIBLE, OPTIMAL

CELL = str(Path(__file__).parents[2] / "examples/models/cell.lp")


def drawn(seed, height, width):
    rng = Random(seed)

    def limits():
        low = Fraction(rng.randint(-6, 3), rng.choice([1, 1, 3]))
        high = low + rng.choice([0, 1, 5, 9, 9])
        return rng.choice([(low, high), (low, high), (low, None), (None, high), (0, None)])

    def terms():
        return {at: Fraction(rng.choice([-3, -1, 1, 2, 5]), rng.choice([1, 1, 2]))
                for at in rng.sample(range(width), rng.randint(2, 3))}  # fmt: skip

    bounds = [rng.choice([limits(), (-9, 9), (None, None)]) for _ in range(width)]
    rows = {f"r{at}": (terms(), *limits()) for at in range(height)}
    return bounds, rows, [rng.randint(-3, 3) for _ in range(width)]


def solved(bounds, rows, costs=(), maximize=False):
    model = Model()
    xs = [model.real(f"x{at}", *pair) for at, pair in enumerate(bounds)]
    for name, (terms, lower, upper) in rows.items():
        model.add(sum(a * xs[at] for at, a in terms.items()).between(lower, upper), name)
    model.set_objective(sum(c * x for c, x in zip(costs, xs, strict=False)), maximize=maximize)
    try:
        return model.optimize()
    except (Infeasible, Unbounded) as error:
        return error


@pytest.mark.parametrize("doubles", ["sound", "absent", "wrong"])
def test_a_conflict_is_minimal_and_its_multipliers_add_up(monkeypatch, doubles):
    if doubles == "absent":
        monkeypatch.setattr(_conflict, "_simplex_kernel", None)
    if doubles == "wrong":
        rng = Random(1)
        monkeypatch.setattr(
            _conflict._Filter, "_guess", lambda _: rng.choice([OPTIMAL, INFEASIBLE])
        )
    sizes = []
    for seed in range(50):
        bounds, rows, costs = drawn(seed, 22, 26)
        if seed % 2:  # a cut on the cost, which takes in many rows
            bounds = [(0 if at % 3 else -9, 9) for at in range(26)]
            rows = {name: (row[0], -(row[1] is None), 0) for name, row in rows.items()}
            best = solved(bounds, rows, costs).objective
            rows["r99"] = dict(enumerate(costs)), None, best - Fraction(seed, 20)
        if not isinstance(error := solved(bounds, rows), Infeasible):
            continue
        sizes.append(len(error.conflict))
        assert error.conflict_is_minimal
        for left_out in error.conflict:
            rest = {name: rows[name] for name in error.conflict if name != left_out}
            assert not isinstance(solved(bounds, rest), Infeasible)
        total, least, taken = [0] * len(bounds), 0, {"row": set(), "bound": set()}
        for kind, name, side, value, times in error.contradiction.multipliers:
            at = int(name[1:])
            terms, *limits = rows[name] if kind == "row" else ({at: 1}, *bounds[at])
            assert times > 0
            assert value == limits[side == "upper"]
            weight = times if side == "lower" else -times
            least += weight * value
            taken[kind].add(name)
            for at, entry in terms.items():
                total[at] += weight * entry
        assert not any(total)
        assert least == error.contradiction.gap > 0
        assert taken == {"row": set(error.conflict), "bound": set(error.conflict_bounds)}
    assert len(sizes) > 30
    assert max(sizes) > 8


def test_what_asks_too_much_comes_first(capsys):
    assert main(["optimize", CELL, "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert answer["conflict"] == ["sugar", "energy"]
    assert answer["conflict_bounds"] == {
        "upkeep": ["839/100", None],
        "uptake": [None, "2"],
        "growth": ["0", None],
    }
    assert answer["contradiction"]["gap"] == "239/100"
    first = {"kind": "bound", "name": "upkeep", "side": "lower", "value": "839/100", "times": "1"}
    assert answer["contradiction"]["multipliers"][0] == first


def test_a_conflict_that_needs_integers_has_bounds_but_no_multipliers():
    model = Model()
    a, b, c = model.integer("a", upper=9), model.integer("b"), model.real("c")
    model.add(a + c <= 20, "spare")
    model.add(2 * a - 2 * b == 1, "odd")
    with pytest.raises(Infeasible) as raised:
        model.optimize()
    assert (raised.value.conflict, raised.value.contradiction) == (["odd"], None)
    assert raised.value.conflict_bounds == {"a": (0, 9), "b": (0, None)}


def test_integers_can_make_a_row_of_the_linear_conflict_spare():
    model = Model()
    a, b = model.integer("a"), model.integer("b")
    model.add(2 * a - 2 * b == 1, "odd")
    model.add(a <= b, "order")
    with pytest.raises(Infeasible) as raised:
        model.optimize()
    assert (raised.value.conflict, raised.value.contradiction) == (["odd"], None)


def test_a_conflict_takes_indicators_as_given():
    model = Model()
    on, x = model.binary("on"), model.real("x")
    model.add(x <= 50, "spare")
    model.add(x <= 1, "small", only_if=on)
    model.add(on >= 1, "forced")
    model.add(x >= 2, "large")
    with pytest.raises(Infeasible) as raised:
        model.optimize()
    assert raised.value.conflict == ["small", "forced", "large"]


def probes(ends, now):
    """Yield values within a range, and then just beyond it."""
    for way, end in zip((-1, 1), ends, strict=True):
        yield (now + way * 1000 if end is None else end), True
        if end is not None:
            yield end + Fraction(way, 100), False


def test_the_optimum_is_linear_just_within_each_range():
    tried = sharp = 0
    for seed in range(100):
        (bounds, rows, costs), maximize = drawn(seed, 4, 5), seed % 2
        if isinstance(best := solved(bounds, rows, costs, maximize), Exception):
            continue
        ranges, values, basis = best.ranges(), [*best.values.values()], best.basis
        places = [*basis["variables"].values(), *basis["rows"].values()]
        assert places.count("basic") == len(rows)
        prices = [*best.reduced_costs.values(), *best.duals.values()]
        rooms = [x not in pair for x, pair in zip(values, bounds, strict=True)]
        rooms += best.slacks.values()
        is_unique = all(
            room if place == "basic" else price
            for place, room, price in zip(places, rooms, prices, strict=True)
        )
        changes = [
            (rows, [*costs[:at], new, *costs[at + 1 :]], (new - cost) * values[at], within)
            for at, cost in enumerate(costs)
            for new, within in probes(ranges.costs[f"x{at}"], cost)
        ]
        for name, (terms, lower, upper) in rows.items():
            total = sum(entry * values[at] for at, entry in terms.items())
            side = min((x for x in (lower, upper) if x is not None), key=lambda x: abs(x - total))
            assert best.slacks[name] == abs(side - total)
            for new, within in probes(ranges.sides[name], side):
                row = terms, *(new if old == side else old for old in (lower, upper))
                changes.append((rows | {name: row}, costs, (new - side) * best.duals[name], within))
        for new_rows, new_costs, gain, within in changes:
            if within or is_unique:
                after = solved(bounds, new_rows, new_costs, maximize)
                assert (getattr(after, "objective", None) == best.objective + gain) == within
                tried, sharp = tried + within, sharp + (not within)
    assert tried > 300
    assert sharp > 60


def test_ranges_in_json_and_for_integers(tmp_path, capsys):
    (path := tmp_path / "a.lp").write_text("max\n 3 x + y\nst\n r: 2 x + y <= 7\n s: x <= 9\nend")
    assert main(["optimize", str(path), "--ranges", "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert answer["slacks"] == {"r": "0", "s": "11/2"}
    assert answer["basis"]["variables"] == {"x": "basic", "y": "lower"}
    assert answer["ranges"] == {
        "costs": {"x": ["2", None], "y": [None, "3/2"]},
        "sides": {"r": ["0", "18"], "s": ["7/2", None]},
    }
    path.write_text(path.read_text().replace("end", "general\n x\nend"))
    assert main(["optimize", str(path), "--ranges"]) == 0
    output = capsys.readouterr()
    assert output.out.endswith("Slacks (the rest are 0):\n  s = 6\n")
    assert "only the optimum of a linear program" in output.err
