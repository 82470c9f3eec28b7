"""Means, spreads and correlations."""

from __future__ import annotations

import statistics
from typing import Any

import numpy as np

from sagen.compiler.core.registry import AnyArray, Fixed, FloatArray, implements
from sagen.compiler.intrinsics.values import (
    inexact,
)
from sagen.compiler.library.containers.iteration import position
from sagen.compiler.numpy.reductions import along, total_of
from sagen.compiler.numpy.shapes import replaced


def _mean_of(line: Any) -> Any:
    return total_of(line) / len(line)


@implements(np.mean, np.ndarray.mean)
def _mean(a: AnyArray, axis: Any = None, dtype: Fixed = None, keepdims: Fixed = False) -> Any:
    return along(_mean_of, np.asarray(a, dtype), axis, keepdims)


def _variance_of(line: Any, ddof: Any) -> Any:
    deviations = line - _mean_of(line)
    squares = (deviations * np.conj(deviations)).real
    return inexact(total_of(squares) / max(0, len(line) - ddof))


@implements(np.var, np.ndarray.var)
def _var(a: AnyArray, axis: Any = None, ddof: Any = 0, keepdims: Fixed = False) -> Any:
    return along(_variance_of, a, axis, keepdims, ddof)


@implements(np.std, np.ndarray.std)
def _std(a: AnyArray, axis: Any = None, ddof: Any = 0, keepdims: Fixed = False) -> Any:
    return np.sqrt(_var(a, axis, ddof, keepdims))


def of_numbers(line: Any, reduce: Any, *options: Any) -> Any:
    return reduce(line[line == line], *options)


@implements(np.nansum)
def _sum_of_numbers(a: AnyArray, axis: Any = None, keepdims: Fixed = False) -> Any:
    return np.sum(np.where(a == a, a, 0), axis, None, keepdims)


@implements(np.nanmean)
def _mean_of_numbers(a: AnyArray, axis: Any = None, keepdims: Fixed = False) -> Any:
    return _sum_of_numbers(a, axis, keepdims) / np.sum(a == a, axis, None, keepdims)


@implements(np.nanvar)
def _var_of_numbers(a: AnyArray, axis: Any = None, ddof: Any = 0, keepdims: Fixed = False) -> Any:
    return along(of_numbers, a, axis, keepdims, _variance_of, ddof)


@implements(np.nanstd)
def _std_of_numbers(a: AnyArray, axis: Any = None, ddof: Any = 0, keepdims: Fixed = False) -> Any:
    return np.sqrt(_var_of_numbers(a, axis, ddof, keepdims))


def _at_least(count: int, data: Any) -> Any:
    items = list(data)
    assert len(items) >= count, statistics.StatisticsError("a statistic is taken of too few numbers")
    return items


@implements(statistics.mean, statistics.fmean)
def _plain_mean(data: Any) -> Any:
    return inexact(np.mean(_at_least(1, data)))


@implements(statistics.median)
def _plain_median(data: Any) -> Any:
    return np.median(_at_least(1, data))


@implements(statistics.stdev)
def _sample_deviation(data: Any) -> Any:
    return np.std(_at_least(2, data), ddof=1)


@implements(statistics.pstdev)
def _population_deviation(data: Any) -> Any:
    return np.std(_at_least(1, data))


@implements(np.average)
def _average(a: AnyArray, axis: Any = None, weights: AnyArray = None) -> Any:
    if weights is None:
        return _mean(a, axis)
    if weights.ndim < a.ndim:
        weights = weights.reshape(replaced((1,) * a.ndim, position(axis, a.ndim), -1))
    assert axis is not None or weights.shape == a.shape, "there is not one weight for each value"
    total = np.sum(weights, axis)
    assert np.all(total != 0), "the weights of an average add up to zero"
    return np.sum(a * weights, axis) / total


@implements(np.cov)
def _covariance(
    m: FloatArray, y: FloatArray = None, rowvar: bool = True, bias: bool = False, ddof: Any = None
) -> Any:
    rows = np.atleast_2d(m if rowvar else m.T)
    rows = rows if y is None else np.vstack((rows, y if rowvar else y.T))
    centred = rows - _mean(rows, 1, keepdims=True)
    made = centred @ centred.T / (rows.shape[1] - (1 - bias if ddof is None else ddof))
    return made[0, 0] if m.ndim == 1 and y is None else made


@implements(np.corrcoef)
def _correlation(x: FloatArray, y: FloatArray = None, rowvar: bool = True) -> Any:
    made = _covariance(x, y, rowvar)
    spread = np.sqrt(np.diagonal(made))
    return np.clip(made / spread[:, None] / spread, -1, 1)
