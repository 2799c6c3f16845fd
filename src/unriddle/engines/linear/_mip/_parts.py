"""Split a program into parts that share no row, and so can be solved or counted apart."""

from dataclasses import replace

from unriddle.engines.linear._program import Program, ScaledRow, primitive


def independent_parts(program: Program) -> list[tuple[list[int], Program]]:
    """Return each part with integers, the smallest first: its columns, and it over them alone."""
    leader = list(range(len(program.lower)))

    def find(column: int) -> int:
        while leader[column] != column:
            leader[column] = column = leader[leader[column]]
        return column

    for row in program.rows:
        first = find(next(iter(row.terms)))
        for column in row.terms:
            leader[find(column)] = first
    groups: dict[int, tuple[list[int], list[ScaledRow]]] = {}
    for column, (lower, upper) in enumerate(zip(program.lower, program.upper, strict=True)):
        if lower is None or lower != upper:
            groups.setdefault(find(column), ([], []))[0].append(column)
    for row in program.rows:
        groups[find(next(iter(row.terms)))][1].append(row)
    wanted = [each for each in groups.values() if any(map(program.integer.__getitem__, each[0]))]
    wanted.sort(key=lambda each: len(each[0]))
    return [(columns, _part(program, columns, rows)) for columns, rows in wanted]


def _part(program: Program, columns: list[int], rows: list[ScaledRow]) -> Program:
    place = {column: at for at, column in enumerate(columns)}
    return Program(
        primitive({place[at]: program.costs[at] for at in columns if at in program.costs})[0],
        [replace(row, terms={place[at]: each for at, each in row.terms.items()}) for row in rows],
        [program.lower[at] for at in columns],
        [program.upper[at] for at in columns],
        [program.integer[at] for at in columns],
    )
