"""Answer for the model that was meant, where the verdict or the optimum hangs on last digits.

Rounding spoils a model in two ways. Rows that depend on each other no longer quite do, which cuts
off solutions: easing the rows brings them back. Or a direction that should cost nothing gains a
trifle, and huge values multiply it: charging each column what its last digits are worth ends that.
If huge values are all that make a solution, a model within the radii is shown to have none.
"""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget
from unriddle.engines.linear import _optimize
from unriddle.engines.linear._analysis._easing import (
    Answer,
    Radii,
    Variant,
    cancelling,
    eased,
    penalised,
    sign,
    with_integers_fixed,
)
from unriddle.engines.linear._analysis._sensitivity import Sensitivity
from unriddle.engines.linear._problem import Number, Outcome, Problem, magnitude
from unriddle.engines.linear._solve._solver import Options, Solver

_NARROWING_ROUNDS = 3
_PROBE_REACH = 1000


class Rounding:
    """Solves one problem that has rounded numbers. A limit's `partial` is an Answer."""

    def __init__(
        self,
        problem: Problem,
        radii: Radii,
        budget: Budget,
        options: Options | None = None,
        solver: Solver | None = None,
    ) -> None:
        self._options, self._solver = options or Options(), solver
        self._problem, self._radii, self._budget = problem, radii, budget
        self._sensitivity = Sensitivity(problem, radii)
        self._has_integers = problem.is_discrete
        rounded = {at for spread in radii.terms.values() for at in spread}
        self._signs = {at: sign(problem.columns[at]) for at in rounded}
        self._unsigned = [at for at, way in self._signs.items() if not way]
        self._guessed_signs = False  # a wrong guess makes a row tighter than it is as read

    def answer(self) -> Answer:
        if not (self._has_integers and self._radii.constrain):
            return self._reconsidered_or_unknown(self._solve(Variant(self._problem)))
        # The eased problem holds every solution of the other, so its search often settles both.
        wide, outcome = self._widest, self._widest.outcome
        if self._unsigned or wide.variant.penalties or self._sensitivity.runs_away(outcome):
            return self._reconsidered_or_unknown(self._solve(Variant(self._problem)))
        if outcome.status == "infeasible":
            return wide
        is_solved = outcome.status != "unbounded"  # to the optimum, or to within the gap
        if is_solved and self._problem.admits(outcome.values or []):
            return Answer.plain(self._problem, outcome)
        try:
            if is_solved:
                fixed = self._solve(_with_integers_of(outcome, Variant(self._problem))).outcome
                if self._sensitivity.improves(fixed, outcome):
                    return self._narrowed(wide, fixed)
                if outcome.status == "unknown" and fixed.status == "optimal":
                    near = replace(outcome, values=fixed.values, objective=fixed.objective)
                    return Answer.plain(self._problem, near)
            return self.reconsidered(self._solve(Variant(self._problem)))
        except LimitError:
            return wide

    def _reconsidered_or_unknown(self, first: Answer) -> Answer:
        try:
            return self.reconsidered(first)
        except (LimitError, _optimize.Interrupted) as stop:
            known = first.outcome  # whose verdict is in doubt, though its point is a solution
            doubted = Outcome("unknown", known.values, known.objective, nodes=known.nodes)
            stop.partial = Answer.plain(self._problem, doubted)
            raise

    def reconsidered(self, first: Answer) -> Answer:
        """Return the answer for the numbers as they stand, unless it hangs on their last digits."""
        sensitivity = self._sensitivity
        is_firm = sensitivity.is_firm(first.outcome)
        steady = first if is_firm else self._steadied(first)
        if sensitivity.is_huge(steady.outcome.values) and (refuted := self._refuted()):
            return refuted
        if is_firm or steady.outcome.status == "unbounded":
            return steady
        if steady is not first and sensitivity.is_firm(steady.outcome):
            return steady
        if steady is first and (single := self._with_one_row_eased(first.outcome)):
            return single
        wide = self._widest
        if wide.outcome.status == steady.outcome.status == "infeasible":
            return steady if self._guessed_signs else wide  # whose conflict is not of rounding
        if not sensitivity.prefers(steady.outcome, wide.outcome):
            return steady
        return self._narrowed(wide, None if self._has_integers else steady.outcome)

    def hangs_with_these_integers(self, outcome: Outcome) -> bool:
        """Tell whether the optimum hangs on last digits even if its integers stay as they are."""
        linear = _with_integers_of(outcome, Variant(self._problem)).problem
        return Rounding(linear, self._radii, self._budget).answer().is_eased

    def _solve(self, variant: Variant, *, is_loose: bool = False) -> Answer:
        """A limit passes on what is known, unless the variant `is_loose` beyond the radii."""
        problem, options = variant.problem, self._options
        if len(problem.columns) > len(self._problem.columns):
            options = options._replace(start=None)
        solver = (
            self._solver if problem is self._problem else self._solver and self._solver.for_variants
        )
        try:
            outcome = _optimize.optimize(
                problem, self._budget, conflict=False, options=options, solver=solver
            )
        except (LimitError, _optimize.Interrupted) as stop:
            known = stop.partial if isinstance(stop.partial, Outcome) and not is_loose else None
            stop.partial = Answer(self._problem, variant, known or Outcome())
            raise
        return Answer(self._problem, variant, outcome)

    def _with_one_row_eased(self, first: Outcome) -> Answer | None:
        """One row often takes up all the rounding. That keeps the other equations, and is quick."""
        sensitivity = self._sensitivity
        row = None if self._has_integers else sensitivity.dependent_row(first)
        if row is None:
            return None
        answer = self._solve(eased(self._problem, self._radii.only([row], ()), self._signs, {}))
        outcome = answer.outcome
        is_settled = sensitivity.prefers(first, outcome) and sensitivity.is_firm(outcome)
        return answer if is_settled else None

    @cached_property
    def _widest(self) -> Answer:
        """The answer with every rounded number eased."""
        problem, radii = self._problem, self._radii
        if self._unsigned:  # |x| is not linear, so a looser model first tells the signs
            sizes = {at: self._greatest_size(at) for at in self._unsigned}
            probe = self._solve(eased(problem, radii, self._signs, sizes), is_loose=True)
            probe = self._steadied(probe)
            values, step = probe.outcome.values, probe.outcome.direction
            if values is None:
                return probe
            self._guessed_signs = True
            for at in self._unsigned:
                value = step[at] if step and step[at] else values[at]
                self._signs[at] = (value > 0) - (value < 0)
        return self._steadied(self._solve(eased(problem, radii, self._signs, {})))

    def _greatest_size(self, column: int) -> Number:
        _, lower, upper, _ = self._problem.columns[column]
        if lower is None or upper is None:
            return _PROBE_REACH * Fraction(f"{self._sensitivity.reach:.0e}")
        return max(magnitude(lower), magnitude(upper))

    def _steadied(self, answer: Answer) -> Answer:
        """Return an answer of ordinary size, if this one only runs away on last digits."""
        sensitivity, variant = self._sensitivity, answer.variant
        if not sensitivity.runs_away(answer.outcome):
            return answer
        linear = variant._replace(
            problem=_relaxed(variant.problem.decided(answer.proved.values or []))
        )
        rough = penalised(linear, sensitivity.penalties(None))
        duals = self._solve(rough, is_loose=True).outcome.duals
        if duals is None:
            return answer
        steady = self._solve(penalised(variant, sensitivity.penalties(duals)))
        return answer if sensitivity.runs_away(steady.outcome) else steady

    def _refuted(self) -> Answer | None:
        """Return "infeasible" if every solution is huge, and is one only thanks to rounding.

        The duals of the smallest solution then nearly prove that there is none.
        """
        problem, sensitivity = self._problem, self._sensitivity
        aimless = Variant(replace(_relaxed(problem), costs={}))
        least = self._solve(penalised(aimless, sensitivity.penalties(None)), is_loose=True).outcome
        if least.duals is None or not sensitivity.is_huge(least.values):
            return None
        variant = cancelling(problem, self._radii, least.duals)
        answer = self._solve(variant) if variant.shifts else None
        return answer if answer and answer.proved.status == "infeasible" else None

    def _narrowed(self, wide: Answer, trial: Outcome | None) -> Answer:
        """Ease only the rows on which the answer hangs, if a few linear programs find them.

        `trial` is any outcome with nothing eased, and with the integers fixed as in `wide`.
        """
        problem, sensitivity, goal = self._problem, self._sensitivity, wide.outcome
        if goal.status != "optimal" or wide.variant.penalties:
            return wide
        rows: set[int] = set()
        with suppress(LimitError):
            trial = trial or self._solve(_with_integers_of(goal, Variant(problem))).outcome
            for _ in range(_NARROWING_ROUNDS):
                more = set(sensitivity.suspects(trial)) - rows
                rows |= more
                columns = {at for row in rows for at in problem.rows[row].terms}
                if not more or (rows >= {*wide.eased_rows} and columns >= {*wide.eased_bounds}):
                    break
                variant = eased(problem, self._radii.only(rows, columns), self._signs, {})
                narrow = self._solve(_with_integers_of(goal, variant))
                trial = narrow.outcome
                if trial.status == "optimal" and not sensitivity.improves(trial, goal):
                    narrow = self._solve(variant) if self._has_integers else narrow
                    agrees = narrow.outcome.status == "optimal" and not (
                        sensitivity.improves(narrow.outcome, goal)
                        or sensitivity.runs_away(narrow.outcome)
                    )
                    return narrow if agrees else wide
        return wide


def _relaxed(problem: Problem) -> Problem:
    problem = problem.relaxed()
    return replace(problem, columns=[column._replace(integer=False) for column in problem.columns])


def _with_integers_of(outcome: Outcome, variant: Variant) -> Variant:
    """Return the linear program that is left when the integers are fixed at these values."""
    values = outcome.values or []
    problem = variant.problem.decided(values) if values else variant.problem
    return variant._replace(problem=with_integers_fixed(problem, dict(enumerate(values))))
