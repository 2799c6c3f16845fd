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
    columns, conditions = problem.columns, problem.conditions
    switches = {switch.column for switch in conditions.switches.values()}

    def written(terms: Terms) -> Iterator[str]:
        for at, weight in (terms or {0: 0}).items():
            size = "" if abs(weight) == 1 else f"{_text(max(weight, -weight))} "
            yield f"{'-' if weight < 0 else '+'} {size}{columns[at].name}"

    # A reader numbers the columns as it meets them. If need be, the objective lists them all.
    sums = [problem.costs, *(row.terms for row in problem.rows)]
    in_order = not switches and [*{at: 0 for terms in sums for at in terms or [0]}] == [
        *range(len(columns))
    ]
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
        switch = conditions.switches.get(name)
        only_if = f" {columns[switch.column].name} = {switch.value} ->" if switch else ""
        yield from _wrapped(f" {name}:{only_if}", [*written(terms), side])
    alike = Counter(spelling(column.name) for column in columns)  # a bound shows that X is no slip
    if bounded := [c for c in columns if c[1:3] != (0, None) or alike[spelling(c.name)] > 1]:
        yield "Bounds"
        yield from map(_lp_bound, bounded)
    integers = {at for at, column in enumerate(columns) if column.integer}
    for heading, listed in (
        ("Binary", switches),
        ("General", integers - switches),
        ("Semi-Continuous", conditions.semicontinuous),
    ):
        if listed:
            yield heading
            yield from _wrapped("", (columns[at].name for at in sorted(listed)))
    yield from ["SOS"] * bool(conditions.sets)
    for name, size, weights in conditions.sets:
        members = (f"{columns[at].name}:{_text(weight)}" for at, weight in weights.items())
        yield from _wrapped(f" {name}: S{size}::", members)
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
    names, conditions = [column.name for column in problem.columns], problem.conditions
    for at, column in enumerate(problem.columns):
        bounds = _mps_bounds(column, at in conditions.semicontinuous)
        yield from (_record(kind, "BOUND", column.name, side) for kind, side in bounds)
    yield from ["SOS"] * bool(conditions.sets)
    for name, size, weights in conditions.sets:
        yield f" S{size} {name}"
        yield from (f"    {names[at]:8}  {_text(weight)}" for at, weight in weights.items())
    yield from ["INDICATORS"] * bool(conditions.switches)
    for name, (at, value) in conditions.switches.items():
        yield _record("IF", name, names[at], value)
    yield "ENDATA"


def _record(kind: str, first: str, second: str, number: Number | str | None) -> str:
    """Return a line that is fixed MPS too, if its names and its number are short enough."""
    text = number if isinstance(number, str | None) else _text(number)
    return f" {kind:2} {first:8}  {second:8}  {text or ''}".rstrip()


def _marker(start: bool) -> str:
    return f"    MARKER    'MARKER'                 '{'INTORG' if start else 'INTEND'}'"


def _mps_bounds(
    column: Column, is_semicontinuous: bool
) -> Iterator[tuple[str, Number | str | None]]:
    """Leave nothing to the defaults that solvers disagree on."""
    _, lower, upper, integer = column
    if is_semicontinuous:
        yield from [
            ("MI" if lower is None else "LO", lower),
            ("SC", "1e30" if upper is None else upper),
        ]
        return
    if lower == upper:
        yield "FR" if lower is None else "FX", lower
        return
    if lower != 0 or (upper is not None and upper < 0):
        yield "MI" if lower is None else "LO", lower
    if upper is not None or integer:
        yield "PL" if upper is None else "UP", upper
