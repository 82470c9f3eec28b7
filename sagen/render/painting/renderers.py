"""Renderers draw in CSS pixels from the top left: one on any matplotlib backend, and a faster one for films.

The player's `renderer.js` takes the same calls. A colour is RGBA in one number, red in the lowest byte.
"""

from __future__ import annotations

import math
from functools import cache
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, IdentityTransform

from sagen.render.painting import rasteriser
from sagen.render.painting.glyphs import Glyphs, properties
from sagen.render.painting.rasteriser import Words
from sagen.scene.formulas import Numbers
from sagen.scene.maths import outline_path
from sagen.scene.primitives import Box, Font, Outline

Dash = tuple[float, ...]
Corners = tuple[tuple[float, float], ...]
_FAR = 1e7  # pixels; Agg overflows on points much further from the picture


@cache
def _unit_shape(corners: Corners) -> Path:
    return Path([*corners, (0, 0)], closed=True) if corners else Path.circle(radius=0.5)


def _rgba(color: int) -> tuple[float, float, float, float]:
    return (color & 255) / 255, (color >> 8 & 255) / 255, (color >> 16 & 255) / 255, (color >> 24) / 255


def _nearer(x: Numbers, y: Numbers) -> Numbers:
    """Points as two rows, with those that are very far away brought nearer in about the same direction."""
    points = np.array([x, y])
    sizes = np.abs(points)
    if sizes.max(initial=0) < _FAR:
        return points
    return np.where(sizes > _FAR / 1000, points / np.maximum(sizes.max(axis=0) / _FAR, 1), points)


def _runs(*styles: Any) -> list[slice]:
    """The stretches over which all of some arrays stay the same."""
    changed = np.any([style[1:] != style[:-1] for style in styles], axis=0)
    edges = [0, *(np.flatnonzero(changed) + 1), len(styles[0])]
    return [slice(start, stop) for start, stop in zip(edges, edges[1:], strict=False) if start < stop]  # noqa: RUF007


