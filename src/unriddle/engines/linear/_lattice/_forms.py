"""Find the integer forms across which a polyhedron is thin (Lenstra).

With each slack measured against its greatest value, a polyhedron is roughly a ball, times the
directions in which it has no end. That gives every form an approximate width, and LLL makes the
widths of a basis of forms small. Forms with a finite width come first. Continuous columns need no
care, since a form's width is that of the polyhedron's shadow on the integer columns.

Any basis gives the same answers: this only steers.
"""

from fractions import Fraction
from math import ceil, floor
from typing import Any, NamedTuple

from unriddle._base.limits import Budget
from unriddle.engines.linear._lattice._blocks import block_change
from unriddle.engines.linear._lattice._polyhedron import Bound, Polyhedron
from unriddle.engines.linear._lattice._reduction import reduced
from unriddle.engines.linear._lattice._simplex import Tableau
from unriddle.engines.linear._problem import Problem, Terms
from unriddle.engines.linear._proof import negated

_FEW_LAYERS = 6  # cheaper to search than to fit a new basis
_MANY_FORMS = 20  # from here, block reduction saves more layers than it costs
_BLOCK_SIZES = 10, 20, 30
_PRECISION = 64  # the weight of the widest slack
_STEP = 2**48  # one reduction sees widths down to the inverse of this


class Branching(NamedTuple):
    """A form to branch on, its bounds over the region, and the forms that are left."""

    form: Terms
    below: Bound | None
    above: Bound | None  # a lower bound on the negated form
    rest: list[Terms]

    def ends(self) -> tuple[int | None, int | None]:
        """Return the least and the greatest whole value."""
        low = ceil(self.below.value) if self.below else None
        return low, floor(-self.above.value) if self.above else None


def first_forms(problem: Problem, region: Polyhedron) -> list[Terms]:
    """Return a basis of the problem's integer forms that fits a feasible region."""
    return _fitted(region, [{at: 1} for at, each in enumerate(problem.columns) if each.integer])


def branching(region: Polyhedron, forms: list[Terms]) -> Branching:
    """Take the first form, or the first of a new basis if that one has many layers."""

    def first(form: Terms, *rest: Terms) -> Branching:
        return Branching(form, region.least(form), region.least(negated(form)), list(rest))

    choice = first(*forms)
    low, high = choice.ends()
    if choice.rest and (low is None or high is None or high - low >= _FEW_LAYERS):
        return first(*_fitted(region, forms))
    return choice


def _fitted(region: Polyhedron, forms: list[Terms]) -> list[Terms]:
    from flint import fmpz_mat

    region = region.copy()
    tableau = region.tableau
    slacks = _weighted_slacks(tableau)
    count = len(tableau.nonbasic) - 1
    if not count or len(forms) < 2:
        return forms
    unit = _PRECISION * max((greatest for greatest, _ in slacks), default=1)
    ball = fmpz_mat(
        [[unit // greatest * entry for entry in row] for greatest, row in slacks] or [[0] * count]
    )
    rows = [region.row(form) for form in forms]
    slopes = fmpz_mat([[entry // scale for entry in row[1:]] for scale, row in rows])
    rays, _ = ball.nullspace()
    metric = ball.transpose() * ball + rays * rays.transpose()
    tableau.budget.check()
    solved: Any = metric.solve(slopes.transpose())
    widths, scale = (ball * solved).transpose().numer_denom()
    change = _reduction(
        slopes * rays, widths * unit.numerator, scale * unit.denominator, tableau.budget
    )
    if len(forms) >= _MANY_FORMS and not (slopes * rays).rank():
        change = _by_blocks(change, widths, tableau.budget)
    columns = sorted({column for form in forms for column in form})
    basis = change * fmpz_mat([[int(form.get(at, 0)) for at in columns] for form in forms])
    return [
        {column: int(weight) for column, weight in zip(columns, row, strict=True) if weight}
        for row in basis.tolist()
    ]


def _by_blocks(change: Any, widths: Any, budget: Budget) -> Any:
    """Make the forms thinner than LLL can, but for the first ones, which have no width."""
    from flint import fmpz_mat

    rows = [list(map(int, row)) for row in (change * widths).tolist()]
    flat = next((at for at, row in enumerate(rows) if any(row)), len(rows))
    if len(rows) - flat < _MANY_FORMS:
        return change
    better = block_change(rows[flat:], max(map(abs, rows[flat])), _BLOCK_SIZES, budget)
    if better is None:
        return change
    forms = change.tolist()
    return fmpz_mat(forms[:flat] + (better * fmpz_mat(forms[flat:])).tolist())


def _weighted_slacks(tableau: Tableau) -> list[tuple[Fraction, list[int]]]:
    """Return each bounded slack's greatest value and slopes, once those stuck at 0 are dropped."""
    greatest = {}
    for variable in (*tableau.basic[1:], *tableau.nonbasic[1:]):
        tableau.rows[0], tableau.scales[0] = tableau.row_of(variable), tableau.determinant
        if not tableau.maximise():
            continue
        if tableau.rows[0][0]:
            greatest[variable] = Fraction(tableau.rows[0][0], tableau.scales[0])
        else:
            tableau.hold_at_zero(variable)
    return [(value, tableau.row_of(variable)[1:]) for variable, value in greatest.items()]


def _reduction(drifts: Any, widths: Any, scale: Any, budget: Budget) -> Any:
    """Return a change of basis that puts forms without drift first, and makes their widths small.

    A drift is a form's slope along a direction without end. Widths are over `scale`.
    """
    from flint import fmpz_mat

    count, endless = drifts.nrows(), drifts.rank()
    identity = [[int(row == column) for column in range(count)] for row in range(count)]
    change, penalty = fmpz_mat(identity), _STEP
    drifts = fmpz_mat([row for row in drifts.transpose().tolist() if any(row)] or [[0] * count])
    # A round sees some more bits of the widths. Rounding could keep it going for ever.
    rounds = 2 + max(each.bit_length() for each in (scale, *widths.entries())) // 16
    while True:
        budget.check()
        rounded = [
            [int((2 * _STEP * each + scale) // (2 * scale)) for each in row]
            for row in (change * widths).tolist()
        ]
        heavy = penalty * (1 + max(max(map(abs, row)) for row in rounded))
        parts = zip(identity, rounded, (change * drifts.transpose()).tolist(), strict=True)
        rows = [[*unit, *width, *(heavy * int(d) for d in drift)] for unit, width, drift in parts]
        rows = reduced(rows, budget)
        change = fmpz_mat([row[:count] for row in rows]) * change
        if any(any(row[-drifts.nrows() :]) for row in rows[: count - endless]):
            penalty *= penalty
            continue
        rounds -= 1
        if not rounds or all(abs(entry) < _STEP >> 16 for row in rows for entry in row[:count]):
            return change
