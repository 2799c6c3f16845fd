"""The symbolic method: a task for each piece, run by the kernel or by its plain twin."""

from array import array
from collections import Counter
from collections.abc import Iterator
from math import isqrt
from typing import TYPE_CHECKING, Any

from unriddle._base import feedback
from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget, in_units
from unriddle._base.machine import usable_cores
from unriddle._base.pool import Task, Watch
from unriddle._native import kernels
from unriddle.puzzles.octopus.census import _boxes
from unriddle.puzzles.octopus.census._boxes import Network
from unriddle.puzzles.octopus.census._pieces import Piece, effort, network_of, pieces, whole
from unriddle.puzzles.octopus.census._plan import Plan
from unriddle.puzzles.octopus.census._tally import Tally, tally_of

if TYPE_CHECKING:
    from unriddle.puzzles.octopus.census import _symbolic_kernel
else:
    _symbolic_kernel = kernels.load("unriddle.puzzles.octopus.census._symbolic_kernel")

_KERNEL_CELLS, _KERNEL_BASE = 32, 128
_LEAST_BYTES = 2**21  # for a worker
_MOST_BYTES = 2**36  # is asked for, though seldom touched, where the limit is lifted
_BRANCH_BYTES = 80
_SLOT_BYTES = 8 * 16  # in all the kernel's large tables together
_MOST_SLOT_BITS = 18  # larger tables lose in cache misses what they gain in merges
_LARGEST_TOP = 2**12


class SymbolicCount:
    def __init__(self, plan: Plan, workers: int | None, budget: Budget) -> None:
        self._plan, self._budget, self._network = plan, budget, network_of(plan)
        self.chunks = _top_size(self._network)
        # Each box at the top of the tree has at least a chunk. The key is the store format's.
        self.division = ("trunk", self.chunks)
        share = min(budget.memory(), _MOST_BYTES) // 2 // (workers or usable_cores())
        self.bytes_each = max(_LEAST_BYTES, share)

    def tasks(self, top: int) -> Iterator[Task]:
        if _symbolic_kernel and not _fits_kernel(self._network):
            feedback.note("these rules are past the symbolic kernel's range, so this will be slow")
        for number, piece in enumerate(pieces(self._plan, top, self._budget.check)):
            yield Task(number, count, (self._network, piece, self.bytes_each))

    def tally(self, task: Task, fields: Any) -> Tally | None:
        tally = tally_of(fields, range(self._plan.grids))
        return tally if tally and not tally.undecided and not tally.longest else None


def count(network: Network, piece: Piece, memory: int, watch: Watch) -> dict[str, Any]:
    """Return the fields of a piece's tally. They do not depend on the memory."""
    try:
        counter = _counter(network, memory, watch)
        branches = list(piece.branches(counter.outcomes(piece.box)))
        synchronised, periods = counter.count(piece.box, branches)
    except MemoryError:
        message = f"the symbolic census needs more than a worker's {in_units(memory)} of memory"
        raise LimitError(message, option="memory_limit") from None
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


def _top_size(network: Network) -> int:
    return min(_LARGEST_TOP, isqrt(isqrt(_effort(network))) // 8 + 1)


def _effort(network: Network) -> int:
    return effort(network, whole(network))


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
