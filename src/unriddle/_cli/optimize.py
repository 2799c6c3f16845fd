"""`unriddle optimize`."""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from decimal import MAX_EMAX, MIN_EMIN, Context
from itertools import islice
from typing import Any

from unriddle._base import feedback
from unriddle._base.errors import InputError, LimitError, printable
from unriddle._base.limits import Budget
from unriddle._base.options import MEMORY_LIMIT, TIME_LIMIT, open_ended_budget
from unriddle._cli import status
from unriddle._cli.arguments import Parser
from unriddle._cli.models import read_model
from unriddle._cli.terminal import show
from unriddle.engines.linear import _optimize
from unriddle.engines.linear._api._certificates import optimize_to_file
from unriddle.engines.linear._api._model import empty_columns
from unriddle.engines.linear._numbers import as_decimal, as_text, decimal_factor
from unriddle.engines.linear._problem import Column, Number, Outcome, Problem, Row

_DESCRIPTION = """\
Solve a linear or mixed-integer program exactly.

MODEL is a CPLEX LP or MPS file, which may be gzipped, or - for stdin."""
_EXAMPLES = """\
  unriddle optimize plan.lp
  unriddle optimize plan.mps.gz --json --time-limit 600
  unriddle optimize queens.lp --count
  unriddle optimize plan.lp --certificate plan.vipr"""
_ROUGHLY = Context(prec=10, Emin=MIN_EMIN, Emax=MAX_EMAX)
_SHOWN_TERMS = 8


def parser() -> Parser:
    parser = Parser("optimize", "MODEL [options]", _DESCRIPTION, _EXAMPLES)
    parser.add_argument("--json", action="store_true", help="print JSON, with numbers as strings")
    parser.add_argument("--all", action="store_true", help="list every optimal solution")
    parser.add_argument("--count", action="store_true", help="count the optimal solutions")
    parser.add_argument("--certificate", metavar="FILE", help="write a proof, in the VIPR format")
    parser.add_options(TIME_LIMIT, MEMORY_LIMIT)
    return parser


def run(arguments: Namespace) -> int:
    operands, options = arguments.operands + arguments.rest, arguments.options
    if len(operands) != 1:
        raise InputError("name one model: an LP or MPS file, or - for stdin")
    if arguments.all and arguments.count:
        raise InputError("choose one of --all and --count; --all counts too")
    budget = open_ended_budget(options.get("time_limit"), options.get("memory_limit"))
    _require_apart(operands[0], arguments.certificate)
    problem = Problem()
    report = (_Json if arguments.json else _Text)(arguments)
    try:
        problem = read_model(operands[0], budget)
        outcome = optimize_to_file(problem, budget, arguments.certificate)
    except (LimitError, KeyboardInterrupt) as stop:
        partial = getattr(stop, "partial", None)
        if partial or getattr(stop, "option", True):  # not for a file that is refused outright
            report.outcome(problem, partial or Outcome())
            report.end(None)
        if arguments.certificate:
            feedback.note("no certificate was written")
        raise
    if arguments.certificate and outcome.status == "unbounded":
        feedback.note("no certificate was written: the point and the direction are the proof")
    report.outcome(problem, outcome)
    count = None
    try:
        if arguments.all or arguments.count:
            count = _enumerate(problem, outcome, budget, report)
    finally:
        report.end(count)
    return status.ANSWERED


def _require_apart(model: str, certificate: str | None) -> None:
    if certificate in ("-", ""):
        raise InputError("--certificate needs the name of a file")
    if not certificate or not os.path.isfile(certificate):
        return
    for other, what in ((0 if model == "-" else model, "the model itself"), (1, "the output")):
        if os.path.exists(other) and os.path.samestat(os.stat(other), os.stat(certificate)):
            raise InputError(f"--certificate names {what}; choose another file")


