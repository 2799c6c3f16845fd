"""Learn the shape of a problem's inputs: which numbers are counts, and what they count.

A shape is a list of sections, read once or for each case. This one has three:

    4 2         a line, whose numbers may be counts
    7 1 8 2     a line of as many words as the first number says
    1 3         as many lines as the second number says
    2 4

Shapes are searched cheapest first, where each section has a cost that is lower the more usual it
is, and a shape must account for every line of every example.
"""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import count as counter
from itertools import product
from typing import Literal, NamedTuple

Row = list[bytes]  # the words of a line
Case = list[list[Row]]  # the rows of each section
Repeat = Literal["once", "counted", "to the end", "to zeros"]

MOST_KINDS = 8  # of query

_HEADER_WORDS, _RECORD_WORDS = 6, 16  # the most on a line whose width no count gives
_MOST_COUNTS = 8
_MOST_SECTIONS, _MOST_PLAIN_LINES = 10, 4
_MOST_NODES = 3_000
# A length is `times * count + offset`. Each such form has a cost.
_FORMS = {(1, 0): 0, (1, -1): 0.4, (1, 1): 1.15, (2, 0): 1.2}


class Count(NamedTuple):
    """Where a number stands in a case."""

    section: int
    at: int

    def of(self, case: Case) -> int:
        word = case[self.section][0][self.at]
        return int(word) if word.isdigit() and len(word) < 20 else -2


class Length(NamedTuple):
    by: Count
    times: int = 1
    offset: int = 0

    def of(self, case: Case) -> int:
        return self.times * self.by.of(case) + self.offset


class Section(NamedTuple):
    """One line, or as many as `height`.

    Each line has `words` words, or `width` words, or one word of `width` letters. Or it is a
    query, whose first word sets its width; a list, which starts with its own count; or free.
    """

    form: Literal["fixed", "words", "letters", "query", "list", "free"]
    height: Length | None = None
    width: Length | None = None
    words: int = 0

    @property
    def is_header(self) -> bool:
        return self.form == "fixed" and not self.height

    def read(self, rows: list[Row], start: int, case: Case) -> list[Row] | None:
        """Return its rows from `start` on, or None if they do not fit."""
        height = self.height.of(case) if self.height else 1
        width = self.width.of(case) if self.width else self.words
        if self.width and not width and not self.height and start == len(rows):
            return [[]]  # an empty last line
        if height < 0 or start + height > len(rows):
            return None
        block = rows[start : start + height]
        if self.form == "letters":
            fits = all(len(row) <= 1 and len(b"".join(row)) == width for row in block)
        elif self.form == "list":
            fits = all(row[:1] == [b"%d" % (len(row) - 1)] for row in block)
        elif self.form == "query":
            kinds = {(row[0], len(row)) for row in block} if all(block) else None
            fits = kinds is not None and len(kinds) == len(dict(kinds)) <= MOST_KINDS
            fits = fits and max(map(len, block), default=0) <= _RECORD_WORDS
        else:
            fits = self.form == "free" or set(map(len, block)) <= {width}
        return block if fits else None


class Shape(NamedTuple):
    sections: tuple[Section, ...]
    repeat: Repeat
    zeros: int = 0  # on the line that ends the input

    @property
    def counts(self) -> list[Count]:
        lengths = (each for section in self.sections for each in (section.height, section.width))
        return list(dict.fromkeys(length.by for length in lengths if length))

    @property
    def is_explained(self) -> bool:
        """Tell whether no number could be counting a free line in a way that we have missed."""
        headers = sum(each.words for each in self.sections if each.is_header)
        return headers == len(self.counts) or all(each.form != "free" for each in self.sections)

    def read(self, rows: list[Row]) -> list[Case] | None:
        start, stop = int(self.repeat == "counted"), len(rows) - (self.repeat == "to zeros")
        if self.repeat == "to zeros" and rows[stop:] != [[b"0"] * self.zeros]:
            return None
        cases: list[Case] = []
        while start < stop and not (cases and self.repeat == "once"):
            case: Case = []
            for section in self.sections:
                if (block := section.read(rows, min(start, len(rows)), case)) is None:
                    return None
                case.append(block)
                start += len(block)
            cases.append(case)
        if start < stop or not cases or (self.repeat == "to zeros" and start > stop):
            return None
        return cases if self.repeat != "counted" or rows[0] == [b"%d" % len(cases)] else None

    def write(self, cases: list[Case]) -> bytes:
        rows = [[b"%d" % len(cases)]] * (self.repeat == "counted")
        for case in cases:
            for block in case:
                rows += block
        return text_of(rows + [[b"0"] * self.zeros] * (self.repeat == "to zeros"))


def rows_of(data: bytes) -> list[Row]:
    return list(map(bytes.split, data.rstrip().splitlines()))


def text_of(rows: list[Row]) -> bytes:
    return b"\n".join(map(b" ".join, rows)) + b"\n"


class _Reading(NamedTuple):
    """How far the first case of an example has been read."""

    rows: list[Row]
    start: int
    case: Case

    def next_row(self) -> Row:
        return self.rows[self.start] if self.start < len(self.rows) else []


