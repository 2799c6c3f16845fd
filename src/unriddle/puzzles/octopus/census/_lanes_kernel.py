"""Classify hundreds of grids at once, each in its own bit of every vector (see board.pxd).

No lane waits for another. One whose flashes still spread sits the round out, and a finished one
takes the next grid. Periods come by Brent's method, which only bounds a transient. A census wants
just the longest transient, so states saved at an earlier age than that go on a board of their own:
a grid that returns to one of them needs no more. The few others go round a second time, on two
boards, one a period ahead. The last slow grids may be declined, as they leave most lanes idle.
"""

# Also built for: avx2, avx512

from typing import Any

import cython
from cython.cimports.cpython.bytes import PyBytes_AS_STRING
from cython.cimports.unriddle._native.native import (
    const_i32,
    const_u64,
    i32,
    nothing,
    table_alloc,
    table_free,
    trailing_zeros,
    u64,
)
from cython.cimports.unriddle.puzzles.octopus.census.board import (
    LANES,
    Board,
    Layout,
    Slice,
    board_slices,
    copy_lanes,
    count_lanes,
    equal_lanes,
    finish_step,
    lanes_word,
    no_lanes,
    put_lane,
    settle,
    write_lane,
)

# `born` is the round in which its age was 0, had it never sat one out. The rest are ages.
Lane: Any = cython.struct(grid=u64, born=u64, early=u64, late=u64, due=u64, uniform=cython.bint)
Result: Any = cython.struct(period=u64, transient=u64, outcome=i32)

_DECLINED = cython.declare(const_i32, 0)
_UNDECIDED = cython.declare(const_i32, 1)
_BOUNDED = cython.declare(const_i32, 2)  # its `transient` is only an upper bound
_CYCLES = cython.declare(const_i32, 3)
_SYNCHRONISES = cython.declare(const_i32, 4)

_GOLDEN = cython.declare(u64, 0x9E3779B97F4A7C15)
_FIRST_SAVE = cython.declare(const_u64, 16)  # an age
_CELLS_A_SLICE = cython.declare(const_u64, 1 << 21)


