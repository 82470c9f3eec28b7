"""Marks that answer the reader: handles for controls, regions that take clicks, and tooltips."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from sagen.errors import SagenError, nearest
from sagen.scene.formulas import Formula, formula
from sagen.scene.marks.raster import Extent, place_grid, read_grid
from sagen.scene.plot import Marks, Plot, mark
from sagen.scene.primitives import Handle, Pointer, Slot, Tooltip
from sagen.scene.scales import color_of
from sagen.scene.styles import refuse

_KNOB = 13  # pixels across
_MOST_RULED = 64  # cells along a side, past which lines between them would hide the picture


@mark
def handle(
    plot: Plot,
    name: str,
    *,
    x: str | float | None = None,
    y: str | float | None = None,
    color: str = "accent",
    size: float | None = None,
    extent: Extent | None = None,
) -> Marks:
    """Where the reader works a `sagen.point`, `sagen.points` or `sagen.cells` argument.

    A slider's knob slides sideways at the height `y`, or up and down at `x`.
    """
    kinds = {c.name: c.kind for c in plot.scene.controls if c.kind in ("point", "points", "cells", "slider")}
    if not isinstance(name, str) or name not in kinds:
        raise SagenError(
            f"{name!r:.40} is not an argument whose default is sagen.point, points, cells or slider.",
            nearest(str(name), kinds),
        )
    if (x is not None) + (y is not None) != (kinds[name] == "slider"):
        raise SagenError(
            "The handle of a slider takes one of `x` and `y`, and other handles take neither.",
            "With `y`, a number or a value's name, a slider's knob slides sideways at that height.",
        )
    if kinds[name] == "cells":
        refuse({"size": size}, "size", "on cells")
        yield from _cells(plot, name, color_of(color), extent)
        return
    refuse({"extent": extent}, "extent", "on a knob", "It places the grid of `sagen.cells`.")
    size = _KNOB if size is None else size
    if kinds[name] == "slider":
        place = _coordinate(plot, name if x is None else x), _coordinate(plot, name if y is None else y)
        yield from _knobs(plot, plot.value(place[0]), plot.value(place[1]), color_of(color), size)
        yield Handle(name, "slider", place=place, plot=plot.number, when=plot.when)
    else:
        pairs = plot.value(name)
        rows = formula("arange", pairs.size / 2) * 2
        yield from _knobs(plot, pairs[rows], pairs[rows + 1], color_of(color), size)
        yield Handle(name, kinds[name], plot=plot.number, when=plot.when)


def _coordinate(plot: Plot, given: str | float) -> str | float:
    return plot.data.scalar(given) if isinstance(given, str) else float(given)


def _knobs(plot: Plot, x: Formula, y: Formula, color: str, size: float) -> Marks:
    """A halo, which says that it can be taken hold of; a rim, which sets it off from anything; a knob."""
    for across, shade, alpha in ((size * 2.2, color, 0.22), (size + 4, "background", 1), (size, color, 1)):
        yield plot.shapes(
            **plot.at(x, y), size=across, color=shade, alpha=alpha, limits="widen", glides=False
        )


def _cells(plot: Plot, name: str, color: str, extent: Extent | None) -> Marks:
    """Lines between the cells of the axes' raster. Without one, the cells themselves too."""
    scene = plot.scene
    if plot.number not in scene.grids:
        scene.raster(plot.ax, name, colors=["surface", color], extent=extent)
    grid, rows, columns = read_grid(plot, name)
    left, right, bottom, top = edges = extent or scene.grids[plot.number].extent
    place_grid(plot, rows, columns, edges)
    if max(plot.shape(grid)) <= _MOST_RULED:
        x = left + formula("arange", columns + 1) / columns * (right - left)
        y = top + formula("arange", rows + 1) / rows * (bottom - top)
        for ends in (((x, top), (x, bottom)), ((left, y), (right, y))):
            yield plot.segments(
                **plot.at(*ends[0]), **plot.at(*ends[1], end="2"), color="faint", alpha=0.45, width=1
            )
    yield Handle(name, "cells", edges, plot=plot.number, when=plot.when)


@mark
def tooltip(
    plot: Plot, lines: Sequence[str], *, x: str = "frame", colors: Sequence[str] | None = None
) -> Marks:
    """In the browser, show these texts for the frame at which `x` was nearest the pointer."""
    templates = [plot.template(line) for line in ([lines] if isinstance(lines, str) else lines)]
    plot.data.traced |= {str(part.source) for parts in templates for part in parts if isinstance(part, Slot)}
    if colors and len(colors) != len(templates):
        raise SagenError(f"`colors` takes one for each of the {len(templates)} texts.")
    tinted = zip(templates, map(color_of, colors or ["text"] * len(templates)), strict=True)
    yield Tooltip(plot.data.scalar(x, traced=True), tuple(tinted), plot=plot.number, when=plot.when)


@mark
def pointer(plot: Plot, kernel: Callable[..., Any] | str) -> Marks:
    """Send clicks or drags on this axes to a kernel that is among the simulation's actions."""
    yield Pointer(kernel if isinstance(kernel, str) else kernel.__name__, plot=plot.number, when=plot.when)
