import json
import random
import sys
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import PUBLISHED, unriddle_command

import unriddle
from unriddle import InputError, LimitError
from unriddle._base.limits import Budget
from unriddle.puzzles.factory import Machine, _runs, parse
from unriddle.puzzles.factory._methods import METHODS, fewest_presses
from unriddle.puzzles.factory._parse import format_machine

EXAMPLE = PUBLISHED["factory"]
each_method = pytest.mark.parametrize("method", ["auto", *METHODS])


def solve(text, **options):
    return unriddle.solve("factory", text, **options)


def reached(buttons, presses, counters):
    totals = [0] * counters
    for button, count in zip(buttons, presses, strict=True):
        assert count >= 0
        for counter in button:
            totals[counter] += count
    return tuple(totals)


def check_witnesses(text, answer):
    for machine, record in zip(parse(text), answer.machines, strict=True):
        assert record.line == machine.line
        size = len(machine.targets)
        if record.part1 is not None:
            lights = tuple(total % 2 for total in reached(machine.buttons, record.toggles, size))
            assert (lights, sum(record.toggles)) == (machine.lights, record.part1)
        if record.part2 is not None:
            counters = reached(machine.buttons, record.presses, size)
            assert (counters, sum(record.presses)) == (machine.targets, record.part2)


def random_machine(seed, counters, buttons, most):
    rng = random.Random(seed)
    sizes = [rng.randint(1, 2 * counters // 3) for _ in range(buttons)]
    wiring = tuple(tuple(sorted(rng.sample(range(counters), size))) for size in sizes)
    presses = [rng.randint(0, most) for _ in wiring]
    return format_machine(Machine(1, None, wiring, reached(wiring, presses, counters)))


@st.composite
def tiny_machines(draw):
    size = draw(st.integers(1, 4))
    buttons = draw(st.lists(st.sets(st.integers(0, size - 1)).map(tuple), max_size=5))
    lights = draw(st.tuples(*[st.booleans()] * size))
    return Machine(1, lights, tuple(buttons), draw(st.tuples(*[st.integers(0, 3)] * size)))


@given(tiny_machines())
def test_every_method_matches_brute_force(machine):
    toggles, presses = [], []
    for counts in product(range(4), repeat=len(machine.buttons)):
        totals = reached(machine.buttons, counts, len(machine.targets))
        if tuple(total % 2 for total in totals) == machine.lights:
            toggles.append(sum(counts))
        if totals == machine.targets:
            presses.append(sum(counts))
    for method in ("auto", *METHODS):
        answer = solve(format_machine(machine), method=method)
        assert answer.part1 == min(toggles, default=None)
        assert answer.part2 == min(presses, default=None)
        check_witnesses(format_machine(machine), answer)


@pytest.mark.parametrize(
    ("counters", "buttons", "most", "methods"),
    [
        (5, 7, 3, ["dp", "rref", "halving", "milp"]),
        (8, 10, 20, ["rref", "halving", "milp"]),
        (6, 8, 10**12, ["halving"]),
        (4, 6, 10**100, ["halving"]),
        (10, 20, 30, ["milp"]),
        (8, 60, 30, ["milp"]),
    ],
)
def test_the_methods_agree(counters, buttons, most, methods):
    text = "".join(random_machine(seed, counters, buttons, most) for seed in range(10))
    expected = [record.part2 for record in solve(text).machines]
    for method in ("lattice", *methods):
        answer = solve(text, method=method)
        assert [record.part2 for record in answer.machines] == expected
        check_witnesses(text, answer)


def test_a_hard_machine_has_one_answer_in_any_order_of_buttons():
    (machine,) = parse(random_machine(0, 30, 40, 30))
    text = format_machine(machine) + format_machine(machine._replace(buttons=machine.buttons[::-1]))
    answer = solve(text)
    assert answer.machines[0].part2 == answer.machines[1].part2
    check_witnesses(text, answer)


@each_method
def test_the_published_example(method):
    answer = solve(EXAMPLE, method=method)
    assert (answer.part1, answer.part2) == (7, 33)
    assert answer.status == {
        "part1": "solved",
        "part2": "unproved" if method == "milp" else "solved",
    }
    assert ("not proved" in str(answer)) == (method == "milp")


@each_method
def test_even_targets_may_need_odd_presses(method):
    assert solve("(0,1) (0,2) (1,2) {2,2,2}", method=method).part2 == 3


@each_method
@pytest.mark.parametrize(
    ("machine", "kind"),
    [
        ("(0,1) {1,2}", "rational"),
        ("(0,1) (0,2) (1,2) {1,1,1}", "integer"),
        ("(0,1) (1) {5,3}", "non-negative"),
    ],
)
def test_no_solution_names_the_line_and_the_kind(method, machine, kind):
    answer = solve(f"(0) {{4}}\n{machine}\n{machine}\n", method=method)
    assert (answer.part2, answer.status["part2"]) == (None, "impossible")
    assert answer.reason["part2"].startswith(f"line 2: no {kind} solution")
    assert answer.reason["part2"].endswith("line 3")
    assert [record.part2 for record in answer.machines] == [4, None, None]


@pytest.mark.parametrize("method", METHODS)
def test_each_method_counts_its_work(method):
    budget = Budget()
    outcome = fewest_presses(parse(random_machine(1, 5, 8, 3))[0], method, budget)
    assert outcome.work == budget.work >= (method != "milp")


@pytest.mark.parametrize("text", [EXAMPLE, EXAMPLE.replace(",", ", ")], ids=["clean", "spaced"])
@pytest.mark.parametrize(("part", "values"), [(1, (7, None)), (2, (None, 33)), (None, (7, 33))])
def test_one_part_leaves_the_other_absent(text, part, values):
    answer = solve(text, part=part)
    assert (answer.part1, answer.part2) == values
    assert [state == "absent" for state in answer.status.values()] == [not each for each in values]
    assert all(record.status == answer.status for record in answer.machines)


@pytest.mark.parametrize("part", [None, 1])
def test_part_1_is_absent_if_any_machine_has_no_lights(part):
    answer = solve("[#] (0) {2}\n(0) {3}\n(0) {4}\n", part=part)
    assert (answer.part1, answer.status["part1"]) == (None, "absent")
    assert answer.reason["part1"] == "line 2: the machine has no lights"
    assert [record.part1 for record in answer.machines] == [1, None, None]
    assert answer.part2 == (None if part else 9)


def test_missing_lights_hide_no_impossible_machine():
    answer = solve("(0) {3}\n[#.] (0,1) {2,2}\n")
    assert answer.status["part1"] == "impossible"
    assert answer.reason["part1"].startswith("line 2")


def test_a_file_without_lights_says_so_only_if_part_1_is_asked_for():
    assert solve("(0) {3}").reason["part1"] is None
    assert solve("(0) {3}", part=1).reason["part1"] == "the input gives no lights"


@pytest.mark.parametrize(("last", "more"), [("", 0), (f"[.] (0) {{{10**30}}}", 10**30)])
def test_a_file_of_many_slices(monkeypatch, last, more):
    monkeypatch.setattr(_runs, "_SLICE", 100)
    text = EXAMPLE * 20 + last
    answer = solve(text)
    assert (answer.part1, answer.part2) == (140, 660 + more)
    check_witnesses(text, answer)


def test_the_time_limit_stops_a_long_clean_file():
    with pytest.raises(LimitError) as caught:
        solve(EXAMPLE * 5000, time_limit=1e-9)
    assert caught.value.partial.status == {"part1": "unknown", "part2": "unknown"}
    assert 0 < len(caught.value.partial.machines) < 15_000


@pytest.mark.parametrize("joint", ["\n", " "])
@pytest.mark.parametrize(("option", "value"), [("time_limit", 1e-9), ("memory_limit", "2MB")])
def test_a_limit_stops_the_reading(joint, option, value):
    text = f"[#.] (0) (0, 1) {{3, 2}}{joint}" * 10_000 + "never reached"
    with pytest.raises(LimitError, match="after reading as far as line") as caught:
        solve(text, **{option: value})
    assert caught.value.option == option
    assert caught.value.partial.status == {"part1": "unknown", "part2": "unknown"}


@pytest.mark.parametrize("method", ["dp", "rref", "halving"])
def test_an_exponential_method_stops_and_says_why(method):
    text = EXAMPLE + f"[{'.' * 20}] " + random_machine(0, 20, 50, 1000)
    with pytest.raises(LimitError, match="exponentially") as caught:
        solve(text, method=method, time_limit=0.3)
    known = caught.value.partial
    assert (known.part1, known.part2, known.status["part2"]) == (7, None, "unknown")
    assert known.reason["part2"].startswith("line 4: stopped at the time limit")
    assert "exponentially" in known.reason["part2"]


@pytest.mark.parametrize("method", ["dp", "halving"])
def test_a_table_stops_at_the_memory_limit(method):
    with pytest.raises(LimitError, match="memory limit"):
        solve(random_machine(0, 10, 20, 1000), method=method, memory_limit="1MB")


def test_milp_falls_back_where_floats_cannot_hold_the_targets():
    assert solve(f"(0) {{{10**400}}}", method="milp").part2 == 10**400


def test_milp_without_scipy_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "scipy.optimize", None)
    with pytest.raises(ImportError, match="extra 'scipy'"):
        solve(EXAMPLE, method="milp")


def test_an_unknown_method_is_refused():
    with pytest.raises(InputError, match="halving"):
        solve(EXAMPLE, method="guess")


def test_the_command_prints_what_is_known_at_a_limit():
    text = EXAMPLE + random_machine(0, 100, 200, 30)
    run = unriddle_command("solve", "factory", "-", "--json", "--time-limit", "0.5", stdin=text)
    assert run.returncode == 3
    assert "--time-limit" in run.stderr
    assert [each["part2"] for each in json.loads(run.stdout)["machines"][:3]] == [10, 12, 11]
