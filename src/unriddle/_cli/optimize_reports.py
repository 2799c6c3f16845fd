"""What `unriddle optimize` prints, as text or as JSON."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from decimal import MAX_EMAX, MIN_EMIN, Context
from fractions import Fraction
from itertools import islice
from typing import Any

from unriddle._base.errors import printable
from unriddle._cli.terminal import show
from unriddle.engines.linear._analysis import _explanation
from unriddle.engines.linear._analysis._easing import Answer
from unriddle.engines.linear._api._result import conflict_names, easing, empty_columns
from unriddle.engines.linear._numbers import as_decimal, as_text, decimal_factor
from unriddle.engines.linear._problem import Column, Number, Outcome, Problem, Row
from unriddle.engines.linear._results import Contradiction, Ranges

_ROUGHLY = Context(prec=10, Emin=MIN_EMIN, Emax=MAX_EMAX)
_BRIEFLY = Context(prec=2, Emin=MIN_EMIN, Emax=MAX_EMAX)
_SHOWN_TERMS, _SHOWN_LIMITS = 8, 10


class Report:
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

    def rounding(self, second: Answer | None) -> None:
        """Take the answer that allows for rounding, or None if the first does not hang on it."""
        raise NotImplementedError

    def ranges(self, ranges: Ranges | None) -> None:
        raise NotImplementedError

    def endless(self, start: list[Number], step: list[Number]) -> None:
        raise NotImplementedError

    def solution(self, values: list[Number]) -> None:
        raise NotImplementedError

    def end(self, count: int | str | None) -> None:
        raise NotImplementedError


class JsonReport(Report):
    def outcome(self, problem: Problem, outcome: Outcome) -> None:
        super().outcome(problem, outcome)
        infeasible = outcome.status == "infeasible"
        empty = [column.name for column in empty_columns(problem)] if infeasible else None
        proof = _explanation.contradiction(problem, outcome)
        # A progress bar would overwrite half a line, so these wait for the rest of their own.
        self._fields = self._answer(outcome) | {
            "conflict_is_minimal": outcome.conflict_is_minimal if infeasible else None,
            "conflict_bounds": as_json(_explanation.conflict_bounds(problem, outcome, proof)),
            "contradiction": as_json(proof),
            "empty_variables": empty,
            "slacks": as_json(_explanation.slacks(problem, outcome)),
            "basis": _explanation.basis(problem, outcome),
            "ranges": None,
            "hangs_on_rounding": None,
            "allowing_for_rounding": None,
            "nodes": outcome.nodes,
        }

    def _answer(self, outcome: Outcome) -> dict[str, Any]:
        rows, duals = (row.name for row in self._problem.rows), outcome.duals
        return {
            "status": outcome.status,
            "objective": None if outcome.objective is None else as_text(outcome.objective),
            "bound": None if outcome.bound is None else as_text(outcome.bound),
            "values": self._named(outcome.values),
            "duals": None if duals is None else dict(zip(rows, map(as_text, duals), strict=True)),
            "reduced_costs": self._named(outcome.reduced_costs),
            "direction": self._named(outcome.direction),
            "conflict": conflict_names(self._problem, outcome),
        }

    def rounding(self, second: Answer | None) -> None:
        self._fields["hangs_on_rounding"] = second is not None
        if second and (eased := easing(second)):
            amounts = {
                kind: {name: as_text(amount) for name, amount in named.items()}
                for kind, named in eased._asdict().items()
            }
            answer = self._answer(second.outcome) | {"eased": amounts}
            self._fields["allowing_for_rounding"] = answer

    def ranges(self, ranges: Ranges | None) -> None:
        self._fields["ranges"] = as_json(ranges)

    def _named(self, numbers: list[Number] | None) -> dict[str, str] | None:
        names = (column.name for column in self._problem.columns)
        return None if numbers is None else dict(zip(names, map(as_text, numbers), strict=True))

    def endless(self, start: list[Number], step: list[Number]) -> None:
        self._fields |= {"values": self._named(start), "direction": self._named(step)}

    def solution(self, values: list[Number]) -> None:
        start = ", " if self.listed else json.dumps(self._fields)[:-1] + ', "solutions": ['
        self._list(start + json.dumps(self._named(values)))

    def end(self, count: int | str | None) -> None:
        counted = as_text(count) if isinstance(count, int) else json.dumps(count)
        fields: dict[str, object] = self._fields | {"solutions": [] if self.listing else None}
        show(("]" if self.listed else json.dumps(fields)[:-1]) + f', "count": {counted}}}')


class TextReport(Report):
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
            yield f"Best found: {readable(outcome.objective)}"
            yield f"Proved bound: {readable(outcome.bound)}"
            yield from _table("Values", problem.columns, outcome.values)
        else:
            yield f"Objective: {readable(outcome.objective)}"
            if not self.counting:
                yield from _table("Values", problem.columns, outcome.values)
                yield from _table("Duals", problem.rows, outcome.duals)
                yield from _table("Reduced costs", problem.columns, outcome.reduced_costs)

    def rounding(self, second: Answer | None) -> None:
        if not second or not (eased := easing(second)):
            return
        lines = ["", "That answer hangs on the last digits of long decimals. If they were rounded:"]
        lines += self._lines(second.problem, second.outcome)
        for title, amounts in zip(
            ("Rows eased", "Bounds eased", "Costs moved"), eased, strict=True
        ):
            lines += [f"{title}:"] * bool(amounts)
            for name, amount in amounts.items():
                brief = _BRIEFLY.divide(amount.numerator, amount.denominator).normalize(_BRIEFLY)
                lines.append(f"  {printable(name, 300)} by {brief:g}")
        show("\n".join(lines + ["", "As written:"] * self.counting))

    def ranges(self, ranges: Ranges | None) -> None:
        problem, outcome = self._problem, self._outcome
        slacks, basis = _explanation.slacks(problem, outcome), _explanation.basis(problem, outcome)
        lines = _table("Slacks", problem.rows, [slack or 0 for slack in (slacks or {}).values()])
        for title, kind, found in zip(
            ("Costs", "Sides"), ("variables", "rows"), ranges or (), strict=False
        ):
            lines += [f"{title} that keep this basis optimal:"] * bool(found)
            for name, (low, high) in found.items():
                place = (basis or {})[kind][name]
                ends = f"{'-inf' if low is None else readable(low)} to "
                ends += "inf" if high is None else readable(high)
                at = "at " * (place in ("lower", "upper"))
                lines.append(f"  {printable(name, 300)} ({at}{place}): {ends}")
        if lines:
            show("\n".join(lines))

    def endless(self, start: list[Number], step: list[Number]) -> None:
        columns = self._problem.columns
        lines = [*_table("An optimal solution", columns, start)]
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


def as_json(value: Any) -> Any:
    """Return records as objects, and exact numbers as strings."""
    value = value._asdict() if hasattr(value, "_asdict") else value
    if isinstance(value, dict):
        return {key: as_json(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [*map(as_json, value)]
    return as_text(value) if isinstance(value, int | Fraction) else value


def readable(number: Number | None) -> str:
    """Return a number exactly, and roughly too if it has no short decimal."""
    if number is None:
        return "none"
    if number.denominator == 1 or (number.denominator < 10**30 and decimal_factor(number) == 1):
        return as_decimal(number)
    above, below = number.as_integer_ratio()
    spare = max(0, min(above.bit_length(), below.bit_length()) - 200)  # Decimal reads them slowly
    return f"{as_text(number)} (about {_ROUGHLY.divide(above >> spare, below >> spare):g})"


def _table(title: str, named: Sequence[Column | Row], numbers: list[Number] | None) -> list[str]:
    if not numbers:
        return []
    shown = [(_name(each), n) for each, n in zip(named, numbers, strict=True) if n]
    if not shown:
        return [f"{title}: all 0"]
    width = min(max(len(name) for name, _ in shown), 30)
    heading = title + " (the rest are 0)" * (len(shown) < len(numbers)) + ":"
    return [heading, *(f"  {name:{width}} = {readable(number)}" for name, number in shown)]


def _name(named: Column | Row) -> str:
    return printable(named.name, 300)


def _conflict(problem: Problem, outcome: Outcome) -> Iterator[str]:
    if outcome.conflict:
        if proof := _explanation.contradiction(problem, outcome):
            yield from _limits(problem, proof)
        many = len(outcome.conflict) > 1
        what = "These rows cannot all hold" if many else "This row cannot hold"
        spare = " (some may be spare)" * (many and not outcome.conflict_is_minimal)
        yield f"{what}, given the variables' bounds and types{spare}:"
        for row in (problem.rows[at] for at in outcome.conflict):
            switch = problem.conditions.switches.get(row.name)
            only_if = f"{_name(problem.columns[switch[0]])} = {switch[1]} -> " if switch else ""
            yield f"  {_name(row)}: {only_if}{_between(row.lower, _sum(problem, row), row.upper)}"
    elif empty := empty_columns(problem):
        yield "No value is within these bounds:"
        for column in empty:
            limits = _between(column.lower, _name(column), column.upper)
            yield f"  {limits}" + ", an integer" * column.integer
    elif problem.conditions.sets:
        yield "The variables' bounds break an ordered set."


def _limits(problem: Problem, proof: Contradiction) -> Iterator[str]:
    """Yield the bounds and sides in a contradiction, and where each alone would undo it."""
    rows = {row.name: row for row in problem.rows}
    limits = [each for each in proof.multipliers if each.value or each.kind == "bound"]
    yield f"It fails by {_rough(proof.gap)}. These limits take part, each with its multiplier:"
    for kind, name, side, value, times in limits[:_SHOWN_LIMITS]:
        way, relation = (-1, ">=") if side == "lower" else (1, "<=")
        relation = "=" if kind == "row" and rows[name].lower == rows[name].upper else relation
        limit = f"{kind} {printable(name, 300)} {relation} {_plain(value)}"
        enough = (
            f"{_rough(value + way * Fraction(proof.gap) / times)} or {('more', 'less')[way < 0]}"
        )
        yield f"  {limit} (times {_rough(times)}); alone, it would have to be {enough}"
    if (more := len(limits) - _SHOWN_LIMITS) > 0:
        yield f"  and {more:,} more, which --json lists"


def _rough(number: Number) -> str:
    """Return a number exactly if that is short."""
    if number.denominator < 1000 or (number.denominator <= 10**12 and decimal_factor(number) == 1):
        return _plain(number)
    return f"about {_ROUGHLY.divide(number.numerator, number.denominator):g}"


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
