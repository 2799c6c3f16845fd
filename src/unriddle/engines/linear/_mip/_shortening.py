"""Relax a program until its coefficients fit the kernels' words."""

from dataclasses import replace

from unriddle.engines.linear._problem import Number
from unriddle.engines.linear._program import Form, Program, ScaledRow, least_sum, ratio
from unriddle.engines.linear._proof import negated

_BITS = 41


def shortened(program: Program) -> tuple[Program, bool]:
    """Return a relaxation, and whether it is the same. OverflowError if the costs stay long."""
    if not _is_long(program.costs) and not any(_is_long(row.terms) for row in program.rows):
        return program, True
    rows = []
    for row in program.rows:
        if not _is_long(row.terms):
            rows.append(row)
            continue
        for sign, side, fact in (1, row.lower, row.lower_fact), (-1, row.upper, row.upper_fact):
            terms = {column: sign * entry for column, entry in row.terms.items()}
            if side is not None and (found := _rounded(program, terms)):
                short, unit, least = found
                fact = fact and program.implied(short, [(ratio(1, unit), fact)])
                rows.append(ScaledRow(short, ratio(sign * side + least, unit), None, fact))
    program = replace(program, rows=rows)
    if _is_long(program.costs):
        if not (found := _rounded(program, negated(program.costs))):  # type: ignore[arg-type]
            raise OverflowError
        short, unit, least = found
        fact = program.cost_fact
        if program.facts is not None:
            rest = {at: cost + unit * short.get(at, 0) for at, cost in program.costs.items()}
            fact = program.as_cost(program.implied({at: x for at, x in rest.items() if x}, []))
        costs = {column: -entry for column, entry in short.items()}
        offset = program.offset + program.unit * least
        program = replace(
            program, costs=costs, unit=program.unit * unit, offset=offset, cost_fact=fact
        )
    return program, False


def _is_long(terms: Form) -> bool:
    return max(max(terms.values(), default=0), -min(terms.values(), default=0)) >> _BITS > 0


def _rounded(program: Program, terms: Form) -> tuple[Form, int, Number] | None:
    """Return short terms, their unit, and the least by which they pass the long ones."""
    unit = 1 << max(map(abs, terms.values())).bit_length() - _BITS + 1
    short, errors = {}, {}
    for column, entry in terms.items():
        rounded = entry // unit if program.lower[column] is None else -(-entry // unit)
        errors[column] = rounded * unit - entry
        if rounded:
            short[column] = rounded
    least = least_sum(errors, program.lower, program.upper)
    return None if least is None else (short, unit, least)
