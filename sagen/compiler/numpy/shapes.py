"""Shapes, and views of an array with another shape or order of axes."""

from __future__ import annotations

from typing import Any

import numpy as np

from sagen.compiler.core.registry import AnyArray, Fixed, implements
from sagen.compiler.intrinsics.values import (
    has_fixed_length,
    is_dense,
    nesting,
    refuse,
    view_as,
)
from sagen.compiler.library.containers.iteration import position
from sagen.compiler.numpy.creation import as_shape, numbers


@implements(np.size, np.ndarray.size)
def size_of(a: Any) -> int:
    return product(numbers(a).shape)


def product(sizes: Any) -> int:
    total = 1
    for size in sizes:
        total *= size
    return total


@implements(np.ndarray.nbytes)
def _bytes(a: Any) -> int:
    return int(a.size * a.dtype.itemsize)


@implements(np.shape)
def _shape(a: Any) -> Any:
    return numbers(a).shape


@implements(np.ndim)
def _ndim(a: Any) -> Any:
    return nesting(a)[1]


@implements(np.isscalar)
def _is_scalar(value: Any) -> Any:
    return isinstance(value, (int, float, complex, str))


@implements(np.ndarray.__len__)
def _length(a: Any) -> Any:
    return a.shape[0]


def replaced(sizes: Any, axis: int, size: int) -> Any:
    return tuple(size if at == axis else sizes[at] for at in range(len(sizes)))


def without(sizes: Any, axis: int) -> Any:
    return tuple(sizes[at] if at < axis else sizes[at + 1] for at in range(len(sizes) - 1))


def inserted(sizes: Any, axis: int, size: int) -> Any:
    before, after = (*sizes, 0), (0, *sizes)
    return tuple(before[at] if at < axis else size if at == axis else after[at] for at in range(len(before)))


def around(a: Any, axis: int) -> Any:
    """A dense array as three axes: all before `axis`, that one, and all after it."""
    outer = product(tuple(a.shape[at] if at < axis else 1 for at in range(a.ndim)))
    inner = product(tuple(a.shape[at] if at > axis else 1 for at in range(a.ndim)))
    return view_as(a, (outer, a.shape[axis], inner))


def _in_a_row(a: Any) -> Any:
    """An array whose type allows gaps may have none, and then NumPy makes no copy."""
    if is_dense(a):
        return a
    dense = view_as(a, a.shape)
    return dense if dense.strides == a.strides else np.ascontiguousarray(a)


@implements(np.reshape, np.ndarray.reshape)
def _reshape(a: AnyArray, *shape: Any) -> Any:
    asked = shape[0] if has_fixed_length(shape[0]) else shape
    known = product(tuple(1 if size < 0 else size for size in asked))
    sizes = as_shape(tuple(a.size // known if size < 0 else size for size in asked))
    assert product(sizes) == a.size, "an array is given a shape of another size"
    if a.ndim == 1 and not is_dense(a):
        steps = view_as(a, sizes).strides
        return view_as(a, sizes, tuple(step // a.dtype.itemsize * a.strides[0] for step in steps))
    return view_as(_in_a_row(a), sizes)


@implements(np.ravel, np.ndarray.ravel, np.ndarray.flat)
def _ravel(a: AnyArray, order: Fixed = "C") -> Any:
    return view_as(_in_a_row(a.T if order == "F" else a), (a.size,))


@implements(np.ndarray.flatten)
def _flatten(a: AnyArray, order: Fixed = "C") -> Any:
    return _ravel(a.copy(), order)


@implements(np.transpose, np.ndarray.transpose, np.ndarray.T)
def _transpose(a: AnyArray, *axes: Any) -> Any:
    if len(axes) == 0:
        return view_as(a, a.shape[::-1], a.strides[::-1]) if a.ndim > 1 else a
    order = tuple(position(axis, a.ndim) for axis in (axes[0] if has_fixed_length(axes[0]) else axes))
    assert sum(1 << axis for axis in order) == (1 << a.ndim) - 1, ValueError("an axis is given twice")
    return view_as(a, tuple(a.shape[axis] for axis in order), tuple(a.strides[axis] for axis in order))


@implements(np.swapaxes, np.ndarray.swapaxes)
def _swap_axes(a: AnyArray, axis1: int, axis2: int) -> Any:
    one, other = position(axis1, a.ndim), position(axis2, a.ndim)
    return _transpose(a, tuple(other if at == one else one if at == other else at for at in range(a.ndim)))


@implements(np.moveaxis)
def move_axis(a: AnyArray, source: int, destination: int) -> Any:
    axis, order = position(source, a.ndim), tuple(at for at in range(a.ndim))
    return _transpose(a, inserted(without(order, axis), position(destination, a.ndim), axis))


@implements(np.expand_dims)
def _expand(a: AnyArray, axis: int) -> Any:
    at = position(axis, a.ndim + 1)
    shape = inserted(a.shape, at, 1)
    return view_as(a, shape) if is_dense(a) else view_as(a, shape, inserted(a.strides, at, 0))


@implements(np.squeeze, np.ndarray.squeeze)
def _squeeze(a: AnyArray, axis: Any = None) -> Any:
    if axis is None:
        refuse("`squeeze` needs its `axis`", "Say which axis goes, or index it with 0.")
    assert a.shape[position(axis, a.ndim)] == 1, ValueError("the axis of `squeeze` is not of length 1")
    return move_axis(a, axis, 0)[0]


def at_least(a: Any, ndim: Fixed) -> Any:
    return a if a.ndim >= ndim else a[(None,) * (ndim - a.ndim)]


@implements(np.atleast_1d)
def _at_least_1d(a: AnyArray) -> Any:
    return at_least(a, 1)


@implements(np.atleast_2d)
def _at_least_2d(a: AnyArray) -> Any:
    return at_least(a, 2)


@implements(np.broadcast_to)
def _broadcast_to(a: AnyArray, shape: Any) -> Any:
    sizes = as_shape(shape)
    a = at_least(a, len(sizes))
    for own, size in zip(a.shape, sizes, strict=True):
        assert own == size or own == 1, "an array cannot be broadcast to a shape"
    return view_as(a, sizes, tuple(0 if a.shape[at] == 1 else a.strides[at] for at in range(a.ndim)))


@implements(np.broadcast_arrays)
def _broadcast_together(*arrays: Any) -> Any:
    shape = np.shape(sum(np.zeros(np.shape(array), bool) for array in arrays))
    return tuple(_broadcast_to(array, shape) for array in arrays)


@implements(np.lib.stride_tricks.sliding_window_view)
def _windows(x: AnyArray, window_shape: Any) -> Any:
    window = as_shape(window_shape)
    places = tuple(size - width + 1 for size, width in zip(x.shape, window, strict=True))
    return view_as(x, as_shape(places + window), x.strides + x.strides)


def cut(a: Any, axis: int, start: int, stop: int) -> Any:
    """`a[start:stop]` along an axis."""
    return move_axis(move_axis(a, axis, 0)[start:stop], 0, axis) if a.ndim > 1 else a[start:stop]
