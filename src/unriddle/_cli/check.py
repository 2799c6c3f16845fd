"""`unriddle check`."""

import io
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from unriddle._api.check import DUEL_OPTIONS, OPTIONS, PUZZLE_OPTIONS, Examination
from unriddle._base import feedback
from unriddle._base.errors import InputError, LimitError
from unriddle._cli import inputs, status
from unriddle._cli.arguments import Parser
from unriddle._cli.terminal import complain, show
from unriddle._input.text import Text
from unriddle._stress.hunt import BUDGET_SECONDS, RUN_SECONDS
from unriddle._stress.report import Report
from unriddle.puzzles import _catalog

_USAGE = """\
PUZZLE [INPUT] [options] -- COMMAND...
       unriddle check [INPUT] --against COMMAND [options] -- COMMAND..."""
_ABOUT = """\
Run your program, in any language, until it is wrong or crashes, and shrink the input to
a minimal one. On one of our puzzles it is held to our answers, on INPUT or else on
generated inputs from tiny to large. On any problem it is held to a reference.

The input comes on stdin, and {} in a command stands for its path. No shell is used.

exit status: 0 passed, 1 a fault was found, 2 bad input or usage, or a fault of the
reference or the generator, 3 too slow or out of time"""
_EXAMPLES = """\
  unriddle check factory input.txt -- python3 day10.py
  unriddle check bricks --part 1 --save small.txt -- ./day22 {}
  unriddle check --against 'python3 brute.py' --generator gen.py -- ./fast"""


def parser() -> Parser:
    parser = Parser("check", _USAGE, _ABOUT, _EXAMPLES)
    parser.add_options(*PUZZLE_OPTIONS, *DUEL_OPTIONS, *OPTIONS)
    return parser


def run(arguments: Namespace) -> int:
    if not arguments.rest:
        raise InputError("give your program after --, as in: check bricks -- python3 day22.py")
    if isinstance(sys.stdout, io.TextIOWrapper):  # the report quotes whatever a program printed
        sys.stdout.reconfigure(errors="backslashreplace")
    puzzle, given = _puzzle_and_input(arguments.operands, "against" in arguments.options)
    origin = given.label if given and os.path.isfile(given.label) else "your input"
    examination = Examination(
        arguments.rest, puzzle, given.data if given else None, origin, arguments.options
    )
    with _ended_politely(), given.blamed() if given and puzzle else nullcontext():
        report = examination.run()
    try:
        show(report)
    finally:  # the hunt may have been long, so a closed pipe must not lose its result
        if saved := examination.save(report):
            show(f"\n{saved}")
    return _status(report, examination.options)


def _puzzle_and_input(operands: list[str], duel: bool) -> tuple[str | None, inputs.Input | None]:
    if not operands:
        return None, None
    first = operands[0]
    if duel and (os.path.lexists(first) or not _catalog.lookup(first)):
        if operands[1:]:
            raise InputError(f"expected one input, not {len(operands)}; quote each command")
        return None, inputs.read_input(first)
    if len(operands) == 1 and (_catalog.lookup(first) or first.isalpha()):
        return _catalog.named(first).name, None
    name, given = inputs.puzzle_and_input(operands)
    with given.blamed():
        return _catalog.identify(name, Text(given.data)).name, given


def _status(report: Report, options: dict[str, float]) -> int:
    if report.stopped == "interrupt":
        return status.INTERRUPTED
    spent = f"stopped at the budget of {options.get('budget', BUDGET_SECONDS):g} s"
    if report.verdict == "unfinished":
        raise LimitError(spent, option="budget")
    if report.verdict == "slow":
        limit = options.get("time_limit", RUN_SECONDS)
        raise LimitError(f"stopped at the time limit of {limit:g} s", option="time_limit")
    if report.verdict == "broken":
        complain(f"your program could not be judged, because of the {report.culprit}")
        return status.BAD_INPUT
    if report.stopped:
        feedback.note(f"{spent}; raise it with --budget")
    return status.ANSWERED if report.passed else status.FAULT


@contextmanager
def _ended_politely() -> Iterator[None]:
    """Treat `kill`, Ctrl-\\ and a closed terminal as Ctrl-C, so that the findings are kept."""
    names = ("SIGTERM", "SIGHUP", "SIGQUIT")
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    numbers = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
