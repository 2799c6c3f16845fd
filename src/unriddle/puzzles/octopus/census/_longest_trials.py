"""Guess the periods of many grids, each from a short run. The guesses only steer the search."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from math import lcm
from typing import TYPE_CHECKING, NamedTuple

from unriddle._native import kernels
from unriddle.puzzles.octopus._rules import Rules, kinds, offsets
from unriddle.puzzles.octopus._stepping import stepper_for

if TYPE_CHECKING:
    from unriddle.puzzles.octopus.census import _longest_kernel
else:
    _longest_kernel = kernels.load("unriddle.puzzles.octopus.census._longest_kernel")

BATCH = 512  # grids: the most lanes that any build has
MAX_BASE = 256  # so that a byte holds a cell
# Steps, in units of the base. Filming less than twice the longest period gives false guesses.
_SETTLING, _FILMED, _LONGEST = 20, 64, 32
_RETRIAL_TIMES, _RETRIAL_BYTES = 5, 2**25
_FLASHED = bytes([1] + [0] * 255)


class Trial(NamedTuple):
    period: int
    beat: int  # the commonest period of a cell
    background: int  # the cells that have it
    longest: int  # period of a cell
    spot: int  # a cell that has it
    cells: bytes


class Trials:
    """Tries grids out, for one thread. The film is `times` its usual length."""

    def __init__(self, rules: Rules, watch: Callable[[], object], times: int = 1) -> None:
        self._rules, self._watch = rules, watch
        self._steps = [each * rules.base for each in (_SETTLING, times * _FILMED, times * _LONGEST)]
        self._centre = rules.cell_at(tuple(side // 2 for side in rules.shape))
        self._studio = None
        if _longest_kernel:
            self._studio = _longest_kernel.Studio(
                rules.size, rules.base, self._centre, _neighbour_table(rules), self._steps
            )

    def run(self, grids: Sequence[bytes], unsettled: list[bytes]) -> Iterator[Trial]:
        """Yield what each grid becomes, if every cell shows a period. Note the others.

        That is the least shift under which its flashes agree. The state is the last in which the
        centre flashed, so that related grids are in phase, and can be spliced.
        """
        for periods, cells in self._in_lanes(grids) if self._studio else map(self._plainly, grids):
            if 0 not in (distinct := set(periods)):
                beat, longest = periods[self._centre], max(distinct)
                if 2 * (background := periods.count(beat)) <= len(periods):
                    background, beat = max((periods.count(period), period) for period in distinct)
                yield Trial(
                    lcm(*distinct), beat, background, longest, periods.index(longest), cells
                )
            else:
                unsettled.append(cells)

    def _in_lanes(self, grids: Sequence[bytes]) -> Iterator[tuple[list[int], bytes]]:
        assert self._studio
        size, lanes = self._rules.size, self._studio.lanes
        for first in range(0, len(grids), lanes):
            cells, packed = self._studio.run(b"".join(grids[first : first + lanes]), self._watch)
            periods = array("I", packed).tolist()
            for at in range(0, len(cells), size):
                yield periods[at : at + size], cells[at : at + size]

    def _plainly(self, grid: bytes) -> tuple[list[int], bytes]:
        size, (settling, filmed, longest) = self._rules.size, self._steps
        stepper = stepper_for(self._rules)
        moment, states = stepper.moment(grid, 0), []
        for _ in range(settling + filmed):
            self._watch()
            moment = stepper.after(moment, 1)
            states.append(bytes(iter(stepper.cells(moment))))
        film = b"".join(states[settling:]).translate(_FLASHED)
        periods = [
            next((shift for shift in range(1, longest + 1) if reel.startswith(reel[shift:])), 0)
            for reel in (film[cell::size] for cell in range(size))
        ]
        return periods, next(cells for cells in reversed(states) if not cells[self._centre])


def bytes_needed(rules: Rules) -> int:
    """Return the bytes of the films, and of a batch's grids and periods."""
    return _film_bytes(rules) * (1 + retrial_times(rules)) + BATCH * rules.size * 64


def _film_bytes(rules: Rules) -> int:
    return BATCH * rules.size * _FILMED * rules.base // 8


def retrial_times(rules: Rules) -> int:
    """Return how many times as long a second film is, or 0 where it would be too large."""
    return min(_RETRIAL_TIMES, _RETRIAL_BYTES // _film_bytes(rules))


def _neighbour_table(rules: Rules) -> bytes:
    """Return each cell's neighbours in whole groups of eight, as a board's layout has them."""
    around = offsets(rules)
    width = 8 * max(1, -(-max(map(len, around)) // 8))
    table = array("I")
    for cell, kind in enumerate(kinds(rules.shape)):
        table.extend(cell + offset for offset in around[kind])
        table.extend([rules.size] * (width - len(around[kind])))
    return table.tobytes()
