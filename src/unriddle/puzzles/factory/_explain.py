"""A machine's solution, from its matrix to the check of its presses."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from math import ceil, floor, gcd, lcm, prod

from unriddle._base.errors import LimitError, MissingExtraError, printable
from unriddle._base.limits import Budget
from unriddle._show.comparing import compare
from unriddle._show.pages import Page, counted, listed, number
from unriddle.engines.linear import Infeasible
from unriddle.puzzles._request import Request
from unriddle.puzzles.factory._answer import FactoryAnswer
from unriddle.puzzles.factory._explain_methods import WALKS
from unriddle.puzzles.factory._methods import METHODS, fewest_presses
from unriddle.puzzles.factory._parse import Machine, format_button, format_machine, parse
from unriddle.puzzles.factory._records import MachineAnswer
from unriddle.puzzles.factory._working import (
    Algebra,
    Formula,
    asked_for,
    best_example,
    names,
    press_count,
)

_TERMS = 6  # free variables that are written out
_ROUNDED = 3  # free variables whose every rounding is tried
_VALUES = 60  # buttons whose presses are listed
_QUICK_STATES = 10**6
_ADDENDS = 13  # as many as a real machine has buttons


def explain(page: Page, request: Request[FactoryAnswer]) -> Machine:
    # A method with a walk of its own runs on this machine alone, since it may be very slow.
    method = request.options.pop("method") if request.options.get("method") in WALKS else None
    machine, answer = _choose(page, request, method)
    page.title(f"Factory, line {machine.line}")
    page.display(printable(format_machine(machine).strip(), 400))
    algebra = Algebra(machine, request.search_budget())
    _matrix(page, algebra)
    _lights(page, algebra, answer)
    if method:
        _walk(page, request, method, algebra, answer)
        return machine
    try:
        _eliminate(page, algebra, answer)
    except LimitError as error:  # the solver may have an answer all the same
        page.say(f"The algebra {error}.")
        request.stop, worked = request.stop or error, None
    else:
        worked = algebra
    if answer.presses is not None:
        _presses(page, algebra, answer.presses)
        page.say(_conclusion(worked, answer))
    elif answer.status["part2"] == "impossible":
        page.heading("Part 2 has no solution")
        evidence = _obstacle(worked) if worked else ""
        page.say(f"The solver proves that there is {answer.reason['part2']}. {evidence}")
    else:
        page.say(f"Part 2 is unknown: {answer.reason['part2']}.")
    return machine


def explain_and_compare(page: Page, request: Request[FactoryAnswer]) -> None:
    machine = explain(page, request)
    libraries = ("flint", "scipy.optimize")
    compare(page, list(METHODS), partial(_trial, machine), request.search_budget(), libraries)


def _trial(machine: Machine, method: str, budget: Budget) -> tuple[str, str]:
    budget = budget.open_ended()
    try:
        outcome = fewest_presses(machine, method, budget)
        result = press_count(sum(outcome.presses)) + ("" if outcome.proved else ", unproved")
    except Infeasible:
        result = "no solution"
    except LimitError as error:
        result = "out of memory" if error.option == "memory_limit" else "out of time"
    except MissingExtraError:
        result = "needs the extra 'scipy'"
    return result, f"{METHODS[method].unit}: {budget.work:,}"


def _walk(
    page: Page,
    request: Request[FactoryAnswer],
    method: str,
    algebra: Algebra,
    answer: MachineAnswer,
) -> None:
    try:
        presses = WALKS[method](page, algebra.machine, request.search_budget())
    except LimitError as error:
        request.stop = request.stop or error
        page.say(f"The method {method} {error}.")
        if answer.status["part2"] == "solved":
            page.say(
                f"The default method proves that part 2 takes {press_count(answer.part2 or 0)}."
            )
        return
    if presses is None:
        page.heading("Part 2 has no solution")
        known = answer.status["part2"] == "impossible"
        page.say(f"There is {answer.reason['part2']}." if known else "No way is left to try.")
    else:
        _presses(page, algebra, presses)
        page.say(f"Part 2 takes {press_count(sum(presses))}, and no fewer will do.")


def _choose(
    page: Page, request: Request[FactoryAnswer], method: str | None
) -> tuple[Machine, MachineAnswer]:
    machines = parse(request.text)
    if request.item:
        return asked_for(request, machines)
    totals = request.solve(request.search_budget())
    if len(machines) > 1:
        page.title(f"Factory: {counted(len(machines), 'machine')}")
        page.display(str(totals))
        page.say("Each part is a sum over the machines. One follows; --item LINE picks another.")
    if method == "dp":
        return min(zip(machines, totals.machines, strict=False), key=_table_size)
    return best_example(request, machines, totals.machines)


def _table_size(pair: tuple[Machine, MachineAnswer]) -> tuple[bool, int]:
    """Rank machines by the most states that they can have, but favour one with a real choice."""
    machine, _ = pair
    states = prod(target + 1 for target in machine.targets)
    return not (len(machine.buttons) > len(machine.targets) and 1 < states < _QUICK_STATES), states


def _matrix(page: Page, algebra: Algebra) -> None:
    machine = algebra.machine
    page.heading("The buttons as a matrix")
    page.say(
        "The order of the presses does not matter, only their number. Let x0 be the presses of "
        "the first button, x1 of the next, and so on. Each button is a column, with a 1 for each "
        "counter that it raises. So each row is an equation: the marked x add up to the target."
    )
    rows = [
        (at, *(entry or "." for entry in row), f"= {number(target)}")
        for at, (row, target) in enumerate(zip(algebra.rows, machine.targets, strict=True))
    ]
    page.table(("counter", *names(range(len(machine.buttons))), "target"), _padded(rows))


def _lights(page: Page, algebra: Algebra, answer: MachineAnswer) -> None:
    machine = algebra.machine
    page.heading("Part 1: the lights")
    if not machine.lights:
        page.say("This machine has no lights, so it has only part 2.")
        return
    rule = (
        "A second press undoes the first, so a button is pressed once or not at all, and a light "
        "is on if it was toggled an odd number of times. So the same matrix serves, with a new "
        "aim: each row's sum must be odd for a # and even for a dot."
    )
    if answer.toggles is None:
        verdict = "has no solution" if answer.status["part1"] == "impossible" else "is unknown"
        page.say(f"{rule} Part 1 {verdict}: {answer.reason['part1']}.")
        return
    pressed = [button for button, count in enumerate(answer.toggles) if count]
    if not pressed:
        page.say("Every light is to be off, as it is at the start, so part 1 takes 0 presses.")
        return
    best = "shortest way" if answer.status["part1"] == "solved" else "shortest way found"
    page.say(f"{rule} The {best} takes {press_count(len(pressed))}:")
    rows: list[Sequence[object]] = [
        (
            f"x{button} {printable(format_button(machine.buttons[button]), 30)}",
            *(row[button] or "." for row in algebra.rows),
        )
        for button in pressed
    ]
    toggled = [sum(row[button] for button in pressed) for row in algebra.rows]
    rows += [("times toggled", *toggled), ("lights", *(".#"[count % 2] for count in toggled))]
    page.table(("light", *range(len(toggled))), rows)


def _eliminate(page: Page, algebra: Algebra, answer: MachineAnswer) -> None:
    _echelon(page, algebra)
    if not algebra.contradictory:
        _formulas(page, algebra)
        if algebra.free and algebra.relaxation:
            _bounds(page, algebra)
            _relaxation(page, algebra, answer)


def _echelon(page: Page, algebra: Algebra) -> None:
    buttons = range(len(algebra.machine.buttons))
    page.heading("Part 2: the echelon form")
    page.say(
        "Swapping equations, scaling one, or adding a multiple of one to another keeps the "
        "solutions. Gauss-Jordan elimination does so from left to right, to leave as many x as it "
        "can in just one equation each. Those are the pivots, shown as [1]. The other x are free."
    )
    echelon = algebra.echelon
    rows = [
        (
            *("[1]" if at == pivot else row[at] or "." for at in buttons),
            f"= {number(row[-1])}",
        )
        for pivot, row in zip(echelon.pivots, echelon.matrix, strict=False)
    ]
    marks = ["free" if button in algebra.free else "pivot" for button in buttons]
    page.table((*names(buttons), ""), [*_padded(rows), (*marks, "")])
    if spare := len(echelon.matrix) - len(rows):
        page.say(f"{counted(spare, 'equation')} became 0 = 0, and so added nothing to the rest.")
    if algebra.contradictory and len(rows) > 1:
        page.say("The last row lost every x, and has been used to clear the other targets.")


def _formulas(page: Page, algebra: Algebra) -> None:
    if not algebra.free:
        page.say("No column is free, so the equations have just this one solution.")
        return
    page.heading("Each pivot in terms of the free variables")
    page.say(
        "Move each row's free variables to its right-hand side. Then a choice of "
        f"{listed(names(algebra.free))} fixes every other x, and so the total of all the x."
    )
    named = [(f"x{pivot}", formula) for pivot, formula in algebra.formulas.items()]
    rows = [
        (name, "=", formula.constant, *map(_term, formula.slopes[:_TERMS], algebra.free))
        for name, formula in (*named, ("total", algebra.total))
    ]
    page.table(None, rows)
    if len(algebra.free) > _TERMS:
        page.say(f"The terms of the other {len(algebra.free) - _TERMS} are left out.")


def _bounds(page: Page, algebra: Algebra) -> None:
    page.heading("Bounds on the free variables")
    page.say(
        "No button is pressed more often than the lowest target that it raises: that is its cap. "
        "Nor may any pivot above be negative. With fractions allowed, that leaves each free "
        "variable a least and a most value, and a search need only try the whole values between."
    )
    rows = []
    for button in algebra.free[:_TERMS]:
        low, high = algebra.span(button)
        whole = max(0, floor(high) - ceil(low) + 1)
        rows.append((f"x{button}", algebra.cap(button), low, high, whole))
    page.table(("free", "cap", "least", "most", "whole values"), rows)


def _relaxation(page: Page, algebra: Algebra, answer: MachineAnswer) -> None:
    best = algebra.relaxation
    assert best
    page.heading("The relaxation")
    page.say(
        "Relax the puzzle, so that presses may be fractions. That makes it a linear program, which "
        "is quick to solve. Whole presses are among its solutions, so they cannot beat its least "
        f"total. The simplex method finds that total, {number(best.cost)}, here:"
    )
    _values(page, best.x)
    if all(value.denominator == 1 for value in best.x):
        tied = answer.part2 == best.cost and tuple(map(int, best.x)) != answer.presses
        page.say(
            "These happen to be whole numbers, so nothing can beat them."
            + " Other presses tie with them, and the solver chose those below." * tied
        )
    else:
        page.say(f"So whole presses need at least {number(ceil(best.cost))}.")
        _rounding(page, algebra, best.x, answer.presses)


def _rounding(
    page: Page, algebra: Algebra, relaxed: Sequence[Fraction], presses: Sequence[int] | None
) -> None:
    """Try the whole free values round the relaxation's, and then the solver's."""
    page.heading("From fractions to whole presses")
    rule = (
        "Whole free values are a solution only if they make every pivot whole and not negative. "
        "Rounding the relaxation's may fail, or miss the best, so it takes a search."
    )
    if len(algebra.free) > _ROUNDED:
        page.say(rule)
        return
    near = product(*(sorted({floor(relaxed[at]), ceil(relaxed[at])}) for at in algebra.free))
    tries = dict.fromkeys(near, "rounded")
    if presses:
        tries[tuple(presses[at] for at in algebra.free)] = "the solver's"
    rows = []
    for values, source in tries.items():
        pivots = ((pivot, formula.at(values)) for pivot, formula in algebra.formulas.items())
        faults = (f"no: x{at} = {number(x, 9)}" for at, x in pivots if x < 0 or x.denominator > 1)
        cells = (number(value, 12) for value in values)
        rows.append((source, *cells, number(algebra.total.at(values), 12), next(faults, "yes")))
    page.say(rule)
    head = ("", *names(algebra.free), "total", "a solution?")
    page.table(head, rows, left="<" + " " * (len(head) - 2) + "<")


def _presses(page: Page, algebra: Algebra, presses: Sequence[int]) -> None:
    page.heading("The presses, and their check")
    _values(page, presses)
    rows = []
    for at, (row, target) in enumerate(zip(algebra.rows, algebra.machine.targets, strict=True)):
        addends = [count for count, acts in zip(presses, row, strict=True) if acts and count]
        fitting = min(_ADDENDS, 60 // (len(number(max(addends, default=0))) + 3))
        reached = f"= {number(sum(addends))}"
        verdict = "ok" if sum(addends) == target else f"not {number(target)}"
        rows.append((f"counter {at}:", listed(addends or [0], fitting, " + "), reached, verdict))
    page.table(None, rows, left="<<<<")


def _conclusion(algebra: Algebra | None, answer: MachineAnswer) -> str:
    total = answer.part2 or 0
    why = "The search has ruled out every smaller total."
    if algebra and not algebra.free:
        why = "That is the only solution."
    elif algebra and algebra.relaxation and total == ceil(algebra.relaxation.cost):
        why = "That meets the relaxation's bound, so no fewer will do."
    elif answer.status["part2"] != "solved":
        return f"{press_count(total)} will do, but this is unproved: {answer.reason['part2']}."
    return f"Part 2 takes {press_count(total)}. {why}"


def _values(page: Page, values: Sequence[int | Fraction]) -> None:
    """Show every button's presses: in a table if that fits, or else as a list."""
    heads, cells = [*names(range(len(values))), "total"], [*map(number, (*values, sum(values)))]
    if sum(max(len(name), len(cell)) + 2 for name, cell in zip(heads, cells, strict=True)) < 90:
        page.table(heads, [cells])
    else:
        *pairs, total = map("{}={}".format, heads, cells)
        page.display(f"{listed(pairs, _VALUES)}; {total}")


