"""Fix a column at a bound, if neither its cost nor any row would gain by its leaving it."""

from unriddle.engines.linear._presolve._reduction import Reduction


def fix_by_duality(reduction: Reduction) -> None:
    locked: dict[int, set[int]] = {1: set(), -1: set()}  # those that something wants moved that way
    sides = [(reduction.state.costs, -1)]
    for row in reduction.rows.values():
        if row.lower is not None and row.upper is not None:
            locked[1].update(row.terms)
            locked[-1].update(row.terms)
        else:
            sides.append((row.terms, 1 if row.upper is None else -1))
    for terms, sign in sides:
        locked[sign].update([column for column, entry in terms.items() if entry > 0])
        locked[-sign].update([column for column, entry in terms.items() if entry < 0])
    for way in 1, -1:
        for column in sorted(locked[-way] - locked[way]):
            least = reduction.least(column, way)
            if least is not None and reduction.lower[column] != reduction.upper[column]:
                reduction.tighten(column, -way, -least, None)
