"""Contour lines of a field that changes."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from sagen.errors import SagenError
from sagen.scene.formulas import Formula, formula
from sagen.scene.marks.lines import check_uniform
from sagen.scene.marks.raster import Extent, place_grid, read_grid
from sagen.scene.plot import Marks, Plot, mark
from sagen.scene.scales import is_color
from sagen.scene.styles import refuse

_MOST_LEVELS = 60


@mark
def contours(
    plot: Plot, /, values: Any, *, levels: Any = 8, extent: Extent | None = None, **options: Any
) -> Marks:
    """Lines along which a grid has each of `levels`: a list, or about that many round values.

    The grid lies as a raster's does, each value at its cell's centre. A colormap colours the lines by level.
    """
    grid, rows, columns = read_grid(plot, values)
    left, right, bottom, top = place_grid(plot, rows, columns, extent)
    heights = _levels(plot, grid, levels)
    crossings = [formula("contour", grid.args[0], height) for height in heights]
    ends = formula("join", formula("arange", 0), *crossings)
    start = formula("arange", ends.size / 4) * 4
    x, x2 = (left + (ends[start + at] + 0.5) / columns * (right - left) for at in (0, 2))
    y, y2 = (top + (ends[start + at] + 0.5) / rows * (bottom - top) for at in (1, 3))
    plot.items = 0  # how many lines there are varies
    refuse(options, "by", "on contours", "A colormap or a list as `color` colours them by level.")
    if heights and not is_color(options.get("color", "muted")):
        options = _by_level(plot, heights, crossings, options)
    style = plot.style(options, color="muted", width=1.25)
    check_uniform(plot, {name: style[name] for name in ("alpha", "width")}, "A set of contours")
    yield plot.segments(**plot.at(x, y), **plot.at(x2, y2, end="2"), **style, limits="ignore", glides=False)
    if extent is not None:  # unseen, but the axes' limits take it in
        yield plot.shapes(**plot.at(left, top), **plot.at(right, bottom, end="2"), alpha=0)


def _by_level(
    plot: Plot, heights: list[float], crossings: list[Formula], options: dict[str, Any]
) -> dict[str, Any]:
    """Options that give each level its own colour from a list of as many, or else a colour by its height."""
    color, is_scaled = options["color"], options.keys() & {"low", "high", "colorbar"}
    if isinstance(color, list | tuple) and len(color) == len(heights) and not is_scaled:
        heights = list(range(len(heights)))
    each = (plot.value(height).repeat(line.size / 4) for height, line in zip(heights, crossings, strict=True))
    limits = {"low": min(heights), "high": max(heights) + (len(heights) == 1)}
    return limits | options | {"by": formula("join", *each)}


def _levels(plot: Plot, grid: Any, levels: Any) -> list[float]:
    if isinstance(levels, int) and 0 < levels <= _MOST_LEVELS:
        found = plot.data.survey(grid)
        if found.empty:
            return []
        round_values = MaxNLocator(levels + 1, steps=[1, 2, 2.5, 5, 10]).tick_values(found.low, found.high)
        return [float(value) for value in round_values if found.low < value < found.high]
    if np.ndim(levels) != 1 or len(levels) > _MOST_LEVELS:
        raise SagenError(f"`levels` takes a number or a list, of at most {_MOST_LEVELS}.")
    return [float(level) for level in levels]
