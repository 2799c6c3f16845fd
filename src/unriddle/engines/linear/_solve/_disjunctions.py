"""State each condition as choices between two ways, and as rows where proved bounds allow that."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from unriddle._base.errors import InputError, printable
from unriddle._base.limits import Budget
from unriddle.engines.linear._presolve._propagation import enforce, propagate_bounds
from unriddle.engines.linear._presolve._reduction import Empty, Reduction
from unriddle.engines.linear._problem import Column, Number, Problem, Row, Terms, dot
from unriddle.engines.linear._program import Form, Program, ScaledRow, Side, ratio, scale

_ROUNDS = 100  # of propagation
_LOOSEST = 10**6  # a row that its switch moves by more, for each unit of a column, misleads doubles


class Limit(NamedTuple):
    """sign * terms . x >= least. It is a side of `row`, or else a bound on the one column."""

    terms: Form
    sign: int
    least: Number
    row: int | None = None


class Disjunction(NamedTuple):
    """All limits of one way or the other hold."""

    ways: tuple[list[Limit], list[Limit]]
    switch: int | None = None  # a binary column that is the number of that way
    members: Form | None = None  # of the ordered set that it is part of
    size: int = 0  # of that set


def _limits(terms: Form, lower: Side, upper: Side, row: int | None = None) -> list[Limit]:
    sides = (1, lower), (-1, upper)
    return [Limit(terms, sign, sign * side, row) for sign, side in sides if side is not None]


def disjunctions(problem: Problem, program: Program) -> list[Disjunction]:
    """The program is the problem's own, in which every row holds."""
    conditions, switched = problem.conditions, dict[int, Disjunction]()
    for at, (row, scaled) in enumerate(zip(problem.rows, program.rows, strict=True)):
        if switch := conditions.switches.get(row.name):
            column, value = switch
            if not problem.columns[column].is_binary:
                name = printable(problem.columns[column].name)
                raise InputError(
                    f"'{name}' switches the row '{printable(row.name)}', so it must be binary"
                )
            if column not in switched:
                ways = _limits({column: 1}, None, 0), _limits({column: 1}, 1, None)
                switched[column] = Disjunction(ways, column)
            switched[column].ways[value].extend(
                _limits(scaled.terms, scaled.lower, scaled.upper, at)
            )
    found = [*switched.values()]
    for at in sorted(conditions.semicontinuous):
        _, lower, upper, _ = problem.columns[at]
        if (lower or 0) > 0 or (upper or 0) < 0:
            found.append(Disjunction((_limits({at: 1}, 0, 0), _limits({at: 1}, lower, upper))))
    for _, size, weights in conditions.sets:
        members = dict.fromkeys(weights, 1)
        zeros = [_limits({at: 1}, 0, 0) for at in weights]
        for sides in _splits(len(weights), size):
            low, high = ([limit for at in side for limit in zeros[at]] for side in sides)
            found.append(Disjunction((low, high), None, members, size))
    return found


def _splits(length: int, size: int) -> Iterator[tuple[list[int], list[int]]]:
    """Yield pairs of groups of a set's places. The set is met just if one of each pair is all 0.

    Each run of `size` places has a Gray code, and each bit gives a pair (Vielma and Nemhauser).

    >>> [*_splits(5, 2)]
    [([2], [0, 4]), ([3, 4], [0, 1])]
    """
    codes = [run ^ run >> 1 for run in range(length - size + 1)]
    for bit in range(max(codes, default=0).bit_length()):
        runs = [codes[max(0, at - size + 1) : at + 1] for at in range(length)]
        bits = [{code >> bit & 1 for code in each} for each in runs]
        low, high = ([at for at in range(length) if way not in bits[at]] for way in (0, 1))
        yield low, high


def _propagate(bounds: Reduction, rounds: int) -> None:
    for _ in range(rounds):
        bounds.begin_round()
        propagate_bounds(bounds)
        if not bounds.has_news():
            break


def probed(relaxed: Program, choices: list[Disjunction], budget: Budget) -> Program:
    """Return the program with the bounds that follow from either way of a disjunction alike."""
    bounds = Reduction(relaxed, [], budget)
    _propagate(bounds, _ROUNDS)
    for ways, *_ in choices:
        ends = {(at, sign) for way in ways for each in way for at in each.terms for sign in (1, -1)}
        lower, upper, found = bounds.lower[:], bounds.upper[:], []
        for way in ways:
            with suppress(Empty):
                for terms, sign, least, _ in way:
                    enforce(bounds, terms, sign, least, None)
                _propagate(bounds, 2)
                found.append({end: bounds.least(*end) for end in ends})
            bounds.lower[:], bounds.upper[:] = lower, upper
            bounds.news.clear()
        for end in ends:
            leasts = [each for way in found if (each := way[end]) is not None]
            if bounds.least(*end) is None and 0 < len(leasts) == len(found):
                bounds.tighten(*end, min(leasts), None)
    return replace(relaxed, lower=bounds.lower, upper=bounds.upper)


