"""Indicators, ordered sets and semi-continuous variables, beside trying every case of them."""

import json
import math
import random
from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest

from unriddle import InputError, LimitError
from unriddle._base.limits import Budget
from unriddle.engines.linear import Infeasible, Model, Unbounded
from unriddle.engines.linear._analysis import _optima
from unriddle.engines.linear._formats import read_problem, write_problem
from unriddle.engines.linear._optimize import optimize
from unriddle.engines.linear._problem import Column, Conditions, OrderedSet, Problem, Row, Switch
from unriddle.engines.linear._solve._check import Checker, as_vector


def random_problem(seed, whole=False):
    """With `whole`, every variable is an integer from -2 to 3."""
    rng = random.Random(seed)
    width, looseness = rng.randint(2, 3 if whole else 5), 0 if whole else rng.choice([0, 0.3, 0.8])

    def number(low, high):
        return (
            Fraction(rng.randint(3 * low, 3 * high), 3) if seed % 3 == 0 else rng.randint(low, high)
        )

    def side(low, high):
        return None if rng.random() < looseness else number(low, high)

    def terms():
        chosen = rng.sample(range(width + 2), rng.randint(1, 3))
        return {at: weight for at in chosen if (weight := number(-3, 3))}

    semis = {at for at in range(width) if rng.random() < 0.25}
    columns = []
    for at in range(width):
        lower, upper = rng.choice([0, 0, side(-2, 0)]), side(1, 3)
        if at in semis:
            lower, upper = rng.choice([(number(1, 2), side(2, 3)), (side(-2, -1), -1), (2, 1)])
        columns.append(Column(f"x{at}", lower, upper, whole or rng.random() < 0.3))
    columns += [Column(name, 0, 1, True) for name in "ab"]
    rows, switches, sets = [], {}, []
    for at in range(rng.randint(1, 5)):
        low, high = number(-4, 2), number(0, 5)
        rows.append(
            Row(
                f"r{at}", terms(), *rng.choice([(low, None), (None, high), (low, low), (low, high)])
            )
        )
        if rng.random() < 0.5:
            switches[f"r{at}"] = Switch(width + rng.randrange(2), rng.randrange(2))
    for at in range(rng.randint(0, 2)):
        members = rng.sample(range(width + 2), rng.randint(1, width + 1))
        sets.append(
            OrderedSet(f"set {at}", rng.randint(1, 2), {c: n for n, c in enumerate(members)})
        )
        if rng.random() < 0.4:
            rows.append(Row(f"sum{at}", dict.fromkeys(members, 1), rng.choice([None, 1]), 1))
    conditions = Conditions(switches, sets, semis)
    return Problem(columns, rows, terms() | terms(), number(0, 1), rng.random() < 0.5, conditions)


def meets(problem, values):
    def inside(value, lower, upper):
        return (lower is None or lower <= value) and (upper is None or value <= upper)

    conditions = problem.conditions
    for at, (_, lower, upper, integer) in enumerate(problem.columns):
        is_off = at in conditions.semicontinuous and values[at] == 0
        if not (is_off or inside(values[at], lower, upper)) or (integer and values[at] % 1):
            return False
    for name, terms, lower, upper in problem.rows:
        at, value = conditions.switches.get(name, (0, values[0]))
        if values[at] == value and not inside(
            sum(w * values[c] for c, w in terms.items()), lower, upper
        ):
            return False
    used = [
        (size, [n for n, at in enumerate(order) if values[at]])
        for _, size, order in conditions.sets
    ]
    return all(max(places) - min(places) < size for size, places in used if places)


def cases(problem):
    """Yield a plain problem for each way to meet all the conditions."""
    conditions, semis = problem.conditions, sorted(problem.conditions.semicontinuous)
    switches = sorted({at for at, _ in conditions.switches.values()})
    starts = [range(max(1, len(order) - size + 1)) for _, size, order in conditions.sets]
    ways = (product((0, 1), repeat=len(each)) for each in (semis, switches))
    for ons, settings, firsts in product(*ways, product(*starts)):
        columns, fixed = [*problem.columns], [*zip(switches, settings, strict=True)]
        for at, on in zip(semis, ons, strict=True):
            columns[at] = columns[at] if on else Column("", 0, 0)
        rows = [
            r
            for r in problem.rows
            if r.name not in conditions.switches or conditions.switches[r.name] in fixed
        ]
        for (_, size, order), first in zip(conditions.sets, firsts, strict=True):
            fixed += [(at, 0) for n, at in enumerate(order) if not first <= n < first + size]
        rows += [Row("", {at: 1}, value, value) for at, value in fixed]
        yield replace(problem, columns=columns, rows=rows, conditions=Conditions())


