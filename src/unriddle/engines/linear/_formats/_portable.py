r"""Restate a problem so that any solver can read it with nothing rounded, and undo that.

Files hold only decimals and plain names, and solvers disagree on ranges and constants. Each change
leaves an equivalent problem, and a comment that our reader follows to take it back:

    \ unriddle: ["scale", "r", 3]                  the row was multiplied, to clear its thirds
    \ unriddle: ["join", "r", "r_upper"]           two rows are the sides of one range
    \ unriddle: ["bound", "x_upper"]               this row is a bound, such as x <= 1/3
    \ unriddle: ["constant", "constant"]           this column is fixed, and carries the constant
    \ unriddle: ["objective", "objective", "sum"]  this column is the objective, by this equation
    \ unriddle: ["multiple", "x_whole", "x_times"] this column and row make x semi-continuous
    \ unriddle: ["column", "x_1_", "x[1]"]         a true name; the same for "row" and "set"

Undoing checks that it keeps the problem equivalent. So whoever edits the file may ignore the
comments, and no comment can make us solve another problem than other solvers see.
"""

import json
import re
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from math import lcm

from unriddle._base.limits import Budget
from unriddle.engines.linear._formats._slips import CALL, ORDINARY
from unriddle.engines.linear._numbers import decimal_factor
from unriddle.engines.linear._problem import Column, Number, OrderedSet, Problem, Row, simplest

Change = list[str | int]

_COMMENT = re.compile(r"^[\\*] unriddle: (\[[^\[].*\])[ \t]*$", re.M)
_ODD = {"lp": r"[^\w!#$%&(),.;?@{}|~]", "mps": r"[^\w!#%&(),.;?@{}|~\[\]+\-/:<=>^]"}
# Words that some reader takes for a number or a keyword.
_RESERVED = re.compile(
    r"(?i)[^a-z_].*|(inf|nan).*|e\d*[-+].*|(min|max)(imi[sz]e|imum)?|s\.?t\.?|subject|such|bounds?"
    r"|gen(erals?|cons)?|int(egers?)?|bin(ary|aries)?|semis?|sos[12]?|pwl(obj)?|free|end|lazy|user"
    r"|name|objsen[sc]e|objname|rows|columns|rhs|ranges|endata|marker|q(uadobj|c?matrix|section)"
    r"|csection|sets|indicators|delayedrows|(model|user)cuts"
)
_LONGEST_NAME = 200


class Names:
    """Hands out names that are plain, and unlike each other."""

    def __init__(self, wanted: list[str], kind: str) -> None:
        self._odd, self._kind = re.compile(_ODD[kind], re.ASCII), kind
        self._taken = set(wanted)
        self.given = [name if self._plain(name) == name else self.new(name) for name in wanted]

    def _plain(self, name: str) -> str:
        name = self._odd.sub("_", name)[:_LONGEST_NAME]
        if self._kind == "lp" and (not re.fullmatch(ORDINARY, name) or re.fullmatch(CALL, name)):
            name = re.sub(r"\W", "_", name)  # it could pass for a slip
        return ("_" * bool(_RESERVED.fullmatch(name)) + name)[:_LONGEST_NAME]

    def new(self, hint: str) -> str:
        name = self._plain(hint)
        while name in self._taken:
            name = f"{name}_{len(self._taken)}"
        self._taken.add(name)
        return name


def portable(problem: Problem, kind: str) -> tuple[Problem, str, list[str]]:
    """Return the problem for an "lp" or "mps" file, its objective's name, and the comments."""
    column_names = Names([column.name for column in problem.columns], kind)
    row_names = Names([row.name for row in problem.rows], kind)
    plain = replace(problem.copy(), columns=[], rows=[], costs=dict(problem.costs), constant=0)
    switches, plain.conditions.switches = problem.conditions.switches, {}
    changes = _plain_sets(plain.conditions.sets, kind)
    for name, column in zip(column_names.given, problem.columns, strict=True):
        plain.columns.append(column._replace(name=name))
        changes += [["column", name, column.name]] * (name != column.name)
    for name, row in zip(row_names.given, problem.rows, strict=True):
        plain.rows.append(row._replace(name=name))
        changes += [["row", name, row.name]] * (name != row.name)
        if row.name in switches and row[2:] != (None, None):
            plain.conditions.switches[name] = switches[row.name]
    if problem.constant or not problem.columns:
        plain.costs |= {len(plain.columns): problem.constant} if problem.constant else {}
        plain.columns.append(Column(column_names.new("constant"), 1, 1))
        changes.append(["constant", plain.columns[-1].name])
    if any(decimal_factor(cost) > 1 for cost in plain.costs.values()):
        at = len(plain.columns)
        plain.columns.append(Column(column_names.new("objective"), None, None))
        plain.rows.append(Row(row_names.new("sum"), plain.costs | {at: -1}, 0, 0))
        plain.costs = {at: 1}
        changes.append(["objective", plain.columns[at].name, plain.rows[-1].name])
    changes += _decimal_semicontinuous(plain, column_names, row_names)
    changes += _bounds_as_rows(plain, row_names)
    changes += _decimal_rows(plain, row_names, ranges=kind == "mps")
    return plain, row_names.new("obj"), [f"unriddle: {json.dumps(each)}" for each in changes]


