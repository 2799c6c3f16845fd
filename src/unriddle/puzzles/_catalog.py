"""Find a puzzle by its name, by its day, or by the look of its input."""

from __future__ import annotations

from unriddle._base import feedback
from unriddle._base.errors import InputError, LimitError, printable
from unriddle._base.imports import import_module
from unriddle._base.options import Option
from unriddle._input.text import Text
from unriddle.puzzles import NAMES
from unriddle.puzzles._contract import AnyPuzzle

TYPE_CHECKING = False
if TYPE_CHECKING:
    from unriddle._input.reading import Line

PUZZLES: tuple[AnyPuzzle, ...] = tuple(
    import_module(f"unriddle.puzzles.{name}").PUZZLE for name in NAMES
)
PUZZLE_OPTIONS = tuple(option for puzzle in PUZZLES for option in puzzle.options)
_BY_NAME = {puzzle.name: puzzle for puzzle in PUZZLES} | {
    "{}-{}".format(*puzzle.day): puzzle for puzzle in PUZZLES if puzzle.day
}
_CHOICES = ", ".join(NAMES)
_ANSWERS = 3  # lines of one number that may stand above an input: its answers, or a count
_AN_ANSWER = r"\d+|[(\[]?\d+(?:, *| +)\d+[)\]]?"  # or both parts'
_DELETE = "if it is an answer or a count, delete it"
_ENOUGH = 2_000  # characters of a first record that are enough to tell its puzzle


def lookup(name: str) -> AnyPuzzle | None:
    """Return the puzzle with this name or day, such as "bricks" or "2023-22", or None."""
    return _BY_NAME.get(name.lower())


def named(name: str) -> AnyPuzzle:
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


def identify(name: str | None, text: Text) -> AnyPuzzle:
    """Return the named puzzle, or for None the one whose input this is."""
    if name is not None:
        return _BY_NAME.get(name) or named(name)
    puzzle = _in_own_format(text) or _by_first_records(text)
    feedback.inform(f"recognised as {puzzle.name} ({puzzle.origin})")
    return puzzle


def _in_own_format(text: Text) -> AnyPuzzle | None:
    """Recognise a clean file without the reader, which costs more to import than to run."""
    lines = text.head(_ENOUGH).splitlines()[: _ANSWERS + 1]
    for puzzle in PUZZLES:
        if lines and puzzle.own_format and all(map(puzzle.own_format, lines)):
            return puzzle
    return None


def _by_first_records(text: Text) -> AnyPuzzle:
    try:
        lines = _first_records(text)
    except InputError as error:
        if error.line is None:
            raise
        raise InputError(
            f"{error}\nIf it holds labelled data, name the puzzle: {_CHOICES}.", error.line
        ) from None
    if puzzle := _below_answers(lines):
        raise _answers_error(lines[0], puzzle)
    puzzle = _recognised(lines)
    if puzzle is None:
        raise lines[0].error(f"cannot tell which puzzle this is; name it: {_CHOICES}")
    return puzzle


def with_hint(error: InputError, puzzle: AnyPuzzle, text: Text) -> InputError:
    """Return the error, naming its cause if that is another puzzle's input, or answers above."""
    if error.line is None:
        return error
    try:
        lines = _first_records(text)
    except (InputError, LimitError):
        return error
    if _below_answers(lines) is puzzle:
        problem, _, shown = str(error).partition("\n")
        if error.line == lines[0].number:  # it may also be a damaged record
            hint = "" if "an answer" in problem else f"; {_DELETE}"
            return InputError(f"{problem}{hint}\n{shown}", error.line)
        if lines[0].text.isdigit():
            return _answers_error(lines[0], puzzle)
    other = _recognised(lines)
    shown = str(error).rpartition("\n")[2].strip()
    if _owner(lines[0].text) is puzzle and shown.isdigit() and _owner(shown) is not puzzle:
        return InputError(f"{error}\nIf that number is an answer, delete it.", error.line)
    if other is None or other is puzzle or other is not _owner(lines[-1].text):
        return error
    return InputError(
        f"{error}\nThis looks like {other.name} input, not {puzzle.name}.", error.line
    )


class hinting:  # noqa: N801 (used as a function)
    """Apply `with_hint` to the input errors of a block."""

    def __init__(self, puzzle: AnyPuzzle, text: Text) -> None:
        self._puzzle, self._text = puzzle, text

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, InputError):
            raise with_hint(error, self._puzzle, self._text) from None


def _first_records(text: Text) -> list[Line]:
    from itertools import islice

    from unriddle._input.reading import records, without_lead_in

    # What is a title is for the puzzle's own reader to say.
    listening = feedback.listener.set(feedback.Listener())
    try:
        try:
            found = records(text, _owner)
        except InputError:  # its only record may follow a lead-in
            found = records(text, lambda line: _owner(without_lead_in(line)))
        lines = list(islice(found, 2))
        if _is_answer(lines[0]):
            lines += islice(found, _ANSWERS)
        return lines
    finally:
        feedback.listener.reset(listening)


def _is_answer(line: Line) -> bool:
    import re

    return bool(re.fullmatch(_AN_ANSWER, line.text))


def _below_answers(lines: list[Line]) -> AnyPuzzle | None:
    """Return the puzzle whose records stand below a few lines that may be its answers."""
    above = next((at for at, line in enumerate(lines) if not _is_answer(line)), 0)
    if not 0 < above <= _ANSWERS or len({_owner(line.text) for line in lines[above:]}) > 1:
        return None
    puzzle = _recognised(lines[above:])
    return None if puzzle is _owner(lines[0].text) else puzzle


def _answers_error(line: Line, puzzle: AnyPuzzle) -> InputError:
    return line.error(f"this stands above {puzzle.name} input; {_DELETE}")


def _recognised(lines: list[Line]) -> AnyPuzzle | None:
    puzzle = _owner(lines[0].text)
    return None if puzzle and puzzle.one_line and len(lines) > 1 else puzzle


def _owner(record: str) -> AnyPuzzle | None:
    """Return the puzzle whose pattern fits. A test holds that no two do, so order is no matter."""
    import re

    for puzzle in PUZZLES:
        if puzzle.first_record and re.fullmatch(puzzle.first_record, record[:_ENOUGH]):
            return puzzle
    return None
