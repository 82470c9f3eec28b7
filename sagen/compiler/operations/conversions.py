"""A value as another type: a wider one, another kind of number, a flag or an index."""

from __future__ import annotations

import inspect

from sagen.compiler.core.builder import Value, number, zero
from sagen.compiler.core.translator import Translator
from sagen.compiler.core.types import (
    BOOL,
    FLOAT,
    INT,
    INT32,
    NEVER,
    NONE,
    Array,
    Known,
    Object,
    Optional,
    Refusal,
    Scalar,
    Tuple,
    Type,
    mismatch,
)
from sagen.compiler.operations.methods import call_method, find_method
from sagen.compiler.operations.values import FALSE, TRUE, is_none, is_set, new_object, present, unpack


def cast(t: Translator, value: Value, to: Scalar) -> Value:
    source = value.type
    if source == to:
        return value
    if value.is_const and source.kind != "c" and to.kind in "bfc":
        return number(value.const, to)
    if source.kind == "c":
        if to != BOOL:
            raise Refusal("a complex number is used as a real one", "Take its `.real`, or its `abs`.")
        real, imaginary = (cast(t, Value(FLOAT, t.part(value, place)), BOOL) for place in (0, 1))
        return Value(BOOL, t.emit(f"or {real}, {imaginary.ref}"))
    if to.kind == "c":
        return t.aggregate(to, [cast(t, value, FLOAT)])
    if to == BOOL:
        return Value(
            to, t.emit(f"{'fcmp une' if source.kind == 'f' else 'icmp ne'} {value}, zeroinitializer")
        )
    if source.kind == "f" and to.kind != "f":
        # Through 64 bits, so that a narrower integer wraps round as NumPy's does.
        name = f"fpto{'u' if to.llvm == 'i64' and to.kind == 'u' else 's'}i.sat.i64.f{8 * source.size}"
        return cast(t, Value(INT, t.intrinsic(name, "i64", value)), to)
    if source.llvm == to.llvm:
        return Value(to, value.ref)
    if to.kind == "f":
        how = {"i": "sitofp", "f": "fpext" if to.size == 8 else "fptrunc"}.get(source.kind, "uitofp")
    else:
        how = "trunc" if to.size < source.size else "sext" if source.kind == "i" else "zext"
    return Value(to, t.emit(f"{how} {value} to {to.llvm}"))


def convert(t: Translator, value: Value, to: Type) -> Value:
    """A value as a type that `join` made from its own."""
    match value.type, to:
        case source, _ if source == NEVER:
            return zero(to)
        case Scalar(), Scalar():
            return cast(t, value, to)
        case source, Optional(inner):
            if not isinstance(source, Optional):
                return zero(to) if source == NONE else t.aggregate(to, [TRUE, t.convert(value, inner)])
            held = Value(source.item, t.part(value, 1))
            return t.choose(is_none(t, value), lambda: zero(to), lambda: convert(t, held, to))
        case Tuple(), Tuple():
            parts = map(t.convert, unpack(t, value), to.items)
            return t.aggregate(to, list(parts))
        case Tuple(), Object():
            made = new_object(t, to)
            call_method(t, made, "__init__", value)
            return made
        case Known(), Known():
            return Value(to, value.ref)
        case Array() | Scalar() | Object(), Array():
            return t.library("widen", value, to.item.dtype, to.ndim, to.dense)
    raise mismatch(value.type, to)


def truth(t: Translator, value: Value) -> Value:
    kind = value.type
    if value.is_const:
        return number(bool(value.const), BOOL)
    if isinstance(kind, Scalar):
        return cast(t, value, BOOL)
    if kind == NONE or isinstance(kind, Optional):
        return t.choose(is_none(t, value), lambda: FALSE, lambda: truth(t, present(t, value)))
    for name in ("__bool__", "__len__"):
        if find_method(kind, name):
            if isinstance(kind, Object) and not inspect.getattr_static(kind.cls, name, None):
                kind.want(f".{name}")  # only some classes of its family have it
                has = is_set(t, value, f".{name}")
                return t.choose(has, lambda: truth(t, call_method(t, value, name)), lambda: TRUE)  # noqa: B023
            return truth(t, call_method(t, value, name))
    return TRUE


def whole(t: Translator, value: Value) -> Value:
    """An index or a count, as 64 bits."""
    value = present(t, value)
    if not (isinstance(value.type, Scalar) and value.type.kind in "biu"):
        raise Refusal(
            f"this needs a whole number, and may get {value.type}",
            "Use `int(...)`; or a name of its own, if this one holds a fraction elsewhere.",
        )
    return cast(t, value, INT)


def i32(t: Translator, value: Value) -> str:
    return str(int(value.const)) if value.is_const else cast(t, whole(t, value), INT32).ref
