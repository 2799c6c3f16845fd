"""Count the grids of some boxes by the cycle that each falls into. `_boxes.py` is the plain twin.

    _explore      walks the tree of steps below a box, down to single grids
      _list       lists the sets of cells that can flash in one step
      _ways       counts the values that make each set flash
    _advance      steps hundreds of those grids at once (board.pxd), and passes them on
      _merge      adds up the weights of equal grids
    _retire       measures the cycle of a grid that has come back to itself

Grids run together as they age, so they go through a row of stages. Each stage has a table in which
equal grids meet. A grid that another pushes out of its slot joins the stage's queue, and a full
queue is advanced to the next stage. So a small table costs time, but never a count. Grids stop
when cell 0 has just flashed, which lets those meet that run one orbit at different times. Later
stages run twice as long as the one before, so that any cycle is seen whole (Brent's method).

No count overflows, as none exceeds the number of grids.
"""

# Also built for: avx2

from collections.abc import Callable, Iterator
from typing import Any

import cython
from cython.cimports.cpython.bytes import PyBytes_AS_STRING
from cython.cimports.libc.string import memcpy
from cython.cimports.unriddle._native.native import (
    const_u64,
    i32,
    i64,
    nothing,
    prefetch,
    table_alloc,
    table_free,
    trailing_zeros,
    u8,
    u32,
    u64,
)
from cython.cimports.unriddle.puzzles.octopus.census.board import (
    LANES,
    Board,
    Layout,
    Slice,
    board_slices,
    count_lanes,
    equal_lanes,
    finish_step,
    lanes_word,
    no_lanes,
    settle,
)
from cython.cimports.unriddle.puzzles.octopus.census.cells import (
    Branch,
    BranchPointer,
    Cells,
    Network,
    Period,
    PeriodPointer,
    Slot,
    SlotPointer,
    Stage,
    StagePointer,
    after,
    cells_from,
    each_byte,
    pack,
    spread,
    top_bits,
    unpack,
)

_STAGES = cython.declare(const_u64, 48)  # the last holds the grids that are on their cycles
_LARGE_STAGES = cython.declare(const_u64, 8)
_SMALL_SLOT_BITS = cython.declare(const_u64, 8)
_FIRST_ROUNDS = cython.declare(const_u64, 12)
_WORK_A_WATCH = cython.declare(const_u64, 1 << 20)
_GOLDEN = cython.declare(u64, 0x9E3779B97F4A7C15)


