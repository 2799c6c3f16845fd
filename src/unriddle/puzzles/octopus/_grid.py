"""The automaton for library users: an unchanging grid that knows its rules."""

import operator
from collections.abc import Iterable, Iterator, Mapping, Set, Sized
from itertools import chain
from math import prod
from typing import Any

from unriddle._base.errors import InputError, printable
from unriddle._base.options import check_options, open_ended_budget
from unriddle._input.text import Source, as_text
from unriddle.engines.cycles import Cycle
from unriddle.puzzles.octopus import _plain
from unriddle.puzzles.octopus._history import History
from unriddle.puzzles.octopus._options import MAX_DIMENSIONS, RULE_OPTIONS, STEPS, USUAL_BASE
from unriddle.puzzles.octopus._parse import read
from unriddle.puzzles.octopus._rules import Cells, Position, Rules, require_few_enough
from unriddle.puzzles.octopus._stepping import stepper_for


class Grid:
    """A state of the automaton, with its rules. Grids never change, and can be hashed.

    `cells` are nested lists or a NumPy array, in one to four dimensions, of whole numbers below
    the base. With `shape`, they are taken in row-major order. Raises InputError for anything else.

    >>> grid = Grid([[1, 9, 2], [7, 8, 3]])
    >>> print(grid.step())
    505
    006
    >>> grid.step().flashes, grid.cycle()
    (3, Cycle(transient=56, period=10))
    """

    __slots__ = ("_cells", "_rules")

    def __init__(
        self,
        cells: Iterable[Any],
        *,
        shape: Iterable[int] | str | None = None,
        base: int = USUAL_BASE,
        torus: bool = False,
        neighbours: str = "moore",
    ) -> None:
        given = {"shape": shape, "base": base, "torus": torus, "neighbours": neighbours}
        levels, nesting = _flattened(cells)
        rules = Rules(nesting)._replace(**check_options("octopus", RULE_OPTIONS, given))
        if rules.size != len(levels):
            raise InputError(f"there are {len(levels):,} cells, but the shape needs {rules.size:,}")
        for level in (min(levels), max(levels)):
            if not 0 <= level < rules.base:
                raise InputError(f"a cell holds {level}; expected 0 to {rules.base - 1}")
        self._hold(levels, rules)

    @classmethod
    def _of(cls, cells: Cells, rules: Rules) -> "Grid":
        """Return the grid with cells and rules that are already checked."""
        grid = cls.__new__(cls)
        grid._hold(cells, rules)
        return grid

    def _hold(self, cells: Cells, rules: Rules) -> None:
        self._rules = rules
        self._cells: Cells = tuple(cells) if rules.base > 256 else _as_bytes(cells)

    @property
    def shape(self) -> tuple[int, ...]:
        """The length of each side."""
        return self._rules.shape

    @property
    def base(self) -> int:
        """The energy at which a cell flashes."""
        return self._rules.base

    @property
    def torus(self) -> bool:
        """Whether opposite edges join."""
        return self._rules.torus

    @property
    def neighbours(self) -> str:
        """`moore`, or `von-neumann` if diagonal cells are not neighbours."""
        return self._rules.neighbours

    @property
    def cells(self) -> tuple[int, ...]:
        """The cells in row-major order."""
        return tuple(self._cells)

    @property
    def flashes(self) -> int:
        """How many cells are 0. After a step, those are the cells that flashed in it."""
        return self._cells.count(0)

    def step(self, steps: int = 1, *, time_limit: float | None = None) -> "Grid":
        """Return the grid some steps later: any number, since whole cycles are skipped.

        Raises LimitError after `time_limit` seconds (by default 60; 0 lifts the limit).

        >>> print(Grid([[1, 9, 2], [7, 8, 3]]).step(10**18))
        444
        444
        """
        return self._of(self._history(time_limit).cells_after(STEPS.check(steps)), self._rules)

    def states(self) -> Iterator["Grid"]:
        """Yield this grid, and then the grid after each step, for ever.

        >>> from itertools import islice
        >>> [str(state) for state in islice(Grid([8, 3]).states(), 4)]
        ['83', '94', '06', '17']
        """
        yield self
        stepper = stepper_for(self._rules)
        moment = stepper.moment(self._cells, 0)
        while True:
            moment = stepper.after(moment, 1)
            yield self._of(stepper.cells(moment), self._rules)

    def waves(self) -> list[list[Position]]:
        """Return the cells that flash in the next step: each wave is set off by those before.

        >>> Grid([[1, 9, 2], [7, 8, 3]]).waves()
        [[(0, 1)], [(1, 1)], [(1, 0)]]
        """
        waves = _plain.waves([level + 1 for level in self._cells], self._rules)
        return [list(map(self._rules.position_of, sorted(wave))) for wave in waves]

    def cycle(self, *, time_limit: float | None = None) -> Cycle:
        """Return the exact transient and period. `time_limit` is as for `step`."""
        return self._history(time_limit).fate().cycle

    def cell_periods(self, *, time_limit: float | None = None) -> tuple[int, ...]:
        """Return the period of each cell's own flashes on the cycle, in row-major order.

        The grid's period is their least common multiple. `time_limit` is as for `step`.

        >>> Grid([[0, 0, 2], [5, 5, 8]]).cell_periods()
        (7, 6, 7, 7, 6, 7)
        """
        return tuple(self._history(time_limit).cell_periods())

    def tolist(self) -> list[Any]:
        """Return the cells as nested lists."""
        nested: list[Any] = list(self._cells)
        for side in reversed(self.shape[1:]):
            nested = [nested[start : start + side] for start in range(0, len(nested), side)]
        return nested

    def _history(self, time_limit: float | None) -> History:
        budget = open_ended_budget(time_limit)
        return History(self._cells, self._rules, budget, lambda step: budget.check())

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        import numpy

        return numpy.array(self.cells, dtype).reshape(self.shape)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Grid):
            return NotImplemented
        return (self._cells, self._rules) == (other._cells, other._rules)

    def __hash__(self) -> int:
        return hash((self._cells, self._rules))

    def __str__(self) -> str:
        """Return text that `parse` reads back, given the rules. A blank line parts the layers."""
        return self._rules.text_of(self._cells)

    def __repr__(self) -> str:
        rules = self._rules._asdict().items() - Rules(self.shape)._asdict().items()
        unusual = "".join(f", {name}={value!r}" for name, value in sorted(rules))
        return f"Grid({self.tolist()}{unusual})"


