"""What the two readers share: exact numbers, the columns so far, and the limits."""

import re
from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import count, repeat
from math import gcd
from typing import Any, TypeVar

from unriddle._base import feedback
from unriddle._base.errors import InputError, printable
from unriddle._base.limits import MAX_DIGITS, Budget, require_at_most
from unriddle.engines.linear._problem import Column, Number, OrderedSet, Problem

_Value = TypeVar("_Value")

_NUMBER = r"(?a)([-+]*+)(?=\.?\d)(\d*+)(?:/(0*+[1-9]\d*+)|\.?(\d*+)(?:[eEdD]([-+]?\d++))?)"
# How solvers spell "no bound": 1e30, 1e100, Pyomo's 10E20, and the greatest double.
_STAND_IN = r"(?i)[-+]*(1(\.0*)?e\+?0*(30|100)|(?-i:10E20)|1\.79769\d*e\+?308)"
_REMEMBERED = 2**16  # numbers; a model repeats few of them many times
_BYTES_PER_TERM, _BYTES_PER_NUMBER, _BYTES_PER_NAME = 60, 120, 330


class Cache(dict[str, _Value]):
    """The value of each word, worked out when it is first looked up."""

    def __init__(self, convert: Callable[[str], _Value]) -> None:
        self._convert = convert

    def __missing__(self, word: str) -> _Value:
        if len(self) > _REMEMBERED:
            self.clear()
        value = self[word] = self._convert(word)
        return value


