"""Find a puzzle by its name, by its day, or by the look of its input."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

from unriddle._base import feedback
from unriddle._base.errors import InputError, LimitError, printable
from unriddle._base.imports import import_module
from unriddle._base.options import Option
from unriddle._input.decoding import Source, require_small_enough
from unriddle._input.reading import Line, records
from unriddle.puzzles import NAMES
from unriddle.puzzles._contract import Puzzle

PUZZLES: tuple[Puzzle, ...] = tuple(
    import_module(f"unriddle.puzzles.{name}").PUZZLE for name in NAMES
)
PUZZLE_OPTIONS = tuple(option for puzzle in PUZZLES for option in puzzle.options)
_BY_NAME = {puzzle.name: puzzle for puzzle in PUZZLES} | {
    "{}-{}".format(*puzzle.day): puzzle for puzzle in PUZZLES if puzzle.day
}
_CHOICES = ", ".join(NAMES)
_SPELLED = 2_000  # characters of a first record that are enough to tell its puzzle


def lookup(name: str) -> Puzzle | None:
    """Return the puzzle with this name or day, such as "bricks" or "2023-22", or None."""
    return _BY_NAME.get(name.lower())


def named(name: str) -> Puzzle:
    """Return the puzzle with this name or day, or raise InputError."""
    puzzle = lookup(name) if isinstance(name, str) else None
    if puzzle is None:
        raise InputError(f"there is no puzzle '{printable(str(name), 40)}'; choose from {_CHOICES}")
    return puzzle


def takers_of(option: Option) -> str:
    """Return the names of the puzzles that take an option, such as "factory and marbles"."""
    return " and ".join(
        puzzle.name for puzzle in PUZZLES for each in puzzle.options if each.name == option.name
    )


def identify(name: str | None, source: Source) -> Puzzle:
    """Return the named puzzle, or for None the one whose input this is."""
    if not isinstance(source, (str, bytes)):
        raise TypeError(f"the input must be its text, as str or bytes, not {type(source).__name__}")
    require_small_enough(len(source))
    if name is not None:
        return _BY_NAME.get(name) or named(name)
    try:
        lines = _first_records(source)
    except InputError as error:
        if error.line is None:
            raise
        raise InputError(
            f"{error}\nIf it holds labelled data, name the puzzle: {_CHOICES}.", error.line
        ) from None
    puzzle = _recognised(lines)
    if puzzle is None:
        raise lines[0].error(f"cannot tell which puzzle this is; name it: {_CHOICES}")
    feedback.note(f"recognised as {puzzle.name} ({puzzle.origin})")
    return puzzle


def with_hint(error: InputError, puzzle: Puzzle, source: Source) -> InputError:
    """Return the error, naming the other puzzle if the input looks like another's."""
    if error.line is None:
        return error
    try:
        lines = _first_records(source)
    except (InputError, LimitError):
        return error
    other = _recognised(lines)
    if other is None or other is puzzle or other is not _spelled_as(lines[-1].text):
        return error
    return InputError(
        f"{error}\nThis looks like {other.name} input, not {puzzle.name}.", error.line
    )


@contextmanager
def hinting(puzzle: Puzzle, source: Source) -> Iterator[None]:
    """Apply `with_hint` to the input errors of a block."""
    try:
        yield
    except InputError as error:
        raise with_hint(error, puzzle, source) from None


def _first_records(source: Source) -> list[Line]:
    # What is a title is for the puzzle's own reader to say.
    listening = feedback.listener.set(feedback.Listener())
    try:
        return list(islice(records(source, _spelled_as), 2))
    finally:
        feedback.listener.reset(listening)


def _recognised(lines: list[Line]) -> Puzzle | None:
    puzzle = _spelled_as(lines[0].text)
    return None if puzzle and puzzle.one_line and len(lines) > 1 else puzzle


def _spelled_as(text: str) -> Puzzle | None:
    return next((each for each in PUZZLES if re.fullmatch(each.spelling, text[:_SPELLED])), None)
