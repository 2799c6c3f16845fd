"""Read MPS, free or fixed. docs/optimize.md says how we read what solvers disagree on."""

import re
from collections.abc import Callable, Iterator
from math import inf

from unriddle._base.errors import InputError
from unriddle._base.limits import Budget
from unriddle.engines.linear._formats._reading import Reader, Side, finite, quoted, without_zeros
from unriddle.engines.linear._problem import Number, Problem, Row, Terms

_BLOCK = 2**17  # characters split into lines at a time
_FIXED = re.compile(r" (..) (.{8})  (.{8})  (.{12})   (.{8})  (.*)")
_GLPK_HEADER = re.compile(r"^\* Format: +(Free|Fixed) MPS$", re.M)
_SENSES = dict.fromkeys(("MAX", "MAXIMIZE", "MAXIMISE"), True)
_SENSES |= dict.fromkeys(("MIN", "MINIMIZE", "MINIMISE"), False)
_LOOSE = {"L": 1, "G": -1, "E": 0}
_UNSUPPORTED = {
    **dict.fromkeys(("QUADOBJ", "QMATRIX", "QSECTION", "QCMATRIX", "QUADS"), "quadratic terms"),
    **dict.fromkeys(("SOS", "SETS"), "SOS constraints"),
    **dict.fromkeys(("LAZYCONS", "DELAYEDROWS"), "lazy constraints"),
    **dict.fromkeys(("USERCUTS", "MODELCUTS"), "user cuts"),
    "INDICATORS": "indicator constraints",
    "CSECTION": "cones",
    "GENCONS": "general constraints",
    "PWLOBJ": "piecewise-linear objectives",
    "SCENARIOS": "scenarios",
}


def read_mps(text: str, budget: Budget) -> Problem:
    """Take spaces to part the fields. If that fails, names may hold spaces: go by position."""
    try:
        return _MpsReader(text, budget, str.split).read()
    except InputError as error:
        free = error.with_traceback(None)
    try:
        return _MpsReader(text, budget, _fixed_fields).read()
    except InputError as fixed:
        raise (fixed if (fixed.line or 0) > (free.line or 0) else free) from None


def _fixed_fields(line: str) -> list[str]:
    match = _FIXED.fullmatch(line.ljust(61))
    if not match:
        return line.split()
    return [field for each in match.groups() if (field := each.strip())]


