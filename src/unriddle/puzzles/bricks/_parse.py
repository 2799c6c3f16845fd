"""Read bricks: `1,0,1~1,2,1`."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from unriddle._input.numbers import numbers
from unriddle._input.reading import BLOCK, Body, Line, records
from unriddle._input.text import Source, Text, as_text

_EXPECTED = "a brick's two ends, such as 1,0,1~1,2,1"
_ONE_END = f"no '~' and a second end; was it cut short? Expected {_EXPECTED}"
# `A: ` before a brick or, as in the puzzle's own text, `<- A` after it. No label hides a brick.
_LABELS = r"^[A-Za-z][\w ]{0,40}: ?|(<-|\s#)(?!.{0,200}\d,-?\d+,-?\d)[^~]{0,200}$"
# Two ends that keep their commas, with something else than `~` between them.
_END = r"[(\[]? *(-?\d+ *, *-?\d+ *, *-?\d+) *[)\]]?"
_OTHERWISE = rf"[(\[]?{_END}(?:\s+|\s?[;|]\s?| - | to |(?<=[)\]]),\s?){_END}[)\]]?[,; ]*"
_BRICK_BYTES = 240
_USUAL = re.compile("~".join([" ?" + ", ?".join(["(-?[0-9]{1,18})"] * 3) + " ?"] * 2))


class Brick(NamedTuple):
    """A box of whole cubes, from its least corner to its greatest, both included."""

    line: int
    x1: int
    y1: int
    z1: int
    x2: int
    y2: int
    z2: int


def parse(text: Source) -> list[Brick]:
    """Return the bricks of an input, or raise InputError. Only settling them finds overlaps.

    >>> parse("1,2,1~1,0,1   <- A")
    [Brick(line=1, x1=1, y1=0, z1=1, x2=1, y2=2, z2=1)]
    """
    text, bricks = as_text(text), []
    for brick in each_brick(text):
        bricks.append(brick)
        if not len(bricks) % 10_000:
            text.budget.hold(len(bricks) * _BRICK_BYTES, f"the bricks as far as line {brick.line}")
    return bricks


def body(text: Text) -> Body:
    return Body(text, _holds_data)


def each_brick(text: Text) -> Iterator[Brick]:
    lines = records(text, _holds_data)
    first = list(islice(lines, 2))
    if len(first) == 1 and re.fullmatch(r"\d+,[\d, ]+", first[0].text):  # as in memory's input
        raise first[0].error(_ONE_END)
    for line in chain(first, lines):
        usual = _USUAL.fullmatch(line.text)
        x1, y1, z1, x2, y2, z2 = map(int, usual.groups()) if usual else _ends(line)
        if x1 > x2:
            x1, x2 = x2, x1
        if y1 > y2:
            y1, y2 = y2, y1
        if z1 > z2:
            z1, z2 = z2, z1
        if z1 < 1:
            raise line.error("the brick is in or below the ground; expected z of 1 or more")
        yield Brick(line.number, x1, y1, z1, x2, y2, z2)


def record_on(text: Text, number: int) -> Line:
    return next(line for line in records(text, _holds_data) if line.number == number)


def _holds_data(text: str) -> object:
    return re.search(r"\d *~|~ *-?\d+ *[,; ]|\d([,;\s]+-?\d+){3}|\w[,;]-?\d+[,;]-?\d", text)


def _ends(line: Line) -> list[int]:
    short = len(line.text) < BLOCK  # the patterns are slow, and no brick is so long
    text = re.sub(_LABELS, "", line.text) if short else line.text
    text = text.replace('"', " ").replace("->", "~")
    if short and "~" not in text and (apart := re.fullmatch(_OTHERWISE, " ".join(text.split()))):
        text = "~".join(apart.groups())
    if "~" not in text:
        listed = numbers(line, _EXPECTED, text, signed=True)
        if len(listed) != 6:
            raise line.error(_ONE_END)
        return listed
    if text.count("~") > 1:
        raise line.error(f"more than one '~'; was a line end lost? Expected {_EXPECTED}")
    ends = [numbers(line, _EXPECTED, end.strip(" \t,;"), signed=True) for end in text.split("~")]
    for end in ends:
        if len(end) != 3:
            hint = "; was it cut short? Expected" if len(end) < 3 else "; expected"
            raise line.error(f"an end needs x, y and z but has {len(end)}{hint} {_EXPECTED}")
    return ends[0] + ends[1]
