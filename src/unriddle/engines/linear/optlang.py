"""An optlang interface, and so a solver for COBRApy: `model.solver = this module`.

A model keeps its solver, and each variable and constraint keeps its exact form until it changes.
So a solve starts from the last one's basis, and reads again only what was edited.
"""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import partial
from math import nan
from typing import Any

from unriddle._base.errors import InputError, MissingExtraError
from unriddle._base.limits import Budget
from unriddle.engines.linear._analysis._easing import Radii, centred
from unriddle.engines.linear._api._adapting import Settings, Solved, limits, nearest
from unriddle.engines.linear._api._result import Result
from unriddle.engines.linear._floats import radius
from unriddle.engines.linear._numbers import as_float, exact
from unriddle.engines.linear._problem import Column, Number, Problem, Row, Switch, Terms, dot
from unriddle.engines.linear._solve._solver import Solver

try:
    from optlang import interface, symbolics
except ImportError as error:
    raise MissingExtraError(__name__, "optlang", "optlang") from error

__all__ = ["Configuration", "Constraint", "Model", "Objective", "Variable"]

_REMEMBERED_OPTIMA = 1000
_TYPED_LENGTH = 12  # a float that prints shorter may be the user's own number


def _plain(number: Any) -> Any:
    """Return a symbolic number as one of Python's."""
    if not isinstance(number, symbolics.Basic):
        return number
    if number.is_Integer:
        return int(number)
    return Fraction(int(number.p), int(number.q)) if number.is_Rational else float(number)


class _Bounded:
    """A variable or a constraint, which forgets its column or row when it is edited."""

    _exact: Any = None

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        if name in ("_lb", "_ub", "_type", "_name", "_terms"):
            super().__setattr__("_exact", None)

    @property
    def primal(self: Any) -> float | None:
        return self.problem and self.problem._numbers([self], dual=False)[0]  # type: ignore[no-any-return]

    @property
    def dual(self: Any) -> float | None:
        return self.problem and self.problem._numbers([self], dual=True)[0]  # type: ignore[no-any-return]


class Variable(_Bounded, interface.Variable):  # type: ignore[misc]
    def _get_primal(self) -> float | None:  # which COBRApy calls
        return self.primal

    def _column(self) -> Column:
        lower, upper = self.problem._limits(self)
        self._exact = column = Column(self.name, lower, upper, self.type != "continuous")
        return column


