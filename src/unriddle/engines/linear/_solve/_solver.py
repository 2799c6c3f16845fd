"""Settle a problem: scale it, solve it, and check the answer.

docs/explanation/method.md tells how.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cached_property, partial
from typing import IO

from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget
from unriddle.engines.linear._lp._linear_program import LinearProgram
from unriddle.engines.linear._lp._vertex import AT_LOWER, BASIC, Vertex
from unriddle.engines.linear._problem import (
    Column,
    Outcome,
    Problem,
    Row,
    changed,
)
from unriddle.engines.linear._program import Program, ScaledRow, scale
from unriddle.engines.linear._proof import Proof, combine
from unriddle.engines.linear._solve._check import Checker
from unriddle.engines.linear._solve._run import Options, Run

__all__ = ["Interrupted", "Options", "Solver"]


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped the work. `partial` holds what is known."""

    partial: object = None


class Solver:
    """Solves one problem after another. What they share is scaled once, and the basis is kept.

    Rows are known again by their identity, so a row's terms must never be changed in place.
    """

    def __init__(self) -> None:
        self.lp = LinearProgram()
        self.problem = Problem()  # the last one, none of whose sides cross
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
                run = Run(problem, program, self._checker, outcome, options, proof, budget)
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
