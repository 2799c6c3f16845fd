"""Name the well-known mistakes that would give a program's wrong answers."""

from contextlib import suppress
from functools import lru_cache

from unriddle._api.check.trial import PuzzleTrial
from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget
from unriddle._stress.hunt import QUICK_SECONDS
from unriddle.puzzles._contract import AnyPuzzle

_EVIDENCE = 8  # wrong answers that a mistake must explain


class Mistakes:
    def __init__(self, puzzle: AnyPuzzle) -> None:
        self.names: list[str] = []
        self._rules, self._examiner = puzzle.shrinker(), puzzle.examiner()
        self._wrong: list[PuzzleTrial] = []  # in the way of the first, as they got smaller
        self._verdicts = lru_cache(None)(self._verdicts_on)

    def note(self, trial: PuzzleTrial) -> None:
        """Keep the mistakes that explain this answer, and are not ruled out by an earlier one."""
        self._wrong.append(trial)
        del self._wrong[1:-_EVIDENCE]
        if self._wrong[0].faults[0].kind == "wrong":
            self.names = [
                name
                for name, fits in self._explanations(trial).items()
                if fits and all(self._explanations(each).get(name, True) for each in self._wrong)
            ]

    def fit(self, trial: PuzzleTrial) -> bool:
        """Tell whether one of those named gives this answer too, if any is named."""
        return not self.names or any(map(self._explanations(trial).get, self.names))

    def _explanations(self, trial: PuzzleTrial) -> dict[str, bool]:
        part = self._wrong[0].faults[0].part
        if not part:
            return self._verdicts(trial.data, None, None, trial.run.stdout)
        value = trial.taken[part].value if part in trial.taken else None
        return self._verdicts(trial.data, part, None if value is None else float(value), "")

    def _verdicts_on(
        self, data: bytes, part: int | None, value: float | None, output: str
    ) -> dict[str, bool]:
        verdicts: dict[str, bool] = {}
        said = output if part is None else value
        found = self._examiner.mistakes(self._rules.read(data), part, said, Budget(QUICK_SECONDS))
        with suppress(LimitError):  # the rest cannot be told
            verdicts.update(found)
        return verdicts
