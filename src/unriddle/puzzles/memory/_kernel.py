"""Van Eck's game, laid out for the cache: every turn waits on the load of the turn before.

The size of a number tells how often it is said, so each size has its own store:

    0 ...... turn/256 ............... turns/4 ................. turns
    near: a table   dense: a table, and a     sparse: a seen-bit, and a short chain
    in the cache    seen-bit for each number  for each 64 numbers (1 in 30 is ever said)

A large number is usually new. Its bit says so from the cache, so the game goes on to say 0 while
the store to main memory is still under way. That 0 is played at once, without a branch.
When it is not new, its load must be waited for. A middling number's cache line is used only every
few milliseconds, and by then other programs may have pushed it out of a shared cache. `_refresh`
keeps those lines there by running through them in order, at about half a nanosecond each.
"""

# Also built for: avx2

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.unriddle._native.native import (
    const_u64,
    nothing,
    prefetch,
    rarely,
    surely_prefetch,
    table_alloc,
    table_free,
    u32,
    u64,
    usually,
)
from cython.cimports.unriddle.puzzles.memory.layout import Link, Links

_TURNS_A_NEAR_NUMBER = cython.declare(const_u64, 256)
_TURNS_A_REFRESH = cython.declare(const_u64, 48 << 10)  # about half a millisecond
_REFRESHED_NUMBERS = cython.declare(const_u64, 1 << 20)  # 4 MB of the table
_REFRESHED_WORDS = cython.declare(const_u64, 1 << 19)  # and of the seen-bits
_LINE_BYTES = cython.declare(const_u64, 64)


@cython.final
@cython.cclass
class Game:
    """The state of one game that ends at or before `last_turn`, which is below 2^32."""

    dense: u64
    words: u64
    last_said: cython.pointer[u32]  # 0 for never. Sparse numbers share a slot that is not read
    seen: cython.pointer[u64]
    chains: cython.pointer[u32]  # by number // 64, the newest link
    links: Links
    logged: u64
    chained: u64  # the links after these wait until a search needs them
    capacity: u64  # for links

    def __init__(self, last_turn: u64) -> None:
        self.dense = last_turn // 4 + 1
        self.words = last_turn // 64 + 1
        self.last_said = cython.cast(cython.pointer[u32], table_alloc(4 * self.dense + 4))
        self.seen = cython.cast(cython.pointer[u64], table_alloc(8 * self.words))
        self.chains = cython.cast(cython.pointer[u32], table_alloc(4 * self.words))
        if not (self.last_said and self.seen and self.chains):
            raise MemoryError

    def __dealloc__(self) -> None:
        table_free(self.last_said, 4 * self.dense + 4)
        table_free(self.seen, 8 * self.words)
        table_free(self.chains, 4 * self.words)
        table_free(self.links, self.capacity * cython.sizeof(Link))

    def remember(self, number: u64, turn: u32) -> None:
        """Record the last turn of a starting number that is below `last_turn`, once."""
        self.seen[number >> 6] |= cython.cast(u64, 1) << (number & 63)
        self.last_said[min(number, self.dense)] = turn
        self._reserve_links(1)
        self._log(number, turn)

    def play(self, number: u64, turn: u64, until: u64, refresh: cython.bint) -> int:
        """Given the number said on `turn`, return the one said on the later turn `until`."""
        self._reserve_links((until - turn + 1) // 2)  # a 0 follows each new number
        with cython.nogil:
            while turn < until:
                if refresh:
                    self._refresh(turn)
                number = self._play(number, turn, min(until, turn + _TURNS_A_REFRESH))
                turn += _TURNS_A_REFRESH
        return int(number)

    @cython.cfunc
    def _reserve_links(self, links: u64) -> None:
        if self.logged + links <= self.capacity:
            return
        # Games need about one link in 40 turns. Untouched pages cost nothing.
        capacity: u64 = 2 * (self.logged + links) + 2 * self.words
        grown = cython.cast(Links, table_alloc(capacity * cython.sizeof(Link)))
        if not grown:
            raise MemoryError
        if self.logged:
            memcpy(grown, self.links, self.logged * cython.sizeof(Link))
        table_free(self.links, self.capacity * cython.sizeof(Link))
        self.links, self.capacity = grown, capacity

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _log(self, number: u64, turn: u32) -> nothing:
        """Keep a link if the number is sparse. A branch on that would often be mispredicted."""
        link: Links = self.links + self.logged
        link.number, link.turn = number, turn
        self.logged += number >= self.dense

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _find(self, number: u64) -> cython.pointer[u32]:
        """Return the place of the last turn of a sparse number that has been said."""
        index: u64
        prefetch(self.chains + (number >> 6))
        for index in range(self.chained, self.logged):  # in a batch, so that the misses overlap
            chain = self.chains + (self.links[index].number >> 6)
            self.links[index].next, chain[0] = chain[0], index
        self.chained = self.logged
        link: Links = self.links + self.chains[number >> 6]
        while link.number != number:
            link = self.links + link.next
        return cython.cast(cython.pointer[u32], cython.address(link.turn))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _refresh(self, turn: u64) -> nothing:
        """The most used lines go last, so that they are left in the core's own cache."""
        _prefetch_backwards(self.seen, 8 * min(turn // 64, _REFRESHED_WORDS))
        _prefetch_backwards(self.last_said, 4 * min(turn // 4, _REFRESHED_NUMBERS))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _play(self, number: u64, turn: u64, until: u64) -> u64:
        last_said, seen, dense = self.last_said, self.seen, self.dense
        near: u64 = turn // _TURNS_A_NEAR_NUMBER  # it only grows, so those below need no bit
        zero: u64 = last_said[0]  # in a register, as every new number waits on it
        before: u64
        said: cython.pointer[u32]
        while turn < until:
            if rarely(number == 0):
                number = turn - zero if zero else 0
                zero = turn
                turn += 1
                continue
            if usually(number < near):
                before = last_said[number]
                last_said[number] = turn
                if usually(before != 0):
                    number = turn - before
                    turn += 1
                    continue
            else:
                bit: u64 = cython.cast(u64, 1) << (number & 63)
                said = last_said + min(number, dense)
                prefetch(said)
                if seen[number >> 6] & bit:
                    if rarely(number >= dense):
                        said = self._find(number)
                    number = turn - said[0]
                    said[0] = turn
                    turn += 1
                    continue
                said[0] = turn
                self._log(number, turn)
                seen[number >> 6] |= bit
            turn += 1
            number = 0
            if usually(turn < until and zero != 0):
                number = turn - zero
                zero = turn
                turn += 1
        last_said[0] = zero
        return number


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _prefetch_backwards(table: cython.p_void, size: u64) -> nothing:
    while size >= _LINE_BYTES:
        size -= _LINE_BYTES
        surely_prefetch(cython.cast(cython.p_char, table) + size)
