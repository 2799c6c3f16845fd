"""Compare two outputs word by word, whatever the spaces and line ends between the words."""

import re
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from itertools import islice

from unriddle._base.errors import printable

_INTEGER = re.compile(rb"[-+]?\d+")
_NUMBER = re.compile(rb"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d{1,9})?")
_WIDE = Context(prec=200, Emax=MAX_EMAX, Emin=MIN_EMIN)


def difference(output: bytes, expected: bytes, tolerance: float | None = None) -> str | None:
    r"""Return the first difference in words, or None if there is none.

    With a tolerance, numbers agree if their absolute or relative error is within it. Two whole
    numbers must still be equal, since a count or an index is never nearly right.

    >>> difference(b"1 2\r\n", b"1\n2"), difference(b"0.3333", b"0.333333", 1e-4)
    (None, None)
    >>> difference(b"YES\n1 3", b"YES\n1 2")
    'line 2, word 2: yours is 3, expected 2'
    """
    words, wanted = output.split(), expected.split()
    if words == wanted:
        return None
    for index, (word, right) in enumerate(zip(words, wanted, strict=False)):
        if word != right and not _is_close(word, right, tolerance):
            same = next((at for at, (a, b) in enumerate(zip(word, right)) if a != b), 0)  # noqa: B905
            return (
                f"{_place(output, index)}: yours is {_shown(word, same)}, "
                f"expected {_shown(right, same)}"
            )
    if len(words) > len(wanted):
        extra = _shown(words[len(wanted)])
        return f"{_place(output, len(wanted))}: yours goes on with {extra}, past the expected end"
    if len(words) < len(wanted):
        return f"yours ends where {_shown(wanted[len(words)])} is expected"
    return None


def _is_close(word: bytes, right: bytes, tolerance: float | None) -> bool:
    if tolerance is None or not (_NUMBER.fullmatch(word) and _NUMBER.fullmatch(right)):
        return False
    value, truth = Decimal(word.decode()), Decimal(right.decode())
    if _INTEGER.fullmatch(word) and _INTEGER.fullmatch(right):
        return value == truth
    allowed = _WIDE.multiply(Decimal(repr(tolerance)), max(truth.copy_abs(), Decimal(1)))
    return _WIDE.subtract(value, truth).copy_abs() <= allowed


def _place(output: bytes, index: int) -> str:
    start = next(islice(re.finditer(rb"\S+", output), index, None)).start()
    before = output[output.rfind(b"\n", 0, start) + 1 : start]
    line = output.count(b"\n", 0, start) + 1
    return f"line {line}, word {len(before.split()) + 1}"


def _shown(word: bytes, around: int = 0) -> str:
    return printable(word.decode(errors="replace"), 60, around)
