"""Pages are read back, and their numbers checked by arithmetic that is independent of them."""

import random
import re
from fractions import Fraction
from itertools import pairwise, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import PUBLISHED, unriddle_command

import unriddle
from unriddle._show.pages import Page
from unriddle.puzzles import bricks, factory


def explain(puzzle, text, **options):
    """Return the page, which must fit a handout whatever the input."""
    page = unriddle.explain(puzzle, text, **options)
    assert page.isascii()
    assert max(map(len, page.splitlines())) < 100
    assert len(page.splitlines()) < 250
    return page


def prose(page):
    return " ".join(page.split())


def table_after(page, words):
    """Return the rows, as lists of words, of the first table after some words."""
    block = re.search(r"\n\n((?:    .*\n?)+)", page[page.index(words) :])[1]
    return [line.split() for line in block.splitlines()]


def spelled(buttons, targets):
    pieces = [f"({','.join(map(str, sorted(button)))})" for button in buttons]
    return " ".join([*pieces, f"{{{','.join(map(str, targets))}}}"])


@pytest.mark.parametrize("puzzle", ["factory", "octopus", "bricks"])
def test_a_real_sized_input_gets_its_totals_and_one_item(puzzle):
    text = unriddle.generate(puzzle, seed=3)
    page = explain(puzzle, text)
    assert prose(str(unriddle.solve(puzzle, text))) in prose(page)
    assert "--item" in page


@settings(max_examples=60)
@given(
    st.lists(st.sets(st.integers(0, 2), min_size=1), min_size=1, max_size=5),
    st.lists(st.integers(0, 4), min_size=3, max_size=3),
)
def test_a_machine_is_explained_truly(buttons, targets):
    def meets(presses):
        pairs = list(zip(buttons, presses, strict=True))
        return targets == [sum(count for each, count in pairs if at in each) for at in range(3)]

    page = explain("factory", spelled(buttons, targets))
    solutions = list(filter(meets, product(range(5), repeat=len(buttons))))
    if not solutions:
        assert "Part 2 has no solution" in page
        return
    *presses, total = map(int, table_after(page, "The presses, and")[1])
    assert meets(presses)
    assert total == sum(presses) == min(map(sum, solutions))
    if "No column is free" in page:
        assert len(solutions) == 1
        return
    *relaxed, bound = map(Fraction, table_after(page, "The relaxation")[1])
    assert meets(relaxed)
    assert bound == sum(relaxed) <= total
    for solution in solutions:
        values = {f"x{at}": count for at, count in enumerate(solution)} | {"total": sum(solution)}
        for name, _, constant, *terms in table_after(page, "Each pivot in terms"):
            parts = re.findall(r"([+-]) ([\d/]*) ?(x\d)", " ".join(terms))
            added = sum(Fraction(sign + (size or "1")) * values[x] for sign, size, x in parts)
            assert values[name] == Fraction(constant) + added
        for name, cap, least, most, _ in table_after(page, "Bounds on")[1:]:
            assert Fraction(least) <= values[name] <= Fraction(most) <= int(cap)


def test_rounding_is_tried_and_its_faults_are_named():
    page = explain("factory", "(0,1) (0,2) (1,2) (0) (1) (2) {1,1,1}")
    head, *rows = table_after(page, "From fractions to whole")
    assert head[:4] == ["x3", "x4", "x5", "total"]
    assert " ".join(rows[0]) == "rounded 0 0 0 3/2 no: x0 = 1/2"
    assert (sorted(rows[1][2:5]), rows[1][5:]) == (["0", "0", "1"], ["2", "yes"])


def test_presses_that_differ_from_a_whole_relaxation_are_called_a_tie():
    for item in (1, 2, 3):
        page = explain("factory", PUBLISHED["factory"], item=item)
        differ = table_after(page, "The relaxation") != table_after(page, "The presses, and")
        assert ("Other presses tie" in prose(page)) == differ


def wired_machines(count):
    """Yield small solvable machines, as their text, buttons and targets."""
    dice = random.Random(5)
    for _ in range(count):
        buttons = [dice.sample(range(4), dice.choice([1, 2, 2, 3, 3])) for _ in range(6)]
        targets = raised(buttons, [dice.randrange(5) for _ in buttons])
        yield spelled(buttons, targets), buttons, targets


