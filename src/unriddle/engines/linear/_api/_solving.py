"""The way from every interface to the solver: floats, the conflict and the certificate.

An adapter reads each number with `_numbers.exact` or `bound`, and calls `solve`.
"""

import warnings
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from typing import IO

from unriddle._base import feedback
from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget
from unriddle._base.saving import Discard, FilePath, Inputs
from unriddle.engines.linear import _optimize
from unriddle.engines.linear._analysis._easing import Answer, Radii, centred, with_integers_fixed
from unriddle.engines.linear._api._certificates import saving_certificate
from unriddle.engines.linear._floats import radius, written_radius
from unriddle.engines.linear._problem import Number, Outcome, Problem
from unriddle.engines.linear._solve._solver import Options, Solver

# What follows a verdict gets this counted effort, or this share of the verdict's if that is more.
_CONFLICT_EFFORT, _CONFLICT_SHARE = 10**9, 0.5
_LINEAR_CONFLICT_EFFORT, _LINEAR_CONFLICT_SHARE = 5 * 10**9, 20  # no step of it is a search
_SECOND_SEARCH_EFFORT, _SECOND_SEARCH_SHARE = 10**8, 0.1
_FEW_COLUMNS = 100  # with no more, a second search is always finished
_START_NODES = 500  # to find the integers that a start leaves out


@dataclass
class Request:
    """What a caller wants beside the answer. A stop at the gap returns the status "unknown"."""

    certificate: FilePath | None = None
    inputs: Inputs = ()  # files that the certificate must not replace
    minimal_conflict: bool = False
    options: Options = field(default_factory=Options)
    solver: Solver = field(default_factory=Solver)  # an earlier one starts from its last basis
    start: Mapping[int, Number] | None = None  # by column; it may be partial, and rounded
    conflict: bool = True  # if false, no time goes on finding one


def solve(problem: Problem, budget: Budget, request: Request) -> Answer:
    """Do as `solve_or_stop`, but only warn if a limit takes the certificate from a verdict."""
    try:
        answer = solve_or_stop(problem, budget, request)
    except LimitError as error:
        answer = error.partial
        if not isinstance(answer, Answer) or answer.proved.status == "unknown":
            raise
        if request.certificate is not None:
            warnings.warn(f"no certificate was written: {error}", RuntimeWarning, stacklevel=3)
    if request.certificate is not None and answer.proved.status == "unknown":
        feedback.note("no certificate was written: the search stopped within the gap")
    return answer


def solve_or_stop(problem: Problem, budget: Budget, request: Request) -> Answer:
    """Answer for the model that is meant. LimitError and Interrupted hold an Answer so far."""
    began, path = budget.effort, request.certificate
    radii = Radii.of(problem, radius, request.solver.problem)
    if path is not None:
        problem.conditions.refuse("a certificate")
    given, problem = problem, centred(problem, radii)
    answer, options, solver = Answer.plain(problem, Outcome()), request.options, request.solver
    try:
        if request.start is not None and problem.is_discrete:
            options = options._replace(start=_completed(request.start, given, budget))
        saved = nullcontext() if path is None else saving_certificate(path, request.inputs, budget)
        with saved as file:
            if radii.constrain or radii.costs:
                from unriddle.engines.linear._analysis._rounding import Rounding

                answer = Rounding(problem, radii, budget, options, solver).answer()
                if file:
                    _certify(answer, budget, file)
            else:
                outcome = _optimize.optimize(
                    problem,
                    budget,
                    conflict=False,
                    certificate=file,
                    options=options,
                    solver=solver,
                )
                answer = Answer.plain(problem, outcome)
            if file and answer.proved.status in ("unbounded", "unknown"):
                raise Discard
        if not request.minimal_conflict:
            spent = budget.effort - began
            effort = max(_CONFLICT_EFFORT, _CONFLICT_SHARE * spent)
            if answer.proved.farkas:
                effort = max(_LINEAR_CONFLICT_EFFORT, _LINEAR_CONFLICT_SHARE * spent)
            budget = budget.portion(effort)
        if request.conflict:
            _optimize.find_conflict(answer.variant.problem, answer.proved, budget)
    except (LimitError, KeyboardInterrupt) as error:
        known = getattr(error, "partial", None)
        if answer.proved.status == "unknown" and isinstance(known, Answer | Outcome):
            answer = known if isinstance(known, Answer) else Answer.plain(problem, known)
        if answer.proved.status == "infeasible" and answer.proved.conflict is None:
            answer.proved.conflict = list(range(len(answer.variant.problem.rows)))
        stop = error if hasattr(error, "partial") else _optimize.Interrupted()
        stop.partial = Answer(problem, answer.variant, answer.proved)
        raise stop from None
    answer = replace(answer)  # which forgets the outcome that it made before the conflict
    if _is_infeasible_as_read(answer):
        return Answer.plain(problem, answer.outcome)
    return answer


def _completed(
    start: Mapping[int, Number], problem: Problem, budget: Budget
) -> list[Number] | None:
    """Round a start's integers, and solve for the rest. Warn if that gives no solution."""
    if len(start) == len(problem.columns):
        problem = problem.decided([start[at] for at in range(len(start))])
    fixed = with_integers_fixed(problem, {at: round(value) for at, value in start.items()})
    try:
        answer = solve_or_stop(fixed, budget, Request(options=Options(node_limit=_START_NODES)))
    except LimitError as error:
        answer = error.partial
    except _optimize.Interrupted:
        raise KeyboardInterrupt from None  # its bound is not the whole problem's
    if answer.outcome.values is None:
        feedback.note("the start is ignored: no solution was found with its integers")
    return answer.outcome.values


def _is_infeasible_as_read(answer: Answer) -> bool:
    return answer.proved.status == "infeasible" and not answer.variant.shifts


def _certify(answer: Answer, budget: Budget, file: IO[str]) -> None:
    if answer.proved.status in ("optimal", "infeasible"):
        problem = answer.problem if _is_infeasible_as_read(answer) else answer.variant.problem
        _optimize.optimize(problem, budget, conflict=False, certificate=file)


def allowing_for_rounding(
    first: Answer, effort: int | None, budget: Budget, options: Options | None = None
) -> Answer | None:
    """Return a file's other answer, if its first, which took `effort`, hangs on long decimals.

    Raises LimitError if that is not settled. To prove that a large integer program's optimum
    does not hang takes a second search, which gets little work unless `effort` is None.
    """
    problem, outcome = first.problem, first.outcome
    radii = Radii.of(problem, written_radius)
    if not (radii.constrain or radii.costs):
        return None
    from unriddle.engines.linear._analysis._rounding import Rounding

    searched = outcome.status in ("optimal", "unknown") and outcome.duals is None
    if searched and effort is not None and len(problem.columns) > _FEW_COLUMNS and radii.constrain:
        brief = budget.portion(max(_SECOND_SEARCH_EFFORT, _SECOND_SEARCH_SHARE * effort))
        if not Rounding(problem, radii, brief).hangs_with_these_integers(outcome):
            budget = brief
    second = Rounding(problem, radii, budget, options).reconsidered(first)
    if second is first or _is_infeasible_as_read(second):
        return None
    second = replace(second)  # which forgets the outcome that it made before the conflict
    _optimize.find_conflict(second.variant.problem, second.proved, budget.portion(_CONFLICT_EFFORT))
    return second
