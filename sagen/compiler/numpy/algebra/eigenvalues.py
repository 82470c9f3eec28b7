"""Eigenvalues and eigenvectors of any real matrix.

Their order and signs are arbitrary, yet an author's numbers show them. So these take the steps that LAPACK
takes on small matrices: balancing, reflections to Hessenberg form, and Francis's double shifts with the tests
for a split of Ahues and Tisseur (1997). Throughout, the matrix that was given equals `z @ h @ inv(z)`.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from sagen.compiler.core.registry import FloatArray, implements, out_of_line
from sagen.compiler.frames import complex_for_real
from sagen.compiler.intrinsics.values import inexact, refuse
from sagen.compiler.numpy.algebra.decompositions import givens, strided, turn
from sagen.compiler.numpy.algebra.linalg import inner_product

_ULP = 2.0**-52
_TINY = 1e-290
_NUMPY_MAY_GIVE_REALS = np.isrealobj(np.linalg.eigvals(np.eye(1)))
_WERE_REAL = np.zeros(1, bool)  # whether all the latest eigenvalues were


def _length(line: Any) -> float:
    return math.sqrt(inner_product(line, line))


def _stands_alone(h: Any, at: int, low: int, high: int) -> bool:
    return not any(h[at, other] for other in range(low, high + 1) if other != at)


@out_of_line
def _exchange(h: Any, z: Any, one: int, other: int) -> None:
    for rows in (h, h.T, z.T):
        for at in range(len(h)):
            rows[one, at], rows[other, at] = rows[other, at], rows[one, at]


def _isolate(h: Any, z: Any) -> tuple[int, int]:
    """Move to the corners the eigenvalues that can be read off. Gives the first and last other row."""
    low, high, before = 0, len(h) - 1, -1
    while high != before:
        before = high
        for row in range(high, -1, -1):
            if _stands_alone(h, row, 0, high):
                _exchange(h, z, row, high)
                high -= 1
    before = -1
    while low != before:
        before = low
        for column in range(low, high + 1):
            if _stands_alone(h.T, column, low, high):
                _exchange(h, z, column, low)
                low += 1
    return low, high


def _evening_factor(column: float, row: float) -> float:
    """The power of two that brings two lengths closest, or 1 if little is gained."""
    if not (column and row):
        return 1.0
    factor = 1.0
    while column * factor < row / factor / 2:
        factor *= 2
    while column * factor / 2 >= row / factor:
        factor /= 2
    return factor if column * factor + row / factor < 0.95 * (column + row) else 1.0


def _balance(h: Any, z: Any, low: int, high: int) -> None:
    changed = True
    while changed:
        changed = False
        for at in range(low, high + 1):
            factor = _evening_factor(_length(h.T[at, low : high + 1]), _length(h[at, low : high + 1]))
            changed |= factor != 1
            for other in range(len(h)):
                h[at, other] /= factor
                h[other, at] *= factor
                z[other, at] *= factor


@out_of_line
def _mirror(h: Any, z: Any, top: int, v: Any, column: int) -> None:
    """Reflect the axes from `top` on so that `v` lies along the first. Below it, `column` is then zero."""
    if not v[1:].any():
        return
    beta = -math.copysign(_length(v), v[0])
    share = (beta - v[0]) / beta
    v /= v[0] - beta
    v[0] = 1
    for lines in (h.T, h, z):
        for line in lines[:, top : top + len(v)]:
            factor = share * inner_product(v, line)
            for at in range(len(v)):
                line[at] -= factor * v[at]
    for row in range(top + 1, top + len(v) if column >= 0 else 0):
        h[row, column] = 0


def _splits_above(h: Any, row: int, low: int, high: int) -> bool:
    a, b, c, d = h[row - 1, row - 1], abs(h[row - 1, row]), abs(h[row, row - 1]), h[row, row]
    near = abs(a) + abs(d)
    if not near:
        near = sum(abs(h[at, at - 1]) for at in (row - 1, row + 1) if low < at <= high)
    if c <= _TINY or c > _ULP * near:
        return bool(c <= _TINY)
    scale = max(abs(d), abs(a - d)) + max(b, c)
    return bool(b / scale * c <= max(_TINY, _ULP * abs(d) / scale * abs(a - d)))


def _shift(h: Any, top: int, end: int, tries: int) -> tuple[float, float]:
    """The real and imaginary parts of a pair of shifts. Every tenth try takes odd ones, to break a cycle."""
    a, b, c, d = h[end - 1, end - 1], h[end - 1, end], h[end, end - 1], h[end, end]
    if tries % 10 == 0:
        row = top + 2 if tries % 20 else end
        c = abs(h[row, row - 1]) + abs(h[row - 1, row - 2])
        a = d = 0.75 * c + (h[top, top] if tries % 20 else d)
        b = -0.4375 * c
    mean = (a + d) / 2
    square = (a - mean) * (d - mean) - b * c
    root = math.sqrt(abs(square))
    if square >= 0:
        return mean, root
    return mean + root if abs(mean + root - d) <= abs(mean - root - d) else mean - root, 0.0


def _bulge(h: Any, top: int, end: int, real: float, imaginary: float) -> tuple[int, Any]:
    """The lowest row at which a sweep can begin, and the vector that it begins with."""
    at = end - 2
    while True:
        gap, below = h[at, at] - real, h[at + 1, at]
        scale = abs(gap) + imaginary + abs(below)
        below /= scale
        x = below * h[at, at + 1] + gap * (gap / scale) + imaginary * (imaginary / scale)
        y, w = below * (h[at, at] + h[at + 1, at + 1] - real - real), below * h[at + 2, at + 1]
        if at == top or abs(h[at, at - 1]) * (abs(y) + abs(w)) <= _ULP * abs(x) * (
            abs(h[at - 1, at - 1]) + abs(h[at, at]) + abs(h[at + 1, at + 1])
        ):
            return at, np.array((x, y, w)) / (abs(x) + abs(y) + abs(w))
        at -= 1


def _sweep(h: Any, z: Any, top: int, end: int, tries: int) -> None:
    start, v = _bulge(h, top, end, *_shift(h, top, end, tries))
    _mirror(h, z, start, v, start - 1)
    for row in range(start + 1, end):
        _mirror(h, z, row, h[row : min(row + 2, end) + 1, row - 1].copy(), row - 1)


@out_of_line
def _rotate(h: Any, z: Any, at: int, c: float, s: float) -> None:
    for rows in (h, h.T, z.T):
        turn(rows, at, c, s)


def _standardise(h: Any, z: Any, at: int) -> None:
    """Make a block of two triangular if its values are real, and otherwise equal along its diagonal."""
    to = at + 1
    b, c, half = h[at, to], h[to, at], (h[at, at] - h[to, to]) / 2
    square = half * half + b * c
    if b and square >= 4 * _ULP * max(abs(half), abs(b), abs(c)):
        x = half + math.copysign(math.sqrt(square), half)
        _rotate(h, z, at, x / math.hypot(x, c), c / math.hypot(x, c))
        h[to, at] = 0
    elif b and (half or (b > 0) == (c > 0)):
        size = math.hypot(b + c, 2 * half)
        cosine = math.sqrt((1 + abs(b + c) / size) / 2)
        _rotate(h, z, at, cosine, -half / (size * cosine) * math.copysign(1, b + c))
        h[at, at] = h[to, to] = (h[at, at] + h[to, to]) / 2
    b, c = h[at, to], h[to, at]
    if c and (not b or (b > 0) == (c > 0)):
        _rotate(h, z, at, math.sqrt(b / (b + c)), math.sqrt(c / (b + c)))
        h[to, at] = 0


def _iterate(h: Any, z: Any, low: int, high: int) -> None:
    end, tries = high, 0
    while end >= low:
        top = end
        while top > low and not _splits_above(h, top, low, high):
            top -= 1
        if top > low:
            h[top, top - 1] = 0
        if top == end - 1:
            _standardise(h, z, top)
        if top >= end - 1:
            end, tries = top - 1, 0
        else:
            tries += 1
            assert tries <= 30 * max(10, len(h)), "eigenvalues do not converge"
            _sweep(h, z, top, end, tries)


@out_of_line
def _schur(a: Any) -> Any:
    """`h`, triangular but for a block of two for each complex pair; `z`; its eigenvalues; and their unit."""
    if np.iscomplexobj(a) or a.ndim != 2:
        refuse("eigenvalues are compiled only for one matrix of real numbers", "Write it another way.")
    assert len(a) == a.shape[1], np.linalg.LinAlgError("a matrix is not square")
    assert np.isfinite(a).all(), np.linalg.LinAlgError("a matrix holds an infinity or NaN")
    power = math.frexp(np.abs(a).max(initial=0))[1]
    # Beyond these sizes, squares would overflow or vanish. A power of two changes no digit.
    unit = math.ldexp(1.0, power - max(-300, min(power, 300)))
    h, z, values = strided(a.copy() / unit), strided(np.eye(len(a))), np.zeros(len(a), complex)
    low, high = _isolate(h, z)
    _balance(h, z, low, high)
    for row in range(low + 1, high):
        _mirror(h, z, row, h[row : high + 1, row - 1].copy(), row - 1)
    _iterate(h, z, low, high)
    for at in range(len(a)):
        values[at] = inexact(h[at, at])
        if at and h[at, at - 1]:
            values[at] -= 1j * math.sqrt(abs(h[at, at - 1])) * math.sqrt(abs(h[at - 1, at]))
            values[at - 1] = values[at].conjugate()
    if _NUMPY_MAY_GIVE_REALS:
        complex_for_real()
        _WERE_REAL[0] = not values.imag.any()
    return h, z, values, unit


@implements("check_stays_real")
def _check_stays_real(given: Any, result: Any) -> None:
    """NumPy gives NaN for the root or logarithm of a negative eigenvalue, if it has made them all real."""
    leaves = not given.imag and abs(result.imag) > 1e-12 * abs(result.real)
    assert not (leaves and _WERE_REAL[0]), "a real eigenvalue is outside a function's domain; take `.real`"


def _substitute(h: Any, x: Any, value: complex, row: int) -> None:
    """Fill in an eigenvector of `h` from a row upwards. A repeated value is taken to be a hair apart."""
    least = max(_ULP * (abs(value.real) + abs(value.imag)), _TINY)
    while row >= 0:
        d, rest = h[row, row] - value, -(h[row] * x).sum()
        if row and h[row, row - 1]:
            a, b, c = h[row - 1, row - 1] - value, h[row - 1, row], h[row, row - 1]
            above, divisor = -(h[row - 1] * x).sum(), (a * d - b * c) or least * max(abs(b), abs(c))
            x[row - 1], x[row] = (d * above - b * rest) / divisor, (a * rest - c * above) / divisor
            row -= 2
        else:
            x[row] = rest / (d if abs(d) >= least else least)
            row -= 1
        x /= np.abs(x).max()


def _vector(h: Any, z: Any, at: int, value: complex) -> Any:
    """Of length 1. If it is complex, its largest element is real."""
    x = np.zeros(len(h), complex)
    if not value.imag:
        x[at] = 1
    elif abs(h[at, at + 1]) >= abs(h[at + 1, at]):
        x[at], x[at + 1] = 1, 1j * value.imag / h[at, at + 1]
    else:
        x[at], x[at + 1] = -value.imag / h[at + 1, at], 1j
    _substitute(h, x, value, at - 1)
    x = (z * x).sum(1)
    sizes = x.real**2 + x.imag**2
    largest = sizes.argmax()
    c, s, _ = givens(x[largest].real, x[largest].imag)
    x *= complex(c, -s) / math.sqrt(sizes.sum())
    x[largest] = x[largest].real
    return x


@implements(np.linalg.eigvals)
def _eigenvalues(a: FloatArray) -> Any:
    _, _, values, unit = _schur(a)
    return values * unit


@implements(np.linalg.eig)
def _eig(a: FloatArray) -> Any:
    h, z, values, unit = _schur(a)
    vectors = np.zeros(a.shape, complex)
    for at, value in enumerate(values):
        vectors[:, at] = vectors[:, at - 1].conj() if value.imag < 0 else _vector(h, z, at, value)
    return values * unit, vectors
