"""Look for a solution by fixing one column after another, with the LP solved again each time."""

from collections.abc import Callable
from math import floor

from unriddle.engines.linear._lp._floats import Doubles
from unriddle.engines.linear._lp._highs import OPTIMAL
from unriddle.engines.linear._lp._relaxation import Relaxation
from unriddle.engines.linear._mip._box import NodeBounds

# Given a column and its value, how much rounding it is regretted, and whether to round it up.
Rounding = Callable[[int, float], tuple[float, bool]]


def nearest(column: int, value: float) -> tuple[float, bool]:
    return min(value % 1, -value % 1), value % 1 > 0.5


def upwards(column: int, value: float) -> tuple[float, bool]:
    return -value % 1, True


def downwards(column: int, value: float) -> tuple[float, bool]:
    return value % 1, False


def towards(guide: list[float]) -> Rounding:
    return lambda column, value: (abs(guide[column] - value), guide[column] > value)


def dive(
    box: NodeBounds, path: list[object], relaxation: Relaxation, rounding: Rounding, cutoff: float
) -> tuple[Doubles | None, int]:
    """Return values that seem a solution below the cutoff, if any, and how many LPs were solved.

    `path` has the changes that lead to the box to start from. The box is left as the dive ends.
    """
    box.replay(path)
    solved, second_choice = 0, None
    holds = True
    while True:
        solved += holds
        if holds and relaxation.solve(box.lower_floats, box.upper_floats, cutoff) == OPTIMAL:
            values = relaxation.last.values
            if not (columns := box.fractional(values)):
                return None if columns is None else values, solved
            path.append(box.take_changes())
            (_, up), column = min((rounding(at, values[at]), at) for at in columns)
            whole, second_choice = floor(values[column]) + up, floor(values[column]) + 1 - up
        elif second_choice is not None:
            box.replay(path)
            whole, second_choice = second_choice, None
        else:
            return None, solved
        holds = box.tighten(column, 1, whole, None) and box.tighten(column, -1, -whole, None)
        holds = holds and box.propagate()
