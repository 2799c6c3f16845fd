"""Run each of a puzzle's methods on one item, and tabulate their work and time."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from time import perf_counter

from unriddle._core.limits import Limits
from unriddle._core.pages import Page
from unriddle._core.puzzle import import_module

Trial = Callable[[str, Limits], tuple[str, str]]  # runs a method; words its result and its work


def compare(
    page: Page, methods: Sequence[str], trial: Trial, limits: Limits, modules: Sequence[str]
) -> None:
    """Add the table. The methods share the time limit equally, and may use the `modules`."""
    for module in modules:  # loaded now, so that loading is not timed
        with suppress(ImportError):
            import_module(module)
    share = limits._replace(time_limit=(limits.time_limit or 0) / len(methods))
    rows = []
    for method in methods:
        started = perf_counter()
        result, work = trial(method, share)
        rows.append((method, result, work, f"{1000 * (perf_counter() - started):,.1f} ms"))
    page.heading("The methods compared")
    page.table(("method", "result", "work", "time"), rows, left="<<<")
    if share.time_limit:
        page.say(f"Each method had {share.time_limit:g} s, an equal share of --time-limit.")