def _obstacle(algebra: Algebra) -> str:
    """Return the plainest evidence that a machine has no solution."""
    if algebra.contradictory:
        return "The last row says 0 = 1."
    for pivot, formula in algebra.formulas.items():
        if _never_whole(formula):
            if not any(formula.slopes):
                return f"Here x{pivot} must be {number(formula.constant)}."
            return f"With whole numbers for the free variables, x{pivot} is always a fraction."
    for pivot, formula in algebra.formulas.items():
        if formula.constant < 0 and all(slope <= 0 for slope in formula.slopes):
            return f"Here x{pivot} is at most {number(formula.constant)}."
    if algebra.relaxation is None:
        return "Even with fractions allowed, the simplex method cannot keep every x at 0 or more."
    return "Within the bounds, no whole free values make every pivot whole and not negative."


def _never_whole(formula: Formula) -> bool:
    scale = lcm(formula.constant.denominator, *(slope.denominator for slope in formula.slopes))
    step = gcd(scale, *(int(slope * scale) for slope in formula.slopes))
    return formula.constant * scale % step != 0


def _term(slope: Fraction, button: int) -> str:
    factor = "" if abs(slope) == 1 else f"{number(abs(slope))} "
    return f"{'-' if slope < 0 else '+'} {factor}x{button}" if slope else ""


def _padded(rows: Sequence[tuple[object, ...]]) -> list[tuple[object, ...]]:
    """Return equations with their right-hand sides padded, so that the equals signs line up."""
    width = max((len(str(row[-1])) for row in rows), default=0)
    return [(*row[:-1], "=" + str(row[-1])[1:].rjust(width - 1)) for row in rows]
