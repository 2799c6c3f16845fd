"""`unriddle optimize`."""

import os
from argparse import Namespace
from functools import partial
from typing import cast

from unriddle._base import feedback
from unriddle._base.errors import InputError, LimitError
from unriddle._base.limits import Budget
from unriddle._base.options import MEMORY_LIMIT, TIME_LIMIT, open_ended_budget
from unriddle._base.saving import Discard
from unriddle._cli import status
from unriddle._cli.arguments import Parser
from unriddle._cli.models import add_sense, read_model, read_point
from unriddle._cli.optimize_reports import JsonReport, Report, TextReport
from unriddle.engines.linear._analysis._easing import Answer
from unriddle.engines.linear._analysis._explanation import ranges
from unriddle.engines.linear._api._certificates import saving_certificate
from unriddle.engines.linear._api._search_options import SEARCH_OPTIONS, search_options
from unriddle.engines.linear._api._solving import Request, allowing_for_rounding, solve_or_stop
from unriddle.engines.linear._problem import Number, Outcome, Problem
from unriddle.engines.linear._solve._solver import Interrupted, Options

_DESCRIPTION = """\
Solve a linear or mixed-integer program exactly.

MODEL is a CPLEX LP or MPS file, which may be gzipped, or - for stdin."""
_EXAMPLES = """\
  unriddle optimize plan.lp
  unriddle optimize plan.mps.gz --json --time-limit 600
  unriddle optimize queens.lp --count
  unriddle optimize plan.lp --certificate plan.vipr"""


def parser() -> Parser:
    parser = Parser("optimize", "MODEL [options]", _DESCRIPTION, _EXAMPLES)
    parser.add_argument("--json", action="store_true", help="print JSON, with numbers as strings")
    parser.add_argument("--all", action="store_true", help="list every optimal solution")
    parser.add_argument("--count", action="store_true", help="count the optimal solutions")
    parser.add_argument("--certificate", metavar="FILE", help="write a proof, in the VIPR format")
    parser.add_argument(
        "--minimal-conflict", action="store_true", help="wait for a conflict with no spare row"
    )
    parser.add_argument("--solution", metavar="FILE", help="save the solution, for other solvers")
    parser.add_argument("--start", metavar="SOLUTION", help="begin from a solver's solution file")
    parser.add_argument("--ranges", action="store_true", help="show slacks, the basis and ranges")
    add_sense(parser)
    parser.add_argument(
        "--check-rounding", action="store_true", help="wait to learn if long decimals matter"
    )
    parser.add_options(*SEARCH_OPTIONS, TIME_LIMIT, MEMORY_LIMIT)
    return parser


def run(arguments: Namespace) -> int:
    operands, options = arguments.operands + arguments.rest, arguments.options
    if len(operands) != 1:
        raise InputError("name one model: an LP or MPS file, or - for stdin")
    if arguments.all and arguments.count:
        raise InputError("choose one of --all and --count; --all counts too")
    search = search_options(options)
    if search.gap and (arguments.all or arguments.count):
        raise InputError("--all and --count need a proved optimum, so they take no --gap")
    budget = open_ended_budget(options.get("time_limit"), options.get("memory_limit"))
    _require_apart(operands[0], arguments)
    request = Request(arguments.certificate, [arguments.start], arguments.minimal_conflict, search)
    report = (JsonReport if arguments.json else TextReport)(arguments)
    try:
        problem = read_model(operands[0], budget, arguments.maximize)
        if arguments.start:
            request.start = _start(arguments.start, problem, budget)
        answer = _solve_and_save(problem, budget, request, arguments.solution)
    except (LimitError, KeyboardInterrupt) as stop:
        partial = getattr(stop, "partial", None)
        if partial or getattr(stop, "option", True):  # not for a file that is refused outright
            known = partial if isinstance(partial, Answer) else Answer.plain(Problem(), Outcome())
            report.outcome(known.problem, known.outcome)
            report.end(None)
        if arguments.certificate:
            feedback.note("no certificate was written")
        raise
    outcome, effort = answer.outcome, None if arguments.check_rounding else budget.effort
    if arguments.certificate and outcome.status == "unbounded":
        feedback.note("no certificate was written: the point and the direction are the proof")
    if outcome.status == "unknown":
        unwritten = ", so no certificate was written" * bool(arguments.certificate)
        feedback.note(f"stopped within the gap: no optimum is proved{unwritten}")
    report.outcome(problem, outcome)
    count = None
    try:
        if arguments.ranges:
            report.ranges(found := ranges(problem, outcome, budget))
            if found is None:
                feedback.note("only the optimum of a linear program has a basis and ranges")
        _allow_for_rounding(answer, effort, budget, search, report)
        if arguments.all or arguments.count:
            count = _enumerate(problem, outcome, budget, report)
    finally:
        report.end(count)
    return status.ANSWERED


