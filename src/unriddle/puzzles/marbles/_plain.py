"""The rules of marbles, and what arithmetic says about them. The manual has the proofs.

A move keeps the gcd of the baskets or doubles it, and at the end the gcd is the equal share. So
the share must be the gcd times 2^k, and it takes k moves at least. Counted in units of the gcd,
some baskets are odd, and a move between two of those makes both even:

    6 7 11  ->  6 14 4  ->  12 8 4  ->  8 8 8
    gcd 1       gcd 2       gcd 4       gcd 8
"""

from collections.abc import Iterator
from functools import reduce
from itertools import combinations
from math import gcd
from operator import or_

Baskets = tuple[int, ...]


def unordered(baskets: Baskets) -> Baskets:
    """Return the one form shared by all orders of these baskets, which are equally hard."""
    return tuple(sorted(baskets))


def successors(baskets: Baskets) -> list[Baskets]:
    """Return the states one move away: a basket is doubled from one that has at least as many.

    >>> successors((6, 7, 11))
    [(12, 1, 11), (12, 7, 5), (6, 14, 4)]
    >>> successors((2, 2))
    [(4, 0), (0, 4)]
    """
    states = []
    for i, j in combinations(range(len(baskets)), 2):
        if baskets[i] and baskets[j]:
            states.append(_moved(baskets, i, j))
            if baskets[i] == baskets[j]:
                states.append(_moved(baskets, j, i))
    return states


def _moved(baskets: Baskets, i: int, j: int) -> Baskets:
    """Return the state after the smaller of two baskets, or `i` in a tie, is doubled."""
    if baskets[i] > baskets[j]:
        i, j = j, i
    after = list(baskets)
    after[j] -= baskets[i]
    after[i] += baskets[i]
    return tuple(after)


def is_equal(baskets: Baskets) -> bool:
    return baskets.count(baskets[0]) == len(baskets)


def why_impossible(baskets: Baskets) -> str | None:
    """Return why no moves make the baskets equal, or None if some do.

    >>> why_impossible((5, 6, 7))
    'the equal share, 6, is not the gcd, 1, times a power of two'
    """
    if is_equal(baskets):
        return None
    share, spare = divmod(sum(baskets), len(baskets))
    if spare:
        return f"{sum(baskets)} marbles do not divide evenly among {len(baskets)} baskets"
    if 0 in baskets:
        return "an empty basket never fills"
    unit = gcd(*baskets)
    if share % unit or (share // unit).bit_count() != 1:
        return f"the equal share, {share}, is not the gcd, {unit}, times a power of two"
    return None


def gcd_doublings(baskets: Baskets) -> int:
    """Return the k for which the share is the gcd times 2^k; if none, rounded down."""
    return (sum(baskets) // len(baskets) // gcd(*baskets)).bit_length() - 1 if any(baskets) else 0


def lower_bound(baskets: Baskets) -> int:
    """Return a number of moves that no way to make the baskets equal can beat.

    If there is no way at all, any number is such a bound, and this one means nothing.

    >>> lower_bound((6, 7, 11)), lower_bound((9, 11, 3 * 2**58 - 20))
    (3, 112)
    """
    bound = quick_bound(baskets)
    if not bound or len(baskets) != 3:
        return bound
    unit, doublings = gcd(*baskets), gcd_doublings(baskets)
    a, b, c = sorted(count // unit for count in baskets)
    bound = max(bound, _pair_bound(a, b, doublings))
    return bound + (bound == doublings and must_waste_a_move(a, b, c, doublings))


def quick_bound(baskets: Baskets) -> int:
    """Return the part of `lower_bound` that takes no loop over the bits of a count."""
    if 0 in baskets or is_equal(baskets):
        return 0
    share, bit = sum(baskets) // len(baskets), _lowest_bit(reduce(or_, baskets))
    odd = growing = shrinking = 0
    for count in baskets:
        if count & bit:
            odd += 1
        if count < share:
            growing += ((share - 1) // count).bit_length()
        elif count > share:
            shrinking += 1
    doublings = _lowest_bit(share).bit_length() - bit.bit_length()  # as `gcd_doublings`, but faster
    return max(odd // 2 + doublings - 1, growing, shrinking)


def _pair_bound(a: int, b: int, doublings: int) -> int:
    """Bound three baskets by the binary gcd of the smaller two: a move gains one step of it."""
    moves = 2 * doublings
    while moves > 0:
        twos_a, twos_b = (a & -a).bit_length() - 1, (b & -b).bit_length() - 1
        a, b, moves = a >> twos_a, b >> twos_b, moves - twos_a - twos_b
        if a == b:
            return moves - max(0, (2 * a // 3).bit_length() - 1)
        a, b = (a, b - a) if a < b else (b, a - b)
    return 0


def must_waste_a_move(a: int, b: int, c: int, doublings: int) -> bool:
    """Make the one move that doubles the gcd, again and again. Would it ever empty a basket?"""
    for _ in range(doublings):
        a, b, c = (b, c, a) if not a & 1 else (a, c, b) if not b & 1 else (a, b, c)
        if a == b:
            return True
        a, b, c = min(a, b), abs(a - b) >> 1, c >> 1
    return False


def _lowest_bit(number: int) -> int:
    return number & -number


def some_path(baskets: Baskets) -> list[Baskets]:
    """Return a way to equalise a possible case, with no search. It may not be the shortest.

    >>> some_path((1, 1, 4))
    [(1, 1, 4), (2, 1, 3), (2, 2, 2)]
    """
    return list(by_the_rule(baskets))


def by_the_rule(baskets: Baskets) -> Iterator[Baskets]:
    """Yield the states of `some_path`, one at a time."""
    yield baskets
    bit, last_bit = _lowest_bit(gcd(*baskets)), _lowest_bit(sum(baskets) // len(baskets))
    while bit < last_bit:
        odd = sorted([count for count in baskets if count & bit])  # in units of the gcd
        least, other = odd[0], odd[-1]
        if least == other:  # that move would empty one, so make them differ first
            other = next(count for count in baskets if count not in (least, 2 * least))
        elif len(odd) == 2:
            bit *= 2
        baskets = _moved(baskets, baskets.index(least), baskets.index(other))
        yield baskets
