"""Judge another program's output. Any shortest sequence is right."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from unriddle._core.decoding import Source, plain_text
from unriddle._core.errors import InputError, LimitError, printable
from unriddle._core.limits import MAX_DIGITS, Limits
from unriddle._core.options import TIME_LIMIT
from unriddle._core.reading import Line
from unriddle.puzzles.marbles._parse import parse
from unriddle.puzzles.marbles._plain import Baskets, is_equal, why_impossible
from unriddle.puzzles.marbles._search import Attempt, settle
from unriddle.puzzles.marbles._solve import END_OF_CASE

_NUMBER = rf"-?[0-9]{{1,{MAX_DIGITS + 2}}}"  # a basket may come to hold nearly all the marbles


class _Fault(Exception):
    """What is wrong with the output."""


class _Claim(NamedTuple):
    """A legal sequence, which has yet to be shown shortest."""

    place: str
    start: Baskets
    moves: int


def judge(
    input_text: Source, output_text: Source, *, time_limit: float | None = None
) -> str | None:
    r"""Return the first fault in a program's output for an input, or None if it is right.

    Spacing and blank lines are not judged. Raises InputError if the input itself is bad, and
    LimitError if no fault is found but a sequence cannot be proved shortest within the limits.

    >>> judge("1 2 3", "1 2 3\n2 2 2\n============\n") is None
    True
    >>> judge("1 2 3", "1 2 3\n============\n")
    'case 1 (input line 1): output line 2: no moves are given, but the baskets can be made equal'
    """
    limits = Limits(None if time_limit is None else TIME_LIMIT.check(time_limit))
    starts = list(parse(input_text))
    claims: list[_Claim] = []
    later_fault = None
    try:
        for claim in _claims(starts, output_text):
            claims.append(claim)
    except _Fault as fault:
        later_fault = str(fault)
    attempts = {claim.start: Attempt(claim.start) for claim in claims}
    doubted = {each.start: None for each in claims if each.moves > attempts[each.start].bound}
    settle([attempts[start] for start in doubted], limits)
    undecided = None
    for place, start, moves in claims:
        attempt = attempts[start]
        if moves > len(attempt.path) - 1 >= 0:
            return f"{place}: {_moves(moves)}, but {len(attempt.path) - 1} will do"
        if moves > attempt.bound and (stop := attempt.stopped_by):
            doubt = f"{_moves(moves)}, all legal, and at least {attempt.bound} are needed"
            undecided = undecided or LimitError(f"{place}: {doubt}; {stop}", option=stop.option)
    if undecided and not later_fault:
        raise undecided
    return later_fault


def _moves(count: int) -> str:
    return f"the sequence has {count} move{'s' * (count != 1)}"


def _claims(starts: list[tuple[int, Baskets]], output: Source) -> Iterator[_Claim]:
    """Yield the sequences that end equal, until one is wrong in a way that needs no search."""
    try:
        texts = enumerate(map(str.strip, plain_text(output).split("\n")), 1)
    except InputError as error:
        raise _Fault(f"the output cannot be read: {error}") from None
    lines = (Line(number, text) for number, text in texts if text)
    for index, (number, start) in enumerate(starts, 1):
        place = f"case {index} (input line {number})"
        try:
            moves = _count_moves(start, lines)
        except _Fault as fault:
            raise _Fault(f"{place}: {fault}") from None
        if moves:
            yield _Claim(place, start, moves)
    for line in lines:
        raise _Fault(f"output line {line.number}: '{printable(line.text)}' follows the last case")


def _count_moves(start: Baskets, lines: Iterator[Line]) -> int:
    """Read one case's sequence, through its closing line."""
    first = next(lines, None)
    if first is None:
        raise _Fault("the output ends before this case")
    if _state(first) != start:
        raise _fault(first, f"expected the start, {_shown(start)}, not '{printable(first.text)}'")
    state, moves = start, 0
    for line in lines:
        if line.text == END_OF_CASE:
            if moves and not is_equal(state):
                raise _fault(line, f"the sequence ends at {_shown(state)}, which is not equal")
            if not is_equal(state) and not why_impossible(start):
                raise _fault(line, "no moves are given, but the baskets can be made equal")
            return moves
        after = _state(line)
        if after is None or len(after) != len(start):
            expected = f"{len(start)} numbers or a line of twelve '='"
            raise _fault(line, f"expected {expected}, not '{printable(line.text)}'")
        if why := _why_illegal(state, after):
            raise _fault(line, f"{_shown(state)} to {_shown(after)} is not a legal move: {why}")
        if not moves and (why := why_impossible(start)):
            raise _fault(line, f"the case is impossible, so only its start is due: {why}")
        state, moves = after, moves + 1
    raise _Fault("the output ends without the line of twelve '=' that closes this case")


def _state(line: Line) -> Baskets | None:
    words = line.text.split()
    return tuple(map(int, words)) if all(re.fullmatch(_NUMBER, word) for word in words) else None


def _why_illegal(before: Baskets, after: Baskets) -> str | None:
    changed = [(old, new) for old, new in zip(before, after, strict=True) if old != new]
    if min(after) < 0:
        return "a basket gives more than it has"
    if sum(after) != sum(before):
        return "the total changes"
    if len(changed) != 2:
        return f"{len(changed) or 'no'} baskets change"
    if not any(new == 2 * old for old, new in changed):
        return "no basket is doubled"
    return None


def _fault(line: Line, problem: str) -> _Fault:
    return _Fault(f"output line {line.number}: {problem}")


def _shown(baskets: Baskets) -> str:
    return printable(" ".join(map(str, baskets)))
