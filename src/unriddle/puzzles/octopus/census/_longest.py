"""Search for long cycles, and prove each record.

This is a genetic algorithm. Its epochs are numbered, and run in rounds. Each starts from the
population that the rounds before it left, and draws from the seed and its number. So the result
depends on the rules, the seed and the number of epochs alone, and a store serves any number.
"""

from collections.abc import Callable
from typing import Any

from unriddle._base.answer import Answer
from unriddle._base.errors import LimitError, OptionError
from unriddle._base.feedback import option
from unriddle._base.limits import OPEN_ENDED_SECONDS, Budget, require_at_most
from unriddle.puzzles.octopus._grid import Grid
from unriddle.puzzles.octopus._history import History
from unriddle.puzzles.octopus._rules import Rules
from unriddle.puzzles.octopus.census._longest_epoch import BATCHES, epoch_bytes, run_epoch
from unriddle.puzzles.octopus.census._longest_population import KIND_BYTES, Entry, Population
from unriddle.puzzles.octopus.census._longest_trials import BATCH, MAX_BASE, Trial
from unriddle.puzzles.octopus.census._options import rules_of
from unriddle.puzzles.octopus.census._run import Run, Task, open_run

MAX_CELLS = 1_024
_MOST_EPOCHS = 10**9
_EPOCHS_A_ROUND = 4
_MOST_KINDS = 2**16  # in the population, which is then halved
_PROOF_STEPS, _PROOF_IN_BASES = 2**20, 1_000  # far more than any trial's true period needs


class Longest(Answer):
    """The longest cycle that a search has proved. Its attributes are the keys of the JSON.

    Attributes:
        period: The cycle's period, or None if no cycle was proved.
        cell_periods: The distinct periods of its cells.
        witness: A grid on the cycle, as text.
        climbs: The number of epochs that the search ran.
        grids: The number of grids that it tried.
        settings: The rules and the seed.
    """

    puzzle = "octopus"
    _keys = ("settings", "climbs", "grids", "period", "cell_periods", "witness")

    def __init__(self, rules: Rules, seed: int) -> None:
        self._rules = rules
        self.settings: dict[str, Any] = rules._asdict()
        self.settings |= {"shape": list(rules.shape), "seed": seed, "method": "longest"}
        self.climbs = 0
        self.period: int | None = None
        self.cell_periods: list[int] = []
        self.witness: str | None = None

    @property
    def grids(self) -> int:
        return self.climbs * BATCHES * BATCH

    def _title(self) -> str:
        rules = self._rules
        words = [
            "x".join(map(str, rules.shape)) + "-cell" * (len(rules.shape) == 1) + " grids",
            f"base {rules.base}",
            *["on a torus"] * rules.torus,
            *["von Neumann neighbours"] * (rules.neighbours != "moore"),
        ]
        return f"{', '.join(words)}: {self.grids:,} tried (seed {self.settings['seed']})"

    def __str__(self) -> str:
        lines = [self._title(), f"Epochs: {self.climbs:,}"]
        if self.witness is None:
            return "\n".join([*lines, "No cycle was proved."])
        lines += [f"Longest period found: {self.period:,} (proved)"]
        lines += [f"Periods of its cells: {', '.join(map(str, self.cell_periods))}"]
        return "\n".join([*lines, "", self.witness.rstrip()])

    def __repr__(self) -> str:
        return f"<longest: {self._title()}; period {self.period}>"