def _plain_sets(sets: list[OrderedSet], kind: str) -> list[Change]:
    """Give the sets plain names, and weights that are decimals and differ."""
    names, changes = Names([], kind), list[Change]()
    for at, (name, size, weights) in enumerate(sets):
        if len({each for each in weights.values() if decimal_factor(each) == 1}) < len(weights):
            weights = {column: n for n, column in enumerate(weights, 1)}
        sets[at] = OrderedSet(names.new(name), size, weights)
        changes += [["set", sets[at].name, name]] * (name != sets[at].name)
    return changes


def _decimal_semicontinuous(problem: Problem, columns: Names, rows: Names) -> list[Change]:
    """A bound that 0 may break cannot be a row, so it goes on a multiple of the column."""
    changes, semis = list[Change](), problem.conditions.semicontinuous
    for at in sorted(semis):
        name, lower, upper, _ = column = problem.columns[at]
        if (factor := lcm(decimal_factor(lower or 0), decimal_factor(upper or 0))) > 1:
            new, bounds = len(problem.columns), _scaled(Row("", {}, lower, upper), factor)[2:]
            problem.columns[at] = column.with_zero()
            problem.columns.append(Column(columns.new(f"{name}_whole"), *bounds))
            problem.rows.append(Row(rows.new(f"{name}_times"), {at: factor, new: -1}, 0, 0))
            semis ^= {at, new}
            changes.append(["multiple", problem.columns[new].name, problem.rows[-1].name])
    return changes


def _bounds_as_rows(problem: Problem, names: Names) -> list[Change]:
    changes: list[Change] = []
    for at, (name, lower, upper, integer) in enumerate(problem.columns):
        if lower is not None and decimal_factor(lower) > 1:
            problem.rows.append(Row(names.new(f"{name}_lower"), {at: 1}, lower, None))
            changes.append(["bound", problem.rows[-1].name])
            lower = lower // 1
        if upper is not None and decimal_factor(upper) > 1:
            problem.rows.append(Row(names.new(f"{name}_upper"), {at: 1}, None, upper))
            changes.append(["bound", problem.rows[-1].name])
            upper = upper // 1 + 1
        problem.columns[at] = Column(name, lower, upper, integer)
    return changes


def _decimal_rows(problem: Problem, names: Names, ranges: bool) -> list[Change]:
    changes: list[Change] = []
    rows, problem.rows = problem.rows, []
    for row in rows:
        factor = lcm(*map(decimal_factor, [*row.terms.values(), row.lower or 0, row.upper or 0]))
        if factor > 1:
            row = _scaled(row, factor)
            changes.append(["scale", row.name, factor])
        name, terms, lower, upper = row
        switch = problem.conditions.switches.get(name)
        if (
            lower is None
            or upper is None
            or lower == upper
            or (ranges and lower < upper and not switch)
        ):
            problem.rows.append(row)
        else:
            second = Row(names.new(f"{name}_upper"), terms, None, upper)
            problem.rows += [Row(name, terms, lower, None), second]
            changes.append(["join", name, second.name])
            if switch:
                problem.conditions.switches[second.name] = switch
    return changes


def _scaled(row: Row, factor: Number) -> Row:
    terms = {at: simplest(factor * each) for at, each in row.terms.items()}
    lower, upper = (None if side is None else simplest(factor * side) for side in row[2:])
    return Row(row.name, terms, lower, upper)


def restore(problem: Problem, text: str, budget: Budget) -> None:
    """Undo the changes that the text's comments record, last first."""
    restorer = _Restorer(problem)
    for comment in reversed(_COMMENT.findall(text)):
        budget.check()
        with suppress(ValueError, KeyError, RecursionError):  # the file has been edited
            restorer.undo(json.loads(comment))
    restorer.finish()


