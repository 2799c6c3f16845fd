"""The rules of marbles, and what arithmetic says about them. docs/puzzles/marbles.md has proofs.

A move keeps the gcd of the baskets or doubles it, and at the end the gcd is the equal share. So
the share must be the gcd times 2^k, and it takes k moves at least. Counted in units of the gcd,
some baskets are odd, and a move between two of those makes both even:

    6 7 11  ->  6 14 4  ->  12 8 4  ->  8 8 8
    gcd 1       gcd 2       gcd 4       gcd 8
"""

from itertools import combinations
from math import gcd

Baskets = tuple[int, ...]


def successors(baskets: Baskets) -> list[Baskets]:
    """Return the states one move away: a basket is doubled from one that has at least as many.

    >>> successors((6, 7, 11))
    [(12, 1, 11), (12, 7, 5), (6, 14, 4)]
    """
    pairs = combinations(range(len(baskets)), 2)
    return [_moved(baskets, i, j) for i, j in pairs if baskets[i] and baskets[j]]


def _moved(baskets: Baskets, i: int, j: int) -> Baskets:
    """Return the state after the smaller of two baskets is doubled from the other."""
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


def lower_bound(baskets: Baskets) -> int:
    """Return a number of moves that no way to make the baskets equal can beat.

    If there is no way at all, any number is such a bound, and this one means nothing.

    >>> lower_bound((6, 7, 11)), lower_bound((9, 11, 3 * 2**58 - 20))
    (3, 112)
    """
    bound = quick_bound(baskets)
    return max(bound, _pair_bound(baskets)) if bound and len(baskets) == 3 else bound


def quick_bound(baskets: Baskets) -> int:
    """Return the part of `lower_bound` that takes no loop over the bits of a count."""
    if 0 in baskets or is_equal(baskets):
        return 0
    share, unit = sum(baskets) // len(baskets), gcd(*baskets)
    odd = growing = shrinking = 0
    for count in baskets:
        odd += count // unit & 1
        if count < share:
            growing += ((share - 1) // count).bit_length()
        elif count > share:
            shrinking += 1
    return max(odd // 2 + _log2(share // unit) - 1, growing, shrinking)


def _pair_bound(baskets: Baskets) -> int:
    """Bound three baskets by the binary gcd of the smaller two: a move gains one step of it."""
    unit = gcd(*baskets)
    a, b, _ = sorted(count // unit for count in baskets)
    halvings = 0
    while True:
        twos_a, twos_b = (a & -a).bit_length() - 1, (b & -b).bit_length() - 1
        a, b, halvings = a >> twos_a, b >> twos_b, halvings + twos_a + twos_b
        if a == b:
            return 2 * _log2(sum(baskets) // (3 * unit)) - halvings - _log2(4 * a // 3)
        a, b = (a, b - a) if a < b else (b, a - b)


def _log2(number: int) -> int:
    return number.bit_length() - 1


def some_path(baskets: Baskets) -> list[Baskets]:
    """Return a way to equalise a possible case, with no search. It may not be the shortest.

    >>> some_path((1, 1, 4))
    [(1, 1, 4), (2, 1, 3), (2, 2, 2)]
    """
    path = [baskets]
    unit = gcd(*baskets)
    while not is_equal(baskets):
        odd = [i for i, count in enumerate(baskets) if count // unit & 1]
        if not odd:
            unit *= 2
            continue
        least = min(odd, key=baskets.__getitem__)
        other = max(odd, key=baskets.__getitem__)
        if baskets[other] == baskets[least]:  # that move would empty one: make them differ first
            alike = (baskets[least], 2 * baskets[least])
            other = next(i for i, count in enumerate(baskets) if count not in alike)
        baskets = _moved(baskets, least, other)
        path.append(baskets)
    return path
