"""List or count a program's optimal solutions, one for each assignment of its integer columns.

They must not be endless. The search is depth first, with the cost held at the optimum.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from unriddle._base.errors import LimitError
from unriddle._base.limits import Budget
from unriddle.engines.linear._mip import _kernels
from unriddle.engines.linear._mip._compiled import FINISHED, Compiled
from unriddle.engines.linear._mip._exact_nodes import ExactTree, Goal
from unriddle.engines.linear._presolve import IMPLIED_SIDES, MISSING_BOUNDS, Presolver
from unriddle.engines.linear._problem import Number, dot
from unriddle.engines.linear._program import Program, ScaledRow

_SLICE = 10_000_000
_REACH = 2**37  # of the kernels' integers


class Enumeration:
    """`steps` yields any solutions found in a step. If it `only_counts`, most are only `counted`.

    It then yields at the latest when it has `enough`.
    """

    def __init__(
        self,
        program: Program,
        optimum: list[Number],
        budget: Budget,
        only_counts: bool,
        enough: int = 2**126,
    ) -> None:
        least = dot(program.costs, optimum)
        self._cost, self._budget, self._only_counts = (
            least * program.unit + program.offset,
            budget,
            only_counts,
        )
        self._presolver, self._found = Presolver(budget, keep_optima=True), list[list[Number]]()
        held = replace(program, rows=[*program.rows, ScaledRow(program.costs, None, least)])
        self._program = self._presolver.presolve(held, [MISSING_BOUNDS, IMPLIED_SIDES])
        self.counted, self.work, self._enough = 0, 0, enough

    def steps(self) -> Iterator[list[list[Number]]]:
        program, kernel = self._program, None
        goal = Goal(lambda: self._cost, self._take, is_exhaustive=True)
        spans = zip(program.integer, program.lower, program.upper, strict=True)
        # The kernels must not decline half way, for to begin again would list solutions twice.
        if all(
            side is not None and -_REACH < side < _REACH
            for whole, *span in spans
            if whole
            for side in span
        ):
            with suppress(OverflowError):
                kernel = Compiled(program, goal, None, self._budget)
        tree = ExactTree(program, goal, None, self._budget)
        for _ in self._compiled_steps(kernel) if kernel else tree.steps():
            self.work = (kernel or tree).work
            self._budget.check()
            yield self._found
            self._found = []

    def _take(self, values: list[Number]) -> None:
        self._found.append(self._presolver.postsolve(values))

    def _compiled_steps(self, kernel: Compiled) -> Iterator[None]:
        kernel.take_cutoff()
        tree, event = kernel.tree([]), None
        tree.is_depth_first = True
        if self._only_counts and kernel.is_exact and all(kernel.integer):
            tree.counter = _kernels._counting_kernel.Counter(
                kernel.domain, self._note, self._enough
            )
        while event != FINISHED:
            try:
                event = kernel.run(tree, _SLICE)
            except OverflowError:
                raise LimitError("the search for every optimum has grown too deep") from None
            self.counted = tree.counted
            yield

    def _note(self, counted: int) -> None:
        self.counted = counted
        self._budget.tick("counting", counted, None, "solutions")
