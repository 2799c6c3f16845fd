"""What the two readers share: exact numbers, the columns so far, and the limits."""

import re
from fractions import Fraction
from math import inf

from unriddle._base import feedback
from unriddle._base.errors import InputError, printable
from unriddle._base.limits import MAX_DIGITS, Budget, require_at_most
from unriddle.engines.linear._problem import Column, Number, Problem, Terms, simplest

Side = Number | float  # a float is an infinity

_DECIMAL = re.compile(r"([-+]?)(?=\.?\d)(\d*+)\.?(\d*+)(?:[eEdD]([-+]?\d++))?", re.ASCII)
_RATIO = re.compile(r"([-+]?\d++)/(0*+[1-9]\d*+)", re.ASCII)
_INFINITY = re.compile(r"[-+]?inf(inity)?", re.I)
# How solvers spell "no bound": 1e30, 1e100, Pyomo's 10E20, and the greatest double.
_STAND_IN = re.compile(r"[-+]?(1(\.0*)?e\+?0*(30|100)|(?-i:10E20)|1\.79769\d*e\+?308)", re.I)
_REMEMBERED = 2**16  # numbers; a model repeats few of them many times
_BYTES_PER_TERM, _BYTES_PER_NAME = 110, 330


class Reader:
    """A problem in the making. A subclass knows its place in the text."""

    last_word: str

    def __init__(self, text: str, budget: Budget) -> None:
        self.text, self.budget = text, budget
        self.problem = Problem()
        self.columns: dict[str, int] = {}
        self.lower: dict[int, Side] = {}  # as the file gives them
        self.upper: dict[int, Side] = {}
        self.integers: set[int] = set()
        self.numbers: dict[str, Number] = {}
        self.notes: dict[str, str] = {}  # the first of each kind

    def place(self) -> tuple[int, str, int]:
        """Return the line's number, its text, and the index reached in it."""
        raise NotImplementedError

    def cut_short(self) -> bool:
        """Tell whether the text lacks its last word, which may be the cause of any error."""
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
        """Return the decimal or the fraction that is written."""
        value = self.numbers.get(word)
        if value is None:
            if len(self.numbers) > _REMEMBERED:
                self.numbers.clear()
            value = self.numbers[word] = self._convert(word)
        return value

    def _convert(self, word: str) -> Number:
        match = _DECIMAL.fullmatch(word) or _RATIO.fullmatch(word)
        if not match:
            kind = "finite number" if _INFINITY.fullmatch(word) else "number"
            hint = "; write a decimal point, and no comma" * ("," in word)
            raise self.error(f"{quoted(word)} is not a {kind}{hint}")
        if len(word) > MAX_DIGITS:
            self._require_digits(sum(map(str.isdigit, word)))
        if match.re is _RATIO:
            return simplest(Fraction(int(match[1]), int(match[2])))
        sign, whole, part, exponent = match.groups()
        digits, shift = int(sign + whole + part), -len(part)
        if exponent:
            if abs(int(exponent)) > MAX_DIGITS:
                self._require_digits(min(abs(int(exponent)), 10**18))
            shift += int(exponent)
        scale: int = 10 ** abs(shift)
        if shift >= 0:
            return digits * scale
        return Fraction(digits, scale) if digits % scale else digits // scale

    def _require_digits(self, count: int) -> None:
        require_at_most(count, MAX_DIGITS, "digits in a number", self.place()[0])

    def side(self, word: str, loose: int) -> Side:
        """Return a bound. `loose` is 1 for an upper bound, -1 for a lower, and 0 for both."""
        if word[-1] in "fFyY" and _INFINITY.fullmatch(word):
            if loose != (-1 if word[0] == "-" else 1):
                raise self.error(f"no value can meet a bound of {word} on this side")
            return loose * inf
        value = self.number(word)
        if len(word) > 3 and _STAND_IN.fullmatch(word) and loose * value > 0:
            self.notes.setdefault(
                "infinity", f"read {word} as no bound; to mean that number, write out its digits"
            )
            return loose * inf
        return value

    def column(self, name: str) -> int:
        return self.columns.setdefault(name, len(self.columns))

    def pause(self, done: int, terms: int, rows: int) -> None:
        """Report progress, and keep to the limits."""
        self.budget.tick("reading", done, len(self.text), "B")
        names = rows + len(self.columns)
        size = len(self.text) + _BYTES_PER_TERM * terms + _BYTES_PER_NAME * names
        self.budget.hold(size, "the model")

    def finish(self) -> Problem:
        lower, upper = self.lower, self.upper
        self.problem.columns = [
            Column(name, finite(lower.get(at, 0)), finite(upper.get(at, inf)), at in self.integers)
            for name, at in self.columns.items()
        ]
        for note in self.notes.values():
            feedback.note(note)
        return self.problem


def finite(side: Side) -> Number | None:
    return None if isinstance(side, float) else simplest(side)


def without_zeros(terms: Terms) -> Terms:
    return terms if all(terms.values()) else {at: each for at, each in terms.items() if each}


def quoted(word: str) -> str:
    return f"'{printable(word, 40)}'"
