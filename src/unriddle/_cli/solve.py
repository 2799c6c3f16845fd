"""`unriddle solve`."""

from __future__ import annotations

from unriddle._api.solve import solve_text
from unriddle._base import feedback
from unriddle._base.answer import Answer, PartsAnswer
from unriddle._base.errors import LimitError
from unriddle._base.options import MEMORY_LIMIT, PART, TIME_LIMIT, Option, budget_for, switch
from unriddle._cli import inputs, status
from unriddle._cli.terminal import show, show_json
from unriddle._input.text import Text
from unriddle.puzzles._catalog import PUZZLE_OPTIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace
    from typing import Any

    from unriddle._cli.arguments import Parser

_JSON = Option("json", "--json", None, switch, "print JSON, with the witnesses")
_OWN_OPTIONS = (_JSON, PART, TIME_LIMIT, MEMORY_LIMIT)
OPTIONS = (*_OWN_OPTIONS, *PUZZLE_OPTIONS)

_EXAMPLES = """\
  unriddle solve input.txt
  unriddle solve bricks input.txt --json
  unriddle solve 2021-11 - --part 2 < input.txt
  unriddle solve memory 0,3,6 --turn 10 --turn 1e8
  unriddle solve marbles 6 7 11"""


def parser() -> Parser:
    from unriddle._cli.arguments import Parser

    parser = Parser(
        "solve", "[PUZZLE] INPUT [options]", f"Answer a puzzle exactly.\n\n{inputs.HELP}", _EXAMPLES
    )
    parser.add_options(*_OWN_OPTIONS)
    parser.add_puzzle_options()
    return parser


def run(arguments: Namespace) -> int:
    return run_with(arguments.operands + arguments.rest, arguments.options)


def run_with(operands: list[str], options: dict[str, Any]) -> int:
    as_json, part, budget = options.pop("json", False), options.get("part"), budget_for(options)
    puzzle, given = inputs.puzzle_and_input(operands, budget)
    with given.blamed():
        try:
            _print(solve_text(puzzle, Text(given.data, budget), options), as_json, part)
        except LimitError as error:
            if isinstance(error.partial, Answer):
                _print(error.partial, as_json, part)
            raise
    return status.ANSWERED


def _print(answer: Answer, as_json: bool, only_part: str | None) -> None:
    if as_json:
        show_json(answer._by_key())
    elif only_part and isinstance(answer, PartsAnswer):
        part = f"part{only_part}"
        value, state = getattr(answer, part), answer.status[part]
        show(value if value is not None else "unknown" if state == "unknown" else "none")
        if state != "unknown" and answer.reason[part]:
            feedback.note(f"{state}: {answer.reason[part]}")
    else:
        show(answer)
