"""Whole-frontier search against `bfs` and `dijkstra`, with the kernel and without."""

import pickle
import random
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from unriddle import LimitError
from unriddle.engines.search import (
    AnyOf,
    Labelled,
    Packing,
    bfs,
    bfs_arrays,
    dijkstra,
    dijkstra_arrays,
)
from unriddle.engines.search._frontier import _best_first, _breadth_first, _callbacks, _packing

U = np.uint64
LAST = 2**64 - 1
COSTS = {
    "small": (np.uint8, lambda chance: chance.randint(1, 255)),
    "often zero": (np.int32, lambda chance: chance.choice([0, 0, 1, 2])),
    "of every size": (np.int64, lambda chance: chance.getrandbits(chance.randint(1, 50))),
    "with sums past 2^64": (np.int64, lambda chance: chance.getrandbits(63)),
    "past 2^63": (np.uint64, lambda chance: chance.getrandbits(chance.choice([3, 64]))),
    "floats": (float, lambda chance: chance.choice([0.0, -0.0, 10 ** chance.uniform(-9, 9)])),
    "infinite": (float, lambda chance: chance.choice([0.1, 0.7, np.inf])),
    "fractions": (object, lambda chance: Fraction(chance.randint(0, 9), chance.randint(1, 4))),
    "decimals": (object, lambda chance: Decimal(chance.randint(0, 99)) / 10),
    "long": (object, lambda chance: chance.getrandbits(2000)),
}


@pytest.fixture(params=["kernel", "plain"])
def _each_route(request, monkeypatch):
    assert _best_first.kernel, "run `make build`"
    if request.param == "plain":
        monkeypatch.setattr(_best_first, "kernel", None)
        monkeypatch.setattr(_breadth_first, "kernel", None)
        monkeypatch.setattr(_callbacks, "_arrays_kernel", None)
        monkeypatch.setattr(_packing, "_arrays_kernel", None)


each_route = pytest.mark.usefixtures("_each_route")


class Problem:
    """A random table of moves among random states, 0 and 2^64 - 1 among them."""

    def __init__(self, seed, costs="small", size=None, moves=None):
        chance = random.Random(seed)
        size = size or chance.randint(2, 60)
        self.states = [0, *sorted(chance.getrandbits(64) for _ in range(size - 2)), LAST]
        self.sorted = np.array(self.states, U)
        self.places = {state: place for place, state in enumerate(self.states)}
        shape = moves or chance.randint(0, 4), size
        after = [chance.choice(self.states) for _ in range(shape[0] * size)]
        self.after = np.array(after, U).reshape(shape)
        dtype, cost = COSTS[costs]
        self.costs = np.array([cost(chance) for _ in after], dtype).reshape(shape)
        self.start = AnyOf(chance.choices([0, LAST, *self.states], k=chance.choice([1, 1, 3])))
        self.goals = chance.choices(self.states, k=chance.choice([1, 1, 4]))

    def moves(self, states):
        return self.after[:, self.sorted.searchsorted(states)]

    def costed_moves(self, states):
        return zip(self.moves(states), self.costs[:, self.sorted.searchsorted(states)], strict=True)

    def are_goals(self, states):
        return (states[:, None] == np.array(self.goals, U)).any(1)

    def steps(self, state):
        return self.after[:, self.places[state]].tolist()

    def costed_steps(self, state):
        return list(zip(self.steps(state), self.costs[:, self.places[state]].tolist(), strict=True))

    def check_cheapest(self):
        best = dijkstra(self.start, self.costed_steps, self.goals.__contains__)
        path = dijkstra_arrays(self.start, self.costed_moves, self.are_goals)
        assert (path and path.cost) == (best and best.cost)
        if path:
            assert path.states[0] in self.start.states
            assert [state in self.goals for state in path.states].index(True) + 1 == len(
                path.states
            )
            paid = 0
            for here, there in pairwise(path.states):
                paid += min(cost for state, cost in self.costed_steps(here) if state == there)
            assert paid == path.cost


def outcome(find, *arguments, **options):
    try:
        return find(*arguments, **options)
    except LimitError as error:
        return str(error), error.option, error.partial


@each_route
def test_bfs_arrays_gives_what_bfs_gives():
    large = [Problem(0, size=12_000, moves=3), Problem(1, size=700, moves=300)]
    for problem in [*map(Problem, range(150)), *large]:
        for limit in (None, 1, 5, 600):
            one_by_one = problem.start, problem.steps, problem.goals.__contains__
            arrays = problem.start, problem.moves, problem.are_goals
            expected = outcome(bfs, *one_by_one, max_states=limit)
            assert outcome(bfs_arrays, *arrays, max_states=limit) == expected


