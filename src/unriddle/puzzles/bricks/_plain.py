"""Drop the bricks from the lowest up; then a brick's removal topples just those it dominates."""

from collections.abc import Callable, Sequence
from heapq import heappop, heappush
from itertools import accumulate, chain
from typing import NamedTuple

from unriddle.engines.dominators import DominatorTree
from unriddle.puzzles.bricks._parse import Brick

Footprint = tuple[int, int, int, int]  # x1, y1, x2, y2

_GROUND = -1


class Columns(NamedTuple):
    """A settled pile, by each brick's place in the input."""

    z: Sequence[int]  # its settled bottom
    falls: Sequence[int]
    supports_from: Sequence[int]  # where its supports start, and end, in `supports`
    supports_to: Sequence[int]
    supports: Sequence[int]


class Overlap(Exception):
    """Two bricks share a cube. The arguments are their places in the input."""


def settle(bricks: Sequence[Brick], tick: Callable[[int], None] = lambda done: None) -> Columns:
    """Settle the bricks, calling `tick` now and then with the number done."""
    footprints = [(brick.x1, brick.y1, brick.x2, brick.y2) for brick in bricks]
    distinct = list(set(footprints))
    in_the_air, at_rest = _Skyline(distinct, tick), _Skyline(distinct, tick)
    tree = DominatorTree(_GROUND)
    z = [0] * len(bricks)
    supports: list[list[int]] = [[] for _ in bricks]
    for done, index in enumerate(sorted(range(len(bricks)), key=lambda i: bricks[i].z1)):
        if done % 64 == 0:
            tick(done)
        brick, footprint = bricks[index], footprints[index]
        ceiling, others = in_the_air.highest(footprint)
        if ceiling >= brick.z1:
            raise Overlap(min(others), index)
        in_the_air.cover(footprint, brick.z2, index)
        floor, supports[index] = at_rest.highest(footprint)
        z[index] = floor + 1
        at_rest.cover(footprint, z[index] + brick.z2 - brick.z1, index)
        tree.add(index, supports[index] or [_GROUND])
    counts = tree.dominated_counts()
    bounds = list(accumulate(map(len, supports), initial=0))
    falls = [counts[index] for index in range(len(bricks))]
    return Columns(z, falls, bounds[:-1], bounds[1:], list(chain.from_iterable(supports)))


class _Skyline:
    """The highest brick over each footprint, in a tree of bounding boxes.

    A search takes the highest subtrees first, and skips those that lie aside.
    """

    def __init__(self, footprints: list[Footprint], tick: Callable[[int], None]) -> None:
        x1, y1, x2, y2 = zip(*footprints, strict=True)
        self.box = (min(x1), min(y1), max(x2), max(y2))
        self.top = 0
        self.brick = _GROUND
        self.halves: list[_Skyline] = []
        if len(footprints) > 1:
            if len(footprints) > 1000:
                tick(0)
            # Split across the axis along which the footprints are narrowest for their spread.
            width, depth = self.box[2] - self.box[0] + 1, self.box[3] - self.box[1] + 1
            count = len(footprints)
            self.axis = (sum(x2) - sum(x1) + count) * depth > (sum(y2) - sum(y1) + count) * width
            lower = sorted(footprints, key=self.order)
            upper = lower[count // 2 :]
            self.middle = self.order(upper[0])
            self.halves = [_Skyline(lower[: count // 2], tick), _Skyline(upper, tick)]

    def order(self, footprint: Footprint) -> tuple[int, Footprint]:
        return footprint[self.axis] + footprint[self.axis + 2], footprint

    def cover(self, footprint: Footprint, top: int, brick: int) -> None:
        self.top = max(self.top, top)
        if self.halves:
            self.halves[self.order(footprint) >= self.middle].cover(footprint, top, brick)
        else:
            self.brick = brick

    def highest(self, footprint: Footprint) -> tuple[int, list[int]]:
        """Return the greatest height under a footprint, and the bricks that reach it."""
        x1, y1, x2, y2 = footprint
        height, bricks, waiting = 0, [], [(-self.top, id(self), self)]
        while waiting and waiting[0][2].top >= max(height, 1):
            node = heappop(waiting)[2]
            left, front, right, back = node.box
            if left > x2 or right < x1 or front > y2 or back < y1:
                continue
            for half in node.halves:
                heappush(waiting, (-half.top, id(half), half))
            if not node.halves:
                height = node.top
                bricks.append(node.brick)
        return height, bricks
