"""Give a file to the kernel, and whatever it declines to the general route."""

from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget
from unriddle._input.text import Text
from unriddle.puzzles.factory._answer import FactoryAnswer
from unriddle.puzzles.factory._runs import Run, kernel, note_repeats


def solve(
    text: Text, budget: Budget, part: int | None = None, method: str = "auto"
) -> FactoryAnswer:
    run = None
    if kernel and method == "auto":
        data = text.as_bytes()
        run = Run(data, 0, 1, part)
        answer = FactoryAnswer(run.machines)
        try:
            run.extend(budget)
        except LimitError as error:
            answer._stopped_by(error, part)
            raise
        if run.count and run.end == len(data):
            answer.part1, answer.part2 = run.totals()
            note_repeats(data)
            return answer
    from unriddle.puzzles.factory._general import solve_any

    return solve_any(text, budget, part, method, run)
