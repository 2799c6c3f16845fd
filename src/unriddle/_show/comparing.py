"""Run each of a puzzle's methods on one item, and tabulate their work and time."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from time import perf_counter

from unriddle._base.imports import import_module
from unriddle._base.limits import Budget
from unriddle._show.pages import Page

Trial = Callable[[str, Budget], tuple[str, str]]  # runs a method; words its result and its work


def compare(
    page: Page, methods: Sequence[str], trial: Trial, budget: Budget, modules: Sequence[str]
) -> None:
    """Add the table. The methods share the time limit equally, and may use the `modules`."""
    for module in modules:  # loaded now, so that loading is not timed
        with suppress(ImportError):
            import_module(module)
    share = (budget.time_limit or 0) / len(methods)
    rows = []
    for method in methods:
        started = perf_counter()
        result, work = trial(method, Budget(share, budget.memory_limit))
        rows.append((method, result, work, f"{1000 * (perf_counter() - started):,.1f} ms"))
    page.heading("The methods compared")
    page.table(("method", "result", "work", "time"), rows, left="<<<")
    if share:
        page.say(f"Each method had {share:g} s, an equal share of --time-limit.")
