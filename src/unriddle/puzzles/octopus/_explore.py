"""The grid, its rules and the solver's fate for it, for the page in `web`."""

from collections.abc import Iterator
from pathlib import Path

from unriddle._show.web_page import PageContent, require_fits
from unriddle.puzzles._request import Request
from unriddle.puzzles.octopus._rules import Rules, kinds, offsets
from unriddle.puzzles.octopus._solve import OctopusAnswer
from unriddle.puzzles.octopus._working import Future

_MOST_CELLS = 40_000
_MOST_BASE = 250  # the page keeps a cell in a byte


def explore(request: Request[OctopusAnswer]) -> PageContent:
    future = Future(request)
    rules = future.rules
    require_fits(rules.size, _MOST_CELLS, "cells")
    require_fits(rules.base, _MOST_BASE, "for the base")
    answer = request.solve(request.search_budget())
    fate = None
    if answer.transient is not None and answer.period is not None:
        synchrony = None if answer.part2 is None else str(answer.part2)
        fate = {
            "transient": str(answer.transient),
            "period": str(answer.period),
            "synchrony": synchrony,
        }
    return PageContent(
        web=Path(__file__).with_name("web"),
        size=str(future),
        rules=(
            f"In each step every cell gains 1, and one that reaches {rules.base} flashes, gives 1 "
            "to each neighbour, and ends the step at 0. Part 1 counts the flashes in "
            f"{future.steps:,} steps, and part 2 asks when all the cells first flash at once."
        ),
        task="Press Play, and watch patches of cells fall into step.",
        answers=str(answer).splitlines(),
        data={
            "cells": list(future.start),
            "rules": _rules_record(rules),
            "fate": fate,
            "step": str(request.item or 0),
            "steps": str(future.steps),
            "options": " ".join(_options(rules)),
        },
    )


def _options(rules: Rules) -> Iterator[str]:
    """Yield what the command must be told, to read a copy of the grid by the same rules."""
    usual = Rules(rules.shape)
    if len(rules.shape) == 1:  # nested lists give any other shape
        yield f"--shape {rules.size}"
    if rules.base != usual.base:
        yield f"--base {rules.base}"
    if rules.torus:
        yield "--torus"
    if rules.neighbours != usual.neighbours:
        yield f"--neighbours {rules.neighbours}"


def _rules_record(rules: Rules) -> dict[str, object]:
    """Give the page the solver's own table of neighbours."""
    return {
        "shape": rules.shape,
        "base": rules.base,
        "kinds": list(kinds(rules.shape)),
        "offsets": offsets(rules),
    }
