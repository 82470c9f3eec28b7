"""Functions of each element, interpolation, convolution and windows."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from sagen.compiler.core.registry import AnyArray, DenseArray, FloatArray, implements
from sagen.compiler.intrinsics.values import (
    as_dtype,
    elementwise,
    inexact,
)
from sagen.compiler.library.containers.ordering import bisection
from sagen.compiler.numpy.creation import numbers
from sagen.compiler.numpy.shapes import move_axis

_LARGEST = float(np.finfo(float).max)


def _within(bound: Any, a: Any) -> Any:
    """A bound beyond the range of a narrow integer must not wrap round."""
    if isinstance(bound, int) and isinstance(a, np.ndarray) and a.dtype.kind in "iu" and a.dtype.itemsize < 8:
        return max(np.iinfo(a.dtype).min, min(bound, np.iinfo(a.dtype).max))
    return bound


@implements(np.clip, np.ndarray.clip)
def _clip(
    a: Any, a_min: Any = None, a_max: Any = None, out: Any = None, min: Any = None, max: Any = None
) -> Any:
    low, high = min if a_min is None else a_min, max if a_max is None else a_max
    low, high = _within(low, a), _within(high, a)
    if low is None or high is None:
        made = np.minimum(a, high) if low is None else np.maximum(a, low)
    else:
        made = np.minimum(np.maximum(a, low), high)
    if out is not None:
        out[...] = made
    return made if out is None else out


@implements(np.round, np.around, np.ndarray.round)
def _round(a: Any, decimals: int = 0) -> Any:
    given, scale = numbers(a), 10.0 ** abs(decimals)
    made = np.rint(given * scale) / scale if decimals >= 0 else np.rint(given / scale) * scale
    return as_dtype(made, given.dtype)


@implements(np.fix)
def _toward_zero(x: Any) -> Any:
    return np.trunc(x)


@implements(np.nan_to_num)
def _finite(x: Any, nan: float = 0.0, posinf: float = _LARGEST, neginf: float = -_LARGEST) -> Any:
    a = numbers(x)
    return np.where(a != a, nan, np.where(a == math.inf, posinf, np.where(a == -math.inf, neginf, a)))


@implements(np.select)
def _select(condlist: Any, choicelist: Any, default: Any = 0) -> Any:
    for condition, chosen in zip(condlist[::-1], choicelist[::-1], strict=True):
        default = np.where(condition, chosen, default)
    return default


@implements(np.piecewise)
def _piecewise(x: AnyArray, condlist: Any, funclist: Any) -> Any:
    made = np.zeros_like(x)
    for condition, piece in zip(condlist, funclist, strict=True):
        made[condition] = piece if isinstance(piece, (int, float)) else piece(x[condition])
    return made


@implements(np.sinc)
def _sinc(x: Any) -> Any:
    angle = math.pi * np.where(numbers(x) == 0, 1e-20, x)
    return np.sin(angle) / angle


@implements(np.unwrap)
def _unwrap(p: FloatArray, period: float = math.tau) -> Any:
    steps, made = np.diff(p), p.copy()
    wrapped = (steps + period / 2) % period - period / 2
    wrapped = np.where((wrapped == -period / 2) & (steps > 0), period / 2, wrapped)
    made[..., 1:] += np.where(np.abs(steps) < period / 2, 0, wrapped - steps).cumsum(-1)
    return made


def _interpolated(x: float, table: Any, left: float, right: float) -> Any:
    xs, ys = table
    if x != x or x < xs[0] or x > xs[-1]:
        return left if x < xs[0] else right if x > xs[-1] else x
    at = bisection(xs, x, True) - 1
    return (
        ys[at]
        if xs[at] == x
        else inexact((ys[at + 1] - ys[at]) / (xs[at + 1] - xs[at]) * (x - xs[at]) + ys[at])
    )


@implements(np.interp)
def _interp(x: Any, xp: FloatArray, fp: FloatArray, left: Any = None, right: Any = None) -> Any:
    assert 0 < len(xp) == len(fp), "`interp` is given tables of unequal lengths"
    return elementwise(
        _interpolated,
        numbers(x),
        (xp, fp),
        fp[0] if left is None else left,
        fp[-1] if right is None else right,
    )


@implements(np.convolve, np.polymul)
def _convolve(a: DenseArray, v: DenseArray, mode: Any = "full") -> Any:
    short, long = min(len(a), len(v)), max(len(a), len(v))
    assert short, "an empty array is convolved"
    start = 0 if mode == "full" else (short - 1) // 2 if mode == "same" else short - 1
    made = np.zeros(
        long if mode == "same" else long + short - 1 - 2 * start, np.result_type(a.dtype, v.dtype)
    )
    for place in range(len(made)):
        total, at = made[place], start + place
        for source in range(max(0, at - len(v) + 1), min(len(a), at + 1)):
            total += a[source] * v[at - source]
        made[place] = inexact(total)
    return made


@implements(np.correlate)
def _correlate(a: DenseArray, v: DenseArray, mode: Any = "valid") -> Any:
    if len(v) > len(a):
        return _convolve(np.conj(v), a[::-1], mode)[::-1]
    return _convolve(a, np.conj(v[::-1]), mode)


def _slopes(f: Any, spacing: Any, axis: int) -> Any:
    y = move_axis(f, axis, -1)
    assert y.shape[-1] > 1, ValueError("a gradient is taken of fewer than two numbers")
    made = np.empty(y.shape, f.dtype)
    if isinstance(spacing, (int, float)):
        first = last = spacing
        made[..., 1:-1] = (y[..., 2:] - y[..., :-2]) / (2.0 * spacing)
    else:
        assert len(spacing) == y.shape[-1], ValueError("a gradient lacks one coordinate for each value")
        gaps = np.diff(spacing)
        first, last, back, on = gaps[0], gaps[-1], gaps[:-1], gaps[1:]
        weights = -on / (back * (back + on)), (on - back) / (back * on), back / (on * (back + on))
        made[..., 1:-1] = weights[0] * y[..., :-2] + weights[1] * y[..., 1:-1] + weights[2] * y[..., 2:]
    made[..., 0], made[..., -1] = (y[..., 1] - y[..., 0]) / first, (y[..., -1] - y[..., -2]) / last
    return np.ascontiguousarray(move_axis(made, -1, axis))


@implements(np.gradient)
def _gradient(f: FloatArray, *spacings: Any, axis: Any = None) -> Any:
    each = spacings if len(spacings) > 1 else (spacings or (1.0,)) * f.ndim
    if axis is not None or f.ndim == 1:
        return _slopes(f, each[0], -1 if axis is None else axis)
    return tuple(_slopes(f, each[at], at) for at in range(f.ndim))


def _cosine_window(size: int, weights: Any) -> Any:
    angle = math.pi * np.arange(1 - size, size, 2) / max(1, size - 1)
    return weights[0] + weights[1] * np.cos(angle) + weights[2] * np.cos(2 * angle)


@implements(np.hanning)
def _hanning(size: int) -> Any:
    return _cosine_window(size, (0.5, 0.5, 0.0))


@implements(np.hamming)
def _hamming(size: int) -> Any:
    return _cosine_window(size, (0.54, 0.46, 0.0))


@implements(np.blackman)
def _blackman(size: int) -> Any:
    return _cosine_window(size, (0.42, 0.5, 0.08))


@implements(np.bartlett)
def _bartlett(size: int) -> Any:
    return 1 - np.abs(np.arange(1 - size, size, 2)) / max(1, size - 1)
