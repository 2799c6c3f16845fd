"""Find an input on which a program is wrong: on one of our puzzles, or on any problem."""

import os
from collections.abc import Callable, Container, Sequence
from math import inf
from typing import Any

from unriddle._api.generate import SEED, TRICKY
from unriddle._base.errors import InputError, OptionError
from unriddle._base.feedback import Listener, listener, note, option
from unriddle._base.limits import require_at_most
from unriddle._base.machine import usable_cores
from unriddle._base.options import (
    MEMORY_LIMIT,
    PART,
    TIME_LIMIT,
    Option,
    check_options,
    one_of,
    seconds,
    switch,
    whole_number,
)
from unriddle._input.text import Text
from unriddle._stress import saving
from unriddle._stress.building import is_compiled, runnable
from unriddle._stress.compare import MODES, Comparison
from unriddle._stress.hunt import BUDGET_SECONDS, RUN_SECONDS, Probe, Settings
from unriddle._stress.program import Command, Program, program
from unriddle._stress.report import Report
from unriddle._stress.samples import Sample, find_samples
from unriddle._stress.stress import HUNT_SECONDS, REFERENCE_SECONDS, StressTest
from unriddle._stress.stress_report import stress_report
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


def _option(name: str, metavar: str | None, convert: Callable[[Any], Any], about: str) -> Option:
    return Option(name, f"--{name.replace('_', '-')}", metavar, convert, about)


PUZZLE_OPTIONS = (PART._replace(help="check only this part; for 1, do not wait for 2"), TRICKY)
PROBLEM_OPTIONS = (
    _option("against", "PROGRAM", _command, "compare with this reference, such as a brute force"),
    _option("generator", "PROGRAM", _command, "prints the input of a seed, its last argument"),
    _option("validator", "PROGRAM", _command, "exits with 0 or 42 if its stdin is a valid input"),
    _option("checker", "PROGRAM", _command, "judges an output, as testlib's or Kattis's do"),
    _option(
        "interactor", "PROGRAM", _command, "talks with the program, as testlib's or Kattis's do"
    ),
    _option("compare", "|".join(MODES), one_of(*MODES), "what must agree (default: tokens)"),
    _option("ignore_case", None, switch, "take YES and yes to be the same"),
    _option("tolerance", "E", _tolerance, "allow this absolute or relative error in floats"),
    _option(
        "reference_time_limit",
        "S",
        seconds,
        f"skip an input that takes the reference longer (default: {REFERENCE_SECONDS})",
    ),
)
OPTIONS = (
    _option("sanitize", None, switch, "build your source file with sanitisers"),
    _option("save", "FILE", _path, "write the failing input to FILE"),
    _option("input_name", "NAME", _path, "give the program its input as the file NAME"),
    TIME_LIMIT._replace(help=f"stop one run after S seconds; 0 lifts it (default: {RUN_SECONDS})"),
    MEMORY_LIMIT._replace(help="fail a run that uses more than SIZE, such as 256MB"),
    _option(
        "budget",
        "S",
        seconds,
        f"stop everything after S seconds; 0 lifts it (default: {BUDGET_SECONDS}, "
        f"of which a generator gets {HUNT_SECONDS})",
    ),
    SEED._replace(help="the seed of the first generated input (default: 0)"),
    _option("runs", "N", whole_number(1), "generate N inputs at most"),
    _option("workers", "N", whole_number(1), "run N programs at once (default: one a core)"),
)
_SAMPLES = _option("samples", "PATH", _path, "files or folders")._replace(repeatable=True)
_COMPARING = ("compare", "ignore_case", "tolerance")


def check(
    command: Command, puzzle: str | None = None, text: str | bytes | None = None, **options: Any
) -> Report:
    """Run a program until it fails, shrink the input that it fails on, and return the report.

    `command` is a source file, a list of words, or a string that is split as a shell would split
    it. On a `puzzle` it is held to our answers, on the input `text` or else on generated ones. On
    any other problem it is tried on `text`, on the files and folders in `samples`, and on the
    inputs of a `generator`.

    Options are those of `unriddle check`: `part` and `tricky` for a puzzle; `against`,
    `generator`, `validator`, `checker`, `interactor`, `compare`, `ignore_case`, `tolerance` and
    `reference_time_limit` for any problem; and `sanitize`, `save`, `input_name`, `time_limit`,
    `memory_limit`, `budget`, `seed`, `runs` and `workers` for both.

    The report is true only if the program passed, and `str(report)` is what the command prints.
    Its attributes are:

    - `verdict`: "passed"; a fault of the program, which is "wrong", "crash", "silent", "unclear",
      "deadlock", "flood", "slow" or "memory"; "broken", for a fault of the tool that `culprit`
      names; or "unfinished", if a limit left the program unjudged.
    - `input`, `output` and `expected`: the smallest failing input and both outputs on it, as
      bytes or None.
    - `mistakes`: the well-known mistakes that give the program's answer.
    - `inputs`, `skipped` and `runs`: how many inputs passed, how many the reference was too slow
      for, and how many runs there were in all.
    - `slowest` and `peak_memory`: the most seconds and bytes that a passing run used, or None.
    - `stopped`: "budget" if that cut the search short, or None.

    Raises InputError for a bad argument or input, or a program that cannot be built or started.

    >>> report = check(["echo", "Part 1: 436"], "memory", "0,3,6", part=1)
    >>> report.verdict
    'passed'
    """
    if not isinstance(text, str | bytes | None):
        raise TypeError(f"the input must be its text, as str or bytes, not {type(text).__name__}")
    data = text.encode() if isinstance(text, str) else text
    given = None if data is None else Sample("your input", data)
    examination = Examination(command, puzzle, given, options)
    examination.build()
    report = examination.run()
    examination.save(report)
    if report.stopped == "interrupt":
        raise KeyboardInterrupt
    return report


