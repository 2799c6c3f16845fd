"""A settled pile: the route to it, and the questions that it answers."""

from array import array
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, overload

from unriddle._base.errors import InputError
from unriddle._base.limits import Budget
from unriddle._input.text import Source, Text, as_text
from unriddle._native import kernels
from unriddle.puzzles.bricks import _plain, _settling
from unriddle.puzzles.bricks._parse import body, each_brick, parse, record_on

if TYPE_CHECKING:
    from unriddle.puzzles.bricks import _kernel, _reading_kernel
else:
    _reading_kernel = kernels.load("unriddle.puzzles.bricks._reading_kernel")

_KERNEL_COORDINATES = 10**18
_BYTES_PER_BRICK = 260  # the kernel's most: a box, a node, two regions and the sort's keys
_PLAIN_BYTES_PER_BRICK = 4_000
_BYTES_PER_CONTACT = 12  # a list that doubles as it grows, and its copy


class SettledBrick(NamedTuple):
    line: int
    z: int  # its bottom, at rest
    supported_by: list[int]  # the lines of the bricks that it rests on; none on the ground
    falls: int  # how many others would fall if it alone were removed


class Pile(Sequence[SettledBrick]):
    """The bricks at rest, in input order. Make one with `settle`; the constructor is private."""

    def __init__(self, lines: Sequence[int], columns: _plain.Columns) -> None:
        self._lines = lines
        self._columns = columns

    def __len__(self) -> int:
        return len(self._lines)

    @overload
    def __getitem__(self, index: int) -> SettledBrick: ...
    @overload
    def __getitem__(self, index: slice) -> list[SettledBrick]: ...
    def __getitem__(self, index: int | slice) -> SettledBrick | list[SettledBrick]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        lines, columns = self._lines, self._columns
        supported_by = sorted([lines[support] for support in self._supports(index)])
        return SettledBrick(lines[index], columns.z[index], supported_by, columns.falls[index])

    def __iter__(self) -> Iterator[SettledBrick]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return f"<pile of {len(self):,} bricks>"

    def __reduce__(self) -> tuple[type["Pile"], tuple[Sequence[int], _plain.Columns]]:
        """The kernel's columns are memory views, which can be neither pickled nor copied."""
        return Pile, (self._lines, _plain.Columns(*map(list, self._columns)))

    def falling(self, *removed: int) -> list[int]:
        r"""Return the lines of the other bricks that fall if those on these lines are removed.

        They come lowest first. Takes time linear in the bricks and their contacts.

        >>> pile = settle("0,0,1~0,0,1\n2,0,1~2,0,1\n0,0,2~2,0,2\n1,0,3~1,0,3")
        >>> pile.falling(1), pile.falling(3), pile.falling(1, 2)
        ([], [4], [3, 4])
        """
        for line in removed:
            if line not in self._lines:
                raise InputError(f"there is no brick on line {line!r}")
        gone = {self._lines.index(line) for line in removed}
        fallen = []
        for index in self._lowest_first:
            supports = self._supports(index)
            if supports and index not in gone and gone.issuperset(supports):
                gone.add(index)
                fallen.append(self._lines[index])
        return fallen

    @cached_property
    def _lowest_first(self) -> list[int]:
        return sorted(range(len(self)), key=self._columns.z.__getitem__)

    def _supports(self, index: int) -> Sequence[int]:
        columns = self._columns
        return columns.supports[columns.supports_from[index] : columns.supports_to[index]]


def settle(text: Source) -> Pile:
    r"""Return the pile that the bricks of an input fall into, or raise InputError.

    >>> list(settle("0,0,9~0,0,9\n0,0,4~3,0,4"))[0]
    SettledBrick(line=1, z=2, supported_by=[2], falls=0)
    """
    return Fall(as_text(text), Budget()).pile()


class Fall:
    """Settles one input, on the kernel if its numbers fit, and otherwise plainly."""

    def __init__(self, text: Text, budget: Budget) -> None:
        self._text, self._budget = text, budget
        self._lines: Sequence[int] = ()

    def totals(self) -> tuple[int, int]:
        """Return both parts. The kernel does not keep the contacts, which may be very many."""
        if settling := self._on_kernel(keep_supports=False):
            return settling.totals()
        counts = self._plainly().falls
        return counts.count(0), sum(counts)

    def pile(self) -> Pile:
        settling = self._on_kernel(keep_supports=True)
        columns = _plain.Columns(*settling.columns()) if settling else self._plainly()
        return Pile(self._lines, columns)

    def _on_kernel(self, keep_supports: bool) -> "_kernel.Settling | None":
        if not (_settling.COMPILED and _reading_kernel):
            return None
        packed = (
            self._read_on_kernel(self._text.as_bytes(), 1)
            or self._read_on_kernel((records := body(self._text)).as_bytes(), records.first_line)
            or self._read_tolerantly()
        )
        if not packed:
            return None
        settling = _settling.settle_packed(packed, keep_supports, self._tick)
        if overlap := settling.overlap():
            raise self._overlap_error(*overlap)
        return settling

    def _read_on_kernel(self, data: bytes, first_line: int) -> bytearray | None:
        self._require_memory(_reading_kernel.occurrences(data, ord("~")), _BYTES_PER_BRICK)
        if packed := _reading_kernel.read(data, self._tick):
            self._lines = range(first_line, first_line + len(packed) // 48)
        return packed

    def _read_tolerantly(self) -> bytearray | None:
        packed, lines = array("q"), array("I")
        for line, x1, y1, z1, x2, y2, z2 in each_brick(self._text):
            if max(-x1, -y1, x2, y2, z2) >= _KERNEL_COORDINATES:
                return None
            packed.extend((x1, y1, x2, y2, z1, z2))
            lines.append(line)
            if not len(lines) % 10_000:
                self._require_memory(len(lines), _BYTES_PER_BRICK)
        self._lines = lines
        return bytearray(packed)

    def _plainly(self) -> _plain.Columns:
        bricks = parse(self._text)
        self._lines = [brick.line for brick in bricks]
        self._require_memory(len(bricks), _PLAIN_BYTES_PER_BRICK)
        try:
            return _plain.settle(bricks, self._tick)
        except _plain.Overlap as overlap:
            raise self._overlap_error(*overlap.args) from None

    def _require_memory(self, bricks: int, each: int) -> None:
        self._budget.require_memory(bricks * each, f"{bricks:,} bricks")

    def _tick(self, done: int, contacts: int = 0) -> None:
        self._budget.tick("settling", done, len(self._lines) or None, "bricks")
        self._budget.require_memory(contacts * _BYTES_PER_CONTACT, "listing the contacts")

    def _overlap_error(self, *places: int) -> InputError:
        earlier, later = sorted(self._lines[place] for place in places)
        problem = f"the brick overlaps the one on line {earlier}; expected no two to share a cube"
        line = record_on(self._text, later)
        if line.text == record_on(self._text, earlier).text:
            problem += ". The two are the same; was the input pasted twice?"
        return line.error(problem)
