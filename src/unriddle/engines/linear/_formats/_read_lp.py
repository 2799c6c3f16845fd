r"""Read the CPLEX LP format: an objective, then sections, with comments from `\` to the line's end.

The text is never split into tokens. One pattern takes a whole term at the position reached.
"""

import re
from math import inf

from unriddle._base.errors import InputError
from unriddle._base.limits import Budget
from unriddle.engines.linear._formats._reading import Reader, Side, finite, quoted, without_zeros
from unriddle.engines.linear._problem import Number, Problem, Row, Terms, simplest

# A comma or a slash may start a name. But 2,5 and 1/0 are damaged numbers, and not products.
_NUMBER = r"(?:\.?[0-9][0-9.]*+(?:[eE][-+]?[0-9]++)?+(?:[,/_'][0-9][0-9.]*+)*+)"
# Brackets are for quadratic terms, but writers leave them in names, as in x[1,-2].
_NAME = r"[^-+<>=:*^\[\]\s0-9.\x00-\x1f](?:[^-+<>=:*^\[\s\x00-\x1f]++|\[[^\s\[\]]*+\]|\[)*+"
_SIDE = rf"[-+]?+\s*+(?:{_NUMBER}|(?i:inf(?:inity)?)(?![^\s<>=]))"
_RELATION = r"<=|>=|=<|=>|==|[<>=\u2264\u2265]"

_TERM = re.compile(rf"\s*+((?:[-+]\s*+)*+)(?:({_NUMBER})\s*+(?:\*\s*+(?={_NAME}))?+)?+({_NAME})?+")
_LABEL = re.compile(r"\s*+([^\s:]++|[^\n:<>=]++)[ \t]*+:(?!:)")
_LEFT_SIDE = re.compile(rf"\s*+({_SIDE})\s*+({_RELATION})")
_RIGHT_SIDE = re.compile(rf"\s*+({_RELATION})\s*+({_SIDE})?+")
_WORD = re.compile(rf"\s*+({_NAME})")
_FREE = re.compile(r"[ \t]++free(?!\S)", re.I)
_BLANK = re.compile(r"\s*+")
_LINE_END = re.compile(r"[ \t]*+(?:\n|\Z)")
_HEADING = re.compile(
    r"""(?imx) ^[ \t]*+ (?:
      (?P<minimize> min(?:imi[sz]e|imum)? ) | (?P<maximize> max(?:imi[sz]e|imum)? )
    | (?P<rows> subject[ \t]++to | such[ \t]++that | s\.t\.? | st\.? ) (?:[ \t]*+:(?=[ \t]*+$))?
    | (?P<bounds> bounds? )
    | (?P<general_constraints> general[ \t]++constraints? | gencons )
    | (?P<integers> gen(?:erals?)? | int(?:egers?)? ) | (?P<binaries> bin(?:ary|aries)? )
    | (?P<semi> semi(?:s|[- ]continuous|[- ]integers?)? ) | (?P<sos> sos[12]? )
    | (?P<lazy_constraints> lazy[ \t]++constraints ) | (?P<user_cuts> user[ \t]++cuts )
    | (?P<piecewise> pwl(?:obj)? ) | (?P<end> end )
    ) (?: :(?=[ \t]*+$) )? (?!\S)"""
)
_UNSUPPORTED = {
    "general_constraints": "general constraints",
    "semi": "semi-continuous and semi-integer variables",
    "sos": "SOS constraints",
    "lazy_constraints": "lazy constraints",
    "user_cuts": "user cuts",
    "piecewise": "piecewise-linear terms",
    "minimize": "multiple objectives",
    "maximize": "multiple objectives",
}
_AFTER_A_NAME = re.compile(r"\s*+[<>=]|[ \t]*+:|[ \t]++free[ \t]*+$", re.I | re.M)
_SLIP = re.compile(r"([^/;]++)(?:/[0-9.]++|;)")
_GLPK_CONSTANT = re.compile(r"^\\\* constant term = (\S+) \*\\$", re.M)
_STRIDE = 2**17  # characters between looks at the limits


def read_lp(text: str, budget: Budget) -> Problem:
    return _LpReader(text, budget).read()


def _looseness(relation: str) -> int:
    """Return 1 for "at most", -1 for "at least", and 0 for "equals"."""
    return ("<" in relation or relation == "\u2264") - (">" in relation or relation == "\u2265")


