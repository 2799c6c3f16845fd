"""Octopus (Advent of Code 2021, day 11): a grid of flashing cells, and its cycles."""

from unriddle._core.puzzle import Puzzle

PUZZLE = Puzzle(
    name="octopus",
    day=(2021, 11),
    origin="Advent of Code 2021, day 11",
    spelling=r"[0-9]+",
)
