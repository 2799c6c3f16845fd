"""`unriddle generate`."""

from argparse import Namespace

from unriddle._api.generate import SEED, SIZE, TRICKY, generate
from unriddle._base.errors import InputError
from unriddle._cli import status
from unriddle._cli.arguments import Parser
from unriddle._cli.terminal import show
from unriddle.puzzles._catalog import PUZZLES

_EXAMPLES = """\
  unriddle generate factory --seed 7 > input.txt
  unriddle generate bricks --size 1e6 | unriddle solve -
  unriddle generate memory --tricky"""


def parser() -> Parser:
    units = "\n".join(f"  {each.name:<9}{each.generator().UNIT}" for each in PUZZLES)
    about = (
        f"Print a new input, shaped like a real one.\n\nPUZZLE, and what --size counts:\n{units}"
    )
    parser = Parser("generate", "PUZZLE [options]", about, _EXAMPLES)
    parser.add_options(SEED, SIZE, TRICKY)
    return parser


def run(arguments: Namespace) -> int:
    operands = arguments.operands + arguments.rest
    if len(operands) != 1:
        raise InputError(f"name one puzzle: {', '.join(each.name for each in PUZZLES)}")
    show(generate(operands[0], **arguments.options), end="")
    return status.ANSWERED
