"""Read the cases: a line of basket counts each, such as `6 7 11`."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from unriddle._base import feedback
from unriddle._base.limits import require_at_most
from unriddle._input.reading import NUMBER_WORD, numbers, records
from unriddle._input.text import Source, as_text
from unriddle.puzzles.marbles._plain import Baskets

MAX_BASKETS = 64  # a state has 2,016 moves by then

_EXPECTED = "the marbles in two or more baskets, such as 6 7 11"
_COUNT = rf"[-+a-z]?\d[\d.oil]*[a-z]?|{NUMBER_WORD}"  # as it may be mistyped


def parse(text: Source) -> Iterator[tuple[int, Baskets]]:
    r"""Yield each case's line number and baskets, or raise InputError.

    >>> list(parse("Marbles in 3 baskets\n6 7 11\n15, 18, 3\n"))
    [(2, (6, 7, 11)), (3, (15, 18, 3))]
    """
    text, sizes = as_text(text), Counter[int]()
    last_line_of: dict[int, int] = {}
    for line in records(text, _holds_data):
        baskets = tuple(numbers(line, _EXPECTED))
        if len(baskets) < 2:
            found = "only one number" if baskets else "no numbers"
            raise line.error(f"{found}; expected {_EXPECTED}")
        require_at_most(len(baskets), MAX_BASKETS, "baskets", line.number)
        sizes[len(baskets)] += 1
        last_line_of[len(baskets)] = line.number
        yield line.number, baskets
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


def _holds_data(text: str) -> bool:
    """Tell `six 7 11` and `Case 1: 6 7 11` from `Marbles in 3 baskets`: counts stand together."""
    text = text.lower()
    words = re.findall(r"""[^\s,;|()\[\]{}"']+""", re.sub(r"[:=]", ": ", text))
    counts = [re.fullmatch(_COUNT, word) for word in words]
    return any(map(all, pairwise(counts))) or len(re.findall(r"[a-z] ?[:=] *\d+\b", text)) > 2
