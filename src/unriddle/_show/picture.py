"""A figure that shows itself in a notebook, and may move. Importing this imports Matplotlib."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from unriddle._base import feedback
from unriddle._base.errors import InputError
from unriddle._base.saving import saving

_LAST_FRAME_MS = 2_500


class Motion(NamedTuple):
    """An animation, one frame of which is the still picture."""

    artists: Sequence[Artist]  # all that change or lie over those that do, from the back
    show: Callable[[int], object]  # sets them to a frame
    frames: int
    frame_ms: int
    still: int = -1


class Picture(Figure):
    """Saved as a GIF, it plays its `motion`."""

    motion: Motion | None = None

    def savefig(self, fname: Any, **options: Any) -> None:
        """As Matplotlib's, but a named file is replaced whole or not at all."""
        if not isinstance(fname, str | os.PathLike):
            self._write(fname, options)
            return
        path = os.fsdecode(fname)
        options["format"] = options.get("format") or os.path.splitext(path)[1][1:]
        if not options["format"]:
            options["format"] = self.canvas.get_default_filetype()
            path = f"{path.rstrip('.')}.{options['format']}"
        with saving(path, inputs=(), binary=True) as file:
            self._write(file, options)

    def _write(self, file: Any, options: dict[str, Any]) -> None:
        if (options.get("format") or "").lower() != "gif":
            super().savefig(file, **options)
            return
        if self.motion is None:
            raise InputError("nothing moves in this picture; save it as .png or .svg")
        count, frame_ms = self.motion.frames, self.motion.frame_ms
        with self._filming(self.motion) as shoot:
            # With one palette and no dithering, a frame stores only what has changed.
            palette = _palette([shoot(frame) for frame in sorted({0, count // 2, count - 1})])
            frames = []
            for frame in range(count):
                feedback.progress("drawing", frame, count, "frames")
                frames.append(shoot(frame).quantize(palette=palette, dither=Image.Dither.NONE))
                frames[-1].info["duration"] = frame_ms if frame < count - 1 else _LAST_FRAME_MS
        frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], loop=0)

    @contextmanager
    def _filming(self, motion: Motion) -> Iterator[Callable[[int], Image.Image]]:
        """Draw the parts that stand still once, and give a function that adds a frame's others."""
        usual = self.canvas
        canvas: Any = FigureCanvasAgg(self)

        def shoot(frame: int) -> Image.Image:
            motion.show(frame)
            canvas.restore_region(background)
            for artist in motion.artists:
                self.draw_artist(artist)
            pixels = canvas.buffer_rgba()
            return Image.frombytes("RGBA", pixels.shape[1::-1], bytes(pixels)).convert("RGB")

        try:
            for artist in motion.artists:
                artist.set_animated(True)
            canvas.draw()
            background = canvas.copy_from_bbox(self.bbox)
            yield shoot
        finally:
            motion.show(motion.still % motion.frames)
            for artist in motion.artists:
                artist.set_animated(False)
            self.set_canvas(usual)

    def _repr_png_(self) -> bytes:
        """Let a notebook display this without pyplot."""
        buffer = BytesIO()
        self.savefig(buffer, format="png")
        return buffer.getvalue()


def _palette(samples: Sequence[Image.Image]) -> Image.Image:
    width, height = samples[0].size
    sheet = Image.new("RGB", (width, height * len(samples)))
    for place, sample in enumerate(samples):
        sheet.paste(sample, (0, height * place))
    palette = sheet.quantize(128, Image.Quantize.MAXCOVERAGE)
    # Pillow matches colours coarsely, and would give the white page a near-white.
    palette.putpalette([255 if level > 245 else level for level in palette.getpalette() or ()])
    return palette
