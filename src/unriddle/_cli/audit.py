"""`unriddle audit`."""

import json
from argparse import Namespace
from collections.abc import Iterator

from unriddle._base.errors import InputError, LimitError, printable
from unriddle._base.options import MEMORY_LIMIT, TIME_LIMIT, open_ended_budget
from unriddle._cli import status
from unriddle._cli.arguments import Parser
from unriddle._cli.models import add_sense, read_model, read_point
from unriddle._cli.optimize_reports import as_json, readable
from unriddle._cli.terminal import show
from unriddle.engines.linear._analysis._audit import Audit, audit, brief

_DESCRIPTION = """\
Check another solver's answer to a model, exactly.

MODEL is a CPLEX LP or MPS file. SOLUTION is as HiGHS, SCIP, CBC, GLPK, Gurobi or CPLEX
writes it, or in MIPLIB's format or our JSON. Either may be gzipped, or - for stdin.
The exit status is 0 if the answer stands, 1 if it is refuted, and 3 if undecided."""
_EXAMPLES = """\
  unriddle audit plan.lp plan.sol
  unriddle audit plan.mps.gz plan.sol --json --time-limit 600"""
_VERDICTS = {
    "optimal": "an exact solution is there, and none is better",
    "suboptimal": "an exact solution is there, but another is better",
    "feasible": "an exact solution is there, and no better one was found within the limit",
    "infeasible": "no exact solution is at or near this point",
    "confirmed": "the solver is right",
    "refuted": "the solver is wrong",
    "unknown": "nothing was settled within the limit",
}
_SHOWN = 10


def parser() -> Parser:
    parser = Parser("audit", "MODEL SOLUTION [options]", _DESCRIPTION, _EXAMPLES)
    parser.add_argument("--json", action="store_true", help="print JSON, with numbers as strings")
    add_sense(parser)
    parser.add_options(TIME_LIMIT, MEMORY_LIMIT)
    return parser


def run(arguments: Namespace) -> int:
    operands, options = arguments.operands + arguments.rest, arguments.options
    if len(operands) != 2 or operands == ["-", "-"]:
        raise InputError("name a model, and then its solution; one of them may be - for stdin")
    budget = open_ended_budget(options.get("time_limit"), options.get("memory_limit"))
    problem = read_model(operands[0], budget, arguments.maximize)
    point = read_point(operands[1], problem, budget)
    try:
        found = audit(problem, point, budget)
    except (LimitError, KeyboardInterrupt) as stop:
        found = getattr(stop, "partial", Audit())
        if isinstance(stop, KeyboardInterrupt) or not found.is_refuted:
            _report(found, arguments.json)
            raise
    _report(found, arguments.json)
    return status.ANSWERED if found else status.FAULT


def _report(found: Audit, in_json: bool) -> None:
    show(json.dumps(as_json(vars(found))) if in_json else "\n".join(_lines(found)))


def _lines(found: Audit) -> Iterator[str]:
    yield f"Verdict: {found.verdict} ({_VERDICTS[found.verdict]})"
    yield from (f"  {cause}" for cause in found.causes)
    if found.violations:
        yield "As written, it breaks:"
        for kind, name, amount in found.violations[:_SHOWN]:
            what = "row" if kind == "row" else "set" if kind == "sos" else f"{kind} of"
            yield f"  {what} {printable(name, 300)}, by {brief(amount, 17)}"
        if (more := len(found.violations) - _SHOWN) > 0:
            yield f"  and {more:,} more, which --json lists"
    if found.objective is not None:
        yield f"Objective: {readable(found.objective)}"
    if found.status == "optimal":
        yield f"Optimum: {readable(found.optimum)}"
    elif found.status == "unknown":
        yield f"Best found: {readable(found.best)}"
        yield f"Proved bound: {readable(found.bound)}"
    else:
        yield f"The model is {found.status}."
