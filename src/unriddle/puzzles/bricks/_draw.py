"""The settled tower and its dominator tree, with one chain reaction marked. In a GIF it spreads."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.text import Annotation
from matplotlib.ticker import MaxNLocator

from unriddle._show import figures
from unriddle._show.pages import counted, listed, number
from unriddle._show.picture import Motion
from unriddle.puzzles._request import Request
from unriddle.puzzles.bricks._parse import Brick
from unriddle.puzzles.bricks._scene import Box, Camera, Scene
from unriddle.puzzles.bricks._solve import BricksAnswer
from unriddle.puzzles.bricks._tree_view import TreeView
from unriddle.puzzles.bricks._working import Tower

_BRICKS = 2_500  # the most that are drawn
_BELOW, _ABOVE = 3, 14  # levels round the removed brick in the close-up
_CHARTED = 20_000
_TO_SCALE = (100, 100, 5_000)  # longer axes keep only the order of their coordinates
_NAMED = 30  # bricks that can be labelled
_WELL_SEEN = 0.2  # of a brick
_FRAMES = 16
_PIXELS = 1_000  # in height: about twice what is shown, for smooth edges
_TICK_PIXELS = 40
_STAYS, _FALLS, _REMOVED = range(3)
_COLOURS = ("#DCE3E8", "#FFB627", "#1F86D0")


def draw(request: Request[BricksAnswer]) -> Figure:
    tower = Tower(request)
    good_falls = max(8, min(len(tower.pile), _BRICKS) // 4)
    removed = tower.settled[tower.asked_for() or tower.toppling_about(good_falls, 1)[0]]
    falling = tower.pile.falling(removed.line)
    lowest_first = sorted(tower.settled, key=lambda line: tower.settled[line].z)
    start = max(0, min(lowest_first.index(removed.line) - _BRICKS // 5, len(tower.pile) - _BRICKS))
    bricks = list(map(tower.at_rest, lowest_first[start : start + _BRICKS]))
    near = [brick for brick in bricks if -_BELOW <= brick.z1 - removed.z <= _ABOVE]

    outcome = f"topples {counted(len(falling), 'other')}" if falling else "topples nothing"
    title = f"Bricks: removing brick {removed.line} of {len(tower.pile):,} {outcome}"
    close_up = len(bricks) > _NAMED and 2 * len(near) < len(bricks)
    figure = figures.new_figure(title, 12.5 if close_up else 11, 6.6)
    widths = [3, 4, 3.4, 2][not close_up :]
    *panels, tree_panel, chart = figure.subplots(1, len(widths), width_ratios=widths)
    whole = "The settled tower" if len(bricks) == len(tower.pile) else f"Cut to {_BRICKS:,} bricks"
    views = [_View(panels[0], bricks, removed.line, whole, 360 if close_up else 800)]
    if close_up:
        opened, reaction = f"Cut open near brick {removed.line}", {removed.line, *falling}
        views.append(_View(panels[1], near, removed.line, opened, 620, bared=reaction))
    tree = TreeView(tree_panel, tower, [brick.line for brick in bricks], removed.line, _COLOURS)
    _chart(chart, tower, removed.line, lowest_first)

    frames = min(_FRAMES, len(falling)) + 1

    def show(frame: int) -> None:
        # Slow at first, so that the close-up has its share of the frames.
        count = max(frame, len(falling) * frame**3 // max(1, frames - 1) ** 3)
        fallen = set(falling[:count])
        for view in views:
            view.paint(fallen)
        tree.paint(fallen)

    show(frames - 1)
    moving = [artist for view in views for artist in view.artists] + tree.artists
    figure.motion = Motion(moving, show, frames, frame_ms=300)
    names = ("stays", "falls", "removed")
    key = [Patch(fc=c, ec=figures.INK, label=name) for c, name in zip(_COLOURS, names, strict=True)]
    figures.add_legend(figure, more=key[::-1])
    return figure


class _View:
    """Some bricks on a pair of axes. The removed brick shows through if it is hidden."""

    def __init__(
        self,
        axes: Axes,
        bricks: Sequence[Brick],
        removed: int,
        title: str,
        width: int,
        bared: Collection[int] = (),
    ) -> None:
        self._lines, self._removed = [brick.line for brick in bricks], removed
        rulers = [_Ruler(bricks, axis) for axis in range(3)]
        boxes = [_box(brick, rulers) for brick in bricks]
        camera = Camera([ruler.length for ruler in rulers], width, _PIXELS)
        target = boxes[self._lines.index(removed)]
        places = {index for index, line in enumerate(self._lines) if line in bared}
        self._scene, alone = Scene(boxes, camera, places), Scene([target], camera)
        seen = np.sum(self._scene.box == self._lines.index(removed))
        self._ghost = alone if seen < _WELL_SEEN * np.sum(alone.box == 0) else None
        self._image = axes.imshow(
            np.zeros((*camera.shape, 4), np.uint8),
            origin="lower",
            extent=camera.extent,
            aspect=camera.rise / camera.scale,
            zorder=2,
        )
        self.artists: list[Any] = [self._image]
        if len(bricks) <= _NAMED:
            self._name_bricks(axes)
        else:
            self.artists.append(_point_at(axes, camera, target, f"brick {removed}"))
        to_scale = all(ruler.to_scale for ruler in rulers)
        axes.set_title(title if to_scale else f"{title}\n(not to scale)")
        _frame(axes, camera, rulers)

    def paint(self, fallen: set[int]) -> None:
        palette = 255 * to_rgba_array(_COLOURS)
        fates = [
            _REMOVED if line == self._removed else _FALLS if line in fallen else _STAYS
            for line in self._lines
        ]
        pixels = self._scene.painted(palette[fates])
        if self._ghost:
            through, ghost = self._ghost.box == 0, self._ghost.painted(palette[[_REMOVED]])
            pixels[through] = 0.25 * pixels[through] + 0.75 * ghost[through]
        self._image.set_data(pixels)

    def _name_bricks(self, axes: Axes) -> None:
        left, right, _, top = self._image.get_extent()
        height, width = self._scene.box.shape
        for index, line in enumerate(self._lines):
            seen = np.argwhere(self._scene.box == index)
            if len(seen):
                row, column = seen[np.abs(seen - np.median(seen, axis=0)).sum(axis=1).argmin()]
                place = left + (right - left) * column / width, top * row / height
                box = {"boxstyle": "round,pad=0.2", "fc": "white", "ec": "none"}
                self.artists.append(
                    axes.text(*place, str(line), ha="center", va="center", c="black", bbox=box)
                )


class _Ruler:
    """Places one axis's coordinates from 0: to scale if they are close, or else by their order."""

    def __init__(self, bricks: Sequence[Brick], axis: int) -> None:
        ends = {end for brick in bricks for end in (brick[1 + axis], brick[4 + axis] + 1)}
        self.marks: Sequence[int] = sorted(ends)
        self.to_scale = self.marks[-1] - self.marks[0] <= max(_TO_SCALE[axis], len(ends))
        if self.to_scale:
            self.marks = range(self.marks[0], self.marks[-1] + 1)
        self.places = {mark: place for place, mark in enumerate(self.marks)}
        self.length = len(self.marks) - 1