def by_cases(problem):
    found = [optimize(case, Budget(20), conflict=False) for case in cases(problem)]
    if any(each.status == "unbounded" for each in found):
        return "unbounded", None
    best = [each.objective for each in found if each.status == "optimal"]
    return ("optimal", (max if problem.maximize else min)(best)) if best else ("infeasible", None)


@pytest.mark.parametrize("seed", range(150))
def test_the_answer_is_the_best_of_all_cases(seed):
    problem = random_problem(seed)
    found = optimize(problem, Budget(20))
    assert (found.status, found.objective) == by_cases(problem)
    if found.status == "infeasible":
        rows = [problem.rows[at] for at in found.conflict]
        assert by_cases(replace(problem, rows=rows))[0] == "infeasible"
        for spare in rows:
            rest = [row for row in rows if row is not spare]
            assert by_cases(replace(problem, rows=rest, costs={}))[0] == "optimal"
    else:
        assert meets(problem, found.values)
    for times in (1, 2, 10**9) if found.direction else ():
        far = [x + times * step for x, step in zip(found.values, found.direction, strict=True)]
        assert meets(problem, far)
        assert (problem.objective(far) > problem.objective(found.values)) == problem.maximize


@pytest.mark.parametrize("seed", range(40))
def test_checks_and_listings_agree_with_trying_every_point(seed):
    problem = random_problem(seed, whole=True)
    problem.costs = dict([*problem.costs.items()][: seed % 3])
    grid = [*map(list, product(*[range(-2, 4)] * (len(problem.columns) - 2), (0, 1), (0, 1)))]
    points, checker = [each for each in grid if meets(problem, each)], Checker(problem)
    assert points == [each for each in grid if problem.admits(each)]
    assert points == [each for each in grid if checker.admits(as_vector(each))]
    best = (max if problem.maximize else min)(map(problem.objective, points), default=None)
    optima, found = [p for p in points if problem.objective(p) == best], optimize(problem, Budget())
    assert sorted(_optima.optimal_solutions(problem, found, Budget())) == optima
    assert not optima or _optima.count_optimal(problem, found, Budget()) == len(optima)


@pytest.mark.parametrize("suffix", ["lp", "mps"])
def test_a_written_file_gives_the_same_problem_and_without_its_comments_the_same_answer(
    tmp_path, suffix
):
    path = tmp_path / f"model.{suffix}"
    for seed in range(60):
        write_problem(problem := random_problem(seed), path)
        assert read_problem(path) == problem
        path.write_text(path.read_text().replace("unriddle:", ""))
        plain, found = (
            optimize(p, Budget(), conflict=False) for p in (read_problem(path), problem)
        )
        assert (plain.status, plain.objective) == (found.status, found.objective)


def plant():
    model = Model()
    made, bought, is_open = model.real("made"), model.real("bought"), model.binary("open")
    model.add(made + bought >= 5, "demand")
    model.add(made <= 0, "shut", only_if=is_open == 0)
    model.set_objective(made + 30 * bought + 100 * is_open)
    return model, made, bought, is_open


def test_a_switch_is_on_or_off_however_it_is_spelt():
    for spell, value in (
        (lambda b: b, 1),
        (lambda b: b == 1, 1),
        (lambda b: b == 0, 0),
        (lambda b: 1 - b, 0),
    ):
        model = Model()
        x, switch = model.real(upper=9), model.binary()
        model.add(x <= 2, only_if=spell(switch))
        assert model.maximize(x)[switch] == 1 - value


def test_what_is_no_switch_or_no_set_is_refused_and_changes_nothing():
    model, made, _, is_open = plant()
    other = Model().binary()
    for wrong in made, model.integer(), is_open <= 0, 2 * is_open, is_open + made, True, "open":
        with pytest.raises(InputError, match="only_if takes a binary"):
            model.add(made >= 7, only_if=wrong)
    for add in lambda: model.add(made >= 7, only_if=other), lambda: model.add_sos1([made, other]):
        with pytest.raises(InputError, match="model"):
            add()
    with pytest.raises(InputError, match="twice"):
        model.add_sos2([made, made])
    assert model.optimize().objective == 105
    is_open.upper = 2
    with pytest.raises(InputError, match="'open' switches the row 'shut'"):
        model.optimize()


def test_edits_reach_neither_a_copy_nor_an_earlier_result():
    model, made, bought, _ = plant()
    first, copy = model.optimize(), model.copy()
    model.remove("shut")
    model.add(made <= 4, "shut")
    assert model.optimize().objective == 34
    model.add_sos1([made, bought])
    assert model.optimize().objective == 150
    assert copy.optimize().objective == first.solved_model.optimize().objective == 105
    assert first.count() == 1


