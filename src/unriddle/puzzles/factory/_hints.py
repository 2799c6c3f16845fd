"""Hints, with the sizes of the reader's own machines."""

from unriddle._show.hints import Hint, four_hints
from unriddle._show.pages import grouped
from unriddle.puzzles._request import Request
from unriddle.puzzles.factory._answer import FactoryAnswer
from unriddle.puzzles.factory._parse import each_machine


def hints(request: Request[FactoryAnswer]) -> list[Hint]:
    buttons = target = 0
    for machine in each_machine(request.text):
        buttons, target = max(buttons, len(machine.buttons)), max(target, *machine.targets)
    return four_hints(
        "Does the order of the presses matter? And what does a second press of a button do to "
        "the lights?",
        "Only the number of presses of each button counts. For the lights that is 0 or 1, so a "
        f"machine here has at most {grouped(2**buttons)} ways to try. For the counters, each one "
        "is an equation: the presses of its buttons add up to its target.",
        f"With targets up to {grouped(target)}, a search over the counters soon grows too large. "
        "Solving the equations is quick, but they often have many solutions, and only those in "
        "whole numbers, none negative, are presses.",
        "Eliminate, in exact fractions. A few buttons stay free, and fix all the others. Try "
        "each value of those, up to the lowest target that the button raises, and keep the "
        "least total that leaves every other button whole and not negative.",
    )
