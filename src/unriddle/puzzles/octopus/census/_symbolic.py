"""The symbolic census: its boxes, their chunks, and the choice between kernel and plain version.

The grids are split by the first step in which any cell flashes, and by which cells do. Boxes that
are mirror images have the same counts, so one stands for them all. Stores refer to chunks by
number, so the boxes and their order must never change: docs/census.md defines them.
"""

from array import array
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import permutations, product
from math import isqrt, prod
from typing import TYPE_CHECKING, Any

from unriddle._base import feedback
from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget, in_units
from unriddle._base.machine import usable_cores
from unriddle._native import kernels
from unriddle.puzzles.octopus._rules import kinds, offsets
from unriddle.puzzles.octopus.census import _boxes
from unriddle.puzzles.octopus.census._boxes import Levels, Network, Start
from unriddle.puzzles.octopus.census._plan import Plan
from unriddle.puzzles.octopus.census._pool import Task, Watch
from unriddle.puzzles.octopus.census._tally import Tally, tally_of

if TYPE_CHECKING:
    from unriddle.puzzles.octopus.census import _symbolic_kernel
else:
    _symbolic_kernel = kernels.load("unriddle.puzzles.octopus.census._symbolic_kernel")

_KERNEL_CELLS, _KERNEL_BASE = 32, 128
_LEAST_BYTES = 2**21  # for a worker
_MOST_BYTES = 2**36  # is asked for, though seldom touched, where the limit is lifted
_BRANCH_BYTES, _SLOT_BYTES = 80, 8 * 16  # the latter in all the kernel's large tables
_MOST_SLOT_BITS = 18  # larger tables lose in cache misses what they gain in merges
_START_BYTES = 200
_MOST_CHUNKS = 2**16


class SymbolicCount:
    """The symbolic method. Chunk i of n holds every nth start, from the ith."""

    def __init__(self, plan: Plan, workers: int | None, budget: Budget) -> None:
        self._plan, self._budget, self._network = plan, budget, network_of(plan)
        self.chunks = min(_MOST_CHUNKS, isqrt(isqrt(_effort(self._network))) // 4 + 1)
        self.division = ("chunks", self.chunks)
        share = (
            min(budget.memory(), _MOST_BYTES) // 2 // min(self.chunks, workers or usable_cores())
        )
        self.bytes_each = max(_LEAST_BYTES, share)

    def tasks(self, chunks: int) -> Iterator[Task]:
        if _symbolic_kernel and not _fits_kernel(self._network):
            feedback.note("these rules are past the symbolic kernel's range, so this will be slow")
        starts = self._starts()
        for number in range(min(chunks, len(starts))):
            yield Task(number, count, (self._network, starts[number::chunks], self.bytes_each))

    def tally(self, task: Task, fields: Any) -> Tally | None:
        tally = tally_of(fields, range(self._plan.grids))
        return tally if tally and not tally.undecided and not tally.longest else None

    def _starts(self) -> list[Start]:
        """Return one start for each set of mirror images, roughly those of most work first."""
        network, budget = self._network, self._budget
        images = [[1 << cell for cell in image] for image in _symmetries(self._plan, network)]
        starts: list[Start] = []
        with _within(self.bytes_each):
            counter = _counter(network, self.bytes_each, lambda _: budget.check())
            for waited in range(network.base):
                for flashed, ways in counter.first_flashes(waited):
                    if flashed and (copies := _copies(flashed, images)):
                        starts.append(Start(waited, flashed, ways * copies))
                        held = len(starts) * _START_BYTES + self.bytes_each
                        budget.hold(held, "the symbolic census")
        return sorted(starts, key=lambda start: (start.waited + start.flashed.bit_count(), start))


def count(network: Network, starts: list[Start], memory: int, watch: Watch) -> dict[str, Any]:
    """Return the fields of a chunk's tally. They do not depend on the memory."""
    with _within(memory):
        synchronised, periods = _counter(network, memory, watch).count(starts)
    return Tally(sum(grids for grids, _ in periods.values()), synchronised, 0, periods).fields()


def _counter(
    network: Network, memory: int, watch: Watch
) -> "_symbolic_kernel.Counter | _boxes.Counter":
    if not (_symbolic_kernel and _fits_kernel(network)):
        return _boxes.Counter(network, memory, watch)
    # The lists of branches on one path have ever fewer unknown cells to choose among.
    branches = min(2 ** (len(network.gifts) + 1) + 4, memory // 2 // _BRANCH_BYTES)
    slots = min(memory // 4 // _SLOT_BYTES, 4 * isqrt(_effort(network)))
    slot_bits = min(_MOST_SLOT_BITS, slots.bit_length() - 1)
    return _symbolic_kernel.Counter(network, _around(network), branches, slot_bits, watch)


def _fits_kernel(network: Network) -> bool:
    cells, bits = len(network.gifts), (network.base - 1).bit_length()
    return cells <= _KERNEL_CELLS and network.base <= _KERNEL_BASE and cells * bits <= 64


@contextmanager
def _within(memory: int) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        message = f"the symbolic census needs more than a worker's {in_units(memory)} of memory"
        raise LimitError(message, option="memory_limit") from None


def _effort(network: Network) -> int:
    """Return roughly how many single grids the boxes break into: a cell's choices are its steps."""
    return prod(max(1, network.base - 1 - sum(gifts) // 2) for gifts in network.gifts)


def _copies(cells: int, images: list[list[int]]) -> int:
    """Return how many images a set of cells has, or 0 if it is not the least of them."""
    members, found = list(_boxes.members(cells)), set()
    for image in images:
        if (moved := sum([image[cell] for cell in members])) < cells:
            return 0
        found.add(moved)
    return len(found)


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


def _symmetries(plan: Plan, network: Network) -> set[Levels]:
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
    return {
        image
        for image in images
        if network.gifts == tuple(tuple(network.gifts[a][b] for b in image) for a in image)
    }


def _around(network: Network) -> bytes:
    """Return the cells that give to each cell, as a `Layout` of board.pxd wants them."""
    cells = len(network.gifts)
    rows = [
        list(Counter(dict(enumerate(taken))).elements())
        for taken in zip(*network.gifts, strict=True)
    ]
    width = 8 * max(1, -(-max(map(len, rows)) // 8))
    return array(
        "I", [cell for row in rows for cell in row + [cells] * (width - len(row))]
    ).tobytes()
