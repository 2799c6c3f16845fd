"""The machines that `check` tries: tiny ones first, then some at every extreme of real ones."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from unriddle._base.dice import Dice
from unriddle.puzzles._input_kind import InputKind
from unriddle.puzzles.factory._answer import FactoryAnswer
from unriddle.puzzles.factory._generate import (
    REAL_MOST_COUNTER,
    REAL_MOST_FREE,
    Button,
    pressed,
    real_machine,
    wiring,
)
from unriddle.puzzles.factory._mistakes import mistakes as mistakes
from unriddle.puzzles.factory._parse import Machine
from unriddle.puzzles.factory._shrink import solved, write

_MOST_PRESSES = 209  # of one button

EXTREMES: Mapping[str, int] = {
    "{} machines": 200,
    "{} counters": 10,
    "{} buttons": 13,
    "only 2 buttons": 1,
    "a repeated button": 1,
    "a button on every counter": 1,
    "lines of {} characters": 228,
    "every light on": 1,
    "{} presses for the lights": 9,
    "a counter of 0": 1,
    "a counter of {}": REAL_MOST_COUNTER,
    "counters that add up to {}": 2_013,
    "{} free variables": REAL_MOST_FREE,
    "{} presses of one button": _MOST_PRESSES,
    "{} of a free button": 196,
    "{} of one machine": 311,
}
GIVEN: Sequence[int] = ()
LOOKS_LIKE = r"\[[.#]+\] \(\d[\d,() ]*\) \{\d"
TRAPS: Sequence[str] = ()
TRICKY: Sequence[str] = ("[....] (0,1) (2,3) (1,2) {3,4,3,2}\n",)
TRICKY_SIZES: Sequence[int | None] = (1, 1, 2, 4, 8, 16, 32, 64, None, None)
CONTROLS: Sequence[str] = ()


def measure(machines: list[Machine], answer: FactoryAnswer) -> dict[str, int]:
    found = {"{} machines": len(machines)}
    for machine, best in zip(machines, answer.machines, strict=True):
        for extreme, size in _measured(machine, best.toggles, best.presses).items():
            found[extreme] = max(int(size), found.get(extreme, 0))
    return found


def contrast(machines: list[Machine], named: Sequence[str]) -> Iterable[str]:
    return ()


def _measured(
    machine: Machine, toggles: Sequence[int] | None, presses: Sequence[int] | None
) -> dict[str, int]:
    _, lights, buttons, targets = machine
    sizes = {
        "{} counters": len(targets),
        "{} buttons": len(buttons),
        "only 2 buttons": len(buttons) == 2,
        "a repeated button": len(set(buttons)) < len(buttons),
        "a button on every counter": len(targets) in map(len, buttons),
        "lines of {} characters": len(write([machine])) - 1,
    }
    if toggles:
        sizes |= {"every light on": all(lights or ()), "{} presses for the lights": sum(toggles)}
    if presses:
        sizes |= {
            "a counter of 0": 0 in targets,
            "a counter of {}": max(targets),
            "counters that add up to {}": sum(targets),
            "{} free variables": len(buttons) - len(targets),  # at least
            "{} presses of one button": max(presses),
            "{} of a free button": max(presses[len(targets) :], default=0),
            "{} of one machine": sum(presses),
        }
    return sizes


def _lit(make: Callable[[], Machine]) -> Machine:
    """Return a machine with a light on, and counters in the range of real ones."""
    while True:
        machine = make()
        if any(machine.lights or ()) and 0 < max(machine.targets) <= REAL_MOST_COUNTER:
            return machine


def _small(dice: Dice, machines: int, most_counters: int, most_presses: int) -> str:
    """Return machines with so few presses that even a search of every state ends."""

    def make() -> Machine:
        counters = dice.between(4, most_counters)
        buttons = wiring(dice, counters, counters + dice.between(-1, 2), REAL_MOST_FREE)
        presses = dice.picks(range(most_presses + 1), len(buttons))
        return pressed(counters, buttons, dice.picks((0, 1), len(buttons)), presses)

    return write([_lit(make) for _ in range(machines)])


def _usual(dice: Dice, machines: int) -> str:
    return write([_lit(partial(real_machine, dice)) for _ in range(machines)])


def _reaching(dice: Dice, extremes: Iterable[str], plan: Callable[[], Machine]) -> Machine:
    """Draw machines until the fewest presses of one go to all these extremes."""
    while True:
        machine = _lit(plan)
        best = solved(machine)
        sizes = _measured(machine, best.toggles, best.presses)
        if all(sizes[each] >= EXTREMES[each] for each in extremes):
            return machine._replace(line=0)


def _planned(
    dice: Dice, counters: int, buttons: Sequence[Button], heavy: int = 0, toggles: int = 0
) -> Machine:
    """Return a machine whose last button is pressed `heavy` times, or as little as the others."""
    presses = dice.picks(range(21), len(buttons))
    presses[-1] = heavy or presses[-1]
    toggles = toggles or dice.between(1, len(buttons))
    lit = dice.shuffled([int(at < toggles) for at in range(len(buttons))])
    return pressed(counters, buttons, lit, presses)


def _odd_ones(dice: Dice) -> list[Machine]:
    """Return machines that are rare in real inputs, and quick to solve."""

    def machine(counters: int, count: int, *more: Button) -> Machine:
        return _planned(dice, counters, [*wiring(dice, counters, count, 1), *more])

    def repeated() -> Machine:
        buttons = wiring(dice, 5, 5, 1)
        return _planned(dice, 5, dice.shuffled([*buttons, buttons[0]]))

    def lights() -> Machine:
        return _planned(dice, 10, wiring(dice, 10, 10, 0), toggles=9)

    plans: dict[str, Callable[[], Machine]] = {
        "only 2 buttons": lambda: machine(4, 2),
        "a button on every counter": lambda: machine(5, 4, (0, 1, 2, 3, 4)),
        "a repeated button": repeated,
        "every light on": lambda: machine(4, 4),
        "a counter of 0": lambda: machine(4, 3),
        "{} presses for the lights": lights,
    }
    return [_reaching(dice, [extreme], plan) for extreme, plan in plans.items()]


def _heavy_ones(dice: Dice) -> list[Machine]:
    """Return machines with the largest numbers, and with the most to search."""

    def highest() -> Machine:
        buttons = sorted(wiring(dice, 10, 10, 0), key=len)
        machine = _planned(dice, 10, buttons, _MOST_PRESSES)
        # Top it up with the button that is pressed least, so that it meets the limit exactly.
        top = machine.targets.index(max(machine.targets))
        spare = next(button for button in buttons if top in button)
        more = max(0, REAL_MOST_COUNTER - machine.targets[top]) * (spare != buttons[-1])
        targets = (value + more * (at in spare) for at, value in enumerate(machine.targets))
        return machine._replace(targets=tuple(targets))

    def free() -> Machine:
        return _planned(dice, 5, wiring(dice, 5, 6, 1), _MOST_PRESSES - 9)

    def widest() -> Machine:
        return _planned(dice, 10, wiring(dice, 10, 13, REAL_MOST_FREE))

    large = ["a counter of {}", "counters that add up to {}", "{} presses of one button"]
    return [
        _reaching(dice, [*large, "{} of one machine"], highest),
        _reaching(dice, ["{} of a free button"], free),
        _reaching(dice, ["lines of {} characters"], widest),
    ]


def _largest(dice: Dice) -> str:
    machines = [*_odd_ones(dice), *_heavy_ones(dice)]
    rest = _usual(dice, EXTREMES["{} machines"] - len(machines)).splitlines(keepends=True)
    return "".join(dice.shuffled([*rest, *(write([machine]) for machine in machines)]))


def _tiny(machines: int, most_counters: int, most_presses: int) -> InputKind:
    return InputKind(lambda dice: _small(dice, machines, most_counters, most_presses), small=True)


INPUT_KINDS: Sequence[InputKind] = (
    _tiny(1, 4, 2),
    _tiny(2, 4, 2),
    _tiny(3, 4, 3),
    _tiny(8, 4, 3),
    _tiny(30, 5, 2),
    _tiny(10, 5, 5),
    InputKind(partial(_usual, machines=2)),
    InputKind(lambda dice: write(_odd_ones(dice))),
    InputKind(partial(_usual, machines=16)),
    InputKind(lambda dice: write(_heavy_ones(dice))),
    InputKind(_largest),
)
