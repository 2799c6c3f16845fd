"""Hints, in the terms of the reader's own grid."""

from unriddle._show.hints import Hint, four_hints
from unriddle._show.pages import grouped, number
from unriddle.puzzles._request import Request
from unriddle.puzzles.octopus._parse import read
from unriddle.puzzles.octopus._solve import OctopusAnswer


def hints(request: Request[OctopusAnswer]) -> list[Hint]:
    options = {name: value for name, value in request.options.items() if name != "steps"}
    _, rules = read(request.text, **options)
    base = number(rules.base)
    return four_hints(
        "Follow one step by hand. Which cells flash first, and which flash only because a "
        "neighbour did?",
        "A step has three stages: every cell gains 1, flashes spread in waves until there are no "
        "more, and only then do the cells that flashed become 0.",
        "A cell flashes at most once in a step, however much it is given, and it ends at 0 even "
        "if a neighbour flashes after it. Nor does every grid come to flash as one: some fall "
        "into another cycle.",
        f"Keep a list of the cells that have just reached exactly {base}. Take one off, add 1 to "
        f"its neighbours, and list any that reach exactly {base}. Count each step's flashes, "
        f"until a step has all {grouped(rules.size)} or the grid is in a state that it had before.",
    )
