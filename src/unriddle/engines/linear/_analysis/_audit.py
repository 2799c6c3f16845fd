"""Judge another solver's answer: as written, once repaired, and beside the optimum.

docs/guides/audit.md gives the rules.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from decimal import MAX_EMAX, MIN_EMIN, Context
from fractions import Fraction
from typing import Literal, NamedTuple

from unriddle._base.errors import LimitError, printable
from unriddle._base.limits import Budget
from unriddle.engines.linear._analysis._easing import with_integers_fixed
from unriddle.engines.linear._optimize import Interrupted, find_conflict
from unriddle.engines.linear._problem import (
    Column,
    Number,
    Outcome,
    Problem,
    Row,
    dot,
    magnitude,
    simplest,
)
from unriddle.engines.linear._solve._solver import Options, Solver

_TOLERANCE = Fraction(1, 10**6)  # solvers' own, for rows and bounds
_INTEGER_TOLERANCE = Fraction(1, 10**4)  # ten times the loosest of theirs
_RELATIVE_ERROR = Fraction(1, 10**9)  # of a solve in doubles
_CAUSE_EFFORT = 10**9
_SHOWN_ROWS = 5


class Point(NamedTuple):
    """An answer as it was written."""

    values: dict[int, Number]  # by column; the rest are 0
    digits: int | None = None  # how many were printed, or None if the values are exact
    objective: Number | None = None  # as stated
    claims: frozenset[str] = frozenset()  # instead of values: the model's status is one of these

    def misprint(self, value: Number) -> Number:
        """Return how far printing can have moved a value: nearly a unit in its last place."""
        if not value or self.digits is None:
            return 0
        place = _context(17).divide(value.numerator, value.denominator).adjusted() - self.digits
        return 9 * Fraction(10) ** place

    def objective_error(self, problem: Problem) -> Number:
        """Return how far the objective can be from that of the solution that is meant."""
        if self.digits is None:
            return 0
        terms = [(magnitude(c), self.values.get(at, 0)) for at, c in problem.costs.items()]
        printing = sum(c * (self.misprint(x) + _RELATIVE_ERROR * magnitude(x)) for c, x in terms)
        total = sum(c * self.values.get(at, 0) for at, c in problem.costs.items())
        return printing + _TOLERANCE * max(1, magnitude(total))

    def misstatement(self, problem: Problem) -> str | None:
        """Say if the stated objective is not the values' own, under any solver's convention."""
        if (stated := self.objective) is None:
            return None
        total = sum(cost * self.values.get(at, 0) for at, cost in problem.costs.items())
        error, constant = 10 * self.objective_error(problem), problem.constant
        error += _TOLERANCE * magnitude(constant)
        readings = (sign * (total + times * constant) for sign in (1, -1) for times in (1, 0, -1))
        if any(magnitude(stated - each) <= error for each in readings):
            return None
        given = brief(total + constant)
        return f"it states an objective of {brief(stated)}, but its values give {given}"


class Violation(NamedTuple):
    """What a point breaks, and by how much."""

    kind: Literal["row", "bound", "integrality", "sos"]
    name: str
    amount: Number


@dataclass
class Audit:
    """What is proved about another solver's answer. It is true if the answer stands.

    `verdict` is "optimal", "suboptimal", "infeasible", "feasible", "confirmed", "refuted" or
    "unknown", and `causes` explains it. `violations` lists what the answer breaks as written.
    `values` and `objective` are those of the exact solution near it. `status`, `optimum`, `best`
    and `bound` describe the model's own answer.
    """

    verdict: str = "unknown"
    violations: list[Violation] = field(default_factory=list)  # as written, and worst first
    causes: list[str] = field(default_factory=list)
    objective: Number | None = None  # of `values`
    values: dict[str, Number] | None = None  # the exact solution that was meant
    status: str = "unknown"  # of the model
    optimum: Number | None = None
    best: Number | None = None  # the best objective found, and the bound that none passes
    bound: Number | None = None

    def __bool__(self) -> bool:
        return self.verdict in ("optimal", "confirmed")

    @property
    def is_refuted(self) -> bool:
        return self.verdict in ("suboptimal", "infeasible", "refuted")


def audit(problem: Problem, point: Point, budget: Budget) -> Audit:
    """LimitError and Interrupted hold the audit so far, whose verdict may be settled."""
    auditor = _Auditor(problem, point, budget)
    try:
        auditor.judge_claims() if point.claims else auditor.judge_point()
    except (LimitError, KeyboardInterrupt) as error:
        stop = error if isinstance(error, LimitError) else Interrupted()
        stop.partial = auditor.found
        raise stop from None
    found, absent = auditor.found, len(problem.columns) - len(point.values)
    if absent and found.is_refuted and point.objective is None and not point.claims:
        found.causes.append(f"it leaves out {absent:,} of the variables, which were taken for 0")
    return found


class _Auditor:
    def __init__(self, problem: Problem, point: Point, budget: Budget) -> None:
        self._problem, self._point, self._budget, self.found = problem, point, budget, Audit()
        self._written = [point.values.get(at, 0) for at in range(len(problem.columns))]
        self._rounded = [
            round(value) if column.integer else value
            for column, value in zip(problem.columns, self._written, strict=True)
        ]
        self._sign = -1 if problem.maximize else 1

    def judge_claims(self) -> None:
        found, claims = self.found, self._point.claims
        try:
            self._optimum(None)
        finally:
            if found.status in claims:
                found.verdict = "confirmed"
            elif found.status != "unknown" or (
                found.best is not None and (found.bound is not None or "unbounded" not in claims)
            ):
                found.verdict = "refuted"
            found.causes.append(f"the solver says that the model is {' or '.join(sorted(claims))}")

    def judge_point(self) -> None:
        problem, found = self._problem, self.found
        found.violations = sorted(violations(problem, self._written), key=lambda v: -v.amount)
        found.causes += filter(None, [self._point.misstatement(problem)])
        near = self._neighbourhood()
        nearby = Solver().solve(near, self._budget)
        if nearby.values is None:
            found.verdict = "infeasible"
            found.causes += [*self._causes()] or self._conflict(near, nearby)
            self._optimum(None)
            return
        found.verdict = "feasible"
        self._meant(next(filter(problem.admits, self._plain_readings(nearby.values))))
        reach, start = self._sign * problem.objective(nearby.values), nearby.values
        if any(column.integer for column in problem.columns):
            fixed = with_integers_fixed(problem.decided(start), dict(enumerate(start)))
            best = Solver().solve(fixed, self._budget)
            if best.objective == nearby.objective:
                self._meant(start)
            elif best.status == "optimal" and best.values:
                start, shown = best.values, brief(best.objective or 0)
                found.causes.append(f"with the same integers, the objective can be {shown}")
        try:
            self._optimum(start)
        finally:
            best_known = problem.objective(start) if found.best is None else found.best
            if found.status == "unbounded" or self._sign * best_known < reach:
                found.verdict = "suboptimal"
                loss = magnitude(best_known - (found.objective or 0))
                if found.status == "optimal" and loss <= self._point.objective_error(problem):
                    found.causes.append(f"it loses only {brief(loss, 2)}, which solvers tolerate")
            elif found.status == "optimal":
                found.verdict = "optimal"
                self._meant(nearby.values)

    def _optimum(self, start: list[Number] | None) -> None:
        outcome, found = Outcome(), self.found
        try:
            outcome = Solver().solve(self._problem, self._budget, Options(start))
        except (LimitError, Interrupted) as stop:
            outcome = stop.partial if isinstance(stop.partial, Outcome) else outcome
            raise
        finally:
            found.status, found.best, found.bound = outcome.status, outcome.objective, outcome.bound
            found.optimum = outcome.objective if outcome.status == "optimal" else None

    def _meant(self, values: list[Number]) -> None:
        names = (column.name for column in self._problem.columns)
        self.found.values = dict(zip(names, values, strict=True))
        self.found.objective = simplest(self._problem.objective(values))

    def _plain_readings(self, last: list[Number]) -> Iterator[list[Number]]:
        """Yield what a point that is not optimal may have meant, with the likeliest first."""
        simple = [simplest(Fraction(value).limit_denominator(1000)) for value in self._rounded]
        pairs = zip(simple, self._rounded, strict=True)
        yield [
            new if magnitude(new - old) <= self._point.misprint(old) else old for new, old in pairs
        ]
        yield from (self._rounded, last)

    def _radius(self, value: Number, integer: bool) -> Number:
        if self._point.digits is None:
            return 0
        tolerance = (
            _INTEGER_TOLERANCE if integer else _TOLERANCE + _RELATIVE_ERROR * magnitude(value)
        )
        radius = self._point.misprint(value) + tolerance
        # The last digit of a whole number was not rounded.
        return tolerance if integer and radius < 1 and not value % 1 else radius

    def _neighbourhood(self) -> Problem:
        """Return the problem of those solutions that printing and tolerances can explain."""
        problem, columns = self._problem.decided(self._rounded), []
        for (name, lower, upper, integer), value in zip(
            problem.columns, self._written, strict=True
        ):
            radius = self._radius(value, integer)
            low = simplest(value - radius if lower is None else max(lower, value - radius))
            high = simplest(value + radius if upper is None else min(upper, value + radius))
            if integer:
                low, high = -(-low // 1), high // 1
            columns.append(Column(name, low, high, integer and low < high))
        # Or a tolerance on a variable, times a large cost, would hide a loss.
        total, error = dot(problem.costs, self._rounded), self._point.objective_error(problem)
        objective = Row("the objective", problem.costs, total - error, total + error)
        return replace(problem, columns=columns, rows=[*problem.rows, objective])

    def _causes(self) -> Iterator[str]:
        """Yield what no small move of the continuous variables can mend."""
        problem, written, rounded = self._problem, self._written, self._rounded
        radii = [self._radius(x, c.integer) for c, x in zip(problem.columns, written, strict=True)]
        places = {column.name: at for at, column in enumerate(problem.columns)}
        gross = []
        for kind, name, amount in self.found.violations:
            if kind == "sos" or (kind != "row" and amount > radii[places[name]]):
                gross.append((amount, _described(kind, name, amount)))
        for name, terms, lower, upper in problem.decided(rounded).rows:
            excess = _excess(dot(terms, rounded), lower, upper)
            integers = {at for at in terms if excess and problem.columns[at].integer}
            others = (at for at in terms if excess and at not in integers)
            if magnitude(excess) <= sum(magnitude(terms[at]) * radii[at] for at in others):
                continue
            leaks = {
                at: Fraction((rounded[at] - written[at]) * terms[at], excess) for at in integers
            }
            at = max(sorted(leaks), key=leaks.__getitem__, default=None)
            cause = _described("row", name, magnitude(excess))
            if at is not None and leaks[at] * len(leaks) >= 0.5:
                if magnitude(rounded[at] - written[at]) > radii[at]:
                    continue
                cause = (
                    f"{_quoted(problem.columns[at].name)} = {brief(written[at], 17)} was taken for "
                    f"{rounded[at]}, and times {brief(magnitude(terms[at]))} it lets "
                    f"{brief(magnitude(leaks[at] * excess))} through row {_quoted(name)}"
                )
            gross.append((magnitude(excess), cause))
        yield from (cause for _, cause in sorted(gross, key=lambda each: -each[0])[:_SHOWN_ROWS])

    def _conflict(self, near: Problem, outcome: Outcome) -> list[str]:
        find_conflict(near, outcome, self._budget.portion(_CAUSE_EFFORT))
        rows = [at for at in outcome.conflict or () if at < len(self._problem.rows)]
        names = ", ".join(_quoted(near.rows[at].name) for at in rows[:_SHOWN_ROWS])
        names += f" and {len(rows) - _SHOWN_ROWS:,} more" * (len(rows) > _SHOWN_ROWS)
        cause = f"each row nearly holds, but no point so near meets all of {names}"
        return [cause if rows else "the objective leans on values that pass their bounds"]


def violations(problem: Problem, values: list[Number]) -> Iterator[Violation]:
    """A row applies if its switch is nearest to the value that turns it on."""
    for name, terms, lower, upper in problem.decided(values).rows:
        if excess := _excess(dot(terms, values), lower, upper):
            yield Violation("row", name, simplest(magnitude(excess)))
    for at, (name, lower, upper, integer) in enumerate(problem.columns):
        excess = magnitude(_excess(values[at], lower, upper))
        if at in problem.conditions.semicontinuous:
            excess = min(excess, magnitude(values[at]))
        if excess:
            yield Violation("bound", name, simplest(excess))
        if integer and values[at] % 1:
            yield Violation("integrality", name, magnitude(values[at] - round(values[at])))
    for each in problem.conditions.sets:
        if stray := sum(magnitude(values[at]) for at in each.strays(values)):
            yield Violation("sos", each.name, simplest(stray))


def _excess(value: Number, lower: Number | None, upper: Number | None) -> Number:
    """Return how far the value is past its upper limit or, negated, short of its lower one."""
    if lower is not None and value < lower:
        return value - lower
    return value - upper if upper is not None and value > upper else 0


def _described(kind: str, name: str, amount: Number) -> str:
    return {
        "row": "row {} is broken by {}",
        "bound": "{} passes its bound by {}",
        "integrality": "{} is {} from a whole number",
        "sos": "set {} has members that should be 0, but add up to {}",
    }[kind].format(_quoted(name), brief(amount))


def _quoted(name: str) -> str:
    return f"`{printable(name, 300)}`"


def _context(digits: int) -> Context:
    return Context(prec=digits, Emin=MIN_EMIN, Emax=MAX_EMAX)


def brief(number: Number, digits: int = 9) -> str:
    """Return a number to so many digits, as people write it.

    >>> brief(10**9), brief(Fraction(5, 10**9)), brief(500), brief(Fraction(1, 3), 2)
    ('1e9', '5e-9', '500', '0.33')
    """
    context = _context(digits)
    near = context.divide(number.numerator, number.denominator).normalize(context)
    is_plain = -5 < near.adjusted() < 6 or 0 < near.adjusted() < len(near.as_tuple().digits) + 2
    return f"{near:f}" if is_plain else f"{near:e}".replace("+", "")
