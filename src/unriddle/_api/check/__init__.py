"""Find an input on which a program is wrong: on one of our puzzles, or against a reference."""

import os
from collections.abc import Callable
from math import inf
from typing import Any

from unriddle._api.generate import SEED, TRICKY
from unriddle._base.errors import InputError, OptionError
from unriddle._base.feedback import Listener, listener, note, option
from unriddle._base.limits import require_at_most
from unriddle._base.machine import usable_cores
from unriddle._base.options import PART, TIME_LIMIT, Option, check_options, seconds, whole_number
from unriddle._input.text import Text
from unriddle._stress import saving
from unriddle._stress.hunt import BUDGET_SECONDS, RUN_SECONDS, Probe
from unriddle._stress.program import Command, Program, program
from unriddle._stress.report import Report
from unriddle.puzzles import _catalog

_MOST_WORKERS = 1_024


def _tolerance(value: Any) -> float:
    try:
        if 0 <= float(value) < inf:
            return float(value)
    except (TypeError, ValueError, OverflowError):
        pass
    raise ValueError("a number from 0 up, such as 1e-6")


def _path(value: Any) -> str:
    if not isinstance(value, str | os.PathLike):
        raise ValueError("a path")
    return str(os.fspath(value))


def _command(value: Any) -> Any:
    if not isinstance(value, str | os.PathLike | list | tuple):
        raise ValueError("a command, as a string or a list of words")
    return value


def _option(name: str, metavar: str, convert: Callable[[Any], Any], about: str) -> Option:
    return Option(name, f"--{name.replace('_', '-')}", metavar, convert, about)


PUZZLE_OPTIONS = (PART._replace(help="check only this part, and do not wait for the other"), TRICKY)
DUEL_OPTIONS = (
    _option("against", "COMMAND", _command, "compare with this reference, on any problem"),
    _option("generator", "COMMAND", _command, "gen.py or a command: prints the input of a seed"),
    _option("validator", "COMMAND", _command, "exits with 0 if the input on its stdin is valid"),
    _option("checker", "COMMAND", _command, "judges, given files: input, output, expected"),
    _option("tolerance", "E", _tolerance, "allow this absolute or relative error in floats"),
)
OPTIONS = (
    _option("save", "FILE", _path, "write the failing input to FILE"),
    _option("input_name", "NAME", _path, "run in a copy of this folder, with the input as NAME"),
    TIME_LIMIT._replace(help=f"stop one run after S seconds; 0 lifts it (default: {RUN_SECONDS})"),
    _option(
        "budget",
        "S",
        seconds,
        f"stop the hunt after S seconds; 0 lifts it (default: {BUDGET_SECONDS})",
    ),
    SEED._replace(help="the seed of the first generated input (default: 0)"),
    _option("runs", "N", whole_number(1), "generate N inputs at most"),
    _option("workers", "N", whole_number(1), "run N programs at once (default: one a core)"),
)


def check(
    command: Command, puzzle: str | None = None, text: str | bytes | None = None, **options: Any
) -> Report:
    """Run a program until it fails, shrink the input that it fails on, and return the report.

    `command` is a list of words, or a string that is split as a shell would split it. The program
    is held to our answers to `puzzle`, or on any problem to those of the command `against`. It is
    tried on the input `text`, or else on generated ones.

    Options are those of `unriddle check`: `part` and `tricky` for a puzzle; `against`,
    `generator`, `validator`, `checker` and `tolerance` for any problem; and `save`, `input_name`,
    `time_limit`, `budget`, `seed`, `runs` and `workers` for both.

    The report has a `verdict`, is true only if that is "passed", and holds the smallest failing
    `input` with its `output` and what was `expected`. Raises InputError for a bad argument or
    input, or a command that cannot be started.

    >>> report = check(["echo", "Part 1: 436"], "memory", "0,3,6", part=1)
    >>> report.verdict
    'passed'
    """
    if not isinstance(text, str | bytes | None):
        raise TypeError(f"the input must be its text, as str or bytes, not {type(text).__name__}")
    data = text.encode() if isinstance(text, str) else text
    examination = Examination(command, puzzle, data, "your input", options)
    report = examination.run()
    examination.save(report)
    if report.stopped == "interrupt":
        raise KeyboardInterrupt
    return report


