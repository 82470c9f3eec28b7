"""What can be done with any value: converting it, taking it apart, and finding its fields and methods."""

from __future__ import annotations

import dataclasses
import inspect
import operator
from collections.abc import Sequence
from types import FunctionType
from typing import Any

import numpy as np

from sagen.compiler.core.builder import NOTHING, UNKNOWN, Value, number, zero
from sagen.compiler.core.registry import IMPLEMENTATIONS, Intrinsic, stand_in_for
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

TRUE, FALSE = number(True, BOOL), number(False, BOOL)
_IS_SET = " is set"
_NUMBERS = {"b": bool, "i": int, "u": int, "f": float, "c": complex}


class Struct:
    """A dict that is only ever used with literal keys, such as a frame. Each key has a type of its own."""

    stands_for = dict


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


def stands_for(kind: Type) -> type | None:
    """The class of Python's that one of the library's stands for."""
    return getattr(getattr(kind, "cls", None), "stands_for", None)


def is_none(t: Translator, value: Value) -> Value:
    if isinstance(value.type, Optional):
        return Value(BOOL, t.emit(f"xor i1 {t.part(value, 0)}, true"))
    return number(value.type == NONE, BOOL)


def present(t: Translator, value: Value) -> Value:
    """A value that must not be None."""
    message = "None is used as a value"
    if value.type == NONE:
        t.wait_for_type(message)
    if not isinstance(value.type, Optional):
        return value
    t.require(t.part(value, 0), message)
    return Value(value.type.item, t.part(value, 1))


def negate(t: Translator, flag: Value) -> Value:
    return number(not flag.const, BOOL) if flag.is_const else Value(BOOL, t.emit(f"xor {flag}, true"))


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


def pack(t: Translator, items: Sequence[Value], cls: type = tuple) -> Value:
    made = t.aggregate(Tuple(tuple(item.type for item in items), cls), list(items))
    constant = cls is tuple and all(item.is_const for item in items)
    return Value(made.type, made.ref, tuple(item.const for item in items) if constant else UNKNOWN)


def unpack(t: Translator, value: Value) -> list[Value]:
    known = value.const if isinstance(value.const, tuple) else [UNKNOWN] * len(value.type.items)
    return [Value(kind, t.part(value, place), known[place]) for place, kind in enumerate(value.type.items)]


def is_tuple(kind: Type) -> bool:
    """Whether it is a tuple to the author too; texts and ranges are only held as tuples."""
    return isinstance(kind, Tuple) and not hasattr(kind.cls, "stands_for")


def is_struct(kind: Type) -> bool:
    return isinstance(kind, Object) and kind.cls is Struct


def static(value: Value) -> Any:
    """What a value is as the code is compiled: a constant, a function, a dtype; or else UNKNOWN."""
    kind = value.type
    if isinstance(kind, Known) and len(kind.targets) == 1 and not kind.targets[0].bound:
        return kind.targets[0].value
    return None if kind == NONE else value.const


def known(t: Translator, value: Any, bound: Value = NOTHING) -> Value:
    target = t.unit.target(value, None if bound is NOTHING else bound.type)
    kind, tag = Known((target,)), f"i32 {target.number}"
    if bound is not NOTHING:
        return t.aggregate(kind, [tag, bound])
    return Value(kind, f"{{{tag}, ptr null}}", value)


def allocate(t: Translator, size: str, scanned: bool) -> str:
    """The address of a new block, which must be kept before any other is made."""
    t.allocates = True
    address = t.library("allocate", cast(t, Value(INT32, size), INT), scanned)
    return t.emit(f"inttoptr {address} to ptr")


def new_object(t: Translator, kind: Object) -> Value:
    t.touches_objects = True
    return t.keep(Value(kind, allocate(t, t.size_of(kind.layout), scanned=True)))


def _field_address(t: Translator, owner: Value, name: str) -> str:
    place = list(owner.type.fields).index(name)
    return t.emit(f"getelementptr {owner.type.layout}, {owner}, i32 0, i32 {place}")


def get_field(t: Translator, owner: Value, name: str) -> Value:
    t.touches_objects = True
    owner.type.want(name)
    kind = owner.type.fields.get(name, NEVER)
    if kind == NEVER:
        t.wait_for_type(f"'{name}' has no value")
    if _is_authors(owner.type, name):
        t.require(is_set(t, owner, name).ref, f"'{name.lstrip('.')}' has no value yet")
    return t.keep(t.load(kind, _field_address(t, owner, name)))


def set_field(t: Translator, owner: Value, name: str, value: Value) -> None:
    t.touches_objects = True
    value = t.convert(value, owner.type.admit(name, value.type))
    t.store(value, _field_address(t, owner, name))
    if _is_authors(owner.type, name):
        note_set(t, owner, name)


