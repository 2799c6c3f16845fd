"""Classify one chunk: in the kernel's lanes where they pay, and otherwise a grid at a time."""

from array import array
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any

from unriddle._base.limits import Budget
from unriddle._base.pool import Task, Watch
from unriddle._native import kernels
from unriddle.puzzles.octopus._rules import Rules, kinds, offsets
from unriddle.puzzles.octopus.census._plan import Plan
from unriddle.puzzles.octopus.census._tally import Tally, tally_of

if TYPE_CHECKING:
    from unriddle.puzzles.octopus.census import _lanes_kernel, _straggler_kernel
else:
    _lanes_kernel = kernels.load("unriddle.puzzles.octopus.census._lanes_kernel")
    _straggler_kernel = kernels.load("unriddle.puzzles.octopus.census._straggler_kernel")

Fate = tuple[int, int, bool]  # the transient, the period, and whether it synchronises

_MAX_LANE_CELLS = 2**15
_MAX_LANE_BASE = 2**16
_MAX_WALK_CELLS = _MAX_WALK_BASE = 128
_SMALL_GRID_BYTES = 2**24  # as `_history_bytes`, which would slow the start-up
_SLICE_BYTES, _RESULT_BYTES, _LIST_BYTES = 64, 24, 50  # the last for each cell of a grid
_CELLS_A_WATCH = 2**14
_GROUP = 8  # neighbours that the kernel counts at once


class Classification:
    """The plain method. A chunk is a run of grids, and goes by the number of the first."""

    def __init__(self, plan: Plan) -> None:
        self._plan, size = plan, plan.chunk_size()
        self.division, self.chunks = ("chunk_size", size), -(-plan.grids // size)
        self.bytes_each = _bytes_needed(plan, size)

    def tasks(self, size: int) -> Iterator[Task]:
        grids = range(self._plan.grids)
        for first in grids[::size]:
            yield Task(first, classify, (self._plan, grids[first : first + size]))

    def tally(self, task: Task, fields: Any) -> Tally | None:
        _, grids = task.arguments
        tally = tally_of(fields, grids)
        fits = tally and tally.grids == len(grids) and bool(tally.longest) == bool(tally.periods)
        return tally if fits else None


def classify(plan: Plan, grids: range, watch: Watch) -> dict[str, Any]:
    if _lanes_kernel and _fits_lanes(plan) and len(grids) > _stragglers(plan):
        return classify_in_lanes(plan, grids, _stragglers(plan), watch).fields()
    return classify_singly(plan, grids, watch).fields()


def _bytes_needed(plan: Plan, chunk_size: int) -> int:
    singly = _SMALL_GRID_BYTES if _fits_walk(plan) else _history_bytes(plan.rules)
    if not _fits_lanes(plan):
        return singly
    boards = 3 * _SLICE_BYTES * plan.rules.size * (max(4, plan.rules.base.bit_length()) + 1)
    return singly + boards + _RESULT_BYTES * chunk_size


def _history_bytes(rules: Rules) -> int:
    from unriddle.puzzles.octopus._history import LANDMARK_BYTES
    from unriddle.puzzles.octopus._stepping import footprint

    state, scratch = footprint(rules)
    return LANDMARK_BYTES + scratch + 10 * state + _LIST_BYTES * rules.size


def classify_singly(plan: Plan, numbers: Iterable[int], watch: Watch = int) -> Tally:
    tally = Tally()
    for done, number in enumerate(numbers):
        tally = tally.plus(_classify_one(plan, number, watch, done))
    return tally


def classify_in_lanes(plan: Plan, grids: range, stragglers: int, watch: Watch = int) -> Tally:
    batch = _lanes_kernel.Batch(plan, grids, *_tables(plan), stragglers)
    while batch.advance():
        watch(batch.finished)
    fields, declined = batch.results()
    tally = Tally(*fields)
    return tally.plus(classify_singly(plan, declined, lambda done: watch(tally.grids + done)))


def _classify_one(plan: Plan, number: int, watch: Watch, done: int) -> Tally:
    cells: list[int] = []
    drawn = plan.cells(number)
    while len(cells) < plan.rules.size:
        watch(done)
        cells += islice(drawn, _CELLS_A_WATCH)
    fate = _walked_fate(plan, cells) or _searched_fate(plan, cells, lambda _: watch(done))
    if fate is None or fate[0] + fate[1] > plan.max_steps:
        return Tally(grids=1, undecided=1)
    transient, period, synchronises = fate
    return Tally(1, int(synchronises), 0, {period: (1, number)}, (transient, number))


def _walked_fate(plan: Plan, cells: list[int]) -> Fate | None:
    if not (_straggler_kernel and _fits_walk(plan)):
        return None
    walk = _straggler_kernel.Walk(bytes(cells), _neighbour_bytes(plan.rules), plan.rules.base)
    return walk.fate(2 * plan.max_steps)  # a landmark may come at twice the transient


def _searched_fate(plan: Plan, cells: list[int], watch: Watch) -> Fate | None:
    from unriddle.puzzles.octopus._history import History

    fate = History(cells, plan.rules, Budget(memory_limit=0), watch).fate_within(plan.max_steps)
    return (*fate.cycle, fate.synchronises_at is not None) if fate else None


def _fits_walk(plan: Plan) -> bool:
    return plan.rules.size <= _MAX_WALK_CELLS and plan.rules.base <= _MAX_WALK_BASE


def _fits_lanes(plan: Plan) -> bool:
    return plan.rules.size <= _MAX_LANE_CELLS and plan.rules.base <= _MAX_LANE_BASE


def _stragglers(plan: Plan) -> int:
    """Return how many last grids are quicker done singly than in lanes that are otherwise idle."""
    return 12 if _fits_walk(plan) else min(24, max(0, plan.rules.size - 100) // 30)


@lru_cache(maxsize=4)
def _neighbour_bytes(rules: Rules) -> bytes:
    around = offsets(rules)
    degree = max(map(len, around))
    rows = [[*row, *[0] * (degree - len(row))] for row in around]
    return bytes(cell + to for cell, kind in enumerate(kinds(rules.shape)) for to in rows[kind])


@lru_cache(maxsize=4)
def _tables(plan: Plan) -> tuple[bytes, bytes]:
    """Return each cell's neighbours and source, with the cells in the order of a sweep."""
    rules = plan.rules
    kind_of, around, sources = kinds(rules.shape), offsets(rules), list(plan.sources())

    def front(cell: int) -> int:
        # A slanted front holds no two neighbours, so its cells do not wait for one another.
        return sum(at << axis for axis, at in enumerate(reversed(rules.position_of(cell))))

    order = sorted(range(rules.size), key=front)
    place = {cell: index for index, cell in enumerate(order)}
    width = _GROUP * max(1, -(-max(map(len, around)) // _GROUP))
    neighbours = array("I")
    for cell in order:
        row = [place[cell + offset] for offset in around[kind_of[cell]]]
        neighbours.extend(row + [rules.size] * (width - len(row)))
    return neighbours.tobytes(), array("I", (sources[cell] for cell in order)).tobytes()
