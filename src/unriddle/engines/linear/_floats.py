"""What a float stands for, and how far a rounded number may be from the one that was meant.

docs/explanation/floats.md gives the rules. The evidence is in the number itself: a computed float
is seldom short in decimal or in binary, and seldom very near a short decimal or a simple fraction.
"""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache
from math import floor, isqrt, log10, ulp
from typing import Any, NamedTuple

from unriddle.engines.linear._problem import Number, magnitude, simplest


class Inexact(Fraction):
    """A number that is within `radius` of the one that was meant. Arithmetic carries that along.

    >>> (2 * Inexact(3, Fraction(1, 100)) - 1).radius
    Fraction(1, 50)
    """

    __slots__ = ("radius",)
    radius: Number

    def __new__(cls, value: Number, radius: Number) -> "Inexact":
        self = super().__new__(cls, value)
        self.radius = radius
        return self

    def __add__(self, other: Any) -> Any:
        return Inexact(centre(self) + centre(other), self.radius + radius(other))

    def __mul__(self, other: Any) -> Any:
        mine, theirs = centre(self), centre(other)
        spread = self.radius * magnitude(theirs) + radius(other) * magnitude(mine)
        return Inexact(mine * theirs, spread) if spread else 0

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Inexact":
        return Inexact(-centre(self), self.radius)

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __rtruediv__(self, other: Any) -> Any:
        inverse = Fraction(1, centre(self))
        return Inexact(inverse, self.radius * inverse**2) * other

    def __reduce__(self) -> tuple[Any, ...]:
        return Inexact, (centre(self), self.radius)

    def __copy__(self) -> "Inexact":
        return self

    def __deepcopy__(self, memo: Any) -> "Inexact":
        return self


def centre(number: Number) -> Number:
    """Return the plain number, without any radius."""
    return simplest(Fraction(number)) if type(number) is Inexact else number


def radius(number: Number) -> Number:
    return number.radius if type(number) is Inexact else 0


RadiusOf = Callable[[Number], Number]


class Precision(NamedTuple):
    """What may be believed of one type of float."""

    bits: int
    typed_digits: int  # a decimal this short was typed
    short_bits: int  # a binary fraction this short was not rounded
    noise: float  # what ordinary arithmetic leaves, as a share of the number
    chance: float  # how often we may take a random float for a simple number


DOUBLE = Precision(53, 14, 24, 2e-14, 1e-5)
SINGLE = Precision(24, 6, 12, 1e-6, 1e-3)
HALF = Precision(11, 3, 6, 2e-3, 1e-1)

_UNROUNDED_BITS = 32  # rounding a decimal to a double hardly ever leaves so few
_DELIBERATE_BITS = 43  # 7 - 2**-40 is not 7
_DELIBERATE_ULPS = 8  # nor is 1e6 - 1e-9 a million


@lru_cache(maxsize=4096)
def meant(value: float, shortest: str, precision: Precision) -> Number:
    """Return what a finite float stands for, given the shortest decimal that reads back as it.

    >>> [str(meant(x, repr(x), DOUBLE)) for x in (0.7 - 0.4, 1 / 3, 2.0**-30)]
    ['3/10', '1/3', '1/1073741824']
    >>> meant(2**0.5, repr(2**0.5), DOUBLE).radius
    Fraction(7, 250000000000000)
    """
    size = abs(value)
    if value.is_integer() and size <= 2**precision.bits:
        return int(value)
    decimal = Decimal(shortest)
    digits = len(shortest.partition("e")[0].replace(".", "").strip("-0"))
    bits = _significant_bits(size)
    if digits <= precision.typed_digits or (precision is DOUBLE and digits == 15 and size > 1e11):
        return _typed(value, decimal, digits, precision)
    spread = _spread(size, bits, precision)
    near = _simple_number_near(size, spread, precision.chance)
    if near is not None and precision is DOUBLE:
        gap = abs(Fraction(decimal.copy_abs()) - near)
        if gap >= _DELIBERATE_ULPS * ulp(size) and _is_power_of_ten(gap):
            return simplest(Fraction(decimal))
        if bits <= _DELIBERATE_BITS and near.denominator.bit_count() == 1:
            return simplest(Fraction(value))
    if near is not None:
        return simplest(near if value > 0 else -near)
    is_coarse = precision is DOUBLE and bits <= _DELIBERATE_BITS and (size * 2**24).is_integer()
    if bits <= precision.short_bits or is_coarse:
        return simplest(Fraction(value))
    if near := _short_binary_near(size, precision):
        return simplest(near if value > 0 else -near)
    is_own = value.is_integer() or (precision is DOUBLE and bits <= _UNROUNDED_BITS)
    return Inexact(Fraction(value if is_own else decimal), _fraction(f"{spread:.1e}"))


