"""Explore a region: the points of a lattice that have no negative entry.

Entry 0 of a point is its objective, which is to be made greatest. A region must be bounded.
`_region_kernel` is the compiled twin of `plain_shape` and `plain_branch`.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from unriddle._base.limits import Budget
from unriddle._native import kernels
from unriddle.engines.linear._lattice._points import Lattice, Vector
from unriddle.engines.linear._lattice._simplex import Tableau

if TYPE_CHECKING:
    from unriddle.engines.linear._lattice import _region_kernel
else:
    _region_kernel = kernels.load("unriddle.engines.linear._lattice._region_kernel")

FINENESS = 8  # corners are measured in eighths

_KERNEL_SPEEDUP = 10  # in nodes, against a fit that is partly Python
_CELL_BYTES = 48
_MOST_DENSE_CELLS = 50_000  # past this the plain tableau, which skips zeros, may be the faster


class Found(NamedTuple):
    coordinates: Vector | None  # of the best point seen
    complete: bool  # whether that settles the region


class Shape(NamedTuple):
    """From a corner for each entry, where that entry is greatest; all times FINENESS."""

    greatest: Vector
    sums: Vector  # of each entry over the corners


def compiled_relaxation(
    costs: Sequence[int], rows: Sequence[Sequence[int]], targets: Sequence[int], budget: Budget
) -> Tableau | None:
    """Return the tableau at the relaxation's optimum, if there is one and the kernel finds it."""
    if len(rows) * len(costs) > _MOST_DENSE_CELLS:
        return None
    columns = [[-entry for entry in column] for column in zip(costs, *rows, strict=True)]
    try:
        with _compiled(Lattice([0, *targets], columns), budget) as region:
            forms, *labels, determinant = region.relax()
    except OverflowError:
        return None
    basic, nonbasic = ([-2 - label for label in each] for each in labels)
    return Tableau(forms, [determinant] * len(forms), basic, nonbasic, 1, determinant, budget)


def shape(lattice: Lattice, budget: Budget) -> Shape | None:
    """Measure the region's real points. None if there are none."""
    try:
        with _compiled(lattice, budget) as region:
            measured = region.shape(FINENESS)
            return Shape(*measured) if measured else None
    except OverflowError:
        return plain_shape(lattice, budget)


def branch(lattice: Lattice, enough: int, patience: int, budget: Budget) -> Found:
    """Seek the best point by branch and bound, fixing the last coordinate first.

    Stops at a point whose objective is `enough`, or gives up after `patience` times the work of
    measuring the region and fitting a basis, roughly.
    """
    entries, count = len(lattice.origin), len(lattice.basis)
    budget.hold(_CELL_BYTES * entries * count**2 // 2, "the search's tableaux")
    try:
        with _compiled(lattice, budget) as region:
            return Found(*region.branch(enough, _KERNEL_SPEEDUP * patience * entries))
    except OverflowError:
        return plain_branch(lattice, enough, patience * entries, budget)


@contextmanager
def _compiled(lattice: Lattice, budget: Budget) -> Iterator["_region_kernel.Region"]:
    """Give the region to the kernel, and count its work. OverflowError means that it declines."""
    if not _region_kernel:
        raise OverflowError
    region = _region_kernel.Region(lattice.origin, lattice.basis, budget.check)
    try:
        yield region
    finally:
        budget.work += region.pivots
        budget.effort += (region.pivots + 20) * len(lattice.origin) * len(lattice.basis) * 2


def plain_shape(lattice: Lattice, budget: Budget) -> Shape | None:
    tableau = _feasible(lattice, budget)
    if tableau is None:
        return None
    while tableau.signed:
        tableau.drop_row(0)
    corners = []
    for entry in range(len(lattice.origin)):
        if entry in tableau.nonbasic:
            column = tableau.nonbasic.index(entry)
            leaving = tableau.blocking_row(column)
            assert leaving is not None
            tableau.pivot(leaving, column)
        tableau.maximise(tableau.basic.index(entry))
        budget.check()
        corners.append(tableau.values(len(lattice.origin), FINENESS))
    by_entry = list(zip(*corners, strict=True))
    return Shape(list(map(max, by_entry)), list(map(sum, by_entry)))


def plain_branch(lattice: Lattice, enough: int, nodes: int, budget: Budget) -> Found:
    root = relaxed(lattice, budget)
    best, least = None, 0
    path = [0] * len(lattice.basis)
    stack = [layers(root, lambda: least)] if root else []
    while stack and least <= enough:
        layer = next(stack[-1], None)
        if layer is None:
            stack.pop()
            continue
        if (nodes := nodes - 1) < 0:
            return Found(best, complete=False)
        path[-len(stack)], child = layer
        if len(stack) < len(path):
            stack.append(layers(child, lambda: least))  # noqa: B023 (meant to see it rise)
        else:
            best, least = path[:], child.rows[0][0] // child.scales[0] + 1
    return Found(best, complete=True)


def relaxed(lattice: Lattice, budget: Budget) -> Tableau | None:
    """Return the tableau of the real optimum. The objective and coordinates are signed rows."""
    tableau = _feasible(lattice, budget)
    if tableau:
        tableau.maximise()
    return tableau


def layers(tableau: Tableau, least: Callable[[], int]) -> Iterator[tuple[int, Tableau]]:
    """Yield each value of the last coordinate whose layer can reach `least()`, with its tableau.

    They go outwards from the real optimum. By concavity, one failure ends a direction.
    """
    index = tableau.signed - 1
    value, scale = tableau.rows[index][0], tableau.scales[index]
    below = value // scale
    ways = [(below, -1), (below + 1, 1)]
    if 2 * (value % scale) > scale:
        ways.reverse()
    while ways:
        whole, direction = ways.pop(0)
        column = tableau.entering_column(index, direction)
        if column is None and whole * scale == value:
            column = tableau.entering_column(index, -direction)
        if column is None:
            continue
        child = tableau.copy()
        child.rows[index][0] -= whole * scale
        child.pivot(index, column)
        child.drop_column(column)
        child.signed -= 1
        if child.restore(least()):
            ways.append((whole + direction, direction))
            yield whole, child


def _feasible(lattice: Lattice, budget: Budget) -> Tableau | None:
    """Return a tableau at some corner of the region, or None if it is empty."""
    entries, count = len(lattice.origin), len(lattice.basis)
    forms = [list(form) for form in zip(lattice.origin, *lattice.basis, strict=True)]
    tableau = Tableau.start([forms[0][:], *forms], range(-1, entries), [-1] * count, budget)
    for column in range(1, count + 1):  # each coordinate becomes a signed row
        rows = tableau.rows
        usable = (index for index in range(column, len(rows)) if rows[index][column])
        tableau.swap_rows(column, min(usable, key=lambda index: abs(rows[index][column])))
        tableau.pivot(column, column)
    tableau.signed = count + 1
    return tableau if tableau.restore() else None
