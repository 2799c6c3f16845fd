"""Prove that cells which keep given rhythms obey the rule at every step, past and future.

The rhythms fix every cell's energy: the steps since its last flash, and its neighbours' flashes
since. They obey the rule if each flash of each cell is

- *not late*: a step before it, the cell is still below the base; and
- *earned*: the cell reaches the base with the gifts of flashes that were earned before it.

The first shows that a step makes no other flashes, and the second that it makes these. It would not
do to count every neighbour that is said to flash, as flashes could hold each other up in a ring.

A cell and its neighbours repeat together after the least common multiple of their periods, so these
are finitely many checks. Number a cell's flashes in order. A *fact* says that all those with one
remainder, by the cell's *modulus*, are earned. The modulus starts as the flashes in one period. If
a cascade comes by one route at some times and by another at others, facts stall with only some of
their flashes earned. Such cells then take the modulus of their whole neighbourhood. So a true score
fails only for lack of time or memory.

This is the plain twin of `_rhythms_kernel.py`.
"""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from math import lcm
from typing import NamedTuple

from unriddle.puzzles.octopus._rules import Cells, Rules, kinds, offsets


class Rhythm(NamedTuple):
    """A cell flashes in the steps that leave these remainders, in rising order, by the period."""

    period: int
    steps: tuple[int, ...]

    def number_after(self, step: int) -> int:
        """Return the number of the first flash after this step. Flash 0 is in `steps[0]`."""
        laps, rest = divmod(step, self.period)
        return laps * len(self.steps) + bisect_right(self.steps, rest)

    def step_of(self, flash: int) -> int:
        laps, rest = divmod(flash, len(self.steps))
        return laps * self.period + self.steps[rest]


class Log:
    """A tree of flashes, in which cells that have always flashed together share a node."""

    def __init__(self, cells: int, most_nodes: int) -> None:
        self._node_of, self._most_nodes = [0] * cells, most_nodes
        self._nodes = [(0, 0)]  # the parent, and which `add` made it
        self._added = 0

    def add(self, cells: Cells) -> bool:
        """Note the cells that are 0, and return whether there is room for another step."""
        children: dict[int, int] = {}
        for cell, level in enumerate(cells):
            if not level:
                parent = self._node_of[cell]
                if parent not in children:
                    children[parent] = len(self._nodes)
                    self._nodes.append((parent, self._added))
                self._node_of[cell] = children[parent]
        self._added += 1
        return len(self._nodes) + len(cells) <= self._most_nodes

    def histories(self) -> tuple[Sequence[int], Sequence[int]]:
        """Return the nodes that cells are at, and for each cell the place of its node in them."""
        places: dict[int, int] = {}
        place_of = [places.setdefault(node, len(places)) for node in self._node_of]
        return list(places), place_of

    def flashes(self, node: int) -> list[int]:
        """Return the calls of `add`, counted from 0 and newest first, that led to a node."""
        found = []
        while node:
            node, added = self._nodes[node]
            found.append(added)
        return found


def cells_after(
    rules: Rules, rhythms: Sequence[Rhythm], rhythm_of: Sequence[int], step: int
) -> list[int]:
    proof = _Proof(rules, rhythms, rhythm_of)
    return [proof.level(cell, step) for cell in range(rules.size)]


def holds(
    rules: Rules,
    rhythms: Sequence[Rhythm],
    rhythm_of: Sequence[int],
    work: int,
    most_facts: int,
    watch: Callable[[], object],
) -> bool:
    """Return whether the rhythms are proved to obey the rule.

    The proof may check `work` flashes in all, and hold `most_facts` facts.

    In a row of two that take turns, each has the other's gift, and the gain does the rest:

    >>> rhythms = [Rhythm(9, (0,)), Rhythm(9, (4,))]
    >>> holds(Rules((2,)), rhythms, [0, 1], 100, 100, int)
    True

    If they flash together, each could only be set off by the other:

    >>> holds(Rules((2,)), rhythms, [0, 0], 100, 100, int)
    False
    """
    proof = _Proof(rules, rhythms, rhythm_of)
    unproved = set(range(rules.size))
    most_facts -= sum(map(len, proof.facts))
    waiting, stalled = set(unproved), set[int]()
    while waiting or stalled:
        widen = not waiting
        cells, waiting = sorted(waiting or stalled), set()
        for cell in cells:
            flashes = proof.flashes_to_check(cell)
            work -= flashes
            most_facts -= flashes * widen
            if work < 0 or most_facts < 0:
                return False
            earned = []
            for flash in range(flashes):
                watch()
                step = proof.rhythm[cell].step_of(flash)
                before = proof.level(cell, step - 1)
                if before >= rules.base:
                    return False
                earned.append(before + 1 + proof.earned_gifts(cell, step) >= rules.base)
            old = proof.facts[cell] * (flashes // len(proof.facts[cell]) if widen else 1)
            new = [all(earned[rest :: len(old)]) for rest in range(len(old))]
            if new != old:
                proof.facts[cell] = new
                waiting.update(proof.neighbours(cell))
            if all(new):
                proof.facts[cell] = [True]
                unproved.discard(cell)
            stalled.discard(cell)
            if sum(earned) * len(new) > sum(new) * flashes:
                stalled.add(cell)
        waiting &= unproved
    return not unproved


class _Proof:
    def __init__(self, rules: Rules, rhythms: Sequence[Rhythm], rhythm_of: Sequence[int]) -> None:
        self._kind_of, self._offsets = kinds(rules.shape), offsets(rules)
        self.rhythm = [rhythms[index] for index in rhythm_of]
        self.facts = [[False] * len(rhythm.steps) for rhythm in self.rhythm]

    def neighbours(self, cell: int) -> list[int]:
        return [cell + offset for offset in self._offsets[self._kind_of[cell]]]

    def level(self, cell: int, step: int) -> int:
        last = self.rhythm[cell].step_of(self.rhythm[cell].number_after(step) - 1)
        around = (self.rhythm[other] for other in self.neighbours(cell))
        return (
            step
            - last
            + sum(rhythm.number_after(step) - rhythm.number_after(last) for rhythm in around)
        )

    def earned_gifts(self, cell: int, step: int) -> int:
        gifts = 0
        for other in self.neighbours(cell):
            flash, facts = self.rhythm[other].number_after(step - 1), self.facts[other]
            gifts += self.rhythm[other].step_of(flash) == step and facts[flash % len(facts)]
        return gifts

    def flashes_to_check(self, cell: int) -> int:
        """Return after how many of its flashes all that a cell depends on repeats."""
        span = lcm(*map(self._span, (cell, *self.neighbours(cell))))
        return span // self.rhythm[cell].period * len(self.rhythm[cell].steps)

    def _span(self, cell: int) -> int:
        period, steps = self.rhythm[cell]
        return period * max(1, len(self.facts[cell]) // len(steps))