class Examination:
    """A checked request."""

    def __init__(
        self, command: Command, puzzle: str | None, given: Sample | None, options: dict[str, Any]
    ) -> None:
        known = (*PUZZLE_OPTIONS, *PROBLEM_OPTIONS, _SAMPLES, *OPTIONS)
        checked = check_options("check", known, options).items()
        self.options = {name: value for name, value in checked if value is not False}
        self._puzzle, self._samples = puzzle, [given] if given else []
        self._own = [
            each.name for each in (*PROBLEM_OPTIONS, _SAMPLES) if each.name in self.options
        ]
        self._require_one_kind()
        self._programs = {"program": program(command, "the command")} | {
            _role(each.name): program(self.options[each.name], option(each.name))
            for each in PROBLEM_OPTIONS
            if each.name in self.options and each.convert is _command
        }
        words = self._programs["program"].words
        source = next(filter(os.path.isfile, reversed(words)), words[0])
        self._samples += find_samples(self.options.get("samples", ()), source)
        if self._own and not (self._samples or "generator" in self.options):
            needs = f"needs an input, or {option('generator')} to make some"
            raise OptionError(f"{option(self._own[0])} {needs}")
        require_at_most(self.options.get("workers", 1), _MOST_WORKERS, "workers")
        self._destination = None
        if "save" in self.options:
            in_use = [self.options.get("input_name", "")]
            in_use += (file for each in self._samples for file in each.files)
            in_use += (word for each in self._programs.values() for word in each.words)
            self._destination = saving.destination(self.options["save"], in_use, bool(self._own))

    def run(self) -> Report:
        """Hunt. Ctrl-C and the budget end it early, with what is known."""
        chosen = {name: self.options[name] for name in Settings._fields if name in self.options}
        settings, programs = Settings(workers=usable_cores())._replace(**chosen), self._programs
        if not self._own:
            return self._on_puzzle(programs["program"], settings)
        options = self.options.get
        comparison = Comparison(
            options("compare", "tokens"), options("tolerance"), options("ignore_case", False)
        )
        limit = options("reference_time_limit")
        test = StressTest(programs, self._samples, comparison, limit, settings)
        test.run()
        return stress_report(test)

    def save(self, report: Report) -> str | None:
        """Save the failing input if that was asked for, and return a line that says so."""
        if not self._destination or report.input is None:
            return None
        return self._destination.write(report.input, report.expected)

    def build(self) -> None:
        """Make each source file into a command, or raise InputError."""
        tell, sanitize = listener.get().inform, self.options.get("sanitize", False)

        def build(role: str) -> Program:
            return runnable(self._programs[role], tell, sanitize and role == "program")

        if sum(map(is_compiled, self._programs.values())) > 1:
            from concurrent.futures import ThreadPoolExecutor

            with ThreadPoolExecutor(usable_cores()) as pool:
                built = list(pool.map(build, self._programs))
        else:
            built = list(map(build, self._programs))
        self._programs = dict(zip(self._programs, built, strict=True))

    def _require_one_kind(self) -> None:
        given = self.options.keys()
        if not self._own and not (self._puzzle or self._samples):
            names = ", ".join(each.name for each in _catalog.PUZZLES)
            raise InputError(
                f"name a puzzle: {names}; or for any problem, give samples or {option('generator')}"
            )
        if self._own:
            own = option(self._own[0])
            if self._puzzle:
                raise OptionError(
                    f"{own} is for any problem but our puzzles; leave out one of them"
                )
            _refuse(
                [each.name for each in PUZZLE_OPTIONS], given, f"is for a puzzle, not for {own}"
            )
        for judge in {"checker", "interactor"} & given:
            _refuse(_COMPARING, given, f"has no use, since {option(judge)} judges the output")
        if "interactor" in given and not hasattr(os, "fork"):
            raise OptionError(f"{option('interactor')} does not work on Windows")
        if self.options.get("compare") == "exact":
            _refuse(["tolerance"], given, f"cannot go with {option('compare', 'exact')}")
        unused = sorted(given & {"seed", "runs", "tricky"})
        if (self._samples or "samples" in given) and unused and "generator" not in given:
            note(f"{option(unused[0])} is for generated inputs, so it has no effect here")

    def _on_puzzle(self, program: Program, settings: Settings) -> Report:
        from unriddle._api.check.hunt import PuzzleHunt
        from unriddle._api.check.report import puzzle_report

        data = self._samples[0].data if self._samples else b""
        given = Probe(self._samples[0].origin, data) if self._samples else None
        puzzle = _catalog.identify(self._puzzle, Text(data))
        part, tricky = self.options.get("part"), self.options.get("tricky", False)
        hunt = PuzzleHunt(puzzle, program, given, settings, part=part, tricky=tricky)
        if given:
            hunt.rules.read(data)  # for its notes, which the inputs that we make must not add to
        listening = listener.set(_WithoutNotes(listener.get()))
        try:
            hunt.run()
            return puzzle_report(hunt)
        finally:
            listener.reset(listening)


def _role(name: str) -> str:
    return "reference" if name == "against" else name


def _refuse(names: Sequence[str], given: Container[str], why: str) -> None:
    if stray := [name for name in names if name in given]:
        raise OptionError(f"{option(stray[0])} {why}")


class _WithoutNotes(Listener):
    def __init__(self, other: Listener) -> None:
        self._other = other

    def progress(self, task: str, done: int, total: int | None, unit: str) -> None:
        self._other.progress(task, done, total, unit)

    def option(self, keyword: str, value: object) -> str:
        return self._other.option(keyword, value)