def raised(buttons, presses):
    pairs = list(zip(buttons, presses, strict=True))
    return [sum(count for button, count in pairs if at in button) for at in range(4)]


def counters(word):
    return [int(each) for each in word.strip("{}").split(",")]


def test_dp_s_path_leads_from_the_targets_to_zero():
    for text, buttons, left in wired_machines(15):
        *runs, last = table_after(explain("factory", text, method="dp"), "Reading the presses")[1:]
        needs = unriddle.solve("factory", text).part2
        for state, fewest, button, times, _ in runs:
            assert (counters(state), int(fewest)) == (left, needs)
            wired = buttons[int(button.strip("x,"))]
            left = [each - int(times) * (at in wired) for at, each in enumerate(left)]
            needs -= int(times)
        assert (left, needs) == (counters(last[0]), 0) == ([0] * 4, 0)


def test_each_halving_is_exact_and_they_add_up_to_the_answer():
    for text, buttons, left in wired_machines(15):
        page, total = explain("factory", text, method="halving"), 0
        choices = product((0, 1), repeat=6)
        even = sum([n % 2 for n in raised(buttons, c)] == [n % 2 for n in left] for c in choices)
        assert f"even by {even} sets of buttons" in prose(page)
        for bit, state, *words in table_after(page, "The cheapest way to zero")[1:]:
            assert counters(state) == left != [0] * 4
            chosen = [f"x{at}" in words for at in range(6)]
            left = [(a - b) / 2 for a, b in zip(left, raised(buttons, chosen), strict=True)]
            total += sum(chosen) << int(bit)
        assert (left, total) == ([0] * 4, unriddle.solve("factory", text).part2)


def test_the_lattice_s_steps_change_no_counter_and_lead_to_the_presses():
    text, searched = unriddle.generate("factory", size=60, seed=1), 0
    for machine in factory.parse(text):
        page = explain("factory", text, item=machine.line, method="lattice")
        if "whole already" in prose(page):
            continue
        searched, count = searched + 1, len(machine.buttons)
        for words in ("The lattice for a limit", "Other steps span"):
            point, *steps = (
                list(map(int, row[-count - 1 : -1])) for row in table_after(page, words)[1:]
            )
            for at, target in enumerate(machine.targets):
                wired = [x for x, button in enumerate(machine.buttons) if at in button]
                sums = [sum(each[x] for x in wired) for each in (point, *steps)]
                assert sums == [target] + [0] * len(steps)
        for sign, times, step in re.findall(r"([+-]) (\d+) \* step (\d+)", prose(page)):
            point = [
                a + int(sign + times) * b for a, b in zip(point, steps[int(step) - 1], strict=True)
            ]
        assert list(map(int, table_after(page, "and their check")[1][:-1])) == point
    assert searched > 3


@pytest.mark.parametrize("method", ["dp", "halving", "lattice"])
@pytest.mark.parametrize(
    ("machine", "words"),
    [
        ("(0,1) {1,2}", "There is no rational solution"),
        ("(0,1) (0,2) (1,2) (0,1) {1,1,1}", "There is no integer solution"),
        ("(0,1) (1) {2,1}", "There is no non-negative solution"),
        ("[..] {0,0}", "takes 0 presses"),
        ("() (0) (0) {1}", "takes 1 press,"),
        (spelled([[at] for at in range(40)], [1] * 40), "takes 40 presses"),
    ],
    ids=range(6),
)
def test_each_method_explains_the_edges(method, machine, words):
    assert words in prose(explain("factory", machine, method=method))


@pytest.mark.parametrize("method", ["halving", "lattice"])
def test_a_method_explains_huge_targets(method):
    machine = spelled([[0, 1], [1, 2], [0, 2], [0], [1]], [10**60 + 1, 10**60, 10**60])
    assert "and no fewer will do" in prose(explain("factory", machine, method=method))