class _MpsReader(Reader):
    last_word = "ENDATA"

    def __init__(self, text: str, budget: Budget, split: Callable[[str], list[str]]) -> None:
        super().__init__(text, budget)
        self._split = split
        self._at, self._line = 0, ""
        self._kinds: dict[str, str] = {}  # by row, as are the next three
        self._terms: dict[str, Terms] = {}
        self._sides: dict[str, Side] = {}
        self._ranges: dict[str, Side] = {}
        self._objective: str | None = None
        self._vectors: dict[str, str] = {}  # the one name in each of RHS, RANGES and BOUNDS
        self._marking = False
        self._marked: set[int] = set()
        self._entries = 0
        self._sections: dict[str, Callable[[list[str]], None]] = {
            "NAME": self._outside,
            "OBJSENSE": self._sense,
            "OBJSENCE": self._sense,
            "OBJNAME": self._objective_name,
            "ROWS": self._row,
            "COLUMNS": self._entry,
            "RHS": self._right_side,
            "RANGES": self._range,
            "BOUNDS": self._bound,
            "ENDATA": self._after_end,
        }
        self._handle = self._sections["NAME"]
        self._seen: set[str] = set()

    def place(self) -> tuple[int, str, int]:
        return self._at, self._line, 0

    def cut_short(self) -> bool:
        return not re.search("(?i)ENDATA", self.text)

    def read(self) -> Problem:
        for line in self._lines():
            fields = self._split(line)
            may_head = line[0] > " " or len(fields) == 1 or "ROWS" not in self._seen
            if not (may_head and self._heading(line.split())):
                self._handle(fields)
        if "ENDATA" not in self._seen:
            raise self.error("expected more")
        if "ROWS" not in self._seen:
            raise self.error("the file has no ROWS section")
        return self._assemble()

    def _heading(self, words: list[str]) -> bool:
        """Start a section, or return False: a record too may start with RHS, at the margin."""
        word, alone = words[0].upper(), len(words) == 1
        if word in _UNSUPPORTED and (len(words) < 3 or word == "CSECTION"):
            raise self.unsupported(f"{_UNSUPPORTED[word]} ({word})")
        if "ENDATA" in self._seen or self._handle == self._sense:
            return False
        if word not in self._sections:
            if alone and self._line[0] > " " and self._handle != self._objective_name:
                raise self.error(f"{quoted(words[0])} is not a section of MPS")
            return False
        if not alone and (word in self._seen or (len(words) > 2 and word != "NAME")):
            return False
        self._seen.add(word)
        self._handle = self._sections[word]
        if word.startswith("OBJ") and not alone:
            self._handle(words[1:])
        return True

    def _lines(self) -> Iterator[str]:
        text, start, number = self.text, 0, 0
        while start < len(text):
            if start:
                self.pause(start, self._entries, 2 * len(self._kinds))
            end = text.find("\n", start + _BLOCK)
            end = len(text) if end < 0 else end
            for line in text[start:end].split("\n"):
                number += 1
                if line and not line.isspace():
                    self._at, self._line = number, line
                    if line[0] != "*" and not line.lstrip().startswith("* "):
                        yield line
                    elif line.rstrip() == "*SENSE:Maximize" and not self._kinds:
                        self.problem.maximize = True  # PuLP's only record of it
            start = end + 1

    def _outside(self, fields: list[str]) -> None:
        if not fields[0].startswith("*"):
            raise self.error("expected a section of MPS, such as ROWS")

    def _after_end(self, fields: list[str]) -> None:
        if fields == ["ROWS"]:
            raise self.error("a second model follows ENDATA")
        self.notes.setdefault("end", f"ignored the text after ENDATA, from line {self._at}")

    def _sense(self, fields: list[str]) -> None:
        if len(fields) > 1 or fields[0].upper() not in _SENSES:
            raise self.error("expected MAX or MIN after OBJSENSE")
        self.problem.maximize = _SENSES[fields[0].upper()]
        self._handle = self._outside

    def _objective_name(self, fields: list[str]) -> None:
        self._objective = " ".join(fields)

    def _row(self, fields: list[str]) -> None:
        kind = fields[0].upper()
        if len(fields) > 2 and fields[2].startswith("$"):
            del fields[2:]
        if kind == "N" and len(fields) == 6:
            raise self.unsupported("multiple objectives")
        if len(fields) != 2 or kind not in ("N", "L", "G", "E"):
            raise self.error("expected a row's type (N, L, G or E) and its name")
        name = fields[1]
        if name in self._kinds:
            raise self.error(f"the row {quoted(name)} is declared twice")
        self._kinds[name], self._terms[name] = kind, {}
        if kind == "N" and self._objective is None:
            self._objective = name

    def _entry(self, fields: list[str]) -> None:
        if len(fields) not in (3, 5) or fields[1] not in self._terms or "$" in self._line:
            if "'MARKER'" in fields or (fields[1:2] == ["MARKER"] and len(fields) == 3):
                self._marker(fields[-1].strip("'").upper())
                return
            fields = self._uncommented(fields)
            if len(fields) not in (3, 5):
                raise self.error(
                    "expected a column's name, then one or two rows with a number each"
                )
        count = len(self.columns)
        column = self.columns.setdefault(fields[0], count)
        if self._marking:
            self._marked.add(column)
        elif column != count and column in self._marked:
            raise self.error(f"the column {quoted(fields[0])} is both in and outside the markers")
        for at in range(1, len(fields), 2):
            terms = self._terms.get(fields[at])
            if terms is None:
                raise self._unknown_row(fields[at])
            if column in terms:
                raise self.error(f"{quoted(fields[0])} is in the row {quoted(fields[at])} twice")
            terms[column] = self.numbers.get(fields[at + 1]) or self.number(fields[at + 1])
            self._entries += 1

    def _uncommented(self, fields: list[str]) -> list[str]:
        """Drop a comment, which starts with `$` where a row's name would."""
        for at in range(2, len(fields)):
            if fields[at][0] == "$" and fields[at] not in self._terms:
                return fields[:at]
        return fields

    def _unknown_row(self, name: str) -> InputError:
        return self.error(f"the row {quoted(name)} is not declared in ROWS")

    def _marker(self, word: str) -> None:
        if word in ("SOSORG", "SOSEND"):
            raise self.unsupported("SOS constraints")
        if word not in ("INTORG", "INTEND"):
            raise self.error("expected 'INTORG' or 'INTEND' after 'MARKER'")
        if self._marking == (word == "INTORG"):
            raise self.error(f"'{word}' is out of turn: a marker is missing before it")
        self._marking = word == "INTORG"

    def _by_row(self, section: str, fields: list[str]) -> Iterator[tuple[str, str]]:
        fields = self._uncommented(fields)
        if not 2 <= len(fields) <= 5:
            raise self.error("expected one or two rows with a number each")
        if len(fields) % 2:
            self._vector(section, fields.pop(0))
        elif fields[0] not in self._kinds and fields[1] in self._kinds:
            raise self.error(f"the row {quoted(fields[-1])} lacks its number")
        for name, word in zip(fields[::2], fields[1::2], strict=True):
            if name not in self._kinds:
                raise self._unknown_row(name)
            yield name, word

    def _vector(self, section: str, name: str) -> None:
        if self._vectors.setdefault(section, name) != name:
            first = quoted(self._vectors[section])
            raise self.error(
                f"{section} holds a second set, {quoted(name)} after {first}, "
                "which solvers read in different ways; keep one, or give both one name"
            )

    def _right_side(self, fields: list[str]) -> None:
        for name, word in self._by_row("RHS", fields):
            kind = self._kinds[name]
            if kind == "N" and name != self._objective:
                continue
            side = self.number(word) if kind == "N" else self.side(word, _LOOSE[kind])
            if self._sides.setdefault(name, side) != side:
                raise self.error(f"the row {quoted(name)} has two right-hand sides")

    def _range(self, fields: list[str]) -> None:
        for name, word in self._by_row("RANGES", fields):
            width = self.side(word, -1 if word[0] == "-" else 1)
            if self._ranges.setdefault(name, width) != width:
                raise self.error(f"the row {quoted(name)} has two ranges")

    def _bound(self, fields: list[str]) -> None:
        kind, *rest = fields
        kind = kind.upper()
        if kind in ("SC", "SI"):
            raise self.unsupported("semi-continuous and semi-integer variables")
        valued = kind in ("UP", "LO", "FX", "LI", "UI")
        if not valued and kind not in ("FR", "MI", "PL", "BV"):
            raise self.error(f"{quoted(fields[0])} is not a type of bound")
        if len(rest) > 3 and rest[3][0] == "$":
            del rest[3:]
        if len(rest) == 2 and not valued:  # a set and a column, or a column and an idle number
            named = rest[1] in self.columns or rest[0] not in self.columns
        else:
            named = len(rest) == 3
        if named:
            self._vector("BOUNDS", rest.pop(0))
        if not 1 + valued <= len(rest) <= 2 or (rest[0] not in self.columns and not named):
            raise self.error("expected a bound's type, its set, a known column and its number")
        if rest[0] not in self.columns:
            raise self.error(f"the column {quoted(rest[0])} is not declared in COLUMNS")
        self._set_bound(kind, self.columns[rest[0]], rest[-1])

    def _set_bound(self, kind: str, column: int, word: str) -> None:
        if kind in ("LI", "UI", "BV"):
            self.integers.add(column)
        if kind in ("LO", "LI"):
            self.lower[column] = self.side(word, -1)
        elif kind in ("UP", "UI"):
            self.upper[column] = self.side(word, 1)
        elif kind == "FX":
            self.lower[column] = self.upper[column] = self.side(word, 0)
        elif kind == "BV":
            self.lower[column], self.upper[column] = 0, 1
        if kind in ("FR", "MI"):
            self.lower[column] = -inf
        if kind in ("FR", "PL"):
            self.upper[column] = inf

    def _assemble(self) -> Problem:
        self.integers |= self._marked
        for column in self._marked - self.lower.keys() - self.upper.keys():
            self.upper[column] = 1
        for name, column in self.columns.items():
            if column not in self.lower and self.upper.get(column, 0) < 0:
                self.lower[column] = -inf
                self.notes.setdefault(
                    "negative",
                    f"{quoted(name)} has a negative upper bound and no lower bound, "
                    "so its lower bound is minus infinity",
                )
        if self._objective is not None:
            if self._kinds.pop(self._objective, None) != "N":
                raise self.error(f"OBJNAME names {quoted(self._objective)}, which is no N row")
            self.problem.costs = without_zeros(self._terms[self._objective])
            self.problem.constant = finite(-self._sides.get(self._objective, 0)) or 0
        if self.problem.constant and _GLPK_HEADER.search(self.text, 0, 1000):
            self.notes["constant"] = (
                "the objective's constant is its right-hand side negated, as most solvers have it; "
                "GLPK, which wrote this file, does not negate it"
            )
        self.problem.rows = [
            Row(name, without_zeros(self._terms[name]), *self._limits(name, kind))
            for name, kind in self._kinds.items()
        ]
        return self.finish()

    def _limits(self, name: str, kind: str) -> tuple[Number | None, Number | None]:
        side = finite(self._sides.get(name, 0))
        if kind == "N" or side is None:
            return None, None
        width = self._ranges.get(name, 0 if kind == "E" else inf)
        downward = kind == "L" or (kind == "E" and width < 0)
        if isinstance(width, float):
            return (None, side) if downward else (side, None)
        width = max(width, -width)
        return (finite(side - width), side) if downward else (side, finite(side + width))
