"""Iterative deepening for marbles on machine words, a thousand times as many states a second as A*.

A probe tries every sequence of at most so many moves that `quick_bound`'s first two arguments do
not rule out. Two moves on four different baskets give one state in either order, so only one order
is tried. Nothing else is remembered, so a probe takes almost no memory. Its twin is A*.

Counts are in units of their gcd, so the share is 2^k. A node is a row of words:

    moves made | the last move's baskets, as bits | doublings that the small ones need | counts...
"""

# Also built for: avx2

import cython
from cython.cimports.libc.stdlib import free, malloc
from cython.cimports.unriddle._native.native import (
    const_u64,
    count_ones,
    leading_zeros,
    nothing,
    trailing_zeros,
    u64,
)

_MADE = cython.declare(const_u64, 0)
_LAST = cython.declare(const_u64, 1)
_GROWING = cython.declare(const_u64, 2)
_COUNTS = cython.declare(const_u64, 3)


@cython.final
@cython.cclass
class Probe:
    """A search for a sequence of at most `moves` moves, which can pause.

    There are under 64 baskets, none is empty, and their sum is below 2^64.
    """

    baskets: u64
    width: u64
    doublings: u64
    moves: u64
    nodes: cython.pointer[u64]  # first the sequence in hand, a node for each depth; then a stack
    bottom: cython.pointer[u64]
    top: cython.pointer[u64]
    reached: cython.pointer[u64]  # the goal's node, once it is found

    def __init__(self, counts: list[int], doublings: u64, moves: u64) -> None:
        self.baskets, self.doublings, self.moves = len(counts), doublings, moves
        self.width = _COUNTS + self.baskets
        rows: u64 = (moves + 2) * (1 + self.baskets * (self.baskets - 1) // 2)
        self.nodes = cython.cast(cython.pointer[u64], malloc(8 * self.width * rows))
        if not self.nodes:
            raise MemoryError
        self.bottom = self.nodes + self.width * (moves + 1)
        self.top = self.bottom + self.width
        self.bottom[_MADE] = self.bottom[_LAST] = self.bottom[_GROWING] = 0
        at: u64
        for at in range(self.baskets):
            self.bottom[_COUNTS + at] = counts[at]
            self.bottom[_GROWING] += self._growth(self.bottom[_COUNTS + at])

    def __dealloc__(self) -> None:
        free(self.nodes)

    def run(self, most: u64) -> int:
        """Expand at most so many states, and return how many: fewer only if the probe is over."""
        expanded: u64 = 0
        at: u64
        with cython.nogil:
            while expanded < most and self.top != self.bottom and not self.reached:
                self.top -= self.width
                node = self.nodes + self.width * self.top[_MADE]
                for at in range(self.width):
                    node[at] = self.top[at]
                self._expand(node)
                expanded += not self.reached
        return int(expanded)

    def sequence(self) -> list[list[int]] | None:
        """Return the counts from the start to the goal, if it has been reached."""
        if not self.reached:
            return None
        states = []
        made: u64
        for made in range(self.reached[_MADE] + 1):
            counts = self.nodes + made * self.width + _COUNTS
            states.append([counts[at] for at in range(self.baskets)])
        return states

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _growth(self, count: u64) -> u64:
        """Return the doublings that take a count to the share or beyond."""
        bits: u64 = 63 - leading_zeros(count)
        return self.doublings - min(bits, self.doublings)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _expand(self, node: cython.pointer[u64]) -> nothing:
        counts = node + _COUNTS
        bits: u64 = 0
        at: u64
        for at in range(self.baskets):
            bits |= counts[at]
        level: u64 = trailing_zeros(bits)
        if level == self.doublings:
            self.reached = node
            return
        odd: u64 = 0
        for at in range(self.baskets):
            odd |= (counts[at] >> level & 1) << at
        needed: u64 = count_ones(odd) // 2 + self.doublings - level - 1
        if node[_MADE] + needed < self.moves:  # a move to spare
            self._push_moves(node, (cython.cast(u64, 1) << self.baskets) - 1, odd)
        if node[_MADE] + needed <= self.moves:  # pushed last, so tried first
            self._push_moves(node, odd, 0)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _push_moves(self, node: cython.pointer[u64], among: u64, not_within: u64) -> nothing:
        """Push the moves between two baskets of one set, unless both are in another."""
        at: u64
        while among:
            one: u64 = among & -among
            among ^= one
            others: u64 = among & ~not_within if one & not_within else among
            if node[_LAST] & -node[_LAST] > one:  # this move was tried before the last one
                others &= node[_LAST]
            while others:
                other: u64 = others & -others
                others ^= other
                i: u64 = _COUNTS + trailing_zeros(one)
                j: u64 = _COUNTS + trailing_zeros(other)
                small: u64 = min(node[i], node[j])
                large: u64 = max(node[i], node[j])
                if small == large:
                    continue
                growing: u64 = node[_GROWING] + self._growth(large - small) - self._growth(large)
                growing -= small >> self.doublings == 0
                if node[_MADE] + 1 + growing > self.moves:
                    continue
                child = self.top
                self.top += self.width
                for at in range(_COUNTS, self.width):
                    child[at] = node[at]
                given: u64 = small if node[i] == small else -small
                child[i], child[j] = node[i] + given, node[j] - given
                child[_MADE], child[_LAST], child[_GROWING] = node[_MADE] + 1, one | other, growing
