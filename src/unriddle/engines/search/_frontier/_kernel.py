"""The states that a whole-frontier search has seen, and the order in which it expands them.

States are numbered as they are found, and kept in flat arrays:

    records   the name (the state, or its key); then its cost, and the state itself, if needed
    parents   the number of the state before, and a bit for "waiting to be expanded"
    table     open addressing: a state's number plus 1, under as many bits of its hash as fit

    Tree       those arrays: `_list_steps` reads a batch of moves, and `_number` files one state
    ByDepth    breadth-first: the numbers are the queue                       20 to 28 bytes a state
    ByCost     cheapest first: a radix heap of numbers, emptied by rounds     25 to 32 bytes a state

Arrays come and go as bytes, a machine word for each state. `_plain.py` has the twins, and says
what each method does.
"""

from typing import final

import cython
from cython.cimports.cpython.bytearray import PyByteArray_AS_STRING, PyByteArray_FromStringAndSize
from cython.cimports.cpython.bytes import PyBytes_AS_STRING
from cython.cimports.libc.stdlib import calloc, free, realloc
from cython.cimports.unriddle._native.native import (
    Text,
    const_u32,
    const_u64,
    i64,
    leading_zeros,
    load_word,
    nothing,
    prefer_huge_pages,
    prefetch,
    rarely,
    u32,
    u64,
)
from cython.cimports.unriddle.engines.search._frontier.layout import (
    Heap,
    Numbers,
    Pile,
    Piles,
    Price,
    Rows,
    Step,
    Steps,
    Words,
)

_WAITING = cython.declare(const_u32, 1 << 31)
_NOBODY = cython.declare(const_u32, (1 << 31) - 1)  # also the most states
_AHEAD = cython.declare(const_u64, 12)  # steps between a prefetch and its use
_STEPS_AT_ONCE = cython.declare(const_u64, 2048)  # so that the list of them stays in the cache

_DEAREST = cython.declare(const_u64, -1)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _hash(name: u64) -> u64:
    name = (name ^ (name >> 32)) * cython.cast(u64, 0x9E3779B97F4A7C15)
    return (name ^ (name >> 32)) * cython.cast(u64, 0xD6E8FEB86659FD93)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=True)
def _resized(block: cython.p_void, size: u64) -> cython.p_void:
    block = realloc(block, size + 1)
    if not block:
        with cython.gil:
            raise MemoryError
    return block


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _release(block: cython.p_void) -> nothing:
    """Shrink a block, then free it.

    Once glibc has freed a large block, it takes later ones of that size from its heap, where
    growing them leaves holes: up to 4 bytes a state.
    """
    shrunk: cython.p_void = realloc(block, 1)
    free(shrunk if shrunk else block)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(-1)
def _push(pile: Piles, number: u32) -> cython.int:
    if rarely(pile.count == pile.capacity):
        capacity: u64 = pile.capacity + pile.capacity // 2 + 64
        pile.items = cython.cast(Numbers, _resized(pile.items, 4 * capacity))
        pile.capacity = capacity
    pile.items[pile.count] = number
    pile.count += 1
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _empty(pile: Piles) -> nothing:
    pile.count = 0
    if pile.capacity > 4096:
        _release(pile.items)
        pile.items, pile.capacity = cython.NULL, 0


