"""The octopus automaton by SciPy's convolution, written apart from the product."""

from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st
from scipy.ndimage import convolve, generate_binary_structure


class Future(NamedTuple):
    states: list  # up to and including the first repeat
    flashes: list  # the total before each state
    transient: int
    period: int
    synchronises_at: int | None


def gifts(flashed, torus, neighbours):
    reach = flashed.ndim if neighbours == "moore" else 1
    weights = generate_binary_structure(flashed.ndim, reach).astype(int)
    weights[(1,) * flashed.ndim] = 0
    return convolve(flashed.astype(int), weights, mode="wrap" if torus else "constant")


def step(cells, base=10, torus=False, neighbours="moore"):
    """Return the next state, and which cells flashed."""
    flashed = np.zeros(cells.shape, bool)
    while True:
        energy = cells + 1 + gifts(flashed, torus, neighbours)
        if ((energy >= base) == flashed).all():
            return np.where(flashed, 0, energy), flashed
        flashed = energy >= base


def future(cells, most_steps=10**9, **rules):
    """Keep every state until one recurs. Return None if none does in so many steps."""
    states, flashes, seen, synchronises_at = [np.array(cells)], [0], {}, None
    while (key := states[-1].tobytes()) not in seen:
        seen[key] = len(seen)
        if len(seen) > most_steps:
            return None
        state, flashed = step(states[-1], **rules)
        states.append(state)
        flashes.append(flashes[-1] + int(flashed.sum()))
        if flashed.all() and synchronises_at is None:
            synchronises_at = len(seen)
    return Future(states, flashes, seen[key], len(seen) - seen[key], synchronises_at)


def shapes(longest_sides=(70, 9, 4, 3)):
    sides = (
        st.tuples(*[st.integers(1, most)] * axes) for axes, most in enumerate(longest_sides, 1)
    )
    return st.one_of(*sides)


def rule_sets(bases):
    neighbours = st.sampled_from(["moore", "von-neumann"])
    return st.fixed_dictionaries({"base": bases, "torus": st.booleans(), "neighbours": neighbours})
