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
    """A value for each variable in `x`, and their total `cost`."""

    x: tuple[int, ...]
    cost: int


class Partial(NamedTuple):
    """What was known when a limit stopped a search: the `partial` of its LimitError.

    `best` is the best solution found, and none costs less than `bound`. Either may be None.
    """

    best: Solution | None
    bound: int | None


class Eased(NamedTuple):
    """How far a model was eased, to allow for the last digits of computed floats.

    `rows` and `bounds` tell by how much the solution passes each side or bound, and `costs` by how
    much each cost was made worse. The keys are names or, from `milp`, numbers.
    """

    rows: "dict[Any, int | Fraction]"
    bounds: "dict[Any, int | Fraction]"
    costs: "dict[Any, int | Fraction]"


class Multiplier(NamedTuple):
    """A row's side or a variable's bound, and how many times it is taken in a contradiction."""

    kind: str  # "row" or "bound"
    name: str
    side: str  # "lower" or "upper"
    value: "int | Fraction"
    times: "int | Fraction"  # always positive


class Contradiction(NamedTuple):
    """A proof of infeasibility: the limits, written with >= and multiplied, add up to 0 >= `gap`.

    Each multiplier has a `kind` ("row" or "bound"), a `name`, a `side` ("lower" or "upper"), that
    side's `value`, and the positive factor `times`. The first factor is 1, so the gap is in that
    limit's units.
    """

    gap: "int | Fraction"
    multipliers: list[Multiplier]


class Ranges(NamedTuple):
    """How far each cost or side can move, alone, while the basis stays optimal.

    Each range is a least and a greatest value, by name, with None for no end.
    """

    costs: "dict[str, Range]"
    sides: "dict[str, Range]"


class Infeasible(Exception):
    """It is proved that there is no solution.

    `kind` is the first sort of solution that the equations lack: "rational", "integer", or
    "non-negative", which stands for all bounds and inequalities. `str(error)` is the reason.

    From a `Model`, `kind` is "model", and `conflict` names rows that cannot all hold. None of
    them is spare if `conflict_is_minimal`. `conflict_bounds` and `contradiction` are as in a
    Result. So are `eased` and `solved_model`, if only rounding gave the model solutions.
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
