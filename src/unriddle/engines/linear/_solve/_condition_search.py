"""Branch and bound on indicators, ordered sets and semi-continuous columns.

A node branches on a disjunction that its LP's point breaks. If there is none, the integer search
takes the node. Each better solution bounds more columns, which may turn disjunctions into rows.
"""

from collections.abc import Generator
from contextlib import closing, suppress
from dataclasses import replace
from heapq import heappop, heappush
from itertools import count
from math import ceil, inf
from typing import Any, NamedTuple

from unriddle._base.limits import Budget
from unriddle.engines.linear._lp._linear_program import LinearProgram
from unriddle.engines.linear._mip._exact_nodes import Branch, Goal
from unriddle.engines.linear._mip._search import BranchAndCut
from unriddle.engines.linear._numbers import as_float
from unriddle.engines.linear._presolve._reduction import Empty
from unriddle.engines.linear._problem import (
    Column,
    Number,
    Problem,
    Row,
    Vector,
    magnitude,
    simplest,
)
from unriddle.engines.linear._program import Form, Program, ScaledRow, ratio, scale
from unriddle.engines.linear._solve._check import Checker, WrongAnswer, as_vector
from unriddle.engines.linear._solve._disjunctions import Limit, Relaxation, disjunctions, probed
from unriddle.engines.linear._solve._incumbent import Incumbent

_NODE_BYTES = 600
_PATIENCE = 50_000_000  # work that the integer search gets while its best point breaks a condition


class Endless(Exception):
    """The problem is unbounded. Both parts have been checked."""

    def __init__(self, values: list[Number], direction: Form) -> None:
        self.values, self.direction = values, direction


class _Node(NamedTuple):
    least: Any  # of the program's costs; -inf if there is no bound
    order: int
    branch: Branch
    start: bytes = b""
    cause: tuple[int, int, float] | None = None  # the disjunction, the way, and how far off it was