def _is_authors(kind: Object, name: str) -> bool:
    """Whether a field is an attribute of an author's object, and so may never have been set."""
    is_ours = name == "__class__" or name.endswith(_IS_SET)
    return not (is_ours or kind.cls.__module__.startswith("sagen.compiler"))


def is_set(t: Translator, owner: Value, name: str) -> Value:
    owner.type.admit(name + _IS_SET, BOOL)
    return get_field(t, owner, name + _IS_SET)


def note_set(t: Translator, owner: Value, name: str, flag: Value = TRUE) -> None:
    """A field has a flag beside it only if something asks whether it is set."""
    t.touches_objects = True
    if name + _IS_SET in owner.type.fields:
        set_field(t, owner, name + _IS_SET, flag)


def set_key(t: Translator, struct: Value, key: str, value: Value) -> None:
    """Each key is held as a tuple of one or else None, so that a missing key differs from a value of None."""
    struct.type.admit(key, NONE)
    set_field(t, struct, key, pack(t, [value]))


def get_key(t: Translator, struct: Value, key: str) -> Value:
    if t.catching:
        t.require(has_key(t, struct, t.constant(key)).ref, "a dict lacks a key that is asked for", KeyError)
    return unpack(t, present(t, get_field(t, struct, key)))[0]


def has_key(t: Translator, struct: Value, key: Value) -> Value:
    if not isinstance(key.const, str):
        raise needs_mapping(struct.type)
    struct.type.admit(key.const, NONE)
    return truth(t, get_field(t, struct, key.const))


def keys_of(t: Translator, struct: Value) -> list[str]:
    t.touches_objects = True
    struct.type.want(None)
    return list(struct.type.fields)


def needs_mapping(kind: Type) -> Refusal:
    """The compiler answers this by making the dict a hash table, and beginning again."""
    return Refusal("this dict's keys are not all written out", "Write its keys as literals.", (kind,))


def classes_of(kind: Type) -> tuple[type, ...]:
    """The classes in which a value's methods are looked for, in order."""
    match kind:
        case Scalar():
            return _NUMBERS[kind.kind], np.ndarray
        case Array():
            return (np.ndarray,)
        case Tuple():
            return (kind.cls, tuple) if is_tuple(kind) else (kind.cls,)
        case Object():
            return (kind.cls,)
    return ()


def find_method(kind: Type, name: str) -> Any:
    """A method, property or class attribute that can be compiled, or None."""
    if is_struct(kind):
        raise needs_mapping(kind)
    if isinstance(kind, Scalar) and name.startswith("__"):
        return None
    if isinstance(kind, Object) and not hasattr(kind.cls, "stands_for"):
        return _authors_method(kind.cls, name)
    for cls in classes_of(kind):
        found = inspect.getattr_static(cls, name, None)
        if isinstance(found, FunctionType | property | staticmethod | classmethod):
            return found
        # A text or a range is held in a tuple, but has none of a tuple's methods.
        inherited = cls is not tuple and found is vars(tuple).get(name)
        if not inherited and stand_in_for(found) is not found:
            return IMPLEMENTATIONS[found]
    return None


def family(cls: type) -> list[type]:
    children: list[type] = cls.__subclasses__()
    return [cls, *(member for child in children for member in family(child))]


def _authors_method(base: type, name: str) -> Any:
    """Derived classes share their base's type. Where their methods differ, each object holds its own."""
    found = [inspect.getattr_static(cls, name, None) for cls in family(base)]
    methods = {m for m in found if isinstance(m, FunctionType | property | staticmethod | classmethod)}
    if methods and any(m is not None and not hasattr(m, "__get__") for m in found):
        raise Refusal(f"`{name}` is a value in one class and not in another", "Make both properties.")
    if len(methods) < 2:
        return method_for(base, name, methods.pop()) if methods else None
    own = Intrinsic(
        lambda t, owner, *given, **named: t.call(get_field(t, owner, f".{name}"), owner, *given, **named)
    )
    return property(own) if isinstance(methods.pop(), property) else own  # type: ignore[arg-type]


def method_for(cls: type, name: str, method: Any) -> Any:
    """A dataclass's comparisons have no source. They compare its fields, as a tuple."""
    made = isinstance(method, FunctionType) and method.__code__.co_filename.startswith("<")
    if not (made and dataclasses.is_dataclass(cls) and hasattr(operator, name)):
        return method
    compared = [field.name for field in dataclasses.fields(cls) if field.compare]

    def compare(t: Translator, *sides: Value) -> Value:
        tuples = (pack(t, [get_field(t, present(t, side), field) for field in compared]) for side in sides)
        return t.call(getattr(operator, name), *tuples)

    return Intrinsic(compare)


def call_method(t: Translator, owner: Value, name: str, /, *arguments: Any, **named: Any) -> Value:
    owner = present(t, owner)
    if method := find_method(owner.type, name):
        return t.call(method, owner, *arguments, **named)
    raise Refusal(f"{owner.type} has no `{name}` in the browser", "Write it another way.")
