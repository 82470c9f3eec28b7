"""Counting values in bins."""

from __future__ import annotations

from typing import Any

import numpy as np

from sagen.compiler.core.registry import AnyArray, Fixed, implements
from sagen.compiler.intrinsics.values import elementwise, has_fixed_length
from sagen.compiler.library.containers.ordering import bisection
from sagen.compiler.numpy.shapes import product


@implements(np.bincount)
def _bincount(x: AnyArray, weights: AnyArray = None, minlength: int = 0) -> Any:
    assert x.min(initial=0) >= 0, "`bincount` is given a negative number"
    assert weights is None or len(weights) == len(x), ValueError("there is not one weight for each value")
    counts = np.zeros(max(minlength, x.max(initial=-1) + 1), int if weights is None else float)
    for place in range(len(x)):
        counts[x[place]] += 1 if weights is None else weights[place]
    return counts


@implements(np.histogram_bin_edges)
def _edges(a: AnyArray, bins: Any = 10, range: Any = None) -> Any:
    if not isinstance(bins, int):
        edges = np.array(bins)
        assert len(edges) and not np.any(edges[1:] < edges[:-1]), ValueError("a histogram's bins do not rise")
        return edges
    low, high = ((a.min(), a.max()) if a.size else (0, 1)) if range is None else (range[0], range[1])
    assert bins > 0 and -np.inf < low <= high < np.inf, ValueError("a histogram lacks bins or a finite range")
    return np.linspace(low - 0.5, high + 0.5, bins + 1) if low == high else np.linspace(low, high, bins + 1)


def _bin(value: Any, held: Any) -> int:
    """The last bin takes in its upper edge. What is outside gets −1."""
    edges = held[0]
    return min(bisection(edges, value, True), len(edges) - 1) - 1 if value <= edges[-1] else -1


def _tally(bins: Any, weights: Any, count: int) -> Any:
    return _bincount(bins + 1, None if weights is None else weights.ravel(), count + 1)[1:]


@implements(np.histogram)
def _histogram(
    a: AnyArray, bins: Any = 10, range: Any = None, density: Fixed = False, weights: AnyArray = None
) -> Any:
    edges = _edges(a, bins, range)
    counts = _tally(elementwise(_bin, a.ravel(), (edges,)), weights, len(edges) - 1)
    return counts / np.diff(edges) / counts.sum() if density else counts, edges


@implements(np.histogram2d)
def _histogram_2d(
    x: AnyArray,
    y: AnyArray,
    bins: Any = 10,
    range: Any = None,
    density: Fixed = False,
    weights: AnyArray = None,
) -> Any:
    each = bins if has_fixed_length(bins) and len(bins) == 2 else (bins, bins)
    across = _edges(x, each[0], None if range is None else range[0])
    down = _edges(y, each[1], None if range is None else range[1])
    rows, columns, shape = (
        elementwise(_bin, x, (across,)),
        elementwise(_bin, y, (down,)),
        (len(across) - 1, len(down) - 1),
    )
    cells = np.where((rows < 0) | (columns < 0), -1, rows * shape[1] + columns)
    counts = 1.0 * _tally(cells, weights, product(shape)).reshape(shape)
    return (
        counts / np.diff(across)[:, None] / np.diff(down) / counts.sum() if density else counts,
        across,
        down,
    )
