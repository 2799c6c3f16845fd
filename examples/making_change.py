"""Pay an amount in the fewest coins, where taking the largest coin first would not do."""

from unriddle.engines.linear import Infeasible, minimize


def change(amount: int, purse: dict[int, int | None]) -> dict[int, int] | None:
    """Return how many of each coin to pay, or None. `purse` has their stock, None for plenty."""
    stocks = [(0, stock) for stock in purse.values()]
    try:
        best = minimize([1] * len(purse), [list(purse)], [amount], bounds=stocks)
    except Infeasible:
        return None
    return {coin: count for coin, count in zip(purse, best.x, strict=True) if count}


if __name__ == "__main__":
    print(change(30, {25: None, 10: None, 1: None}))
    print(change(30, {25: None, 10: 2, 1: None}))
    print(change(43, {20: None, 9: None, 6: None}))
    print(change(10**18 + 3, {20: None, 9: None, 6: None}))
