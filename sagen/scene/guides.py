"""Colour bars and legends, which say what a mark's colours mean."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox

from sagen.errors import SagenError
from sagen.internals.matplotlib import first_twin
from sagen.scene.formulas import formula
from sagen.scene.primitives import Axis, Image, Scale

if TYPE_CHECKING:
    from sagen.scene.plot import Plot

_BAR_GAP, _BAR_WIDTH = 12, 12
_TICKS_ROOM, _NAME_ROOM = 40, 20
_BAR_STEPS = 128
_LEGEND_ROOM = 34, 6.5  # pixels for an entry, and for each of its letters


def mappable(scale: Scale) -> ScalarMappable:
    """A colour scale as matplotlib's own `colorbar` takes it."""
    if scale.indexed or len(scale.colors) == 1:
        return ScalarMappable(Normalize(-0.5, len(scale.colors) - 0.5), ListedColormap(list(scale.colors)))
    colormap = LinearSegmentedColormap.from_list("", list(scale.colors))
    return ScalarMappable(Normalize(scale.low, scale.high), colormap)  # type: ignore[arg-type]


def add_colorbar(plot: Plot, number: int, label: str) -> None:
    """A narrow plot whose y scale is the colour scale itself, so that the two cannot disagree."""
    scene, parent = plot.scene, plot.ax
    if scene.scales[number].indexed:
        raise SagenError("A list of colours for whole numbers has no colour bar.", "Use `legend=[...]`.")
    place = sum(child.get_label() == "<bar>" for child in parent.child_axes)

    def beside(ax: Any, renderer: Any) -> Bbox:
        box, pixel = parent.bbox, parent.figure.dpi / 72
        left = box.x1 + (_BAR_GAP + _right_room(parent) + 80 * place) * pixel
        found = Bbox.from_bounds(left, box.y0, _BAR_WIDTH * pixel, box.height)
        return found.transformed(parent.figure.transSubfigure.inverted())

    bar = parent.inset_axes((1, 0, 0.03, 1), label="<bar>", frame_on=False, xticks=[], ylabel=label)
    bar.set_axes_locator(beside)
    bar.yaxis.tick_right()
    bar.yaxis.set_label_position("right")
    own = scene.plot_number(bar)
    scene.colorbars[own] = number
    low, high = (formula("limit", 1, end) for end in (0, 1))
    values = high + (low - high) * ((formula("arange", _BAR_STEPS) + 0.5) / _BAR_STEPS)
    corners = {"x": ("across", 0), "x2": ("across", 1), "y": ("up", 1), "y2": ("up", 0)}
    channels: dict[str, Any] = {name: formula(*corner) for name, corner in corners.items()}
    channels |= {"color": formula("scale", number, values), "columns": 1.0}
    scene.marks += [
        Image(channels=channels, color=scene.theme.text, limits="ignore", plot=own, when=plot.when),
        Axis("y", "", scene.theme.muted, None, right=True, plot=own, when=plot.when),
    ]


def _right_room(ax: Axes) -> float:
    """Pixels for the ticks and the name of a y axis on the right, such as a twin's."""
    twins = [other for other in ax.figure.axes if first_twin(other) is first_twin(ax)]
    axes = [twin.yaxis for twin in twins if twin.axison and twin.yaxis.get_ticks_position() == "right"]
    return max((_TICKS_ROOM + _NAME_ROOM * bool(axis.get_label_text()) for axis in axes), default=0)


def add_legend(plot: Plot, labels: Any, colors: Sequence[str], asked_for_texts: bool = False) -> None:
    if not labels and not asked_for_texts:
        return
    labels = [labels] if isinstance(labels, str) else labels
    if not isinstance(labels, Sequence) or not 0 < len(labels) <= len(colors):
        raise SagenError(
            f"`legend` takes a name for each colour, of which there are {len(colors)}.",
            "It may be True where `by` holds texts.",
        )
    entries = {str(label): color for label, color in zip(labels, colors, strict=False) if label}
    legend = plot.scene.legends.setdefault(plot.ax.get_figure(root=True), {})
    for name, color in entries.items():
        if legend.setdefault(name, color) != color:
            raise SagenError(f"The legend would give '{name}' two colours.", "Give each colour its own name.")
    plot.scene.series.update(entries)


def draw_legend(figure: Figure, entries: dict[str, str]) -> None:
    """Under the panel, in as many columns as fit."""
    widest = _LEGEND_ROOM[0] + _LEGEND_ROOM[1] * max(map(len, entries))
    columns = int(np.clip(figure.get_figwidth() * 72 // widest, 1, len(entries)))
    swatches = [Line2D([], [], color=c, marker="o", markersize=8, linestyle="") for c in entries.values()]
    place: Any = "outside lower center" if figure.get_constrained_layout() else "lower center"
    spacing: dict[str, Any] = {"handletextpad": 0.1, "columnspacing": 1, "borderpad": 0, "borderaxespad": 0.7}
    figure.legend(swatches, list(entries), loc=place, ncols=columns, **spacing)
