"""Sort a cycle's cells by their own periods, for `explain` and `draw`."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from unriddle.puzzles.octopus._rules import Position, Rules, kinds, offsets


class Regions(NamedTuple):
    """The cells that have one period."""

    period: int
    cells: int
    patches: int | None  # connected ones; the background's are not counted
    first: Position


def regions(rules: Rules, periods: Sequence[int]) -> list[Regions]:
    """Return the background, which has the commonest period, and then the others, shortest first.

    >>> regions(Rules((7,)), [6, 18, 18, 6, 6, 18, 6])[1]
    Regions(period=18, cells=3, patches=2, first=(1,))
    """
    cells = Counter(periods)
    background = max(sorted(cells), key=cells.__getitem__)
    kind_of, around = kinds(rules.shape), offsets(rules)
    patches, first = Counter[int](), {background: periods.index(background)}
    seen = bytearray(rules.size)
    for start, period in enumerate(periods):
        if period == background or seen[start]:
            continue
        first.setdefault(period, start)
        patches[period] += 1
        seen[start], waiting = True, [start]
        while waiting:
            cell = waiting.pop()
            for offset in around[kind_of[cell]]:
                if periods[cell + offset] == period and not seen[cell + offset]:
                    seen[cell + offset] = True
                    waiting.append(cell + offset)
    return [
        Regions(period, cells[period], patches.get(period), rules.position_of(first[period]))
        for period in (background, *sorted(patches))
    ]
