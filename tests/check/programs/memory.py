"""A player's program for part 1. Name a mistake to make."""

import sys

mistake = sys.argv[-1]
starts = [int(n) for n in input().split(",")]
last_said = {number: turn for turn, number in enumerate(starts[:-1], 1)}
number = starts[-1]
if mistake == "repeat":  # takes the last starting number to be new
    last_said.pop(number, None)
for turn in range(len(starts), 2020):
    last_said[number], number = turn, turn - last_said.get(number, turn)
print("The 2020th number spoken is", number)
