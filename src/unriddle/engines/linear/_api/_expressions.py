"""Linear expressions, and the constraints that comparing them makes."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import Any, NoReturn, SupportsFloat

from unriddle._base.errors import InputError, printable
from unriddle.engines.linear._floats import Inexact
from unriddle.engines.linear._numbers import as_text, bound, exact
from unriddle.engines.linear._problem import Column, Number, Problem, Switch, Terms, simplest

Scalar = int | float | Fraction | Decimal | SupportsFloat

_SHOWN_TERMS = 12


class Expression:
    """A sum of multiples of one model's variables, and a constant. It never changes.

    Compare it with `<=`, `>=` or `==` to make a Constraint. Python's `sum` of many takes linear
    time, because an expression shares its list of terms with those that extend it.
    """

    __slots__ = ("_columns", "_constant", "_length", "_listed")
    __array_ufunc__ = None  # or NumPy would round a float32 to a double before we see it

    def __init__(
        self, columns: list[Column] | None, listed: list[tuple[int, Number]], constant: Number
    ) -> None:
        self._columns = columns  # the model's own list, or None in a constant
        self._listed, self._length, self._constant = listed, len(listed), constant

    def _terms(self) -> Terms:
        terms: Terms = {}
        for column, weight in islice(self._listed, self._length):
            terms[column] = _tidy(terms[column] + weight) if column in terms else weight
        return {column: weight for column, weight in terms.items() if weight}

    def __add__(self, other: "Expression | Scalar") -> "Expression":
        long, short = self, expression(other)
        if short._length > long._length:
            long, short = short, long
        columns = short._columns if long._columns is None else long._columns
        short._require_of(columns)
        more, listed = short._terms().items(), long._listed
        if len(listed) == long._length > 1:
            listed += more
            mine = len(listed) == long._length + len(more)  # unless another thread came between
        else:
            mine = False
        if not mine:
            listed = [*listed[: long._length], *more]
        total = Expression(columns, listed, _tidy(long._constant + short._constant))
        total._length = long._length + len(more)
        return total

    __radd__ = __add__

    def _require_of(self, columns: list[Column] | None) -> None:
        if self._columns is not None and self._columns is not columns:
            raise InputError("a variable of another model is used here")

    def __mul__(self, other: "Expression | Scalar") -> "Expression":
        if isinstance(other, Expression):
            if other._terms() and self._terms():
                self.__pow__(2)
            return other._times(self._constant) if other._terms() else self._times(other._constant)
        return self._times(exact(other, "a coefficient"))

    def _times(self, factor: Number) -> "Expression":
        listed = [(column, _tidy(factor * weight)) for column, weight in self._terms().items()]
        return Expression(self._columns, listed, _tidy(factor * self._constant))

    __rmul__ = __mul__

    def __truediv__(self, other: Scalar) -> "Expression":
        return self._times(Fraction(1) / exact(other, "a divisor"))

    def __pow__(self, other: object) -> NoReturn:
        raise InputError("quadratic terms are not supported: only linear models can be solved")

    def __neg__(self) -> "Expression":
        return self * -1

    def __pos__(self) -> "Expression":
        return self

    def __sub__(self, other: "Expression | Scalar") -> "Expression":
        return self + -expression(other)

    def __rsub__(self, other: Scalar) -> "Expression":
        return -self + other

    def between(self, lower: Scalar | None, upper: Scalar | None) -> "Constraint":
        """Return the constraint lower <= self <= upper, as one row."""
        return Constraint(self, bound(lower, -1, "a lower side"), bound(upper, 1, "an upper side"))

    def __le__(self, other: "Expression | Scalar") -> "Constraint":
        if isinstance(other, Expression):
            return Constraint(self - other, None, 0)
        return self.between(None, _given(other))

    def __ge__(self, other: "Expression | Scalar") -> "Constraint":
        if isinstance(other, Expression):
            return Constraint(self - other, 0, None)
        return self.between(_given(other), None)

    def __eq__(self, other: "Expression | Scalar") -> "Constraint":  # type: ignore[override]
        return Constraint(self - other, 0, 0)

    def __lt__(self, other: object) -> NoReturn:
        raise TypeError("a constraint takes <=, >= or ==, and not <, > or !=")

    __gt__ = __ne__ = __lt__
    __hash__ = object.__hash__

    def __bool__(self) -> NoReturn:
        raise TypeError("an expression has no truth value; look up its value in a result")

    def __repr__(self) -> str:
        terms, columns = self._terms(), self._columns or []
        parts = [
            f"{as_text(weight)} {columns[column].name}".removeprefix("1 ").replace(
                "-1 ", "-", weight == -1
            )
            for column, weight in islice(terms.items(), _SHOWN_TERMS)
        ]
        parts += ["..."] * (len(terms) > _SHOWN_TERMS)
        parts += [as_text(self._constant)] * bool(self._constant or not terms)
        return " + ".join(parts).replace(" + -", " - ")


class Limited:
    """A variable's bounds or a row's sides, to be read and set. None or an infinity is none."""

    __slots__ = ()

    def _place(self) -> tuple[list[Any], int]:
        raise NotImplementedError

    def _stored(self) -> Any:
        listed, at = self._place()
        return listed[at]

    def _change(self, **fields: object) -> None:
        listed, at = self._place()
        listed[at] = listed[at]._replace(**fields)

    @property
    def lower(self) -> Number | float | None:
        """The lower limit, or None if there is none."""
        return (lower := self._stored().lower) and as_given(lower)

    @lower.setter
    def lower(self, value: Scalar | None) -> None:
        self._change(lower=bound(value, -1, "lower"))

    @property
    def upper(self) -> Number | float | None:
        """The upper limit, or None if there is none."""
        return (upper := self._stored().upper) and as_given(upper)

    @upper.setter
    def upper(self, value: Scalar | None) -> None:
        self._change(upper=bound(value, 1, "upper"))


class Variable(Expression, Limited):
    """A model's variable. Its `lower`, `upper`, `cost` and `is_integer` can be read and set."""

    __slots__ = ("_index", "_problem")

    def __init__(self, problem: Problem, index: int) -> None:
        super().__init__(problem.columns, [(index, 1)], 0)
        self._problem, self._index = problem, index

    @property
    def name(self) -> str:
        return self._problem.columns[self._index].name

    def _place(self) -> tuple[list[Any], int]:
        return self._problem.columns, self._index

    @property
    def cost(self) -> Number | float:
        """Its coefficient in the objective."""
        return as_given(self._problem.costs.get(self._index, 0))

    @cost.setter
    def cost(self, value: Scalar) -> None:
        if cost := exact(value, "a cost"):
            self._problem.costs[self._index] = cost
        else:
            self._problem.costs.pop(self._index, None)

    @property
    def is_integer(self) -> bool:
        return self._problem.columns[self._index].integer

    @is_integer.setter
    def is_integer(self, value: bool) -> None:
        switches = () if value else self._problem.conditions.switches.values()
        if any(switch.column == self._index for switch in switches):
            raise InputError(
                f"'{printable(self.name, 40)}' switches a row, so it must be an integer"
            )
        self._change(integer=bool(value))


