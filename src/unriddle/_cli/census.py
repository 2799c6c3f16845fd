"""`unriddle census`."""

import os
from argparse import Namespace

from unriddle._base import feedback
from unriddle._base.errors import InputError, LimitError, printable
from unriddle._cli import status
from unriddle._cli.arguments import Parser
from unriddle._cli.terminal import show, show_json
from unriddle._show import figures
from unriddle.puzzles.octopus.census import census
from unriddle.puzzles.octopus.census._options import OPTIONS
from unriddle.puzzles.octopus.census._plot import histogram
from unriddle.puzzles.octopus.census._report import Census

_EXAMPLES = """\
  unriddle census --shape 10x10 --samples 100000 --seed 1
  unriddle census --shape 2x3 --all --plot periods.png
  unriddle census --shape 10x10 --longest --seed 1 --time-limit 120 --store longest.db
  unriddle census --shape 6x6x6 --base 30 --torus --samples 1000 --json
  unriddle census --shape 3x3 --all --store 3x3.db --scheduler tcp://127.0.0.1:8786"""


def parser() -> Parser:
    parser = Parser(
        "census",
        "--shape AxB (--samples N [--seed S] | --all | --longest) [options]",
        "Sort many octopus grids by the cycle that each falls into.",
        _EXAMPLES,
    )
    parser.add_argument("--json", action="store_true", help="print JSON, with the witnesses")
    parser.add_argument("--plot", metavar="FILE", help="also draw a histogram, as .png or .svg")
    parser.add_options(*OPTIONS)
    return parser


def run(arguments: Namespace) -> int:
    if (words := arguments.operands + arguments.rest) not in ([], ["octopus"]):
        raise InputError(f"census takes only options, not '{printable(' '.join(words))}'")
    if arguments.plot is not None:  # find what would spoil the picture before the work, not after
        if arguments.options.get("longest"):
            raise InputError("--longest finds one grid, with no histogram, so leave out --plot")
        figures.picture_format(arguments.plot)
        figures.require_matplotlib()
        if arguments.store and os.path.realpath(arguments.store) == os.path.realpath(
            arguments.plot
        ):
            raise InputError("--plot would overwrite the store; name another file")
    if arguments.scheduler:
        import logging

        logging.disable(logging.CRITICAL)  # Dask logs, with tracebacks, the faults that we report
    try:
        _report(census(**arguments.options), arguments)
    except LimitError as error:
        if error.partial:
            _report(error.partial, arguments)
        raise
    except KeyboardInterrupt:
        if arguments.store:
            feedback.note("stopped; the same command resumes from the store")
        raise
    return status.ANSWERED


def _report(result: Census, arguments: Namespace) -> None:
    try:
        if arguments.json:
            show_json(result._by_key())
        else:
            show(result)
    finally:  # a closed pipe must not cost the picture
        if arguments.plot:
            histogram(result).savefig(arguments.plot)
