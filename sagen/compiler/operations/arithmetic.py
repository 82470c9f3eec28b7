"""NumPy's universal functions on numbers and arrays, which Python's operators come down to."""

from __future__ import annotations

import ast
import re
from functools import lru_cache, reduce
from typing import Any

import numpy as np

from sagen.compiler.core.builder import Value, number
from sagen.compiler.core.registry import IMPLEMENTATIONS
from sagen.compiler.core.translator import Translator
from sagen.compiler.core.types import (
    BOOL,
    COMPLEX,
    FLOAT,
    INT,
    UINT64,
    Array,
    Refusal,
    Scalar,
    promote,
    scalar,
)
from sagen.compiler.operations.arrays import elementwise, item_of, numeric
from sagen.compiler.operations.conversions import cast
from sagen.compiler.operations.values import negate

# Each ufunc's instruction for flags, signed and unsigned integers, and floats.
INSTRUCTIONS: dict[np.ufunc, tuple[str, str, str, str]] = {
    np.add: ("or", "add", "add", "fadd"),
    np.subtract: ("xor", "sub", "sub", "fsub"),
    np.multiply: ("and", "mul", "mul", "fmul"),
    np.divide: ("", "", "", "fdiv"),
    np.bitwise_and: ("and", "and", "and", ""),
    np.bitwise_or: ("or", "or", "or", ""),
    np.bitwise_xor: ("xor", "xor", "xor", ""),
    np.logical_and: ("and", "", "", ""),
    np.logical_or: ("or", "", "", ""),
    np.logical_xor: ("xor", "", "", ""),
    np.equal: ("icmp eq", "icmp eq", "icmp eq", "fcmp oeq"),
    np.not_equal: ("icmp ne", "icmp ne", "icmp ne", "fcmp une"),
    np.less: ("icmp ult", "icmp slt", "icmp ult", "fcmp olt"),
    np.less_equal: ("icmp ule", "icmp sle", "icmp ule", "fcmp ole"),
    np.greater: ("icmp ugt", "icmp sgt", "icmp ugt", "fcmp ogt"),
    np.greater_equal: ("icmp uge", "icmp sge", "icmp uge", "fcmp oge"),
}
# Those that LLVM has for floats, each exactly rounded.
FLOAT_INTRINSICS: dict[np.ufunc, str] = {
    np.sqrt: "sqrt",
    np.absolute: "fabs",
    np.fabs: "fabs",
    np.floor: "floor",
    np.ceil: "ceil",
    np.trunc: "trunc",
    np.rint: "rint",
    np.copysign: "copysign",
}
_SHIFTS = (np.left_shift, np.right_shift)
_LOGICAL = (np.logical_and, np.logical_or, np.logical_xor, np.logical_not)
_COMPARISONS = (np.equal, np.not_equal, np.less, np.less_equal, np.greater, np.greater_equal)
_PARTLY_REAL = (
    np.sqrt, np.power, np.log, np.log2, np.log10, np.log1p, np.arcsin, np.arccos, np.arccosh, np.arctanh,
)  # fmt: skip
_SINGLE = scalar("f4")
_WEAK = {INT: int, FLOAT: float, COMPLEX: complex}
_MOST_MULTIPLIED = 16
TOO_LARGE = "a whole number does not fit in 64 bits"


def ufunc(t: Translator, function: np.ufunc, operands: list[Value]) -> Value:
    operands = [numeric(t, operand) for operand in operands]
    on_arrays = any(isinstance(operand.type, Array) for operand in operands)
    *kinds, result = _signature(t, function, operands, on_arrays)

    for operand, kind in zip(operands, kinds, strict=True):
        if t.dialect == "python" and operand.type == INT and kind.kind in "iu" and kind.size < 8:
            same = t.emit(f"icmp eq {cast(t, cast(t, operand, kind), INT)}, {operand.ref}")
            t.require(same, f"a whole number does not fit the {kind.dtype} that it is combined with")

    def checked(*items: Value) -> Value:
        t.library("check_stays_real", items[0], made := compute(*items))
        return made

    def compute(*items: Value) -> Value:
        given = [cast(t, item, kind) for item, kind in zip(items, kinds, strict=True)]
        if function is np.power and kinds[0].kind in "fc" and (made := _simple_power(t, given[0], items[1])):
            return made
        if not on_arrays and result == INT and t.dialect == "python":
            _check_whole_numbers(t, function, given)
        return cast(t, _on_numbers(t, function, given), result)

    return elementwise(t, checked if _may_be_real(t, function, operands) else compute, operands, result)


