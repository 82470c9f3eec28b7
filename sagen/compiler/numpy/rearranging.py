"""Joining, splitting, repeating, rolling and padding arrays."""

from __future__ import annotations

from typing import Any

import numpy as np

from sagen.compiler.core.registry import AnyArray, DenseArray, Fixed, implements, takes_any_index
from sagen.compiler.intrinsics.values import (
    has_fixed_length,
    nesting,
    new_array,
    refuse,
    view_as,
)
from sagen.compiler.library.containers.iteration import position
from sagen.compiler.numpy.creation import as_shape, numbers
from sagen.compiler.numpy.shapes import around, at_least, cut, move_axis, replaced


def _arrays(parts: Any) -> Any:
    return (
        tuple(np.asarray(part) for part in parts)
        if has_fixed_length(parts)
        else [np.asarray(p) for p in parts]
    )


@implements(np.concatenate)
def _concatenate(parts: Any, axis: int = 0) -> Any:
    arrays = _arrays(parts)
    first = arrays[0]
    at = position(axis, first.ndim)
    shape = replaced(first.shape, at, sum(array.shape[at] for array in arrays))
    made, start = new_array(shape, nesting(arrays)[0]), 0
    for array in arrays:
        assert replaced(array.shape, at, shape[at]) == shape, "arrays of unequal shapes are joined"
        around(made, at)[:, start : start + array.shape[at]] = around(np.ascontiguousarray(array), at)
        start += array.shape[at]
    return made


def _each(change: Any, parts: Any, *options: Any) -> Any:
    if has_fixed_length(parts):
        return tuple(change(part, *options) for part in parts)
    return [change(part, *options) for part in parts]


@implements(np.stack)
def _stack(parts: Any, axis: int = 0) -> Any:
    return np.ascontiguousarray(move_axis(np.array(parts), 0, axis))


@implements(np.vstack)
def _vertical_stack(parts: Any) -> Any:
    return _concatenate(_each(np.atleast_2d, parts))


@implements(np.hstack)
def _horizontal_stack(parts: Any) -> Any:
    arrays = _each(np.atleast_1d, parts)
    return _concatenate(arrays, int(arrays[0].ndim > 1))


def _as_column(a: AnyArray) -> Any:
    return a if a.ndim > 1 else at_least(a, 1)[:, None]


@implements(np.column_stack)
def _column_stack(parts: Any) -> Any:
    return _concatenate(_each(_as_column, parts), 1)


def _as_layer(a: AnyArray) -> Any:
    return a if a.ndim > 2 else at_least(a, 2)[..., None]


@implements(np.dstack)
def _depth_stack(parts: Any) -> Any:
    return _concatenate(_each(_as_layer, parts), 2)


@implements(np.block)
def _block(rows: Any) -> Any:
    return _concatenate(tuple(_concatenate(_each(np.atleast_2d, row), 1) for row in rows))


@implements(np.append)
def _append(a: AnyArray, values: AnyArray, axis: Any = None) -> Any:
    return _concatenate((a.ravel(), values.ravel())) if axis is None else _concatenate((a, values), axis)


@implements(np.split)
def _split_equally(a: AnyArray, parts: Any, axis: int = 0) -> Any:
    if isinstance(parts, int):
        assert a.shape[axis] % parts == 0, ValueError("an array does not split into equal parts")
    return _split(a, parts, axis)


