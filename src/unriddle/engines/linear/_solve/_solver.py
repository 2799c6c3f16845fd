"""Settle a problem: scale it, solve it, and check the answer.

docs/explanation/method.md tells how.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from math import gcd
from typing import IO, NamedTuple

from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget
from unriddle._show.pages import number
from unriddle.engines.linear._lp._linear_program import LinearProgram
from unriddle.engines.linear._lp._vertex import AT_LOWER, BASIC, Vertex
from unriddle.engines.linear._problem import (
    Column,
    Number,
    Outcome,
    Problem,
    Row,
    Vector,
    changed,
    simplest,
)
from unriddle.engines.linear._program import Program, ScaledRow, least_sum, ratio, scale
from unriddle.engines.linear._proof import Fact, Proof, combine
from unriddle.engines.linear._solve._check import Checker, as_vector
from unriddle.engines.linear._solve._incumbent import Incumbent
from unriddle.engines.linear._solve._portfolio import Entrant, race

_HEAD_START = 300_000_000  # of work, for the strategy that is likelier to win
_TREE_SHARES = {"good": 0.4, "fair": 5.0}  # beside the lattice search's 1, by how well that suits
_BETWEEN_REPORTS = 100_000_000
_EFFORT_AN_ENTRY = 3000  # to prepare a search, and to check its answer
_GRACE_SECONDS = 0.3  # after a limit, to make the last basis exact


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped the work. `partial` holds what is known."""

    partial: object = None


class Options(NamedTuple):
    start: list[Number] | None = None  # ignored unless it is a solution
    gap: Number = 0  # end as "unknown" once the bound is within this share of the best objective
    node_limit: int | None = None
    workers: int = 1
    scheduler: str | None = None


class Solver:
    """Solves one problem after another. What they share is scaled once, and the basis is kept.

    Rows are known again by their identity, so a row's terms must never be changed in place.
    """

    def __init__(self) -> None:
        self.lp, self.problem = (
            LinearProgram(),
            Problem(),
        )  # the last one, none of whose sides cross
        self._scaled: list[ScaledRow] = []
        self._checker: Checker | None = None
        self._basis = self.problem, b""

    def copy(self) -> "Solver":
        """Return a solver of its own that starts from the same basis."""
        other = Solver()
        other._basis = self._basis
        return other

    @cached_property
    def for_variants(self) -> "Solver":
        """A second one, so that eased problems have a last basis too, and do not displace this."""
        return self.copy()

    def solve(
        self,
        problem: Problem,
        budget: Budget,
        options: Options = Options(),  # noqa: B008 (immutable)
        certificate: IO[str] | None = None,
    ) -> Outcome:
        """Write any `certificate`, unless it is unbounded. A limit's `partial` is what is known."""
        outcome, problem = Outcome(), problem.copy()
        if certificate:
            problem.conditions.refuse("a certificate")
        try:
            with _proof(problem, budget) if certificate else nullcontext() as proof:
                earlier = Problem() if proof else self.problem
                program = scale(
                    problem, budget, proof, (earlier.rows, [] if proof else self._scaled)
                )
                self._checker = Checker(problem, self._checker)
                run = _Run(problem, program, self._checker, outcome, options, proof, budget)
                if (fact := run.crossed_sides(earlier)) is None:
                    if not (proof or problem.conditions):
                        self.problem, self._scaled = problem, [*program.rows]
                    fact = run.settle(partial(self._relaxed, problem, program, budget), self.lp)
                if proof and certificate and outcome.status in ("optimal", "infeasible"):
                    proof.conclude(fact or combine([]), outcome.values, certificate)
        except LimitError as error:
            error.partial = outcome
            raise
        except KeyboardInterrupt:
            interrupted = Interrupted()
            interrupted.partial = outcome
            raise interrupted from None
        return outcome

    def _relaxed(self, problem: Problem, program: Program, budget: Budget) -> Vertex:
        (old, places), start = self._basis, b""
        if places:
            start = _carried(old.columns, places[: len(old.columns)], problem.columns, AT_LOWER)
            start += _carried(old.rows, places[len(old.columns) :], problem.rows, BASIC)
        work = self.lp.work
        vertex = self.lp.solve(program, budget, start)
        budget.effort += self.lp.work - work
        self._basis = problem, vertex.places
        return vertex


