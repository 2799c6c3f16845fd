"""The course of a search: presolve, cuts and the tree, begun again when much can be fixed."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from math import inf, isfinite
from typing import TYPE_CHECKING

from unriddle._base.limits import Budget
from unriddle._native import kernels
from unriddle.engines.linear._lp._floats import Doubles, Floats, rough
from unriddle.engines.linear._lp._program import Program
from unriddle.engines.linear._lp._solving import solve_linear
from unriddle.engines.linear._mip._bounding import with_bounds
from unriddle.engines.linear._mip._box import Box, NodeBounds
from unriddle.engines.linear._mip._branching import Pseudocosts
from unriddle.engines.linear._mip._goal import Improvement
from unriddle.engines.linear._mip._presolve import Empty, presolve, within
from unriddle.engines.linear._mip._root import Root, relaxed, with_cuts
from unriddle.engines.linear._mip._tree import Tree
from unriddle.engines.linear._proof import Fact, Proof

if TYPE_CHECKING:
    from unriddle.engines.linear._mip import _box_kernel
else:
    _box_kernel = kernels.load("unriddle.engines.linear._mip._box_kernel")

_RESTART_SHARE = 0.25  # of the integer columns, if the root can fix them
_KERNEL_REACH = 2**43
_BOUNDING_COST = 5  # in exact LPs, besides one for each free column
_NODES_AN_EXACT_LP = 100  # about what one costs, with cuts among its rows
_FIRST_TIES = 30
_FIRST_NODES = 60  # many models end within these, sooner than cuts could be found


class Search:
    """Its `steps` are taken one at a time, so that the caller can turn to other things between."""

    def __init__(
        self, program: Program, goal: Improvement, budget: Budget, proof: Proof | None = None
    ) -> None:
        self._program, self._goal, self._budget, self._proof = program, goal, budget, proof
        self._pseudocosts = Pseudocosts(len(program.lower))
        self._tree: Tree | None = None
        self._bound: Fraction | None = None
        self._boundings = 0
        self._uncut: Root | None = None
        self._compiled = bool(_box_kernel) and not proof
        self.result: Fact | None = None  # in a proof, what the whole search shows

    def bound(self) -> Fraction | None:
        """Return a cost that no better solution than the best so far is below."""
        bounds = [self._bound, self._tree.bound() if self._tree else None]
        return max((each for each in bounds if each is not None), default=None)

    def steps(self) -> Iterator[None]:
        try:
            program = presolve(self._program, self._budget)
            if self._goal.exhaustive:  # which cannot begin again
                program = presolve(with_bounds(program, self._goal, self._budget), self._budget)
            root: Root | None = relaxed(program, self._budget)
            if root and not (self._proof or self._goal.exhaustive):
                root = yield from self._grow(root, _FIRST_NODES)
            while root:
                if root.program.costs and not self._goal.exhaustive:
                    self._uncut = self._uncut or root
                    ceiling = rough(self._goal.ceiling, root.floats.cost_shift, inf)
                    root = with_cuts(self._narrowed(root) or root, ceiling, self._budget)
                    root = self._narrowed(root) or root
                root = yield from self._grow(root, inf)
        except Empty as empty:
            self.result = empty.reason

    def _presolved(self, program: Program) -> Root:
        return relaxed(presolve(program, self._budget), self._budget)

    def _grow(self, root: Root, most_nodes: float) -> Generator[None, None, Root | None]:
        """Search a tree. Return None if it ends, or else the root to begin again from."""
        goal, work, start = self._goal, self._budget.work, root.relaxation.start()
        duals = root.relaxation.last.duals[:] if root.solved and most_nodes == inf else None
        self._bound = self.bound()
        tree = self._tree = self._plant(root)
        ceiling, patience = goal.ceiling, self._patience(root.program)
        uncut, compiled = None if self._proof else self._uncut, self._compiled
        ties = inf if uncut is None or root.program is uncut.program else _FIRST_TIES
        while tree.is_open:
            if self._budget.work - work >= most_nodes:
                return relaxed(root.program, self._budget, start)
            if duals and goal.ceiling is not ceiling:
                ceiling = goal.ceiling
                if narrower := self._fixing(root, duals):
                    return self._presolved(narrower)
            if tree.exact_for_want_of_bounds > patience * (8 if goal.best is None else 1):
                self._boundings += 1
                return self._presolved(with_bounds(root.program, goal, self._budget))
            if uncut and tree.exact_lps > ties:
                # Cuts make an exact LP dear, so a tree without them gets as much time.
                again = relaxed(uncut.program, self._budget)
                if not (yield from self._grow(again, _NODES_AN_EXACT_LP * ties)):
                    return None
                self._tree, ties = tree, 4 * ties
            try:
                tree.step()
            except OverflowError:  # the kernel declines
                if not compiled:
                    raise
                self._compiled = False
                return relaxed(root.program, self._budget, start)
            yield
        self.result = tree.result
        return None

    def _patience(self, program: Program) -> float:
        """Return after how many exact LPs it pays to find the missing bounds, and begin again."""
        spans = list(zip(program.lower, program.upper, strict=True))
        if self._goal.exhaustive or not any(None in span for span in spans):
            return inf
        return float((_BOUNDING_COST + spans.count((None, None))) * 8**self._boundings)

    def _plant(self, root: Root) -> Tree:
        program, floats, relaxation, _ = root
        if self._goal.exhaustive and not _within_reach(program):
            self._compiled = False  # to begin again would list solutions twice
        box: NodeBounds | None = None
        if self._compiled:
            with suppress(OverflowError):
                box = _box_kernel.Box(program, floats)
        return Tree(
            *(program, floats, box or Box(program, floats), relaxation),
            *(self._goal, self._pseudocosts, self._proof, self._budget),
        )

    def _fixing(self, root: Root, duals: Doubles) -> Program | None:
        """Return the program with what the root's prices forbid, if that fixes many columns."""
        goal, program = self._goal, root.program
        box = Box(program, root.floats)
        if goal.threshold is None or (bound := box.bound(duals)) is None:
            return None
        if bound >= goal.threshold:
            raise Empty(box.last_bound() if self._proof else None)
        if not box.keep_below(goal.threshold, goal.cutoff):
            raise Empty(box.reason)
        narrower = within(program, box)
        return narrower if _unfixed(narrower) <= (1 - _RESTART_SHARE) * _unfixed(program) else None

    def _narrowed(self, root: Root) -> Root | None:
        program = self._fixing(root, root.relaxation.last.duals) if root.solved else None
        return self._presolved(program) if program else None

    def consult_highs(self, seconds: float) -> None:
        """Offer the goal what HiGHS finds in this time."""
        from unriddle.engines.linear._mip._candidates import candidate

        program = self._goal.program
        hint = list(map(rough, self._goal.best or ()))
        values = candidate(Floats(program), hint, seconds, self._budget)
        if not values or not all(map(isfinite, values)):
            return
        lower, upper = program.lower[:], program.upper[:]
        for column, whole in enumerate(program.integer):
            if whole:
                lower[column] = upper[column] = round(values[column])
        if all(program.integer):
            self._goal.offer(list(map(round, values)))
        elif solution := solve_linear(
            replace(program, lower=lower, upper=upper), self._budget
        ).values:
            self._goal.offer(solution)


def _within_reach(program: Program) -> bool:
    spans = zip(program.integer, program.lower, program.upper, strict=True)
    sides = (side for whole, *span in spans if whole for side in span)
    return all(side is not None and -_KERNEL_REACH < side < _KERNEL_REACH for side in sides)


def _unfixed(program: Program) -> int:
    spans = zip(program.integer, program.lower, program.upper, strict=True)
    return sum(whole and (lower is None or lower != upper) for whole, lower, upper in spans)
