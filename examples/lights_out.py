"""Switch off a board of Lights Out in the fewest presses.

A press toggles a light and its four neighbours. Pressing twice undoes a press, and the order does
not matter, so each light gives one equation modulo 2.
"""

from unriddle.engines.linear import Infeasible, least_weight


def presses(board: list[str]) -> list[tuple[int, int]] | None:
    """Return the (row, column) of each press, or None if the board cannot be switched off."""
    cells = [(row, column) for row, line in enumerate(board) for column in range(len(line))]
    toggles = [[abs(r - row) + abs(c - column) <= 1 for r, c in cells] for row, column in cells]
    try:
        best = least_weight(toggles, [board[row][column] == "#" for row, column in cells])
    except Infeasible:
        return None
    return [cell for cell, pressed in zip(cells, best.x, strict=True) if pressed]


if __name__ == "__main__":
    pressed = presses(["#####"] * 5) or []
    print(f"{len(pressed)} presses switch off a full 5x5 board:")
    for row in range(5):
        print("".join("x" if (row, column) in pressed else "." for column in range(5)))
