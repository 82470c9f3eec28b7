"""Fourier transforms."""

from __future__ import annotations

import functools
import math
from typing import Any

import numpy as np

from sagen.compiler.core.registry import AnyArray, DenseArray, Fixed, implements
from sagen.compiler.intrinsics.values import (
    has_fixed_length,
    new_array,
    view_as,
)
from sagen.compiler.numpy.shapes import move_axis


@functools.cache
def _roots_of_unity(size: int) -> Any:
    """The first half of them. Only powers of two are asked for, so few are ever kept."""
    return np.exp(-1j * math.tau * np.arange(size >> 1) / size)


def _by_halves(values: Any) -> Any:
    """The transform of a length that is a power of two (Cooley and Tukey, in Stockham's order)."""
    size = len(values)
    roots, source, target = _roots_of_unity(size), values.copy(), new_array(size, complex)
    stride = 1
    while stride < size:
        for start in range(0, size >> 1, stride):
            for at in range(start, start + stride):
                a, b = source[at], source[at + (size >> 1)]
                target[at + start], target[at + start + stride] = a + b, (a - b) * roots[start]
        source, target, stride = target, source, 2 * stride
    return source


def _transform(values: DenseArray) -> Any:
    """Any other length becomes a convolution of a length that is a power of two (Bluestein)."""
    size = len(values)
    if size & (size - 1) == 0:
        return _by_halves(values)
    chirp = np.exp(-1j * math.pi * (np.arange(size) ** 2 % (2 * size)) / size)
    room = 1 << (2 * size - 2).bit_length()
    a, b = np.zeros(room, complex), np.zeros(room, complex)
    a[:size], b[:size], b[room - size + 1 :] = values * chirp, chirp.conj(), chirp[:0:-1].conj()
    return _by_halves((_by_halves(a) * _by_halves(b)).conj())[:size].conj() * chirp / room


def _along(a: AnyArray, n: Any, axis: int, norm: Any, inverse: bool) -> Any:
    lines = move_axis(a, axis, -1)
    size = lines.shape[-1] if n is None else n
    assert size > 0, ValueError("a Fourier transform is taken of nothing")
    made = np.zeros((*lines.shape[:-1], size), complex)
    made[..., : lines.shape[-1]] = lines[..., :size]
    scale = math.sqrt(size) if norm == "ortho" else size if inverse != (norm == "forward") else 1
    for line in view_as(made, (made.size // size, size)):
        result = _transform(line.conj() if inverse else line)
        line[...] = (result.conj() if inverse else result) * (1 / scale)
    return np.ascontiguousarray(move_axis(made, -1, axis))


@implements(np.fft.fft)
def _fft(a: AnyArray, n: Any = None, axis: int = -1, norm: Any = None) -> Any:
    return _along(a, n, axis, norm, False)


@implements(np.fft.ifft)
def _ifft(a: AnyArray, n: Any = None, axis: int = -1, norm: Any = None) -> Any:
    return _along(a, n, axis, norm, True)


@implements(np.fft.rfft)
def _rfft(a: AnyArray, n: Any = None, axis: int = -1, norm: Any = None) -> Any:
    lines = move_axis(_fft(a, n, axis, norm), axis, -1)
    return np.ascontiguousarray(move_axis(lines[..., : lines.shape[-1] // 2 + 1], -1, axis))


@implements(np.fft.irfft)
def _irfft(a: AnyArray, n: Any = None, axis: int = -1, norm: Any = None) -> Any:
    lines = move_axis(a, axis, -1)
    size = 2 * lines.shape[-1] - 2 if n is None else n
    half = lines[..., : size // 2 + 1] * (1 + 0j)
    half[..., 1 : (size + 1) // 2] *= 2  # each of these stands for its mirror image too
    return move_axis(_ifft(half, size, -1, norm), -1, axis).real


@implements(np.fft.fft2)
def _fft2(a: AnyArray, norm: Any = None) -> Any:
    return _fft(_fft(a, None, -1, norm), None, -2, norm)


@implements(np.fft.ifft2)
def _ifft2(a: AnyArray, norm: Any = None) -> Any:
    return _ifft(_ifft(a, None, -1, norm), None, -2, norm)


@implements(np.fft.rfft2)
def _rfft2(a: AnyArray) -> Any:
    return _fft(_rfft(a), None, -2)


@implements(np.fft.irfft2)
def _irfft2(a: AnyArray, s: Any = None) -> Any:
    return _irfft(_ifft(a, None if s is None else s[0], -2), None if s is None else s[1])


@implements(np.fft.fftfreq)
def _frequencies(n: int, d: float = 1.0) -> Any:
    return ((np.arange(n) + n // 2) % n - n // 2) * (1.0 / (n * d))


@implements(np.fft.rfftfreq)
def _positive_frequencies(n: int, d: float = 1.0) -> Any:
    return np.arange(n // 2 + 1) * (1.0 / (n * d))


def _shifted(a: DenseArray, axes: Fixed, sign: int) -> Any:
    for axis in range(a.ndim) if axes is None else axes if has_fixed_length(axes) else (axes,):
        a = np.roll(a, sign * (a.shape[axis] // 2), axis)
    return a


@implements(np.fft.fftshift)
def _to_centre(x: AnyArray, axes: Any = None) -> Any:
    return _shifted(x, axes, 1)


@implements(np.fft.ifftshift)
def _from_centre(x: AnyArray, axes: Any = None) -> Any:
    return _shifted(x, axes, -1)