def test_a_certificate_is_refused_by_name_before_any_solve(tmp_path):
    model, made, bought, _ = plant()
    model.add_sos2([made, bought, model.real(lower=1, or_zero=True)])
    kinds = "indicator constraints or SOS2 constraints or semi-continuous variables"
    for call in model.verify, lambda path: model.optimize(certificate=path, time_limit=1e-9):
        with pytest.raises(InputError, match=kinds):
            call(tmp_path / "proof.vipr")
    assert not [*tmp_path.iterdir()]


def test_only_the_relaxation_is_unbounded():
    model = Model()
    x, y = model.real("x"), model.real("y")
    for one, other in (x, y), *((model.real(), model.real()) for _ in range(39)):
        model.add((one - other).between(-1, 2))
        model.add_sos1([one, other])
    assert model.maximize(sum(model.variables.values()), node_limit=500).objective == 80
    model.remove("R1")
    with pytest.raises(Unbounded):
        model.optimize()
    x.lower = y.lower = 1
    with pytest.raises(Infeasible, match="ordered set"):
        model.optimize()


def test_endless_optima_may_lie_in_another_case():
    for value in 0, 1:
        model = Model()
        n, switch = model.integer("n"), model.binary()
        model.add(n <= 0, only_if=switch == value)
        best = model.optimize()
        assert best.count() == math.inf
        line = [each for each, _ in zip(best.solutions(), range(3), strict=False)]
        assert len({each[n] for each in line}) == 3
        assert all(each[switch] != value for each in line)


def test_computed_floats_are_eased_and_the_conditions_are_not():
    model = Model()
    n, switch, lot = (
        model.integer("n", upper=50),
        model.binary(),
        model.real("lot", math.pi, 9, or_zero=True),
    )
    model.add(math.sqrt(2) * n == math.sqrt(98), "on", only_if=switch)
    model.add(math.sqrt(3) * n == math.sqrt(3), "off", only_if=switch == 0)
    best = model.maximize(n - lot)
    assert (best[n], best[lot], [*best.eased.rows], best.eased.bounds) == (7, 0, ["on"], {})
    assert best.solved_model.optimize().objective == 7


def job_shop(size):
    rng, model = random.Random(size), Model()
    end, tasks = model.real("end"), [[] for _ in range(size)]
    for _ in range(size):
        ready = 0
        for machine in rng.sample(range(size), size):
            start, length = model.real(), rng.randint(1, 99)
            model.add(start >= ready)
            for other, done in tasks[machine]:
                first = model.binary()
                model.add(start + length <= other, only_if=first)
                model.add(done <= start, only_if=first == 0)
            tasks[machine].append((start, ready := start + length))
        model.add(end >= ready)
    model.set_objective(end)
    return model


def test_limits_gaps_and_starts_keep_the_best_solution_and_a_true_bound():
    model = job_shop(6)
    best = model.optimize()
    for limit in 1, 10, 40:
        with pytest.raises(LimitError) as stop:
            model.optimize(node_limit=limit)
        known = stop.value.partial
        assert known.bound <= best.objective <= (known.objective or math.inf)
    near = model.optimize(gap=0.5)
    assert near.status == "unknown"
    assert near.objective / 2 <= near.bound <= best.objective <= near.objective
    assert model.optimize(start=best, gap=0.5).objective == best.objective


ROWS = "Max\n x + 2 y + 3 z + s - b\nst\n c: x + y + z + s <= 9\n"
DECLARED = "Bounds\n 2 <= s <= 5\nBinaries\n b\nSemi-Continuous\n s\n"
LP = f"{ROWS} i: b = 0 -> x + y <= 1\n{DECLARED}SOS\n o: S2:: x:1 y:2 z:3\nEnd\n"
MPS = """\
NAME
OBJSENSE
 MAX
ROWS
 N obj
 L c
 L i
COLUMNS
    x obj 1 c 1
    x i 1
    y obj 2 c 1
    y i 1
    z obj 3 c 1
    s obj 1 c 1
    b obj -1
RHS
    R c 9 i 1
BOUNDS
 LO B s 2
 SC B s 5
 BV B b
SOS
 S2 o
    x 1
    y 2
    z 3
INDICATORS
 IF i b 0
ENDATA
"""
MEMBERS = "    x 1\n    y 2\n    z 3\n"
MARKED = MPS.replace(f"SOS\n S2 o\n{MEMBERS}", "").replace(
    "    s obj", "    o 'MARKER' 'SOSEND'\n    s obj"
)


