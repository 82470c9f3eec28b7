"""The arithmetic that is exact but takes more than one instruction, and Python's conversions of numbers."""

from __future__ import annotations

import math
import operator
from typing import Any

import numpy as np

from sagen.compiler.core.registry import Number, implements, out_of_line
from sagen.compiler.intrinsics.values import (
    as_dtype,
    make_complex,
    reinterpret,
    truncated_division,
)
from sagen.compiler.library.exponentials import repeated_product
from sagen.compiler.library.formatting import round_to

_LARGEST = 2.0**63
_NUDGES = np.ones(1, int)


@implements(int)
def _int(value: Any = 0, base: int = 10) -> Any:
    if isinstance(value, str):
        number, digits = 0, value.strip().lstrip("+-").replace("_", "").lower()
        assert digits, ValueError("a text is not a whole number")
        for letter in digits:
            digit = "0123456789abcdefghijklmnopqrstuvwxyz".find(letter)
            assert digit < base or base == 10, "a text has a prefix, or a digit beyond its base"
            assert 0 <= digit < base, ValueError("a text is not a whole number")
            number = base * number + digit
        return -number if "-" in value else number
    value = value.item() if isinstance(value, np.ndarray) else value
    if isinstance(value, float) and not abs(value) < _LARGEST:
        _cannot_be_whole(value)
    return as_dtype(value, int)


@out_of_line
def _cannot_be_whole(value: float) -> None:
    assert not math.isnan(value), ValueError("NaN is made whole")
    raise OverflowError("a number that is too large is made whole")


@implements(float)
def _float(value: Any = 0.0) -> Any:
    return as_dtype(value.item() if isinstance(value, np.ndarray) else value, float)


@implements(abs)
def _abs(value: Any) -> Any:
    return value.__abs__() if hasattr(value, "__abs__") else np.absolute(value)


@implements(round)
def _round(value: Number, ndigits: Any = None) -> Any:
    if ndigits is None:
        return value if isinstance(value, int) else int(np.rint(value))
    return int(round_to(value, ndigits)) if isinstance(value, int) else round_to(value, ndigits)


@implements(pow)
def _pow(base: Any, exponent: Any, mod: Any = None) -> Any:
    if mod is None:
        return base**exponent
    assert exponent >= 0 and abs(mod) < 2**31, "`pow` takes a modulus below 2³¹ and no negative exponent"
    result, base = 1 % mod, base % mod
    while exponent:
        result, base, exponent = (
            result * base % mod if exponent & 1 else result,
            base * base % mod,
            exponent >> 1,
        )
    return result


@implements(divmod, np.divmod)
def _divmod(a: Any, b: Any) -> Any:
    return a // b, a % b


@implements(np.floor_divide)
def _floor_divide(a: Any, b: Any) -> Any:
    if isinstance(a, float):
        if b == 0:
            return a / b
        return np.rint((a - _remainder(a, b)) / b)
    if b == 0 or b + 1 == 0 > b:
        return a * b
    quotient, rest = truncated_division(a, b)
    return quotient - (rest != 0 and (rest < 0) != (b < 0))


@implements(np.remainder)
def _remainder(a: Any, b: Any) -> Any:
    if 0 <= a < b:
        return a
    rest = _fmod(a, b)
    if isinstance(a, float) and rest == 0:
        return math.copysign(0.0, b)
    return rest + b if rest != 0 and (rest < 0) != (b < 0) else rest


@implements(np.fmod)
def _fmod(a: Any, b: Any) -> Any:
    if isinstance(a, float):
        return math.copysign(_left_over(abs(a), abs(b)), a)
    return a * 0 if b == 0 or b + 1 == 0 > b else truncated_division(a, b)[1]


@out_of_line
def _left_over(size: float, unit: float) -> float:
    """Long division in binary, in which each subtraction is exact."""
    if not (size < math.inf and unit > 0):
        return math.nan
    part = unit
    while part <= 0.5 * size:
        part *= 2
    while size >= unit:
        size, part = size - part if size >= part else size, 0.5 * part
    return size


@implements(math.remainder)
def _nearest_remainder(a: float, b: float) -> float:
    rest = math.fmod(a, b)
    over = abs(rest) > abs(b) / 2 or (abs(rest) == abs(b) / 2 and abs(math.fmod(a, 2 * b)) > abs(b))
    return rest - math.copysign(b, rest) if over else rest


@implements("multiply_fits")
def multiply_fits(a: int, b: int) -> bool:
    return abs(float(a) * float(b)) < _LARGEST


