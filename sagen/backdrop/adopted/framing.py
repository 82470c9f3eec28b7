"""Which part of the plane a picture shows: the author's figure, and whatever sticks out of it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from numpy.typing import NDArray

from sagen.backdrop.adopted.recorder import Extent, union
from sagen.backdrop.adopted.redraw import Canvas
from sagen.common.built import Size
from sagen.internals import matplotlib as mpl_internals

Pixels = NDArray[np.uint8]
_MARGIN = 0.1  # inches beyond what sticks out, as `savefig(bbox_inches="tight")` leaves
_SLACK = 1  # pixels by which a thing may cross the edge unheeded
_STEP = 16  # pixels by which a view grows, so that it need not grow at every frame


class View(NamedTuple):
    """Whole pixels from the lower left corner of the author's figure."""

    left: int
    bottom: int
    right: int
    top: int

    @property
    def size(self) -> Size:
        return self.right - self.left, self.top - self.bottom


class Camera:
    """Draws a figure as large as fits in `room`. What it shows when this is made sets the scale."""

    def __init__(self, figure: Figure, room: Size, animated: bool) -> None:
        self.figure, self._animated = figure, animated
        self.background = _make_opaque(figure)
        self._current: tuple[View, Canvas] | None = None
        self.view = self._zoom(Bbox.from_bounds(0, 0, *figure.get_size_inches()), room)
        if (needed := self._shoot(self.view)) != self.view:
            self.view = self._zoom(Bbox(np.reshape(needed, (2, 2)) / figure.dpi), room)
            self._shoot(self.view)

    def latest(self) -> tuple[View, Pixels]:
        assert self._current
        return self._current[0], self._current[1].pixels

    def shoot(self) -> tuple[View, Pixels]:
        """Draw the figure as it is now. If it has outgrown the first view, this frame's view is larger."""
        needed = self._shoot(self.latest()[0])
        view = View(
            *(first + _rounded_away(new - first) for first, new in zip(self.view, needed, strict=True))
        )
        if view != self.latest()[0]:
            self._shoot(view)
        return self.latest()

    def _zoom(self, inches: Bbox, room: Size) -> View:
        dpi = min(room[0] / inches.width, room[1] / inches.height)
        self.figure.set_dpi(dpi)
        self._current = None
        left, bottom = round(inches.x0 * dpi), round(inches.y0 * dpi)
        width, height = (max(1, int(side * dpi + 1e-8)) for side in inches.size)
        return View(left, bottom, left + width, bottom + height)

    def _shoot(self, view: View) -> View:
        """Draw one view, and return the view that would hold everything."""
        if not self._current or self._current[0] != view:
            self._current = view, Canvas(self.figure, view.size, self.background)
        canvas = self._current[1]
        if (engine := self.figure.get_layout_engine()) and self.figure.axes:
            engine.execute(self.figure)
        with mpl_internals.without_layout(self.figure), _moved(self.figure, -view.left, -view.bottom):
            canvas.draw()
        corner = np.array([view.left, view.bottom] * 2)
        extents = [
            tuple(corner + reach) for artist, reach in canvas.reaches if self._counts(artist, corner + reach)
        ]
        return self._holding(union([tuple(self.view), *extents]))

    def _counts(self, artist: Any, extent: Any) -> bool:
        """A label that follows moving data may leave the figure. Anything else is fetched from nearby."""
        follows_data = self._animated and artist.axes and artist.get_transform() is artist.axes.transData
        size = np.array(self.figure.bbox.size)
        nearby = 0 if follows_data else size
        return bool((extent[2:] > -nearby).all() and (extent[:2] < size + nearby).all())

    def _holding(self, extent: Extent) -> View:
        margin = _MARGIN * self.figure.dpi
        outwards, limits = (-1, -1, 1, 1), (*self.figure.bbox.size, *self.figure.bbox.size)
        edges = []
        for edge, reach, sign, limit in zip(self.view, extent, outwards, limits, strict=True):
            excess = sign * (reach - edge)
            edges.append(edge + sign * math.ceil(min(excess, limit) + margin) if excess > _SLACK else edge)
        return View(*edges)


def _rounded_away(pixels: int) -> int:
    return int(math.copysign(math.ceil(abs(pixels) / _STEP) * _STEP, pixels))


def _make_opaque(figure: Figure) -> tuple[int, ...]:
    """Put the figure on white, as matplotlib does for a video, and return the colour that results."""
    color = matplotlib.rcParams["savefig.facecolor"]
    *rgb, alpha = to_rgba(figure.get_facecolor() if color == "auto" else color)
    alpha *= figure.patch.get_visible()
    opaque = [alpha * channel + 1 - alpha for channel in rgb]
    figure.patch.set(facecolor=opaque, alpha=None)
    return (*(int(255 * channel + 0.5) for channel in opaque), 255)


@contextmanager
def _moved(figure: Figure, right: int, up: int) -> Iterator[None]:
    if not (right or up):
        yield
        return
    corners = figure.bbox_inches.get_points().copy()
    figure.bbox_inches.set_points(corners + np.array([right, up]) / figure.dpi)
    try:
        yield
    finally:
        figure.bbox_inches.set_points(corners)
