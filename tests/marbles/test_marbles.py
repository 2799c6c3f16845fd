"""Marbles against a backward breadth-first search that shares no code with the solver."""

import json
import random
from functools import cache
from itertools import combinations_with_replacement, pairwise, permutations, product
from math import gcd

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import PUBLISHED, unriddle_command

import unriddle
from unriddle import InputError, LimitError
from unriddle._base import feedback
from unriddle.puzzles import marbles
from unriddle.puzzles.marbles._deepening import Probe
from unriddle.puzzles.marbles._endgames import endgame_bound
from unriddle.puzzles.marbles._plain import some_path
from unriddle.puzzles.marbles._search import Attempt

HUGE = 3 * 2**58
HARD = (861425549, 861425549, HUGE - 2 * 861425549)  # its two small baskets share an odd factor


@cache
def distances(size, total):
    """The fewest moves for each sorted state that has any: undo moves from the goal."""
    if total % size:
        return {}
    queue = [(total // size,) * size]
    moves = {queue[0]: 0}
    for state in queue:
        for i, j in permutations(range(size), 2):
            if state[i] % 2 == 0:
                before = list(state)
                before[i], before[j] = state[i] // 2, state[j] + state[i] // 2
                if (before := tuple(sorted(before))) not in moves:
                    moves[before] = moves[state] + 1
                    queue.append(before)
    return moves


def fewest(start):
    return distances(len(start), sum(start)).get(tuple(sorted(start)))


def text_of(starts):
    return "".join(" ".join(map(str, start)) + "\n" for start in starts)


def check_path(start, path):
    assert tuple(path[0]) == start
    assert len(set(path[-1])) == 1
    for before, after in pairwise(path):
        (loss, _), (gain, had) = sorted(
            (b - a, a) for a, b in zip(before, after, strict=True) if a != b
        )
        assert gain == had == -loss
        assert min(after) >= 0


def check_all(starts, **options):
    cases = unriddle.solve("marbles", text_of(starts), **options).cases
    for start, case in zip(starts, cases, strict=True):
        assert case.moves == case.lower_bound == fewest(start), start
        if case.moves is None:
            assert (case.status, case.path, bool(case.reason)) == ("impossible", (start,), True)
        else:
            assert (case.status, len(case.path)) == ("solved", case.moves + 1)
            check_path(start, case.path)


@pytest.mark.parametrize("method", ["astar", "bfs"])
def test_every_triple_with_a_sum_up_to_60(method):
    check_all([s for s in product(range(61), repeat=3) if sum(s) <= 60], method=method)


@pytest.mark.parametrize(("size", "most"), [(2, 130), (4, 32), (5, 20), (6, 24)])
def test_other_numbers_of_baskets(size, most):
    states = combinations_with_replacement(range(most + 1), size)
    check_all([state[::-1] for state in states if sum(state) <= most])


@pytest.mark.parametrize(("size", "share"), [(2, 1024), (3, 256), (3, 160), (4, 16), (6, 8)])
def test_the_bound_and_the_construction_enclose_the_truth(size, share):
    for state, moves in distances(size, size * share).items():
        assert marbles.lower_bound(state) <= moves < len(some_path(state)), state


def test_successors_are_all_the_states_one_move_away():
    for state in product(range(5), repeat=4):
        expected = [
            tuple(count + state[i] * ((at == i) - (at == j)) for at, count in enumerate(state))
            for i, j in permutations(range(4), 2)
            if 0 < state[i] <= state[j]
        ]
        assert sorted(marbles.successors(state)) == sorted(expected)


def test_larger_triples():
    check_all(random.Random(0).sample(list(distances(3, 768)), 2000))


def test_short_turns_keep_a_true_bound_and_a_legal_path():
    shortened = 0
    for start in random.Random(0).sample(list(distances(4, 128)), 200):
        attempt = Attempt(start)
        before = attempt.moves
        attempt.search(before or 1)
        check_path(start, attempt.path)
        assert attempt.bound <= fewest(start) <= attempt.moves
        shortened += attempt.moves < before and not attempt.proved
    assert shortened


@given(st.lists(st.integers(1, 2**70), min_size=1, max_size=9), st.integers(1, 99), st.randoms())
def test_the_rule_is_enough_at_any_size(counts, factor, chance):
    total = (len(counts) + 1) * 2 ** max(counts).bit_length()
    start = [factor * count for count in (*counts, total - sum(counts) - 1, 1)]
    start[0] += factor * total // (len(counts) + 1)
    chance.shuffle(start)
    assert marbles.why_impossible(tuple(start)) is None
    check_path(tuple(start), some_path(tuple(start)))


def test_a_typical_huge_start_takes_few_expansions():
    chance = random.Random(0)
    cuts = [sorted(chance.sample(range(1, HUGE), 2)) for _ in range(200)]
    starts = [(low, high - low, HUGE - high) for low, high in cuts]
    possible = [case for case in unriddle.solve("marbles", text_of(starts)).cases if case.moves]
    assert len(possible) > 150
    assert max(case.expanded for case in possible) < 1000
    for case in possible:
        check_path(case.start, case.path)


@pytest.mark.parametrize("k", [1, 10, 58, 3000])
def test_two_single_marbles_take_twice_the_doublings(k):
    [case] = unriddle.solve("marbles", f"1 1 {3 * 2**k - 2}").cases
    assert (case.moves, case.status) == (2 * k, "solved")


@pytest.mark.parametrize("k", range(1, 9))
def test_the_bound_is_exact_on_lopsided_starts_with_no_shared_odd_factor(k):
    exact = 0
    for state, moves in distances(3, 3 * 2**k).items():
        if gcd(*state[:2]) == 1 and state[0] * state[1] <= 2**k:
            assert marbles.lower_bound(state) == moves
            exact += 1
    assert exact


def test_small_coprime_baskets_need_no_search():
    starts = [(9, 11), (1000, 1), (12345, 67891), (2**20 + 7, 2**33 + 1)]
    for case in unriddle.solve("marbles", text_of((a, b, HUGE - a - b) for a, b in starts)).cases:
        assert (case.status, case.expanded) == ("solved", 0)


@pytest.mark.parametrize(
    ("start", "words"),
    [("1 2 4", "7 marbles"), ("3 0 12", "empty"), ("5 6 7", "power of two"), ("3 3 6", "gcd, 3")],
)
def test_impossible_cases_say_why(start, words):
    assert words in unriddle.solve("marbles", start).cases[0].reason


def test_a_hard_case_does_not_starve_the_rest():
    class Impatient(feedback.Listener):
        """Stands in for the clock: time is up once the hard case has been left to itself."""

        def progress(self, task, done, total, unit):
            if unit == "states" and done > 20_000:
                raise LimitError("stopped at the time limit", option="time_limit")

    starts = [HARD, (1, 2, 3, 10), (47, 47, HUGE - 94), (5, 6, 7), (11, 15, 22)]
    listening = feedback.listener.set(Impatient())
    try:
        with pytest.raises(LimitError, match="line 1: unproved") as stop:
            unriddle.solve("marbles", text_of(starts))
    finally:
        feedback.listener.reset(listening)
    hard, *rest = stop.value.partial.cases
    assert [case.status for case in rest] == ["solved", "solved", "impossible", "solved"]
    assert hard.lower_bound < hard.moves < len(some_path(HARD)) - 1
    check_path(HARD, hard.path)


@pytest.mark.parametrize("limit", [("--time-limit", "1e-9"), ("--memory-limit", "1MB")])
@pytest.mark.parametrize("method", ["astar", "bfs"])
def test_a_limit_leaves_a_valid_sequence_marked_unproved(limit, method):
    given = text_of([HARD, (5, 6, 7)])
    run = unriddle_command(
        "solve", "marbles", "-", "--json", "--method", method, *limit, stdin=given
    )
    hard, impossible = json.loads(run.stdout)["cases"]
    assert (run.returncode, hard["status"], impossible["status"]) == (3, "unproved", "impossible")
    assert f"at least {hard['lower_bound']}" in run.stderr
    assert limit[0] in run.stderr
    check_path(HARD, hard["path"])


@pytest.mark.parametrize(("size", "share"), [(4, 16), (5, 8), (6, 4), (9, 2)])
def test_a_probe_finds_a_sequence_exactly_when_it_may_be_long_enough(size, share):
    for state, moves in distances(size, size * share).items():
        for start in (state, tuple(7 * count for count in state[::-1])):
            for most in range(max(0, moves - 1), moves + 1):
                probe = Probe(start, most)
                while probe.run(5) == 5:
                    pass
                assert len(probe.path()) == (moves + 1 if most == moves else 0), start
            check_path(start, probe.path())


@pytest.mark.parametrize(("size", "k"), [(4, 40), (5, 14), (6, 9)])
def test_more_baskets_are_proved_at_size(size, k):
    chance = random.Random(size)
    counts = [chance.getrandbits(k) | 1 for _ in range(size - 1)]
    start = (*counts, (size << k) - sum(counts))
    [case] = unriddle.solve("marbles", text_of([start])).cases
    assert case.status == "solved"
    check_path(start, case.path)


@pytest.mark.parametrize("k", range(2, 9))
def test_the_endgame_bound_holds_on_every_small_case(k):
    raised = 0
    for state, moves in distances(3, 3 * 2**k).items():
        bound = endgame_bound(state, 10**6, lambda: None)
        assert bound <= moves, state
        raised += bound > marbles.lower_bound(state)
    assert raised or k < 7


def test_a_shared_odd_factor_is_proved_by_its_endgames():
    starts = [(129, 172, HUGE - 301), (13, 65, HUGE - 78)]
    cases = unriddle.solve("marbles", text_of(starts)).cases
    assert [(case.status, case.moves) for case in cases] == [("solved", 110), ("solved", 112)]


def test_one_huge_case_leaves_the_others_their_answers():
    given = text_of([(6, 7, 11), (1, 1, 3 * 2**3000 - 2), (5, 6, 7)])
    run = unriddle_command("solve", "marbles", "-", "--memory-limit", "5MB", stdin=given)
    first, huge, last, _ = run.stdout.split("============\n")
    assert (run.returncode, first.count("\n"), last) == (3, 4, "   5   6   7\n")
    assert huge.endswith("\nunknown\n")
    assert "line 2: unknown" in run.stderr
    assert "--memory-limit" in run.stderr


def test_a_case_left_out_is_never_explained_as_impossible():
    given = text_of([(1, 1, 3 * 2**3000 - 2), (5, 6, 7)])
    with pytest.raises(LimitError) as stop:
        unriddle.explain("marbles", given, memory_limit="5MB")
    assert "2 cases, 1 possible" in stop.value.partial
    assert "Marbles, line 2" in stop.value.partial
    assert "unknown" in stop.value.partial


def test_a_sequence_is_measured_before_it_is_refused():
    chance = random.Random(0)
    counts = [chance.getrandbits(200) | 1 for _ in range(31)]
    start = (*counts, (32 << 200) - sum(counts))
    printed = len(text_of(some_path(start)))
    for limit, statuses in ((3 * printed, "unproved"), (printed, "unknown")):
        with pytest.raises(LimitError) as stop:
            unriddle.solve("marbles", text_of([start, (3,) * 32]), memory_limit=limit)
        assert [case.status for case in stop.value.partial.cases] == [statuses, "solved"]


def test_answers_that_cannot_fit_are_refused():
    with pytest.raises(LimitError, match="would need"):
        unriddle.solve("marbles", f"1 1 {HUGE - 2}\n" * 100, memory_limit="1MB")


@pytest.mark.parametrize("more", [(), ("--part", "2")])
def test_the_contest_format(more):
    run = unriddle_command("solve", "-", *more, stdin="6 7 11\n5 6 7\n1000 3000\n0 0 0\n")
    assert run.stdout == (
        "   6   7  11\n   6  14   4\n  12   8   4\n   8   8   8\n============\n"
        "   5   6   7\n============\n"
        " 1000 3000\n 2000 2000\n============\n"
        "   0   0   0\n============\n"
    )


@pytest.mark.parametrize(
    "title",
    [
        "Marbles in 3 baskets",
        "Marbles in Three Baskets",
        "# Sample Input 1",
        "Live Archive 3580, HDU 2405",
        "basket1,basket2,basket3",
        "Saved December 25, 2024",
        "Day 1: three baskets",
        "Test 2 of 10 (2024-01-31)",
    ],
)
def test_titles_are_skipped(title):
    cases = unriddle.solve("marbles", f"{title}\n{PUBLISHED['marbles']}").cases
    assert [(case.line, case.moves) for case in cases] == [(2, 3), (3, 2), (4, None)]


@pytest.mark.parametrize("line", [1, 2])
@pytest.mark.parametrize(
    "slip",
    [
        "six 7 11",
        "six seven eleven",
        "abc,7,11",
        "abc 7 11x",
        "abc x7 11",
        "NaN 7",
        "l5 18 3",
        "x6 7 11",
        "# 6 7 11",
        "Case 1: 6 7 11",
        "first=6 second=7 third=11",
        "6 7.5 11",
        "6 -7 11",
        "6,,11",
        "3",
        "[]",
    ],
)
def test_a_damaged_record_is_never_skipped(slip, line):
    with pytest.raises(InputError, match="expected the marbles") as error:
        unriddle.solve("marbles", "1 2 3\n" * (line - 1) + f"{slip}\n1 2 3\n")
    assert error.value.line == line


@pytest.mark.parametrize(
    ("given", "line", "slip"),
    [
        ("6 7 11\n15 1", 2, "cut short"),
        ("7 11\n15 18 3\n5 6 7", 1, "cut short"),
        ("6 7 11\n15 18 3 5 6 7\n1 2 3", 2, "run together"),
    ],
)
def test_a_lone_line_of_another_size_gets_a_note(given, line, slip):
    run = unriddle_command("solve", "marbles", "-", stdin=given)
    assert (run.returncode, f"line {line} has" in run.stderr, slip in run.stderr) == (0, True, True)


@pytest.mark.parametrize("given", ["1 3\n1 7\n1 2 3\n6 7 11", "1 3\n1 2 3\n1 2 3 10"])
def test_sizes_mixed_on_purpose_get_no_note(given):
    assert not unriddle_command("solve", "marbles", "-", stdin=given).stderr


def test_the_limit_on_baskets():
    assert unriddle.solve("marbles", "1 3 " * 32).cases[0].moves == 32
    with pytest.raises(LimitError, match="65 baskets is over the limit of 64"):
        unriddle.solve("marbles", "1 " * 65)
