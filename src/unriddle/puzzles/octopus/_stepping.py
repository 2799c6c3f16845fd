"""Step grids on the kernel where it fits, and on the plain version elsewhere.

A moment holds the cells with the steps and flashes that led to them. Two moments are equal when
their cells are, so a cycle search over moments keeps those counts at no cost.
"""

from array import array
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from unriddle._native import kernels
from unriddle.puzzles.octopus import _plain
from unriddle.puzzles.octopus._rules import Cells, Rules, kinds, offsets

if TYPE_CHECKING:
    from unriddle.puzzles.octopus import _kernel
else:
    _kernel = kernels.load("unriddle.puzzles.octopus._kernel")

_TYPE_CODES = {1: "B", 2: "H", 8: "Q"}  # by the bytes of a cell
_QUEUE_AND_KIND_BYTES = 5
_PLAIN_CELL_BYTES = 48  # a pointer and a small integer


class Moment(Protocol):
    step: int
    flashes: int
    highest: int  # the largest cell


class Stepper(NamedTuple):
    """Steps grids under one set of rules, for one thread."""

    moment: Callable[[Cells, int], Moment]  # from the cells and their step
    after: Callable[[Any, int], Moment]  # some steps, of which only the last may flash
    next_flash: Callable[[Any], Moment]  # after the next step in which a cell flashes
    cells: Callable[[Any], Cells]
    compiled: bool


class Footprint(NamedTuple):
    state: int  # bytes for each moment
    scratch: int  # bytes for the stepper


def stepper_for(rules: Rules) -> Stepper:
    if _kernel and _cell_bytes(rules):
        return kernel_stepper(rules)
    return plain_stepper(rules)


def footprint(rules: Rules) -> Footprint:
    if _kernel and (width := _cell_bytes(rules)):
        return Footprint(rules.size * width, rules.size * _QUEUE_AND_KIND_BYTES)
    state = rules.size * (_PLAIN_CELL_BYTES + rules.base.bit_length() // 8)
    return Footprint(state, state)


class _PlainMoment:
    def __init__(self, cells: Cells, step: int, flashes: int = 0) -> None:
        self.cells, self.step, self.flashes = tuple(cells), step, flashes
        self.highest = max(cells)

    def __hash__(self) -> int:
        return hash(self.cells)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _PlainMoment) and self.cells == other.cells


def plain_stepper(rules: Rules) -> Stepper:
    def after(moment: Any, steps: int) -> Moment:
        cells = _plain.step(moment.cells, rules, gain=steps)
        return _PlainMoment(cells, moment.step + steps, moment.flashes + cells.count(0))

    return Stepper(
        moment=_PlainMoment,
        after=after,
        next_flash=lambda moment: after(moment, rules.base - moment.highest),
        cells=lambda moment: moment.cells,
        compiled=False,
    )


def kernel_stepper(rules: Rules) -> Stepper:
    width = _cell_bytes(rules)
    table, degree = offset_table(rules)
    stepper = _kernel.Stepper(kinds(rules.shape), table, degree, rules.base, width)

    def pack(cells: Cells) -> bytes:
        return bytes(cells) if width == 1 else array(_TYPE_CODES[width], iter(cells)).tobytes()

    def unpack(moment: Any) -> Cells:
        packed: bytes = moment.packed[: rules.size * width]
        return packed if width == 1 else array(_TYPE_CODES[width], packed)

    return Stepper(
        moment=lambda cells, step: stepper.moment(pack(cells), step),
        after=stepper.after,
        next_flash=stepper.next_flash,
        cells=unpack,
        compiled=True,
    )


def _cell_bytes(rules: Rules) -> int:
    """Return the bytes that hold any energy during a step, or 0 if no machine word does."""
    highest = rules.base + offset_table(rules)[1]
    return next((width for width in _TYPE_CODES if highest < 256**width), 0)


@lru_cache(maxsize=32)
def offset_table(rules: Rules) -> tuple[bytes, int]:
    """Return the offsets as kernels take them, in rows filled with 0, and the length of a row."""
    rows = offsets(rules)
    degree = max(map(len, rows))
    filled = (offset for row in rows for offset in (*row, *[0] * (degree - len(row))))
    return array("i", filled).tobytes(), degree
