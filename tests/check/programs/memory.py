"""A player's program for part 1. Name a mistake to make."""

import sys

mistake = sys.argv[-1]
starts = [int(n) for n in input().split(",")]
last_said = {number: turn for turn, number in enumerate(starts[:-1], 1)}
number = starts[-1]
if mistake == "repeat":  # takes the last starting number to be new
    last_said.pop(number, None)
if mistake == "earliest":  # remembers the first time that a starting number was said
    last_said = {number: starts.index(number) + 1 for number in starts[:-1]}
for turn in range(len(starts), 2020):
    last_said[number], number = turn, turn - last_said.get(number, turn)
print("The 2020th number spoken is", number)
