"""`unriddle explore`."""

import os
from argparse import Namespace
from pathlib import Path

from unriddle._api.explore import explore
from unriddle._base.errors import InputError, LimitError, printable
from unriddle._base.options import budget_for
from unriddle._cli import inputs, status
from unriddle._cli.arguments import Parser
from unriddle._cli.terminal import show
from unriddle._show import figures
from unriddle._show.exhibits import WebPage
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
    if source and os.path.exists(path) and source.samefile(path):
        raise InputError(f"{printable(path)}: this is the input; name another file to write")
    try:
        with given.blamed():
            page = explore(puzzle, given.data, title=name, **arguments.options)
    except LimitError as error:
        if error.partial:
            _deliver(error.partial, path)
        raise
    _deliver(page, path)
    return status.ANSWERED


def _deliver(page: WebPage, path: str) -> None:
    page.save(path)
    show(printable(path, len(path)))
