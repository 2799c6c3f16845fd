"""Choose the route for a grid, and word the answer."""

from __future__ import annotations

from unriddle._base.answer import PartsAnswer, Verdict
from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget
from unriddle._input.text import Text
from unriddle._native import kernels
from unriddle.puzzles.octopus._options import USUAL_BASE, USUAL_STEPS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from unriddle.puzzles.octopus import _quick_kernel
else:
    _quick_kernel = kernels.load("unriddle.puzzles.octopus._quick_kernel")

_USUAL_BYTES = 109  # ten rows of ten
_SMALL = 2**12  # bytes that may be such a grid in its wrapping
_FEW_STEPS = 1_000  # a count this short is work of known length, not a search
_GRACE_SECONDS = 2  # past the time limit, in which such a count may still finish


class OctopusAnswer(PartsAnswer):
    puzzle = "octopus"
    _keys = (*PartsAnswer._keys, "steps", "transient", "period")

    steps = USUAL_STEPS
    transient: int | None = None
    period: int | None = None

    def _counted(self, part: int) -> str:
        if part == 1:
            return f"flashes in {_steps(self.steps)}"
        return "the first step in which every cell flashes"


def solve(text: Text, budget: Budget, part: int | None = None, **options: Any) -> OctopusAnswer:
    answer = OctopusAnswer()
    if _quick_kernel and not options and (found := _on_quick_kernel(text, part or 0)):
        if part != 2:
            answer.part1 = found[0]
        if part != 1:
            _, answer.part2, answer.transient = found
            answer.period = USUAL_BASE
        return answer
    answer.steps = options.pop("steps", USUAL_STEPS)
    try:
        _solve_any_grid(answer, text, budget, part, options)
    except LimitError as error:
        answer._stopped_by(error, part)
        raise
    return answer


def _on_quick_kernel(text: Text, part: int) -> tuple[int, int, int] | None:
    """Solve a grid of at most 10x10, however wrapped. The reader may doubt a smaller one."""
    data = text.as_bytes()
    found = _quick_kernel.solve(data, part)
    if (found and len(data) >= _USUAL_BYTES) or len(data) > _SMALL:
        return found
    import unriddle.puzzles.octopus._parse as reader

    if not found:
        data = reader.body(text).as_bytes()
        found = _quick_kernel.solve(data, part)
    if found and len(data) < _USUAL_BYTES:
        reader.read(text)
    return found


def _solve_any_grid(
    answer: OctopusAnswer, text: Text, budget: Budget, part: int | None, options: dict[str, Any]
) -> None:
    from unriddle.puzzles.octopus._history import History
    from unriddle.puzzles.octopus._parse import read

    watch = _Watch(budget)
    history = History(*read(text, **options), budget, watch)
    if part != 2:
        few = answer.steps <= _FEW_STEPS
        watch.goal = answer.steps if few else None
        walk = few and (part == 1 or not history.can_search())
        count = history.flashes_by_walking if walk else history.flashes_in
        answer.part1 = count(answer.steps)
        watch.goal = None
    if part != 1:
        (answer.transient, answer.period), answer.part2 = history.fate()
        if answer.part2 is None:
            reason = (
                f"the cells never all flash at once: after {_steps(answer.transient)} "
                f"the grid repeats every {_steps(answer.period)}"
            )
            answer._verdicts = {"part2": Verdict("impossible", reason)}


class _Watch:
    """Shows progress and keeps the time limit, which a short count may overrun a little."""

    def __init__(self, budget: Budget) -> None:
        self.goal: int | None = None  # the steps of a short count, while it runs
        self._furthest = 0
        self._budget = budget.open_ended()
        self._grace = Budget(budget.time_limit and budget.time_limit + _GRACE_SECONDS)

    def __call__(self, step: int) -> None:
        self._furthest = max(self._furthest, step)
        budget = self._grace if self.goal else self._budget
        try:
            budget.tick("stepping", self._furthest, self.goal, "steps")
        except LimitError:
            raise LimitError(
                f"stopped at the time limit of {self._budget.time_limit:g} s, "
                f"with no cycle found in {_steps(self._furthest)}",
                option="time_limit",
            ) from None


def _steps(count: int) -> str:
    return "1 step" if count == 1 else f"{count:,} steps"
