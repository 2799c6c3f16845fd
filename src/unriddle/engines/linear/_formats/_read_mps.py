"""Read MPS, free or fixed.

docs/reference/model-files.md says how we read what solvers disagree on.
"""

import re
from collections.abc import Callable, Iterator
from itertools import chain
from operator import length_hint

from unriddle._base.errors import InputError
from unriddle._base.limits import Budget
from unriddle.engines.linear._formats._reading import Reader, quoted
from unriddle.engines.linear._problem import (
    Number,
    OrderedSet,
    Problem,
    Row,
    Switch,
    Terms,
    simplest,
)

_BLOCK = 2**17  # characters split into lines at a time
_SENSES = dict.fromkeys(("MAX", "MAXIMIZE", "MAXIMISE"), True)
_SENSES |= dict.fromkeys(("MIN", "MINIMIZE", "MINIMISE"), False)
_LOOSE = {"L": 1, "G": -1, "E": 0, "N": 0}
_VALUED = ("UP", "LO", "FX", "LI", "UI")
_SEMI = ("SC", "SI")
_UNSUPPORTED = {
    **dict.fromkeys(("QUADOBJ", "QMATRIX", "QSECTION", "QCMATRIX", "QUADS"), "quadratic terms"),
    **dict.fromkeys(("LAZYCONS", "DELAYEDROWS"), "lazy constraints"),
    **dict.fromkeys(("USERCUTS", "MODELCUTS"), "user cuts"),
    "CSECTION": "cones",
    "GENCONS": "general constraints",
    "PWLOBJ": "piecewise-linear objectives",
    "SCENARIOS": "scenarios",
}


def read_mps(text: str, budget: Budget) -> tuple[Problem, bool]:
    """Return the problem, and whether the text states its sense."""
    try:
        return _MpsReader(text, budget, str.split).read()
    except InputError as error:
        free = error.with_traceback(None)
    try:  # names may hold spaces, so go by position
        return _MpsReader(text, budget, _fixed_fields).read()
    except InputError as fixed:
        raise (fixed if (fixed.line or 0) > (free.line or 0) else free) from None


def _fixed_fields(line: str) -> list[str]:
    match = re.fullmatch(r" (..) (.{8})  (.{8})  (.{12})   (.{8})  (.*)", line.ljust(61))
    return [field for each in match.groups() if (field := each.strip())] if match else line.split()


