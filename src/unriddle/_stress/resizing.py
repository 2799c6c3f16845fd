"""Take items out of a case, so that its counts follow and its indices still point somewhere."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from unriddle._stress import properties
from unriddle._stress.constraints import EVERY, Column, Constraints, Index
from unriddle._stress.shape import Case, Count, Length, Row
from unriddle._stress.shrinking import replaced

T = TypeVar("T")
Renumbering = Callable[[int, Index], int | None]  # None drops the row that holds the index


def resized(rules: Constraints, case: Case, count: Count, kept: list[int]) -> Iterator[Case]:
    """Yield the ways to keep only these of the items that a count counts, numbered from 0.

    An index of an item that goes may take its row with it, as an edge goes with its vertex. Or it
    may pass to a neighbour, as the end of a range does. Or it may be no index after all.
    """
    indices = {column: index for column, index in rules.indices.items() if index.by == count}
    if not indices or not kept:
        yield _keeping(rules, case, count, kept)
        return
    size, place = count.of(case), {old: new for new, old in enumerate(kept)}
    base, smaller = next(iter(indices.values())).base, _keeping(rules, case, count, kept)
    if rules.relaxed.issuperset(indices):
        yield smaller
    heirs: dict[int, int] = {}
    if count in rules.trees:
        if not (contracted := _contracted(rules, case, count, kept)):
            return
        heirs, edges = contracted
        section = rules.trees[count][0].section
        smaller = smaller if edges is None else replaced(smaller, section, edges)

    def passed_on(value: int, index: Index) -> int:
        if (old := value - base) in heirs:
            return place[heirs[old]] + base
        if old == size:  # the end of a half-open range
            return len(kept) + base
        return min(bisect_left(kept, old) + base, index.top(len(kept)))

    def dropped(value: int, index: Index) -> int | None:
        return passed_on(value, index) if value - base in place or value - base == size else None

    if (
        any(_dependent(rules, column, count) for column in indices)
        and count not in rules.shape.counts
    ):
        yield _renumbered(rules, smaller, count, dropped, passed_on)
    yield _renumbered(rules, smaller, count, passed_on, passed_on)
    if any(_dependent(rules, column, count) for column in indices) and count in rules.shape.counts:
        yield _renumbered(rules, smaller, count, dropped, passed_on)
    if count not in rules.trees and not rules.permutations.intersection(indices):
        yield smaller


def in_use(rules: Constraints, case: Case, count: Count) -> list[int]:
    """Return the items that some edge or query points to."""
    used, size = set(), count.of(case)
    for section, block in enumerate(case):
        if not any(c.section == section and i.by == count for c, i in rules.indices.items()):
            continue
        for row in block:
            for at, column in rules.columns_of(section, row):
                index = rules.indices.get(column)
                if index and index.by == count and count not in rules.lengths_of(column):
                    used.add(int(row[at]) - index.base)
    if count in rules.unsure:
        used.add(size - 1)
    return sorted(each for each in used if 0 <= each < size)


def cores(rules: Constraints, case: Case, count: Count) -> Iterator[list[int]]:
    """Yield the vertices on or between a graph's cycles, directed and then undirected.

    In a large sparse graph, any stretch of edges that is left out is likely to break every cycle.
    """
    for tail, _ in rules.edges():
        index = rules.indices[tail]
        if index.by == count and count not in rules.trees:
            edges = [
                (int(row[0]) - index.base, int(row[1]) - index.base) for row in case[tail.section]
            ]
            onward = properties.without_sources(edges)
            both_ways = properties.without_sources([(v, u) for u, v in onward])
            yield sorted({0, *(u for u, _ in both_ways)})  # the first vertex is often the start
            yield sorted({0, *properties.without_leaves(edges)})


def largest_component(rules: Constraints, case: Case, count: Count, kept: list[int]) -> list[int]:
    """Return the most of these vertices that stay connected without the others."""
    tail = next(tail for tail, _ in rules.edges() if rules.indices[tail].by == count)
    base, neighbours = rules.indices[tail].base, {vertex: list[int]() for vertex in kept}
    for row in case[tail.section]:
        u, v = int(row[0]) - base, int(row[1]) - base
        if u in neighbours and v in neighbours:
            neighbours[u].append(v)
            neighbours[v].append(u)
    largest: list[int] = []
    while neighbours:
        root, reached = neighbours.popitem()
        component = [root]
        for vertex in reached:
            if vertex in neighbours:
                component.append(vertex)
                reached += neighbours.pop(vertex)
        largest = max(largest, component, key=len)
    return sorted(largest)


def _keeping(rules: Constraints, case: Case, count: Count, kept: Sequence[int]) -> Case:
    def taken(items: Sequence[T], length: Length) -> list[T]:
        if length.times == 2:
            return [item for at in kept for item in items[2 * at : 2 * at + 2]]
        if length.offset < 0:  # each but the first has one
            return [items[at - 1] for at in kept[1:]]
        return [*(items[at] for at in kept), *items[len(items) - length.offset :]]

    smaller = []
    for section, block in zip(rules.shape.sections, case, strict=True):
        if section.height and section.height.by == count:
            block = taken(block, section.height)
        if section.width and section.width.by == count:
            if section.form == "letters":
                block = [bytes(taken(b"".join(row), section.width)).split() for row in block]
            else:
                block = [taken(row, section.width) for row in block]
        smaller.append(block)
    smaller[count.section] = [replaced(case[count.section][0], count.at, b"%d" % len(kept))]
    return smaller


def _contracted(
    rules: Constraints, case: Case, count: Count, kept: list[int]
) -> tuple[dict[int, int], list[Row] | None] | None:
    """Merge each vertex of a tree that goes into the nearest one above it that stays.

    Return the vertex that each becomes and, for a list of edges, those that are left.
    """
    ends = rules.trees[count]
    block, base = case[ends[0].section], rules.indices[ends[0]].base
    if len(ends) == 1 and kept[0]:  # a list of parents cannot lose its root
        return None
    words = [block[0] if end.at == EVERY else [row[end.at] for row in block] for end in ends]
    links = properties.links([[int(word) - base for word in each] for each in words], 0)
    neighbours = defaultdict(list)
    for u, v in links:
        neighbours[u].append(v)
        neighbours[v].append(u)
    stays, heirs, waiting = set(kept), {kept[0]: kept[0]}, [kept[0]]
    for vertex in waiting:
        for child in neighbours[vertex]:
            if child not in heirs:
                heirs[child] = child if child in stays else heirs[vertex]
                waiting.append(child)
    if len(heirs) != count.of(case) or len(links) != len(heirs) - 1:  # no longer a tree
        return None
    if len(ends) == 1:
        return heirs, None
    return heirs, [row for row, (u, v) in zip(block, links, strict=True) if heirs[u] != heirs[v]]


def _dependent(rules: Constraints, column: Column, count: Count) -> Count | None:
    """Return the count of the rows in a column, if they can go without changing `count`."""
    height = rules.shape.sections[column.section].height
    return height.by if height and height.by != count and height[1:] == (1, 0) else None


def _renumbered(
    rules: Constraints, case: Case, count: Count, in_rows: Renumbering, elsewhere: Renumbering
) -> Case:
    """Renumber the indices into `count`, and drop the rows that this has made invalid."""
    indices = {column: index for column, index in rules.indices.items() if index.by == count}
    case, lost = list(case), defaultdict[Count, set[int]](set)
    for section in {column.section for column in indices}:
        owner = _dependent(rules, Column(section, None, 0), count)
        block = case[section] = [list(row) for row in case[section]]
        places: dict[tuple[bytes, int], list[tuple[int, Column]]] = {}
        ranked = _ranks(rules, block, [each for each in indices if each.section == section])
        renumber, met = in_rows if owner else elsewhere, set()
        orders = [
            each for each in rules.orders if each[0].section == section and each[0] in indices
        ]
        for number, row in enumerate(block):
            key = row[0] if section in rules.queries else b"", len(row)
            if key not in places:
                places[key] = [
                    each for each in rules.columns_of(section, row) if each[1] in indices
                ]
            is_valid = True
            for at, column in places[key]:
                value = int(row[at])
                new = (
                    ranked[column][value] if column in ranked else renumber(value, indices[column])
                )
                is_valid &= new is not None
                row[at] = b"%d" % (new or 0)
            if not owner:
                continue
            for a, b, order in orders:
                if a.kind is None or a.kind == row[0]:
                    is_valid &= order(int(row[a.at]), int(row[b.at]))
            if is_valid and section in rules.identities:
                identity = tuple(rules.identities[section](row))
                is_valid = identity not in met
                met.add(identity)
            if not is_valid:
                lost[owner].add(number)
    for owner, gone in lost.items():
        case = _keeping(rules, case, owner, [n for n in range(owner.of(case)) if n not in gone])
    return case


def _ranks(
    rules: Constraints, block: list[Row], columns: list[Column]
) -> dict[Column, dict[int, int]]:
    """Return the new values of what is left of each permutation."""
    ranks = {}
    for column in rules.permutations.intersection(columns):
        words = block[0] if column.at == EVERY else [row[column.at] for row in block]
        ordered = enumerate(sorted(map(int, words)), rules.indices[column].base)
        ranks[column] = {value: rank for rank, value in ordered}
    return ranks
