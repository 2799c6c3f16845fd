"""Learn what every example of an input keeps to, as a stand-in for the problem's constraints.

The values at one place of a shape form a column. A column whose values stay within a count, and
spread over it, is taken to hold indices: of vertices, say, or the ends of a range.
"""

import operator
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from unriddle._stress import properties
from unriddle._stress.shape import MOST_KINDS, Case, Count, Row, Shape

EVERY = -1  # as a column's position: all the items of a row

_EVIDENCE = 8  # different values, after which a pattern among them is no accident
_SMALL = 5  # a least count up to this is taken for the problem's own
_NOT_A_NUMBER = re.compile(rb"[^-\d ]|(?<!\d)0\d|\d{20}|\d-|-(?![1-9])")
_ORDERS = (operator.lt, operator.gt, operator.le, operator.ge, operator.ne, operator.eq)


class Column(NamedTuple):
    section: int
    kind: bytes | None  # of query
    at: int


class Index(NamedTuple):
    """What a column of indices points into."""

    by: Count
    base: int
    reaches_end: bool = False  # it may be one past the last, as a half-open range's end is

    def top(self, size: int) -> int:
        return size - 1 + self.base + self.reaches_end


Values = defaultdict[Column, list[Any]]  # of one case: numbers, or words
Rule = Callable[[Values], bool]
Order = Callable[[Any, Any], bool]


