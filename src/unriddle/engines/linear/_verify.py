"""Check a certificate in the VIPR format (Cheung, Gleixner and Steffy, 2017) against a model.

This is all that a user must trust, beside the model's reader. It shares no code with the search,
and takes from `Problem` only its fields.

A certificate restates the model, lists solutions, and then derives constraints, each by one rule:

    asm  assume anything
    lin  add up multiples of earlier constraints, whose signs keep the sum true
    rnd  the same, and round the side, if the left can only be whole
    uns  keep what holds both if a whole form is at most k and if it is at least k + 1
    sol  look no further than the best listed solution

The proof ends at the first one that rests on no assumption, and is absurd or bounds the objective.
"""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import IO, Literal, NamedTuple

from flint import fmpq, fmpz

from unriddle._base.errors import printable
from unriddle._base.limits import Budget, require_at_most
from unriddle.engines.linear._problem import Problem

Number = int | fmpq  # an int where it is whole and short, for speed
Form = dict[int, Number]  # no coefficient is zero

_SENSES = {b"G": 1, b"E": 0, b"L": -1}
_NUMBER = re.compile(rb"([-+]?)(?=\.?\d)(\d*+)(?:\.(\d*+)|/(0*+[1-9]\d*+))?")
_LONGEST_LINE = 2**26
_REMEMBERED = 2**21  # bytes of numbers


class Verdict(NamedTuple):
    """What a certificate proves, which `reason` says in words. It is true unless it is invalid.

    The status "bounded" proves no optimum: at most, a solution reaches `objective`, and none is
    better than `bound`.
    """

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
    side: Number
    assumed: frozenset[int] = frozenset()

    def holds(self, value: Number) -> bool:
        return value == self.side or self.sense == (1 if value > self.side else -1)

    def implies(self, other: "_Constraint") -> bool:
        if not self.form and not self.holds(0):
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


class _Numbers(dict[bytes, Number]):
    """The value of each word, worked out when it is first looked up."""

    made = 0  # bytes
    _cleared = 0

    def __missing__(self, word: bytes) -> Number:
        if not (match := _NUMBER.fullmatch(word)):
            raise _Invalid(f"expected a decimal or a fraction, not {_shown(word)}")
        sign, whole, part, divisor = match.groups(b"")
        top, bottom = sign.strip(b"+") + whole + part, divisor or b"1" + b"0" * len(part)
        if len(word) > 400:
            value: Number = fmpq(fmpz(top.decode()), fmpz(bottom.decode()))
        else:
            value = int(top) if bottom == b"1" else fmpq(int(top), int(bottom))
        self.made += 100 + len(word)
        if self.made > self._cleared + _REMEMBERED:
            self.clear()
            self._cleared = self.made
        self[word] = value
        return value


