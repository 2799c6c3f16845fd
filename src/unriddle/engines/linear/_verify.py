"""Check a certificate in the VIPR format (Cheung, Gleixner and Steffy, 2017) against a model.

This is all that a user must trust, beside the model's reader. It shares no code with the search,
and takes from `Problem` only its fields.

A certificate restates the model, lists solutions, and then derives constraints, each by one rule:

    asm  assume anything
    lin  add up multiples of earlier constraints, whose signs keep the sum true
    rnd  the same, and round the side, if the left can only be whole
    uns  keep what holds both if a whole form is at most k and if it is at least k + 1
    sol  look no further than the best listed solution

The last one must rest on no assumption, and be absurd or bound the objective.
"""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import IO, Literal, NamedTuple

from flint import fmpq, fmpz

from unriddle._base.errors import printable
from unriddle._base.limits import Budget, require_at_most
from unriddle.engines.linear._problem import Problem

Form = dict[int, fmpq]  # no coefficient is zero

_SENSES = {b"G": 1, b"E": 0, b"L": -1}
_NUMBER = re.compile(rb"([-+]?)(?=\.?\d)(\d*+)(?:\.(\d*+)|/(0*+[1-9]\d*+))?")
_LONGEST_LINE = 2**26
_ZERO = fmpq(0)


class Verdict(NamedTuple):
    """What a certificate proves. It is true unless it is invalid, and `reason` says it in words."""

    status: Literal["optimal", "infeasible", "bounded", "invalid"]
    reason: str
    objective: Fraction | None = None  # of the best solution listed
    bound: Fraction | None = None  # no solution is better

    def __bool__(self) -> bool:
        return self.status != "invalid"


class _Invalid(Exception):
    pass


class _OtherModel(Exception):
    pass


class _Constraint(NamedTuple):
    form: Form
    sense: int  # 1 for form >= side, 0 for =, and -1 for <=
    side: fmpq
    assumed: frozenset[int] = frozenset()

    def holds(self, value: fmpq) -> bool:
        return value == self.side or self.sense == (1 if value > self.side else -1)

    def size(self) -> int:
        """Return roughly the bytes that it takes."""
        return 400 + 60 * len(self.form) + 40 * len(self.assumed)

    def implies(self, other: "_Constraint") -> bool:
        if not self.form and not self.holds(_ZERO):
            return True
        return self.sense in (0, other.sense) and other.holds(self.side) and self.form == other.form


def verify(problem: Problem, file: IO[bytes], budget: Budget) -> Verdict:
    """Tell what the certificate proves about the problem. It is read once, as a stream."""
    words = _Words(file, budget)
    try:
        return _Checker(problem, words).run()
    except _Invalid as fault:
        return Verdict("invalid", f"line {max(words.line, 1)}: {fault}")
    except _OtherModel as difference:
        return Verdict("invalid", f"the certificate is about another model: {difference}")


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise _Invalid(fault)


def _shown(word: bytes) -> str:
    return f"'{printable(word.decode(errors='replace'), 40)}'"


