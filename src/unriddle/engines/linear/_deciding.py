"""Settle a problem: by the simplex method, the tree, the lattice search, or those two in turn."""

from dataclasses import replace
from math import ceil, gcd, inf
from time import monotonic

from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget
from unriddle._show.pages import number
from unriddle.engines.linear._lattice import _models as lattice
from unriddle.engines.linear._lp._program import Program, Scaled, ratio, scale, weighted_sum
from unriddle.engines.linear._lp._simplex import Vertex
from unriddle.engines.linear._lp._solving import solve_linear
from unriddle.engines.linear._mip._goal import Improvement
from unriddle.engines.linear._mip._presolve import with_implied_integers
from unriddle.engines.linear._mip._search import Search
from unriddle.engines.linear._problem import Number, Outcome, Problem, simplest
from unriddle.engines.linear._recession import Folded, fold

_HEAD_START_SECONDS = 0.3  # of the search that is likelier to win
_TREE_SHARES = {"good": 0.4, "fair": 3.0}  # of the lattice search's time, by its prospects
_FOLDING_SECONDS = 0.5
_REPORT_SECONDS = 0.2
_FIRST_CONSULTATION_SECONDS = 1.0


def decide(problem: Problem, outcome: Outcome, budget: Budget) -> str:
    """Fill in the outcome, as far as the budget allows. Return which search settled it.

    If a linear program is infeasible, `outcome.conflict` has the rows that show it.
    """
    for at, (_, _, lower, upper) in enumerate(problem.rows):
        if lower is not None and upper is not None and lower > upper:
            outcome.status, outcome.conflict = "infeasible", [at]
    for _, lower, upper, _ in problem.columns:
        if lower is not None and upper is not None and lower > upper:
            outcome.status, outcome.conflict = "infeasible", []
    if outcome.status == "infeasible":
        return "tree"
    scaled = scale(problem, budget)
    program = scaled.program
    if any(program.integer) and not _may_fall(program):
        return _Race(problem, scaled, outcome, budget).run()
    vertex = solve_linear(program, budget)
    if vertex.status == "infeasible":
        outcome.status, outcome.conflict = "infeasible", sorted(vertex.duals)
    elif vertex.status == "unbounded":
        # With rational data, one solution and a falling ray make endless ones (Meyer, 1974).
        some = Outcome("optimal", vertex.values)
        winner = "simplex"
        if any(program.integer):
            winner = decide(replace(problem, costs={}), some := Outcome(), budget)
        if some.values is not None:
            step = gcd(*vertex.direction)
            outcome.direction = [each // step for each in vertex.direction]
        outcome.values = some.values
        outcome.status = "infeasible" if some.values is None else "unbounded"
        return winner
    elif any(program.integer):
        outcome.bound = simplest(vertex.cost * scaled.cost_unit + problem.constant)
        return _Race(problem, scaled, outcome, budget).run()
    else:
        outcome.objective = outcome.bound = simplest(
            vertex.cost * scaled.cost_unit + problem.constant
        )
        outcome.status, outcome.values = "optimal", vertex.values
        outcome.duals, outcome.reduced_costs = _prices(scaled, vertex)
    return "simplex"


def _may_fall(program: Program) -> bool:
    """Tell whether the columns' bounds alone let the cost fall without end."""
    return any(
        (program.lower if cost > 0 else program.upper)[column] is None
        for column, cost in program.costs.items()
    )


def _prices(scaled: Scaled, vertex: Vertex) -> tuple[list[Number], list[Number]]:
    """Return the duals and the reduced costs, in the problem's own units."""
    program = scaled.program
    above, below = scaled.cost_unit.numerator, scaled.cost_unit.denominator * vertex.scale
    duals: list[Number] = [0] * len(program.rows)
    for row, dual in vertex.duals.items():
        unit = scaled.row_units[row]
        duals[row] = ratio(dual * above * unit.denominator, below * unit.numerator)
    priced = weighted_sum(program.rows, vertex.duals)
    rests = (
        program.costs.get(column, 0) * vertex.scale - priced.get(column, 0)
        for column in range(len(program.lower))
    )
    return duals, [rest and ratio(rest * above, below) for rest in rests]


class _TreeWon(Exception):
    """Raised through the lattice search, to end it."""


class _Foldable(Exception):
    """Raised through both searches, to begin again on a problem where the tree will end."""

    def __init__(self, folded: Folded) -> None:
        self.folded = folded


class _Race(Budget):
    """Runs the tree. It is also the lattice search's budget: each check gives the tree its turn."""

    def __init__(self, problem: Problem, scaled: Scaled, outcome: Outcome, budget: Budget) -> None:
        super().__init__(None, budget.memory_limit)
        self._problem, self._scaled, self._outcome, self._budget = problem, scaled, outcome, budget
        self._goal = Improvement(with_implied_integers(scaled.program))
        self._search = Search(self._goal.program, self._goal, budget)
        self._steps = self._search.steps()
        self._prospects = lattice.prospects(problem)
        self._began = self._reported = monotonic()
        self._tree_seconds, self._consultation = 0.0, _FIRST_CONSULTATION_SECONDS
        self._folding = _FOLDING_SECONDS
        self._failure: Exception | None = None  # which stopped the tree

    def run(self) -> str:
        outcome, work = self._outcome, self._budget.work
        try:
            if self._prospects == "fair":
                self._grow_tree(_HEAD_START_SECONDS)
            if self._prospects != "none" and self._lattice_wins():
                return "lattice"
            self._grow_tree(inf)
        except _TreeWon:
            self._record()
            outcome.status = "infeasible" if outcome.values is None else "optimal"
            outcome.bound = outcome.objective
        except _Foldable as foldable:
            self._record()
            return self._decide_folded(foldable.folded)
        except (LimitError, KeyboardInterrupt):
            self._record()
            raise
        finally:
            outcome.nodes += self._budget.work - work
            self._budget.progress = None
        return "tree"

    def _decide_folded(self, folded: Folded) -> str:
        inner = Outcome()
        try:
            decide(folded.problem, inner, self._budget)
        finally:
            self._merge(inner.values and folded.unfold(inner.values), inner.bound)
        self._outcome.status = inner.status
        return "tree" if self._prospects == "none" else "lattice"  # which alone ends unfolded

    def _lattice_wins(self) -> bool:
        outcome = self._outcome
        try:
            found = lattice.solve(self._problem, self)
        except LimitError as error:  # unless the time is up, the tree may yet do it
            if isinstance(error.partial, Outcome):
                self._merge(error.partial.values, error.partial.bound)
            self._budget.check()
            return False
        outcome.status, outcome.values = found.status, found.values
        outcome.objective = outcome.bound = found.objective
        return True

    def seconds_left(self) -> float:
        return self._budget.seconds_left()

    def tick(self, task: str, done: int, total: int | None, unit: str) -> None:
        self.check()

    def check(self) -> None:
        self._budget.check()
        seconds = monotonic() - self._began - self._tree_seconds
        if self._prospects == "good":
            seconds -= _HEAD_START_SECONDS
        if (owed := seconds * _TREE_SHARES[self._prospects] - self._tree_seconds) > 0:
            try:
                self._grow_tree(owed)
            except LimitError:  # unless the time is up, the lattice search may yet do it
                self._budget.check()

    def _grow_tree(self, seconds: float) -> None:
        """A generator that has raised looks finished, so the failure is kept and raised again."""
        if self._failure:
            raise self._failure.with_traceback(None)
        try:
            self._take_steps(seconds)
        except Exception as failure:
            self._failure = failure
            raise

    def _take_steps(self, seconds: float) -> None:
        began = monotonic()
        for _ in self._steps:
            self._budget.check()
            now = monotonic()
            if now > self._reported + _REPORT_SECONDS:
                self._report()
            spent = self._tree_seconds + now - began
            if spent > self._folding:
                self._folding = inf
                if folded := fold(self._problem, self._budget):
                    raise _Foldable(folded)
            if spent > self._consultation:
                self._search.consult_highs(min(spent, self._budget.seconds_left() / 2))
                self._consultation = 6 * spent
            if now > began + seconds:
                self._tree_seconds += monotonic() - began
                return
        raise _TreeWon

    def _record(self) -> None:
        goal, bound = self._goal, self._search.bound()
        least: Number | None = bound
        if bound is not None:
            least = ceil(bound) if goal.program.has_whole_costs else bound
            least = least if goal.best is None else min(least, goal.cost)
            least = simplest(least * self._scaled.cost_unit + self._problem.constant)
        self._merge(goal.best, least)

    def _merge(self, values: list[Number] | None, bound: Number | None) -> None:
        """Keep the better solution, and the tighter bound."""
        outcome, sign = self._outcome, -1 if self._problem.maximize else 1
        if values is not None and values is not outcome.values:
            objective = simplest(self._problem.objective(values))
            if outcome.objective is None or sign * objective <= sign * outcome.objective:
                outcome.values, outcome.objective = values, objective
        if bound is not None and (outcome.bound is None or sign * bound > sign * outcome.bound):
            outcome.bound = bound

    def _report(self) -> None:
        self._record()
        best, bound = self._outcome.objective, self._outcome.bound
        task = f"best {_brief(best)}, bound {_brief(bound)}"
        if best is not None and bound is not None and (size := max(best, bound, -best, -bound)):
            task += f", gap {abs(float((best - bound) / size)):.2%}"
        self._budget.progress = task, self._budget.work, None, "nodes"
        self._reported = monotonic()


def _brief(value: Number | None) -> str:
    if value is None:
        return "none"
    return number(round(value), 12) if max(value, -value) > 10**8 else f"{float(value):.9g}"
