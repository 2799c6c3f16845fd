"""Choose the route for a game, and word the answer."""

from collections.abc import Iterator, Sequence
from itertools import islice

from unriddle._core.answer import PartsAnswer, Verdict
from unriddle._core.decoding import Source
from unriddle._core.errors import InputError, LimitError
from unriddle._core.limits import Limits
from unriddle.puzzles.memory._parse import parse
from unriddle.puzzles.memory._plain import game

PART_TURNS = {1: 2_020, 2: 30_000_000}


class MemoryAnswer(PartsAnswer):
    puzzle = "memory"
    _counts = ("the number said on turn 2,020", "the number said on turn 30,000,000")
    _keys = (*PartsAnswer._keys, "turns")

    def __init__(self, turns: dict[int, int | None]) -> None:
        self.turns = turns

    def __str__(self) -> str:
        said = {turn: "unknown" if each is None else each for turn, each in self.turns.items()}
        return super().__str__() or "\n".join(f"Turn {turn}: {said[turn]}" for turn in said)


def solve(
    text: Source, limits: Limits, part: int | None = None, turns: Sequence[int] = ()
) -> MemoryAnswer:
    if part and turns:
        raise InputError("--turn takes the place of the two parts, so leave out --part")
    starts = parse(text)
    parts = {} if turns else {f"part{n}": PART_TURNS[n] for n in ([part] if part else PART_TURNS)}
    answer = MemoryAnswer(dict.fromkeys(turns or parts.values()))
    try:
        answer.turns.update(_numbers_said(starts, sorted(answer.turns), limits))
    except LimitError as error:
        stopped = [name for name, turn in parts.items() if answer.turns[turn] is None]
        answer._verdicts = dict.fromkeys(stopped, Verdict("unknown", str(error)))
        error.partial = answer
        raise
    finally:
        for name, turn in parts.items():
            setattr(answer, name, answer.turns[turn])
    return answer


def _numbers_said(starts: list[int], turns: list[int], limits: Limits) -> Iterator[tuple[int, int]]:
    numbers, reached = game(starts), 0
    for turn in turns:
        yield turn, next(islice(numbers, turn - reached - 1, None))
        reached = turn
