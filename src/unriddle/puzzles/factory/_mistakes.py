"""The answers that well-known mistakes give. Each is worked out apart from the solver."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from math import ceil, floor, inf

from unriddle._base.limits import Budget
from unriddle.engines.linear._budgeted import eliminate
from unriddle.puzzles.factory._parse import Machine
from unriddle.puzzles.factory._plain import masks, matrix
from unriddle.puzzles.factory._shrink import solved

_MOST_BUTTONS = 14
_LEAST_CAP = 5  # anything lower is more likely another mistake


def mistakes(
    machines: list[Machine], part: int | None, said: float | str | None, budget: Budget
) -> Iterator[tuple[str, bool]]:
    if isinstance(said, str) or any(len(each.buttons) > _MOST_BUTTONS for each in machines):
        return
    best = [solved(machine) for machine in machines]
    if part == 1 and all(each.part1 is not None for each in best):
        yield from _of_lights(machines, [each.part1 for each in best], said, budget)
    elif part == 2 and all(each.presses for each in best):
        yield from _of_counters(machines, [each.presses for each in best], said, budget)


def _of_lights(
    machines: list[Machine], fewest: list[int], said: float | None, budget: Budget
) -> Iterator[tuple[str, bool]]:
    capped = {
        sum(count if count <= cap else instead for count in fewest)
        for cap in range(2, max(fewest))
        for instead in (0, -1, cap, cap + 1)
    }
    yield "giving up on the lights after too few presses", said in capped
    mirrored = (_toggles(each, (each.lights or ())[::-1], budget) for each in machines)
    yield (
        "numbering the lights from the other end than the buttons do",
        said == sum(min(counts, default=0) for counts in mirrored),
    )
    if len(machines) == 1:
        yield (
            "taking the first set of buttons that works for the fewest",
            said in _toggles(machines[0], machines[0].lights or (), budget),
        )


def _toggles(machine: Machine, lights: Sequence[bool], budget: Budget) -> set[int]:
    """Return the sizes of the sets of buttons that give these lights."""
    budget.check()
    reached = {(0, 0)}
    for mask in masks(machine):
        reached |= {(lit ^ mask, count + 1) for lit, count in reached}
    wanted = sum(on << at for at, on in enumerate(lights))
    return {count for lit, count in reached if lit == wanted}


def _of_counters(
    machines: list[Machine], presses: list[Sequence[int]], said: float | None, budget: Budget
) -> Iterator[tuple[str, bool]]:
    least = sum(map(sum, presses))
    yield (
        "taking the largest counter for the number of presses",
        said == sum(max(machine.targets) for machine in machines),
    )
    if len(machines) > 1:  # the rest take too long, or depend on the order of a search
        return
    [machine], [best] = machines, presses
    system = _System(machine, budget)
    relaxed = system.relaxed()
    yield (
        "accepting fractional presses, as a linear program does",
        said is not None
        and any(abs(said - f(relaxed)) < 1e-6 for f in (float, floor, ceil, round)),
    )
    gave_up = said is None or said <= 0 or said > 100 * least
    yield (
        "halving the counters whenever all are even, though some buttons need odd presses",
        (halved := _halved(machine, budget)) == said or (halved == inf and gave_up),
    )
    totals, negative = set(), set()
    by_cap: dict[int, int] = {}
    for free, solution in system.whole_solutions():
        if min(solution) < 0:
            negative.add(sum(solution))
        else:
            totals.add(sum(solution))
            for cap in (max(free, default=0), max(solution)):
                by_cap[sum(solution)] = min(cap, by_cap.get(sum(solution), cap))
    needs_more = max(best) > _LEAST_CAP and said in by_cap and by_cap[least] > _LEAST_CAP
    yield (
        "searching too small a range of presses",
        (gave_up and max(best) > _LEAST_CAP) or (needs_more and by_cap[int(said or 0)] < max(best)),
    )
    yield "taking a solution that is not the least, such as the first one found", said in totals
    too_few = said is not None and said < least
    yield "accepting a negative number of presses", too_few and said in negative
    yield "truncating a floating-point result, such as 9.999999 to 9", said == least - 1


class _System:
    """A machine's equations, solved for some buttons in terms of the free ones."""

    def __init__(self, machine: Machine, budget: Budget) -> None:
        self._machine, self._budget = machine, budget
        self._rows = [[*row, t] for row, t in zip(matrix(machine), machine.targets, strict=True)]
        self._echelon = eliminate(self._rows, budget)

    def whole_solutions(self) -> Iterator[tuple[Sequence[int], list[int]]]:
        """Yield the free buttons' presses and all the presses, some of which may be negative."""
        _, _, buttons, targets = self._machine
        free, rows = self._echelon.free[:-1], self._echelon.matrix[: len(self._echelon.pivots)]
        most = (min((targets[at] for at in buttons[each]), default=0) for each in free)
        for values in product(*(range(min(each, 10**4) + 1) for each in most)):
            self._budget.check()
            pairs = list(zip(free, values, strict=True))
            rest = [row[-1] - sum(row[each] * times for each, times in pairs) for row in rows]
            if all(each.denominator == 1 for each in rest):
                yield values, [*values, *map(int, rest)]

    def relaxed(self) -> Fraction:
        """Return the fewest presses if they may be fractions. They lie at a vertex."""
        totals, rank = [], len(self._echelon.pivots)
        for used in combinations(range(len(self._machine.buttons)), rank):
            vertex = eliminate(
                [[row[at] for at in (*used, -1)] for row in self._rows], self._budget
            )
            values = [row[-1] for row in vertex.matrix[:rank]]
            if list(vertex.pivots) == list(range(rank)) and min(values, default=0) >= 0:
                totals.append(sum(values, Fraction()))
        return min(totals)


def _halved(machine: Machine, budget: Budget) -> float:
    effects = {(0,) * len(machine.targets): 0}
    for button in machine.buttons:
        for effect, count in list(effects.items()):
            after = tuple(value + (at in button) for at, value in enumerate(effect))
            effects[after] = min(count + 1, effects.get(after, count + 1))

    @cache
    def fewest(targets: tuple[int, ...]) -> float:
        budget.check()
        if not any(targets):
            return 0
        ways = effects if any(each % 2 for each in targets) else {(0,) * len(targets): 0}
        rests = ((n, [t - e for t, e in zip(targets, way, strict=True)]) for way, n in ways.items())
        even = ((n, rest) for n, rest in rests if all(t >= 0 and t % 2 == 0 for t in rest))
        return min((n + 2 * fewest(tuple(t // 2 for t in rest)) for n, rest in even), default=inf)

    return fewest(machine.targets) if max(machine.targets) < 2**64 else -inf
