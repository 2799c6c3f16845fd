"""Answers are found in output as players write it, and nothing else is taken for one."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unriddle._api.check.answers import read_answers

# Each holds part 1 as {a} and part 2 as {b}.
LAYOUTS = [
    "{a}\n{b}\n",
    "{a} {b}",
    "({a}, {b})",
    "[ {a}, {b} ]\n",
    "{a}\r\n{b}\r\n",
    "Part 1: {a}\nPart 2: {b}\n",
    "Part 2: {b}\nPart 1: {a}\n",
    "part1={a} part2={b}",
    "Part One - {a}, Part Two - {b}.",
    "PART I: {a}\nPART II: {b}",
    "part a: {a}\npart b: {b}",
    "Part 01: {a}\nPart 02: {b}",
    '{{"part_1": {a}, "part_2": {b}, "elapsed_ms": 12}}',
    '{{"partOne": "{a}", "partTwo": "{b}"}}',
    "{{ part1: {a}n, part2: {b}n }}",
    "p1 {a}\np2 {b}",
    "P1: {a} | P2: {b}",
    "1: {a}\n2: {b}",
    "1) {a}\n2) {b}",
    "Answer 1: {a}\nAnswer 2: {b}",
    "First star: {a}\nSecond star: {b}",
    "{a} (part 1)\n{b} (part 2)",
    "{a} is the answer to part 1\n{b} is the answer to part 2",
    "Part 1:\n{a}\nPart 2:\n{b}\n",
    "--- Part 1 ---\nmachine 3 needs 9\n\nTotal: {a}\n--- Part 2 ---\nTotal: {b}\nTook 1.5s\n",
    "Part 1 (3.2 ms):\n  {a}\nPart 2 (1m2.5s):\n  {b}\nvisited 5000 states\n",
    "Running part 1...\nRunning part 2...\n{a}\n{b}\n",
    "Running part 1...\nPart 1: {a}\nRunning part 2...\nPart 2: {b}\nDone with part 2\n",
    "Part 1: {a}\nPart 1 took 12 ms\nPart 2: {b}\nPart 2 took 0.25 seconds\n",
    "Part 1: {a}\nPart 1 time: 0.003\nPart 2: {b}\nPart 2 time: 12\n",
    "Part 1: {a} (74.1µs @ 10000 samples)\nPart 2: {b} (1.2ms @ 100 samples)",
    "[12:30:05] Part 1: {a}\n[12:30:06] Part 2: {b}",
    "2025-12-10 06:00:01,123 INFO {a}\n2025-12-10 06:00:02,456 INFO {b}",
    "Advent of Code 2025, Day 10\n{a}\n{b}\nDay 10 finished in 0.52",
    "Day 10, part 1: {a}\nDay 10, part 2: {b}",
    "day10a: {a}\nday10b: {b}",
    "Day 10.1: {a}\nDay 10.2: {b}",
    "example part 1: 7\nexample part 2: 33\ninput part 1: {a}\ninput part 2: {b}",
    "\x1b[1;32mPart 1:\x1b[0m \x1b[38;5;208m{a}\x1b[0m\n\x1b[1mPart 2:\x1b[0m {b}\x1b[K",
    "10%\r50%\r100%\r{a}\n{b}",
    "debug 5\ndebug 17\n[1, 2, 3]\n{a}\n{b}\n",
    "Solution 1: 4\nSolution 2: 9\nSolution 3: 6\n{a}\n{b}\n",
    "machine 1: 4\nmachine 2: 9\n{a}\n{b}\n",
    "1: 4\n2: 9\n{a}\n{b}\n",
    "{a}\n{b}\n0.00123\n",
    "{a}\n{b}\nElapsed: 3\n",
    "{a}\n{b}\nreal 0m0.012s\n",
    "{a}\n{b}\nused 12 MB and 5000 states\n",
    "{a}.0\n{b}.000000",
    "Part 1: np.int64({a})\nPart 2: Some({b})",
    "Total for 175 machines: {a}\nTotal for 175 machines: {b}",
    "Part 1 (175 machines): {a}\nPart 2 (175 machines): {b}",
    "Part 1: {a} flashes after 100 steps\nPart 2: all 100 flash on step {b}",
    "After 100 steps: {a}\nAll flash at step {b}.",
    "After 100 steps there were {a} flashes\nFirst time: {b}",
    "The 2020th number is {a}\nThe 30,000,000th number is {b}",
    "2020: {a}\n30000000: {b}",
    "Part 1: turn 2020 gives {a}\nPart 2: turn 30000000 gives {b}",
    "Part 1: {a} of 1242 bricks\nPart 2: {b} in all",
    "Part 1: {a} (the number said on turn 2,020)\nPart 2: {b} (the number on turn 30,000,000)",
    "{a}\n{b}\nNone\n",
    "solving part 1 for 3 machines\n{a}\nsolving part 2 for 3 machines\n{b}\n",
    "part 1, machine 3: 9\npart 2, machine 3: 12\n{a}\n{b}\n",
    "debug: part 2 needs 5 passes\n{a}\n{b}\n",
    "Part 1: {a}\npart 1 visited 500 nodes\nPart 2: {b}\npart 2 visited 900 nodes\n",
    "Part 1: {a}\n{b}",
    "{a}\nPart 2: {b}",
    "Part 1: {a}\nAll flash at step {b}",
    "debug 4\nTotal flashes: {a}\nPart 2: {b}",
    "Answer: {a}\nmachine 1 needs 5\nmachine 2 needs 7\nAnswer: {b}",
    "machine 1 needs 5\nTotal toggles: {a}\nmachine 1 needs 7\nTotal presses: {b}",
    "Part 1: {a}\nPart 1: {b}",
    "Part 2: {a}\nPart 2: {b}",
    "1\t{a}\n2\t{b}",
    "| Part | Answer | Time |\n| 1 | {a} | 3ms |\n| 2 | {b} | 4ms |",
    "[1] {a}\n[1] {b}",
    "Part 1: {a} min presses\nPart 2: {b} min presses\n2 min 3 s",
]
GIVEN = (100, 2_020, 30_000_000)


def take_answers(output, parts):
    """Return the reading of an output that has only one."""
    taken, *others = read_answers(output, list(parts), GIVEN).plausible
    assert all(other == taken for other in others)
    return taken


def values(output, parts):
    return {part: each.value for part, each in take_answers(output, parts).items()}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("a", "b"), [(472, 19_283), (1, 2), (2, 0), (1_656, 195), (2_021, 11)])
def test_answers_are_found(layout, a, b):
    assert values(layout.format(a=a, b=b), {1: a, 2: b}) == {1: a, 2: b}


@pytest.mark.parametrize(
    ("output", "readings"),
    [
        ("2\n10\nanswer 12", {(2, 10), (10, 12)}),
        ("2\n10\nsum 3\nsum 12", {(2, 10), (3, 12)}),
        ("2\nanswer 12\n10", {(2, 10), (12, 10)}),
        ("Part 1: 2\n10\nanswer 12", {(2, 10), (2, 12)}),
        ("part 1 of the day: 3\n2\npart 2 of the day: 10", {(3, 10), (2, 10)}),
    ],
)
def test_every_plausible_reading_is_given(output, readings):
    plausible = read_answers(output, [1, 2]).plausible
    assert {(each[1].value, each[2].value) for each in plausible} == readings


@pytest.mark.parametrize(
    "text",
    ["1,234,567", "1_234_567", "1'234'567", "1.234.567", "1\u202f234\u202f567", "1.234567e+06"],
)
def test_separators_and_exponents(text):
    assert values(f"Part 2: {text}.", {2: 0}) == {2: 1_234_567}


@pytest.mark.parametrize("text", ["32.99999999", "-33", "330", "None", "inf", "NaN"])
def test_near_misses_are_wrong(text):
    taken = take_answers(f"7\n{text}\n", {1: 7, 2: 33})
    assert taken[2].text == text
    assert not taken[2].means(33)


def test_a_large_answer_is_not_rounded():
    assert not take_answers(f"{10**40 + 1}", {1: 10**40})[1].means(10**40)


@pytest.mark.parametrize(
    "output", ["best so far 33\n34", "33\n35\n34", "Part 2: 33\nPart 2: 34", "Part 2: 34\n33"]
)
def test_the_right_number_in_a_debug_line_does_not_pass(output):
    assert values(output, {2: 33}) == {2: 34}


@pytest.mark.parametrize("output", ["7", "7\n33", "7 33", "Part 1: 7\nPart 2: 9", "sum 3\n7"])
def test_one_part_of_a_program_that_prints_one_or_both(output):
    assert values(output, {1: 7}) == {1: 7}


def test_an_answer_that_is_also_a_number_of_the_statement():
    assert values("Part 1: 100\nPart 2: 2020", {1: 100, 2: 2_020}) == {1: 100, 2: 2_020}


def test_a_missing_part_stays_missing():
    assert values("Day 10\nPart 1: 7\nTook 33 ms", {1: 7, 2: 33}) == {1: 7}
    assert values("Day 10\n", {1: 7, 2: 33}) == {}


@pytest.mark.parametrize("text", ["None", "-1", "impossible", "no solution"])
def test_ways_to_say_that_there_is_no_answer(text):
    assert take_answers(f"Part 2: {text}", {2: None})[2].means(None)


@given(st.lists(st.sampled_from([*"0129 \n.,:-e_'(", "Part ", "p", "day", "ms", "none", "\x1b["])))
def test_any_output_can_be_read(pieces):
    for ours in ({1: 7, 2: 33}, {1: 7}, {1: 7, 2: None}):
        plausible, remote = read_answers("".join(pieces), list(ours), GIVEN)
        for each in (each for reading in plausible + remote for each in reading.values()):
            assert each.text in each.line
            each.means(7)


@pytest.mark.parametrize("part", [1, 2])
@pytest.mark.parametrize(
    "layout",
    [
        "Part {n}: TODO",
        "part {n}",
        "Part {n} not implemented yet",
        "--- Part {n} ---",
        "Day 10, part {n}: ???",
        "P{n}: -",
        "{n}: TODO",
        "{n}) unsolved",
        "[{n}] skipped",
        "Star {n} = ",
        "Answer {n}: TODO",
        "Solution {n} is missing",
        "Result #{n}",
        "Task {n} of 2 pending",
        "Solving part {n}...",
        "Part {n}/2: n/a",
        '{{"part{n}": "todo"}}',
        '{{"{n}": "todo"}}',
        "Day 10.{n}: todo",
        "Day 10 - {n}: todo",
        '{{"part": {n}, "answer": "todo"}}',
        "Part: {n}, answer: TODO",
        "part={n} answer=",
        "Teil {n}",
        "{n})",
        "Step {n} failed",
    ],
)
def test_a_label_is_never_an_answer(layout, part):
    for asked in (1, 2):
        assert values(layout.format(n=part), {asked: part}) == {}


def test_a_long_line_is_read_to_its_end():
    assert values("." * 5_000 + " Part 1: 7 " + "9 " * 5_000 + "Part 2: 33", {1: 7, 2: 33}) == {
        1: 7,
        2: 33,
    }
    assert values(f"{list(range(3_000))} total: 33", {2: 33}) == {2: 33}


@pytest.mark.parametrize(
    "layout",
    [
        '{{"part": 1, "answer": {0}}}\n{{"part": 2, "answer": {1}}}',
        "part=1 result={0}\npart=2 result={1}",
        "Teil 1 {0}\nTeil 2 {1}",
        "First part: {0}\nSecond part: {1}",
        "Lights part: {0}\nCounters part: {1}",
    ],
)
@pytest.mark.parametrize("said", [(7, 33), (2, 1), (1, 1)])
def test_a_parts_number_may_be_the_value_of_a_key(layout, said):
    taken = take_answers(layout.format(*said), {1: 1, 2: 2})
    assert (taken[1].value, taken[2].value) == said
