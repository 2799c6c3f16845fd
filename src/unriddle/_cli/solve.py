"""`unriddle solve`."""

from argparse import Namespace

from unriddle._api.solve import solve_text
from unriddle._base import feedback
from unriddle._base.answer import Answer, PartsAnswer
from unriddle._base.errors import LimitError
from unriddle._base.options import MEMORY_LIMIT, PART, TIME_LIMIT, budget_for
from unriddle._cli import inputs, status
from unriddle._cli.arguments import Parser
from unriddle._cli.terminal import show, show_json
from unriddle._input.text import Text

_EXAMPLES = """\
  unriddle solve input.txt
  unriddle solve bricks input.txt --json
  unriddle solve 2021-11 - --part 2 < input.txt
  unriddle solve memory 0,3,6 --turn 10 --turn 1e8
  unriddle solve marbles 6 7 11"""


def parser() -> Parser:
    parser = Parser(
        "solve", "[PUZZLE] INPUT [options]", f"Answer a puzzle exactly.\n\n{inputs.HELP}", _EXAMPLES
    )
    parser.add_argument("--json", action="store_true", help="print JSON, with the witnesses")
    parser.add_options(PART, TIME_LIMIT, MEMORY_LIMIT)
    parser.add_puzzle_options()
    return parser


def run(arguments: Namespace) -> int:
    budget = budget_for(arguments.options)
    puzzle, given = inputs.puzzle_and_input(arguments.operands + arguments.rest, budget)
    with given.blamed():
        try:
            _print(solve_text(puzzle, Text(given.data, budget), arguments.options), arguments)
        except LimitError as error:
            if isinstance(error.partial, Answer):
                _print(error.partial, arguments)
            raise
    return status.ANSWERED


def _print(answer: Answer, arguments: Namespace) -> None:
    if arguments.json:
        show_json(answer._by_key())
    elif arguments.part and isinstance(answer, PartsAnswer):
        part = f"part{arguments.part}"
        value, state = getattr(answer, part), answer.status[part]
        show(value if value is not None else "unknown" if state == "unknown" else "none")
        if state != "unknown" and answer.reason[part]:
            feedback.note(f"{state}: {answer.reason[part]}")
    else:
        show(answer)
