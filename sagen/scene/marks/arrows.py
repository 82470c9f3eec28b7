"""Arrows: single vectors, or a field of them on a grid."""

from __future__ import annotations

from typing import Any

import numpy as np

from sagen.scene.formulas import Formula, formula
from sagen.scene.plot import Marks, Plot, mark

_HEAD = ((0, 0), (-1, 0.38), (-1, -0.38))  # with its tip on the point


def _spacing(along: Formula, columns: int) -> Formula:
    """A grid's step in one coordinate, which may change along its rows or down its columns."""
    return formula("maximum", abs(along[1] - along[0]), abs(along[columns] - along[0]))


@mark
def arrows(plot: Plot, /, x: Any, y: Any, u: Any, v: Any, *, scale: Any = None, **options: Any) -> Marks:
    """An arrow from each (x, y), `scale` times (u, v) long, with a head of `size` pixels.

    If u is a grid, x and y may be those of its columns and rows, and the longest arrow just fits a cell.
    """
    x, y, u = plot.value(x, "x"), plot.value(y, "y"), plot.value(u, "u")
    grid = plot.shape(u)
    if len(grid) == 2 and (plot.shape(y), plot.shape(x)) == (grid[:1], grid[1:]):
        x, y = x + 0 * y.repeat(x.size), y.repeat(x.size)
    x, y, u, v = plot.values(x=x, y=y, u=u, v=v)
    if scale is None and len(grid) == 2 and min(grid) > 1:
        cells = np.hypot(u / _spacing(x, grid[1]), v / _spacing(y, grid[1]))
        scale = 0.95 / np.maximum(cells.max(), max(plot.data.survey(cells).high, 1e-300))
    scale = plot.value(1 if scale is None else scale, "scale")
    plot.check_length(scale, "scale")
    style = plot.style(options, width=1.5, size=9, key=None, tooltip=None)

    tail, tip = plot.at(x, y), plot.at(x + u * scale, y + v * scale)
    right, down = tip["x"] - tail["x"], tip["y"] - tail["y"]
    length = np.hypot(right, down)
    head = np.minimum(style.pop("size"), length * 0.5)  # or a short arrow would be all head
    shaft = 1 - 0.9 * head / length  # it ends inside the head, so that the tip stays sharp
    yield plot.segments(**tail, x2=tail["x"] + right * shaft, y2=tail["y"] + down * shaft, **style)
    yield plot.shapes(**tip, corners=_HEAD, size=head, angle=np.arctan2(-down, right), **style)
