"""Part 2 by dp, halving or lattice: each runs its method, and sets out what that worked with."""

from collections.abc import Callable, Sequence
from itertools import groupby, pairwise
from math import prod

from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget
from unriddle._show.pages import Page, counted, grouped, listed, number
from unriddle.engines.linear import Infeasible, rref
from unriddle.engines.linear._budgeted import Trace
from unriddle.puzzles.factory._parse import Machine
from unriddle.puzzles.factory._plain import Presses, matrix
from unriddle.puzzles.factory._recursions import Halving, Table
from unriddle.puzzles.factory._working import names

_STATE_WIDTH = 40  # letters
_ROWS = 12


def _dp(page: Page, machine: Machine, budget: Budget) -> Presses | None:
    page.heading("Part 2: a table of what is left")
    page.say(
        "A state is what the counters still lack. The state of all zeros needs no presses, and "
        "any other needs 1 more than the best state that one press leads to. The order of the "
        "presses is free, so only the buttons of the last unfinished counter are tried. Each "
        "state is worked out once, and kept in a table."
    )
    table = Table(machine, budget)
    most = f"The targets allow up to {counted(prod(each + 1 for each in machine.targets), 'state')}"
    try:
        table.fill()
    except LimitError:
        page.say(f"{most}. The table had {len(table.fewest):,}, and was not finished.")
        raise
    dead = sum(fewest >= table.never for fewest in table.fewest.values())
    page.say(
        f"{most}, a number that multiplies with each counter, so this method suits only small "
        f"targets. The table took {len(table.fewest):,}, with {counted(dead, 'dead end')}."
    )
    start, unpack = table.packing.start, table.packing.unpack
    if first := start and table.moves(start):
        page.heading("The first press")
        rows = []
        for rest, button in first.items():
            needs = table.fewest[rest] if table.fewest[rest] < table.never else "a dead end"
            rows.append((f"x{button}", _state(unpack(rest)), needs))
        page.table(("press", "leaves", "which needs"), rows, left="<<", most=_ROWS)
    presses = table.presses()
    if presses and start:
        page.heading("Reading the presses back")
        page.say("From the targets, always take a press that leads to a state needing 1 fewer.")
        runs = []
        for button, run in groupby(table.path(), key=lambda step: step[1]):
            (state, _), *others = run
            times = counted(1 + len(others), "time")
            runs.append((_state(unpack(state)), table.fewest[state], f"x{button}, {times}"))
        runs.append((_state(unpack(0)), 0, ""))
        page.table(("left", "needs", "so press"), runs, left="< <")
    return presses


def _halving(page: Page, machine: Machine, budget: Budget) -> Presses | None:
    page.heading("Part 2: halving")
    page.say(
        "Write each button's presses in binary. The buttons with a 1 in the lowest place, pressed "
        "once each, must leave every counter lacking an even amount: that is part 1's problem, "
        "with the odd targets as the lights. The remaining presses come in pairs, so halve what "
        "is left and ask again. A press then counts for 2, after the next halving for 4, and so on."
    )
    halving = Halving(machine, budget)
    try:
        halving.fill()
    finally:
        if len(halving.levels) > 1:
            _first_halving(page, halving)
            _levels(page, halving)
    presses = halving.presses()
    if presses and any(presses):
        page.heading("The cheapest way to zero")
        rows: list[Sequence[object]] = []
        for bit, (state, choice) in enumerate(reversed(list(halving.path()))):
            if not state:
                break
            cost = f"{choice.bit_count()} * {number(1 << bit, 7)}"
            rows.append((bit, _state(halving.packing.unpack(state)), _chosen(choice), cost))
        page.table(("bit", "left", "press once", "presses"), rows, left=" <<")
        page.say("Each button's presses are the sum of 2^bit over the rows that name it.")
    return presses


def _first_halving(page: Page, halving: Halving) -> None:
    packing = halving.packing
    odd = [at for at, target in enumerate(packing.unpack(packing.start)) if target % 2]
    choices = halving.choices(packing.start)
    page.say(
        f"The counters with odd targets are: {listed(odd, 12) or 'none'}. Every counter is left "
        f"even by {counted(len(choices), 'set')} of buttons."
    )
    rows = []
    for choice, amounts in choices[:_ROWS]:
        rest = packing.minus(packing.start, amounts)
        half = "overshoots" if rest is None else _state(packing.unpack(rest >> 1))
        rows.append((_chosen(choice), half))
    if rows:
        more = [("...", "")] * (len(choices) > _ROWS)
        page.table(("press once", "half of what is left"), rows + more, left="<<")


