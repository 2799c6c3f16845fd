"""Tighten a program without losing a solution, or changing a column's meaning.

So every step can be written in a proof, and all optimal solutions can still be listed.
"""

from dataclasses import replace
from math import ceil, floor, gcd

from unriddle._base.limits import Budget
from unriddle.engines.linear._lp._program import Constraint, Form, Program, Side, ratio
from unriddle.engines.linear._mip._box import Box
from unriddle.engines.linear._problem import Number, simplest
from unriddle.engines.linear._proof import Fact, Proof, combine, split, unsplit

_MOST_ROUNDS = 12


class Empty(Exception):
    """The program has no solution. In a proof, `reason` is an absurd fact."""

    def __init__(self, reason: Fact | None) -> None:
        self.reason = reason


def with_facts(program: Program, units: list[Number], proof: Proof) -> Program:
    """Return the program with the fact behind each row and bound."""

    def scaled(fact: Fact | None, unit: Number) -> Fact | None:
        return fact if unit == 1 else fact and combine([(ratio(1, unit), fact)])

    rows = [
        replace(
            row,
            lower_fact=scaled(proof.row_lower.get(at), unit),
            upper_fact=scaled(proof.row_upper.get(at), unit),
        )
        for at, (row, unit) in enumerate(zip(program.rows, units, strict=True))
    ]
    facts = {(at, 1): fact for at, fact in proof.lower.items()}
    facts |= {(at, -1): fact for at, fact in proof.upper.items()}
    return replace(program, rows=rows, facts=facts)


def presolve(program: Program, budget: Budget) -> Program:
    """Return the program with tighter bounds and rows, or raise Empty.

    Fixed columns leave the rows, and rows that cannot fail leave the program.
    """
    program = _with_whole_bounds(program)
    for _ in range(_MOST_ROUNDS):
        box = Box(program)
        if not box.propagate(budget):
            raise Empty(box.reason)
        rows, changed = [], False
        for at, row in enumerate(program.rows):
            if at % 256 == 0:
                budget.check()
            if new := _simplified(row, box, program.integer):
                rows.append(new)
                changed |= new is not row
        program = replace(within(program, box), rows=rows)
        if not changed:
            break
    return program


def within(program: Program, box: Box) -> Program:
    return replace(program, lower=box.lower, upper=box.upper, facts=box.facts)


def with_implied_integers(program: Program) -> Program:
    """Mark the continuous columns that an equation makes whole. VIPR cannot state this."""
    integer = program.integer[:]
    for row in program.rows * 2:
        if row.lower is not None and row.lower == row.upper and row.lower.denominator == 1:
            others = [column for column in row.terms if not integer[column]]
            if len(others) == 1 and abs(row.terms[others[0]]) == 1:
                integer[others[0]] = True
    return replace(program, integer=integer)


def _with_whole_bounds(program: Program) -> Program:
    lower, upper = program.lower[:], program.upper[:]
    facts = None if program.facts is None else dict(program.facts)
    for column, whole in enumerate(program.integer):
        for way, sides in (1, lower), (-1, upper):
            if whole and (side := sides[column]) is not None and type(side) is not int:
                sides[column] = way * ceil(way * side)
                if facts is not None:
                    facts[column, way] = combine([(1, facts[column, way])], rounded=True)
        low, high = lower[column], upper[column]
        if low is not None and high is not None and low > high:
            raise Empty(combine((1, facts[column, way]) for way in (1, -1)) if facts else None)
    return replace(program, lower=lower, upper=upper, facts=facts)


def _simplified(row: Constraint, box: Box, integer: list[bool]) -> Constraint | None:
    """Return the row itself, or a tighter one, or None if it cannot fail."""
    row = _reduced(row, box, integer)
    if row.lower is not None and row.upper is not None and row.lower > row.upper:
        raise Empty(row.lower_fact and combine([row.premise(1), row.premise(-1)]))
    least, most = _least_sum(row.terms, 1, box), _least_sum(row.terms, -1, box)
    if row.lower is not None and least is not None and least >= row.lower:
        row = replace(row, lower=None, lower_fact=None)
    if row.upper is not None and most is not None and -most <= row.upper:
        row = replace(row, upper=None, upper_fact=None)
    if row.upper is None:
        return None if row.lower is None else _tightened(row, 1, least, box, integer)
    return row if row.lower is not None else _tightened(row, -1, most, box, integer)


def _least_sum(terms: Form, sign: int, box: Box) -> Side:
    total: Number = 0
    lower, upper = box.lower, box.upper
    for column, entry in terms.items():
        side = lower[column] if entry * sign > 0 else upper[column]
        if side is None:
            return None
        total += entry * side
    return sign * total


def _reduced(row: Constraint, box: Box, integer: list[bool]) -> Constraint:
    """Take out the fixed columns and any common factor, and round the sides of a whole sum."""
    lower, upper = box.lower, box.upper
    fixed = [at for at in row.terms if lower[at] == upper[at] and lower[at] is not None]
    terms, constant = dict(row.terms), 0
    for column in fixed:
        constant += terms.pop(column) * lower[column]  # type: ignore[operator, assignment]
    unit, whole = gcd(*terms.values()) or 1, all(map(integer.__getitem__, terms))
    fractional = any(side is not None and side.denominator > 1 for side in (row.lower, row.upper))
    if not fixed and unit == 1 and not (whole and fractional):
        return row
    new = Constraint({column: entry // unit for column, entry in terms.items()}, None, None)
    facts = []
    for way, fact in (1, row.lower_fact), (-1, row.upper_fact):
        if fact:
            form = {column: way * entry for column, entry in new.terms.items()}
            fact = box.implied(form, [(ratio(1, unit), fact)])
            fact = combine([(1, fact)], rounded=True) if whole else fact
        facts.append(fact)
    new.lower_fact, new.upper_fact = facts
    if row.lower is not None:
        side = simplest(ratio(row.lower - constant, unit))
        new.lower = ceil(side) if whole else side
    if row.upper is not None:
        side = simplest(ratio(row.upper - constant, unit))
        new.upper = floor(side) if whole else side
    return new


def _tightened(
    row: Constraint, sign: int, least: Side, box: Box, integer: list[bool]
) -> Constraint:
    """Shorten each coefficient of which one step alone would more than satisfy the row.

    This is what turns a big M into the least that serves.
    """
    side = row.side(sign)
    if least is None or side is None:
        return row
    side *= sign
    enough = ceil(side - least)
    long = [at for at, entry in row.terms.items() if abs(entry) > enough and integer[at]]
    if not long:
        return row
    terms = {column: sign * entry for column, entry in row.terms.items()}
    fact = row.lower_fact or row.upper_fact
    for column in long:
        way, excess = 1 if terms[column] > 0 else -1, abs(terms[column]) - enough
        start = int(box.least(column, way) or 0)
        terms[column] = way * enough
        side -= excess * start
        if fact:
            stays, steps = cases = split({column: way}, start)
            staying = box.implied(terms, [(1, fact), (excess, stays)])
            fact = unsplit(cases, staying, box.implied(terms, [(enough, steps)]))
    return Constraint(terms, side, None, fact)