@each_route
@pytest.mark.parametrize("costs", COSTS)
def test_dijkstra_arrays_finds_a_cheapest_path(costs):
    for seed in range(40):
        Problem(seed, costs).check_cheapest()


@each_route
@pytest.mark.parametrize("costs", ["often zero", "of every size", "floats"])
def test_dijkstra_arrays_on_larger_graphs(costs):
    Problem(0, costs, size=9000, moves=3).check_cheapest()
    Problem(1, costs, size=300, moves=60).check_cheapest()


@each_route
def test_a_stopped_dijkstra_arrays_bounds_the_cost_truly():
    stops = 0
    for problem in map(Problem, range(100)):
        best = dijkstra(problem.start, problem.costed_steps, problem.goals.__contains__)
        try:
            path = dijkstra_arrays(
                problem.start, problem.costed_moves, problem.are_goals, max_states=7
            )
        except LimitError as error:
            stops, progress = stops + 1, error.partial
            assert progress.expanded == 7
            assert not best or progress.lower_bound <= best.cost
        else:
            assert (path and path.cost) == (best and best.cost)
    assert stops > 20


def test_every_state_is_expanded_once_as_the_table_grows():
    seen = np.zeros(600_000, int)

    def moves(states):
        np.add.at(seen, states >> U(40), 1)
        return [((states >> U(40)) * U(3) + U(i)) % U(len(seen)) << U(40) for i in range(3)]

    assert bfs_arrays(0, moves, lambda states: states == 1) is None
    assert dijkstra_arrays(0, lambda s: [(m, 1) for m in moves(s)], lambda s: s == 1) is None
    assert (seen == 2).all()


@each_route
def test_dear_moves_that_multiply_are_left_alone():
    def moves(states):
        return [(states + U(1), 1), *((states * U(7) + U(i << 32), 1000) for i in range(1, 5))]

    path = dijkstra_arrays(0, moves, lambda states: states == 900, max_states=1000)
    assert path.cost == 900


@each_route
def test_an_endless_plateau_of_free_moves_is_searched_fairly():
    path = dijkstra_arrays(1, lambda n: [(n + U(1), 0), (n * U(3), 0)], lambda n: n == 100)
    assert (path.cost, type(path.cost)) == (0, int)


@each_route
def test_costs_may_change_type_along_the_way():
    def moves(states):
        return [(states + U(1), [1, 0.5, 2**70][int(states[0])])]

    assert dijkstra_arrays(0, moves, lambda states: states == 2).cost == 1.5
    assert dijkstra_arrays(0, moves, lambda states: states == 3).cost == 1.5 + 2**70


@each_route
def test_actions_and_keys():
    """A state and its complement are alike, and the path must keep to real steps."""

    def moves(states, one=1, last=LAST):
        return [
            ("left", (states << one | states >> 63 * one) & last),
            ("flip", states ^ last ^ one),
        ]

    def named(states):
        return moves(states, U(1), U(LAST))

    def merged(states):
        return np.minimum(states, ~states)

    def are_goals(states):
        return merged(states) == 0b101101

    def costed(of):
        return Labelled(
            lambda states: [(name, (after, len(name) % 3)) for name, after in of(states)]
        )

    single = {"is_goal": lambda n: 0b101101 in (n, n ^ LAST), "key": lambda n: min(n, n ^ LAST)}
    path = bfs_arrays(LAST, Labelled(named), are_goals, key=merged)
    assert path == bfs(LAST, Labelled(moves), **single)
    path = dijkstra_arrays(LAST, costed(named), are_goals, key=merged)
    assert path.cost == dijkstra(LAST, costed(moves), **single).cost == len(path.actions)
    for action, (here, there) in zip(path.actions, pairwise(path.states), strict=True):
        assert (action, there) in moves(here)


@each_route
def test_callbacks_may_write_on_their_arrays_and_give_any_integers():
    def moves(states):
        for _ in range(2):
            states += U(2)
            yield states
        yield (states - U(3)).astype(">i2").repeat(2)[::2]

    def are_goals(states):
        states -= U(9)
        return (states == 0).tolist()

    assert bfs_arrays(U(0), moves, are_goals).states == [0, 4, 8, 9]
    assert dijkstra_arrays(0, lambda n: ((each, 2) for each in moves(n)), are_goals).cost == 6