@implements("power_fits")
def power_fits(a: int, b: int, limit: float = _LARGEST) -> bool:
    return b < 0 or abs(repeated_product(float(a), b)) < limit


@implements("power_as_float")
def _power_as_float(base: int, exponent: int) -> Any:
    """Python's is a fraction if the exponent is negative. Otherwise it is whole, and keeps every digit."""
    if exponent < 0:
        return np.power(float(base), float(exponent))
    assert power_fits(base, exponent, 2.0**53), "a power of whole numbers reaches 2⁵³; make its base a float"
    return float(repeated_product(base, exponent))


@implements("left_shift_fits")
def left_shift_fits(a: int, b: int) -> bool:
    return b >= 0 and (a << b) >> b == a


@implements("vary_nudges")
def vary_nudges(by: float) -> None:
    _NUDGES[0] += int(by)


@implements("nudge")
def nudge(value: Any) -> Any:
    """Change the last few bits, one way or the other, unless the value is plainly exact."""
    if isinstance(value, complex):
        return make_complex(nudge(value.real), nudge(value.imag))
    _NUDGES[0] = _NUDGES[0] * 6364136223846793005 + 1442695040888963407
    bits = reinterpret(float(value))
    return reinterpret(bits + (_NUDGES[0] >> 58 | 1)) if bits & 0xFFFFFFFF else float(value)


@implements(np.absolute)
def _absolute(x: Any) -> Any:
    return -x if x < 0 else x


@implements(np.positive, np.conjugate, np.floor, np.ceil, np.trunc, np.rint, (np.positive, complex))
def _same(x: Any) -> Any:
    return x


@implements(np.square, (np.square, complex))
def _square(x: Any) -> Any:
    return x * x


@implements(np.reciprocal, (np.reciprocal, complex))
def _reciprocal(x: Any) -> Any:
    return 1 / x


@implements(np.sign)
def _sign(x: Any) -> Any:
    return 1 if x > 0 else -1 if x < 0 else 0 if x == 0 else x


@implements(np.heaviside)
def _heaviside(x: Any, at_zero: Any) -> Any:
    return 1.0 if x > 0 else 0.0 if x < 0 else at_zero if x == 0 else x


@implements(np.maximum)
def _maximum(a: Any, b: Any) -> Any:
    return a if a >= b or a != a else b


@implements(np.minimum)
def _minimum(a: Any, b: Any) -> Any:
    return a if a <= b or a != a else b


@implements(np.fmax)
def _fmax(a: Any, b: Any) -> Any:
    return a if a >= b or b != b else b


@implements(np.fmin)
def _fmin(a: Any, b: Any) -> Any:
    return a if a <= b or b != b else b


@implements(np.isnan, math.isnan, (np.isnan, complex))
def _is_nan(x: Number) -> Any:
    return x != x


@implements(np.isinf, math.isinf, (np.isinf, complex))
def _is_infinite(x: Number) -> Any:
    return abs(x) == math.inf


@implements(np.isfinite, math.isfinite, (np.isfinite, complex))
def _is_finite(x: Number) -> Any:
    return abs(x) < math.inf


@implements(np.signbit)
def _sign_bit(x: float) -> bool:
    return bool(reinterpret(x) < 0)


@implements(math.isclose)
def _is_close(a: Number, b: Number, *, rel_tol: float = 1e-9, abs_tol: float = 0.0) -> bool:
    return bool(a == b or abs(a - b) <= max(rel_tol * max(abs(a), abs(b)), abs_tol) < math.inf)


@implements(math.floor)
def _floor(x: Number) -> int:
    return int(np.floor(x))


@implements(math.ceil)
def _ceil(x: Number) -> int:
    return int(np.ceil(x))


@implements(math.modf, np.modf)
def _modf(x: Any) -> Any:
    return x - np.trunc(x * 1.0), np.trunc(x * 1.0)


@implements(float.is_integer)
def _is_integer(x: float) -> bool:
    return bool(x - np.floor(x) == 0)


@implements(math.nextafter, np.nextafter)
def _next_after(x: float, toward: float) -> float:
    if x == toward or x != x or toward != toward:
        return toward if x == toward else math.nan
    if x == 0:
        return math.copysign(5e-324, toward)
    return float(reinterpret(reinterpret(x) + (1 if (x < toward) == (x > 0) else -1)))


@implements(math.ulp)
def _ulp(x: float) -> float:
    return _next_after(abs(x), math.inf) - abs(x)


implements(math.trunc)(_int)
implements(operator.abs)(_abs)