def _levels(page: Page, halving: Halving) -> None:
    page.heading("The states after each halving")
    page.say(
        "Every set is tried, since the smallest now may cost more later. Where two ways lead to "
        "the same state, only the cheaper is kept. So there is one round for each binary digit of "
        "the greatest target, and large targets cost little."
    )
    rows = []
    for bit, (before, after) in enumerate(pairwise(halving.levels)):
        if before:
            tried = sum(len(halving.choices(state)) for state in before)
            rows.append((bit, grouped(len(before)), grouped(tried), grouped(len(after))))
    page.table(("bit", "states", "sets tried", "states kept"), rows, most=_ROWS)


def _lattice(page: Page, machine: Machine, budget: Budget) -> Presses | None:
    page.heading("Part 2: the relaxation")
    rule = "First let presses be fractions. Whole presses cannot beat the least total of those."
    try:
        trace = Trace([1] * len(machine.buttons), matrix(machine), machine.targets, budget)
    except Infeasible:
        page.say(f"{rule} But the simplex method finds that not even fractions will do.")
        return None
    page.say(
        f"{rule} The simplex method finds it: {number(sum(trace.relaxed))}. It also gives the "
        "buttons that it leaves out a reduced cost, which is what each press of one adds to that "
        "total once the others have made up for it."
    )
    prices = trace.reduced_costs
    rows = [(f"x{at}", x, prices.get(at, "")) for at, x in enumerate(trace.relaxed)]
    page.table(("button", "presses", "reduced cost"), rows, left="<")
    try:
        best = trace.finish()
    except Infeasible:
        return None
    finally:
        _rounds(page, trace)
    if trace.rounds:
        _basis(page, trace, best.x)
    else:
        page.say("These presses are whole already, so no lattice need be searched.")
    return best.x


def _rounds(page: Page, trace: Trace) -> None:
    if not trace.rounds:
        return
    page.heading("Is any solution this cheap?")
    page.say(
        "The search asks that of one limit after another, from the relaxation's total rounded up. "
        "A button whose reduced cost alone would pass the limit stays at 0, which keeps each "
        "question small. It ends when the best solution meets the bound."
    )
    rows = [
        (limit, listed(names(movable), 6, " ") or "none", "none" if best is None else best, bound)
        for limit, movable, best, bound in trace.rounds
    ]
    page.table(("limit", "may leave 0", "best so far", "bound"), rows, left=" <", most=_ROWS)


def _basis(page: Page, trace: Trace, presses: Presses) -> None:
    """Show the lattice of the first round whose limit the best presses meet."""
    limit = next((each.limit for each in trace.rounds if each.limit >= sum(presses)), sum(presses))
    lattices = trace.lattices(limit)
    assert lattices  # the presses are one of its points
    found, reduced = lattices
    page.heading(f"The lattice for a limit of {number(limit)}")
    page.say(
        "If negative presses are allowed, the whole solutions are one point plus any whole "
        "multiples of a few steps, each of which leaves every counter as it is. That is a lattice. "
        "Asking that each equation come out whole gives this basis for it:"
    )
    head = ("", *names(range(len(presses))), "total")

    def table(origin: Sequence[int], basis: Sequence[Sequence[int]]) -> None:
        labelled = [("point", origin), *((f"step {at}", each) for at, each in enumerate(basis, 1))]
        page.table(head, [(label, *each, sum(each)) for label, each in labelled], most=_ROWS)

    table(*found)
    page.say(
        "Other steps span the same lattice. LLL reduction picks those that are short beside the "
        "region in which no x is negative and the total is within the limit, and moves the point "
        "to its middle. Then only a few multiples of each step can stay inside:"
    )
    table(*reduced)
    offsets = [x - at for x, at in zip(presses, reduced.origin, strict=True)]
    solved = rref([list(row) for row in zip(*reduced.basis, offsets, strict=True)]).matrix
    terms = [
        f"{'-' if row[-1] < 0 else '+'} {number(abs(row[-1]))} * step {at}"
        for at, row in enumerate(solved[: len(reduced.basis)], 1)
        if row[-1]
    ]
    where = f"point {' '.join(terms)}" if terms else "the point itself"
    page.say(f"Branch and bound tries those multiples. The best presses are at {where}.")


def _state(counters: Sequence[int]) -> str:
    text = ",".join(number(each, 12) for each in counters[:_STATE_WIDTH])
    if len(text) > _STATE_WIDTH:
        text = text[:_STATE_WIDTH].rpartition(",")[0] + ",..."
    return f"{{{text}}}"


def _chosen(choice: int) -> str:
    pressed = names(at for at in range(choice.bit_length()) if choice >> at & 1)
    return listed(pressed, 7 if len(pressed) <= 7 else 4, " ") or "nothing"


WALKS: dict[str, Callable[[Page, Machine, Budget], Presses | None]] = {
    "dp": _dp,
    "halving": _halving,
    "lattice": _lattice,
}