def shapes(examples: Sequence[list[Row]], line_by_line: bool = False) -> Iterator[Shape]:
    r"""Yield the shapes that fit all the examples, the likeliest first.

    `line_by_line` says that there is an answer for each line of input.

    >>> shape = next(shapes([rows_of(b"2\n3\n7 1 8\n1\n5\n")]))
    >>> shape.repeat, [section.form for section in shape.sections]
    ('counted', ['fixed', 'words'])
    """
    waiting: list[tuple[float, int, Shape, list[_Reading] | None]] = []
    order = counter()

    def offer(cost: float, shape: Shape, readings: list[_Reading] | None = None) -> None:
        heappush(waiting, (cost, next(order), shape, readings))  # without readings, it is whole

    offer(0, Shape((), "once"), [_Reading(rows, 0, []) for rows in examples])
    if all(len(rows[0]) == 1 and rows[0][0].isdigit() for rows in examples):
        is_one = all(rows[0] == [b"1"] for rows in examples)
        offer(is_one, Shape((), "counted"), [_Reading(rows, 1, []) for rows in examples])
    words = len(examples[0][0])
    alike = (Section("fixed", words=words) if words <= _RECORD_WORDS else Section("free"),)
    offer(3.9 if line_by_line else 8.5, Shape(alike, "to the end"))
    for _ in range(_MOST_NODES):
        if not waiting:
            break
        cost, _, shape, readings = heappop(waiting)
        if readings is None:
            if all(map(shape.read, examples)):
                yield shape
            continue
        for extra, whole in _endings(shape, readings):
            offer(cost + extra, whole)
        for extra, section in _next_sections(shape, readings):
            if further := _advanced(readings, section):
                offer(cost + extra, shape._replace(sections=(*shape.sections, section)), further)
    if all(map(Shape(alike, "to the end").read, examples)) and waiting:
        yield Shape(alike, "to the end")


def _endings(shape: Shape, readings: list[_Reading]) -> Iterator[tuple[float, Shape]]:
    sections = shape.sections
    is_tied = bool(shape.counts) or any(each.form == "list" for each in sections)
    if not sections or not (is_tied or len(sections) <= _MOST_PLAIN_LINES):
        return
    if shape.repeat == "counted":
        if len(sections) > 1 or not sections[0].is_header:  # which is one section with a height
            yield 0, shape
    elif all(each.start >= len(each.rows) for each in readings):
        yield 0, shape
    elif is_tied:
        if set(last := readings[0].rows[-1]) == {b"0"}:
            yield 1, shape._replace(repeat="to zeros", zeros=len(last))
        yield 2, shape._replace(repeat="to the end")


def _advanced(readings: list[_Reading], section: Section) -> list[_Reading] | None:
    further = []
    for rows, start, case in readings:
        if (block := section.read(rows, min(start, len(rows)), case)) is None:
            return None
        further.append(_Reading(rows, start + len(block), [*case, block]))
    return further


def _next_sections(shape: Shape, readings: list[_Reading]) -> Iterator[tuple[float, Section]]:
    if len(shape.sections) == _MOST_SECTIONS:
        return
    rows = [each.next_row() for each in readings]
    lengths = list(_lengths(shape, readings))
    widths: list[tuple[float, Section]] = []
    for cost, length in lengths:
        wanted = length.of(readings[0].case)
        if len(rows[0]) == wanted:
            widths.append((cost, Section("words", width=length)))
        is_short_number = all(len(word) < 4 and word.isdigit() for row in rows for word in row)
        if len(rows[0]) <= 1 and len(b"".join(rows[0])) == wanted and not is_short_number:
            widths.append((cost - 0.6, Section("letters", width=length)))
    for cost, section in widths:
        assert section.width
        yield 1 + cost + 0.01 * section.width.by.at, section
    if len(rows[0]) <= _HEADER_WORDS:
        yield 2 if rows[0] else 0.5, Section("fixed", words=len(rows[0]))
    yield 1.9 + 0.6 * (max(map(len, rows)) <= 3), Section("list")
    yield 4, Section("free")
    for cost, height in lengths:
        heights = [height.of(each.case) for each in readings]
        if max(heights) < 1:
            continue
        cost += 1 + 0.7 * (max(heights) == 1)
        words = len(rows[heights.index(max(heights))])
        # Where two counts are equal, edges go by the later, and a tree or a grid by the earlier.
        lean = 0.01 * height.by.at
        leaning = cost + (lean if height.offset else -lean)
        if words <= _RECORD_WORDS:
            yield leaning + (words > 3), Section("fixed", height, words=words)
        yield leaning + 1.1, Section("query", height)
        yield leaning + 0.3, Section("list", height)
        for extra, section in widths:
            assert section.width
            square = 0.1 * (section.width.by == height.by)
            yield cost + extra + 0.5 + square + lean, section._replace(height=height)


def _lengths(shape: Shape, readings: list[_Reading]) -> Iterator[tuple[float, Length]]:
    """Yield each length that the numbers so far allow. They tend to be used once, and in order."""
    counts = [
        Count(index, at)
        for index, section in enumerate(shape.sections)
        if section.is_header
        for at in range(section.words)
    ]
    counts = [each for each in counts if all(each.of(reading.case) >= 0 for reading in readings)]
    used = shape.counts
    for count, (form, cost) in product(counts[-_MOST_COUNTS:], _FORMS.items()):
        unusual = 0.1 if count in used else 0.05 * any(other > count for other in used)
        yield cost + unusual, Length(count, *form)
