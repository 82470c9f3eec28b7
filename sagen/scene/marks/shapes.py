"""Circles and rectangles whose sizes are in the units of the axes."""

from __future__ import annotations

from typing import Any

from sagen.errors import SagenError
from sagen.scene.formulas import Formula, formula
from sagen.scene.plot import Marks, Plot, mark
from sagen.scene.styles import refuse

RECTANGLE = ((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5))


@mark
def circles(plot: Plot, /, x: Any, y: Any, radius: Any, *, fill: bool = True, **options: Any) -> Marks:
    """Circles around each (x, y). They are round where the axes' aspect is equal."""
    x, y, radius = plot.values(x=x, y=y, radius=radius)
    yield _boxed(plot, x, y, radius, radius, fill, options)


@mark
def rectangles(
    plot: Plot, /, x: Any, y: Any, w: Any, h: Any, *, angle: Any = None, fill: bool = True, **options: Any
) -> Marks:
    """Rectangles `w` by `h` around each (x, y), turned by `angle` radians from x towards y."""
    x, y, w, h = plot.values(x=x, y=y, w=w, h=h)
    if angle is not None:
        plot.check_length(angle := plot.value(angle, "angle"), "angle")
        plot.scene.once_sized.append(lambda: _check_equal_aspect(plot))
        angle = angle * _handedness()
    yield _boxed(plot, x, y, w / 2, h / 2, fill, options, corners=RECTANGLE, angle=angle)


def _check_equal_aspect(plot: Plot) -> None:
    """On other axes a turned rectangle is skewed, which a shape cannot be."""
    if plot.ax.get_aspect() != 1:
        raise SagenError(
            "scene.rectangles: `angle` needs axes of equal aspect.", 'Add `ax.set_aspect("equal")`.'
        )


def _handedness() -> Formula:
    """1 where y lies anticlockwise of x; -1 where one axis is inverted, as a raster's is."""
    across, up = (formula("limit", along, 1) - formula("limit", along, 0) for along in (0, 1))
    return (across * up < 0).where(-1, 1)


def _boxed(
    plot: Plot, x: Formula, y: Formula, across: Formula, up: Formula, fill: bool, options: Any, **shape: Any
) -> Any:
    if not isinstance(fill, bool):
        raise SagenError("`fill` takes True, or False for an outline.", "Give the colour as `color`.")
    if fill:
        refuse(options, "width", "on a filled shape", "Add `fill=False` for an outline.")
    style = plot.style(options, width=2, key=None, tooltip=None)
    corners = plot.at(x - across, y - up) | plot.at(x + across, y + up, end="2")
    return plot.shapes(**corners, **style, **shape, hollow=not fill)
