"""Restate a program from an exact basis, so that doubles can see what is left to do.

Its point becomes the origin, its prices the costs, and its largest errors are magnified to 1
(iterative refinement: Gleixner, Steffy and Wolter, 2016). If the basis itself is ill-conditioned,
its tableau is found in as many digits as it takes, and becomes the matrix. The bases near it are
then well-conditioned, so doubles go on for hundreds of steps.
"""

from collections.abc import Iterator, Sequence
from math import inf, isfinite
from threading import Lock
from typing import Any

from unriddle._base.limits import Budget
from unriddle.engines.linear._lp._floats import rough
from unriddle.engines.linear._lp._vertex import BASIC, ExactBasis, Matrix

_FARTHEST = 1e12  # a magnified bound beyond this is as good as none
_DEAREST = 1e6
_MOST_CELLS = 120_000  # of a tableau, which FLINT then finds in about a second
_MOST_BITS = 2048
_FLINT_PRECISION = Lock()  # which is one for the whole process


def magnified(
    basis: ExactBasis, order: Sequence[int], exponents: list[int]
) -> Iterator[tuple[float, float, float]]:
    """Yield the bounds and the cost of each variable's step, in units of 2 to its exponent."""
    (values, denominator), (prices, _) = basis.values, basis.prices
    units = dict(zip(order, exponents, strict=True))
    rooms = {
        (at, high): (
            side.numerator * denominator - values.get(at, 0) * side.denominator,
            side.denominator,
        )
        for high, sides in enumerate((basis.lower, basis.upper))
        for at, side in enumerate(sides)
        if side is not None
    }
    if basis.shortfalls:
        unit = max(int(gap).bit_length() - units[at] for at, gap in basis.shortfalls.items())
    else:  # a typical distance from a bound
        sizes = [
            a.bit_length() - b.bit_length() - units[at] for (at, _), (a, b) in rooms.items() if a
        ]
        unit = sorted(sizes)[len(sizes) // 2] if sizes else 0
    gains = (basis.gains or prices).items()
    cost_unit = max((price.bit_length() + units[at] for at, price in gains), default=0)
    for at, exponent in units.items():
        lower, upper = (
            rough(*rooms[at, high], unit + exponent) if (at, high) in rooms else inf
            for high in (0, 1)
        )
        price = max(-_DEAREST, min(rough(prices.get(at, 0), 1, cost_unit - exponent), _DEAREST))
        yield (
            lower if abs(lower) < _FARTHEST else -inf,
            upper if abs(upper) < _FARTHEST else inf,
            price,
        )


def has_small_tableau(matrix: Matrix) -> bool:
    return 0 < matrix.width * len(matrix.rows) <= _MOST_CELLS


def tableau(matrix: Matrix, places: bytes, budget: Budget) -> tuple[list[int], list[Any]] | None:
    """Return the non-basic variables, then the basic, and the latter in terms of the former."""
    width, rows = matrix.width, matrix.rows
    if not has_small_tableau(matrix):
        return None
    from flint import arb_mat, ctx

    order = sorted(range(len(places)), key=lambda at: places[at] == BASIC)
    resting, basic = ([at for at in part if at < width] for part in (order[:width], order[width:]))
    tight, slack = (
        [at - width for at in part if at >= width] for part in (order[:width], order[width:])
    )

    def block(lines: list[int], columns: list[int], sums: list[int], sign: int = 1) -> Any:
        entries = [
            [sign * rows[row].get(at, 0) for at in columns] + [int(row == at) for at in sums]
            for row in lines
        ]
        return arb_mat(len(lines), len(columns) + len(sums), [x for line in entries for x in line])

    bits = 128 + 2 * max(abs(entry) for row in rows for entry in (0, *row.values())).bit_length()
    while bits <= _MOST_BITS:
        budget.check()
        with _FLINT_PRECISION:
            usual, ctx.prec = ctx.prec, bits
            try:
                solved = block(tight, basic, []).solve(
                    block(tight, resting, tight, -1), nonstop=True
                )
                rest = block(slack, basic, []) * solved + block(slack, resting, tight)
            finally:
                ctx.prec = usual
        lines = [
            {at: float(x) for at, x in enumerate(line) if x > 0 or x < 0 or not x.is_finite()}
            for line in solved.tolist() + rest.tolist()
        ]
        if all(isfinite(x) for line in lines for x in line.values()):
            return order, [{at: x for at, x in line.items() if x} for line in lines]
        bits *= 2
    return None
