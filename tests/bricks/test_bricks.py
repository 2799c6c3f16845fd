import random
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import PUBLISHED, each_build

import unriddle
from unriddle.puzzles.bricks import _settling, parse, settle

ON_EACH_ROUTE = pytest.mark.parametrize("route", ["kernel", "tree", "plain"], indirect=True)


@pytest.fixture(scope="class")  # ends with each test, yet Hypothesis allows it
def route(request):
    with pytest.MonkeyPatch.context() as patch:
        if request.param == "plain":
            patch.setattr(_settling, "COMPILED", False)
        elif request.param == "tree":  # which small piles would never reach
            patch.setattr(_settling, "FLOORS", _settling.FLOORS[-1:])
        yield


def cubes(box):
    x1, y1, z1, x2, y2, z2 = box
    return set(product(range(x1, x2 + 1), range(y1, y2 + 1), range(z1, z2 + 1)))


def drop(shapes):
    """Let sets of cubes sink one level at a time, until none can."""
    shapes = dict(shapes)
    filled = set().union(*shapes.values())
    moved = True
    while moved:
        moved = False
        for line, shape in shapes.items():
            lower = {(x, y, z - 1) for x, y, z in shape}
            if all(z > 0 for _, _, z in lower) and not (lower - shape) & filled:
                filled = (filled - shape) | lower
                shapes[line], moved = lower, True
    return shapes


def falling(rested, *removed):
    after = drop({line: shape for line, shape in rested.items() if line not in removed})
    return {line for line in after if after[line] != rested[line]}


def brute_force(boxes):
    rested = drop({line: cubes(box) for line, box in enumerate(boxes, 1)})
    records = []
    for line, shape in rested.items():
        under = {(x, y, z - 1) for x, y, z in shape} - shape
        supports = [other for other in rested if rested[other] & under]
        records.append((line, min(z for *_, z in shape), supports, len(falling(rested, line))))
    return rested, records


def spelled(boxes):
    return "".join("{},{},{}~{},{},{}\n".format(*box) for box in boxes)


def apart(boxes):
    filled, kept = set(), []
    for box in boxes:
        if not cubes(box) & filled:
            filled |= cubes(box)
            kept.append(box)
    return kept


