"""The kernel against brute force, and at its bounds. It may decline, but never be wrong."""

import random
from itertools import product

from hypothesis import given
from hypothesis import strategies as st
from support import PUBLISHED, each_build

import unriddle
from unriddle.puzzles.factory import parse

EACH_BUILD = each_build("unriddle.puzzles.factory._kernel")


def run(kernel, text, part=0):
    witnesses = []
    end, count, *totals = kernel.solve(text.encode(), 0, len(text), part, witnesses)
    assert count == len(witnesses)
    return end, totals, witnesses


def reached(buttons, presses, size):
    assert min(presses, default=0) >= 0
    pressed = list(zip(buttons, presses, strict=True))
    return [sum(n for button, n in pressed if i in button) for i in range(size)]


def spelled(lights, buttons, targets):
    wiring = "".join(f"({','.join(map(str, button))}) " for button in buttons)
    return f"[{''.join('.#'[n] for n in lights)}] {wiring}{{{','.join(map(str, targets))}}}\n"


def random_machine(rng, size, count, most, solvable=True):
    buttons = [rng.sample(range(size), rng.randint(1, size)) for _ in range(count)]
    presses = [rng.randint(0, most) for _ in buttons]
    targets = reached(buttons, presses, size)
    targets[0] += not solvable
    return [n % 2 for n in targets], buttons, targets


def least(buttons, targets):
    if not buttons:
        return None if any(targets) else 0
    first, *others = buttons
    options = []
    for n in range(min(targets[i] for i in first) + 1):
        rest = least(others, [t - n * (i in first) for i, t in enumerate(targets)])
        options += [] if rest is None else [n + rest]
    return min(options, default=None)


@EACH_BUILD
def test_published_example(kernel):
    for text in (PUBLISHED["factory"], PUBLISHED["factory"].replace("\n", "\r\n") + "\r\n"):
        assert run(kernel, text)[:2] == (len(text), [7, 33])


@EACH_BUILD
@given(st.integers(0, 2**32), st.integers(1, 5), st.integers(0, 6), st.booleans())
def test_answers_exactly_the_solvable_small_machines(kernel, seed, size, count, solvable):
    lights, buttons, targets = random_machine(random.Random(seed), size, count, 2, solvable)
    toggles = [
        sum(each)
        for each in product((0, 1), repeat=count)
        if [n % 2 for n in reached(buttons, each, size)] == lights
    ]
    for part, expected in ((1, min(toggles, default=None)), (2, least(buttons, targets))):
        end, totals, _ = run(kernel, spelled(lights, buttons, targets), part)
        assert (totals[part - 1] if end else None) == expected


@EACH_BUILD
@given(st.integers(0, 2**32), st.integers(1, 16), st.integers(-2, 4), st.sampled_from([30, 15_000]))
def test_matches_the_lattice_method_either_side_of_its_bounds(kernel, seed, size, spare, most):
    lights, buttons, targets = random_machine(random.Random(seed), size, max(1, size + spare), most)
    text = spelled(lights, buttons, targets)
    end, totals, witnesses = run(kernel, text)
    if size <= 8 and most == 30:
        assert end
    if end:
        expected = unriddle.solve("factory", text, method="lattice")
        ((toggles, presses),) = witnesses
        assert totals == [sum(toggles), sum(presses)] == [expected.part1, expected.part2]
        assert reached(buttons, presses, size) == targets
        assert [n % 2 for n in reached(buttons, toggles, size)] == lights


@EACH_BUILD
def test_declines_nothing_shaped_like_a_real_file(kernel):
    text = unriddle.generate("factory", seed=5, size=3000)
    end, _, witnesses = run(kernel, text)
    assert end == len(text)
    for machine, (_, presses) in zip(parse(text), witnesses, strict=True):
        assert tuple(reached(machine.buttons, presses, len(machine.targets))) == machine.targets


@EACH_BUILD
def test_stops_at_a_line_that_it_declines(kernel):
    good = "[#] (0) {3}\n"
    for bad in ("[#] (0,0) {3}", "[#] (1) {3}", "[#.] (0) {3}", "[#] (0) {100000}", "[#] (0) {3"):
        assert run(kernel, good + bad)[:2] == (len(good), [1, 3])


@EACH_BUILD
def test_reads_as_the_reader_does_or_declines_after_any_one_byte_changes(kernel):
    lines = [
        "[#.#] (0,2) (1) (2) (0,1,2) (0) {7,1000,120}\n",
        "[...........#] (0,1,2,3,4,5,6,7,8,9) (10,3,11) (3) (11) {1,1,1,9,1,1,1,1,1,1,2,30}\n",
    ]
    for data in map(str.encode, lines):
        answered = 0
        for place, byte in product(range(len(data)), b"\0\n #()+,-./0145:9[]{}\xb0\xff"):
            changed, witnesses = data[:place] + bytes([byte]) + data[place + 1 :], []
            if kernel.solve(changed, 0, len(changed), 0, witnesses)[0] == len(changed):
                [(_, lights, buttons, targets)], [(toggles, presses)] = parse(changed), witnesses
                assert reached(buttons, presses, len(targets)) == list(targets), changed
                assert [n % 2 for n in reached(buttons, toggles, len(targets))] == list(lights)
                answered += 1
        assert answered > len(data)