def _typed(value: float, decimal: Decimal, digits: int, precision: Precision) -> Number:
    """Return the decimal, unless a simpler number has so short a one by chance."""
    size = abs(value)
    if precision is SINGLE and digits >= 5 and _significant_bits(size) <= 8:
        return simplest(Fraction(value))
    if precision is DOUBLE and digits >= 11:
        if _significant_bits(size) <= _UNROUNDED_BITS:
            return simplest(Fraction(value))
        if near := _simple_number_near(size, 2 * ulp(size), precision.chance):
            return simplest(near if value > 0 else -near)
    return simplest(Fraction(decimal))


_fraction = cache(Fraction)


def _significant_bits(size: float) -> int:
    whole = size.as_integer_ratio()[0]
    return whole.bit_length() - (whole & -whole).bit_length() + 1


def _spread(size: float, bits: int, precision: Precision) -> float:
    """A difference of near numbers ends in zero bits, and its last place is the one before them."""
    lost = DOUBLE.bits - bits if precision is DOUBLE else 0
    return max(size * precision.noise, 4 * ulp(size) * 2.0 ** min(lost, 48))


def _simple_number_near(size: float, spread: float, chance: float) -> Fraction | None:
    """Return a decimal or a fraction within `spread`, if one so short is unlikely to be there."""
    digits = floor(log10(size / spread * chance) + 1e-9)
    if digits > 0 and abs(float(text := f"{size:.{digits - 1}e}") - size) <= spread:
        return Fraction(text)
    most = isqrt(int(min(chance / spread, 1e300)))
    above, below = size.as_integer_ratio()
    numerator, denominator, previous = 1, 0, (0, 1)
    while below:  # the convergents of the continued fraction
        whole, (above, below) = above // below, (below, above % below)
        following = whole * numerator + previous[0], whole * denominator + previous[1]
        previous, (numerator, denominator) = (numerator, denominator), following
        if denominator > most:
            break
        if abs(numerator / denominator - size) <= spread:
            return Fraction(numerator, denominator)
    return None


def _short_binary_near(size: float, precision: Precision) -> Fraction | None:
    above, below = size.as_integer_ratio()
    shift = above.bit_length() - precision.short_bits * 3 // 4
    rounded = (above + (1 << shift - 1)) >> shift << shift
    return Fraction(rounded, below) if abs(rounded - above) / above <= precision.noise / 2 else None


def _is_power_of_ten(number: Fraction) -> bool:
    return str(number.numerator * number.denominator).rstrip("0") == "1" and (
        1 in number.as_integer_ratio()
    )


def written_radius(number: Number) -> Number:
    """Return how far a file's number may be from the one that was rounded to it: 0 unless long.

    That is just short of a unit in its last place, since some programs cut digits off.

    >>> [str(written_radius(Fraction(x))) for x in ("3.3333333333", "1234567.89", "1/3")]
    ['9/100000000000', '0', '0']
    """
    return 0 if type(number) is int else _written_radius(*number.as_integer_ratio())


@lru_cache(maxsize=4096)
def _written_radius(numerator: int, denominator: int) -> Number:
    if denominator % 5 or denominator.bit_length() > 4000:  # a binary fraction, or no decimal
        return 0
    twos = (denominator & -denominator).bit_length() - 1
    places = max(twos, round(log10(denominator >> twos) / log10(5)))
    digits, rest = divmod(abs(numerator) * 10**places, denominator)
    if rest or not ((digits >= 10**7 and places >= 6) or (digits >= 10**11 and places >= 4)):
        return 0
    last_place = Fraction(9, 10 ** (places + 1))
    if 10**14 <= digits < 10**17 and places < 300:  # a double, printed in full
        size = abs(numerator) / denominator
        bits = max(_significant_bits(size), _UNROUNDED_BITS)
        return max(last_place, _fraction(f"{_spread(size, bits, DOUBLE):.1e}"))
    return last_place
