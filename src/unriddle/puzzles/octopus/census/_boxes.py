"""Step whole boxes of grids at once. This is the plain version of `_symbolic_kernel.py`.

All that a cell shows of its energy is when it flashes. So until it first does, it may be left
*unknown*: it has any value from what it has gained so far up to the base, and one box stands for
all those grids. A step splits a box by which cells flash. The values that lead to one branch all
end at 0, so the branch has a weight: the number of starting grids behind each of its own. Within
as many steps as the base every cell has flashed, and single grids are left, to be run as usual.

A set of cells is a bit mask, and cell i is the digit of base^i in a grid's number.
"""

from collections.abc import Iterator
from math import prod
from typing import NamedTuple

from unriddle._base.pool import Watch
from unriddle.puzzles.octopus.census._tally import Tally

Levels = tuple[int, ...]

_BYTES_A_BOX = 250


class Network(NamedTuple):
    base: int
    gifts: tuple[Levels, ...]  # what each cell's flash gives to each cell


class Box(NamedTuple):
    least: Levels
    unknown: int = 0  # the cells that may have any higher value


def members(cells: int) -> Iterator[int]:
    return (cell for cell in range(cells.bit_length()) if cells >> cell & 1)


def number(base: int, grid: Levels) -> int:
    return sum(level * int(base**cell) for cell, level in enumerate(grid))


def spread(network: Network, least: Levels, flashed: int = 0) -> tuple[int, Levels]:
    """Return these cells and those that they set off, and each energy, capped at the base."""
    energy, given = [level + 1 for level in least], 0
    while True:
        for cell in members(flashed & ~given):
            energy = list(map(int.__add__, energy, network.gifts[cell]))
        given = flashed
        flashed |= sum(1 << cell for cell, level in enumerate(energy) if level >= network.base)
        if flashed == given:
            return flashed, tuple(min(level, network.base) for level in energy)


def after(network: Network, box: Box, flashed: int = 0) -> Box:
    """Return what is left of a box after a step in which these cells flash."""
    flashed, energy = spread(network, box.least, flashed)
    least = tuple(0 if flashed >> cell & 1 else level for cell, level in enumerate(energy))
    return Box(least, box.unknown & ~flashed)


def outcomes(network: Network, box: Box, most: int) -> Iterator[tuple[int, int]]:
    """Yield each set of cells that can flash in the next step, and for how many of their values.

    Those are the values that the set's own gifts would set off, less those that stop at a smaller
    set because the rest only hold each other up. Sets with over `most` unknown cells are left out.

    >>> pair = Network(10, ((0, 1), (1, 0)))
    >>> list(outcomes(pair, Box((0, 0), 0b11), 2))  # both flash from 99, 98 and 89, but not 88
    [(0, 1), (1, 1), (2, 1), (3, 3)]
    """
    earlier: list[tuple[int, Levels, int]] = []
    for flashed, energy in _closed_sets(network, box, 0, box.unknown, most):
        cells = flashed & box.unknown
        ways = prod(energy[cell] - box.least[cell] for cell in members(cells))
        for fewer, lower, theirs in earlier:
            if not fewer & ~flashed:
                ways -= theirs * prod(energy[at] - lower[at] for at in members(cells & ~fewer))
        earlier.append((flashed, energy, ways))
        yield flashed, ways


def _closed_sets(
    network: Network, box: Box, chosen: int, allowed: int, most: int
) -> Iterator[tuple[int, Levels]]:
    """Yield the `spread` of the chosen cells with any allowed ones, once each and subsets first."""
    flashed, energy = spread(network, box.least, chosen)
    cells = flashed & box.unknown
    if not cells & ~(chosen | allowed) and cells.bit_count() <= most:
        yield flashed, energy
        allowed = allowed & ~flashed if cells.bit_count() < most else 0
        for cell in members(allowed):
            yield from _closed_sets(network, box, flashed | 1 << cell, allowed % (1 << cell), most)


class Counter:
    """Keeps within about so many bytes, or raises MemoryError."""

    def __init__(self, network: Network, memory: int, watch: Watch) -> None:
        self._network, self._watch = network, watch
        self._most = memory // 4 // (_BYTES_A_BOX + 8 * len(network.gifts))  # in each of four uses
        self._cycles: dict[Box, tuple[int, int]] = {}
        self._tally = Tally()

    def outcomes(self, box: Box) -> Iterator[tuple[int, int]]:
        for listed, outcome in enumerate(outcomes(self._network, box, len(box.least))):
            self._hold(listed)
            yield outcome

    def count(
        self, box: Box, branches: list[tuple[int, int]]
    ) -> tuple[int, dict[int, tuple[int, int]]]:
        """Count the grids below some branches of a box, each a set of cells with a weight.

        Return how many synchronise, and each period's count and witness. That is the number of the
        first grid on any cycle that is reached.
        """
        for flashed, weight in branches:
            self._explore(after(self._network, box, flashed), weight)
        return self._tally.synchronised, dict(self._tally.periods)

    def _explore(self, box: Box, weight: int) -> None:
        while box.unknown:  # loops on the first branch, so that only a flash deepens the stack
            (flashed, ways), *others = self.outcomes(box)
            for more, theirs in others:
                self._explore(after(self._network, box, more), weight * theirs)
            box, weight = after(self._network, box, flashed), weight * ways
        period, witness = self._cycle(box)
        found = Tally(weight, 0 if witness else weight, 0, {period: (weight, witness)})
        self._tally = self._tally.plus(found)

    def _cycle(self, grid: Box) -> tuple[int, int]:
        """Return the period that a grid falls into, and the first grid on that cycle."""
        met: dict[Box, int] = {}
        while grid not in met and grid not in self._cycles:
            self._hold(len(met))
            met[grid] = len(met)
            grid = after(self._network, grid)
        if grid in met:
            cycle = [number(self._network.base, each.least) for each in list(met)[met[grid] :]]
            self._cycles[grid] = len(cycle), min(cycle)
        found = self._cycles[grid]
        if len(self._cycles) > self._most:
            self._cycles.clear()
        self._cycles.update(dict.fromkeys(met, found))
        return found

    def _hold(self, boxes: int) -> None:
        self._watch(self._tally.grids)
        if boxes > self._most:
            raise MemoryError
