"""The piles that `check` tries: a few bricks first, then piles at every extreme of real ones."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from math import ceil

from unriddle._base.dice import Dice
from unriddle._base.limits import Budget
from unriddle._input.text import Text
from unriddle.puzzles._input_kind import InputKind
from unriddle.puzzles.bricks._generate import REAL_FLOOR, REAL_LONGEST, pile
from unriddle.puzzles.bricks._mistakes import mistakes as mistakes
from unriddle.puzzles.bricks._shrink import Box, read, write
from unriddle.puzzles.bricks._solve import BricksAnswer, solve

_MOST_BRICKS, _HIGHEST = 1_499, 375

EXTREMES: Mapping[str, int] = {
    "{} bricks": _MOST_BRICKS,
    "x and y up to {}": REAL_FLOOR - 1,
    "z up to {}": _HIGHEST,
    "a single cube": 1,
    "rods of {} along each axis": REAL_LONGEST,
    "a drop of {}": 181,
    "a settled height of {}": 188,
    "a brick on {} others": 3,
    "a brick under {} others": 4,
    "{} falling at once": 1_249,
    "{} falling in all": 67_468,
}
GIVEN: Sequence[int] = ()
LOOKS_LIKE = r"(?:\d+,\d+,\d+~\d+,\d+,\d+(?:\\n|\W){1,40}){3}"
TRAPS: Sequence[str] = ()
TRICKY: Sequence[str] = ()
TRICKY_SIZES: Sequence[int | None] = (8, 16, 32, 64, 128, 256, None, None)
CONTROLS: Sequence[str] = ()


def measure(boxes: list[Box], answer: BricksAnswer) -> dict[str, int]:
    bricks = list(answer.bricks)
    xs, ys, zs = zip(*(box.spans for box in boxes), strict=True)
    loads = Counter(line for brick in bricks for line in brick.supported_by)
    return {
        "{} bricks": len(boxes),
        "x and y up to {}": min(max(span[-1] for span in spans) for spans in (xs, ys)),
        "z up to {}": max(span[-1] for span in zs),
        "a single cube": any(all(len(span) == 1 for span in box.spans) for box in boxes),
        "rods of {} along each axis": min(max(map(len, spans)) for spans in (xs, ys, zs)),
        "a drop of {}": max(span[0] - brick.z for span, brick in zip(zs, bricks, strict=True)),
        "a settled height of {}": max(brick.z for brick in bricks),
        "a brick on {} others": max(len(brick.supported_by) for brick in bricks),
        "a brick under {} others": max(loads.values(), default=0),
        "{} falling at once": max(brick.falls for brick in bricks),
        "{} falling in all": sum(brick.falls for brick in bricks),
    }


def contrast(boxes: list[Box], named: Sequence[str]) -> Iterable[str]:
    return ()


def _reaching(dice: Dice, extremes: Sequence[str]) -> str:
    """Draw the largest piles until one goes to all these extremes."""
    while True:
        text = pile(dice, _MOST_BRICKS)
        answer = solve(Text(text), Budget())
        boxes = _as_high_as_real(read(text), [brick.z for brick in answer.bricks])
        sizes = measure(boxes, answer)
        if all(sizes[each] >= EXTREMES[each] for each in extremes):
            return write(boxes)


def _as_high_as_real(boxes: list[Box], settled: list[int]) -> list[Box]:
    """Let all bricks fall the same share of their way, which keeps them apart, and lift the top."""
    drops = [box.spans[2][0] - z for box, z in zip(boxes, settled, strict=True)]
    excesses = zip((box.spans[2][-1] - _HIGHEST for box in boxes), drops, strict=True)
    share = max((Fraction(excess, drop) for excess, drop in excesses if excess > 0), default=0)
    boxes = [box.at(box.spans[2][0] - ceil(share * d)) for box, d in zip(boxes, drops, strict=True)]
    top = max(boxes, key=lambda box: box.spans[2][-1])
    return [top.at(_HIGHEST + 1 - len(top.spans[2])) if box is top else box for box in boxes]


_FALLS = ("a drop of {}", "{} falling at once", "{} falling in all")

INPUT_KINDS: Sequence[InputKind] = (
    *(InputKind(partial(pile, count=count, floor=3), small=True) for count in (4, 6, 8, 12, 24)),
    InputKind(partial(pile, count=48, floor=5), small=True),
    InputKind(partial(pile, count=128)),
    InputKind(partial(pile, count=400)),
    InputKind(partial(_reaching, extremes=_FALLS)),
    InputKind(partial(_reaching, extremes=[each for each in EXTREMES if each not in _FALLS])),
)
