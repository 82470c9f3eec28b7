"""Intrinsics on numbers, tuples and arrays, and the built-ins whose answers depend on types."""

from __future__ import annotations

import ast
import math
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from sagen.compiler.core.builder import UNKNOWN, Value, number, zero
from sagen.compiler.core.registry import IMPLEMENTATIONS, intrinsic
from sagen.compiler.core.translator import Translator
from sagen.compiler.core.types import (
    BOOL,
    COMPLEX,
    FLOAT,
    INT,
    ITEM,
    NEVER,
    NONE,
    Array,
    Known,
    Object,
    Optional,
    Record,
    Refusal,
    Scalar,
    Type,
    promote,
    scalar,
)
from sagen.compiler.operations import arrays, conversions, methods, values
from sagen.compiler.operations.arrays import array_of, as_integers, item_of, numeric, view_of
from sagen.compiler.operations.classes import is_authors_class
from sagen.compiler.operations.conversions import cast, i32
from sagen.compiler.operations.operators import operate
from sagen.compiler.operations.values import FALSE, is_tuple, pack, present, static, unpack

intrinsic("whole")(conversions.whole)
intrinsic(bool)(lambda t, value=FALSE: conversions.truth(t, value))


def needed(t: Translator, value: Value) -> Any:
    """An argument that must be known before the run."""
    if is_tuple(value.type):
        return tuple(needed(t, item) for item in unpack(t, value))
    if (found := static(value)) is UNKNOWN:
        raise Refusal("an option here must be known before the run", "Write its value in the call.")
    return found


@intrinsic()
def refuse(t: Translator, reason: Value, remedy: Value) -> None:
    raise Refusal(reason.const, remedy.const)


@intrinsic()
def beforehand(t: Translator, function: Value, *arguments: Value) -> Value:
    """Call a function in Python as the code is compiled, and make its result a constant."""
    return t.constant(static(function)(*(needed(t, argument) for argument in arguments)))


@intrinsic(isinstance)
def _is_instance(t: Translator, value: Value, classes: Value) -> Value:
    wanted = needed(t, classes)
    kind = value.type.item if isinstance(value.type, Optional) else value.type
    if isinstance(kind, Object) and is_authors_class(kind.cls) and not issubclass(kind.cls, wanted):
        return t.library(
            "is_of_class",
            value,
            t.constant(tuple(c for c in methods.family(kind.cls) if issubclass(c, wanted))),
        )
    own = [getattr(cls, "stands_for", cls) for cls in methods.classes_of(kind)[:1]]
    own += [kind.dtype.type] if isinstance(kind, Scalar) else [kind.cls] if isinstance(kind, Object) else []
    if not any(issubclass(cls, wanted) for cls in own):
        return FALSE
    return values.negate(t, values.is_none(t, value))


@intrinsic(hasattr)
def _has_attribute(t: Translator, value: Value, name: Value) -> Value:
    """The library asks only for methods, which a type settles."""
    kind, wanted = value.type, needed(t, name)
    if t.dialect == "library":
        return t.constant(methods.find_method(kind, wanted) is not None)
    if isinstance(kind, Optional):
        return t.choose(
            values.is_none(t, value),
            lambda: t.constant(hasattr(None, wanted)),
            lambda: _has_attribute.write(t, present(t, value), name),
        )
    if isinstance(kind, Known) or kind == NONE:
        return t.constant(hasattr(needed(t, value), wanted))
    if isinstance(kind, Record):
        return t.constant(wanted in (kind.dtype.names or ()))
    cls = values.stands_for(kind) or methods.classes_of(kind)[0]
    if not isinstance(kind, Object) or not is_authors_class(cls) or cls is not kind.cls:
        return t.constant(hasattr(cls, wanted))
    if all(hasattr(member, wanted) and not hasattr(member, "__slots__") for member in methods.family(cls)):
        return t.constant(True)
    field = f".{wanted}" if methods.find_method(kind, wanted) else wanted
    kind.want(field)
    return values.is_set(t, value, field)


