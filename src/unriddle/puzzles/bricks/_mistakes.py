"""The answers that well-known mistakes give. Each is worked out apart from the solver."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import product
from math import prod
from operator import or_

from unriddle._base.limits import Budget
from unriddle.puzzles.bricks._shrink import Box

Supports = list[list[int]]  # under each brick, in the order of landing, once for each cube

_MOST_CUBES = 20_000
_FEW = 6  # bricks


def mistakes(
    boxes: list[Box], part: int | None, said: float | str | None, budget: Budget
) -> Iterator[tuple[str, bool]]:
    if sum(prod(s.stop - s.start for s in box.spans) for box in boxes) > _MOST_CUBES:
        return
    upwards = sorted(boxes, key=lambda box: box.spans[2][0])
    supports = _dropped(upwards)
    answers = list((_of_safety if part == 1 else _of_falls)(supports))
    for name, _ in answers:
        yield name, (name, said) in answers
    orders = {
        "dropping the bricks in the order of the file, not from the lowest up": boxes,
        "sorting the bricks by z as text, so that 10 comes before 2": sorted(
            boxes, key=lambda box: str(box.spans[2][0])
        ),
        "sorting the bricks by x, not by z": sorted(boxes, key=lambda b: [s[0] for s in b.spans]),
        "leaving out the last cube of each brick": [_shortened(box) for box in upwards],
        "taking an upright brick to be one cube high": [
            box.moved(2, box.spans[2][:1]) for box in upwards
        ],
    }
    answer = _safe if part == 1 else _falls
    for name, order in orders.items():
        budget.check()
        yield name, said == answer(_dropped(order))
    yield "not letting the bricks fall first", said == answer(_dropped(upwards, falling=False))


def _of_safety(supports: Supports) -> Iterator[tuple[str, int]]:
    count, bearing = len(supports), {each for under in supports for each in under}
    sharing = {each for under in supports if len(set(under)) > 1 for each in under}
    yield "counting the bricks that are not safe to remove", count - _safe(supports)
    yield "counting only the bricks with nothing on them", count - len(bearing)
    yield "forgetting the bricks with nothing on them", _safe(supports) - count + len(bearing)
    yield (
        "counting a support once for each cube that touches, so that one brick seems to be two",
        count - len({under[0] for under in supports if len(under) == 1}),
    )
    yield (
        "calling a brick safe if any brick on it has another support, where all must",
        count - len(bearing - sharing),
    )


def _of_falls(supports: Supports) -> Iterator[tuple[str, int]]:
    total, count = _falls(supports), len(supports)
    carriers: list[int] = []  # for each brick, a bit for each that is anywhere below it
    for under in supports:
        carriers.append(reduce(or_, (carriers[each] | 1 << each for each in under), 0))
    unsafe = sum({1 << under[0] for under in supports if len(set(under)) == 1})
    yield (
        "letting a brick fall when one support falls, though a second support holds",
        sum(each.bit_count() for each in carriers),
    )
    yield (
        "letting everything above an unsafe brick fall, though a second support holds",
        sum((each & unsafe).bit_count() for each in carriers),
    )
    yield "counting the removed brick among those that fall", total + count
    yield "counting the removed brick whenever others fall", total + count - _safe(supports)
    yield (
        "following the chain reaction only through bricks that have a single support",
        _falls([under if len(set(under)) == 1 else [] for under in supports]),
    )
    yield (
        "counting only the bricks directly above, with no chain reaction",
        sum(len(set(under)) == 1 for under in supports),
    )
    if count <= _FEW:  # in a larger pile the answer depends too much on the order of looking
        for order in (1, -1):
            name = "looking at a brick only once, before its other support has fallen"
            yield name, _falls_at_first_look(supports, order)


def _dropped(boxes: Iterable[Box], falling: bool = True) -> Supports:
    tops: dict[tuple[int, int], tuple[int, int]] = {}
    supports = []
    for index, box in enumerate(boxes):
        xs, ys, zs = box.spans
        below = [tops[cell] for cell in product(xs, ys) if cell in tops]
        level = max((top for top, _ in below), default=0) if falling else zs[0] - 1
        supports.append([brick for top, brick in below if top == level])
        tops |= dict.fromkeys(product(xs, ys), (level + len(zs), index))
    return supports


def _shortened(box: Box) -> Box:
    return box._replace(spans=tuple(span[:-1] or span for span in box.spans))


def _safe(supports: Supports) -> int:
    return len(supports) - len({under[0] for under in supports if len(set(under)) == 1})


def _falls(supports: Supports) -> int:
    causes: list[int] = []  # for each brick, a bit for each whose removal brings it down
    for under in supports:
        common = -1 if under else 0
        for each in under:
            common &= causes[each] | 1 << each
        causes.append(common)
    return sum(each.bit_count() for each in causes)


def _falls_at_first_look(supports: Supports, order: int) -> int:
    above = defaultdict(list)
    for index, under in list(enumerate(supports))[::order]:
        for each in set(under):
            above[each].append(index)
    total = 0
    for first in range(len(supports)):
        queue, seen, fallen = [first], set(), {first}
        for upper in (upper for brick in queue for upper in above[brick] if upper not in seen):
            seen.add(upper)
            if fallen.issuperset(supports[upper]):
                fallen.add(upper)
                queue.append(upper)
        total += len(fallen) - 1
    return total