def random_boxes(seed, count, side, rods=False, longest=4):
    rng = random.Random(seed)
    boxes = []
    for _ in range(count):
        corner = [rng.randrange(side), rng.randrange(side), rng.randint(1, 2 + count // 2)]
        long_axis = rng.randrange(3)
        far = [
            n + rng.randrange(longest) * (not rods or i == long_axis) for i, n in enumerate(corner)
        ]
        boxes.append((*corner, min(far[0], side - 1), min(far[1], side - 1), far[2]))
    return boxes


SEEDS = st.integers(0, 2**32)
PILES = st.builds(random_boxes, SEEDS, st.integers(1, 25), st.integers(1, 6), st.booleans())


def totals(records):
    falls = [record[3] for record in records]
    return falls.count(0), sum(falls)


def test_published_example():
    answer = unriddle.solve("bricks", PUBLISHED["bricks"])
    assert (answer.part1, answer.part2) == (5, 7)
    assert answer.bricks[5] == (6, 4, [4, 5], 1)
    assert answer.bricks[-2:] == list(answer.bricks)[5:]


@ON_EACH_ROUTE
@given(PILES.map(apart), st.data())
def test_matches_sinking_cubes(route, boxes, data):
    rested, records = brute_force(boxes)
    answer = unriddle.solve("bricks", spelled(boxes))
    assert list(answer.bricks) == records
    assert (answer.part1, answer.part2) == totals(records)
    removed = data.draw(st.sets(st.sampled_from(list(rested)), max_size=3))
    assert set(answer.bricks.falling(*removed)) == falling(rested, *removed)


@ON_EACH_ROUTE
@given(
    st.builds(random_boxes, SEEDS, st.integers(1, 200), st.integers(1, 12)).map(apart),
    st.sampled_from([1000, 10**12, 7 * 10**16, 10**30]),
)
def test_stretching_and_mirroring_change_nothing(route, boxes, scale):
    stretched = [
        (-x1 * scale, y2 * scale - 9, z2 * scale, 1 - (x2 + 1) * scale, (y1 - 1) * scale - 8, z)
        for x1, y1, z1, x2, y2, z2 in boxes
        for z in [(z1 - 1) * scale + 1]
    ]
    expected = [brick._replace(z=(brick.z - 1) * scale + 1) for brick in settle(spelled(boxes))]
    assert list(settle(spelled(stretched))) == expected


@each_build("unriddle.puzzles.bricks._quick_kernel")
@given(SEEDS, st.integers(1, 1500), st.integers(1, 10), st.sampled_from([4, 10]), st.booleans())
def test_quick_kernel_answers_rods(kernel, seed, count, side, longest, last_newline):
    text = spelled(apart(random_boxes(seed, count, side, rods=True, longest=longest)))
    data = text.encode() if last_newline else text.strip().encode()
    assert kernel.solve(data) == totals(settle(text))


@each_build("unriddle.puzzles.bricks._quick_kernel")
def test_quick_kernel_is_right_or_declines_after_any_one_byte_changes(kernel):
    data = b"0,3,9~9,3,9\n4,0,10~4,8,10\n4,5,11~4,5,101\n1,5,120~7,5,120\n6,3,1~6,3,2\n"
    answered = 0
    for place, byte in product(range(len(data)), b"\0\n\r +,-/0159:N~\xb0\xfe\xff"):
        changed = data[:place] + bytes([byte]) + data[place + 1 :]
        if found := kernel.solve(changed):
            assert found == totals(settle(changed)), changed
            answered += 1
    assert answered > len(data)


@ON_EACH_ROUTE
@given(PILES, st.sampled_from([1, 10**9]))
def test_overlaps_are_found_and_named(route, boxes, gap):
    text = spelled([*boxes, (-gap, 0, 1, -gap, 0, 1)] if gap > 1 else boxes)
    if apart(boxes) == boxes:
        assert unriddle.solve("bricks", text).part1 > 0
        return
    with pytest.raises(unriddle.InputError, match="overlaps") as caught:
        unriddle.solve("bricks", text)
    other = int(str(caught.value).split("on line ")[1].split(";")[0])
    assert other < caught.value.line
    assert cubes(boxes[other - 1]) & cubes(boxes[caught.value.line - 1])


@pytest.mark.parametrize("levels", [3, 300, 10_000])
def test_towers_joined_by_bridges(levels):
    boxes = []
    for z in range(1, 3 * levels, 3):
        boxes += [(0, 0, z, 0, 1, z), (2, 0, z, 2, 1, z), (0, 1, z + 1, 2, 1, z + 1)]
        boxes += [(0, 0, z + 1, 0, 0, z + 2), (2, 0, z + 1, 2, 0, z + 2)]
    if levels == 3:
        assert list(settle(spelled(boxes))) == brute_force(boxes)[1]
    # Each tower is a chain of 2 * levels bricks, and a bridge rests on both.
    answer = unriddle.solve("bricks", spelled(boxes))
    assert (answer.part1, answer.part2) == (levels + 2, 2 * levels * (2 * levels - 1))


@pytest.mark.parametrize("crowded", [False, True])
def test_a_wide_floor_gives_what_the_tree_gives(crowded, monkeypatch):
    """Two far bricks crowd the others into one bucket, so the grid gives up part of the way."""
    rng = random.Random(1)
    boxes = [(0, 0, 1, 0, 0, 1), (10**15, 10**15, 1, 10**15, 10**15, 1)] if crowded else []
    for z in rng.sample(range(2, 12_000), 11_000):
        x, y = rng.randrange(10**9), rng.randrange(10**9)
        boxes.append((x, y, z, x + rng.randrange(2 * 10**7), y + rng.randrange(2 * 10**7), z))
    tree, reached = _settling.FLOORS[-1], []
    watched = (*_settling.FLOORS[:-1], lambda *given: reached.append(True) or tree(*given))
    monkeypatch.setattr(_settling, "FLOORS", watched)
    pile = list(settle(spelled(boxes)))
    assert bool(reached) == crowded
    monkeypatch.setattr(_settling, "FLOORS", [tree])
    assert pile == list(settle(spelled(boxes)))


def test_a_total_past_32_bits():
    count = 100_000
    answer = unriddle.solve("bricks", spelled((0, 0, z, 0, 0, z) for z in range(1, count + 1)))
    assert (answer.part1, answer.part2) == (1, count * (count - 1) // 2)


def test_lines_count_blank_lines_and_titles():
    assert [brick.line for brick in parse("Day 22\n\n0,0,1~0,0,1\n\n0,0,5~0,0,3")] == [3, 5]
    assert settle("Day 22\n\n0,0,1~0,0,1\n\n0,0,5~0,0,3").falling(3) == [5]


def test_removing_a_brick_that_is_not_there():
    with pytest.raises(unriddle.InputError, match="no brick on line 8"):
        settle(PUBLISHED["bricks"]).falling(8)


def test_memory_limit_gives_unknown_parts():
    with pytest.raises(unriddle.LimitError, match="memory limit") as caught:
        unriddle.solve("bricks", "0,0,1~10,0,1\n", memory_limit=100)
    assert caught.value.partial.as_dict()["status"] == {"part1": "unknown", "part2": "unknown"}
