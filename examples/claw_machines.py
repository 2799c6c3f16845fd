"""Reach a prize for the fewest tokens (after Advent of Code 2024, day 13).

Button A costs 3 tokens and button B costs 1. Each moves the claw by a fixed step. Cramer's rule
fails when the two steps lie on one line; an integer program does not care.
"""

from unriddle.engines.linear import Infeasible, minimize

Point = tuple[int, int]
FAR = 10**13


def play(a: Point, b: Point, prize: Point) -> str:
    try:
        best = minimize([3, 1], zip(a, b, strict=True), prize)
    except Infeasible as error:
        return str(error)
    return f"{best.cost} tokens: A {best.x[0]} times, B {best.x[1]} times"


if __name__ == "__main__":
    print(play((26, 66), (67, 21), (FAR + 12748, FAR + 12176)))
    print(play((94, 34), (22, 67), (FAR + 8400, FAR + 5400)))
    print(play((14, 21), (4, 6), (2 * FAR, 3 * FAR)))  # on one line
