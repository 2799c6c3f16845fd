"""`unriddle explain`."""

from argparse import Namespace

from unriddle._api.explain import COMPARE, HINT, explain
from unriddle._base.errors import LimitError
from unriddle._base.options import budget_for
from unriddle._cli import inputs, status
from unriddle._cli.arguments import Parser
from unriddle._cli.terminal import show
from unriddle.puzzles import _request as request

_DESCRIPTION = f"""\
Work through the solution of an input, or of one item in it, in a page of text.

{inputs.HELP}"""
_EXAMPLES = """\
  unriddle explain input.txt
  unriddle explain input.txt --hint
  unriddle explain factory input.txt --item 12 --compare
  unriddle explain octopus input.txt --item 195
  unriddle explain marbles 6 7 11"""


def parser() -> Parser:
    parser = Parser("explain", "[PUZZLE] INPUT [--item N] [options]", _DESCRIPTION, _EXAMPLES)
    parser.add_options(HINT, COMPARE, *request.OPTIONS)
    parser.add_puzzle_options()
    return parser


def run(arguments: Namespace) -> int:
    budget = budget_for(arguments.options)
    puzzle, given = inputs.puzzle_and_input(arguments.operands + arguments.rest, budget)
    with given.blamed():
        try:
            show(explain(puzzle, given.data, **arguments.options))
        except LimitError as error:
            if isinstance(error.partial, str):
                show(error.partial)
            raise
    return status.ANSWERED
