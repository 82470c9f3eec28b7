"""Paths through points, segments between them, and rules across an axes."""

from __future__ import annotations

from typing import Any

import numpy as np

from sagen.errors import SagenError
from sagen.scene.formulas import Formula, formula
from sagen.scene.plot import Marks, Plot, mark
from sagen.scene.scales import color_of
from sagen.scene.styles import refuse


def places(plot: Plot, x: Any, y: Any, z: Any = None) -> list[Formula]:
    return plot.values(x=x, y=y, **({} if z is None else {"z": z}))


def in_full(plot: Plot, coordinates: list[Formula]) -> list[Formula]:
    """Coordinates with an item for every point, though one number stood for all."""
    longest = max(coordinates, key=lambda along: (len(plot.last(along)), len(plot.shape(along))))
    shape = plot.shape(longest)
    is_one = [len(plot.last(along)) == 1 and plot.shape(along) != shape for along in coordinates]
    return [c.repeat(longest.size) if one else c for c, one in zip(coordinates, is_one, strict=True)]


def first(plot: Plot, values: Formula, count: Any) -> Formula:
    return values if count is None else values[: formula("maximum", plot.value(count, "count"), 0)]


def counted(plot: Plot, coordinates: list[Formula], count: Any) -> list[Formula]:
    """The first `count` points. The others are never drawn, so readers are not sent them."""
    if count is None:
        return coordinates
    most = plot.data.survey(plot.value(count, "count")).high
    for along in coordinates:
        if along.op == "read" and isinstance(along.args[0], str):
            plot.data.counts.setdefault(along.args[0], []).append(most)
    return [first(plot, along, count) for along in in_full(plot, coordinates)]


def stroke(plot: Plot, coordinates: list[Formula], style: dict[str, Any], fill: str | None = None) -> Marks:
    """One path; or a segment for each step, where steps differ in style or are sorted by depth."""
    looks = (channel for name, channel in style.items() if name != "key")
    if not plot.is_3d and not any(_is_array(plot, channel) for channel in looks):
        yield plot.path(**plot.at(*coordinates), **style, fill=fill)
        return
    if fill:
        yield plot.path(**plot.at(*coordinates), color=fill, alpha=style["alpha"], width=0, fill=fill)
    starts, ends = (
        [along[part] for along in in_full(plot, coordinates)] for part in (slice(-1), slice(1, None))
    )
    yield plot.segments(**plot.at(*starts), **plot.at(*ends, end="2"), **style)


def _length(plot: Plot, channel: Any) -> int:
    if not isinstance(channel, Formula):
        return 1
    return len(plot.last(channel.args[1] if channel.op == "scale" else channel))


def _is_array(plot: Plot, channel: Any) -> bool:
    return _length(plot, channel) > 1


def check_uniform(plot: Plot, style: dict[str, Any], what: str) -> None:
    """Stop at a colour or an amount for each item, where only one can be shown."""
    for name, channel in style.items():
        if _is_array(plot, channel):
            raise SagenError(f"{what} has one `{name}`, not one for each item.")


@mark
def path(
    plot: Plot, /, x: Any, y: Any, *, z: Any = None, order: Any = None, count: Any = None,
    closed: bool = False, fill: Any = None, **options: Any,
) -> Marks:  # fmt: skip
    """A line through the first `count` points, or those that `order` picks. NaN leaves a gap.

    `fill` is a colour, or True for a tint of the line's.
    """
    coordinates = places(plot, x, y, z)
    if order is not None:
        _check_numbers(plot, order := plot.value(order, "order"), "order", count)
    elif not closed and not _has_colors(options, plot.items):
        plot.items -= 1  # a style may have a value for each point, or for each step
    style = plot.style(options, width=1.25 if plot.is_3d else 2, dash="solid")
    if order is not None:
        visits = first(plot, order, count)
        coordinates = [along[visits] for along in in_full(plot, coordinates)]
        style = {name: _reordered(plot, channel, visits) for name, channel in style.items()}
    else:
        coordinates = counted(plot, coordinates, count)
    if closed:
        coordinates = [along.join(along[:1]) for along in in_full(plot, coordinates)]
    if fill and plot.is_3d:
        raise SagenError("A path in 3-D has no `fill`.")
    if fill:
        check_uniform(plot, {"alpha": style["alpha"]}, "A filled path")
    if fill is True:
        tint = style["color"] if isinstance(style["color"], str) else color_of("muted")
        yield plot.path(**plot.at(*coordinates), color=tint, fill=tint, alpha=style["alpha"] * 0.25, width=0)
    yield from stroke(plot, coordinates, style, color_of(fill, "fill") if fill and fill is not True else None)


