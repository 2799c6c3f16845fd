"""Cut the symbolic census into pieces of like size, leaving out mirror images.

The boxes form a tree, with all the grids at its root. Its top is the few boxes of most effort.
A piece is a share of the branches that leave the top at one of them. Of branches that are images
of one another only the least is taken, and weighs as much as all.

Stores refer to pieces by number, so nothing here may change without a new format.
"""

import heapq
from collections.abc import Callable, Iterable, Iterator
from itertools import count, permutations, product
from math import isqrt, prod
from typing import NamedTuple

from unriddle.puzzles.octopus._rules import kinds, offsets
from unriddle.puzzles.octopus.census._boxes import Box, Network, after, members, outcomes
from unriddle.puzzles.octopus.census._plan import Plan

Symmetry = tuple[int, ...]  # where each cell goes

_MOST_TOP_FLASHES = 2  # in one step; a branch with more is small enough as it is
_FINE_TOP = 256


class Piece(NamedTuple):
    box: Box
    weight: int
    symmetries: list[Symmetry]  # those that leave the box as it is
    top: set[int]  # the branches that other pieces see to
    share: int = 0
    shares: int = 1

    def branches(self, every: Iterable[tuple[int, int]]) -> Iterator[tuple[int, int]]:
        """Yield those of the box's outcomes that are this piece's, each with its whole weight."""
        for flashed, ways in every:
            ours = flashed % self.shares == self.share and flashed not in self.top
            if ours and (copies := _copies(flashed, self.symmetries)):
                yield flashed, self.weight * ways * copies


def pieces(plan: Plan, top_size: int, check: Callable[[], object]) -> list[Piece]:
    """Return the pieces for a top of so many boxes, those of most effort first."""
    network, found = network_of(plan), count()
    root = Piece(whole(network), 1, _symmetries(plan, network), set())
    # Each candidate has its effort, its place in the order of finding, and its parent's branch.
    candidates = [(-effort(network, root.box), next(found), root, set[int](), 0)]
    top: list[tuple[int, Piece]] = []
    while candidates and len(top) < top_size:
        check()
        negated, _, piece, siblings, flashed = heapq.heappop(candidates)
        siblings.add(flashed)
        top.append((-negated, piece))
        for flashed, weight in piece.branches(outcomes(network, piece.box, _MOST_TOP_FLASHES)):
            box = after(network, piece.box, flashed)
            if box.unknown:
                left = [each for each in piece.symmetries if _image(flashed, each) == flashed]
                child = Piece(box, weight, left, set())
                entry = (-effort(network, box), next(found), child, piece.top, flashed)
                heapq.heappush(candidates, entry)
        if len(candidates) > 2 * top_size:  # the others will never be reached
            candidates = heapq.nsmallest(top_size, candidates)
    least = min(size for size, _ in top)
    cut = []
    for size, piece in top:
        # Odd, so that every cell has a say in the share. A small census is not worth cutting finer.
        shares = isqrt(size // least) * min(top_size, _FINE_TOP) // _FINE_TOP | 1
        cut += [piece._replace(share=share, shares=shares) for share in range(shares)]
    return cut


def whole(network: Network) -> Box:
    cells = len(network.gifts)
    return Box((0,) * cells, 2**cells - 1)


def effort(network: Network, box: Box) -> int:
    """Return roughly how many single grids a box breaks into: one for each timing of its cells."""
    unknown = list(members(box.unknown))
    gifts = map(sum, zip(*(network.gifts[cell] for cell in unknown), strict=True))
    steps = [network.base - level - gift // 2 for level, gift in zip(box.least, gifts, strict=True)]
    return prod(max(1, steps[cell] - 1) for cell in unknown)


def _image(cells: int, symmetry: Symmetry) -> int:
    return sum([1 << to for cell, to in enumerate(symmetry) if cells >> cell & 1])


def _copies(cells: int, symmetries: list[Symmetry]) -> int:
    """Return how many images a set of cells has, or 0 if it is not the least of them."""
    images = {cells}
    for symmetry in symmetries[1:]:  # the first moves nothing
        if (image := _image(cells, symmetry)) < cells:
            return 0
        images.add(image)
    return len(images)


def network_of(plan: Plan) -> Network:
    """Return how the free cells act on one another. In mirrored grids, some give to themselves."""
    rules, cells = plan.rules, plan.free_cells
    kind_of, around = kinds(rules.shape), offsets(rules)
    places = [cells - 1 - source for source in plan.sources()]
    gifts = [[0] * cells for _ in range(cells)]
    for taker in range(cells):
        cell = places.index(taker)
        for offset in around[kind_of[cell]]:
            gifts[places[cell + offset]][taker] += 1
    return Network(rules.base, tuple(map(tuple, gifts)))


def _symmetries(plan: Plan, network: Network) -> list[Symmetry]:
    """Return the flips, turns and shifts of the free cells that leave the network as it is."""
    free = plan.free_rules()
    positions = [free.position_of(cell) for cell in reversed(range(free.size))]
    place = {position: cell for cell, position in enumerate(positions)}
    moves = [
        {
            tuple((start + way * at) % side for at in range(side))
            for way in (1, -1)
            for start in (range(side) if plan.rules.torus else [0 if way == 1 else -1])
        }
        for side in free.shape
    ]
    images = {
        tuple(place[tuple(move[axis][at[axis]] for axis in order)] for at in positions)
        for order in permutations(range(len(free.shape)))
        if tuple(free.shape[axis] for axis in order) == free.shape
        for move in product(*moves)
    }
    return [
        image
        for image in sorted(images)
        if network.gifts == tuple(tuple(network.gifts[a][b] for b in image) for a in image)
    ]
