"""Primitives as calls to a renderer, for one moment. The player's `painter.js` makes the same calls."""

from __future__ import annotations

import math
import re
from itertools import groupby
from typing import Any

import numpy as np

from sagen.render.painting.renderers import VectorRenderer
from sagen.render.painting.resolve import Items, Resolver, color_code
from sagen.scene import primitives
from sagen.scene.data import Data
from sagen.scene.formulas import Formula, Source
from sagen.scene.primitives import LABEL_GAP, LINE_HEIGHT, TICK_GAP, Font, Layout, Mark, Primitive, Template
from sagen.scene.templates import fill, is_missing
from sagen.scene.ticks import ticks

_FAR = 1e5  # pixels, where a bar or an area ends that reaches zero on a log scale
_SLABS = 48  # of depth; marks in 3-D take turns in each
_SMALLEST_TEXT = 6
_BACKING_ALPHA = 217


def paint(layout: Layout, data: Data, position: float, renderer: VectorRenderer) -> None:
    painters = [_Painter(Resolver(layout, plot, data, position), renderer) for plot in layout.plots]
    with np.errstate(all="ignore"):
        shown = [
            mark
            for mark in layout.marks
            if not isinstance(mark, primitives.Input) and painters[mark.plot].at.shows(mark.when)
        ]
        for (plot, in_depth), group in groupby(shown, lambda mark: (mark.plot, _has_depth(mark))):
            if in_depth:
                painters[plot].paint_by_depth(list(group))
            else:
                for mark in group:
                    painters[plot].paint(mark)


def _has_depth(mark: Mark) -> bool:
    solid = isinstance(mark, primitives.Segments | primitives.Shapes)
    return solid and isinstance(mark.channels.get("z"), Formula)  # type: ignore[attr-defined]


def spread(wanted: list[float], gap: float, top: float, bottom: float) -> list[float]:
    """Ascending positions moved at least `gap` apart: the mean of pushing them down and pushing them up."""
    down, up, last = list(wanted), list(wanted), len(wanted) - 1
    for i in range(1, last + 1):
        down[i] = max(down[i], down[i - 1] + gap)
        up[last - i] = min(up[last - i], up[last - i + 1] - gap)
    return [
        min(max((down[i] + up[i]) / 2, top + i * gap), bottom - (last - i) * gap) for i in range(last + 1)
    ]


def _dash_phases(segments: Items, period: float) -> Any:
    """How far into the dashes' pattern each segment starts. It carries on from one that ends there."""
    x, y, x2, y2 = (segments[name] for name in ("x", "y", "x2", "y2"))
    steps = np.nan_to_num(np.hypot(x2 - x, y2 - y) % period)
    before, carries_on = np.cumsum(steps) - steps, np.zeros(len(x), bool)
    carries_on[1:] = (x[1:] == x2[:-1]) & (y[1:] == y2[:-1])
    return (before - np.maximum.accumulate(np.where(carries_on, 0, before))) % period


def _with_alpha(color: str, alpha: int) -> int:
    return color_code(color) & 0xFFFFFF | alpha << 24