@intrinsic()
def has_fixed_length(t: Translator, value: Value) -> Value:
    return t.constant(is_tuple(value.type))


@intrinsic(len)
def _length(t: Translator, value: Value) -> Value:
    value = present(t, value)
    if is_tuple(value.type) or value.is_const:
        return t.constant(len(value.const if value.is_const else value.type.items))
    if isinstance(value.type, Known):
        return t.constant(len(needed(t, value)))
    return methods.call_method(t, value, "__len__")


intrinsic(tuple.__len__)(_length.write)


@intrinsic(range)
def _range(t: Translator, *bounds: Value) -> Value:
    given = [conversions.whole(t, bound) for bound in bounds]
    if all(bound.is_const for bound in given):
        return t.constant(range(*(bound.const for bound in given)))
    given = [number(0, INT), *given] if len(given) == 1 else given
    return pack(t, [*given, number(1, INT)][:3], IMPLEMENTATIONS["Range"])


@intrinsic(tuple.__add__)
def _joined_tuples(t: Translator, a: Value, b: Value) -> Value:
    if is_tuple(b.type):
        return pack(t, unpack(t, a) + unpack(t, b))
    return operate(t, ast.Add, t.library("any_length", a), b)


@intrinsic(tuple.__mul__, tuple.__rmul__)
def _repeated_tuple(t: Translator, items: Value, count: Value) -> Value:
    if count.is_const:
        return pack(t, unpack(t, items) * count.const)
    return operate(t, ast.Mult, t.library("any_length", items), count)


@intrinsic("as_dtype")
def as_dtype(t: Translator, value: Value, dtype: Value) -> Value:
    """A number or an array, converted."""
    value, item = numeric(t, value), scalar(needed(t, dtype))
    if value.is_const and item == INT and math.isfinite(value.const):
        return number(value.const, INT)
    return arrays.elementwise(t, lambda x: cast(t, x, item), [value], item)


@intrinsic()
def reinterpret(t: Translator, value: Value) -> Value:
    """A float's 64 bits as a whole number, or the reverse."""
    kind = INT if value.type == FLOAT else FLOAT
    return Value(kind, t.emit(f"bitcast {value} to {kind.llvm}"))


@intrinsic()
def leading_zeros(t: Translator, value: Value) -> Value:
    return Value(INT, t.intrinsic("ctlz.i64", "i64", cast(t, value, INT), "i1 false"))


@intrinsic()
def truncated_division(t: Translator, a: Value, b: Value) -> Value:
    """Quotient and remainder, rounding toward zero. The divisor is neither 0 nor −1."""
    sign = "s" if a.type.kind == "i" else "u"
    return pack(t, [Value(a.type, t.emit(f"{sign}{how} {a}, {b.ref}")) for how in ("div", "rem")])


@intrinsic()
def inexact(t: Translator, value: Value) -> Value:
    """Marks a result whose last bit may differ from Python's, for the check of what such a bit can do."""
    return t.library("nudge", value) if t.unit.nudged and value.type.kind in "fc" else value


@intrinsic()
def make_complex(t: Translator, real: Value, imaginary: Value) -> Value:
    return t.aggregate(COMPLEX, [cast(t, real, FLOAT), cast(t, imaginary, FLOAT)])


@intrinsic()
def parts_of(t: Translator, value: Value) -> Value:
    return pack(t, [Value(FLOAT, t.part(cast(t, value, COMPLEX), place)) for place in (0, 1)])


@intrinsic()
def nesting(t: Translator, value: Value) -> Value:
    """The dtype and the number of axes of the array that NumPy would make of a value."""
    item, ndim = _nesting(t, value.type)
    return pack(t, [t.constant((item or FLOAT).dtype), t.constant(ndim)])


