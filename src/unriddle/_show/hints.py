"""Four hints, from a nudge to the method. None of them gives an answer."""

from typing import NamedTuple


class Hint(NamedTuple):
    title: str
    text: str


def four_hints(nudge: str, idea: str, trap: str, method: str) -> list[Hint]:
    titles = ("A nudge", "The idea", "The catch", "The method")
    return list(map(Hint, titles, (nudge, idea, trap, method)))
