"""A mutated input gets the plain version's answer or our own error, and nothing else."""

from collections import Counter

import pytest
from fuzzing import Solver, agree, mutated_case, outcome

from unriddle.puzzles import NAMES


@pytest.mark.parametrize("puzzle", NAMES)
def test_kernels_agree_with_the_plain_version(puzzle):
    tally = Counter()
    with Solver(UNRIDDLE_KERNELS="off") as plain:
        for seed in range(-300, 0):
            case = mutated_case(seed, puzzle)
            plain.ask(case)
            got, expected = outcome(*case), plain.reply()
            assert expected[0] != "crashed", case
            assert agree(got, expected), case
            tally[expected[0]] += 1
    assert min(tally["answered"], tally["refused"]) >= 30