def _may_be_real(t: Translator, function: np.ufunc, operands: list[Value]) -> bool:
    """Whether this may take an eigenvalue out of the real numbers, in code that names no complex ones."""
    first, *rest = (item_of(operand) == COMPLEX for operand in operands)
    if t.dialect != "python" or function not in _PARTLY_REAL or not first or any(rest):
        return False
    t.touches_objects = True  # so that a later pass looks again
    return t.unit.complex_for_real and not re.search(r"complex|\dj\b", ast.dump(t.definition.node))


def _signature(t: Translator, function: np.ufunc, operands: list[Value], on_arrays: bool) -> list[Scalar]:
    """The types in which the operands are worked on, then that of the result."""
    kinds = [item_of(operand) for operand in operands]
    if function in _LOGICAL:
        return [BOOL] * (len(kinds) + 1)
    if function in _COMPARISONS:
        if t.dialect == "python" and _SINGLE in kinds and FLOAT in (operand.type for operand in operands):
            return [_SINGLE, _SINGLE, BOOL]
        unsigned = UINT64 in kinds and all(x.kind != "f" for x in kinds) and not _may_be_negative(operands)
        return [UINT64 if unsigned else reduce(promote, kinds)] * 2 + [BOOL]
    bitwise = function in (np.bitwise_and, np.bitwise_or, np.bitwise_xor, np.invert)
    if not on_arrays and not (bitwise and set(kinds) == {BOOL}):
        # Outside arrays, flags count as 0 and 1.
        kinds = [INT if kind == BOOL else kind for kind in kinds]
        if t.dialect == "kernel" and all(kind.kind in "iu" for kind in kinds):
            deciding = kinds[:1] if function in _SHIFTS else kinds
            kinds = [INT if any(kind.kind == "i" for kind in deciding) else UINT64] * len(kinds)
    # As Python's own numbers do in NumPy, a lone number takes the width of what it meets.
    weak = [isinstance(operand.type, Scalar) and len(kinds) > 1 for operand in operands]
    weak = [False] * len(kinds) if all(weak) and (t.dialect == "kernel" or set(kinds) <= set(_WEAK)) else weak
    given = (
        _WEAK.get(kind, kind.dtype) if lone else kind.dtype for kind, lone in zip(kinds, weak, strict=True)
    )
    return _resolved(function, *given)


def _may_be_negative(operands: list[Value]) -> bool:
    return any(item_of(x).kind == "i" and not (x.is_const and x.const >= 0) for x in operands)


@lru_cache(maxsize=None, typed=True)  # a dtype equals the Python type that it holds
def _resolved(function: np.ufunc, *dtypes: Any) -> list[Scalar]:
    try:
        return [scalar(found) for found in function.resolve_dtypes((*dtypes, None))]
    except (TypeError, ValueError) as error:
        kinds = " and ".join(str(scalar(item)) for item in dtypes)
        raise Refusal(f"`{function.__name__}` cannot take {kinds}", "Convert it first.") from error


