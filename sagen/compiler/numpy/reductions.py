"""Sums, extremes and differences, over a whole array or along axes."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from sagen.compiler.core.registry import AnyArray, DenseArray, Fixed, implements, takes_any_index
from sagen.compiler.intrinsics.values import (
    as_dtype,
    beforehand,
    has_fixed_length,
    inexact,
    new_array,
    view_as,
)
from sagen.compiler.library.containers.iteration import position
from sagen.compiler.numpy.creation import numbers
from sagen.compiler.numpy.shapes import around, cut, move_axis, replaced, without

_BLOCK = 128


def along(reduce: Any, a: DenseArray, axis: Any, keepdims: Fixed, *options: Any) -> Any:
    """Apply `reduce(line, *options)` to each line along an axis, along several, or to the whole array."""
    if axis is None or a.ndim == 1:
        result = reduce(view_as(a, (a.size,)), *options)
        return np.full((1,) * a.ndim, result) if keepdims else result
    if has_fixed_length(axis):
        return _along_several(reduce, a, tuple(position(at, a.ndim) for at in axis), keepdims, options)
    at = position(axis, a.ndim)
    source = around(a, at)
    made = new_array((source.shape[0], source.shape[2]), _kind(reduce(np.ones(1, a.dtype), *options)))
    for outer in range(source.shape[0]):
        for inner in range(source.shape[2]):
            made[outer, inner] = reduce(source[outer, :, inner], *options)
    return view_as(made, replaced(a.shape, at, 1) if keepdims else without(a.shape, at))


def _kind(value: Any) -> Any:
    return value.dtype


def _along_several(reduce: Any, a: Any, axes: Any, keepdims: Fixed, options: Any) -> Any:
    moved = a
    for done, axis in enumerate(sorted(axes)):
        moved = move_axis(moved, axis - done, -1)
    lines = moved.reshape((*moved.shape[: a.ndim - len(axes)], -1))
    made = along(reduce, lines, -1, False, *options)
    return (
        np.reshape(made, tuple(1 if at in axes else a.shape[at] for at in range(a.ndim)))
        if keepdims
        else made
    )


def _accumulator(dtype: Fixed) -> Any:
    """Run in Python: the type in which NumPy adds up items of a type."""
    return np.zeros(1, dtype).sum().dtype


def total_of(line: Any, pairwise: bool = True) -> Any:
    """NumPy adds neighbouring floats pairwise, and others in turn. So does this, to get the same bits."""
    total = as_dtype(0, beforehand(_accumulator, line.dtype))
    if line.dtype.kind == "f" and len(line) >= 8 and line.strides[0] == line.dtype.itemsize:
        return _pairwise(view_as(line, line.shape))
    for place in range(len(line)):
        total += line[place]
    return inexact(total) if len(line) >= 8 else total


def _pairwise(line: Any) -> Any:
    size = len(line)
    if size > _BLOCK:
        half = size >> 4 << 3
        return _pairwise(line[:half]) + _pairwise(line[half:])
    a, b, c, d, e, f, g, h = line[0], line[1], line[2], line[3], line[4], line[5], line[6], line[7]
    for at in range(8, size & -8, 8):
        a, b, c, d = a + line[at], b + line[at + 1], c + line[at + 2], d + line[at + 3]
        e, f, g, h = e + line[at + 4], f + line[at + 5], g + line[at + 6], h + line[at + 7]
    total = ((a + b) + (c + d)) + ((e + f) + (g + h))
    for at in range(size & -8, size):
        total += line[at]
    return as_dtype(inexact(total), line.dtype)


@implements(np.sum, np.ndarray.sum)
def _sum(
    a: DenseArray, axis: Any = None, dtype: Fixed = None, keepdims: Fixed = False, where: Any = None
) -> Any:
    return along(total_of, np.asarray(a if where is None else np.where(where, a, 0), dtype), axis, keepdims)


def _fold(line: Any, function: Any, start: Any) -> Any:
    if start is None:
        assert len(line), ValueError("there is no least or greatest of nothing")
    total = line[0] if start is None else start
    for place in range(start is None, len(line)):
        total = function(total, line[place])
    return total


@implements("ufunc.reduce")
def _reduce(function: Any, a: AnyArray, axis: Any = 0, keepdims: Fixed = False) -> Any:
    return along(_fold, a, axis, keepdims, function, function.identity)


@implements(np.prod, np.ndarray.prod)
def _prod(a: AnyArray, axis: Any = None, keepdims: Fixed = False) -> Any:
    return along(_fold, a, axis, keepdims, np.multiply, as_dtype(1, beforehand(_accumulator, a.dtype)))


@implements(np.max, np.amax, np.ndarray.max)
def _max(a: AnyArray, axis: Any = None, keepdims: Fixed = False, initial: Any = None) -> Any:
    return along(_fold, a, axis, keepdims, np.maximum, initial)


@implements(np.min, np.amin, np.ndarray.min)
def _min(a: AnyArray, axis: Any = None, keepdims: Fixed = False, initial: Any = None) -> Any:
    return along(_fold, a, axis, keepdims, np.minimum, initial)


@implements(np.nanmax)
def _max_of_numbers(a: AnyArray, axis: Any = None, keepdims: Fixed = False) -> Any:
    return along(_fold, a, axis, keepdims, np.fmax, None)


@implements(np.nanmin)
def _min_of_numbers(a: AnyArray, axis: Any = None, keepdims: Fixed = False) -> Any:
    return along(_fold, a, axis, keepdims, np.fmin, None)


@implements(np.ptp)
def _range(a: AnyArray, axis: Any = None, keepdims: Fixed = False) -> Any:
    return _max(a, axis, keepdims) - _min(a, axis, keepdims)


def _has(line: Any, wanted: bool) -> bool:
    return any(bool(line[place]) == wanted for place in range(len(line)))


@implements(np.any, np.ndarray.any)
def _any(a: AnyArray, axis: Any = None, keepdims: Fixed = False) -> Any:
    return along(_has, a, axis, keepdims, True)


@implements(np.all, np.ndarray.all)
def _all(a: AnyArray, axis: Any = None, keepdims: Fixed = False) -> Any:
    return ~along(_has, a, axis, keepdims, False)


@implements(np.ndarray.__contains__)
def _contains(a: Any, wanted: Any) -> Any:
    return _any(a == wanted)


@implements(np.count_nonzero)
def _count(a: AnyArray, axis: Any = None, keepdims: Fixed = False) -> Any:
    return _sum(np.asarray(a, bool), axis, None, keepdims)


def _place_of(line: Any, beats: Any) -> int:
    assert len(line), ValueError("there is no least or greatest of nothing")
    best = 0
    for place in range(len(line)):
        if line[place] != line[place]:
            return place
        best = place if beats(line[place], line[best]) else best
    return best


@implements(np.argmax, np.ndarray.argmax)
def _argmax(a: AnyArray, axis: Any = None, keepdims: Fixed = False) -> Any:
    return along(_place_of, a, axis, keepdims, np.greater)


@implements(np.argmin, np.ndarray.argmin)
def _argmin(a: AnyArray, axis: Any = None, keepdims: Fixed = False) -> Any:
    return along(_place_of, a, axis, keepdims, np.less)


def _nan_as(filler: float, a: Any, axis: Any) -> Any:
    assert np.all(np.any(a == a, axis)), ValueError("there is no least or greatest of nothing")
    return np.where(a == a, a, filler)


@implements(np.nanargmax)
def _argmax_of_numbers(a: AnyArray, axis: Any = None) -> Any:
    return _argmax(_nan_as(-math.inf, a, axis), axis)


@implements(np.nanargmin)
def _argmin_of_numbers(a: AnyArray, axis: Any = None) -> Any:
    return _argmin(_nan_as(math.inf, a, axis), axis)


@implements("ufunc.accumulate")
def _accumulate(function: Any, a: AnyArray, axis: Any = 0) -> Any:
    made = a.flatten() if axis is None else a.copy()
    lines = around(made, 0 if axis is None else position(axis, a.ndim))
    for outer in range(lines.shape[0]):
        for place in range(1, lines.shape[1]):
            for inner in range(lines.shape[2]):
                lines[outer, place, inner] = function(
                    lines[outer, place - 1, inner], lines[outer, place, inner]
                )
    return made


@implements(np.cumsum, np.ndarray.cumsum)
def _cumsum(a: AnyArray, axis: Any = None, dtype: Fixed = None) -> Any:
    return _accumulate(
        np.add, np.asarray(a, beforehand(_accumulator, a.dtype) if dtype is None else dtype), axis
    )


@implements(np.cumprod, np.ndarray.cumprod)
def _cumprod(a: AnyArray, axis: Any = None) -> Any:
    return _accumulate(np.multiply, np.asarray(a, beforehand(_accumulator, a.dtype)), axis)


@implements("ufunc.outer")
def _outer(function: Any, a: AnyArray, b: AnyArray) -> Any:
    return function(a[(..., *(None,) * b.ndim)], b)


@implements("ufunc.at")
@takes_any_index
def _at(function: Any, a: Any, indices: Any, values: Any) -> None:
    places = np.arange(a.size).reshape(a.shape)[indices]
    given, flat = np.broadcast_to(values, places.shape).ravel(), a.flatten()
    for source, place in enumerate(np.ravel(places)):
        flat[place] = function(flat[place], given[source])
    a[...] = flat.reshape(a.shape)


@implements(np.diff)
def _diff(a: AnyArray, n: int = 1, axis: int = -1, prepend: Any = None, append: Any = None) -> Any:
    if prepend is not None:
        a = np.concatenate((_as_edge(prepend, a, axis), a), axis)
    if append is not None:
        a = np.concatenate((a, _as_edge(append, a, axis)), axis)
    for _ in range(n):
        later, earlier = cut(a, axis, 1, a.shape[axis]), cut(a, axis, 0, -1)
        a = later != earlier if a.dtype.kind == "b" else later - earlier
    return a


def _as_edge(value: AnyArray, a: Any, axis: int) -> Any:
    return value if value.ndim else np.full(replaced(a.shape, position(axis, a.ndim), 1), value)


@implements(np.trapezoid)
def _trapezoid(y: AnyArray, x: AnyArray = None, dx: float = 1.0, axis: int = -1) -> Any:
    lines = move_axis(y, axis, -1)
    return _sum((dx if x is None else _diff(x)) * (lines[..., 1:] + lines[..., :-1]) / 2.0, -1)


@implements(np.trace, np.ndarray.trace)
def _trace(a: AnyArray, offset: int = 0) -> Any:
    return total_of(np.diagonal(a, offset))


@implements(np.isclose)
def _is_close(a: Any, b: Any, rtol: float = 1e-5, atol: float = 1e-8) -> Any:
    x, y = numbers(a), numbers(b)
    return ((np.abs(x - y) <= atol + rtol * np.abs(y)) & np.isfinite(y)) | (x == y)


@implements(np.allclose)
def _all_close(a: Any, b: Any, rtol: float = 1e-5, atol: float = 1e-8) -> Any:
    return _all(_is_close(a, b, rtol, atol))


@implements(np.array_equal)
def _array_equal(a: AnyArray, b: AnyArray) -> Any:
    return a.shape == b.shape and _all(a == b)