@cython.final
@cython.cclass
class Batch:
    """Some grids of a plan. Call `advance` until it returns False, then `results`.

    `around` and `sources` are the 32-bit tables of a `Layout`.
    """

    finished = cython.declare(u64, visibility="readonly")
    tables: object  # keeps them alive
    layout: Layout[1]  # an array, so that its name is a pointer
    size: u64
    now: Board
    early: Board
    late: Board  # the second time round, this steps too
    lanes: cython.pointer[Lane]
    found: cython.pointer[Result]
    drawn: cython.pointer[u64]
    base: u64
    free_cells: u64
    sampled: cython.bint
    key: u64
    first: u64
    count: u64
    max_steps: u64
    stragglers: u64
    timing: cython.bint  # whether this is the second time round
    waiting: u64  # the next grid to consider
    round: u64
    longest: u64  # of the transients that are exact
    busy: Slice
    held: Slice  # sat out the last round
    due_early: Slice
    on_late: Slice  # use the late board

    def __init__(
        self, plan: Any, grids: range, around: bytes, sources: bytes, stragglers: int
    ) -> None:
        self.tables = (around, sources)
        self.base, self.max_steps = plan.rules.base, plan.max_steps
        self.free_cells = plan.free_cells
        self.sampled, self.key = plan.seed is not None, _mix(plan.seed or 0)
        self.first, self.count, self.stragglers = grids.start, len(grids), stragglers
        self.layout.around = cython.cast(cython.p_uint, PyBytes_AS_STRING(around))
        self.layout.sources = cython.cast(cython.p_uint, PyBytes_AS_STRING(sources))
        self.layout.cells, self.layout.groups = len(sources) // 4, len(around) // len(sources) // 8
        self.layout.planes = max(4, (plan.rules.base - 1).bit_length())
        self.layout.bias = (cython.cast(u64, 1) << self.layout.planes) - self.base
        slices: u64 = board_slices(self.layout)
        self.size = 3 * slices * cython.sizeof(Slice) + LANES * cython.sizeof(Lane)
        self.size += self.count * cython.sizeof(Result) + self.free_cells * cython.sizeof(u64)
        self.now = cython.cast(Board, table_alloc(self.size))
        if not self.now:
            raise MemoryError
        self.early, self.late = self.now + slices, self.now + 2 * slices
        self.lanes = cython.cast(cython.pointer[Lane], self.now + 3 * slices)
        self.found = cython.cast(cython.pointer[Result], cython.address(self.lanes[LANES]))
        self.drawn = cython.cast(cython.pointer[u64], cython.address(self.found[self.count]))

    def __dealloc__(self) -> None:
        table_free(self.now, self.size)

    def advance(self) -> bool:
        """Work for a few milliseconds, and return whether there is more to do."""
        until: u64 = self.layout.sweeps + 1
        until += _CELLS_A_SLICE // (self.layout.cells * self.layout.groups + LANES // 16)
        with cython.nogil:
            while self.layout.sweeps < until:
                _fill(self)
                if self.waiting == self.count and count_lanes(self.busy) <= self.stragglers:
                    break
                if self.timing:
                    _timing_round(self)
                else:
                    _search_round(self)
        if self.layout.sweeps < until:
            if self.timing:
                return False
            self.timing, self.waiting, self.busy = True, 0, no_lanes()
        return True

    def results(self) -> tuple[Any, list[int]]:
        """Return the fields of a `Tally`, and the grids that are declined and so not in it."""
        periods: dict[int, tuple[int, int]] = {}
        declined = []
        short = cython.declare(u64[256], [0] * 256)  # counts that spare a look-up
        synchronised: u64 = 0
        undecided: u64 = 0
        longest = None
        grid: u64
        for grid in range(self.count):
            result: Result = self.found[grid]
            if result.outcome == _DECLINED or _needs_timing(self, grid):
                declined.append(self.first + grid)
            elif result.outcome == _UNDECIDED:
                undecided += 1
            else:
                synchronised += result.outcome == _SYNCHRONISES
                if result.transient == self.longest and longest is None:
                    longest = (self.longest, self.first + grid)
                if result.period >= 256 or not short[result.period]:
                    count, witness = periods.get(result.period, (0, self.first + grid))
                    periods[result.period] = (count + 1, witness)
                if result.period < 256:
                    short[result.period] += 1
        for period, (count, witness) in periods.items():
            periods[period] = (short[period] if period < 256 else count, witness)
        return (self.count - len(declined), synchronised, undecided, periods, longest), declined


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _search_round(batch: Batch) -> nothing:
    if batch.round % 8 == 0:
        _save_due_lanes(batch)
    copy_lanes(batch.layout, batch.now, batch.early, batch.due_early)
    batch.due_early = no_lanes()
    _hold(batch, settle(batch.layout, batch.now, batch.busy, batch.held))
    moving: Slice = batch.busy & ~batch.held
    in_step: Slice = finish_step(batch.layout, batch.now, moving)
    early: Slice = equal_lanes(batch.layout, batch.now, batch.early, moving)
    late: Slice = equal_lanes(batch.layout, batch.now, batch.late, moving & batch.on_late)
    word: u64
    for word in range(LANES // 64):
        bits: u64 = lanes_word(in_step | early | late, word)
        while bits:
            index: u64 = 64 * word + trailing_zeros(bits)
            lane: Lane = batch.lanes[index]
            age: u64 = batch.round - lane.born
            saved: u64 = lane.early if lanes_word(early, word) & bits & -bits else lane.late
            if lanes_word(in_step, word) & bits & -bits:
                _record(batch, index, _SYNCHRONISES, 0 if lane.uniform else age, batch.base)
            else:
                _record(batch, index, _BOUNDED if saved else _CYCLES, saved, age - saved)
            bits &= bits - 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _save_due_lanes(batch: Batch) -> nothing:
    """A state saved after `max_steps` is on any cycle that counts, and recurs within as many."""
    due_late: Slice = no_lanes()
    word: u64
    for word in range(LANES // 64):
        bits: u64 = lanes_word(batch.busy, word)
        while bits:
            index: u64 = 64 * word + trailing_zeros(bits)
            bits &= bits - 1
            lane = cython.address(batch.lanes[index])
            age: u64 = batch.round - lane[0].born
            if age < lane[0].due:
                continue
            lane[0].due = min(2 * age, batch.max_steps)
            if age >= batch.max_steps:
                lane[0].due = age + batch.max_steps
            if lane[0].late >= batch.max_steps:
                _record(batch, index, _UNDECIDED, 0, 0)
            elif age < batch.longest:
                lane[0].early = age
                put_lane(cython.address(batch.due_early), index, 1)
            else:
                lane[0].late = age
                put_lane(cython.address(due_late), index, 1)
    copy_lanes(batch.layout, batch.now, batch.late, due_late)
    batch.on_late |= due_late


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _timing_round(batch: Batch) -> nothing:
    equal: Slice = equal_lanes(batch.layout, batch.now, batch.late, batch.busy)
    word: u64
    for word in range(LANES // 64):
        bits: u64 = lanes_word(equal | batch.busy & ~batch.on_late, word)
        while bits:
            index: u64 = 64 * word + trailing_zeros(bits)
            age: u64 = batch.round - batch.lanes[index].born
            period: u64 = batch.found[batch.lanes[index].grid].period
            if age >= period:
                put_lane(cython.address(batch.on_late), index, 1)
                if lanes_word(equal, word) & bits & -bits:
                    _record(batch, index, _CYCLES, age - period, period)
            bits &= bits - 1
    both: Slice = batch.busy & batch.on_late
    spreading: Slice = settle(batch.layout, batch.now, batch.busy, batch.held)
    _hold(batch, spreading | settle(batch.layout, batch.late, both, batch.held))
    finish_step(batch.layout, batch.now, batch.busy & ~batch.held)
    finish_step(batch.layout, batch.late, both & ~batch.held)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _hold(batch: Batch, lanes: Slice) -> nothing:
    """Begin a round that these lanes sit out."""
    batch.held = lanes
    batch.round += 1
    word: u64
    for word in range(LANES // 64):
        bits: u64 = lanes_word(lanes, word)
        while bits:
            batch.lanes[64 * word + trailing_zeros(bits)].born += 1
            bits &= bits - 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _record(batch: Batch, index: u64, outcome: i32, transient: u64, period: u64) -> nothing:
    if outcome >= _CYCLES and transient + period > batch.max_steps:
        outcome = _UNDECIDED
    if outcome >= _CYCLES:
        batch.longest = max(batch.longest, transient)
    batch.found[batch.lanes[index].grid] = Result(period, transient, outcome)
    batch.finished += not batch.timing
    put_lane(cython.address(batch.busy), index, 0)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _needs_timing(batch: Batch, grid: u64) -> cython.bint:
    result: Result = batch.found[grid]
    matters: cython.bint = result.outcome == _BOUNDED and (
        result.transient >= batch.longest or result.transient + result.period > batch.max_steps
    )
    return matters


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _fill(batch: Batch) -> nothing:
    """Give each idle lane the next grid."""
    word: u64
    for word in range(LANES // 64):
        bits: u64 = ~lanes_word(batch.busy, word)
        while bits and batch.waiting < batch.count:
            if not batch.timing or _needs_timing(batch, batch.waiting):
                _load(batch, 64 * word + trailing_zeros(bits), batch.waiting)
                bits &= bits - 1
            batch.waiting += 1


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _load(batch: Batch, index: u64, grid: u64) -> nothing:
    uniform: cython.bint = _draw(batch, batch.first + grid)
    write_lane(batch.layout, batch.now, index, batch.drawn)
    if batch.timing:
        write_lane(batch.layout, batch.late, index, batch.drawn)
    batch.lanes[index] = Lane(grid, batch.round, 0, 0, min(_FIRST_SAVE, batch.max_steps), uniform)
    put_lane(cython.address(batch.busy), index, 1)
    put_lane(cython.address(batch.held), index, 0)
    put_lane(cython.address(batch.due_early), index, 1)
    put_lane(cython.address(batch.on_late), index, 0)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _draw(batch: Batch, number: u64) -> cython.bint:
    """Draw the free cells as `Plan.cells` does, and return whether they are all alike."""
    drawn: cython.pointer[u64] = batch.drawn
    base: u64 = batch.base
    cells: u64 = batch.free_cells
    cell: u64
    if batch.sampled:
        stream: u64 = _mix(batch.key + (number + 1) * _GOLDEN)
        for cell in range(cells):
            word: u64 = _mix(stream + (cell + 1) * _GOLDEN)
            drawn[cell] = ((word >> 32) * base + ((word << 32 >> 32) * base >> 32)) >> 32
    else:
        for cell in range(cells):
            drawn[cells - 1 - cell] = number % base
            number //= base
    cell = 1
    while cell < cells and drawn[cell] == drawn[0]:
        cell += 1
    alike: cython.bint = cell == cells
    return alike


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _mix(word: u64) -> u64:
    word = (word ^ word >> 30) * cython.cast(u64, 0xBF58476D1CE4E5B9)
    word = (word ^ word >> 27) * cython.cast(u64, 0x94D049BB133111EB)
    return word ^ word >> 31