class _MpsReader(Reader):
    last_word = "ENDATA"

    def __init__(self, text: str, budget: Budget, split: Callable[[str], list[str]]) -> None:
        super().__init__(text, budget)
        self._split = split
        self._lines = chain.from_iterable(self._blocks())
        # The place is worked out from what is left of the block, so that no loop need keep it.
        self._before, self._block, self._rest = 0, [""], iter(list[str]())
        self._dollars = "$" in text
        self._kinds: dict[str, str] = {}  # by row, as are the next three
        self._terms: dict[str, Terms] = {}
        self._sides: dict[str, Number | None] = {}
        self._ranges: dict[str, tuple[bool, Number | None]] = {}  # whether negative, and the width
        self._objective: str | None = None
        self._maximize: bool | None = None
        self._sets: dict[str, str] = {}  # the one name in each of RHS, RANGES and BOUNDS
        self._marking = False
        self._first_member: int | None = None  # while a marked set is open
        self._marked: set[int] = set()
        self._sections: dict[str, Callable[[list[str]], None]] = {
            "NAME": self._outside,
            "OBJSENSE": self._sense,
            "OBJSENCE": self._sense,
            "OBJNAME": self._objective_name,
            "ROWS": self._row,
            "COLUMNS": self._entries,
            "RHS": self._right_side,
            "RANGES": self._range,
            "BOUNDS": self._bound,
            "SOS": self._ordered_set,
            "SETS": self._ordered_set,
            "INDICATORS": self._indicator,
            "ENDATA": self._after_end,
        }
        self._handle = self._sections["NAME"]
        self._seen: set[str] = set()
        self._unused: dict[str, int] = {}  # the line on which BOUNDS first names such a column
        self._switch_lines: dict[str, int] = {}

    @property
    def _at(self) -> int:
        return self._before + len(self._block) - length_hint(self._rest)

    @property
    def _line(self) -> str:
        return self._block[-1 - length_hint(self._rest)]

    def place(self) -> tuple[int, str, int]:
        if self._line.strip():
            return self._at, self._line, 0
        text = self.text.rstrip()
        return text.count("\n") + 1, text[text.rfind("\n") + 1 :], 0

    def cut_short(self) -> bool:
        return not re.search("(?i)ENDATA", self.text)

    def at_name(self, name: str, cause: str) -> InputError:
        line, self._before, self._rest = (self._switch_lines | self._unused)[name], 0, iter(())
        self._block = self.text.split("\n", line)[:line]
        return self.error(f"{quoted(name)} {cause}")

    def _blocks(self) -> Iterator[Iterator[str]]:
        text, start, terms = self.text, 0, 0
        while start < len(text):
            if start:
                self._before += len(self._block)
                terms += 2 * len(self._block) * (self._handle == self._entries)  # at most
                self.pause(start, terms, 2 * len(self._kinds))
            end = text.find("\n", start + _BLOCK) + 1 or len(text) + 1
            self._block = text[start : end - 1].split("\n")
            self._rest, start = iter(self._block), end
            yield self._rest

    def read(self) -> tuple[Problem, bool]:
        split = self._split
        for line in self._lines:
            fields = split(line)
            common = len(fields) > 1 and line[0] == " " and fields[0] != "*" and self._kinds
            if common or not (self._comment(fields) or self._heading()):
                self._handle(fields)
        if "ENDATA" not in self._seen:
            raise self.error("expected more")
        if "ROWS" not in self._seen:
            raise self.error("the file has no ROWS section")
        stated = self._maximize is not None
        return self._assemble(), stated

    def _comment(self, fields: list[str]) -> bool:
        """Tell whether the line is a comment, or blank."""
        line = self._line
        if not self._kinds and line.upper().startswith("*SENSE:"):  # PuLP's only record of it
            self._maximize = _SENSES.get(line[7:].strip().upper())
        return not fields or line[0] == "*" or line.lstrip().startswith("* ")

    def _heading(self) -> bool:
        """Start a section, or return False: a record too may start with RHS, at the margin."""
        words = self._line.split()
        word, alone = words[0].upper(), len(words) == 1
        if self._line[0] <= " " and not alone and "ROWS" in self._seen:
            return False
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

    def _outside(self, fields: list[str]) -> None:
        if not fields[0].startswith("*"):
            raise self.error("expected a section of MPS, such as ROWS")

    def _after_end(self, fields: list[str]) -> None:
        if len(fields) == 1 and fields[0].upper() == "ROWS":
            raise self.error("a second model follows ENDATA")
        self.notes.setdefault("end", f"ignored the text after ENDATA, from line {self._at}")

    def _sense(self, fields: list[str]) -> None:
        if len(fields) > 1 or fields[0].upper() not in _SENSES:
            raise self.error("expected MAX or MIN after OBJSENSE")
        self._maximize, self._handle = _SENSES[fields[0].upper()], self._outside

    def _objective_name(self, fields: list[str]) -> None:
        self._objective = " ".join(fields)

    def _row(self, fields: list[str]) -> None:
        kind = fields[0].upper()
        if (len(fields) != 2 and len(self._uncommented(fields)) != 2) or kind not in _LOOSE:
            if kind == "N" and len(fields) == 6:
                raise self.unsupported("multiple objectives")
            raise self.error("expected a row's type (N, L, G or E) and its name")
        name = fields[1]
        if name in self._kinds:
            raise self.error(f"the row {quoted(name)} is declared twice")
        self._kinds[name], self._terms[name] = kind, {}
        if kind == "N" and self._objective is None:
            self._objective = name

    def _entries(self, first: list[str]) -> None:
        """Read COLUMNS, which is nearly all of a file, from this record to the next heading."""
        rows, columns, weights, marked = self._terms, self.columns, self.weights, self._marked
        last, column = "", -1
        for fields in chain([first], map(self._split, self._lines)):
            try:
                if len(fields) == 5:
                    name, row, word, second, other = fields
                    terms, more = rows[row], rows[second]
                else:
                    name, row, word = fields
                    terms, more = rows[row], None
                if name != last and name[0] == "*":
                    raise ValueError
            except (KeyError, ValueError):
                if self._comment(fields):
                    continue
                if self._heading():
                    return
                if not (fields := self._rare_entry(fields, last)):
                    last = ""
                    continue
                name, row, word, second, other, *_ = *fields, "", ""
                terms, more = rows[row], rows.get(second)
            if name != last:
                last, column = name, columns[name]
                if self._marking:
                    marked.add(column)
                elif column in marked:
                    raise self.error(f"{quoted(name)} is both in and outside the markers")
            terms[column] = self._added(terms[column], word) if column in terms else weights[word]
            if more is not None:
                more[column] = (
                    self._added(more[column], other) if column in more else weights[other]
                )

    def _rare_entry(self, fields: list[str], last: str) -> list[str]:
        """Return the line in its common form, or take it as a marker and return nothing."""
        words = [each.upper() for each in fields]
        if "'MARKER'" in words or (words[1:2] == ["MARKER"] and "INT" in words[-1]):
            if (word := words[-1].strip("'")) in ("SOSORG", "SOSEND"):
                self._set_marker(word, fields)
            else:
                self._marker(word)
            return []
        fields = self._uncommented(fields)
        if last and len(fields) % 2 == 0 and self._line.expandtabs()[:8].isspace():
            fields.insert(0, last)  # fixed MPS may leave a continued column's name blank
        if len(fields) not in (3, 5):
            raise self.error("expected a column's name, then one or two rows with a number each")
        for name in fields[1::2]:
            self._kind(name)
        return fields

    def _added(self, weight: Number, word: str) -> Number:
        note = f"line {self._at} repeats a coefficient; we add the two, but other solvers may not"
        self.notes.setdefault("repeat", note)
        self.has_zeros = True
        return simplest(weight + self.weights[word])

    def _uncommented(self, fields: list[str]) -> list[str]:
        """Drop a comment, which starts with `$` where a row's name would."""
        for at in range(2, len(fields)) if self._dollars else ():
            if fields[at][0] == "$" and fields[at] not in self._terms:
                return fields[:at]
        return fields

    def _kind(self, row: str) -> str:
        if row not in self._kinds:
            raise self.error(f"the row {quoted(row)} is not declared in ROWS")
        return self._kinds[row]

    def _marker(self, word: str) -> None:
        if word not in ("INTORG", "INTEND"):
            raise self.error("expected 'INTORG' or 'INTEND' after 'MARKER'")
        if self._marking == (word == "INTORG"):
            raise self.error(f"'{word}' is out of turn: a marker is missing before it")
        self._marking = word == "INTORG"

    def _set_marker(self, word: str, fields: list[str]) -> None:
        if (self._first_member is None) != (word == "SOSORG"):
            raise self.error(f"'{word}' is out of turn: a marker is missing before it")
        if self._first_member is None:
            self._new_set(fields[0] if len(fields) > 3 else "S1", fields[-3:-2])
            self._first_member = len(self.columns)
        else:
            members = range(self._first_member, len(self.columns))
            self.sets[-1].weights.update({at: n for n, at in enumerate(members, 1)})
            self._first_member = None

    def _new_set(self, kind: str, names: list[str]) -> None:
        if kind.upper() not in ("S1", "S2"):
            raise self.unsupported(f"ordered sets of type {quoted(kind)}")
        self.sets.append(OrderedSet("".join(names[:1]), int(kind[1]), {}))

    def _ordered_set(self, fields: list[str]) -> None:
        """Read `S1 [SOS] [name [priority]]`, or a member as `[set] column [weight]`."""
        first, *rest = fields
        is_known = first in self.columns or (self.sets and first == self.sets[-1].name)
        if re.fullmatch(r"(?i)S\d", first) and not (
            is_known and self._line.expandtabs()[:3].isspace()
        ):
            self._new_set(first, rest[1:] if len(rest) > 1 and rest[0] == "SOS" else rest)
            return
        if ":" in fields[-1] and fields[-1] not in self.columns:
            fields[-1:] = filter(None, fields[-1].rpartition(":")[::2])
        if not self.sets or not 1 <= len(fields) <= 3:
            raise self.error("expected S1 or S2 and a set's name, then its columns with weights")
        if len(fields) == 3 and self.sets[-1].name not in (fields.pop(0), "SOS", ""):
            raise self.error(f"expected a member of the set {quoted(self.sets[-1].name)}")
        self._column(fields[0])
        self.add_member(fields[0], "".join(fields[1:]))

    def _column(self, name: str) -> int:
        if name not in self.columns:
            raise self.error(f"the column {quoted(name)} is not declared in COLUMNS")
        return self.columns[name]

    def _indicator(self, fields: list[str]) -> None:
        if fields[0].upper() in ("IFF", "FI"):
            raise self.unsupported(f"indicators of type {fields[0]}")
        if len(fields) != 4 or fields[0].upper() != "IF" or self.sides[0][fields[3]] not in (0, 1):
            raise self.error("expected IF, a row, a binary column, and 0 or 1")
        _, row, column, value = fields
        switch = Switch(self._column(column), int(self.sides[0][value] == 1))
        self._switch_lines.setdefault(column, self._at)
        if self._kind(row) == "N":
            raise self.error(f"the row {quoted(row)} has type N, so it cannot be switched")
        if self.problem.conditions.switches.setdefault(row, switch) != switch:
            raise self.error(f"the row {quoted(row)} has two indicators")

    def _by_row(self, section: str, fields: list[str]) -> Iterator[tuple[str, str]]:
        fields = self._uncommented(fields)
        if not 2 <= len(fields) <= 5:
            raise self.error("expected one or two rows with a number each")
        if len(fields) % 2:
            self._set(section, fields.pop(0))
        elif fields[0] not in self._kinds and fields[1] in self._kinds:
            raise self.error(f"the row {quoted(fields[-1])} lacks its number")
        words = iter(fields)
        return zip(words, words)  # noqa: B905 (one iterator)

    def _set(self, section: str, name: str) -> None:
        if (first := self._sets.setdefault(section, name)) != name:
            raise self.error(
                f"{section} holds a second set, {quoted(name)} after {quoted(first)}, "
                "which solvers read in different ways; keep one, or give both one name"
            )

    def _right_side(self, fields: list[str]) -> None:
        for name, word in self._by_row("RHS", fields):
            kind = self._kind(name)
            if kind != "N" or name == self._objective:
                side = self.sides[_LOOSE[kind]][word]
                if name in self._sides and self._sides[name] != side:
                    raise self.error(f"the row {quoted(name)} has two right-hand sides")
                self._sides[name] = side

    def _range(self, fields: list[str]) -> None:
        for name, word in self._by_row("RANGES", fields):
            self._kind(name)
            width = "-" in word[:2], self.sides[1][word.lstrip("+-") or word]
            if self._ranges.setdefault(name, width) != width:
                raise self.error(f"the row {quoted(name)} has two ranges")

    def _bound(self, fields: list[str]) -> None:
        kind = fields[0].upper()
        valued = kind in _VALUED or (
            kind in _SEMI and (len(fields) > 3 or fields[-1] not in self.columns)
        )
        common = len(fields) == 3 + valued and fields[1] == self._sets.get("BOUNDS")
        if common and (column := self.columns.get(fields[2])) is not None:
            word = fields[-1]
        else:
            column, word = self._rare_bound(valued, fields[1:])
        if kind in ("UP", "UI"):
            self.upper[column] = self.sides[1][word]
        elif kind in ("LO", "LI"):
            self.lower[column] = self.sides[-1][word]
        elif kind == "BV":
            self.lower[column], self.upper[column] = 0, 1
        elif kind in ("FX", "FR"):
            self.lower[column] = self.upper[column] = self.sides[0][word] if kind == "FX" else None
        elif kind in ("MI", "PL"):
            (self.lower if kind == "MI" else self.upper)[column] = None
        elif kind in _SEMI:  # which must have a number for CPLEX, so it writes 1e+20 for none
            self.upper[column] = self.sides[1][word] if valued and word != "1e+20" else None
            self.problem.conditions.semicontinuous.add(column)
        else:
            raise self.error(f"{quoted(fields[0])} is not a type of bound")
        if kind in ("LI", "UI", "BV", "SI"):
            self.integers.add(column)

    def _rare_bound(self, valued: bool, rest: list[str]) -> tuple[int, str]:
        """Return the column and the last word, where the set is new or left out."""
        if len(rest) > 3 and rest[3][0] == "$":
            del rest[3:]
        named = len(rest) == 3
        if len(rest) == 2 and not valued:  # a set and a column, or a column and an idle number
            named = rest[1] in self.columns or rest[0] not in self.columns
        if named:
            self._set("BOUNDS", rest.pop(0))
        new = rest and rest[0] not in self.columns
        shifted = new and not named and ("BOUNDS" in self._sets or rest[-1] in self.columns)
        if shifted or (new and " " in rest[0]) or not 1 + valued <= len(rest) <= 2:
            raise self.error("expected a bound's type, its set, its column and its number")
        if new:
            self._unused[rest[0]] = self._at
            if len(rest) == 2 and not valued:
                self.number(rest[1])
        return self.columns[rest[0]], rest[-1]

    def _assemble(self) -> Problem:
        problem, notes = self.problem, self.notes
        problem.maximize = bool(self._maximize)
        if self._first_member is not None:
            raise self.error("a set that 'SOSORG' opened lacks its 'SOSEND'")
        if self._unused:
            from unriddle.engines.linear._formats._slips import misspelt

            for name, meant in misspelt(list(self._unused), self.columns):
                raise self.at_name(name, f"is not declared in COLUMNS, but {quoted(meant)} is")
            notes["unused"] = f"{quoted(next(iter(self._unused)))} is named only in BOUNDS"
        self.integers |= self._marked
        if bare := self._marked - self.lower.keys() - self.upper.keys():
            self.upper |= dict.fromkeys(bare, 1)
            notes["marked"] = (
                f"the integer {quoted(list(self.columns)[min(bare)])} has no bounds, so it is 0 or "
                "1; some solvers give it no upper bound, which a bound of type PL would say"
            )
        for name in self.negative_columns():
            self.lower[self.columns[name]] = None
            note = "has a negative upper bound and no lower bound, so that is minus infinity"
            notes.setdefault("negative", f"{quoted(name)} {note}")
        if self._objective is not None:
            if self._kinds.pop(self._objective, None) != "N":
                raise self.error(f"OBJNAME names {quoted(self._objective)}, which is no N row")
            problem.costs = self._terms[self._objective]
            problem.constant = -(self._sides.get(self._objective) or 0)
        if problem.constant and "\n* format: " in self.text[:1000].lower():
            notes["constant"] = (
                "the objective's constant is its right-hand side negated, as most solvers have it; "
                "GLPK, which wrote this file, does not negate it"
            )
        problem.rows = [self._bounded(name, kind) for name, kind in self._kinds.items()]
        return self.finish()

    def _bounded(self, name: str, kind: str) -> Row:
        side = None if kind == "N" else self._sides.get(name, 0)
        other, downward = side if kind == "E" else None, kind == "L"
        if name in self._ranges and side is not None:
            negative, width = self._ranges[name]
            downward |= negative and kind == "E"
            other = None if width is None else simplest(side - width if downward else side + width)
        terms = self._terms[name]
        return Row(name, terms, other, side) if downward else Row(name, terms, side, other)
