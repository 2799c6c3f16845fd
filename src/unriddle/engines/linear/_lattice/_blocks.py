"""Improve a reduced basis by block reduction in doubles, and check the result exactly."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from unriddle._base.limits import Budget
from unriddle._native import kernels
from unriddle.engines.linear._lattice._points import Vector

if TYPE_CHECKING:
    from unriddle.engines.linear._lattice import _blocks_kernel
else:
    _blocks_kernel = kernels.load("unriddle.engines.linear._lattice._blocks_kernel")

_TOURS = 4


def block_change(basis: list[Vector], unit: int, sizes: Iterable[int], budget: Budget) -> Any:
    """Return a unimodular `fmpz_mat` that shortens the basis, or None if it finds none.

    The blocks have each of the sizes in turn. `unit` brings the entries near 1.
    """
    from flint import fmpz_mat

    if not _blocks_kernel:
        return None
    try:
        blocks = _blocks_kernel.Basis([[each / unit for each in row] for row in basis])
        for size in sizes:
            for _ in range(_TOURS):
                for start in range(len(basis) - 1):
                    budget.check()
                    blocks.improve(start, size)
        change = fmpz_mat([list(map(int, row)) for row in blocks.change()])
    except (OverflowError, ValueError):  # a number past doubles, or none at all
        return None
    return change if abs(change.det()) == 1 else None
