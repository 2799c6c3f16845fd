"""Show that two small baskets with a shared odd factor cannot meet their bound.

Exponentially many sequences keep to that bound until one of the two gives to the third basket. But
if one of the two is the factor times a power of two, each of their endings shrinks to a small one,
and those can all be tried. The proof below continues that of the bound for two small baskets, in
docs/explanation/marbles.md, and uses its names.

Write the pair as d(x, y), where x or y is a power of two. Then L = floor(log2 xy). A sequence that
meets the bound has three properties.

1. One of the pair stays d times a power of two. Each move must raise L by 1. Only giving changes a
   basket's odd part, and if 2^s gives to an odd y, L goes from at least s to L(2y, 2^s - y) = s.
2. The end is forced: after b' gives to c', every move doubles the gcd.
3. The product is small, since a move at most doubles it. With a' = dx' and b' = dy', we have
   x'y' <= xy 2^(r - L - e), and at most half that if x' is odd, as that move then keeps the gcd.

Call (a', b', c') an ending at level r if it has all three. Let R be the least level with
2^R > 8d^2. If there is any ending, there is one at level R or below:

Above R, x' is 1 or 2. Otherwise property 3 and d < 3 * 2^e give b' < 3 * 2^(r - 1) - 2^(r - e - 1).
As c' <= b', x' > 2^(r - e) / d, so y' < 2d. Then a' >= 2^(r + 1), so y' <= 2 and b'c' <= 4d^2.
Those two baskets need 2r - log2(4d^2) > r + 1 doublings, which is too many.

So the move from b' to c' leads to (d, B, C), in units of the gcd, at a level p of r or r - 1. Here
B = -3 * 2^p (mod d), and property 3 says that (3 * 2^p - d + B) / 2^p <= dxy / 2^(L + e). The next
move doubles d: if a smaller basket were doubled instead, those two would need more than p
doublings. That gives (d, B', C') at level p - 1 with B' <= B / 2, for which the congruence and the
inequality still hold. A smaller ending leads there: (d, B' + C'/2, C'/2) if C' is even, and
otherwise (2d, 2B' + C', C').

We try every candidate up to level R. If none is an ending, the bound rises by one.
"""

from collections.abc import Callable, Iterator
from math import gcd

from unriddle.puzzles.marbles._plain import Baskets, gcd_doublings, must_waste_a_move

_TICK_EVERY = 256


def endgame_bound(start: Baskets, most: int, tick: Callable[[], None]) -> int:
    """Return a lower bound on the moves of a possible case, or 0 if this argument gives none.

    It declines a factor above `most`, as its work is about a hundred steps times the factor.

    >>> endgame_bound((129, 172, 3 * 2**58 - 301), 1000, lambda: None)
    110
    """
    if len(start) != 3:
        return 0
    a, b, _ = sorted(count // gcd(*start) for count in start)
    factor = gcd(a, b) >> _twos(gcd(a, b))
    x, y = a // factor, b // factor
    if not 1 < factor <= most or min(x.bit_count(), y.bit_count()) > 1:
        return 0
    saved = (x * y).bit_length() - 1 + (2 * factor // 3).bit_length() - 1  # L + e
    for level in range(1, (8 * factor**2).bit_length() + 1):
        for tried, ending in enumerate(_endings(factor, level, (x * y << level) >> saved)):
            if not tried % _TICK_EVERY:
                tick()
            if _is_forced(*ending, level):
                return 0
    return 2 * gcd_doublings(start) - saved + 1


def _endings(factor: int, level: int, product: int) -> Iterator[tuple[int, int, int]]:
    """Yield the baskets (factor * x, factor * y, c) in which the second can give to c in time."""
    total = 3 << level
    for power in (1 << bits for bits in range(product.bit_length())):
        last = min(product // power, total // factor)
        givers = ((power, y) for y in range(max(1, (total // factor - power) // 2), last + 1))
        others = ((x, power) for x in range(max(1, total // factor - 2 * power), last + 1))
        for pairs in (givers, others):
            for x, y in pairs:
                third = total - factor * (x + y)
                if 0 < third < factor * y and (x | y) & 1 and x * y << (x & 1) <= product:
                    yield factor * x, factor * y, third


def _is_forced(a: int, b: int, c: int, level: int) -> bool:
    """Once b has given to c, can every later move double the gcd?"""
    if a & 1:
        return not must_waste_a_move(a, b - c, 2 * c, level)
    return not must_waste_a_move(a, b, c, level)


def _twos(number: int) -> int:
    return (number & -number).bit_length() - 1
