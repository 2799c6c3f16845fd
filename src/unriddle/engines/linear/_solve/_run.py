"""One solve: choose the way to the answer, and let nothing out that the checker has not passed."""

from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from math import gcd
from typing import NamedTuple

from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget
from unriddle._show.pages import number
from unriddle.engines.linear._lp._linear_program import LinearProgram
from unriddle.engines.linear._lp._vertex import Vertex
from unriddle.engines.linear._problem import (
    Column,
    Number,
    Outcome,
    Problem,
    Row,
    Vector,
    changed,
    magnitude,
    simplest,
)
from unriddle.engines.linear._program import Program, least_sum, ratio
from unriddle.engines.linear._proof import Fact, Proof, combine
from unriddle.engines.linear._solve._check import Checker, as_vector
from unriddle.engines.linear._solve._incumbent import Incumbent
from unriddle.engines.linear._solve._portfolio import Deferred, Entrant, Strategy, race

_HEAD_START = 300_000_000  # of work, for the strategy that is likelier to win
_BETWEEN_REPORTS = 100_000_000
_EFFORT_AN_ENTRY = 3000  # to prepare a search, and to check its answer
_GRACE_SECONDS = 0.3  # after a limit, to make the last basis exact


class Options(NamedTuple):
    start: list[Number] | None = None  # ignored unless it is a solution
    gap: Number = 0  # end as "unknown" once the bound is within this share of the best objective
    node_limit: int | None = None
    workers: int = 1
    scheduler: str | None = None