def test_a_stopped_method_shows_how_far_it_came():
    with pytest.raises(unriddle.LimitError) as stop:
        explain("factory", f"(0) (1) (0,1) {{{10**9},{10**9}}}", method="dp", memory_limit="2MB")
    assert "and was not finished" in prose(stop.value.partial)
    assert "takes 1,000,000,000 presses" in prose(stop.value.partial)


def test_the_relaxation_proves_what_a_method_leaves_unproved():
    page = explain("factory", PUBLISHED["factory"], item=1, method="milp")
    assert prose(page).endswith(
        "10 presses. That meets the relaxation's bound, so no fewer will do."
    )


@pytest.mark.parametrize(
    ("machine", "words"),
    [
        ("[#.] (0,1) {1,2}", "Part 1 has no solution"),
        ("(0,1) {1,2}", "no rational solution: the equations contradict each other. The last row"),
        ("(0,1) (0,2) (1,2) {1,1,1}", "x0 must be 1/2"),
        ("(0,1) (0,2) (1,2) (0,1) {1,1,1}", "x0 is always a fraction"),
        ("(0,1) (1) {3,1}", "x1 is at most -2"),
        ("(0) {3}", "no lights"),
        ("[..] {0,0}", "Part 2 takes 0 presses"),
        ("[.#] () (1) (1) {0,3}", "Part 2 takes 3 presses"),
        (f"(0) (1) (0,1) {{{10**15 + 1},{10**15}}}", "takes 1,000,000,000,000,001 presses"),
        (f"(0) (1) (0,1) {{{10**900},1}}", "takes ~1.000e+900 presses"),
        (spelled([[at] for at in range(50)] * 2, range(50)), "columns left out"),
    ],
    ids=range(11),
)
def test_unusual_machines(machine, words):
    assert words in prose(explain("factory", machine))


def test_nothing_is_cut_from_a_real_sized_machine():
    machines = unriddle.generate("factory", seed=3).splitlines()
    widest = [machine for machine in machines if machine.count("(") >= 12]
    assert widest
    assert not any("left out" in explain("factory", machine) for machine in widest)


def test_the_machine_with_no_solution_is_the_one_explained():
    assert "Factory, line 4" in explain("factory", PUBLISHED["factory"] + "(0,1) {1,2}")


@pytest.mark.parametrize(
    ("puzzle", "methods", "result"),
    [("factory", "dp rref halving lattice milp", "12"), ("marbles", "astar bfs", "2")],
)
def test_compare_runs_every_method(puzzle, methods, result):
    page = explain(puzzle, PUBLISHED[puzzle], item=2, compare=True, time_limit=0)
    rows = table_after(page, "The methods compared")[1:]
    assert [row[:2] for row in rows] == [[method, result] for method in methods.split()]


def test_a_method_that_cannot_finish_is_a_row_and_no_error():
    machine = f"(0) (1) (0,1) {{{10**12},{10**12}}}"
    page = explain("factory", machine, compare=True, memory_limit="2MB")
    assert re.search(r"dp +out of (memory|time)", page)
    assert re.search(r"lattice +1,000,000,000,000 presses", page)


def test_the_waves_of_the_published_small_grid():
    page = explain("octopus", "11111\n19991\n19191\n19991\n11111", item=1)
    assert "9 flashes in 2 waves (8 + 1)" in page
    middle_row = table_after(page, "Step 1")[3]
    assert "".join(middle_row) == "19191" + "2*2*2" + "5.*.5" + "50005"


@pytest.mark.parametrize("item", [1, 2, 100, 195, 10**18 + 5])
def test_a_step_has_the_flashes_that_part_1_counts(item):
    before, after = (
        unriddle.solve("octopus", PUBLISHED["octopus"], steps=steps).part1
        for steps in (item - 1, item)
    )
    words = f"This step has {after - before} flashes" if after > before else "nothing flashes"
    assert words in explain("octopus", PUBLISHED["octopus"], item=item)


def test_a_grid_that_never_synchronises_adds_up_its_laps():
    grid = "0123\n4567\n8901\n7345"
    page = explain("octopus", grid, steps=10**18)
    assert "part 2 has no answer" in prose(page)
    *parts, whole = ([int(row[-2]), int(row[-1])] for row in table_after(page, "Part 1 need")[1:])
    assert list(map(sum, zip(*parts, strict=True))) == whole
    assert whole == [10**18, unriddle.solve("octopus", grid, steps=10**18).part1]


