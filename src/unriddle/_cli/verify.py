"""`unriddle verify`."""

from argparse import Namespace

from unriddle._base.errors import InputError
from unriddle._base.options import MEMORY_LIMIT, TIME_LIMIT, open_ended_budget
from unriddle._cli import status
from unriddle._cli.arguments import Parser
from unriddle._cli.models import add_sense, blamed, read_model
from unriddle._cli.terminal import show
from unriddle.engines.linear._api._certificates import verify_file

_DESCRIPTION = """\
Check that a certificate in the VIPR format is valid, and is about this model.

MODEL is a CPLEX LP or MPS file. Either file may be gzipped. The exit status is 0 if
the certificate is valid, and 1 if it is not."""
_EXAMPLES = """\
  unriddle optimize plan.lp --certificate plan.vipr
  unriddle verify plan.lp plan.vipr"""


def parser() -> Parser:
    parser = Parser("verify", "MODEL CERTIFICATE [options]", _DESCRIPTION, _EXAMPLES)
    add_sense(parser)
    parser.add_options(TIME_LIMIT._replace(help="stop after S seconds"), MEMORY_LIMIT)
    return parser


def run(arguments: Namespace) -> int:
    operands, options = arguments.operands + arguments.rest, arguments.options
    if len(operands) != 2:
        raise InputError("name a model, and then its certificate")
    budget = open_ended_budget(options.get("time_limit", 0), options.get("memory_limit"))
    problem = read_model(operands[0], budget, arguments.maximize)
    with blamed(operands[1]):
        verdict = verify_file(problem, operands[1], budget)
    show(f"{'Valid' if verdict else 'Not valid'}: {verdict.reason}")
    return status.ANSWERED if verdict else status.FAULT
