"""The answer for a file of machines."""

from __future__ import annotations

from unriddle._base.answer import PartsAnswer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from unriddle.puzzles.factory._records import MachineAnswer


class FactoryAnswer(PartsAnswer):
    puzzle = "factory"
    _counts = ("the fewest presses that set the lights", "the fewest presses that set the counters")
    _keys = (*PartsAnswer._keys, "machines")
    _machines: list[MachineAnswer] | None = None

    def __init__(self, list_machines: Callable[[], list[MachineAnswer]]) -> None:
        self._list_machines = list_machines

    @property
    def machines(self) -> list[MachineAnswer]:
        """Each machine's own answers, with the presses that give them."""
        if self._machines is None:
            self._machines = self._list_machines()
        return self._machines
