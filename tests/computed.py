"""Random models as people build them with NumPy: each gives `milp`'s arguments."""

import numpy as np
from numpy import inf
from scipy.optimize import LinearConstraint


def shares(dice, *shape):
    weights = dice.random(shape)
    return weights / weights.sum(axis=-1, keepdims=True)


def stationary_law(dice, chain=None, bounds=(0, inf)):
    chain = shares(dice, 6, 6) if chain is None else chain
    balance = chain.T - np.eye(6, dtype=chain.dtype)
    rows = [LinearConstraint(balance, 0, 0), LinearConstraint(np.ones(6), 1, 1)]
    return {"c": dice.random(6), "constraints": rows, "bounds": bounds}


def free_stationary_law(dice):
    return stationary_law(dice, bounds=(-inf, inf))


def sticky_stationary_law(dice):
    chain = dice.random((6, 6)) + 1e4 * np.eye(6)
    return stationary_law(dice, chain / chain.sum(axis=1, keepdims=True))


def law_from_counts(dice):
    counts = dice.integers(1, 1000, (6, 6))
    return stationary_law(dice, counts / counts.sum(axis=1, keepdims=True))


def single_precision_law(dice):
    chain = dice.random((6, 6), dtype=np.float32)
    return stationary_law(dice, chain / chain.sum(axis=1, keepdims=True))


def margins(m, n):
    return np.vstack([np.kron(np.eye(m), np.ones(n)), np.kron(np.ones(m), np.eye(n))])


def transport(dice):
    sides = np.r_[shares(dice, 4), shares(dice, 5)]
    return {"c": dice.random(20), "constraints": (margins(4, 5), sides, sides)}


def transport_prices(dice):
    sides = np.r_[shares(dice, 4), shares(dice, 5)]
    rows = margins(4, 5).T, -inf, dice.random(20)
    return {"c": -sides, "constraints": rows, "bounds": (-inf, inf)}


def closed_loop(dice, most=10):
    rows = shares(dice, 5, 5).T - np.eye(5), 0, 0
    return {"c": -np.eye(5)[0], "constraints": rows, "bounds": (0, most)}


def endless_loop(dice):
    return closed_loop(dice, inf)


def free_loop(dice):
    return closed_loop(dice) | {"bounds": (-inf, 10)}


def loop_with_no_way_out(dice):
    rows, inflows = np.eye(5) - shares(dice, 5, 5).T, dice.random(5)
    return {"c": dice.normal(size=5), "constraints": (rows, inflows, inflows)}


def parallel_rows(dice):
    row = dice.normal(size=3)
    rows = [row, row * np.pi], [1, 4], [1, 4]
    return {"c": dice.integers(0, 2) * np.ones(3), "constraints": rows, "bounds": (-inf, inf)}


def average_reward(dice):
    rows = np.vstack([np.c_[np.ones(5), np.eye(5) - shares(dice, 5, 5)] for _ in range(2)])
    return {"c": np.eye(6)[0], "constraints": (rows, dice.random(10), inf), "bounds": (-inf, inf)}


def poisson_equation(dice):
    rows, rewards = np.c_[np.ones(5), np.eye(5) - shares(dice, 5, 5)], dice.random(5)
    return {"c": np.eye(6)[0], "constraints": (rows, rewards, rewards), "bounds": (-inf, inf)}


def occupation_measure(dice):
    balance = np.hstack([np.eye(4) - shares(dice, 4, 4).T for _ in range(3)])
    return {"c": -dice.random(12), "constraints": [(balance, 0, 0), (np.ones(12), 1, 1)]}


def overdetermined(dice):
    rows = dice.normal(size=(8, 4))
    sides = rows @ dice.normal(size=4)
    return {"c": dice.normal(size=4), "constraints": (rows, sides, sides), "bounds": (-inf, inf)}


