"""Sorting, searching and quantiles. Ties keep their order, as with `kind="stable"`."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from sagen.compiler.core.registry import AnyArray, DenseArray, Fixed, FloatArray, implements
from sagen.compiler.intrinsics.values import elementwise, has_fixed_length, new_array
from sagen.compiler.library.containers.iteration import position
from sagen.compiler.library.containers.ordering import bisection, stable_order
from sagen.compiler.numpy.creation import numbers
from sagen.compiler.numpy.reductions import along
from sagen.compiler.numpy.shapes import around, product
from sagen.compiler.numpy.statistics import of_numbers


def _before(a: Any, b: Any) -> Any:
    return a < b or (b != b and a == a)  # NaN goes last


def _order(line: DenseArray) -> Any:
    return stable_order(line, _before)


def _in_order(line: DenseArray) -> Any:
    return line[_order(line)]


def each_line(change: Any, a: DenseArray, axis: Any, dtype: Any) -> Any:
    if axis is None or a.ndim == 1:
        return change(a.ravel())
    made, at = new_array(a.shape, dtype), position(axis, a.ndim)
    source, target = around(a, at), around(made, at)
    for outer in range(source.shape[0]):
        for inner in range(source.shape[2]):
            target[outer, :, inner] = change(source[outer, :, inner])
    return made


@implements(np.argsort, np.ndarray.argsort)
def _argsort(a: AnyArray, axis: Any = -1, kind: Any = None, stable: Any = None) -> Any:
    return each_line(_order, a, axis, int)


@implements(np.sort)
def _sort(a: AnyArray, axis: Any = -1, kind: Any = None) -> Any:
    return each_line(_in_order, a, axis, a.dtype)


@implements(np.ndarray.sort)
def _sort_in_place(a: Any, axis: Any = -1, kind: Any = None) -> None:
    a[...] = _sort(a, axis)


def _check_places(a: Any, kth: AnyArray, axis: Any) -> None:
    length = a.size if axis is None else a.shape[position(axis, a.ndim)]
    for place in kth.ravel():
        assert not a.size or -length <= place < length, ValueError("a partition's index is out of bounds")


@implements(np.partition)
def _partition(a: AnyArray, kth: Any, axis: Any = -1) -> Any:
    _check_places(a, kth, axis)
    return _sort(a, axis)


@implements(np.argpartition)
def _argpartition(a: AnyArray, kth: Any, axis: Any = -1) -> Any:
    _check_places(a, kth, axis)
    return _argsort(a, axis)


@implements(np.lexsort)
def _lexsort(keys: Any) -> Any:
    order = np.arange(len(keys[0]))
    for key in keys:
        assert len(key) == len(order), ValueError("the keys of `lexsort` have unequal lengths")
        order = order[_order(np.asarray(key)[order])]
    return order


def _search(wanted: Any, held: Any, right: bool) -> int:
    """The array is `held` in a tuple, so that `elementwise` passes all of it."""
    items = held[0]
    while len(items) and items[-1] != items[-1]:  # NaN goes last
        items = items[:-1]
    if wanted != wanted:
        return len(held[0]) if right else len(items)
    return bisection(items, wanted, right)


@implements(np.searchsorted, np.ndarray.searchsorted)
def _search_sorted(a: AnyArray, v: Any, side: Any = "left") -> Any:
    return elementwise(_search, numbers(v), (a,), side == "right")


@implements(np.digitize)
def _digitize(x: Any, bins: AnyArray, right: bool = False) -> Any:
    falls = len(bins) > 0 and bins[-1] < bins[0]
    for at in range(1, len(bins)):
        turns = bins[at] > bins[at - 1] if falls else bins[at] < bins[at - 1]
        assert not turns, ValueError("the bins of `digitize` are not in order")
    if falls:
        return len(bins) - elementwise(_search, numbers(x), (bins[::-1],), not right)
    return elementwise(_search, numbers(x), (bins,), not right)


def _is_among(item: Any, held: Any) -> Any:
    place = bisection(held[0], item, False)
    return place < len(held[0]) and held[0][place] == item


@implements(np.isin)
def _is_in(element: Any, test_elements: AnyArray, invert: bool = False) -> Any:
    return elementwise(_is_among, numbers(element), (_sort(test_elements, None),)) ^ invert


@implements(np.flatnonzero)
def _flat_nonzero(a: DenseArray) -> Any:
    flat, made, count = a.ravel(), new_array(a.size + 1, int), 0
    for place in range(len(flat)):
        made[count] = place
        count += bool(flat[place])
    return made[:count]


@implements(np.nonzero, np.ndarray.nonzero)
def _nonzero(a: AnyArray) -> Any:
    if a.ndim != 2:
        return (_flat_nonzero(a),) if a.ndim == 1 else _unravel(_flat_nonzero(a), a.shape)
    # A grid's mask is used in inner loops, where dividing to find each row would be most of the work.
    rows, columns, count = new_array(a.size + 1, int), new_array(a.size + 1, int), 0
    for row in range(a.shape[0]):
        for column in range(a.shape[1]):
            rows[count], columns[count] = row, column
            count += bool(a[row, column])
    return rows[:count], columns[:count]


@implements(np.argwhere)
def _argwhere(a: AnyArray) -> Any:
    return np.stack(_nonzero(a), 1)


@implements(np.unravel_index)
def _unravel(indices: Any, shape: Any) -> Any:
    flat = numbers(indices)
    assert np.all((flat >= 0) & (flat < product(shape))), ValueError("an index is out of bounds")
    return tuple(flat // product(shape[axis + 1 :]) % shape[axis] for axis in range(len(shape)))


@implements(np.ravel_multi_index)
def _ravel_index(multi_index: Any, dims: Any) -> Any:
    for given, size in zip(multi_index, dims, strict=True):
        index = numbers(given)
        assert np.all((index >= 0) & (index < size)), ValueError("an index is out of bounds")
    return sum(
        numbers(multi_index[axis]) * product(dims[axis + 1 :])
        for axis in tuple(at for at in range(len(dims)))
    )


@implements(np.ndindex)
def _each_index(*shape: Any) -> Any:
    sizes = shape[0] if has_fixed_length(shape[0]) else shape
    return zip(*_unravel(np.arange(product(sizes)), sizes), strict=True)


@implements(np.ndenumerate)
def _each_with_index(a: AnyArray) -> Any:
    return zip(_each_index(a.shape), a.ravel(), strict=True)


@implements(np.unique)
def _unique(
    ar: AnyArray,
    return_index: Fixed = False,
    return_inverse: Fixed = False,
    return_counts: Fixed = False,
    axis: Fixed = None,
) -> Any:
    rows = ar.ravel()[:, None] if axis is None or ar.ndim == 1 else np.moveaxis(ar, axis, 0)
    order = _lexsort(rows.T[::-1])
    starts = np.ones(len(order), bool)
    starts[1:] = (rows[order[1:]] != rows[order[:-1]]).any(1)
    if ar.dtype.kind == "f" and (axis is None or ar.ndim == 1):
        starts[1:] &= ~np.isnan(rows[order[:-1], 0])  # all NaNs count as one
    values = rows[order[starts]]
    found = (values.ravel() if axis is None or ar.ndim == 1 else np.moveaxis(values, 0, axis),)
    if return_index:
        found += (order[starts],)  # type: ignore[assignment]
    if return_inverse:
        inverse = np.empty(len(order), int)
        inverse[order] = starts.cumsum() - 1
        found += (inverse.reshape(ar.shape) if axis is None else inverse,)  # type: ignore[assignment]
    if return_counts:
        found += (np.diff(_flat_nonzero(starts), append=len(order)),)  # type: ignore[assignment]
    return found if len(found) > 1 else found[0]


@implements(np.union1d)
def _union(a: AnyArray, b: AnyArray) -> Any:
    return _unique(np.append(a, b))


@implements(np.intersect1d)
def _intersection(a: AnyArray, b: AnyArray) -> Any:
    return _unique(a[_is_in(a, b)])


@implements(np.setdiff1d)
def _difference(a: AnyArray, b: AnyArray) -> Any:
    return _unique(a[_is_in(a, b, True)])


def _quantile_of(line: Any, share: float) -> Any:
    assert 0 <= share <= 1, ValueError("a quantile is outside 0 to 1")
    ordered = _in_order(line)
    if len(line) == 0 or ordered[-1] != ordered[-1]:
        return math.nan
    place = (len(line) - 1) * share
    below, above, part = ordered[int(place)], ordered[min(int(place) + 1, len(line) - 1)], place - int(place)
    return above - (above - below) * (1 - part) if part >= 0.5 else below + (above - below) * part


@implements(np.quantile)
def _quantile(a: FloatArray, q: Any, axis: Any = None, keepdims: Fixed = False) -> Any:
    assert a.size or (axis is not None and np.all(np.array(a.shape)[numbers(axis)])), IndexError(
        "a quantile is taken of nothing"
    )
    if isinstance(q, (int, float)):
        return along(_quantile_of, a, axis, keepdims, q)
    return np.array([along(_quantile_of, a, axis, keepdims, share) for share in np.asarray(q, float)])


@implements(np.percentile)
def _percentile(a: FloatArray, q: Any, axis: Any = None, keepdims: Fixed = False) -> Any:
    return _quantile(a, numbers(q) / 100, axis, keepdims)


def _median_of(line: Any) -> Any:
    ordered = _in_order(line)
    if len(line) == 0 or ordered[-1] != ordered[-1]:
        return math.nan
    return (ordered[(len(line) - 1) >> 1] + ordered[len(line) >> 1]) / 2


@implements(np.median)
def _median(a: FloatArray, axis: Any = None, keepdims: Fixed = False) -> Any:
    return along(_median_of, a, axis, keepdims)


@implements(np.nanmedian)
def _median_of_numbers(a: FloatArray, axis: Any = None, keepdims: Fixed = False) -> Any:
    return along(of_numbers, a, axis, keepdims, _median_of)


@implements(np.nanpercentile)
def _percentile_of_numbers(a: FloatArray, q: float, axis: Any = None, keepdims: Fixed = False) -> Any:
    return along(of_numbers, a, axis, keepdims, _quantile_of, q / 100)


@implements(np.sort_complex)
def _sort_complex(a: AnyArray) -> Any:
    return a[_lexsort((a.imag, a.real))] + 0j
