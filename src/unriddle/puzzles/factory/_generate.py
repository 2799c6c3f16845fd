"""Machines made from their solutions: choose buttons, press them, and write down the result.

As in real inputs, a machine has 4 to 10 counters, about as many buttons, and at most 3 free
variables. Each button is pressed up to 20 times, and in one machine of four, one is pressed
100 to 200 times.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations, pairwise

from unriddle._base import feedback
from unriddle._base.dice import Dice
from unriddle.puzzles.factory._parse import Machine, format_machine

UNIT = "machines"
MAX_SIZE = 2_000_000
REAL_MOST_FREE = 3
REAL_MOST_COUNTER = 305

Button = tuple[int, ...]

_SURPLUS = (-2, -1, 0, 1, 2) * 6 + (3,)  # buttons, less counters


def generate(dice: Dice, size: int | None, tricky: bool) -> str:
    count = size or dice.between(151, 200)
    lines = []
    for index in range(count):
        if index and index % 4096 == 0:
            feedback.progress("generating", index, count, UNIT)
        odd = tricky and (index == 0 or dice.chance(0.3))
        lines.append(format_machine(_odd_machine(dice) if odd else real_machine(dice)))
    return "".join(lines)


def free_at_most(buttons: Iterable[Button]) -> int:
    """Return the free variables modulo 2. Over the rationals there are no more than that.

    >>> free_at_most([(0,), (1,), (0, 1)])
    1
    """
    basis: dict[int, int] = {}
    free = 0
    for mask in map(_mask, buttons):
        while mask.bit_length() in basis:
            mask ^= basis[mask.bit_length()]
        if mask:
            basis[mask.bit_length()] = mask
        else:
            free += 1
    return free


def pressed(
    counters: int, buttons: Sequence[Button], toggles: Iterable[int], presses: Iterable[int]
) -> Machine:
    """Return the machine that these toggles and presses solve."""
    lights, targets = 0, [0] * counters
    for button, toggle, times in zip(buttons, toggles, presses, strict=True):
        if toggle:
            lights ^= _mask(button)
        for position in button:
            targets[position] += times
    wanted = tuple([lights >> position & 1 == 1 for position in range(counters)])
    return Machine(0, wanted, tuple(buttons), tuple(targets))


def real_machine(dice: Dice) -> Machine:
    counters = dice.between(4, 10)
    buttons = wiring(dice, counters, counters + dice.pick(_SURPLUS), REAL_MOST_FREE)
    if dice.chance(0.01) and len(buttons) < 13 and free_at_most(buttons) < REAL_MOST_FREE:
        buttons.append(dice.pick(buttons))
    while True:
        presses = dice.picks(range(21), len(buttons))
        if dice.chance(0.25):
            presses[dice.between(0, len(buttons) - 1)] = dice.between(100, 200)
        machine = pressed(counters, buttons, dice.picks((0, 1), len(buttons)), presses)
        lit = any(machine.lights or ()) or dice.chance(0.1)
        if lit and 0 < max(machine.targets) <= REAL_MOST_COUNTER:
            return machine


def _odd_machine(dice: Dice) -> Machine:
    counters = dice.between(3, 6)
    buttons = wiring(dice, counters, counters, REAL_MOST_FREE)
    times = range(6)
    match dice.pick(("ring", "idle", "tiny", "copies", "unwired", "free", "huge")):
        case "ring":  # even counters that need odd presses
            counters |= 1
            buttons = [(0, counters - 1), *pairwise(range(counters))]
            times = range(1, 8, 2)
        case "idle":
            times = range(1)
        case "tiny":
            counters = dice.between(1, 2)
            buttons = [tuple(range(counters))]
        case "copies":
            buttons += dice.picks(buttons, 2)
        case "unwired":
            counters += 1
        case "free":
            counters = 4
            buttons = wiring(dice, counters, 9, 5)
        case "huge":  # past 32 bits, with nothing to search
            buttons = wiring(dice, counters, counters, 0)
            times = range(10**11, 10**12)
    presses = dice.picks(times, len(buttons))
    toggles = dice.picks((0, 1), len(buttons)) if any(presses) else presses
    return pressed(counters, buttons, toggles, presses)


def wiring(dice: Dice, counters: int, count: int, most_free: int) -> list[Button]:
    """Return different buttons that between them reach every counter."""
    by_width = _buttons_by_width(counters)
    while True:
        buttons: dict[Button, None] = {}
        while len(buttons) < count:
            buttons[dice.pick(dice.pick(by_width))] = None
        if len(set().union(*buttons)) == counters and free_at_most(buttons) <= most_free:
            return list(buttons)


@cache
def _buttons_by_width(counters: int) -> list[list[Button]]:
    """Return the buttons of each width, listed as often as that width should come up."""
    narrowest, *others, widest = (
        list(combinations(range(counters), width)) for width in range(1, counters)
    )
    return [narrowest, widest, *others * (counters // 2)]


@cache
def _mask(button: Button) -> int:
    return sum(1 << position for position in button)
