"""Exact numbers as doubles, to steer by."""

from math import inf, ldexp

from unriddle.engines.linear._program import Form, Side

HUGE = 1e100


def rough(above: int, below: int, exponent: int) -> float:
    """Return about `above` / `below`, in units of 2 to the exponent."""
    try:
        if abs(exponent) < 500 and above.bit_length() < 500 > below.bit_length():
            return ldexp(above / below, -exponent)
        return (above << max(-exponent, 0)) / (below << max(exponent, 0))
    except OverflowError:
        return HUGE if above > 0 else -HUGE


def rough_sides(lower: Side, upper: Side, exponent: int) -> tuple[float, float]:
    return (
        -inf if lower is None else rough(*lower.as_integer_ratio(), exponent) if lower else 0.0,
        inf if upper is None else rough(*upper.as_integer_ratio(), exponent) if upper else 0.0,
    )


def cost_exponent(costs: Form, exponents: list[int]) -> int:
    """Return the unit in which typical costs are near 1, and none is above a million."""
    bits = [cost.bit_length() + exponents[at] for at, cost in costs.items()] or [0]
    return max(sum(bits) // len(bits), max(bits) - 20)