@cython.final
@cython.cclass
class Counter:
    """Works on a `Network` of `_boxes.py`, with room for so many branches and 2^slot_bits slots.

    `around` is the table of a `Layout`. MemoryError means that the branches did not fit.
    """

    kept: object  # keeps `around` alive
    watch: Any
    periods: dict[int, tuple[int, int]]
    network: Network[1]  # arrays, so that their names are pointers
    layout: Layout[1]
    stages: Stage[48]
    recent: Period[256]  # spares a look-up in `periods`
    size: u64
    memory: SlotPointer
    now: Board
    start: Board
    returned: Slice  # the lanes that came back to their start
    rows: cython.pointer[Slice]  # 64 of them: the packed grids of a board, or their bits
    branches: BranchPointer
    branches_end: BranchPointer
    work: u64  # since the last watch
    grids: u64  # those that have left their boxes
    synchronised: u64

    def __init__(
        self, network: Any, around: bytes, branches: int, slot_bits: int, watch: Callable[..., Any]
    ) -> None:
        self.kept, self.watch, self.periods = around, watch, {}
        self._read(network, around)
        large: u64 = cython.cast(u64, 1) << cython.cast(u64, slot_bits)
        slots: u64 = _LARGE_STAGES * large + _STAGES * ((1 << _SMALL_SLOT_BITS) + 2 * LANES)
        slices: u64 = board_slices(self.layout)
        self.size = slots * cython.sizeof(Slot) + (2 * slices + 64) * cython.sizeof(Slice)
        self.size += branches * cython.sizeof(Branch)
        self.memory = cython.cast(SlotPointer, table_alloc(self.size))
        if not self.memory:
            raise MemoryError
        free: SlotPointer = self.memory
        index: u64
        for index in range(_STAGES):
            is_large = 0 < index < _LARGE_STAGES or index == _STAGES - 1
            bits: u64 = slot_bits if is_large else _SMALL_SLOT_BITS
            rounds: u64 = _FIRST_ROUNDS << index - 1 if index else 0
            self.stages[index] = Stage(free + 2 * LANES, 64 - bits, rounds, free, 0)
            free += 2 * LANES + (cython.cast(u64, 1) << bits)
        self.now = cython.cast(Board, free)
        self.start, self.rows = self.now + slices, self.now + 2 * slices
        self.branches = cython.cast(BranchPointer, cython.address(self.rows[64]))
        self.branches_end = self.branches + cython.cast(u64, branches)

    def __dealloc__(self) -> None:
        table_free(self.memory, self.size)

    def _read(self, network: Any, around: bytes) -> None:
        cells, bits = len(network.gifts), (network.base - 1).bit_length()
        self.layout.around = cython.cast(cython.p_uint, PyBytes_AS_STRING(around))
        self.layout.cells, self.layout.groups = cells, len(around) // cells // 32
        self.layout.planes = max(4, bits)
        self.layout.bias = (1 << max(4, bits)) - network.base
        self.network.cells, self.network.bits = cells, bits
        self.network.ones = cells_from(_padded([1] * cells))
        self.network.empty = cells_from(_padded([128 - network.base] * cells))
        cell: u64
        others: u64
        for cell in range(self.network.cells):
            row = list(network.gifts[cell])
            row[cell] += 128
            own: Cells = cells_from(_padded(row))
            table: cython.pointer[Cells] = self.network.gifts[cell // 8]
            for others in range(1 << cell % 8):
                table[others | 1 << cell % 8] = table[others] + own

    def outcomes(self, box: Any) -> Iterator[tuple[int, int]]:
        """Do as `_boxes.Counter.outcomes`."""
        grid: Cells = self.network.empty + cells_from(_padded(box.least))
        unknown: u32 = box.unknown
        with cython.nogil:
            count: i64 = _branch_out(self, grid, unknown, self.branches)
        index: i64
        for index in range(count):
            yield self.branches[index].flashed, self.branches[index].ways

    def count(self, box: Any, branches: Any) -> tuple[int, dict[int, tuple[int, int]]]:
        """Do as `_boxes.Counter.count`."""
        grid: Cells = self.network.empty + cells_from(_padded(box.least))
        unknown: u32 = box.unknown
        flashed: u32
        weight: u64
        step = cython.declare(Branch[1])
        for flashed, weight in branches:
            with cython.nogil:
                spread(self.network, grid, flashed, step)
                child: Cells = after(self.network, step)
                left: u32 = _still_unknown(self, child, unknown & ~flashed)
                _explore(self, child, left, weight, self.branches)
        index: u64
        with cython.nogil:
            for index in range(_STAGES):
                _drain(self, index)
        for index in range(256):
            _report(self, cython.address(self.recent[index]))
        return self.synchronised, self.periods


def _padded(values: Any) -> bytes:
    return bytes(values).ljust(32, b"\0")


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _worked(counter: Counter, work: u64) -> i32:
    counter.work += work
    if counter.work > _WORK_A_WATCH:
        counter.work = 0
        with cython.gil:
            counter.watch(counter.grids)
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _explore(counter: Counter, grid: Cells, unknown: u32, weight: u64, first: BranchPointer) -> i32:
    """Queue each grid that a box can become. The branches from `first` on are free to use."""
    while unknown & unknown - 1:
        end: BranchPointer = first + _branch_out(counter, grid, unknown, first)
        branch: BranchPointer = first + 1
        while branch < end:
            child: Cells = after(counter.network, branch)
            left: u32 = _still_unknown(counter, child, unknown & ~branch.flashed)
            if left:
                _explore(counter, child, left, weight * branch.ways, end)
            else:
                _enqueue(counter, child, weight * branch.ways)
            branch += 1
        # The first branch may flash no unknown cell. Taking it here bounds the depth by the cells.
        grid, weight = after(counter.network, first), weight * first.ways
        unknown = _still_unknown(counter, grid, unknown & ~first.flashed)
    # Most boxes have just one unknown cell, and so at most two branches.
    while unknown:
        spread(counter.network, grid, 0, first)
        ways: u64 = _product(first.energy - grid, unknown)
        if first.flashed & unknown:
            return _enqueue(counter, after(counter.network, first), weight * ways)
        spread(counter.network, grid, first.flashed | unknown, first + 1)
        _enqueue(counter, after(counter.network, first + 1), weight * ways)
        grid = after(counter.network, first)
        unknown = _still_unknown(counter, grid, unknown)
    return _enqueue(counter, grid, weight)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _enqueue(counter: Counter, grid: Cells, weight: u64) -> i32:
    stage: StagePointer = counter.stages
    counter.grids += weight
    stage.queue[stage.queued] = Slot(pack(counter.network, grid), weight)
    stage.queued += 1
    return _advance(counter, 0) if stage.queued == LANES else 0


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _still_unknown(counter: Counter, grid: Cells, unflashed: u32) -> u32:
    return unflashed & ~top_bits(grid + counter.network.ones)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1, check=False)
