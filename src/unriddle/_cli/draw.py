"""`unriddle draw`."""

from argparse import Namespace

from unriddle._api.draw import draw
from unriddle._base.errors import InputError, LimitError
from unriddle._base.options import budget_for
from unriddle._base.saving import require_not_an_input
from unriddle._cli import inputs, status
from unriddle._cli.arguments import Parser
from unriddle._show import figures
from unriddle.puzzles import _request as request

_USAGE = "[PUZZLE] INPUT -o PICTURE [--item N] [options]"
_DESCRIPTION = f"""\
Draw the solution of an input, or of one item in it. Needs the extra 'plot'.

{inputs.HELP}"""
_EXAMPLES = """\
  unriddle draw input.txt -o picture.png
  unriddle draw bricks input.txt --item 12 -o tower.svg
  unriddle draw octopus input.txt -o flashes.gif
  unriddle draw memory 0,3,6 --item 30000000 -o game.png"""


def parser() -> Parser:
    parser = Parser("draw", _USAGE, _DESCRIPTION, _EXAMPLES)
    formats = "a .png or .svg file; or for octopus, marbles and bricks an animated .gif"
    parser.add_argument("-o", "--output", metavar="PICTURE", help=formats)
    parser.add_options(*request.OPTIONS)
    parser.add_puzzle_options()
    return parser


def run(arguments: Namespace) -> int:
    path = arguments.output
    if path is None:
        raise InputError("name the picture to write, as in -o picture.png")
    figures.picture_format(path, figures.FORMATS)
    budget = budget_for(arguments.options)
    puzzle, given = inputs.puzzle_and_input(arguments.operands + arguments.rest, budget)
    require_not_an_input(path, [given.file])
    try:
        with given.blamed():
            figure = draw(puzzle, given.data, **arguments.options)
    except LimitError as error:
        if error.partial:
            error.partial.savefig(path)
        raise
    figure.savefig(path)
    return status.ANSWERED
