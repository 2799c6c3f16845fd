"""The one tolerant reader: from a file to its records, and from a record to its numbers.

It forgives whatever leaves the meaning plain, and never skips or guesses at a damaged record.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from unriddle._base import feedback
from unriddle._base.errors import InputError, printable
from unriddle._base.limits import MAX_DIGITS, require_at_most
from unriddle._input.text import Text

NUMBER_WORD = (  # in words, or as another program writes a blank
    r"nan|null|none|n/a|zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
    r"|(thir|four|fif|six|seven|eigh|nine)teen|(twen|thir|for|fif|six|seven|eigh|nine)ty(-[a-z]+)?"
)

_BLOCK = 2**18  # characters split into lines at a time
_SEPARATORS = ",;|"
_FILLER = _SEPARATORS + " \t\v\f\"'"  # a line of only these is a spreadsheet's empty row
_FENCES = ("```", "~~~", '"""', "'''")
_LONGEST_TITLE = 2_000  # characters; this also bounds the cost of the puzzles' patterns
# Numbers that name something, and so are no sign of data.
_NAMES = r"""(?ix)
    \b(day|parts?)\ ?[0-2]?\d(\ ?[,&]\ ?2)? (?!\w|\ ?[,;|~]\ ?\d{1,3}\b|\ \d{1,3}\b\ ?\d)
  | \b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?\ \d\d?,?\ (19|20)\d\d\b
  | \b(19|20)\d\d[-/]\d\d?([-/]\d\d?)?\b | \b\d\d?:\d\d(:\d\d)?\b | (?<=\ )\d\d?x\d\d?$
  | (?<=[a-z]{3}\ )20[12]\d\b (?![\ ,;|~]+\d)
"""


class Line(NamedTuple):
    number: int  # from 1
    text: str  # without the spaces round it

    def error(self, problem: str, around: int = 0) -> InputError:
        """Return the error for this line, showing its text near the index `around`."""
        shown = printable(self.text, around=around)
        return InputError(f"line {self.number}: {problem}\n    {shown}", self.number)


def records(text: Text, holds_data: Callable[[str], object]) -> Iterator[Line]:
    r"""Yield the lines of the input, less blank lines, code fences and titles.

    A title comes before the first record and starts with a letter, `#` or `---`. `holds_data`
    tells whether such a line has the marks of the puzzle's records; if so it is yielded, for the
    puzzle to read or refuse. Raises InputError if there is no record.

    >>> list(records(Text("Day 15\n\n  0,3,6\n"), lambda line: "," in line))
    [Line(number=3, text='0,3,6')]
    """
    lines = _filled_lines(text.plain())
    titles = []
    for line in lines:
        if not _is_title(line.text, holds_data):
            break
        titles.append(line)
    else:
        if titles:
            raise titles[0].error("expected puzzle data, but the input has only text")
        raise InputError("the input is empty; check that the file was saved")
    if titles:
        more = f" and {len(titles) - 1} more" if len(titles) > 1 else ""
        shown = printable(titles[0].text, 40)
        feedback.note(f"skipped line {titles[0].number}{more} as a title: {shown}")
    yield line
    yield from lines


def _filled_lines(text: str) -> Iterator[Line]:
    """Yield the lines that hold something, a block at a time to keep memory flat."""
    number = start = 0
    fenced = False
    while start <= len(text):
        if start:
            feedback.progress("reading", start, len(text), "B")
        end = text.find("\n", start + _BLOCK)
        end = len(text) if end < 0 else end
        for line in map(str.strip, text[start:end].split("\n")):
            number += 1
            if line.startswith(_FENCES) or line.endswith(_FENCES):
                if not fenced:
                    feedback.note(f"skipped the code fence on line {number}")
                fenced = True
                line = _unfenced(line)
            if line.strip(_FILLER):
                yield Line(number, unquoted(line) if line[0] in "\"'`" else line)
        start = end + 1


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


def _is_title(text: str, holds_data: Callable[[str], object]) -> bool:
    if text.startswith(("---", "===")) and not text.strip("-="):  # a rule, or an underline
        return True
    if not (text[0].isalpha() or text.startswith(("#", "---"))) or len(text) > _LONGEST_TITLE:
        return False
    if not text.strip("OoIl" + _FILLER):  # letters typed for 0 and 1
        return False
    if not re.search(r"\d", text):
        return (len(text) > 1 or text == "#") and not holds_data(text)
    if _is_header(text):
        return True
    text = re.sub(_NAMES, "name", text)
    # Among digits, a letter or two is a slip. A title has a word, which in Chinese may be short.
    has_word = re.search(r"[^\W\d_]{3}|^#+ [^\W\d_]|^---.*---$|^[^\x00-\u2fff]", text)
    return bool(has_word) and not holds_data(text)


def _is_header(text: str) -> bool:
    """Tell numbered column names, such as `x1,y1,z1~x2,y2,z2` or `Basket 1;Basket 2`."""
    digits = "".join(re.findall(r"\d", text))
    counting = digits in ("111222", "000111") or "0123456789".find(digits) in (0, 1)
    return counting and bool(re.fullmatch(r"([A-Za-z]+[ _]?\d\b[\s,;|~]*){2,}", text))


def numbers(line: Line, expected: str, text: str | None = None, signed: bool = False) -> list[int]:
    """Return the whole numbers listed in a line, or in the piece `text` of it.

    They are set apart by spaces or by one of `,;|`, and may be in brackets or quotes.
    `expected` describes a good record, for the message about a bad one.

    >>> numbers(Line(1, "[0, 3, 6]"), "numbers"), numbers(Line(1, '"6";"7"'), "numbers")
    ([0, 3, 6], [6, 7])
    """
    text = (line.text if text is None else text.strip()).rstrip(",; \t")
    if text[:1] + text[-1:] in ("[]", "()", "{}", "||"):
        text = text[1:-1].strip()
    separator = next((each for each in _SEPARATORS if each in text), None)
    fields = text.rstrip(f"{separator or ''} \t").split(separator) if text else []
    if separator == "," and re.fullmatch(r"[1-9]\d{0,2}(?:,\d{3})++", text) and ",0" in text:
        raise line.error(f"commas mark thousands here; expected {expected}")
    return [
        int(field)
        if field.isdigit() and field.isascii() and len(field) <= MAX_DIGITS
        else _unusual_number(line, field.strip(), expected, signed)
        for field in fields
    ]


def _unusual_number(line: Line, field: str, expected: str, signed: bool) -> int:
    # Spreadsheets write 7 as 7.0 or 7.00, but 7.000 may be seven thousand.
    number = re.fullmatch(r"""(["']?) *([+-]?)([0-9]+)(?:\.00?)? *\1""", field)
    if not number:
        found = (
            f"'{printable(field, 20)}' is not a whole number" if field else "a number is missing"
        )
        raise line.error(f"{found}; expected {expected}", max(0, line.text.find(field)))
    require_at_most(len(number[3]), MAX_DIGITS, "digits in a number", line.number)
    value = int(number[2] + number[3])
    if value < 0 and not signed:
        raise line.error(f"{printable(field, 20)} is negative; expected {expected}")
    return value
