"""A program in the kernels' hands, and the exact work that they hand back."""

from dataclasses import replace
from math import ceil, floor
from operator import mul
from typing import TYPE_CHECKING, Any

from unriddle._base.limits import Budget
from unriddle.engines.linear._lp._floats import cost_exponent, rough, rough_sides
from unriddle.engines.linear._lp._linear_program import LinearProgram
from unriddle.engines.linear._lp._vertex import AT_LOWER
from unriddle.engines.linear._mip import _kernels
from unriddle.engines.linear._mip._exact_nodes import Change, Goal, examine, narrowed
from unriddle.engines.linear._mip._shortening import shortened
from unriddle.engines.linear._numbers import as_text
from unriddle.engines.linear._presolve._reduction import Empty
from unriddle.engines.linear._problem import Number, within
from unriddle.engines.linear._program import Form, Program, ScaledRow, Side, ratio
from unriddle.engines.linear._proof import FIRST_OF_A_WORKER, Fact, Proof, combine, split, written

if TYPE_CHECKING:
    from unriddle.engines.linear._mip._tree_kernel import Tree

ONE = 2**24  # the kernels' bounds and sides count parts of this size
PAUSED, FINISHED, CANDIDATE, UNSURE, DECLINED = range(1, 6)
ENDLESS = 2**62

_ENTRY_BYTES = 250

Raised = tuple[int, int, int]  # a bound, its least value and its fact, as the kernels have them


