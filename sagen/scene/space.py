"""3-D axes with marks on them. The reader turns these, so their frame is made of marks too."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from sagen.errors import SagenError
from sagen.internals.matplotlib import shows_3d_axes
from sagen.scene.data import Survey
from sagen.scene.formulas import formula
from sagen.scene.plot import Plot
from sagen.scene.primitives import Font, Mark, Orbit, Slot

_GRID_LINES = 5
_BOXES = (1, 1, 1), (1, 1, 0.75)  # a cube, and matplotlib's default
_DASHES = {"-": "solid", "--": "dashed", ":": "dotted", "-.": "dashdot"}
_SHAPES = {"s": "square", "D": "diamond", "d": "diamond", "^": "triangle"}
# For each axis: the edge of the unit cube that carries it, and the way out from there to its labels.
_EDGES = {
    "x": ((0, -0.5, -0.5), (0, -1, 0)),
    "y": ((0.5, 0, -0.5), (1, 0, 0)),
    "z": ((-0.5, -0.5, 0), (-1.5, 0, 0)),
}


def adopt_lines(plot: Plot) -> None:
    """matplotlib's lines become paths. Nothing else that it draws could turn with the marks."""
    ax: Any = plot.ax
    if ax.collections or ax.patches or ax.images:
        raise SagenError(
            "A 3-D axes has both marks and a matplotlib surface or scatter, which could not turn with them.",
            "Use `scene.points` and `scene.segments`, which take constant arrays too.",
        )
    for line in list(ax.lines):
        x, y, z = line.get_data_3d()
        style = {"z": z, "color": line.get_color(), "alpha": line.get_alpha() or 1}
        if line.get_linestyle() != "None":
            plot.scene.path(ax, x, y, width=line.get_linewidth(), dash=_DASHES[line.get_linestyle()], **style)
        if line.get_marker() not in ("None", ""):
            shape = _SHAPES.get(line.get_marker(), "circle")
            plot.scene.points(ax, x, y, size=line.get_markersize(), shape=shape, **style)
        line.remove()
    for text in list(ax.texts):
        if hasattr(text, "get_position_3d"):
            x, y, z = text.get_position_3d()
            plot.scene.labels(ax, x, y, [text.get_text()], z=z, color=text.get_color())
            text.remove()


def round_limits(found: list[Survey]) -> tuple[float, float]:
    low, high = min([f.low for f in found], default=np.inf), max([f.high for f in found], default=-np.inf)
    values = MaxNLocator(10, steps=[1, 2, 5, 10]).tick_values(*((low, high) if low <= high else (0, 1)))
    return float(values[0]), float(values[-1])


def frame(plot: Plot) -> Iterator[Mark]:
    """A floor, and three edges with their names and limits. Places are in a cube one unit across."""
    _check_view(plot.ax)
    yield Orbit(plot=plot.number)
    if not shows_3d_axes(plot.ax):
        return
    lines, ends = np.linspace(-0.5, 0.5, _GRID_LINES), np.full(_GRID_LINES, 0.5)
    floor = {"x": [lines, -ends], "y": [-ends, lines], "x2": [lines, ends], "y2": [ends, lines]}
    places = {name: plot.value(np.concatenate(parts)) for name, parts in floor.items()}
    yield plot.segments(**places, z=-0.5, z2=-0.5, color="grid", width=1)
    for index, (along, (middle, out)) in enumerate(_EDGES.items()):
        step = np.eye(3)[index] / 2
        yield plot.segments(**_at(middle - step), **_at(middle + step, "2"), color="faint", width=1)
        name = getattr(plot.ax, f"get_{along}label")() or along
        yield plot.text(**_at(middle + 0.1 * np.array(out)), template=(name,), color="muted")
        for end, side in enumerate((-1, 1)):
            limit = (Slot(formula("limit", index, end)),)
            place = _at(middle + side * step + 0.09 * np.array(out))
            yield plot.text(**place, template=limit, color="muted", font=Font(12))


def _check_view(ax: Any) -> None:
    """Stop at settings of matplotlib's view that marks would not follow."""
    if ax.roll:
        raise SagenError("A 3-D axes with marks stays upright, so it has no `roll`.")
    sides = ax.get_box_aspect() / ax.get_box_aspect()[0]
    if ax.get_aspect() == "auto" and not any(np.allclose(sides, box) for box in _BOXES):
        raise SagenError(
            "A 3-D axes with marks is a cube, so it has no box aspect.",
            'For one scale along all three axes, use `ax.set_aspect("equal")`.',
        )


def _at(place: Any, end: str = "") -> dict[str, float]:
    return {along + end: float(value) for along, value in zip("xyz", place, strict=True)}
