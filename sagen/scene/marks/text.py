"""Texts: in a corner, beside each item, at the ends of lines, and in tables."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.colors import to_hex
from msgspec.structs import replace

from sagen.errors import SagenError
from sagen.scene.formulas import Formula, Source, formula
from sagen.scene.marks.lines import places
from sagen.scene.plot import Marks, Plot, mark
from sagen.scene.primitives import Font, Label, Slot, Template
from sagen.scene.scales import color_of
from sagen.scene.styles import choose, refuse
from sagen.scene.templates import Names

_ACROSS = {"left": 0.0, "center": 0.5, "right": 1.0}
# Each place as: the share of the axes' height, pixels down from there, and the part of the text there.
_PLACES: dict[str, tuple[float, float, float]] = {
    "above": (1, -4, 1.0),
    "top": (1, 4, 0.0),
    "middle": (0.5, 0, 0.5),
    "bottom": (0, -4, 1.0),
    "below": (0, 4, 0.0),
}


@mark
def text(
    plot: Plot, /, template: str, x: Any = None, y: Any = None, *, z: Any = None, at: str | None = None,
    offset: tuple[float, float] = (0, 0), labels: Names = None, bold: bool = False, mono: bool = False,
    backing: bool = False, **options: Any,
) -> Marks:  # fmt: skip
    """Text such as "T = {temperature:.3f}", at a place in the axes or beside the point (x, y).

    `at` is above, top, middle, bottom or below, then left, center or right. `labels` gives, for a
    value, the words that it is an index into. `offset` is in pixels, right and up.
    """
    point = None if x is None and y is None and z is None else places(plot, x, y, z)
    parts = plot.template(template, labels, each=plot.items != 1)
    at = at or ("above right" if point is None else "middle")
    yield _written(plot, parts, point, at, offset, Font(13, bold, mono), backing, options)


@mark
def labels(
    plot: Plot, /, x: Any, y: Any, text: str | Sequence[Any], *, z: Any = None, at: str = "above",
    offset: tuple[float, float] = (0, 0), labels: Names = None, bold: bool = False, mono: bool = False,
    backing: bool = False, **options: Any,
) -> Marks:  # fmt: skip
    """A text beside each item: from a list, or such as "{mass:.1f}", filled from that item's values."""
    point = places(plot, x, y, z)
    if isinstance(text, str):
        is_name = "{" not in text and plot.data.has(text)
        parts = plot.template(f"{{{text}}}" if is_name else text, labels, each=True)
    else:
        refuse({"labels": labels}, "labels", "on a list of texts")
        plot.check_length(numbers := plot.value(np.arange(len(text))).args[0], "text")
        parts = (Slot(numbers, "", tuple(map(str, text))),)
    yield _written(plot, parts, point, at, offset, Font(12, bold, mono), backing, options)


def _written(
    plot: Plot, template: Template, point: list[Formula] | None, at: str, offset: tuple[float, float],
    font: Font, backing: bool, options: dict[str, Any],
) -> Any:  # fmt: skip
    words = set(str(at).split())
    for word in words:
        choose(word, _PLACES | _ACROSS, "place")
    if len(words & _PLACES.keys()) > 1 or len(words & _ACROSS.keys()) > 1:
        raise SagenError(f"`at` takes one height and one side, such as 'top left', not {at!r:.40}.")
    if font.mono:
        refuse({"bold": font.bold or None}, "bold", "with `mono`, whose font has one weight")
    if np.shape(offset) != (2,):
        raise SagenError(f"`offset` takes pixels right and up, such as (0, 4), not {offset!r:.40}.")
    height, down, part = next((_PLACES[word] for word in _PLACES if word in words), _PLACES["middle"])
    across = next((_ACROSS[word] for word in _ACROSS if word in words), 0.5)
    if point is None:
        place, right = {"x": plot.across(across), "y": plot.up(height)}, 0.0
    else:
        place, across, part = plot.at(*point), 1 - across, height
        right, down = (0.5 - across) * 12, (0.5 - part) * 8
    style = plot.style(options, color="text", size=font.size, key=None)
    if isinstance(size := options.get("size", font.size), int | float) and "sizes" not in options:
        font, style["size"] = replace(font, size=float(size)), None
    shift = float(right + offset[0]), float(down - offset[1])
    behind = plot.scene.theme.background if backing else None
    return plot.text(
        **place, **style, template=template, offset=shift, anchor=(across, part), font=font, backing=behind,
        limits="ignore",
    )  # fmt: skip


