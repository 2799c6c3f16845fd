"""The grids that a search for long cycles has found, and which of them deserve to breed.

A long period is the least common multiple of those of a few small regions, in a background with
one period. So a grid's merit is more than its period: a large background has room for another
region, and a fast one holds more kinds of them. Each selection as a parent counts against a grid,
so the search leaves a dead end, and comes back once the other grids have been tried as much.

A region with a large prime period is a rare find, and first turns up in a poor grid. So grids are
also ranked within a niche, of those whose periods share their two largest factors.
"""

from collections.abc import Iterable
from functools import lru_cache
from heapq import heappop, heappush, heapreplace

from unriddle._base.dice import Dice
from unriddle.puzzles.octopus.census._longest_trials import Trial

_BEAT_WORTH = 8  # a background that is a step faster is worth this factor of the period
_FROM_NICHES = 0.7  # the share of parents
_NICHES_COMPARED = 3
_HANDED_ON, _HANDED_ON_A_NICHE = 600, 8
KIND_BYTES = 800  # in a population, besides its cells
_LARGEST_FACTOR = 2**10  # that is looked for; what is left counts as one

Entry = tuple[Trial, int]  # and how often its kind was selected as a parent
Kind = tuple[int, int, int]
Niche = tuple[int, ...]


def kind_of(trial: Trial) -> Kind:
    """One grid of each kind is kept. The background's size tells layouts of regions apart."""
    return trial.period, trial.longest, trial.background


class Population:
    def __init__(self, base: int, entries: Iterable[Entry] = ()) -> None:
        self._base = base
        self._trials: dict[Kind, Trial] = {}
        self._selections: dict[Kind, int] = {}
        self._all = _Ranking(self._selections, penalty=2)
        self._niches: dict[Niche, _Ranking] = {}
        self._rankings: list[_Ranking] = []  # of the niches, to draw from
        for trial, selections in entries:
            self.add(trial, selections)

    def __len__(self) -> int:
        return len(self._trials)

    def add(self, trial: Trial, selections: int = 0) -> bool:
        """Tell whether its kind is new. It replaces the old grid, so that each kind drifts."""
        kind = kind_of(trial)
        new = kind not in self._trials
        self._trials[kind] = trial
        self._selections[kind] = self._selections.get(kind, 0) + selections
        if new:
            merit = trial.period * trial.background * _BEAT_WORTH ** max(0, self._base - trial.beat)
            self._all.add(kind, merit)
            niche = _niche(trial.period, self._base)
            if niche not in self._niches:
                self._niches[niche] = _Ranking(self._selections, penalty=1)
                self._rankings.append(self._niches[niche])
            self._niches[niche].add(kind, merit)
        return new

    def parent(self, dice: Dice) -> Trial:
        """Choose a grid, and count the selection against it."""
        rankings = [self._all]
        if dice.chance(_FROM_NICHES):
            rankings = dice.picks(self._rankings, _NICHES_COMPARED)
        _, kind, _ = min(ranking.first() for ranking in rankings)
        self._selections[kind] += 1
        return self._trials[kind]

    def handed_on(self) -> list[Entry]:
        """Return what an epoch starts from."""
        return self._promising(_HANDED_ON)

    def thinned(self, count: int) -> "Population":
        """Return a population of so many of the most promising grids, and of those handed on."""
        return Population(self._base, self._promising(max(count, _HANDED_ON)))

    def selections(self) -> list[Entry]:
        return [(self._trials[kind], count) for kind, count in self._selections.items() if count]

    def _promising(self, count: int) -> list[Entry]:
        """Return so many of the most promising grids of all, and a few of each niche."""
        kinds = self._all.best(count)
        kinds += [kind for niche in self._rankings for kind in niche.best(_HANDED_ON_A_NICHE)]
        return [(self._trials[kind], self._selections[kind]) for kind in dict.fromkeys(kinds)]


class _Ranking:
    """Kinds by promise. That only falls, so a place in the heap is put right when it comes up."""

    def __init__(self, selections: dict[Kind, int], penalty: int) -> None:
        self._selections, self._penalty = selections, penalty
        self._heap: list[tuple[int, Kind, int]] = []

    def add(self, kind: Kind, merit: int) -> None:
        heappush(self._heap, self._place(kind, merit))

    def first(self) -> tuple[int, Kind, int]:
        while (place := self._place(*self._heap[0][1:])) != self._heap[0]:
            heapreplace(self._heap, place)
        return place

    def best(self, count: int) -> list[Kind]:
        places: list[tuple[int, Kind, int]] = []
        while self._heap and len(places) < count:
            places.append(self.first())
            heappop(self._heap)
        for place in places:
            heappush(self._heap, place)
        return [kind for _, kind, _ in places]

    def _place(self, kind: Kind, merit: int) -> tuple[int, Kind, int]:
        return -((merit**2 << 32) // (1 + self._selections[kind]) ** self._penalty), kind, merit


@lru_cache(maxsize=2**14)
def _niche(period: int, base: int) -> Niche:
    """Return the two largest prime powers in a period, if they are over twice the base.

    >>> _niche(71_435_700, 10), _niche(126, 10)
    ((25, 29), ())
    """
    powers = []
    for factor in range(2, _LARGEST_FACTOR):
        power = 1
        while not period % factor:
            period, power = period // factor, power * factor
        powers.append(power)
        if factor * factor > period:
            break
    return tuple(sorted(power for power in (*powers, period) if power > 2 * base)[-2:])
