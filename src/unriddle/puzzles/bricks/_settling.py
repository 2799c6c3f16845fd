"""Settle any boxes on the kernels, on the cheapest floor that takes them.

The cost follows the number of bricks and their contacts, not their coordinates.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

from unriddle._native import kernels

if TYPE_CHECKING:
    from unriddle.puzzles.bricks import (
        _buckets_kernel,
        _footprints_kernel,
        _height_map_kernel,
        _kernel,
    )
else:
    _kernel = kernels.load("unriddle.puzzles.bricks._kernel")
    _height_map_kernel = kernels.load("unriddle.puzzles.bricks._height_map_kernel")
    _buckets_kernel = kernels.load("unriddle.puzzles.bricks._buckets_kernel")
    _footprints_kernel = kernels.load("unriddle.puzzles.bricks._footprints_kernel")

COMPILED = all((_kernel, _height_map_kernel, _buckets_kernel, _footprints_kernel))

Tick = Callable[..., None]  # takes the bricks done, and perhaps the contacts kept


class Floor(Protocol):
    """Finds what lies under each brick of a `Settling`."""

    def drop_batch(self) -> bool:
        """Drop the next few thousand bricks, or decline with False."""


FLOORS: tuple[Callable[["_kernel.Settling", Tick], Floor], ...] = (
    lambda settling, _: _height_map_kernel.HeightMap(settling),
    lambda settling, _: _buckets_kernel.BucketGrid(settling),
    lambda settling, tick: _footprints_kernel.FootprintTree(settling, tick),
)


def settle_packed(packed: bytearray, keep_supports: bool, tick: Tick) -> "_kernel.Settling":
    """Return the fall once every brick is at rest, or two are found to overlap."""
    settling = _kernel.Settling(packed, keep_supports, tick)
    for make_floor in FLOORS:
        if _drop_all(settling, make_floor(settling, tick)):
            break
        settling.start_again()
    return settling


def _drop_all(settling: "_kernel.Settling", floor: Floor) -> bool:
    while floor.drop_batch():
        if settling.take_batch():
            return True
    return False