class _Words:
    """The certificate's words, however they are spread over lines."""

    def __init__(self, file: IO[bytes], budget: Budget) -> None:
        self._file, self.budget = file, budget
        self.waiting: list[bytes] = []  # the rest of the line, backwards
        self.numbers = _Numbers()
        self.line = 0

    def _next_line(self) -> None:
        text = self._file.readline(_LONGEST_LINE + 1)
        _require(text, "the certificate ends too soon")
        self.line += 1
        if len(text) > 2**12 or not self.line % 2**10:
            require_at_most(len(text), _LONGEST_LINE, "bytes in a line", self.line)
            self.budget.hold(20 * len(text), "a line of the certificate")
        self.waiting = (text if self.line > 1 else text.removeprefix(b"\xef\xbb\xbf")).split()
        self.waiting.reverse()

    def word(self) -> bytes:
        while not self.waiting:
            self._next_line()
        return self.waiting.pop()

    def after_comments(self) -> bytes:
        while not self.waiting or self.waiting[-1][:1] == b"%":
            self._next_line()
        return self.waiting.pop()

    def one_of(self, *choices: bytes) -> bytes:
        if (word := self.after_comments()) not in choices:
            raise _Invalid(f"expected {b' or '.join(choices).decode()}, not {_shown(word)}")
        return word

    def index(self, below: int = 10**18, word: bytes = b"") -> int:
        word = word or self.word()
        if not word.isdigit() or len(word) > 18:
            raise _Invalid(f"expected a count or an index, not {_shown(word)}")
        if (index := int(word)) >= below:
            raise _Invalid(f"the index {index} is out of range")
        return index

    def form(self, size: int, count: bytes = b"") -> Form:
        """Read a count, and that many indices below `size` with a number each."""
        form: Form = {}
        left, numbers = self.index(word=count), self.numbers
        while left:
            if pairs := min(left, len(self.waiting) // 2, 2**12):
                words = self.waiting[: -2 * pairs - 1 : -1]
                del self.waiting[-2 * pairs :]
            else:
                pairs, words = 1, [self.word(), self.word()]
            for at in range(0, 2 * pairs, 2):
                word = words[at]
                if not (word.isdigit() and len(word) < 19 and (index := int(word)) < size):
                    index = self.index(size, word)
                if value := numbers[words[at + 1]]:
                    form[index] = value
                else:
                    form.pop(index, None)
            if left := left - pairs:
                self.budget.hold(100 * len(form), "a line of the certificate")
        return form


class _Checker:
    def __init__(self, problem: Problem, words: _Words) -> None:
        self._problem, self._words = problem, words
        self._known: list[_Constraint | None] = []
        self._expiring: dict[int, tuple[int, int]] = {}  # by constraint: its last user, its bytes
        self._best: Number | None = None
        self._held = 0  # bytes

    def run(self) -> Verdict:
        words = self._words
        words.one_of(b"VER")
        words.one_of(b"1.0", b"1.1")
        words.one_of(b"VAR")
        size, wanted = words.index(), len(self._problem.columns)
        if size != wanted:
            hint = "; have SCIP write it without presolving" * (size and words.word()[:2] == b"t_")
            raise _OtherModel(f"it has {size:,} variables, not {wanted:,}{hint}")
        self._names = [words.word() for _ in range(size)]
        words.one_of(b"INT")
        self._integers = {words.index(size) for _ in range(words.index())}
        words.one_of(b"OBJ")
        self._sense = 1 if words.one_of(b"min", b"max") == b"min" else -1  # of a proved bound
        self._objective = words.form(size)
        words.one_of(b"CON")
        count, _ = words.index(), words.index()  # the second is that of the bounds
        given = []
        for _ in range(count):
            name, constraint, held = self._constraint()
            given.append((name, constraint))
            self._keep(constraint, held)
        self._require_the_model([constraint for _, constraint in given])
        words.one_of(b"RTP")
        if words.one_of(b"infeas", b"range") == b"infeas":
            self._check_solutions(given)
            _require(self._best is None, "it claims that there is no solution, and lists one")
            self._derive(_Constraint({}, 1, 1))
            return Verdict("infeasible", "the model has no solution")
        ends = [None if (w := words.word()) == e else words.numbers[w] for e in (b"-inf", b"inf")]
        bound, reached = ends[:: self._sense]
        self._check_solutions(given)
        return self._check_range(bound, reached)

    def _check_range(self, bound: Number | None, reached: Number | None) -> Verdict:
        best, sense = self._best, self._sense
        if reached is not None:
            _require(
                best is not None and sense * (reached - best) >= 0,
                "no solution is as good as claimed",
            )
        if bound is not None and best is not None:  # this also makes the rule `sol` sound
            _require(sense * (best - bound) >= 0, "a solution is better than the claimed bound")
        if bound is not None:
            self._derive(_Constraint(self._objective, sense, bound))
        constant = _exact(self._problem.constant)  # VIPR has none
        ends = [None if end is None else self._scale * end + constant for end in (best, bound)]
        best, bound = ends
        exact = [None if end is None else Fraction(int(end.p), int(end.q)) for end in ends]
        if best is not None and best == bound:
            return Verdict("optimal", f"the optimum is {best}", *exact)
        facts = [f"a solution reaches {best}"] * (best is not None)
        facts += [f"no solution is better than {bound}"] * (bound is not None)
        said = ", and ".join(facts) or "it claims nothing"
        return Verdict("bounded", f"{said}; no optimum is proved", *exact)

    def _constraint(self) -> tuple[bytes, _Constraint, int]:
        """Read a constraint. Return its name too, and roughly the bytes that it takes."""
        words = self._words
        name, made = words.after_comments(), words.numbers.made
        sense, side = _SENSES[words.one_of(b"G", b"E", b"L")], words.numbers[words.word()]
        count = words.word()
        form = self._objective if count == b"OBJ" else words.form(len(self._names), count)
        held = 200 + words.numbers.made - made + (0 if count == b"OBJ" else 200 + 70 * len(form))
        return name, _Constraint(form, sense, side), held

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

        def placed(terms: dict[int, int | Fraction]) -> Form:
            return {places[at]: _exact(each) for at, each in terms.items() if each}

        # The model's objective is the certificate's times a scale, which keeps better as better.
        costs, sign = placed(problem.costs), self._sense * (-1 if problem.maximize else 1)
        ratios = (fmpq(costs.get(at, 0)) / each for at, each in self._objective.items())
        self._scale = scale = next(ratios, fmpq(sign))
        if sign * scale <= 0 or costs != {at: scale * c for at, c in self._objective.items()}:
            raise _OtherModel("the objective differs")
        wanted = [("row", *row, False) for row in problem.rows]
        for at, (name, lower, upper, integer) in enumerate(problem.columns):
            wanted.append(("bound on", name, {at: 1}, lower, upper, integer))
            if integer != (places[at] in self._integers):
                raise _OtherModel(f"only one has '{printable(name)}' as an integer")
        stated = {half for constraint in given for half in self._half_spaces(constraint)}
        matched: set[str] = set()
        for kind, name, terms, lower, upper, whole in wanted:
            for sense, side in ((1, lower), (-1, upper)):
                if side is None:
                    continue
                sides = {side, -sense * (-sense * side // 1)} if whole else {side}  # or rounded
                ways = [_Constraint(placed(terms), sense, _exact(each)) for each in sides]
                halves = {half for way in ways for half in self._half_spaces(way)}
                if halves and not halves & stated:
                    raise _OtherModel(f"it lacks the {kind} '{printable(name)}'")
                matched |= halves
        if not stated <= matched:
            raise _OtherModel("it has a constraint that the model lacks")

    def _half_spaces(self, constraint: _Constraint) -> Iterator[str]:
        """Spell each inequality in a constraint the one way, whatever its scale."""
        self._words.budget.check()
        terms = sorted(constraint.form.items())
        for sense in (constraint.sense,) if constraint.sense else (1, -1):
            if terms:
                scale = sense / abs(fmpq(terms[0][1]))
                left = " ".join(f"{at} {scale * each}" for at, each in terms)
                yield f"{left} >= {scale * constraint.side}"
            elif sense * constraint.side > 0:
                yield "absurd"

    def _keep(self, constraint: _Constraint, held: int) -> None:
        self._known.append(constraint)
        self._held += held
        if not len(self._known) % 64:
            self._words.budget.hold(self._held, "the certificate's constraints")

    def _check_solutions(self, given: list[tuple[bytes, _Constraint]]) -> None:
        words = self._words
        words.one_of(b"SOL")
        for _ in range(words.index()):
            words.budget.check()
            solution = f"the solution {_shown(words.after_comments())}"
            values = words.form(len(self._names))
            whole = all(
                value.denominator == 1 for at, value in values.items() if at in self._integers
            )
            _require(whole, f"{solution} gives an integer variable a fraction")
            for name, constraint in given:
                if not constraint.holds(self._value(constraint.form, values)):
                    raise _Invalid(f"{solution} breaks {_shown(name)}")
            worth = self._value(self._objective, values)
            if self._best is None or self._sense * (worth - self._best) < 0:
                self._best = worth

    def _value(self, form: Form, values: Form) -> Number:
        total: Number = 0
        for done, at in enumerate(form.keys() & values.keys(), 1):
            total += form[at] * values[at]
            if not done % 64:  # a sum of fractions may grow with each term
                self._words.budget.check()
        return total

    def _derive(self, goal: _Constraint) -> None:
        words, known = self._words, self._known
        words.one_of(b"DER")
        total = words.index()
        last = (known and known[-1]) or _Constraint({}, 0, 0)
        for done in range(total):
            name, claim, held = self._constraint()
            try:
                assumed = self._justify(claim)
            except _Invalid as fault:
                raise _Invalid(f"{_shown(name)}: {fault}") from None
            if assumed == last.assumed:
                assumed = last.assumed
            else:
                held += 200 + 60 * len(assumed)
            last = _Constraint(claim.form, claim.sense, claim.side, assumed)
            expiry = words.word()  # the last constraint that refers to this one
            due = None if expiry == b"-1" else words.index(word=expiry)
            if not assumed and last.implies(goal):
                return
            if words.waiting and b"{" not in words.waiting:  # a remark, such as SCIP's `global`
                words.waiting.clear()
            if due is not None and due <= len(known):
                known.append(None)
            else:
                self._expiring |= {len(known): (due, held)} if due else {}
                self._keep(last, held)
            if not done % 64:
                words.budget.tick("verifying", done, total, "steps")
        if goal.form or not goal.holds(0):
            _require(last.implies(goal), "the last constraint does not prove the claim")
            _require(not last.assumed, "the last constraint rests on an assumption")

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
                side = fmpq(fmpq(sense * basis.side).ceil() * sense) if sense else basis.side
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
        return all(each.denominator == 1 and at in self._integers for at, each in form.items())

    def _sum(self) -> _Constraint:
        count = self._words.word()
        _require(count not in (b"weak", b"incomplete"), "it is left incomplete; run viprcomp first")
        form: Form = {}
        side: Number = 0
        senses, assumed, known = set(), frozenset[int](), self._known
        for done, (index, weight) in enumerate(self._words.form(len(known), count).items(), 1):
            terms, sense, value, cases = known[index] or self._earlier(index)
            if sense:
                senses.add(sense if weight > 0 else -sense)
            if value:
                side += weight * value
            for at, each in terms.items():
                form[at] = form[at] + weight * each if at in form else weight * each
            if cases and not cases <= assumed:
                assumed = assumed | cases if assumed else cases
            if index in self._expiring and self._expiring[index][0] <= len(known):
                known[index], self._held = None, self._held - self._expiring.pop(index)[1]
            if not done % 64:
                self._words.budget.check()
        _require(len(senses) < 2, "it adds a >= to a <=")
        form = {at: each for at, each in form.items() if each}
        return _Constraint(form, sum(senses), side, assumed)

    def _unsplit(self, claim: _Constraint) -> _Constraint:
        indices = [self._words.index() for _ in range(4)]
        first, first_case, second, second_case = map(self._earlier, indices)
        below, above = sorted((first_case, second_case), key=lambda case: case.sense)
        _require(
            (below.sense, above.sense, above.side) == (-1, 1, below.side + 1)
            and below.side.denominator == 1
            and below.form == above.form
            and self._whole(below.form),
            "its two cases do not cover every solution",
        )
        _require(first.implies(claim) and second.implies(claim), "it does not hold in both cases")
        return claim._replace(assumed=first.assumed - {indices[1]} | second.assumed - {indices[3]})


def _exact(number: int | Fraction) -> fmpq:
    return fmpq(number.numerator, number.denominator)
