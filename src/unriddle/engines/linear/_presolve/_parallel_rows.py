"""Keep one row, with the tightest sides, of those whose terms are the same but for their sign."""

from dataclasses import replace

from unriddle.engines.linear._presolve._reduction import Reduction
from unriddle.engines.linear._program import ScaledRow


def merge_parallel_rows(reduction: Reduction) -> None:
    alike: dict[tuple[int, int, int], list[int]] = {}
    for at, row in reduction.changed_rows():
        key = len(row.terms), sum(row.terms), abs(sum(row.terms.values()))
        for other in alike.setdefault(key, [])[-4:]:
            kept = reduction.rows[other]
            if kept.terms.keys() == row.terms.keys() and (same := _oriented(row, kept)):
                if same.lower is not None and (kept.lower is None or same.lower > kept.lower):
                    kept = replace(kept, lower=same.lower, lower_fact=same.lower_fact)
                if same.upper is not None and (kept.upper is None or same.upper < kept.upper):
                    kept = replace(kept, upper=same.upper, upper_fact=same.upper_fact)
                reduction.set_row(other, replace(kept, is_cut=kept.is_cut and row.is_cut))
                reduction.set_row(at, None)
                break
        else:
            alike[key].append(at)


def _oriented(row: ScaledRow, like: ScaledRow) -> ScaledRow | None:
    if row.terms == like.terms:
        return row
    if any(entry != -like.terms[column] for column, entry in row.terms.items()):
        return None
    lower, upper = row.upper and -row.upper, row.lower and -row.lower
    return ScaledRow(like.terms, lower, upper, row.upper_fact, row.lower_fact)