class ConditionSearch:
    """A strategy for a problem with conditions. `steps` raises Endless if that is unbounded."""

    def __init__(
        self,
        problem: Problem,
        program: Program,
        incumbent: Incumbent,
        budget: Budget,
        node_limit: int | None = None,
        *spread: Any,
    ) -> None:
        self._problem, self._incumbent, self._budget = problem, incumbent, budget
        self._node_limit, self._spread = node_limit, spread
        self._choices = disjunctions(problem, program)
        self._relaxed = scale(problem.relaxed(), budget)
        self._goal = Goal(lambda: incumbent.best[0], incumbent.guess)
        self._lp, self._search_is_costed = LinearProgram(), False
        self._search: BranchAndCut | None = None
        self._waiting: list[_Node] = []
        self._least: Any = None  # of the node in hand
        self._gains: dict[tuple[int, int], tuple[float, int]] = {}  # pseudocosts: sums and counts
        self._nodes = self._work = 0

    @property
    def nodes(self) -> int:
        return self._nodes + (self._search.nodes if self._search else 0)

    @property
    def work(self) -> int:
        return self._work + self._lp.work + (self._search.work if self._search else 0)

    @property
    def is_paused(self) -> bool:
        return not self._search or self._search.is_paused

    def bound(self) -> Number | None:
        if self._least is None:
            return None
        least, unit = self._least, self._relaxed.unit
        if self._search and self._search_is_costed and (more := self._search.bound()) is not None:
            least = max(least, ratio(more, unit))
        least = min([least, *(node.least for node in self._waiting[:1])])
        return None if least == -inf else simplest(least * unit)

    def steps(self) -> Generator[None, None, None]:
        with suppress(Empty):
            first = self._relaxation()
            if first.open and self._lp.solve(first.program, self._budget).direction:
                # Or no node would have a bound until most disjunctions were decided.
                self._relaxed = probed(self._relaxed, first.open, self._budget)
                first = self._relaxation()
            relaxation: Relaxation | None = first
            while relaxation:
                relaxation = yield from self._tree(relaxation)

    def _relaxation(self) -> Relaxation:
        return Relaxation(self._relaxed, self._choices, self._incumbent.best[0], self._budget)

    def _tree(self, relaxation: Relaxation) -> Generator[None, None, Relaxation | None]:
        """Search to the end, or return a far tighter relaxation to begin again with."""
        order, tried, retry_at = count(0, -1), self._incumbent.best[0], 0
        node: _Node | None = _Node(-inf, next(order), Branch(None, 0, []))
        waiting = self._waiting = []
        self._gains = {}
        for turn in count():
            if not (node or waiting):
                break
            node = node or heappop(waiting)
            self._least = node.least
            children = yield from self._examine(relaxation, node)
            children = [child._replace(order=next(order)) for child in children]
            # Dive to the first solution, and later for as long as that stays near the best bound.
            node = children.pop() if children and self._dives(children[-1]) else None
            for child in children:
                heappush(waiting, child)
            if not (node or waiting):
                break
            self._least = (node or waiting[0]).least
            self._budget.hold(
                (_NODE_BYTES + len(self._lp.places)) * len(waiting), "the search's open nodes"
            )
            yield
            if self._incumbent.best[0] != tried and turn >= retry_at:
                tried, retry_at, tighter = self._incumbent.best[0], 2 * turn, self._relaxation()
                if 2 * len(tighter.open) <= len(relaxation.open):
                    return tighter
        return None

    def _dives(self, node: _Node) -> bool:
        best = self._incumbent.best[0]
        if best is None or not self._waiting or (least := self._waiting[0].least) == -inf:
            return True
        return bool(2 * node.least <= least + ratio(best, self._relaxed.unit))

    def _excludes(self, least: Any) -> bool:
        return least != -inf and self._goal.excludes(self._relaxed, least)

    def _examine(self, relaxation: Relaxation, node: _Node) -> Generator[None, None, list[_Node]]:
        """Return the node's children, the more promising last."""
        program = (
            None if self._excludes(node.least) else _within(relaxation.program, node.branch.path())
        )
        if not program:
            return []
        vertex = self._lp.solve(program, self._budget, node.start)
        self._nodes += 1
        if vertex.status == "infeasible":
            return []
        point, direction = vertex.point, vertex.direction
        if not direction:
            if node.cause and node.least != -inf:
                total, times = self._gains.get(node.cause[:2], (0, 0))
                gain = max(0, as_float(vertex.cost - node.least)) / node.cause[2]
                self._gains[node.cause[:2]] = total + gain, times + 1
            self._least = max(node.least, vertex.cost)
        if self._excludes(self._least):
            return []
        broken = _broken(relaxation, point, direction)
        if not broken and any(
            program.integer[at] and x % point.denominator for at, x in point.numerators.items()
        ):
            found = yield from self._in_integers(relaxation, program, direction)
            if found is None or self._excludes(self._least):
                return []
            broken = _broken(relaxation, point := as_vector(found), direction)
        if not broken:
            self._accept(relaxation, point.listed(len(program.lower)), direction)
            return []
        known = [total / times for total, times in self._gains.values()]
        usual = sum(known) / len(known) if known else 1

        def rises(at: int) -> list[float]:
            gains = (self._gains.get((at, way), (usual, 1)) for way in (0, 1))
            return [
                max(total / times, 1e-6 * usual, 1e-30) * gap
                for (total, times), gap in zip(gains, broken[at], strict=True)
            ]

        chosen = max(broken, key=lambda at: (rise := rises(at))[0] * rise[1])
        return [
            _Node(
                self._least,
                0,
                Branch(node.branch, way, relaxation.open[chosen].ways[way]),
                vertex.places,
                (chosen, way, broken[chosen][way]),
            )
            for way in sorted((0, 1), key=rises(chosen).__getitem__, reverse=True)
        ]

    def _in_integers(
        self, relaxation: Relaxation, program: Program, direction: Form
    ) -> Generator[None, None, list[Number] | None]:
        """Return the node's best point in whole numbers, or one that breaks a condition.

        None means that the node has no better solution. If it is unbounded, any point will do.
        """
        incumbent, width = self._incumbent, len(self._problem.columns)
        rows = [row for row in program.rows if (row.lower, row.upper) != (None, None)]
        program = replace(program, rows=rows, costs={} if direction else program.costs)
        spans = zip(program.lower, program.upper, program.integer, strict=True)
        local = Incumbent(
            Checker(
                Problem(
                    [Column("", *span) for span in spans],
                    [Row("", row.terms, row.lower, row.upper) for row in rows],  # type: ignore[arg-type]
                    {} if direction else relaxation.problem.costs,
                )
            )
        )
        if not direction and incumbent.best[0] is not None:
            local.best = incumbent.best[0], relaxation.extended(incumbent.best[1])
        given = local.best[1]

        def offer(values: list[Number]) -> None:
            local.offer(values)
            incumbent.guess(values[:width])

        limit = self._node_limit and max(1, self._node_limit - self._nodes)
        spread = () if relaxation.open else self._spread
        search = BranchAndCut(
            program, lambda: local.best, offer, None, self._budget, limit, *spread
        )
        self._search, self._search_is_costed = search, not direction
        with closing(search.steps()) as steps:
            for _ in steps:
                yield
                if search.work > _PATIENCE and local.best[0] not in (None, incumbent.best[0]):
                    break
            else:
                if local.best[0] is not None and not direction:
                    self._least = max(self._least, ratio(local.best[0], program.unit))
        self._nodes, self._work, self._search = self.nodes, self._work + search.work, None
        return None if local.best[1] is given else local.best[1]

    def _accept(self, relaxation: Relaxation, values: list[Number], direction: Form) -> None:
        """Take a point that breaks nothing or, with a direction, does not once it is far along."""
        problem, width = self._problem, len(self._problem.columns)
        if not direction:
            self._incumbent.guess(values[:width])
            if not self._excludes(self._least):
                raise WrongAnswer("a solution did not survive its check")
            return
        step, point = {at: x for at, x in direction.items() if at < width}, as_vector(values)
        ways = (
            way for each in relaxation.open for way in each.ways if not _shortfall(way, point, step)
        )
        times = ceil(
            ratio(max((_shortfall(way, point, {}) for way in ways), default=0), point.denominator)
        )
        values = [simplest(x + times * step.get(at, 0)) for at, x in enumerate(values[:width])]
        times = 1 + ceil(max(map(magnitude, values)))
        checker = Checker(
            problem.decided([x + times * step.get(at, 0) for at, x in enumerate(values)])
        )
        checker.require_solution(as_vector(values))
        checker.require_direction(dict(step))
        raise Endless(values, step)


