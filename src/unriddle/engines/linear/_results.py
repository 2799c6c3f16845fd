"""How a minimisation can end."""

from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    from fractions import Fraction

    from unriddle.engines.linear._api._model import Model

    Range = tuple[int | Fraction | None, int | Fraction | None]  # None is no end

Kind = Literal["rational", "integer", "non-negative", "model"]

_REASONS = {
    "rational": "no rational solution: the equations contradict each other",
    "integer": "no integer solution: only fractions satisfy the equations",
    "non-negative": "no non-negative solution: each integer solution has a negative value",
}


class Solution(NamedTuple):
    """A value for each variable, and what they cost."""

    x: tuple[int, ...]
    cost: int


class Partial(NamedTuple):
    """What was known when a limit stopped a search: the `partial` of its LimitError."""

    best: Solution | None  # valid, but not proved least
    bound: int | None  # no solution costs less


class Eased(NamedTuple):
    """How far an answer leans on the last digits of computed floats.

    Each part goes by name or, from `milp`, by number.
    """

    rows: "dict[Any, int | Fraction]"  # by how much the solution passes a side
    bounds: "dict[Any, int | Fraction]"  # or a variable's bound
    costs: "dict[Any, int | Fraction]"  # by how much a variable's cost was made worse


class Multiplier(NamedTuple):
    """A row's side or a variable's bound, and how many times it is taken in a contradiction."""

    kind: str  # "row" or "bound"
    name: str
    side: str  # "lower" or "upper"
    value: "int | Fraction"
    times: "int | Fraction"  # always positive


class Contradiction(NamedTuple):
    """The limits, each written with >= and multiplied, add up to 0 >= `gap`."""

    gap: "int | Fraction"
    multipliers: list[Multiplier]


class Ranges(NamedTuple):
    """How far each cost or side can move, alone, while the basis stays optimal."""

    costs: "dict[str, Range]"
    sides: "dict[str, Range]"


class Infeasible(Exception):
    """It is proved that there is no solution.

    `kind` is the first sort of solution that the equations lack: "rational", "integer", or
    "non-negative", which stands for all bounds and inequalities. `str(error)` is the reason.

    From a `Model`, `kind` is "model", and `conflict` names rows that cannot all hold. None of
    them is spare if `conflict_is_minimal`. If only rounding gave the model solutions, `eased` and
    `solved_model` are as in a result. So are `conflict_bounds` and `contradiction`.
    """

    conflict_is_minimal = False
    conflict_bounds: "dict[str, Range] | None" = None
    contradiction: Contradiction | None = None
    eased: Eased | None = None
    solved_model: "Model | None" = None

    def __init__(
        self, kind: Kind, reason: str | None = None, conflict: list[str] | None = None
    ) -> None:
        super().__init__(kind, reason)
        self.kind, self.conflict = kind, conflict
        self.reason = reason or _REASONS[kind]

    def __str__(self) -> str:
        return self.reason


class Unbounded(Exception):
    """There are solutions, but none is least: their cost falls without end.

    From a `Model`, `point` is a solution, and adding `direction` to it improves it again and again.
    `eased` is as in a result.
    """

    point: "dict[str, int | Fraction] | None" = None
    direction: "dict[str, int | Fraction] | None" = None
    eased: "Eased | None" = None
