"""Simpler piles for `check`. The bricks keep their order and the way round that they were written.

Leaving bricks out is not enough: two towers must be of one height to share a load, so neither
can lose a brick. Cutting a slice out of the whole pile shortens both at once.
"""

import re
from collections.abc import Iterator
from itertools import accumulate, combinations, pairwise
from typing import NamedTuple

from unriddle._input.text import Source, as_text
from unriddle._show.pages import counted
from unriddle._stress.shrinking import fewer, replaced, stretches, those_true
from unriddle.puzzles.bricks._generate import REAL_FLOOR, REAL_LONGEST, format_brick
from unriddle.puzzles.bricks._parse import parse
from unriddle.puzzles.bricks._pile import settle
from unriddle.puzzles.bricks._solve import BricksAnswer

SIMPLEST = "0,0,1~1,0,1\n0,0,2~1,0,2\n0,0,3~1,0,3\n"

_FEW = 14  # bricks whose pairs are worth trying
_TOWERS = [([1], [1]), ([2], [1, 1]), ([1, 1], [2]), ([3], [1, 1, 1]), ([1, 1, 1], [3])]
_Z = 2


class Box(NamedTuple):
    spans: tuple[range, ...]  # of x, y and z
    backwards: bool  # written from its far end

    def moved(self, axis: int, span: range) -> "Box":
        return self._replace(spans=tuple(replaced(self.spans, axis, span)))

    def at(self, z: int) -> "Box":
        return self.moved(_Z, range(z, z + _length(self.spans[_Z])))


def read(text: Source) -> list[Box]:
    text = as_text(text)
    lines, boxes = text.plain().split("\n"), []
    for line, *ends in parse(text):
        spans = tuple(range(low, high + 1) for low, high in zip(ends[:3], ends[3:], strict=True))
        written = re.findall(r"-?[0-9]+", lines[line - 1])[:3]
        boxes.append(Box(spans, list(map(int, written)) == ends[3:] != ends[:3]))
    return boxes


def write(boxes: list[Box]) -> str:
    lines = []
    for spans, backwards in boxes:
        ends = [span[0] for span in spans], [span[-1] for span in spans]
        lines.append(format_brick(ends[::-1] if backwards else ends))
    return "".join(lines)


def describe(boxes: list[Box]) -> str:
    return counted(len(boxes), "brick")


def edge_cases(boxes: list[Box]) -> set[str]:
    sides = [sorted(map(_length, box.spans)) for box in boxes]
    floor = [span for box in boxes for span in box.spans[:_Z]]
    return those_true(
        {
            "a brick written from its far end": any(box.backwards for box in boxes),
            "a brick that is not a rod": any(middle > 1 for _, middle, _ in sides),
            "a brick longer than real ones": any(each[-1] > REAL_LONGEST for each in sides),
            "an x or y outside 0 to 9": any(s[0] < 0 or s[-1] >= REAL_FLOOR for s in floor),
            "no brick on the ground": all(box.spans[_Z][0] > 1 for box in boxes),
        }
    )


def _fewer_by_height(boxes: list[Box]) -> Iterator[list[Box]]:
    upwards = sorted(range(len(boxes)), key=lambda index: boxes[index].spans[_Z][0])
    for kept in fewer(upwards[::-1]):  # the top goes first, since nothing below depends on it
        yield _grounded([boxes[index] for index in sorted(kept)])


def _lower(boxes: list[Box]) -> Iterator[list[Box]]:
    """Yield the pile settled, then with slices cut out of it, settled or not."""
    settled = [box.at(record.z) for box, record in zip(boxes, settle(write(boxes)), strict=True)]
    yield settled
    yield from _sliced(boxes, _Z)
    yield from (pile for pile in _sliced(settled, _Z) if len(pile) < len(boxes))


def _narrower(boxes: list[Box]) -> Iterator[list[Box]]:
    yield from _sliced(boxes, 0)
    yield from _sliced(boxes, 1)


def _sliced(boxes: list[Box], axis: int) -> Iterator[list[Box]]:
    """Yield the pile with a slab across an axis cut out, and the rest closed up."""
    least = min(int(axis == _Z), *(box.spans[axis][0] for box in boxes))
    extent = max(box.spans[axis].stop for box in boxes) - least
    # In a vast, nearly empty space only the widest slabs are worth trying.
    for slab, _ in zip(stretches(extent), range(50 * len(boxes)), strict=False):
        start, width = least + slab.start, _length(slab)
        pile = []
        for box in boxes:
            span = box.spans[axis]
            low, high = (at - min(max(at - start, 0), width) for at in (span.start, span.stop))
            if low < high:
                pile.append(box.moved(axis, range(low, high)))
        if pile:
            yield _grounded(pile)


def _fewer_by_twos(boxes: list[Box]) -> Iterator[list[Box]]:
    if 2 < len(boxes) <= _FEW:
        for kept in combinations(boxes, len(boxes) - 2):
            yield _grounded(list(kept))


def _merged(boxes: list[Box]) -> Iterator[list[Box]]:
    """Yield the pile with one brick gone and a neighbour stretched or slid to do its job."""
    if not 2 < len(boxes) <= _FEW:
        return
    for gone, lost in enumerate(boxes):
        rest = boxes[:gone] + boxes[gone + 1 :]
        for index, box in enumerate(rest):
            if _stacked(box, lost):
                yield _grounded(replaced(rest, index, lost.at(box.spans[_Z][0])))
                for axis, (own, its) in enumerate(zip(box.spans, lost.spans, strict=True)):
                    both = range(min(own.start, its.start), max(own.stop, its.stop))
                    yield _grounded(replaced(rest, index, box.moved(axis, both)))


def _arches(boxes: list[Box]) -> Iterator[list[Box]]:
    """Yield two straight towers between a base and a lintel, in place of any that wind."""
    if len(boxes) > _FEW:
        return
    for heights in _TOWERS:
        top = 2 + sum(heights[0])
        pile = [Box((range(2), range(1), range(z, z + 1)), False) for z in (1, top)]
        for x, tower in enumerate(heights):
            for levels in pairwise(accumulate(tower, initial=2)):
                pile.insert(-1, Box((range(x, x + 1), range(1), range(*levels)), False))
        if len(pile) < len(boxes):
            yield from (pile, pile[::-1])


def _stacked(one: Box, other: Box) -> bool:
    pairs = zip(one.spans[:_Z], other.spans[:_Z], strict=True)
    return all(a.start < b.stop and b.start < a.stop for a, b in pairs)


def _grounded(boxes: list[Box]) -> list[Box]:
    drop = min(box.spans[_Z][0] for box in boxes) - 1
    return [box.at(box.spans[_Z][0] - drop) for box in boxes] if drop else boxes


def _length(span: range) -> int:
    return span.stop - span.start  # `len` stops at 2**63


PASSES = (_fewer_by_height, _lower, _fewer_by_twos, _merged, _arches, _narrower)


def witness(boxes: list[Box], answer: BricksAnswer) -> Iterator[str]:
    numbers = {brick.line: number for number, brick in enumerate(answer.bricks, 1)}
    for number, brick in enumerate(answer.bricks, 1):
        under = " and ".join(f"brick {numbers[line]}" for line in brick.supported_by)
        yield (
            f"brick {number} settles at z = {brick.z} on {under or 'the ground'}; "
            f"without it, {brick.falls or 'none'} would fall"
        )
