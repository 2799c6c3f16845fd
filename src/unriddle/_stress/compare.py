"""Compare an output with the expected one."""

import re
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from itertools import islice, zip_longest
from typing import NamedTuple

from unriddle._base.errors import printable

MODES = ("tokens", "lines", "exact")

_INTEGER = re.compile(rb"[-+]?\d+")
_NUMBER = re.compile(rb"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d{1,9})?")
_NOT_FINITE = re.compile(rb"(?i)\+?(-?inf)(?:inity)?|[-+]?(nan)")
_WIDE = Context(prec=200, Emax=MAX_EMAX, Emin=MIN_EMIN)


class Comparison(NamedTuple):
    mode: str = "tokens"
    tolerance: float | None = None
    ignore_case: bool = False

    def difference(self, output: bytes, expected: bytes) -> str | None:
        r"""Return the first difference in words, or None if there is none.

        >>> Comparison().difference(b"1 2\r\n", b"1\n2")
        >>> Comparison().difference(b"YES\n1 3", b"YES\n1 2")
        'line 2, word 2: yours is 3, expected 2'
        >>> Comparison("lines").difference(b"1\n2", b"1 2")
        'line 1 has 1 word, expected 2'
        """
        if output == expected:
            return None
        found = self._in_tokens(output, expected)
        if found or self.mode == "tokens":
            return found
        if (found := layout_difference(output, expected)) or self.mode == "lines":
            return found
        lines = zip_longest(*(each.lower().split(b"\n") for each in (output, expected)))
        if line := next((at for at, (ours, right) in enumerate(lines, 1) if ours != right), 0):
            last = min(output.count(b"\n"), expected.count(b"\n")) + 1
            return f"line {min(line, last)} differs in its spaces or its line end"
        return None

    def _in_tokens(self, output: bytes, expected: bytes) -> str | None:
        words, wanted = output.split(), expected.split()
        if words == wanted:
            return None
        for index, (word, right) in enumerate(zip(words, wanted, strict=False)):
            if word != right and not self._agree(word, right):
                same = next((at for at, (a, b) in enumerate(zip(word, right)) if a != b), 0)  # noqa: B905
                return (
                    f"{_place(output, index)}: yours is {_shown(word, same)}, "
                    f"expected {_shown(right, same)}"
                )
        if len(words) > len(wanted):
            place, extra = _place(output, len(wanted)), _shown(words[len(wanted)])
            return f"{place}: yours goes on with {extra}, past the expected end"
        if len(words) < len(wanted):
            return f"yours ends where {_shown(wanted[len(words)])} is expected"
        return None

    def _agree(self, word: bytes, right: bytes) -> bool:
        if self.ignore_case and word.lower() == right.lower():
            return True
        if self.tolerance is None:
            return False
        if (ours := _NOT_FINITE.fullmatch(word)) and (theirs := _NOT_FINITE.fullmatch(right)):
            return (ours[1] or ours[2]).lower() == (theirs[1] or theirs[2]).lower()
        if not (_NUMBER.fullmatch(word) and _NUMBER.fullmatch(right)):
            return False
        value, truth = Decimal(word.decode()), Decimal(right.decode())
        if _INTEGER.fullmatch(right) and value == value.to_integral_value(context=_WIDE):
            return value == truth  # a count or an index is never nearly right
        allowed = _WIDE.multiply(Decimal(repr(self.tolerance)), max(truth.copy_abs(), Decimal(1)))
        return _WIDE.subtract(value, truth).copy_abs() <= allowed


def layout_difference(output: bytes, expected: bytes) -> str | None:
    """Return the first line on which the two have different numbers of words."""
    if output == expected:
        return None
    lines = zip_longest(output.split(b"\n"), expected.split(b"\n"), fillvalue=b"")
    for number, (ours, right) in enumerate(lines, 1):
        if ours != right and (count := len(ours.split())) != len(right.split()):
            words = f"{count:,} word{'s' * (count != 1)}"
            return f"line {number} has {words}, expected {len(right.split()):,}"
    return None


def _place(output: bytes, index: int) -> str:
    start = next(islice(re.finditer(rb"\S+", output), index, None)).start()
    before = output[output.rfind(b"\n", 0, start) + 1 : start]
    line = output.count(b"\n", 0, start) + 1
    return f"line {line}, word {len(before.split()) + 1}"


def _shown(word: bytes, around: int = 0) -> str:
    return printable(word.decode(errors="replace"), 60, around)