def _enumerate(problem: Problem, outcome: Outcome, budget: Budget, report: "_Report") -> int | str:
    if outcome.status != "optimal":
        return 0
    if step := _optimize.endless_direction(problem, outcome, budget):
        report.endless(step)
        return "infinite"
    for values in _optimize.optimal_solutions(problem, outcome, budget):
        if report.listing:
            report.solution(values)
        report.found += 1
    return report.found


class _Report:
    """Prints as the work goes, so that solutions are never all held, and a limit loses none."""

    def __init__(self, arguments: Namespace) -> None:
        self.listing, self.counting = arguments.all, arguments.all or arguments.count
        self.found = self.listed = 0
        self._problem, self._outcome = Problem(), Outcome()

    def outcome(self, problem: Problem, outcome: Outcome) -> None:
        self._problem, self._outcome = problem, outcome

    def _list(self, solution: str) -> None:
        if sys.stdout.isatty():
            show("", end="")  # clears the progress bar, which a pipe leaves in peace
        self.listed += 1
        sys.stdout.write(f"{solution}\n")

    def endless(self, step: list[Number]) -> None:
        raise NotImplementedError

    def solution(self, values: list[Number]) -> None:
        raise NotImplementedError

    def end(self, count: int | str | None) -> None:
        raise NotImplementedError


class _Json(_Report):
    def outcome(self, problem: Problem, outcome: Outcome) -> None:
        super().outcome(problem, outcome)
        objective, bound = (
            n if n is None else as_text(n) for n in (outcome.objective, outcome.bound)
        )
        fields: dict[str, Any] = {"status": outcome.status, "objective": objective, "bound": bound}
        fields["values"] = self._named(outcome.values)
        if outcome.status == "infeasible":
            conflict = outcome.conflict
            fields["conflict"] = conflict and [problem.rows[at].name for at in conflict]
            fields["conflict_is_minimal"] = outcome.conflict_is_minimal
            fields["empty_variables"] = [column.name for column in empty_columns(problem)]
        if outcome.direction is not None:
            fields["direction"] = self._named(outcome.direction)
        if outcome.duals is not None:
            names = (row.name for row in problem.rows)
            fields["duals"] = dict(zip(names, map(as_text, outcome.duals), strict=True))
            fields["reduced_costs"] = self._named(outcome.reduced_costs)
        # A progress bar would overwrite half a line, so this waits for the rest of its own.
        self._waiting = json.dumps(fields | {"nodes": outcome.nodes}).removesuffix("}")

    def _named(self, numbers: list[Number] | None) -> dict[str, str] | None:
        names = (column.name for column in self._problem.columns)
        return None if numbers is None else dict(zip(names, map(as_text, numbers), strict=True))

    def endless(self, step: list[Number]) -> None:
        self._waiting += f', "direction": {json.dumps(self._named(step))}'

    def solution(self, values: list[Number]) -> None:
        start = ", " if self.listed else f'{self._waiting}, "solutions": ['
        self._list(start + json.dumps(self._named(values)))

    def end(self, count: int | str | None) -> None:
        solutions = "]" if self.listed else self._waiting + ', "solutions": []' * self.listing
        counted = as_text(count) if isinstance(count, int) else json.dumps(count)
        show(solutions + f', "count": {counted}' * self.counting + "}")


