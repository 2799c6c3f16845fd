"""A caller's numbers made exact, and exact numbers as text."""

import operator
from decimal import Decimal
from fractions import Fraction
from math import inf, isfinite
from numbers import Rational, Real
from typing import Any

from unriddle._base.errors import InputError, printable
from unriddle._base.limits import MAX_DIGITS, require_at_most
from unriddle.engines.linear._floats import DOUBLE, HALF, SINGLE, meant
from unriddle.engines.linear._problem import Number, simplest

_NARROW = {2: HALF, 4: SINGLE}
_LONG_DOUBLE_DIGITS = 18
_LONG_BITS = 2000
_SOLVERS_INFINITY = 1e20


def exact(value: Any, name: str) -> Number:
    """Return the number that is meant. A computed float gives an `Inexact`.

    >>> exact(0.1 + 0.2, "a"), exact(Decimal("2.50"), "b"), exact(1e22, "c")
    (Fraction(3, 10), Fraction(5, 2), 10000000000000000000000)
    """
    if type(value) is int:
        return value
    if isinstance(value, float):
        if value.is_integer() and abs(value) < 2**53:
            return int(value)
        if isfinite(value):
            return meant(float(value), float.__repr__(value), DOUBLE)
        value = Decimal(value)
    elif isinstance(value, Rational):  # whose parts may be NumPy's, which overflow
        return simplest(Fraction(int(value.numerator), int(value.denominator)))
    elif isinstance(value, Real):
        size = getattr(value, "itemsize", 0)  # of NumPy's other floats
        if size in _NARROW and isfinite(value):
            return meant(float(value), str(value), _NARROW[size])
        text = Decimal(str(value))
        if size and isfinite(value) and len(text.as_tuple().digits) > _LONG_DOUBLE_DIGITS:
            return exact(float(value), name)
        value = text
    elif getattr(value, "shape", None) == () and hasattr(value, "dtype"):
        if value.dtype == "bool":
            return int(value)
        if value[()] is not value and type(value[()]) is not type(value):
            return exact(value[()], name)
    elif hasattr(type(value), "__index__") and not hasattr(value, "shape"):
        return operator.index(value)
    if not isinstance(value, Decimal) or not value.is_finite():
        shown = str(value).lower() if isinstance(value, Decimal) else repr(value)
        raise InputError(f"{name} must be a finite number, not {printable(shown, 40)}")
    require_at_most(abs(value.adjusted()) if value else 0, MAX_DIGITS, f"digits in {name}")
    return simplest(Fraction(value))


def bound(value: Any, loose: int, name: str) -> Number | None:
    """Return None for no bound, which is also infinity on the side that `loose` points to."""
    if value is None or (isinstance(value, Real | Decimal) and _is_infinite(value, loose)):
        return None
    return exact(value, name)


def as_solvers_read(value: Any) -> Any:
    """Return a bound or a side, with a float of 1e20 or more as the infinity that it stands for."""
    is_float = isinstance(value, Real) and not isinstance(value, Rational)
    return float(value) * inf if is_float and abs(float(value)) >= _SOLVERS_INFINITY else value


def _is_infinite(value: Real | Decimal, sign: int) -> bool:
    return not (isinstance(value, Decimal) and value.is_nan()) and bool(value == sign * inf)


def as_text(number: Number) -> str:
    """Do as `str`, which is slow on a long integer, and refuses one of over 4,300 digits."""
    above, below = number.numerator, number.denominator  # FLINT's fractions have these too
    if max(above.bit_length(), below.bit_length()) < _LONG_BITS:
        return str(number)
    from flint import fmpz

    return str(fmpz(above)) if below == 1 else f"{fmpz(above)}/{fmpz(below)}"


def as_float(number: Number) -> float:
    """Return the nearest float, which may be infinite."""
    try:
        return float(number)
    except OverflowError:
        return inf if number > 0 else -inf


def decimal_factor(number: Number) -> int:
    """Return the least factor that makes a number a finite decimal.

    >>> decimal_factor(Fraction(1, 60)), decimal_factor(Fraction(3, 8))
    (3, 1)
    """
    rest = number.denominator
    for prime in (2, 5):
        while not rest % prime:
            rest //= prime
    return rest


def as_decimal(number: Number) -> str:
    """Return all the digits of a finite decimal.

    >>> as_decimal(Fraction(-3, 8)), as_decimal(Fraction(1, 10**20))
    ('-0.375', '1e-20')
    """
    if number.denominator == 1:
        return as_text(number)
    places = number.denominator.bit_length()
    digits = as_text(abs(number.numerator) * 10**places // number.denominator)
    kept = digits.rstrip("0")
    return str(Decimal(f"{'-' * (number < 0)}{kept}e{len(digits) - len(kept) - places}")).lower()
