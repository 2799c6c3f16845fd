"""Hints, with the size of the reader's own pile."""

from unriddle._show.hints import Hint, four_hints
from unriddle._show.pages import counted
from unriddle.puzzles._request import Request
from unriddle.puzzles.bricks._parse import each_brick
from unriddle.puzzles.bricks._solve import BricksAnswer


def hints(request: Request[BricksAnswer]) -> list[Hint]:
    bricks = sum(1 for _ in each_brick(request.text))
    return four_hints(
        "In what order could you drop the bricks, so that each need be moved only once?",
        "Drop them from the lowest up, and keep the height and the top brick over each square of "
        "the ground. A brick lands on the highest of its squares, and that tells you what it "
        "rests on.",
        "A brick falls only when all that it rests on has gone, and it may lose two supports to "
        f"one removal far below. Replaying each removal works, but here that is "
        f"{counted(bricks, 'replay')}.",
        "One brick topples another just when every chain of supports from the ground to the "
        "other passes through it: it dominates the other. Build the tree of dominators from the "
        "bottom, making each brick's parent the nearest common ancestor of its supports. Its "
        "leaves are safe, and each brick topples its descendants.",
    )
