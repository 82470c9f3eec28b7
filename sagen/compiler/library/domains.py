"""What each function of `math` and `cmath` takes. Outside that Python raises an error, where NumPy gives NaN.

NaN itself is inside every domain, as in Python. Most tests are one comparison, since they stand in hot loops.
"""

from __future__ import annotations

import cmath
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from sagen.compiler.core.registry import F, Number, implements


def _domain_of(*functions: Any) -> Callable[[F], F]:
    return implements(*((function, ValueError) for function in functions))


@_domain_of(math.sqrt)
def _not_negative(x: float) -> bool:
    return not x < 0


@_domain_of(math.log, math.log2, math.log10)
def _positive(x: float, base: Any = None) -> bool:
    assert base is None or base != 1, "a logarithm is taken to the base 1"
    return not (x <= 0 or (base is not None and base <= 0))


@_domain_of(math.log1p)
def _above_minus_one(x: float) -> bool:
    return not x <= -1


@_domain_of(math.asin, math.acos)
def _up_to_one(x: float) -> bool:
    return not abs(x) > 1


@_domain_of(math.atanh)
def _short_of_one(x: float) -> bool:
    return not abs(x) >= 1


@_domain_of(math.acosh)
def _from_one(x: float) -> bool:
    return not x < 1


@_domain_of(math.sin, math.cos, math.tan)
def _not_infinite(x: float) -> bool:
    return abs(x) != math.inf


@_domain_of(math.fmod, math.remainder)
def _divisible(x: float, y: float) -> bool:
    return (y != 0 and abs(x) != math.inf) or x != x or y != y


@_domain_of(math.pow)
def _has_real_power(x: float, y: float) -> bool:
    if x == 0:
        return not -math.inf < y < 0
    return not (-math.inf < x < 0 and y > np.floor(y))


@_domain_of(math.lgamma)
def _off_the_poles(x: float) -> bool:
    return not (-math.inf < x <= 0 and x == np.floor(x))


@_domain_of(math.gamma)
def _has_gamma(x: float) -> bool:
    return not (x <= 0 and x == np.floor(x))


@_domain_of(math.factorial, math.comb, math.perm, math.isqrt)
def _counts(n: int, k: Any = None) -> bool:
    return n >= 0 and (k is None or k >= 0)


@_domain_of(cmath.log)
def _not_zero(z: Number) -> bool:
    return bool(z != 0)


@implements(
    *((function, OverflowError) for function in (
        math.exp, math.exp2, math.expm1, math.sinh, math.cosh, math.pow, math.ldexp, math.gamma, math.lgamma,
        cmath.exp, cmath.sinh, cmath.cosh, cmath.sin, cmath.cos,
    ))
)  # fmt: skip
def _fits(result: Number, x: Number, y: Number = 0) -> bool:
    """Only an infinity or NaN may give one."""
    return bool(abs(result) < math.inf or not (abs(x) < math.inf and abs(y) < math.inf))
