"""Van Eck's game, laid out for the cache: every turn waits on the load of the turn before.

The size of a number tells how often it is said, so each size has its own store:

    0 ........ 2^17 ................. turns/4 ................. turns
    near: a table   dense: a table, and a     sparse: a seen-bit, and a short chain
    in the cache    seen-bit for each number  for each 64 numbers (1 in 30 is ever said)

A large number is usually new. Its bit says so from the cache, so the game goes on to say 0 while
the store to main memory is still under way. That 0 is played at once, without a branch.
When it is not new, its load must be waited for. Meanwhile `_scout` guesses that a 0 comes soon,
follows the small numbers after it, and starts the next slow load early: a tenth faster in all.
"""

# Also built for: avx2

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.unriddle._native.native import (
    const_u64,
    nothing,
    prefetch,
    rarely,
    table_alloc,
    table_free,
    u32,
    u64,
    usually,
)
from cython.cimports.unriddle.puzzles.memory.layout import Link, Links

_NEAR = cython.declare(const_u64, 1 << 17)
_SCOUTED_TURNS = cython.declare(const_u64, 6)  # from a 0, the game mostly leaves `near` in these


@cython.final
@cython.cclass
class Game:
    """The state of one game that ends at or before `last_turn`, which is below 2^32."""

    dense: u64
    words: u64
    last_said: cython.pointer[u32]  # by number, below `dense`; 0 for never
    seen: cython.pointer[u64]
    chains: cython.pointer[u32]  # by number // 64, the newest link
    links: Links
    logged: u64
    chained: u64  # the links after these wait until a search needs them
    capacity: u64  # for links

    def __init__(self, last_turn: u64) -> None:
        self.dense = max(last_turn // 4, _NEAR)
        self.words = last_turn // 64 + 1
        self.last_said = cython.cast(cython.pointer[u32], table_alloc(4 * self.dense))
        self.seen = cython.cast(cython.pointer[u64], table_alloc(8 * self.words))
        self.chains = cython.cast(cython.pointer[u32], table_alloc(4 * self.words))
        if not (self.last_said and self.seen and self.chains):
            raise MemoryError

    def __dealloc__(self) -> None:
        table_free(self.last_said, 4 * self.dense)
        table_free(self.seen, 8 * self.words)
        table_free(self.chains, 4 * self.words)
        table_free(self.links, self.capacity * cython.sizeof(Link))

    def remember(self, number: u64, turn: u32) -> None:
        """Record the last turn of a starting number that is below `last_turn`, once."""
        self.seen[number >> 6] |= cython.cast(u64, 1) << (number & 63)
        if number < self.dense:
            self.last_said[number] = turn
        else:
            self._reserve_links(1)
            self._log(number, turn)

    def play(self, number: u64, turn: u64, until: u64) -> int:
        """Given the number said on `turn`, return the one said on the later turn `until`."""
        self._reserve_links((until - turn + 1) // 2)  # a 0 follows each new number
        with cython.nogil:
            number = self._play(number, turn, until)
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
        link: Links = self.links + self.logged
        link.number, link.turn = number, turn
        self.logged += 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _find(self, number: u64) -> Links:
        """Return the link of a sparse number that has been said."""
        index: u64
        for index in range(self.chained, self.logged):  # in a batch, so that the misses overlap
            chain = self.chains + (self.links[index].number >> 6)
            self.links[index].next, chain[0] = chain[0], index
        self.chained = self.logged
        link: Links = self.links + self.chains[number >> 6]
        while link.number != number:
            link = self.links + link.next
        return link

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _scout(self, turn: u64) -> nothing:
        """Prefetch for the first large number that would follow if 0 were said on `turn`."""
        number: u64 = turn - self.last_said[0]
        step: u64
        for step in range(1, _SCOUTED_TURNS + 1):
            near: u64 = -cython.cast(u64, number < _NEAR)  # a mask: a branch would be mispredicted
            number ^= (number ^ (turn + step - self.last_said[number & near])) & near
        stored: u64 = number if number < self.dense else 0
        prefetch(self.last_said + stored)
        prefetch(self.seen + min(number >> 6, self.words))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _play(self, number: u64, turn: u64, until: u64) -> u64:
        last_said, seen, dense = self.last_said, self.seen, self.dense
        before: u64
        while turn < until:
            if usually(number < _NEAR):
                before = last_said[number]
                last_said[number] = turn
                if usually(before != 0):
                    number = turn - before
                    turn += 1
                    continue
            else:
                bit: u64 = cython.cast(u64, 1) << (number & 63)
                if usually(number < dense):
                    prefetch(last_said + number)
                    if seen[number >> 6] & bit:
                        before = last_said[number]
                        last_said[number] = turn
                        self._scout(turn + 2)  # three times in four, the next number is new
                        number = turn - before
                        turn += 1
                        continue
                    last_said[number] = turn
                elif rarely((seen[number >> 6] & bit) != 0):
                    link: Links = self._find(number)
                    number = turn - link.turn
                    link.turn = turn
                    turn += 1
                    continue
                else:
                    self._log(number, turn)
                seen[number >> 6] |= bit
            turn += 1
            number = 0
            if usually(turn < until and last_said[0] != 0):
                number = turn - last_said[0]
                last_said[0] = turn
                turn += 1
        return number
