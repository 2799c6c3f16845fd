from itertools import islice, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import unriddle
from unriddle.puzzles.memory import _solve, game
from unriddle.puzzles.memory._refreshing import STRETCH, Refreshing

STARTS = st.lists(st.integers(0, 12) | st.integers(0, 10**25), min_size=1, max_size=8)


def by_looking_back(starts, turns):
    said = list(starts)
    while len(said) < turns:
        earlier = said[-2::-1] if len(said) > 1 else []
        said.append(earlier.index(said[-1]) + 1 if said[-1] in earlier else 0)
    return said[:turns]


def said_on(starts, turns, **options):
    return unriddle.solve("memory", ",".join(map(str, starts)) + "\n", turns=turns, **options).turns


def test_published_example():
    answer = unriddle.solve("memory", "0,3,6")
    assert (answer.part1, answer.part2) == (436, 175594)


def test_van_eck_sequence():
    assert said_on([0], [1000, 10_000, 100_000]) == {1000: 136, 10_000: 1, 100_000: 2984}


@given(STARTS)
def test_generator_matches_looking_back(starts):
    assert list(islice(game(starts), 150)) == by_looking_back(starts, 150)


@pytest.mark.parametrize("compiled", [True, False])
@given(STARTS, st.lists(st.integers(1, 150), min_size=1))
def test_turns_match_looking_back(compiled, starts, turns):
    expected = by_looking_back(starts, 150)
    with pytest.MonkeyPatch.context() as patch:
        if not compiled:
            patch.setattr(_solve, "_kernel", None)
        assert said_on(starts, turns) == {turn: expected[turn - 1] for turn in turns}


@pytest.mark.parametrize(
    "starts", [[0, 3, 6], [1, 1], [5, 10**20, 5], list(range(130_000, 1_300_000, 7))[::-1]]
)
def test_kernel_matches_generator_in_all_three_stores(starts):
    last = 1_200_000
    said = list(islice(game(starts), last))
    turns = [*range(1, last, 9973), *range(last - 50, last + 1)]
    assert said_on(starts, turns) == {turn: said[turn - 1] for turn in turns}


def test_a_turn_that_cannot_fit_is_refused_with_its_need():
    with pytest.raises(unriddle.LimitError, match=r"would need 46\.5 MB") as caught:
        unriddle.solve("memory", "0,3,6", memory_limit="1MB")
    partial = caught.value.partial
    assert (partial.part1, partial.status["part2"]) == (436, "unknown")


def test_a_turn_past_32_bits_is_refused():
    with pytest.raises(unriddle.LimitError, match="4,294,967,295"):
        said_on([0], [2**32], memory_limit=0)


def test_time_limit_keeps_the_turns_reached():
    with pytest.raises(unriddle.LimitError, match="time limit") as caught:
        said_on([0, 3, 6], [2020, 10**7], time_limit=1e-9)
    assert caught.value.partial.turns == {2020: 436, 10**7: None}


def test_a_game_needs_a_start():
    with pytest.raises(unriddle.InputError):
        next(game([]))


@pytest.mark.parametrize("refresh", [True, False])
def test_refreshing_changes_no_number(refresh):
    last = 700_000
    state = _solve._kernel.Game(last)
    assert state.play(0, 1, last, refresh) == next(islice(game([0]), last - 1, None))


@pytest.mark.parametrize(
    ("costs", "wanted"),
    [([0.7] * 300, True), ([1.2] * 300, False), ([1.2] * 150 + [0.7] * 150, True)],
    ids=["a crowded cache", "our own", "neighbours move in"],
)
def test_refreshing_is_used_where_it_pays(costs, wanted):
    now, played = 0, []

    def play(number, turn, until, refresh):
        nonlocal now
        now += costs[turn // STRETCH] if refresh else 1
        played.append((turn, until, refresh))
        return number + until - turn

    last = len(costs) * STRETCH - 5
    assert Refreshing(play, lambda: now).play(0, 7, last) == last - 7
    assert all(before[1] == after[0] for before, after in pairwise(played))
    assert sum(refresh == wanted for *_, refresh in played[-100:]) >= 90
