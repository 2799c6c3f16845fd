"""Make new grids for a search for long cycles, from parents that are on their cycles.

A child is its parent at some step, turned or mirrored, and then changed: in a few cells close
together, in a small box, or by a graft of another grid's corner. A graft works best if the
backgrounds meet in phase, so it comes from the donor and step whose cells agree most on the seam.

The first grids are mostly mirror-symmetric, which gives a fast background far more often.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from itertools import permutations, product
from math import lcm, prod
from operator import sub
from typing import NamedTuple

from unriddle._base.dice import Dice
from unriddle.puzzles.octopus._rules import Rules, kinds, offsets
from unriddle.puzzles.octopus._stepping import stepper_for
from unriddle.puzzles.octopus.census._longest_trials import Trial

_GRAFTS, _BOXES = 0.55, 0.3  # the shares of children, and of the other children
_FROM_PARENTS = 0.4  # the share of grafts that take any corner of another parent
_PERIODS_COMPARED, _DONORS_COMPARED = 3, 6
_DONORS_A_PERIOD = 12
_MOST_PHASES = 8
# A bit for each level, in two tables of bytes, so that one `&` finds the cells that agree.
_LEVEL_BITS = [bytes(1 << level % 16 >> half & 255 for level in range(256)) for half in (0, 8)]

Sides = tuple[int, ...]
Corner = tuple[bool, ...]  # for each axis, whether it is at the start


class _Frame(NamedTuple):
    """A grid at one step, in two forms that a graft can mask."""

    cells: int
    level_bits: int


Beat = list[_Frame]  # a grid at each step of its beat, turned so that the corner to be cut is first


class Breeder:
    def __init__(self, rules: Rules, dice: Dice) -> None:
        self._rules, self._dice, self._levels = rules, dice, range(rules.base)
        around, shape, self._size = offsets(rules), rules.shape, rules.size
        self._patches = [
            [cell + offset for offset in (0, *around[kind])]
            for cell, kind in enumerate(kinds(shape))
        ]
        halves = ([min(at, side - 1 - at) for at in range(side)] for side in shape)
        self._mirrored = list(map(rules.cell_at, product(*halves)))
        axes = range(len(shape))
        turns = [turn for turn in permutations(axes) if shape == tuple(shape[a] for a in turn)]
        self._poses = list(product(turns, product((True, False), repeat=len(shape))))
        self._cuts = [range(-(-side * 3 // 10), -(-side * 7 // 10) + 1) for side in shape]
        self._stepper = stepper_for(rules)
        self._donors: dict[int, list[Trial]] = {}  # by the longest period of a cell
        self._periods: list[int] = []  # one for each donor
        self._beat_of_donor = lru_cache(maxsize=2**18 // rules.size)(self._at_longest_corner)

    def add_donor(self, trial: Trial) -> None:
        donors = self._donors.setdefault(trial.longest, [])
        if len(donors) < _DONORS_A_PERIOD:
            donors.append(trial)
            self._periods.append(trial.longest)

    def stranger(self) -> bytes:
        levels = self._dice.picks(self._levels, self._rules.size)
        return bytes(map(levels.__getitem__, self._mirrored) if self._dice.chance(0.8) else levels)

    def offspring(self, parents: Sequence[Trial], size: int) -> list[bytes]:
        dice, children = self._dice, []
        beats = [self._beat(parent, *dice.pick(self._poses)) for parent in parents]
        for parent, beat in zip(parents, beats, strict=True):
            for frame in dice.picks(beat, size):
                if not dice.chance(_GRAFTS):
                    children.append(self._mutant(bytearray(frame.cells.to_bytes(self._size))))
                elif dice.chance(_FROM_PARENTS):
                    children.append(self._graft(frame, dice.picks(beats, _DONORS_COMPARED)))
                else:
                    children.append(self._graft(frame, self._donors_for(parent)))
        return children

    def _mutant(self, cells: bytearray) -> bytes:
        dice = self._dice
        if not dice.chance(_BOXES):
            for cell in dice.picks(dice.pick(self._patches), dice.between(1, 3)):
                cells[cell] = dice.pick(self._levels)
            return bytes(cells)
        box = {*self._patches[centre := dice.between(0, len(cells) - 1)]}
        box.update(self._patches[dice.pick(self._patches[centre])])
        if dice.chance(0.5):  # its regions stay, in another phase
            gains = [dice.pick(self._levels)] * len(box)
        else:
            gains = dice.picks(self._levels, len(box))
        for cell, gain in zip(sorted(box), gains, strict=True):
            cells[cell] = (cells[cell] + gain) % self._rules.base
        return bytes(cells)

    def _donors_for(self, parent: Trial) -> Iterable[Beat]:
        """Return corners with a period that would lengthen the parent's."""
        periods = self._dice.picks(self._periods, _PERIODS_COMPARED)
        donors = self._donors[max(periods, key=partial(lcm, parent.period))]
        return map(self._beat_of_donor, self._dice.picks(donors, _DONORS_COMPARED))

    def _graft(self, frame: _Frame, donors: Iterable[Beat]) -> bytes:
        box, seam = _cut(self._rules.shape, tuple(map(self._dice.pick, self._cuts)))
        wanted = frame.level_bits & seam
        _, graft = max(
            [((wanted & bits).bit_count(), cells) for beat in donors for cells, bits in beat]
        )
        return (frame.cells & ~box | graft & box).to_bytes(self._size)

    def _at_longest_corner(self, donor: Trial) -> Beat:
        spot, shape = self._rules.position_of(donor.spot), self._rules.shape
        near = tuple(2 * at < side for at, side in zip(spot, shape, strict=True))
        return self._beat(donor, tuple(range(len(shape))), near)

    def _beat(self, trial: Trial, axes: Sides, near: Corner) -> Beat:
        posed = bytes(map(trial.cells.__getitem__, _order(self._rules.shape, axes, near)))
        moment, frames, (low, high) = self._stepper.moment(posed, 0), [], _LEVEL_BITS
        for _ in range(min(trial.beat, _MOST_PHASES)):
            cells = self._stepper.cells(moment)
            cells = cells if isinstance(cells, bytes) else bytes(iter(cells))
            bits = cells.translate(low) + cells.translate(high)
            frames.append(_Frame(int.from_bytes(cells), int.from_bytes(bits)))
            moment = self._stepper.after(moment, 1)
        return frames


@lru_cache(maxsize=512)
def _order(shape: Sides, axes: Sides, near: Corner) -> list[int]:
    """Return the cells, counting along these axes from their near or far ends."""
    spans = []
    for axis, from_start in zip(axes, near, strict=True):
        stride = prod(shape[axis + 1 :])
        places = range(0, shape[axis] * stride, stride)
        spans.append(places if from_start else places[::-1])
    return list(map(sum, product(*spans)))


@lru_cache(maxsize=512)
def _cut(shape: Sides, lengths: Sides) -> tuple[int, int]:
    """Return masks: of a box in the first corner, and of the level bits along its seam."""
    beyond = [max(map(sub, position, lengths)) for position in product(*map(range, shape))]
    box = bytes(255 * (each < 0) for each in beyond)
    seam = bytes(255 * (each in (-1, 0)) for each in beyond)
    return int.from_bytes(box), int.from_bytes(seam + seam)