@dataclass
class Run:
    """Fills in the outcome, with nothing that has not passed the checker."""

    _problem: Problem
    _program: Program
    _checker: Checker
    _outcome: Outcome
    _options: Options
    _proof: Proof | None
    _budget: Budget

    def __post_init__(self) -> None:
        self._sign, self._width = -1 if self._problem.maximize else 1, len(self._problem.columns)

    def settle(self, relax: Callable[[], Vertex], lp: LinearProgram) -> Fact | None:
        program, outcome = self._program, self._outcome
        if self._problem.conditions:
            return self._search_conditions()
        has_integers = any(program.integer)
        if has_integers and least_sum(program.costs, program.lower, program.upper) is not None:
            return self._search(program)
        vertex = self._relaxed(relax, lp)
        if vertex.status == "infeasible":
            ray = self._unscaled(vertex.duals, 1)
            self._checker.require_contradiction(ray)
            outcome.status, outcome.conflict = "infeasible", sorted(ray.numerators)
            outcome.farkas = Vector(ray.numerators).listed(len(program.rows))
            return program.dual_fact({}, vertex.duals) if self._proof else None
        if vertex.status == "unbounded":
            return self._unbounded(vertex, has_integers)
        if has_integers:
            return self._search(program, vertex.cost * program.unit)
        duals = self._unscaled(vertex.duals, program.unit)
        reduced_costs = self._checker.require_optimum(vertex.point, duals)
        outcome.objective = outcome.bound = self._objective(self._checker.cost(vertex.point))
        outcome.values = vertex.point.listed(self._width, self._budget)
        outcome.duals = self._signed(duals).listed(len(program.rows), self._budget)
        outcome.reduced_costs = self._signed(reduced_costs).listed(self._width, self._budget)
        outcome.status, outcome.basis = "optimal", vertex.places
        return (
            program.as_cost(program.dual_fact(program.costs, vertex.duals)) if self._proof else None
        )

    def crossed_sides(self, uncrossed: Problem) -> Fact | None:
        """Say infeasible if a column's own bounds, or a row's own sides, contradict each other."""
        proof, problem = self._proof, self._problem.relaxed()
        both: tuple[Sequence[Column | Row], ...] = problem.columns, problem.rows
        for is_row, limited in enumerate(both):
            for at in changed(limited, uncrossed.rows if is_row else uncrossed.columns):
                each = limited[at]
                if each.lower is not None and each.upper is not None and each.lower > each.upper:
                    self._outcome.status, self._outcome.conflict = "infeasible", [at] * is_row
                    if not proof:
                        return combine([])
                    sides = (
                        (proof.row_lower, proof.row_upper) if is_row else (proof.lower, proof.upper)
                    )
                    return combine((1, facts[at]) for facts in sides)
        return None

    def _relaxed(self, relax: Callable[[], Vertex], lp: LinearProgram) -> Vertex:
        try:
            return relax()
        except (LimitError, KeyboardInterrupt):
            incumbent, program = Incumbent(self._checker), self._program
            incumbent.raise_bound(self._checker.bound(Vector({}))[0])
            with suppress(LimitError):
                for point, duals in lp.estimates(
                    program, Budget(_GRACE_SECONDS, self._budget.memory_limit)
                ):
                    incumbent.raise_bound(
                        self._checker.bound(self._unscaled(duals, program.unit))[0]
                    )
                    incumbent.guess(point.listed(self._width))
            self._record(incumbent)
            raise

    def _unbounded(self, vertex: Vertex, has_integers: bool) -> Fact | None:
        """With rational data, one solution and a falling ray make endless ones (Meyer, 1974)."""
        step, point = gcd(*vertex.direction.values()), vertex.point
        direction = {at: each // step for at, each in vertex.direction.items()}
        self._checker.require_direction(dict(direction))
        if has_integers:
            any_solution, outcome = replace(self._problem, costs={}), Outcome()
            program, checker = (
                replace(self._program, costs={}),
                Checker(any_solution, self._checker),
            )
            run = Run(
                any_solution, program, checker, outcome, self._options, self._proof, self._budget
            )
            try:
                fact = run._search(program)
            finally:
                self._outcome.nodes = outcome.nodes
            if outcome.values is None:
                self._outcome.status = "infeasible"
                return fact
            point = as_vector(outcome.values)
        self._checker.require_solution(point)
        self._outcome.values, self._outcome.status = point.listed(self._width), "unbounded"
        self._outcome.direction = Vector(direction).listed(self._width)
        return None

    def _search_conditions(self) -> Fact | None:
        from unriddle.engines.linear._solve._condition_search import Endless

        try:
            return self._search(self._program)
        except Endless as ray:
            outcome, values = self._outcome, ray.values
            self._checker.require_solution(as_vector(values))
            outcome.status, outcome.values, outcome.objective = "unbounded", values, None
            outcome.direction = Vector(ray.direction).listed(self._width)
            return None

    def _search(self, program: Program, bound: Number | None = None) -> Fact | None:
        incumbent, options, budget = Incumbent(self._checker), self._options, self._budget
        incumbent.raise_bound(bound)
        if options.start:
            incumbent.guess(options.start)
        entrants, report_at = self._entrants(program, incumbent), _BETWEEN_REPORTS
        effort = budget.effort + _EFFORT_AN_ENTRY * program.entries()
        try:
            with closing(race(entrants, budget)) as steps:
                while True:
                    next(steps)
                    work = sum(each.strategy.work for each in entrants)
                    budget.effort = effort + work
                    budget.check()
                    if options.gap or work > report_at:
                        report_at = work + _BETWEEN_REPORTS + work // 20
                        self._gather(entrants, incumbent)
                        budget.progress = (
                            _progress(self._outcome),
                            self._outcome.nodes,
                            None,
                            "nodes",
                        )
                        gap = options.gap * magnitude(self._outcome.objective or 0)
                        if incumbent.is_within(gap) and not incumbent.is_within(0):
                            return None
                    self._require_nodes(entrants[0].strategy)
        except StopIteration as end:
            incumbent.settle()
            fact: Fact | None = end.value
            return fact
        finally:
            budget.progress = None
            budget.effort = effort + sum(each.strategy.work for each in entrants)
            self._gather(entrants, incumbent)

    def _entrants(self, program: Program, incumbent: Incumbent) -> list[Entrant]:
        """Return the strategies that suit the problem, a tree first."""
        problem, proof, budget, limits = self._problem, self._proof, self._budget, self._options[2:]
        if problem.conditions:
            from unriddle.engines.linear._solve._condition_search import ConditionSearch

            return [Entrant(ConditionSearch(problem, program, incumbent, budget, *limits))]
        from unriddle.engines.linear._lattice._models import suitability

        def tree() -> Strategy:
            from unriddle.engines.linear._mip._search import BranchAndCut

            return BranchAndCut(
                program, lambda: incumbent.best, incumbent.offer, proof, budget, *limits
            )

        def lattice() -> Strategy:
            from unriddle.engines.linear._solve._lattice_strategy import LatticeStrategy

            return LatticeStrategy(problem, incumbent, proof, budget)

        if (fit := suitability(problem)) == "none":
            return [Entrant(tree())]
        if fit == "good":
            return [Entrant(Deferred(tree), share=0.4, delay=_HEAD_START), Entrant(lattice())]
        return [Entrant(tree(), share=5), Entrant(Deferred(lattice), delay=_HEAD_START // 3)]

    def _require_nodes(self, tree: Strategy) -> None:
        most = self._options.node_limit
        if most is not None and tree.nodes >= most and tree.is_paused:
            raise LimitError(f"stopped at the limit of {most:,} nodes", option="node_limit")

    def _gather(self, entrants: list[Entrant], incumbent: Incumbent) -> None:
        for each in entrants if not incumbent.is_settled else ():
            incumbent.raise_bound(each.strategy.bound())
        self._outcome.nodes = sum(each.strategy.nodes for each in entrants)
        self._record(incumbent)

    def _record(self, incumbent: Incumbent) -> None:
        outcome, values = self._outcome, incumbent.best[1]
        if values is not None and values is not outcome.values:
            outcome.objective = self._objective(self._checker.require_solution(as_vector(values)))
            outcome.values = values
        outcome.bound = None if incumbent.bound is None else self._objective(incumbent.bound)
        if incumbent.is_settled:
            outcome.status = "infeasible" if values is None else "optimal"

    def _objective(self, cost: Number) -> Number:
        return simplest(self._sign * cost + self._problem.constant)

    def _signed(self, vector: Vector) -> Vector:
        if self._sign > 0:
            return vector
        return Vector({at: -x for at, x in vector.numerators.items()}, vector.denominator)

    def _unscaled(self, duals: Vector, unit: Number) -> Vector:
        """Return weights on the problem's rows, given those on the program's."""
        rows, above = self._program.rows, unit.numerator
        weights = {at: ratio(y * above, rows[at].unit) for at, y in duals.numerators.items()}
        return Vector(weights, duals.denominator * unit.denominator)


def _progress(outcome: Outcome) -> str:
    best, bound = outcome.objective, outcome.bound
    task = f"best {_brief(best)}, bound {_brief(bound)}"
    if best is not None and bound is not None and (size := max(best, bound, -best, -bound)):
        task += f", gap {abs(float(Fraction(best - bound, size))):.2%}"
    return task


def _brief(value: Number | None) -> str:
    if value is None:
        return "none"
    return number(round(value), 12) if max(value, -value) > 10**8 else f"{float(value):.9g}"