def _box(brick: Brick, rulers: Sequence[_Ruler]) -> Box:
    x, y, z = (ruler.places for ruler in rulers)
    return x[brick.x1], y[brick.y1], z[brick.z1], x[brick.x2 + 1], y[brick.y2 + 1], z[brick.z2 + 1]


def _point_at(axes: Axes, camera: Camera, box: Box, name: str) -> Annotation:
    across, up = camera.project(*((box[axis] + box[axis + 3]) / 2 for axis in range(3)))
    left, right, _, top = camera.extent
    return axes.annotate(
        name,
        (across, up),
        (40 if 2 * across < left + right else -40, 30 if up < top / 4 else -30),
        textcoords="offset points",
        ha="center",
        size=9,
        color="black",
        bbox={"boxstyle": "round", "fc": "white", "ec": figures.INK},
        arrowprops={"arrowstyle": "->", "lw": 1.3, "color": figures.page_ink()},
    )


def _frame(axes: Axes, camera: Camera, rulers: Sequence[_Ruler]) -> None:
    """Draw the floor, and label the axes. Heights are read at the left corner."""
    x, y, z = rulers
    corners = [(0, 0), (x.length, 0), (x.length, y.length), (0, y.length)]
    floor = [camera.project(*corner, 0) for corner in corners]
    fill, edge = ("#F2F2F2", "-") if z.marks[0] == 1 else ("none", "--")  # the ground, or a cut
    axes.fill(*zip(*floor, strict=True), fc=fill, ec=figures.GREY, ls=edge, zorder=1)
    for name, ruler, side in (("x", x, 1), ("y", y, -1)):
        words = f"{name}: {number(ruler.marks[0], 6)} to {number(ruler.marks[-1] - 1, 6)}"
        align = "left" if side > 0 else "right"
        axes.annotate(words, (0, 0), (8 * side, -12), textcoords="offset points", ha=align, size=9)
    base = floor[3][1]
    shift = z.marks[0] % 100 if z.to_scale else 0  # so that the ticks are round numbers
    ticks = MaxNLocator(8, integer=True).tick_values(shift, shift + z.length)
    levels = [int(tick) - shift for tick in ticks if 0 <= tick - shift < z.length]
    levels = levels[:: 1 + int(_TICK_PIXELS * len(levels) / (z.length * camera.rise))]
    axes.set_yticks([base + at + 0.5 for at in levels], [number(z.marks[at], 7) for at in levels])
    axes.set(xticks=[], ylabel="height z")
    axes.spines[["top", "right", "bottom"]].set_visible(False)
    axes.spines["left"].set_bounds(base, base + z.length)


