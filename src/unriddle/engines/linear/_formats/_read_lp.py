r"""Read the CPLEX LP format: an objective, then sections, with comments from `\` to the line's end.

Plain rows, sums and bounds are taken whole. Anything else is read a term at a time, by patterns
that are compiled only then.
"""

import re
from itertools import chain

from unriddle._base.errors import InputError
from unriddle._base.limits import Budget
from unriddle.engines.linear._formats import _slips
from unriddle.engines.linear._formats._reading import Cache, Reader, quoted
from unriddle.engines.linear._problem import (
    Number,
    OrderedSet,
    Problem,
    Row,
    Switch,
    Terms,
    simplest,
)

Sides = dict[int, Number | None]  # by looseness

_STRIDE = 2**16  # characters between looks at the limits
# A comma or a slash may start a name. But 2,5 and 1/0 are damaged numbers, and not products.
_NUMBER = r"(?:\.?[0-9][0-9.]*+(?:[eE][-+]?[0-9]++)?+(?:[,/_'][0-9][0-9.]*+)*+)"
# Brackets are for quadratic terms, but writers leave them in names, as in x[1,-2].
_NAME = r"[^-+<>=:*^\[\]\s0-9.\x00-\x1f](?:[^-+<>=:*^\[\s\x00-\x1f]++|\[[^\s\[\]]*+\]|\[)*+"
_SIDE = rf"[-+\s]*+(?:{_NUMBER}|(?i:inf(?:inity)?)(?![^\s<>=,;]))"
_RELATION = r"<=|>=|=<|=>|==|[<>=]"
_LOOSE = {"<=": 1, "=<": 1, "<": 1, ">=": -1, "=>": -1, ">": -1, "=": 0, "==": 0}

_TERM = rf"\s*+((?:[-+]\s*+)*+)(?:({_NUMBER})\s*+(?:\*\s*+(?={_NAME}))?+)?+({_NAME})?+"
_LABEL = r"\s*+([^\s:]++|[^\n:<>=]++)[ \t]*+:(?!:)"
_LEFT_SIDE = rf"\s*+({_SIDE})\s*+({_RELATION})"
_RIGHT_SIDE = rf"\s*+({_RELATION})\s*+({_SIDE})?+"
_SWITCH = rf"\s*+({_NAME})\s*+==?\s*+({_NUMBER})\s*+->"
_SET = r"\s*+[Ss](\d)\s*+::"
_BLANK = re.compile(r"\s*+")

_DECIMAL = r"\d{1,500}+(?:\.\d{0,400}+)?+(?:[eE][-+]?\d\d?+)?+"
_PLAIN_NAME = r"[A-Za-z_][^-+<>=:*^\[\x00- ]*+"
_PLAIN_TERM = re.compile(rf"([-+][-+\s]*+(?:{_DECIMAL}\s++)?+)({_PLAIN_NAME})\s*+", re.ASCII)
_PLAIN_ROW = re.compile(
    rf"\s*+(?:([^\s:<>=]++) ?:)?+([^<>=:]{{1,{_STRIDE}}}+)([<>]?=)\s*+([-+]?{_DECIMAL}) *+\n"
    r"(?!\s*+->)"
)
_PLAIN_BOUND = re.compile(
    rf"\s*+(?:([-+]?{_DECIMAL}) <= )?+([A-Za-z_][\w()]*+) ([<>]?=) ([-+]?{_DECIMAL}) *+\n"
)
_HEADING = re.compile(
    r"""(?aimx) \n([ \t]*+) (?=[mslbgiupe]) (?:
      (?P<minimize> min(?:imi[sz]e|imum)? ) | (?P<maximize> max(?:imi[sz]e|imum)? )
    | (?P<rows> subject[ \t]++to | such[ \t]++that | s\.t\.? | st\.? ) (?:[ \t]*+:(?=[ \t]*+$))?
    | (?P<bounds> bounds? )
    | (?P<general_constraints> general[ \t]++constraints? | gencons )
    | (?P<integers> gen(?:erals?)? | int(?:egers?)? ) | (?P<binaries> bin(?:ary|aries)? )
    | (?P<semi_integers> semi[- ]integers? ) | (?P<semi> semi(?:s|[- ]continuous)? )
    | (?P<sos> sos[12]? )
    | (?P<lazy_constraints> lazy[ \t]++constraints ) | (?P<user_cuts> user[ \t]++cuts )
    | (?P<piecewise> pwl(?:obj)? ) | (?P<end> end )
    ) (?: :(?=[ \t]*+$) )? (?!\S)"""
)
_UNSUPPORTED = {
    "general_constraints": "general constraints",
    "lazy_constraints": "lazy constraints",
    "user_cuts": "user cuts",
    "piecewise": "piecewise-linear terms",
    "minimize": "multiple objectives",
    "maximize": "multiple objectives",
}
_PULP_LAST = "Binaries", "SOS", "End"
_AFTER_A_NAME = re.compile(r"\s*+[<>=]|[ \t]*+:|[ \t]++free[ \t]*+$", re.I | re.M | re.A)


