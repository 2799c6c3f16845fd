"""Read the cases: a line of basket counts each, such as `6 7 11`."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from unriddle._base import feedback
from unriddle._base.limits import require_at_most
from unriddle._input.numbers import NUMBER_WORD, numbers
from unriddle._input.reading import note_thousands, records
from unriddle._input.text import Source, as_text
from unriddle.puzzles.marbles._plain import Baskets

MAX_BASKETS = 64  # a state has 2,016 moves by then

_SAMPLED = 100  # cases in which a slip shows
_EXPECTED = "the marbles in two or more baskets, such as 6 7 11"
_COUNT = rf"[-+a-z]?\d[\d.oil]*[a-z]?|{NUMBER_WORD}"  # as it may be mistyped


def parse(text: Source) -> Iterator[tuple[int, Baskets]]:
    r"""Yield each case's line number and baskets, or raise InputError.

    >>> list(parse("Marbles in 3 baskets\n6 7 11\n15, 18, 3\n"))
    [(2, (6, 7, 11)), (3, (15, 18, 3))]
    """
    text, sizes = as_text(text), Counter[int]()
    last_line_of: dict[int, int] = {}
    firsts: list[Baskets] = []
    for line in records(text, _holds_data):
        baskets = tuple(numbers(line, _EXPECTED))
        if len(baskets) < 2:
            found = "only one number" if baskets else "no numbers"
            raise line.error(f"{found}; expected {_EXPECTED}")
        require_at_most(len(baskets), MAX_BASKETS, "baskets", line.number)
        sizes[len(baskets)] += 1
        last_line_of[len(baskets)] = line.number
        if len(firsts) < _SAMPLED:
            firsts.append(baskets)
        yield line.number, baskets
    note_thousands(text)
    if doubt := _doubt(firsts, sizes):
        feedback.note(f"read as {_shape(sizes)}, but {doubt}")
    if len(sizes) == 2:  # a lost number or line break leaves a valid case of another size
        usual, odd = sorted(sizes, key=lambda size: (sizes[size], size), reverse=True)
        if sizes[odd] == 1:
            if len(baskets) == odd < usual and sizes[usual] > 1 and text.ends_mid_line():
                raise line.error(
                    f"{odd} baskets where the rest have {usual}; was it cut short? "
                    "If not, end the line with a line break"
                )
            slip = "cut short" if odd < usual else "run together with another"
            feedback.note(
                f"line {last_line_of[odd]} has {odd} baskets where the rest have {usual}; "
                f"check that it was not {slip}"
            )


def _doubt(cases: list[Baskets], sizes: Counter[int]) -> str | None:
    """Return why valid cases may not be the ones meant."""
    size, first, half = len(cases[0]), cases[0][0], len(cases) // 2
    if len(sizes) > 1:
        return None
    if len(cases) == 1:
        lost = size > 3 and not size % 3
        return "if these are cases of 3, their line ends were lost" if lost else None
    counts_up = all(case[0] == number for number, case in enumerate(cases, first))
    if first in (0, 1) and counts_up and (size == 4 or len(cases) > 2 < size):
        return "the first column counts the lines; if it holds case numbers, delete it"
    if cases[0] == tuple(range(size)) and size > 2:
        return "the first line counts the columns; if it is a header, as pandas writes, delete it"
    if 1 < half < _SAMPLED // 2 and cases[:half] == cases[half:]:
        return "the second half repeats the first; check that it was not pasted twice"
    return None


def _shape(sizes: Counter[int]) -> str:
    ((size, count),) = sizes.items()
    return f"{count:,} case{'s' * (count > 1)} of {size} baskets"


def _holds_data(text: str) -> bool:
    """Tell `six 7 11` and `Case 1: 6 7 11` from `Marbles in 3 baskets`: counts stand together."""
    text = text.lower()
    words = re.findall(r"""[^\s,;|()\[\]{}"']+""", re.sub(r"[:=]", ": ", text))
    counts = [re.fullmatch(_COUNT, word) for word in words]
    return any(map(all, pairwise(counts))) or len(re.findall(r"[a-z] ?[:=] *\d+\b", text)) > 2
