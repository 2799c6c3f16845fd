"""Read the solution files of other solvers, and write one that they read.

See docs/guides/audit.md.
"""

import json
import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Context
from fractions import Fraction
from numbers import Rational, Real
from typing import Any, NamedTuple

from unriddle._base.errors import InputError, printable
from unriddle._base.limits import MAX_DIGITS, Budget
from unriddle.engines.linear._analysis._audit import Point
from unriddle.engines.linear._formats import FilePath, _text
from unriddle.engines.linear._formats._portable import Names
from unriddle.engines.linear._numbers import as_decimal, as_text, decimal_factor, exact
from unriddle.engines.linear._problem import Number, Outcome, Problem, simplest

_NUMBER = r"([-+]?(?:\d+/0*[1-9]\d*|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?))"
_OBJECTIVE = (
    r"(?im)^[#c ]*(?:=obj=|objective(?: value)? ?[:=]?(?: +\S+ =)?|.* - objective value)"
    rf"[ \t]*{_NUMBER}(?:[ \t]+\(M.*|[ \t]*)$"
)
_STATUS = (
    r"(?im)^(?:c )?(?:model status:?\s+|solution status:|status:|(?=.* - objective value|=infeas=))"
    r"(.*)"
)
_INTERIOR = (
    r"^s ipt |No\. Column name +Activity +Lower bound +Upper bound +Marginal"  # GLPK's method
)
_CLAIMS = {"infeasible": "infeas|empty", "unbounded": "unbounded"}
_NOT_VALUES = r"(?i)[#*]|=obj=|(solution status|objective value):|name[,;\t](solution|value)$"
_DOUBLE = Context(prec=17)
_CUT = "the file is cut short, or is not about this model"

Entry = tuple[str | int, str, int | None]  # a variable's name or number, its value, and the line


class _Digits(NamedTuple):
    """How many a format prints: `usual`, unless a decimal of `fewest` or more shows otherwise."""

    fewest: int
    usual: int


_UNKNOWN, _TABLE, _CBC, _FULL = _Digits(6, 8), _Digits(6, 6), _Digits(8, 8), _Digits(9, 15)


@dataclass
class _File:
    """What a solution file says, before it is matched with a model."""

    entries: list[Entry] = field(default_factory=list)
    status: str = ""
    objective: str | None = None
    is_whole: bool = False  # the format lists zeros too
    digits: _Digits | None = _UNKNOWN  # None if the values are exact


def read_solution(
    path: FilePath | int, problem: Problem, budget: Budget, *, partial: bool = False
) -> Point:
    """The content tells the format. A `partial` file may leave out any variables."""
    text = _text(path, budget)
    if not (start := text.lstrip()[:1]):
        raise InputError("the solution is empty; check that the file was saved")
    file = _json(text) if start == "{" else _xml(text) if start == "<" else _lines(text, budget)
    status = file.status.lower()
    is_unsettled = re.search("undefined|intermediate|no integer solution", status)
    claims = frozenset(claim for claim, mark in _CLAIMS.items() if re.search(mark, status))
    if claims and not is_unsettled:
        return Point({}, claims=claims)
    if is_unsettled or not (file.entries or file.objective):
        raise InputError("it holds no solution, and does not say that the model has none")
    point = _point(file, problem, budget)
    if not partial:
        _require_complete(file, point, problem, text.endswith("\n"))
    elif file.objective and not file.is_whole:  # a solver wrote it, and left out its zeros
        return point._replace(values=dict.fromkeys(range(len(problem.columns)), 0) | point.values)
    return point


def given_point(values: Mapping[Any, Any], problem: Problem, budget: Budget) -> Point:
    """Return the point of a caller's numbers, by name. Only floats are taken to be rounded."""
    file = _File(digits=None)
    for name, value in values.items():
        number = exact(value, f"the value of {printable(str(name), 40)}")
        is_rounded = isinstance(value, Real) and not isinstance(value, Rational)
        file.entries.append((str(name), str(value) if is_rounded else as_text(number), None))
        file.digits = _CBC if is_rounded else file.digits  # PuLP passes on what CBC printed
    return _point(file, problem, budget)


