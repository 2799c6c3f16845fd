"""Judge another program's output. Any shortest sequence is right."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from unriddle._base import feedback
from unriddle._base.errors import InputError, LimitError, printable
from unriddle._base.limits import MAX_DIGITS, Budget
from unriddle._base.options import MEMORY_LIMIT, TIME_LIMIT, check_options
from unriddle._input.reading import Line
from unriddle._input.text import Source, as_text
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
    moves: int
    best: Attempt

    @property
    def shortest(self) -> bool:
        return self.moves == self.best.bound

    @property
    def too_long(self) -> bool:
        return self.moves > self.best.moves


def judge(
    input_text: Source,
    output_text: Source,
    *,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
) -> str | None:
    r"""Return the first fault in a program's output for an input, or None if it is right.

    Spacing and blank lines are not judged. Raises InputError if the input itself is bad, and
    LimitError if no fault is found but a sequence cannot be proved shortest within the limits,
    which are those of `unriddle.solve`.

    >>> judge("1 2 3", "1 2 3\n2 2 2\n============\n") is None
    True
    >>> judge("1 2 3", "1 2 3\n============\n")
    'case 1 (input line 1): output line 2: no moves are given, but the baskets can be made equal'
    """
    given = {"time_limit": time_limit, "memory_limit": memory_limit}
    budget = Budget(**check_options("judge", (TIME_LIMIT, MEMORY_LIMIT), given)).open_ended()
    starts = list(parse(input_text))
    attempts: dict[Baskets, Attempt] = {}
    claims: list[_Claim] = []
    fault = None
    try:
        for place, path in _sequences(starts, output_text):
            attempt = attempts[path[0]] = attempts.get(path[0]) or Attempt(path[0])
            attempt.path = min(attempt.path, path, key=len)
            claims.append(_Claim(place, len(path) - 1, attempt))
    except _Fault as found:
        fault = str(found)

    def first_doubt_is_a_fault() -> bool:
        return next((claim.too_long for claim in claims if not claim.shortest), False)

    settle(attempts.values(), budget, until=first_doubt_is_a_fault)
    doubts = [claim for claim in claims if not claim.shortest]
    if wrong := next((claim for claim in doubts if claim.too_long), None):
        return f"{wrong.place}: {wrong.moves} moves are not the fewest; {wrong.best.moves} will do"
    if doubts and not fault:
        place, moves, best = doubts[0]
        assert best.stopped_by
        raise LimitError(
            f"{place}: unproved: its {moves} moves are legal, and at least {best.bound} are needed"
            f"\n{best.stopped_by}",
            option=best.stopped_by.option,
        )
    return fault


def _sequences(
    starts: list[tuple[int, Baskets]], output: Source
) -> Iterator[tuple[str, list[Baskets]]]:
    """Yield the sequences that end equal, until one is wrong in a way that needs no search."""
    try:
        texts = enumerate(map(str.strip, as_text(output).plain().split("\n")), 1)
    except InputError as error:
        raise _Fault(f"the output cannot be read: {error}") from None
    lines = (Line(number, text) for number, text in texts if text)
    for index, (number, start) in enumerate(starts, 1):
        feedback.progress("judging", index, len(starts), "cases")
        place = f"case {index} (input line {number})"
        try:
            path = _read_path(start, lines)
        except _Fault as fault:
            raise _Fault(f"{place}: {fault}") from None
        if len(path) > 1:
            yield place, path
    for line in lines:
        raise _Fault(f"output line {line.number}: '{printable(line.text)}' follows the last case")


def _read_path(start: Baskets, lines: Iterator[Line]) -> list[Baskets]:
    """Read one case's sequence, through its closing line."""
    first = next(lines, None)
    if first is None:
        raise _Fault("the output ends before this case")
    if _state(first) != start:
        raise _fault(first, f"expected the start, {_shown(start)}, not '{printable(first.text)}'")
    path = [start]
    for line in lines:
        state, moved = path[-1], len(path) > 1
        if line.text == END_OF_CASE:
            if moved and not is_equal(state):
                raise _fault(line, f"the sequence ends at {_shown(state)}, which is not equal")
            if not is_equal(state) and not why_impossible(start):
                raise _fault(line, "no moves are given, but the baskets can be made equal")
            return path
        after = _state(line)
        if after is None or len(after) != len(start):
            expected = f"{len(start)} numbers or a line of twelve '='"
            raise _fault(line, f"expected {expected}, not '{printable(line.text)}'")
        if why := _why_illegal(state, after):
            raise _fault(line, f"{_shown(state)} to {_shown(after)} is not a legal move: {why}")
        if not moved and (why := why_impossible(start)):
            raise _fault(line, f"the case is impossible, so only its start is due: {why}")
        path.append(after)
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