def read(tmp_path, text):
    (tmp_path / "model").write_text(text)
    return read_problem(tmp_path / "model")


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (LP, "x + y <= 1", " +1 x +1 y =< +1"),
        (LP, "b = 0 -> x", "b=0->x"),
        (LP, "b = 0 -> x", "b = 0\n   -> x"),
        (LP, "Semi-Continuous", "semi"),
        (LP, "S2:: x:1 y:2 z:3", " S2 ::  z : 3  x : 1  y : 2"),
        (LP, " o: S2:: x:1 y:2 z:3", "\no: S2::\n  x:1\n  y: 2\n  z:3\n"),
        (MPS, "\n", "\r\n"),
        (MPS, " S2 o", " S2 SOS o 7"),
        (MPS, " LO B s 2\n SC B s 5", " SC B s 5\n LO B s 2"),
        (MPS, MEMBERS, "    o z 3\n    o x 1\n    o y 2\n"),
        (MPS, MEMBERS, "    o x:1\n    y:2\n    z:3\n"),
        (MPS, MEMBERS, "    x\n    y\n    z\n"),
        (MARKED, "COLUMNS\n", "COLUMNS\n S2 o 'MARKER' 'SOSORG'\n"),
    ],
)
def test_each_spelling_gives_the_same_conditions(tmp_path, text, old, new):
    assert old in text
    problem = read(tmp_path, text.replace(old, new))
    assert problem == read(tmp_path, LP)
    assert problem.conditions == Conditions({"i": (4, 0)}, [("o", 2, {0: 1, 1: 2, 2: 3})], {3})
    assert [*problem.conditions.sets[0].weights] == [0, 1, 2]


@pytest.mark.parametrize(
    ("text", "old", "new", "column"),
    [
        (LP, "Semi-Continuous", "Semi-integer", ("s", 2, 5, True)),
        (MPS, " SC B s 5", " SI B s 5", ("s", 2, 5, True)),
        (MPS, " SC B s 5", " SC B s", ("s", 2, None, False)),
        (MPS, " SC B s 5", " SC B s 1e+20", ("s", 2, None, False)),
    ],
)
def test_semi_integers_and_missing_upper_bounds(tmp_path, text, old, new, column):
    problem = read(tmp_path, text.replace(old, new))
    assert (problem.columns[3], problem.conditions.semicontinuous) == (column, {3})


@pytest.mark.parametrize(
    ("text", "old", "new", "cause"),
    [
        (LP, "b = 0 ->", "b = 2 ->", "line 5: .* 0 or 1"),
        (LP, "b = 0 ->", "b = 0 <->", "line 5: indicators with <- or <->"),
        (LP, "b = 0 ->", "b + x = 0 ->", "line 5: .* one binary"),
        (LP, "Binaries", "Generals", "'b' switches the row 'i', so it must be binary"),
        (LP, "S2::", "S3::", "line 13: ordered sets of type 3"),
        (LP, "y:2", "x:2", "line 13: 'x' is in this set twice"),
        (LP, "y:2", "y", "line 13: expected a variable and its weight"),
        (LP, "y:2", "Y:2", "line 13: 'Y' is in no row"),
        (LP, "\n s\nSOS", "\n S\nSOS", "line 11: 'S' is in no row"),
        (MPS, " BV B b", " UP B b 1", "'b' switches the row 'i', so it must be binary"),
        (MPS, "IF i b 0", "IF j b 0", "line 28: the row 'j' is not declared"),
        (MPS, "IF i b 0", "IF obj b 0", "line 28: .* type N"),
        (MPS, "IF i b 0", "IF i d 0", "line 28: the column 'd' is not declared"),
        (MPS, "IF i b 0", "IF i b 0\n IF i b 1", "line 29: .* two indicators"),
        (MPS, "IF i b 0", "IFF i b 0", "line 28: indicators of type IFF"),
        (MPS, " S2 o\n", "", "line 23: expected S1 or S2"),
        (MPS, "    y 2", "    w 2", "line 25: the column 'w' is not declared"),
        (MARKED, "", "", "line 14: 'SOSEND' is out of turn"),
    ],
)
def test_a_damaged_condition_is_refused_with_its_cause(tmp_path, text, old, new, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "change"),
    [
        (" i: b = 0 -> x + y", " i: b = 0 -> x", ["bound", "i"]),
        (" c: x + y + z + s", " c: s", ["bound", "c"]),
        (" c: x + y + z + s <= 9", " c: x + y >= 1", ["join", "c", "i"]),
    ],
)
def test_no_comment_moves_a_limit_out_of_its_condition(tmp_path, old, new, change):
    text = LP.replace(old, new)
    assert read(tmp_path, f"\\ unriddle: {json.dumps(change)}\n{text}") == read(tmp_path, text)
