"""Shrink the random choices of a Python generator, so that every smaller input is its own work.

A generator nearly always chooses a size first, and then loops. So the sizes are lowered first,
while each place in the source keeps what it chose, less a stretch. Once the choices are few, each
is lowered in turn.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any

from unriddle._stress.generator import Choice
from unriddle._stress.shrinking import Lowering, halvings, lower, replaced

Plan = dict[str, Any]  # as `steering` reads it
# Runs the generator to a plan. Returns its choices, or None if it failed, and whether the
# program fails on its output as it first did.
Replay = Callable[[Plan], tuple[list[Choice] | None, bool]]

_SIZES = 6  # places, among the first to choose, that may choose a size
_STRETCHES = 8  # that are left out in turn; single items are all tried
_FEW = 40  # items
_REDRAWS = 12  # of all the other choices, for each smaller size
_FEW_CHOICES = 100  # that are lowered one by one


def shrink_choices(choices: list[Choice], replay: Replay) -> bool:
    """Try simpler choices, of which `replay` keeps the best. Tell whether few are left."""
    replay, before = _remembering(replay), None
    while choices != before:
        before = choices = _smaller_sizes(choices, replay)
        if len(choices) > _FEW_CHOICES:
            return False
        choices = _smaller_values(choices, replay)
    return True


def _remembering(replay: Replay) -> Replay:
    outcomes: dict[int, tuple[list[Choice] | None, bool]] = {}

    def recall(plan: Plan) -> tuple[list[Choice] | None, bool]:
        key = hash(repr(plan | {"most": None}))
        outcome = outcomes.get(key) or replay(plan)
        if len(outcome[0] or ()) <= 10 * _FEW_CHOICES:  # longer ones would fill the memory
            outcomes[key] = outcome
        return outcome

    return recall


def _smaller_sizes(choices: list[Choice], replay: Replay) -> list[Choice]:
    while simpler := _cut(choices, replay) or _redrawn(choices, replay):
        choices = simpler
    return choices


def _cut(choices: list[Choice], replay: Replay) -> list[Choice] | None:
    """Return fewer choices that fail, by lowering a size and leaving out some of what it counts."""
    values = _by_place(choices)
    for place, index, choice in _sizes(choices):
        for size in _lower(choice):
            lowered = values | {place: [*values[place][:index], size, *values[place][index + 1 :]]}
            made, fails = replay(_plan(lowered, choices))
            if made is None:
                continue
            if len(made) >= len(choices):
                if size == _simplest(choice):
                    break  # it is no size
                continue
            if fails:
                return made
            for cut in _other_stretches(lowered, _by_place(made)):
                made, fails = replay(_plan(cut, choices))
                if fails and made is not None and len(made) < len(choices):
                    return made
    return None


def _other_stretches(
    values: dict[str, list[int]], used: dict[str, list[int]]
) -> Iterator[dict[str, list[int]]]:
    """Yield the values with earlier stretches left out, in place of the ends that went unused."""
    lost = {place: len(each) - len(used.get(place, ())) for place, each in values.items()}
    main = max(lost, key=lost.__getitem__)
    kept = len(values[main]) - lost[main]
    most = _FEW if len(values[main]) <= _FEW else _STRETCHES
    for start in islice(range(0, kept, max(1, lost[main])), most):
        cut = dict(values)
        for place, each in values.items():
            if lost[place] > 0:
                at = start * (len(each) - lost[place]) // kept
                cut[place] = each[:at] + each[at + lost[place] :]
        yield cut


def _redrawn(choices: list[Choice], replay: Replay) -> list[Choice] | None:
    """Return fewer choices that fail, by lowering a size and drawing all the rest afresh."""
    for place, index, choice in _sizes(choices):
        if index:
            continue
        before = choices[: choices.index(choice)]
        least = _simplest(choice)
        sizes = {*range(least, min(least + 8, choice.value)), *_lower(choice)}
        for size in sorted(sizes, key=abs)[:_FEW]:
            for seed in range(_REDRAWS):
                values = _by_place(before) | {place: [size]}
                made, fails = replay(_plan(values, choices) | {"fresh": True, "redraw": seed})
                if made is not None and len(made) >= len(choices):
                    break
                if made is not None and fails:
                    return made
            else:
                continue
            break
    return None


def _smaller_values(choices: list[Choice], replay: Replay) -> list[Choice]:
    def accepts(index: int, value: int) -> bool:
        nonlocal choices
        if index >= len(choices):
            return False
        changed = replaced(choices, index, choices[index]._replace(value=value))
        made, fails = replay(_plan(_by_place(changed), choices))
        if made is None or not fails or _weight(made) >= _weight(choices):
            return False
        choices = made
        return True

    for index in range(len(choices)):
        if index < len(choices):
            choice = choices[index]
            exactly = choice.most < 2**53 - 1  # a fraction's last digits make no difference
            lower(Lowering(choice.value, _simplest(choice), exactly), partial(accepts, index))
    return choices


def _sizes(choices: list[Choice]) -> Iterator[tuple[str, int, Choice]]:
    """Yield the choices that may be sizes, each with its place and its index there."""
    by_place = defaultdict(list)
    for choice in choices:
        by_place[choice.place].append(choice)
    for place, made in islice(by_place.items(), _SIZES):
        yield from ((place, *each) for each in enumerate(made[:_STRETCHES]))


def _lower(choice: Choice) -> Iterator[int]:
    """Yield simpler values, the boldest first."""
    gap = choice.value - _simplest(choice)
    return (choice.value - (less if gap > 0 else -less) for less in islice(halvings(abs(gap)), 20))


def _simplest(choice: Choice) -> int:
    return min(max(0, choice.least), choice.most)


def _weight(choices: list[Choice]) -> tuple[int, list[int]]:
    return len(choices), [abs(choice.value - _simplest(choice)) for choice in choices]


def _by_place(choices: list[Choice]) -> dict[str, list[int]]:
    values = defaultdict(list)
    for choice in choices:
        values[choice.place].append(choice.value)
    return dict(values)


def _plan(values: dict[str, list[int]], choices: list[Choice]) -> Plan:
    return {"values": values, "fresh": False, "most": 2 * len(choices) + 100}