class Relaxation:
    """A plain problem that has all solutions costing at most `cutoff`, and the rest that they meet.

    A limit that the bounds let fail by at most d becomes a row, in which the switch moves it by d.
    Those bounds are proved, so nothing is lost. Raises Empty if they contradict each other.
    """

    def __init__(
        self, relaxed: Program, choices: list[Disjunction], cutoff: Number | None, budget: Budget
    ) -> None:
        dear = (
            [] if cutoff is None else [ScaledRow(relaxed.costs, None, ratio(cutoff, relaxed.unit))]
        )
        self._bounds = bounds = Reduction(replace(relaxed, rows=relaxed.rows + dear), [], budget)
        _propagate(bounds, _ROUNDS)
        spans = zip(bounds.lower, bounds.upper, relaxed.integer, strict=True)
        self.problem = Problem(
            [Column("", *span) for span in spans],
            [Row("", {**row.terms}, row.lower, row.upper) for row in relaxed.rows],
            {at: cost * relaxed.unit for at, cost in relaxed.costs.items()},
        )
        self.open: list[Disjunction] = []
        self._added: list[Disjunction] = []  # for each column that is added as a switch
        for each in choices:
            budget.check()
            self._state(each)
        self.program = scale(self.problem, budget)

    def _state(self, disjunction: Disjunction) -> None:
        ways, switch, members, size = disjunction
        gaps = [[(limit, gap) for limit in way if (gap := self._gap(limit)) != 0] for way in ways]
        if switch is None and not all(gaps):
            return  # one way always holds
        if any(gap is None for way in gaps for _, gap in way):
            self.open.append(disjunction)
            if switch is None:
                return
        if switch is None:
            switch = len(self.problem.columns)
            self.problem.columns.append(Column("", 0, 1, True))
            self._added.append(disjunction)
        if members and (total := self._greatest_total(members, size)) is not None:
            sums = ({at: 1 for limit, _ in way for at in limit.terms} for way in gaps)
            gaps = [[(Limit(terms, -1, 0), total)] for terms in sums]
        for value, way in enumerate(gaps):
            for (terms, sign, least, row), gap in way:
                if gap and (row is not None or switch not in terms):
                    moved: Terms = {at: sign * each for at, each in terms.items()}
                    moved[switch] = moved.get(switch, 0) + (-gap if value else gap)
                    moved = {at: each for at, each in moved.items() if each}
                    self.problem.rows.append(Row("", moved, least - gap * value, None))

    def _gap(self, limit: Limit) -> Side:
        """Return the most by which it can fail, or None if that is unknown or too much."""
        least = self._bounds.least_sum(limit.terms, limit.sign)
        if least is None or limit.least - least > _LOOSEST * max(
            map(abs, limit.terms.values()), default=1
        ):
            return None
        return max(limit.least - least, 0)

    def _greatest_total(self, members: Form, size: int) -> Side:
        """Return the greatest of an ordered set's upper bounds, if that bounds their sum too."""
        bounds = self._bounds
        uppers = [bounds.upper[at] for at in members]
        if None in uppers or any((low := bounds.lower[at]) is None or low < 0 for at in members):
            return None
        most, first = max(each or 0 for each in uppers), next(iter(members))
        if size == 1:
            return most
        for row in map(bounds.rows.__getitem__, bounds.holders(first)):
            weight = row.terms[first]
            if (side := row.side(-weight)) is not None and all(
                row.terms.get(at) == weight for at in members
            ):
                sign = 1 if weight > 0 else -1
                rest = bounds.least_sum(row.terms | dict.fromkeys(members, 0), sign)
                if rest is not None and sign * side - rest <= most * abs(weight):
                    return most
        return None

    def extended(self, values: list[Number]) -> list[Number]:
        """Return a solution with values for the switches that were added."""
        firsts = (each.ways[0] for each in self._added)
        return values + [
            int(any(sign * dot(terms, values) < least for terms, sign, least, _ in way))
            for way in firsts
        ]
