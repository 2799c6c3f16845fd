"""`unriddle check`."""

import io
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from unriddle._api.check import OPTIONS, PROBLEM_OPTIONS, PUZZLE_OPTIONS, Examination
from unriddle._base import feedback
from unriddle._base.errors import InputError, LimitError
from unriddle._cli import inputs, status
from unriddle._cli.arguments import Parser
from unriddle._cli.terminal import complain, show
from unriddle._input.text import Text
from unriddle._stress.hunt import BUDGET_SECONDS, RUN_SECONDS
from unriddle._stress.report import Report
from unriddle._stress.samples import Sample, is_sample
from unriddle.puzzles import _catalog

_USAGE = """\
[INPUT|FOLDER ...] [--against PROGRAM] [--generator PROGRAM] [options] -- PROGRAM
       unriddle check PUZZLE [INPUT] [options] -- PROGRAM"""
_ABOUT = """\
Run your program until it is wrong, crashes or passes a limit, and shrink the input to a
minimal one. On any problem it is held to the samples' answers, a reference, a checker or
an interactor. On one of our puzzles it is held to our answers, on INPUT or else on
generated inputs from tiny to large.

A PROGRAM is a command, or a source file in C, C++, Rust, Java, Go, JavaScript or Python.
It runs in a copy of this folder. The input comes on stdin, and {} in a command stands
for its path. No shell is used.

exit status: 0 passed, 1 a fault was found, 2 bad input or usage, a build error or a
tool's fault, 3 over the limit on time or memory, or out of time"""
_EXAMPLES = """\
  unriddle check test/ -- a.cpp
  unriddle check test/ --against brute.py --generator gen.py --save test/bug.in -- a.cpp
  unriddle check --interactor judge.py --generator gen.py -- guess.py
  unriddle check factory input.txt -- python3 day10.py"""


def parser() -> Parser:
    parser = Parser("check", _USAGE, _ABOUT, _EXAMPLES)
    parser.add_options(*PROBLEM_OPTIONS, *PUZZLE_OPTIONS, *OPTIONS)
    return parser


def run(arguments: Namespace) -> int:
    if not arguments.rest:
        raise InputError("give your program after --, as in: check bricks -- python3 day22.py")
    if isinstance(sys.stdout, io.TextIOWrapper):  # the report quotes whatever a program printed
        sys.stdout.reconfigure(errors="backslashreplace")
    operands, options = arguments.operands, dict(arguments.options)
    puzzle, given, sample = None, None, None
    if _are_samples(operands, options):
        options["samples"] = [each for each in operands if each != "-"] or None
        given = inputs.read_input("-") if "-" in operands else None
    else:
        puzzle, given = _puzzle_and_input(operands)
    if given:
        files = (given.file,) if isinstance(given.file, str) else ()
        sample = Sample(given.label if files else "your input", given.data, None, files)
    examination = Examination(arguments.rest, puzzle, sample, options)
    examination.build()
    with _ended_politely(), given.blamed() if given and puzzle else nullcontext():
        report = examination.run()
    try:
        show(report)
    finally:  # the hunt may have been long, so a closed pipe must not lose its result
        if saved := examination.save(report):
            show(f"\n{saved}")
    return _status(report, examination.options)


def _are_samples(operands: list[str], options: dict[str, object]) -> bool:
    """Tell whether the operands are inputs of any problem, and not a puzzle's name and input."""
    if not operands:
        return False
    first = operands[0]
    if any(each.name in options for each in PROBLEM_OPTIONS):
        return os.path.lexists(first) or not _catalog.lookup(first)
    if _catalog.lookup(first) or any(each.name in options for each in PUZZLE_OPTIONS):
        return False
    if is_sample(first) or (operands[1:] and os.path.isfile(first)):
        return True
    if first.endswith(".in") and os.path.isfile(first):
        data = inputs.read_input(first).data
        try:
            _catalog.identify(None, Text(data))
        except InputError:
            return True
        return data.strip().isdigit()  # far likelier a contest's n than a grid of one row
    return False


def _puzzle_and_input(operands: list[str]) -> tuple[str | None, inputs.Input | None]:
    if not operands:
        return None, None
    first = operands[0]
    if len(operands) == 1 and (_catalog.lookup(first) or first.isalpha()):
        return _catalog.named(first).name, None
    name, given = inputs.puzzle_and_input(operands)
    with given.blamed():
        return _catalog.identify(name, Text(given.data)).name, given


def _status(report: Report, options: dict[str, float]) -> int:
    if report.stopped == "interrupt":
        return status.INTERRUPTED
    spent = f"stopped at the budget of {options.get('budget', BUDGET_SECONDS):g} s"
    if report.verdict == "unfinished" and not report.stopped:
        raise LimitError("the reference passed its time limit", option="reference_time_limit")
    if report.verdict == "memory":
        return status.LIMIT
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