def _branch_out(counter: Counter, grid: Cells, unknown: u32, first: BranchPointer) -> i64:
    """Write every branch of a box's next step, with its ways, and return how many."""
    spread(counter.network, grid, 0, first)
    count: i64 = _list(counter, grid, unknown, unknown & ~first.flashed, first)
    index: i64
    for index in range(count):
        first[index].ways = _ways(counter, grid, unknown, first, first + index)
        _worked(counter, 1)
    return count


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _list(counter: Counter, grid: Cells, unknown: u32, allowed: u32, parent: BranchPointer) -> i64:
    """After a branch, list those that add some `allowed` cells to it, each after its subsets."""
    end: BranchPointer = parent + 1
    lower: u32 = 0
    while allowed:
        if end + 1 >= counter.branches_end:
            with cython.gil:
                raise MemoryError
        chosen: u32 = parent.flashed | allowed & -allowed
        spread(counter.network, grid, chosen, end)
        if not end.flashed & unknown & ~(chosen | lower):
            if lower & ~end.flashed:
                _worked(counter, 1)
                end += _list(counter, grid, unknown, lower & ~end.flashed, end)
            else:
                end.span = 1
                end += 1
        lower |= allowed & -allowed
        allowed &= allowed - 1
    parent.span = end - parent
    return end - parent


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _ways(
    counter: Counter,
    grid: Cells,
    unknown: u32,
    first: BranchPointer,
    branch: BranchPointer,
) -> u64:
    """Count the values that this branch's gifts would set off, less those that stop short of it."""
    cells: u32 = branch.flashed & unknown
    ways: u64 = _product(branch.energy - grid, cells)
    while first < branch:
        counter.work += 1
        if first.flashed & ~branch.flashed:
            first += first.span
            continue
        more: Cells = branch.energy - first.energy
        rest: u32 = cells & ~first.flashed
        if not rest & ~top_bits(more + each_byte(127)):
            ways -= first.ways * _product(more, rest)
        first += 1
    return ways


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _product(factors: Cells, cells: u32) -> u64:
    product: u64 = 1
    while cells:
        product *= cython.cast(cython.pointer[u8], cython.address(factors))[trailing_zeros(cells)]
        cells &= cells - 1
    return product


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _advance(counter: Counter, index: u64) -> i32:
    """Take a board of grids off a stage's queue, and hand them to the next stage or the last."""
    stage: StagePointer = counter.stages + index
    count: u64 = min(stage.queued, LANES)
    stage.queued -= count
    taken: SlotPointer = stage.queue + stage.queued
    grids: cython.pointer[u64] = cython.cast(cython.pointer[u64], counter.rows)
    at: u64
    for at in range(LANES):
        grids[at] = taken[at if at < count else 0].grid
    _load(counter)
    _run(counter, stage.rounds)
    _unload(counter)
    for at in range(count):
        taken[at].grid = grids[at]
    word: u64
    for word in range(LANES // 64):
        bits: u64 = lanes_word(counter.returned, word)
        while bits:
            at = trailing_zeros(bits) * (LANES // 64) + word
            if at < count:
                _merge(counter.stages + _STAGES - 1, taken + at, 1)
                taken[at].weight = 0
            bits &= bits - 1
    _retire(counter)
    _merge(stage + 1, taken, count)
    return _advance(counter, index + 1) if stage[1].queued >= LANES else 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _merge(stage: StagePointer, new: SlotPointer, count: u64) -> nothing:
    """Put grids in a stage's table, and those that they push out in its queue.

    That takes two passes, so that no store's address waits for the table's memory.
    """
    table: SlotPointer = stage.table
    shift: u64 = stage.shift
    at: u64
    for at in range(count):
        prefetch(table + (new[at].grid * _GOLDEN >> shift))
    for at in range(count):
        slot: SlotPointer = table + (new[at].grid * _GOLDEN >> shift)
        held: Slot = slot[0]
        joined: u64 = held.weight & -cython.cast(u64, held.grid == new[at].grid)
        slot[0] = Slot(new[at].grid, new[at].weight + joined)
        new[at] = Slot(held.grid, held.weight - joined)
    end: SlotPointer = stage.queue + stage.queued
    for at in range(count):
        end[0] = new[at]
        end += new[at].weight != 0
    stage.queued = end - stage.queue


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _drain(counter: Counter, index: u64) -> i32:
    """Empty a stage, once all before it are empty."""
    stage: StagePointer = counter.stages + index
    slots: u64 = cython.cast(u64, 1) << 64 - stage.shift
    at: u64
    for at in range(slots):
        stage.queue[stage.queued] = stage.table[at]
        stage.queued += stage.table[at].weight != 0
        if stage.queued == LANES or (stage.queued and at == slots - 1):
            if index == _STAGES - 1:
                _retire(counter)
            else:
                _advance(counter, index)
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _run(counter: Counter, rounds: u64) -> i32:
    """Step each lane until cell 0 flashes after so many rounds; note those that came back."""
    busy: Slice = ~no_lanes()
    held: Slice = no_lanes()
    counter.returned = no_lanes()
    done: u64 = 0
    # The last few are not worth waiting for: stopping early costs them only a chance to merge.
    while count_lanes(busy) > (LANES // 16 if done > rounds else 0):
        held = settle(counter.layout, counter.now, busy, held)
        moving: Slice = busy & ~held
        finish_step(counter.layout, counter.now, moving)
        if rounds:
            counter.returned |= equal_lanes(counter.layout, counter.now, counter.start, moving)
            busy &= ~counter.returned
        if done >= rounds:
            busy &= ~(moving & counter.now[counter.layout.cells * counter.layout.planes])
        done += 1
        _worked(counter, counter.layout.cells)
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _load(counter: Counter) -> nothing:
    _transpose(counter.rows)
    bits: u64 = counter.network.bits
    planes: u64 = counter.layout.planes
    cell: u64
    plane: u64
    for cell in range(counter.layout.cells):
        for plane in range(planes):
            counter.now[cell * planes + plane] = (
                counter.rows[cell * bits + plane] if plane < bits else ~no_lanes()
            )
    memcpy(counter.start, counter.now, counter.layout.cells * planes * cython.sizeof(Slice))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _unload(counter: Counter) -> nothing:
    bits: u64 = counter.network.bits
    cell: u64
    plane: u64
    for cell in range(counter.layout.cells):
        for plane in range(bits):
            counter.rows[cell * bits + plane] = counter.now[cell * counter.layout.planes + plane]
    _transpose(counter.rows)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _transpose(rows: cython.pointer[Slice]) -> nothing:
    """Transpose the 64 by 64 bits in each word of the rows, by swapping ever smaller blocks."""
    width: u64 = 32
    low: u64 = 0xFFFFFFFF
    while width:
        row: u64 = 0
        while row < 64:
            swapped: Slice = (rows[row] >> width ^ rows[row + width]) & low
            rows[row] ^= swapped << width
            rows[row + width] ^= swapped
            row = row + width + 1 & ~width
        width >>= 1
        low ^= low << width


@cython.cfunc
@cython.nogil
@cython.exceptval(-1, check=False)
def _retire(counter: Counter) -> i32:
    """Take each grid of the last queue once round its cycle, and count it."""
    stage: StagePointer = counter.stages + _STAGES - 1
    step = cython.declare(Branch[1])
    while stage.queued:
        stage.queued -= 1
        slot: Slot = stage.queue[stage.queued]
        found: Period = Period(0, slot.weight, slot.grid)
        grid: Cells = unpack(counter.network, slot.grid)
        while True:
            spread(counter.network, grid, 0, step)
            grid = after(counter.network, step)
            packed: u64 = pack(counter.network, grid)
            found.period, found.witness = found.period + 1, min(found.witness, packed)
            _worked(counter, 1)
            if packed == slot.grid:
                break
        if found.witness == pack(counter.network, counter.network.empty):
            counter.synchronised += slot.weight
        recent: PeriodPointer = counter.recent + found.period % 256
        if recent.period == found.period:
            found.grids += recent.grids
            found.witness = min(found.witness, recent.witness)
        else:
            with cython.gil:
                _report(counter, recent)
        recent[0] = found
    return 0


@cython.cfunc
def _report(counter: Counter, found: PeriodPointer) -> None:
    if found.grids:
        levels = cython.declare(Cells[1])
        levels[0] = unpack(counter.network, found.witness) - counter.network.empty
        base: u64 = (1 << counter.layout.planes) - counter.layout.bias
        number: u64 = 0
        cell: u64
        for cell in reversed(range(counter.network.cells)):
            number = number * base + cython.cast(cython.pointer[u8], levels)[cell]
        grids, witness = counter.periods.get(found.period, (0, number))
        counter.periods[found.period] = (grids + found.grids, min(witness, number))