class _Restorer:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._rows = {row.name: row for row in problem.rows}  # by their names in the file
        self._columns = {column.name: at for at, column in enumerate(problem.columns)}
        self._scaled: set[str] = set()
        self._switches, self._semis = problem.conditions.switches, problem.conditions.semicontinuous
        self._set_names: dict[str, str] = {}
        self._tied = {at for each in problem.conditions.sets for at in each.weights}
        self._tied |= {switch.column for switch in self._switches.values()}
        self._taken = {"row": set(self._rows), "column": set(self._columns)}

    def undo(self, change: object) -> None:
        rows, columns = self._rows, self._problem.columns
        match change:
            case ["scale", str(name), int(factor)] if factor > 0 and name not in self._scaled:
                rows[name] = _scaled(rows[name], Fraction(1, factor))
                self._scaled.add(name)
            case ["join", str(first), str(second)] if first != second:
                low, high = rows[first], rows[second]
                is_alike = low.terms == high.terms and self._switches.get(
                    first
                ) == self._switches.get(second)
                if is_alike and low.upper is None and high.lower is None:
                    rows[first] = low._replace(upper=rows.pop(second).upper)
            case ["bound", str(name)] if list(rows[name].terms.values()) == [1]:
                if name in self._switches or not self._semis.isdisjoint(rows[name].terms):
                    return
                _, (at,), lower, upper = rows.pop(name)
                lowers = [side for side in (lower, columns[at].lower) if side is not None]
                uppers = [side for side in (upper, columns[at].upper) if side is not None]
                columns[at] = columns[at]._replace(
                    lower=max(lowers, default=None), upper=min(uppers, default=None)
                )
            case ["objective", str(column), str(row)]:
                self._substitute(column, row)
            case ["multiple", str(column), str(row)]:
                self._divide(column, row)
            case ["set", str(name), str(true)] if true:
                self._set_names[name] = true
            case ["constant", str(column)]:
                at = self._columns[column]
                if (
                    columns[at][1:] == (1, 1, False)
                    and at not in self._semis
                    and self._drop(column)
                ):
                    self._problem.constant += self._problem.costs.pop(at, 0)
            case ["row", str(name), str(true)] if true and true not in self._taken["row"]:
                rows[name] = rows[name]._replace(name=true)
                self._taken["row"].add(true)
            case ["column", str(name), str(true)] if true and true not in self._taken["column"]:
                at = self._columns[name]
                columns[at] = columns[at]._replace(name=true)
                self._taken["column"].add(true)

    def _substitute(self, column: str, name: str) -> None:
        problem, at, row = self._problem, self._columns[column], self._rows[name]
        defines = problem.costs == {at: 1} and row.terms.get(at) == -1 and row[2:] == (0, 0)
        if defines and problem.columns[at][1:] == (None, None, False) and self._drop(column, name):
            problem.costs = {other: each for other, each in row.terms.items() if other != at}
            del self._rows[name]
            self._semis.discard(at)

    def _divide(self, column: str, name: str) -> None:
        columns, new, row = self._problem.columns, self._columns[column], self._rows[name]
        (at, factor), last = row.terms.items()
        if last != (new, -1) or factor <= 0 or row[2:] != (0, 0) or new in self._problem.costs:
            return
        lower, upper = _scaled(Row("", {}, *columns[new][1:3]), 1 / Fraction(factor))[2:]
        true = columns[at]._replace(lower=lower, upper=upper)
        is_alike = true.with_zero() == columns[at] and self._semis & {at, new} == {new}
        if is_alike and not columns[new].integer and self._drop(column, name):
            columns[at] = true
            self._semis ^= {at, new}
            del self._rows[name]

    def _drop(self, column: str, apart_from: str = "") -> bool:
        """Remove the last column, if it is in no row or set."""
        columns, at = self._problem.columns, self._columns[column]
        if at != len(columns) - 1 or at in self._tied or apart_from in self._switches:
            return False
        if any(at in row.terms for name, row in self._rows.items() if name != apart_from):
            return False
        del self._columns[column], columns[at]
        return True

    def finish(self) -> None:
        rows, conditions = self._rows, self._problem.conditions
        self._problem.rows = list(rows.values())
        conditions.switches = {rows[n].name: s for n, s in self._switches.items() if n in rows}
        conditions.sets = [
            each._replace(name=self._set_names.get(each.name, each.name))
            for each in conditions.sets
        ]