def _within(program: Program, limits: list[Limit]) -> Program | None:
    """Return the program with these limits too, unless that crosses two bounds or sides."""
    lower, upper, rows = program.lower[:], program.upper[:], program.rows[:]
    for terms, sign, least, row in limits:
        at = next(iter(terms)) if row is None else row
        low, high = (lower[at], upper[at]) if row is None else (rows[at].lower, rows[at].upper)
        if sign > 0:
            low = least if low is None else max(low, least)
        else:
            high = -least if high is None else min(high, -least)
        if low is not None and high is not None and low > high:
            return None
        if row is None:
            lower[at], upper[at] = low, high
        else:
            rows[at] = ScaledRow(rows[at].terms, low, high)
    return replace(program, lower=lower, upper=upper, rows=rows)


def _broken(relaxation: Relaxation, point: Vector, direction: Form) -> dict[int, list[float]]:
    """Return the disjunctions that the point breaks, and how far off it is from each way."""
    found = {}
    for at, ((first, second), *_) in enumerate(relaxation.open):
        if (one := _shortfall(first, point, direction)) and (
            other := _shortfall(second, point, direction)
        ):
            found[at] = [
                min(max(as_float(ratio(gap, point.denominator)), 1e-30), 1e30)
                for gap in (one, other)
            ]
    return found


def _shortfall(way: list[Limit], point: Vector, direction: Form) -> Number:
    """Add up by how much the limits fail, times the denominator; 0 if none does far along."""
    values, denominator = point
    total: Number = 0
    for terms, sign, least, _ in way:
        rate = direction and sign * sum([each * direction.get(at, 0) for at, each in terms.items()])
        if not rate:
            value = sign * sum([each * values.get(at, 0) for at, each in terms.items()])
            total += max(least * denominator - value, 0)
        elif rate < 0:
            total += denominator
    return total