def test_part_1_is_summed_step_by_step():
    page = explain("octopus", PUBLISHED["octopus"], steps=10)
    *terms, total = map(int, re.findall(r"\d+", page.splitlines()[-1]))
    assert (terms[:3], sum(terms), total) == ([0, 35, 45], 204, 204)
    assert explain("octopus", PUBLISHED["octopus"]).endswith("+ ... = 1656")


def test_a_large_grid_is_cut():
    dice = random.Random(1)
    grid = "\n".join("".join(dice.choices("0123456789", k=100)) for _ in range(100))
    assert "The grid is cut to rows" in explain("octopus", grid)


def test_a_limit_keeps_the_page():
    start = f"9 11 {3 * 2**58 - 20}"
    run = unriddle_command("explain", "marbles", start, "--method", "bfs", "--time-limit", 0.05)
    assert run.returncode == 3
    assert "--time-limit" in run.stderr
    assert "will do, but that is unproved" in prose(run.stdout)


def test_a_grid_in_three_dimensions_is_shown_by_layers():
    page = explain("octopus", "123456789" * 3, shape="3x3x3", torus=True, base=30)
    assert "3x3x3 torus, base 30" in page
    assert "(layer 2)" in page


@pytest.mark.parametrize("start", ["6 7 11", "15 18 3", "1 1 22", "1 5 11 15"])
def test_the_words_of_each_move_give_its_baskets(start):
    rows = table_after(explain("marbles", start), "The moves")[1:]
    size = len(start.split())
    states = [list(map(int, row[-size - 1 : -1])) for row in rows]
    for row, (before, after) in zip(rows[1:], pairwise(states), strict=True):
        giver, amount, taker = int(row[2]) - 1, int(row[4]), int(row[7]) - 1
        change = [amount * ((at == taker) - (at == giver)) for at in range(size)]
        assert before[taker] == amount
        assert after == list(map(sum, zip(before, change, strict=True)))
    assert len(set(states[-1])) == 1
    assert len(states) - 1 == unriddle.solve("marbles", start).cases[0].moves


@pytest.mark.parametrize(
    ("start", "words"),
    [
        ("5 6 7", "from 4 to 8, past the share"),
        ("1 2 4", "with 1 left over"),
        ("0 3 6", "twice 0 is 0"),
        ("0 0 0", "equal already"),
        (f"1 1 {3 * 2**58 - 2}", "rows left out"),
        (f"1 1 {3 * 2**900 - 2}", "is rounded"),
        (f"1 2 {10**900}", "impossible"),
    ],
    ids=range(7),
)
def test_unusual_baskets(start, words):
    assert words in prose(explain("marbles", start))


@pytest.mark.parametrize(
    ("start", "words", "moves"),
    [
        ("6 7 11", "The gcd must double 3 times", 3),
        ("1 1 22", "need 3 + 3 doublings", 6),
        ("2 5 5", "To finish in 2 moves, every move would have to double the gcd", 3),
        ("3 7 11 11", "first doubling takes 2 moves. The gcd must then double 2 more times", 4),
        ("5 5 14", "The two smallest baskets", 5),
    ],
)
def test_a_case_that_needs_no_search_gives_the_argument(start, words, moves):
    page = prose(explain("marbles", start))
    assert words in page
    assert f"nothing beats {moves} moves" in page
    assert unriddle.solve("marbles", start, method="bfs").cases[0].moves == moves


def test_the_states_searched_are_the_solver_s():
    case = unriddle.solve("marbles", "1 5 11 15", method="bfs").cases[0]
    assert f"searched {case.expanded} states" in prose(
        explain("marbles", "1 5 11 15", method="bfs")
    )


@pytest.mark.parametrize(
    ("item", "words"),
    [
        (1, "topples 6 others"),
        (2, "4 3 2, 3 stays: still on 3"),
        (6, "topples 1 other."),
        (7, "Nothing rests on it"),
    ],
)
def test_the_chain_reactions_of_the_published_pile(item, words):
    assert words in prose(explain("bricks", PUBLISHED["bricks"], item=item))


