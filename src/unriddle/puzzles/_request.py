"""What `explain`, `draw` and `explore` hand to a puzzle: an input, an item, and the limits."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import Any, Generic, TypeVar, cast

from unriddle._base.answer import Answer
from unriddle._base.errors import LimitError, OptionError
from unriddle._base.feedback import option
from unriddle._base.limits import Budget
from unriddle._base.options import (
    MEMORY_LIMIT,
    TIME_LIMIT,
    Option,
    check_options,
    pop_budget,
    whole_number,
)
from unriddle._input.text import Text
from unriddle._show.pages import number
from unriddle.puzzles._contract import Puzzle

A = TypeVar("A", bound=Answer)

_SEARCH_SECONDS = 10  # less than `solve` allows, since most of a page does not wait on a search

OPTIONS = (
    Option(
        "item",
        "--item",
        "N",
        whole_number(1),
        "a line of the input; for octopus a step, and for memory a turn",
    ),
    TIME_LIMIT._replace(
        help=f"stop a search after S seconds; 0 lifts the limit (default: {_SEARCH_SECONDS})"
    ),
    MEMORY_LIMIT,
)


class Request(Generic[A]):
    """`options` are the puzzle's own, checked; `stop` is the first limit met."""

    def __init__(self, puzzle: Puzzle[A, Any], text: Text, options: Mapping[str, Any]) -> None:
        self.puzzle, self._text = puzzle, text
        self.options = check_options(puzzle.name, (*OPTIONS, *puzzle.options), options)
        self.item: int | None = self.options.pop("item", None)
        self._budget = pop_budget(self.options)
        self.stop: LimitError | None = None

    @property
    def text(self) -> Text:
        """The input, with a budget of its own for one reading."""
        return self._text.within(self.budget())

    def budget(self) -> Budget:
        """Start a budget for one piece of work, so that a stopped piece spoils no other."""
        return self._budget.renewed()

    def search_budget(self) -> Budget:
        return self.budget().open_ended(_SEARCH_SECONDS)

    def solve(self, budget: Budget, text: Text | None = None) -> A:
        """Return the solver's answer or, if a limit stops it, what is known."""
        try:
            return self.puzzle.solver().solve(text or self.text, budget, **self.options)
        except LimitError as error:
            if not isinstance(error.partial, Answer):
                raise
            self.stop = self.stop or error
            return cast(A, error.partial)

    def solve_item(self, record: str) -> A:
        """Solve the item's record alone, on its own line, so a hard one elsewhere costs nothing."""
        assert self.item is not None
        return self.solve(self.search_budget(), Text("\n" * (self.item - 1) + record))

    def place_of_item(self, lines: Sequence[int], record: str) -> int:
        """Return where the item is among the records' rising line numbers, or raise InputError."""
        assert self.item is not None
        place = bisect_left(lines, self.item)
        if place == len(lines) or lines[place] != self.item:
            nearest = " or ".join(map(str, lines[max(0, place - 1) : place + 1]))
            raise OptionError(
                f"{option('item')} must be the line on which a {record} starts, such as {nearest}; "
                f"there is none on line {number(self.item)}"
            )
        return place

    def raise_if_stopped(self, result: object) -> None:
        """Raise the limit that was met, if any, with the unfinished result as its `partial`."""
        if self.stop:
            self.stop.partial = result
            raise self.stop
