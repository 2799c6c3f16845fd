"""Two ways to solve part 2 by recursion on what the counters still lack.

Both keep their own stack or frontier, so Python's recursion limit is no limit here.
"""

from collections.abc import Iterable

from unriddle._base.limits import Budget
from unriddle.engines.linear._budgeted import Span, bits
from unriddle.puzzles.factory._parse import Machine
from unriddle.puzzles.factory._plain import Presses

_ENTRY_BYTES = 150  # of a dict, while it grows, less the digits of its key
_CHECK_BYTES = 2**19  # stored between looks at the limits


class _Packing:
    """All the counters in one int: a field each, under a guard bit that a borrow would clear."""

    def __init__(self, machine: Machine, budget: Budget) -> None:
        self.width = max(*machine.targets, len(machine.buttons)).bit_length() // 8 * 8 + 8
        self._count = len(machine.targets)
        self.state_bytes = _ENTRY_BYTES + self._count * self.width // 7
        self.start = self._pack(machine.targets)
        self.ones = self._pack([1] * self._count)
        self._guards = self.ones << self.width - 1
        self.buttons: list[int] = []
        for button in map(set, machine.buttons):
            budget.hold(len(machine.buttons) * self.state_bytes, "the table of buttons")
            self.buttons.append(self._pack(at in button for at in range(self._count)))

    def _pack(self, values: Iterable[int]) -> int:
        fields = (value.to_bytes(self.width // 8, "little") for value in values)
        return int.from_bytes(b"".join(fields), "little")

    def minus(self, state: int, amounts: int) -> int | None:
        """Return the difference, or None if a counter would be negative."""
        rest = (state | self._guards) - amounts
        return rest ^ self._guards if rest & self._guards == self._guards else None


def by_dp(machine: Machine, budget: Budget) -> Presses | None:
    """Memoise fewest(state) = 1 + the least fewest(state - button).

    The order of presses is free, so only the buttons of the last unfinished counter are tried.
    """
    packing = _Packing(machine, budget)
    acting: list[list[int]] = [[] for _ in machine.targets]
    for index, button in enumerate(machine.buttons):
        for counter in button:
            acting[counter].append(index)

    def moves(state: int) -> dict[int, int]:
        buttons = acting[(state.bit_length() - 1) // packing.width]
        rests = ((packing.minus(state, packing.buttons[index]), index) for index in buttons)
        return {rest: index for rest, index in rests if rest is not None}

    never = sum(machine.targets) + 1
    fewest, stack = {0: 0}, [packing.start]
    unchecked = 0
    while stack:
        state = stack[-1]
        if state in fewest:
            stack.pop()
            continue
        rests = moves(state)
        if unknown := [rest for rest in rests if rest not in fewest]:
            stack += unknown
        else:
            fewest[state] = min((fewest[rest] + 1 for rest in rests), default=never)
            budget.work += 1
        if (unchecked := unchecked + len(machine.buttons) * packing.state_bytes) > _CHECK_BYTES:
            unchecked, states = 0, len(fewest) + len(stack)
            budget.hold(states * packing.state_bytes, f"a table of {states:,} states")

    state, presses = packing.start, [0] * len(machine.buttons)
    if fewest[state] >= never:
        return None
    while state:
        state, index = min(moves(state).items(), key=lambda move: fewest[move[0]])
        presses[index] += 1
    return tuple(presses)


def by_halving(machine: Machine, budget: Budget) -> Presses | None:
    """Choose the lowest bit of every button's presses, halve what is left, and repeat.

    Those bits must make each counter even, which is part 1's problem. All of its solutions are
    tried, even when the counters are even already: (0,1) (0,2) (1,2) {2,2,2} needs odd presses.
    """
    packing = _Packing(machine, budget)
    span = Span(packing.buttons, budget)
    count = len(machine.buttons)
    choices: dict[int, list[tuple[int, int]]] = {}  # by parity: the buttons, and what they add
    stored = 0

    def store() -> None:
        nonlocal stored
        stored += 1
        if stored % max(1, _CHECK_BYTES // (count * packing.state_bytes + 1)) == 0:
            budget.hold(2 * stored * packing.state_bytes, f"a table of {stored:,} states")

    def choices_for(parity: int) -> list[tuple[int, int]]:
        choice, found = span.choice_for(parity), []
        if choice is not None:
            for step in range(2 ** len(span.null_basis)):  # in Gray code order
                choice ^= span.null_basis[(step & -step).bit_length() - 1] if step else 0
                chosen = (each for at, each in enumerate(packing.buttons) if choice >> at & 1)
                found.append((choice, sum(chosen)))
                store()
        return found

    # For each state after so many halvings: the presses so far, the state before, and the choice.
    levels: list[dict[int, tuple[int, int, int]]] = [{packing.start: (0, 0, 0)}]
    for bit in range(max(machine.targets).bit_length()):
        level: dict[int, tuple[int, int, int]] = {}
        for state, (spent, _, _) in levels[-1].items():
            if (parity := state & packing.ones) not in choices:
                choices[parity] = choices_for(parity)
            for choice, amounts in choices[parity]:
                budget.work += 1
                if budget.work % 256 == 0:
                    budget.check()
                if (rest := packing.minus(state, amounts)) is not None:
                    half, cost = rest >> 1, spent + (choice.bit_count() << bit)
                    if half not in level:
                        store()
                    elif level[half][0] <= cost:
                        continue
                    level[half] = cost, state, choice
        levels.append(level)

    if 0 not in levels[-1]:
        return None
    state, presses = 0, (0,) * count
    for level in reversed(levels[1:]):
        budget.check()
        _, state, choice = level[state]
        presses = tuple(2 * a + b for a, b in zip(presses, bits(choice, count), strict=True))
    return presses