class _Text(_Report):
    def outcome(self, problem: Problem, outcome: Outcome) -> None:
        super().outcome(problem, outcome)
        show("\n".join(self._lines(problem, outcome)))

    def _lines(self, problem: Problem, outcome: Outcome) -> Iterator[str]:
        yield f"Status: {outcome.status}"
        if outcome.status == "infeasible":
            yield from _conflict(problem, outcome)
        elif outcome.status == "unbounded":
            yield from _table("A solution", problem.columns, outcome.values)
            title = "A direction that improves it without end"
            yield from _table(title, problem.columns, outcome.direction)
        elif outcome.status == "unknown":
            yield f"Best found: {_readable(outcome.objective)}"
            yield f"Proved bound: {_readable(outcome.bound)}"
            yield from _table("Values", problem.columns, outcome.values)
        else:
            yield f"Objective: {_readable(outcome.objective)}"
            if not self.counting:
                yield from _table("Values", problem.columns, outcome.values)
                yield from _table("Duals", problem.rows, outcome.duals)
                yield from _table("Reduced costs", problem.columns, outcome.reduced_costs)

    def endless(self, step: list[Number]) -> None:
        columns = self._problem.columns
        lines = [*_table("An optimal solution", columns, self._outcome.values)]
        lines += _table("A direction that keeps it optimal without end", columns, step)
        show("\n".join(lines))

    def solution(self, values: list[Number]) -> None:
        self._list("\n".join(_table(f"Solution {self.listed + 1}", self._problem.columns, values)))

    def end(self, count: int | str | None) -> None:
        if count is None and self.counting and self._outcome.status == "optimal":
            show(f"Optimal solutions: unknown, and at least {max(self.found, 1)}")
        elif count is not None:
            counted = as_text(count) if isinstance(count, int) else "infinite (endlessly many)"
            show(f"Optimal solutions: {counted}")


def _readable(number: Number | None) -> str:
    """Return a number exactly, and roughly too if it has no short decimal."""
    if number is None:
        return "none"
    if number.denominator == 1 or (number.denominator < 10**30 and decimal_factor(number) == 1):
        return as_decimal(number)
    return f"{as_text(number)} (about {_ROUGHLY.divide(number.numerator, number.denominator):g})"


def _table(title: str, named: Sequence[Column | Row], numbers: list[Number] | None) -> list[str]:
    if not numbers:
        return []
    shown = [(_name(each), n) for each, n in zip(named, numbers, strict=True) if n]
    if not shown:
        return [f"{title}: all 0"]
    width = min(max(len(name) for name, _ in shown), 30)
    heading = title + " (the rest are 0)" * (len(shown) < len(numbers)) + ":"
    return [heading, *(f"  {name:{width}} = {_readable(number)}" for name, number in shown)]


def _name(named: Column | Row) -> str:
    return printable(named.name, 300)


def _conflict(problem: Problem, outcome: Outcome) -> Iterator[str]:
    if outcome.conflict:
        many = len(outcome.conflict) > 1
        what = "These rows cannot all hold" if many else "This row cannot hold"
        spare = " (some may be spare)" * (many and not outcome.conflict_is_minimal)
        yield f"{what}, given the variables' bounds and types{spare}:"
        for row in (problem.rows[at] for at in outcome.conflict):
            yield f"  {_name(row)}: {_between(row.lower, _sum(problem, row), row.upper)}"
    elif empty := empty_columns(problem):
        yield "No value is within these bounds:"
        for column in empty:
            limits = _between(column.lower, _name(column), column.upper)
            yield f"  {limits}" + ", an integer" * column.integer


def _plain(number: Number) -> str:
    return as_decimal(number) if decimal_factor(number) == 1 else as_text(number)


def _sum(problem: Problem, row: Row) -> str:
    parts = [
        ("- " if weight < 0 else "+ ")
        + f"{_plain(max(weight, -weight))} " * (abs(weight) != 1)
        + _name(problem.columns[at])
        for at, weight in islice(row.terms.items(), _SHOWN_TERMS)
    ]
    return " ".join(parts + ["..."] * (len(row.terms) > _SHOWN_TERMS)).removeprefix("+ ") or "0"


def _between(lower: Number | None, middle: str, upper: Number | None) -> str:
    if lower is not None and upper in (lower, None):
        return f"{middle} {'>=' if upper is None else '='} {_plain(lower)}"
    left = "" if lower is None else f"{_plain(lower)} <= "
    return left + middle + ("" if upper is None else f" <= {_plain(upper)}")
