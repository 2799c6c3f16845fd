"""Write CPLEX LP and free MPS, in the plainest forms, which every reader takes alike."""

from collections import Counter
from collections.abc import Iterable, Iterator

from unriddle._base.limits import MAX_DIGITS, require_at_most
from unriddle.engines.linear._formats._portable import portable
from unriddle.engines.linear._formats._slips import spelling
from unriddle.engines.linear._numbers import as_decimal
from unriddle.engines.linear._problem import Column, Number, Problem, Terms

_WIDTH = 100


def _text(number: Number) -> str:
    text = as_decimal(number)
    digits, _, exponent = text.partition("e")
    if len(text) > MAX_DIGITS or exponent:  # a file that we write must be one that we read
        count = max(sum(map(str.isdigit, text)), len(digits), abs(int(exponent or 0)))
        require_at_most(count, MAX_DIGITS, "digits in a number")
    return text


def lp_lines(original: Problem) -> Iterator[str]:
    problem, objective, comments = portable(original, "lp")
    columns = problem.columns

    def written(terms: Terms) -> Iterator[str]:
        for at, weight in (terms or {0: 0}).items():
            size = "" if abs(weight) == 1 else f"{_text(max(weight, -weight))} "
            yield f"{'-' if weight < 0 else '+'} {size}{columns[at].name}"

    # A reader numbers the columns as it meets them. If need be, the objective lists them all.
    sums = [problem.costs, *(row.terms for row in problem.rows)]
    in_order = [*{at: 0 for terms in sums for at in terms or [0]}] == [*range(len(columns))]
    costs = problem.costs if in_order else dict.fromkeys(range(len(columns)), 0) | problem.costs
    yield from (f"\\ {comment}" for comment in comments)
    yield "Maximize" if problem.maximize else "Minimize"
    yield from _wrapped(f" {objective}:", written(costs))
    yield "Subject To"
    for name, terms, lower, upper in problem.rows:
        if upper is None:
            side = ">= -1e30" if lower is None else f">= {_text(lower)}"
        else:
            side = f"{'<=' if lower is None else '='} {_text(upper)}"
        yield from _wrapped(f" {name}:", [*written(terms), side])
    alike = Counter(spelling(column.name) for column in columns)  # a bound shows that X is no slip
    if bounded := [c for c in columns if c[1:3] != (0, None) or alike[spelling(c.name)] > 1]:
        yield "Bounds"
        yield from map(_lp_bound, bounded)
    if integers := [column.name for column in columns if column.integer]:
        yield "General"
        yield from _wrapped("", integers)
    yield "End"


def _wrapped(line: str, parts: Iterable[str]) -> Iterator[str]:
    for at, part in enumerate(parts):
        if at and len(line) + len(part) >= _WIDTH:
            yield line
            line = "  "
        line += " " + (part if at else part.removeprefix("+ "))
    yield line


def _lp_bound(column: Column) -> str:
    name, lower, upper, _ = column
    if upper is None:
        return f" {name} free" if lower is None else f" {name} >= {_text(lower)}"
    if lower == upper:
        return f" {name} = {_text(upper)}"
    return f" {'-inf' if lower is None else _text(lower)} <= {name} <= {_text(upper)}"


def mps_lines(original: Problem) -> Iterator[str]:
    problem, objective, comments = portable(original, "mps")
    yield from (f"* {comment}" for comment in comments)
    yield "NAME          model"
    yield from ["OBJSENSE", "    MAX"] * problem.maximize
    yield from ("ROWS", f" N  {objective}")
    entries: list[list[tuple[str, Number]]] = [[] for _ in problem.columns]
    for at, cost in problem.costs.items():
        entries[at].append((objective, cost))
    sides, ranges = [], []
    for name, terms, lower, upper in problem.rows:
        kind = ("N" if upper is None else "L") if lower is None else "GE"[lower == upper]
        yield f" {kind}  {name}"
        for at, weight in terms.items():
            entries[at].append((name, weight))
        if side := upper if lower is None else lower:
            sides.append(_record("", "RHS", name, side))
        if lower is not None and upper is not None and lower != upper:
            ranges.append(_record("", "RANGE", name, upper - lower))
    yield "COLUMNS"
    marking = False
    for column, listed in zip(problem.columns, entries, strict=True):
        if column.integer != marking:
            marking = column.integer
            yield _marker(marking)
        yield from (_record("", column.name, *entry) for entry in listed or [(objective, 0)])
    yield from [_marker(False)] * marking
    yield from ("RHS", *sides, *["RANGES"] * bool(ranges), *ranges, "BOUNDS")
    for column in problem.columns:
        yield from (_record(kind, "BOUND", column.name, side) for kind, side in _mps_bounds(column))
    yield "ENDATA"


def _record(kind: str, first: str, second: str, number: Number | None) -> str:
    """Return a line that is fixed MPS too, if its names and its number are short enough."""
    return f" {kind:2} {first:8}  {second:8}  {'' if number is None else _text(number)}".rstrip()


def _marker(start: bool) -> str:
    return f"    MARKER    'MARKER'                 '{'INTORG' if start else 'INTEND'}'"


def _mps_bounds(column: Column) -> Iterator[tuple[str, Number | None]]:
    """Leave nothing to the defaults that solvers disagree on."""
    _, lower, upper, integer = column
    if lower == upper:
        yield "FR" if lower is None else "FX", lower
        return
    if lower != 0 or (upper is not None and upper < 0):
        yield "MI" if lower is None else "LO", lower
    if upper is not None or integer:
        yield "PL" if upper is None else "UP", upper
