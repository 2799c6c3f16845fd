"""Boxes in 3-D, with hidden faces removed exactly.

Matplotlib's own 3-D axes sort whole faces by depth, which goes wrong for long bricks that cross.
Here each pixel is a ray, and shows the box that it meets first. So recolouring costs a look-up.
"""

from collections.abc import Collection, Sequence
from math import cos, radians, sin
from typing import Any

import numpy as np

Box = tuple[float, float, float, float, float, float]  # its least corner, then its greatest

_SIN, _COS = sin(radians(35)), cos(radians(35))  # the viewer stands off the corner of least x, y
_TILT = 0.42  # how far the picture rises with depth
_LIGHT = np.array([0.66, 0.83, 1.0])  # on the faces towards x, towards y, and on top
_EDGE = 0.35


class Camera:
    """Projects the space from the origin to `far`, squeezed if need be to fit so many pixels."""

    def __init__(self, far: Sequence[float], width: int, height: int) -> None:
        x, y, z = far
        across, deep = x * _COS + y * _SIN, x * _SIN + y * _COS
        scale = min(width / across, 0.6 * height / (deep * _TILT))
        self.rise = min(scale, (height - deep * _TILT * scale) / z)  # pixels a level
        self.scale, self.tilt = scale, _TILT * scale / self.rise
        self.extent = (-y * _SIN, x * _COS, 0.0, z + deep * self.tilt)
        self.shape = (max(1, round(self.extent[3] * self.rise)), max(1, round(across * scale)))

    def project(self, x: float, y: float, z: float) -> tuple[float, float]:
        return x * _COS - y * _SIN, z + (x * _SIN + y * _COS) * self.tilt


class Scene:
    """Which box each pixel shows, and how brightly. Others that would hide `bared` are left out."""

    def __init__(self, boxes: Sequence[Box], camera: Camera, bared: Collection[int] = ()) -> None:
        left, right, _, top = camera.extent
        height, width = camera.shape
        across = left + (np.arange(width) + 0.5) * (right - left) / width
        up = (np.arange(height) + 0.5) * top / height
        depth = np.full(camera.shape, np.inf)
        self.box = np.full(camera.shape, -1)
        face = np.zeros(camera.shape, int)
        reserved = np.zeros(camera.shape, bool)
        for index in sorted(range(len(boxes)), key=lambda index: index not in bared):
            x1, y1, z1, x2, y2, z2 = boxes[index]
            sides = camera.project(x1, y2, 0)[0], camera.project(x2, y1, 0)[0]
            ends = camera.project(x1, y1, z1)[1], camera.project(x2, y2, z2)[1]
            area = slice(*np.searchsorted(up, ends)), slice(*np.searchsorted(across, sides))
            u, v = across[None, area[1]], up[area[0], None]
            # The depths at which the rays cross each pair of the box's planes.
            near = (x1 - u * _COS) / _SIN, (y1 + u * _SIN) / _COS, (v - z2) / camera.tilt
            far = (x2 - u * _COS) / _SIN, (y2 + u * _SIN) / _COS, (v - z1) / camera.tilt
            entry = np.maximum(np.maximum(near[0], near[1]), near[2])
            hit = (entry < np.minimum(np.minimum(far[0], far[1]), far[2])) & (entry < depth[area])
            if index in bared:
                reserved[area] |= hit
            elif (reserved[area] & hit).any():
                continue
            depth[area][hit] = entry[hit]
            self.box[area][hit] = index
            face[area][hit] = np.where(entry == near[2], 2, entry == near[1])[hit]
        edge = (np.diff(self.box, axis=0, prepend=-1) != 0) | (np.diff(self.box, prepend=-1) != 0)
        self._light = (_LIGHT[face] * np.where(edge, _EDGE, 1)).astype(np.float32)

    def painted(self, colours: Any) -> Any:
        """Return the picture as RGBA bytes, bottom row first, given such a colour for each box."""
        pixels = np.vstack([colours, [255, 255, 255, 0]]).astype(np.uint8)[self.box]
        pixels[..., :3] = pixels[..., :3] * self._light[..., None]
        return pixels
