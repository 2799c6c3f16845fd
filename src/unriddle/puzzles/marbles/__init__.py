"""Marbles (ICPC, "Marbles in Three Baskets"): equalise the baskets in the fewest doublings."""

from unriddle._core.puzzle import Puzzle

PUZZLE = Puzzle(
    name="marbles",
    day=None,
    origin="ICPC, Marbles in Three Baskets",
    spelling=r"[0-9]+\s+[0-9]+\s+[0-9]+",
)
