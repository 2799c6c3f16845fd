"""The one tolerant reader: from a file to its records.

It forgives whatever leaves the meaning plain, and never skips or guesses at a damaged record.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from unriddle._base import feedback
from unriddle._base.errors import InputError, printable
from unriddle._base.limits import Budget
from unriddle._input.text import Text
from unriddle._input.unwrapping import ASSIGNMENT, PROMPTS, SENTENCE

BLOCK = 2**16  # characters read between looks at the budget
SEPARATORS = ",;|"

_FILLER = SEPARATORS + " \t\v\f\"'"  # a line of only these is a spreadsheet's empty row
_TITLE_MARKS = ("#", "//", "---", *PROMPTS)
_FENCES = ("```", "~~~", '"""', "'''")
_COPIES = 4  # of a long line, as it is trimmed and cut
_LONGEST_TITLE = 2_000  # characters; this also bounds the cost of the puzzles' patterns
# Numbers that name something, and so are no sign of data.
_NAMES = re.compile(r"""(?ix) \b(?=\w) (?:
    (day|parts?)\ ?[0-2]?\d(\ ?[,&]\ ?2)? (?!\w|\ ?[,;|~]\ ?\d{1,3}\b|\ \d{1,3}\b\ ?\d)
  | (jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?\ \d\d?,?\ (19|20)\d\d\b
  | (19|20)\d\d[-/]\d\d?([-/]\d\d?)?\b | \d\d?:\d\d(:\d\d)?\b | (?<=\ )\d\d?x\d\d?$
  | (?<=[a-z]{3}\ )20[12]\d\b (?![\ ,;|~]+\d)
)""")
_FILLED = re.compile(rf"[^\s{_FILLER}]")
_DIGIT = re.compile(r"\d")
# Among digits, a letter or two is a slip. A title has a word, which in Chinese may be short.
_WORD = re.compile(r"[^\W\d_]{3}|^#+ [^\W\d_]|^---.*---$|^[^\x00-\u2fff]")
_HEADER = re.compile(r"(?:[A-Za-z]+[ _]?\d\b[\s,;|~]*){2,}")
_THOUSANDS = r"(?<![\d.])[1-9]\d{0,2}[, ]0\d\d(?![\d.])"

HoldsData = Callable[[str], object]


class Line(NamedTuple):
    number: int  # from 1
    text: str  # without the spaces round it
    budget: Budget | None = None  # on a line so long that reading it is work

    def error(self, problem: str, around: int = 0) -> InputError:
        """Return the error for this line, showing its text near the index `around`."""
        near = self.text[max(0, around - 100) : around + 100]
        if "thousands" not in problem and (grouped := re.search(_THOUSANDS, near)):
            problem += f". If {grouped[0]} is one number, leave out the thousands separator"
        shown = printable(self.text, around=around)
        return InputError(f"line {self.number}: {problem}\n    {shown}", self.number)


class Body:
    """An input from its first record to its last: less titles, code fences and code.

    A title comes before the first record and starts with a letter, `#`, `//`, `---` or a prompt.
    `holds_data` tells whether such a line has the marks of the puzzle's records; if so it is a
    record, for the puzzle to read or refuse. Raises InputError if there is no record.
    """

    __slots__ = ("_budget", "_start", "_text", "first_line")

    def __init__(self, text: Text, holds_data: HoldsData) -> None:
        self._text, self._budget = text.unwrapped(), text.budget
        self._start, self.first_line = _first_record(self._text, holds_data, self._budget)

    def as_bytes(self) -> bytes:
        """Return the records for a kernel, which will take them if only the wrapping was odd."""
        if len(self._text) > BLOCK:
            self._budget.hold(2 * len(self._text), "the input's records")
        records = self._text[self._start :].rstrip()
        if records.endswith(("\n```", "\n~~~")):
            records = records[:-3].rstrip()
        return records.encode("ascii", "replace")

    def lines(self) -> Iterator[Line]:
        return self.lines_between(0, len(self._text) - self._start, self.first_line)

    def lines_between(self, start: int, stop: int, number: int) -> Iterator[Line]:
        """Yield the lines that hold something, between two offsets of `as_bytes`."""
        text, start, stop = self._text, self._start + start, self._start + stop
        while start < stop:  # a block at a time, to keep memory flat
            end = text.find("\n", start + BLOCK, stop)
            end = stop if end < 0 else end
            budget = self._budget if end - start > 2 * BLOCK else None
            if budget:
                budget.hold(_COPIES * (end - start), "the input's long lines")
            for line in text[start:end].split("\n"):
                if line := _record_on(line):
                    if number == self.first_line and line[0].isalpha():
                        line = without_lead_in(line)
                    yield Line(number, line, budget)
                number += 1
            start = end + 1
            if start < stop:
                self._budget.tick("reading", start, len(text), "B")


def records(text: Text, holds_data: HoldsData) -> Iterator[Line]:
    r"""Yield the lines of an input's `Body`.

    >>> [line[:2] for line in records(Text("Day 15\n\n  0,3,6\n"), lambda line: "," in line)]
    [(3, '0,3,6')]
    """
    return Body(text, holds_data).lines()