class _Linear(interface.OptimizationExpression):  # type: ignore[misc]
    """Holds coefficients by variable. The symbolic expression is made only when asked for."""

    _coefficients: dict[Any, Any]
    _symbolic: Any
    _terms: Terms | None = None

    @property
    def _expression(self) -> Any:
        if self._symbolic is None:
            pairs = self._coefficients.items()
            terms = [symbolics.mul((symbolics.Real(float(n)), x)) for x, n in pairs]
            self._symbolic = symbolics.add(terms) + self._constant
        return self._symbolic

    @_expression.setter
    def _expression(self, expression: Any) -> None:
        expression = symbolics.sympify(expression)
        parts = expression.as_coefficients_dict()
        if not all(key.is_Symbol or key.is_Number for key in parts):
            parts = expression.expand().as_coefficients_dict()
        if not all(key.is_Symbol or key.is_Number for key in parts):
            raise InputError(f"{expression} is not linear")
        self._constant = sum(_plain(key * n) for key, n in parts.items() if key.is_Number)
        self._coefficients = {key: _plain(n) for key, n in parts.items() if key.is_Symbol}
        self._symbolic = self._terms = None
        if self.problem is not None:
            self.problem.add([x for x in self.variables if x.problem is not self.problem])
            self._bind(self.problem.variables)

    @property
    def variables(self) -> set[Any]:
        return {each for each in self._coefficients if isinstance(each, interface.Variable)}

    @property
    def is_Linear(self) -> bool:  # noqa: N802 (optlang's name)
        return True

    def _bind(self, variables: Any) -> None:
        """Take the model's own variables for those of their names."""
        if missing := [x.name for x in self._coefficients if x.name not in variables]:
            raise InputError(f"{missing[0]} is not a variable of the model")
        self._coefficients = {variables[x.name]: n for x, n in self._coefficients.items()}
        self._terms = None

    def _variables_of_model(self) -> Any:
        if self.problem is None:
            raise InputError(f"{self.name} has no coefficients until it is added to a model")
        return self.problem.variables

    def set_linear_coefficients(self, coefficients: Mapping[Any, Any]) -> None:
        variables = self._variables_of_model()
        for variable, number in coefficients.items():
            if number := _plain(number):
                self._coefficients[variables[variable.name]] = number
            else:
                self._coefficients.pop(variables[variable.name], None)
        self._symbolic = self._terms = None

    def get_linear_coefficients(self, variables: Iterable[Any]) -> dict[Any, float]:
        self._variables_of_model()
        return {each: float(self._coefficients.get(each, 0)) for each in variables}

    def _exact_terms(self) -> Terms:
        if self._terms is None:
            places, what = self.problem._places, f"each coefficient of {self.name}"
            pairs = self._coefficients.items()
            self._terms = {places[id(x)]: n for x, each in pairs if (n := exact(each, what))}
        return self._terms

    def _saved(self) -> tuple[dict[str, Any], Any]:
        return {each.name: n for each, n in self._coefficients.items()}, self._constant

    def _restored(self, variables: Any, coefficients: dict[str, Any], constant: Any) -> Any:
        self._coefficients = {variables[name]: n for name, n in coefficients.items()}
        self._constant, self._symbolic = constant, None
        return self


class Constraint(_Bounded, _Linear, interface.Constraint):  # type: ignore[misc]
    def _row(self) -> Row:
        constant = exact(self._constant, f"the constant of {self.name}")
        lower, upper = (None if x is None else x - constant for x in self.problem._limits(self))
        self._exact = row = Row(self.name, self._exact_terms(), lower, upper)
        return row


class Objective(_Linear, interface.Objective):  # type: ignore[misc]
    def _canonicalize(self, expression: Any) -> Any:
        return expression  # whose numbers optlang would round to floats

    @property
    def value(self) -> float | None:
        solved = self.problem and self.problem._solved
        number = solved and solved.answer.outcome.objective
        return None if number is None else nearest(number)


