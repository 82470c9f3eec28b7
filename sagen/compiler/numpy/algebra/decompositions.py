"""QR, singular values and symmetric eigenvalues, and least squares from them.

A singular vector's sign is arbitrary, yet an author's numbers show it. So these take the steps that LAPACK
takes on small matrices: Householder reflections, then implicit QR with its choices of direction and shift
(Golub and Kahan, 1965; Demmel and Kahan, 1990).
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from sagen.compiler.core.registry import Fixed, FloatArray, implements, out_of_line
from sagen.compiler.numpy.algebra.linalg import inner_product

_EPSILON = 2.0**-53
_TOLERANCE = _EPSILON**0.875


@out_of_line
def _reflect(a: Any, row: int, column: int, others: Any) -> None:
    """Zero a column of `a` below a row, by a reflection that is also applied to the rows of `others`."""
    v = a[row:, column].copy()
    if not v[1:].any():
        return
    beta = -math.copysign(math.sqrt(inner_product(v, v)), v[0])
    v[0] -= beta
    for matrix in (a, others):
        for line in matrix[row:].T:
            factor = inner_product(v, line) / (beta * v[0])
            for place in range(len(v)):
                line[place] += factor * v[place]
    a[row:, column] = 0
    a[row, column] = beta


def strided(a: Any) -> Any:
    return a.T.T


@implements(np.linalg.qr)
def _qr(a: FloatArray) -> Any:
    r, q, rank = a.copy(), np.eye(len(a)), min(a.shape)
    for column in range(rank):
        _reflect(strided(r), column, column, strided(q))
    return q[:rank].T.copy(), r[:rank]


def givens(f: float, g: float) -> tuple[float, float, float]:
    if g == 0 or f == 0:
        return (1.0, 0.0, f) if g == 0 else (0.0, math.copysign(1, g), abs(g))
    r = math.copysign(math.hypot(f, g), f)
    return f / r, g / r, r


@out_of_line
def turn(rows: Any, at: int, c: float, s: float) -> None:
    for place in range(rows.shape[1]):
        x, y = rows[at, place], rows[at + 1, place]
        rows[at, place], rows[at + 1, place] = c * x + s * y, c * y - s * x


def _svd_of_two(f: float, g: float, h: float) -> tuple[float, float, float, float, float, float]:
    """Of [[f, g], [0, h]]: the larger and the smaller value, signed, and the left and right rotations."""
    swapped = abs(h) > abs(f)
    big, small = (h, f) if swapped else (f, h)
    if abs(big) < _EPSILON * abs(g):
        high, low, left, right = abs(g), abs(big / g * small), (1.0, small / g), (big / g, 1.0)
    else:
        gap, m = (abs(big) - abs(small)) / abs(big), g / big
        s, r = math.hypot(2 - gap, m), math.hypot(gap, m)
        mean = 0.5 * (s + r)
        t = (m / (s + 2 - gap) + m / (r + gap)) * (1 + mean)
        right = 2 / math.hypot(t, 2), t / math.hypot(t, 2)
        high, low = abs(big) * mean, abs(small) / mean
        left = (right[0] + right[1] * m) / mean, small / big * right[1] / mean
    cl, sl, cr, sr = (right[1], right[0], left[1], left[0]) if swapped else (*left, *right)
    sign = math.copysign(1, sr * cl * g if abs(g) > abs(big) else sr * sl * h if swapped else cr * cl * f)
    return sign * high, sign * math.copysign(1, f) * math.copysign(1, h) * low, cl, sl, cr, sr


def _chase(d: Any, e: Any, left: Any, right: Any, largest: float, order: int) -> None:
    """One step of implicit QR from the top of a bidiagonal block, unless it is found to split."""
    last = len(e) - 1
    if abs(e[last]) <= _TOLERANCE * abs(d[last + 1]):
        e[last] = 0
        return
    bound = least = abs(d[0])
    for at in range(len(e)):
        if abs(e[at]) <= _TOLERANCE * bound:
            e[at] = 0
            return
        bound = abs(d[at + 1]) * (bound / (bound + abs(e[at])))
        least = min(least, bound)
    shift = abs(_svd_of_two(d[last], e[last], d[last + 1])[1])
    if order * least / largest <= 0.01 or (shift / d[0]) ** 2 < _EPSILON:
        return _chase_without_shift(d, e, left, right)
    f, g = (abs(d[0]) - shift) * (math.copysign(1, d[0]) + shift / d[0]), e[0]
    for at in range(len(e)):
        c, s, r = givens(f, g)
        if at:
            e[at - 1] = r
        f, e[at], g, d[at + 1] = c * d[at] + s * e[at], c * e[at] - s * d[at], s * d[at + 1], c * d[at + 1]
        turn(right, at, c, s)
        c, s, d[at] = givens(f, g)
        f, d[at + 1] = c * e[at] + s * d[at + 1], c * d[at + 1] - s * e[at]
        if at < last:
            g, e[at + 1] = s * e[at + 1], c * e[at + 1]
        turn(left, at, c, s)
    e[last] = f


def _chase_without_shift(d: Any, e: Any, left: Any, right: Any) -> None:
    c, left_c, left_s = 1.0, 1.0, 0.0
    for at in range(len(e)):
        c, s, r = givens(d[at] * c, e[at])
        if at:
            e[at - 1] = left_s * r
        left_c, left_s, d[at] = givens(left_c * r, d[at + 1] * s)
        turn(right, at, c, s)
        turn(left, at, left_c, left_s)
    d[-1], e[-1] = d[-1] * c * left_c, d[-1] * c * left_s


def _diagonalise(d: Any, e: Any, left: Any, right: Any) -> None:
    bound = least = abs(d[0])
    for at in range(len(e) if least else 0):
        bound = abs(d[at + 1]) * (bound / (bound + abs(e[at])))
        least = np.fmin(least, bound)
    negligible, end, old, downward = (
        max(_TOLERANCE * least / math.sqrt(len(d)), 1e-300),
        len(d) - 1,
        (-1, -1),
        True,
    )
    for _ in range(60 * len(d)):
        start = end
        while start > 0 and abs(e[start - 1]) > negligible:
            start -= 1
        if end - start == 1:
            d[start], d[end], cl, sl, cr, sr = _svd_of_two(d[start], e[start], d[end])
            turn(left, start, cl, sl)
            turn(right, start, cr, sr)
        if end - start < 2:
            if (end := start - 1) <= 0:
                return
            continue
        if start > old[1] or end < old[0]:
            downward = abs(d[start]) >= abs(d[end])
        old, step, block = (start, end), 1 if downward else -1, slice(start, end + 1)
        one, other = (left, right) if downward else (right, left)
        largest = max(np.abs(d[block]).max(), np.abs(e[start:end]).max())
        _chase(
            d[block][::step], e[start:end][::step], one[block][::step], other[block][::step], largest, len(d)
        )
    raise np.linalg.LinAlgError("singular values do not converge")


@out_of_line
def _svd_of_tall(a: Any) -> Any:
    """Uᵀ, the singular values and Vᵀ."""
    rows, size = a.shape
    b, left, right = strided(a.copy()), strided(np.eye(rows)), strided(np.eye(size))
    for column in range(size if rows >= size * 11 // 6 and rows > size else 0):
        _reflect(b, column, column, left)
    for column in range(size):
        _reflect(b, column, column, left)
        if column + 1 < size:
            _reflect(b.T, column + 1, column, right)
    d = np.diagonal(b).copy()
    _diagonalise(d, np.diagonal(b, 1).copy(), left, right)
    order = np.argsort(-np.abs(d))
    left[:size], right[...] = left[order], (right * np.copysign(1, d)[:, None])[order]
    return left, np.abs(d)[order], right


@implements(np.linalg.svd)
def _svd(a: FloatArray, full_matrices: bool = True, compute_uv: Fixed = True) -> Any:
    assert np.all(a == a), np.linalg.LinAlgError("a matrix that is decomposed holds NaN")
    wide = a.shape[1] > len(a)
    long, values, short = _svd_of_tall(a.T.copy() if wide else a)
    long = long if full_matrices else long[: len(values)]
    if not compute_uv:
        return values
    return (short.T.copy(), values, long.copy()) if wide else (long.T.copy(), values, short.copy())


@implements(np.linalg.pinv)
def _pseudo_inverse(a: FloatArray, rcond: float = 1e-15) -> Any:
    u, values, vt = _svd(a, False)
    return vt.T @ (np.where(values > rcond * values[0], 1 / values, 0)[:, None] * u.T)


@implements(np.linalg.lstsq)
def _least_squares(a: FloatArray, b: FloatArray, rcond: Any = None) -> Any:
    assert len(a) == len(b), np.linalg.LinAlgError("the sides of a fit have unequal lengths")
    size, cutoff = min(a.shape), 2 * _EPSILON * max(a.shape) if rcond is None else rcond
    r, sides = strided(a.copy()), strided(b.reshape(len(b), -1).copy())
    for column in range(size):
        _reflect(r, column, column, sides)
    u, values, vt = _svd(r[:size], False)
    kept = values > cutoff * values[0]
    x = vt.T @ (np.where(kept, 1 / values, 0)[:, None] * (u.T @ sides[:size]))
    misses = (sides[size:] ** 2).sum(0)[: sides.shape[1] if len(a) > kept.sum() == a.shape[1] else 0]
    return x.ravel() if b.ndim == 1 else x, misses, kept.sum(), values


@implements(np.linalg.matrix_rank)
def _rank(a: FloatArray) -> Any:
    values = _svd(a, False, False)
    return (values > values[0] * max(a.shape) * 2 * _EPSILON).sum()


@implements(np.linalg.cond)
def _condition(a: FloatArray) -> Any:
    values = _svd(a, False, False)
    return values[0] / values[-1]


def _eigen_of_two(a: float, b: float, c: float) -> tuple[float, float, float, float]:
    """Of [[a, b], [b, c]]: the value of larger size, the other, and the first's vector."""
    root = math.hypot(a - c, 2 * b)
    first = 0.5 * (a + c + (-root if a + c < 0 else root))
    across = a - c + (root if a >= c else -root)
    if abs(across) > abs(2 * b):
        y = 1 / math.hypot(1, 2 * b / across)
        x = -2 * b / across * y
    else:
        x = 1 / math.hypot(1, across / (2 * b))
        y = -across / (2 * b) * x
    x, y = (-y, x) if (a + c >= 0) == (a >= c) else (x, y)
    return first, (a * c - b * b) / first, x, y


