"""Minimise over a box, by listing the solutions whose cost lies in a window.

A window starts at the proved bound. If it is empty the bound rises, and the next is wider. A
solution in it ends the listing only when a window below that solution is much smaller.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from math import ceil

from unriddle._base.limits import Budget
from unriddle.engines.linear._lattice import _natural
from unriddle.engines.linear._lattice._box import Box, BoxSearch, box_of, samples
from unriddle.engines.linear._lattice._polyhedron import Polyhedron
from unriddle.engines.linear._lattice._whole import is_narrow
from unriddle.engines.linear._problem import Number, Outcome, Problem, Row, dot

_FEW_DIMENSIONS = 12  # up to here, an LP in each layer is quick
_FEW_SOLUTIONS = 12  # in bits
_MOST_EMPTY_WINDOWS = 60
_MOST_MISSES = 30  # points of a shadow with no solution above them
_SMALL_RANGE = 3
_LISTED = 200  # solutions of one window, before a narrower one is tried


def is_boxlike(problem: Problem) -> bool:
    """Tell whether a problem has many dimensions, and the columns' own bounds give its shape."""
    bounded = sum(None not in (each.lower, each.upper) for each in problem.columns)
    equations = sum(row.lower is not None and row.lower == row.upper for row in problem.rows)
    return bounded - equations > _FEW_DIMENSIONS and bounded > 2 * (len(problem.rows) - equations)


def minimise(problem: Problem, known: Outcome, budget: Budget) -> None:
    """Improve the values and the bound that are known, until they meet or there are no values.

    Raises OverflowError if it declines, which it may do at any time.
    """
    try:
        box = box_of(problem, budget)
    except OverflowError:  # a window may give it an end
        pass
    else:
        if box is None:
            return
        if box.is_lopsided():
            raise OverflowError
        if not problem.costs or box.crowding() <= _FEW_SOLUTIONS:
            _list_all(problem, box, known, budget)
            return
        for values in islice(samples(box, budget), 1):  # to show if time runs out
            _keep(problem, known, values)
    region = Polyhedron(problem, budget)
    if not region.feasible():
        return
    relaxed = region.least(problem.costs)
    assert relaxed, "the cost must be bounded"
    known.bound = ceil(relaxed.value)
    # A cost that few bounds hold up is a deviation from a target. Any other pulls into a corner,
    # which is far from a cube.
    if 3 * len(relaxed.premises) > len(problem.columns):
        raise OverflowError
    _close_in(problem, known, budget)


def _crowded_first(box: Box, budget: Budget) -> Iterator[list[Number]]:
    """Yield every solution, and some twice."""
    yield from samples(box, budget)
    yield from BoxSearch(box, budget).solutions()


def _keep(problem: Problem, known: Outcome, values: list[Number]) -> Number:
    cost = dot(problem.costs, values)
    if known.objective is None or cost < known.objective:
        known.values, known.objective = values, cost
    return cost


def _list_all(problem: Problem, box: Box, known: Outcome, budget: Budget) -> None:
    ends = ((cost, box.columns[at]) for at, cost in problem.costs.items())
    known.bound = sum(min(cost * column.low, cost * column.high) for cost, column in ends)
    for values in _crowded_first(box, budget):
        if _keep(problem, known, values) == known.bound:
            return


def _close_in(problem: Problem, known: Outcome, budget: Budget) -> None:
    hidden = _deviations(problem)

    def window(low: Number, high: Number | None) -> Box | None:
        rows = [*problem.rows, Row("window", problem.costs, low, high)]
        return box_of(replace(problem, rows=rows), budget, hidden)

    def is_settled(box: Box, low: Number, high: Number) -> bool:
        """List a window's solutions, unless one of them shows a better window."""
        inside = misses = 0
        for point in _crowded_first(box, budget):
            before = known.objective
            values = _completed(problem, point, hidden, budget) if hidden else point
            if values is None and (misses := misses + 1) > _MOST_MISSES:
                raise OverflowError
            if values is None or _keep(problem, known, values) > high:
                continue
            inside += 1
            if inside > _LISTED or known.objective == low:
                return False
            if known.objective is not None and known.objective != before:
                narrower = window(low, known.objective - 1)
                if not narrower or narrower.bits() < box.bits() - 1:
                    return False
        return True

    assert known.bound is not None
    first = limit = known.bound
    chances = _MOST_EMPTY_WINDOWS
    while known.bound != known.objective:
        box = window(known.bound, limit)
        if box and not is_settled(box, known.bound, limit):
            assert known.objective is not None
            limit = (known.bound + known.objective - 1) // 2
            continue
        known.bound = limit + 1 if known.objective is None else min(limit + 1, known.objective)
        # Widen it until it is likely to hold a solution, and from then on slowly.
        growth = max(2, -box.crowding()) / max(1, len(box.rows)) if box else 1
        limit = first + (limit + 1 - first) * int(2 ** (8 + min(growth, 64))) // 256
        if known.objective is not None:
            limit = min(limit, known.objective - 1)
        elif not _reaches(problem, known.bound, budget):
            return
        elif not (chances := chances - 1):  # they could go on for ever
            raise OverflowError


def _reaches(problem: Problem, cost: Number, budget: Budget) -> bool:
    """Tell whether the relaxation can cost so much."""
    dear = Row("dear", problem.costs, cost, None)
    return Polyhedron(replace(problem, rows=[*problem.rows, dear]), budget).feasible()


def _deviations(problem: Problem) -> set[int]:
    """Return the few columns that bear the cost, if they are more than one slack for each row.

    Such columns, as in |a . x - b| <= t, would only add dimensions to the box.
    """
    costly = set(problem.costs)
    uses = [costly.intersection(row.terms) for row in problem.rows]
    plain = max(map(len, uses), default=0) <= 1 and sum(map(len, uses)) <= len(costly)
    narrow = any(is_narrow(*problem.columns[at][1:3], _SMALL_RANGE) for at in costly)
    return set() if plain or narrow or 3 * len(costly) > len(problem.columns) else costly


def _completed(
    problem: Problem, point: list[Number], hidden: set[int], budget: Budget
) -> list[Number] | None:
    """Return the cheapest solution that differs from the point in the hidden columns alone."""
    columns = [
        column if at in hidden else column._replace(lower=point[at], upper=point[at])
        for at, column in enumerate(problem.columns)
    ]
    found = Outcome()
    _natural.minimise(replace(problem, columns=columns), found, budget)
    return found.values
