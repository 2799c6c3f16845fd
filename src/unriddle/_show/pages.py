"""Lay out a page of plain text. Whatever is too long or too wide is cut, and marked as cut."""

import textwrap
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import zip_longest

WIDTH = 96
_PROSE_WIDTH = 88
_INDENT = "    "
_GAP = "  "
_TIGHT_GAP = " "  # for a table that would otherwise be cut
_PANEL_GAP = "    "
_CUT = "..."

Row = Sequence[object]


def number(value: int | Fraction, digits: int = 24) -> str:
    """Return a number exactly or, if it has too many digits, roughly and marked so.

    >>> number(Fraction(-7, 2)), number(3 * 10**40)
    ('-7/2', '~3.000e+40')
    """
    if max(abs(value.numerator), value.denominator) < 10**digits:
        return str(value)
    return f"~{Decimal(value.numerator) / value.denominator:.3e}"


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """Return a count with its noun.

    >>> counted(1, "move"), counted(1200, "press", "presses")
    ('1 move', '1,200 presses')
    """
    return f"{grouped(count)} {noun if count == 1 else plural or noun + 's'}"


def grouped(count: int) -> str:
    return f"{count:,}" if count < 10**24 else number(count)


def listed(values: Sequence[object], most: int = 8, between: str = ", ") -> str:
    """Return the first few values, and how many more there are.

    >>> listed(range(100), most=3)
    '0, 1, 2 and 97 more'
    """
    more = f" and {len(values) - most:,} more" if len(values) > most else ""
    return between.join(map(_cell, values[:most])) + more


def _cell(value: object) -> str:
    return number(value) if isinstance(value, int | Fraction) else str(value)


class Page:
    """Paragraphs, tables and panels, set apart by blank lines. `str(page)` is the text."""

    def __init__(self) -> None:
        self._blocks: list[str] = []

    def __str__(self) -> str:
        return "\n\n".join(self._blocks)

    def title(self, text: str) -> None:
        self.heading(text, rule="=")

    def heading(self, text: str, rule: str = "-") -> None:
        self._blocks.append(f"{text}\n{rule * len(text)}")

    def say(self, text: str) -> None:
        self._blocks.append(textwrap.fill(text, _PROSE_WIDTH, break_on_hyphens=False))

    def display(self, text: str) -> None:
        """Add indented lines. Long ones are wrapped."""
        folder = textwrap.TextWrapper(WIDTH, _INDENT, 2 * _INDENT, break_on_hyphens=False)
        self._blocks.append("\n".join(map(folder.fill, text.splitlines())))

    def table(self, head: Row | None, rows: Sequence[Row], left: str = "", most: int = 20) -> None:
        """Add a table, less its middle rows if it has over `most`, and any columns that overflow.

        Columns are aligned right, except where `left` has a `<`. Columns are cut only from a
        table with none of those, since the rest are words that the numbers need.
        """
        hidden = len(rows) - most
        if hidden > 1:
            rows = [*rows[: most - most // 3], [_CUT], *rows[len(rows) - most // 3 :]]
        cells = [list(map(_cell, row)) for row in ([head, *rows] if head else rows)]
        columns = [
            [cell.ljust(width) if left[at : at + 1] == "<" else cell.rjust(width) for cell in each]
            for at, each in enumerate(zip_longest(*cells, fillvalue=""))
            for width in [max(map(len, each))]
        ]
        cuts = [counted(hidden, "row")] if hidden > 1 else []
        gap = _GAP
        if not left and _spare(columns, _GAP) < 0 <= _spare(columns, _TIGHT_GAP):
            gap = _TIGHT_GAP
        elif not left and (narrowed := _narrow(columns)):
            cuts.append(counted(narrowed, "column"))
        lines = [gap.join(row) for row in zip(*columns, strict=True)]
        self._add_lines([*lines, f"({' and '.join(cuts)} left out)"] if cuts else lines)

    def panels(self, panels: Sequence[Sequence[str]]) -> None:
        """Add blocks of lines side by side, as many abreast as fit."""
        width = max(len(line) for panel in panels for line in panel)
        abreast = max(1, (WIDTH - len(_INDENT) + len(_PANEL_GAP)) // (width + len(_PANEL_GAP)))
        for start in range(0, len(panels), abreast):
            rows = zip_longest(*panels[start : start + abreast], fillvalue="")
            self._add_lines(_PANEL_GAP.join(line.ljust(width) for line in row) for row in rows)

    def _add_lines(self, lines: Iterable[str]) -> None:
        self._blocks.append("\n".join((_INDENT + line).rstrip() for line in lines))


def _spare(columns: list[list[str]], gap: str) -> int:
    return WIDTH - len(_INDENT) - len(gap.join(column[0] for column in columns))


def _narrow(columns: list[list[str]]) -> int:
    """Replace the columns before the last with dots until the rest fit, and return how many."""
    spare = _spare(columns, _GAP)
    if spare >= 0:
        return 0
    before, spare = len(columns), spare - len(_CUT + _GAP)
    while spare < 0 and len(columns) > 2:
        spare += len(columns.pop(-2)[0] + _GAP)
    columns.insert(-1, [_CUT] * len(columns[0]))
    return before + 1 - len(columns)