def search(options: dict[str, Any], budget: Budget) -> Longest:
    """Run `samples` epochs. Without that, run until the time is up, which is then no error."""
    for name in ("exhaustive", "method", "symmetric", "max_steps"):
        if options.get(name):
            raise OptionError(f"{option('longest')} is a search, so leave out {option(name)}")
    rules, epochs = rules_of(options), options.get("samples", _MOST_EPOCHS)
    require_at_most(rules.size, MAX_CELLS, "cells in a search for long cycles")
    require_at_most(rules.base, MAX_BASE, "as the base of a search for long cycles")
    require_at_most(epochs, _MOST_EPOCHS, "epochs")
    if "samples" not in options:
        budget = budget.open_ended(OPEN_ENDED_SECONDS)
    found = Longest(rules, options.get("seed", 0))

    def tick(_: int = 0) -> None:
        budget.tick("searching", found.climbs, options.get("samples"), "epochs")

    try:
        workers, each = min(epochs, _EPOCHS_A_ROUND), epoch_bytes(rules)
        if not options.get("workers"):  # fewer threads, so that the population has room to grow
            spare = budget.memory() - _MOST_KINDS * (KIND_BYTES + rules.size)
            workers = min(workers, max(1, spare // each))
        with open_run(options, found.settings, workers, each, budget) as run:
            _Rounds(run, found, budget, tick).evolve(epochs)
    except LimitError as error:
        timed_out = error.option == "time_limit"
        if not (timed_out or found.climbs):
            raise
        if not timed_out or "samples" in options or found.period is None:
            done = f"{error}, with {found.climbs:,} epochs done"
            raise LimitError(done, found, error.option) from None
    return found


class _Rounds:
    def __init__(self, run: Run, found: Longest, budget: Budget, tick: Callable[..., None]) -> None:
        self._run, self._found, self._budget, self._tick = run, found, budget, tick
        self._rules, self._population = found._rules, Population(found._rules.base)

    def evolve(self, epochs: int) -> None:
        for first in range(0, epochs, _EPOCHS_A_ROUND):
            numbers = range(first, min(epochs, first + _EPOCHS_A_ROUND))
            self._make_room()
            seed, parents = self._found.settings["seed"], self._population.handed_on()
            tasks = (Task(n, run_epoch, (self._rules, n << 64 | seed, parents)) for n in numbers)
            ended: dict[int, Any] = {}
            for task, rows in self._run.results(tasks, self._tick):
                ended[task.number] = rows
                while self._found.climbs in ended:
                    self._take(self._entries(ended.pop(self._found.climbs)))

    def _make_room(self) -> None:
        if len(self._population) > _MOST_KINDS:
            self._population = self._population.thinned(_MOST_KINDS // 2)
        population = len(self._population) * (KIND_BYTES + self._rules.size)
        self._budget.require_memory(population + self._run.held, "the search")

    def _take(self, entries: list[Entry]) -> None:
        """Add an epoch's grids to the population. One that claims a record must first prove it."""
        for trial, selections in sorted(entries, reverse=True):
            if trial.period <= (self._found.period or 0) or self._prove(trial):
                self._population.add(trial, selections)
        self._found.climbs += 1

    def _prove(self, trial: Trial) -> bool:
        found, rules = self._found, self._rules
        history = History(trial.cells, rules, self._budget, self._tick)
        fate = history.fate_within(_PROOF_STEPS + _PROOF_IN_BASES * rules.base)
        if not fate or fate.cycle.period != trial.period:
            return False
        periods = sorted(set(history.cell_periods()))
        witness = Grid._of(history.cells_after(fate.cycle.transient), rules)
        found.period, found.cell_periods, found.witness = trial.period, periods, f"{witness}\n"
        return True

    def _entries(self, rows: Any) -> list[Entry]:
        try:
            return [self._entry(row) for row in rows]
        except (TypeError, ValueError):
            raise self._run.damaged() from None

    def _entry(self, row: Any) -> Entry:
        *numbers, cells, selections = row
        trial, rules = Trial._make([*numbers, bytes.fromhex(cells)]), self._rules
        whole = all(type(each) is int and each >= 0 for each in (*numbers, selections))
        fits = len(trial.cells) == rules.size and max(trial.cells) < rules.base
        if not (whole and fits and trial.period and trial.longest and trial.spot < rules.size):
            raise ValueError
        return trial, selections