class _Words:
    """The certificate's words, however they are spread over lines."""

    def __init__(self, file: IO[bytes], budget: Budget) -> None:
        self._file, self.budget = file, budget
        self._waiting: list[bytes] = []  # the rest of the line, backwards
        self._numbers: dict[bytes, fmpq] = {}
        self.line = 0

    def more(self, comments: bool = True) -> bool:
        while not self._waiting or (comments and self._waiting[-1].startswith(b"%")):
            text = self._file.readline(_LONGEST_LINE + 1)
            if not text:
                return False
            self.line += 1
            if len(text) > 2**12 or not self.line % 2**10:
                require_at_most(len(text), _LONGEST_LINE, "bytes in a line", self.line)
                self.budget.hold(20 * len(text), "a line of the certificate")
            self._waiting = (text if self.line > 1 else text.removeprefix(b"\xef\xbb\xbf")).split()
            self._waiting.reverse()
        return True

    def word(self, comments: bool = False) -> bytes:
        if comments or not self._waiting:
            _require(self.more(comments), "the certificate ends too soon")
        return self._waiting.pop()

    def one_of(self, *choices: bytes) -> bytes:
        if (word := self.word(comments=True)) not in choices:
            raise _Invalid(f"expected {b' or '.join(choices).decode()}, not {_shown(word)}")
        return word

    def index(self, below: int = 10**18, word: bytes = b"") -> int:
        word = word or self.word()
        if not word.isdigit() or len(word) > 18:
            raise _Invalid(f"expected a count or an index, not {_shown(word)}")
        if (index := int(word)) >= below:
            raise _Invalid(f"the index {index} is out of range")
        return index

    def number(self, word: bytes = b"") -> fmpq:
        word = word or self.word()
        if (value := self._numbers.get(word)) is None:
            if not (match := _NUMBER.fullmatch(word)):
                raise _Invalid(f"expected a decimal or a fraction, not {_shown(word)}")
            sign, whole, part, divisor = (each.decode() for each in match.groups(b""))
            value = fmpq(fmpz(whole + part), fmpz(divisor or "1" + "0" * len(part)))
            if len(self._numbers) > 2**14:
                self._numbers.clear()
            value = self._numbers[word] = -value if sign == "-" else value
        return value

    def form(self, size: int, count: bytes = b"") -> Form:
        """Read a count, and that many indices below `size` with a number each."""
        length = self.index(word=count)
        form = {self.index(size): self.number() for _ in range(length)}
        _require(len(form) == length, "an index is listed twice")
        return form if all(form.values()) else {at: each for at, each in form.items() if each}


