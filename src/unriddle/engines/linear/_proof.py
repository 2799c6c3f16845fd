"""Build a proof, and write it in the VIPR format (Cheung, Gleixner and Steffy, 2017).

Every fact is an inequality `terms . x >= least`. A fact reaches the file only once something that
is written rests on it, so a search may derive freely and drop what it does not need.
"""

import re
from collections.abc import Iterable
from math import ceil
from typing import IO, Any, Literal

from unriddle._base.limits import Budget
from unriddle.engines.linear._numbers import as_text
from unriddle.engines.linear._problem import Number, Problem, Terms, dot

Rule = Literal["given", "asm", "lin", "rnd", "uns", "sol"]

FIRST_OF_A_WORKER = 2**50  # its lines are marked #, and numbered afresh when they are taken in


class Fact:
    """terms . x >= least, under the assumptions that its premises make."""

    __slots__ = ("index", "least", "premises", "rule", "sign", "terms")

    def __init__(
        self,
        terms: Terms,
        least: Number,
        rule: Rule,
        premises: "Iterable[tuple[Number, Fact]]" = (),
        sign: int = 1,
    ) -> None:
        self.terms, self.least, self.rule, self.premises = terms, least, rule, premises
        self.sign = sign  # -1 if the file has it negated, as an upper bound
        self.index = -1  # in the file

    @property
    def absurd(self) -> bool:
        return not self.terms and self.least > 0


Weighted = Iterable[tuple[Number, Fact]]


def negated(terms: Terms) -> Terms:
    return {column: -weight for column, weight in terms.items()}


def combine(premises: Weighted, *, rounded: bool = False) -> Fact:
    """Return the sum of facts, each times a weight that is not negative.

    It may be `rounded` up if it has whole coefficients, on integer columns only.
    """
    used = [(weight, fact) for weight, fact in premises if weight]
    terms: Terms = {}
    least: Number = 0
    for weight, fact in used:
        least += weight * fact.least
        for column, coefficient in fact.terms.items():
            terms[column] = terms.get(column, 0) + weight * coefficient
    terms = {column: coefficient for column, coefficient in terms.items() if coefficient}
    return Fact(terms, ceil(least) if rounded else least, "rnd" if rounded else "lin", used)


def split(form: Terms, most: int) -> tuple[Fact, Fact]:
    """Assume form <= most, and form >= most + 1. It has whole coefficients, on integer columns."""
    return Fact(negated(form), -most, "asm", sign=-1), Fact(form, most + 1, "asm")


def unsplit(cases: tuple[Fact, Fact], below: Fact, above: Fact) -> Fact:
    """Return what holds in both cases of a split. Each is absurd, or they have the same terms."""
    weaker = min(below, above, key=lambda fact: (fact.absurd, fact.least))
    premises = [(1, fact) for fact in (below, cases[0], above, cases[1])]
    return Fact(weaker.terms, weaker.least, "uns", premises)