class _LpReader(Reader):
    last_word = "End"

    def __init__(self, text: str, budget: Budget) -> None:
        super().__init__(re.sub(r"\\.*", "", text), budget)
        self._constant = _GLPK_CONSTANT.search(text)
        self._at = self._end = 0  # the position reached, and the end of its section
        self._next_pause, self._terms = _STRIDE, 0
        self._margin = -1  # of the first heading, once it is read
        self._ended = False
        self._binaries: set[int] = set()

    def place(self) -> tuple[int, str, int]:
        at = self._skip_blanks()
        while at and (at >= self._end or self.text[at].isspace()):  # nothing follows: look back
            at = len(self.text[:at].rstrip()) - 1
            if at < self._end:
                break
        start = self.text.rfind("\n", 0, max(at, 0)) + 1
        end = self.text.find("\n", start)
        line = self.text[start : end if end >= 0 else None]
        return self.text.count("\n", 0, start) + 1, line, at - start

    def cut_short(self) -> bool:
        return self._end == len(self.text) and not self._ended and self._margin >= 0

    def _skip_blanks(self) -> int:
        blank = _BLANK.match(self.text, self._at, self._end)
        return blank.end() if blank else self._at

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.match(self.text, self._at, self._end)
        if match:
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
        heading: re.Match[str] | None = self._first_heading()
        self.problem.maximize = bool(heading and heading["maximize"])
        section = "objective"
        while heading and section != "end":
            following = self._next_heading(heading, section)
            self._at, self._end = heading.end(), following.start() if following else len(self.text)
            if section in _UNSUPPORTED:
                if self._more():  # HiGHS writes the heading of an empty section
                    self._at = heading.start()
                    raise self.unsupported(_UNSUPPORTED[section])
            else:
                self._read_section(section)
            heading, section = following, (following and following.lastgroup) or ""
        if not heading:
            self._at = self._end
            raise self.error("expected more")
        self._ended = True
        self._at, self._end = heading.end(), len(self.text)
        if self._more():
            raise self.error("there is text after End")
        return self._assemble()

    def _first_heading(self) -> re.Match[str]:
        self._end = len(self.text)
        start = self._skip_blanks()
        line_start = self.text.rfind("\n", 0, start) + 1
        heading = _HEADING.match(self.text, line_start)
        if heading and heading.lastgroup in ("minimize", "maximize"):
            self._margin = start - line_start
            return heading
        if re.compile(r"(?i)/[*/]|(min|max)\w*:").match(self.text, start):
            raise self.error("this looks like lp_solve's format; have it write CPLEX LP or MPS")
        raise self.error("expected Minimize or Maximize, as in an LP file, or NAME, as in MPS")

    def _next_heading(self, last: re.Match[str], section: str) -> re.Match[str] | None:
        """Find the next section. A variable too may be called `bin` or `end`, and start a line."""
        for heading in _HEADING.finditer(self.text, last.end()):
            self.budget.check()
            word = heading[0].strip()
            indented = len(heading[0]) - len(word) > self._margin
            before = self.text[max(0, heading.start() - 80) : heading.start()].rstrip()
            if _AFTER_A_NAME.match(self.text, heading.end()):
                continue
            if indented and section in ("objective", "rows"):
                after = self.text[heading.end() : heading.end() + 80].lstrip(" \t")
                if before.endswith(("+", "-")) or after.startswith(("+", "-")):
                    continue
            if section in ("integers", "binaries") and word in self.columns:
                # PuLP lists variables at the margin, under headings that it always spells alike.
                pulp = last[0] in ("Generals", "Binaries") and word not in ("Binaries", "End")
                if (indented or pulp) and not _BLANK.fullmatch(self.text, heading.end()):
                    continue
            return heading
        return None

    def _read_section(self, section: str) -> None:
        if section == "objective":
            self._objective()
        while self._more():
            if section == "rows":
                self._row()
            elif section == "bounds":
                self._bound()
            else:
                self._declaration(section)

    def _objective(self) -> None:
        if re.compile(r"(?i)\s*multi-objective").match(self.text, self._at):
            raise self.unsupported("multiple objectives")
        self._take(_LABEL)
        self.problem.costs, self.problem.constant = self._expression()
        if self._more():
            labelled = _LABEL.match(self.text, self._at) or self.text.startswith(":", self._at)
            if labelled or _RIGHT_SIDE.match(self.text, self._at):
                raise self.error("expected Subject To before the first constraint")
            raise self._unexpected("+ or - and a term")

    def _expression(self) -> tuple[Terms, Number]:
        """Read a sum, as far as it goes."""
        terms: Terms = {}
        constant: Number = 0
        text, end, columns, numbers = self.text, self._end, self.columns, self.numbers
        first = True
        while match := _TERM.match(text, self._at, end):
            signs, digits, name = match.groups()
            if not signs and not (first and (digits or name)):
                break
            first = False
            if not (digits or name):
                self._at = match.end()
                raise self._unexpected("a term after the sign")
            weight: Number = -1 if signs.count("-") % 2 else 1
            if digits:
                digits = digits if weight > 0 else "-" + digits
                self._at = match.start(2)
                weight = numbers.get(digits) or self.number(digits)
            if name:
                column = columns.setdefault(name, len(columns))
                terms[column] = simplest(terms[column] + weight) if column in terms else weight
            else:
                constant = simplest(constant + weight)
            self._at = match.end()
            if self._at > self._next_pause:
                self._pause(len(terms))
        self._terms += len(terms)
        return without_zeros(terms), constant

    def _unexpected(self, expected: str) -> InputError:
        at = self._skip_blanks()
        rest = self.text[at : min(at + 60, self._end)]
        if re.match(r"\*\s*[-0-9.]", rest):
            return self.error("a term is one number, and then its variable")
        if rest.startswith(("[", "^", "*")):
            return self.unsupported("quadratic terms")
        if rest.startswith(("->", "<-")):
            return self.unsupported("indicator constraints")
        if re.match(r"::|S[12]\s*::", rest):
            return self.unsupported("SOS constraints")
        ahead = self.text[self._at : at]
        if "\n" in ahead and (_LABEL.match(self.text, at) or expected.endswith("the variable")):
            self._at -= 1  # the fault is that the line before stops short
        return self.error(
            f"expected {expected}" + (f", not {quoted(rest.split()[0])}" if rest else "")
        )

    def _sides(self, left: re.Match[str] | None, expected: str) -> dict[int, Side]:
        """Read what stands right of a sum. Return the bounds on both sides, by looseness."""
        given = [(-_looseness(left[2]), left[1])] if left else []
        start = self._at
        if right := self._take(_RIGHT_SIDE):
            if not right[2]:
                raise self._unexpected("a number on the right, with all variables on the left")
            given.append((_looseness(right[1]), right[2]))
        elif not left:
            raise self._unexpected(expected)
        end, self._at = self._at, start if right else start - 1
        if len(given) == 2 and given[0][0] * given[1][0] != -1:
            raise self.error("the two relations of a range must both be <=, or both >=")
        sides: dict[int, Side] = {}
        for loose, word in given:
            side = self.side("".join(word.split()), loose)
            sides |= {loose: side} if loose else {-1: side, 1: side}
        self._at = end
        return sides

    def _row(self) -> None:
        label = self._take(_LABEL)
        left = self._take(_LEFT_SIDE)
        if left and re.compile(rf"\s*+{_SIDE}[ \t]*+$", re.M).match(self.text, self._at, self._end):
            self._at, left = left.start(), None  # a row without variables, as in 0 >= 1
        terms, constant = self._expression()
        sides = self._sides(left, "+, - or a relation such as <=")
        if not self._take(_LINE_END) and not _LABEL.match(self.text, self._at, self._end):
            raise self._unexpected(
                "the row to end after one number, with all variables on the left"
            )
        lower, upper = (finite(sides.get(loose, inf)) for loose in (-1, 1))
        if constant:
            lower, upper = (None if s is None else simplest(s - constant) for s in (lower, upper))
        self.problem.rows.append(Row(label[1].strip() if label else "", terms, lower, upper))

    def _bound(self) -> None:
        left = self._take(_LEFT_SIDE)
        name = self._take(_WORD)
        if not name:
            raise self._unexpected("a bound, such as 0 <= x <= 5 or x free")
        column = self.column(name[1])
        if not left and self._take(_FREE):
            sides: dict[int, Side] = {-1: -inf, 1: inf}
        else:
            sides = self._sides(left, "a relation or 'free' after the variable")
        for loose, side in sides.items():
            (self.upper if loose > 0 else self.lower)[column] = side

    def _declaration(self, section: str) -> None:
        name = self._take(_WORD)
        if not name:
            raise self._unexpected("a variable's name")
        listed = [each for each in re.split("[,;]", name[1]) if each]  # as in "x, y;"
        if name[1] in self.columns or not all(each in self.columns for each in listed):
            listed = [name[1]]
        for each in listed:
            if each not in self.columns:
                self.notes.setdefault("unused", f"{quoted(each)} is declared, but used nowhere")
            (self.integers if section == "integers" else self._binaries).add(self.column(each))

    def _assemble(self) -> Problem:
        self.integers |= self._binaries
        for column in self._binaries:
            self.lower[column] = max(self.lower.get(column, 0), 0)
            self.upper[column] = min(self.upper.get(column, 1), 1)
        for name, column in self.columns.items():
            self._check_name(name)
            if column not in self.lower and self.upper.get(column, 0) < 0:
                self.notes.setdefault(
                    "negative",
                    f"{quoted(name)} has a negative upper bound, and its lower bound is 0",
                )
        if self._constant:
            self.problem.constant += self.number(self._constant[1])
            self.notes["constant"] = "took the objective's constant from GLPK's comment"
        self._name_rows()
        return self.finish()

    def _check_name(self, name: str) -> None:
        """The format allows names such as `(x` and `x/2`, where a person means arithmetic."""
        if name[0] == "(" and ")" not in name:
            self._at = self.text.find(name)
            raise self.error("the format has no parentheses; multiply them out")
        if (slip := _SLIP.fullmatch(name)) and slip[1] in self.columns:
            note = f"{quoted(name)} is read as a variable of its own, apart from {quoted(slip[1])}"
            self.notes.setdefault("slip", note)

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
