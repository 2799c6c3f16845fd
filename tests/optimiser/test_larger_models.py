"""Models with real trees: cuts, restarts, parts, workers, and runs that repeat themselves."""

import threading
import time
from contextlib import ExitStack
from dataclasses import replace
from fractions import Fraction
from io import BytesIO, StringIO
from itertools import product
from random import Random

import pytest
from clusters import LocalCluster
from scipy.optimize import milp

from unriddle._base.cluster import Cluster
from unriddle._base.limits import Budget
from unriddle.engines.linear._analysis._optima import count_optimal
from unriddle.engines.linear._mip import _parallel, _search
from unriddle.engines.linear._optimize import Options, optimize
from unriddle.engines.linear._problem import Column, Problem, Row
from unriddle.engines.linear._verify import verify


def binaries(count):
    return [Column(f"x{at}", 0, 1, True) for at in range(count)]


def knapsacks(dice):
    rows = [Row("", {at: dice.randint(1, 99) for at in range(30)}, None, 700) for _ in range(5)]
    costs = {at: sum(row.terms[at] for row in rows) + dice.randint(1, 99) for at in range(30)}
    return Problem(binaries(30), rows, costs, maximize=True)


def network(dice, big=10**4):
    """Flows in tenths, over arcs that have a fixed charge and a loose big M."""
    arcs = [*dice.sample([(a, b) for a in range(12) for b in range(12) if a != b], 34)]
    arcs += [(at, at + 1) for at in range(11)]
    columns, rows = binaries(45) + [Column(f"f{at}") for at in range(45)], []
    for node in range(1, 12):
        terms = {
            45 + at: (b == node) - (a == node) for at, (a, b) in enumerate(arcs) if node in (a, b)
        }
        rows.append(Row("", terms, *[Fraction(dice.randint(1, 90), 10)] * 2))
    rows += [Row("", {45 + at: 1, at: -big}, None, 0) for at in range(45)]
    return Problem(
        columns,
        rows,
        {at: dice.randint(20, 90) if at < 45 else dice.randint(1, 3) for at in range(90)},
    )


def partition(dice):
    sets = [dice.sample(range(14), dice.randint(2, 4)) for _ in range(70)] + [
        [at] for at in range(14)
    ]
    rows = [
        Row("", {at: 1 for at, each in enumerate(sets) if item in each}, 1, 1) for item in range(14)
    ]
    return Problem(binaries(84), rows, {at: dice.randint(50, 99) for at in range(84)})


def by_highs(problem):
    def sides(pairs):
        return [
            [way * 1e30 if x is None else float(x) for x in each]
            for way, each in zip((-1, 1), zip(*pairs, strict=True), strict=True)
        ]

    def dense(terms):
        return [float(terms.get(at, 0)) for at in range(len(problem.columns))]

    sign = -1 if problem.maximize else 1
    found = milp(
        [sign * cost for cost in dense(problem.costs)],
        integrality=[column.integer for column in problem.columns],
        bounds=sides(column[1:3] for column in problem.columns),
        constraints=[
            ([dense(row.terms) for row in problem.rows], *sides(row[2:] for row in problem.rows))
        ],
        options={"mip_rel_gap": 0},
    )
    return pytest.approx(sign * found.fun, rel=1e-6)


def certified(problem, **options):
    file = StringIO()
    outcome = optimize(problem, Budget(), certificate=file, options=Options(**options))
    verdict = verify(problem, BytesIO(file.getvalue().encode()), Budget())
    assert verdict[::2] == ("optimal", outcome.objective), verdict
    return outcome


@pytest.mark.parametrize("kind", [knapsacks, network, partition])
def test_the_optimum_is_that_of_highs_and_is_proved(kind):
    for problem in map(kind, map(Random, range(3))):
        assert (
            optimize(problem, Budget()).objective
            == certified(problem).objective
            == by_highs(problem)
        )


class Busy(Budget):
    def check(self):
        time.sleep(Random().random() / 2000)


def test_a_busy_machine_changes_neither_the_values_nor_the_nodes():
    problem = replace(knapsacks(Random(1)), costs=dict.fromkeys(range(30), 1))  # with many optima
    for each in problem, network(Random(1)):
        assert optimize(each, Budget()) == optimize(each, Busy())


@pytest.fixture
def rounds(monkeypatch):
    """Share even a small tree, in many rounds, and list them."""
    taken, take_in = [], _parallel.SharedTree._take_in
    monkeypatch.setattr(_search, "_BEFORE_WORKERS", 0)
    monkeypatch.setattr(_search, "_FEWEST_NODES_TO_SHARE", 3)
    monkeypatch.setattr(_parallel, "_LEAST_WORK", 600_000)
    monkeypatch.setattr(_search, "_SLICE", 100_000)
    monkeypatch.setattr(
        _parallel.SharedTree, "_take_in", lambda *given: taken.append(take_in(*given))
    )
    return taken


