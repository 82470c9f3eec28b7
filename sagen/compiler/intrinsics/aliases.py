"""Python's functions that are another name for an operator or a ufunc, or that can be worked out at once."""

from __future__ import annotations

import math
import operator
from functools import partial
from typing import Any

import numpy as np

from sagen.compiler.core.builder import NOTHING, Value
from sagen.compiler.core.registry import IMPLEMENTATIONS, Intrinsic, intrinsic
from sagen.compiler.core.translator import Translator
from sagen.compiler.core.types import FLOAT, Scalar
from sagen.compiler.intrinsics.values import needed
from sagen.compiler.operations.arithmetic import ufunc
from sagen.compiler.operations.conversions import cast, whole
from sagen.compiler.operations.operators import OPERATORS, operate

_AS_UFUNCS = (
    "sqrt cbrt exp exp2 expm1 log2 log10 log1p pow fabs fmod copysign degrees radians "
    "sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh"
)


def _on_floats(function: np.ufunc, t: Translator, *values: Value) -> Value:
    floats = [cast(t, x, FLOAT) if isinstance(x.type, Scalar) else t.call(float, x) for x in values]
    return ufunc(t, function, floats)


def _folded(function: Any, t: Translator, *values: Value) -> Value:
    """With constants, the answer is one too. Otherwise the function's stand-in runs."""
    if all(value.is_const for value in values):
        return t.constant(function(*(value.const for value in values)))
    return t.call(_RUN_TIME[function], *values)


def _in_advance(function: Any, t: Translator, *values: Value) -> Value:
    return t.constant(function(*(needed(t, value) for value in values)))


_IN_ADVANCE: tuple[Any, ...] = (
    np.dtype, np.result_type, np.finfo, np.iinfo, np.vectorize, operator.itemgetter, operator.attrgetter,
)  # fmt: skip
_RUN_TIME: dict[Any, Any] = {}


def register() -> None:
    """Call this once the library's own stand-ins are in place."""
    for name in _AS_UFUNCS.split():
        intrinsic(getattr(math, name))(partial(_on_floats, getattr(np, name)))
    for kind, (name, _) in OPERATORS.items():
        original = getattr(operator, name, None) or getattr(operator, f"{name}_")
        intrinsic(original)(lambda t, *values, kind=kind: operate(t, kind, *values))
    for function in (float, int, ord, abs):
        _RUN_TIME[function] = IMPLEMENTATIONS[function]
        IMPLEMENTATIONS[function] = Intrinsic(partial(_folded, function))
    for function in _IN_ADVANCE:
        intrinsic(function)(partial(_in_advance, function))
    intrinsic(operator.index)(whole)
    intrinsic(print, np.seterr)(lambda t, *values, **options: NOTHING)
