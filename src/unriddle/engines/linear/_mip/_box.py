"""The bounds on each column at a node, and what exact arithmetic deduces within them.

Rows tighten bounds. And any weights on the rows give a lower bound on the cost, once whatever they
leave of each cost is charged to that column's bounds (Neumaier and Shcherbina, 2004). So the duals
of a floating-point solver, rounded to whole numbers, prove a bound however wrong they are.

`_box_kernel` is the compiled twin. This one has no limit on size, and can give its reasons.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from fractions import Fraction
from math import floor, frexp, inf, isfinite, ldexp
from typing import Any, Protocol

from unriddle._base.limits import Budget
from unriddle.engines.linear._lp._floats import Doubles, Floats, rough, rough_sides
from unriddle.engines.linear._lp._program import Form, Program, Side, ratio, weighted_sum
from unriddle.engines.linear._problem import Number, magnitude
from unriddle.engines.linear._proof import Fact, Rule

GRAIN = 2**16  # a bound on the cost is a whole number of these parts
FRACTIONAL = 1e-6  # from this far off a whole number

_DUAL_BITS = 48
_VISITS_A_ROW = 8  # two rows can push each other's bounds along for ever
_FARTHEST = 2**40  # a deduced bound beyond this is of no use
_SHORT_DENOMINATOR = 2**10

Premises = list[tuple[Number, Fact]]


class NodeBounds(Protocol):
    """What the tree needs of a box. A method that returns False leaves its `reason`."""

    lower_floats: Doubles  # for the LP, which is not told what is deduced of continuous columns
    upper_floats: Doubles
    reason: Fact | None

    def span(self, column: int) -> tuple[Any, Any]: ...
    def tighten(self, column: int, way: int, least: int, fact: Fact | None) -> bool: ...
    def propagate(self) -> bool: ...
    def take_changes(self) -> Any: ...
    def replay(self, changes: list[Any]) -> None: ...
    def bound(self, duals: Doubles) -> int | None: ...
    def admits(self, ray: Doubles) -> bool: ...
    def keep_below(self, threshold: int, cutoff: Fact | None) -> bool: ...
    def fractional(self, values: Doubles) -> list[int] | None: ...
    def unfixed(self) -> int: ...


class Box:
    """A bound is held as `way` * x >= least, where the way is 1 for lower and -1 for upper."""

    def __init__(self, program: Program, floats: Floats | None = None) -> None:
        self._program, self._floats = program, floats
        self._integers = [column for column, whole in enumerate(program.integer) if whole]
        self._holders: list[list[int]] = [[] for _ in program.lower]
        for at, row in enumerate(program.rows):
            for column in row.terms:
                self._holders[column].append(at)
        self._waiting = deque(range(len(program.rows)))
        self._queued = set(self._waiting)
        self._changes: list[tuple[int, int, Number, Fact | None]] = []
        self._priced: tuple[Form, Form, int, Number] = {}, {}, 1, 0
        self.reason: Fact | None = None
        self._reset()

    def _reset(self) -> None:
        program = self._program
        self.lower, self.upper = program.lower[:], program.upper[:]
        self.facts = None if program.facts is None else dict(program.facts)
        self.lower_floats = rough_sides(self.lower, -inf)
        self.upper_floats = rough_sides(self.upper, inf)

    def span(self, column: int) -> tuple[Side, Side]:
        return self.lower[column], self.upper[column]

    def least(self, column: int, way: Number) -> Side:
        """Return the least that `way` times the column can be."""
        side = self.lower[column] if way > 0 else self.upper[column]
        return side and way * side

    def _set(self, column: int, way: int, least: Number, fact: Fact | None) -> None:
        (self.lower if way > 0 else self.upper)[column] = way * least
        if self._program.integer[column]:
            (self.lower_floats if way > 0 else self.upper_floats)[column] = rough(way * least)
        if self.facts is not None and fact:
            self.facts[column, way] = fact

    def tighten(self, column: int, way: int, least: Number, fact: Fact | None) -> bool:
        """Hold `way` * x >= least. False if that leaves nothing."""
        old, opposite = self.least(column, way), self.least(column, -way)
        if old is not None and old >= least:
            return True
        if opposite is not None and least + opposite > 0:
            self.reason = fact and self.implied({}, [(1, fact)])
            return False
        self._set(column, way, least, fact)
        self._changes.append((column, way, least, fact))
        rows = [row for row in self._holders[column] if row not in self._queued]
        self._waiting += rows
        self._queued.update(rows)
        return True

    def take_changes(self) -> list[tuple[int, int, Number, Fact | None]]:
        changes, self._changes = self._changes, []
        return changes

    def replay(self, changes: list[Any]) -> None:
        """Start again from the program's bounds, and make these runs of changes."""
        self._reset()
        self._changes.clear()
        self._waiting.clear()
        self._queued.clear()
        for run in changes:
            for change in run:
                self._set(*change)

    def propagate(self, budget: Budget | None = None) -> bool:
        """Tighten bounds by the rows whose columns have changed. False if one cannot hold."""
        rows = self._program.rows
        for visit in range(_VISITS_A_ROW * len(rows)):
            if not self._waiting:
                break
            if budget and visit % 256 == 0:
                budget.check()
            self._queued.remove(at := self._waiting.popleft())
            row = rows[at]
            for way, side, fact in (1, row.lower, row.lower_fact), (-1, row.upper, row.upper_fact):
                if side is not None and not self.enforce(row.terms, way, way * side, fact):
                    return False
        return True

    def enforce(self, terms: Form, sign: int, least: Number, fact: Fact | None) -> bool:
        """Tighten bounds by sign * terms . x >= least."""
        slack, loose = -least, []
        for column, entry in terms.items():
            side = self.upper[column] if entry * sign > 0 else self.lower[column]
            if side is None:
                loose.append(column)
            else:
                slack += sign * entry * side
        if len(loose) > 1:
            return True
        if not loose and slack < 0:
            self.reason = fact and self.implied({}, [(1, fact)])
            return False
        reasons = self._bounds_against(terms, sign) if fact else []
        for column in loose or terms:
            size, way = abs(terms[column]), 1 if terms[column] * sign > 0 else -1
            old, opposite = self.least(column, way), self.least(column, -way)
            if old is not None and opposite is not None and size * -(old + opposite) <= slack:
                continue
            reach = -size * (opposite or 0) - slack
            new = self._worthwhile(column, way, reach, size, len(terms))
            if new is not None:
                why = None
                if fact:  # in two steps, so that the long sum has whole weights
                    rule: Rule = "rnd" if self._program.integer[column] else "lin"
                    total = Fact({column: way * size}, reach, "lin", _others(fact, reasons, column))
                    why = Fact({column: way}, new, rule, [(ratio(1, size), total)])
                if not self.tighten(column, way, new, why):
                    return False
        return True

    def _bounds_against(self, terms: Form, sign: int) -> list[tuple[int, int, Fact | None]]:
        assert self.facts is not None
        return [
            (column, abs(entry), self.facts.get((column, -1 if entry * sign > 0 else 1)))
            for column, entry in terms.items()
        ]

    def _worthwhile(self, column: int, way: int, least: Number, size: int, count: int) -> Side:
        """Round `least` / `size` for a bound, or return None if it would gain too little."""
        old, opposite = self.least(column, way), self.least(column, -way)
        if self._program.integer[column]:
            new: Number = -(-least // size)
        else:
            new = ratio(least, size)
            if count > 1 and -new != opposite:
                if new.denominator > _SHORT_DENOMINATOR:
                    new = ratio(floor(new * _SHORT_DENOMINATOR), _SHORT_DENOMINATOR)
                extent = magnitude(new) if opposite is None else -(new + opposite)
                if old is not None and 16 * (new - old) <= extent:
                    return None
        return new if count == 1 or magnitude(new) < _FARTHEST or opposite is not None else None

    def implied(self, target: Form, premises: Iterable[tuple[Number, Fact]]) -> Fact:
        """Return the least that the target can be, by these facts and by the bounds."""
        assert self.facts is not None
        used = [(weight, fact) for weight, fact in premises if weight]
        rest: dict[int, Number] = dict(target)
        for weight, fact in used:
            for column, entry in fact.terms.items():
                rest[column] = rest.get(column, 0) - weight * entry
        used += [
            (magnitude(entry), self.facts[column, 1 if entry > 0 else -1])
            for column, entry in rest.items()
            if entry
        ]
        return Fact(dict(target), sum(weight * fact.least for weight, fact in used), "lin", used)

    def dual_fact(self, costs: Form, duals: Form, scale: int) -> Fact:
        """Return the bound on the costs that the rows give, each times its dual over `scale`."""
        rows = self._program.rows
        scaled = self.implied(
            {column: scale * cost for column, cost in costs.items()},
            (rows[row].premise(dual) for row, dual in duals.items()),
        )
        return Fact(dict(costs), ratio(scaled.least, scale), "lin", [(Fraction(1, scale), scaled)])

    def last_bound(self) -> Fact:
        """Return what `bound` found, as a fact."""
        duals, _, scale, _ = self._priced
        return self.dual_fact(self._program.costs, duals, scale)

    def _price(self, costs: Form, weights: Doubles) -> Number | None:
        """Return the least cost that these weights on the rows prove, if any."""
        assert self._floats
        rows, shifts = self._program.rows, self._floats.shifts
        usable = {
            row: weight
            for row, weight in enumerate(weights)
            if weight and isfinite(weight) and rows[row].side(weight) is not None
        }
        bits = max(0, _DUAL_BITS - max((frexp(each)[1] for each in usable.values()), default=0))
        shift = max((shifts[row] for row in usable), default=0)
        up = shift + (self._floats.cost_shift if costs else 0)
        duals = {row: int(ldexp(each, bits)) << up - shifts[row] for row, each in usable.items()}
        duals, scale = {row: dual for row, dual in duals.items() if dual}, 1 << bits + shift
        prices = {column: -entry for column, entry in weighted_sum(rows, duals).items()}
        for column, cost in costs.items():
            prices[column] = prices.get(column, 0) + scale * cost
        total = sum(dual * (rows[row].side(dual) or 0) for row, dual in duals.items())
        for column, price in prices.items():
            if price:
                if (least := self.least(column, price)) is None:
                    return None
                total += least
        self._priced = duals, prices, scale, total
        return total

    def bound(self, duals: Doubles) -> int | None:
        """Return a number of grains that no solution in the box costs less than, or None."""
        total = self._price(self._program.costs, duals)
        return None if total is None else total * GRAIN // self._priced[2]

    def admits(self, ray: Doubles) -> bool:
        """Return False if the rows, with these weights, cannot hold in the box."""
        total = self._price({}, ray)
        if total is None or total <= 0:
            return True
        if self.facts is not None:
            self.reason = self.dual_fact({}, self._priced[0], 1)
        return False

    def keep_below(self, threshold: int, cutoff: Fact | None) -> bool:
        """After `bound`, forbid each whole value whose price alone would reach the threshold.

        A proof needs `cutoff`, the assumption that the cost is below the threshold.
        """
        duals, prices, scale, total = self._priced
        if self.facts is not None and not cutoff:
            return True
        terms = {column: -price for column, price in prices.items() if price}
        least = total - sum(self.least(at, -entry) or 0 for at, entry in terms.items())
        least -= Fraction((threshold - 1) * scale if cutoff else threshold * scale, GRAIN)
        fact = None
        if cutoff:
            premises = [self._program.rows[row].premise(dual) for row, dual in duals.items()]
            fact = Fact(dict(terms), least, "lin", [(scale, cutoff), *premises])
        return self.enforce(terms, 1, least, fact)

    def fractional(self, values: Doubles) -> list[int] | None:
        """Return the integer columns whose values are not whole, or None if one is outside."""
        found = []
        for column in self._integers:
            value = values[column]
            if not self.lower_floats[column] - 0.01 < value < self.upper_floats[column] + 0.01:
                return None
            if self.lower_floats[column] < value < self.upper_floats[column] and (
                FRACTIONAL < value % 1 < 1 - FRACTIONAL
            ):
                found.append(column)
        return found

    def unfixed(self) -> int:
        """Return an integer column that has more than one value left, or -1."""
        lower, upper = self.lower, self.upper
        return next(
            (at for at in self._integers if lower[at] is None or lower[at] != upper[at]), -1
        )


def _others(
    row: Fact, bounds: list[tuple[int, int, Fact | None]], column: int
) -> Iterator[tuple[Number, Fact]]:
    """Yield the premises of a column's new bound. Few are ever asked for."""
    yield 1, row
    for other, weight, fact in bounds:
        if other != column:
            assert fact
            yield weight, fact
