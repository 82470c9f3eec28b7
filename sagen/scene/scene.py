"""What `draw` is given: matplotlib axes for what never changes, and marks for all that does."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle
from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure

from sagen.common.built import Control
from sagen.common.theme import SERIES, Palette
from sagen.errors import SagenError
from sagen.internals.matplotlib import Pin, first_twin
from sagen.scene.data import Data
from sagen.scene.formulas import Source
from sagen.scene.marks.area import area
from sagen.scene.marks.arrows import arrows
from sagen.scene.marks.bars import bars, histogram
from sagen.scene.marks.code import code
from sagen.scene.marks.contours import contours
from sagen.scene.marks.inputs import handle, pointer, tooltip
from sagen.scene.marks.lines import path, rule, segments
from sagen.scene.marks.points import points
from sagen.scene.marks.raster import Grid, raster
from sagen.scene.marks.shapes import circles, rectangles
from sagen.scene.marks.text import end_label, end_labels, labels, table, text
from sagen.scene.marks.trace import axis, trace
from sagen.scene.panels import MAX_PANELS, Panel
from sagen.scene.primitives import Label, Mark, Scale


class Scene:
    """Wherever a mark takes data, give a value's name ("x", "tours[2]", "xy[:,0]"), a number or an array.

    `when` shows a mark only while a value is not zero or, as `("map", 1)`, while it equals a number.
    """

    def __init__(self, data: Data, theme: Palette, narrow: bool, controls: Sequence[Control] = ()) -> None:
        self.theme = theme
        self.narrow = narrow  # whether this drawing is for a phone
        self.data, self.controls = data, controls
        self.panels: list[Panel] = []
        self.plots: list[Axes] = []  # the axes that have marks
        self.marks: list[Mark] = []
        self.end_label_groups: defaultdict[int, list[Label]] = defaultdict(list)  # by plot
        self.series: dict[str, str] = {}  # the colour of each thing that has a label
        self.legends: dict[Any, dict[str, str]] = {}  # the same, for each panel that asked for a legend
        # Colour and size scales, by number.
        self.scales: list[Scale] = []
        self.free_scales: set[int] = set()  # those with a limit that was left to the run
        self.mappables: dict[int, ScalarMappable] = {}
        self.colorbars: dict[int, int] = {}  # the scale that a plot shows
        # What is known of axes, by plot and "x" or "y".
        self.limits: dict[tuple[int, str], tuple[Source, Source]] = {}
        self.pins: dict[Axis, Pin] = {}
        self.grids: dict[int, Grid] = {}
        self.windows: dict[Axes, int] = {}  # the frames for which a rolling trace has set the limits
        self.turns: dict[Axes, float] = {}
        self.once_sized: list[Callable[[], None]] = []  # drawing that depends on a panel's final size
        self._colors: defaultdict[Axes, Iterator[str]] = defaultdict(lambda: cycle(SERIES))

    def panel(self, figure: Figure | None = None, **size: Any) -> Figure:
        """Add a matplotlib figure. Its size is `width` and `height`, and `phone_width` and `phone_height`."""
        if len(self.panels) == MAX_PANELS:
            raise SagenError(f"A figure has at most {MAX_PANELS} panels.", "Split it into several figures.")
        self.panels.append(Panel(figure or Figure(layout="constrained"), **size))
        return self.panels[-1].figure

    def axes(self, projection: str | None = None, *, turn: float = 0, **size: Any) -> Axes:
        """Add a panel with one axes. A "3d" one turns by `turn` degrees in the course of the recording."""
        if turn and projection != "3d":
            raise SagenError("Only 3-D axes turn.", 'Add `projection="3d"`.')
        ax = self.panel(**size).add_subplot(projection=projection)
        self.turns[ax] = float(turn)
        return ax

    def stack(self, *heights: float, **size: Any) -> list[Axes]:
        """Add a panel of axes above one another, with these relative heights and one x axis."""
        grid = self.panel(**size).subplots(len(heights), sharex=True, height_ratios=heights, squeeze=False)
        return list(grid[:, 0])

    # The marks, each from its file in marks/.
    path = path
    segments = segments
    rule = rule
    points = points
    arrows = arrows
    circles = circles
    rectangles = rectangles
    bars = bars
    histogram = histogram
    area = area
    trace = trace
    axis = axis
    raster = raster
    contours = contours
    text = text
    labels = labels
    end_label = end_label
    end_labels = end_labels
    table = table
    code = code
    tooltip = tooltip
    pointer = pointer
    handle = handle

    def plot_number(self, ax: Axes) -> int:
        """The number by which marks know an axes."""
        if not isinstance(ax, Axes) or ax.name not in ("rectilinear", "3d"):
            raise SagenError("Its first argument is a flat or a 3-D axes.", "Make one with `scene.axes()`.")
        if ax not in self.plots:
            self.plots.append(ax)
        return self.plots.index(ax)

    def add_scale(self, scale: Scale, free: bool = False) -> int:
        self.scales.append(scale)
        if free:
            self.free_scales.add(len(self.scales) - 1)
        return len(self.scales) - 1

    def next_color(self, ax: Axes) -> str:
        """The series' colours in turn, shared by an axes and its twin."""
        return next(self._colors[first_twin(ax)])