@each_route
def test_the_edges():
    def never(states):
        raise AssertionError(states)

    for find in (bfs_arrays, dijkstra_arrays):
        assert find(LAST, never, lambda states: states == U(LAST)) == ([LAST], None, 0, 0)
        assert find(AnyOf([]), never, never) is None
        assert find(0, lambda _: [], lambda states: states == 1) is None
    assert dijkstra_arrays(0, lambda states: [(states, -1)], lambda states: states == 1) is None


@each_route
@pytest.mark.parametrize(
    ("change", "error", "says"),
    [
        ({"start": -1}, ValueError, "the start is -1"),
        ({"start": 2**64}, ValueError, "from 0 to"),
        ({"start": 1.0}, TypeError, "one whole number"),
        ({"start": np.arange(3)}, TypeError, "AnyOf"),
        ({"move": lambda n: n + np.ones(len(n), int)}, TypeError, "float64.*signed"),
        ({"move": lambda n: n.astype(int) - 1}, ValueError, "gave the state -1"),
        ({"move": lambda n: n[n > 5]}, ValueError, r"shape \(0,\) where \(1,\)"),
        ({"move": lambda n: n[0]}, ValueError, "one value for each state"),
        ({"move": lambda n: n > 0}, TypeError, "bool"),
        ({"is_goal": lambda _: False}, ValueError, "is_goal.*one value for each"),
        ({"is_goal": lambda n: n / 2}, TypeError, "not of booleans"),
        ({"key": lambda n: n / 2}, TypeError, "key gave"),
        ({"max_states": -1}, ValueError, "max_states"),
        ({"time_limit": 1e-9}, LimitError, "time limit"),
    ],
)
def test_mistakes_are_named(change, error, says):
    posed = {"start": 0, "move": lambda n: n + U(1), "is_goal": lambda n: n == 10**9} | change
    move = posed.pop("move")
    with pytest.raises(error, match=says):
        bfs_arrays(successors=lambda n: [move(n)], **posed)
    with pytest.raises(error, match=says):
        dijkstra_arrays(successors=lambda n: [(move(n), 1)], **posed)


@each_route
@pytest.mark.parametrize("start", [0, AnyOf([0, 1])], ids=["one state", "two, like a pair"])
@pytest.mark.parametrize(
    ("find", "successors", "says"),
    [
        (bfs_arrays, lambda n: n + U(1), "one array; return a list of moves"),
        (dijkstra_arrays, lambda _: None, "None; return a list of moves"),
        (bfs_arrays, lambda n: [(n + U(1), 1)], "is for dijkstra_arrays"),
        (bfs_arrays, lambda n: [("add", n + U(1))], "needs Labelled"),
        (bfs_arrays, Labelled(lambda n: [n + U(1)]), r"\(action, step\)"),
    ],
)
def test_moves_of_the_wrong_form_are_named(start, find, successors, says):
    with pytest.raises(TypeError, match=says):
        find(start, successors, lambda n: n == 9)


@each_route
@pytest.mark.parametrize("cost", [-1, -0.5, float("nan"), Fraction(-1, 2), -(2**70)])
def test_a_bad_cost_is_refused_as_dijkstra_refuses_it(cost):
    messages = []
    for find in (dijkstra, dijkstra_arrays):
        with pytest.raises(ValueError, match="must not be negative") as refusal:
            find(4, lambda n: [(n + 1, 1), (n + 2, cost)], lambda n: n == 9)
        messages.append(str(refusal.value))
    assert messages[0] == messages[1]


@each_route
@pytest.mark.parametrize(
    ("step", "says"),
    [(lambda n: n, "a pair"), (lambda n: (n, "1"), "not real"), (lambda n: (n, [1, 2]), "costs")],
)
def test_costs_must_be_numbers_for_each_state(step, says):
    with pytest.raises((TypeError, ValueError), match=says):
        dijkstra_arrays(0, lambda n: [step(n + U(1))], lambda n: n == 9)


