"""Complex numbers."""

from __future__ import annotations

import cmath
import math
from typing import Any

import numpy as np

from sagen.compiler.core.registry import Number, implements
from sagen.compiler.intrinsics.values import (
    as_dtype,
    elementwise,
    inexact,
    make_complex,
    nesting,
    parts_of,
)
from sagen.compiler.numpy.creation import numbers


@implements(complex)
def _complex(real: Number = 0.0, imag: Number = 0.0) -> Any:
    return (
        real + 1j * imag
        if isinstance(real, complex) or isinstance(imag, complex)
        else make_complex(real, imag)
    )


@implements(np.real, np.ndarray.real)
def _real(value: Any) -> Any:
    if isinstance(value, complex):
        return parts_of(value)[0]
    value = numbers(value)
    return elementwise(_real, value) if np.iscomplexobj(value) else value


@implements(np.imag, np.ndarray.imag)
def _imaginary(value: Any) -> Any:
    value = numbers(value)
    return elementwise(_imaginary, value) if isinstance(value, np.ndarray) else parts_of(value)[1]


@implements(np.iscomplexobj)
def _is_complex(value: Any) -> Any:
    return nesting(value)[0].kind == "c"


@implements(np.angle, cmath.phase)
def _angle(z: Any, deg: bool = False) -> Any:
    return np.arctan2(_imaginary(z), _real(z)) * (180 / math.pi if deg else 1.0)


@implements((np.add, complex))
def _add(a: complex, b: complex) -> Any:
    return make_complex(a.real + b.real, a.imag + b.imag)


@implements((np.subtract, complex))
def _subtract(a: complex, b: complex) -> Any:
    return make_complex(a.real - b.real, a.imag - b.imag)


@implements((np.multiply, complex))
def _multiply(a: complex, b: complex) -> Any:
    # NumPy fuses these where the processor can, which changes the last bit.
    return inexact(make_complex(a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real))


@implements((np.divide, complex))
def _divide(a: complex, b: complex) -> Any:
    """Smith's method, which does not overflow."""
    if abs(b.real) < abs(b.imag):
        a, b = make_complex(a.imag, -a.real), make_complex(b.imag, -b.real)
    ratio = b.imag / b.real if b.imag else 0.0
    scale = b.real + b.imag * ratio
    return inexact(make_complex((a.real + a.imag * ratio) / scale, (a.imag - a.real * ratio) / scale))


@implements((np.negative, complex))
def _negative(z: complex) -> Any:
    return make_complex(-z.real, -z.imag)


@implements((np.conjugate, complex))
def _conjugate(z: complex) -> Any:
    return make_complex(z.real, -z.imag)


@implements(np.ndarray.conj, np.ndarray.conjugate)
def _conjugated(value: Any) -> Any:
    return np.conjugate(value)


@implements((np.equal, complex))
def _equal(a: complex, b: complex) -> bool:
    return a.real == b.real and a.imag == b.imag


@implements((np.not_equal, complex))
def _not_equal(a: complex, b: complex) -> bool:
    return not _equal(a, b)


@implements((np.less, complex))
def _less(a: complex, b: complex) -> bool:
    """NumPy orders by real parts, and then by imaginary ones."""
    return a.real < b.real or (a.real == b.real and a.imag < b.imag)


@implements((np.greater, complex))
def _greater(a: complex, b: complex) -> bool:
    return _less(b, a)


@implements((np.less_equal, complex))
def _at_most(a: complex, b: complex) -> bool:
    return _less(a, b) or _equal(a, b)


@implements((np.greater_equal, complex))
def _at_least(a: complex, b: complex) -> bool:
    return _at_most(b, a)


@implements((np.maximum, complex))
def _maximum(a: complex, b: complex) -> Any:
    return a if a != a or _at_least(a, b) else b


@implements((np.minimum, complex))
def _minimum(a: complex, b: complex) -> Any:
    return a if a != a or _at_most(a, b) else b


@implements(np.isreal)
def _is_real(value: Any) -> Any:
    return np.imag(value) == 0


@implements((np.absolute, complex))
def _absolute(z: complex) -> Any:
    square = z.real * z.real + z.imag * z.imag
    return inexact(np.sqrt(square)) if 1e-290 < square < 1e290 else np.hypot(z.real, z.imag)


@implements((np.rint, complex))
def _rint(z: complex) -> Any:
    return make_complex(np.rint(z.real), np.rint(z.imag))


@implements(cmath.rect)
def _from_polar(size: float, angle: float) -> Any:
    return make_complex(size * np.cos(angle), size * np.sin(angle))


@implements(cmath.polar)
def _polar(z: Number) -> Any:
    return abs(z), _angle(z)


@implements((np.exp, complex), cmath.exp)
def _exp(z: Number) -> Any:
    return _from_polar(np.exp(z.real), z.imag)


@implements((np.log, complex), cmath.log)
def _log(z: Number) -> Any:
    return make_complex(np.log(abs(z)), _angle(z))


@implements((np.sqrt, complex), cmath.sqrt)
def _sqrt(z: Number) -> Any:
    larger = np.sqrt((abs(z) + abs(z.real)) / 2)
    smaller = abs(z.imag) / (2 * larger) if larger else 0.0
    real, imaginary = (larger, smaller) if z.real >= 0 else (smaller, larger)
    return make_complex(real, math.copysign(imaginary, z.imag))


@implements((np.power, complex))
def _power(base: complex, exponent: complex) -> Any:
    return _exp(exponent * _log(base)) if base else as_dtype(exponent == 0, complex)


@implements((np.sinh, complex), cmath.sinh)
def _sinh(z: Number) -> Any:
    return make_complex(np.sinh(z.real) * np.cos(z.imag), np.cosh(z.real) * np.sin(z.imag))


@implements((np.cosh, complex), cmath.cosh)
def _cosh(z: Number) -> Any:
    return make_complex(np.cosh(z.real) * np.cos(z.imag), np.sinh(z.real) * np.sin(z.imag))


@implements((np.tanh, complex), cmath.tanh)
def _tanh(z: Number) -> Any:
    z = make_complex(np.minimum(np.maximum(z.real, -300.0), 300.0), float(z.imag))  # or both parts overflow
    return _sinh(z) / _cosh(z)


@implements((np.sin, complex), cmath.sin)
def _sin(z: Number) -> Any:
    return -1j * _sinh(1j * z)


@implements((np.cos, complex), cmath.cos)
def _cos(z: Number) -> Any:
    return _cosh(1j * z)


@implements((np.tan, complex), cmath.tan)
def _tan(z: Number) -> Any:
    return -1j * _tanh(1j * z)
