"""Turn the operands `[PUZZLE] INPUT` into a puzzle's name and the bytes of its input."""

from __future__ import annotations

import os
import sys

from unriddle._base.errors import InputError, LimitError, OptionError, OptionLimitError, printable
from unriddle._base.limits import Budget
from unriddle._base.options import UnknownOptionError
from unriddle._input.text import require_small_enough
from unriddle.puzzles import NAMES, _catalog

TYPE_CHECKING = False
if TYPE_CHECKING:
    from io import FileIO

HELP = f"""\
PUZZLE is one of {", ".join(NAMES)}, or its day, as in 2025-10.
Left out, it is recognised from the input. INPUT is a file, - for stdin, or the
numbers themselves."""

_CHUNK = 2**20


class Input:
    def __init__(self, label: str, data: bytes, file: str | int | None = None) -> None:
        self.label = label  # where it came from, for messages
        self.data = data
        self.file = file  # its path or descriptor, which no output may replace

    def blamed(self) -> _Blame:
        """Name this input in the errors of a block, unless they are about an option."""
        return _Blame(self.label)


class _Blame:
    def __init__(self, label: str) -> None:
        self._label = label

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, UnknownOptionError):
            option = next(each for each in _catalog.PUZZLE_OPTIONS if each.name == error.name)
            takers = _catalog.takers_of(option)
            raise InputError(
                f"{error.owner} has no option {option.flag}; that is for {takers}"
            ) from None
        about_an_option = isinstance(error, OptionError | OptionLimitError)
        if isinstance(error, InputError | LimitError) and not about_an_option:
            error.args = (f"{self._label}: {error}",)


def puzzle_and_input(operands: list[str], budget: Budget | None = None) -> tuple[str | None, Input]:
    """Return the puzzle's name, or None if it is to be recognised, and its input."""
    if not operands:
        raise InputError("name an input: a file, - for stdin, or the numbers themselves")
    first, *rest = operands
    if not rest and _catalog.lookup(first) and not os.path.isfile(first):
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError(f"name an input after '{first}': a file, or - for stdin")
        return first, read_input("-", budget)
    if rest and (_catalog.lookup(first) or _meant_as_name(first, rest[0])):
        return _catalog.named(first).name, _one_input(rest, budget)
    return None, _one_input(operands, budget)


def _meant_as_name(first: str, second: str) -> bool:
    return not os.path.exists(first) and not (_is_data(first) and _is_data(second))


def _one_input(words: list[str], budget: Budget | None) -> Input:
    if len(words) > 1 and not all(map(_is_data, words)):
        raise InputError(f"expected one input, not {len(words)}: {printable(' '.join(words))}")
    word = " ".join(words)
    if word != "-" and not os.path.lexists(word) and _is_data(word):
        maybe_a_name = "," not in word and word.split() == [word]
        return Input("the command line" + " (no such file)" * maybe_a_name, os.fsencode(word))
    return read_input(word, budget)


def _is_data(word: str) -> bool:
    """Tell numbers typed on the command line from the name of a missing file."""
    import re

    if re.fullmatch(r"\[[.#]+\]", word):
        return True
    return bool(re.match(r"[\s\[({.#-]*\d|\[[.#]", word)) and not re.search(r"/|\.[A-Za-z]", word)


def read_input(path: str, budget: Budget | None = None) -> Input:
    """Return the contents of a file, or of stdin for `-`."""
    label = "stdin" if path == "-" else printable(path, 300)
    if os.path.isdir(path):
        raise InputError(f"{label}: this is a folder (a directory); name the input file in it")
    source = 0 if path == "-" else path
    try:
        with Input(label, b"").blamed(), open(source, "rb", 0, closefd=source != 0) as file:
            return Input(label, _read_bounded(file, budget or Budget()), source)
    except FileNotFoundError:
        raise InputError(f"{label}: no such file") from None
    except OSError as error:
        raise InputError(f"{label}: cannot be read: {error.strerror}") from None


def _read_bounded(file: FileIO, budget: Budget) -> bytes:
    """Read a file, or a pipe that may stall or never end, within the limits."""
    size = os.fstat(file.fileno()).st_size
    _require_room(size, size, budget)
    chunks = [file.read(size)] if size else []
    while chunk := _next_chunk(file, budget):
        chunks.append(chunk)
        size += len(chunk)
        _require_room(size, 2 * size, budget)  # joining copies them
    return b"".join(chunks)


def _require_room(size: int, needed: int, budget: Budget) -> None:
    require_small_enough(size)
    if needed > _CHUNK:
        budget.hold(needed, "the input")


def _next_chunk(file: FileIO, budget: Budget) -> bytes:
    if budget.time_limit and sys.platform != "win32" and not file.seekable():
        from select import select

        while not select([file], [], [], min(budget.seconds_left(), 3600))[0]:
            budget.check()
    return file.read(_CHUNK)
