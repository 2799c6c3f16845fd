"""On our puzzles the verdict is true, comes soon, needs no set-up, and can be understood."""

import os
import sys

import pytest
from support import PUBLISHED, ROOT

import unriddle
from unriddle._base.dice import Dice
from unriddle.puzzles._catalog import PUZZLES, named

PYTHON = [sys.executable, "-S"]
PROGRAMS = ROOT / "tests/check/programs"
BRICKS = (PROGRAMS / "bricks.py").read_text()
MEMORY = (PROGRAMS / "memory.py").read_text()

pytestmark = pytest.mark.usefixtures("folder")


def test_a_labels_digit_does_not_pass():
    report = unriddle.check("echo Part 1: TODO", "bricks", "0,0,1~0,0,1", part=1)
    assert report.verdict == "silent"


def on_bricks(script, **options):
    """The answers are 5 and 7."""
    command = ["sh", "-c", f"cat > /dev/null; {script}"]
    return unriddle.check(command, "bricks", PUBLISHED["bricks"], **options)


@pytest.mark.parametrize(
    ("output", "part"),
    [
        (r"5\n7\nanswer 12", None),
        (r"sum 3\nsum 5", 1),
        (r"Part 1: 5\nPart 1: 7", 1),
        (r"5\n6\n", 1),
        (r"seen 5\nanswer 6\n", 1),
    ],
)
def test_an_output_that_can_be_read_in_two_ways_does_not_pass(output, part):
    report = on_bricks(f"printf '{output}'", part=part)
    assert report.verdict == "unclear"
    assert "can also be read as 5" in str(report)


@pytest.mark.parametrize("output", [r"5\n7", r"5\n0", r"5\nNone", r"Part 1\n5\nPart 2\n6"])
def test_part_one_passes_where_what_follows_is_plainly_part_two(output):
    assert on_bricks(f"printf '{output}'", part=1)


def test_both_answers_may_have_the_same_label():
    assert on_bricks("echo Part 1: 5; echo Part 1: 7")
    assert on_bricks("echo Part 1: 5; echo Part 1: 8").verdict == "wrong"


def test_right_answers_do_not_excuse_what_follows(monkeypatch):
    monkeypatch.setattr("unriddle._api.check.hunt.PuzzleHunt.narrow_down", lambda *_: None)
    late = "echo Part 1: 5; echo Part 2: 7; sleep 1.3; echo Part 2: 9; exit 3"
    assert on_bricks(late).verdict == "crash"
    assert on_bricks("echo 5 7; sleep 99", time_limit=0.2).verdict == "slow"
    assert on_bricks("echo 5 7; echo 'a.cpp:1:2: runtime error: overflow' >&2").verdict == "crash"


def test_a_run_that_was_cut_short_is_called_so(impatient):
    assert "cut short after part 1" in str(on_bricks("echo Part 1: 5; sleep 99", part=1))


def test_a_program_that_hangs_for_want_of_its_input_is_given_it(folder):
    opening = """import sys, time
try: sys.stdin = open("day%d" % 22)
except OSError as error: print(error, file=sys.stderr); time.sleep(999)
"""
    report = unriddle.check([*PYTHON, "-c", opening + BRICKS], "bricks", runs=2, budget=60)
    assert report
    assert "The program opens day22," in str(report)


@pytest.mark.parametrize("puzzle", PUZZLES, ids=lambda puzzle: puzzle.name)
def test_one_round_reaches_every_extreme_and_no_edge_case_that_real_inputs_lack(puzzle):
    examiner, rules, reached = puzzle.examiner(), puzzle.shrinker(), {}
    for seed, kind in enumerate(examiner.INPUT_KINDS):
        text = kind.make(Dice(seed))
        case = rules.read(text)
        assert rules.edge_cases(case) <= {"a counter of zero", "a repeated button"}
        answer = unriddle.solve(puzzle.name, text, part=1 if examiner.TRAPS else None)
        for extreme, size in examiner.measure(case, answer).items():
            reached[extreme] = max(size, reached.get(extreme, 0))
    assert [name for name, size in examiner.EXTREMES.items() if reached[name] < size] == []


def test_some_machine_cannot_be_solved_with_200_presses_a_button():
    """Checked by another solver, which is given the cap."""
    from scipy.optimize import milp

    rules, fits = named("factory").shrinker(), []
    for machine in rules.read(named("factory").examiner().INPUT_KINDS[-2].make(Dice(0))):
        rows = [[at in each for each in machine.buttons] for at in range(len(machine.targets))]
        equal = (rows, machine.targets, machine.targets)
        fits.append(milp([1] * len(rows[0]), constraints=equal, bounds=(0, 200)).success)
    assert not all(fits)


def test_a_cap_on_the_lights_is_caught_and_named():
    report = unriddle.check([*PYTHON, PROGRAMS / "factory.py", "seven-toggles"], "factory", part=1)
    assert report.mistakes[0] == "giving up on the lights after too few presses"
    assert report.expected == b"8\n"


