"""A case's moves in words, or the arithmetic that rules them out."""

from functools import partial
from itertools import pairwise
from math import gcd

from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget
from unriddle._input.text import Text
from unriddle._show.comparing import compare
from unriddle._show.pages import Page, counted, listed, number
from unriddle.puzzles._request import Request
from unriddle.puzzles.marbles._plain import Baskets, gcd_doublings
from unriddle.puzzles.marbles._solve import Case, MarblesAnswer, solve
from unriddle.puzzles.marbles._working import abridged, asked_for, best_example, outcome

_CASES_LISTED = 12
_DIGITS = 18  # of a count in the table of moves
_WORDY_DIGITS = 9  # of counts that leave room for whole sentences
_SEARCHES = {
    "astar": (
        "A* search tries first the states whose moves so far, plus a lower bound on the moves "
        "left, are least."
    ),
    "bfs": "Breadth-first search tries all states one move away, then two, and so on.",
}


def explain(page: Page, request: Request[MarblesAnswer]) -> Case:
    case = asked_for(request) if request.item else _overview(page, request)
    page.title(f"Marbles, line {case.line}: {abridged(case.start)}")
    page.say(
        "A move doubles one basket, with marbles taken from another. The aim is to make the "
        "baskets equal in the fewest moves."
    )
    if case.moves == 0:
        page.say("They are equal already, so it takes 0 moves.")
        return case
    _arithmetic(page, case)
    if case.moves is None:
        page.say(f"So it is impossible: {_reason(case)}.")
    else:
        _moves(page, case)
        _search(page, case, request.options.get("method", "astar"))
    return case


def explain_and_compare(page: Page, request: Request[MarblesAnswer]) -> None:
    case = explain(page, request)
    trial = partial(_trial, case.start)
    compare(page, list(_SEARCHES), trial, request.search_budget(), ["unriddle.engines.search"])


def _trial(start: Baskets, method: str, budget: Budget) -> tuple[str, str]:
    try:
        answer = solve(Text(" ".join(map(str, start))), budget, method=method)
    except LimitError as error:
        if error.partial is None:
            raise
        answer = error.partial
    return outcome(answer.cases[0]), f"states: {answer.cases[0].expanded:,}"


def _reason(case: Case) -> str:
    """Return the solver's reason, with any very long number in it cut."""
    words = (case.reason or "").split()
    return " ".join(word if len(word) < 30 else word[:12] + "..." + word[-6:] for word in words)


def _overview(page: Page, request: Request[MarblesAnswer]) -> Case:
    cases = request.solve(request.search_budget()).cases
    if len(cases) > 1:
        possible = sum(case.status != "impossible" for case in cases)
        page.title(f"Marbles: {counted(len(cases), 'case')}, {possible:,} possible")
        rows = [(case.line, abridged(case.start), outcome(case)) for case in cases]
        page.table(("line", "start", "answer"), rows, left=" <<", most=_CASES_LISTED)
        page.say("One case follows; --item LINE picks another.")
    return best_example(cases)


def _arithmetic(page: Page, case: Case) -> None:
    start = case.start
    page.heading("Can it be done?")
    share, spare = divmod(sum(start), len(start))
    sharing = (
        f"Moves keep the total, {number(sum(start))}. Among {len(start)} baskets that is "
        f"{number(share)} each"
    )
    if spare:
        page.say(f"{sharing}, with {spare} left over.")
    elif 0 in start:
        page.say(f"{sharing}. But one basket is empty, and twice 0 is 0.")
    else:
        unit, doublings = gcd(*start), gcd_doublings(start)
        reached = f"{number(unit)} * 2^{doublings}"
        page.say(
            f"{sharing}. A move turns two counts a and b into 2a and b - a, which either keeps the "
            "greatest common divisor (gcd) of the baskets or doubles it. Equal baskets have their "
            f"share as their gcd. Here the gcd starts at {number(unit)}, and "
            + (
                f"doubling takes it from {number(unit << doublings)} to "
                f"{number(unit << doublings + 1)}, past the share."
                if case.moves is None
                else f"the share is {reached}. So it takes at least {counted(doublings, 'move')}."
            )
        )