def note_thousands(text: Text) -> None:
    """Remark on `1 000` or `1,000` among numbers that were read as separate ones."""
    head = text.unwrapped()[:BLOCK]
    if (",0" in head or " 0" in head) and (grouped := re.search(_THOUSANDS, head)):
        number = head.count("\n", 0, grouped.start()) + 1
        feedback.note(
            f"line {number}: {grouped[0]} is read as two numbers; "
            "if it is one, leave out the thousands separator"
        )


def _first_record(text: str, holds_data: HoldsData, budget: Budget) -> tuple[int, int]:
    """Return the offset and the number of the first line that is neither blank nor a title."""
    start = end = titles = 0
    number, first_title = 1, (0, "")
    while filled := _FILLED.search(text, end):
        start, before = text.rfind("\n", 0, filled.start()) + 1, start
        number += text.count("\n", before, start)
        end = text.find("\n", filled.start())
        end = len(text) if end < 0 else end
        if end - start > BLOCK:
            budget.hold(_COPIES * (end - start), "the input's long lines")
        if start > BLOCK:
            budget.check()
        if not (line := _record_on(text[start:end])):
            continue
        if not _is_title(line, holds_data):
            if titles:
                more = f" and {titles - 1} more" if titles > 1 else ""
                shown = printable(first_title[1], 40)
                feedback.note(f"skipped line {first_title[0]}{more} as a title: {shown}")
            return start, number
        first_title = first_title if titles else (number, line)
        titles += 1
    if titles:
        raise Line(*first_title).error("expected puzzle data, but the input has only text")
    raise InputError("the input is empty; check that the file was saved")


def _record_on(line: str) -> str:
    """Return a line less its spaces, fence and quotes; or "" if it holds nothing."""
    line = line.strip()
    if line.startswith(_FENCES) or line.endswith(_FENCES):
        line = _unfenced(line)
    if not line.strip(_FILLER):
        return ""
    if '"' in line and len(line) < BLOCK:
        line = _with_bare_cells(line)
    return unquoted(line) if line[0] in "\"'`" else line


def _with_bare_cells(line: str) -> str:
    """Return a spreadsheet's row without its quotes and its last, empty cells.

    A tab, or a comma where cells hold commas, becomes `;`, so that no two cells run together.

    >>> _with_bare_cells('"1","0","1~1","2","1",""'), _with_bare_cells('"1,0,1","1,2,1"')
    ('1,0,1~1,2,1', '1,0,1;1,2,1')
    """
    for delimiter in ",;\t":
        cell = rf'(?:"(?:[^";]|"")*+"|[^";{delimiter}]*+)'
        if re.fullmatch(rf"{cell}(?:{delimiter}{cell})++", line):
            import csv

            cells = [each.strip() for each in next(csv.reader([line], delimiter=delimiter))]
            joint = "," if delimiter == "," and not any("," in each for each in cells) else ";"
            return joint.join(cells).rstrip(joint) or line
    return line


def without_lead_in(line: str) -> str:
    """Remove what introduces a first record.

    >>> without_lead_in("Your puzzle input is still 0,3,6."), without_lead_in("data = 6 7 11")
    ('0,3,6', '6 7 11')
    """
    if sentence := re.match(SENTENCE, line):
        return _record_on(line[sentence.end() :].removesuffix(".")) or line
    assignment = re.match(rf"(?!(?i:answer|part|result|expected)){ASSIGNMENT}", line)
    return (assignment and _record_on(line[assignment.end() :])) or line


def _unfenced(text: str) -> str:
    """Return what stands beside a fence. Data that lacks its last line end runs into one."""
    if re.fullmatch(r"[`~]+ *([A-Za-z][A-Za-z+-]*\d?)?", text):
        return ""
    for fence in _FENCES:
        if text.startswith(fence):
            text = text.lstrip(fence[0])
        if text.endswith(fence):
            text = text.rstrip(fence[0])
    return text.strip()


def unquoted(text: str) -> str:
    """Remove quotes round a whole line, as a spreadsheet or a chat message adds them."""
    quoted = re.fullmatch(r"""((["'`])\2*+)((?:(?!\2).)++)\1[,;\s]*""", text)
    return quoted[3].strip() if quoted else text


def _is_title(text: str, holds_data: HoldsData) -> bool:
    if text.startswith(("---", "===")) and not text.strip("-="):  # a rule, or an underline
        return True
    if not (text[0].isalpha() or text.startswith(_TITLE_MARKS)) or len(text) > _LONGEST_TITLE:
        return False
    if not text.strip("OoIl" + _FILLER):  # letters typed for 0 and 1
        return False
    if not _DIGIT.search(text):
        return (len(text) > 1 or text == "#") and not holds_data(text)
    if _HEADER.fullmatch(text) and _is_counting("".join(_DIGIT.findall(text))):
        return True  # numbered column names, such as `x1,y1,z1~x2,y2,z2` or `Basket 1;Basket 2`
    text = _NAMES.sub("name", text)
    return bool(_WORD.search(text)) and not holds_data(text)


def _is_counting(digits: str) -> bool:
    return digits in ("111222", "000111") or "0123456789".find(digits) in (0, 1)