class _Checker:
    def __init__(self, problem: Problem, words: _Words) -> None:
        self._problem, self._words = problem, words
        self._known: list[_Constraint | None] = []
        self._best: fmpq | None = None
        self._held = 0  # bytes

    def run(self) -> Verdict:
        words = self._words
        words.one_of(b"VER")
        words.one_of(b"1.0", b"1.1")
        words.one_of(b"VAR")
        size, wanted = words.index(), len(self._problem.columns)
        if size != wanted:
            raise _OtherModel(f"it has {size:,} variables, not {wanted:,}")
        self._names = [words.word() for _ in range(size)]
        words.one_of(b"INT")
        self._integers = {words.index(size) for _ in range(words.index())}
        words.one_of(b"OBJ")
        self._sense = 1 if words.one_of(b"min", b"max") == b"min" else -1  # of a proved bound
        self._objective = words.form(size)
        words.one_of(b"CON")
        count = words.index()
        _require(words.index() <= count, "there are more bounds than constraints")
        given = []
        for _ in range(count):
            given.append(self._constraint())
            self._keep(given[-1][1])
        self._require_the_model([constraint for _, constraint in given])
        words.one_of(b"RTP")
        if words.one_of(b"infeas", b"range") == b"infeas":
            self._check_solutions(given)
            _require(self._best is None, "it claims that there is no solution, and lists one")
            self._derive(_Constraint({}, 1, fmpq(1)))
            return Verdict("infeasible", "the model has no solution")
        ends = [None if (w := words.word()) == e else words.number(w) for e in (b"-inf", b"inf")]
        bound, reached = ends[:: self._sense]
        self._check_solutions(given)
        return self._check_range(bound, reached)

    def _check_range(self, bound: fmpq | None, reached: fmpq | None) -> Verdict:
        best, sense = self._best, self._sense
        _require(bound is not None or reached is not None, "it claims nothing")
        if reached is not None:
            _require(
                best is not None and sense * (reached - best) >= 0,
                "no solution is as good as claimed",
            )
        if bound is not None and best is not None:  # this also makes the rule `sol` sound
            _require(sense * (best - bound) >= 0, "a solution is better than the claimed bound")
        self._derive(None if bound is None else _Constraint(self._objective, sense, bound))
        sign = sense * (-1 if self._problem.maximize else 1)
        constant = _exact(self._problem.constant)  # VIPR has none
        best, bound = (None if end is None else sign * end + constant for end in (best, bound))
        exact = [None if end is None else Fraction(int(end.p), int(end.q)) for end in (best, bound)]
        if best == bound:
            return Verdict("optimal", f"the optimum is {best}", *exact)
        facts = [f"a solution reaches {best}"] * (best is not None)
        facts += [f"no solution is better than {bound}"] * (bound is not None)
        return Verdict("bounded", f"{', and '.join(facts)}; no optimum is proved", *exact)

    def _constraint(self) -> tuple[bytes, _Constraint]:
        words = self._words
        name = words.word(comments=True)
        sense, side = _SENSES[words.one_of(b"G", b"E", b"L")], words.number()
        count = words.word()
        form = self._objective if count == b"OBJ" else words.form(len(self._names), count)
        return name, _Constraint(form, sense, side)

    def _require_the_model(self, given: list[_Constraint]) -> None:
        """Variables go by name or else by position. Constraints may have any order and scale."""
        problem = self._problem
        names = [
            "_".join(column.name.split()).encode(errors="replace") for column in problem.columns
        ]
        places = list(range(len(names)))
        for prefix in (b"t_", b""):  # SCIP puts t_ before each name
            listed = {name.removeprefix(prefix): at for at, name in enumerate(self._names)}
            if len(listed) == len(names) and listed.keys() == set(names):
                places = [listed[name] for name in names]

        def placed(terms: dict[int, int | Fraction], sign: int = 1) -> Form:
            return {places[at]: sign * _exact(each) for at, each in terms.items() if each}

        sign = self._sense * (-1 if problem.maximize else 1)
        if placed(problem.costs, sign) != self._objective:
            raise _OtherModel("the objective differs")
        wanted = [("row", *row) for row in problem.rows]
        for at, (name, lower, upper, integer) in enumerate(problem.columns):
            wanted.append(("bound on", name, {at: 1}, lower, upper))
            if integer != (places[at] in self._integers):
                raise _OtherModel(f"only one has '{printable(name)}' as an integer")
        stated = {half for constraint in given for half in self._half_spaces(constraint)}
        matched: set[str] = set()
        for kind, name, terms, lower, upper in wanted:
            for sense, side in ((1, lower), (-1, upper)):
                if side is not None:
                    halves = {*self._half_spaces(_Constraint(placed(terms), sense, _exact(side)))}
                    if not halves <= stated:
                        raise _OtherModel(f"it lacks the {kind} '{printable(name)}'")
                    matched |= halves
        if matched != stated:
            raise _OtherModel("it has a constraint that the model lacks")

    def _half_spaces(self, constraint: _Constraint) -> Iterator[str]:
        """Spell each inequality in a constraint the one way, whatever its scale."""
        self._words.budget.check()
        terms = sorted(constraint.form.items())
        for sense in (constraint.sense,) if constraint.sense else (1, -1):
            if terms:
                scale = sense / abs(terms[0][1])
                left = " ".join(f"{at} {scale * each}" for at, each in terms)
                yield f"{left} >= {scale * constraint.side}"
            elif sense * constraint.side > 0:
                yield "absurd"

    def _keep(self, constraint: _Constraint) -> None:
        self._known.append(constraint)
        self._held += constraint.size()
        if not len(self._known) % 64:
            self._words.budget.hold(self._held, "the certificate's constraints")

    def _check_solutions(self, given: list[tuple[bytes, _Constraint]]) -> None:
        words = self._words
        words.one_of(b"SOL")
        for _ in range(words.index()):
            words.budget.check()
            solution = f"the solution {_shown(words.word(comments=True))}"
            values = words.form(len(self._names))
            whole = all(value.q == 1 for at, value in values.items() if at in self._integers)
            _require(whole, f"{solution} gives an integer variable a fraction")
            for name, constraint in given:
                if not constraint.holds(_value(constraint.form, values)):
                    raise _Invalid(f"{solution} breaks {_shown(name)}")
            worth = _value(self._objective, values)
            if self._best is None or self._sense * (worth - self._best) < 0:
                self._best = worth

    def _derive(self, goal: _Constraint | None) -> None:
        words, known = self._words, self._known
        words.one_of(b"DER")
        total = words.index()
        last = known[-1] if known else None
        expiring: dict[int, list[tuple[int, int]]] = {}
        for done in range(total):
            name, claim = self._constraint()
            try:
                last = _Constraint(*claim[:3], self._justify(claim))
            except _Invalid as fault:
                raise _Invalid(f"{_shown(name)}: {fault}") from None
            if (expiry := words.word()) != b"-1":  # the last constraint that refers to this one
                due = max(words.index(word=expiry), len(known))
                expiring.setdefault(due, []).append((len(known), last.size()))
            self._keep(last)
            for at, freed in expiring.pop(len(known) - 1, ()):
                known[at], self._held = None, self._held - freed
            if not done % 64:
                words.budget.tick("verifying", done, total, "steps")
        _require(not words.more(), "there is more after the last derivation")
        if goal is not None and (goal.form or not goal.holds(_ZERO)):
            _require(last and last.implies(goal), "the last constraint does not prove the claim")
            _require(last and not last.assumed, "the last constraint rests on an assumption")

    def _justify(self, claim: _Constraint) -> frozenset[int]:
        """Check the reason for a claim, and return the assumptions that it rests on."""
        words = self._words
        words.one_of(b"{")
        rule = words.one_of(b"lin", b"rnd", b"asm", b"uns", b"sol")
        if rule == b"asm":
            basis = claim._replace(assumed=frozenset([len(self._known)]))
        elif rule == b"uns":
            basis = self._unsplit(claim)
        elif rule == b"sol":
            if self._best is None:
                raise _Invalid("no solution is listed")
            step = 1 if self._whole(self._objective) else 0  # by which a better one must gain
            basis = _Constraint(self._objective, -self._sense, self._best - self._sense * step)
        else:
            basis = self._sum()
            if rule == b"rnd":
                _require(self._whole(basis.form), "only a whole form may be rounded")
                sense = basis.sense or claim.sense
                side = fmpq((sense * basis.side).ceil() * sense) if sense else basis.side
                basis = _Constraint(basis.form, sense, side, basis.assumed)
        _require(basis.implies(claim), "it does not follow from its reason")
        words.one_of(b"}")
        return basis.assumed

    def _earlier(self, index: int) -> _Constraint:
        constraint = self._known[index] if index < len(self._known) else None
        if constraint is None:
            raise _Invalid(f"constraint {index} is not yet derived, or was declared unused")
        return constraint

    def _whole(self, form: Form) -> bool:
        return all(each.q == 1 and at in self._integers for at, each in form.items())

    def _sum(self) -> _Constraint:
        count = self._words.word()
        _require(count not in (b"weak", b"incomplete"), "it is left incomplete; run viprcomp first")
        form: Form = {}
        side, senses, assumed = _ZERO, set(), frozenset[int]()
        for index, weight in self._words.form(len(self._known), count).items():
            part = self._earlier(index)
            senses.add(part.sense if weight > _ZERO else -part.sense)
            side += weight * part.side
            for at, each in part.form.items():
                form[at] = form[at] + weight * each if at in form else weight * each
            if part.assumed and not part.assumed <= assumed:
                assumed = assumed | part.assumed if assumed else part.assumed
        _require(not senses >= {1, -1}, "it adds a >= to a <=")
        return _Constraint(
            {at: each for at, each in form.items() if each}, sum(senses), side, assumed
        )

    def _unsplit(self, claim: _Constraint) -> _Constraint:
        indices = [self._words.index() for _ in range(4)]
        first, first_case, second, second_case = map(self._earlier, indices)
        below, above = sorted((first_case, second_case), key=lambda case: case.sense)
        _require(
            (below.sense, above.sense, above.side) == (-1, 1, below.side + 1)
            and below.side.q == 1
            and below.form == above.form
            and self._whole(below.form),
            "its two cases do not cover every solution",
        )
        _require(first.implies(claim) and second.implies(claim), "it does not hold in both cases")
        return claim._replace(assumed=first.assumed - {indices[1]} | second.assumed - {indices[3]})


def _exact(number: int | Fraction) -> fmpq:
    return fmpq(number.numerator, number.denominator)


def _value(form: Form, values: Form) -> fmpq:
    return sum((each * values[at] for at, each in form.items() if at in values), _ZERO)
