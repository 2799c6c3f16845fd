"""Sort many octopus grids by the cycle that each falls into.

The grids are numbered, and a grid's cells follow from the seed and its number. Runs of numbers are
the chunks of work, and their tallies add up to the same in any order: so the result does not depend
on the workers, or on how often the census was stopped and resumed.
"""

from typing import TYPE_CHECKING, Any, Literal, overload

from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget
from unriddle._base.options import check_options, pop_budget
from unriddle.puzzles.octopus.census._classify import Classification
from unriddle.puzzles.octopus.census._options import OPTIONS, plan_of
from unriddle.puzzles.octopus.census._plan import Method, Plan
from unriddle.puzzles.octopus.census._report import Census
from unriddle.puzzles.octopus.census._run import open_run
from unriddle.puzzles.octopus.census._tally import Tally

if TYPE_CHECKING:
    from unriddle.puzzles.octopus.census._longest import Longest


@overload
def census(
    shape: tuple[int, ...] | str | None = None, *, longest: Literal[True], **options: Any
) -> "Longest": ...
@overload
def census(shape: tuple[int, ...] | str | None = None, **options: Any) -> Census: ...
def census(shape: tuple[int, ...] | str | None = None, **options: Any) -> "Census | Longest":
    """Classify `samples` random octopus grids of a shape, or with `exhaustive=True` all of them.

    With `longest=True`, search for a long cycle instead, and return the longest that is proved.

    Options are those of `unriddle census`: `method`, `seed`, `symmetric`, `base`, `torus`,
    `neighbours`, `max_steps`, `workers`, `scheduler`, `store`, `time_limit` and `memory_limit`. The
    result's attributes are the keys of its JSON.

    Raises InputError for a bad option, store or scheduler, and LimitError when a limit stops the
    work; its `.partial` is then the census of the finished chunks.

    >>> every = census((2, 2), exhaustive=True)
    >>> every.periods, every.synchronised
    ({7: 840, 8: 1260, 10: 7900}, 7900)
    """
    options = check_options("census", OPTIONS, {"shape": shape, **options})
    budget = pop_budget(options)
    if options.get("longest"):
        from unriddle.puzzles.octopus.census._longest import search

        return search(options, budget)
    return _count(plan_of(options), options, budget)


def _count(plan: Plan, options: dict[str, Any], budget: Budget) -> Census:
    method = _method(plan, options, budget)
    name, wanted = method.division
    total = Tally()

    def tick() -> None:
        budget.tick("census", total.grids + run.underway(), plan.grids, "grids")

    try:
        with open_run(
            options, plan.settings(), method.chunks, method.bytes_each, budget, {name: wanted}
        ) as run:
            for task, fields in run.results(method.tasks(run.division(name, wanted)), tick):
                if (tally := method.tally(task, fields)) is None:
                    raise run.damaged()
                total = total.plus(tally)
            if total.grids != plan.grids:
                raise run.damaged()
    except LimitError as error:
        if not total.grids and error.option != "time_limit":
            raise
        done = f"{error}, with {total.grids:,} of {plan.grids:,} grids done"
        raise LimitError(done, Census(plan, total), error.option) from None
    return Census(plan, total)


def _method(plan: Plan, options: dict[str, Any], budget: Budget) -> Method:
    if plan.symbolic:
        from unriddle.puzzles.octopus.census._symbolic import SymbolicCount

        return SymbolicCount(plan, options.get("workers"), budget)
    return Classification(plan)
