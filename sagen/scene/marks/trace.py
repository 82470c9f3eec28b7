"""Numbers' histories, and axes whose limits are values."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from sagen.common.numerals import checked_format
from sagen.errors import SagenError
from sagen.internals.matplotlib import first_twin
from sagen.scene.formulas import Formula, formula
from sagen.scene.marks.lines import stroke
from sagen.scene.marks.text import add_end_label
from sagen.scene.plot import Marks, Plot, mark
from sagen.scene.primitives import Along, Axis, Slot
from sagen.scene.scales import is_color
from sagen.scene.styles import choose, refuse
from sagen.scene.templates import parse


@mark
def trace(
    plot: Plot, /, y: str | Sequence[str], *, x: str = "frame", window: int = 0, steps: bool = False,
    stacked: bool = False, label: str | Sequence[str] | None = None, **options: Any,
) -> Marks:  # fmt: skip
    """A value's history so far; or its last `window` frames, which end at x = 0.

    Several values are labelled by their names. They take a list of colours, and may be `stacked`.
    """
    _check_trace(x, window, stacked, options)

    def history(name: str) -> Formula:
        return formula("history", plot.data.scalar(name, traced=True), window)

    def stepped(values: Formula, ahead: bool = False) -> Formula:
        return values.repeat(2)[slice(1, None) if ahead else slice(-1)] if steps else values

    names = [y] if isinstance(y, str) or not isinstance(y, Sequence) else list(y)
    across = history("frame") - plot.value("frame") if window else history(x)
    labels = _each(label if label is not None or isinstance(y, str) else names, names, "label")
    colors, legends = [options.get("color")] * len(names), _legends(options, names, labels)
    if isinstance(options.get("by"), str):
        options["by"] = stepped(history(options["by"]))
    elif len(names) > 1:
        colors = _each(options.get("color"), names, "color")
    below: Any = 0
    for name, color, words, legend in zip(names, colors, labels, legends, strict=True):
        usual = plot.scene.next_color(plot.ax) if color is None and "by" not in options else "blue"
        shared = options | {"color": color} | {"legend": legend}
        options.pop("colorbar", None)  # the first line's serves for all
        style = plot.style(shared, color=usual, alpha=0.8 if stacked else 1, width=2, dash="solid")
        style["key"] = stepped(history("frame")) if window else None
        top = history(name) + below if stacked else history(name)
        if stacked:
            base = plot.y(stepped(below) if isinstance(below, Formula) else 0)
            yield plot.area(**plot.at(stepped(across, True), stepped(top)), y2=base, **style | {"dash": ()})
        else:
            yield from stroke(plot, [stepped(across, True), stepped(top)], style)
        if words and options.get("legend") is not True:
            end = ((top + below) / 2 if stacked else top)[-1:]
            add_end_label(plot, plot.template(words), across[-1:], end, style["color"])
        below = top if stacked else 0
    if window:
        _show_window(plot, window)


def _check_trace(x: str, window: int, stacked: bool, options: dict[str, Any]) -> None:
    if type(window) is not int or window < 0:
        raise SagenError(f"`window` takes a number of frames, not {window!r:.40}.")
    if window and x != "frame":
        refuse({"x": x}, "x", "with `window`, which counts frames back from x = 0")
    if stacked:
        refuse(options, "by width dash", "on a stacked trace, which is bands of one colour each")


def _legends(options: dict[str, Any], names: list[str], labels: list[Any]) -> list[Any]:
    """Each line's `legend`. With `by` it names the colours, which the lines share."""
    legend = options.get("legend")
    if not legend or options.get("by") is not None:
        return [legend] * len(names)
    if legend is not True:
        return _each(legend, names, "legend")
    if any(isinstance(part, Slot) for words in labels if words for part in parse(words)):
        raise SagenError("A legend cannot show the value in `label`.", "Give `legend` a name of its own.")
    return [name if words is None else words for name, words in zip(names, labels, strict=True)]


def _show_window(plot: Plot, window: int) -> None:
    """Limits for the longest window on this x axis, unless the author has set some."""
    ax, windows = plot.ax, plot.scene.windows
    ours = [windows[other] for other in ax.get_shared_x_axes().get_siblings(ax) if other in windows]
    if ax.get_autoscalex_on() or (ours and ax.get_xbound() == (-max(ours), 0)):
        longest = windows[ax] = max([window, *ours])
        ax.set_xlim((0, -longest) if ax.xaxis_inverted() else (-longest, 0))


def _each(given: Any, names: list[str], option: str) -> list[Any]:
    if given is None or isinstance(given, str) or (option == "color" and is_color(given)):
        return [given] * len(names)
    if not isinstance(given, Sequence) or len(given) != len(names):
        raise SagenError(f"`{option}` takes one for all, or a list of {len(names)}.")
    return list(given)


@mark
def axis(plot: Plot, along: Along, low: Any, high: Any, *, format: str = "") -> None:
    """Give an axis limits that are values, with ticks that follow them."""
    choose(along, {"x": 0, "y": 1}, "axis")
    if plot.is_3d:
        raise SagenError("The limits of 3-D axes cannot be values.", "Set them with `ax.set(xlim=...)`.")
    ax, theme = plot.ax, plot.scene.theme
    if along == "x" and ax.xaxis.get_ticks_position() == "top":
        raise SagenError("An x axis whose limits are values must be at the bottom.")
    ends = (plot.value(end, name).args[0] for end, name in ((low, "low"), (high, "high")))
    plot.scene.limits[plot.number, along] = next(ends), next(ends)
    right = along == "y" and ax.yaxis.get_ticks_position() == "right"
    ruled = along == "y" and first_twin(ax) is ax and any(line.get_visible() for line in ax.get_ygridlines())
    ticks = Axis(
        along, checked_format(format), theme.muted, theme.grid if ruled else None, right, plot=plot.number
    )
    plot.scene.marks.insert(0, ticks)  # its grid goes under the other marks