@implements(np.array_split)
def _split(a: AnyArray, parts: Any, axis: int = 0) -> Any:
    size = a.shape[axis]
    if isinstance(parts, int):
        edges = [place * (size // parts) + min(place, size % parts) for place in range(parts + 1)]
    else:
        edges = [0, *parts, size]
    return [cut(a, axis, edges[place], edges[place + 1]) for place in range(len(edges) - 1)]


@implements(np.vsplit)
def _split_rows(a: AnyArray, parts: Any) -> Any:
    return _split_equally(a, parts, 0)


@implements(np.hsplit)
def _split_columns(a: AnyArray, parts: Any) -> Any:
    return _split_equally(a, parts, int(a.ndim > 1))


@implements(np.take, np.ndarray.take)
@takes_any_index
def take(a: DenseArray, indices: Any, axis: Any = None) -> Any:
    if axis is None or a.ndim == 1:
        return a.ravel()[numbers(indices)]
    if isinstance(indices, int):
        return move_axis(a, axis, 0)[indices].copy()
    at = position(axis, a.ndim)
    return view_as(around(a, at)[:, np.asarray(indices)], replaced(a.shape, at, len(indices)))


def _along(a: Any, indices: AnyArray, axis: Fixed) -> Any:
    grid = np.ix_(*tuple(np.arange(size) for size in a.shape))
    return tuple(indices if at == axis % a.ndim else grid[at] for at in range(a.ndim))


@implements(np.take_along_axis)
@takes_any_index
def _take_along(a: AnyArray, indices: Any, axis: Fixed = -1) -> Any:
    return a[_along(a, indices, axis)]


@implements(np.put_along_axis)
@takes_any_index
def _put_along(a: Any, indices: Any, values: Any, axis: Fixed) -> None:
    a[_along(a, indices, axis)] = values


@implements(np.delete)
@takes_any_index
def _delete(a: AnyArray, obj: Any, axis: Any = None) -> Any:
    kept = np.ones(a.size if axis is None else a.shape[axis], bool)
    kept[obj if isinstance(obj, slice) else numbers(obj)] = False
    return take(a, np.flatnonzero(kept), axis)


@implements(np.insert)
def _insert(a: AnyArray, obj: int, values: Any, axis: Any = None) -> Any:
    rows = a.ravel() if axis is None else move_axis(a, axis, 0)
    assert abs(obj) <= len(rows), IndexError("an index is out of bounds")
    new = at_least(np.asarray(values, a.dtype), rows.ndim)
    made = _concatenate((rows[:obj], np.broadcast_to(new, (len(new), *rows.shape[1:])), rows[obj:]))
    return made if axis is None else move_axis(made, 0, axis)


@implements(np.repeat, np.ndarray.repeat)
def _repeat(a: AnyArray, repeats: Any, axis: Any = None) -> Any:
    counts = np.broadcast_to(repeats, a.size if axis is None else a.shape[axis])
    sources, at = new_array(counts.sum(), int), 0
    for source, count in enumerate(counts):
        sources[at : at + count] = source
        at += count
    return take(a, sources, axis)


@implements(np.tile)
def _tile(a: DenseArray, reps: Any) -> Any:
    made = at_least(a, len(as_shape(reps)))
    counts = (1,) * (made.ndim - len(as_shape(reps))) + as_shape(reps)
    for axis in range(made.ndim):
        size = made.shape[axis]
        made = take(made, np.arange(size * counts[axis]) % size, axis)
    return made


@implements(np.roll)
def _roll(a: DenseArray, shift: Any, axis: Any = None) -> Any:
    if axis is None:
        return view_as(_rolled(a.ravel(), shift, 0), a.shape)
    if isinstance(axis, int):
        return _rolled(a, shift, position(axis, a.ndim))
    for place in range(len(axis)):
        a = _rolled(a, shift if isinstance(shift, int) else shift[place], position(axis[place], a.ndim))
    return a


def _rolled(a: Any, shift: int, axis: int) -> Any:
    made = new_array(a.shape, a.dtype)
    outer, size, inner = around(a, axis).shape
    source, target, moved = (
        view_as(a, (outer, size * inner)),
        view_as(made, (outer, size * inner)),
        shift % size * inner,
    )
    for row in range(outer):
        copy_into(target[row, moved:], source[row])
        copy_into(target[row, :moved], source[row, size * inner - moved :])
    return made


def copy_into(target: Any, source: Any) -> None:
    for place in range(len(target)):
        target[place] = source[place]


@implements(np.flip)
def _flip(a: AnyArray, axis: Any = None) -> Any:
    if axis is None:
        return a[(slice(None, None, -1),) * a.ndim]
    return move_axis(move_axis(a, axis, 0)[::-1], 0, axis)


@implements(np.flipud)
def _flip_rows(a: AnyArray) -> Any:
    return a[::-1]


@implements(np.fliplr)
def _flip_columns(a: AnyArray) -> Any:
    return a[:, ::-1]


@implements(np.rot90)
def _rotate(a: AnyArray, k: int = 1) -> Any:
    for _ in range(k % 4):
        a = np.swapaxes(a[:, ::-1], 0, 1)
    return a


@implements(np.pad)
def _pad(array: DenseArray, pad_width: Any, mode: Fixed = "constant", constant_values: Any = 0) -> Any:
    if mode not in ("constant", "edge", "wrap", "reflect", "symmetric"):
        refuse("this mode of `pad` is not compiled", "Use constant, edge, wrap, reflect or symmetric.")
    widths, fills = (
        np.broadcast_to(pad_width, (array.ndim, 2)),
        np.broadcast_to(constant_values, (array.ndim, 2)),
    )
    for axis in range(array.ndim):
        source, before = around(array, axis), widths[axis, 0]
        size = source.shape[1]
        assert min(before, widths[axis, 1]) >= 0, ValueError("`pad` is given a negative width")
        assert size or mode == "constant" or not before + widths[axis, 1], ValueError("`pad` lacks an edge")
        array = new_array(replaced(array.shape, axis, before + size + widths[axis, 1]), array.dtype)
        target = around(array, axis)
        for place in range(-before, size + widths[axis, 1]):
            if mode == "constant" and not 0 <= place < size:
                target[:, before + place] = fills[axis, int(place >= 0)]
            else:
                target[:, before + place] = source[:, _folded_back(place, size, mode)]
    return array


def _folded_back(place: int, size: int, mode: Fixed) -> int:
    if mode in ("constant", "edge"):
        return max(0, min(place, size - 1))
    period = size if mode == "wrap" else 2 * size if mode == "symmetric" else 2 * size - 2
    place %= period
    return place if place < size else period - place - (mode == "symmetric")


@implements(np.apply_along_axis)
def _along_axis(function: Any, axis: int, a: AnyArray, *rest: Any) -> Any:
    lines = move_axis(a, axis, -1)
    made = np.array([function(line, *rest) for line in lines.reshape(-1, lines.shape[-1])])
    made = view_as(made, lines.shape[:-1] + made.shape[1:])
    return made if made.ndim < a.ndim else move_axis(made, -1, axis)