class Reader:
    """A problem in the making. A subclass knows its place in the text."""

    last_word: str

    def __init__(self, text: str, budget: Budget) -> None:
        self.text, self.budget = text, budget
        self.problem = Problem()
        self.columns: dict[str, int] = defaultdict(count().__next__)  # a look-up adds a new name
        self.lower: dict[int, Number | None] = {}  # as the file gives them
        self.upper: dict[int, Number | None] = {}
        self.integers: set[int] = set()
        self.sets: list[OrderedSet] = []  # with their members in the file's order
        self.weights = Cache(self.number)
        # By looseness: 1 for an upper bound, -1 for a lower, and 0 for both.
        self.sides = {loose: Cache(partial(self._side, loose)) for loose in (-1, 0, 1)}
        self.has_zeros = False  # among the terms, from which `finish` must drop them
        self.notes: dict[str, str] = {}  # the first of each kind
        self._number_bytes = 0

    def place(self) -> tuple[int, str, int]:
        """Return the line's number, its text, and the index reached in it."""
        raise NotImplementedError

    def cut_short(self) -> bool:
        """Tell whether the text lacks its last word, which may be the cause of any error."""
        raise NotImplementedError

    def at_name(self, name: str, cause: str) -> InputError:
        """Return an error about a column, once the whole text is read."""
        raise NotImplementedError

    def error(self, cause: str) -> InputError:
        number, line, index = self.place()
        if self.cut_short():
            cause += f"; the file lacks its {self.last_word}, and may be cut short"
        shown = printable(line.strip(), around=index)
        return InputError(f"line {number}: {cause}" + f"\n    {shown}" * bool(shown), number)

    def unsupported(self, what: str) -> InputError:
        return self.error(f"{what} are not supported: only linear models can be solved")

    def number(self, word: str) -> Number:
        """Return the decimal or the fraction that is written, after any number of signs."""
        whole, _, part = word.partition(".")
        digits = whole.removeprefix("-") + part
        bottom: int
        if digits.isdigit() and digits.isascii() and len(digits) <= MAX_DIGITS:
            top, bottom = int(whole + part), 10 ** len(part)
        else:
            top, bottom = self._ratio(word)
        self._number_bytes += _BYTES_PER_NUMBER + len(word)
        common = gcd(top, bottom)
        if common == bottom:
            self.has_zeros |= not top
            return top // common
        value: Any = object.__new__(Fraction)  # in a third of the constructor's time
        value._numerator, value._denominator = top // common, bottom // common
        return value  # type: ignore[no-any-return]

    def _ratio(self, word: str) -> tuple[int, int]:
        match = re.fullmatch(_NUMBER, word)
        if not match:
            kind = "finite number" if _is_infinity(word) else "number"
            hint = "; write a decimal point, and no comma" * ("," in word)
            raise self.error(f"{quoted(word)} is not a {kind}{hint}")
        signs, whole, divisor, part, exponent = match.groups("")
        if len(word) > MAX_DIGITS:
            self._require_digits(sum(map(str.isdigit, word)))
        top, bottom = int(whole + part), int(divisor) if divisor else 10 ** len(part)
        if exponent:
            if (size := abs(int(exponent))) > MAX_DIGITS:
                self._require_digits(min(size, 10**18))
            top, bottom = (top, bottom * 10**size) if "-" in exponent else (top * 10**size, bottom)
            self._number_bytes += size
        return -top if signs.count("-") % 2 else top, bottom

    def _require_digits(self, count: int) -> None:
        require_at_most(count, MAX_DIGITS, "digits in a number", self.place()[0])

    def _side(self, loose: int, word: str) -> Number | None:
        if word[-1] in "fFyY" and _is_infinity(word):
            if loose != (-1) ** word.count("-"):
                raise self.error(f"no value can meet a bound of {word} on this side")
            return None
        has_zeros, value = self.has_zeros, self.number(word)
        self.has_zeros = has_zeros  # a bound is no term
        if type(value) is int and loose * value >= 10**20 and "e" in word.lower():
            advice = "to mean that number, write out its digits"
            if re.fullmatch(_STAND_IN, word):
                self.notes.setdefault("infinity", f"read {word} as no bound; {advice}")
                return None
            others = "HiGHS, SCIP and CPLEX read it as no bound; to mean that, write inf"
            self.notes.setdefault("huge", f"read the bound {word} as that number, but {others}")
        return value

    def pause(self, done: int, terms: int, rows: int) -> None:
        """Report progress, and keep to the limits."""
        self.budget.tick("reading", done, len(self.text), "B")
        size = _BYTES_PER_TERM * terms + _BYTES_PER_NAME * (rows + len(self.columns))
        self.budget.hold(len(self.text) + size + self._number_bytes, "the model")

    def negative_columns(self) -> list[str]:
        """Return those with a negative upper bound and no lower bound."""
        lower, upper = self.lower, self.upper
        found = {at for at, side in upper.items() if side and side.numerator < 0} - lower.keys()
        return [name for name, at in self.columns.items() if at in found] if found else []

    def add_member(self, name: str, word: str | None) -> None:
        """Add a column to the last ordered set. With no weight, its place is its weight."""
        weights = self.sets[-1].weights
        if self.columns[name] in weights:
            raise self.error(f"{quoted(name)} is in this set twice")
        weights[self.columns[name]] = self.number(word) if word else len(weights) + 1

    def _finish_conditions(self) -> None:
        problem = self.problem
        for row, (at, _) in problem.conditions.switches.items():
            if not problem.columns[at].is_binary:
                cause = f"switches the row {quoted(row)}, so it must be binary"
                raise self.at_name(problem.columns[at].name, cause)
        for at, (name, size, weights) in enumerate(self.sets, 1):
            name, order = name or f"sos{at}", sorted(weights, key=weights.__getitem__)
            problem.conditions.sets.append(OrderedSet(name, size, {c: weights[c] for c in order}))
            if size > 1 and len({*weights.values()}) < len(weights):
                note = "has equal weights; we keep the file's order, but other solvers may not"
                self.notes.setdefault("weights", f"the set {quoted(name)} {note}")

    def finish(self) -> Problem:
        problem, places = self.problem, range(len(self.columns))
        self.budget.check()
        fields = zip(
            self.columns,
            map(self.lower.get, places, repeat(0)),
            map(self.upper.get, places),
            map(self.integers.__contains__, places),
            strict=True,
        )
        problem.columns = list(map(tuple.__new__, repeat(Column), fields))
        for terms in [problem.costs, *(row.terms for row in problem.rows)] * self.has_zeros:
            for at in [at for at, each in terms.items() if type(each) is int and not each]:
                del terms[at]
        self._finish_conditions()
        for note in self.notes.values():
            feedback.note(note)
        vars(self).clear()  # the caches refer back to the reader, which would keep the text alive
        return problem


def _is_infinity(word: str) -> bool:
    return word.lstrip("+-").lower() in ("inf", "infinity")


def quoted(word: str) -> str:
    return f"'{printable(word, 40)}'"