def _carried(
    old: Sequence[Column | Row], places: bytes, new: Sequence[Column | Row], default: int
) -> bytes:
    """Return the places in a basis for rows or columns that may have been added or removed."""
    if all(at >= len(old) or old[at].name == new[at].name for at in changed(new, old)):
        return places[: len(new)].ljust(len(new), bytes([default]))
    by_name = {each.name: place for each, place in zip(old, places, strict=True)}
    return bytes(by_name.get(each.name, default) for each in new)


@contextmanager
def _proof(problem: Problem, budget: Budget) -> Iterator[Proof]:
    from tempfile import TemporaryFile

    with TemporaryFile("w+", encoding="ascii", newline="") as scratch:
        yield Proof(problem, scratch, budget)


class _Run:
    """Fills in the outcome, with nothing that has not passed the checker."""

    def __init__(
        self,
        problem: Problem,
        program: Program,
        checker: Checker,
        outcome: Outcome,
        options: Options,
        proof: Proof | None,
        budget: Budget,
    ) -> None:
        self._problem, self._program, self._checker, self._outcome = (
            problem,
            program,
            checker,
            outcome,
        )
        self._options, self._proof, self._budget = options, proof, budget
        self._sign, self._width = -1 if problem.maximize else 1, len(problem.columns)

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
                    incumbent.offer(point.listed(self._width))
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
            run = _Run(
                any_solution, program, checker, outcome, self._options, self._proof, self._budget
            )
            fact = run._search(program)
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
        from unriddle.engines.linear._lattice._models import suitability
        from unriddle.engines.linear._mip._search import BranchAndCut

        incumbent, options, proof, budget = (
            Incumbent(self._checker),
            self._options,
            self._proof,
            self._budget,
        )
        incumbent.raise_bound(bound)
        if options.start:
            incumbent.offer(options.start)
        if conditions := self._problem.conditions:
            from unriddle.engines.linear._solve._condition_search import ConditionSearch
        tree = (
            ConditionSearch(self._problem, program, incumbent, budget, *options[2:])
            if conditions
            else BranchAndCut(
                program, lambda: incumbent.best, incumbent.offer, proof, budget, *options[2:]
            )
        )
        entrants = [Entrant(tree)]
        if not conditions and (fit := suitability(self._problem)) != "none":
            from unriddle.engines.linear._solve._lattice_strategy import LatticeStrategy

            share, delay = _TREE_SHARES[fit], _HEAD_START * (fit == "good")
            lattice = LatticeStrategy(self._problem, incumbent, proof, budget)
            entrants = [
                Entrant(tree, share, delay),
                Entrant(lattice, 1, _HEAD_START // 3 * (not delay)),
            ]
        report_at, effort = _BETWEEN_REPORTS, budget.effort + _EFFORT_AN_ENTRY * program.entries()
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
                        budget.progress = _progress(self._outcome), tree.nodes, None, "nodes"
                        best = self._outcome.objective or 0
                        if (
                            options.gap
                            and incumbent.is_within(options.gap * max(best, -best))
                            and not incumbent.is_within(0)
                        ):
                            return None
                    if (
                        options.node_limit is not None
                        and tree.nodes >= options.node_limit
                        and tree.is_paused
                    ):
                        message = f"stopped at the limit of {options.node_limit:,} nodes"
                        raise LimitError(message, option="node_limit")
        except StopIteration as end:
            incumbent.settle(incumbent.best[1])
            fact: Fact | None = end.value
            return fact
        finally:
            budget.progress = None
            budget.effort = effort + sum(each.strategy.work for each in entrants)
            self._gather(entrants, incumbent)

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
