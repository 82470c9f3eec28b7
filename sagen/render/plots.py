"""From a scene whose axes are in place to the plain `Layout` that the painters are given."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from sagen.backdrop.autoscale import AXES, channels_on
from sagen.errors import SagenError
from sagen.scene.formulas import Formula
from sagen.scene.maths import typeset
from sagen.scene.primitives import Hover, Labels, Layout, Mark, PlotBox, Primitive, Scale, Slot, Text, View
from sagen.scene.scene import Scene
from sagen.scene.space import round_limits

Growing = dict[tuple[int, str], list[int]]  # for an axis that grows, the plots whose marks it holds


def describe(scene: Scene, size: tuple[float, float], growing: Growing, live: bool) -> Layout:
    scales = [_own_scale(scene, number, live) for number in range(len(scene.scales))]
    plots = []
    for plot, ax in enumerate(scene.plots):
        if ax.name == "3d":
            own, box = (
                _cube_scales(scene, plot, live),
                ax.get_position(original=True).transformed(ax.figure.transSubfigure),
            )
        else:
            own, box = [_axis_scale(scene, plot, along, growing) for along in AXES], ax.bbox
        numbers = [len(scales) + index for index in range(len(own))]
        scales += own
        place = (box.x0, size[1] - box.y1, box.width, box.height)
        found = PlotBox(tuple(round(float(side), 2) for side in place), *numbers)  # type: ignore[arg-type]
        if ax.name == "3d":
            turn = scene.turns.get(ax, 0) / max(scene.data.last, 1)
            found = replace(found, view=View(float(ax.azim), float(ax.elev), turn))  # type: ignore[attr-defined]
        equal = ax.get_aspect() != "auto" and (ax.name == "3d" or (plot, "x") in growing)
        plots.append(replace(found, y=scene.colorbars.get(plot, found.y), equal=equal))
    marks = [*scene.marks, *_gathered(scene)]
    vocabularies = {
        source: words for source in scene.data.sources if (words := scene.data.vocabulary(source))
    }
    return Layout(size, plots, scales, marks, typeset(written_texts(marks), scene.data.words()), vocabularies)


def _gathered(scene: Scene) -> Iterator[Mark]:
    for plot, labels in scene.end_label_groups.items():
        yield Labels(tuple(labels), scene.theme.background, plot=plot)
    for plot in sorted({mark.plot for mark in scene.marks if isinstance(mark, Primitive) and mark.tooltip}):
        yield Hover(plot=plot)


def written_texts(marks: list[Mark]) -> Iterator[str]:
    for mark in marks:
        templates = [label.template for label in mark.labels] if isinstance(mark, Labels) else []
        for template in [mark.template] if isinstance(mark, Text) else templates:
            for part in template:
                yield from part.labels if isinstance(part, Slot) else [part]


def _own_scale(scene: Scene, number: int, live: bool) -> Scale:
    """A scale of colours or sizes. One that has matplotlib's colour bar must stay as that shows it."""
    scale, mappable = scene.scales[number], scene.mappables.get(number)
    if mappable and not scale.indexed and len(scale.colors) > 1:
        low, high = mappable.get_clim()
        if mappable.colorbar or (low, high) != (scale.low, scale.high):
            return replace(scale, low=float(low), high=float(high))
    if not (live and number in scene.free_scales):
        return scale
    follows = [
        (index, name)
        for index, mark in enumerate(scene.marks)
        if isinstance(mark, Primitive) and mark.plot not in scene.colorbars
        for name, channel in mark.channels.items()
        if isinstance(channel, Formula) and channel.op == "scale" and channel.args[0] == number
    ]
    return replace(scale, follows=tuple(follows))


def _axis_scale(scene: Scene, plot: int, along: str, growing: Growing) -> Scale:
    ax = scene.plots[plot]
    axis = getattr(ax, f"{along}axis")
    if axis.get_scale() not in ("linear", "log"):
        raise SagenError(f"Marks cannot use a {axis.get_scale()} scale.", "Use a linear or a log scale.")
    limits: Any = scene.limits.get((plot, along)) or tuple(map(float, getattr(ax, f"get_{along}lim")()))
    grid, pin = scene.grids.get(plot), scene.pins.get(axis)
    if (
        grid
        and grid.limits
        and (*ax.get_xlim(), *ax.get_ylim()) == grid.extent
        and (plot, along) not in scene.limits
    ):
        limits = grid.limits[along]
    scale = Scale(*limits, log=axis.get_scale() == "log", pinned=pin.end if pin else None)  # type: ignore[misc]
    return _following(scene, scale, growing.get((plot, along), []), along)


def _following(scene: Scene, scale: Scale, plots: list[int], along: str) -> Scale:
    channels = [channel for plot in plots for channel in channels_on(scene, plot, along)]
    if not plots:
        return scale
    always = [scene.data.survey(source).narrowest for _, _, mark, source in channels if not mark.when]
    span = abs(float(scale.high) - float(scale.low))  # type: ignore[arg-type]
    narrowest = 0 if scale.log else min(1, max(always, default=0) / span)
    return replace(scale, follows=tuple(channel[:2] for channel in channels), narrowest=narrowest)


def _cube_scales(scene: Scene, plot: int, live: bool) -> list[Scale]:
    ax = scene.plots[plot]
    free = {along: getattr(ax, f"get_autoscale{along}_on")() for along in "xyz"}
    limits = {
        along: round_limits([scene.data.survey(source) for *_, source in channels_on(scene, plot, along)])
        if free[along]
        else tuple(map(float, getattr(ax, f"get_{along}lim")()))
        for along in "xyz"
    }
    if any(getattr(ax, f"get_{along}scale")() != "linear" for along in "xyz"):
        raise SagenError("Marks in 3-D need linear scales.", "Yield the logarithm as a value.")
    widest = max(abs(high - low) for low, high in limits.values())
    scales = []
    for along, (low, high) in limits.items():
        more = (widest - (high - low)) / 2 if free[along] and ax.get_aspect() != "auto" else 0
        is_reversed = free[along] and getattr(ax, f"{along}axis").get_inverted()
        scale = Scale(high + more, low - more) if is_reversed else Scale(low - more, high + more)
        scales.append(_following(scene, scale, [plot] * (live and free[along]), along))
    return scales
