"""A mutated input gets the plain version's answer or our own error, and nothing else."""

from collections import Counter

import pytest
from fuzzing import Solver, compared, mutated_case, outcome, too_many_stopped

from unriddle.puzzles import NAMES


@pytest.mark.parametrize("puzzle", NAMES)
def test_kernels_agree_with_the_plain_version(puzzle):
    tally = Counter()
    with Solver(UNRIDDLE_KERNELS="off") as plain:
        for seed in range(-300, 0):
            case = mutated_case(seed, puzzle)
            plain.ask(case)
            kind = compared(outcome(*case), plain.reply())
            assert kind, case
            tally[kind] += 1
    print(tally)
    assert not too_many_stopped(tally)
    assert min(tally["answered"], tally["refused"]) >= 30


def test_a_stopped_run_is_no_agreement():
    answered, stopped = ("answered", 1), ("stopped", None)
    assert compared(answered, answered) == "answered"
    assert compared(answered, stopped) == compared(stopped, stopped) == "stopped"
    assert compared(answered, ("answered", 2)) is compared(("crashed", 1), stopped) is None
    assert too_many_stopped(Counter(answered=8, stopped=2))
