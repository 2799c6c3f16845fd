"""How many states to expand at once, and the kernel that files them."""

from math import ceil
from typing import TYPE_CHECKING

from unriddle._base.limits import Budget
from unriddle._native import kernels

__all__ = ["FIRST_BATCH", "allowed", "batch_size", "kernel"]

if TYPE_CHECKING:
    from unriddle.engines.search._frontier import _kernel as kernel
else:
    kernel = kernels.load("unriddle.engines.search._frontier._kernel")

FIRST_BATCH = 256


def batch_size(moves: int) -> int:
    """Return enough states to hide the cost of a NumPy call, and few enough to fit the cache."""
    return 4096 if moves <= 32 else max(FIRST_BATCH, 2**17 // moves)


def allowed(budget: Budget, expanded: int, wanted: int) -> int:
    """Return how many of the wanted states may still be expanded."""
    if budget.max_states and expanded + wanted > budget.max_states:
        return ceil(budget.max_states - expanded)
    return wanted