def _chart(axes: Axes, tower: Tower, removed: int, lowest_first: list[int]) -> None:
    stride = -(-len(lowest_first) // _CHARTED)
    bricks = [tower.settled[line] for line in (*lowest_first[::stride], removed)]
    shift = 10 ** max(0, len(str(tower.settled[lowest_first[-1]].z)) - 9)
    falls, heights = [brick.falls for brick in bricks], [brick.z / shift for brick in bricks]
    size = min(50, max(6, 6_000 / len(bricks)))
    axes.scatter(
        falls, heights, size, figures.page_ink(), alpha=0.6, lw=0, rasterized=len(bricks) > _BRICKS
    )
    (star,) = axes.plot(falls[-1], heights[-1], **figures.STAR)
    star.set_markerfacecolor(_COLOURS[_REMOVED])
    if len(lowest_first) <= _NAMED:
        lines_at = defaultdict(list)
        for line, *point in zip(lowest_first, falls, heights, strict=False):
            lines_at[point[0], point[1]].append(line)
        for place, lines in lines_at.items():
            axes.annotate(listed(lines, 4), place, (7, 7), textcoords="offset points")
        axes.margins(0.1)
    axes.set(
        title="Every brick" if stride == 1 else f"One brick in {stride:,}",
        xlabel="others that it topples",
        ylabel="height z" if shift == 1 else f"height z / 10^{len(str(shift)) - 1}",
    )
    for axis, ticks in ((axes.xaxis, 3), (axes.yaxis, 8)):
        axis.set_major_locator(MaxNLocator(ticks, integer=True, min_n_ticks=1))
        axis.set_major_formatter("{x:,.0f}")
    axes.spines[["top", "right"]].set_visible(False)
