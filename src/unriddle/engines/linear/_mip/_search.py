"""The course of branch and cut: presolve, probing, cuts and the tree, begun again when it pays."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any

from unriddle._base.limits import Budget
from unriddle.engines.linear._mip import _compiled, _kernels
from unriddle.engines.linear._mip._compiled import ENDLESS, Compiled
from unriddle.engines.linear._mip._exact_nodes import ExactTree, Goal
from unriddle.engines.linear._mip._heuristics import Heuristics
from unriddle.engines.linear._mip._parts import independent_parts
from unriddle.engines.linear._numbers import as_float
from unriddle.engines.linear._presolve import FREE_DIRECTIONS, MISSING_BOUNDS, Presolver, Rule
from unriddle.engines.linear._presolve._reduction import Empty
from unriddle.engines.linear._problem import Number, dot
from unriddle.engines.linear._program import Form, Program
from unriddle.engines.linear._proof import Fact, Proof

# Work is counted in about the nanoseconds that it takes.
_SLICE = 10_000_000
_PROBING = 30_000_000
_SEPARATION = 10_000_000
_MOST_ROUNDS = 100
_ROOT_HEURISTICS = 6
_STALLED_ROUNDS = 4
_STALLED_SHARE = 0.01  # of all that the cuts have gained
_CUTTING = 300_000_000
_RESTART_SHARE = 0.2  # of the integer columns, if they can be fixed
_BEFORE_FREE_DIRECTIONS = 200_000_000
_BEFORE_WORKERS = 400_000_000
_FEWEST_NODES_TO_SHARE = 50
_BEFORE_PARTS = 50_000_000
_FEW_INTEGERS = 8  # outside the largest part, which do the tree little harm
_NODE_BYTES = 400


class _Restart(Exception):
    def __init__(self, program: Program, *rules: Rule) -> None:
        self.program, self.rules = program, rules


class BranchAndCut:
    """Takes its solutions to `offer`. `best` gives the cost and values of the best so far."""

    def __init__(
        self,
        program: Program,
        best: Callable[[], Sequence[Any]],
        offer: Callable[[list[Number]], object],
        proof: Proof | None,
        budget: Budget,
        node_limit: int | None = None,
        workers: int = 1,
        scheduler: str | None = None,
    ) -> None:
        self._program, self._best, self._proof, self._budget = program, best, proof, budget
        self._presolver, self._heuristics = Presolver(budget), Heuristics()
        self._goal = Goal(
            lambda: best()[0], lambda values: offer(self._presolver.postsolve(values))
        )
        self._node_limit = ENDLESS if node_limit is None else node_limit
        self._bound: Number | None = None
        self._open_bound: Callable[[], Number | None] = lambda: None
        self._kernel: Compiled | None = None
        self._guided: list[Number] | None = None
        self._earlier_work = self._roots = self._probings = self._boundings = self.nodes = 0
        self._may_have_free_directions = not proof
        self._workers, self._is_shared = (workers, scheduler), workers > 1 or scheduler is not None
        self.is_paused = True

    @property
    def work(self) -> int:
        return (
            self._earlier_work + self._presolver.work + (self._kernel.work if self._kernel else 0)
        )

    def bound(self) -> Number | None:
        """Return a cost that no solution better than the best is below."""
        self._raise_bound(self._open_bound())
        return self._bound

    def _raise_bound(self, bound: Number | None) -> None:
        if bound is not None and (self._bound is None or bound > self._bound):
            self._bound = bound

    def steps(self) -> Generator[None, None, Fact | None]:
        """Return once there is no better solution. In a proof, return why."""
        restart, is_compiled = _Restart(self._program), True
        while True:
            try:
                program = self._program = self._presolver.presolve(restart.program, restart.rules)
                yield
                search = self._compiled_search if is_compiled else self._exact_search
                return (yield from search(program))
            except Empty as empty:
                return empty.reason
            except _Restart as wanted:
                restart = wanted
            except OverflowError:
                if not is_compiled:
                    raise
                restart, is_compiled = _Restart(program), False
            self.bound()
            self._open_bound, self.is_paused = lambda: None, True
            self._earlier_work, self._kernel = self.work - self._presolver.work, None

    def _exact_search(self, program: Program) -> Generator[None, None, Fact | None]:
        tree = ExactTree(program, self._goal, self._proof, self._budget)
        self._open_bound = lambda: tree.bound
        return (yield from self._counted(tree, tree.steps()))

    def _watch_for_free_directions(self) -> None:
        program = self._program
        if self._may_have_free_directions and self.work > _BEFORE_FREE_DIRECTIONS:
            self._may_have_free_directions = False
            spans = zip(program.integer, program.lower, program.upper, strict=True)
            if any(whole and None in span for whole, *span in spans):
                raise _Restart(program, FREE_DIRECTIONS)

    def _compiled_search(self, program: Program) -> Generator[None, None, Fact | None]:
        kernel = self._kernel = Compiled(program, self._goal, self._proof, self._budget)
        domain, self._guided = kernel.domain, None
        free, is_logged = domain.free_integers(), bool(self._proof)
        self._refresh(kernel)
        if self._probings < 3 and domain.propagate():
            self._probings += 1
            found = _kernels._probing_kernel.Prober(kernel.lp, is_logged).tighten_bounds(_PROBING)
            if 20 * found > free and domain.propagate():
                raise _Restart(kernel.exported())
            self._probings = 3
        yield from self._root(kernel, free)
        return (yield from self._tree(kernel, free))

    def _refresh(self, kernel: Compiled) -> None:
        """Take in a better solution, if there is one. The domain must be at the root."""
        values = self._best()[1]
        kernel.take_cutoff()
        is_new, self._guided = values is not self._guided, values
        if values and is_new:
            guide = [as_float(values[column]) for column in kernel.columns]
            kernel.brancher.set_guide(guide)
            self._heuristics.guide = guide
        if (least := kernel.lp.fix_by_root(bool(self._proof))) is not None:
            self._raise_bound(kernel.cost_of(least))

    def _is_closed(self, kernel: Compiled) -> bool:
        """Tell whether the root's bound has, to the eye of doubles, met the cutoff."""
        margin = 0 if kernel.program.has_whole_costs else 1e-9 * abs(kernel.lp.cutoff)
        return bool(kernel.lp.cost > kernel.lp.cutoff - margin)

    def _restart_if_smaller(self, kernel: Compiled, free: int, share: float) -> None:
        if kernel.domain.propagate() and 0 < kernel.domain.free_integers() < (1 - share) * free:
            raise _Restart(kernel.exported())

    def _root(self, kernel: Compiled, free: int) -> Iterator[None]:
        lp, is_logged, heuristics = kernel.lp, bool(self._proof), self._heuristics
        if not lp.solve_root() or not lp.fractional_count:
            return
        self._refresh(kernel)
        first_work, costs = lp.simplex.work, [lp.cost]
        separator = _kernels._separation_kernel.Separator(lp, is_logged)
        prober, start = _kernels._probing_kernel.Prober(lp, is_logged), kernel.work
        self._roots += 1
        lateness = min(self._roots, 3)  # the first root has done most of what can be done
        most = 50 + kernel.domain.given // 5
        for _ in range(_MOST_ROUNDS):
            yield
            found = separator.separate(most, _SEPARATION) + prober.separate(most, _SEPARATION // 2)
            kernel.forget_cuts()
            if not lp.solve_root():
                return
            costs.append(lp.cost)
            self._refresh(kernel)
            lp.drop_cuts(2)
            if not lp.solve_root() or self._is_closed(kernel):
                return
            recent = costs[-1] - costs[max(0, len(costs) - 1 - _STALLED_ROUNDS)]
            is_stalled = recent <= _STALLED_SHARE * (costs[-1] - costs[0]) + 1e-6 * abs(costs[-1])
            if not (found and lp.fractional_count) or (is_stalled and len(costs) > _STALLED_ROUNDS):
                break
            if kernel.work - start > _CUTTING // lateness + first_work:
                break
        lp.drop_cuts(0)
        for _ in range(_ROOT_HEURISTICS // lateness):
            if not lp.solve_root() or self._is_closed(kernel) or not lp.fractional_count:
                return
            self._refresh(kernel)
            self._restart_if_smaller(kernel, free, _RESTART_SHARE)
            effort = 2 * first_work + (kernel.work - start) // 8 + 1_000_000
            yield from heuristics.turn(kernel, lp.values(), [], effort)
            self._refresh(kernel)
        lp.solve_root()
        self._restart_if_smaller(kernel, free, _RESTART_SHARE)

    def _tree(self, kernel: Compiled, free: int) -> Generator[None, None, Fact | None]:
        tree, heuristics, program = kernel.tree([]), self._heuristics, kernel.program
        self._open_bound = lambda: (
            None if (least := tree.bound()) is None else kernel.cost_of(least)
        )
        start, nodes, size = (
            self.work,
            self.nodes,
            _NODE_BYTES + len(kernel.columns) + kernel.domain.height,
        )
        may_have_parts = not self._proof
        patience = 8**self._boundings * 10
        lacks_bounds = any(None in (program.lower[at], program.upper[at]) for at in kernel.columns)
        while True:
            event = kernel.run(tree, min(_SLICE, self.work // 4), self._node_limit - nodes)
            self.nodes = nodes + tree.nodes
            if event == _compiled.FINISHED:
                return kernel.result(tree)
            kernel.take_cutoff()
            self.is_paused = event == _compiled.PAUSED
            yield
            if event != _compiled.PAUSED:
                continue
            self._budget.hold(size * tree.held, "the search's open nodes")
            tree.is_depth_first = tree.held > 1000 and 2 * size * tree.held > self._budget.memory()
            self._watch_for_free_directions()
            if may_have_parts and self.work > _BEFORE_PARTS:
                may_have_parts = False
                parts = independent_parts(program)
                if sum(sum(part.integer) for _, part in parts[:-1]) >= _FEW_INTEGERS:
                    raise _Restart((yield from self._with_parts_solved(program, parts[:-1])))
            if lacks_bounds and kernel.exact_nodes > patience:
                tree.leave()
                self._boundings += 1
                raise _Restart(self._with_cutoff(kernel), MISSING_BOUNDS)
            heuristics.searched = max(0, self.work - heuristics.work)
            if (
                self._is_shared
                and self.work - start > _BEFORE_WORKERS
                and tree.held > _FEWEST_NODES_TO_SHARE
            ):
                tree.leave()
                if kernel.costs_are_exact:
                    return (yield from self._shared_tree(kernel, tree.branches()))
            if heuristics.are_due():
                point, node = kernel.lp.values(), kernel.domain.changes(False, True)
                tree.leave()
                while heuristics.are_due():
                    yield from heuristics.turn(kernel, point, node, 5_000_000 + self.work // 10)
                    node = node[: len(node) // 2]  # so that the next dive differs
            if self._best()[1] is not self._guided:
                tree.leave()
                self._refresh(kernel)
                is_young = self.work - start < 3 * start + 100_000_000
                self._restart_if_smaller(kernel, free, _RESTART_SHARE if is_young else 0.6)

    def _shared_tree(
        self, kernel: Compiled, branches: list[Any]
    ) -> Generator[None, None, Fact | None]:
        from unriddle.engines.linear._mip._parallel import SharedTree

        self.bound()
        tree = SharedTree(kernel, branches, self._heuristics, lambda: self._refresh(kernel))
        self._open_bound = lambda: tree.bound
        return (
            yield from self._counted(
                tree, tree.steps(*self._workers, self._node_limit - self.nodes)
            )
        )

    def _counted(
        self, tree: Any, steps: Generator[Any, None, Fact | None]
    ) -> Generator[None, None, Fact | None]:
        """Take another search's steps, with its nodes and its work added to these."""
        nodes, work = self.nodes, self._earlier_work
        with closing(steps):
            while True:
                try:
                    next(steps)
                except StopIteration as end:
                    fact: Fact | None = end.value
                    return fact
                finally:
                    self.nodes, self._earlier_work = nodes + tree.nodes, work + tree.work
                yield
                self._watch_for_free_directions()

    def _with_parts_solved(
        self, program: Program, parts: list[tuple[list[int], Program]]
    ) -> Generator[None, None, Program]:
        """Return the program with these parts fixed at their optima, which VIPR cannot state."""
        lower, upper = program.lower[:], program.upper[:]
        for columns, part in parts:
            best: list[Any] = [None, None]

            def offer(
                values: list[Number], best: list[Any] = best, costs: Form = part.costs
            ) -> None:
                if best[0] is None or dot(costs, values) < best[0]:
                    best[:] = dot(costs, values), values

            search = BranchAndCut(part, best.copy, offer, None, self._budget)
            yield from self._counted(search, search.steps())
            if best[1] is None:
                raise Empty(None)
            for column, value in zip(columns, best[1], strict=True):
                lower[column] = upper[column] = value
        return replace(program, lower=lower, upper=upper)

    def _with_cutoff(self, kernel: Compiled) -> Program:
        program = kernel.exported() if kernel.domain.propagate() else kernel.program
        if row := kernel.cutoff_row():
            return replace(program, rows=[*program.rows, row])
        return program
