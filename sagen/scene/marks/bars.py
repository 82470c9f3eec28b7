"""Bars, and histograms of values that change."""

from __future__ import annotations

from typing import Any

import numpy as np

from sagen.errors import SagenError
from sagen.scene.formulas import MOST_BINS, Formula, formula
from sagen.scene.marks.lines import check_uniform
from sagen.scene.marks.shapes import RECTANGLE
from sagen.scene.plot import Marks, Plot, mark
from sagen.scene.styles import refuse

_USUAL_BINS = 30


@mark
def bars(plot: Plot, /, x: Any, y: Any, *, width: Any = 0.8, base: Any = 0, **options: Any) -> Marks:
    """Bars from `base` to `y`, centred on `x` and `width` wide in its units."""
    x, y, width, base = plot.values(x=x, y=y, width=width, base=base)
    style = plot.style(options, key=y if _is_only_reordered(plot, y) else None, tooltip=None)
    yield _bars(plot, x - width / 2, x + width / 2, base, y, style)


def _is_only_reordered(plot: Plot, heights: Formula) -> bool:
    """If so, as in a sort, a bar is known by its height, and a tween moves it from place to place."""
    in_order = np.sort(plot.last(heights))
    return all(np.array_equal(np.sort(values), in_order) for values in plot.data.each(heights))


def _bars(plot: Plot, left: Formula, right: Formula, base: Any, top: Formula, style: dict[str, Any]) -> Any:
    return plot.shapes(**plot.at(left, top), **plot.at(right, base, end="2"), **style, corners=RECTANGLE)


@mark
def histogram(
    plot: Plot, /, values: Any, *, bins: Any = None, range: tuple[float, float] | None = None,
    density: bool = False, **options: Any,
) -> Marks:  # fmt: skip
    """How many items of an array lie in each of `bins` equal bins; with `density`, bars of total area 1.

    Without a `range` the bins span the recorded run, and more are added wherever a reader's run goes.
    """
    values = plot.value(values, "values")
    if np.ndim(bins) == 1 and len(bins) > 1 and np.allclose(np.diff(bins), bins[1] - bins[0], atol=0):
        refuse({"range": range}, "range", "where `bins` gives the edges")
        bins, range = len(bins) - 1, (bins[0], bins[-1])
    start, width = _bins(plot, values, bins, range)
    index = formula("floor", (values - start) / width)
    if range:  # as in NumPy, the last bin holds its right edge
        last = round((range[1] - start) / width) - 1
        index = ((values < range[0]) + (values > range[1])).where(np.nan, formula("minimum", index, last))
    counts = formula("tally", index - index.min())
    number = index.min() + formula("arange", counts.size)
    if density:
        counts = counts / (formula("tally", index * 0) * width)
    left, gap = start + number * width, 0.04 * width
    style = plot.style(options)
    check_uniform(plot, style, "A histogram")
    yield _bars(plot, left + gap, left + (width - gap), 0, counts, style | {"key": number})


def _bins(plot: Plot, values: Formula, bins: Any, span: Any) -> tuple[float, float]:
    """Where the first bin starts, and how wide each is."""
    if bins is not None and not (isinstance(bins, int | np.integer) and 0 < bins <= MOST_BINS):
        raise SagenError(f"`bins` takes a number up to {MOST_BINS}, or evenly spaced edges.")
    if span is not None:
        if np.shape(span) != (2,) or not span[0] < span[1]:
            raise SagenError(f"`range` takes the least and the most, not {span!r:.40}.")
        return span[0], (span[1] - span[0]) / (bins or _USUAL_BINS)
    found = plot.data.survey(values)
    if found.states and bins is None:  # each bin gets as many whole numbers, or some would tower
        return found.low - 0.5, np.ceil((found.high - found.low + 1) / (2 * _USUAL_BINS))
    if found.empty or found.low == found.high:
        return 0 if found.empty else found.low - 0.5, 1
    return found.low, (found.high - found.low) / (bins or _USUAL_BINS) * (1 + 1e-9)