def _point(file: _File, problem: Problem, budget: Budget) -> Point:
    names = [column.name for column in problem.columns]
    places: dict[object, int] = {name: at for at, name in enumerate(names)}
    if any(name not in places for name, _, _ in file.entries):  # as writers and solvers respell
        spaceless = [[name.replace(" ", mark) for name in names] for mark in ("", "_")]
        for others in (
            range(len(names)),
            *spaceless,
            *(Names(names, k).given for k in ("lp", "mps")),
        ):
            places = {name: at for at, name in enumerate(others)} | places
    values: dict[int, Number] = {}
    longest = [0, 0]  # in digits, of the whole numbers and of the others
    for name, word, line in file.entries:
        budget.check()
        shown, where = printable(str(name), 60), f"line {line}: " * bool(line)
        if name not in places:
            what = f"variable '{shown}'" if isinstance(name, str) else f"column {name + 1}"
            raise InputError(f"{where}the model has no {what}; {_CUT}", line)
        if places[name] in values:
            raise InputError(f"{where}'{shown}' is given twice; keep one solution in a file", line)
        values[places[name]] = _number(word, f"{where}the value of '{shown}'", file.digits is None)
        if "/" not in word:
            digits = len(re.sub(r"[eE].*|\D", "", word).lstrip("0"))
            is_part = not re.fullmatch(r"[-+]?\d+(\.0*)?", word)
            longest[is_part] = max(longest[is_part], digits)
    if file.digits is None:
        return Point(values)
    stated = _number(file.objective, "the objective") if file.objective else None
    most = max(*longest, 0 if longest[1] >= file.digits.fewest else file.digits.usual)
    return Point(values, most, stated)


def _number(word: str, what: str, is_exact: bool = False) -> Number:
    if re.fullmatch(_NUMBER, word, re.ASCII):
        if len(word) <= MAX_DIGITS:
            return simplest(Fraction(word))
        if is_exact and re.fullmatch(r"-?\d+(/\d+)?", word):
            from flint import fmpq

            return simplest(Fraction(int((long := fmpq(word)).p), int(long.q)))
    hint = "; write a decimal point, and no comma" * ("," in word)
    raise InputError(f"{what} is not a finite number: '{printable(word, 40)}'{hint}")


def _require_complete(file: _File, point: Point, problem: Problem, has_last_line: bool) -> None:
    """Where zeros are left out, only the stated objective can show that more is missing."""
    absent = [column.name for at, column in enumerate(problem.columns) if at not in point.values]
    if absent and file.is_whole:
        more = f" and {len(absent) - 1:,} more" * (len(absent) > 1)
        raise InputError(f"it has no value for '{printable(absent[0], 60)}'{more}; {_CUT}")
    if (absent or not has_last_line) and (doubt := point.misstatement(problem)):
        raise InputError(f"{doubt}; {_CUT}")


def _json(text: str) -> _File:
    try:
        data = json.loads(
            text, parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=_distinct
        )
        if "SolutionInfo" in data:  # Gurobi's
            about = data["SolutionInfo"]
            status = {"3": "infeasible", "4": "infeasible or unbounded", "5": "unbounded"}
            pairs = [(each["VarName"], each["X"]) for each in data.get("Vars", ())]
            file = _File([], status.get(about.get("Status"), ""), about.get("ObjVal"), False, _FULL)
        elif "status" in data and not isinstance(values := data.get("values", ""), str):  # ours
            pairs, file = [*(values or {}).items()], _File([], data["status"], None, True, None)
        else:
            pairs, file = data.items(), _File()
        file.entries = [(str(name), str(value), None) for name, value in pairs]
        file.status, file.objective = str(file.status), file.objective and str(file.objective)
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"the JSON is damaged or cut short: {error}") from None
    except (KeyError, TypeError, AttributeError):
        raise InputError("the JSON does not give each variable's name and value") from None
    return file


