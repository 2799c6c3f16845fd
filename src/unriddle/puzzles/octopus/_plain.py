"""The automaton by its rule: every cell gains, and flashes spread in waves."""

from collections.abc import Iterator

from unriddle.puzzles.octopus._rules import Cells, Rules, kinds, offsets


def waves(energy: list[int], rules: Rules) -> Iterator[list[int]]:
    """Yield the cells that flash in each wave, given their energy after the step's gain.

    `energy` changes in place: when a wave is yielded, it holds the gifts of the waves before.

    >>> list(waves([9, 10, 9, 9, 3], Rules((5,))))
    [[1], [0, 2], [3]]
    """
    kind_of, around = kinds(rules.shape), offsets(rules)
    wave = [cell for cell, level in enumerate(energy) if level >= rules.base]
    while wave:
        yield wave
        following = []
        for cell in wave:
            for offset in around[kind_of[cell]]:
                energy[cell + offset] += 1
                if energy[cell + offset] == rules.base:  # true only once, so it flashes only once
                    following.append(cell + offset)
        wave = following


def step(cells: Cells, rules: Rules, gain: int = 1) -> tuple[int, ...]:
    """Return the cells a step later. Those that flashed, and no others, are 0.

    A larger `gain` takes as many steps at once, if nothing flashes before the last.

    >>> step((8, 9, 8, 8, 2), Rules((5,)))
    (0, 0, 0, 0, 4)
    """
    energy = [level + gain for level in cells]
    for _ in waves(energy, rules):
        pass
    return tuple(0 if level >= rules.base else level for level in energy)