def _moves(page: Page, case: Case) -> None:
    page.heading("The moves")
    width = max(len(number(count, _DIGITS)) for state in case.path for count in state)
    shown = max(3, 36 // (width + 1))
    brief = width > _WORDY_DIGITS
    words = ["start", *(_in_words(*move, brief) for move in pairwise(case.path))]
    rows = [
        (
            move,
            words[move],
            " ".join(number(count, _DIGITS).rjust(width) for count in state[:shown]),
            _as_power(gcd(*state)),
        )
        for move, state in enumerate(case.path)
    ]
    baskets = "baskets" if shown >= len(case.start) else f"the first {shown} baskets"
    page.table(("move", "", baskets, "gcd"), rows, left=" <<")
    if any("~" in row[2] for row in rows):
        page.say("A count with ~ is rounded; `unriddle solve` prints every move in full.")


def _in_words(before: Baskets, after: Baskets, brief: bool) -> str:
    changes = [new - old for old, new in zip(before, after, strict=True)]
    moved = max(changes)
    giver, taker = changes.index(-moved) + 1, changes.index(moved) + 1
    if brief:
        return f"double {taker} from {giver}"
    return f"basket {giver} gives {moved} to basket {taker}"


def _as_power(divisor: int) -> str:
    if divisor > 10**6 and divisor.bit_count() == 1:
        return f"2^{divisor.bit_length() - 1}"
    return number(divisor, _WORDY_DIGITS)


def _search(page: Page, case: Case, method: str) -> None:
    page.heading("Why no fewer?")
    moves = counted(case.moves or 0, "move")
    if not case.expanded and case.status == "solved":
        page.say(f"{_arithmetic_proof(case.start, case.moves or 0)} So nothing beats {moves}.")
        page.say(
            "The solver found these moves by a rule: where it can, it moves marbles between "
            "unequal baskets that are odd multiples of the gcd, which makes both even. They meet "
            "the bound, so it searched 0 states. --method bfs shows what a search would take."
        )
        return
    searched = (
        f"{_SEARCHES[method]} States that differ only in the order of the baskets count as one. "
        f"It searched {counted(case.expanded, 'state')}"
    )
    if case.status == "solved":
        page.say(f"{searched}, and proved that nothing beats {moves}.")
    else:
        page.say(f"{searched}. {moves} will do, but that is unproved: {case.reason}.")


def _arithmetic_proof(start: Baskets, moves: int) -> str:
    """Word the simplest of `lower_bound`'s arguments that shows so many moves to be needed."""
    share, unit, doublings = sum(start) // len(start), gcd(*start), gcd_doublings(start)
    if moves == doublings:
        return (
            f"The gcd must double {counted(doublings, 'time')}, and a move doubles it once at most."
        )
    growth = [((share - 1) // count).bit_length() for count in start if count < share]
    if moves == sum(growth):
        return (
            "A basket grows only by doubling, and a move doubles just one. To reach "
            f"{number(share)}, those that start below it need {listed(growth, between=' + ')} "
            "doublings."
        )
    if moves == sum(count > share for count in start):
        return f"Each of the {moves:,} baskets above the share must give, and a move has one giver."
    odd = sum(count // unit % 2 for count in start)
    if moves == odd // 2 + doublings - 1:
        return (
            f"The gcd doubles only when no basket is an odd multiple of it. {odd:,} baskets are, "
            f"and a move makes at most two even, so the first doubling takes {odd // 2:,} moves. "
            f"The gcd must then double {counted(doublings - 1, 'more time')}, a move each."
        )
    if moves == doublings + 1:
        return (
            f"To finish in {counted(doublings, 'move')}, every move would have to double the gcd. "
            "Only the move between the two odd multiples of the gcd does that. Keep making it, "
            "and those two come to be equal, so that it would empty one for good."
        )
    return (
        "The two smallest baskets must both be built up to the share. Count the halvings that the "
        "binary gcd algorithm makes on them: a move adds one at most. The manual's page on "
        "marbles turns that into a bound, under 'The bound for two small baskets'."
    )
