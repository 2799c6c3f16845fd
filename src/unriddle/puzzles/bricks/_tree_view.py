"""The dominator tree on a pair of axes. It grows upwards, as the tower does."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from unriddle._show import figures
from unriddle.puzzles.bricks._working import GROUND, Tower

_NAMED = 30  # bricks that can be labelled
_STANDING = "#93A1AD"  # a line needs more ink than a brick's face


class TreeView:
    """Draws `lines`, given lowest first. `colours` are for staying, falling and removed bricks."""

    def __init__(
        self, axes: Axes, tower: Tower, lines: Sequence[int], removed: int, colours: Sequence[str]
    ) -> None:
        self._lines, self._removed, self._colours = lines, removed, colours
        named, drawn = len(lines) <= _NAMED, set(lines)
        parents = {line: tower.dominator_of[line] for line in lines}
        parents = {line: each if each in drawn else GROUND for line, each in parents.items()}
        across = _across(parents)
        heights = sorted({tower.settled[line].z for line in lines})
        levels = {z: level for level, z in enumerate(heights, 1)}
        places = {line: (across[line], levels[tower.settled[line].z]) for line in lines}
        places[GROUND] = across[GROUND], 0
        elbows = []
        for line, parent in parents.items():
            (x, y), (x0, y0) = places[line], places[parent]
            elbows.append([(x0, y0), (x0, y0 + 0.5), (x, y0 + 0.5), (x, y)])
        self._edges = LineCollection(elbows, linewidths=1.6 if named else 0.8)
        axes.add_collection(self._edges)
        xs, ys = zip(*(places[line] for line in lines), strict=True)
        self._nodes = axes.scatter(xs, ys, 0 if named else 4, lw=0, zorder=3)
        self._labels = {
            line: axes.text(*places[line], str(line), ha="center", va="center", size=9, c="black")
            for line in (lines if named else ())
        }
        star: dict[str, Any] = {**figures.STAR, "mfc": colours[2]}
        stars = [] if named else axes.plot(*places[removed], **star)
        self.artists: list[Any] = [self._edges, self._nodes, *self._labels.values(), *stars]
        axes.margins(0.1 if named else 0.04, 0.04)
        axes.set(title="The dominator tree", xticks=[], yticks=[], ylim=(0, None))
        root = "the ground" if len(lines) == len(tower.pile) else "the rest"
        axes.set_xlabel(f"{root}\n(each brick topples its own branch)")
        axes.spines[["top", "right", "left"]].set_visible(False)

    def paint(self, fallen: set[int]) -> None:
        stays, falls, removed = self._colours
        inks = [falls if line in fallen else _STANDING for line in self._lines]
        self._edges.set_color(inks)
        self._nodes.set_color(inks)
        for line, label in self._labels.items():
            fill = removed if line == self._removed else falls if line in fallen else stays
            label.set_bbox({"boxstyle": "round", "fc": fill, "ec": figures.INK})


def _across(parents: dict[int, int]) -> dict[int, float]:
    """Give each leaf a column, and each other node that of its widest branch, kept in the middle.

    So a long chain is straight, and no edges cross. Parents must come before their children.
    """
    children: dict[int, list[int]] = {node: [] for node in (GROUND, *parents)}
    for node, parent in parents.items():
        children[parent].append(node)
    leaves: dict[int, int] = {}
    for node in reversed(children):
        children[node].sort(key=lambda child: -leaves[child])
        leaves[node] = sum(leaves[child] for child in children[node]) or 1
    left, lean = {GROUND: 0}, {GROUND: 0}  # `lean`: more leaves to a chain's left than its right
    for node, family in children.items():
        start, end, balance = left[node], left[node] + leaves[node], lean.get(node, 0)
        for child in reversed(family[1:]):
            if balance < 0:
                left[child], start = start, start + leaves[child]
                balance += leaves[child]
            else:
                left[child] = end = end - leaves[child]
                balance -= leaves[child]
        if family:
            left[family[0]], lean[family[0]] = start, balance
    across: dict[int, float] = {}
    for node in reversed(children):
        across[node] = across[children[node][0]] if children[node] else left[node]
    return across
