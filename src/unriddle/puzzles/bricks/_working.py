"""One brick in its pile, for `explain`, `draw` and `explore`."""

from functools import cached_property
from heapq import nsmallest

from unriddle.engines.dominators import DominatorTree
from unriddle.puzzles._request import Request
from unriddle.puzzles.bricks._parse import Brick, parse
from unriddle.puzzles.bricks._pile import Fall
from unriddle.puzzles.bricks._solve import BricksAnswer

GROUND = 0  # in place of a line


class Tower:
    """The bricks by line: as they were given, and as they came to rest."""

    def __init__(self, request: Request[BricksAnswer]) -> None:
        self._request = request
        self.pile = Fall(request.text, request.budget()).pile()
        self.given = {brick.line: brick for brick in parse(request.text)}
        self.settled = {brick.line: brick for brick in self.pile}

    def asked_for(self) -> int | None:
        """Return the item, if there is one, or raise InputError if it is no brick's line."""
        if self._request.item:
            self._request.place_of_item(list(self.settled), "brick")
        return self._request.item

    def toppling_about(self, falls: int, count: int) -> list[int]:
        """Return a few bricks whose chain reactions are nearest to this length."""
        bricks = self.settled.values()
        nearest = nsmallest(
            count, bricks, key=lambda each: (not each.falls, abs(each.falls - falls))
        )
        return [brick.line for brick in nearest]

    @cached_property
    def dominator_of(self) -> dict[int, int]:
        """For each brick, lowest first, the nearest one whose removal topples it, or GROUND."""
        tree, parents = DominatorTree(GROUND), {}
        for brick in sorted(self.settled.values(), key=lambda each: (each.z, each.line)):
            tree.add(brick.line, brick.supported_by or [GROUND])
            parents[brick.line] = next(tree.dominators(brick.line))
        return parents

    @cached_property
    def dominated(self) -> dict[int, list[int]]:
        """The dominator tree: the children of GROUND and of each brick, smallest branch first."""
        children: dict[int, list[int]] = {line: [] for line in (GROUND, *self.settled)}
        for line in sorted(self.dominator_of, key=lambda each: (self.settled[each].falls, each)):
            children[self.dominator_of[line]].append(line)
        return children

    def at_rest(self, line: int) -> Brick:
        brick, bottom = self.given[line], self.settled[line].z
        return brick._replace(z1=bottom, z2=bottom + brick.z2 - brick.z1)