class Constraints:
    def __init__(self, shape: Shape, cases: Sequence[Case]) -> None:
        self.shape = shape
        self.queries = {at for at in range(len(shape.sections)) if self._has_kinds(at, cases)}
        words = [self._words(case) for case in cases]
        self.columns = list(dict.fromkeys(column for each in words for column in each))
        self.numeric = {
            column
            for column in self.columns
            if shape.sections[column.section].form != "letters"
            and not any(_NOT_A_NUMBER.search(b" ".join(each[column])) for each in words)
        }
        self._seen = seen = list(map(self._converted, words))
        self.ranges = {
            column: (min(min(each) for each in lists), max(max(each) for each in lists))
            for column in self.numeric
            if (lists := [each[column] for each in seen if each[column]])
        }
        self.indices: dict[Column, Index] = {}
        self._find_indices()
        self.sizes = list(dict.fromkeys([*shape.counts, *(i.by for i in self.indices.values())]))
        self.orders: list[tuple[Column, Column, Order]] = list(self._orders())
        self.permutations = set(filter(self._is_permutation, self.indices))
        self.trees = dict(self._trees())
        self.identities: dict[int, Callable[[Row], Row]] = {}  # that no two rows of a section share
        self.connected: set[Count] = set()  # graphs, by their counts of vertices
        self._counts: dict[Count, set[int]] = {}
        self._rules = [rule for rule in self._candidates() if all(map(rule, seen))]
        self.relaxed: set[Column] = set()  # indices that may pass their count

    def allows(self, case: Case) -> bool:
        values = self._converted(self._words(case))
        for column, index in self.indices.items():
            each = [] if column in self.relaxed else values[column]
            if each and max(each) > index.top(index.by.of(case)) - (index.by in self.unsure):
                return False
        return all(rule(values) for rule in self._rules)

    def doubtful(self) -> set[Column]:
        """Return the bounds such as a[i] <= n where n never varied: both may be fixed limits."""
        return {
            column
            for column, index in self.indices.items()
            if index.by in self.lengths_of(column) and len(self._distinct(index.by)) == 1
            if column not in self.permutations and index.by not in self.trees
        }

    def fewest(self, count: Count) -> int:
        """Return the least that a count may become. A large one is the generator's own choice."""
        seen = self._distinct(count)
        if min(seen) <= _SMALL and len(seen) > 1 and len(self._seen) >= _SMALL:
            return min(seen)
        lengths = [each for s in self.shape.sections for each in (s.height, s.width) if each]
        is_graph = count not in self.shape.counts or any(
            each.by == count and each.offset < 0 for each in lengths
        )
        return min(*seen, 1 + is_graph)

    def simplest(self, column: Column) -> int:
        """Return the value nearest to 0 that the column may hold."""
        if column in self.indices:
            return self.indices[column].base
        least, most = self.ranges[column]
        if 0 < 50 * least < most:  # a draw from 1 to 10^9 never gives 1
            return 1
        return int(min(max(0, least), most))

    def varies_in_length(self, column: Column) -> bool:
        lengths = {len(word) for each in self._seen for word in each[column]}
        return len(lengths) > 1 or max(lengths, default=0) > 20

    def lengths_of(self, column: Column) -> list[Count]:
        section = self.shape.sections[column.section]
        return [length.by for length in (section.height, section.width) if length]

    def columns_of(self, section: int, row: Row) -> Iterator[tuple[int, Column]]:
        """Yield the position and the column of each value in a row."""
        form = self.shape.sections[section].form
        if form in ("fixed", "query"):
            kind = row[0] if section in self.queries else None
            first = int(kind is not None)
            return ((at, Column(section, kind, at)) for at in range(first, len(row)))
        column = Column(section, None, EVERY)
        return ((at, column) for at in range(form == "list", len(row)))

    def _has_kinds(self, index: int, cases: Sequence[Case]) -> bool:
        """Tell whether the first word of a section's rows is a kind of query, and not a value."""
        section = self.shape.sections[index]
        if section.form != "fixed" or not section.height or section.words < 2:
            return section.form == "query"
        firsts = [row[0] for case in cases for row in case[index]]
        kinds = set(firsts)
        if len(kinds) > MOST_KINDS or len(firsts) < 3 * len(kinds) or section.height.offset:
            return False
        if not all(kind.lstrip(b"-").isdigit() for kind in kinds):
            return True
        seconds = {row[1] for case in cases for row in case[index]}
        return all(len(kind) == 1 for kind in kinds) and len(seconds) > 2 * len(kinds) > 2

    def _words(self, case: Case) -> Values:
        words: Values = defaultdict(list)
        for index, (section, block) in enumerate(zip(self.shape.sections, case, strict=True)):
            if section.form not in ("fixed", "query"):
                items = words[Column(index, None, EVERY)]
                for row in block:
                    items += row[section.form == "list" :]
                continue
            by_kind: dict[bytes | None, list[Row]] = {None: block}
            if index in self.queries:
                by_kind = defaultdict(list)
                for row in block:
                    by_kind[row[0]].append(row)
            for kind, rows in by_kind.items():
                for at in range(kind is not None, len(rows[0]) if rows else 0):
                    words[Column(index, kind, at)] = [row[at] for row in rows]
        return words

    def _converted(self, words: Values) -> Values:
        for column in self.numeric.intersection(words):
            words[column] = list(map(int, words[column]))
        return words

    def _distinct(self, count: Count) -> set[int]:
        if count not in self._counts:
            self._counts[count] = {each[_column(count)][0] for each in self._seen}
        return self._counts[count]

    def _is_scalar(self, column: Column) -> bool:
        return self.shape.sections[column.section].is_header and self.shape.repeat != "to the end"

    def _find_indices(self) -> None:
        sizes: dict[Column, Count] = {}
        # A header's numbers come last: a start vertex points into a count that edges have shown.
        for column in sorted(self.ranges, key=self._is_scalar):
            counts = list(map(_column, [*self.shape.counts, *sizes.values()]))
            if self.ranges[column][0] < 0 or column in counts:
                continue
            fitting = {
                Count(other.section, other.at): spread
                for other in self.ranges
                if self.shape.sections[other.section].is_header and other not in sizes
                if (other.section, other.at) < (column.section, max(column.at, 0))
                if other in counts or not self.shape.sections[column.section].is_header
                if (spread := self._spread(column, other))
            }
            own = self.lengths_of(column)
            if self._is_scalar(column) and (known := [c for c in fitting if c in sizes.values()]):
                sizes[column] = known[0]  # one value shows no spread
                continue
            height = self.shape.sections[column.section].height
            if height and height.offset < 0 and column.at in (0, 1) and height.by in fitting:
                sizes[column] = height.by  # a tree's edge
            elif fitting := {count: each for count, each in fitting.items() if each >= 0.5}:
                others = {count: each for count, each in fitting.items() if count not in own}
                fitting = others if others and height else fitting
                sizes[column] = max(sorted(fitting), key=fitting.__getitem__)
        for column, count in sizes.items():
            reaching = self._spread(column, _column(count)) == 1
            group = [other for other in sizes if sizes[other] == count]
            has_zero = any(self.ranges[other][0] == 0 for other in group)
            has_end = any(self._spread(other, _column(count)) == 1 for other in group)
            if self.ranges[group[0]][0] and self._spread(group[0], _column(count)) == 1:
                if self.ranges[column][0]:  # they run from 1, so a column with 0 is something else
                    self.indices[column] = Index(count, 1)
            elif has_zero:
                self.indices[column] = Index(count, 0, reaching)
            else:  # without either end, only the values from 1 to n - 1 are known to be valid
                self.indices[column] = Index(count, 1 if has_end else -1)
        self.unsure = {index.by for index in self.indices.values() if index.base < 0}
        self.indices = {c: i._replace(base=abs(i.base)) for c, i in self.indices.items()}

    def _spread(self, column: Column, size: Column) -> float:
        """Return how near the column comes to a count, or 0 if it ever passes it."""
        pairs = ((max(each[column]), each[size][0]) for each in self._seen if each[column])
        spread = max((most + 1e-9) / (n + 1e-9) if 0 <= most <= n else 2 for most, n in pairs)
        return float(spread) if spread <= 1 else 0

    def _orders(self) -> Iterator[tuple[Column, Column, Order]]:
        """Yield the relations, such as l <= r, that hold within every row."""
        sizes = set(map(_column, self.sizes))
        for a, b in combinations(sorted(self.ranges, key=lambda each: each.at), 2):
            if a[:2] != b[:2] or a.at == EVERY:
                continue
            orders: Sequence[Order] = _ORDERS
            if a in sizes and b in sizes:
                varied = len({(*each[a], *each[b]) for each in self._seen}) >= _EVIDENCE
                orders = (operator.eq, operator.ge) * varied
            elif a in sizes or b in sizes:
                orders = (operator.le, operator.ge)
            elif self.indices.get(a, (None,))[0] != self.indices.get(b, (None,))[0]:
                continue
            for order in orders:
                if all(all(map(order, each[a], each[b])) for each in self._seen):
                    yield a, b, order

    def _is_permutation(self, column: Column) -> bool:
        index, size = self.indices[column], _column(self.indices[column].by)
        return self.lengths_of(column) == [index.by] and all(
            len(set(each[column])) == len(each[column]) == each[size][0] for each in self._seen
        )

    def edges(self) -> Iterator[tuple[Column, Column]]:
        """Yield the pairs of columns that may be the ends of a graph's edges."""
        for column, index in self.indices.items():
            other = column._replace(at=1)
            if (
                column[1:] == (None, 0)
                and self.lengths_of(column)
                and self.indices.get(other) == index
            ):
                yield column, other

    def _trees(self) -> Iterator[tuple[Count, tuple[Column, ...]]]:
        """Yield the counts of trees' vertices, with the columns of their edges or parents."""
        edges = dict(self.edges())
        for column, index in self.indices.items():
            section = self.shape.sections[column.section]
            if (section.height or section.width) != (index.by, 1, -1) or column.at > 0:
                continue
            ends = (column, edges[column]) if column in edges else (column,)
            links = (
                properties.links([each[end] for end in ends], index.base) for each in self._seen
            )
            if all(properties.joined(each) == len(each) for each in links):
                yield index.by, ends

    def _candidates(self) -> Iterator[Rule]:
        """Yield the rules that a problem may have. Those that an example breaks are dropped."""
        for a, b, order in self.orders:
            yield properties.in_each_row(order, a, b)
        scalars = [column for column in self.ranges if self._is_scalar(column)]
        for column in self.columns:
            yield from self._column_rules(column, scalars)
        for a, b in combinations([each for each in self.columns if each not in self.numeric], 2):
            yield properties.in_each_row(lambda x, y: len(x) == len(y), a, b)
        for index, section in enumerate(self.shape.sections):
            row = [column for column in self.columns if column[:2] == (index, None)]
            if section.height and section.form == "fixed" and len(row) > 1:
                rule = properties.on(properties.distinct_rows, *row)
                if all(map(rule, self._seen)):
                    self.identities[index] = list
                    yield rule
        for u, v in self.edges():
            size = _column(self.indices[u].by)
            if all(map(rule := properties.on(properties.is_simple, u, v), self._seen)):
                self.identities[u.section] = lambda row: sorted(row[:2])
                yield rule
            elif all(map(rule := properties.on(properties.distinct_rows, u, v), self._seen)):
                self.identities[u.section] = lambda row: row[:2]
                yield rule
            if all(map(rule := properties.on(properties.is_connected, u, v, size), self._seen)):
                self.connected.add(self.indices[u].by)
                yield rule
            yield properties.on(properties.is_forest, u, v)
            yield properties.on(properties.is_acyclic, u, v)

    def _column_rules(self, column: Column, scalars: list[Column]) -> Iterator[Rule]:
        if column not in self.numeric:
            yield properties.on(properties.is_balanced, column)
            section, words = self.shape.sections[column.section], self._seen[0][column]
            if section.form == "letters" and section.height:  # a maze has one start
                for letter in set(b"".join(words)):
                    yield properties.on(properties.has_one(letter), column)
        elif column in scalars:
            seen = {each[column][0] for each in self._seen}
            if len(seen) >= _EVIDENCE:
                yield from (properties.on(each, column) for each in properties.OF_NUMBERS)
            elif min(seen) > 1_000:
                yield properties.on(properties.are_prime, column)
            if column not in map(_column, self.sizes):
                for count in self.shape.counts:
                    yield properties.in_each_row(operator.le, column, _column(count))
        else:
            yield from (properties.on(properties.sums_to, column, each) for each in scalars)
            if column in self.indices:
                yield properties.on(properties.precede(self.indices[column].base), column)
            if sum(len(each[column]) for each in self._seen) >= 3 * _EVIDENCE:
                yield from (properties.on(each, column) for each in properties.OF_NUMBERS)
        if column not in scalars and column.kind is None:
            yield from (properties.on(each, column) for each in properties.OF_LISTS)


def _column(count: Count) -> Column:
    return Column(count.section, None, count.at)
