"""Log each cell's flashes, and prove that a score of rhythms obeys the rule.

`_proof.py` is the plain twin, and gives the argument. The map:

    Log          the tree of flashes; a node's child is made once in a step, with no hashing
    Score        the rhythms as flat tables, with `_number_after` and `_step_of` to read them
    _Proof       the facts, and the lists of cells that are waiting or stalled
    _check       one cell: finds which of its facts now follow, and wakes its neighbours

Times are kept below 2**61 and are never negative: a check starts one whole span after step 0.
"""

from array import array
from collections.abc import Callable
from typing import Any

import cython
from cython.cimports.cpython.bytes import PyBytes_AS_STRING
from cython.cimports.libc.stdlib import calloc, free
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.unriddle._native.native import (
    Text,
    const_u64,
    i64,
    load_word,
    nothing,
    trailing_zeros,
    u64,
)

_LONGEST_SPAN = cython.declare(const_u64, 1 << 60)
_FLASHES_A_SLICE = cython.declare(const_u64, 1 << 17)
_LOW_BITS = cython.declare(const_u64, 0x7F7F7F7F7F7F7F7F)
# What a cell is in a proof.
_WAITING = cython.declare(const_u64, 1)
_LISTED = cython.declare(const_u64, 2)  # among those that have stalled since the last widening
_STALLED = cython.declare(const_u64, 4)
_PROVED = cython.declare(const_u64, 8)


@cython.cfunc
def _zeros(count: u64, width: u64) -> cython.p_void:
    """Allocate memory that costs nothing until it is touched."""
    memory: cython.p_void = calloc(count + 1, width)
    if not memory:
        raise MemoryError
    return memory


