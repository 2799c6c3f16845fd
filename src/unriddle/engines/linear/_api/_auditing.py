"""Audit an answer to a model whose numbers may be computed floats."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, cast

from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget
from unriddle._base.saving import FilePath
from unriddle.engines.linear._analysis._audit import Audit, audit
from unriddle.engines.linear._analysis._easing import Radii, centred
from unriddle.engines.linear._analysis._rounding import Rounding
from unriddle.engines.linear._floats import radius
from unriddle.engines.linear._formats._solutions import given_point, read_solution
from unriddle.engines.linear._problem import Problem


def audit_solution(
    problem: Problem, solution: Mapping[str, Any] | FilePath, budget: Budget
) -> Audit:
    """If the model's own answer hangs on the last digits of floats, judge by the eased model."""
    radii = Radii.of(problem, radius)
    problem = centred(problem, radii)
    if isinstance(solution, Mapping):
        point = given_point(solution, problem, budget)
    else:
        point = read_solution(solution, problem, budget)
    if radii.constrain or radii.costs:
        with suppress(LimitError):
            problem = Rounding(problem, radii, budget).answer().variant.problem
    try:
        return audit(problem, point, budget)
    except LimitError as stop:
        return cast(Audit, stop.partial)