class _Painter:
    """Paints the marks of one plot; each primitive has the method of its name."""

    def __init__(self, at: Resolver, renderer: VectorRenderer) -> None:
        self.at, self.renderer = at, renderer
        self.left, self.top, self.width, self.height = at.plot.box

    def paint(self, mark: Mark, items: Items | None = None) -> None:
        method = getattr(self, str(mark.__struct_config__.tag))
        method(mark, items or self.resolve(mark)) if isinstance(mark, Primitive) else method(mark)

    def resolve(self, mark: Primitive) -> Items:
        joined, is_image = (
            isinstance(mark, primitives.Path | primitives.Area),
            isinstance(mark, primitives.Image),
        )
        items = self.at.items(mark.channels, mark.glides, joined)
        count = None if is_image else 1 if joined else len(items["x"])
        items["color"] = self.at.colors(mark.channels, mark.color, count)
        items = self.at.projected(items) if "z" in items else items
        if isinstance(mark, primitives.Segments) and mark.dash:
            items["phase"] = _dash_phases(items, sum(mark.dash))
        return items

    def paint_by_depth(self, marks: list[Primitive]) -> None:
        layers = []
        for mark in marks:
            items = self.resolve(mark)
            order = np.argsort(items["depth"], kind="stable")[: np.count_nonzero(~np.isnan(items["depth"]))]
            slabs = np.floor((items["depth"][order] + 1) * _SLABS / 2).clip(0, _SLABS - 1) * (len(marks) > 1)
            layers.append((mark, items, order, slabs))
        for slab in range(_SLABS):
            for mark, items, order, slabs in layers:
                if len(chosen := order[slabs == slab]):
                    self.paint(mark, {name: values[chosen] for name, values in items.items()})

    def clip(self, margin: float) -> None:
        self.renderer.clip(
            (self.left - margin, self.top - margin, self.width + 2 * margin, self.height + 2 * margin)
        )

    def path(self, mark: primitives.Path, items: Items) -> None:
        width, color = self.at.number(mark.channels.get("width", 2.0)), int(items["color"][0])
        if width >= 0:
            self.clip(width)
            inside = _with_alpha(mark.fill, color >> 24) if mark.fill else 0
            self.renderer.line(items["x"], items["y"], color, width, mark.dash, inside)

    def area(self, mark: primitives.Area, items: Items) -> None:
        x, y, base = items["x"], items["y"].clip(-_FAR, _FAR), items["y2"].clip(-_FAR, _FAR)
        whole = np.concatenate([[False], np.isfinite(x + y + base), [False]])
        self.clip(0)
        for start, stop in np.flatnonzero(np.diff(whole)).reshape(-1, 2):
            part, color = slice(start, stop), int(items["color"][0])
            xs, ys = np.append(x[part], x[part][::-1]), np.append(y[part], base[part][::-1])
            self.renderer.line(xs, ys, color, 0, (), color)

    def segments(self, mark: primitives.Segments, items: Items) -> None:
        width = items.get("width", np.full(len(items["x"]), 2.0))
        self.clip(np.fmax.reduce(width, initial=0) / 2)
        ends = items["x"], items["y"], items["x2"], items["y2"]
        self.renderer.segments(*ends, width, items["color"], mark.dash, items.get("phase"))

    def shapes(self, mark: primitives.Shapes, items: Items) -> None:
        x, y, zeros = items["x"], items["y"], np.zeros(len(items["x"]))
        outline = items.get("width", zeros + 2) if mark.hollow else zeros
        if "x2" in items:
            x2, y2 = items["x2"].clip(-_FAR, _FAR), items["y2"].clip(-_FAR, _FAR)
            x, y, width, height = (x + x2) / 2, (y + y2) / 2, np.abs(x2 - x), np.abs(y2 - y)
            self.clip(np.fmax.reduce(outline, initial=0))
        else:
            width = height = items.get("size", zeros + 8)
            self.clip(min(np.fmax.reduce(width, initial=0) / 2 + 1, 16))
        angle = items.get("angle", zeros)
        self.renderer.shapes(mark.corners, x, y, width, height, angle, outline, items["color"])

    def image(self, mark: primitives.Image, items: Items) -> None:
        columns, colors = self.at.number(mark.channels["columns"]), items["color"]
        if columns > 0 and len(colors) and len(colors) % columns == 0:
            x, y, x2, y2 = (float(items[name][0]) for name in ("x", "y", "x2", "y2"))
            self.clip(0)
            self.renderer.image(colors, int(columns), (x, y, x2 - x, y2 - y))

    def text(self, mark: primitives.Text, items: Items) -> None:
        for item, (x, y, color) in enumerate(
            zip(items["x"], items["y"], items["color"].tolist(), strict=True)
        ):
            font = mark.font
            if "size" in items:
                font = Font(float(np.floor(items["size"][item] * 2) / 2), font.bold, font.mono)
            if color >> 24 and font.size >= (_SMALLEST_TEXT if "size" in items else 0):
                words = self.words(mark.template, item, mark.always)
                self.write(
                    words, x + mark.offset[0], y + mark.offset[1], mark.anchor, font, color, mark.backing
                )

    def words(self, template: Template, item: int = 0, always: bool = False) -> str:
        def get(source: Source) -> Any:
            if isinstance(source, str) and isinstance(text := self.at.data.get(source, self.at.frame), str):
                return text
            values = self.at(source)
            return values[0] if len(values) == 1 else values[item] if item < len(values) else np.nan

        return "" if not always and is_missing(template, get) else fill(template, get)

    def labels(self, mark: primitives.Labels) -> None:
        ends = []
        for label in mark.labels:
            items = self.at.items({"x": Formula("x", (label.x,)), "y": Formula("y", (label.y,))})
            words = self.words(label.template) if self.at.shows(label.when) else ""
            if words and len(items["x"]) and math.isfinite(items["x"][0] + items["y"][0]):
                ends.append((float(items["y"][0]), float(items["x"][0]), words, label.color))
        ends.sort(key=lambda end: end[0])
        gap = mark.font.size * LINE_HEIGHT
        heights = spread([end[0] for end in ends], gap, self.top, self.top + self.height - gap / 2)
        for y, (_, x, words, color) in zip(heights, ends, strict=True):
            x = min(x, self.left + self.width) + LABEL_GAP
            self.write(words, x, y, (0, 0.5), mark.font, color_code(color), mark.backing)

    def axis(self, mark: primitives.Axis) -> None:
        number, flat = getattr(self.at.plot, mark.along), mark.along == "x"
        most, log = self.width / 70 if flat else self.height / 32, self.at.layout.scales[number].log
        found = ticks(*self.at.limits(number), log, most, mark.format)
        widest = max((self.renderer.measure(words, mark.font) for _, words in found), default=0)
        crowded = flat and (len(found) - 1) * (widest + LABEL_GAP) > self.width
        right, color = self.left + self.width, color_code(mark.color)
        for value, words in found[:: 1 + crowded]:
            at = self.at.number(Formula(mark.along, (float(value),)))
            if flat:
                self.write(words, at, self.top + self.height + TICK_GAP / 2, (0.5, 0), mark.font, color)
                continue
            x = right + TICK_GAP if mark.right else self.left - TICK_GAP
            self.write(words, x, at, (not mark.right, 0.5), mark.font, color)
            if mark.grid:
                self.renderer.line(
                    np.array([self.left, right]), np.array([at, at]), color_code(mark.grid), 1, (), 0
                )

    def write(
        self, words: str, x: float, y: float, anchor: tuple[float, float], font: Font, color: int,
        backing: str | None = None,
    ) -> None:  # fmt: skip
        if not (words and abs(x) + abs(y) < _FAR):
            return
        self.renderer.clip(None)
        lines, height, maths = words.split("\n"), font.size * LINE_HEIGHT, self.at.layout.maths
        for row, line in enumerate(lines):
            pieces = self.pieces(line)
            widths = [
                maths[p].width * font.size / 100 if p in maths else self.renderer.measure(p, font)
                for p in pieces
            ]
            left, top = x - anchor[0] * sum(widths), y + (row - anchor[1] * len(lines)) * height
            if backing and line:
                xs, ys = np.array([-2, sum(widths) + 2]).repeat(2), np.array([1, height - 1, height - 1, 1])
                shade = _with_alpha(backing, _BACKING_ALPHA)
                self.renderer.line(left + xs, top + ys, shade, 0, (), shade)
            baseline = top + height / 2 + font.size / 3
            for piece, width in zip(pieces, widths, strict=True):
                if piece in maths:
                    self.renderer.maths(maths[piece], left, baseline, font.size, color)
                else:
                    self.renderer.text(
                        piece, left, baseline, font, color, anchor[0] if len(pieces) == 1 else 0
                    )
                left += width

    def pieces(self, line: str) -> list[str]:
        """A line cut around its typeset maths."""
        if "$" not in line:
            return [line] if line else []
        known = self.at.layout.maths
        cut = re.split(f"({'|'.join(map(re.escape, known))})", line) if known else [line]
        return [piece if piece in known else piece.replace("\\$", "$") for piece in cut if piece]