class Examination:
    """A checked request. `origin` names the given input, and is its path if it has one."""

    def __init__(
        self,
        command: Command,
        puzzle: str | None,
        data: bytes | None,
        origin: str,
        options: dict[str, Any],
    ) -> None:
        self.options = check_options("check", (*PUZZLE_OPTIONS, *DUEL_OPTIONS, *OPTIONS), options)
        self._puzzle, self._given = puzzle, None if data is None else Probe(origin, data)
        self._require_one_kind()
        self._program = program(command, "the command")
        self._tools = {
            each.name: program(self.options[each.name], option(each.name))
            for each in DUEL_OPTIONS
            if each.name in self.options and each.convert is _command
        }
        require_at_most(self.options.get("workers", 1), _MOST_WORKERS, "workers")
        self._destination = None
        if "save" in self.options:
            in_use = [origin, self.options.get("input_name", "")]
            in_use += (
                word for each in [self._program, *self._tools.values()] for word in each.words
            )
            self._destination = saving.destination(self.options["save"], in_use, bool(self._tools))

    def run(self) -> Report:
        """Hunt. Ctrl-C and the budget end it early, with what is known."""
        settings = {
            "input_name": None,
            "seed": 0,
            "runs": None,
            "time_limit": RUN_SECONDS,
            "budget": BUDGET_SECONDS,
            "workers": usable_cores(),
        }
        settings |= {name: self.options[name] for name in settings if name in self.options}
        return self._duel(settings) if self._tools else self._on_puzzle(settings)

    def save(self, report: Report) -> str | None:
        """Save the failing input if that was asked for, and return a line that says so."""
        if not self._destination or report.input is None:
            return None
        return self._destination.write(report.input, report.expected)

    def _require_one_kind(self) -> None:
        against, given = option("against"), self.options.keys()
        if "against" not in given:
            if stray := [each.name for each in DUEL_OPTIONS if each.name in given]:
                raise OptionError(f"{option(stray[0])} needs {against}, the reference program")
            if not (self._puzzle or self._given):
                names = ", ".join(each.name for each in _catalog.PUZZLES)
                raise InputError(f"name a puzzle: {names}; or for any problem, give {against}")
        elif self._puzzle:
            raise OptionError(f"{against} takes the place of a puzzle, so leave out one of them")
        elif stray := [each.name for each in PUZZLE_OPTIONS if self.options.get(each.name)]:
            raise OptionError(f"{option(stray[0])} is for a puzzle, so it cannot go with {against}")
        elif not (self._given or "generator" in given):
            raise OptionError(f"{against} needs an input, or {option('generator')} to make some")
        elif {"checker", "tolerance"} <= given:
            raise OptionError(f"{option('checker')} compares, so leave out {option('tolerance')}")
        unused = sorted(given & {"seed", "runs", "tricky"})
        if self._given and unused and "generator" not in given:
            note(f"{option(unused[0])} is for generated inputs, so it has no effect here")

    def _duel(self, settings: dict[str, Any]) -> Report:
        from unriddle._stress.duel import Duel
        from unriddle._stress.duel_report import duel_report
        from unriddle._stress.referee import Referee, generator, with_python

        tools: dict[str, Program] = {name: with_python(each) for name, each in self._tools.items()}
        referee = Referee(
            with_python(self._program),
            tools["against"],
            generator(tools["generator"]) if "generator" in tools else None,
            tools.get("validator"),
            tools.get("checker"),
            self.options.get("tolerance"),
        )
        duel = Duel(referee, self._given, **settings)
        duel.run()
        return duel_report(duel)

    def _on_puzzle(self, settings: dict[str, Any]) -> Report:
        from unriddle._api.check.hunt import PuzzleHunt
        from unriddle._api.check.report import puzzle_report

        source = self._given.source if self._given else b""
        assert isinstance(source, bytes)
        puzzle = _catalog.identify(self._puzzle, Text(source))
        part, tricky = self.options.get("part"), self.options.get("tricky", False)
        hunt = PuzzleHunt(puzzle, self._program, self._given, part=part, tricky=tricky, **settings)
        if self._given:
            hunt.rules.read(source)  # for its notes, which the inputs that we make must not add to
        listening = listener.set(_WithoutNotes(listener.get()))
        try:
            hunt.run()
            return puzzle_report(hunt)
        finally:
            listener.reset(listening)


class _WithoutNotes(Listener):
    def __init__(self, other: Listener) -> None:
        self._other = other

    def progress(self, task: str, done: int, total: int | None, unit: str) -> None:
        self._other.progress(task, done, total, unit)

    def option(self, keyword: str, value: object) -> str:
        return self._other.option(keyword, value)
