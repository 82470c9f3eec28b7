"""NumPy's checks of a distribution's parameters. Each gives back what it has checked."""

from __future__ import annotations

from typing import Any

from sagen.compiler.numpy.creation import numbers


def _each(values: Any) -> Any:
    return (values,) if isinstance(values, (int, float)) else numbers(values).ravel()


def not_negative(values: Any) -> Any:
    for value in _each(values):
        assert not value < 0, ValueError("a distribution is given a negative spread, rate or chance")
    return values


def positive(values: Any) -> Any:
    for value in _each(values):
        assert not value <= 0, ValueError("a distribution is given a shape that is not positive")
    return values


def chance(values: Any) -> Any:
    for value in _each(values):
        assert 0 < value <= 1, ValueError("a distribution is given a chance of 0, or outside 0 to 1")
    return values
