"""A lattice's Gram-Schmidt vectors in doubles, with a proved bound on what rounding can do.

The cube is scaled to [-1, 1]^n. With q the Gram-Schmidt vectors of d basis vectors, a point is

    v = rest + sum of t[i] q[i],   where t[i] = c[i] + offset[i] + sum over j > i of c[j] mu[j][i]

for whole coordinates c. All of rest, q, offset and mu are found exactly, and rounded once.

Only the nodes on the way to a point of the cube must never be pruned, and there |v| <= sqrt(n).
So |c[j]| <= (sqrt(n) + |origin|) |dual vector j|, which bounds the sum S[i] of the sizes of the
terms of t[i]. With u = 2^-53, a partial sum w of v, and its length, are then computed to within

    E = 2 (d + n + 4) u (sum of S[i] |q[i]| + (d + 1) sqrt(n)).

That moves |w|^2 by at most 3 sqrt(n) E, and the 1-norm of w by 2 sqrt(n) E. A value that is tried
on the wrong side of its centre, by rounding, doubles both. The margin is 16 sqrt(n) E.
"""

from collections.abc import Iterator
from math import fsum, hypot, sqrt
from typing import Any, NamedTuple

from unriddle._base.limits import Budget
from unriddle.engines.linear._lattice._points import Lattice, Vector

_ROUNDOFF = 2.0**-53
_WIDEST_MARGIN = 1 / 16  # a wider one would be right too, but prune too little


class Frame(NamedTuple):
    lattice: Lattice  # without the basis vectors that no point of the cube can use
    rest: list[float]
    axes: list[list[float]]  # q
    slopes: list[list[float]]  # mu, and then the offsets
    squares: list[float]  # of the length of each axis, and then of the rest
    margin: float


class _Axis(NamedTuple):
    """A Gram-Schmidt vector in whole numbers, which takes Gram determinants as denominators."""

    vector: Vector  # over `before`
    slopes: Vector  # of each basis vector, and of the origin; over `after`
    before: int
    after: int


def frame_of(lattice: Lattice, side: int, budget: Budget) -> Frame | None:
    """Prepare to seek the points with no entry past `side`. None if there are plainly none.

    Raises OverflowError if doubles are too coarse.
    """
    from flint import fmpz_mat

    count, entries = len(lattice.basis), len(lattice.origin)
    ball = entries * side**2
    rows = fmpz_mat([*lattice.basis, lattice.origin])
    *axes, rest = _orthogonalised(rows, budget)
    # Steps along a long last axis pass over the cube, so its coordinate can only be zero.
    while count and (last := axes[count - 1]).after > 16 * ball * last.before:
        if 4 * abs(last.slopes[-1]) > 3 * last.after:
            break
        count -= 1
    if count < len(axes):
        return frame_of(Lattice(lattice.origin, lattice.basis[:count]), side, budget)
    if rest.after > ball * rest.before:
        return None
    *vectors, remainder = (
        [entry / (axis.before * side) for entry in axis.vector] for axis in (*axes, rest)
    )
    slopes = [[axis.slopes[row] / axis.after for axis in axes[:row]] for row in range(count + 1)]
    squares = [axis.after / (axis.before * side**2) for axis in (*axes, rest)]
    reach = sqrt(entries) + hypot(*(entry / side for entry in lattice.origin))
    sizes = [reach * length for length in _dual_lengths(lattice.basis, side)] + [1]
    spread = 0.0
    for at in range(count):  # S[at], with enough to spare for any value up to the point's
        later = fsum(sizes[row] * abs(slopes[row][at]) for row in range(at + 1, count + 1))
        spread += (1 + sizes[at] + 2 * later) * sqrt(squares[at])
    error = 2 * (count + entries + 4) * _ROUNDOFF * (spread + (count + 1) * sqrt(entries))
    margin = 16 * sqrt(entries) * error
    if not margin < _WIDEST_MARGIN or max(sizes) > 2**40:
        raise OverflowError
    return Frame(lattice, remainder, vectors, slopes, squares, margin)


def _orthogonalised(rows: Any, budget: Budget) -> Iterator[_Axis]:
    """Take each row's axis out of the later ones. Every division is exact, as in Bareiss."""
    from flint import fmpz_mat

    left, before, count = rows, 1, rows.nrows()
    for at in range(count):
        budget.check()
        axis = fmpz_mat(1, count, [int(row == at) for row in range(count)]) * left
        slopes = rows * axis.transpose()
        after = int(slopes[at, 0])
        yield _Axis(list(map(int, axis.entries())), list(map(int, slopes.entries())), before, after)
        left, before = (left * after - slopes * axis) / before, after


def _dual_lengths(basis: list[Vector], side: int) -> list[float]:
    from flint import fmpz_mat

    if not basis:
        return []
    inverse = (fmpz_mat(basis) * fmpz_mat(basis).transpose()).inv()
    squares = (inverse[at, at] for at in range(len(basis)))
    return [sqrt(int(square.p) * side**2 / int(square.q)) for square in squares]