class VectorRenderer:
    def __init__(self, backend: Any, height: float, scale: float) -> None:
        self.backend, self.height, self.scale = backend, height, scale
        self.transform = Affine2D().scale(scale, -scale).translate(0, height).frozen()
        self.glyphs = Glyphs(scale)
        self._clip: Box | None = None
        self._contexts: dict[Any, GraphicsContextBase] = {}

    def clip(self, box: Box | None) -> None:
        self._clip = box

    def _context(
        self, color: int, width: float = 0, dash: Dash = (), phase: float = 0
    ) -> GraphicsContextBase:
        key = color, width, dash, phase, self._clip
        if key not in self._contexts:
            if len(self._contexts) > 1000:
                self._contexts.clear()
            context = self._contexts[key] = self.backend.new_gc()
            context.set_foreground(_rgba(color)[:3])
            context.set_alpha(_rgba(color)[3])
            context.set_linewidth(width)
            context.set_joinstyle("round")
            context.set_capstyle("butt" if dash else "round")
            context.set_dashes(phase, dash or None)
            context.set_snap(False)
            if self._clip:
                context.set_clip_rectangle(self._device(self._clip))
        return self._contexts[key]

    def _device(self, box: Box) -> Bbox:
        left, top, width, height = (value * self.scale for value in box)
        return Bbox.from_bounds(left, self.height - top - height, width, height)

    def line(
        self, x: Numbers, y: Numbers, color: int, width: float, dash: Dash, fill: int, phase: float = 0
    ) -> None:
        """A point that is not finite leaves a gap. A `fill` of zero is none."""
        if len(x) > 1:
            path = Path(_nearer(x, y).T)
            path.should_simplify = len(x) > 1000 and not fill
            face = _rgba(fill) if fill else None
            self.backend.draw_path(self._context(color, width, dash, phase), path, self.transform, face)

    def segments(
        self, x: Numbers, y: Numbers, x2: Numbers, y2: Numbers, width: Numbers, colors: Words, dash: Dash,
        phases: Numbers | None = None,
    ) -> None:  # fmt: skip
        xs, ys = (np.column_stack([start, end, start * np.nan]) for start, end in ((x, x2), (y, y2)))
        phases = np.zeros(len(x)) if phases is None else phases
        apart = np.cumsum(colors >> 24 < 255)  # see-through ones darken each other
        for run in _runs(width, colors, phases, apart):
            if (color := int(colors[run.start])) >> 24 and width[run.start] > 0:
                wide, phase = float(width[run.start]), float(phases[run.start])
                self.line(xs[run].ravel(), ys[run].ravel(), color, wide, dash, 0, phase)

    def shapes(
        self, corners: Corners, x: Numbers, y: Numbers, width: Numbers, height: Numbers, angle: Numbers,
        outline: Numbers, colors: Words,
    ) -> None:  # fmt: skip
        shown = (np.abs(x) + np.abs(y) + width + height + 0 * (angle + outline) < _FAR) & (colors >> 24 > 0)
        x, y, *styles = (values[shown] for values in (x, y, width, height, angle, outline, colors))
        for run in _runs(*styles):
            across, up, turn, edge, color = (style[run.start].item() for style in styles)
            size = Affine2D().scale(across * self.scale, up * self.scale).rotate(turn)
            places = Path(np.array([x[run], y[run]]).T)
            context, face = self._context(color, edge), None if edge else _rgba(color)
            self.backend.draw_markers(context, _unit_shape(corners), size, places, self.transform, face)

    def image(self, colors: Words, columns: int, box: Box) -> None:
        """A grid of cells with sharp edges."""
        where = self._device(box)
        cells = colors.reshape(-1, columns).copy().view(np.uint8).reshape(-1, columns, 4)
        # Viewers blur a small image when they enlarge it.
        repeat = max(1, 1024 // max(cells.shape[:2]))
        cells = cells.repeat(repeat, axis=0).repeat(repeat, axis=1)
        stretch = Affine2D().scale(where.width, -where.height).translate(0, where.height)
        self.backend.draw_image(self._context(0xFF000000), where.x0, where.y0, cells, stretch)

    def measure(self, words: str, font: Font) -> float:
        return self.glyphs.measure(words, font)

    def text(self, words: str, left: float, baseline: float, font: Font, color: int, anchor: float) -> None:
        """`anchor` is the part of the text that must stay put if a viewer's font has other widths."""
        x, y = self.transform.transform((left + anchor * self.measure(words, font), baseline))
        style = properties(font)
        align = {0: "left", 1: "right"}.get(anchor, "center")  # type: ignore[call-overload]
        # SVG drops the spaces at a text's ends, as beside maths, unless they cannot break.
        words = words.replace(" ", "\u00a0") if words != words.strip() else words
        label = Text(x, y, words, ha=align, fontproperties=style, transform=IdentityTransform())
        x -= anchor * self.measure(words, font) * self.scale
        y = self.height - y if self.backend.flipy() else y
        self.backend.draw_text(self._context(color), x, y, words, style, 0, mtext=label)

    def maths(self, outline: Outline, left: float, baseline: float, size: float, color: int) -> None:
        place = Affine2D().scale(size / 100).translate(left, baseline) + self.transform
        self.backend.draw_path(self._context(color), outline_path(outline), place, _rgba(color))


class PixelRenderer(VectorRenderer):
    """Leaves only fills and dashes to Agg, and writes the rest straight into its pixels."""

    def __init__(self, backend: RendererAgg, scale: float) -> None:
        super().__init__(backend, backend.height, scale)
        self.pixels = np.asarray(backend.buffer_rgba())
        self._words: Words = self.pixels.view(np.uint32).reshape(self.pixels.shape[:2])
        self._covers = np.zeros(self._words.shape, np.uint8)

    def line(
        self, x: Numbers, y: Numbers, color: int, width: float, dash: Dash, fill: int, phase: float = 0
    ) -> None:
        if fill or dash:
            return super().line(x, y, color, width, dash, fill, phase)
        points = _nearer(x * self.scale, y * self.scale)
        rasteriser.line(
            self._words, self._covers, self._bounds(), points[0], points[1], float(width * self.scale), color
        )

    def _bounds(self) -> rasteriser.Clip:
        rows, columns = self._words.shape
        left, top, width, height = (
            (v * self.scale for v in self._clip) if self._clip else (0, 0, columns, rows)
        )
        x0, x1 = (min(max(round(x), 0), columns) for x in (left, left + width))
        y0, y1 = (min(max(round(y), 0), rows) for y in (top, top + height))
        return x0, y0, x1, y1

    def segments(
        self, x: Numbers, y: Numbers, x2: Numbers, y2: Numbers, width: Numbers, colors: Words, dash: Dash,
        phases: Numbers | None = None,
    ) -> None:  # fmt: skip
        if dash:
            return super().segments(x, y, x2, y2, width, colors, dash, phases)
        lengths = (values * self.scale for values in (x, y, x2, y2, width))
        rasteriser.segments(self._words, self._covers, self._bounds(), *lengths, colors.copy())  # type: ignore[call-arg, arg-type]

    def shapes(
        self, corners: Corners, x: Numbers, y: Numbers, width: Numbers, height: Numbers, angle: Numbers,
        outline: Numbers, colors: Words,
    ) -> None:  # fmt: skip
        round_and_full = not corners and width is height and not outline.any()
        x, y, width, height, outline = (values * self.scale for values in (x, y, width, height, outline))
        target, colors = (self._words, self._bounds()), colors.copy()  # a copy is always of one type to Numba
        if round_and_full:
            rasteriser.discs(*target, x, y, width, colors)
        else:
            polygon = np.array(corners, dtype=float).reshape(-1, 2)
            rasteriser.shapes(*target, polygon, x, y, width, height, angle.copy(), outline, colors)

    def image(self, colors: Words, columns: int, box: Box) -> None:
        if math.isfinite(sum(box)):
            x, y, width, height = (value * self.scale for value in box)
            rasteriser.cells(self._words, self._bounds(), colors.reshape(-1, columns), x, y, width, height)

    def text(self, words: str, left: float, baseline: float, font: Font, color: int, anchor: float) -> None:
        self.glyphs.write(self._words, words, left, baseline, font, color)