class Proof:
    """A certificate in the making. Derivations wait in `scratch`, since their count comes first.

    The problem's own facts are `lower` and `upper` by column, and `row_lower` and `row_upper` by
    row. `costs` is the objective without its constant, negated if it is to be made greatest.
    The compiled search writes lines of its own into `log`, and knows facts by `reference`.
    """

    def __init__(self, problem: Problem, scratch: IO[str], budget: Budget | None = None) -> None:
        self._problem, self.scratch, self._budget = problem, scratch, budget or Budget()
        self.costs = negated(problem.costs) if problem.maximize else problem.costs
        self._given: list[str] = []
        self._assumed: list[tuple[tuple[Fact, Fact], Fact]] = []
        self.log: Any = None
        self.lower: dict[int, Fact] = {}
        self.upper: dict[int, Fact] = {}
        self.row_lower: dict[int, Fact] = {}
        self.row_upper: dict[int, Fact] = {}
        for at, (_, lower, upper, _) in enumerate(problem.columns):
            for sense, facts, side in ("G", self.lower, lower), ("L", self.upper, upper):
                if side is not None:
                    facts[at] = self._give(f"{sense}{at}", sense, {at: 1}, side)
        self._bounds = len(self._given)
        self._equations: set[int] = set()
        for at, (_, terms, lower, upper) in enumerate(problem.rows):
            self._budget.check()
            if lower is not None:
                self.row_lower[at] = self._give(f"R{at}", "GE"[lower == upper], terms, lower)
            if upper is not None and upper == lower:
                self.row_upper[at] = written(negated(terms), -upper, -len(self._given))
                self._equations.add(self.row_lower[at].index)
            elif upper is not None:
                name = f"R{at}" + "u" * (lower is not None)
                self.row_upper[at] = self._give(name, "L", terms, upper)
        self.count = len(self._given)

    def _give(self, name: str, sense: str, terms: Terms, side: Number) -> Fact:
        self._given.append(f"{name} {sense} {as_text(side)} {_listed(terms)}\n")
        sign = -1 if sense == "L" else 1
        return written(terms if sign > 0 else negated(terms), sign * side, sign * len(self._given))

    @classmethod
    def of_worker(cls, scratch: IO[str], costs: Terms, equations: set[int]) -> "Proof":
        """Return a proof whose lines another will `take_in`."""
        proof = cls(Problem(costs=costs), scratch)
        proof._equations, proof.count = equations, FIRST_OF_A_WORKER
        return proof

    def for_worker(self) -> tuple[Terms, set[int]]:
        return self.costs, self._equations

    def handed_over(self) -> tuple[str, int, list[Any]]:
        """Return a worker's lines, their count, and what it has assumed."""
        assumed = [
            ([self.reference(fact) for fact in (*cases, otherwise)], otherwise.least)
            for cases, otherwise in self._assumed
        ]
        self.flush()
        self.scratch.seek(0)
        return self.scratch.read(), self.count - FIRST_OF_A_WORKER, assumed

    def take_in(self, lines: str, count: int, assumed: list[Any]) -> int:
        """Append a worker's lines, and return the number that the first of them gets."""
        self.flush()
        first, parts = self.count, re.split(r"#(\d+)", lines)
        parts[1::2] = [str(first + int(number)) for number in parts[1::2]]
        self.append("".join(parts), count)
        for references, least in assumed:
            below, above, otherwise = (
                written(self.costs, least, renumbered(each, first)) for each in references
            )
            self.assume((below, above), otherwise)
        return first

    def flush(self) -> None:
        """Take in what the compiled search has written."""
        if self.log:
            self.scratch.write(self.log.drain().decode())
            self.count = self.log.count

    def append(self, lines: str, count: int) -> None:
        self.flush()
        self.scratch.write(lines)
        self.count += count
        if self.log:
            self.log.count = self.count

    def reference(self, fact: Fact | None) -> int:
        return fact.sign * (self.write(fact).index + 1) if fact else 0

    def write(self, fact: Fact) -> Fact:
        """Write a fact and all that it rests on, which frees their memory."""
        waiting = [fact]
        while waiting:
            last = waiting[-1]
            last.premises = list(last.premises)
            if last.index >= 0:
                waiting.pop()
            elif unwritten := [each for _, each in last.premises if each.index < 0]:
                waiting += unwritten
            else:
                self._write_one(last)
        return fact

    def _write_one(self, fact: Fact) -> None:
        if fact.rule == "rnd" and all(each.index in self._equations for _, each in fact.premises):
            # viprchk rounds only an inequality.
            fact.premises = [(1, self.write(combine(fact.premises)))]
        self._budget.check()
        reason = ""
        if fact.rule == "uns":
            reason = " ".join(_cited(each.index) for _, each in fact.premises)
        elif fact.rule in ("lin", "rnd"):
            weights: Terms = {}
            for weight, each in fact.premises:  # both sides of an equation share an index
                signed = weight if each.sign == fact.sign else -weight
                weights[each.index] = (
                    weights[each.index] + signed if each.index in weights else signed
                )
            reason = _listed({index: weight for index, weight in weights.items() if weight})
        terms = fact.terms if fact.sign > 0 else negated(fact.terms)
        form = "OBJ" if terms and terms == self.costs else _listed(terms)
        claim = f"{'G' if fact.sign > 0 else 'L'} {as_text(fact.sign * fact.least)} {form}"
        self.append(f"d {claim} {{ {fact.rule} {reason} }} -1\n", 1)
        fact.index, fact.premises = self.count - 1, []

    def no_worse_than(self, cost: Number) -> Fact:
        """Return that only costs up to that of a known solution matter."""
        return Fact(negated(self.costs), -cost, "sol", sign=-1)

    def assume(self, cases: tuple[Fact, Fact], otherwise: Fact) -> Fact:
        """Return the first case. In the second the cost is no better, `otherwise` says."""
        self._assumed.append((cases, otherwise))
        return cases[0]

    def conclude(self, fact: Fact, values: list[Number] | None, file: IO[str]) -> None:
        """Write the certificate: an absurd fact, or that no solution costs less than `values`."""
        problem = self._problem
        for cases, otherwise in reversed(self._assumed):
            fact = unsplit(cases, fact, otherwise)
        if values is None:
            self.write(Fact({}, 1, "lin", [(1, fact)]))
            claim = "RTP infeas\nSOL 0"
        else:
            best = dot(self.costs, values)
            if self.costs:
                self.write(Fact(self.costs, best, "lin", [(1, fact)]))
            else:  # viprchk takes no 0 >= 0 for a bound, but agrees that nothing is better
                self.append("d L -1 OBJ { sol } -1\n", 1)
            solution = _listed({at: value for at, value in enumerate(values) if value})
            claim = f"RTP range {as_text(best)} {as_text(best)}\nSOL 1\nbest {solution}"
        names = ("_".join(column.name.split()) or "_" for column in problem.columns)
        integers = [str(at) for at, column in enumerate(problem.columns) if column.integer]
        header = (
            f"VER 1.0\nVAR {len(problem.columns)}\n{' '.join(names)}\n"
            f"INT {len(integers)}\n{' '.join(integers)}\nOBJ min\n{_listed(self.costs)}\n"
            f"CON {len(self._given)} {self._bounds}\n{''.join(self._given)}"
            f"{claim}\nDER {self.count - len(self._given)}\n"
        )
        file.write(header)
        self.scratch.seek(0)
        while block := self.scratch.read(2**22):
            self._budget.check()
            file.write(block)


def written(terms: Terms, least: Number, reference: int) -> Fact:
    """Return the fact that the file already has at this reference."""
    fact = Fact(terms, least, "given", sign=1 if reference > 0 else -1)
    fact.index = abs(reference) - 1
    return fact


def renumbered(reference: int, first: int) -> int:
    """Return a worker's reference as it is once its lines have been taken in."""
    if abs(reference) <= FIRST_OF_A_WORKER:
        return reference
    return reference + (first - FIRST_OF_A_WORKER) * (1 if reference > 0 else -1)


def _cited(index: int) -> str:
    return str(index) if index < FIRST_OF_A_WORKER else f"#{index - FIRST_OF_A_WORKER}"


def _listed(terms: Terms) -> str:
    pairs = (f"{_cited(at)} {as_text(terms[at])}" for at in sorted(terms))
    return " ".join([str(len(terms)), *pairs])