def test_the_dominator_tree_of_the_published_bricks():
    rows = table_after(explain("bricks", PUBLISHED["bricks"]), "The dominator tree")[2:]
    assert [row[0] for row in rows] == ["`-1", "+-2", "+-3", "+-4", "+-5", "`-6", "`-7"]


@pytest.mark.parametrize("size", [16, 300])
def test_each_brick_of_the_tree_topples_those_that_hang_from_it(size):
    text = unriddle.generate("bricks", size=size, seed=2, tricky=True)
    page, pile, answer = explain("bricks", text), bricks.settle(text), unriddle.solve(None, text)
    forks = re.findall(r"(?m)^    ([ |]*)[+`]-(\d+)", page)
    assert len(forks) > 5
    ancestors = []
    for indent, line in forks:
        ancestors[len(indent) // 2 :] = [int(line)]
        assert all(int(line) in pile.falling(under) for under in ancestors[:-1])
    assert f"{answer.part1} leaves, and part 2 is the sum of 'topples', {answer.part2:,}" in prose(
        page
    )


def test_a_long_chain_of_huge_bricks_is_cut():
    text = "\n".join(f"0,0,{z * 10**40}~{10**30},0,{z * 10**40}" for z in range(1, 501))
    page = explain("bricks", text, item=1)
    assert "topples 499 others" in page
    assert "rows left out" in page


@pytest.mark.parametrize("options", [{"item": 3000}, {"turns": [4, 3000]}])
def test_each_reason_of_a_memory_game_is_true(options):
    said = [None, 0, 3, 6]
    while len(said) <= 3000:
        earlier = said[-2:0:-1]
        said.append(earlier.index(said[-1]) + 1 if said[-1] in earlier else 0)
    page = explain("memory", "0,3,6", **options)
    rows = table_after(page, "The first turns")[4:] + table_after(page, "Turn 3,000")[1:]
    assert len(rows) == 15
    for row in rows:
        turn, number, last, *turns = map(int, re.findall(r"\d+", " ".join(row)))
        assert (number, last) == (said[turn], said[turn - 1])
        assert turns[:2] == [at for at in range(turn - 1, 0, -1) if said[at] == last][:2]


def test_a_turn_out_of_reach_leaves_no_empty_section():
    with pytest.raises(unriddle.LimitError) as stop:
        unriddle.explain("memory", "0,3,6", item=10**9, memory_limit="1MB")
    assert stop.value.partial.endswith("turns 12 and 10, which are 2 apart")


@pytest.mark.parametrize("puzzle", ["factory", "marbles", "bricks"])
@pytest.mark.parametrize("item", [1, 99])
def test_an_item_that_is_no_record_is_refused(puzzle, item):
    with pytest.raises(unriddle.InputError, match=f"^item must be .* none on line {item}$"):
        unriddle.explain(puzzle, "\n" + PUBLISHED[puzzle], item=item)


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["memory", "0,3,6", "--compare"], "--compare needs several methods"),
        (["memory", "0,3,6", "--item", "0"], "--item must be a whole number from 1"),
        (["memory", "0,3,6", "--torus"], "memory has no option --torus"),
        (["bricks", "6 7 11"], "This looks like marbles input"),
    ],
)
def test_the_command_refuses_bad_usage(words, complaint):
    run = unriddle_command("explain", *words)
    assert (run.returncode, run.stdout) == (2, "")
    assert complaint in run.stderr


def test_the_command_prints_the_library_s_page():
    run = unriddle_command("explain", "--item", 2, "-", stdin=PUBLISHED["bricks"])
    assert run.returncode == 0
    assert run.stdout == unriddle.explain(None, PUBLISHED["bricks"], item=2) + "\n"


def test_a_table_says_what_it_leaves_out():
    page = Page()
    page.table(None, [range(1000, 1100)] * 100)
    *rows, note = str(page).splitlines()
    shown = rows[0].split()
    assert shown[-2:] == ["...", "1099"]
    assert note.strip() == f"({101 - len(rows)} rows and {101 - len(shown)} columns left out)"