def add_end_label(plot: Plot, template: Template, x: Source, y: Source, color: Any) -> None:
    if plot.is_3d:
        raise SagenError("An end label is flat.", "On 3-D axes use `scene.text`, which takes `z`.")
    color = color if isinstance(color, str) else plot.scene.theme.text
    plot.scene.end_label_groups[plot.number].append(Label(template, x, y, color, plot.when))
    if name := "".join(part for part in template if isinstance(part, str)).strip(" :="):
        plot.scene.series[name] = color


@mark
def end_label(plot: Plot, template: str, x: Any, y: Any, *, color: str = "text") -> None:
    """A label just right of (x, y), kept clear of the axes' other end labels."""
    x, y = (value.args[0] if value.op == "read" else value for value in plot.values(x=x, y=y))
    if plot.items > 1:
        raise SagenError(f"It takes one point, not {plot.items}.", "For a text at each, use `scene.labels`.")
    add_end_label(plot, plot.template(template), x, y, color_of(color))


@mark
def end_labels(plot: Plot) -> None:
    """Label each matplotlib line that has a `label` at its end, in place of a legend."""
    rules = plot.ax.get_yaxis_transform(), plot.ax.get_xaxis_transform()
    for line in plot.ax.lines:
        points = np.asarray(line.get_xydata())
        points = points[np.isfinite(points).all(axis=1)]
        if len(points) and not (label := str(line.get_label())).startswith("_"):
            # A rule's coordinates along its length are shares of the axes, so it ends at a limit.
            in_data = [line.get_transform() is not rule for rule in rules]
            x, y = (float(points[-1, i]) if in_data[i] else formula("limit", i, 1) for i in (0, 1))
            add_end_label(plot, (label,), x, y, to_hex(line.get_color()))


@mark
def table(
    plot: Plot, header: Sequence[str], rows: Sequence[Sequence[str]], *, rank: str | None = None,
    colors: Sequence[str] | None = None, columns: Sequence[float] | None = None, labels: Names = None,
) -> Marks:  # fmt: skip
    """Rows of texts that fill the axes. The array `rank` holds each row's place, from 0.

    The first column starts at the left; the others end at `columns`, as shares of the width.
    """
    ends = [0, *(columns or np.linspace(1, 0.45, len(header))[-2::-1])]
    if any(len(cells) != len(header) for cells in (ends, *rows)):
        raise SagenError(
            f"The header has {len(header)} columns, so each row has too, and `columns` one fewer."
        )
    if colors and len(colors) < len(rows):
        raise SagenError(f"`colors` takes one for each of the {len(rows)} rows.")
    plot.ax.set(xlim=(0, 1), ylim=(len(rows) - 0.5, -1.5))
    plot.ax.set_axis_off()
    plot.ax.axhline(-0.5, color="faint", linewidth=1)

    def write(cells: Sequence[str], y: Any, first: tuple[str, Font], others: tuple[str, Font]) -> Marks:
        for column, (cell, x) in enumerate(zip(cells, ends, strict=True)):
            color, font = others if column else first
            yield plot.text(
                **plot.at(x, plot.value(y, "rank")), template=plot.template(cell, labels), color=color,
                font=font, anchor=(float(column > 0), 0.5), always=True, limits="ignore",
            )  # fmt: skip

    yield from write(header, -1, ("muted", Font(12)), ("muted", Font(12)))
    for index, row in enumerate(rows):
        name = color_of(colors[index], "colors") if colors else "text", Font(bold=True)
        yield from write(row, f"{rank}[{index}]" if rank else index, name, ("text", Font()))
