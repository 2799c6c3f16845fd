"""Shrink the random choices of a Python generator, so that every smaller input is its own work.

A generator nearly always chooses a size first, and then loops. So the sizes are lowered first,
while each place in the source keeps what it chose, less a stretch. That brings even 100,000
choices within the few thousand that Hypothesis takes, and its shrinker does the rest.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from random import Random
from typing import Any

from unriddle._base import feedback
from unriddle._stress.referee import Choice
from unriddle._stress.shrinking import halvings

Plan = dict[str, Any]  # as `steering` reads it
# Runs the generator to a plan. Returns its choices, or None if it failed, and whether the
# program fails on its output as it first did.
Replay = Callable[[Plan], tuple[list[Choice] | None, bool]]

_SIZES = 6  # places, among the first to choose, that may choose a size
_STRETCHES = 8  # that are left out in turn; single items are all tried
_FEW = 40  # items
_REDRAWS = 12  # of all the other choices, for each smaller size
_HYPOTHESIS_CHOICES = 1_000


def shrink_choices(choices: list[Choice], replay: Replay) -> None:
    """Try simpler choices until none fails. `replay` keeps the best."""
    replay = _remembering(replay)
    choices = _smaller_sizes(choices, replay)
    if len(choices) <= _HYPOTHESIS_CHOICES:
        while simpler := _redrawn(choices := _by_hypothesis(choices, replay), replay):
            choices = _smaller_sizes(simpler, replay)


def _remembering(replay: Replay) -> Replay:
    outcomes: dict[int, tuple[list[Choice] | None, bool]] = {}

    def recall(plan: Plan) -> tuple[list[Choice] | None, bool]:
        key = hash(repr(plan | {"most": None}))
        outcome = outcomes.get(key) or replay(plan)
        if len(outcome[0] or ()) <= _HYPOTHESIS_CHOICES:  # longer ones would fill the memory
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


def _by_hypothesis(choices: list[Choice], replay: Replay) -> list[Choice]:
    try:
        return _by_its_engine(choices, replay)
    except (ImportError, AttributeError, TypeError) as error:  # must not lose the failure
        feedback.note(f"this release of Hypothesis cannot shrink further: {error}")
        return choices


def _by_its_engine(choices: list[Choice], replay: Replay) -> list[Choice]:
    # Its public functions cannot start from a failure that is already known.
    from hypothesis import HealthCheck, Verbosity, settings
    from hypothesis.errors import Flaky
    from hypothesis.internal.conjecture.data import Status
    from hypothesis.internal.conjecture.engine import ConjectureRunner, RunIsComplete

    best = choices

    def test(data: Any) -> None:
        nonlocal best
        values = [value if isinstance(value, int) else 0 for value in data.prefix or ()]
        made, fails = replay(_plan(values, choices))
        for choice in (made or ())[: len(values)]:
            data.draw_integer(choice.least, choice.most)
        if made is None or len(made) > len(values):
            data.mark_invalid()
        if not fails:
            return
        best = min(best, made or [], key=_weight)
        data.mark_interesting(origin)

    origin: Any = "the same fault"
    quietly = settings(
        database=None,
        deadline=None,
        max_examples=10**9,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    runner = ConjectureRunner(test, settings=quietly, random=Random(0), ignore_limits=True)
    with suppress(Flaky, RunIsComplete):  # a generator may have other sources of chance
        start: Any = runner.cached_test_function([choice.value for choice in choices])
        if start.status == Status.INTERESTING:
            runner.shrink(start, lambda data: data.status == Status.INTERESTING)
    return best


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


def _plan(values: object, choices: list[Choice]) -> Plan:
    return {"values": values, "fresh": False, "most": 2 * len(choices) + 100}
