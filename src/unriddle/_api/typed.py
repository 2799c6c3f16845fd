"""`solve` as a user's type checker sees it, with each puzzle's options and answer. Never run."""

# mypy: disable-error-code="overload-overlap"

from collections.abc import Iterable
from typing import Any, Literal, TypedDict, Unpack, overload

from unriddle._api.solve import solve as _solve
from unriddle._input.text import Source
from unriddle.puzzles.bricks._solve import BricksAnswer
from unriddle.puzzles.factory._answer import FactoryAnswer
from unriddle.puzzles.marbles._solve import Case, MarblesAnswer
from unriddle.puzzles.memory._solve import MemoryAnswer
from unriddle.puzzles.octopus._solve import OctopusAnswer

Number = int | str  # as text it may be "1e9"


class Options(TypedDict, total=False):
    part: Number | None
    time_limit: float | str | None
    memory_limit: Number | None


class MethodOptions(Options, total=False):
    method: str | None


class OctopusOptions(Options, total=False):
    steps: Number | None
    shape: Iterable[Number] | Number | None
    base: Number | None
    torus: bool | None
    neighbours: str | None


class MemoryOptions(Options, total=False):
    turns: Iterable[Number] | Number | None


class AnyOptions(MethodOptions, OctopusOptions, MemoryOptions):
    """For a puzzle that is known only at run time."""


class AnyAnswer(FactoryAnswer, OctopusAnswer, BricksAnswer, MemoryAnswer):
    """Has the attributes of every answer, for a puzzle that is known only at run time."""

    cases: list[Case]


class OptionIsForAnotherPuzzle:
    """Stands for the answer of a call that must fail, so that using it is a type error.

    The call itself cannot be refused: each literal is also a `str`, and fits the last signature.
    """


@overload
def solve(
    puzzle: Literal["factory", "2025-10"], text: Source, **options: Unpack[MethodOptions]
) -> FactoryAnswer: ...
@overload
def solve(
    puzzle: Literal["octopus", "2021-11"], text: Source, **options: Unpack[OctopusOptions]
) -> OctopusAnswer: ...
@overload
def solve(
    puzzle: Literal["marbles"], text: Source, **options: Unpack[MethodOptions]
) -> MarblesAnswer: ...
@overload
def solve(
    puzzle: Literal["bricks", "2023-22"], text: Source, **options: Unpack[Options]
) -> BricksAnswer: ...
@overload
def solve(
    puzzle: Literal["memory", "2020-15"], text: Source, **options: Unpack[MemoryOptions]
) -> MemoryAnswer: ...
# One each, or a variable that may hold either of two names would fit.
@overload
def solve(
    puzzle: Literal["factory", "2025-10"], text: Source, **options: Unpack[AnyOptions]
) -> OptionIsForAnotherPuzzle: ...
@overload
def solve(
    puzzle: Literal["octopus", "2021-11"], text: Source, **options: Unpack[AnyOptions]
) -> OptionIsForAnotherPuzzle: ...
@overload
def solve(
    puzzle: Literal["marbles"], text: Source, **options: Unpack[AnyOptions]
) -> OptionIsForAnotherPuzzle: ...
@overload
def solve(
    puzzle: Literal["bricks", "2023-22"], text: Source, **options: Unpack[AnyOptions]
) -> OptionIsForAnotherPuzzle: ...
@overload
def solve(
    puzzle: Literal["memory", "2020-15"], text: Source, **options: Unpack[AnyOptions]
) -> OptionIsForAnotherPuzzle: ...
@overload
def solve(puzzle: str | None, text: Source, **options: Unpack[AnyOptions]) -> AnyAnswer: ...
def solve(puzzle: str | None, text: Source, **options: Any) -> Any:
    """Solve a puzzle, given by name or day or as None, from the text of its input."""
    return _solve(puzzle, text, **options)
