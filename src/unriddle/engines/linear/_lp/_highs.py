"""HiGHS's presolve and simplex method, for the first basis of a large program. It only steers."""

from array import array
from threading import Event, Thread
from typing import Any

from unriddle._base.limits import Budget
from unriddle.engines.linear._lp._floats import rough
from unriddle.engines.linear._program import Form

_POLL_SECONDS = 0.05
_STEPS_A_VARIABLE = 100  # beyond this it is cycling


def highs_basis(
    rows: list[Form],
    exponents: list[int],
    variables: list[tuple[float, float, float]],
    budget: Budget,
) -> bytes | None:
    """Return the places at which HiGHS ends, given each variable's scaled bounds and cost.

    Its scheduler belongs to the thread that first runs it, and it hears no Ctrl-C. So it gets a
    thread of its own, which leaves the caller's use of HiGHS as it was.
    """
    import highspy

    width, starts, columns, entries = len(variables) - len(rows), array("i", [0]), array("i"), []
    for row, own in zip(rows, exponents[width:], strict=True):
        columns.extend(row)
        starts.append(len(columns))
        entries += [rough(entry, 1, own - exponents[at]) for at, entry in row.items()]
    lower, upper, costs = (array("d", each) for each in zip(*variables, strict=True))
    highs: Any = highspy.Highs()  # type: ignore[no-untyped-call]
    options = {"output_flag": False, "threads": 1, "small_matrix_value": 1e-12}
    options["simplex_iteration_limit"] = min(2**31 - 1, 1000 + _STEPS_A_VARIABLE * len(variables))
    for option in options.items():
        highs.setOptionValue(*option)
    by_row, minimise = 2, 1
    highs.passModel(
        *(width, len(rows), len(entries), by_row, minimise, 0.0),
        *(costs[:width], lower[:width], upper[:width], lower[width:], upper[width:]),
        *(starts, columns, array("d", entries), array("i", bytes(4 * width))),
    )
    stop = Event()
    highs.cbSimplexInterrupt.subscribe(lambda event: event.interrupt(stop.is_set()))
    thread = Thread(target=highs.run, daemon=True)
    try:
        thread.start()
        while thread.is_alive():
            thread.join(_POLL_SECONDS)
            budget.check()
    finally:
        stop.set()
        thread.join(20 * _POLL_SECONDS)
    basis = highs.getBasis()
    places = bytes(place.value % 3 for place in (*basis.col_status, *basis.row_status))
    return places if basis.valid and len(places) == len(variables) else None