@cython.final
@cython.cclass
class Log:
    """A tree of flashes, in which cells that have always flashed together share a node."""

    size: u64
    most_nodes: u64
    nodes: u64
    added: u64
    node_of: cython.p_uint
    parent: cython.p_uint
    made_by: cython.p_uint
    child: cython.p_uint  # the newest

    def __init__(self, cells: int, most_nodes: int) -> None:
        self.size, self.most_nodes, self.nodes, self.added = cells, most_nodes, 1, 0
        self.node_of = cython.cast(cython.p_uint, _zeros(cells, 4))
        self.parent = cython.cast(cython.p_uint, _zeros(most_nodes, 4))
        self.made_by = cython.cast(cython.p_uint, _zeros(most_nodes, 4))
        self.child = cython.cast(cython.p_uint, _zeros(most_nodes, 4))

    def __dealloc__(self) -> None:
        free(self.node_of)
        free(self.parent)
        free(self.made_by)
        free(self.child)

    def add(self, cells: Any) -> bool:
        """Note the cells that are 0, and return whether there is room for another step."""
        packed: bytes = cells if isinstance(cells, bytes) else bytes(map(bool, cells))
        if len(packed) != cython.cast(i64, self.size) or self.nodes + self.size > self.most_nodes:
            raise ValueError("the cells do not fit the log")
        levels: Text = packed
        first_new: u64 = self.nodes
        cell: u64 = 0
        with cython.nogil:
            while cell + 8 <= self.size:
                word: u64 = load_word(cython.address(levels[cell]))
                zeros: u64 = ~(((word & _LOW_BITS) + _LOW_BITS) | word | _LOW_BITS)
                while zeros:
                    _descend(self, cell + trailing_zeros(zeros) // 8, first_new)
                    zeros &= zeros - 1
                cell += 8
            while cell < self.size:
                if not levels[cell]:
                    _descend(self, cell, first_new)
                cell += 1
        self.added += 1
        return bool(self.nodes + self.size <= self.most_nodes)

    def histories(self) -> tuple[list[int], Any]:
        """Return the nodes that cells are at, and for each cell the place of its node in them."""
        found: list[int] = []
        places = bytearray(4 * self.size)
        place_of: cython.p_uint = cython.cast(cython.p_uint, cython.cast(cython.p_char, places))
        rank: cython.p_uint = cython.cast(cython.p_uint, _zeros(self.nodes, 4))
        cell: u64
        try:
            for cell in range(self.size):
                node: u64 = self.node_of[cell]
                if not rank[node]:
                    found.append(node)
                    rank[node] = len(found)
                place_of[cell] = rank[node] - 1
        finally:
            free(rank)
        return found, array("I", places)

    def flashes(self, node: u64) -> list[int]:
        """Return the calls of `add`, counted from 0 and newest first, that led to a node."""
        found = []
        while 0 < node < self.nodes:
            found.append(self.made_by[node])
            node = self.parent[node]
        return found


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _descend(log: Log, cell: u64, first_new: u64) -> nothing:
    node: u64 = log.node_of[cell]
    if log.child[node] < first_new:
        log.child[node] = log.nodes
        log.parent[log.nodes], log.made_by[log.nodes] = node, log.added
        log.nodes += 1
    log.node_of[cell] = log.child[node]


@cython.final
@cython.cclass
class Score:
    """Rhythm r has `periods[r]`, and flashes in `steps[ends[r]:ends[r + 1]]`, at least one.

    `kinds`, `offsets` and `degree` are as for the stepper. `rhythm_of` has 32 bits for each cell,
    and the others 64 for each number. Periods are below 2**60.
    """

    size: u64
    degree: u64
    rhythms: u64
    tables: object  # keeps the others alive
    kinds: Text
    offsets: cython.p_int
    rhythm_of: cython.p_uint
    periods: cython.p_ulonglong
    ends: cython.p_ulonglong
    steps: cython.p_ulonglong

    def __init__(self, kinds: bytes, offsets: bytes, degree: int, *tables: bytes) -> None:
        self.tables, self.kinds = (kinds, offsets, tables), kinds
        self.size, self.degree, self.rhythms = len(kinds), degree, len(tables[1]) // 8
        self.offsets = cython.cast(cython.p_int, PyBytes_AS_STRING(offsets))
        self.rhythm_of = cython.cast(cython.p_uint, PyBytes_AS_STRING(tables[0]))
        self.periods = cython.cast(cython.p_ulonglong, PyBytes_AS_STRING(tables[1]))
        self.ends = cython.cast(cython.p_ulonglong, PyBytes_AS_STRING(tables[2]))
        self.steps = cython.cast(cython.p_ulonglong, PyBytes_AS_STRING(tables[3]))

    def levels(self) -> Any:
        """Return the cells after step 0."""
        rhythms: u64 = self.rhythms
        packed, spare = bytearray(4 * self.size), bytearray(8 * rhythms)
        levels: cython.p_uint = cython.cast(cython.p_uint, cython.cast(cython.p_char, packed))
        ages = cython.cast(cython.p_ulonglong, cython.cast(cython.p_char, spare))
        own: u64
        cell: u64
        index: u64
        with cython.nogil:
            for own in range(rhythms):  # the steps since its last flash
                lap: u64 = self.periods[own]
                ages[own] = lap - _step_of(self, own, _number_after(self, own, lap) - 1)
            for cell in range(self.size):
                age: u64 = ages[self.rhythm_of[cell]]
                level: u64 = age
                for index in range(self.degree):
                    other: u64 = self.rhythm_of[_neighbour(self, cell, index)]
                    if _beats(self, other) == 1 and age <= self.periods[other]:  # no division
                        level += ages[other] < age
                    else:
                        now: u64 = (age // self.periods[other] + 1) * self.periods[other]
                        level += _number_after(self, other, now)
                        level -= _number_after(self, other, now - age)
                levels[cell] = level
        return array("I", packed)

    def holds(self, base: int, work: int, most_facts: int, watch: Callable[[], object]) -> bool:
        """Return whether the rhythms are proved to obey the rule, within the work and the facts."""
        proof: _Proof = _Proof(self, base, min(work, _LONGEST_SPAN), min(most_facts, 2**32 - 1))
        while proof.unproved and not proof.failed:
            watch()
            with cython.nogil:
                _advance(proof)
        return not proof.failed


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _neighbour(score: Score, cell: u64, index: u64) -> u64:
    """Return the cell itself where it has fewer neighbours than others have."""
    return cell + score.offsets[score.kinds[cell] * score.degree + index]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _beats(score: Score, rhythm: u64) -> u64:
    return score.ends[rhythm + 1] - score.ends[rhythm]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _number_after(score: Score, rhythm: u64, step: u64) -> u64:
    """Return the number of the first flash after this step."""
    rest: u64 = step % score.periods[rhythm]
    low: u64 = score.ends[rhythm]
    high: u64 = score.ends[rhythm + 1]
    while low < high:
        middle: u64 = (low + high) // 2
        if score.steps[middle] <= rest:
            low = middle + 1
        else:
            high = middle
    return step // score.periods[rhythm] * _beats(score, rhythm) + low - score.ends[rhythm]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _step_of(score: Score, rhythm: u64, flash: u64) -> u64:
    beats: u64 = _beats(score, rhythm)
    return flash // beats * score.periods[rhythm] + score.steps[score.ends[rhythm] + flash % beats]


@cython.final
@cython.cclass
class _Proof:
    score: Score
    base: u64
    work: u64  # flashes that may still be checked
    failed: cython.bint
    unproved: u64
    state: cython.p_uchar
    # A cell's facts are `modulus` bytes from `first_fact`. Widening takes new ones from the end.
    facts: cython.p_uchar
    facts_used: u64
    most_facts: u64
    first_fact: cython.p_uint
    modulus: cython.p_uint
    # A stack, as a cascade then stays in the cache.
    waiting: cython.p_uint
    waiting_end: u64
    # Those from `widening` up are new. Those below it are being widened, from the top down.
    stalled: cython.p_uint
    stalled_end: u64
    widening: u64

    def __init__(self, score: Score, base: int, work: int, most_facts: int) -> None:
        self.score, self.base, self.work, self.most_facts = score, base, work, most_facts
        self.state = cython.cast(cython.p_uchar, _zeros(score.size, 1))
        self.facts = cython.cast(cython.p_uchar, _zeros(most_facts, 1))
        self.first_fact = cython.cast(cython.p_uint, _zeros(score.size, 4))
        self.modulus = cython.cast(cython.p_uint, _zeros(score.size, 4))
        self.waiting = cython.cast(cython.p_uint, _zeros(score.size, 4))
        self.stalled = cython.cast(cython.p_uint, _zeros(score.size, 4))
        self.unproved = self.waiting_end = score.size
        memset(self.state, _WAITING, score.size)
        cell: u64
        for cell in range(score.size):
            self.waiting[score.size - 1 - cell] = cell
            self.first_fact[cell] = self.facts_used
            self.modulus[cell] = _beats(score, score.rhythm_of[cell])
            self.facts_used += self.modulus[cell]
        self.failed = self.facts_used > self.most_facts

    def __dealloc__(self) -> None:
        free(self.state)
        free(self.facts)
        free(self.first_fact)
        free(self.modulus)
        free(self.waiting)
        free(self.stalled)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _advance(proof: _Proof) -> nothing:
    """Check cells for a slice of time. When none is waiting, widen those that have stalled."""
    work: u64 = proof.work
    cell: u64
    while proof.unproved and not proof.failed and work - proof.work < _FLASHES_A_SLICE:
        if proof.widening:
            proof.widening -= 1
            proof.stalled_end -= 1
            cell = proof.stalled[proof.widening]
            proof.stalled[proof.widening] = proof.stalled[proof.stalled_end]
            proof.state[cell] &= ~_LISTED
            if proof.state[cell] & _STALLED:
                _check(proof, cell, True)
        elif proof.waiting_end:
            proof.waiting_end -= 1
            cell = proof.waiting[proof.waiting_end]
            proof.state[cell] &= ~_WAITING
            if not proof.state[cell] & _PROVED:
                _check(proof, cell, False)
        else:
            proof.widening = proof.stalled_end
            proof.failed = not proof.stalled_end


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _check(proof: _Proof, cell: u64, widen: cython.bint) -> nothing:
    flashes: u64 = _flashes_to_check(proof, proof.score, cell)
    if not flashes or flashes > min(proof.work, proof.most_facts):
        proof.failed = True
        return
    proof.work -= flashes
    if widen:
        _widen(proof, cell, flashes)
    facts = cython.address(proof.facts[proof.first_fact[cell]])
    modulus: u64 = proof.modulus[cell]
    known: u64 = 0
    gained: cython.bint = False
    stalled: cython.bint = False
    rest: u64
    for rest in range(modulus):
        if not facts[rest]:
            earned: u64 = 0
            flash: u64 = flashes + rest
            while flash < 2 * flashes:
                earned += _is_earned(proof, proof.score, cell, flash)
                flash += modulus
            facts[rest] = earned * modulus == flashes
            gained |= facts[rest] != 0
            stalled |= 0 < earned * modulus < flashes
        known += facts[rest]
    proof.state[cell] &= ~_STALLED
    if known == modulus:
        proof.state[cell] |= _PROVED
        proof.unproved -= 1
    elif stalled:
        if not proof.state[cell] & _LISTED:
            proof.stalled[proof.stalled_end] = cell
            proof.stalled_end += 1
        proof.state[cell] |= _STALLED | _LISTED
    if gained:
        _wake_neighbours(proof, cell)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _flashes_to_check(proof: _Proof, score: Score, cell: u64) -> u64:
    """Return after how many of its flashes all that a cell depends on repeats; 0 if too many."""
    span: u64 = _span(proof, cell)
    index: u64
    for index in range(score.degree):
        other: u64 = _span(proof, _neighbour(score, cell, index))
        if other != span:
            other //= _gcd(span, other)
            if other > _LONGEST_SPAN // span:
                return 0
            span *= other
    return span // score.periods[score.rhythm_of[cell]] * _beats(score, score.rhythm_of[cell])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _span(proof: _Proof, cell: u64) -> u64:
    """Return the steps after which a cell's flashes and its facts both repeat."""
    rhythm: u64 = proof.score.rhythm_of[cell]
    if proof.state[cell] & _PROVED or proof.modulus[cell] == _beats(proof.score, rhythm):
        return proof.score.periods[rhythm]
    return proof.modulus[cell] // _beats(proof.score, rhythm) * proof.score.periods[rhythm]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _gcd(one: u64, other: u64) -> u64:
    while other:
        one, other = other, one % other
    return one


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _widen(proof: _Proof, cell: u64, modulus: u64) -> nothing:
    if proof.facts_used + modulus > proof.most_facts:
        proof.failed = True
        return
    old = cython.address(proof.facts[proof.first_fact[cell]])
    proof.first_fact[cell] = proof.facts_used
    while proof.facts_used < proof.first_fact[cell] + modulus:
        memcpy(cython.address(proof.facts[proof.facts_used]), old, proof.modulus[cell])
        proof.facts_used += proof.modulus[cell]
    proof.modulus[cell] = modulus


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_earned(proof: _Proof, score: Score, cell: u64, flash: u64) -> cython.bint:
    """Return whether the facts earn this flash, and fail the proof if it is late."""
    own: u64 = score.rhythm_of[cell]
    step: u64 = _step_of(score, own, flash)
    last: u64 = _step_of(score, own, flash - 1)
    energy: u64 = step - last
    gifts: u64 = 0
    index: u64
    for index in range(score.degree):
        other: u64 = _neighbour(score, cell, index)
        rhythm: u64 = score.rhythm_of[other]
        number: u64 = flash
        if rhythm != own:
            number = _number_after(score, rhythm, step - 1)
            energy += number - _number_after(score, rhythm, last)
            if _step_of(score, rhythm, number) != step:
                continue
        if proof.state[other] & _PROVED:
            gifts += 1
        elif other != cell:
            gifts += proof.facts[proof.first_fact[other] + number % proof.modulus[other]]
    proof.failed |= energy > proof.base
    earned: cython.bint = energy + gifts >= proof.base
    return earned


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _wake_neighbours(proof: _Proof, cell: u64) -> nothing:
    index: u64
    for index in range(proof.score.degree):
        other: u64 = _neighbour(proof.score, cell, index)
        if other != cell and not proof.state[other] & (_WAITING | _PROVED):
            proof.state[other] |= _WAITING
            proof.waiting[proof.waiting_end] = other
            proof.waiting_end += 1