class Compiled:
    """The kernels have only the columns in use. OverflowError means that they decline."""

    def __init__(self, program: Program, goal: Goal, proof: Proof | None, budget: Budget) -> None:
        if not (_kernels._tree_kernel and _kernels._separation_kernel and _kernels._probing_kernel):
            raise OverflowError
        budget.hold(_ENTRY_BYTES * program.entries(), "the search")
        self.program, self.goal, self.proof, self.budget = program, goal, proof, budget
        self._short, self.is_exact = short, _ = shortened(program)
        self.costs_are_exact = short.costs is program.costs
        columns = self.columns = program.columns_in_use()
        if goal.is_exhaustive:
            ends = enumerate(zip(program.integer, program.lower, program.upper, strict=True))
            columns[:] = sorted({*columns, *(at for at, (whole, a, b) in ends if whole and a != b)})
        self.place = {column: at for at, column in enumerate(columns)}
        rows = [
            self._renumbered(terms) for terms in (short.costs, *(row.terms for row in short.rows))
        ]
        facts, sides = program.facts or {}, [self._least(None, 1, None)] * 2
        for row in short.rows:
            sides += (
                self._least(row.lower, 1, row.lower_fact),
                self._least(row.upper, -1, row.upper_fact),
            )
        bounds = [
            self._least(
                (program.lower if way > 0 else program.upper)[at], way, facts.get((at, way))
            )
            for at in columns
            for way in (1, -1)
        ]
        log = _kernels._log_kernel.Log(columns, FIRST_OF_A_WORKER)
        if proof:
            proof.flush()
            proof.log, log.count = log, proof.count
        self.integer = [program.integer[column] for column in columns]
        self.domain = _kernels._domain_kernel.Domain(self.integer, bounds, rows, sides, log)
        spare = self.domain.spare_room()
        simplex = _kernels._simplex_kernel.Simplex(len(columns), rows[1:], budget.check, *spare)
        exponents = simplex.units()
        spans = [(program.lower[at], program.upper[at]) for at in columns]
        spans += [(row.lower, row.upper) for row in short.rows]
        unit = cost_exponent(rows[0], exponents)
        if not -900 < unit < 900:
            raise OverflowError
        variables = [
            (*rough_sides(*span, exponent), rough(rows[0].get(at, 0), 1, unit - exponent))
            for at, (span, exponent) in enumerate(zip(spans, exponents, strict=True))
        ]
        self.lp = _kernels._node_lp_kernel.NodeLP(self.domain, simplex, variables, unit)
        self.brancher = _kernels._branching_kernel.Brancher(self.lp)
        self._cost: Number | None = None
        self.given_cutoff: tuple[int, int] | None = None
        self._exact, self._completing, self._failures = LinearProgram(), LinearProgram(), [0, 0]
        self._own_rows = [row for row in program.rows if not row.is_cut]
        self._cuts: list[ScaledRow] | None = None
        self._checks = self.exact_nodes = 0

    def _renumbered(self, terms: Form) -> Form:
        if len(self.columns) == len(self.program.lower):
            return terms
        return dict(zip(map(self.place.__getitem__, terms), terms.values(), strict=True))

    def _least(self, side: Side, way: int, fact: Fact | None) -> tuple[int | None, int]:
        if side is None:
            return None, 0
        return way * side.numerator * ONE // side.denominator, self.proof.reference(
            fact
        ) if self.proof else 0

    @property
    def work(self) -> int:
        return self.lp.work + self._exact.work + self._completing.work + self._checks

    def cost_of(self, least: int) -> Number:
        """Turn a kernel's bound on its costs into one on the cost."""
        short = self._short
        return (
            -(-least // ONE) if short.has_whole_costs else ratio(least, ONE)
        ) * short.unit + short.offset

    def cutoff(self) -> tuple[int, int] | None:
        """Return the least that the negated costs of a wanted solution can be, and why."""
        short, proof, fact = self._short, self.proof, None
        if (cost := self.goal.cost()) is None:
            return None
        most = ratio(cost - short.offset, short.unit)
        if short.has_whole_costs:
            most = floor(most) if self.goal.is_exhaustive else ceil(most) - 1
        if not short.costs:
            if most < 0:
                raise Empty(short.as_cost(combine([])) if proof else None)
            return None
        if proof and short.has_whole_costs:
            cases = split(dict(short.costs), int(most))
            fact = proof.assume(cases, short.as_cost(cases[1]))
        elif proof:
            known = (each for each in (proof.no_worse_than(cost), short.cost_fact) if each)
            fact = combine((ratio(1, short.unit), each) for each in known)
        return floor(-most * ONE), proof.reference(fact) if proof else 0

    def cutoff_row(self) -> ScaledRow | None:
        if not (cutoff := self.given_cutoff):
            return None
        terms, side = {at: -cost for at, cost in self._short.costs.items()}, ratio(cutoff[0], ONE)
        return ScaledRow(terms, side, None, self._fact(terms, side, cutoff[1]), is_cut=True)

    def take_cutoff(self, given: tuple[int, int] | None = None) -> bool:
        """Tell the kernels of a better solution, if there is one."""
        if (cost := self.goal.cost()) is None or cost == self._cost:
            return False
        self._cost = cost
        self.given_cutoff = given or self.cutoff()
        if self.given_cutoff:
            self.lp.set_cutoff(*self.given_cutoff)
        self.domain.log.set_claim(f"d G {as_text(cost)} OBJ".encode())
        return True

    def tree(self, changes: list[Raised], *, is_heuristic: bool = False) -> "Tree":
        tree = _kernels._tree_kernel.Tree(
            self.brancher, changes, bool(self.proof) and not is_heuristic
        )
        tree.is_heuristic, tree.is_exhaustive = is_heuristic, self.goal.is_exhaustive
        tree.has_ties = not (self._short.has_whole_costs or self.goal.is_exhaustive)
        return tree

    def run(self, tree: "Tree", work: int, nodes: int = ENDLESS) -> int:
        """Take a tree one step further than the kernel can, and return that step's event."""
        event = tree.run(work, nodes)
        if event == CANDIDATE or (event == UNSURE and tree.is_heuristic):
            if event == CANDIDATE:
                self._complete(self.lp.values())
            if tree.is_heuristic:
                tree.settle(1)
        elif (
            event == UNSURE
            and self.is_exact
            and all(self.integer)
            and not self.proof
            and not self.domain.free_integers()
        ):
            self._complete([self.domain.span(at)[0] for at in range(len(self.columns))])
            tree.settle(1)
        elif event == UNSURE:
            self._examine(tree)
        elif event == DECLINED and not tree.is_heuristic:
            raise OverflowError
        if self.proof:
            self.proof.flush()
        return event

    def _complete(self, point: list[float]) -> None:
        """Offer the best solution that has these values, rounded, in its integer columns."""
        program = self.program
        wholes = {
            at: round(x) for at, x in zip(self.columns, point, strict=True) if program.integer[at]
        }
        self._checks += 200 * (program.entries() + len(program.lower))
        lower, upper = program.lower[:], program.upper[:]
        for column, value in wholes.items():
            if not within(value, lower[column], upper[column]):
                return
            lower[column] = upper[column] = value
        if len(wholes) == len(self.columns):
            values = [(b or 0) if a is None else a for a, b in zip(lower, upper, strict=True)]
            if all(
                within(
                    sum(map(mul, row.terms.values(), map(values.__getitem__, row.terms))),
                    row.lower,
                    row.upper,
                )
                for row in self._own_rows
            ):
                self.goal.offer(values)
            return
        fixed = replace(program, rows=self._own_rows, lower=lower, upper=upper)
        if (vertex := self._completing.solve(fixed, self.budget)).status == "optimal":
            self.goal.offer(vertex.point.listed(len(lower)))

    def _examine(self, tree: "Tree") -> None:
        """Settle or split a node by its exact LP. A split makes the next such node rarer.

        Cuts make that LP dear, and their rounding may keep it from a tie. So it has them only as
        often as they settle a node, and never once the integers are fixed.
        """
        self.exact_nodes += 1
        node, start = self.exported(only_integers=True), b""
        is_leaf = not self.domain.free_integers()
        has_cuts = not is_leaf and self._failures[True] <= self._failures[False]
        if not has_cuts:
            node = replace(node, rows=self._own_rows)
        elif self.is_exact:
            places, all_places = self.lp.simplex.basis(), bytearray([AT_LOWER]) * len(node.lower)
            for at, place in zip(self.columns, places, strict=False):
                all_places[at] = place
            start = bytes(all_places) + places[len(self.columns) :]
        lp = self._exact if has_cuts else self._completing
        column, below, _, fact = examine(node, lp, self.goal, self.budget, start)
        if not is_leaf:
            self._failures[has_cuts] = 0 if column is None else 2 * self._failures[has_cuts] + 1
            tree.patience = min(self._failures)
        self.take_cutoff()
        if column is None:
            is_absurd = not fact or fact.absurd
            tree.settle(
                (1 if is_absurd else -1) * (self.proof.reference(fact) if self.proof else 1)
            )
        elif not tree.split(self.place[column], max(-ENDLESS, min(below, ENDLESS))):
            raise OverflowError

    def exported(self, *, only_integers: bool = False) -> Program:
        """Return the program within the domain's bounds, with the cuts."""
        changes: list[Change] = []
        for bound, least, reference in self.domain.changes(bool(self.proof), only_integers):
            column, way, side = self.columns[bound >> 1], -1 if bound & 1 else 1, ratio(least, ONE)
            old = (self.program.lower if way > 0 else self.program.upper)[column]
            other = (self.program.upper if way > 0 else self.program.lower)[column]
            if (old is None or side > way * old) and (other is None or side <= way * other):
                changes.append((column, way, side, self._fact({column: way}, side, reference)))
        if self._cuts is None or not only_integers:
            self._cuts = []
            for terms, least, reference in self.domain.cuts():
                terms, side = {self.columns[at]: x for at, x in terms.items()}, ratio(least, ONE)
                fact = self._fact(terms, side, reference)
                self._cuts.append(ScaledRow(terms, side, None, fact, is_cut=True))
        return replace(narrowed(self.program, changes), rows=self.program.rows + self._cuts)

    def forget_cuts(self) -> None:
        self._cuts = None

    def _fact(self, terms: Any, least: Number, reference: int) -> Fact | None:
        return written(terms, least, reference) if self.proof else None

    def result(self, tree: "Tree") -> Fact | None:
        return self.as_fact(tree.result)

    def as_fact(self, result: int) -> Fact | None:
        """Return what a closed node has proved."""
        if not self.proof:
            return None
        return (
            written({}, 1, result)
            if result > 0
            else written(self.proof.costs, self._cost or 0, -result)
        )
