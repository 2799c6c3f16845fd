"""One climb: breed from the most promising grids of a stock, which has a grid for each period.

A long period is the least common multiple of those of a few small regions, in a sea with one beat.
So a grid's merit is more than its period: a large sea has room for another region, and a fast sea
holds more kinds of them. Each litter that a period has had counts against it, so the search leaves
a dead end for shorter periods, and comes back when those are as worn.

A child differs in a few cells close together, or has a corner grafted from another parent or from a
donor. A region with a large prime period is a rare find, so the stock keeps a donor for each period
that a cell has had. A graft takes best if the seas meet in phase, so it is cut at the step at which
the cells along the seam agree most.

The first grids are mostly mirror-symmetric, as those find a fast sea hundreds of times as often.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from heapq import nlargest
from itertools import cycle, islice, permutations, product
from math import lcm, prod
from operator import eq

from unriddle._base.dice import Dice
from unriddle.puzzles.octopus._rules import Rules, kinds, offsets
from unriddle.puzzles.octopus._stepping import stepper_for
from unriddle.puzzles.octopus.census._longest_trials import BATCH, Trial, Trials

BATCHES = 24
_NEW_BATCHES = 4  # of random grids, in a climb that starts with few parents
_PARENTS = 32  # of a batch
_STOCK = 600  # grids handed to a climb
_GRAFTS, _FROM_DONORS = 0.5, 0.6  # the shares of children, and of grafts
_CUTS_COMPARED = 2
_MOST_PHASES = 8
_DONORS_COMPARED = 3
_BEAT_WORTH = 8  # a sea that is a step faster is worth this factor of the period

Sides = tuple[int, ...]
Corner = tuple[bool, ...]  # for each axis, whether it is at the start
Entry = tuple[Trial, int]  # and the litters that its period has had


class Stock:
    def __init__(self, base: int, entries: Iterable[Entry] = ()) -> None:
        self._base = base
        self._trials: dict[int, Trial] = {}
        self._litters: dict[int, int] = {}
        self._promise: dict[int, int] = {}
        self._donors: dict[int, Trial] = {}
        for trial, litters in entries:
            self.add(trial, litters)

    def add(self, trial: Trial, litters: int = 0) -> None:
        """A grid replaces one with its period unless its sea is much smaller, so seas drift."""
        period, merit = trial.period, self._merit(trial)
        if merit >= self._merit(self._donors.get(trial.longest, trial)):
            self._donors[trial.longest] = trial
        old = self._trials.get(period, trial)
        if 16 * merit >= 15 * self._merit(old):
            old = self._trials[period] = trial
        litters = self._litters[period] = self._litters.get(period, 0) + litters
        self._promise[period] = (self._merit(old) ** 2 << 32) // (1 + litters) ** 2

    def donors(self) -> list[Trial]:
        return list(self._donors.values())

    def handed_on(self) -> list[Entry]:
        """Return what a climb starts from: the most promising grids, and the donors."""
        best = self.best(_STOCK)
        held = {trial.period for trial, _ in best}
        donors = {trial.period: trial for trial in self.donors() if trial.period not in held}
        return best + [(trial, self._litters[period]) for period, trial in donors.items()]

    def litters(self) -> list[Entry]:
        return [(self._trials[period], count) for period, count in self._litters.items() if count]

    def best(self, count: int) -> list[Entry]:
        periods = nlargest(count, self._promise, key=self._promise.__getitem__)
        return [(self._trials[period], self._litters[period]) for period in periods]

    def _merit(self, trial: Trial) -> int:
        worth: int = _BEAT_WORTH ** max(0, self._base - trial.beat)
        return trial.period * trial.sea**2 * worth


def climb(
    rules: Rules, seed: int, entries: Sequence[Entry], watch: Callable[[int], object]
) -> list[list[int | str]]:
    """Return the best trials that are new or have bred, each with the litters that it had here."""
    stock, breeder = Stock(rules.base, entries), _Breeder(rules, Dice(seed))
    trials = Trials(rules, lambda: watch(0))
    for batch in range(BATCHES):
        parents = [trial for trial, _ in stock.best(_PARENTS)]
        if not parents or (batch < _NEW_BATCHES and len(entries) < _PARENTS):
            grids = [breeder.stranger() for _ in range(BATCH)]
        else:
            donors = stock.donors()
            turns = islice(cycle(parents), BATCH)
            grids = [breeder.child(parent, parents, donors) for parent in turns]
            for parent in parents:
                stock.add(parent, 1)
        for trial in trials.run(grids):
            stock.add(trial)
    before = {trial.period: litters for trial, litters in entries}
    ended = {entry[0].period: entry for entry in stock.handed_on() + stock.litters()}
    return [
        [*trial[:-1], trial.cells.hex(), had]
        for trial, litters in ended.values()
        if (had := litters - before.get(trial.period, 0)) or trial.period not in before
    ]


class _Breeder:
    def __init__(self, rules: Rules, dice: Dice) -> None:
        self._rules, self._dice, self._levels = rules, dice, range(rules.base)
        around = offsets(rules)
        self._patches = [
            [cell + offset for offset in (0, *around[kind])]
            for cell, kind in enumerate(kinds(rules.shape))
        ]
        halves = ([min(at, side - 1 - at) for at in range(side)] for side in rules.shape)
        axes = range(len(rules.shape))
        self._turns = [
            turn
            for turn in permutations(axes)
            if rules.shape == tuple(rules.shape[a] for a in turn)
        ]
        self._mirrored = list(map(rules.cell_at, product(*halves)))
        self._stepper = stepper_for(rules)
        self._phases = lru_cache(maxsize=4 * _PARENTS)(self._states_in_a_beat)

    def stranger(self) -> bytes:
        levels = self._dice.picks(self._levels, self._rules.size)
        return bytes(map(levels.__getitem__, self._mirrored) if self._dice.chance(0.8) else levels)

    def child(self, parent: Trial, parents: Sequence[Trial], donors: Sequence[Trial]) -> bytes:
        dice, cells, shape = self._dice, bytearray(parent.cells), self._rules.shape
        if not dice.chance(_GRAFTS):
            for cell in dice.picks(dice.pick(self._patches), dice.between(1, 3)):
                cells[cell] = dice.pick(self._levels)
        elif dice.chance(_FROM_DONORS):
            choice = dice.picks(donors, _DONORS_COMPARED)
            donor = max(choice, key=lambda donor: lcm(parent.period, donor.longest))
            spot = self._rules.position_of(donor.spot)
            near = tuple(2 * at < side for at, side in zip(spot, shape, strict=True))
            self._graft(cells, donor, near)
        else:
            self._graft(cells, dice.pick(parents), self._any_corner())
        return bytes(cells)

    def _any_corner(self) -> Corner:
        return tuple(self._dice.picks((False, True), len(self._rules.shape)))

    def _graft(self, cells: bytearray, donor: Trial, near: Corner) -> None:
        """Copy one of the donor's corners to any corner, turned at random."""
        dice, shape = self._dice, self._rules.shape
        ends, phases, cuts = self._any_corner(), self._phases(donor), []
        for _ in range(_CUTS_COMPARED):
            lengths = tuple(dice.between(-(-side * 4 // 10), -(-side * 6 // 10)) for side in shape)
            targets, outside = _cut(shape, dice.pick(self._turns), ends, lengths)
            sources, beyond = _cut(shape, self._turns[0], near, lengths)
            seam = bytes(map(cells.__getitem__, outside))
            cuts += [
                (len(seam) - sum(map(eq, seam, map(at.__getitem__, beyond))), at, targets, sources)
                for at in phases
            ]
        _, levels, targets, sources = min(cuts, key=lambda cut: cut[0])
        for target, source in zip(targets, sources, strict=True):
            cells[target] = levels[source]

    def _states_in_a_beat(self, trial: Trial) -> list[bytes]:
        moment, states = self._stepper.moment(trial.cells, 0), []
        for _ in range(min(trial.beat, _MOST_PHASES)):
            states.append(bytes(iter(self._stepper.cells(moment))))
            moment = self._stepper.after(moment, 1)
        return states


@lru_cache(maxsize=512)
def _cut(shape: Sides, axes: Sides, near: Corner, lengths: Sides) -> tuple[list[int], list[int]]:
    """Return the cells of a box in a corner, and those that border it."""
    box = _corner(shape, axes, near, lengths)
    wider, inside = _corner(shape, axes, near, tuple(each + 1 for each in lengths)), set(box)
    return box, [cell for cell in wider if cell not in inside]


def _corner(shape: Sides, axes: Sides, near: Corner, lengths: Sides) -> list[int]:
    """Return the cells of a box, counting along these axes from their near or far ends."""
    spans = []
    for axis, from_start, length in zip(axes, near, lengths, strict=True):
        stride = prod(shape[axis + 1 :])
        places = range(0, shape[axis] * stride, stride)
        spans.append((places if from_start else places[::-1])[:length])
    return list(map(sum, product(*spans)))
