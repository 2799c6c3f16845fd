"""The machines, with the solver's presses, for the page in `web`."""

from itertools import islice
from math import ceil, floor
from pathlib import Path

from unriddle._base.limits import Budget
from unriddle._show.pages import counted
from unriddle._show.web_page import PageContent, require_fits
from unriddle.puzzles._request import Request
from unriddle.puzzles.factory._answer import FactoryAnswer
from unriddle.puzzles.factory._parse import Machine, each_machine
from unriddle.puzzles.factory._records import MachineAnswer
from unriddle.puzzles.factory._working import Algebra, best_example

_MOST_MACHINES = 1_000
_MOST_BUTTONS = _MOST_COUNTERS = 32
_MOST_DIGITS = 30


def explore(request: Request[FactoryAnswer]) -> PageContent:
    machines = list(islice(each_machine(request.text), _MOST_MACHINES + 1))
    require_fits(len(machines), _MOST_MACHINES, "machines")
    for line, _, buttons, targets in machines:
        require_fits(len(buttons), _MOST_BUTTONS, "buttons", line)
        require_fits(len(targets), _MOST_COUNTERS, "counters", line)
        require_fits(len(str(max(targets))), _MOST_DIGITS, "digits in a target", line)
    lines = [machine.line for machine in machines]
    picked = request.place_of_item(lines, "machine") if request.item else None
    totals = request.solve(request.search_budget())
    if request.stop and len(totals.machines) < len(machines):
        raise request.stop
    if picked is None:
        picked = lines.index(best_example(request, machines, totals.machines)[0].line)
    budget = request.search_budget()
    pairs = zip(machines, totals.machines, strict=True)
    return PageContent(
        web=Path(__file__).with_name("web"),
        size=counted(len(machines), "machine"),
        rules=(
            "Each press of a button toggles the lights that it is wired to, and adds 1 to their "
            "counters. Part 1 asks for the fewest presses that set every machine's lights, and "
            "part 2 for the fewest that set its counters."
        ),
        task="Press a few buttons, and try to light just the ringed lamps."
        if machines[picked].lights
        else "Press a few buttons, and try to fill each counter exactly.",
        answers=str(totals).splitlines(),
        data={"machines": [_record(*pair, budget) for pair in pairs], "picked": picked},
    )


def _record(machine: Machine, answer: MachineAnswer, budget: Budget) -> dict[str, object]:
    parts = [
        {
            "status": answer.status[part],
            "reason": answer.reason[part],
            "presses": None if presses is None else list(map(str, presses)),
        }
        for part, presses in (("part1", answer.toggles), ("part2", answer.presses))
    ]
    spans = [list(map(str, span)) for span in _spans(machine, budget)]
    return machine._asdict() | {
        "targets": list(map(str, machine.targets)),
        "spans": spans,
        "parts": parts,
    }


def _spans(machine: Machine, budget: Budget) -> list[tuple[int, int]]:
    """Return the whole values worth trying for each free variable; looser once time is up."""
    algebra = Algebra(machine, Budget())
    if algebra.free and budget.seconds_left() and algebra.relaxation:
        return [(floor(low), ceil(high)) for low, high in map(algebra.span, algebra.free)]
    return [(0, algebra.cap(button)) for button in algebra.free]