@cython.cclass
class Tree:
    count: u64
    capacity: u64  # for states, before all three arrays must grow
    queued: u64  # states that wait in a heap
    costed: cython.bint
    keyed: cython.bint
    width: u64  # of a record, in words
    real: u64  # where in a record the state itself is
    records: Words
    parents: Numbers
    table: Numbers
    slots: u64
    number_bits: u32  # a mask
    rows: Rows  # for the batch in hand: each move's states, names and costs
    moves: u64
    steps: Steps
    fetched: Words  # gcc drops a function that does nothing but prefetch
    suspect: cython.bint  # some cost in the batch is bad, so every step must be looked at

    def __dealloc__(self) -> None:
        free(self.table)
        free(self.records)
        free(self.parents)
        free(self.rows)
        free(self.steps)

    def trace(self, number: u32) -> list[int]:
        names = []
        while number != _NOBODY:
            names.append(self.records[self.width * number])
            number = self.parents[number] & _NOBODY
        return names[::-1]

    @cython.cfunc
    def _plant(self, starts: dict[int, int], keyed: cython.bint, costed: cython.bint) -> None:
        self.keyed, self.costed, self.width = keyed, costed, 1 + keyed + costed
        self.real = self.width - 1 if keyed else 0
        name: u64
        for name, state in starts.items():
            number: u64 = self._number(name, _hash(name))
            self.parents[number] = _NOBODY
            self.records[self.width * number + self.real] = state

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _grow(self) -> cython.int:
        """Make room. The table is freed and rebuilt, so that two never exist at once."""
        if self.count >= _NOBODY:
            with cython.gil:
                raise MemoryError
        capacity: u64 = self.count + (self.count // 2 if self.costed else self.count)
        capacity = min(4 * self.count + 512 if self.count < 8192 else capacity, _NOBODY)
        _release(self.table)
        self.table = cython.NULL
        self.records = cython.cast(Words, _resized(self.records, 8 * self.width * capacity))
        self.parents = cython.cast(Numbers, _resized(self.parents, 4 * capacity))
        # The table is as sparse as 32 bytes a state allow, as each extra probe is mispredicted.
        wide: cython.bint = 16 * self.queued > self.count
        self.slots = capacity * (20 if not self.costed else 12 if wide else 17) // 10
        self.table = cython.cast(Numbers, calloc(self.slots, 4))
        if not self.table:
            with cython.gil:
                raise MemoryError
        prefer_huge_pages(self.table, 4 * self.slots)
        self.capacity, self.number_bits = capacity, _DEAREST >> leading_zeros(capacity)
        number: u64
        for number in range(self.count):
            later: u64 = min(number + 2 * _AHEAD, self.count - 1)
            prefetch(self.table + self._home(_hash(self.records[self.width * later])))
            hashed: u64 = _hash(self.records[self.width * number])
            slot: u64 = self._home(hashed)
            while self.table[slot]:
                slot = slot + 1 if slot + 1 < self.slots else 0
            self.table[slot] = (hashed & ~self.number_bits) | (number + 1)
        return 0

    @final
    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _home(self, hashed: u64) -> u64:
        return (hashed >> 32) * self.slots >> 32

    @final
    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(-1)
    def _number(self, name: u64, hashed: u64) -> i64:
        """Return a name's number. A new name gets the next one, and the caller fills it in."""
        if rarely(self.count == self.capacity):
            self._grow()
        slot: u64 = self._home(hashed)
        tag: u32 = hashed & ~self.number_bits
        while self.table[slot]:
            entry: u32 = self.table[slot] ^ tag
            if entry <= self.number_bits and self.records[self.width * (entry - 1)] == name:
                return entry - 1
            slot = slot + 1 if slot + 1 < self.slots else 0
        self.records[self.width * self.count] = name
        self.count += 1
        self.table[slot] = tag | self.count
        return self.count - 1

    @cython.cfunc
    def _hold(self, moves: list[bytes], names: list[bytes], costs: list[bytes]) -> None:
        """Point at a batch's arrays, which the caller has checked and keeps alive."""
        if not self.rows or self.moves != cython.cast(u64, len(moves)):
            self.moves = len(moves)
            size: u64 = 3 * self.moves * cython.sizeof(Text)
            self.rows = cython.cast(Rows, _resized(self.rows, size))
            size = (_STEPS_AT_ONCE + self.moves + 2 * _AHEAD) * cython.sizeof(Step)
            self.steps = cython.cast(Steps, _resized(self.steps, size))
        row: u64
        for row in range(self.moves):
            self.rows[row] = cython.cast(Text, PyBytes_AS_STRING(moves[row]))
            self.rows[self.moves + row] = cython.cast(Text, PyBytes_AS_STRING(names[row]))
            if self.costed:
                self.rows[2 * self.moves + row] = cython.cast(Text, PyBytes_AS_STRING(costs[row]))

    @final
    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _list_steps(self, batch: Numbers, at: Words, end: u64) -> u64:
        """List the steps from the batch's next states, state by state, and return how many."""
        steps, rows = self.steps, self.rows
        moves: u64 = self.moves
        listed: u64 = 0
        column: u64 = at[0]
        row: u64
        while column < end and listed < _STEPS_AT_ONCE:
            state: u64 = self.records[self.width * batch[column] + self.real]
            parent: u64 = self.parents[batch[column]] & _NOBODY
            before: u64 = state  # a step back there gains nothing
            if parent != _NOBODY and not self.suspect:
                before = self.records[self.width * parent + self.real]
            for row in range(moves):  # with no branch, which would be mispredicted
                after: u64 = load_word(rows[row] + 8 * column)
                steps[listed].row, steps[listed].column = row, column
                listed += (after != state) & (after != before)
            column += 1
        at[0] = column
        step: Steps = steps
        while step < steps + listed:
            step.name = load_word(rows[moves + step.row] + 8 * step.column)
            step.hash = _hash(step.name)
            step += 1
        for row in range(2 * _AHEAD):  # `_look_ahead` skips the first steps, and passes the last
            step[row].hash = 0
            prefetch(self.table + self._home(steps[min(row, listed)].hash))
        return listed

    @final
    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _file(self, step: Steps, number: u64, parent: u32) -> nothing:
        self.parents[number] = parent
        if self.keyed:
            state: u64 = load_word(self.rows[step.row] + 8 * step.column)
            self.records[self.width * number + self.real] = state

    @final
    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _look_ahead(self, step: Steps) -> nothing:
        """Fetch a later step's slot, and the record that a nearer step's slot points to."""
        prefetch(self.table + self._home(step[2 * _AHEAD - 1].hash))
        entry: u64 = self.table[self._home(step[_AHEAD].hash)] & self.number_bits
        self.fetched = self.records + self.width * (entry - (entry > 0))
        prefetch(self.fetched)

    @final
    @cython.cfunc
    def _states(self, numbers: Numbers, first: u64, count: u64) -> bytearray:
        """Return the states with these numbers, or if there are none, those from `first` on."""
        states: bytearray = PyByteArray_FromStringAndSize(cython.NULL, 8 * count)
        words = cython.cast(Words, PyByteArray_AS_STRING(states))
        at: u64
        for at in range(count):
            number: u64 = numbers[at] if numbers else first + at
            words[at] = self.records[self.width * number + self.real]
        return states


@cython.final
@cython.cclass
class ByDepth(Tree):
    batch: Pile

    def __init__(self, starts: dict[int, int], keyed: bool) -> None:
        self._plant(starts, keyed, False)

    def __dealloc__(self) -> None:
        free(self.batch.items)

    def states(self, first: u64, most: u64) -> bytearray:
        return self._states(cython.NULL, first, min(most, self.count - first))

    def parent(self, number: u32) -> int:
        return -1 if self.parents[number] == _NOBODY else int(self.parents[number])

    def expand(self, first: u64, size: u64, moves: list[bytes], names: list[bytes]) -> bytearray:
        self._hold(moves, names, moves)
        known: u64 = self.count
        at: u64 = 0
        with cython.nogil:
            self.batch.count = 0
            while self.batch.count < size:
                _push(cython.address(self.batch), first + self.batch.count)
            while at < size:
                self._add(self._list_steps(self.batch.items, cython.address(at), size), first)
        return self._states(cython.NULL, known, self.count - known)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _add(self, listed: u64, first: u64) -> cython.int:
        step: Steps = self.steps
        while step < self.steps + listed:
            self._look_ahead(step)
            fresh: u64 = self.count
            if cython.cast(u64, self._number(step.name, step.hash)) == fresh:
                self._file(step, fresh, first + step.column)
            step += 1
        return 0


@cython.final
@cython.cclass
class ByCost(Tree):
    """Pile i of the heap holds the states whose cost first differs from `least` at bit i - 1.

    A state whose cost falls may be left in a later pile too. By then it is no longer waiting.
    """

    floats: cython.bint
    least: u64
    heap: Heap
    round: Pile
    taken: u64  # of the round
    batch: Pile
    goal: u32
    overflowed: cython.bint

    def __init__(self, starts: dict[int, int], keyed: bool, floats: bool) -> None:
        self._plant(starts, keyed, True)
        self.floats, self.goal, self.queued = floats, _NOBODY, self.count
        number: u64
        for number in range(self.count):
            self._cost(number)[0] = 0
            self.parents[number] |= _WAITING
            _push(self.heap, number)

    def __dealloc__(self) -> None:
        pile: u64
        for pile in range(65):
            free(self.heap[pile].items)
        free(self.round.items)
        free(self.batch.items)

    def lower_bound(self) -> object:
        with cython.nogil:
            found: cython.int = self._find_least()
        if self.goal != _NOBODY and (not found or self._cost(self.goal)[0] <= self.least):
            return None
        return self._value(self.least) if found else None

    def skipped_steps(self) -> bool:
        return bool(self.overflowed)

    def best(self) -> tuple[int, object] | None:
        return None if self.goal == _NOBODY else (self.goal, self._value(self._cost(self.goal)[0]))

    def begin_round(self, reach: cython.double) -> int:
        limit = cython.declare(Price)
        limit.bits = self.least
        if self.floats:
            limit.real += reach
        else:
            limit.bits += min(cython.cast(u64, min(reach, 1e19)), _DEAREST - self.least)
        if self.goal != _NOBODY:
            limit.bits = min(limit.bits, self._cost(self.goal)[0] - 1)
        with cython.nogil:
            self._gather(limit.bits)
        return int(self.round.count)

    def take(self, most: u64) -> bytearray:
        self.batch.count = 0
        while self.taken < self.round.count and self.batch.count < most:
            number: u32 = self.round.items[self.taken]
            self.taken += 1
            if self.parents[number] & _WAITING:
                self.parents[number] &= _NOBODY
                _push(cython.address(self.batch), number)
        self.queued -= self.batch.count
        return self._states(self.batch.items, 0, self.batch.count)

    def set_aside(self, goals: bytes) -> None:
        kept: u64 = 0
        at: u64
        for at in range(self.batch.count):
            number: u32 = self.batch.items[at]
            if not cython.cast(Text, goals)[at]:
                self.batch.items[kept] = number
                kept += 1
            elif self.goal == _NOBODY or self._cost(number)[0] < self._cost(self.goal)[0]:
                self.goal = number
        self.batch.count = kept

    def expand(
        self, moves: list[bytes], names: list[bytes], costs: list[bytes]
    ) -> tuple[int, int] | None:
        self._hold(moves, names, costs)
        self.suspect = self._any_bad_cost()
        at: u64 = 0
        while at < self.batch.count:
            with cython.nogil:
                listed = self._list_steps(self.batch.items, cython.address(at), self.batch.count)
                done: u64 = self._relax(listed)
            if done < listed:
                return self.steps[done].row, self.steps[done].column
        return None

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _cost(self, number: u64) -> Words:
        return self.records + self.width * number + 1

    @cython.cfunc
    def _any_bad_cost(self) -> u64:
        carry: u64 = (1 << 52) - 1 if self.floats else 0  # takes a NaN, but no more, to the sign
        bits: u64 = 0
        row: u64
        at: u64
        for row in range(2 * self.moves, 3 * self.moves):
            for at in range(self.batch.count):
                cost: u64 = load_word(self.rows[row] + 8 * at)
                bits |= cost | (cost + carry)
        return bits >> 63

    @cython.cfunc
    def _value(self, bits: u64) -> object:
        price = cython.declare(Price)
        price.bits = bits
        return float(price.real) if self.floats else int(bits)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _pile(self, cost: u64) -> Piles:
        return self.heap + (64 - leading_zeros(cost ^ self.least) if cost != self.least else 0)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _relax(self, listed: u64) -> i64:
        """Take the listed steps. Return how many came before the first with a bad cost."""
        price, paid = cython.declare(Price), cython.declare(Price)
        done: u64
        for done in range(listed):
            step: Steps = self.steps + done
            self._look_ahead(step)
            parent: u32 = self.batch.items[step.column]
            paid.bits = self._cost(parent)[0]
            price.bits = load_word(self.rows[2 * self.moves + step.row] + 8 * step.column)
            if self.floats:
                if rarely(not price.real >= 0):
                    return done
                paid.real += price.real
            else:
                if rarely(price.bits >> 63):
                    return done
                paid.bits += price.bits
                if rarely(paid.bits < price.bits):  # dearer than any path that can be held
                    self.overflowed = True
                    continue
            fresh: u64 = self.count
            number: u64 = self._number(step.name, step.hash)
            if number == fresh or paid.bits < self._cost(number)[0]:
                pile: Piles = self._pile(paid.bits)
                waiting: cython.bint = number != fresh and self.parents[number] >= _WAITING
                if not waiting or pile != self._pile(self._cost(number)[0]):
                    _push(pile, number)
                self.queued += not waiting
                self._cost(number)[0] = paid.bits
                self._file(step, number, parent | _WAITING)
        return listed

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _find_least(self) -> cython.int:
        """Raise `least` to the cost of the cheapest waiting state. Return whether there is one."""
        pile: Piles = self._pile(self.least)
        at: u64
        while pile < self.heap + 65:
            least: u64 = _DEAREST
            kept: u64 = 0
            for at in range(pile.count):
                number: u32 = pile.items[at]
                if self.parents[number] & _WAITING:
                    least = min(least, self._cost(number)[0])
                    pile.items[kept] = number
                    kept += 1
            pile.count = kept
            if kept:
                self.least = least
                if pile != self._pile(least):  # each state moves to an earlier pile
                    for at in range(kept):
                        _push(self._pile(self._cost(pile.items[at])[0]), pile.items[at])
                    _empty(pile)
                return True
            pile += 1
        return False

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _gather(self, limit: u64) -> cython.int:
        """Move the states that cost `limit` or less from the heap to a new round."""
        _empty(cython.address(self.round))
        self.round, self.heap[0], self.taken = self.heap[0], self.round, 0
        pile: Piles = self.heap + 1
        at: u64
        while pile <= self._pile(limit):
            kept: u64 = 0
            for at in range(pile.count):
                number: u32 = pile.items[at]
                if self._cost(number)[0] <= limit:
                    _push(cython.address(self.round), number)
                else:
                    pile.items[kept] = number
                    kept += 1
            pile.count = kept
            if not kept:
                _empty(pile)
            pile += 1
        return 0
