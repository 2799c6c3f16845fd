"""The user's functions on arrays: calls them, checks what they return, and words the errors."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from operator import index
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from unriddle._native import kernels
from unriddle.engines.search._frontier._batches import FIRST_BATCH
from unriddle.engines.search._frontier._overflow import Checked, unbounded
from unriddle.engines.search._problem import AnyOf, Graph, Labelled, Path

if TYPE_CHECKING:
    from unriddle.engines.search._frontier import _arrays_kernel
else:
    _arrays_kernel = kernels.load("unriddle.engines.search._frontier._arrays_kernel")

States = NDArray[np.uint64]
ArrayKey = Callable[[States], Any] | None
Form = (
    type  # of costs: the bytes of int64 for `int` and of float64 for `float`; a list for `object`
)

UINT64 = np.dtype(np.uint64)


class Declined(Exception):
    """The search must start again, with its costs in a wider form."""

    def __init__(self, form: Form) -> None:
        self.form = form


def _bytes_of(array: Any, size: int, source: str) -> bytes:
    if _arrays_kernel:
        return _arrays_kernel.state_bytes(array, size, source, _state_bytes)  # type: ignore[no-any-return]
    return _state_bytes(array, size, source)


def _state_bytes(array: Any, size: int, source: str) -> bytes:
    """Return what a callback gave as `size` states, if they are states."""
    array = _one_each(array, size, source)
    if array.dtype.kind not in "iu":
        hint = "; NumPy makes floats of uint64 mixed with signed integers, so convert one of them"
        hint *= array.dtype.kind == "f"
        raise TypeError(f"{source} gave an array of {array.dtype}, and states are uint64{hint}")
    if array.dtype.kind == "i" and (least := array[array.argmin()]) < 0:
        raise ValueError(f"{source} gave the state {least}, and states are from 0 to 2^64 - 1")
    return array.astype(UINT64, copy=False).tobytes()  # type: ignore[no-any-return]


def _one_each(array: Any, size: int, source: str) -> Any:
    try:
        array = np.asarray(array)
    except ValueError:  # items of different shapes
        raise TypeError(
            f"{source} gave a ragged {type(array).__name__} where one array is needed; "
            "(states, costs) is for dijkstra_arrays, and (action, step) needs Labelled"
        ) from None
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
        return [_bytes_of(move, len(array), "successors") for move in self._steps(array)]

    def costed_moves(self, states: bytearray, form: Form) -> tuple[list[bytes], list[Any]]:
        """Return the moves, and their costs in this form. Raises Declined if they do not fit it."""
        array = np.frombuffer(states, UINT64)
        steps, read = self._steps(array), _READERS[form]
        if _arrays_kernel and form is not object:
            return _arrays_kernel.costed_bytes(steps, len(array), form is float, _state_bytes, read)
        pairs = [read(step, len(array)) for step in steps]
        return [move for move, _ in pairs], [costs for _, costs in pairs]

    def names(self, moves: list[bytes]) -> list[bytes]:
        if self._key is None:
            return moves
        arrays = (np.frombuffer(bytearray(move), UINT64) for move in moves)
        return [_bytes_of(self._key(array), len(array), "key") for array in arrays]

    def path(
        self, starts: dict[int, int], names: list[int], cost: Any, expanded: int
    ) -> Path[int, Any]:
        """Return the path through these names, asking again for any actions or real states."""
        graph = Graph(
            Labelled(self._single_moves) if self._labelled else self._single_steps,
            self._single_name if self.keyed else None,
            self._costed,
        )
        path = graph.path(graph.follow(starts[names[0]], names[1:]), cost, expanded)
        for at in range(0, len(path.states) - 1, FIRST_BATCH):
            self._refuse_overflow(np.array(path.states[at : at + FIRST_BATCH + 1], UINT64))
        return path

    def _refuse_overflow(self, states: States) -> None:
        """Raise ValueError if a step between these states is there only by wrapping round 2^64."""
        best: dict[int, tuple[Any, bool, int]] = {}  # by step: the cheapest move, and a sound one
        try:
            for step in self._steps(states[:-1].copy().view(Checked)):
                move, costs = step if self._costed else (step, 0)
                exact, costs = unbounded(move), np.broadcast_to(np.asarray(costs), len(move))
                for at in np.flatnonzero(np.asarray(move).astype(UINT64) == states[1:]).tolist():
                    found = costs.item(at), exact[at] != states.item(at + 1), exact[at]
                    best[at] = min(best.get(at, found), found)
        except Exception:  # the moves worked on plain arrays, so they cannot take a subclass
            return
        for at, (_, wrapped, value) in sorted(best.items()):
            if wrapped:
                meant = value if abs(value) < 2**256 else "far out of range"
                raise ValueError(
                    f"successors wrapped round 2^64: on the path found, {states[at]} leads to "
                    f"{states[at + 1]}, which without wrapping is {meant}. Let a state that cannot "
                    "make the move stand for itself, or if you mean to wrap, write & (2**64 - 1)"
                )

    def _steps(self, states: States) -> Iterable[Any]:
        """Return the steps lazily, as a generator may use one array for all of its moves."""
        if self._labelled:
            return map(_without_action, self._actions(states))
        steps = self._successors(states)
        if steps is None or (isinstance(steps, np.ndarray) and steps.ndim < 2):
            given = "None" if steps is None else "one array"
            raise TypeError(f"successors gave {given}; return a list of moves, or yield each")
        return steps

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


def _without_action(pair: Any) -> Any:
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise TypeError("Labelled successors must give a pair for each move: (action, step)")
    return pair[1]


def _read_step(form: Form, step: Any, size: int) -> tuple[bytes, Any]:
    if not isinstance(step, tuple | list) or len(step) != 2:
        raise TypeError("successors must give a pair for each move: (states, costs)")
    move, costs = _bytes_of(step[0], size, "successors"), np.asarray(step[1])
    if costs.ndim:
        _one_each(costs, size, "successors, for the costs,")
    copies, kind = 1 if costs.ndim else size, costs.dtype.kind
    if kind not in "fiubO":
        raise TypeError(f"successors gave costs of {costs.dtype}, which are not real numbers")
    if form is object:
        return move, costs.ravel().tolist() * copies
    if kind == "O" or costs.itemsize > 8:
        raise Declined(object)
    if form is int and kind == "f":
        raise Declined(float)
    if form is int and kind == "u" and costs.item(costs.argmax()) >= 2**63:
        raise Declined(object)
    return move, costs.astype(np.int64 if form is int else np.float64).tobytes() * copies


_READERS: dict[Form, Callable[[Any, int], Any]] = {
    form: partial(_read_step, form) for form in (int, float, object)
}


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
