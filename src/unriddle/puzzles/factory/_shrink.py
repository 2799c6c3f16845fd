"""Simpler machines for `check`. Each keeps a solution: it is made by changing the solution."""

from collections.abc import Iterator
from typing import Any

from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget
from unriddle._input.text import Text
from unriddle._show.pages import counted
from unriddle._stress.shrinking import fewer, halvings, replaced, those_true
from unriddle.puzzles.factory._answer import FactoryAnswer
from unriddle.puzzles.factory._generate import (
    REAL_MOST_COUNTER,
    REAL_MOST_FREE,
    Button,
    free_at_most,
)
from unriddle.puzzles.factory._parse import Machine, format_button, format_machine, parse
from unriddle.puzzles.factory._solve import solve

SIMPLEST = "[##..] (0,1) (2,3) {3,3,2,2}\n"

_SECONDS = 5

read = parse


def write(machines: list[Machine]) -> str:
    return "".join(map(format_machine, machines))


def solved(machine: Machine) -> Any:
    """Return the record of one machine's answer."""
    return solve(Text(format_machine(machine)), Budget(_SECONDS)).machines[0]


def describe(machines: list[Machine]) -> str:
    return counted(len(machines), "machine")


def edge_cases(machines: list[Machine]) -> set[str]:
    found = {edge_case for machine in machines for edge_case in _edge_cases(machine)}
    try:
        answer = solve(Text(write(machines)), Budget(_SECONDS))
    except LimitError:
        return found | {"a machine that is hard to solve"}
    return found | those_true(
        {"a machine with no solution": "impossible" in answer.status.values()}
    )


def _edge_cases(machine: Machine) -> set[str]:
    _, lights, buttons, targets = machine
    return those_true(
        {
            "a machine without lights": lights is None,
            "lights that are all off": lights and not any(lights),
            "a counter of zero": 0 in targets,
            "counters larger than real ones": max(targets) > REAL_MOST_COUNTER,
            "fewer counters than a real machine": len(targets) < 4,
            "a counter that no button reaches": len(set().union(*buttons)) < len(targets),
            "fewer than two buttons": len(buttons) < 2,
            "a repeated button": len(set(buttons)) < len(buttons),
            "an empty button": () in buttons,
            "more free variables than a real machine": _too_free(buttons, len(targets)),
        }
    )


def _too_free(buttons: tuple[Button, ...], counters: int) -> bool:
    if free_at_most(buttons) <= REAL_MOST_FREE:
        return False
    from flint import fmpz_mat

    rank = fmpz_mat(
        [[int(each in button) for each in range(counters)] for button in buttons]
    ).rank()
    return bool(len(buttons) - rank > REAL_MOST_FREE)


def _simpler_machines(machines: list[Machine]) -> Iterator[list[Machine]]:
    for index, machine in enumerate(machines):
        try:
            best = solved(machine)
        except LimitError:
            continue
        for simpler in _simpler(machine, best):
            yield replaced(machines, index, simpler)


def _simpler(machine: Machine, best: Any) -> Iterator[Machine]:
    buttons = machine.buttons
    toggles, presses = (each or (0,) * len(buttons) for each in (best.toggles, best.presses))
    if len(machine.targets) > 1:
        yield from (_without_counter(machine, gone) for gone in range(len(machine.targets)))
    for index, button in enumerate(buttons):
        rest = machine._replace(buttons=buttons[:index] + buttons[index + 1 :])
        yield _unpressed(rest, button, presses[index], toggles[index])
    for button, times in zip(buttons, presses, strict=True):
        yield from (_unpressed(machine, button, less) for less in halvings(times))
    for index, button in enumerate(buttons):
        for position in button:
            narrower = tuple(each for each in button if each != position)
            rest = machine._replace(buttons=tuple(replaced(buttons, index, narrower)))
            yield _unpressed(rest, (position,), presses[index], toggles[index])


def _without_counter(machine: Machine, gone: int) -> Machine:
    line, lights, buttons, targets = machine
    renumbered = (tuple(at - (at > gone) for at in button if at != gone) for button in buttons)
    return Machine(
        line,
        lights and lights[:gone] + lights[gone + 1 :],
        tuple(filter(None, renumbered)),
        targets[:gone] + targets[gone + 1 :],
    )


def _unpressed(machine: Machine, button: Button, times: int, toggles: int = 0) -> Machine:
    """Return the machine that wants `times` fewer presses of a button, and `toggles` fewer."""
    targets = tuple(value - times * (at in button) for at, value in enumerate(machine.targets))
    lights = machine.lights
    if lights and toggles:
        lights = tuple(lit != (at in button) for at, lit in enumerate(lights))
    return machine._replace(lights=lights, targets=targets)


PASSES = (fewer, _simpler_machines)


def witness(machines: list[Machine], answer: FactoryAnswer) -> Iterator[str]:
    for number, (machine, best) in enumerate(zip(machines, answer.machines, strict=True), 1):
        for part, presses in enumerate((best.toggles, best.presses), 1):
            place = f"machine {number}, " * (len(machines) > 1) + f"part {part}"
            if presses is not None:
                pairs = zip(presses, machine.buttons, strict=True)
                terms = [f"{n} x {format_button(button)}" for n, button in pairs if n]
                yield f"{place}: {' + '.join(terms) or 'no presses'} = {sum(presses)}"
            elif best.status[f"part{part}"] == "impossible":
                yield f"{place}: {best.reason[f'part{part}']}"