def low_rank(dice):
    rows = dice.normal(size=(6, 3)) @ dice.normal(size=(3, 7))
    sides = rows @ dice.random(7)
    return {"c": dice.normal(size=7), "constraints": (rows, sides, sides), "bounds": (0, 2)}


def low_rank_and_free(dice):
    return low_rank(dice) | {"bounds": (-inf, inf)}


def costs_in_the_row_space(dice):
    rows, sides = dice.normal(size=(3, 6)), dice.normal(size=3)
    return {"c": dice.random(3) @ rows, "constraints": (rows, sides, inf), "bounds": (-inf, inf)}


def no_arbitrage(dice):
    prices, pairs = dice.random(4) + 0.1, [(i, j) for i in range(4) for j in range(4) if i != j]
    flows = np.array([np.eye(4)[i] - np.eye(4)[j] for i, j in pairs]).T
    costs = [np.log(prices[i] / prices[j]) for i, j in pairs]
    return {"c": costs, "constraints": (flows, [1, 0, 0, -1], [1, 0, 0, -1])}


def exchange(dice):
    prices, pairs = dice.random(4) + 0.1, [(i, j) for i in range(4) for j in range(4) if i != j]
    flows = np.array([prices[i] / prices[j] * np.eye(4)[j] - np.eye(4)[i] for i, j in pairs]).T
    return {"c": -flows[3], "constraints": (flows, [-100, 0, 0, 0], inf)}


def caps_that_sum_to_one(dice):
    return {"c": dice.random(6), "constraints": (np.ones(6), 1, 1), "bounds": (0, shares(dice, 6))}


def contradiction(dice):
    row = dice.random(3) * [1, -1, 1]
    return {"c": np.ones(3), "constraints": ([row, row], [1, -inf], [inf, 0.5])}


def ordinary(dice):
    rows = dice.random((5, 8))
    return {"c": -dice.random(8), "constraints": (rows, -inf, rows.sum(axis=1) / 3)}


def ordinary_and_free(dice):
    rows = dice.normal(size=(7, 4)), -inf, dice.normal(size=7) + 0.5
    return {"c": dice.normal(size=4), "constraints": rows, "bounds": (-inf, inf)}


def ordinary_and_mixed(dice):
    return ordinary(dice) | {"integrality": np.arange(8) % 2}


def full_knapsack(dice):
    weights = dice.random(10)
    rows = weights, -inf, weights[dice.random(10) < 0.5].sum()
    return {"c": -weights, "constraints": rows, "bounds": (0, 1), "integrality": 1}


def planted_integers(dice):
    rows = dice.normal(size=(3, 5))
    sides = rows @ dice.integers(-3, 4, 5)
    arguments = {"constraints": (rows, sides, sides), "bounds": (-3, 3), "integrality": 1}
    return {"c": dice.integers(1, 9, 5)} | arguments


def facilities(dice):
    supplies, demands = shares(dice, 3), shares(dice, 4)
    rows = np.c_[margins(3, 4), np.r_[-np.diag(supplies), np.zeros((4, 3))]]
    sides = np.r_[[-inf] * 3, demands], np.r_[[0] * 3, demands]
    kinds = np.arange(15) >= 12
    arguments = {"constraints": (rows, *sides), "bounds": (0, 1), "integrality": kinds}
    return {"c": dice.random(15)} | arguments


KINDS = [
    stationary_law,
    free_stationary_law,
    sticky_stationary_law,
    law_from_counts,
    single_precision_law,
    transport,
    transport_prices,
    closed_loop,
    endless_loop,
    free_loop,
    loop_with_no_way_out,
    parallel_rows,
    average_reward,
    poisson_equation,
    occupation_measure,
    overdetermined,
    low_rank,
    low_rank_and_free,
    costs_in_the_row_space,
    no_arbitrage,
    exchange,
    caps_that_sum_to_one,
    contradiction,
    ordinary,
    ordinary_and_free,
    ordinary_and_mixed,
    full_knapsack,
    planted_integers,
    facilities,
]
