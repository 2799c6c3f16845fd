"""`unriddle explore`."""

import os
from argparse import Namespace
from pathlib import Path

from unriddle._api.explore import explore
from unriddle._base.errors import LimitError, printable
from unriddle._base.options import budget_for
from unriddle._base.saving import require_not_an_input, saving
from unriddle._cli import inputs, status
from unriddle._cli.arguments import Parser
from unriddle._cli.terminal import show
from unriddle._show import figures
from unriddle._show.web_page import WebPage
from unriddle.puzzles import _request as request

_USAGE = "[PUZZLE] INPUT [-o PAGE.html] [--item N] [options]"
_DESCRIPTION = f"""\
Write an input as a web page to play with, and print its path. The page is one file,
and needs no server and no network.

{inputs.HELP}"""
_EXAMPLES = """\
  unriddle explore input.txt
  unriddle explore bricks input.txt --item 12 -o tower.html
  unriddle explore memory 0,3,6"""


def parser() -> Parser:
    parser = Parser("explore", _USAGE, _DESCRIPTION, _EXAMPLES)
    where = "the file to write (default: for input.txt, input.explore.html in this folder)"
    parser.add_argument("-o", "--output", metavar="PAGE.html", help=where)
    parser.add_options(*request.OPTIONS)
    parser.add_puzzle_options()
    return parser


def run(arguments: Namespace) -> int:
    operands = arguments.operands + arguments.rest
    puzzle, given = inputs.puzzle_and_input(operands, budget_for(arguments.options))
    source = Path(operands[-1]) if os.path.isfile(operands[-1]) else None
    name, path = source.name if source else None, arguments.output
    if path is None:
        path = f"{source.stem if source else puzzle or 'input'}.explore.html"
    figures.picture_format(path, ("html", "htm"))
    require_not_an_input(path, [given.file])
    try:
        with given.blamed():
            page = explore(puzzle, given.data, title=name, **arguments.options)
    except LimitError as error:
        if error.partial:
            _deliver(error.partial, path, given)
        raise
    _deliver(page, path, given)
    return status.ANSWERED


def _deliver(page: WebPage, path: str, given: inputs.Input) -> None:
    with saving(path, inputs=[given.file], binary=True) as file:
        file.write(page.html.encode())
    show(printable(path, len(path)))