def _distinct(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members := dict(pairs)) < len(pairs):
        [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
        raise InputError(f"'{printable(name, 60)}' is given twice; keep one solution in a file")
    return members


def _xml(text: str) -> _File:
    from xml.etree.ElementTree import ParseError, fromstring

    if "<!DOCTYPE" in text.upper():
        raise InputError("this is a web page or other document, and not CPLEX's solution")
    try:
        solution = next(fromstring(text.lstrip()).iter("CPLEXSolution"), None)
    except ParseError as error:
        raise InputError(f"the XML is damaged or cut short: {error}") from None
    if solution is None:
        raise InputError("the XML holds no CPLEXSolution")
    header = next((each.attrib for each in solution.iter("header")), {})
    status = header.get("solutionStatusString", "")
    return _File(
        [(each.get("name", ""), each.get("value", ""), None) for each in solution.iter("variable")],
        "" if re.search("optimal|limit|abort", status) else status,  # "with infeasibilities"
        header.get("objectiveValue"),
        header.get("writeLevel") == "1",
        _FULL,
    )


def _lines(text: str, budget: Budget) -> _File:
    status, objective = re.search(_STATUS, text), re.search(_OBJECTIVE, text)
    file = _File([], status[1] if status else "", objective and objective[1])

    def part(start: str, end: str) -> Iterator[tuple[int, str]]:
        """Yield the numbered lines between two marks."""
        if not (first := re.search(start, text, re.MULTILINE)):
            return
        if not (last := re.compile(end, re.MULTILINE).search(text, first.end())):
            raise InputError("the file is cut short, within its list of variables")
        before = text.count("\n", 0, first.end())
        for number, line in enumerate(text[first.end() : last.start()].split("\n"), before + 1):
            budget.check()
            if line.strip():
                yield number, line.strip()

    def has(mark: str) -> bool:
        return bool(re.search(mark, text, re.MULTILINE))

    def read(lines: Iterator[tuple[int, str]], form: str, name: Callable[[str], Any] = str) -> None:
        for number, line in lines:
            if not (match := re.fullmatch(form, line)):
                cause = f"expected a variable and its value, not '{printable(line, 60)}'"
                raise InputError(f"line {number}: {cause}", number)
            file.entries.append((name(match["name"]), match["value"], number))

    if has(r"^# Primal solution values"):  # HiGHS's own
        if sparse := re.search(r"(?m)^# Columns (?:-|(?=0 sparse))(\d+)", text):
            read(part(r"^# Columns.*", r"^#|\Z"), r"(?P<name>.*\S)\s+(?P<value>\S+)\s+\d+")
            if len(file.entries) != int(sparse[1]):
                raise InputError("the file is cut short, within its list of variables")
        elif not has(r"^# Primal solution values\s+None"):
            read(part(r"^# Columns.*", "^# Rows"), r"(?P<name>.*\S)\s+(?P<value>\S+)")
        file.is_whole, file.digits = not sparse, _FULL
    elif has(r"^\s*Index\s+Status\s+Lower"):  # HiGHS's table
        form = (
            r"\d+\s+(?:[A-Z]{2}\s+)?\S+\s+\S+\s+(?P<value>\S+)\s+(?:[-\d]\S*\s+)?"
            r"(?:(?:Continuous|Integer|Semi-\w+|ImpliedInt\w*)\s+)?(?P<name>.+)"
        )
        lines = [*part(r"^\s*Index\s+Status.*", r"^Rows")]
        if not re.search("(?i)infeas|unbounded", file.status):
            read(iter(lines), form)
        file.is_whole, file.digits = True, _TABLE
    elif head := re.search(r"(?m)^s (bas|mip|ipt) \d+ \d+ (.)(?: (.))? \S+\s*$", text):  # GLPK's
        states = {"n": "infeasible", "u": "undefined", "fn": "unbounded"}
        file.status = (
            file.status or states.get(head[2]) or states.get(head[2] + (head[3] or ""), "")
        )
        lines = [*part(r"^s (bas|mip|ipt).*", "^e o f" + r"|\Z" * (head[2] in "nu"))]
        form = r"j (?P<name>\d{1,9}) (?:[a-z] )?(?P<value>\S+).*"
        read((each for each in lines if each[1][0] == "j"), form, lambda at: int(at) - 1)
        file.is_whole, file.digits = True, _FULL
    elif has(r"^\s*No\.\s+(Row|Column) name"):  # GLPK's table, which wraps after a long name
        lines = []
        for number, line in part(r"Column name.*\n+[- ]+$", r"^(Integer f|Karush|End of output)"):
            is_rest = lines and len(lines[-1][1].split()) == 2
            lines.append((number, f"{lines.pop()[1]} {line}" if is_rest else line))
        form = r"\d+\s+(?P<name>\S+)\s+(?:(?:\*|B|N[LUFS])\s+)?(?P<value>\S+).*"
        read(iter(lines), form)
        file.is_whole, file.digits = True, _TABLE
    elif has(r"\A\s*.* - objective value"):  # CBC's, in which rows may come first
        lines = [*part(r" - objective value.*", r"\Z")]
        read(iter(lines), r"(?:\*\*\s*)?\d+\s+(?P<name>\S+)\s+(?P<value>\S+)\s+\S+")
        numbers = [int(line.lstrip("* ").split()[0][:9]) for _, line in lines]
        restarts = (at for at in range(1, len(lines)) if numbers[at] <= numbers[at - 1])
        del file.entries[: next(restarts, 0)]
        file.digits = _CBC
    elif has(r"\A\s*\d+ \d+ : Number of columns"):  # HiGHS's old one
        lines = [*part("^Columns", "^Rows")]
        file.entries = [(at, line.split()[0], number) for at, (number, line) in enumerate(lines)]
        file.is_whole = True
    elif not has("^(no solution available|=infeas=)"):  # SCIP's, Gurobi's, MIPLIB's
        form = r"\"?(?P<name>.*?[^\s\"])\"?(?:\s*[;=]\s*|\s+|,(?=[^\s,]*$))"
        form = rf"(?:{form})(?P<value>[^\s;=]+)(?:\s+\(obj:.*\)?)?"
        read((each for each in part(r"\A", r"\Z") if not re.match(_NOT_VALUES, each[1])), form)
        file.is_whole = has(r"^# Objective value|\Aname,solution$")
        if has("^(# Objective value|solution status:)"):
            file.digits = _FULL
        if objective and not re.match(_NOT_VALUES, objective[0].strip()):  # a variable's own line
            file.objective = None
    if has(_INTERIOR):  # which says "infeasible" of the dual too
        file.status = re.sub("(?i)infeasible", "infeasible or unbounded", file.status)
    return file


def solution_lines(problem: Problem, outcome: Outcome, path: FilePath) -> Iterator[str]:
    """Yield MIPLIB's format, unless the name ends in .json or .cbc."""
    names, values = [column.name for column in problem.columns], outcome.values or []
    objective = problem.objective(values)
    suffix = os.path.splitext(os.fspath(path).lower().removesuffix(".gz"))[1]
    if suffix == ".json":
        named = dict(zip(names, map(as_text, values), strict=True))
        answer = {"status": outcome.status, "objective": as_text(objective), "values": named}
        yield json.dumps(answer) + "\n"
        return
    status = "Optimal" if outcome.status == "optimal" else "Stopped"
    head, line = "=obj= {1}\n", "{1} {2}\n"
    if suffix == ".cbc":
        head, line = "{} - objective value {}\n", "{} {} {} 0\n"
    yield head.format(status, _printed(objective))
    for at, (name, value) in enumerate(zip(names, values, strict=True)):
        yield line.format(at, name, _printed(value))


def _printed(value: Number) -> str:
    is_short = value.denominator < 10**30 and decimal_factor(value) == 1
    return as_decimal(value) if is_short else str(_DOUBLE.divide(*value.as_integer_ratio()))
