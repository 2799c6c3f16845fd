"""Mark a continuous column as an integer, if an equation makes it whole."""

from math import ceil

from unriddle.engines.linear._presolve._reduction import Reduction


def mark_implied_integers(reduction: Reduction) -> None:
    for _, row in reduction.changed_rows():
        if type(row.lower) is int and row.lower == row.upper:
            others = [column for column in row.terms if not reduction.integer[column]]
            if len(others) == 1 and abs(row.terms[column := others[0]]) == 1:
                reduction.integer[column] = True
                reduction.news.update(reduction.holders(column))
                for way in 1, -1:
                    if (least := reduction.least(column, way)) and least.denominator > 1:
                        reduction.tighten(column, way, ceil(least), None)