def _on_numbers(t: Translator, function: np.ufunc, given: list[Value]) -> Value:
    first, kind = given[0], given[0].type
    if kind.kind != "c" and function in INSTRUCTIONS:
        instruction = INSTRUCTIONS[function]["biuf".index(kind.kind)]
        return Value(BOOL if "cmp" in instruction else kind, t.emit(f"{instruction} {first}, {given[1].ref}"))
    if kind.kind == "f" and function in FLOAT_INTRINSICS:
        return Value(kind, t.intrinsic(f"{FLOAT_INTRINSICS[function]}.f{8 * kind.size}", kind.llvm, *given))
    if kind.kind != "c" and function is np.negative:
        return Value(kind, t.emit(f"fneg {first}" if kind.kind == "f" else f"sub {kind.llvm} 0, {first.ref}"))
    if function in (np.invert, np.logical_not):
        return negate(t, first) if kind == BOOL else Value(kind, t.emit(f"xor {first}, -1"))
    if function in _SHIFTS:
        return _shift(t, function is np.left_shift, *given)
    stand_in = IMPLEMENTATIONS.get((function, complex) if kind.kind == "c" else function)
    if not stand_in:
        raise Refusal(f"`{function.__name__}` of {kind} is not compiled", "Write it with other functions.")
    return t.call(stand_in, *(cast(t, item, FLOAT) if item.type.kind == "f" else item for item in given))


def _shift(t: Translator, left: bool, value: Value, count: Value) -> Value:
    kind, bits = value.type, 8 * value.type.size
    how = "shl" if left else "ashr" if kind.kind == "i" else "lshr"
    if t.dialect == "kernel":  # as the processor does it, with the count taken modulo the width
        return Value(kind, t.emit(f"{how} {value}, {t.emit(f'and {count}, {bits - 1}')}"))
    beyond = t.emit(f"ashr {value}, {bits - 1}") if how == "ashr" else "0"
    shifted = Value(kind, t.emit(f"{how} {value}, {count.ref}"))
    return t.select(t.emit(f"icmp ult {count}, {bits}"), shifted, Value(kind, beyond))


def _simple_power(t: Translator, base: Value, exponent: Value) -> Value | None:
    if exponent.const == 2:
        return _on_numbers(t, np.multiply, [base, base])
    if exponent.const == 0.5 and base.type.kind == "f":
        return _on_numbers(t, np.sqrt, [base])
    small = exponent.is_const and exponent.const in range(-_MOST_MULTIPLIED, _MOST_MULTIPLIED)
    if small or (t.dialect == "kernel" and exponent.type.kind in "iu"):
        count = number(exponent.const.real, INT) if small else cast(t, exponent, INT)
        return cast(t, t.library("repeated_product", base, count), base.type)
    return None


def _check_whole_numbers(t: Translator, function: np.ufunc, given: list[Value]) -> None:
    """Python's whole numbers have no limit, so one that would wrap round stops the run instead."""
    if function in (np.add, np.subtract):
        name = f"s{'add' if function is np.add else 'sub'}.with.overflow.i64"
        overflows = t.emit(f"extractvalue {{i64, i1}} {t.intrinsic(name, '{i64, i1}', *given)}, 1")
        t.require(negate(t, Value(BOOL, overflows)).ref, TOO_LARGE)
    elif function in (np.floor_divide, np.remainder):
        t.require(cast(t, given[1], BOOL).ref, "a whole number is divided by zero")
    elif function is np.right_shift:
        t.require(t.emit(f"icmp sge {given[1]}, 0"), "a whole number is shifted by a negative count")
    elif function in (np.multiply, np.power, np.left_shift):
        t.require(t.library(f"{function.__name__}_fits", *given).ref, TOO_LARGE)


def fitted(t: Translator, value: Value, item: Scalar) -> Value:
    """A number as it is stored in an array or a field. A kernel may not lose anything of it there."""
    stored = cast(t, value, item)
    if t.dialect != "kernel" or item.kind not in "iu" or value.type in (item, BOOL):
        return stored
    if value.type.kind == "f":
        message = f"a fraction, or a number that does not fit, is stored as {item.dtype.name}"
    elif item.size < 8 and (value.is_const or t.definition.checked):
        message = f"a number that does not fit is stored as {item.dtype.name}"
    else:
        return stored
    wide = FLOAT if value.type.kind == "f" else INT
    t.require(_on_numbers(t, np.equal, [cast(t, stored, wide), cast(t, value, wide)]).ref, message)
    return stored
