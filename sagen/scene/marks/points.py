"""Markers, which may point the way that they go and leave trails."""

from __future__ import annotations

from itertools import pairwise
from typing import Any

import numpy as np

from sagen.errors import SagenError
from sagen.scene.data import split
from sagen.scene.formulas import Formula, formula
from sagen.scene.marks.lines import counted, in_full, places
from sagen.scene.plot import Marks, Plot, mark
from sagen.scene.styles import choose, refuse

# Each has about the area of the circle.
_CORNERS = {
    "circle": (),
    "ring": (),
    "square": ((-0.45, -0.45), (0.45, -0.45), (0.45, 0.45), (-0.45, 0.45)),
    "diamond": ((0, -0.6), (0.6, 0), (0, 0.6), (-0.6, 0)),
    "triangle": ((-0.58, -0.4), (0.58, -0.4), (0, 0.6)),
}
_DART = ((-0.6, -0.45), (0.9, 0), (-0.6, 0.45))  # a triangle with an angle, whose front must be plain to see
_LONGEST_TRAIL = 200


@mark
def points(
    plot: Plot, /, x: Any, y: Any, *, z: Any = None, count: Any = None, shape: str = "circle",
    angle: Any = None, radius: Any = None, trail: int = 0, **options: Any,
) -> Marks:  # fmt: skip
    """Markers `size` pixels across, or of a `radius` in the units of x, with the last `trail` frames behind.

    `angle` is in radians, from the direction of x towards that of y.
    """
    coordinates, corners = places(plot, x, y, z), choose(shape, _CORNERS, "shape")
    style = plot.style(options, size=8, width=1.75, key=None, tooltip=None)
    if shape != "ring":
        refuse(options, "width", "on a filled marker", 'It is the width of `shape="ring"`.')
    if radius is not None:
        refuse(options, "size", "with `radius`", "Give one of the two.")
    if not corners and not plot.is_3d:
        refuse({"angle": angle}, "angle", f"on a {shape}", 'Add `shape="triangle"`.')
    if trail:
        yield _trails(plot, coordinates, count, trail, style)
    coordinates = counted(plot, coordinates, count)
    if plot.is_3d and not (radius is None and angle is None):
        raise SagenError("In 3-D it takes neither `radius` nor `angle`.")
    x, y = coordinates[:2]
    if radius is not None:
        plot.check_length(radius := plot.value(radius, "radius"), "radius")
        style["size"] = abs(plot.x(x + radius) - plot.x(x)) * 2
    if angle is not None:
        plot.check_length(angle := plot.value(angle, "angle"), "angle")
        style["angle"] = on_screen(plot, x, y, angle)
        corners = _DART if shape == "triangle" else corners
    yield plot.shapes(**plot.at(*coordinates), **style, corners=corners, hollow=shape == "ring")


def on_screen(plot: Plot, x: Any, y: Any, angle: Any) -> Any:
    """A direction in data as one on the screen, where an axis may be stretched or inverted."""
    step = (abs(x) + abs(y)) * 1e-6 + 1e-9
    right, up = plot.x(x + step * np.cos(angle)) - plot.x(x), plot.y(y) - plot.y(y + step * np.sin(angle))
    return np.arctan2(up, right)


def _trails(plot: Plot, coordinates: list[Formula], count: Any, frames: int, style: dict[str, Any]) -> Any:
    """A segment for each point and each of its last steps, fading with age."""
    if type(frames) is not int or not 0 < frames <= _LONGEST_TRAIL:
        raise SagenError(f"`trail` takes a number of frames up to {_LONGEST_TRAIL}, not {frames!r:.40}.")
    if "key" in style and _changes_places(plot, style["key"]):
        raise SagenError(
            "A trail follows a place in the array, and `key` says that items change places.",
            "Keep each item in one place, with NaN while it is absent.",
        )
    items = in_full(plot, coordinates)[0].size
    index = formula("arange", items * frames)
    age = formula("floor", index / items)
    item = index - age * items
    heads, tails = ([_ago(plot, along, item, age + end, frames) for along in coordinates] for end in (0, 1))
    ends = plot.at(*heads) | plot.at(*tails, end="2")
    alpha = _of_items(style["alpha"], item) * 0.55 * (1 - age / frames)
    if count is not None:
        alpha = alpha * (item < plot.value(count, "count"))
    if not plot.is_3d:  # a step over half of the axes has wrapped round its edge
        alpha = alpha * (abs(ends["x2"] - ends["x"]) < (plot.across(0.5) - plot.across(0)))
        alpha = alpha * (abs(ends["y2"] - ends["y"]) < (plot.up(0) - plot.up(0.5)))
    color = _of_items(style["color"], item)
    return plot.segments(**ends, color=color, alpha=alpha, width=1.5, limits="ignore")


def _changes_places(plot: Plot, key: Formula) -> bool:
    """Frames of different lengths do not count, since no trail joins them."""
    return any(len(a) == len(b) and (abs(a - b) > 0).any() for a, b in pairwise(plot.data.each(key)))


def _ago(plot: Plot, along: Formula, item: Formula, age: Formula, frames: int) -> Formula:
    if not plot.data.changes(along):
        return _of_items(along, item)  # type: ignore[no-any-return]
    if along.op != "read":
        raise SagenError("A trail needs each coordinate as one value's name.")
    name = split(along.args[0])[0]
    plot.data.recent[name] = max(frames, plot.data.recent.get(name, 0))
    return formula("recent", along.args[0], frames)[age * along.size + item * (along.size > 1)]


def _of_items(channel: Any, item: Formula) -> Any:
    if not isinstance(channel, Formula):
        return channel
    if channel.op == "scale":
        return formula("scale", channel.args[0], _of_items(channel.args[1], item))
    return channel[item * (channel.size > 1)]
