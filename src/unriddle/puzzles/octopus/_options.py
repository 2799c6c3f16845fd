"""The options that change the rules, shared by every command that takes a grid."""

from __future__ import annotations

from unriddle._base import feedback
from unriddle._base.errors import OptionLimitError
from unriddle._base.options import Option, one_of, switch, whole_number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_DIMENSIONS = 4
USUAL_STEPS = 100
USUAL_BASE = 10


def _sides(value: Any) -> tuple[int, ...]:
    if isinstance(value, str):
        value = value.translate(dict.fromkeys(map(ord, "X\u00d7,"), "x")).split("x")
    try:
        sides = tuple(map(whole_number(1), value if hasattr(value, "__iter__") else [value]))
    except ValueError:
        sides = ()
    if len(sides) > MAX_DIMENSIONS:
        raise OptionLimitError(
            f"{feedback.option('shape')} has {len(sides)} sides, "
            f"over the limit of {MAX_DIMENSIONS} dimensions"
        )
    if not sides:
        raise ValueError(f"1 to {MAX_DIMENSIONS} sides of 1 or more, such as 10x10 or 4x4x4")
    return sides


STEPS = Option(
    "steps", "--steps", "N", whole_number(0), "count part 1's flashes over N steps (default: 100)"
)
RULE_OPTIONS = (
    Option(
        "shape",
        "--shape",
        "AxB",
        _sides,
        "1 to 4 sides, such as 4x4x4; cells go in row-major order",
    ),
    Option("base", "--base", "B", whole_number(2), "a cell flashes on reaching B (default: 10)"),
    Option("torus", "--torus", None, switch, "join opposite edges"),
    Option(
        "neighbours",
        "--neighbours",
        "KIND",
        one_of("moore", "von-neumann"),
        "moore (the default) or von-neumann, which leaves out diagonals",
    ),
)
