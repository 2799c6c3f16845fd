"""Choose the route for a game, and word the answer."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, count, islice
from typing import TYPE_CHECKING

from unriddle._base.answer import PartsAnswer, parts_asked
from unriddle._base.errors import LimitError, OptionError, OptionLimitError
from unriddle._base.feedback import option
from unriddle._base.limits import Budget, in_units
from unriddle._input.numbers import NUMBER_BYTES
from unriddle._input.text import Text
from unriddle._native import kernels
from unriddle.puzzles.memory._parse import parse
from unriddle.puzzles.memory._plain import game
from unriddle.puzzles.memory._refreshing import Refreshing

PART_TURNS = {"part1": 2_020, "part2": 30_000_000}
MAX_TURN = 2**32 - 1  # the kernel keeps turns in 32 bits

if TYPE_CHECKING:
    from unriddle.puzzles.memory import _kernel
else:
    _kernel = kernels.load("unriddle.puzzles.memory._kernel")

_SLICE = 2**20  # turns between looks at the clock
_STARTS_SLICE = 2**17
_ENTRY_BYTES = 140  # in a dict, at its largest as it grows
_INSTANT = 10_000  # turns that are answered even when a later one is refused
# Measured: the kernel's tables take 1.19 bytes a turn and its links 0.3; a dict takes about 14.
_BYTES_PER_100_TURNS = 155 if _kernel else 1_600

Advance = Callable[[int, int], int]  # from one turn to a later one, giving the number said there


class MemoryAnswer(PartsAnswer):
    puzzle = "memory"
    _counts = ("the number said on turn 2,020", "the number said on turn 30,000,000")
    _keys = (*PartsAnswer._keys, "turns")

    def __init__(self, turns: dict[int, int | None]) -> None:
        self.turns = turns

    def __str__(self) -> str:
        said = {turn: "unknown" if each is None else each for turn, each in self.turns.items()}
        return super().__str__() or "\n".join(f"Turn {turn}: {said[turn]}" for turn in said)

    def __repr__(self) -> str:
        return f"<memory answer: turns={self.turns}>"


def solve(
    text: Text, budget: Budget, part: int | None = None, turns: Sequence[int] = ()
) -> MemoryAnswer:
    if part and turns:
        raise OptionError(
            f"{option('turns')} takes the place of the two parts, so leave out {option('part')}"
        )
    parts = {} if turns else {PART_TURNS[name]: name for name in parts_asked(part)}
    answer = MemoryAnswer(dict.fromkeys(turns or parts))
    try:
        starts = parse(text)
        budget.keep(len(starts) * NUMBER_BYTES, "the starting numbers")
        for turn, number in _numbers_said(starts, sorted(answer.turns), budget):
            answer.turns[turn] = number
            if parts:
                setattr(answer, parts[turn], number)
    except LimitError as error:
        error.partial = answer
        if parts:
            answer._stopped_by(error, part)
        raise
    return answer


def _numbers_said(starts: list[int], turns: list[int], budget: Budget) -> Iterator[tuple[int, int]]:
    """Yield each of the rising `turns` with its number, in one pass."""
    last = max(turns, default=0)
    if last > _INSTANT:
        needed = last * _BYTES_PER_100_TURNS // 100
        try:
            if last > MAX_TURN:  # first, since no memory limit would let it through
                raise OptionLimitError(
                    f"{option('turns')} {last:,} is over the limit of {MAX_TURN:,} turns, "
                    f"which no option raises; it would also need {in_units(needed)} of memory"
                )
            budget.require_memory(needed, f"turn {last:,}")
        except LimitError:
            yield from _numbers_said(starts, [turn for turn in turns if turn <= _INSTANT], budget)
            raise
    if last <= len(starts):
        yield from ((turn, starts[turn - 1]) for turn in turns)
        return
    advance = _on_kernel(starts, last, budget) if _kernel else _plainly(starts, budget)
    reached = len(starts)
    for turn in turns:
        if turn <= len(starts):
            yield turn, starts[turn - 1]
            continue
        while turn - reached > _SLICE:
            advance(reached, reached + _SLICE)
            reached += _SLICE
            budget.tick("playing", reached, last, "turns")
        yield turn, advance(reached, turn)
        reached = turn


def _plainly(starts: list[int], budget: Budget) -> Advance:
    numbers = game(chain.from_iterable(each for _, each in _in_slices(starts, budget)))
    numbers = islice(numbers, len(starts), None)
    return lambda turn, until: next(islice(numbers, until - turn - 1, None))


def _in_slices(starts: list[int], budget: Budget) -> Iterator[tuple[int, list[int]]]:
    """Yield the starting numbers a slice at a time, each with its first turn."""
    for done in range(0, len(starts), _STARTS_SLICE):
        if done:
            budget.tick("starting", done, len(starts), "numbers")
        yield done + 1, starts[done : done + _STARTS_SLICE]


def _on_kernel(starts: list[int], last: int, budget: Budget) -> Advance:
    state = _kernel.Game(last)
    last_said: dict[int, int] = {}
    for first_turn, numbers in _in_slices(starts[:-1], budget):
        last_said.update(zip(numbers, count(first_turn)))
        if first_turn > 1:
            tables = last * _BYTES_PER_100_TURNS // 100
            budget.require_memory(tables + len(last_said) * _ENTRY_BYTES, "the starting numbers")
    at, number = len(starts) + 1, len(starts) - last_said.get(starts[-1], len(starts))
    last_said[starts[-1]] = len(starts)
    for done, (start, turn) in enumerate(last_said.items(), 1):
        if start < last:  # no gap between turns is as large, so the others never recur
            state.remember(start, turn)
        if not done % _STARTS_SLICE:
            budget.check()

    play = Refreshing(state.play).play

    def advance(_: int, until: int) -> int:
        nonlocal at, number
        at, number = until, play(number, at, until)
        return number

    return advance
