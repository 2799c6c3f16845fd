"""One epoch: breed from the promising grids of a population, and add the children to it."""

from collections.abc import Callable, Sequence

from unriddle._base.dice import Dice
from unriddle.puzzles.octopus._rules import Rules
from unriddle.puzzles.octopus.census._longest_breeding import Breeder
from unriddle.puzzles.octopus.census._longest_population import Entry, Population, kind_of
from unriddle.puzzles.octopus.census._longest_trials import (
    BATCH,
    Trials,
    bytes_needed,
    retrial_times,
)

BATCHES = 24
_NEW_BATCHES = 4  # of random grids, in an epoch that starts with few parents
_PARENTS = 64  # of a batch
_BATCHES_A_RETRIAL = 8  # after so many, grids that showed no period are filmed for longer
_BREEDING_BYTES_A_CELL = 2**16  # measured: the epoch's own population, and the donors


def epoch_bytes(rules: Rules) -> int:
    return bytes_needed(rules) + rules.size * _BREEDING_BYTES_A_CELL


def run_epoch(
    rules: Rules, seed: int, entries: Sequence[Entry], watch: Callable[[int], object]
) -> list[list[int | str]]:
    """Return the best trials that are new or have bred, each with how often it was a parent."""
    dice, population = Dice(seed), Population(rules.base, entries)
    breeder = Breeder(rules, dice)
    for trial, _ in dice.shuffled(entries):
        breeder.add_donor(trial)
    trials, times = Trials(rules, lambda: watch(0)), retrial_times(rules)
    retrials = Trials(rules, lambda: watch(0), times) if times else None
    unsettled: list[bytes] = []
    for batch in range(BATCHES):
        if not population or (batch < _NEW_BATCHES and len(entries) < _PARENTS):
            grids = [breeder.stranger() for _ in range(BATCH)]
        else:
            grids = breeder.offspring(
                [population.parent(dice) for _ in range(_PARENTS)], BATCH // _PARENTS
            )
        found = list(trials.run(grids, unsettled))
        if not (batch + 1) % _BATCHES_A_RETRIAL:
            found += retrials.run(unsettled[:BATCH], []) if retrials else []
            unsettled.clear()
        for trial in found:
            if population.add(trial):
                breeder.add_donor(trial)
    before = {kind_of(trial): selections for trial, selections in entries}
    ended = {kind_of(entry[0]): entry for entry in population.handed_on() + population.selections()}
    return [
        [*trial[:-1], trial.cells.hex(), had]
        for kind, (trial, selections) in ended.items()
        if (had := selections - before.get(kind, 0)) or kind not in before
    ]
