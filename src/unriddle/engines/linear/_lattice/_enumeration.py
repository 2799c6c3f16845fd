"""List the points of a lattice in a cube, with no LP (Wassermann, arXiv 2508.08702).

Coordinates are fixed from the last to the first. That fixes w, the part of the point v that is
orthogonal to the basis vectors still free. In the cube [-1, 1]^n, two tests then hold:

    |w|^2 <= n                       (Euclid)
    |w|^2 = w . v <= sum of |w[i]|   (Hoelder)

If a value fails either, so does each value beyond it. The tests run in doubles, and fail only by
more than the margin that `_frame` proves. So a full walk misses no point; the caller checks each.

Before a long walk come short ones, on shuffled bases, that keep to nodes where |w| grows at the
likely rate (Gama, Nguyen and Regev). They find most points early, and prove nothing.
"""

from collections.abc import Generator, Iterator
from itertools import accumulate
from math import ceil, exp, fsum, inf, lgamma, log, log10, sqrt
from random import Random
from typing import TYPE_CHECKING

from unriddle._base.limits import Budget
from unriddle._native import kernels
from unriddle.engines.linear._lattice._blocks import block_change
from unriddle.engines.linear._lattice._frame import Frame, frame_of
from unriddle.engines.linear._lattice._points import Lattice, Vector

if TYPE_CHECKING:
    from unriddle.engines.linear._lattice import _walk_kernel
else:
    _walk_kernel = kernels.load("unriddle.engines.linear._lattice._walk_kernel")

_Steps = Iterator[tuple[int, Vector | None]]  # nodes tried, and the coordinates of any leaf

_BRIEF = 200_000  # nodes that cost less than a better basis would
_TRIAL = 4_000_000  # nodes that are worth a basis of their own
_MOST_REMEMBERED = 1_000  # points from short walks, which the full one must not repeat
_BETWEEN_CHECKS = 1_000_000


class Cube:
    """The points of a reduced lattice with no entry past `side`, and perhaps some just outside.

    Making one raises OverflowError if doubles are too coarse for it.
    """

    def __init__(self, lattice: Lattice, side: int, likely: float, budget: Budget) -> None:
        """`likely` is the squared length that a point is thought to have, over side^2."""
        self._side, self._likely, self._budget = side, likely, budget
        self._frame = frame_of(lattice, side, budget)
        self._dice = Random(0)
        if self._frame and _nodes(self._frame) > _BRIEF:
            self._frame = min(self._frame, self._refitted(self._frame, shuffle=False), key=_nodes)

    def nodes(self) -> float:
        """Estimate the work of the full walk."""
        return _nodes(self._frame) if self._frame else 0

    def points(self, patience: float = inf) -> Iterator[Vector]:
        """Yield each point once. Given `patience`, give up after about so many nodes."""
        seen: set[tuple[int, ...]] = set()
        for point in self._trials(patience):
            if tuple(point) not in seen:
                seen.add(tuple(point))
                yield point
            if len(seen) >= _MOST_REMEMBERED:
                break
        if self._frame and self.nodes() <= patience:
            everything = self._walk(self._frame, len(self._frame.rest), inf, patience)
            yield from (point for point in everything if tuple(point) not in seen)

    def _trials(self, patience: float) -> Iterator[Vector]:
        frame, spent, slack = self._frame, 0, 0.0
        while frame and self._frame and _BRIEF + spent < min(self.nodes() / 5, patience):
            worth = max(_TRIAL, spent // 8)
            nodes = yield from self._walk(frame, self._likely, slack, 4 * worth)
            spent += nodes + _BRIEF // 10
            if nodes < worth / 2:
                slack += 0.25 if nodes > worth / 16 else 0.5
            else:
                slack -= 0.25 * (nodes >= 4 * worth)
                frame = self._refitted(self._frame, shuffle=True)
                self._frame = min(self._frame, frame, key=_nodes)

    def _walk(
        self, frame: Frame, length: float, slack: float, patience: float
    ) -> Generator[Vector, None, int]:
        """Yield points, and return the nodes tried. A finite `slack` prunes by likelihood."""
        count, start, spent = len(frame.axes), frame.squares[-1], 0
        bounds = [length + frame.margin] * count
        for at in range(count if slack < inf else 0):
            share = 1 - at / count  # of the length, on average, with the deviation below
            share += slack * sqrt(2 * share * (1 - share) / count) + 1 / count
            bounds[at] = start + (length - start) * min(1, share) + frame.margin
        walk = _compiled_walk if _walk_kernel and count else plain_walk
        for nodes, coordinates in walk(frame, bounds):
            spent += nodes
            self._budget.work += nodes
            self._budget.effort += 15 * nodes
            self._budget.check()
            if coordinates is not None:
                yield frame.lattice.point(coordinates)
            if spent >= patience:
                break
        return spent

    def _refitted(self, frame: Frame, *, shuffle: bool) -> Frame:
        """Return a frame on a block-reduced basis, or the same one if that fails."""
        from flint import fmpz_mat

        origin, basis = frame.lattice
        if shuffle:
            basis = self._dice.sample(basis, len(basis))
        largest = min(36, max(20, 3 * int(log10(_nodes(frame) + 1))))
        sizes = (10, 20) if shuffle else sorted({10, 20, min(28, largest), largest})
        change = block_change(basis, self._side, sizes, self._budget)
        if change is None:
            return frame
        basis = [list(map(int, row)) for row in (change * fmpz_mat(basis)).tolist()]
        try:
            return frame_of(Lattice(origin, basis), self._side, self._budget) or frame
        except OverflowError:
            return frame


def _nodes(frame: Frame) -> float:
    """Estimate a full walk by volumes. Hoelder's test acts as a ball of 2/pi the squared radius."""
    *squares, start = frame.squares
    ball = max(2 * (len(frame.rest) - start), 1e-9)
    sizes = accumulate(log(ball / square) / 2 for square in reversed(squares))
    return 5 * fsum(exp(min(size - lgamma(at / 2 + 1), 200)) for at, size in enumerate(sizes, 1))


def _compiled_walk(frame: Frame, bounds: list[float]) -> _Steps:
    walk = _walk_kernel.Walk(frame, bounds)
    while (step := walk.advance(_BETWEEN_CHECKS))[0]:
        yield step


def plain_walk(frame: Frame, bounds: list[float]) -> _Steps:
    """Walk depth first, each coordinate outwards from its centre, while |w|^2 is within bounds."""

    def below(fixed: Vector, total: list[float], length: float, offsets: list[float]) -> _Steps:
        at = len(frame.axes) - len(fixed) - 1
        if at < 0:
            yield 1, fixed if max(map(abs, total)) <= 1 + frame.margin else None
            return
        ways = {1: ceil(-offsets[at]), -1: ceil(-offsets[at]) - 1}
        while ways:
            way, value = min(ways.items(), key=lambda each: abs(each[1] + offsets[at]))
            along = value + offsets[at]
            longer = length + along * along * frame.squares[at]
            moved = [a + along * b for a, b in zip(total, frame.axes[at], strict=True)]
            yield 1, None
            if longer > min(bounds[at], sum(map(abs, moved)) + frame.margin):
                del ways[way]
                continue
            ways[way] += way
            shifted = [a + value * b for a, b in zip(offsets, frame.slopes[at], strict=False)]
            yield from below([value, *fixed], moved, longer, shifted)

    return below([], frame.rest, frame.squares[-1], frame.slopes[-1])
