"""Decide which cases' sequences fit in memory, so that a huge one does not cost the rest theirs."""

from collections.abc import Iterable
from typing import NamedTuple

from unriddle._base import feedback
from unriddle._base.limits import Budget
from unriddle.puzzles.marbles._plain import Baskets, by_the_rule, gcd_doublings, why_impossible
from unriddle.puzzles.marbles._search import state_bytes

_CASE_BYTES = 400


class Fitting(NamedTuple):
    starts: list[tuple[int, Baskets]]  # with their lines
    left_out: list[int]  # lines
    held: int  # the bytes of the other answers


def fit(parsed: Iterable[tuple[int, Baskets]], budget: Budget) -> Fitting:
    """Fit the smallest sequences first. Raise LimitError if even the starts are over."""
    starts, most, held, allowed = [], [], 0, budget.memory()
    for line, start in parsed:
        starts.append((line, start))
        # No state prints wider than one whose baskets all hold the whole sum.
        state = state_bytes(start) + 2 * len(start) * (4 + sum(start).bit_length() // 3)
        most.append(0 if why_impossible(start) else gcd_doublings(start) * len(start) * state)
        held += _CASE_BYTES + state
        if held > allowed:
            budget.require_memory(held, f"the answers as far as line {line}")
    if held + sum(most) <= allowed:
        return Fitting(starts, [], held + sum(most))
    left_out = []
    for done, place in enumerate(sorted(range(len(starts)), key=most.__getitem__)):
        feedback.progress("measuring sequences", done, len(starts), "cases")
        line, start = starts[place]
        needed = held + (most[place] and _sequence_bytes(start, allowed - held))
        if needed > allowed:
            left_out.append(line)
        else:
            held = needed
    return Fitting(starts, left_out, held)


def _sequence_bytes(start: Baskets, enough: int) -> int:
    """Measure the rule's sequence, held once and printed twice, until it passes `enough`."""
    size, states = 0, by_the_rule(start)
    next(states)
    for state in states:
        printed = 4 * len(state) + sum(map(int.bit_length, state)) * 3 // 10
        size += state_bytes(state) + 2 * printed
        if size > enough:
            break
    return size