def _ql_step(d: Any, e: Any, vectors: Any) -> None:
    g = (d[1] - d[0]) / (2 * e[0])
    g, c, s, p = d[-1] - d[0] + e[0] / (g + math.copysign(math.hypot(g, 1), g)), 1.0, 1.0, 0.0
    for at in range(len(e) - 1, -1, -1):
        b = c * e[at]
        c, s, r = givens(g, s * e[at])
        if at + 1 < len(e):
            e[at + 1] = r
        g = d[at + 1] - p
        r = (d[at] - g) * s + 2 * c * b
        p, d[at + 1], g = s * r, g + s * r, c * r - b
        turn(vectors, at, c, -s)
    d[0], e[0] = d[0] - p, g


def _block_end(d: Any, e: Any, start: int) -> int:
    end = start
    while end < len(e) and e[end] ** 2 > _EPSILON**2 * abs(d[end] * d[end + 1]) + 1e-300:
        end += 1
    return end


def _settle(d: Any, e: Any, vectors: Any, step: int) -> None:
    d, e, turned, start = d[::step], e[::step], vectors[::step], 0
    for _ in range(60 * len(d)):
        end = _block_end(d, e, start)
        if end == start + 1:
            low, high = (start, end) if step > 0 else (end, start)
            d[low], d[high], c, s = _eigen_of_two(d[low], e[start], d[high])
            turn(turned, start, c, s * step)
        if end > start + 1:
            _ql_step(d[start : end + 1], e[start:end], turned[start:])
        elif (start := end + 1) >= len(d):
            return
    raise np.linalg.LinAlgError("eigenvalues do not converge")


@implements(np.linalg.eigh)
def _eigh(a: FloatArray) -> Any:
    b, vectors = strided(np.tril(a) + np.tril(a, -1).T), strided(np.eye(len(a)))
    for column in range(len(a) - 2):
        mirror = strided(np.eye(len(a)))
        _reflect(b.copy().T.T, column + 1, column, mirror)
        b, vectors = strided(mirror @ b @ mirror), strided(mirror @ vectors)
    d, e, start = np.diagonal(b).copy(), np.diagonal(b, -1).copy(), 0
    while start < len(a):
        end = _block_end(d, e, start)
        _settle(
            d[start : end + 1],
            e[start:end],
            vectors[start : end + 1],
            -1 if abs(d[end]) < abs(d[start]) else 1,
        )
        start = end + 1
    order = np.argsort(d)
    return d[order], vectors[order].T.copy()


@implements(np.linalg.eigvalsh)
def _eigenvalues(a: FloatArray) -> Any:
    return _eigh(a)[0]
