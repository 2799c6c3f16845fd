"""Which grids a census takes, and how they are cut into chunks.

Stores refer to grids by number, so a grid's cells must never change: docs/guides/census.md defines
them.
"""

from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple, Protocol

from unriddle._base.pool import Task
from unriddle.puzzles.octopus._rules import Rules
from unriddle.puzzles.octopus.census._tally import Tally

_WORD = 2**64
_GOLDEN = 0x9E3779B97F4A7C15


class Plan(NamedTuple):
    rules: Rules
    grids: int
    seed: int | None  # None to take every grid
    symmetric: bool
    max_steps: int
    symbolic: bool = False

    @property
    def free_cells(self) -> int:
        return self.free_rules().size

    def settings(self) -> dict[str, Any]:
        """Return all that decides the result, in JSON's types."""
        settings = self.rules._asdict() | {
            "shape": list(self.rules.shape),
            "grids": self.grids,
            "seed": self.seed,
            "symmetric": self.symmetric,
            "max_steps": self.max_steps,
        }
        return settings | {"max_steps": None, "method": "symbolic"} if self.symbolic else settings

    def sources(self) -> Iterator[int]:
        """Yield, for each cell, the free cell that it copies."""
        if not self.symmetric:
            return iter(range(self.rules.size))
        halves = ([min(at, side - 1 - at) for at in range(side)] for side in self.rules.shape)
        return map(self.free_rules().cell_at, product(*halves))

    def cells(self, number: int) -> Iterator[int]:
        """Yield the cells of the grid with this number."""
        base = self.rules.base
        if self.seed is None:
            last = self.free_cells - 1
            return (number // base ** (last - free) % base for free in self.sources())
        stream = _split_mix(_mix(self.seed), number)
        return (_split_mix(stream, free) * base // _WORD for free in self.sources())

    def text(self, number: int) -> str:
        return self.rules.text_of(list(self.cells(number)))

    def chunk_size(self) -> int:
        """Return a size that keeps the lanes full, yet shares even a short census among workers."""
        cost = (self.rules.size * max(self.rules.base, 10) // 10) ** 2  # of a grid, roughly
        lanes_full = min(2**11, 2**21 // self.rules.size)
        ample = min(2**18, max(1, lanes_full, 2**30 // cost))
        most = min(ample, max(2**28 // cost, -(-self.grids // 8)))
        pairs = -(-self.grids // (2 * most))  # of equal chunks, so that two workers end together
        return self.grids if self.grids <= most else -(-self.grids // (2 * pairs))

    def free_rules(self) -> Rules:
        """Return rules whose shape is that of the free cells."""
        halves = tuple((side + 1) // 2 for side in self.rules.shape)
        return Rules(halves) if self.symmetric else self.rules


class Method(Protocol):
    """A way to carry out a plan in chunks."""

    division: tuple[str, int]  # the number that cuts the chunks, and its name in a store
    chunks: int
    bytes_each: int  # roughly the most that one worker takes

    def tasks(self, division: int, /) -> Iterator[Task]: ...

    def tally(self, task: Task, fields: Any) -> Tally | None:
        """Return the tally with these fields, or None if they cannot be this task's."""


def _split_mix(state: int, index: int) -> int:
    """Return an output of SplitMix64 (Steele, Lea and Flood, 2014), which needs none before it."""
    return _mix((state + (index + 1) * _GOLDEN) % _WORD)


def _mix(word: int) -> int:
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 % _WORD
    word = (word ^ word >> 27) * 0x94D049BB133111EB % _WORD
    return word ^ word >> 31
