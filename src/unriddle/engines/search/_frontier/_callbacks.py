"""The user's functions on arrays: calls them, checks what they return, and words the errors."""

from collections.abc import Callable, Iterable, Iterator
from operator import index
from typing import Any

import numpy as np
from numpy.typing import NDArray

from unriddle.engines.search._problem import AnyOf, Graph, Labelled, Path

States = NDArray[np.uint64]
ArrayKey = Callable[[States], Any] | None

UINT64 = np.dtype(np.uint64)


def as_states(array: Any, size: int, source: str) -> States:
    """Return what a callback gave as `size` states, if they are states."""
    array = _one_each(array, size, source)
    if array.dtype.kind not in "iu":
        hint = "; NumPy makes floats of uint64 mixed with signed integers, so convert one of them"
        hint *= array.dtype.kind == "f"
        raise TypeError(f"{source} gave an array of {array.dtype}, and states are uint64{hint}")
    if array.dtype.kind == "i" and (least := array[array.argmin()]) < 0:
        raise ValueError(f"{source} gave the state {least}, and states are from 0 to 2^64 - 1")
    return array.astype(UINT64, copy=False)  # type: ignore[no-any-return]


def _one_each(array: Any, size: int, source: str) -> Any:
    array = np.asarray(array)
    if array.shape != (size,):
        raise ValueError(
            f"{source} gave an array of shape {array.shape} where {(size,)} is needed: "
            "one value for each state"
        )
    return array


class Callbacks:
    """Each is given an array of its own, and what it returns is copied before it runs again."""

    def __init__(
        self,
        successors: Callable[[States], Iterable[Any]],
        is_goal: Callable[[States], Any],
        key: ArrayKey,
        costed: bool,
    ) -> None:
        self._successors, self._is_goal, self._key, self._costed = successors, is_goal, key, costed
        self._labelled = isinstance(successors, Labelled)
        self.keyed = key is not None

    def starts(self, start: Any) -> dict[int, int]:
        """Return the distinct starts by name."""
        states = [
            _as_start(each) for each in (start.states if isinstance(start, AnyOf) else [start])
        ]
        distinct: dict[int, int] = {}
        if states:
            [names] = self.names([np.array(states, UINT64).tobytes()])
            for name, state in zip(memoryview(names).cast("Q"), states, strict=True):
                distinct.setdefault(name, state)
        return distinct

    def goals(self, states: bytearray) -> bytes:
        """Return a byte for each state: 1 for a goal, and otherwise 0."""
        array = np.frombuffer(states, UINT64).copy()
        flags = _one_each(self._is_goal(array), len(array), "is_goal")
        if flags.dtype.kind not in "biu":
            raise TypeError(f"is_goal gave an array of {flags.dtype}, not of booleans")
        return flags.astype(bool, copy=False).tobytes()  # type: ignore[no-any-return]

    def moves(self, states: bytearray) -> list[bytes]:
        array = np.frombuffer(states, UINT64)
        return [_bytes_of(move, array.shape, "successors") for move in self._steps(array)]

    def costed_moves(
        self, states: bytearray, convert: Callable[[Any, int], Any]
    ) -> tuple[list[bytes], list[Any]]:
        """Return the moves, and their costs as `convert(costs, size)` gives them."""
        array = np.frombuffer(states, UINT64)
        moves, costs, size = [], [], len(array)
        for step in self._steps(array):
            if not isinstance(step, tuple | list) or len(step) != 2:
                raise TypeError("successors must give a pair for each move: (states, costs)")
            moves.append(_bytes_of(step[0], array.shape, "successors"))
            prices = np.asarray(step[1])
            if prices.shape != array.shape and prices.ndim:
                _one_each(prices, size, "successors, for the costs,")
            costs.append(convert(prices, size))
        return moves, costs

    def names(self, moves: list[bytes]) -> list[bytes]:
        if self._key is None:
            return moves
        arrays = (np.frombuffer(bytearray(move), UINT64) for move in moves)
        return [_bytes_of(self._key(array), array.shape, "key") for array in arrays]

    def path(
        self, starts: dict[int, int], names: list[int], cost: Any, expanded: int
    ) -> Path[int, Any]:
        """Return the path through these names, asking again for any actions or real states."""
        graph = Graph(
            Labelled(self._single_moves) if self._labelled else self._single_steps,
            self._single_name if self.keyed else None,
            self._costed,
        )
        return graph.path(graph.follow(starts[names[0]], names[1:]), cost, expanded)

    def _steps(self, states: States) -> Iterable[Any]:
        """Return the steps lazily, as a generator may use one array for all of its moves."""
        return (
            (step for _, step in self._actions(states))
            if self._labelled
            else self._successors(states)
        )

    def _actions(self, states: States) -> Iterable[tuple[Any, Any]]:
        if isinstance(self._successors, Labelled):
            return self._successors._moves(states)
        return enumerate(self._successors(states))

    def _single_moves(self, state: int) -> Iterator[tuple[Any, Any]]:
        for action, step in self._actions(np.array([state], UINT64)):
            successor = int((step[0] if self._costed else step)[0])
            if successor != state:
                yield action, (successor, np.asarray(step[1]).item()) if self._costed else successor

    def _single_steps(self, state: int) -> list[Any]:
        return [step for _, step in self._single_moves(state)]

    def _single_name(self, state: int) -> int:
        [name] = self.starts(state)
        return name


def _bytes_of(array: Any, shape: tuple[int, ...], source: str) -> bytes:
    if type(array) is not np.ndarray or array.dtype is not UINT64 or array.shape != shape:
        array = as_states(array, shape[0], source)
    return array.tobytes()  # type: ignore[no-any-return]


def _as_start(start: Any) -> int:
    try:
        state = index(start)
    except TypeError:
        raise TypeError(
            f"a start is one whole number, not {start!r}; put several in AnyOf"
        ) from None
    if not 0 <= state < 2**64:
        raise ValueError(f"the start is {state}, and states are from 0 to 2^64 - 1")
    return state