def test_lights_that_are_all_off_are_tried_only_on_request():
    command = [*PYTHON, PROGRAMS / "factory.py", "never-none"]
    report = unriddle.check(command, "factory", part=1, runs=22)
    assert report
    assert "Covered, as far as real inputs go: 200 machines;" in str(report)
    assert unriddle.check(command, "factory", part=1, tricky=True).verdict == "crash"


def test_a_short_check_says_what_it_did_not_reach():
    report = unriddle.check([*PYTHON, PROGRAMS / "bricks.py"], "bricks", runs=2)
    assert "Not reached, though real inputs do: 1,499 bricks;" in str(report)


def test_a_pass_says_that_part_two_was_not_waited_for(impatient):
    game = "starts = list(map(int, input().split(',')))\nseen = { }\n"
    game += """for turn in range(1, 2021):
    number = starts[turn - 1] if turn <= len(starts) else age
    age, seen[number] = turn - seen.get(number, turn), turn
print("Part 1:", number)
__import__("time").sleep(999)"""
    command = [*PYTHON, "-c", game]
    assert "was checked on none of these inputs" in str(unriddle.check(command, "memory", runs=1))
    assert "Part 2" not in str(unriddle.check(command, "memory", runs=1, part=1))


def test_a_slow_program_is_shown_wrong_on_tiny_numbers():
    code = (
        "import re, sys, time\n"
        "targets = [eval(each) for each in re.findall('{(.*)}', sys.stdin.read())]\n"
        "time.sleep(99 * (max(map(max, targets)) > 30)); print(sum(map(max, targets)))"
    )
    report = unriddle.check([*PYTHON, "-c", code], "factory", part=2)
    assert report.mistakes[0] == "taking the largest counter for the number of presses"


@pytest.mark.parametrize(
    "then", ["time.sleep(999)", "while True: print('turn', time.time_ns()); time.sleep(0.001)"]
)
def test_part_two_is_not_waited_for(impatient, then):
    code = MEMORY.replace("The 2020th number spoken is", "Part 1:") + f"import time\n{then}"
    assert unriddle.check([*PYTHON, "-c", code], "memory", part=1, runs=3, time_limit=0, budget=60)


def test_an_answer_that_is_revised_is_not_taken_too_soon():
    script = "echo Part 1: 9; echo Part 1: 8; sleep 0.3; echo Part 1: 5"
    assert unriddle.check(["sh", "-c", script], "bricks", PUBLISHED["bricks"], part=1)


@pytest.mark.parametrize(
    ("opening", "name", "exists"),
    [
        ("open('input.txt')", "input.txt", True),  # so only its source tells
        ("open('../inputs/day%d' % 22)", "../inputs/day22", False),  # only its failure tells
        ("open(f'{__file__[:-3]}.txt')", "day22.txt", True),  # only the file's contents tell
    ],
)
def test_the_name_of_the_input_is_found(folder, opening, name, exists):
    (folder / "day22.py").write_text(f"import sys; sys.stdin = {opening}\n{BRICKS}")
    if exists:
        (folder / name).write_text(PUBLISHED["bricks"])
    before = {path: path.read_text() for path in folder.iterdir()}
    report = unriddle.check([*PYTHON, "day22.py"], "bricks", runs=3)
    assert report
    assert f"The program opens {name}," in str(report)
    assert {path: path.read_text() for path in folder.iterdir()} == before


def test_a_program_that_takes_a_path_is_given_one():
    code = f"import sys; sys.stdin = open(sys.argv[1])\n{BRICKS}"
    assert "takes the path" in str(unriddle.check([*PYTHON, "-c", code], "bricks", runs=2))


def test_an_embedded_input_is_named_with_its_cure(folder):
    (folder / "day15.py").write_text(MEMORY.replace("input()", '"9,12,1,4,17,0,18"'))
    report = unriddle.check([*PYTHON, "day15.py"], "memory", part=1)
    assert not report
    assert "embedded in its source (day15.py, line 6)" in str(report)
    assert "Have it read stdin" in str(report)
    assert os.listdir() == ["day15.py"]


@pytest.mark.parametrize(
    ("mistake", "named"),
    [("straight", "the diagonal neighbours"), ("negative", "an index of -1")],
)
def test_a_grid_shrinks_where_the_program_takes_smaller_ones(compiled, mistake, named):
    report = unriddle.check([compiled("octopus"), mistake], "octopus")
    assert named in report.mistakes[0]
    assert len(b"".join(report.input.split())) <= 9
    assert "The first step at which that mistake parts from the truth is step" in str(report)


def test_a_step_counted_from_zero_is_named(compiled):
    assert unriddle.check([compiled("octopus")], "octopus", runs=6)
    report = unriddle.check([compiled("octopus"), "from-zero"], "octopus")
    assert report.mistakes[0] == "counting the steps from 0"