PEAK_OF_A_SEARCH = """
import re
from pathlib import Path
from unriddle.engines.search import bfs_arrays

def peak(size):
    bfs_arrays(1, lambda n: (n * 3 % size, (n + 1) % size, (n * 7 + 2) % size), lambda n: n > size)
    return 1024 * int(re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1])

size = 5_510_000  # just after the arrays have grown, and where holes in glibc's heap showed
print((-peak(5) + peak(size)) / size)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_the_peak_memory_is_as_promised():
    run = subprocess.run([sys.executable, "-c", PEAK_OF_A_SEARCH], capture_output=True, check=True)
    assert 12 < float(run.stdout) < 29


def test_numpy_is_imported_only_for_the_searches_on_arrays():
    code = "import sys, unriddle.engines.search; assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


@given(
    st.lists(st.tuples(st.integers(-(2**62), 2**62), st.integers(1, 2**16)), max_size=4), st.data()
)
def test_packing_gives_back_what_went_in(spans, data):
    fields = {f"f{at}": range(first, first + size) for at, (first, size) in enumerate(spans)}
    packing = Packing(**fields)
    values = {name: data.draw(st.integers(each[0], each[-1])) for name, each in fields.items()}
    state = packing.pack(**values)
    assert 0 <= state < 2**packing.bits
    assert packing.unpack(state)._asdict() == values
    for name, each in fields.items():
        ends = np.array([each[0], each[-1], each[0] - 1, each[-1] + 1])
        states = packing.replace(state, np.array([True, True, False, False]), **{name: ends})
        assert [packing.unpack(one)._asdict() for one in states] == [
            values | {name: value} for value in (each[0], each[-1], values[name], values[name])
        ]
        for outside in (ends[:3], ends[3:], int(ends[2]), 2**70):
            with pytest.raises(ValueError, match=f"{name} is .*, outside {each[0]} to {each[-1]}"):
                packing.replace(state, **{name: outside})


@each_route
def test_packing_arrays():
    packing = Packing(a=range(-3, 4), b=2**40, c=range(2**63, 2**63 + 2))
    a, b = np.arange(-3, 4), np.arange(7, dtype=U) << U(37)
    states = packing.pack(a=a, b=b, c=2**63 + 1)
    assert states.tolist() == [at + (at << 40) + (1 << 43) for at in range(7)]
    moved = packing.unpack(packing.replace(states, a < 3, a=a + 1, b=5))
    assert moved.a.tolist() == [-2, -1, 0, 1, 2, 3, 3]
    assert moved.b.tolist() == [5] * 6 + [6 << 37]
    assert moved.c.tolist() == [2**63 + 1] * 7
    for where in (None, a != 0):
        for outside in (a + 1, a - 1, np.full(7, LAST, U), 4, -4, -(2**63)):
            with pytest.raises(ValueError, match="outside -3 to 3"):
                packing.replace(states, where, a=outside)


@each_route
@pytest.mark.parametrize("cost", [-1, -0.5, float("nan")])
def test_a_bad_cost_on_a_step_back_is_refused_too(cost):
    with pytest.raises(ValueError, match="from 1 to 0"):
        dijkstra_arrays(0, lambda n: [(n ^ U(1), np.where(n, cost, 1))], lambda n: n == 9)


def test_a_packing_can_go_to_another_process():
    packing = pickle.loads(pickle.dumps(Packing(x=3, y=range(-2, 3))))
    assert packing.pack(x=2, y=-1) == 0b110
    assert packing.unpack(0b110)._asdict() == {"x": 2, "y": -1}


def test_a_field_may_fill_the_state():
    for values in (range(2**64), range(-(2**63), 2**63)):
        packing = Packing(states=values, where=1)
        for value, state in ((values[0], 0), (values[-1], LAST)):
            assert packing.pack(states=value, where=0) == state
            assert packing.unpack(state) == (value, 0)


@pytest.mark.parametrize(
    ("mistake", "error", "says"),
    [
        (lambda: Packing(a=2**32, b=2**32 + 1), ValueError, r"65 bits \(a 32, b 33\)"),
        (lambda: Packing(a=0), ValueError, "at least one value"),
        (lambda: Packing(a=range(0, 9, 2)), ValueError, "steps of 1"),
        (lambda: Packing(a=range(2**64, 2**64 + 1)), ValueError, "do not fit"),
        (lambda: Packing(a=2.5), TypeError, "range"),
        (lambda: Packing(a=5, b=5).pack(a=1), TypeError, "no value is given for b"),
        (lambda: Packing(a=5).pack(a=1, c=1), TypeError, "no field c"),
        (lambda: Packing(a=5).pack(a=np.array([1.5])), TypeError, "whole numbers"),
        (lambda: Packing(a=5).replace(0, [1], a=1), TypeError, "booleans"),
        (lambda: Packing(a=5).replace(0, where=True, a=1), TypeError, "with no keyword"),
        (lambda: Packing(a=5).unpack(-1), ValueError, "a state is -1"),
    ],
)
def test_packing_refuses(mistake, error, says):
    with pytest.raises(error, match=says):
        mistake()
