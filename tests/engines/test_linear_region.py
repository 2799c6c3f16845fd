"""The kernel against its plain twin, and the routes that only hard programs take."""

import os
import random
from itertools import product

import pytest
from support import each_build

from unriddle import LimitError
from unriddle._base.limits import Budget
from unriddle.engines.linear import minimize
from unriddle.engines.linear._lattice import _reduction, _region, _search
from unriddle.engines.linear._lattice._points import Lattice

with_kernel = each_build("unriddle.engines.linear._lattice._region_kernel")
SIDE = 3


def random_region(rng, bits):
    """Return a box of coordinates from 0 to SIDE, cut by planes with entries of so many bits."""
    count = rng.randint(1, 3)
    forms = []
    for _ in range(rng.randint(1, 4)):
        slopes = [rng.randint(-(2**bits), 2**bits) << rng.choice([0, 0, 5]) for _ in range(count)]
        forms.append([rng.randint(-1, 4 * 2**bits), *slopes])
    for axis in range(count):
        forms.append([0] + [int(at == axis) for at in range(count)])
        forms.append([SIDE] + [-int(at == axis) for at in range(count)])
    origin, *basis = map(list, zip(*forms, strict=True))
    return Lattice(origin, basis)


def objective(lattice, coordinates):
    return coordinates and lattice.point(coordinates)[0]


@with_kernel
def test_the_kernel_agrees_or_declines_on_both_sides_of_overflow(kernel):
    rng, budget, outcomes = random.Random(0), Budget(), set()
    for bits in [*range(1, 132)] * 6:
        lattice = random_region(rng, bits)
        points = map(lattice.point, product(range(SIDE + 1), repeat=len(lattice.basis)))
        expected = max((point[0] for point in points if min(point) >= 0), default=None)
        enough = (expected or 0) + 1
        coordinates, complete = _region.plain_branch(lattice, enough, 1000, budget)
        assert (objective(lattice, coordinates), complete) == (expected, True)
        plain = _region.plain_shape(lattice, budget)
        try:
            coordinates, complete = kernel.Region(*lattice, budget.check).branch(enough, 1000)
            assert (objective(lattice, coordinates), complete) == (expected, True)
            shape = kernel.Region(*lattice, budget.check).shape(_region.FINENESS)
            assert (shape and shape[0]) == (plain and plain.greatest)
            outcomes.add((bits > 64, "answered"))
        except OverflowError:
            outcomes.add((bits > 64, "declined"))
    assert outcomes == set(product((False, True), ("answered", "declined")))


def random_program(seed):
    rng = random.Random(seed)
    rows = [[rng.randint(0, 9) for _ in range(11)] for _ in range(4)]
    point = [rng.randint(0, 9) for _ in range(11)]
    targets = [sum(a * b for a, b in zip(row, point, strict=True)) for row in rows]
    return [rng.randint(1, 9) for _ in range(11)], rows, targets


def test_cutting_into_layers_changes_no_cost(monkeypatch):
    expected = [minimize(*random_program(seed)).cost for seed in range(15)]
    monkeypatch.setattr(_search, "_PATIENCE", 0)
    assert [minimize(*random_program(seed)).cost for seed in range(15)] == expected


def test_the_plain_route_changes_no_cost(monkeypatch):
    expected = [minimize(*random_program(seed)).cost for seed in range(15)]
    monkeypatch.setattr(_region, "_region_kernel", None)
    assert [minimize(*random_program(seed)).cost for seed in range(15)] == expected


def test_reducing_in_a_child_process_changes_no_cost(monkeypatch):
    expected = minimize([1, 1, 1], [[6, 10, 15]], [101]).cost
    monkeypatch.setattr(_reduction, "_BRIEF", 0)
    assert minimize([1, 1, 1], [[6, 10, 15]], [101]).cost == expected == 8


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        pytest.param(
            "import os; os.kill(os.getpid(), 9)",
            "killed by signal 9, perhaps for lack of memory",
            marks=pytest.mark.skipif(os.name != "posix", reason="no signals"),
        ),
        ("raise MemoryError", "MemoryError"),
        ("raise SystemExit(4)", "it ended with status 4"),
        ("pass", "its reply cannot be read"),
    ],
)
def test_a_child_that_dies_is_a_limit_with_its_cause(monkeypatch, program, cause):
    monkeypatch.setattr(_reduction, "_BRIEF", 0)
    monkeypatch.setattr(_reduction, "_REDUCE_APART", program)
    with pytest.raises(LimitError, match=f"reduces a lattice failed: .*{cause}") as stop:
        minimize([1, 1, 1], [[6, 10, 15]], [101])
    assert 7 <= stop.value.partial.bound <= 8  # the relaxation, and the optimum


def test_a_long_reduction_stops_at_the_time_limit():
    rng = random.Random(0)
    with pytest.raises(LimitError, match="time limit"):
        minimize(
            [1] * 150, [[rng.getrandbits(9000) for _ in range(150)]], [2**9010], time_limit=0.5
        )