def index_of(variable: object, problem: Problem) -> int:
    if not isinstance(variable, Variable):
        raise InputError(f"{printable(repr(variable), 40)} is not a variable of this model")
    variable._require_of(problem.columns)
    return variable._index


def switch_of(condition: object, problem: Problem) -> Switch:
    """Read `switch`, `1 - switch`, `switch == 0` or `switch == 1`."""
    test = Constraint(condition, 1, 1) if isinstance(condition, Expression) else condition
    if isinstance(test, Constraint):
        test._expression._require_of(problem.columns)
        terms, (lower, upper) = test._expression._terms(), test._sides()
        for at, weight in terms.items() if len(terms) == 1 else ():
            if lower == upper in (0, weight) and problem.columns[at].is_binary:
                return Switch(at, int(lower == weight))
    shown = printable(repr(condition), 40)
    raise InputError(f"only_if takes a binary variable, or switch == 0, and not {shown}")


def as_given(number: Number) -> Number | float:
    """Return a computed float as a float, so that it means the same if it is set again."""
    return float(number) if type(number) is Inexact else number


class Constraint:
    """A comparison of expressions, such as `x + y <= 3`, which `Model.add` makes into a row."""

    __slots__ = ("_expression", "_lower", "_upper")

    def __init__(self, body: Expression, lower: Number | None, upper: Number | None) -> None:
        self._expression, self._lower, self._upper = body, lower, upper

    def _sides(self) -> Iterable[Number | None]:
        """Return the two sides, with the expression's constant moved to them."""
        constant = self._expression._constant
        return (None if s is None else _tidy(s - constant) for s in (self._lower, self._upper))

    def __bool__(self) -> NoReturn:
        raise TypeError(
            "a constraint has no truth value, so Python cannot chain it as in 1 <= x <= 5, nor "
            "join it by `and`; write x.between(1, 5), or add each constraint apart"
        )

    def __repr__(self) -> str:
        lower, upper = (
            side if side is None else as_text(side) for side in (self._lower, self._upper)
        )
        if lower and lower == upper:
            return f"{self._expression} == {lower}"
        if lower and not upper:
            return f"{self._expression} >= {lower}"
        return f"{lower} <= " * bool(lower) + f"{self._expression} <= {upper or 'inf'}"


def expression(value: Expression | Scalar) -> Expression:
    return value if isinstance(value, Expression) else Expression(None, [], exact(value, "a term"))


def _tidy(number: Number) -> Number:
    return number if type(number) is Inexact else simplest(number)


def _given(side: Scalar | None) -> Scalar:
    if side is None:
        raise InputError("a constraint's side must be a number, not None")
    return side