def with_real_costs(problem):
    """Add a continuous column to the objective and to a row, so that bounds can tie."""
    rows = [problem.rows[0]._replace(terms=problem.rows[0].terms | {30: 7}), *problem.rows[1:]]
    return replace(
        problem,
        columns=[*problem.columns, Column("y", 0, 3)],
        rows=rows,
        costs=problem.costs | {30: 5},
    )


@pytest.mark.parametrize("workers", [2, 3])
def test_workers_prove_the_same_optimum_and_repeat_themselves(rounds, workers):
    for problem in knapsacks(Random(workers)), with_real_costs(knapsacks(Random(0))):
        rounds.clear()
        outcome = certified(problem, workers=workers)
        assert len(rounds) > 2
        assert outcome.objective == optimize(problem, Budget()).objective
        again = (
            optimize(problem, budget, options=Options(workers=workers))
            for budget in (Budget(), Busy())
        )
        assert next(again) == next(again)
    assert not [each for each in threading.enumerate() if each.name == "worker"]


def test_a_small_model_starts_no_worker(monkeypatch):
    monkeypatch.delattr(_parallel, "SharedTree")
    assert optimize(partition(Random(0)), Budget(), options=Options(workers=2)).status == "optimal"


def test_a_lost_worker_costs_only_its_subtrees(rounds, tmp_path, monkeypatch):
    problem, start = knapsacks(Random(2)), Cluster.start
    with ExitStack() as stack:
        cluster = LocalCluster(stack, tmp_path)

        def start_and_kill(pool, task):
            start(pool, task)
            if len(rounds) == 2:
                cluster.worker.kill()  # the only one, so the task is lost with it
                cluster.add_worker()

        monkeypatch.setattr(Cluster, "start", start_and_kill)
        outcome = certified(problem, scheduler=cluster.address)
    assert len(rounds) > 2
    assert outcome.objective == by_highs(problem)


def side_by_side(problems):
    whole = Problem(maximize=problems[0].maximize)
    for problem in problems:
        first = len(whole.columns)
        whole.columns += problem.columns
        whole.rows += [
            row._replace(terms={first + at: x for at, x in row.terms.items()})
            for row in problem.rows
        ]
        whole.costs |= {first + at: cost for at, cost in problem.costs.items()}
    return whole


def test_independent_parts_are_solved_apart():
    parts = [knapsacks(Random(seed)) for seed in range(6)]
    alone = [optimize(part, Budget()) for part in parts]
    together = optimize(side_by_side(parts), Budget(), options=Options(node_limit=10**6))
    assert together.objective == sum(each.objective for each in alone)


def test_independent_parts_are_counted_by_multiplying():
    coins = Problem(
        [Column("c", 0, None, True)] * 5, [Row("", dict(enumerate([1, 5, 10, 25, 50])), 100, 100)]
    )
    problem = side_by_side([coins] * 20)
    assert count_optimal(problem, optimize(problem, Budget()), Budget()) == 292**20


def test_ten_queens_stand_in_724_ways():
    lines = [
        {10 * r + c: 1 for r, c in product(range(10), repeat=2) if down * r + across * c == line}
        for (down, across), line in product([(1, 0), (0, 1), (1, 1), (1, -1)], range(-9, 19))
    ]
    problem = Problem(
        binaries(100), [Row("", line, None, 1) for line in lines], dict.fromkeys(range(100), -1)
    )
    assert count_optimal(problem, optimize(problem, Budget()), Budget()) == 724


def test_a_big_m_shrinks_to_what_other_rows_imply():
    """A store may buy or sell in each hour, not both. Only the balance bounds either."""
    dice, columns, rows, costs = Random(0), [], [], {}
    for hour in range(60):
        buy, sell, way, level = range(4 * hour, 4 * hour + 4)
        columns += [
            Column("buy"),
            Column("sell"),
            Column("way", 0, 1, True),
            Column("level", 0, 12),
        ]
        rows += [Row("", {buy: 1, way: -9000}, None, 0), Row("", {sell: 1, way: 9000}, None, 9000)]
        rows.append(Row("", {buy: 1, sell: -1, level: -1} | ({level - 4: 1} if hour else {}), 0, 0))
        costs |= {buy: (price := dice.randint(20, 40)), sell: -price - dice.randint(1, 6)}
    best = {0: 0}
    for hour in range(60):
        moves = [(a, b, b - a) for a in best for b in range(13)]
        paid = [(b, best[a] + abs(move) * costs[4 * hour + (move < 0)]) for a, b, move in moves]
        best = dict(sorted(paid, reverse=True))
    assert certified(Problem(columns, rows, costs), node_limit=3000).objective == min(best.values())
