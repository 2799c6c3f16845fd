"""Two ways to solve part 2 by recursion on what the counters still lack.

Both keep their own stack or frontier, so Python's recursion limit is no limit here.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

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

    def unpack(self, state: int) -> list[int]:
        return [state >> at * self.width & (1 << self.width) - 1 for at in range(self._count)]

    def minus(self, state: int, amounts: int) -> int | None:
        """Return the difference, or None if a counter would be negative."""
        rest = (state | self._guards) - amounts
        return rest ^ self._guards if rest & self._guards == self._guards else None


class Table:
    """Memoises fewest(state) = 1 + the least fewest(state - button).

    The order of presses is free, so only the buttons of the last unfinished counter are tried.
    """

    def __init__(self, machine: Machine, budget: Budget) -> None:
        self.packing, self._budget = _Packing(machine, budget), budget
        self.never = sum(machine.targets) + 1  # stands for a dead end
        self.fewest = {0: 0}
        self._acting: list[list[int]] = [[] for _ in machine.targets]
        for index, button in enumerate(machine.buttons):
            for counter in button:
                self._acting[counter].append(index)

    def moves(self, state: int) -> dict[int, int]:
        """Return each state that one press leaves, with its button."""
        packing = self.packing
        buttons = self._acting[(state.bit_length() - 1) // packing.width]
        rests = ((packing.minus(state, packing.buttons[index]), index) for index in buttons)
        return {rest: index for rest, index in rests if rest is not None}

    def fill(self) -> None:
        packing, budget, fewest, never = self.packing, self._budget, self.fewest, self.never
        stack, unchecked = [packing.start], 0
        while stack:
            state = stack[-1]
            if state in fewest:
                stack.pop()
                continue
            rests = self.moves(state)
            if unknown := [rest for rest in rests if rest not in fewest]:
                stack += unknown
            else:
                fewest[state] = min((fewest[rest] + 1 for rest in rests), default=never)
                budget.work += 1
            unchecked += len(packing.buttons) * packing.state_bytes
            if unchecked > _CHECK_BYTES:
                unchecked, states = 0, len(fewest) + len(stack)
                budget.hold(states * packing.state_bytes, f"a table of {states:,} states")

    def path(self) -> Iterator[tuple[int, int]]:
        """Yield each state of a best way but the last, with the button pressed there."""
        state = self.packing.start
        while state:
            rest, index = min(self.moves(state).items(), key=lambda move: self.fewest[move[0]])
            yield state, index
            state = rest

    def presses(self) -> Presses | None:
        if self.fewest[self.packing.start] >= self.never:
            return None
        counts = Counter(index for _, index in self.path())
        return tuple(counts[index] for index in range(len(self.packing.buttons)))


class Halving:
    """Chooses the lowest bit of every button's presses, halves what is left, and repeats.

    Those bits must make each counter even, which is part 1's problem. All of its solutions are
    tried, even when the counters are even already: (0,1) (0,2) (1,2) {2,2,2} needs odd presses.
    """

    def __init__(self, machine: Machine, budget: Budget) -> None:
        self.packing, self._budget = _Packing(machine, budget), budget
        self._span = Span(self.packing.buttons, budget)
        self._depth = max(machine.targets).bit_length()
        self._choices: dict[int, list[tuple[int, int]]] = {}  # by parity
        self._stored = 0
        # For each state after so many halvings: the presses so far, the state before, the choice.
        self.levels: list[dict[int, tuple[int, int, int]]] = [{self.packing.start: (0, 0, 0)}]

    def choices(self, state: int) -> list[tuple[int, int]]:
        """Return each set of buttons, as bits, that leaves every counter even; and what it adds."""
        parity, span, buttons = state & self.packing.ones, self._span, self.packing.buttons
        if parity not in self._choices:
            choice, found = span.choice_for(parity), []
            if choice is not None:
                for step in range(2 ** len(span.null_basis)):  # in Gray code order
                    choice ^= span.null_basis[(step & -step).bit_length() - 1] if step else 0
                    chosen = (each for at, each in enumerate(buttons) if choice >> at & 1)
                    found.append((choice, sum(chosen)))
                    self._store()
            self._choices[parity] = found
        return self._choices[parity]

    def fill(self) -> None:
        budget, minus = self._budget, self.packing.minus
        for bit in range(self._depth):
            level: dict[int, tuple[int, int, int]] = {}
            for state, (spent, _, _) in self.levels[-1].items():
                for choice, amounts in self.choices(state):
                    budget.work += 1
                    if budget.work % 256 == 0:
                        budget.check()
                    if (rest := minus(state, amounts)) is not None:
                        half, cost = rest >> 1, spent + (choice.bit_count() << bit)
                        if half not in level:
                            self._store()
                        elif level[half][0] <= cost:
                            continue
                        level[half] = cost, state, choice
            self.levels.append(level)

    def path(self) -> Iterator[tuple[int, int]]:
        """Yield each state of a best way with its choice, from the last halving to the first."""
        state = 0
        for level in reversed(self.levels[1:]):
            _, state, choice = level[state]
            yield state, choice

    def presses(self) -> Presses | None:
        if 0 not in self.levels[-1]:
            return None
        count = len(self.packing.buttons)
        presses = (0,) * count
        for _, choice in self.path():
            self._budget.check()
            presses = tuple(2 * a + b for a, b in zip(presses, bits(choice, count), strict=True))
        return presses

    def _store(self) -> None:
        self._stored += 1
        stored, each = self._stored, self.packing.state_bytes
        if stored % max(1, _CHECK_BYTES // (len(self.packing.buttons) * each + 1)) == 0:
            self._budget.hold(2 * stored * each, f"a table of {stored:,} states")


def by_dp(machine: Machine, budget: Budget) -> Presses | None:
    table = Table(machine, budget)
    table.fill()
    return table.presses()


def by_halving(machine: Machine, budget: Budget) -> Presses | None:
    halving = Halving(machine, budget)
    halving.fill()
    return halving.presses()
