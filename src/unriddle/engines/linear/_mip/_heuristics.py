"""Look for solutions, by small trees that prove nothing. They take turns, and earn more by success.

A dive follows one rule of rounding. A neighbourhood fixes the integer columns on which an LP's
point agrees with the best solution (RINS: Danna, Rothberg and Le Pape, 2005) or is whole (RENS).
"""

from collections.abc import Iterator
from random import Random
from typing import Any

from unriddle.engines.linear._mip._compiled import CANDIDATE, ONE, UNSURE, Compiled, Raised

FRACTIONAL, GUIDED, VECTOR_LENGTH, LOCKS, PSEUDOCOST, UPWARDS = range(1, 7)

_DIVES = VECTOR_LENGTH, PSEUDOCOST, UPWARDS, LOCKS, GUIDED, FRACTIONAL
_LEAST_SHARE, _EARNED_SHARE = 0.03, 0.5  # of the search's work
_SLICE = 20_000_000


class Heuristics:
    """`work` is their own, and `searched` that of the tree beside them."""

    def __init__(self, seed: int = 0) -> None:
        self._dice, self._freedom, self._dives = Random(seed), 1.5, seed
        self.work = self.searched = 0
        self._success = {"dive": 0.5, "neighbourhood": 1.0}
        self._spent = dict.fromkeys(self._success, 0)
        self.guide: list[float] = []

    def offshoot(self, seed: int) -> "Heuristics":
        """Return a worker's, which start from what these have learnt."""
        other = Heuristics(seed + 1)
        other._freedom, other._success = self._freedom, dict(self._success)
        return other

    def are_due(self) -> bool:
        return (
            self.work
            < (
                _LEAST_SHARE
                + _EARNED_SHARE * max(*self._success.values(), 0 if self.guide else 0.4)
            )
            * self.searched
        )

    def turn(
        self, kernel: Compiled, point: list[float], node: list[Raised], effort: int
    ) -> Iterator[None]:
        """Try something near an LP's point, at a node. The domain must be at the root."""
        kind = min(self._spent, key=lambda each: self._spent[each] / (self._success[each] + 0.05))
        if kind == "dive" or not point:
            yield from self.dive(kernel, node, effort)
        else:
            yield from self.search_near(kernel, point, effort)

    def dive(self, kernel: Compiled, node: list[Raised], effort: int) -> Iterator[None]:
        if self._dives and self._dice.random() < 0.4:
            node = self._near_the_bound(kernel)
        tree, self._dives = kernel.tree(node, is_heuristic=True), self._dives + 1
        tree.rule, tree.is_depth_first = _DIVES[(self._dives - 1) % len(_DIVES)], True
        yield from self._search(
            "dive",
            kernel,
            tree,
            effort,
            20 + (2 if self.guide else 10) * kernel.domain.free_integers(),
        )

    def _near_the_bound(self, kernel: Compiled) -> list[Raised]:
        """Fix the integer columns whose reduced costs at the root are not among the least."""
        priced = [
            (abs(x), at, x > 0) for at, x in enumerate(kernel.lp.root_prices()) if abs(x) > 1e-6
        ]
        changes = []
        for _, at, is_low in sorted(priced)[int(len(priced) * self._dice.random() ** 3 / 4) :]:
            if kernel.integer[at] and (side := kernel.domain.span(at)[not is_low]) is not None:
                changes.append((2 * at + is_low, (-side if is_low else side) * ONE, 0))
        return changes

    def search_near(self, kernel: Compiled, point: list[float], effort: int) -> Iterator[None]:
        spans = {at: kernel.domain.span(at) for at, whole in enumerate(kernel.integer) if whole}
        free = [at for at, (low, high) in spans.items() if low is None or low != high]
        target = (self._dice.random() < 0.7 and self.guide) or [float(round(x)) for x in point]
        # Those that disagree stay free, and as many others as has paid, of the least reduced costs.
        prices, noise = kernel.lp.root_prices(), self._dice.random
        differing = sum(abs(point[at] - target[at]) > 1e-6 for at in free)
        free.sort(
            key=lambda at: (
                abs(point[at] - target[at]) * 1e30 * (abs(point[at] - target[at]) > 1e-6)
                - (abs(prices[at]) + 1e-9) * noise()
            )
        )
        changes: list[Raised] = []
        for at in free[: max(len(free) // 5, len(free) - int(self._freedom * (differing + 5)))]:
            value, (low, high) = round(target[at]), spans[at]
            if (
                abs(value) < 2**36
                and (low is None or low <= value)
                and (high is None or value <= high)
            ):
                changes += (2 * at, value * ONE, 0), (2 * at + 1, -value * ONE, 0)
        tree = kernel.tree(changes, is_heuristic=True)
        yield from self._search("neighbourhood", kernel, tree, effort, 1000)
        self._freedom = min(max(self._freedom * (0.7 if tree.held else 1.5), 0.2), 100)

    def _search(
        self, kind: str, kernel: Compiled, tree: Any, effort: int, nodes: int
    ) -> Iterator[None]:
        cost, start = kernel.goal.cost(), kernel.work
        while tree.held and tree.nodes < nodes and (left := start + effort - kernel.work) > 0:
            event = kernel.run(tree, min(left, _SLICE), nodes)
            if event > UNSURE or (event == CANDIDATE and kernel.take_cutoff() and kind == "dive"):
                break
            yield
        tree.leave()
        work = kernel.work - start + 200_000 + 1000 * len(kernel.columns)
        self.work, self._spent[kind] = self.work + work, self._spent[kind] + work
        self._success[kind] += ((kernel.goal.cost() != cost) - self._success[kind]) / 4