def _nesting(t: Translator, kind: Type) -> tuple[Scalar | None, int]:
    if isinstance(kind, Scalar | Array):
        return (kind.item, kind.ndim) if isinstance(kind, Array) else (kind, 0)
    if isinstance(kind, Optional):
        return _nesting(t, kind.item)
    if is_tuple(kind) or (isinstance(kind, Object) and issubclass(kind.cls, IMPLEMENTATIONS[list])):
        t.touches_objects |= isinstance(kind, Object)
        held = kind.items if is_tuple(kind) else [kind.fields.get(ITEM, NEVER)]  # type: ignore[attr-defined]
        inner = [_nesting(t, item) for item in held if item != NEVER]
        if isinstance(kind, Object) and not inner and not t.unit.settled:
            t.wait_for_type("an empty list is made an array")
        items = [item for item, _ in inner if item]
        return reduce(promote, items) if items else None, 1 + max((ndim for _, ndim in inner), default=0)
    if values.stands_for(kind) is range:
        return INT, 1
    raise Refusal(
        f"{kind} is not numbers that can make an array", "Use a list or an array of numbers.", (kind,)
    )


@intrinsic()
def holds_text(t: Translator, value: Value) -> Value:
    kind = value.type
    held = kind.items if is_tuple(kind) else [getattr(kind, "fields", {}).get(ITEM)]
    return t.constant(any(getattr(item, "cls", None) is IMPLEMENTATIONS["Text"] for item in held))


@intrinsic(np.ndarray.shape)
def _shape(t: Translator, array: Value) -> Value:
    return as_integers(t, view_of(t, array).shape if isinstance(array.type, Array) else [])


@intrinsic(np.ndarray.strides)
def _strides(t: Translator, array: Value) -> Value:
    return as_integers(t, view_of(t, array).strides)


intrinsic(np.ndarray.ndim)(lambda t, array: t.constant(getattr(array.type, "ndim", 0)))
intrinsic(np.ndarray.dtype)(lambda t, array: t.constant(item_of(array).dtype))


@intrinsic()
def is_dense(t: Translator, array: Value) -> Value:
    return t.constant(array.type.dense)


@intrinsic()
def new_array(t: Translator, shape: Value, dtype: Value) -> Value:
    sizes = [i32(t, size) for size in unpack(t, t.library("checked_shape", shape))]
    return array_of(t, arrays.new_array(t, scalar(needed(t, dtype)), sizes))


@intrinsic()
def view_as(t: Translator, array: Value, shape: Value, strides: Value | None = None) -> Value:
    """The same data with another shape, and with these strides or else dense."""
    view, sizes = view_of(t, array), [i32(t, size) for size in unpack(t, shape)]
    if strides is None:
        return array_of(t, arrays.dense_view(t, view.item, view.owner, view.data, sizes))
    steps = [i32(t, stride) for stride in unpack(t, strides)]
    return array_of(t, replace(view, shape=sizes, strides=steps, dense=False))


@intrinsic("elementwise")
def elementwise(t: Translator, function: Value, *operands: Value) -> Value:
    """Call a function on each element of some arrays, broadcast together. Other operands are passed whole."""
    given = [arrays.unboxed(t, operand) for operand in operands]
    with t.scratch():
        item = t.call(function, *(zero(x.type.item) if isinstance(x.type, Array) else x for x in given)).type
    if not isinstance(item, Scalar):
        raise Refusal(f"a function of an array's elements gives {item}", "Have it give a number.")
    return arrays.elementwise(t, lambda *items: t.call(function, *items), given, item).force()


@intrinsic(np.where)
def _where(t: Translator, condition: Value, *options: Value) -> Value:
    if not options:
        return t.call(np.nonzero, condition.force())
    operands = [numeric(t, operand) for operand in (condition, *options)]
    lone = {INT: 0, FLOAT: 0.0, COMPLEX: 0j}
    item = scalar(np.result_type(*(lone.get(x.type, item_of(x).dtype) for x in operands[1:])))

    def choose(flag: Value, yes: Value, no: Value) -> Value:
        return t.select(cast(t, flag, BOOL).ref, cast(t, yes, item), cast(t, no, item))

    return arrays.elementwise(t, choose, operands, item)