class Configuration(interface.MathematicalProgrammingConfiguration):  # type: ignore[misc]
    """`presolve`, `verbosity` and `tolerances` change nothing, and are kept for other solvers."""

    presolve, verbosity, timeout = False, 0, None
    memory_limit = gap = node_limit = certificate = None
    minimal_conflict = False
    start: Mapping[str, Any] | None = None

    def __init__(self, problem: Any = None, tolerances: Any = (), **settings: Any) -> None:
        usual = dict.fromkeys(("feasibility", "optimality", "integrality"), 1e-7)
        self._tolerances = usual | dict(tolerances)
        super().__init__(problem)
        self.__dict__ |= settings

    def _tolerance_functions(self) -> dict[str, Any]:
        kept = self._tolerances
        return {key: (partial(kept.get, key), partial(kept.__setitem__, key)) for key in kept}

    @classmethod
    def clone(cls, config: Any, problem: Any = None, **_: Any) -> "Configuration":
        return cls(problem, **cls.__getstate__(config))

    def __getstate__(self) -> dict[str, Any]:
        names = "presolve", "verbosity", "timeout", "start", *Settings._fields[1:]
        state = {name: getattr(self, name) for name in names if hasattr(self, name)}
        return state | {"tolerances": self.tolerances.to_dict()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Configuration.__init__(self, **state)


class Model(interface.Model):  # type: ignore[misc]
    """`result` holds the last exact answer, by the names of variables and constraints."""

    def _initialize_problem(self) -> None:
        self.problem, self._solver = Problem(), Solver()
        self._places: dict[int, int] = {}  # of the variables, by their ids
        self._optima: dict[float, Number] = {}
        self._solved: Solved | None = None

    def _initialize_model_from_problem(self, problem: Problem) -> None:
        if not isinstance(problem, Problem):
            raise TypeError("`problem` must be that of another model of this interface")
        if problem.conditions.sets or problem.conditions.semicontinuous:
            raise InputError("optlang has no ordered sets and no semi-continuous variables")
        self._initialize_problem()
        names, switches = [each.name for each in problem.columns], problem.conditions.switches

        def named(terms: Terms) -> dict[str, Number]:
            return {names[at]: number for at, number in terms.items()}

        variables, constraints = [], []
        for name, lower, upper, integer in problem.columns:
            kind = "binary" if (lower, upper) == (0, 1) else "integer"
            variables.append((name, lower, upper, kind if integer else "continuous"))
        for name, terms, lower, upper in problem.rows:
            switch = switches.get(name)
            indicator = (names[switch.column], switch.value) if switch else (None, 1)
            constraints.append((name, lower, upper, *indicator, (named(terms), 0)))
        direction = "max" if problem.maximize else "min"
        self._load(
            variables, constraints, (None, direction, (named(problem.costs), problem.constant))
        )

    def _load(self, variables: Any, constraints: Any, objective: Any) -> None:
        for name, lower, upper, kind in variables:
            self.add(variable := Variable(name, type=kind))
            variable.set_bounds(lower, upper)
        known, zero = self.variables, symbolics.Zero
        for name, lower, upper, switch, value, linear in constraints:
            row = Constraint(zero, lower, upper, switch and known[switch], value, name, sloppy=True)
            self.add(row._restored(known, *linear), sloppy=True)
        name, direction, linear = objective
        self.objective = Objective(0, name=name, direction=direction)._restored(known, *linear)

    def __getstate__(self) -> tuple[Any, ...]:
        variables = [(x.name, x.lb, x.ub, x.type) for x in self.variables]
        constraints = [
            (
                c.name,
                c.lb,
                c.ub,
                getattr(c.indicator_variable, "name", None),
                c.active_when,
                c._saved(),
            )
            for c in self.constraints
        ]
        objective = self.objective.name, self.objective.direction, self.objective._saved()
        parts = variables, constraints, objective
        return self.name, parts, self.configuration.__getstate__(), self._optima, self.status

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        name, parts, settings, optima, status = state
        super().__init__(name)
        self._load(*parts)
        self.configuration, self._optima = Configuration(self, **settings), dict(optima)
        if status == interface.OPTIMAL:  # as optlang's own interfaces do
            self.optimize()

    @classmethod
    def from_lp(cls, text: str) -> "Model":
        from unriddle.engines.linear._formats import parse_problem

        return cls(problem=parse_problem(text, Budget()))

    def to_lp(self) -> str:
        from unriddle.engines.linear._formats._write import lp_lines

        problem = self._read()
        return "\n".join([*lp_lines(centred(problem, Radii.of(problem, radius))), ""])

    @property
    def objective(self) -> Any:
        return self._objective

    @objective.setter
    def objective(self, value: Any) -> None:
        interface.Model.objective.fset(self, value)
        value._bind(self._variables)

    def _add_variables(self, variables: list[Any]) -> None:
        super()._add_variables(variables)
        for variable in variables:
            self._places[id(variable)] = len(self._places)

    def _add_constraints(self, constraints: list[Any], sloppy: bool = False) -> None:
        super()._add_constraints(constraints, sloppy)
        for constraint in constraints:
            constraint._bind(self._variables)

    def _remove_variables(self, variables: list[Any]) -> None:
        gone = {self._variables[each.name] for each in variables}
        kept = [each for each in self._variables if each not in gone]
        self._variables.clear()
        self._variables.extend(kept)
        self._places = {id(each): at for at, each in enumerate(kept)}
        for variable in gone:
            variable.problem = None
        for each in (*self._constraints, self._objective):
            for variable in gone & each._coefficients.keys():
                del each._coefficients[variable]
                each._symbolic = None
            each._terms = None  # since the columns have moved

    def _limits(self, bounded: Any) -> tuple[Number | None, Number | None]:
        """An optimum that comes back as a bound, as in flux variability, is the exact one."""
        pair = map(_plain, (bounded.lb, bounded.ub))
        lower, upper = (self._optima.get(x, x) if isinstance(x, float) else x for x in pair)
        return limits(lower, upper, f"a bound of {bounded.name}")

    def _read(self) -> Problem:
        columns = [each._exact or each._column() for each in self.variables.values()]
        constraints, objective = self._constraints.values(), self.objective
        rows = [each._exact or each._row() for each in constraints]
        constant = exact(objective._constant, "the objective's constant")
        costs = objective._exact_terms()
        problem = Problem(columns, rows, costs, constant, objective.direction == "max")
        for each in constraints:
            if (switch := each._indicator_variable) is not None:
                if switch.name not in self._variables:
                    raise InputError(f"{switch.name} switches {each.name}, but is not in the model")
                at = self._places[id(self._variables[switch.name])]
                problem.conditions.switches[each.name] = Switch(at, int(each.active_when))
        return problem

    def optimize(self) -> str:
        self._solved = self._status = None
        config, self.problem = self.configuration, self._read()
        settings = Settings(config.timeout, *(getattr(config, key) for key in Settings._fields[1:]))
        start = config.start and [config.start.get(each.name) for each in self.problem.columns]
        self._solved = solved = settings.solve(self.problem, start, self._solver, conflict=False)
        self._settings = settings
        self._result: Result | None = None
        # These keep their places in the answer, however the model is edited.
        self._answered = self._variables.values() + self._constraints.values()
        self._answered_at: dict[int, int] = {}
        if (optimum := solved.answer.outcome.objective) is not None:
            self._optima.pop(shown := as_float(optimum), None)
            if len(repr(shown)) > _TYPED_LENGTH and not solved.answer.is_eased:
                self._optima[shown] = optimum
            if len(self._optima) > _REMEMBERED_OPTIMA:
                del self._optima[next(iter(self._optima))]
        # But for a gap, the endings are optlang's own words.
        self._status = status = solved.ending.replace("gap", interface.FEASIBLE)
        return status

    @property
    def result(self) -> Result | None:
        """A conflict is found only now, since a scan of knock-outs wants none."""
        if (solved := self._solved) is None:
            return None
        if self._result is None:
            if solved.ending == "infeasible":
                solved = self._settings.solve(self.problem, solver=self._solver)
            self._result = solved.result()
        return self._result

    def _numbers(self, bounded: Iterable[Any], dual: bool) -> list[float]:
        """Return the values or the duals of variables or constraints, with NaN where unknown."""
        if dual and self.is_integer:
            raise InputError("a model with integers has no duals")
        solved = self._solved
        if solved is None or solved.values is None or (dual and solved.ending != "optimal"):
            return [nan for _ in bounded]
        if not self._answered_at:
            self._answered_at = {id(each): at for at, each in enumerate(self._answered)}
        outcome, rows, values = solved.answer.outcome, solved.answer.problem.rows, solved.values

        def number(at: int | None) -> float:
            if at is None or (dual and outcome.duals is None):
                return nan
            row = at - len(values)
            if dual:
                return nearest(outcome.reduced_costs[at] if row < 0 else outcome.duals[row])  # type: ignore[index]
            return nearest(values[at] if row < 0 else dot(rows[row].terms, values))

        return [number(self._answered_at.get(id(each))) for each in bounded]

    def _get_reduced_costs(self) -> list[float]:
        return self._numbers(self.variables, dual=True)

    def _get_shadow_prices(self) -> list[float]:
        return self._numbers(self.constraints, dual=True)

    def _get_primal_values(self) -> list[float]:
        return self._numbers(self.variables, dual=False)
