"""The base of the optimiser's compiled classes: arrays that live as long as their owner."""

from cython import bint, cast, size_t
from cython.cimports.libc.stdlib import calloc, free, malloc
from cython.cimports.unriddle.engines.linear._algebra._memory_kernel import (
    Block,
    Blocks,
    Doubles,
    Ints,
    Longs,
)
from cython.cimports.unriddle.engines.linear.wide import Cells


class Memory:
    """Each block begins with the address of the one before. Arrays have a spare item."""

    def take(self, size: size_t, zeroed: bint) -> Block:
        """Unless it is `zeroed`, a large block costs only the pages that get used."""
        block = cast(Blocks, calloc(size + 32, 1) if zeroed else malloc(size + 32))
        if not block:
            raise MemoryError
        block[0] = self.last  # type: ignore[has-type]
        self.last = block
        return block + 2

    def ints(self, count: size_t) -> Ints:
        return cast(Ints, self.take(4 * count, True))

    def longs(self, count: size_t) -> Longs:
        return cast(Longs, self.take(8 * count, True))

    def doubles(self, count: size_t) -> Doubles:
        return cast(Doubles, self.take(8 * count, True))

    def wides(self, count: size_t) -> Cells:
        return cast(Cells, self.take(16 * count, True))

    def __dealloc__(self) -> None:
        while self.last:
            block = cast(Blocks, self.last)
            self.last = block[0]
            free(block)
