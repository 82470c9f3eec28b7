"""A grid of coloured cells, with a text in each on request."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from matplotlib.colors import to_hex
from msgspec.structs import replace

from sagen.backdrop.backgrounds import text_color_on
from sagen.errors import SagenError
from sagen.scene import templates
from sagen.scene.formulas import Formula, Source, formula
from sagen.scene.plot import Marks, Plot, mark
from sagen.scene.primitives import Slot
from sagen.scene.styles import colored, refuse

Extent = tuple[float, float, float, float]  # left, right, bottom, top
_MOST_TEXTS = 5000
_TEXT_SIZE = 14


class Grid(NamedTuple):
    extent: Extent  # at the last frame
    limits: dict[str, tuple[Source, Source]]  # that follow its shape, unless the author sets others


def read_grid(plot: Plot, values: Any) -> tuple[Formula, Any, Any]:
    """A 2-D value, and how many rows and columns it has."""
    grid = plot.value(values, "values")
    if len(shape := plot.shape(grid)) != 2:
        name = f"'{values}'" if isinstance(values, str) else "this"
        raise SagenError(f"It needs a 2-D array, and {name} has the shape {shape}.")
    plot.items, columns = shape[0] * shape[1], formula("columns", grid.args[0])
    return grid, grid.size / columns, columns


def place_grid(plot: Plot, rows: Formula, columns: Formula, extent: Any) -> tuple[Any, Any, Any, Any]:
    """A grid's edges. By default the cell [r, c] runs from c to c + 1 in x, and from r down to r + 1 in y."""
    if extent is not None:
        if np.shape(extent) != (4,):
            raise SagenError(f"`extent` takes (left, right, bottom, top), not {extent!r:.40}.")
        edges: Any = tuple(map(float, extent))
        plot.scene.grids.setdefault(plot.number, Grid(edges, {}))
        return edges  # type: ignore[no-any-return]
    height, width = float(plot.last(rows)[0]), float(plot.last(columns)[0])
    if plot.number not in plot.scene.grids:
        plot.ax.set(**_open_limits(plot, x=(0, width), y=(height, 0)), aspect="equal")
        plot.ax.set_axis_off()
        zoom = formula("maximum", columns / width, rows / height)
        limits: Any = {"x": (0.0, zoom * width), "y": (zoom * height, 0.0)}
        plot.scene.grids[plot.number] = Grid((0, width, height, 0), limits)
    return 0, columns, rows, 0


def _open_limits(plot: Plot, **limits: tuple[float, float]) -> dict[str, Any]:
    """Those of a grid's limits that the author has not set already."""
    ax, gridded = plot.ax, [plot.scene.plots[number] for number in plot.scene.grids]
    return {
        f"{along}lim": ends
        for along, ends in limits.items()
        if getattr(ax, f"get_autoscale{along}_on")()
        or any(getattr(ax, f"get_shared_{along}_axes")().joined(ax, other) for other in gridded)
    }


@mark
def raster(
    plot: Plot, values: Any, *, colors: Any = ("background", "text"), low: float | None = None,
    high: float | None = None, extent: Extent | None = None, alpha: Any = 1, text: str = "",
    labels: templates.Names = None, colorbar: str | bool = False, legend: Any = None, tooltip: str = "",
) -> Marks:  # fmt: skip
    """A grid, row 0 on top, shaded from `low` to `high` through `colors` or a named colormap.

    `text` and `tooltip` are filled for each cell, from values of the grid's shape.
    """
    grid, rows, columns = read_grid(plot, values)
    left, right, bottom, top = place_grid(plot, rows, columns, extent)
    if not (text or tooltip):
        refuse({"labels": labels}, "labels", "without `text` or `tooltip`")
    style = plot.style({"alpha": alpha})
    style["tooltip"] = plot.template(tooltip, labels, each=True) if tooltip else ()
    style["color"] = color = colored(plot, None, colors, grid, low, high, colorbar, legend, cells=True)
    yield plot.image(**plot.at(left, top), **plot.at(right, bottom, end="2"), columns=columns, **style)
    if not text:
        return
    if plot.items > _MOST_TEXTS:
        raise SagenError(f"`text` suits at most {_MOST_TEXTS:,} cells.", "Use `tooltip` for more.")
    template, cell = plot.template(text, labels, each=True), formula("arange", grid.size)
    row = formula("floor", cell / columns)
    x, y = (cell - row * columns + 0.5) / columns, (row + 0.5) / rows
    width, height = plot.x(right) - plot.x(left), plot.y(bottom) - plot.y(top)
    room = np.minimum(
        abs(width) / columns / (0.52 * _longest(plot, template) + 0.4), abs(height) / rows / 1.4
    )
    x, y = plot.x(left) + x * width, plot.y(top) + y * height
    yield plot.text(
        x=_between(x, plot.across(0), plot.across(1)),
        y=_between(y, plot.up(1), plot.up(0)),
        template=template,
        size=np.minimum(room, _TEXT_SIZE),
        color=_legible(plot, int(color.args[0]), grid),
    )


def _between(pixels: Formula, low: Formula, high: Formula) -> Formula:
    """Texts are not clipped, so those of cells beyond the limits must be left out."""
    return ((pixels - low) * (high - pixels) > 0).where(pixels)


def _longest(plot: Plot, template: Any) -> int:
    """How many letters a cell's text may have."""
    found = {part.source: plot.data.survey(part.source) for part in template if isinstance(part, Slot)}
    ends = ({source: survey[end] for source, survey in found.items()} for end in (0, 1))
    words = [len(label) for part in template if isinstance(part, Slot) for label in part.labels]
    return max(*(len(templates.fill(template, values.get)) for values in ends), *words)


def _legible(plot: Plot, number: int, grid: Formula) -> Formula:
    """The colour channel for texts on the cells: the same scale, through colours that read on them."""
    scene, scale = plot.scene, plot.scene.scales[number]
    # Many stops, so that hardly any text falls on the grey between a light one and a dark one.
    nearest = np.rint(np.linspace(0, len(scale.colors) - 1, 256)).astype(int)
    readable = [to_hex(text_color_on(color, scene.theme)) for color in scale.colors]
    own = scene.add_scale(
        replace(scale, colors=tuple(readable[i] for i in nearest)), number in scene.free_scales
    )
    return formula("scale", own, grid)
