"""Cut the text of an input whose shape is unknown. A validator says which cuts are fair."""

import re
from collections.abc import Iterator

from unriddle._stress.shrinking import fewer, halvings, replaced, stretches

Rows = list[list[bytes]]  # the words of each line

_WHOLE = re.compile(rb"-?\d{1,1000}")
_COUNTS = 6  # numbers before a cut that may count what it removes


def _fewer_lines(rows: Rows) -> Iterator[Rows]:
    for gap in stretches(len(rows)):  # from the end, since later lines refer to earlier ones
        start, stop = len(rows) - gap.stop, len(rows) - gap.start
        yield from _recounted(rows[:start] + rows[stop:], start, len(gap))


def _fewer_words(rows: Rows) -> Iterator[Rows]:
    for index, row in enumerate(rows):
        alike = [at for at, other in enumerate(rows) if at >= index and len(other) == len(row)]
        for gap in stretches(len(row)):
            for chosen in [{index}, set(alike)][: len(alike)]:  # one row, or a table's columns
                cut = [
                    each[: gap.start] + each[gap.stop :] if at in chosen else each
                    for at, each in enumerate(rows)
                ]
                yield from _recounted(cut, index, len(gap))


def _simpler_words(rows: Rows) -> Iterator[Rows]:
    for index, row in enumerate(rows):
        for at, word in enumerate(row):
            if _WHOLE.fullmatch(word):
                size, sign = abs(int(word)), -1 if word[:1] == b"-" else 1
                sizes = dict.fromkeys([0, 1, *(size - less for less in halvings(size))])
                for other in (each for each in sizes if each < size):
                    yield replaced(rows, index, replaced(row, at, b"%d" % (sign * other)))
                continue
            for kept in fewer(word):
                cut = replaced(rows, index, replaced(row, at, bytes(kept)))
                yield from _recounted(cut, index + 1, len(word) - len(kept))


def _recounted(rows: Rows, before: int, removed: int) -> Iterator[Rows]:
    """Yield the rows as they are, then with a number above row `before` lowered to match a cut."""
    yield rows
    nearby = dict.fromkeys([*range(min(before, 2)), *range(max(0, before - 2), before)])
    counts = [
        (index, at, int(word))
        for index in nearby
        for at, word in enumerate(rows[index][:3] if index < len(rows) else ())
        if _WHOLE.fullmatch(word) and int(word) >= removed
    ]
    for index, at, count in counts[:_COUNTS]:
        yield replaced(rows, index, replaced(rows[index], at, b"%d" % (count - removed)))


PASSES = (_fewer_lines, _fewer_words, _simpler_words)
