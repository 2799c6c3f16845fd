"""The vocabulary that every search shares: states, steps, costs and paths."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Any, Generic, NamedTuple, Protocol, TypeVar


class _Number(Protocol):
    def __add__(self, other: Any, /) -> Any: ...
    def __neg__(self) -> Any: ...
    def __lt__(self, other: Any, /) -> bool: ...
    def __ge__(self, other: Any, /) -> bool: ...


State = TypeVar("State")
Step = TypeVar("Step")  # what a successor function yields: a state, or a state and its cost
Cost = TypeVar("Cost", bound=_Number)

Successors = Callable[[State], Iterable[State]]
CostedSuccessors = Callable[[State], Iterable[tuple[State, Cost]]]
Test = Callable[[State], object]
Key = Callable[[State], Hashable] | None

NO_PARENT: Any = object()  # None will not do: it may be a state


class Path(NamedTuple, Generic[State, Cost]):
    """A way from a start to a goal.

    `states` includes both ends. `actions` has one for each step if the successors are `Labelled`,
    and is otherwise None. `cost` is the sum of the steps' costs, or the number of steps.
    `expanded` is how many times the search asked for a state's successors.
    """

    states: list[State]
    actions: list[Any] | None
    cost: Cost
    expanded: int


class AnyOf(Generic[State]):
    """Several states, given where a search takes one start or one goal.

    >>> from unriddle.engines.search import bfs
    >>> bfs(AnyOf([0, 7]), lambda n: [n + 1], lambda n: n == 9).states
    [7, 8, 9]
    """

    def __init__(self, states: Iterable[State]) -> None:
        self.states = tuple(states)

    def __repr__(self) -> str:
        return f"AnyOf({list(self.states)})"


class Labelled(Generic[State, Step]):
    """Makes a successor function of one that yields `(action, step)` pairs.

    A step is what the search expects: a state, or `(state, cost)`. Paths then list their actions.
    No action is stored: they are looked up afterwards, by asking again along the path.

    >>> from unriddle.engines.search import bfs
    >>> moves = Labelled(lambda n: [("add", n + 1), ("double", 2 * n)])
    >>> bfs(2, moves, lambda n: n == 9).actions
    ['double', 'double', 'add']
    """

    def __init__(self, moves: Callable[[State], Iterable[tuple[Any, Step]]]) -> None:
        self._moves = moves

    def __call__(self, state: State) -> list[Step]:
        return [step for _, step in self._moves(state)]


class Graph(NamedTuple):
    """A problem's callbacks, for the work that is outside the hot loops."""

    successors: Callable[[Any], Iterable[Any]]
    key: Key[Any]
    costed: bool

    def name(self, state: Any) -> Any:
        """Return what a state is filed under."""
        return state if self.key is None else self.key(state)

    def starts(self, start: Any) -> dict[Any, Any]:
        """Return the distinct starts by name."""
        distinct: dict[Any, Any] = {}
        for state in start.states if isinstance(start, AnyOf) else [start]:
            distinct.setdefault(self.name(state), state)
        return distinct

    def trace(self, state: Any, parents: Mapping[Any, Any]) -> list[Any]:
        """Return the states from a start to this one."""
        states = []
        while state is not NO_PARENT:
            states.append(state)
            state = parents[self.name(state)]
        return states[::-1]

    def follow(self, start: Any, names: Iterable[Any]) -> list[Any]:
        """Return the real states that lead from `start` through the given names."""
        states = [start]
        for name in names:
            states.append(name if self.key is None else self._step(states[-1], name)[1])
        return states

    def path(self, states: list[State], cost: Cost, expanded: int) -> Path[State, Cost]:
        actions = None
        if isinstance(self.successors, Labelled):
            actions = [self._step(here, self.name(there))[0] for here, there in pairwise(states)]
        return Path(states, actions, cost, expanded)

    def _step(self, state: Any, name: Any) -> tuple[Any, Any, Any]:
        """Return the cheapest step to a name, and the first of those that tie."""
        steps = [step for step in self._steps(state) if self.name(step[1]) in (name,)]
        if not steps:
            raise ValueError(
                f"no step leads from {state!r} to {name!r}: successors must give the same steps "
                "each time, predecessors their reverse, and states with one key must be alike"
            )
        return min(steps, key=lambda step: step[2])

    def _steps(self, state: Any) -> Iterator[tuple[Any, Any, Any]]:
        """Yield each step as its action, its state and its cost."""
        if isinstance(self.successors, Labelled):
            moves = self.successors._moves(state)
        else:
            moves = ((None, step) for step in self.successors(state))
        for action, step in moves:
            yield (action, *step) if self.costed else (action, step, 1)


def bad_cost(state: object, successor: object, cost: object) -> ValueError:
    return ValueError(
        f"the step from {state!r} to {successor!r} costs {cost!r}; a cost must not be negative"
        " or NaN"
    )
