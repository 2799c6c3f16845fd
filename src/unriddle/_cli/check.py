"""`unriddle check`."""

import os
import signal
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from unriddle._api.check.hunt import BUDGET_SECONDS, RUN_SECONDS, Hunt, OverBudget
from unriddle._api.check.program import Program
from unriddle._api.check.report import report
from unriddle._api.generate import SEED, TRICKY
from unriddle._base import feedback
from unriddle._base.errors import InputError, LimitError, printable
from unriddle._base.options import PART, TIME_LIMIT, Option, check_options, seconds, whole_number
from unriddle._cli import inputs, status
from unriddle._cli.arguments import Parser
from unriddle._cli.terminal import show
from unriddle._input.text import Text
from unriddle.puzzles import _catalog
from unriddle.puzzles._contract import AnyPuzzle

_ABOUT = """\
Run your program, in any language, against ours: on INPUT, or else on generated inputs
from small to large. If it is wrong or crashes, shrink the input to a minimal one.

The input comes on stdin, and {} in the command stands for its path. No shell is used.

exit status: 0 passed, 1 a fault was found, 2 bad input or usage, 3 too slow or out of time"""
_EXAMPLES = """\
  unriddle check factory input.txt -- python3 day10.py
  unriddle check bricks --save small.txt -- ./day22 {}
  unriddle check octopus --input-name input.txt --part 1 -- node day11.js"""

_STDIN, _STDOUT, _STDERR = range(3)

_HUNTING = (
    PART._replace(help="check only this part"),
    TIME_LIMIT._replace(help=f"stop one run after S seconds; 0 lifts it (default: {RUN_SECONDS})"),
    Option(
        "budget",
        "--budget",
        "S",
        seconds,
        f"stop the whole hunt after S seconds; 0 lifts it (default: {BUDGET_SECONDS})",
    ),
)
_GENERATING = (
    SEED._replace(help="the seed of the first generated input (default: 0)"),
    TRICKY,
    Option("runs", "--runs", "N", whole_number(1), "generate N inputs (default: as speed allows)"),
)


def parser() -> Parser:
    parser = Parser("check", "PUZZLE [INPUT] [options] -- COMMAND...", _ABOUT, _EXAMPLES)
    parser.add_argument("--save", metavar="FILE", help="write the failing input to FILE")
    parser.add_argument(
        "--input-name", metavar="NAME", help="run in a scratch folder, with the input as NAME"
    )
    parser.add_options(*_HUNTING, *_GENERATING)
    return parser


def run(arguments: Namespace) -> int:
    if not arguments.rest:
        raise InputError("give your program after --, as in: check bricks -- python3 day22.py")
    puzzle, given = _puzzle_and_input(arguments.operands)
    options = check_options("check", (*_HUNTING, *_GENERATING), arguments.options)
    generating = {each.name: options.pop(each.name) for each in _GENERATING if each.name in options}
    if given and generating:
        feedback.note(f"--{min(generating)} is for generated inputs, so it has no effect here")
    if arguments.save is not None:
        _require_savable(
            arguments.save, [*arguments.operands, *arguments.rest, arguments.input_name]
        )

    with _ended_politely(), TemporaryDirectory(prefix="unriddle-") as folder:
        hunt = Hunt(puzzle, Program(arguments.rest, arguments.input_name, Path(folder)), **options)
        stop: BaseException | None = None
        try:
            if given:
                with given.blamed():
                    hunt.try_input(
                        given.data, given.label if os.path.isfile(given.label) else "your input"
                    )
            else:
                hunt.try_generated(**generating)
            hunt.narrow_down()
        except (KeyboardInterrupt, OverBudget) as error:
            stop = error

    try:
        show(report(hunt, finished=not stop))
    finally:  # the hunt may have been long, so a closed pipe must not lose its result
        if hunt.smallest and arguments.save:
            _save(Path(arguments.save), hunt.smallest.data)
    if not (hunt.first or stop or given or generating.get("tricky")):
        show("For a harder test, --tricky adds edge cases that real inputs lack.")
    return _status(hunt, stop)


def _puzzle_and_input(operands: list[str]) -> tuple[AnyPuzzle, inputs.Input | None]:
    if not operands:
        raise InputError(f"name a puzzle: {', '.join(each.name for each in _catalog.PUZZLES)}")
    if len(operands) == 1 and (_catalog.lookup(operands[0]) or operands[0].isalpha()):
        return _catalog.named(operands[0]), None
    name, given = inputs.puzzle_and_input(operands)
    with given.blamed():
        return _catalog.identify(name, Text(given.data)), given


def _status(hunt: Hunt, stop: BaseException | None) -> int:
    if isinstance(stop, KeyboardInterrupt):
        return status.INTERRUPTED
    spent = f"stopped at the budget of {hunt.budget:g} s"
    if not hunt.first:
        if stop:
            raise LimitError(spent, option="budget")
        return status.ANSWERED
    if hunt.first.faults[0].kind == "slow":
        raise LimitError(f"stopped at the time limit of {hunt.time_limit:g} s", option="time_limit")
    if stop:
        feedback.note(f"{spent}; raise it with --budget")
    return status.FAULT


def _require_savable(path: str, in_use: list[str | None]) -> None:
    """Refuse now what would fail, or do harm, after a long hunt."""
    shown = f"--save {printable(path)}"
    if os.path.isdir(path) or not os.path.basename(path):
        raise InputError(f"{shown}: expected the name of a file")
    if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device
        return
    if not os.access(os.path.dirname(path) or ".", os.W_OK):
        raise InputError(f"{shown}: its folder is missing, or cannot be written to")
    if _same_file(path, _STDIN) or any(word and _same_file(path, word) for word in in_use):
        raise InputError(f"{shown} would overwrite your input or program; choose another name")
    if any(_same_file(path, stream) for stream in (_STDOUT, _STDERR)):
        raise InputError(f"{shown} is where the report goes; choose another name")


def _same_file(path: str, other: str | int) -> bool:
    try:
        return os.path.samefile(path, other)
    except OSError:
        return False


def _save(path: Path, data: bytes) -> None:
    if path.is_file() and path.stat().st_size and path.read_bytes() != data:
        backups = (path.with_name(f"{path.name}.~{number}~") for number in count(1))
        backup = path.rename(next(each for each in backups if not os.path.lexists(each)))
        feedback.note(f"kept the earlier {printable(str(path))} as {printable(str(backup))}")
    path.write_bytes(data)
    show(f"\nSaved as {printable(str(path), 300)}.")


@contextmanager
def _ended_politely() -> Iterator[None]:
    """Treat `kill` and a closed terminal as Ctrl-C, so that the program never outlives us."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    numbers = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
