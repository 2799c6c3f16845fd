"""Solve a sudoku as an integer program, and prove that it has no second solution."""

from itertools import product

from unriddle.engines.linear import Model

PUZZLE = """
365..7.4.
..4..2.96
......87.
.7.....82
.46...73.
2.36...15
..72.....
.3..1....
..83.4...
"""
NINE = range(9)

model = Model()
holds = {(r, c, d): model.binary(f"r{r}c{c}d{d}") for r, c, d in product(NINE, repeat=3)}
for one, other in product(NINE, repeat=2):
    box = [(one // 3 * 3 + at // 3, one % 3 * 3 + at % 3) for at in NINE]
    model.add(sum(holds[one, other, digit] for digit in NINE) == 1)
    model.add(sum(holds[one, column, other] for column in NINE) == 1)
    model.add(sum(holds[row, one, other] for row in NINE) == 1)
    model.add(sum(holds[row, column, other] for row, column in box) == 1)
for row, line in enumerate(PUZZLE.split()):
    for column, clue in enumerate(line):
        if clue != ".":
            model.add(holds[row, column, int(clue) - 1] == 1, name=f"clue at {row}, {column}")

result = model.optimize()
for row in NINE:
    print(*(result[sum((d + 1) * holds[row, column, d] for d in NINE)] for column in NINE))
print(f"Solutions: {result.count()}")
