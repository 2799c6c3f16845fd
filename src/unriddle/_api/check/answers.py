"""Find a program's answers among whatever else it prints.

Colours, timings, dates and headers are wiped first. A number labelled with its part is then
that part's answer, and the last such counts. Without labels, the answers are the last numbers.
Where that leaves several readings, all are returned.
"""

import re
from collections import deque
from collections.abc import Collection, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import islice, product, takewhile
from typing import NamedTuple

from unriddle._stress.trial import without_colours

_LINES_SEARCHED = 200  # back from the end, for numbers without a label
_MOST_NUMBERS = 200  # at each end of a line

_AMOUNT = r"(?<![\w.])\d+(?:[.,]\d+){0,3}(?:e-?\d+)?"
_UNIT = (
    r"[nuµμm]?s|[nuµμm]?secs?|(?:nano|micro|milli)?seconds?|millis|micros|nanos"
    r"|min(?:ute)?s|minute|min(?!\ [a-z])"  # but not "7 min presses"
)
_NOISE = re.compile(
    rf"""
      (?<![\w.])(?:\d+[hm])+[\d.]+s\b                          # 1m2.5s
    | {_AMOUNT}\ ?(?:(?:{_UNIT}|[kmg]i?b|bytes)\b(?!\ *[:=]\ *\d)|%)
    | \b\d+:\d\d:\d\d(?:[.,]\d+)? | \b\d{{4}}[-/]\d\d?[-/]\d\d?T?
    | \b(?:(?<!first\ )(?<!sync\ )time|timing|runtime|elapsed|duration)
      (?:[\ _]?(?:taken|elapsed|[mun]?s|\(\w+\)))?
      ["']?\ *[:=]?\ *{_AMOUNT}(?:\ ?(?:{_UNIT})\b)?(?!:\d)
    | \b(?:took|in)\ \d+\.\d+(?:e-?\d+)?(?:\ ?(?:{_UNIT})\b)?
    | \b(?:20\d\d\W{{1,3}})?day[\ _#-]*\d\d?(?:[ab]|[.-][12])?\b(?:,?\ \(?20\d\d\b)?
    | \b(?:advent\ of\ code|aoc|year)\W{{0,3}}20\d\d(?:[-/]\d\d?)?\b | \b20\d\d[-/]\d\d?\b
    | @\ \d+\ samples
    | {_AMOUNT}\ (?:states|nodes|calls|cache\ hits)\b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_NUMBER = re.compile(
    r"""
    (?<![\w.])(?<!\w-)
    (?P<number>
        -?(?:\d{1,3}(?:[,_'\u2019\u00a0\u202f\u2009]\d{3})+(?![\d,]\d|\d) | \d{1,3}(?:\.\d{3}){2,}
             | \d{1,1000}) (?:\.\d+)? (?:e[-+]?\d{1,3})?
      | none | null | nil | nan | inf(?:inity)? | undefined | impossible | never | no\ solution
    )(?:[nl]|st|nd|rd|th)?(?!\w|\.\d)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_POINTER = re.compile(r"""(?:[:=>→]|\b(?:is|was|are))[\s"'(\[]*(?:[\w.]+\()?$""")
_LABEL = re.compile(
    r"""(?<![a-z])(?:
      (?:part(?:ie|e)?|teil|deel)[\ _#-]*
      (?:0?(?P<digit>[12])(?!\d)|(?P<word>one|two|ii?|[ab])(?![a-z]))
    | (?<![a-z]\ )part["']?\ *[:=]\ *["']?(?P<key>[12])(?!\d|[.,]\d)  # {"part": 1, ...}
    | (?P<ordinal>first|second|1st|2nd)\ (?:part|star|half|answer)\b
    )""",
    re.IGNORECASE | re.VERBOSE,
)
# Debugging lines are numbered like this too, so these count only if there is just a 1 and a 2.
_LOOSE_LABEL = re.compile(
    r"""(?:\b(?:p|pt|star|task|puzzle|problem|ans|answer|result|solution)[\ _#]*|^[\ \[(#]*)
    (?P<digit>\d)(?=["']?\ *[:=]|[])](?!$)|\.\ )
    | \b(?:p|pt|star|task)[\ _#]*(?P<word>\d)\b""",
    re.IGNORECASE | re.VERBOSE,
)
# A 1 or a 2 that names a part, in any of those ways or before a colon, is never an answer.
_PART_NUMBER = re.compile(
    r"""\b(?:p|pt|part|star|task|puzzle|problem|question|level|stage|exercise)
      [\ _#.-]*0?[12](?:\ ?(?:/|of)\ ?2)?(?![\w,.]\d|\d)
    | (?<![\w.,-])0?[12](?=["']?\ *(?::(?!\d)|=(?!\d)|[-=]>))
    | (?<![\w.,-])0?[12]
      (?=\W+(?:todo|tbd|tba|n/a|not\ |unsolved|unimplemented|pending|skipped|failed|\?))
    | \b(?:ans|answer|result|solution)\ ?(?:\#\ ?[12]\b|[12](?=\ (?:is|was)\b))
    | ^[\ \[(#]*[12](?=[]).]\ +[^\W\d]) | ^[12](?=\)$)
    | \b(?:1st|2nd)\ (?:part|star|half|answer)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_STRAIGHT = re.compile(r"(?i)(?:\W|answer|result|solution|total|is)*")
_ANSWER_WORD = re.compile(r"(?i)\b(?:ans|answer|result|solution|total|sum)\b")
REHEARSAL = re.compile(r"(?i)example|sample|\btest|demo")
_FIRST = ("1", "one", "i", "a", "first", "1st")


class Taken(NamedTuple):
    """A number that a program printed, or its word for "no answer"."""

    text: str
    line: str
    labelled: bool = False  # beyond doubt

    @property
    def value(self) -> Decimal | None:
        if not self.text[-1].isdigit():
            return None
        separators = r"[^\d.eE+-]" if self.text.count(".") < 2 else r"[^\d-]"
        return Decimal(re.sub(separators, "", self.text))

    def means(self, answer: int | None) -> bool:
        """Tell whether this is the answer, however it is written.

        >>> [Taken(text, "").means(1656) for text in ("1,656", "1.656", "1656.0", "1655.99")]
        [True, True, True, False]
        """
        if answer is None:
            return self.value in (None, -1)
        return self.value == answer or self.text == f"{answer:,}".replace(",", ".")


Reading = dict[int, Taken]


class Readings(NamedTuple):
    """The ways to read an output. A part that a reading lacks is missing from it."""

    plausible: list[Reading]  # the likeliest first; a program passes only if all are right
    remote: list[Reading]  # if one of these is right, the program is not plainly wrong


def read_answers(output: str, parts: Sequence[int], given: Collection[int] = ()) -> Readings:
    r"""Return what the output may be saying for these parts. Our own answers play no role.

    `given` holds numbers of the puzzle's own statement, as in "after 100 steps".

    >>> [taken] = read_answers("Day 10\nPart one: 7 (3 ms)\nPart two:\n  33.0\n", [1, 2]).plausible
    >>> taken[1].text, taken[2].text
    ('7', '33.0')
    >>> [(each[1].text, each[2].text) for each in read_answers("2\n10\nsum 12", [1, 2]).plausible]
    [('10', '12'), ('2', '10')]
    """
    lines = plain_lines(output)
    near, rest = _near_labels(lines, _LABEL, given)
    if not near:
        near, rest = _near_loose_labels(lines, given)
    if not near:
        return _unlabelled(_last_numbers(lines, given), parts)
    present = [part for part in parts if part in near]
    choices = product(*(near[part] for part in present))
    labelled = [dict(zip(present, each, strict=True)) for each in choices]
    after = _last_numbers(rest, given)
    if not any(each[0].labelled for each in near.values()):
        # The labels may be remarks, with both answers below them.
        below = _unlabelled(after, parts)
        is_two_bare = len(after) >= 2 and all(map(_is_bare, after[-2:]))
        if is_two_bare or len(present) < len(parts) <= len(after):
            return Readings(below.plausible, below.remote + labelled)
        return Readings(labelled, below.plausible * (len(after) >= len(parts)))
    if len(near) == 2:
        return Readings(labelled, [])
    [part] = near
    if twice := _labelled_twice(lines, given):
        both = {each: twice[each - 1] for each in parts}
        return Readings(labelled, [both]) if parts == [part] else Readings([both], [])
    other = 3 - part  # whose answer may have no label
    if other == 1:
        after = _last_numbers(list(takewhile(lambda line: not _LABEL.search(line), lines)), given)
    if other not in parts or not (after := [each for each in after if each.value is not None]):
        return Readings(labelled, [])
    alone = _unlabelled(after, [2])
    return Readings(*([labelled[0] | {other: each[2]} for each in group] for group in alone))


def second_of_two(output: str, given: Collection[int]) -> Taken | None:
    r"""Return the number that is taken for part 2's only because it is the second of two.

    >>> second_of_two("7\n33", ()).text, second_of_two("Part 1\n7\nPart 2\n33", ())
    ('33', None)
    """
    lines = plain_lines(output)
    if _near_labels(lines, _LABEL, given)[0] or _near_loose_labels(lines, given)[0]:
        return None
    return next(
        (pool[1] for pool in _pools(_last_numbers(lines, given), 1) if _is_pair(pool)), None
    )


def plain_lines(output: str) -> list[str]:
    return [line.strip() for line in without_colours(output).splitlines()]


def _labelled_twice(lines: list[str], given: Collection[int]) -> list[Taken]:
    """Return the two answers of a program that gives both the same label."""
    lines = [line for line in lines[-_LINES_SEARCHED:] if _LABEL.search(line)]
    if any(map(REHEARSAL.search, lines)):
        return []
    found = (_near_labels([line], _LABEL, given)[0].values() for line in lines)
    firm = [each[0] for near in found for each in near if each[0].labelled]
    return firm if len(firm) == 2 else []


def _near_labels(
    lines: list[str], label: re.Pattern[str], given: Collection[int]
) -> tuple[dict[int, list[Taken]], list[str]]:
    """Return what may be each part's answer, and the lines that follow the last label.

    A number straight after its label has no rival. Otherwise the label may be a heading, or part
    of a remark, so both the number beside it and the last one below it may be meant.
    """
    firm: dict[int, list[Taken]] = {}
    beside: dict[int, Taken] = {}
    below: dict[int, Taken] = {}
    rest, end = None, len(lines)
    for index in (index for index in reversed(range(end)) if label.search(lines[index])):
        line, text = lines[index], _NOISE.sub(" ", lines[index])
        section, end = lines[index + 1 : end], index
        rest = section if rest is None else rest
        labels = list(label.finditer(text))
        for match, after in zip(labels, [*labels[1:], None], strict=False):
            part = 1 if match[match.lastgroup or 0].lower() in _FIRST else 2
            piece = text[match.end() : after and after.start()]
            if found := _numbers(piece, line, given):
                if _STRAIGHT.fullmatch(piece[: piece.find(found[0].text)]):
                    firm.setdefault(part, [found[0]._replace(labelled=True)])
            elif len(labels) == 1:
                found = _numbers(text[: match.start()], line, given)
            if found:
                beside.setdefault(part, found[0])
            if part not in below and (under := _last_numbers(section, given)):
                below[part] = next(filter(_is_bare, reversed(under)), under[-1])
        if len(firm) == 2:
            break
    near = {part: _rivals(beside.get(part), below.get(part)) for part in beside | below}
    return near | firm, rest or []


def _rivals(beside: Taken | None, below: Taken | None) -> list[Taken]:
    """Return those of the two that look like an answer, or else both."""
    both = list(filter(None, [beside, below]))
    return [each for each in both if _is_bare(each) or _is_pointed(each)] or both


def _near_loose_labels(
    lines: list[str], given: Collection[int]
) -> tuple[dict[int, list[Taken]], list[str]]:
    lines = lines[-_LINES_SEARCHED:]
    labels = (match for line in lines for match in _LOOSE_LABEL.finditer(line))
    if sorted(match["digit"] or match["word"] for match in labels) != ["1", "2"]:
        return {}, []
    near, rest = _near_labels(lines, _LOOSE_LABEL, given)
    if _last_numbers(rest, given):  # these may be the answers instead
        near = {n: [each._replace(labelled=False) for each in near[n]] for n in near}
    return near, rest


def _unlabelled(numbers: list[Taken], parts: Sequence[int]) -> Readings:
    plausible, remote = [], []
    for pool in _pools(numbers, len(parts)):
        if list(parts) == [1] and len(pool) > 1:
            pool = pool[::-1] if _is_pair(pool) else pool[-2:]
            remote += [{1: pool[0]}] * (_is_bare(pool[0]) == _is_bare(pool[1]))
        plausible.append(dict(zip(parts, pool[-len(parts) :], strict=False)))
    return Readings(plausible, remote)


def _is_pair(pool: list[Taken]) -> bool:
    return len(pool) == 2 and _is_bare(pool[0]) == _is_bare(pool[1])


def _pools(numbers: list[Taken], wanted: int) -> list[list[Taken]]:
    """Return the selections of the numbers that may end in the answers, the likeliest first."""
    whole = [each for each in numbers if (value := each.value) is not None and value == int(value)]
    timeless = [each for each in numbers if not 0 < (each.value or 0) < 1]
    if len(whole) >= 2 and _is_bare(whole[-1]) == _is_bare(whole[-2]):
        numbers = whole  # the others are timings, or the None that a function returned
    elif len(timeless) >= wanted:
        numbers = timeless
    if len(numbers) >= 4:  # two numbered rows, or R's "[1] 7"
        one, first, two, second = numbers[-4:]
        in_rows = (one.line, two.line) == (first.line, second.line)
        if in_rows and one.text == "1" and (two.text == "2" or two.line.startswith("[1]")):
            return [[first, second]]
    pools = [numbers]
    # "Total: 7", debugging lines, "Total: 33"
    words = [_first_word(each.line) for each in numbers]
    alike = [each for each, word in zip(numbers, words, strict=True) if word and word == words[-1]]
    if len(alike) == 2:
        pools = [alike]
    bare = list(filter(_is_bare, numbers))
    if wanted <= len(bare) <= 2 and len(bare) < len(numbers):  # more are no better than the rest
        is_named = any(_ANSWER_WORD.search(each.line) for each in numbers[-wanted:])
        pools = [bare] if bare[-1] is numbers[-1] and not is_named else [*pools, bare]
    return pools


def _last_numbers(lines: list[str], given: Collection[int]) -> list[Taken]:
    last = list(islice(filter(None, reversed(lines)), _LINES_SEARCHED))[::-1]
    return [each for line in last for each in _numbers(_NOISE.sub(" ", line), line, given)]


def _numbers(text: str, line: str, given: Collection[int]) -> list[Taken]:
    """Return the numbers in a piece of a line that may be answers."""
    text = _LABEL.sub(" ", _PART_NUMBER.sub(" ", text))
    matches = _NUMBER.finditer(text)
    ends = [*islice(matches, _MOST_NUMBERS), *deque(matches, _MOST_NUMBERS)]
    found = [(Taken(match["number"], line), match.start()) for match in ends]
    if any(each.value is not None for each, _ in found) and not _is_bare(found[0][0]):
        found = [(each, start) for each, start in found if each.value is not None]
    fresh = [(each, start) for each, start in found if each.value not in given]
    pointed = [each for each, at in fresh or found if _POINTER.search(text[max(0, at - 30) : at])]
    if not fresh and re.search(r"[^\W\d]", text) and not pointed:  # "After 100 steps:"
        return [] if text.rstrip().endswith((":", "...")) else [each for each, _ in found]
    return pointed or [each for each, _ in fresh or found]


def _is_pointed(number: Taken) -> bool:
    """Tell whether it follows a colon or the like."""
    at = number.line.rfind(number.text)
    return bool(_POINTER.search(number.line[max(0, at - 30) : at]))


def _is_bare(number: Taken) -> bool:
    """Tell whether its line has no words."""
    return _has_no_words(number.line)


@lru_cache(1)  # a line may hold many numbers, and be very long
def _has_no_words(line: str) -> bool:
    return not _first_word(line) or not _first_word(_NUMBER.sub("", _NOISE.sub("", line)))


@lru_cache(1)
def _first_word(line: str) -> str:
    word = re.search(r"[^\W\d]+", line)
    return word[0] if word else ""