def read_lp(text: str, budget: Budget) -> Problem:
    return _LpReader(text, budget).read()


class _LpReader(Reader):
    last_word = "End"

    def __init__(self, text: str, budget: Budget) -> None:
        super().__init__("", budget)
        budget.hold(3 * len(text), "the model's text")
        self._typed = not text.startswith("\\*")  # as PuLP, Pyomo and GLPK start a file
        # With a line end before each line, the search for headings can skip from one to the next.
        self.text = _slips.repaired("\n" + re.sub(r"\\.*", "", text), self._typed, self)
        self._constant = "constant term" in text and re.search(
            r"(?m)^\\\* constant term = (\S+) \*\\$", text
        )
        self.weights = Cache(self._weight)
        self._at = self._end = 0  # the position reached, and the end of its section
        self._next_pause, self._terms = _STRIDE, 0
        self._margin = -1  # of the first heading, once it is read
        self._ended = False
        self._declared = {
            "integers": self.integers,
            "binaries": set[int](),
            "semi": self.problem.conditions.semicontinuous,
            "semi_integers": set[int](),
        }
        self._switches: dict[int, Switch] = {}  # by row
        self._constants: list[str] = []

    def place(self) -> tuple[int, str, int]:
        at = self._skip_blanks()
        while at and (at >= self._end or self.text[at].isspace()):  # nothing follows: look back
            at = len(self.text[:at].rstrip()) - 1
            if at < self._end:
                break
        start = self.text.rfind("\n", 0, max(at, 0)) + 1
        end = self.text.find("\n", start)
        line = self.text[start : end if end >= 0 else None]
        return max(self.text.count("\n", 0, start), 1), line, at - start

    def cut_short(self) -> bool:
        return self._end == len(self.text) and not self._ended and self._margin >= 0

    def _skip_blanks(self) -> int:
        blank = _BLANK.match(self.text, self._at, self._end)
        return blank.end() if blank else self._at

    def _ahead(self, pattern: str) -> re.Match[str] | None:
        return re.compile(pattern).match(self.text, self._at, self._end)

    def _take(self, pattern: str) -> re.Match[str] | None:
        if match := self._ahead(pattern):
            self._at = match.end()
        return match

    def _more(self) -> bool:
        """Tell whether the section goes on."""
        if self._at > self._next_pause:
            self._pause()
        return self._skip_blanks() < self._end

    def _pause(self, terms: int = 0) -> None:
        self._next_pause = self._at + _STRIDE
        self.pause(self._at, self._terms + terms, len(self.problem.rows))

    def read(self) -> Problem:
        heading = first = self._first_heading()
        self.problem.maximize = bool(heading["maximize"])
        section = "objective"
        while section != "end":
            following = self._next_heading(heading, section)
            self._at = heading.end()
            self._end = following.start() + 1 if following else len(self.text)
            if section not in _UNSUPPORTED:
                self._read_section(section)
            elif self._more():  # HiGHS writes the heading of an empty section
                self._at = heading.start()
                raise self.unsupported(_UNSUPPORTED[section])
            if not following or self._cut_from_a_name(following, heading, first):
                self._at = self._end = len(self.text)
                raise self.error("expected more" + ", or a line break after End" * bool(following))
            heading, section = following, following.lastgroup or ""
        self._ended = True
        self._at, self._end = heading.end(), len(self.text)
        if self._more():
            raise self.error("there is text after End")
        return self._assemble()

    def _cut_from_a_name(self, end: re.Match[str], *headings: re.Match[str]) -> bool:
        """Tell whether the file's last letters, "end", may be what is left of a longer name."""
        if not end["end"] or end.end() < len(self.text):
            return False
        word, indent = end["end"], len(end[1])
        if indent > max(len(each[1]) for each in headings):
            return True
        before = self.text[: end.start()].rstrip().rpartition("\n")[2]
        if len(before) - len(before.lstrip()) > indent:  # a name would have been indented too
            return False
        names = chain(self.columns, (row.name for row in self.problem.rows))
        odd_case = word != "End" and all(word.islower() != each[0].islower() for each in headings)
        odd_case |= word == "END" and not any(each[0].isupper() for each in headings)
        return odd_case or any(name.startswith(word) for name in names)

    def _first_heading(self) -> re.Match[str]:
        self._end = len(self.text)
        heading = _HEADING.match(self.text, self.text.rfind("\n", 0, self._skip_blanks()))
        if heading and heading.lastgroup in ("minimize", "maximize"):
            self._margin = len(heading[1])
            return heading
        if self._ahead(r"(?i)\s*(?:/[*/]|(min|max)\w*:)"):
            raise self.error("this looks like lp_solve's format; have it write CPLEX LP or MPS")
        raise self.error("expected Minimize or Maximize, as in an LP file, or NAME, as in MPS")

    def _next_heading(self, last: re.Match[str], section: str) -> re.Match[str] | None:
        """Find the next section. A variable too may be called `bin` or `end`, and start a line."""
        for heading in _HEADING.finditer(self.text, last.end()):
            self.budget.check()
            word = heading[0].strip()
            indented = len(heading[1]) > self._margin
            before = self.text[max(0, heading.start() - 80) : heading.start()].rstrip()
            if _AFTER_A_NAME.match(self.text, heading.end()):
                continue
            if indented and section in ("objective", "rows"):
                after = self.text[heading.end() : heading.end() + 80].lstrip(" \t")
                if before.endswith(("+", "-")) or after.startswith(("+", "-")):
                    continue
            if section in self._declared and word in self.columns:
                # PuLP lists variables at the margin, under headings that it always spells alike.
                pulp = last[0] in ("\nGenerals", "\nBinaries") and word not in _PULP_LAST
                if (indented or pulp) and not _BLANK.fullmatch(self.text, heading.end()):
                    continue
            return heading
        return None

    def _read_section(self, section: str) -> None:
        if section == "objective":
            self._objective()
        while self._more():
            if section in self._declared:
                self._declarations(self._declared[section])
            elif section == "sos":
                self._ordered_set()
            elif section == "rows" and not self._plain_rows():
                self._row()
            elif section == "bounds" and not self._plain_bounds():
                self._bound()

    def _objective(self) -> None:
        if self.text[self._at : self._at + 30].lower().lstrip().startswith("multi-objective"):
            raise self.unsupported("multiple objectives")
        self._take(_LABEL)
        self.problem.costs, self.problem.constant = self._expression()
        if self._more():
            if self._ahead(f"{_LABEL}|:|{_RIGHT_SIDE}"):
                raise self.error("expected Subject To before the first constraint")
            raise self._unexpected("+ or - and a term")

    def _weight(self, signed: str) -> Number:
        word = "".join(signed.split()).lstrip("+")
        return self.number(word if word.strip("+-") else word + "1")

    def _plain_sum(self, text: str) -> Terms | None:
        """Return the terms, if the text is nothing else and names no variable twice."""
        parts = _PLAIN_TERM.split(text)
        if any(parts[::3]):
            return None
        columns = map(self.columns.__getitem__, parts[2::3])
        terms = dict(zip(columns, map(self.weights.__getitem__, parts[1::3])))  # noqa: B905 (speed)
        return terms if len(terms) == len(parts) // 3 else None

    def _plain_rows(self) -> bool:
        """Read rows as tools write them, until a pause is due. Tell whether there were any."""
        start = self._at
        while self._at <= self._next_pause:
            row = _PLAIN_ROW.match(self.text, self._at, self._end)
            if not row or (terms := self._plain_sum("+" + row[2])) is None:
                break
            loose = _LOOSE[row[3]]
            side = self.sides[loose][row[4]]
            lower, upper = None if loose > 0 else side, None if loose < 0 else side
            self.problem.rows.append(Row(row[1] or "", terms, lower, upper))
            self._at, self._terms = row.end(), self._terms + len(terms)
        return self._at > start

    def _plain_bounds(self) -> bool:
        start = self._at
        while self._at <= self._next_pause:
            bound = _PLAIN_BOUND.match(self.text, self._at, self._end)
            if not bound or (bound[1] and bound[3] != "<="):
                break
            column, loose = self.columns[bound[2]], _LOOSE[bound[3]]
            if loose >= 0:
                self.upper[column] = self.sides[loose][bound[4]]
            if loose <= 0 or bound[1]:
                self.lower[column] = self.sides[-1 if loose else 0][bound[1] or bound[4]]
            self._at = bound.end()
        return self._at > start

    def _expression(self) -> tuple[Terms, Number]:
        """Read a sum, as far as it goes."""
        terms: Terms = {}
        constant: Number = 0
        first, plain = True, True
        while self._at < self._end:
            if self._at > self._next_pause:
                self._pause(len(terms))
                plain = True
            if plain:  # try a long stretch at once
                stretch = self._ahead(rf"[^<>=]{{0,{_STRIDE}}}(?:\Z|(?=[<>=])|\s(?=[-+]))")
                text = stretch[0].lstrip() if stretch else "?"
                some = self._plain_sum("+" * first + text)
                if stretch and some and terms.keys().isdisjoint(some):
                    terms |= some
                    self._at, first = stretch.start() + len(stretch[0].rstrip()), False
                    if self._skip_blanks() == self._end:
                        break
                    continue
                plain = False
            match = self._ahead(_TERM)
            signs, digits, name = match.groups("") if match else ("", "", "")
            if not match or not (signs or (first and (digits or name))):
                break
            first = False
            self._at = match.start(2) if digits else match.end()
            if not (digits or name):
                raise self._unexpected("a term after the sign")
            weight = self.weights["-" * (signs.count("-") % 2) + digits]
            if not name:
                constant = simplest(constant + weight)
                self._constants += [digits] * ("e" in digits.lower())
            elif (column := self.columns[name]) in terms:
                terms[column], self.has_zeros = simplest(terms[column] + weight), True
            else:
                terms[column] = weight
            self._at = match.end()
        self._terms += len(terms)
        return terms, constant

    def _unexpected(self, expected: str) -> InputError:
        at = self._skip_blanks()
        rest = self.text[at : min(at + 60, self._end)]
        if re.match(r"\*\s*[-0-9.]", rest):
            return self.error("a term is one number, and then its variable")
        if rest.startswith(("[", "^", "*")):
            return self.unsupported("quadratic terms")
        if rest.startswith("<-"):
            return self.unsupported("indicators with <- or <->")
        if rest.startswith("->"):
            return self.error("an indicator has one binary variable, as in b = 1 -> x <= 5")
        if re.match(r"::|S[12]\s*::", rest):
            return self.error("an ordered set belongs in a section headed SOS")
        ahead = self.text[self._at : at]
        if "\n" in ahead and (self._ahead(_LABEL) or expected.endswith("the variable")):
            self._at -= 1  # the fault is that the line before stops short
        return self.error(
            f"expected {expected}" + (f", not {quoted(rest.split()[0])}" if rest else "")
        )

    def _sides(self, left: re.Match[str] | None, expected: str) -> Sides:
        """Read what stands right of a sum. Return the bounds on both sides."""
        given = [(-_LOOSE[left[2]], left[1])] if left else []
        start = self._at
        if right := self._take(_RIGHT_SIDE):
            if not right[2]:
                raise self._unexpected("a number on the right, with all variables on the left")
            given.append((_LOOSE[right[1]], right[2]))
        elif not left:
            raise self._unexpected(expected)
        end, self._at = self._at, start if right else start - 1
        if len(given) == 2 and given[0][0] * given[1][0] != -1:
            raise self.error("the two relations of a range must both be <=, or both >=")
        sides: Sides = {}
        for loose, word in given:
            side = self.sides[loose]["".join(word.split())]
            sides |= {loose: side} if loose else {-1: side, 1: side}
        self._at = end
        return sides

    def _row(self) -> None:
        label = self._take(_LABEL)
        if switch := self._take(_SWITCH):
            if (value := self.sides[0][switch[2]]) not in (0, 1):
                raise self.error("an indicator's variable must equal 0 or 1")
            self._switches[len(self.problem.rows)] = Switch(
                self.columns[switch[1]], int(value == 1)
            )
        left = self._take(_LEFT_SIDE)
        if left and self._ahead(rf"(?m){_SIDE}[ \t]*+$"):
            self._at, left = left.start(), None  # a row without variables, as in 0 >= 1
        terms, constant = self._expression()
        sides = self._sides(left, "+, - or a relation such as <=")
        if not self._take(r"[ \t]*+(?:[\n;]|,\s|\Z)") and not self._ahead(_LABEL):
            raise self._unexpected(
                "the row to end after one number, with all variables on the left"
            )
        lower, upper = (s if s is None else simplest(s - constant) for s in map(sides.get, (-1, 1)))
        self.problem.rows.append(Row(label[1].strip() if label else "", terms, lower, upper))

    def _ordered_set(self) -> None:
        label = None if self._ahead(_SET) else self._take(_LABEL)
        if not (kind := self._ahead(_SET)):
            raise self._unexpected("a variable and its weight, or a set such as s: S1:: x:1 y:2")
        if kind[1] not in "12":
            raise self.unsupported(f"ordered sets of type {kind[1]}")
        self._at = kind.end()
        self.sets.append(OrderedSet(label[1].strip() if label else "", int(kind[1]), {}))
        while self._more() and (
            member := self._ahead(rf"\s*+({_NAME})\s*+:\s*+([-+]?{_NUMBER}),?")
        ):
            self.add_member(member[1], member[2])
            self._at = member.end()

    def _bound(self) -> None:
        left = self._take(_LEFT_SIDE)
        names = self._take(rf"\s*+({_NAME}(?:(?<=,) ++{_NAME})*+)")
        if not names:
            raise self._unexpected("a bound, such as 0 <= x <= 5 or x free")
        if not left and self._take(r"(?i)[ \t]++free(?![^\s,;])"):
            sides: Sides = {-1: None, 1: None}
        else:
            sides = self._sides(left, "a relation or 'free' after the variable")
            if left and len(sides) == 2 and ", " in names[1]:
                self._at = names.start(1)
                raise self.error(
                    "it is unclear which bound holds for which; give each its own line"
                )
        self._take(r"[,;](?=\s)")
        for column in self._listed(names[1].split()):
            for loose, side in sides.items():
                (self.upper if loose > 0 else self.lower)[column] = side

    def _declarations(self, columns: set[int]) -> None:
        names = self._take(rf"(?:\s*+{_NAME}){{1,4096}}+")
        if not names:
            raise self._unexpected("a variable's name")
        columns.update(self._listed(names[0].split()))

    def _listed(self, words: list[str]) -> list[int]:
        """Return the columns of some names, which may be typed as in "x,y, z"."""
        columns, found = self.columns, list[int]()
        for word in words:
            names = [word]
            if word not in columns:
                parts = [each for each in re.split(r"[,;](?![^([]{0,200}[])])", word) if each]
                names = (
                    parts if word[-1] in ",;" or any(map(columns.__contains__, parts)) else names
                )
            found += map(columns.__getitem__, names)
        return found

    def _assemble(self) -> Problem:
        declared = self._declared
        self.integers |= declared["binaries"] | declared["semi_integers"]
        declared["semi"] |= declared["semi_integers"]
        switches = {switch.column for switch in self._switches.values()}
        for name, cause in _slips.slips(self, self._typed, self._constants, switches):
            raise self.at_name(name, cause)
        for column in declared["binaries"]:
            upper = self.upper.get(column)
            self.lower[column] = max(self.lower.get(column) or 0, 0)
            self.upper[column] = 1 if upper is None else min(upper, 1)
        for name in self.negative_columns()[:1]:
            note = f"{quoted(name)} has a negative upper bound, and its lower bound is 0"
            self.notes["negative"] = note
        if self._constant:
            self.problem.constant += self.number(self._constant[1])
            self.notes["constant"] = "took the objective's constant from GLPK's comment"
        self._name_rows()
        rows = self.problem.rows
        self.problem.conditions.switches = {rows[at].name: s for at, s in self._switches.items()}
        return self.finish()

    def at_name(self, name: str, cause: str) -> InputError:
        found = re.search(rf"(?<![^-+<>=:*\s,;])[\d.]*({re.escape(name)})(?![\w(\[:])", self.text)
        self._at = found.start(1) if found else self.text.find(name)
        return self.error(f"{quoted(name)} {cause}")

    def _name_rows(self) -> None:
        """Give each row a name of its own, for a conflict to call it by."""
        rows = self.problem.rows
        taken, seen = {row.name for row in rows}, {""}
        for at, row in enumerate(rows):
            if row.name in seen:
                name = f"{row.name}#{at + 1}" if row.name else f"R{at + 1}"
                while name in taken:
                    name += "_"
                if row.name:
                    note = (
                        f"two rows are called {quoted(row.name)}; the second is now {quoted(name)}"
                    )
                    self.notes.setdefault("twice", note)
                rows[at] = row._replace(name=name)
                taken.add(name)
            seen.add(row.name)