def _require_apart(model: str, arguments: Namespace) -> None:
    if model == arguments.start == "-":
        raise InputError("the model and the start cannot both come from stdin")
    others = {0 if model == "-" else model: "the model itself", 1: "the output"}
    others |= {0 if arguments.start == "-" else arguments.start or "": "the start"}
    for flag, path in ("--certificate", arguments.certificate), ("--solution", arguments.solution):
        if path in ("-", ""):
            raise InputError(f"{flag} needs the name of a file")
        for other, what in others.items() if path and os.path.isfile(path) else ():
            if os.path.exists(other) and os.path.samestat(os.stat(other), os.stat(path)):
                raise InputError(f"{flag} names {what}; choose another file")
    both = arguments.certificate, arguments.solution
    if all(both) and len({*map(os.path.realpath, both)}) == 1:
        raise InputError("--solution names the certificate; choose another file")


def _start(path: str, problem: Problem, budget: Budget) -> dict[int, Number] | None:
    point = read_point(path, problem, budget, partial=True)
    if point.claims:
        feedback.note("the start is ignored: it holds no solution")
        return None
    return point.values


def _solve_and_save(problem: Problem, budget: Budget, request: Request, path: str | None) -> Answer:
    """At a limit, the best solution so far is saved."""
    if path is None:
        return solve_or_stop(problem, budget, request)
    from unriddle.engines.linear._formats._solutions import solution_lines

    stopped: BaseException | None = None
    try:
        with saving_certificate(path, (), budget, "solution") as file:
            try:
                answer = solve_or_stop(problem, budget, request)
            except (LimitError, Interrupted) as stop:
                answer, stopped = cast(Answer, stop.partial), stop
            if answer.outcome.values is None:
                feedback.note("no solution was saved, since none was found")
                raise Discard
            file.writelines(solution_lines(problem, answer.outcome, path))
    except LimitError as stall:  # of a pipe
        stall.partial = answer
        feedback.note("no solution was saved")
        raise
    if stopped:
        raise stopped
    return answer


def _allow_for_rounding(
    answer: Answer, effort: int | None, budget: Budget, search: Options, report: Report
) -> None:
    try:
        report.rounding(allowing_for_rounding(answer, effort, budget, search))
    except LimitError:
        remedy = "a higher limit" if effort is None else "--check-rounding"
        feedback.note(f"the answer may hang on the rounding of long decimals; {remedy} would tell")


def _enumerate(problem: Problem, outcome: Outcome, budget: Budget, report: Report) -> int | str:
    if outcome.status != "optimal":
        return 0
    from unriddle.engines.linear._analysis import _optima

    if ray := _optima.endless_ray(problem, outcome, budget):
        report.endless(*ray)
        return "infinite"
    if not report.listing:
        return _optima.count_optimal(problem, outcome, budget, partial(setattr, report, "found"))
    for values in _optima.optimal_solutions(problem, outcome, budget):
        report.solution(values)
        report.found += 1
    return report.found
