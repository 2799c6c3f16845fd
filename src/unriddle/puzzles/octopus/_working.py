"""One grid's future, for `explain` and `draw`."""

from collections.abc import Iterator
from itertools import count

from unriddle._base.errors import LimitError
from unriddle._base.limits import require_at_most
from unriddle._show.pages import number
from unriddle.puzzles._request import Request
from unriddle.puzzles.octopus._history import History
from unriddle.puzzles.octopus._options import USUAL_BASE, USUAL_STEPS
from unriddle.puzzles.octopus._parse import read
from unriddle.puzzles.octopus._rules import Cells
from unriddle.puzzles.octopus._solve import OctopusAnswer
from unriddle.puzzles.octopus._stepping import stepper_for

_MAX_CELLS = 4_000_000  # waves come from the plain version, which takes seconds by then


class Future:
    """A grid with its rules, which can be followed to any step within the time limit."""

    def __init__(self, request: Request[OctopusAnswer]) -> None:
        options = dict(request.options)
        self.steps: int = options.pop("steps", USUAL_STEPS)
        self.start, self.rules = read(request.text, **options)
        require_at_most(self.rules.size, _MAX_CELLS, "cells to show")
        self._budget = request.search_budget()
        self.history = History(self.start, self.rules, self._budget, self.watch)

    def restart_clock(self) -> None:
        self._budget = self._budget.renewed()

    def watch(self, step: int) -> None:
        try:
            self._budget.tick("stepping", step, None, "steps")
        except LimitError as error:
            raise LimitError(f"{error}, at step {step:,}", option=error.option) from None

    def states(self, first: int) -> Iterator[Cells]:
        """Yield the cells after step `first`, and after each later one."""
        stepper = stepper_for(self.rules)
        moment = stepper.moment(self.history.cells_after(first), 0)
        for step in count(first):
            yield stepper.cells(moment)
            self.watch(step)
            moment = stepper.after(moment, 1)

    @property
    def first_flash(self) -> int:
        return self.rules.base - max(self.start)

    def __str__(self) -> str:
        rules = self.rules
        sides = "x".join(map(str, rules.shape)) + "-cell" * (len(rules.shape) == 1)
        words = [f"{sides} {'torus' if rules.torus else 'grid'}"]
        words += [f"base {number(rules.base, 9)}"] * (rules.base != USUAL_BASE)
        words += ["no diagonals"] * (rules.neighbours != "moore")
        return ", ".join(words)