def parse(text: Source, **rules: Any) -> Grid:
    r"""Return the grid of an input, or raise InputError. The keywords are those of `Grid`.

    >>> parse("192\n783", torus=True)
    Grid([[1, 9, 2], [7, 8, 3]], torus=True)
    """
    return Grid._of(*read(as_text(text), **check_options("octopus", RULE_OPTIONS, rules)))


def _as_bytes(cells: Cells) -> bytes:
    # Without `iter`, an array would give its raw memory.
    return cells if isinstance(cells, bytes) else bytes(iter(cells))


def _flattened(cells: Any) -> tuple[list[int], tuple[int, ...]]:
    """Return the numbers in nested sequences, and their shape."""
    if isinstance(cells, str | bytes):
        raise InputError("expected nested lists or an array; `parse` reads text")
    if isinstance(cells, Iterator):
        cells = list(cells)
    level: list[Any] = [cells.tolist() if hasattr(cells, "tolist") else cells]
    shape: list[int] = []
    while level and len(shape) <= MAX_DIMENSIONS and _is_list(level[0]):
        shape.append(len(level[0]))
        if any(not _is_list(each) or len(each) != shape[-1] for each in level):
            raise InputError(f"the lists are ragged; expected each to have {shape[-1]} items")
        require_few_enough(prod(shape))
        level = list(chain.from_iterable(level))
    if not level or not 1 <= len(shape) <= MAX_DIMENSIONS:
        raise InputError(f"expected at least one cell, in 1 to {MAX_DIMENSIONS} dimensions")
    return [each if type(each) is int else _whole(each) for each in level], tuple(shape)


def _is_list(item: object) -> bool:
    return isinstance(item, Sized) and not isinstance(item, str | bytes | Set | Mapping)


def _whole(cell: Any) -> int:
    try:
        return int(cell) if isinstance(cell, float) and cell.is_integer() else operator.index(cell)
    except TypeError:
        shown = printable(repr(cell), 20)
        raise InputError(f"a cell holds {shown}; expected a whole number") from None