def _has_colors(options: dict[str, Any], count: int) -> bool:
    return isinstance(color := options.get("color"), list | np.ndarray) and len(color) == count


def _reordered(plot: Plot, channel: Any, visits: Formula) -> Any:
    if not _is_array(plot, channel):
        return channel
    return (
        formula("scale", channel.args[0], channel.args[1][visits])
        if channel.op == "scale"
        else channel[visits]
    )


@mark
def segments(
    plot: Plot, /, x: Any, y: Any, edges: Any = None, *, z: Any = None, x2: Any = None, y2: Any = None,
    z2: Any = None, **options: Any,
) -> Marks:  # fmt: skip
    """A line for each row of `edges`, between the two points that it numbers; or from (x, y) to (x2, y2)."""
    if (edges is None) == (x2 is None and y2 is None and z2 is None):
        raise SagenError("It takes either `edges` or the other ends, `x2` and `y2`.")
    if z is None:
        refuse({"z2": z2}, "z2", "without `z`")
    if edges is None:
        starts = {"x": x, "y": y} | ({} if z is None else {"z": z})
        others = {"x2": x2, "y2": y2, "z2": z2}
        ends = {f"{k}2": value if others[f"{k}2"] is None else others[f"{k}2"] for k, value in starts.items()}
        found = plot.values(**starts, **ends)
        tails, heads = found[: len(starts)], found[len(starts) :]
    else:
        nodes, pairs = in_full(plot, places(plot, x, y, z)), plot.value(edges, "edges")
        _check_edges(plot, pairs)
        rows = formula("arange", pairs.size / 2) * 2
        tails, heads = ([along[pairs[rows + end]] for along in nodes] for end in (0, 1))
        points, plot.items = plot.items, len(plot.last(rows))
    style = plot.style(options, width=1.5, dash="solid", key=None, tooltip=None)
    if edges is not None and points > max(plot.items, 1):
        _check_not_for_points(plot, style, points)
    yield plot.segments(**plot.at(*tails), **plot.at(*heads, end="2"), **style)


def _check_edges(plot: Plot, pairs: Formula) -> None:
    shape = plot.shape(pairs)
    if len(plot.last(pairs)) and shape[1:] != (2,):
        raise SagenError(f"`edges` takes a row of two points' numbers for each line, not the shape {shape}.")
    _check_numbers(plot, pairs, "edges")


def _check_numbers(plot: Plot, numbers: Formula, option: str, count: Any = None) -> None:
    if np.any((used := plot.last(first(plot, numbers, count))) >= plot.items):
        raise SagenError(f"`{option}` names point {np.nanmax(used):g}, of {plot.items} that count from 0.")


def _check_not_for_points(plot: Plot, style: dict[str, Any], points: int) -> None:
    """Values to spare are usually harmless, but these would be the points' own, given to the wrong lines."""
    for name, channel in style.items():
        if _length(plot, channel) == points:
            raise SagenError(
                f"The {name} has a value for each of the {points} points.",
                f"Give one for each of the {plot.items} edges.",
            )


@mark
def rule(plot: Plot, /, *, x: Any = None, y: Any = None, **options: Any) -> Marks:
    """A line right across the axes, at `x` or at `y`."""
    if (x is None) == (y is None):
        raise SagenError("It takes either `x` or `y`.")
    if plot.is_3d:
        raise SagenError("A rule is flat.", "On 3-D axes use `scene.segments`.")
    if x is None:
        at = plot.y(*plot.values(y=y))
        ends = {"x": plot.across(0), "x2": plot.across(1), "y": at, "y2": at}
    else:
        at = plot.x(*plot.values(x=x))
        ends = {"y": plot.up(1), "y2": plot.up(0), "x": at, "x2": at}
    yield plot.segments(**ends, **plot.style(options, color="muted", width=1, dash="solid"), limits="widen")
